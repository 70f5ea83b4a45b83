/* Sizes: the integers that come from outside the nest. */
#include "loops/read/reader.h"

const struct pm_expr *pm_size_add(struct pm_reader *reader, struct pm_symbol symbol,
                                  enum pm_type type)
{
    struct pm_nest *nest = reader->builder->nest;
    size_t at = 0;
    for (; at < nest->symbol_count; at++) {
        const struct pm_symbol *old = &nest->symbols[at];
        if (symbol.definition ? old->definition && pm_expr_equal(old->definition, symbol.definition)
                              : strcmp(old->name, symbol.name) == 0)
            break;
    }
    if (at == PM_MAX_SYMBOLS)
        pm_refuse(reader->builder, symbol.where, "a nest may use at most %d sizes", PM_MAX_SYMBOLS);
    if (at == nest->symbol_count)
        nest->symbols[nest->symbol_count++] = symbol;
    if (nest->symbols[at].value != symbol.value && !pm_macros_set_size(reader->macros, symbol.name))
        pm_refuse(reader->builder, symbol.where, "two different sizes are called '%s'; rename one",
                  symbol.name);
    struct pm_term term = { .factor = 1, .degree = 1, .symbols = { (unsigned char)at } };
    return pm_expr_term(reader->builder, term, type == PM_LONG ? PM_LONG : PM_INT);
}

static bool is_foldable(const struct pm_reader *reader, struct pm_declaration *declaration,
                        unsigned depth);

/* Does the name stand for the same integer in the nest as where `user` is initialised? */
static bool is_steady(const struct pm_reader *reader, const char *name,
                      const struct pm_declaration *user, unsigned depth)
{
    struct pm_declaration *found = pm_scope_find(user->initial_scope, name);
    if (!found)
        return !user->is_argument || pm_macros_set_size(reader->macros, name);
    if (!pm_declaration_is_integer(found))
        return false;
    if (found->in_caller)
        return is_foldable(reader, found, depth + 1);
    return !found->is_changed && !pm_usage_of(reader, name).assigned;
}

/* Is it integer arithmetic on such names? */
static bool is_arithmetic(const struct pm_reader *reader, const struct pm_syntax *node,
                          const struct pm_declaration *user, unsigned depth)
{
    bool calls =
        node->kind == PM_SYNTAX_CALL && pm_word_among(node->parts[0]->text, "min max MIN MAX");
    if (node->kind == PM_SYNTAX_NUMBER)
        return !strpbrk(node->text, ".eEpP") || strncmp(node->text, "0x", 2) == 0;
    if (node->kind == PM_SYNTAX_NAME)
        return is_steady(reader, node->text, user, depth);
    if (node->kind == PM_SYNTAX_CAST
            ? pm_shape_of(user->initial_scope, node->parts[0]->parts[0], nullptr).type > PM_LONG
            : !calls && node->kind != PM_SYNTAX_SELECT &&
                  !pm_syntax_is(node, PM_SYNTAX_UNARY, "-") &&
                  (node->kind != PM_SYNTAX_BINARY || node->text[0] == ','))
        return false;
    for (int i = calls || node->kind == PM_SYNTAX_CAST; i < 3; i++)
        for (const struct pm_syntax *part = node->parts[i]; part; part = part->next)
            if (depth > PM_MAX_NESTING || !is_arithmetic(reader, part, user, depth + 1))
                return false;
    return true;
}

static bool is_foldable(const struct pm_reader *reader, struct pm_declaration *declaration,
                        unsigned depth)
{
    if (!declaration->checked)
        declaration->foldable = declaration->initial && depth <= PM_MAX_NESTING &&
                                is_arithmetic(reader, declaration->initial, declaration, depth);
    declaration->checked = true;
    return declaration->foldable;
}

const struct pm_expr *pm_read_size_in(struct pm_reader *reader, const struct pm_syntax *node,
                                      struct pm_declaration *scope, const char *role)
{
    struct pm_declaration *inner = reader->scope;
    if (++reader->size_depth > PM_MAX_SIZE_DEPTH)
        pm_refuse(reader->builder, node->where, "this size is defined through more than %d others",
                  PM_MAX_SIZE_DEPTH);
    reader->scope = scope;
    const struct pm_expr *size = pm_read_size(reader, node, role);
    reader->scope = inner;
    reader->size_depth--;
    return size;
}

/* nullptr if the source gives none. */
static const struct pm_expr *read_default(struct pm_reader *reader,
                                          struct pm_declaration *declaration)
{
    struct pm_builder *builder = reader->builder;
    if (!declaration->macro_body)
        return is_foldable(reader, declaration, 0)
                   ? pm_read_size_in(reader, declaration->initial, declaration->initial_scope,
                                     "size")
                   : nullptr;
    if (declaration->is_changed && !pm_macros_set_size(reader->macros, declaration->name))
        pm_refuse(builder, declaration->where,
                  "the size %s is defined again with another value; give each a name of its own",
                  declaration->name);
    struct pm_parse parse = { .goal = PM_GOAL_EXPRESSION };
    struct pm_text body = { declaration->macro_body, strlen(declaration->macro_body) };
    struct pm_syntax *tree = nullptr;
    pm_builder_require(builder, pm_tokens_scan(body, PM_DIALECT_C, declaration->where,
                                               builder->arena, &parse.tokens, builder->error) &&
                                    pm_syntax_parse(parse, builder->arena, &tree, builder->error));
    return pm_read_size_in(reader, tree, nullptr, "size");
}

const struct pm_expr *pm_size_read(struct pm_reader *reader, const struct pm_syntax *name,
                                   struct pm_declaration *declaration)
{
    struct pm_symbol symbol = { name->text, name->where, .known = false };
    bool overridden = pm_macros_set_size(reader->macros, name->text) && !declaration->macro_body &&
                      !declaration->in_caller;
    const struct pm_expr *value = overridden ? nullptr : read_default(reader, declaration);
    symbol.known = value && pm_expr_is_constant(value, &symbol.value);
    if (value && (!symbol.known || declaration->in_caller))
        return pm_read_widen(reader, value, pm_declaration_shape(declaration).type);
    return pm_size_add(reader, symbol, pm_declaration_shape(declaration).type);
}

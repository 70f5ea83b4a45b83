#include "loops/read/region.h"
#include "loops/read/shape.h"

enum { MOST_DECLARATIONS = 10000 };

struct pm_declaration *pm_scope_find(struct pm_declaration *scope, const char *name)
{
    while (scope && strcmp(scope->name, name) != 0)
        scope = scope->previous;
    return scope;
}

bool pm_scope_is_type(const void *scope, const char *name)
{
    const struct pm_declaration *found = pm_scope_find((struct pm_declaration *)scope, name);
    return found ? found->is_typedef : pm_shape_is_standard(name);
}

static struct pm_declaration *push(struct pm_builder *builder, struct pm_declaration *scope,
                                   struct pm_declaration declaration)
{
    declaration.previous = declaration.initial_scope = scope;
    declaration.position = scope ? scope->position + 1 : 0;
    if (declaration.position > MOST_DECLARATIONS)
        pm_refuse(builder, declaration.where, "more than %d declarations come before the loops",
                  MOST_DECLARATIONS);
    return pm_clone(builder, &declaration, 1, sizeof declaration);
}

struct pm_declaration *pm_scope_declare(struct pm_builder *builder, struct pm_declaration *scope,
                                        const struct pm_syntax *words,
                                        const struct pm_syntax *declarator)
{
    bool initialised = declarator->kind == PM_SYNTAX_INITIALISED;
    struct pm_declaration declaration = { .words = words,
                                          .declarator =
                                              initialised ? declarator->parts[0] : declarator,
                                          .initial = initialised ? declarator->parts[1] : nullptr };
    while (declarator->kind != PM_SYNTAX_NAME)
        declarator = declarator->parts[0];
    declaration.name = declarator->text;
    declaration.where = declarator->where;
    declaration.is_typedef = pm_words_say(words, "typedef");
    return push(builder, scope, declaration);
}

/* nullptr if the grammar does not cover it; that matters only if the nest uses the name. */
static struct pm_syntax *try_parse(struct pm_builder *builder, enum pm_goal goal,
                                   struct pm_tokens tokens, const struct pm_declaration *scope)
{
    struct pm_syntax *tree;
    struct pm_error ignored;
    struct pm_parse parse = { goal, tokens, pm_scope_is_type, scope };
    return pm_syntax_parse(parse, builder->arena, &tree, &ignored) ? tree : nullptr;
}

/* `enum : long { N = 9 };`, with or without a tag or a type, reads as `int N = 9;`. */
static struct pm_tokens rewrite_enum(struct pm_builder *builder, struct pm_tokens chunk)
{
    if (!pm_tokens_have(chunk, 0, "enum"))
        return chunk;
    size_t open = 1;
    while (open < chunk.count &&
           (chunk.items[open].kind == PM_TOKEN_NAME || pm_tokens_have(chunk, open, ":")))
        open++;
    if (!pm_tokens_have(chunk, open, "{"))
        return chunk;
    chunk = pm_tokens_slice(chunk, open, pm_tokens_skip(chunk, open));
    chunk.count -= pm_tokens_have(chunk, chunk.count - 2, ",");
    chunk.items = pm_clone(builder, chunk.items, chunk.count, sizeof *chunk.items);
    chunk.items[0] = (struct pm_token){ PM_TOKEN_NAME, "int", chunk.items[0].where };
    chunk.items[chunk.count - 1].text = ";";
    return chunk;
}

static struct pm_declaration *declare_chunk(struct pm_builder *builder,
                                            struct pm_declaration *scope, struct pm_tokens chunk,
                                            bool is_global)
{
    const struct pm_syntax *block =
        try_parse(builder, PM_GOAL_STATEMENTS, rewrite_enum(builder, chunk), scope);
    const struct pm_syntax *node = block ? block->parts[0] : nullptr;
    if (!node || node->kind != PM_SYNTAX_DECLARATION) {
        pm_scope_note_changes(builder, scope, chunk);
        return scope;
    }
    for (const struct pm_syntax *one = node->parts[1]; one; one = one->next) {
        scope = pm_scope_declare(builder, scope, node->parts[0], one);
        scope->is_global = is_global;
    }
    return scope;
}

/* Takes the next of the comma-separated parts of `list`. */
static struct pm_tokens take_part(struct pm_tokens *list)
{
    size_t end = 0;
    while (end < list->count && !pm_tokens_have(*list, end, ","))
        end = pm_tokens_skip(*list, end);
    struct pm_tokens part = pm_tokens_slice(*list, 0, end);
    *list = pm_tokens_slice(*list, end + (end < list->count), list->count);
    return part;
}

static struct pm_tokens inside(struct pm_tokens tokens, size_t open)
{
    return pm_tokens_slice(tokens, open + 1, pm_tokens_skip(tokens, open) - 1);
}

/* The arguments of a call, and what is declared there. */
struct call {
    struct pm_tokens arguments;
    struct pm_declaration *scope;
};

static struct pm_declaration *declare_parameters(struct pm_builder *builder,
                                                 struct pm_declaration *scope,
                                                 struct pm_tokens parameters, struct call call)
{
    while (parameters.count) {
        const struct pm_syntax *node =
            try_parse(builder, PM_GOAL_PARAMETER, take_part(&parameters), scope);
        const struct pm_syntax *argument =
            try_parse(builder, PM_GOAL_EXPRESSION, take_part(&call.arguments), call.scope);
        if (!node)
            continue;
        scope = pm_scope_declare(builder, scope, node->parts[0], node->parts[1]);
        scope->initial = argument;
        scope->is_argument = true;
        scope->initial_scope = call.scope;
    }
    return scope;
}

static struct pm_declaration *scope_at(struct pm_builder *builder, struct pm_tokens tokens,
                                       size_t position, struct pm_declaration *scope,
                                       struct call call)
{
    bool is_global = true;
    for (size_t at = 0, depth = 0; at < position && depth < PM_MAX_NESTING;) {
        struct pm_function function;
        size_t end = pm_chunk_end(tokens, at, &function);
        if (end <= position) {
            if (!function.name)
                scope = declare_chunk(builder, scope, pm_tokens_slice(tokens, at, end), is_global);
            at = end;
            continue;
        }
        if (function.name && is_global)
            pm_scope_note_functions(builder, scope, tokens, function);
        if (function.name)
            scope = declare_parameters(builder, scope, inside(tokens, function.parameters), call);
        while (pm_tokens_skip(tokens, at) <= position)
            at = pm_tokens_skip(tokens, at);
        is_global = false;
        depth++;
        at++;
    }
    return scope;
}

static struct pm_declaration *declare_macro(struct pm_builder *builder,
                                            struct pm_declaration *scope,
                                            const struct pm_token *token, bool may_redefine)
{
    const char *rest = pm_syntax_pragma(token, "size");
    if (!rest)
        return scope;
    rest += strspn(rest, " ");
    int length = (int)strcspn(rest, " ");
    const char *name = pm_format(builder, "%.*s", length, rest), *body = rest + length;
    const struct pm_declaration *old = pm_scope_find(scope, name);
    if (old && !may_redefine)
        return scope;
    bool differs = old && (old->is_changed || strcmp(old->macro_body, body) != 0);
    return push(
        builder, scope,
        (struct pm_declaration){ name, token->where, .macro_body = body, .is_changed = differs });
}

/* The position of the '(' of the function's only call; 0 if there are none, or several. */
static size_t find_call(struct pm_tokens tokens, const char *name)
{
    size_t found = 0;
    for (size_t at = 0, end; name && at < tokens.count; at = end) {
        struct pm_function caller;
        end = pm_chunk_end(tokens, at, &caller);
        for (size_t i = caller.body; i < caller.end; i++)
            if (pm_tokens_have(tokens, i, name) && pm_tokens_have(tokens, i + 1, "(")) {
                if (found)
                    return 0;
                found = i + 1;
            }
    }
    return found;
}

struct pm_declaration *pm_region_scope(struct pm_builder *builder, struct pm_tokens tokens,
                                       struct pm_region region)
{
    struct pm_declaration *macros = nullptr;
    for (size_t at = 0; at < tokens.count; at++)
        macros = declare_macro(builder, macros, &tokens.items[at], at < region.end);
    struct call call = { { tokens.items, 0 }, nullptr };
    size_t open = find_call(tokens, region.function.name);
    if (open)
        call = (struct call){ inside(tokens, open),
                              scope_at(builder, tokens, open - 1, macros, call) };
    for (struct pm_declaration *local = call.scope; local && local != macros;
         local = local->previous)
        local->in_caller = !local->is_global;
    return scope_at(builder, tokens, region.first, macros, call);
}

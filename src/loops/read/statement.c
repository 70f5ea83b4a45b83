#include "loops/read/reader.h"

/* How often `value` has `target` as an operand of a chain of `fold`, and so as its running value.
 */
static unsigned count_folded(const struct pm_expr *value, const struct pm_expr *target,
                             enum pm_operation fold)
{
    if (pm_expr_equal(value, target))
        return 1;
    bool subtracts = fold == PM_OP_ADD && value->operation == PM_OP_SUBTRACT;
    if (value->operation != fold && !subtracts)
        return 0;
    return count_folded(value->operands[0], target, fold) +
           (subtracts ? 0 : count_folded(value->operands[1], target, fold));
}

static unsigned count_uses(const struct pm_expr *value, const struct pm_expr *target)
{
    unsigned count = pm_expr_equal(value, target);
    for (unsigned i = 0; i < value->count; i++)
        count += count_uses(value->operands[i], target);
    return count;
}

static enum pm_operation reduction_of(const struct pm_expr *target, const struct pm_expr *value)
{
    enum pm_operation fold = value->operation == PM_OP_SUBTRACT ? PM_OP_ADD : value->operation;
    bool associates =
        fold == PM_OP_ADD || fold == PM_OP_MULTIPLY || fold == PM_OP_MIN || fold == PM_OP_MAX;
    bool truncates = target->type <= PM_LONG && value->type > PM_LONG;
    return associates && !truncates && count_folded(value, target, fold) == 1 &&
                   count_uses(value, target) == 1
               ? fold
               : PM_OP_NUMBER;
}

static struct pm_item *make_statement(struct pm_reader *reader, const struct pm_expr *target,
                                      const struct pm_expr *value, bool compound)
{
    struct pm_item item = { PM_ITEM_STATEMENT, .where = target->where,
                            .statement = { ++reader->statement_count, target, value, compound,
                                           reduction_of(target, value) } };
    if (reader->statement_count > PM_MAX_ITEMS)
        pm_refuse(reader->builder, item.where, "a nest may hold at most %d statements",
                  PM_MAX_ITEMS);
    return pm_clone(reader->builder, &item, 1, sizeof item);
}

/* The operator of `+=` or `++`; PM_OP_NUMBER for `=`. */
static enum pm_operation compound_of(struct pm_reader *reader, const struct pm_syntax *node)
{
    return pm_operation_named(
        pm_format(reader->builder, "%.*s", (int)strlen(node->text) - 1, node->text), 2);
}

/* `index = i*N + j` makes no statement: the value stands in wherever the name is used. */
static void follow(struct pm_reader *reader, const struct pm_syntax *node,
                   struct pm_declaration *declaration)
{
    enum pm_operation operation = compound_of(reader, node);
    const struct pm_expr *value = node->parts[1]
                                      ? pm_read_static(reader, node->parts[1], "subscript or bound")
                                      : pm_expr_integer(reader->builder, 1);
    if (operation != PM_OP_NUMBER)
        value = pm_expr_apply(reader->builder, operation,
                              pm_read_static(reader, node->parts[0], "subscript or bound"), value);
    declaration->value = pm_read_widen(reader, value, pm_declaration_shape(declaration).type);
}

static struct pm_item *read_assignment(struct pm_reader *reader, const struct pm_syntax *node)
{
    const struct pm_syntax *left = node->parts[0], *right = node->parts[1];
    struct pm_item *before = nullptr;
    if (pm_syntax_is(right, PM_SYNTAX_ASSIGN, "=")) {
        before = read_assignment(reader, right);
        right = right->parts[0];
    }
    struct pm_declaration *declaration =
        left->kind == PM_SYNTAX_NAME ? pm_scope_find(reader->scope, left->text) : nullptr;
    if (declaration && declaration->is_index)
        pm_refuse(reader->builder, left->where, "the index '%s' is changed inside its loop",
                  left->text);
    if (declaration && pm_name_is_followed(reader, declaration)) {
        struct pm_syntax last = *node;
        last.parts[1] = (struct pm_syntax *)right;
        follow(reader, &last, declaration);
        return before;
    }
    const struct pm_expr *target = pm_read_value(reader, left);
    if (!pm_expr_is_reference(target))
        pm_refuse(reader->builder, node->where, "only a variable or an element can be assigned");
    const struct pm_expr *value =
        right ? pm_read_value(reader, right) : pm_expr_integer(reader->builder, 1);
    enum pm_operation operation = compound_of(reader, node);
    if (operation != PM_OP_NUMBER) /* the read and the write are two expressions */
        value =
            pm_expr_apply(reader->builder, operation, pm_expr_new(reader->builder, *target), value);
    return pm_items_join(before, make_statement(reader, target, value, operation != PM_OP_NUMBER));
}

/* Does the value depend on an element, or on what the nest assigns? A call hides its arguments. */
static bool is_computed(const struct pm_reader *reader, const struct pm_syntax *node)
{
    if (node->kind == PM_SYNTAX_SUBSCRIPT || pm_syntax_is(node, PM_SYNTAX_UNARY, "*"))
        return true;
    if (node->kind == PM_SYNTAX_NAME) {
        const struct pm_declaration *found = pm_scope_find(reader->scope, node->text);
        return pm_usage_of(reader, node->text).assigned || (found && found->in_nest);
    }
    if (node->kind == PM_SYNTAX_CALL && !pm_word_among(node->parts[0]->text, "min max MIN MAX"))
        return false;
    for (int i = node->kind == PM_SYNTAX_CAST; i < 3; i++)
        for (const struct pm_syntax *part = node->parts[i]; part; part = part->next)
            if (is_computed(reader, part))
                return true;
    return false;
}

static struct pm_item *read_declaration(struct pm_reader *reader, const struct pm_syntax *node)
{
    struct pm_item *list = nullptr;
    for (const struct pm_syntax *one = node->parts[1]; one; one = one->next) {
        struct pm_declaration *new =
            pm_scope_declare(reader->builder, reader->scope, node->parts[0], one);
        struct pm_shape shape = pm_declaration_shape(new);
        if (shape.rank && shape.extents[0] && reader->depth && (reader->region || new->initial))
            pm_refuse(reader->builder, new->where,
                      "'%s' would be a new array for each thread or iteration, which is not "
                      "supported; declare it before the loops",
                      new->name);
        bool is_size = reader->depth == 0 && new->initial && pm_name_is_followed(reader, new) &&
                       !pm_usage_of(reader, new->name).assigned &&
                       !is_computed(reader, new->initial);
        reader->scope = new;
        new->is_global = pm_words_say(new->words, "static");
        new->in_nest = !is_size && !new->is_global;
        if (shape.rank && new->initial && new->in_nest && reader->depth > 0)
            pm_read_row(reader, new);
        if (shape.rank || !new->initial || !new->in_nest)
            continue;
        struct pm_syntax name = { PM_SYNTAX_NAME, new->name, .where = new->where };
        struct pm_syntax assignment = { PM_SYNTAX_ASSIGN, "=", one->where,
                                        .parts = { &name, one->parts[1] } };
        list = pm_items_join(list, read_assignment(reader, &assignment));
    }
    return list;
}

static struct pm_item *read_block(struct pm_reader *reader, const struct pm_syntax *block)
{
    struct pm_declaration *outer = reader->scope;
    struct pm_item *list = nullptr, *last = nullptr;
    for (const struct pm_syntax *node = block->parts[0]; node; node = node->next) {
        if (last && node->kind == PM_SYNTAX_PRAGMA && strstr(node->text, "barrier"))
            last->loop.openmp.nowait = false;
        struct pm_item *swap = pm_read_swap(reader, &node);
        *(last ? &last->next : &list) = swap ? swap : pm_read_statement(reader, node);
        for (struct pm_item *item = last ? last : list; item; item = item->next)
            last = item;
    }
    reader->scope = outer;
    return list;
}

static struct pm_item *read_branch(struct pm_reader *reader, const struct pm_syntax *node)
{
    struct pm_declaration *outer = reader->scope;
    struct pm_item *list = node ? pm_read_statement(reader, node) : nullptr;
    reader->scope = outer;
    if (node)
        pm_values_forget(reader, node);
    return list;
}

static struct pm_item *read_guard(struct pm_reader *reader, const struct pm_syntax *node)
{
    const struct pm_expr *condition = pm_read_value(reader, node->parts[0]);
    struct pm_item *body = read_branch(reader, node->parts[1]);
    struct pm_item *guard = pm_item_guard(reader->builder, condition, body);
    guard->otherwise = read_branch(reader, node->parts[2]);
    guard->where = node->where;
    if (!body || body->next || body->kind != PM_ITEM_STATEMENT || guard->otherwise ||
        body->statement.target->operation != PM_OP_SCALAR)
        return guard;
    /* `if (x > most) most = x;` is a reduction. */
    struct pm_statement *statement = &body->statement;
    const struct pm_expr *choice = pm_read_choice(reader, condition, statement->value,
                                                  pm_expr_new(reader->builder, *statement->target));
    if (reduction_of(statement->target, choice) == PM_OP_NUMBER)
        return guard;
    *statement = (struct pm_statement){ statement->number, statement->target, choice, false,
                                        choice->operation };
    return body;
}

struct pm_item *pm_read_statement(struct pm_reader *reader, const struct pm_syntax *node)
{
    struct pm_item *item = node->kind == PM_SYNTAX_CALL ? pm_read_swap(reader, &node) : nullptr;
    if (item)
        return item;
    switch (node->kind) {
    case PM_SYNTAX_BLOCK:
        return read_block(reader, node);
    case PM_SYNTAX_FOR:
        return pm_read_loop(reader, node);
    case PM_SYNTAX_IF:
        return read_guard(reader, node);
    case PM_SYNTAX_CONTINUE:
        pm_refuse(reader->builder, node->where,
                  "'continue' must end an if without else, directly in the body of its loop");
    case PM_SYNTAX_PRAGMA:
        return pm_read_pragma(reader, node);
    case PM_SYNTAX_DECLARATION:
        return read_declaration(reader, node);
    case PM_SYNTAX_ASSIGN:
        return read_assignment(reader, node);
    default:
        if (pm_syntax_is(node, PM_SYNTAX_BINARY, ",")) {
            item = pm_read_statement(reader, node->parts[0]);
            return pm_items_join(item, pm_read_statement(reader, node->parts[1]));
        }
        if (node->kind == PM_SYNTAX_CAST && node->parts[1]->kind == PM_SYNTAX_NAME)
            return nullptr; /* (void)unused; */
        pm_read_value(reader, node);
        pm_refuse(reader->builder, node->where, "this statement assigns nothing");
    }
}

/* The header of a for loop. */
#include "loops/read/reader.h"

enum { MOST_CONTINUES = 32 };

static const struct pm_expr *read_bound(struct pm_reader *reader, const struct pm_syntax *node)
{
    const struct pm_expr *bound = pm_read_static(reader, node, "bound");
    if (!pm_expr_is_linear(bound))
        pm_refuse(reader->builder, node->where,
                  "this bound is not affine; it may not multiply two indices or divide by one");
    return bound;
}

/* Reads `i = first` or `int i = first`, and brings the index into scope. */
static void read_start(struct pm_reader *reader, const struct pm_syntax *node, struct pm_loop *loop)
{
    const struct pm_syntax *start = node->parts[0];
    bool declares = start->kind == PM_SYNTAX_DECLARATION;
    const struct pm_syntax *set = declares ? start->parts[1] : start;
    if (strcmp(set->text, "=") != 0 || set->next || set->parts[0]->kind != PM_SYNTAX_NAME)
        pm_refuse(reader->builder, node->where,
                  "a loop must start by setting its one index, as in for (i = 0; ...");
    const struct pm_syntax *name = set->parts[0];
    const struct pm_declaration *outer =
        declares ? nullptr : pm_scope_find(reader->scope, name->text);
    if (outer && outer->is_index)
        pm_refuse(reader->builder, name->where, "'%s' is the index of a loop around this one",
                  name->text);
    const struct pm_syntax *words = declares ? start->parts[0] : nullptr;
    struct pm_shape shape =
        outer ? pm_declaration_shape(outer) : pm_shape_of(reader->scope, words, nullptr);
    if (shape.rank || shape.type > PM_LONG)
        pm_refuse(reader->builder, name->where, "the index '%s' must be an integer", name->text);
    loop->index = name->text;
    loop->id = ++reader->builder->nest->last_id;
    loop->type = shape.type == PM_LONG ? PM_LONG : PM_INT;
    loop->first = read_bound(reader, set->parts[1]);
    pm_values_forget(reader, node);
    reader->scope =
        pm_scope_declare(reader->builder, reader->scope, outer ? outer->words : words, name);
    reader->scope->is_index = true;
    reader->scope->value = pm_expr_index(reader->builder, loop);
}

static void read_step(struct pm_reader *reader, const struct pm_syntax *node, struct pm_loop *loop)
{
    struct pm_builder *builder = reader->builder;
    const struct pm_syntax *step = node->parts[2];
    if (step && step->kind == PM_SYNTAX_ASSIGN && pm_word_among(step->text, "++ -- += -= =") &&
        pm_syntax_is(step->parts[0], PM_SYNTAX_NAME, loop->index)) {
        const struct pm_expr *change = step->parts[1]
                                           ? pm_read_static(reader, step->parts[1], "step")
                                           : pm_expr_integer(builder, 1);
        if (step->text[0] == '-')
            change = pm_expr_apply(builder, PM_OP_NEGATE, change, nullptr);
        if (step->text[0] == '=')
            change = pm_expr_apply(builder, PM_OP_SUBTRACT, change, pm_expr_index(builder, loop));
        loop->step_expr = change;
    }
    if (!loop->step_expr || pm_expr_has_indices(loop->step_expr))
        pm_refuse(builder, step ? step->where : node->where,
                  "the step must add a constant to '%s', as %s++ and %s -= 2 do", loop->index,
                  loop->index, loop->index);
}

/* Turns `factor * index + rest >= 0` into the loop's direction and a limit. */
static void add_limit(struct pm_reader *reader, const struct pm_syntax *test, struct pm_loop *loop)
{
    struct pm_builder *builder = reader->builder;
    const struct pm_expr *left = read_bound(reader, test->parts[0]);
    const struct pm_expr *right = read_bound(reader, test->parts[1]);
    bool on_left = pm_expr_has_index(left, loop->id);
    const struct pm_expr *own = on_left ? left : right, *other = on_left ? right : left;
    struct pm_substitution zero = { loop->id, pm_expr_integer(builder, 0), nullptr };
    struct pm_substitution one = { loop->id, pm_expr_integer(builder, 1), nullptr };
    const struct pm_expr *offset = pm_expr_substitute(builder, own, zero);
    int64_t factor = 0, step = 0;
    if (own->operation == PM_OP_AFFINE && !pm_expr_has_index(other, loop->id))
        pm_expr_is_constant(
            pm_expr_apply(builder, PM_OP_SUBTRACT, pm_expr_substitute(builder, own, one), offset),
            &factor);
    bool unequal = test->text[0] == '!';
    if (!factor || (unequal && (!pm_expr_is_constant(loop->step_expr, &step) ||
                                (step != 1 && step != -1) || factor != 1)))
        pm_refuse(builder, test->where,
                  "the condition must compare '%s' with a limit, as %s < N does", loop->index,
                  loop->index);
    /* own <= limit, or own >= limit */
    bool below = unequal ? step > 0 : (test->text[0] == '<') == on_left;
    const struct pm_expr *room = pm_expr_apply(builder, PM_OP_SUBTRACT, other, offset);
    if (unequal || !test->text[1])
        room = pm_expr_with(builder, PM_OP_ADD, room, below ? -1 : 1);
    if (factor < 0) {
        room = pm_expr_with(builder, PM_OP_MULTIPLY, room, -1);
        factor = -factor;
        below = !below;
    }
    room = pm_expr_with(builder, PM_OP_ADD, room, below ? 0 : factor - 1);
    room = pm_expr_with(builder, PM_OP_FLOOR_DIVIDE, room, factor);
    if (loop->last && below != (loop->step > 0))
        pm_refuse(builder, test->where, "the condition limits '%s' from both sides", loop->index);
    loop->last =
        loop->last ? pm_expr_apply(builder, below ? PM_OP_MIN : PM_OP_MAX, loop->last, room) : room;
    loop->step = below ? 1 : -1;
}

static void read_condition(struct pm_reader *reader, const struct pm_syntax *test,
                           struct pm_place where, struct pm_loop *loop)
{
    if (pm_syntax_is(test, PM_SYNTAX_BINARY, "&&")) {
        read_condition(reader, test->parts[0], where, loop);
        read_condition(reader, test->parts[1], where, loop);
    } else if (test && test->kind == PM_SYNTAX_BINARY &&
               pm_word_among(test->text, "< <= > >= !=")) {
        add_limit(reader, test, loop);
    } else {
        pm_refuse(reader->builder, test ? test->where : where,
                  "the condition must compare '%s' with a limit, as %s < N does", loop->index,
                  loop->index);
    }
}

/* Takes a last `continue` off the statement, and says whether there was one. */
static bool drop_continue(struct pm_syntax *statement)
{
    struct pm_syntax *last = statement->kind == PM_SYNTAX_BLOCK ? statement->parts[0] : statement;
    while (last && last->next)
        last = last->next;
    if (!last || last->kind != PM_SYNTAX_CONTINUE)
        return false;
    last->kind = PM_SYNTAX_BLOCK;
    return true;
}

/* `if (c) continue; rest` becomes `if (c) {} else { rest }`. */
static void fold_continues(struct pm_builder *builder, struct pm_syntax *body)
{
    struct pm_syntax *node = body->kind == PM_SYNTAX_BLOCK ? body->parts[0] : body;
    for (unsigned count = 0; node;) {
        struct pm_syntax rest = { PM_SYNTAX_BLOCK, "", node->where, .parts = { node->next } };
        if (node->kind == PM_SYNTAX_IF && !node->parts[2] && drop_continue(node->parts[1])) {
            if (++count > MOST_CONTINUES)
                pm_refuse(builder, node->where, "a loop may continue in at most %d places",
                          MOST_CONTINUES);
            node->parts[2] = pm_clone(builder, &rest, 1, sizeof rest);
            node->next = nullptr;
        }
        node = rest.parts[0];
    }
}

struct pm_item *pm_read_loop(struct pm_reader *reader, const struct pm_syntax *node)
{
    struct pm_declaration *outer = reader->scope;
    struct pm_item *item = pm_new(reader->builder, 1, sizeof *item);
    *item = (struct pm_item){ PM_ITEM_LOOP, .where = node->where,
                              .loop = { .unroll = 1,
                                        .coalesced = 1,
                                        .openmp = { .region = reader->region, .collapse = 1 } } };
    if (reader->depth == PM_MAX_DEPTH)
        pm_refuse(reader->builder, node->where, "loops may be nested at most %d deep",
                  PM_MAX_DEPTH);
    read_start(reader, node, &item->loop);
    read_step(reader, node, &item->loop);
    read_condition(reader, node->parts[1], node->where, &item->loop);
    fold_continues(reader->builder, node->parts[3]);
    reader->depth++;
    item->body = pm_read_statement(reader, node->parts[3]);
    reader->depth--;
    reader->scope = outer;
    pm_values_forget(reader, node);
    return item;
}

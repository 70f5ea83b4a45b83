#include "loops/predict/flow.h"

#include "base/arithmetic.h"

#include <math.h>
#include <string.h>

struct builder {
    const struct pm_outline *outline;
    struct pm_flow_graph *graph;
    const struct pm_piece *block;
    unsigned level; /* indices from this depth on are unrolled */
    int64_t indices[PM_MAX_DEPTH];
    double share;
    bool certain, failed;
    struct pm_op spare; /* stands in when memory runs out */
};

static struct pm_op *append(struct builder *builder, struct pm_op op)
{
    struct pm_flow_graph *graph = builder->graph;
    struct pm_arena *arena = builder->outline->arena;
    struct pm_op *added = pm_arena_alloc(arena, 1, sizeof *added);
    struct pm_op **ops = pm_arena_grow(arena, graph->ops, graph->count, sizeof(void *));
    builder->failed |= !added || !ops;
    if (builder->failed)
        return &builder->spare;
    *added = op;
    added->number = (unsigned)graph->count;
    added->share = builder->share;
    added->certain = builder->certain;
    added->block = builder->block;
    added->level = builder->level;
    graph->ops = ops;
    return graph->ops[graph->count++] = added;
}

bool pm_ops_move_together(const struct pm_op *a, const struct pm_op *b, unsigned level)
{
    return a->variable == b->variable &&
           (!a->access ||
            memcmp(a->access->offset.index, b->access->offset.index, level * sizeof(int64_t)) == 0);
}

static struct pm_op place_of(const struct builder *builder, enum pm_act act,
                             const struct pm_expr *expr)
{
    struct pm_op op = { .act = act, .type = expr->type, .expr = expr, .variable = expr->variable };
    if (expr->operation != PM_OP_ELEMENT)
        return op;
    op.access = expr->access;
    op.indices = expr->indices;
    op.constant = pm_affine_value(&op.access->offset, builder->indices);
    if (builder->level > 0)
        op.move = pm_piece_move(builder->block, &op.access->offset, builder->level - 1);
    return op;
}

/* The last load or store of the same place. */
static struct pm_op *find_place(const struct builder *builder, const struct pm_op *place)
{
    for (size_t i = builder->graph->count; i-- > 0;) {
        struct pm_op *op = builder->graph->ops[i];
        if ((op->act == PM_ACT_LOAD || op->act == PM_ACT_STORE) &&
            op->constant == place->constant && pm_ops_move_together(op, place, builder->level))
            return op;
    }
    return nullptr;
}

static double number_of(const struct pm_op *constant)
{
    const int64_t none[PM_MAX_DEPTH] = {};
    const struct pm_expr *expr = constant->expr;
    return expr->is_static ? (double)pm_expr_value(expr, none) : expr->number;
}

static bool is_same(const struct pm_op *a, const struct pm_op *b)
{
    if (a->act != b->act || a->type != b->type || a->expr->operation != b->expr->operation ||
        memcmp(a->operands, b->operands, sizeof a->operands) != 0)
        return false;
    if (a->act == PM_ACT_CONSTANT)
        return number_of(a) == number_of(b);
    if (a->expr->operation == PM_OP_CALL)
        return strcmp(a->expr->text, b->expr->text) == 0;
    return a->act != PM_ACT_INDEX;
}

static struct pm_op *compute(struct builder *builder, struct pm_op op)
{
    for (size_t i = 0; i < builder->graph->count; i++)
        if (is_same(builder->graph->ops[i], &op))
            return builder->graph->ops[i];
    return append(builder, op);
}

static bool is_named(const struct pm_expr *call, const char *name)
{
    size_t length = strlen(name);
    return strncmp(call->text, name, length) == 0 &&
           (call->text[length] == '\0' || strcmp(call->text + length, "f") == 0);
}

static bool is_number(const struct pm_op *op, double number)
{
    return op->act == PM_ACT_CONSTANT && number_of(op) == number;
}

static enum pm_act act_of_call(const struct pm_op *op)
{
    static const char *const simple[] = { "fabs",  "abs",  "labs",      "floor",   "ceil",
                                          "trunc", "rint", "nearbyint", "copysign" };
    for (size_t i = 0; i < PM_COUNT(simple); i++)
        if (is_named(op->expr, simple[i]))
            return PM_ACT_SIMPLE;
    if (is_named(op->expr, "pow") && is_number(op->operands[1], 2))
        return PM_ACT_MULTIPLY;
    return is_named(op->expr, "sqrt") ? PM_ACT_ROOT : PM_ACT_MATH;
}

/* A multiplication does for a constant divisor: any of integers, a power of two of reals. */
static enum pm_act act_of_division(const struct pm_op *op)
{
    const struct pm_op *divisor = op->operands[1];
    int exponent = 0;
    if (divisor->act != PM_ACT_CONSTANT)
        return PM_ACT_DIVIDE;
    bool exact = fabs(frexp(number_of(divisor), &exponent)) == 0.5;
    return exact || !pm_op_is_real(op) ? PM_ACT_MULTIPLY : PM_ACT_DIVIDE;
}

static enum pm_act act_of(const struct pm_op *op)
{
    switch (op->expr->operation) {
    case PM_OP_ADD:
    case PM_OP_SUBTRACT:
        return PM_ACT_ADD;
    case PM_OP_MULTIPLY:
        return PM_ACT_MULTIPLY;
    case PM_OP_DIVIDE:
    case PM_OP_REMAINDER:
        return act_of_division(op);
    case PM_OP_MIN:
    case PM_OP_MAX:
        return PM_ACT_EXTREME;
    case PM_OP_CALL:
        return act_of_call(op);
    default:
        return PM_ACT_SIMPLE;
    }
}

static struct pm_op *convert(struct builder *builder, struct pm_op *value, enum pm_type type)
{
    static const struct pm_expr conversion = { .operation = PM_OP_CAST };
    if (value->type == type || value->act == PM_ACT_CONSTANT ||
        (type < PM_FLOAT && !pm_op_is_real(value)))
        return value;
    return compute(builder, (struct pm_op){ .act = PM_ACT_SIMPLE,
                                            .type = type,
                                            .expr = &conversion,
                                            .operands = { value } });
}

static struct pm_op *multiply_and_add(struct builder *builder, struct pm_op call)
{
    struct pm_op product = call, sum = call;
    product.act = PM_ACT_MULTIPLY;
    product.operands[2] = nullptr;
    product.indices = call.expr->operands[0]->indices | call.expr->operands[1]->indices;
    sum.act = PM_ACT_ADD;
    sum.operands[0] = call.operands[2];
    sum.operands[1] = compute(builder, product);
    sum.operands[2] = nullptr;
    return compute(builder, sum);
}

static struct pm_op *evaluate(struct builder *builder, const struct pm_expr *expr)
{
    if (expr->operation == PM_OP_SCALAR || expr->operation == PM_OP_ELEMENT) {
        struct pm_op load = place_of(builder, PM_ACT_LOAD, expr);
        struct pm_op *known = find_place(builder, &load);
        if (!known)
            return append(builder, load);
        return known->act == PM_ACT_STORE ? known->operands[0] : known;
    }
    struct pm_op op = { .type = expr->type, .expr = expr, .indices = expr->indices };
    if (expr->is_static || expr->operation == PM_OP_NUMBER) {
        op.act = expr->indices ? PM_ACT_INDEX : PM_ACT_CONSTANT;
        return compute(builder, op);
    }
    if (expr->operation == PM_OP_CAST)
        return convert(builder, evaluate(builder, expr->operands[0]), expr->type);
    bool certain = builder->certain, select = expr->operation == PM_OP_SELECT;
    for (unsigned i = 0; i < expr->count && i < PM_COUNT(op.operands); i++) {
        op.operands[i] = evaluate(builder, expr->operands[i]);
        builder->certain &= !select;
        if (pm_op_is_real(&op) && !(select && i == 0))
            op.operands[i] = convert(builder, op.operands[i], op.type);
    }
    builder->certain = certain;
    if (expr->operation == PM_OP_CALL && is_named(expr, "fma"))
        return multiply_and_add(builder, op);
    op.act = act_of(&op);
    if (op.act == PM_ACT_SIMPLE && expr->operands[0]->type > op.type)
        op.type = expr->operands[0]->type; /* a comparison of reals */
    return compute(builder, op);
}

static void run_item(struct builder *builder, const struct pm_item *item)
{
    builder->certain = true;
    for (const struct pm_item *around = item->parent; around; around = around->parent)
        builder->certain &=
            around->kind != PM_ITEM_GUARD ||
            (around->condition->is_static && !pm_condition_is_periodic(around->condition));
    if (item->kind == PM_ITEM_GUARD) {
        evaluate(builder, item->condition)->uses++;
        builder->graph->branches += builder->share;
        return;
    }
    struct pm_op store = place_of(builder, PM_ACT_STORE, item->statement.target);
    store.operands[0] = convert(builder, evaluate(builder, item->statement.value), store.type);
    struct pm_op *earlier = find_place(builder, &store);
    if (earlier && earlier->act == PM_ACT_STORE && builder->certain && builder->share > 0.99)
        earlier->overwritten = true;
    append(builder, store);
}

/* `times` is how often the piece runs in all, if no guard stops it. */
static void run_piece(struct builder *builder, const struct pm_piece *piece, double times)
{
    builder->block = piece;
    builder->share = times > 0 ? piece->runs / times : 0;
    for (size_t i = 0; i < piece->item_count; i++)
        run_item(builder, piece->items[i]);
    if (!piece->is_loop)
        return;
    const struct pm_loop *loop = &piece->item->loop;
    int64_t trips = pm_loop_trips(loop, builder->indices),
            *index = &builder->indices[piece->level - 1];
    for (int64_t trip = 0; trip < trips; trip++) {
        *index = pm_expr_value(loop->first, builder->indices) + trip * loop->step;
        for (const struct pm_piece *inner = piece->body; inner; inner = inner->next)
            run_piece(builder, inner, times * (double)trips);
    }
    *index = 0;
}

bool pm_flow_graph_of(const struct pm_outline *outline, const struct pm_piece *piece,
                      struct pm_flow_graph *graph, struct pm_error *error)
{
    *graph =
        (struct pm_flow_graph){ .loop = piece->is_loop ? piece : nullptr, .level = piece->level };
    struct builder builder = { .outline = outline, .graph = graph, .level = piece->level };
    if (!piece->is_loop)
        run_piece(&builder, piece, piece->runs);
    for (const struct pm_piece *inner = piece->body; inner; inner = inner->next)
        run_piece(&builder, inner, piece->iterations);
    if (builder.failed)
        return pm_fail_memory(error);
    pm_flow_graph_link(outline, graph);
    return true;
}

/* The extents of the arrays. A pointer's is found by interval arithmetic on its subscripts. */
#include "base/arithmetic.h"
#include "loops/bind.h"

#include <inttypes.h>
#include <math.h>

struct range {
    double least, most;
};

struct measurer {
    struct pm_builder *builder;
    struct range indices[PM_MAX_DEPTH];
};

static struct range range_of_affine(const struct measurer *measurer, const struct pm_item *item,
                                    const struct pm_polynomial *polynomial)
{
    double weights[PM_MAX_DEPTH] = {}, constant = (double)polynomial->constant;
    for (size_t i = 0; i < polynomial->count; i++) {
        const struct pm_term *term = &polynomial->terms[i];
        *(term->index ? &weights[pm_index_depth(item, term->index)] : &constant) +=
            (double)pm_term_weight(measurer->builder, term);
    }
    struct range sum = { constant, constant };
    for (unsigned depth = 0; depth < item->depth; depth++) {
        double a = weights[depth] * measurer->indices[depth].least;
        double b = weights[depth] * measurer->indices[depth].most;
        sum = (struct range){ sum.least + pm_min(a, b), sum.most + pm_max(a, b) };
    }
    return sum;
}

static struct range combine(enum pm_operation operation, struct range a, struct range b)
{
    double ends[] = { a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most };
    switch (operation) {
    case PM_OP_ADD:
        return (struct range){ a.least + b.least, a.most + b.most };
    case PM_OP_MIN:
        return (struct range){ pm_min(a.least, b.least), pm_min(a.most, b.most) };
    case PM_OP_MAX:
        return (struct range){ pm_max(a.least, b.least), pm_max(a.most, b.most) };
    case PM_OP_SELECT:
        return (struct range){ pm_min(a.least, b.least), pm_max(a.most, b.most) };
    case PM_OP_MULTIPLY:
        return (struct range){ pm_min(pm_min(ends[0], ends[1]), pm_min(ends[2], ends[3])),
                               pm_max(pm_max(ends[0], ends[1]), pm_max(ends[2], ends[3])) };
    case PM_OP_REMAINDER:
        return (struct range){ a.least < 0 ? 1 - b.most : 0, b.most - 1 };
    case PM_OP_DIVIDE:
        return (struct range){ trunc(a.least / b.most), trunc(a.most / b.most) };
    case PM_OP_FLOOR_DIVIDE:
        return (struct range){ floor(a.least / b.most), floor(a.most / b.most) };
    default:
        return (struct range){ 0, 1 };
    }
}

static struct range range_of(const struct measurer *measurer, const struct pm_item *item,
                             const struct pm_expr *expr)
{
    if (expr->operation == PM_OP_AFFINE)
        return range_of_affine(measurer, item, expr->polynomial);
    struct range right = range_of(measurer, item, expr->operands[expr->count - 1]);
    if ((expr->operation == PM_OP_DIVIDE || expr->operation == PM_OP_REMAINDER) && right.least < 1)
        pm_refuse(measurer->builder, item->where, "a bound divides by %g; use a positive size",
                  right.least);
    if (!pm_expr_has_indices(expr)) {
        double value = (double)pm_expr_size(measurer->builder, expr);
        return (struct range){ value, value };
    }
    return combine(expr->operation,
                   range_of(measurer, item, expr->operands[expr->operation == PM_OP_SELECT]),
                   right);
}

static double checked(const struct measurer *measurer, const struct pm_item *item, double number)
{
    if (fabs(number) > 0x1p53)
        pm_refuse(measurer->builder, item->where, "a bound or subscript is too large: beyond 2^53");
    return number;
}

static void reach(const struct measurer *measurer, const struct pm_item *item,
                  const struct pm_expr *expr)
{
    for (unsigned i = 0; expr && i < expr->count; i++) {
        if (expr->operation != PM_OP_ELEMENT) {
            reach(measurer, item, expr->operands[i]);
            continue;
        }
        struct pm_variable *array = &measurer->builder->nest->variables[expr->variable];
        struct range range = range_of(measurer, item, expr->operands[i]);
        checked(measurer, item, range.least);
        if (checked(measurer, item, range.most) >= (double)array->extents[i] && !array->declared[i])
            array->extents[i] = (int64_t)range.most + 1;
    }
}

static void measure_loop(struct measurer *measurer, const struct pm_item *item)
{
    const struct pm_loop *loop = &item->loop;
    struct range first = range_of(measurer, item, loop->first);
    struct range last = range_of(measurer, item, loop->last);
    double step = (double)loop->step;
    if (first.least == first.most) { /* the last value that the steps meet */
        double *end = step > 0 ? &last.most : &last.least;
        *end = first.least + step * floor((*end - first.least) / step);
    }
    measurer->indices[item->depth] =
        (struct range){ checked(measurer, item, step > 0 ? first.least : last.least),
                        checked(measurer, item, step > 0 ? last.most : first.most) };
}

static void declare_extents(struct pm_builder *builder, struct pm_variable *array)
{
    for (unsigned i = 0; i < array->rank; i++) {
        array->extents[i] = array->declared[i] ? pm_expr_size(builder, array->declared[i]) : 1;
        if (array->extents[i] < 1)
            pm_refuse(builder, PM_NOWHERE,
                      "at these sizes '%s' has an extent of %" PRId64 "; it needs at least 1",
                      array->name, array->extents[i]);
    }
}

void pm_nest_measure(struct pm_builder *builder)
{
    struct pm_nest *nest = builder->nest;
    struct measurer measurer = { .builder = builder };
    for (size_t i = 0; i < nest->variable_count; i++)
        declare_extents(builder, &nest->variables[i]);
    for (const struct pm_item *item = nest->body; item; item = pm_item_walk(item, nullptr)) {
        if (item->kind == PM_ITEM_LOOP)
            measure_loop(&measurer, item);
        reach(&measurer, item, item->condition);
        reach(&measurer, item, item->statement.target);
        reach(&measurer, item, item->statement.value);
    }
    for (size_t i = 0; i < nest->variable_count; i++) {
        struct pm_variable *array = &nest->variables[i];
        /* An array that changes places must be as long as any that it may stand in for. */
        for (size_t j = 0; array->swapped && j < nest->variable_count; j++) {
            const struct pm_variable *other = &nest->variables[j];
            if (other->swapped && !array->declared[0] && other->rank == array->rank &&
                other->extents[0] > array->extents[0])
                array->extents[0] = other->extents[0];
        }
        array->bytes = array->element_bytes;
        for (unsigned j = 0; j < array->rank; j++)
            array->bytes = pm_exact_product(builder, array->bytes, array->extents[j]);
    }
}

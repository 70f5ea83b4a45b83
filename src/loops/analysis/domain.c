#include "loops/analysis/domain.h"

#include "loops/bind.h"

#include <isl/ilp.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>

static isl_space *space_of(struct pm_frame frame)
{
    return isl_space_set_alloc(frame.context, 0, frame.total);
}

static isl_val *integer(struct pm_frame frame, int64_t value)
{
    return isl_val_int_from_si(frame.context, value);
}

static isl_aff *zero(struct pm_frame frame)
{
    return isl_aff_zero_on_domain(isl_local_space_from_space(space_of(frame)));
}

isl_aff *pm_frame_index(struct pm_frame frame, unsigned depth)
{
    return isl_aff_set_coefficient_si(zero(frame), isl_dim_in, (int)(frame.first + depth), 1);
}

isl_aff *pm_frame_affine(struct pm_frame frame, const struct pm_expr *expr)
{
    const struct pm_polynomial *polynomial = expr->polynomial;
    isl_aff *sum = isl_aff_set_constant_val(zero(frame), integer(frame, polynomial->constant));
    for (size_t i = 0; i < polynomial->count; i++) {
        const struct pm_term *term = &polynomial->terms[i];
        int dimension =
            term->index ? (int)(frame.first + pm_index_depth(frame.item, term->index)) : -1;
        isl_val *weight = integer(frame, term->factor);
        for (unsigned j = 0; j < term->degree; j++) {
            const struct pm_symbol *symbol = &frame.nest->symbols[term->symbols[j]];
            if (symbol->multiplies || symbol->fixed || (symbol->known && !frame.any_size))
                weight = isl_val_mul(weight, integer(frame, symbol->value));
            else if (dimension < 0)
                dimension = term->symbols[j];
            else
                weight = isl_val_free(weight);
        }
        sum = dimension < 0 ? isl_aff_add_constant_val(sum, weight)
                            : isl_aff_add_coefficient_val(sum, isl_dim_in, dimension, weight);
    }
    return sum;
}

static isl_set *truth(struct pm_frame frame, const struct pm_expr *expr, bool holds);

/* Of bit operations, whose operands are known sizes. */
static isl_pw_aff *fold(struct pm_frame frame, const struct pm_expr *expr)
{
    int64_t values[2] = {};
    for (unsigned i = 0; i < expr->count && i < 2; i++) {
        isl_val *value = isl_pw_aff_max_val(pm_frame_value(frame, expr->operands[i]));
        values[i] = isl_val_is_int(value) == isl_bool_true ? isl_val_get_num_si(value) : 0;
        isl_val_free(value);
    }
    int64_t result = pm_operation_value(expr->operation, values[0], values[1]);
    return isl_pw_aff_from_aff(isl_aff_set_constant_val(zero(frame), integer(frame, result)));
}

isl_pw_aff *pm_frame_value(struct pm_frame frame, const struct pm_expr *expr)
{
    static isl_pw_aff *(*const binary[])(isl_pw_aff *, isl_pw_aff *) = {
        [PM_OP_ADD] = isl_pw_aff_add,          [PM_OP_MULTIPLY] = isl_pw_aff_mul,
        [PM_OP_DIVIDE] = isl_pw_aff_tdiv_q,    [PM_OP_REMAINDER] = isl_pw_aff_tdiv_r,
        [PM_OP_FLOOR_DIVIDE] = isl_pw_aff_div, [PM_OP_MIN] = isl_pw_aff_min,
        [PM_OP_MAX] = isl_pw_aff_max,
    };
    const struct pm_expr *const *operands = expr->operands;
    if (expr->operation == PM_OP_AFFINE)
        return isl_pw_aff_from_aff(pm_frame_affine(frame, expr));
    if (pm_operation_gives_truth(expr->operation))
        return isl_set_indicator_function(truth(frame, expr, true));
    if (expr->operation == PM_OP_SELECT)
        return isl_pw_aff_cond(pm_frame_value(frame, operands[0]),
                               pm_frame_value(frame, operands[1]),
                               pm_frame_value(frame, operands[2]));
    if (expr->operation >= PM_COUNT(binary) || !binary[expr->operation])
        return fold(frame, expr);
    isl_pw_aff *value = binary[expr->operation](pm_frame_value(frame, operands[0]),
                                                pm_frame_value(frame, operands[1]));
    return expr->operation == PM_OP_FLOOR_DIVIDE ? isl_pw_aff_floor(value) : value;
}

/* Where `expr` may be true, or if not `holds`, where it may be false. */
static isl_set *truth(struct pm_frame frame, const struct pm_expr *expr, bool holds)
{
    static isl_set *(*const comparisons[][2])(isl_pw_aff *, isl_pw_aff *) = {
        { isl_pw_aff_ge_set, isl_pw_aff_lt_set }, { isl_pw_aff_gt_set, isl_pw_aff_le_set },
        { isl_pw_aff_le_set, isl_pw_aff_gt_set }, { isl_pw_aff_lt_set, isl_pw_aff_ge_set },
        { isl_pw_aff_ne_set, isl_pw_aff_eq_set }, { isl_pw_aff_eq_set, isl_pw_aff_ne_set },
    };
    enum pm_operation operation = expr->operation;
    if (operation == PM_OP_NOT)
        return truth(frame, expr->operands[0], !holds);
    if (operation == PM_OP_AND || operation == PM_OP_OR)
        return ((operation == PM_OP_AND) == holds ? isl_set_intersect : isl_set_union)(
            truth(frame, expr->operands[0], holds), truth(frame, expr->operands[1], holds));
    if (!pm_expr_is_linear(expr))
        return isl_set_universe(space_of(frame));
    if (pm_operation_gives_truth(operation))
        return comparisons[operation - PM_OP_LESS][holds](pm_frame_value(frame, expr->operands[0]),
                                                          pm_frame_value(frame, expr->operands[1]));
    return (holds ? isl_pw_aff_non_zero_set : isl_pw_aff_zero_set)(pm_frame_value(frame, expr));
}

/* A least of several upper bounds stays one convex set, and so does a most of lower ones. */
static isl_set *bounded(struct pm_frame frame, unsigned depth, const struct pm_expr *bound,
                        bool upper)
{
    if (bound->operation == (upper ? PM_OP_MIN : PM_OP_MAX))
        return isl_set_intersect(bounded(frame, depth, bound->operands[0], upper),
                                 bounded(frame, depth, bound->operands[1], upper));
    isl_aff *index = pm_frame_index(frame, depth);
    if (bound->operation == PM_OP_AFFINE)
        return (upper ? isl_aff_le_set : isl_aff_ge_set)(index, pm_frame_affine(frame, bound));
    return (upper ? isl_pw_aff_le_set : isl_pw_aff_ge_set)(isl_pw_aff_from_aff(index),
                                                           pm_frame_value(frame, bound));
}

static isl_set *iterations(struct pm_frame frame, const struct pm_item *item)
{
    const struct pm_loop *loop = &item->loop;
    isl_set *set = isl_set_intersect(bounded(frame, item->depth, loop->first, loop->step < 0),
                                     bounded(frame, item->depth, loop->last, loop->step > 0));
    if (loop->step == 1 || loop->step == -1)
        return set;
    isl_pw_aff *travelled = isl_pw_aff_sub(isl_pw_aff_from_aff(pm_frame_index(frame, item->depth)),
                                           pm_frame_value(frame, loop->first));
    return isl_set_intersect(set, isl_pw_aff_zero_set(isl_pw_aff_mod_val(
                                      travelled, isl_val_abs(integer(frame, loop->step)))));
}

isl_set *pm_frame_domain(struct pm_frame frame)
{
    isl_set *domain = isl_set_universe(space_of(frame));
    for (const struct pm_item *item = frame.item; item->parent; item = item->parent)
        domain = isl_set_intersect(
            domain, item->parent->kind == PM_ITEM_LOOP
                        ? iterations(frame, item->parent)
                        : truth(frame, item->parent->condition, !item->in_otherwise));
    return domain;
}

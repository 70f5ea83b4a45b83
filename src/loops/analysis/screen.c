/* For subscripts that differ by a constant: the GCD test, with the loops' steps; and, where one
 * index alone may differ, the sign of the distance that this fixes. */
#include "loops/analysis/screen.h"

#include "loops/bind.h"

#include <stdckdint.h>

static bool allows(enum pm_sign sign, int64_t distance)
{
    return sign == PM_ANYWHERE || (distance < 0   ? sign == PM_EARLIER
                                   : distance > 0 ? sign == PM_LATER || sign == PM_NOT_EARLIER
                                                  : sign == PM_SAME || sign == PM_NOT_EARLIER);
}

static int64_t grain_of_sum(struct pm_builder *builder, const struct pm_item *item,
                            const struct pm_polynomial *sum, const int64_t *grains)
{
    int64_t grain = 0, part;
    for (size_t i = 0; i < sum->count; i++) {
        const struct pm_term *term = &sum->terms[i];
        if (!term->index)
            continue;
        if (ckd_mul(&part, pm_term_weight(builder, term),
                    grains[pm_index_depth(item, term->index)]) ||
            part == INT64_MIN)
            return 1;
        grain = pm_common_divisor(grain, part);
    }
    return grain;
}

/* The index at depth d can differ between the two ends only by multiples of grains[d]. */
static void find_grains(struct pm_builder *builder, const struct pm_dependence *pair,
                        int64_t *grains)
{
    for (unsigned depth = 0; depth < pair->common; depth++) {
        const struct pm_item *item = pm_item_loop_at(pair->from.item, depth);
        const struct pm_expr *first = item->loop.first;
        bool start_moves = false;
        for (const struct pm_item *outer = item->parent; outer; outer = outer->parent)
            start_moves |= pm_expr_has_index(first, outer->loop.id) && grains[outer->depth];
        if (pair->direction.signs[depth] == PM_SAME)
            grains[depth] = 0;
        else if (!pm_item_within(pair->to.item, item) || (start_moves && !first->polynomial))
            grains[depth] = 1;
        else
            grains[depth] = pm_common_divisor(
                item->loop.step,
                start_moves ? grain_of_sum(builder, item, first->polynomial, grains) : 0);
    }
}

static bool differ(struct pm_builder *builder, const struct pm_dependence *pair,
                   const struct pm_polynomial *from, const struct pm_polynomial *to,
                   const int64_t *grains)
{
    int64_t gap;
    if (!pm_polynomial_parallel(from, to) || ckd_sub(&gap, from->constant, to->constant) ||
        gap == INT64_MIN)
        return false;
    const struct pm_term *moving = nullptr;
    unsigned moving_count = 0;
    for (size_t i = 0; i < from->count; i++) {
        unsigned id = from->terms[i].index, depth = id ? pm_index_depth(pair->from.item, id) : 0;
        if (id && (depth >= pair->common || depth != pm_index_depth(pair->to.item, id)))
            return false;
        if (id && grains[depth]) {
            moving = &from->terms[i];
            moving_count++;
        }
    }
    int64_t grain = grain_of_sum(builder, pair->from.item, from, grains);
    if (grain == 0 || gap % grain != 0)
        return gap != 0;
    int64_t weight = moving_count == 1 ? pm_term_weight(builder, moving) : 0;
    if (weight == 0)
        return false;
    unsigned depth = pm_index_depth(pair->from.item, moving->index);
    bool rises = pm_item_loop_at(pair->from.item, depth)->loop.step > 0;
    return !allows(pair->direction.signs[depth], rises ? gap / weight : -(gap / weight));
}

bool pm_screen_rules_out(struct pm_builder *builder, const struct pm_dependence *pair)
{
    const struct pm_expr *from = pair->from.expr, *to = pair->to.expr;
    int64_t grains[PM_MAX_DEPTH] = {};
    if (!from || !to || !from->count)
        return false;
    find_grains(builder, pair, grains);
    for (unsigned i = 0; i < from->count; i++)
        if (differ(builder, pair, from->operands[i]->polynomial, to->operands[i]->polynomial,
                   grains))
            return true;
    return false;
}

#include "loops/predict/region.h"

#include "base/arithmetic.h"

#include <math.h>

static double known_part(const struct pm_inequality *inequality, struct pm_stretch window)
{
    const double *factors = inequality->factors;
    double sum = factors[PM_TERM_ONE] + factors[PM_TERM_LEAST] * (double)window.least +
                 factors[PM_TERM_MOST] * (double)window.most;
    for (unsigned depth = 0; depth + 1 < window.level; depth++)
        sum += factors[depth] * (double)window.indices[depth];
    return sum;
}

static struct pm_slope slope_of(const struct pm_inequality *inequality,
                                const struct pm_reference *reference, unsigned dimension,
                                struct pm_stretch window)
{
    const double *factors = inequality->factors + PM_TERM_SUBSCRIPTS;
    struct pm_slope slope = { .dimension = dimension, .upper = factors[dimension] < 0 };
    double sign = slope.upper ? 1 : -1;
    slope.constant =
        sign * known_part(inequality, window) + (double)reference->subscripts[dimension].constant;
    for (unsigned k = 0; k < dimension; k++) {
        slope.factors[k] = sign * factors[k];
        slope.constant -= slope.factors[k] * (double)reference->subscripts[k].constant;
    }
    return slope;
}

static struct pm_range range_over(const struct pm_slope *slope, const struct pm_range *box)
{
    struct pm_range range = { slope->constant, slope->constant };
    for (unsigned k = 0; k < slope->dimension; k++) {
        double factor = slope->factors[k];
        range.least += factor * (factor > 0 ? box[k].least : box[k].most);
        range.most += factor * (factor > 0 ? box[k].most : box[k].least);
    }
    return range;
}

/* Sets the box in one dimension, and keeps the slopes that cut into it. */
static void bound_dimension(const struct pm_shadow *shadow, unsigned dimension,
                            struct pm_stretch window, struct pm_region *region)
{
    struct pm_range *box = &region->box[dimension];
    *box = (struct pm_range){ -INFINITY, INFINITY };
    unsigned first = region->slope_count, count = first;
    for (unsigned i = shadow->ends[dimension]; i < shadow->ends[dimension + 1]; i++) {
        struct pm_slope slope =
            slope_of(&shadow->inequalities[i], region->reference, dimension, window);
        struct pm_range range = range_over(&slope, region->box);
        if (slope.upper)
            box->most = pm_min(box->most, range.most);
        else
            box->least = pm_max(box->least, range.least);
        if (range.least < range.most && count < PM_MAX_SLOPES)
            region->slopes[count++] = slope;
    }
    for (unsigned i = first; i < count; i++) {
        struct pm_range range = range_over(&region->slopes[i], region->box);
        if (region->slopes[i].upper ? range.least < box->most : range.most > box->least)
            region->slopes[region->slope_count++] = region->slopes[i];
    }
}

static void enter_first_iteration(const struct pm_piece *piece, unsigned level, int64_t *indices)
{
    if (piece->level <= level)
        return;
    enter_first_iteration(piece->parent, level, indices);
    indices[piece->item->depth] = pm_expr_value(piece->item->loop.first, indices);
}

/* A value that the subscript takes, or would if no bound stopped it. */
static double phase_of(const struct pm_reference *reference, unsigned dimension,
                       struct pm_stretch window)
{
    int64_t indices[PM_MAX_DEPTH] = {};
    for (unsigned depth = 0; depth < window.level; depth++)
        indices[depth] = depth + 1 < window.level ? window.indices[depth] : window.least;
    enter_first_iteration(reference->block->parent, window.level, indices);
    return (double)pm_affine_value(&reference->subscripts[dimension], indices);
}

bool pm_region_of(const struct pm_shadow *shadow, const struct pm_reference *reference,
                  unsigned rank, struct pm_stretch window, struct pm_region *region)
{
    const double slack = 1e-6;
    for (unsigned i = 0; i < shadow->ends[0]; i++)
        if (known_part(&shadow->inequalities[i], window) < -slack)
            return false;
    region->reference = reference;
    region->written = reference->access->write;
    region->slope_count = 0;
    for (unsigned k = 0; k < rank; k++) {
        bound_dimension(shadow, k, window, region);
        struct pm_range *box = &region->box[k];
        if (isinf(box->least) || isinf(box->most))
            *box = pm_piece_range(reference->block, &reference->subscripts[k]);
        double step = (double)shadow->steps[window.least < window.most][k];
        double phase = step > 1 ? phase_of(reference, k, window) : 0;
        box->least = phase + step * ceil((box->least - phase) / step - slack);
        box->most = phase + step * floor((box->most - phase) / step + slack);
        if (box->least > box->most)
            return false;
        region->steps[k] = box->least < box->most ? step : 1;
    }
    return true;
}

struct pm_range pm_region_slice(const struct pm_region *region, unsigned dimension,
                                const double *at)
{
    struct pm_range range = region->box[dimension];
    for (unsigned i = 0; i < region->slope_count; i++) {
        const struct pm_slope *slope = &region->slopes[i];
        if (slope->dimension != dimension)
            continue;
        double bound = slope->constant;
        for (unsigned k = 0; k < dimension; k++)
            bound += slope->factors[k] * at[k];
        if (slope->upper)
            range.most = pm_min(range.most, bound);
        else
            range.least = pm_max(range.least, bound);
    }
    return range;
}

bool pm_region_contains(const struct pm_region *outer, const struct pm_region *inner, unsigned rank)
{
    if (outer->slope_count > 0)
        return false;
    for (unsigned k = 0; k < rank; k++) {
        struct pm_range big = outer->box[k], small = inner->box[k];
        if (small.least < big.least || small.most > big.most)
            return false;
        if (outer->steps[k] > 1 && (inner->steps[k] != outer->steps[k] ||
                                    fmod(small.least - big.least, outer->steps[k]) != 0))
            return false;
    }
    return true;
}

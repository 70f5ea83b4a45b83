/* The ceiling of a nest, and the lower one that its order of iterations leaves. */
#include "base/arithmetic.h"
#include "loops/predict/plan.h"
#include "loops/predict/sample.h"
#include "loops/predict/touched.h"
#include "loops/predict/uneven.h"

#include <math.h>
#include <string.h>

/* What the first block that touches an array reads of it, if it does not write first. */
static double first_read_bytes(const struct pm_touched *touched,
                               const struct pm_touched_array *array)
{
    const struct pm_dimensions *layout = &touched->outline->layouts[array->variable];
    const struct pm_region *read[PM_MAX_REGIONS];
    size_t count = 0;
    bool written = false;
    for (size_t i = 0; i < array->count && !written; i++) {
        const struct pm_region *region = array->regions[i];
        written = region->written;
        if (!written)
            read[count++] = region;
    }
    struct pm_grain elements = { (double)layout->pitch_bytes[layout->rank - 1], 0 };
    return pm_footprint_of(layout, read, count, elements).all;
}

/* A footprint fills the gaps of a lattice that is not rectangular, so it is held against this. */
static double most_bytes(const struct pm_outline *outline, unsigned variable)
{
    double elements = 0;
    for (size_t i = 0; i < outline->reference_count; i++) {
        const struct pm_reference *reference = &outline->references[i];
        double count = reference->variable == variable ? reference->block->runs : 0;
        for (const struct pm_piece *loop = reference->block->parent; loop->item && count > 0;
             loop = loop->parent)
            if (pm_piece_move(reference->block, &reference->access->offset, loop->item->depth) == 0)
                count /= pm_max(1, pm_piece_mean_trips(loop) / loop->copies);
        elements += count;
    }
    return elements * outline->nest->variables[variable].element_bytes;
}

static bool measure_data(struct pm_plan *plan, struct pm_error *error)
{
    struct pm_touched touched;
    if (!pm_touched_init(&touched, &plan->outline, 0, error))
        return false;
    touched.only_certain = true;
    pm_touched_take(&touched, plan->outline.root, (struct pm_stretch){});
    for (size_t i = 0; i < touched.array_count; i++) {
        const struct pm_touched_array *array = &touched.arrays[i];
        double share = pm_min(1, most_bytes(&plan->outline, array->variable) / array->bytes.all);
        plan->work.footprint_bytes += share * array->bytes.all;
        plan->work.read_bytes += share * first_read_bytes(&touched, array);
        plan->work.written_bytes += share * array->written_bytes.all;
    }
    return !touched.failed || pm_fail_memory(error);
}

/* Transformations keep the count of statements, so a difference means that the samples mislead. */
static bool check_samples(const struct pm_plan *plan, const struct pm_plan *original,
                          struct pm_error *error)
{
    double sampled = pm_outline_statements(&plan->outline),
           known = pm_outline_statements(&original->outline);
    return fabs(sampled - known) <= 0.1 * known ||
           pm_fail(
               error, PM_NOWHERE,
               "after these transformations the inner loops are too uneven to predict, as where "
               "tiles of two sizes cut across each other; make one size a multiple of the other");
}

/* Unrolled or fused iterations can share subexpressions, and so do less arithmetic. */
static void spare_shared_work(const struct pm_plan *plan, const struct pm_plan *original,
                              struct pm_work *work)
{
    const double beyond_sampling = 0.98;
    double statements = pm_outline_statements(&plan->outline);
    double scale = statements > 0 ? pm_outline_statements(&original->outline) / statements : 1;
    double *counts[] = { &work->adds, &work->multiplies, &work->divider_cycles };
    const double own[] = { plan->work.adds, plan->work.multiplies, plan->work.divider_cycles };
    for (size_t i = 0; i < PM_COUNT(own); i++)
        if (own[i] * scale < beyond_sampling * *counts[i])
            *counts[i] = own[i] * scale;
}

bool pm_plan_bound(struct pm_plan *plan, struct pm_prediction *prediction, struct pm_error *error)
{
    struct pm_plan untransformed,
        *original = plan->nest.transform_count > 0 ? &untransformed : plan;
    double sure = 1;
    if ((original != plan && !pm_plan_make_original(plan, original, error)) ||
        !pm_outline_check_tiles(&original->outline, &sure, error) ||
        !check_samples(plan, original, error) || !measure_data(original, error))
        return false;
    for (size_t i = 0; i < original->kernel_count; i++)
        prediction->flops += original->kernels[i].flops;
    struct pm_work work = original->work;
    spare_shared_work(plan, original, &work);
    plan->work = work;
    plan->work.cold = pm_choice(plan->workload, PM_CACHE) == PM_COLD;
    struct pm_ceiling ceiling = pm_ceiling_of(&plan->team, &plan->work);
    ceiling.seconds *= sure;
    if (ceiling.seconds < plan->team.cycle_s)
        ceiling = (struct pm_ceiling){ plan->team.cycle_s, { PM_LIMIT_OVERHEAD, 0 } };
    prediction->ceiling_seconds = ceiling.seconds;
    prediction->ceiling_bottleneck = ceiling.bottleneck;

    struct pm_work ordered = plan->work;
    memcpy(ordered.least_read_bytes, plan->order_read_bytes, sizeof ordered.least_read_bytes);
    double seconds = pm_max(ceiling.seconds, sure * pm_ceiling_of(&plan->team, &ordered).seconds);
    pm_prediction_add_fact(prediction, "order_ceiling_seconds", "bound for this loop order",
                           seconds);
    return true;
}

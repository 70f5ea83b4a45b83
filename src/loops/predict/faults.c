/* Faults of the nest itself that the prediction comes across. It is costed as written. */
#include "loops/predict/plan.h"
#include "loops/predict/touched.h"
#include "loops/program.h"

static const char topic[] = "Faults in the nest";

/* A row may run on into the next, but nothing out of the whole array. */
static bool overruns(const struct pm_outline *outline, const struct pm_region *region)
{
    const struct pm_dimensions *layout = &outline->layouts[region->reference->variable];
    double at[2][PM_MAX_RANK], first = 0, last = 0;
    for (unsigned k = 0; k < layout->rank; k++) {
        at[0][k] = pm_region_slice(region, k, at[0]).least;
        at[1][k] = pm_region_slice(region, k, at[1]).most;
        first += at[0][k] * (double)layout->pitch_bytes[k];
        last += at[1][k] * (double)layout->pitch_bytes[k];
    }
    return first < 0 || last >= (double)outline->nest->variables[region->reference->variable].bytes;
}

static bool note_overrun(const struct pm_plan *plan, struct pm_prediction *prediction)
{
    const struct pm_outline *outline = &plan->outline;
    for (size_t i = 0; i < outline->reference_count; i++) {
        const struct pm_reference *reference = &outline->references[i];
        const struct pm_shadow *shadow = pm_shadow_of(outline, reference, 0);
        struct pm_region region;
        if (!shadow)
            return false;
        if (!reference->certain || reference->block->runs == 0 ||
            !pm_region_of(shadow, reference, outline->layouts[reference->variable].rank,
                          (struct pm_stretch){}, &region) ||
            !overruns(outline, &region))
            continue;
        const char *text =
            pm_expr_text(&plan->nest, reference->item, reference->access->expr, plan->arena);
        pm_prediction_note(prediction, topic,
                           "%s on line %ld seems to go out of its array's bounds.",
                           text ? text : "An element", reference->item->where.line);
        break;
    }
    return true;
}

static void note_races(const struct pm_nest *nest, struct pm_prediction *prediction)
{
    for (const struct pm_item *item = nest->body; item; item = pm_item_walk(item, nullptr))
        if (item->kind == PM_ITEM_LOOP && item->loop.openmp.parallel && !item->loop.parallel &&
            !item->loop.reduction)
            pm_prediction_note(prediction, topic,
                               "OpenMP loop %s on line %ld carries a dependence, so its threads "
                               "race; `perfmodel loops` names it.",
                               item->loop.label, item->where.line);
}

bool pm_plan_explain_faults(struct pm_plan *plan, struct pm_prediction *prediction,
                            struct pm_error *error)
{
    struct pm_error too_hard; /* to analyse, which does not stop a prediction */
    /* Only the source's own nest is looked at: transformations are checked as they are made. */
    if (plan->nest.transform_count > 0)
        return true;
    if (plan->outline.parallel && pm_nest_analyse(&plan->nest, false, plan->arena, &too_hard))
        note_races(&plan->nest, prediction);
    return note_overrun(plan, prediction) || pm_fail_memory(error);
}

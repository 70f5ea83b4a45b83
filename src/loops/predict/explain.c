/* What the compiler is taken to do with each kernel, in words. */
#include "cost/cost.h"
#include "loops/predict/plan.h"
#include "loops/program.h"

const char *pm_kernel_name(const struct pm_kernel *kernel, struct pm_prediction *prediction)
{
    const struct pm_item *item = kernel->piece->item;
    if (!prediction->detail)
        return kernel->piece->is_loop ? "loop" : "statements";
    if (!kernel->piece->is_loop)
        return pm_prediction_text(prediction, "line %ld", item->where.line);
    return pm_prediction_text(prediction, "loop %s", item->loop.label);
}

static const char *culprit_text(const struct pm_plan *plan, const struct pm_op *op)
{
    const char *text = op->expr->operation == PM_OP_CALL
                           ? op->expr->text
                           : pm_expr_text(&plan->nest, op->block->item, op->expr, plan->arena);
    return text ? text : "a value";
}

static const char *vector_text(const struct pm_plan *plan, const struct pm_kernel *kernel,
                               struct pm_prediction *prediction)
{
    static const char *const causes[] = {
        [PM_OBSTACLE_RECURRENCE] = "comes from an earlier iteration",
        [PM_OBSTACLE_OVERLAP] = "may overlap other accesses of the loop",
        [PM_OBSTACLE_CALL] = "has no vector form under C's rules",
        [PM_OBSTACLE_DIVISION] = "divides integers",
        [PM_OBSTACLE_STRIDE] = "has a power of two for its stride",
        [PM_OBSTACLE_CONDITION] = "lies under a condition, and the vectors have no masks",
    };
    if (kernel->along != kernel->piece)
        return pm_prediction_text(prediction,
                                  "%u lanes along loop %s, so lines that it reuses are fetched "
                                  "less often than the source would",
                                  kernel->lanes, kernel->along->item->loop.label);
    const char *culprit = kernel->culprit ? culprit_text(plan, kernel->culprit) : nullptr;
    if (kernel->obstacle != PM_NO_OBSTACLE && kernel->obstacle != PM_OBSTACLE_NO_GAIN)
        return pm_prediction_text(prediction, "scalar, as %s %s", culprit,
                                  causes[kernel->obstacle]);
    const char *how = kernel->lanes > 1 ? pm_prediction_text(prediction, "%u lanes", kernel->lanes)
                                        : "scalar, as vectors gain nothing";
    if (!culprit)
        return how;
    return pm_prediction_text(
        prediction, "%s, and %s is reduced in order (-D reassociate=yes frees it)", how, culprit);
}

static void note_data_conditions(const struct pm_plan *plan, struct pm_prediction *prediction)
{
    for (const struct pm_item *item = plan->nest.body; item; item = pm_item_walk(item, nullptr))
        if (item->kind == PM_ITEM_GUARD && !item->condition->is_static) {
            pm_prediction_note(prediction, "In the core",
                               "The data decide the 'if' on line %ld: both arms are taken to run, "
                               "and in scalar code %g%% of its branches to be missed "
                               "(-D mispredicted=0.5 for random data).",
                               item->where.line,
                               100 * pm_number(plan->workload, PM_NEST_MISPREDICTED));
            return;
        }
}

void pm_plan_explain_kernels(const struct pm_plan *plan, struct pm_prediction *prediction)
{
    enum { MOST_NOTES = 12 };
    const struct pm_item *noted[MOST_NOTES];
    size_t count = 0;
    for (size_t i = 0; i < plan->kernel_count && count < MOST_NOTES; i++) {
        const struct pm_kernel *kernel = &plan->kernels[i];
        bool skip = kernel->piece->iterations == 0;
        for (size_t k = 0; k < count; k++)
            skip |= noted[k] == kernel->piece->item;
        if (skip)
            continue;
        noted[count++] = kernel->piece->item;
        double iterations = kernel->piece->iterations / kernel->team->threads;
        double chain = kernel->demand.chain_cycles / iterations;
        double cycles = pm_cost_of(kernel->team, &kernel->demand).core_seconds *
                        kernel->team->clock_hz / iterations;
        pm_prediction_note(
            prediction, "In the core", "%s (line %ld): %.3g cycles an iteration%s; %s.",
            pm_kernel_name(kernel, prediction), kernel->piece->item->where.line, cycles,
            chain * kernel->lanes > 1.01
                ? pm_prediction_text(prediction, ", with a chain of %.3g", chain)
                : "",
            vector_text(plan, kernel, prediction));
    }
    note_data_conditions(plan, prediction);
    for (size_t i = plan->workload->transform_count; i < plan->nest.transform_count; i++)
        pm_prediction_note(prediction, "Scaling", "The nest has no OpenMP loop, so %s is assumed.",
                           plan->nest.transforms[i]);
}

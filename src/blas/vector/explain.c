/* Where the operands live, and the reasons in words. */
#include "base/arithmetic.h"
#include "blas/vector/kind.h"

#include <inttypes.h>

static const char *shape_of(const struct pm_vector_plan *plan, unsigned index,
                            struct pm_prediction *prediction)
{
    const struct pm_operand *operand = &plan->operands[index];
    if (operand->structure != PM_VECTOR)
        return pm_prediction_text(prediction, "%" PRId64 " x %" PRId64, operand->run,
                                  operand->runs);
    return pm_prediction_text(prediction, "%" PRId64 " elements", operand->runs);
}

/* An operand lives in each level that serves a part of it, and all of it is in memory. */
static void place_operand(const struct pm_vector_plan *plan, unsigned index,
                          const struct pm_operand_part *part, struct pm_prediction *prediction)
{
    const struct pm_machine *machine = plan->team.machine;
    const char *name = plan->operands[index].name;
    for (unsigned level = 0; level < machine->cache_count; level++) {
        double kept = 1 - part->crossing[level + 1];
        if (part->crossing[level] - part->crossing[level + 1] < 0.01)
            continue;
        double bytes = pm_min(kept * part->bytes * plan->team.sharers[level],
                              (double)machine->caches[level].size_bytes);
        const char *data = kept > 0.99 ? name : pm_prediction_text(prediction, "part of %s", name);
        pm_prediction_place(
            prediction, (struct pm_placement){ data, machine->caches[level].name, bytes, nullptr });
    }
    pm_prediction_place(prediction, (struct pm_placement){ name, "memory",
                                                           pm_operand_span(&plan->operands[index]) *
                                                               plan->element_bytes,
                                                           shape_of(plan, index, prediction) });
}

static void note_source(const struct pm_vector_plan *plan, const struct pm_vector_data *data,
                        struct pm_prediction *prediction)
{
    const struct pm_machine *machine = plan->team.machine;
    const char *sources = "";
    for (unsigned level = 0; level <= machine->cache_count; level++) {
        double bytes = 0;
        for (unsigned i = 0; i < plan->operand_count; i++) {
            const struct pm_operand_part *part = &data->parts[i];
            double beyond = level < machine->cache_count ? part->crossing[level + 1] : 0;
            bytes +=
                pm_vector_bypasses(plan, i) ? 0 : part->bytes * (part->crossing[level] - beyond);
        }
        if (bytes >= 0.005 * data->bytes)
            sources =
                pm_prediction_text(prediction, "%s%s%.0f%% in %s", sources, *sources ? ", " : "",
                                   100 * bytes / data->bytes, pm_level_name(machine, level));
    }
    pm_prediction_note(prediction, "data", "a thread walks %s of lines, and finds %s",
                       pm_show(data->bytes, PM_UNIT_BYTES).text, sources);
}

static void note_operand(const struct pm_vector_plan *plan, unsigned index,
                         const struct pm_operand_part *part, struct pm_prediction *prediction)
{
    const struct pm_operand *operand = &plan->operands[index];
    if (pm_vector_bypasses(plan, index))
        pm_prediction_note(prediction, "stores", "%s goes straight to memory, past the caches",
                           operand->name);
    else if (operand->written && !operand->read && part->crossing[1] > 0.5)
        pm_prediction_note(
            prediction, "stores", "each line of %s is read before it is written (write-allocate)%s",
            operand->name, plan->routine->level == 0 ? "; streaming=yes avoids that" : "");
    if (operand->structure == PM_VECTOR && operand->stride > 1)
        pm_prediction_note(prediction, "increment", "%s uses %.3g%% of the lines that it touches",
                           operand->name,
                           100 * part->rows.count * part->rows.row_bytes / part->bytes);
    double sets = pm_rows_set_share(&plan->room, 0, part->rows);
    if (sets < 0.5)
        pm_prediction_note(
            prediction, "conflicts", "a stride of %s confines %s to 1/%.0f of the sets of L1",
            pm_show((double)part->rows.stride_bytes, PM_UNIT_BYTES).text, operand->name, 1 / sets);
}

/* Between two columns, the vector along them stays in the first cache that holds it with them. */
static void place_reused(const struct pm_vector_plan *plan, const struct pm_vector_data *data,
                         struct pm_prediction *prediction)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    const struct pm_machine *machine = plan->team.machine;
    double rows = pm_min((double)walk->block_rows, walk->elements / (double)walk->columns);
    double bytes = pm_min(rows * plan->element_bytes, data->parts[walk->along[0]].bytes);
    double crossing[PM_MAX_LEVELS];
    pm_room_crossing(&plan->room, (walk->fused + walk->along_count) * bytes, 0, crossing);
    unsigned level = 0;
    while (level < machine->cache_count && crossing[level + 1] > 0.5)
        level++;
    if (level == machine->cache_count || data->parts[walk->along[0]].crossing[level + 1] < 0.5)
        return;
    for (unsigned i = 0; i < walk->along_count; i++)
        pm_prediction_place(prediction, (struct pm_placement){
                                            pm_prediction_text(prediction, "%s, between columns",
                                                               plan->operands[walk->along[i]].name),
                                            machine->caches[level].name,
                                            bytes * plan->team.sharers[level], nullptr });
}

static void explain_walk(const struct pm_vector_plan *plan, struct pm_prediction *prediction)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    const char *along = plan->operands[walk->along[0]].name;
    bool by_rows = pm_choice(&prediction->workload, PM_BLAS_LAYOUT) == PM_ROW_MAJOR;
    pm_prediction_note(prediction, "loops",
                       "A is walked once, %u %s%s at a time; only %s is reused", walk->fused,
                       by_rows ? "row" : "column", walk->fused > 1 ? "s" : "",
                       walk->along_count == 2 ? "the pair x, y" : along);
    if (plan->routine->id == PM_TRSV && pm_choice(&prediction->workload, PM_THREADS) > 1)
        pm_prediction_note(prediction, "threads",
                           "each unknown waits for those before it, so one thread does the work");
}

void pm_vector_explain(const struct pm_vector_plan *plan, const struct pm_vector_data *data,
                       struct pm_prediction *prediction)
{
    const struct pm_workload *workload = &prediction->workload;
    const struct pm_machine *machine = plan->team.machine;
    bool scalar = plan->routine->level < 2 && plan->stepped;
    unsigned live = plan->routine->level == 2 ? plan->walk.fused + 1 : PM_VECTOR_UNROLL;
    pm_prediction_place(
        prediction,
        (struct pm_placement){ "elements in use", "registers",
                               live * (scalar ? plan->element_bytes : machine->vector.bits / 8.0),
                               nullptr });
    note_source(plan, data, prediction);
    for (unsigned i = 0; i < plan->operand_count; i++) {
        place_operand(plan, i, &data->parts[i], prediction);
        note_operand(plan, i, &data->parts[i], prediction);
    }
    if (plan->routine->level == 2) {
        place_reused(plan, data, prediction);
        explain_walk(plan, prediction);
    }
    if (scalar)
        pm_prediction_note(prediction, "loops", "an increment other than 1 leaves the loop scalar");
    if (pm_workload_uses(workload, PM_BLAS_ALPHA) &&
        pm_number(workload, PM_BLAS_ALPHA) == (plan->routine->id == PM_SCAL))
        pm_prediction_note(
            prediction, "alpha",
            "the arithmetic is counted, though a library may skip it for this alpha");
}

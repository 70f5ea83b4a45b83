/* The pace that recurrences allow: iterations are played on a core with no limit but latency. */
#include "base/arithmetic.h"
#include "loops/predict/kernel.h"

/* ROUNDS / 2 is a multiple of the short distances, so that their cycles come out whole. */
constexpr int ROUNDS = 48;

static double real_latency_cycles(const struct pm_coding *coding, const struct pm_op *op)
{
    const struct pm_machine *machine = coding->machine;
    const struct pm_divider *divider = &machine->divider;
    if (pm_coding_fuses(coding, op) && machine->vector.fma_pipes > 0)
        return op->act == PM_ACT_ADD ? machine->vector.fma_cycles : 0;
    if (op->act == PM_ACT_MULTIPLY)
        return machine->vector.multiply_cycles;
    if (op->act == PM_ACT_DIVIDE || op->act == PM_ACT_ROOT)
        return divider->double_latency_cycles - divider->double_cycles +
               pm_division_cycles(machine, op, coding->lanes);
    return op->act == PM_ACT_MATH ? machine->core.math_cycles : machine->vector.add_cycles;
}

static double latency_cycles(const struct pm_coding *coding, const struct pm_op *op)
{
    if (op->act == PM_ACT_LOAD && op->distance > PM_MOST_REGISTER_DISTANCE)
        return coding->machine->core.forward_cycles;
    if (op->act <= PM_ACT_STORE)
        return 0;
    if (pm_op_is_real(op))
        return real_latency_cycles(coding, op) *
               (pm_coding_keeps_order(coding, op) ? coding->lanes : 1);
    return op->act == PM_ACT_DIVIDE ? coding->machine->divider.integer_latency_cycles : 1;
}

/* Adders that are quicker than the multipliers are so only from one add to the next. */
static double handover_cycles(const struct pm_coding *coding, const struct pm_op *from,
                              const struct pm_op *to)
{
    const struct pm_vector *vector = &coding->machine->vector;
    for (unsigned copies = 0; from->source && copies < PM_MOST_REGISTER_DISTANCE; copies++)
        from = from->source->operands[0];
    bool adds = to->act == PM_ACT_ADD && pm_op_is_real(to) && !pm_coding_fuses(coding, to);
    bool added = from->act == PM_ACT_ADD && !pm_coding_fuses(coding, from);
    return adds && !added ? pm_clamp(vector->multiply_cycles - vector->add_cycles, 0, 1) : 0;
}

bool pm_coding_chain(const struct pm_coding *coding, double *cycles, struct pm_error *error)
{
    const struct pm_flow_graph *graph = coding->graph;
    bool carries = false;
    for (size_t i = 0; i < graph->count; i++)
        carries |= graph->ops[i]->source != nullptr;
    *cycles = 0;
    if (!carries)
        return true;
    double (*ready)[ROUNDS + 1] =
        pm_arena_alloc(coding->outline->arena, graph->count, sizeof *ready);
    if (!ready)
        return pm_fail_memory(error);
    for (int64_t round = 0; round <= ROUNDS; round++)
        for (size_t i = 0; i < graph->count; i++) {
            const struct pm_op *op = graph->ops[i];
            int64_t ago = op->move == 0 ? 1 : op->distance / (coding->outer ? 1 : coding->lanes);
            double start = op->source && ago <= round ? ready[op->source->number][round - ago] : 0;
            for (size_t k = 0; k < PM_COUNT(op->operands) && op->operands[k]; k++)
                start = pm_max(start, ready[op->operands[k]->number][round] +
                                          handover_cycles(coding, op->operands[k], op));
            ready[i][round] = start + op->share * latency_cycles(coding, op);
        }
    for (size_t i = 0; i < graph->count; i++)
        *cycles = pm_max(*cycles, (ready[i][ROUNDS] - ready[i][ROUNDS / 2]) * 2 / ROUNDS);
    return true;
}

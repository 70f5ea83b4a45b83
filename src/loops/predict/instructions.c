/* The instructions of a flow graph, scalar or in vectors. */
#include "base/arithmetic.h"
#include "loops/predict/kernel.h"
#include "loops/predict/sample.h"

#include <stdlib.h>

/* A load that clashes with a store takes so many more turns at the ports. Of those in one step,
 * only the first few still find the store under way. */
static const double clash_turns = 1.5, most_clashes = 3;

double pm_division_cycles(const struct pm_machine *machine, const struct pm_op *op, unsigned lanes)
{
    const struct pm_divider *divider = &machine->divider;
    if (!pm_op_is_real(op))
        return lanes * divider->integer_cycles;
    bool single = op->type == PM_FLOAT;
    double one = single ? divider->float_cycles : divider->double_cycles;
    double vector = single ? divider->float_vector_cycles : divider->double_vector_cycles;
    double cycles =
        pm_max(one, vector * lanes * pm_type_bytes(op->type) * 8 / machine->vector.bits);
    cycles = lanes > 1 ? cycles : one;
    return op->act == PM_ACT_ROOT ? cycles * divider->sqrt_cycles / divider->double_cycles : cycles;
}

static void count_arithmetic(const struct pm_coding *coding, const struct pm_op *op, double times,
                             struct pm_demand *demand)
{
    double count = times * pm_coding_parts(coding, op);
    if (op->act == PM_ACT_MATH) {
        demand->math_calls += times * coding->lanes;
    } else if (op->act == PM_ACT_DIVIDE || op->act == PM_ACT_ROOT) {
        demand->divider_cycles += times * pm_division_cycles(coding->machine, op, coding->lanes);
    } else if (!pm_op_is_real(op) && coding->lanes == 1) {
        demand->integers += count;
    } else if (pm_coding_keeps_order(coding, op)) {
        *(op->act == PM_ACT_MULTIPLY ? &demand->multiplies : &demand->adds) +=
            times * coding->lanes;
        demand->shuffles += times * (coding->lanes - 1);
    } else if (pm_coding_fuses(coding, op)) {
        demand->fmas += op->act == PM_ACT_ADD ? count : 0;
    } else {
        *(op->act == PM_ACT_MULTIPLY ? &demand->multiplies : &demand->adds) += count;
    }
}

/* Did a load of a few iterations ago fetch the same value, or the same whole vector? */
static bool is_loaded_before(const struct pm_coding *coding, const struct pm_op *op)
{
    unsigned lanes = coding->outer ? 1 : coding->lanes;
    if (!op->ahead || op->source || (lanes > 1 && llabs(op->move) > 1))
        return false;
    for (unsigned ago = lanes; ago <= PM_MOST_REGISTER_DISTANCE * lanes && ago <= 64; ago += lanes)
        if (op->ahead >> (ago - 1) & 1)
            return true;
    return false;
}

/* Once a loop is written out, the row that each of its starts loads again stays in registers. */
static bool is_kept_across_starts(const struct pm_coding *coding, const struct pm_op *op)
{
    const struct pm_flow_graph *graph = coding->graph;
    return coding->unrolled && op->act == PM_ACT_LOAD && op->move == 1 && graph->level > 1 &&
           !op->overlaps && pm_piece_is_only_loop(graph->loop) &&
           pm_piece_move(op->block, &op->access->offset, graph->level - 2) == 0 &&
           pm_piece_mean_trips(graph->loop) / coding->lanes + PM_WORKING_REGISTERS <=
               coding->machine->vector.registers;
}

/* Is it done in every iteration? A value that is carried a short way stays in a register. */
static bool is_in_loop(const struct pm_coding *coding, const struct pm_op *op)
{
    if (op->act == PM_ACT_LOAD)
        return op->varies && !(op->source && op->distance <= PM_MOST_REGISTER_DISTANCE) &&
               !is_loaded_before(coding, op);
    if (op->act == PM_ACT_STORE)
        return op->move != 0 || coding->graph->tangled || !coding->graph->loop;
    return op->varies;
}

static bool starts_a_pointer(const struct pm_flow_graph *graph, const struct pm_op *op)
{
    for (size_t i = 0; i < op->number; i++)
        if (graph->ops[i]->move == op->move)
            return false;
    return op->move != 0;
}

void pm_coding_count_first_loads(const struct pm_coding *coding, double times,
                                 struct pm_demand *demand)
{
    for (size_t i = 0; i < coding->graph->count && times > 0; i++)
        if (is_loaded_before(coding, coding->graph->ops[i]))
            pm_coding_count_access(coding, coding->graph->ops[i], times, demand);
}

void pm_coding_count(const struct pm_coding *coding, bool hoisted, double times,
                     struct pm_demand *demand)
{
    const struct pm_flow_graph *graph = coding->graph;
    double clashes = 0;
    double kept = 0; /* values that wait in registers */
    for (size_t i = 0; i < graph->count; i++) {
        const struct pm_op *op = graph->ops[i];
        bool in_loop = is_in_loop(coding, op),
             moves_data = op->act == PM_ACT_LOAD || op->act == PM_ACT_STORE;
        kept += !in_loop && op->user && op->user->varies;
        if (op->overwritten || op->act == PM_ACT_CONSTANT || (moves_data && !op->access))
            continue;
        if (hoisted && in_loop)
            demand->integers += op->access ? times / 2 : 0; /* the address of its row */
        if (hoisted == in_loop || (hoisted && (op->indices == 0 || is_loaded_before(coding, op))))
            continue;
        if (is_kept_across_starts(coding, op))
            pm_coding_count_access(coding, op, times / pm_piece_mean_trips(graph->loop->parent),
                                   demand);
        else if (moves_data)
            clashes += pm_coding_count_access(coding, op, times * op->share, demand);
        else
            count_arithmetic(coding, op, times * op->share, demand);
        demand->integers += !coding->unrolled && starts_a_pointer(graph, op) ? times : 0;
    }
    if (hoisted || !graph->loop)
        return;
    clashes = clash_turns * pm_min(clashes, times * most_clashes);
    demand->loads += clashes;
    demand->folded_loads += clashes;
    const struct pm_vector *vector = &coding->machine->vector;
    double spilled = times * pm_max(0, kept + PM_WORKING_REGISTERS - vector->registers);
    demand->loads += spilled;
    demand->load_bytes += spilled * pm_min(coding->lanes * 8.0, vector->bits / 8.0);
    demand->integers +=
        times * (graph->loop->shapes ? 3 : !coding->unrolled); /* compares and branches */
}

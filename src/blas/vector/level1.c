/* The instructions of the STREAM and Level 1 loops, which src/native/stream runs. */
#include "base/arithmetic.h"
#include "blas/vector/demands.h"

/* For one vector of each operand. */
struct arithmetic {
    double fmas, adds, multiplies, shuffles;
};

static const struct loop {
    struct arithmetic of_reals, of_complex;
} loops[] = {
    [PM_STREAM_LOAD] = { .of_reals = { .adds = 1 } },
    [PM_STREAM_SCALE] = { .of_reals = { .multiplies = 1 } },
    [PM_STREAM_ADD] = { .of_reals = { .adds = 1 } },
    [PM_STREAM_TRIAD] = { .of_reals = { .fmas = 1 } },
    [PM_STREAM_TRIAD4] = { .of_reals = { .fmas = 1 } },
    [PM_DOT] = { { .fmas = 1 }, { .fmas = 2, .shuffles = 1 } },
    [PM_AXPY] = { { .fmas = 1 }, { .fmas = 2, .shuffles = 1 } },
    [PM_NRM2] = { { .fmas = 1 }, { .fmas = 1 } },
    /* A mask for the sign, which runs on any pipe as a shuffle does, and a maximum. Each pass ends
     * in a compare, a select and a count. */
    [PM_IAMAX] = { { .adds = 1.125, .shuffles = 1.25 }, { .adds = 2.125, .shuffles = 2.25 } },
    [PM_SCAL] = { { .multiplies = 1 }, { .fmas = 1, .multiplies = 1, .shuffles = 1 } },
};

/* Adds up the accumulators, then the lanes, each by halving. */
static void add_final_sum(const struct pm_vector_plan *plan, struct pm_demand *demand)
{
    const struct pm_machine *machine = plan->team.machine;
    double halvings = __builtin_ctz((unsigned)pm_vector_lanes(machine, plan->real_bytes));
    demand->adds += PM_VECTOR_UNROLL - 1 + halvings;
    demand->shuffles += halvings;
    demand->serial_cycles += (3 + halvings) * machine->vector.add_cycles;
    if (plan->routine->id == PM_IAMAX) /* it looks at each lane, and again at half of a pass */
        demand->serial_cycles += pm_vector_lanes(machine, plan->element_bytes) + PM_VECTOR_UNROLL;
    if (plan->routine->id == PM_NRM2)
        demand->divider_cycles += machine->divider.sqrt_cycles;
}

void pm_level1_steps(const struct pm_vector_plan *plan, const struct pm_demand *once,
                     struct pm_vector_steps *steps)
{
    const struct pm_machine *machine = plan->team.machine;
    const struct loop *loop = &loops[plan->routine->id];
    const struct arithmetic *each = plan->is_complex ? &loop->of_complex : &loop->of_reals;
    bool strided = plan->stepped;
    double bytes =
        plan->element_bytes *
        (double)pm_vector_share_start(plan->operands[0].runs, PM_SHARE_UNIT, plan->team.threads, 1);
    double vector_bytes = pm_vector_lanes(machine, plan->real_bytes) * plan->real_bytes;
    double vectors =
        pm_ceil(bytes / (strided ? pm_min(plan->element_bytes, vector_bytes) : vector_bytes));

    steps->count = 1;
    steps->steps[0] = (struct pm_vector_step){ "loop", 1, *once };
    struct pm_demand *demand = &steps->steps[0].demand;
    for (unsigned i = 0; i < plan->operand_count; i++) {
        demand->loads += plan->operands[i].read * vectors;
        demand->load_bytes += plan->operands[i].read * bytes;
        demand->stores += plan->operands[i].written * vectors;
        demand->store_bytes += plan->operands[i].written * bytes;
    }
    demand->fmas = each->fmas * vectors;
    demand->adds = each->adds * vectors;
    demand->multiplies = each->multiplies * vectors;
    demand->shuffles = each->shuffles * vectors;
    demand->folded_loads = pm_min(demand->loads, demand->fmas + demand->adds + demand->multiplies);
    demand->integers = vectors * (strided ? plan->operand_count : 0) +
                       vectors * (plan->operand_count + 1) / PM_VECTOR_UNROLL;
    demand->loads += 2 * plan->operand_count + 4; /* the arguments */
    demand->streams = plan->operand_count;
    if (plan->streaming) /* a fence waits for the last of them */
        demand->serial_cycles += pm_cycles(
            machine->memory.fence.number > 0 ? machine->memory.fence : machine->memory.latency,
            plan->team.clock_hz);
    if (pm_vector_reduces(plan->routine->id)) {
        demand->chain_cycles = (demand->fmas * machine->vector.fma_cycles +
                                demand->adds * machine->vector.add_cycles) /
                               PM_VECTOR_UNROLL;
        if (machine->vector.fma_pipes == 0)
            demand->chain_cycles =
                (demand->fmas + demand->adds) * machine->vector.add_cycles / PM_VECTOR_UNROLL;
        add_final_sum(plan, demand);
    }
}

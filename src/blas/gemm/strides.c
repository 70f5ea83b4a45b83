/* An operand in place whose steps lie a stride apart: only so many steps can be on their way. */
#include "blas/gemm/demand.h"

#include <math.h>

/* With this many steps in flight, the sets no longer hold the kernel up. */
static const double enough_steps = 6;

/* The steps that fall into different sets of L1, times the misses that one set can have. */
static double steps_in_sets(const struct pm_gemm_model *model, uint64_t stride_bytes)
{
    const struct pm_cache *cache = &model->machine->caches[model->first_level];
    double spacing = pm_max((double)(stride_bytes & -stride_bytes), model->line_bytes);
    double sets = pm_max(1, (double)cache->size_bytes / pm_max(1, cache->ways) / spacing);
    return sets * (cache->set_in_flight > 0 ? cache->set_in_flight : pm_max(1, cache->ways));
}

/* The kernel's prefetch of A is that far ahead of the newest step in the core's window. */
static double steps_ahead(const struct pm_gemm_model *model, struct pm_gemm_tile tile)
{
    double instructions = (tile.vectors + 1) * (tile.broadcasts + 1) + tile.vectors + 2;
    return PM_GEMM_STEPS_AHEAD +
           model->machine->core.window / (instructions * model->team.threads_per_core);
}

/* The waits and the instructions hold each other up, as their 2-norm. */
static double crowded_cycles(const struct pm_gemm_model *model, struct pm_gemm_tile tile,
                             struct pm_gemm_matrix matrix, double missed)
{
    double steps = steps_in_sets(model, (uint64_t)matrix.leading * (uint64_t)model->element_bytes);
    if (steps >= enough_steps || missed <= 0)
        return 0;
    double clock_hz = model->team.clock_hz;
    struct pm_demand step = {};
    pm_gemm_tile_steps(model, tile, 1, &step);
    return hypot(pm_cost_of(&model->team, &step).seconds * clock_hz / model->team.threads_per_core,
                 pm_min(1, missed) / steps *
                     pm_cycles(model->machine->caches[model->first_level + 1].latency, clock_hz));
}

double pm_gemm_stride_cycles(const struct pm_gemm_loops *loops, struct pm_gemm_region region,
                             enum pm_gemm_role operand, const struct pm_gemm_crossing *crossing)
{
    const struct pm_gemm_model *model = loops->model;
    const struct pm_machine *machine = model->machine;
    bool is_a = operand == PM_GEMM_A;
    struct pm_gemm_matrix matrix = is_a ? model->job.problem.a : model->job.problem.b;
    unsigned second = model->first_level + 1, memory = machine->cache_count;
    if ((is_a ? loops->plan->pack_a : loops->plan->pack_b) || matrix.transposed == is_a ||
        machine->core.in_order || second >= memory)
        return 0;
    struct pm_gemm_tile tile = pm_gemm_tile_of(model, loops->along_m, region.rows, region.columns);
    double cycles = crowded_cycles(model, tile, matrix, crossing->at[second]);
    double far = crossing->at[memory] * region.rows * model->element_bytes / model->line_bytes;
    if (!is_a || far <= 0)
        return cycles;
    /* One wait for memory serves the steps ahead, and those until the next that misses. */
    return pm_max(cycles, pm_cycles(machine->memory.latency, model->team.clock_hz) /
                              (steps_ahead(model, tile) + 1 / pm_min(1, far) - 1));
}

/* An operand in place whose steps lie a stride apart: only so many steps can be on their way. */
#include "blas/gemm/demand.h"

#include <math.h>

/* With this many steps in flight, the sets no longer hold the kernel up. */
static const double enough_steps = 6;

/* Of a set's turn, the part that the kernel's instructions do not fill. Found on Zen 3. */
static const double turn_shown = 0.7;

/* The sets of L1 into which runs of one line fall, that lie a stride apart. */
static double sets_of(const struct pm_gemm_model *model, struct pm_gemm_matrix matrix)
{
    const struct pm_cache *cache = &model->machine->caches[model->first_level];
    uint64_t stride_bytes = (uint64_t)matrix.leading * (uint64_t)model->element_bytes;
    double spacing = pm_max((double)(stride_bytes & -stride_bytes), model->line_bytes);
    return pm_max(1, (double)cache->size_bytes / pm_max(1, cache->ways) / spacing);
}

/* Beyond those that wait in the scheduler. The kernel prefetches A, and hardware does about as much
 * for B. */
static double steps_ahead(const struct pm_gemm_model *model, struct pm_gemm_tile tile)
{
    return PM_GEMM_STEPS_AHEAD +
           PM_SCHEDULER_SHARE * model->machine->core.window /
               (tile.vectors * tile.broadcasts * model->team.threads_per_core);
}

static double step_cycles(const struct pm_gemm_model *model, struct pm_gemm_tile tile)
{
    struct pm_demand step = {};
    pm_gemm_tile_steps(model, tile, 1, &step);
    return pm_cost_of(&model->team, &step).seconds * model->team.clock_hz /
           model->team.threads_per_core;
}

/* What a step waits for its set of L1. */
static double crowded_seconds(const struct pm_gemm_model *model, struct pm_gemm_matrix matrix,
                              double missed)
{
    const struct pm_team *team = &model->team;
    unsigned first = model->first_level;
    double turn_s = pm_seconds(model->machine->caches[first].set_turn, team->clock_hz);
    double wait_s =
        (pm_team_set_seconds(team, first + 1) - (1 - turn_shown) * turn_s) / sets_of(model, matrix);
    return wait_s * enough_steps > team->paths[first + 1].latency_s ? pm_min(1, missed) * wait_s
                                                                    : 0;
}

/* What it waits for the levels from `nearest` on. One wait serves the steps ahead, and those until
 * the next that misses. */
static double far_seconds(const struct pm_gemm_model *model, struct pm_gemm_tile tile,
                          double run_bytes, const struct pm_gemm_crossing *crossing,
                          unsigned nearest)
{
    double wait_s = 0;
    for (unsigned level = nearest; level <= model->machine->cache_count; level++) {
        double far = pm_min(1, crossing->at[level] * run_bytes / model->line_bytes);
        if (far > 0)
            wait_s = pm_max(wait_s, model->team.paths[level].latency_s /
                                        (steps_ahead(model, tile) + 1 / far - 1));
    }
    return wait_s;
}

/* The lines that a set has no way for are fetched too early, and each then displaces another. */
double pm_gemm_clash_cycles(const struct pm_gemm_model *model, struct pm_gemm_region region)
{
    unsigned first = model->first_level;
    double ways = model->machine->caches[first].ways;
    if (ways == 0 || region.columns <= ways || model->machine->core.in_order)
        return 0;
    double excess = pm_max(0, region.columns / sets_of(model, model->job.problem.c) - ways);
    return 2 * excess * pm_team_set_seconds(&model->team, first + 1) * model->team.clock_hz;
}

double pm_gemm_stride_cycles(const struct pm_gemm_loops *loops, struct pm_gemm_region region,
                             enum pm_gemm_role operand, const struct pm_gemm_crossing *crossing)
{
    const struct pm_gemm_model *model = loops->model;
    const struct pm_machine *machine = model->machine;
    bool is_a = operand == PM_GEMM_A;
    struct pm_gemm_matrix matrix = is_a ? model->job.problem.a : model->job.problem.b;
    unsigned second = model->first_level + 1, memory = machine->cache_count;
    if ((is_a ? loops->plan->pack_a : loops->plan->pack_b) || pm_gemm_runs_along_k(matrix, is_a) ||
        machine->core.in_order || second >= memory)
        return 0;
    struct pm_gemm_tile tile = pm_gemm_tile_of(model, loops->along_m, region.rows, region.columns);
    double run_bytes = (is_a ? region.rows : region.columns) * model->element_bytes;
    bool foreseen = pm_pattern_of(machine, pm_min(run_bytes, model->line_bytes),
                                  (double)matrix.leading * model->element_bytes) != PM_SCATTERED;
    double crowded_s = crowded_seconds(model, matrix, crossing->at[second]), far_s = 0;
    if (!foreseen)
        far_s = far_seconds(model, tile, run_bytes, crossing, second + 1);
    else if (is_a)
        far_s = far_seconds(model, tile, run_bytes, crossing, memory);
    if (crowded_s <= 0 && far_s <= 0)
        return 0;
    /* Waits for a set and the instructions hold each other up, as their 2-norm. During a wait for
     * a far line the scheduler is full, so the instructions come after it. */
    double step = step_cycles(model, tile), clock_hz = model->team.clock_hz;
    return pm_max(hypot(step, crowded_s * clock_hz), step + far_s * clock_hz);
}

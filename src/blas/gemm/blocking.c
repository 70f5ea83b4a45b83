#include "blas/gemm/blocking.h"

#include <math.h>

/* The share of a cache's usable room that its resident block takes. The rest is for what streams
 * past it: the slivers of B, the tiles of C, and the source while it is packed. */
static const double resident_share = 0.75;

/* On small pages the misses set in early and slowly. The first few cost less than fetching C from
 * memory more often, so where C is there, the block fills this share of the cache if it is usable.
 */
static const double bold_share = 0.45;

/* Without a cache for it, a panel is only as wide as makes repacking A negligible. */
static const double widest_panel = 4096;

/* With this many times as many columns as rows in the block's cache, repacking A for each narrow
 * panel costs less than sending the panel any further. */
static const double few_rows = 4;

static double round_down(double size, double unit)
{
    return pm_max(1, (double)(int64_t)(size / unit)) * unit;
}

/* As few blocks as `most` allows, all nearly equal. */
static int64_t even_blocks(double extent, double most, double unit)
{
    double blocks = pm_ceil(extent / round_down(most, unit));
    return (int64_t)(pm_ceil(extent / (blocks * unit)) * unit);
}

/* The room for each of the parties of `threads` that keep something in cache `level`. */
static double room_bytes(const struct pm_gemm_model *model, unsigned level, unsigned threads)
{
    const struct pm_room *room = &model->room;
    bool bold = model->job.c_bytes > room->capacity_bytes[model->machine->cache_count - 1] *
                                         model->team.instances[model->machine->cache_count - 1];
    return pm_clamp(bold ? bold_share * room->capacity_bytes[level] : 0,
                    resident_share * room->usable_bytes[level], room->usable_bytes[level]) /
           pm_ceil(model->room.sharers[level] / threads);
}

/* Can the block's cache feed both operands at the kernel's rate, with a quarter to spare? */
static bool feeds_both(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                       unsigned level)
{
    double mr = (double)plan->mr, nr = (double)plan->nr;
    struct pm_demand step = {};
    pm_gemm_tile_steps(model, pm_gemm_tile_of(model, pm_gemm_along_m(model, plan), mr, nr), 1,
                       &step);
    step.flows[level].read[PM_PREFETCHED] = 1.25 * (mr + nr) * model->element_bytes;
    struct pm_cost cost = pm_cost_of(&model->team, &step);
    return cost.data_seconds <= cost.core_seconds;
}

static struct pm_gemm_limits find_limits(const struct pm_gemm_model *model,
                                         const struct pm_gemm_plan *plan)
{
    unsigned caches = model->machine->cache_count;
    struct pm_gemm_limits limits = { .block_level = model->block_level };
    limits.panel_level = limits.block_level + 1;
    limits.block_bytes = room_bytes(model, limits.block_level, plan->jr_threads);
    double reach = resident_share * pm_tlb_reach_bytes(&model->room) * plan->jr_threads;
    limits.block_by_tlb = reach < limits.block_bytes;
    limits.block_bytes = pm_min(limits.block_bytes, reach);
    if (limits.panel_level < caches)
        limits.panel_bytes =
            room_bytes(model, limits.panel_level, plan->ic_threads * plan->jr_threads);
    limits.sliver_stays = limits.block_level > model->first_level &&
                          model->team.threads_per_core == 1 &&
                          !feeds_both(model, plan, limits.block_level);
    return limits;
}

/* Each kc costs a read and a write of C and the start of its tiles, and each mc a read of B. For a
 * block of a given size their sum is least when kc is three times mc. */
static double deepest(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                      const struct pm_gemm_limits *limits, double rows)
{
    double elements = limits->block_bytes / model->element_bytes, mr = (double)plan->mr;
    double depth = pm_min(sqrt(3 * elements), elements / mr);
    if (plan->mc > 0)
        depth = pm_min(2 * depth, elements / pm_min((double)plan->mc, rows));
    else if (!plan->pack_b &&
             !model->job.problem.b.transposed) /* few rows leave room for longer runs of B */
        depth = pm_max(depth, elements / (pm_ceil(rows / mr) * mr));
    if (!limits->sliver_stays || rows <= mr)
        return depth;
    return pm_min(depth, pm_room_usable_bytes(&model->room, model->first_level) /
                             ((mr + 2 * (double)plan->nr) * model->element_bytes));
}

/* Blocks of a transposed A are whole lines deep, so that its squares do not straddle lines. */
static int64_t even_depths(const struct pm_gemm_model *model, double most)
{
    double k = (double)model->job.problem.k, line = model->line_bytes / model->element_bytes;
    bool whole_lines = model->job.problem.a.transposed && k > most && most >= 8 * line;
    return even_blocks(k, most, whole_lines ? line : 1);
}

struct pm_gemm_limits pm_gemm_blocks_derive(const struct pm_gemm_model *model,
                                            struct pm_gemm_plan *plan)
{
    const struct pm_gemm_problem *problem = &model->job.problem;
    struct pm_gemm_limits limits = find_limits(model, plan);
    double mr = (double)plan->mr, nr = (double)plan->nr, k = (double)problem->k;
    double rows = pm_ceil((double)problem->m / plan->ic_threads);
    double columns = pm_ceil((double)problem->n / plan->jc_threads);
    if (plan->kc == 0)
        plan->kc = even_depths(model, deepest(model, plan, &limits, rows));
    double step_bytes = pm_min((double)plan->kc, k) * model->element_bytes;
    plan->mc = plan->mc > 0 ? (int64_t)round_down((double)plan->mc, mr)
                            : even_blocks(rows, limits.block_bytes / step_bytes, mr);
    double widest = pm_max(limits.panel_bytes / step_bytes, widest_panel);
    double beside = limits.block_bytes / step_bytes - rows;
    limits.panel_beside = plan->pack_b && plan->ic_threads == 1 && beside >= few_rows * rows;
    if (limits.panel_beside)
        widest = beside;
    plan->nc = plan->nc > 0 ? (int64_t)round_down((double)plan->nc, nr)
                            : even_blocks(columns, widest, nr * plan->jr_threads);
    return limits;
}

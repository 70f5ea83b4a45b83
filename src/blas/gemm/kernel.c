/* The demand of the tiles: the loop along k, and the update of C. */
#include "blas/gemm/demand.h"

/* A loop of more trips than this ends in a mispredicted branch. */
static const double foreseen_trips = 64;

/* Software prefetches A, and hardware follows B. On a core that runs in order, software
 * prefetches both where they are packed, but has no issue slots for the many runs of one in place.
 */
static enum pm_pattern pattern_of(const struct pm_gemm_loops *loops, enum pm_gemm_role operand)
{
    const struct pm_gemm_model *model = loops->model;
    bool is_a = operand == PM_GEMM_A, in_order = model->machine->core.in_order;
    bool packed = is_a ? loops->plan->pack_a : loops->plan->pack_b;
    if (in_order ? packed : is_a)
        return PM_PREFETCHED;
    struct pm_gemm_matrix matrix = is_a ? model->job.problem.a : model->job.problem.b;
    if (packed || pm_gemm_runs_along_k(matrix, is_a))
        return PM_STREAMED;
    return pm_pattern_of(model->machine, (is_a ? loops->mr : loops->nr) * model->element_bytes,
                         (double)matrix.leading * model->element_bytes);
}

static void walk_pages(const struct pm_gemm_loops *loops, struct pm_gemm_region region,
                       double steps, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    const struct pm_room *room = &model->room;
    double tiles = steps / loops->kb,
           sliver_pages = pm_gemm_pages(loops, &loops->sliver) + loops->nr;
    double step_pages = steps * model->element_bytes / room->tlb_page_bytes;
    if (loops->plan->pack_a)
        pm_tlb_count(room, step_pages * region.rows / loops->plan->jr_threads, sliver_pages,
                     demand->tlb_misses);
    else
        pm_tlb_count_rows(room, pm_gemm_runs(model, model->job.problem.a, region.rows, loops->kb),
                          tiles, loops->nr, demand->tlb_misses);
    if (loops->plan->pack_b)
        pm_tlb_count(room, step_pages * region.columns * loops->mr / loops->mb,
                     pm_gemm_pages(loops, &loops->block), demand->tlb_misses);
    else
        pm_tlb_count_rows(room,
                          pm_gemm_runs(model, model->job.problem.b, loops->kb, region.columns),
                          tiles, pm_gemm_pages(loops, &loops->tile), demand->tlb_misses);
}

void pm_gemm_demand_steps(const struct pm_gemm_loops *loops, const struct pm_gemm_supply *supply,
                          struct pm_gemm_region region, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    struct pm_gemm_tile tile = pm_gemm_tile_of(model, loops->along_m, region.rows, region.columns);
    double steps = region.tiles * loops->depth * loops->step_share;
    if (model->openblas && region.rows <= (double)model->openblas->paired_rows)
        tile.broadcasts = pm_ceil(tile.broadcasts / 2);
    pm_gemm_tile_steps(model, tile, steps, demand);
    if (!loops->plan->pack_a && loops->along_m)
        demand->split_accesses +=
            steps * tile.vectors * pm_gemm_split_share(model, model->job.problem.a);
    pm_gemm_read(loops, PM_GEMM_READS_A, steps * region.rows * supply->a_step_bytes, &supply->a,
                 pattern_of(loops, PM_GEMM_A), demand);
    pm_gemm_read(loops, PM_GEMM_READS_B, steps * region.columns * supply->b_step_bytes, &supply->b,
                 pattern_of(loops, PM_GEMM_B), demand);
    if (loops->plan->pack_b && loops->plan->ic_threads > 1)
        demand->foreign_bytes += steps * region.columns * supply->b_step_bytes *
                                 pm_gemm_foreign_share(loops) / (loops->b_uses * loops->ic_trips);
    demand->streams = region.columns;
    double stride_cycles = pm_max(pm_gemm_stride_cycles(loops, region, PM_GEMM_A, &supply->a),
                                  pm_gemm_stride_cycles(loops, region, PM_GEMM_B, &supply->b));
    demand->chain_cycles = pm_max(demand->chain_cycles, steps * stride_cycles);

    walk_pages(loops, region, steps, demand);
    if (model->machine->core.in_order) { /* an arriving line takes a port of the first cache */
        double fills =
            pm_flow_read_bytes(&demand->flows[model->first_level + 1]) / model->line_bytes;
        demand->loads += fills;
        demand->folded_loads += fills;
    }
}

void pm_gemm_demand_first_use(const struct pm_gemm_loops *loops,
                              const struct pm_gemm_supply *supply, struct pm_gemm_region region,
                              enum pm_gemm_role operand, const struct pm_gemm_crossing *further,
                              struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    bool is_a = operand == PM_GEMM_A;
    double steps = region.tiles * loops->depth * loops->step_share;
    double step_bytes =
        is_a ? region.rows * supply->a_step_bytes : region.columns * supply->b_step_bytes;
    pm_gemm_read(loops, is_a ? PM_GEMM_READS_A : PM_GEMM_READS_B, steps * step_bytes, further,
                 pattern_of(loops, operand), demand);
    demand->chain_cycles =
        pm_max(demand->chain_cycles,
               steps * pm_gemm_stride_cycles(loops, region, operand,
                                             is_a ? &supply->a_first : &supply->b_first));
    if (!is_a &&
        !model->job.problem.b.transposed) { /* its columns are streams that start together */
        demand->stream_starts +=
            steps / loops->kb * region.columns * supply->b_first.at[model->first_level + 1];
        demand->burst = 2 * region.columns;
    }
}

/* If the rest of a masked store covers the tile's next column, the load of that waits for it. */
static bool reaches_next_column(const struct pm_gemm_loops *loops, struct pm_gemm_region region)
{
    const struct pm_gemm_model *model = loops->model;
    const struct pm_gemm_problem *problem = &model->job.problem;
    double spare =
        pm_gemm_vectors(model, region.rows) * model->vector_bytes / model->element_bytes -
        region.rows;
    return loops->along_m && pm_masks_stores(model->machine) && region.rows == (double)problem->m &&
           spare > (double)(problem->c.leading - problem->m);
}

void pm_gemm_demand_update(const struct pm_gemm_loops *loops, const struct pm_gemm_supply *supply,
                           struct pm_gemm_region region, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    const struct pm_gemm_problem *problem = &model->job.problem;
    const struct pm_vector *vector = &model->machine->vector;
    struct pm_gemm_tile tile = pm_gemm_tile_of(model, loops->along_m, region.rows, region.columns);
    double visits = region.tiles * loops->c_visits * loops->c_share;
    double sums = visits * tile.vectors * tile.broadcasts, vectors = sums / model->parts;
    double loaded =
        problem->beta == 0 && !model->openblas ? vectors * (1 - 1 / loops->pc_trips) : vectors;
    /* OpenBLAS's sums are out of order, and it has applied beta before. */
    *(model->openblas ? &demand->shuffles : &demand->multiplies) += sums;
    demand->fmas += loaded;
    demand->shuffles += sums - vectors;
    demand->loads += loaded;
    demand->folded_loads += loaded;
    demand->stores += vectors;
    demand->load_bytes += loaded * model->vector_bytes;
    demand->store_bytes += vectors * model->vector_bytes;
    demand->split_accesses += (loaded + vectors) * pm_gemm_split_share(model, problem->c);
    demand->prefetches += vectors;
    demand->integers += sums + visits * tile.broadcasts * 2;
    demand->serial_cycles += visits * (vector->fma_cycles + vector->multiply_cycles);
    demand->serial_cycles +=
        visits * (supply->c_shared_cycles + pm_gemm_clash_cycles(model, region));
    if (reaches_next_column(loops, region))
        demand->serial_cycles += visits * region.columns * 2 * model->machine->core.forward_cycles;
    if (loops->kb > foreseen_trips)
        demand->branch_misses += visits;
    pm_gemm_update(loops, visits * region.rows * region.columns * supply->c_element_bytes,
                   &supply->c, loops->pc_trips, demand);
    pm_tlb_count_rows(&model->room, pm_gemm_runs(model, problem->c, loops->mb, loops->nb),
                      visits * region.rows * region.columns / (loops->mb * loops->nb),
                      pm_gemm_pages(loops, &loops->block), demand->tlb_misses);
}

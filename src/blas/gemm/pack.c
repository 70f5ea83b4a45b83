/* The demand of packing. The source is read along its runs, with software prefetch. */
#include "blas/gemm/demand.h"

/* Counters, addresses and branches: for each line, square or piece of a run that goes to one
 * sliver; for each run; and for each block. */
static const double piece_integers = 4, run_integers = 16, block_integers = 200;

/* Stores ask for fewer lines at once than loads do. Found on Zen 5, for latencies of 25 and 130 ns.
 */
static const double most_taken_back = 18;

/* How a run of the source is moved. */
enum move {
    COPIED,     /* as it lies, along k */
    DEALT,      /* a piece to each sliver */
    TRANSPOSED, /* in registers, a square of vectors at a time */
};

static enum move move_of(const struct pm_gemm_loops *loops, bool is_a, struct pm_gemm_matrix matrix)
{
    if (!pm_gemm_runs_along_k(matrix, is_a))
        return DEALT;
    return is_a == loops->along_m ? TRANSPOSED : COPIED;
}

/* Runs along k start where the blocks do. */
static double split_share(const struct pm_gemm_loops *loops, struct pm_gemm_matrix matrix,
                          enum move move)
{
    double first = pm_gemm_split_share(loops->model, matrix);
    if (move == DEALT)
        return first;
    matrix.leading |= loops->plan->kc;
    return first + (pm_gemm_split_share(loops->model, matrix) - first) * (1 - 1 / loops->pc_trips);
}

static void move_runs(const struct pm_gemm_loops *loops, bool is_a, struct pm_gemm_matrix matrix,
                      struct pm_rows runs, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    enum move move = move_of(loops, is_a, matrix);
    double sliver = is_a ? loops->mr : loops->nr;
    double length = runs.row_bytes / model->element_bytes, lanes = (double)pm_gemm_lanes(model);
    double vectors = runs.count * pm_gemm_vectors(model, length);
    double pieces = runs.count * pm_ceil(runs.row_bytes / model->line_bytes), prefetches = pieces;
    if (move == DEALT) {
        pieces = runs.count * pm_ceil(length / sliver);
        vectors = pm_max(vectors, runs.count * length / sliver * pm_gemm_vectors(model, sliver));
        prefetches = pm_max(prefetches, pieces);
    }
    double splits = vectors * split_share(loops, matrix, move);
    if (move == TRANSPOSED) { /* shuffles wait for all of a square's loads, and stores for them */
        double shuffles = vectors * (63 - __builtin_clzll((uint64_t)lanes));
        pieces = 2 * vectors / lanes, prefetches = vectors;
        runs.count /= lanes;
        demand->shuffles += shuffles;
        demand->serial_cycles += shuffles / model->machine->vector.pipes + splits;
    }
    demand->loads += vectors;
    demand->stores += vectors;
    demand->prefetches += prefetches;
    demand->integers += pieces * piece_integers + runs.count * run_integers;
    demand->load_bytes += vectors * model->vector_bytes;
    demand->store_bytes += vectors * model->vector_bytes;
    demand->split_accesses += splits;
}

static void copy_natively(const struct pm_gemm_loops *loops, enum pm_gemm_role operand,
                          const struct pm_gemm_copy *copy, double uses, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    bool is_a = operand == PM_GEMM_A;
    struct pm_gemm_matrix matrix = is_a ? model->job.problem.a : model->job.problem.b;
    struct pm_rows runs = copy->runs;
    if (model->job.symmetric == operand) { /* the other triangle is read across */
        runs.count /= 2;
        struct pm_gemm_matrix mirror = { matrix.leading, !matrix.transposed };
        move_runs(loops, is_a, mirror, runs, demand);
    }
    move_runs(loops, is_a, matrix, runs, demand);
    if (is_a)
        pm_gemm_read(loops, PM_GEMM_PACKS_A, copy->source_bytes, &copy->source, PM_PREFETCHED,
                     demand);
    else
        pm_demand_read(demand, &model->team, copy->source_bytes, copy->source.at, PM_PREFETCHED);
    pm_gemm_update(loops, copy->packed_bytes, &copy->buffer, uses, demand);
}

/* The packers share out whole slivers. Siblings take up what an idle one leaves of their core. */
static double own_share(const struct pm_gemm_loops *loops, bool is_a)
{
    double packers = loops->plan->jr_threads * (is_a ? 1 : loops->plan->ic_threads);
    double cores = packers / loops->model->team.threads_per_core;
    if (cores <= 1 || loops->model->openblas)
        return 1 / packers;
    double width = is_a ? loops->mb : loops->nb, sliver = is_a ? loops->mr : loops->nr;
    return pm_min(1, pm_ceil(pm_ceil(width / sliver) / cores) * sliver / width) * cores / packers;
}

/* Nothing has asked for the first lines of a copy, and its loops end in missed branches. */
static double start_cycles(const struct pm_gemm_model *model, const struct pm_gemm_crossing *source)
{
    const struct pm_machine *machine = model->machine;
    double cycles = 2 * machine->core.branch_miss_cycles, nearer = 0;
    for (unsigned level = 1; level <= machine->cache_count && source->at[level] > 0; level++) {
        double latency = pm_cycles(level < machine->cache_count ? machine->caches[level].latency
                                                                : machine->memory.latency,
                                   model->team.clock_hz);
        cycles += source->at[level] * (latency - nearer);
        nearer = latency;
    }
    return cycles;
}

/* Every line of a panel that other cores read is taken back from them before it is written. */
static void take_back(const struct pm_gemm_loops *loops, struct pm_gemm_copy *copy, double copies,
                      struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    unsigned memory = model->machine->cache_count;
    if (loops->plan->ic_threads == 1 || model->team.cores == 1)
        return;
    for (unsigned level = 1; level < memory && model->team.sharing_cores[level - 1] == 1; level++)
        copy->buffer.at[level] = 1;
    double bytes = copy->packed_bytes * (1 - copy->buffer.at[memory]);
    double latency = pm_cycles(model->machine->interconnect.latency, model->team.clock_hz);
    double in_flight =
        pm_min(most_taken_back, model->machine->caches[model->first_level].misses_in_flight);
    demand->foreign_bytes += bytes;
    demand->chain_cycles += bytes / model->line_bytes * latency / in_flight;
    demand->serial_cycles += copies * latency;
}

void pm_gemm_demand_packing(const struct pm_gemm_loops *loops, enum pm_gemm_role operand,
                            struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    bool is_a = operand == PM_GEMM_A;
    double copies = loops->depth / loops->kb *
                    (is_a ? loops->jc_trips * loops->rows / loops->mb * loops->a_share
                          : loops->group_columns / loops->nb * loops->b_share);
    double own = copies * own_share(loops, is_a);
    struct pm_gemm_copy copy = {
        .runs = is_a ? pm_gemm_runs(model, model->job.problem.a, loops->mb, loops->kb)
                     : pm_gemm_runs(model, model->job.problem.b, loops->kb, loops->nb),
        .source_bytes = own * (is_a ? loops->a_block_bytes : loops->b_panel_bytes),
        .packed_bytes = own * (is_a ? loops->a_used_bytes : loops->b_used_bytes),
        .source = pm_gemm_source_crossing(loops, operand),
        .buffer = is_a ? loops->a_buffer : loops->b_buffer,
    };
    if (is_a || !pm_gemm_packs_in_passing(loops))
        copy.buffer = pm_gemm_mean(&loops->first_use, &copy.buffer, copies);
    pm_tlb_count_rows(&model->room, copy.runs, own, pm_gemm_pages(loops, &loops->block),
                      demand->tlb_misses);
    copy.runs.count *= own;
    if (!is_a)
        take_back(loops, &copy, copies, demand);
    if (model->openblas)
        pm_gemm_demand_openblas_copy(loops, operand, &copy, demand);
    else
        copy_natively(loops, operand, &copy, copies, demand);
    demand->integers += copies * block_integers;
    demand->serial_cycles += copies * start_cycles(model, &copy.source);
    pm_tlb_count(&model->room, copy.packed_bytes / model->room.tlb_page_bytes,
                 pm_gemm_pages(loops, is_a ? &loops->sliver : &loops->block), demand->tlb_misses);
}

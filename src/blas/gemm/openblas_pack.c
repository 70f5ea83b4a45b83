/* The demand of OpenBLAS's copies, which have no software prefetch. */
#include "blas/gemm/demand.h"

/* Compiled C moves no more than this at once; and the instructions around each run. */
static const double widest_bytes = 32, run_integers = 12;

static void move(double loads, double stores, double bytes, struct pm_demand *demand)
{
    demand->loads += loads;
    demand->stores += stores;
    demand->load_bytes += bytes;
    demand->store_bytes += bytes;
    demand->integers += loads / 2;
}

/* Runs along k are read side by side, an element at a time. Slivers of two are also written so. */
static void interleave(const struct pm_gemm_model *model, struct pm_rows runs, double sliver,
                       struct pm_demand *demand)
{
    double bytes = runs.count * runs.row_bytes, elements = bytes / model->element_bytes;
    double stores = sliver > 2 ? bytes / pm_min(model->vector_bytes, widest_bytes) : elements;
    move(elements, stores, bytes, demand);
    demand->shuffles += elements - stores;
    demand->streams = sliver;
}

/* Runs across the slivers are read a few at a time, and each sliver gets a square from them.
 * Returns the squares of one pass, which lie a sliver apart. */
static struct pm_rows deal(const struct pm_gemm_loops *loops, struct pm_gemm_matrix matrix,
                           struct pm_rows runs, double sliver, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    double bytes = runs.count * runs.row_bytes, piece_bytes = sliver * model->element_bytes;
    double moves =
        bytes / (sliver > 2 ? pm_min(model->vector_bytes, piece_bytes) : model->element_bytes);
    move(moves, moves, bytes, demand);
    if (sliver > 2)
        demand->split_accesses += moves * pm_gemm_split_share(model, matrix);
    demand->integers += bytes / piece_bytes;
    demand->streams = sliver > 8 ? 4 : sliver;
    /* Only whole blocks are sure to have their power of two. */
    double depth = loops->pc_trips > 2 || loops->kb == (double)loops->plan->kc
                       ? (double)loops->plan->kc
                       : pm_ceil(loops->kb);
    return (struct pm_rows){ runs.row_bytes / piece_bytes, demand->streams * piece_bytes,
                             (uint64_t)(depth * piece_bytes) };
}

static void store_packed(const struct pm_gemm_loops *loops, double bytes, struct pm_rows squares,
                         struct pm_gemm_crossing buffer, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    double sets = pm_rows_sets(&model->room, squares);
    bool crowded = sets > 0 && squares.count > model->machine->caches[0].ways;
    if (crowded) { /* a line is gone before the next pass fills it */
        demand->sets = sets;
        struct pm_gemm_footprint nothing = {};
        struct pm_gemm_crossing again = pm_gemm_crossing_in_place(loops, &nothing, squares);
        double passes = pm_max(1, model->line_bytes / squares.row_bytes);
        for (unsigned level = 1; level < PM_MAX_LEVELS; level++)
            buffer.at[level] = pm_max(buffer.at[level], again.at[level]) * passes;
    }
    pm_demand_update(demand, &model->team, bytes, buffer.at, crowded ? PM_STRIDED : PM_STREAMED);
}

void pm_gemm_demand_openblas_copy(const struct pm_gemm_loops *loops, enum pm_gemm_role operand,
                                  const struct pm_gemm_copy *copy, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    bool is_a = operand == PM_GEMM_A;
    struct pm_gemm_matrix matrix = is_a ? model->job.problem.a : model->job.problem.b;
    double sliver = (double)(is_a ? model->openblas->mr : model->openblas->sliver);
    struct pm_rows runs = copy->runs, squares = {};
    enum pm_pattern pattern = PM_STREAMED;
    double bytes = copy->source_bytes;
    if (pm_gemm_runs_along_k(matrix, is_a)) {
        interleave(model, runs, sliver, demand);
    } else {
        if (!is_a) { /* B is copied three slivers at a time */
            double pieces = pm_max(1, loops->nb / (3 * sliver));
            runs.count *= pieces, runs.row_bytes /= pieces;
            pattern = pm_pattern_of(model->machine, runs.row_bytes, (double)runs.stride_bytes);
        }
        squares = deal(loops, matrix, runs, sliver, demand);
    }
    demand->integers += runs.count * run_integers;
    if (runs.row_bytes < (double)runs.stride_bytes)
        demand->stream_starts += runs.count * copy->source.at[model->first_level + 1];
    pm_demand_read(demand, &model->team, bytes, copy->source.at, pattern);
    store_packed(loops, copy->packed_bytes, squares, copy->buffer, demand);
}

void pm_gemm_demand_openblas_gather(const struct pm_gemm_loops *loops, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    double bytes = loops->ic_trips * loops->columns * loops->depth * model->element_bytes;
    move(bytes / model->vector_bytes, bytes / model->vector_bytes, bytes, demand);
    demand->integers += bytes / model->vector_bytes;
}

void pm_gemm_demand_openblas_scaling(const struct pm_gemm_loops *loops, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    double bytes = loops->rows * loops->columns * model->element_bytes;
    double moves = bytes / pm_min(model->vector_bytes, widest_bytes);
    move(moves, moves, bytes, demand);
    pm_demand_update(demand, &model->team, bytes, loops->first_use.at, PM_STREAMED);
}

#include "blas/gemm/tile.h"

#include <inttypes.h>

/* Where a load takes the slot of an FMA, every broadcast is made an FMA's memory operand. */
static bool folds_broadcasts(const struct pm_vector *vector)
{
    return vector->broadcast_operand && vector->loads_use_pipe;
}

static double chain_cycles(const struct pm_vector *vector)
{
    return vector->fma_pipes > 0 ? vector->fma_cycles : vector->add_cycles;
}

double pm_gemm_tile_registers(const struct pm_gemm_model *model, struct pm_gemm_tile tile)
{
    const struct pm_vector *vector = &model->machine->vector;
    return tile.vectors * tile.broadcasts +
           (vector->broadcast_operand ? 1 : 1 + pm_min(tile.vectors, tile.broadcasts));
}

/* An edge tile has its share of the whole one's loads and shuffles. */
static void openblas_steps(const struct pm_gemm_model *model, struct pm_gemm_tile tile,
                           double steps, struct pm_demand *demand)
{
    const struct pm_openblas *kernels = model->openblas;
    const struct pm_vector *vector = &model->machine->vector;
    double tall = tile.vectors / pm_gemm_vectors(model, (double)kernels->mr);
    double wide = tile.broadcasts / (double)kernels->nr;
    double a_loads = steps * tall * kernels->a_loads, b_loads = steps * wide * kernels->b_loads;
    /* A single pipe of 512 bits is two of 256. */
    double slots =
        vector->bits == 512 && kernels->bits < 512 && vector->fma_pipes < 1.5 ? steps / 2 : steps;
    double products = slots * tile.vectors * tile.broadcasts;
    if (kernels->fma)
        demand->fmas += products;
    else
        demand->multiplies += products, demand->adds += products;
    demand->shuffles += slots * wide * kernels->shuffles;
    demand->loads += a_loads + b_loads;
    demand->load_bytes +=
        steps * (tile.vectors * model->vector_bytes + tile.broadcasts * model->element_bytes);
    demand->prefetches += steps * tall * kernels->prefetches;
    demand->integers += steps * 2;
    demand->chain_cycles += steps * (kernels->fma ? vector->fma_cycles : vector->add_cycles);
    if (kernels->duplicates) {
        demand->duplicates += a_loads + b_loads;
        demand->split_accesses += a_loads / 2;
    }
}

void pm_gemm_tile_steps(const struct pm_gemm_model *model, struct pm_gemm_tile tile, double steps,
                        struct pm_demand *demand)
{
    const struct pm_machine *machine = model->machine;
    if (model->openblas) {
        openblas_steps(model, tile, steps, demand);
        return;
    }
    double sums = tile.vectors * tile.broadcasts, real_bytes = model->real_bytes;
    double folded = folds_broadcasts(&machine->vector) ? sums : 0;
    double scalars = folded > 0 ? folded : tile.broadcasts;
    demand->fmas += steps * sums;
    demand->loads += steps * (tile.vectors + scalars);
    demand->folded_loads += steps * folded;
    demand->load_bytes += steps * (tile.vectors * model->vector_bytes + scalars * real_bytes);
    demand->integers += steps * 2;
    demand->chain_cycles += steps * chain_cycles(&machine->vector);
    demand->prefetches += steps * pm_ceil(tile.vectors * model->vector_bytes / model->line_bytes);
    if (machine->vector.two_operand) { /* each product but the last of a column needs a copy */
        demand->shuffles += steps * tile.broadcasts;
        demand->copies += steps * (tile.vectors - 1) * tile.broadcasts;
    }
    if (machine->core.in_order)
        demand->prefetches += steps * tile.broadcasts * real_bytes / model->line_bytes;
}

double pm_gemm_tile_flops_per_s(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan)
{
    double mr = (double)plan->mr, nr = (double)plan->nr;
    struct pm_demand step = {};
    pm_gemm_tile_steps(model, pm_gemm_tile_of(model, pm_gemm_along_m(model, plan), mr, nr), 1,
                       &step);
    return 2 * mr * nr * model->parts * model->parts * model->team.threads /
           pm_cost_of(&model->team, &step).seconds;
}

/* Cycles of one step, only to rank shapes: the pipes, the load ports or the latency, and a little
 * for each load, since of two equal shapes the one that loads less asks less of the caches. */
static double step_rank(const struct pm_gemm_model *model, double vectors, double columns)
{
    if (vectors <= 0 || columns <= 0)
        return 0;
    const struct pm_vector *vector = &model->machine->vector;
    double broadcasts = columns * model->parts, loads = vectors + broadcasts;
    double slots = vectors * broadcasts;
    if (vector->loads_use_pipe)
        slots += vector->broadcast_operand ? vectors : loads;
    double rate = vector->fma_pipes > 0 ? vector->fma_pipes : vector->multiply_pipes;
    double cycles = pm_max(slots / rate, loads / model->machine->core.load_ports);
    double streamed = folds_broadcasts(vector) ? vectors : 2 * vectors + broadcasts / 2;
    return pm_max(cycles, chain_cycles(vector) / model->team.threads_per_core) + streamed / 8;
}

static double cover_rank(const struct pm_gemm_model *model, double vectors, double width,
                         double rows, double columns)
{
    double all = pm_gemm_vectors(model, rows);
    double down = (double)(int64_t)(all / vectors), across = (double)(int64_t)(columns / width);
    double low = all - down * vectors, narrow = columns - across * width;
    return down * (across * step_rank(model, vectors, width) + step_rank(model, vectors, narrow)) +
           across * step_rank(model, low, width) + step_rank(model, low, narrow);
}

double pm_gemm_tile_widest(const struct pm_gemm_model *model, double vectors)
{
    const struct pm_vector *vector = &model->machine->vector;
    double broadcasts =
        (double)pm_gemm_widest_tile((int64_t)vectors, vector->registers, vector->fma_pipes > 0);
    if (!folds_broadcasts(vector))
        broadcasts = pm_min(broadcasts, PM_GEMM_MOST_COLUMNS);
    return pm_max(1, (double)(int64_t)(broadcasts / model->parts));
}

static int64_t best_rows(const struct pm_gemm_model *model, double rows, double columns, int64_t nr)
{
    int64_t lanes = pm_gemm_lanes(model), best = lanes;
    double best_rank = 0;
    for (int64_t mr = lanes; mr <= PM_GEMM_MOST_VECTORS * lanes; mr += lanes) {
        double vectors = pm_gemm_vectors(model, (double)mr),
               width = pm_gemm_tile_widest(model, vectors);
        struct pm_gemm_tile tile = { vectors, width * model->parts };
        if ((double)nr > width ||
            pm_gemm_tile_registers(model, tile) > model->machine->vector.registers)
            break;
        double rank = cover_rank(model, vectors, nr > 0 ? (double)nr : width, rows, columns);
        if (mr == lanes || rank < best_rank)
            best = mr, best_rank = rank;
    }
    return best;
}

bool pm_gemm_tile_derive(const struct pm_gemm_model *model, double rows, double columns,
                         struct pm_gemm_plan *plan, struct pm_error *error)
{
    /* The long side of a tile one vector wide goes along A, whose slivers a crew shares. */
    double longest = pm_gemm_tile_widest(model, 1);
    if (folds_broadcasts(&model->machine->vector) && plan->mr == 0 && plan->nr == 0 &&
        rows >= longest)
        plan->mr = (int64_t)longest, plan->nr = pm_gemm_lanes(model);
    if (plan->mr == 0)
        plan->mr = best_rows(model, rows, columns, plan->nr);
    if (plan->nr == 0) {
        double width = pm_gemm_tile_widest(model, pm_gemm_vectors(model, (double)plan->mr));
        bool whole = plan->mr % pm_gemm_lanes(model) == 0;
        plan->nr = whole ? (int64_t)width : pm_gemm_lanes(model);
    }
    double needed =
        pm_gemm_tile_registers(model, pm_gemm_tile_of(model, pm_gemm_along_m(model, plan),
                                                      (double)plan->mr, (double)plan->nr));
    if (needed > model->machine->vector.registers)
        return pm_fail(error, PM_NOWHERE,
                       "a tile of %" PRId64 " x %" PRId64 " needs %.0f vector registers, but %s "
                       "has %u; lower mr or nr",
                       plan->mr, plan->nr, needed, model->machine->name,
                       model->machine->vector.registers);
    return true;
}

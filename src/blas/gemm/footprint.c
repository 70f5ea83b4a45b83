/* What one trip of each loop touches. */
#include "blas/gemm/loops.h"

/* An operand's block or panel, in whole lines. */
struct piece {
    double source, packed; /* `packed` is 0 for one that is read in place */
    double used, sliver;   /* by the kernel: all of it, and for one tile */
};

static struct piece piece_of(const struct pm_gemm_loops *loops, enum pm_gemm_role operand)
{
    const struct pm_gemm_model *model = loops->model;
    bool is_a = operand == PM_GEMM_A;
    struct pm_gemm_matrix matrix = is_a ? model->job.problem.a : model->job.problem.b;
    matrix.transposed ^= !is_a;
    double width = is_a ? loops->mb : loops->nb, sliver = is_a ? loops->mr : loops->nr;
    double source = pm_gemm_line_bytes(model, pm_gemm_runs(model, matrix, width, loops->kb));
    if (!(is_a ? loops->plan->pack_a : loops->plan->pack_b))
        return (struct piece){ source, 0, source,
                               pm_gemm_tile_bytes(model,
                                                  pm_gemm_runs(model, matrix, sliver, loops->kb)) };
    double packed =
        loops->kb * (is_a == loops->along_m ? pm_gemm_vectors(model, width) * model->vector_bytes
                                            : width * model->element_bytes);
    return (struct piece){ source, packed, packed, packed * pm_min(1, sliver / width) };
}

static void measure_footprints(struct pm_gemm_loops *loops)
{
    const struct pm_gemm_model *model = loops->model;
    const struct pm_gemm_job *job = &model->job;
    struct piece a = piece_of(loops, PM_GEMM_A), b = piece_of(loops, PM_GEMM_B);
    if (pm_gemm_packs_in_passing(loops))
        b.packed = b.sliver;
    double c = pm_gemm_line_bytes(model, pm_gemm_runs(model, job->problem.c, loops->mb, loops->nr));
    loops->a_block_bytes = a.source, loops->b_panel_bytes = b.source, loops->c_column_bytes = c;
    loops->a_used_bytes = a.used, loops->b_used_bytes = b.used;
    double blocks = loops->rows / loops->mb, depths = loops->depth / loops->kb;
    double c_block = c * loops->nb * loops->columns / (loops->nr * loops->group_columns);
    /* Members of a crew are at different slivers of B, and crews of a group at the same one. */
    double own_b = loops->plan->jr_threads > 1 ? b.sliver : 0, common_b = b.sliver - own_b;
    loops->tile = (struct pm_gemm_footprint){ c / loops->b_uses + own_b, a.sliver, 0, common_b };
    loops->sliver = (struct pm_gemm_footprint){ c + own_b, a.used, 0, common_b };
    loops->block = (struct pm_gemm_footprint){ c_block, a.packed, a.source, b.used };
    loops->panel = (struct pm_gemm_footprint){ c_block * blocks, a.packed, a.source * blocks,
                                               b.source + b.packed };
    loops->strip =
        (struct pm_gemm_footprint){ c_block * blocks, a.packed, a.source * blocks * depths,
                                    b.source * depths + b.packed };
    loops->call =
        (struct pm_gemm_footprint){ job->c_bytes / loops->equal_threads, a.packed,
                                    job->a_bytes * loops->rows / (double)job->problem.m,
                                    job->b_bytes * loops->group_columns / (double)job->problem.n +
                                        b.packed };
}

/* What threads on another instance of a cache have packed is not in this one, however small it is.
 * Beyond the last cache, a panel of B is a matter for pm_gemm_foreign_share. */
static void add_handover(const struct pm_gemm_loops *loops, enum pm_gemm_role operand,
                         struct pm_gemm_crossing *crossing)
{
    const struct pm_gemm_model *model = loops->model;
    bool is_a = operand == PM_GEMM_A;
    double packers = is_a ? loops->plan->jr_threads : loops->plan->ic_threads;
    for (unsigned level = 0; packers > 1 && level + !is_a < model->machine->cache_count; level++) {
        double near = is_a ? model->room.sharers[level] / loops->crews[level]
                           : loops->crews[level] / loops->groups[level];
        crossing->at[level + 1] = pm_max(crossing->at[level + 1], 1 - near / packers);
    }
}

/* From its packing to its first use, and from its last use to the next packing, a line of a buffer
 * sees part of the source go by, and for B part of C. How much depends on where it lies, so an
 * early and a late line stand for all. */
static struct pm_gemm_crossing buffer_crossing(const struct pm_gemm_loops *loops,
                                               enum pm_gemm_role operand)
{
    struct pm_gemm_footprint early = operand == PM_GEMM_A ? loops->sliver : loops->block,
                             late = early;
    if (operand == PM_GEMM_A) {
        early.rows += 0.75 * loops->a_block_bytes;
        late.rows += 0.25 * loops->a_block_bytes;
        if (!loops->model->job.problem.a
                 .transposed) /* written across the slivers, read along; empirical */
            late.crew *= 0.625;
    } else {
        double source_bytes = loops->b_panel_bytes / loops->plan->ic_threads;
        early.group += 0.75 * source_bytes, early.own *= 0.25;
        late.group += 0.25 * source_bytes, late.own *= 0.75;
    }
    struct pm_gemm_crossing first = pm_gemm_crossing_of(loops, &early);
    struct pm_gemm_crossing second = pm_gemm_crossing_of(loops, &late);
    struct pm_gemm_crossing mean = pm_gemm_mean(&first, &second, 2);
    add_handover(loops, operand, &mean);
    return mean;
}

void pm_gemm_loops_measure(struct pm_gemm_loops *loops)
{
    measure_footprints(loops);
    if (loops->plan->pack_a)
        loops->a_buffer = buffer_crossing(loops, PM_GEMM_A);
    if (pm_gemm_packs_in_passing(loops))
        loops->b_buffer = pm_gemm_crossing_of(loops, &loops->sliver);
    else if (loops->plan->pack_b)
        loops->b_buffer = buffer_crossing(loops, PM_GEMM_B);
    loops->first_use = loops->dropped = pm_gemm_crossing_aged(loops, &loops->call, 1);
    if (loops->model->cold)
        pm_crossing_from(loops->model->machine->cache_count, loops->first_use.at);
}

/* Where the kernel finds A, B and C. */
#include "blas/gemm/demand.h"

/* Neighbouring tiles of a matrix in place share the lines on their border. Each tile fetches those
 * anew from where `again` finds them, on top of the `step_bytes` that `crossing` counts. */
static void add_borders(const struct pm_gemm_loops *loops, struct pm_rows tile, double step_bytes,
                        const struct pm_gemm_crossing *again, struct pm_gemm_crossing *crossing)
{
    const struct pm_gemm_model *model = loops->model;
    double extra = pm_gemm_tile_bytes(model, tile) * model->element_bytes /
                       (tile.count * tile.row_bytes * step_bytes) -
                   1;
    for (unsigned level = 1; extra > 0 && level < PM_MAX_LEVELS; level++)
        crossing->at[level] += extra * again->at[level];
}

/* Runs along k are read an element of each in turn. If their current lines crowd into fewer sets
 * than can hold them, a line is fetched again for each of its elements. */
static void add_thrashing(const struct pm_gemm_loops *loops, struct pm_rows sliver,
                          struct pm_gemm_crossing *crossing)
{
    const struct pm_gemm_model *model = loops->model;
    unsigned level = model->first_level;
    sliver.row_bytes = model->line_bytes;
    double crowd =
        sliver.count * model->line_bytes / pm_rows_set_share(&model->room, level, sliver);
    crossing->at[level + 1] +=
        pm_room_miss_share(&model->room, level, crowd * loops->crews[level]) *
        (model->line_bytes / model->element_bytes - 1);
}

static void supply_a(const struct pm_gemm_loops *loops, const struct pm_gemm_crossing *next_tile,
                     struct pm_gemm_supply *supply)
{
    const struct pm_gemm_model *model = loops->model;

    supply->a_step_bytes = loops->a_used_bytes / (loops->mb * loops->kb);
    /* Between two uses of a line of A, most of two slivers of B go by. */
    struct pm_gemm_footprint between = loops->sliver;
    double slivers = 2 - 1 / loops->b_uses;
    between.own = slivers * (between.own - loops->c_column_bytes) + loops->c_column_bytes;
    between.group *= slivers;
    if (loops->plan->pack_a) {
        supply->a_later = pm_gemm_crossing_of(loops, &between);
        supply->a_first = loops->a_buffer;
        supply->a = pm_gemm_mean(&supply->a_first, &supply->a_later,
                                 loops->columns / (loops->jc_trips * loops->nr));

        return;
    }
    struct pm_gemm_matrix a = model->job.problem.a;
    supply->a = supply->a_later =
        pm_gemm_crossing_in_place(loops, &between, pm_gemm_runs(model, a, loops->mb, loops->kb));
    supply->a_first = pm_gemm_source_crossing(loops, PM_GEMM_A);

    struct pm_rows sliver = pm_gemm_runs(model, a, loops->mr, loops->kb);
    if (a.transposed)
        add_thrashing(loops, sliver, &supply->a);
    else if (loops->mb > loops->mr)
        add_borders(loops, sliver, supply->a_step_bytes, next_tile, &supply->a);
}

static void supply_b(const struct pm_gemm_loops *loops, const struct pm_gemm_crossing *next_tile,
                     struct pm_gemm_supply *supply)
{
    const struct pm_gemm_model *model = loops->model;
    supply->b_step_bytes = loops->b_used_bytes / (loops->kb * loops->nb);
    struct pm_gemm_crossing again = pm_gemm_crossing_aged(
        loops, &loops->block, loops->jc_trips * loops->pc_trips * loops->ic_trips);
    if (loops->plan->pack_b) {
        supply->b_first = loops->b_buffer;
        if (model->openblas) /* a thread uses what it packs at once */
            supply->b_first = pm_gemm_mean(next_tile, &loops->b_buffer, loops->plan->ic_threads);
        again = pm_gemm_mean(&supply->b_first, &again, loops->ic_trips);
        supply->b_later = *next_tile;
        supply->b = pm_gemm_mean(&again, &supply->b_later, loops->b_uses);

        return;
    }
    struct pm_gemm_matrix b = model->job.problem.b;
    struct pm_rows sliver = pm_gemm_runs(model, b, loops->kb, loops->nr);
    supply->b_first = pm_gemm_source_crossing(loops, PM_GEMM_B);
    supply->b_later = pm_gemm_crossing_in_place(loops, &loops->tile, sliver);
    again = pm_gemm_mean(&supply->b_later, &again, loops->ic_trips);
    supply->b = pm_gemm_mean(&again, &supply->b_later, loops->b_uses);
    if (!b.transposed)
        add_thrashing(loops, sliver, &supply->b);
    else if (loops->nb > loops->nr)
        add_borders(loops, sliver, supply->b_step_bytes, &supply->b_later, &supply->b);
}

void pm_gemm_supply_of(const struct pm_gemm_loops *loops, struct pm_gemm_supply *supply)
{
    const struct pm_gemm_model *model = loops->model;
    struct pm_gemm_crossing next_tile = pm_gemm_crossing_of(loops, &loops->tile);
    supply_a(loops, &next_tile, supply);
    supply_b(loops, &next_tile, supply);
    supply->c = loops->first_use;
    if (loops->pc_trips > 1) {
        struct pm_gemm_crossing later =
            pm_gemm_crossing_aged(loops, &loops->panel, loops->jc_trips * loops->pc_trips);
        supply->c = pm_gemm_mean(&loops->first_use, &later, loops->pc_trips);
    }
    supply->c_shared_cycles =
        loops->plan->ic_threads > 1 ? pm_gemm_border_cycles(model) / loops->tiles_down : 0;
    supply->c_element_bytes = loops->c_column_bytes / (loops->mb * loops->nr);
    if (loops->mb > loops->mr)
        add_borders(loops, pm_gemm_runs(model, model->job.problem.c, loops->mr, loops->nr),
                    supply->c_element_bytes, &next_tile, &supply->c);
}

bool pm_gemm_supply_further(const struct pm_gemm_supply *supply, enum pm_gemm_role operand,
                            struct pm_gemm_crossing *further)
{
    const struct pm_gemm_crossing *first =
        operand == PM_GEMM_A ? &supply->a_first : &supply->b_first;
    const struct pm_gemm_crossing *later =
        operand == PM_GEMM_A ? &supply->a_later : &supply->b_later;
    double sum = 0;
    for (unsigned level = 0; level < PM_MAX_LEVELS; level++) {
        further->at[level] = pm_max(0, first->at[level] - later->at[level]);
        sum += further->at[level];
    }
    return sum > 0;
}

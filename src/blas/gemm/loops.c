#include "blas/gemm/loops.h"

/* What is left for the last block. OpenBLAS shares that and one whole block out evenly. */
static struct pm_gemm_cut last_blocks(const struct pm_gemm_model *model, double extent, double size,
                                      double trips)
{
    double last = extent - (trips - 1) * size;
    if (model->openblas && trips > 1)
        return (struct pm_gemm_cut){ (last + size) / 2, (last + size) / extent };
    return (struct pm_gemm_cut){ last, last / extent };
}

/* The size of the block that the average element is in. */
static double mean_block(const struct pm_gemm_model *model, double extent, double size,
                         double *trips)
{
    *trips = pm_ceil(extent / size);
    struct pm_gemm_cut last = last_blocks(model, extent, size, *trips);
    return last.share < 1 ? size + (last.size - size) * last.share : last.size;
}

static double first_share(double extent, double unit, unsigned parts)
{
    return parts == 1 ? extent : pm_min(extent, pm_ceil(pm_ceil(extent / unit) / parts) * unit);
}

/* OpenBLAS takes a pass for each whole `unit` of rows, and for each power of two in the rest. */
static int64_t passes_over(int64_t rows, int64_t unit)
{
    return rows / unit + __builtin_popcountll((uint64_t)(rows % unit));
}

/* OpenBLAS's shares differ by a row at most, and the shorter may take more passes. */
static double busiest_rows(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan)
{
    int64_t m = model->job.problem.m;
    if (!model->openblas)
        return first_share((double)m, (double)pm_gemm_row_unit(model, plan), plan->ic_threads);
    int64_t lanes = pm_gemm_lanes(model), fewer = m / plan->ic_threads;
    int64_t more = fewer + (m % plan->ic_threads > 0);
    return (double)(passes_over(fewer, lanes) > passes_over(more, lanes) ? fewer : more);
}

static void count_trips(struct pm_gemm_loops *loops)
{
    const struct pm_gemm_plan *plan = loops->plan;
    const struct pm_gemm_problem *problem = &loops->model->job.problem;
    double m = (double)problem->m, n = (double)problem->n;
    double mr = (double)plan->mr, nr = (double)plan->nr, nc = (double)plan->nc;
    loops->rows = busiest_rows(loops->model, plan);
    loops->group_columns = first_share(n, loops->model->openblas ? 1 : nr, plan->jc_threads);
    loops->depth = (double)problem->k;
    loops->mb = mean_block(loops->model, loops->rows, (double)plan->mc, &loops->ic_trips);
    loops->kb = mean_block(loops->model, loops->depth, (double)plan->kc, &loops->pc_trips);
    loops->nb = mean_block(loops->model, loops->group_columns, nc, &loops->jc_trips);
    double last = loops->group_columns - (loops->jc_trips - 1) * nc;
    loops->columns = (loops->jc_trips - 1) * first_share(nc, nr, plan->jr_threads) +
                     first_share(last, nr, plan->jr_threads);
    loops->mr = pm_min(mr, loops->rows);
    loops->nr = pm_min(nr, loops->columns);
    loops->c_visits = loops->pc_trips;
    loops->tiles_down = loops->model->openblas ? (double)passes_over((int64_t)loops->rows, plan->mr)
                                               : pm_ceil(loops->rows / loops->mr);
    loops->b_uses = loops->tiles_down / loops->ic_trips;
    loops->equal_threads = m * n / (loops->rows * loops->columns);
}

/* Where a crew is the threads of one core, those with a sliver more get the others' issue slots. */
static double pace_of(const struct pm_gemm_loops *loops)
{
    const struct pm_team *team = &loops->model->team;
    double members = loops->plan->jr_threads;
    if (members == 1 || members != team->threads_per_core || team->affinity == PM_SCATTER)
        return 1;
    double spared =
        loops->jc_trips * loops->nr * pm_max(0, 1 - team->machine->core.issue_interval / members);
    return pm_max(loops->group_columns / members, loops->columns - spared) / loops->columns;
}

/* Of a square of side `order` in blocks `width` wide, what those that touch a triangle cover. */
static double covered(double order, double width)
{
    return pm_min(1, (order + width) / (2 * order));
}

static void skip_blocks(struct pm_gemm_loops *loops)
{
    const struct pm_gemm_job *job = &loops->model->job;
    double steps = 1, a = 1, b = 1, c = 1, order = (double)pm_gemm_job_order(job);
    if (job->triangle == PM_GEMM_A) {
        steps = a = covered(order, loops->mr);
        c = covered(order, loops->kb);
    } else if (job->triangle == PM_GEMM_B) {
        steps = b = covered(order, loops->nr);
        a = covered(order, loops->nb);
        c = covered(order, loops->kb);
    } else if (job->triangle == PM_GEMM_C) {
        steps = c = covered(order, pm_max(loops->mr, loops->nr));
        a = covered(order, loops->nb);
    }
    loops->step_share = steps * job->products;
    loops->a_share = a * job->products;
    loops->b_share = b * job->products;
    loops->c_share = c * job->products;
}

/* Scattered threads that meet on one of several instances are not neighbours in the team. */
static void count_sharers(struct pm_gemm_loops *loops)
{
    const struct pm_team *team = &loops->model->team;
    const struct pm_gemm_plan *plan = loops->plan;
    for (unsigned level = 0; level < team->machine->cache_count; level++) {
        double threads = team->sharers[level], crews = 1, groups = 1;
        if (team->affinity == PM_SCATTER && team->instances[level] > 1) {
            crews = pm_min(threads, plan->ic_threads * plan->jc_threads);
            groups = pm_min(threads, plan->jc_threads);
        } else if (threads > 1) {
            crews = pm_ceil(threads / plan->jr_threads);
            groups = pm_ceil(crews / plan->ic_threads);
        }
        loops->crews[level] = crews;
        loops->groups[level] = groups;
        loops->row_shares[level] = pm_min(crews, plan->ic_threads);
    }
}

void pm_gemm_loops_of(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                      struct pm_gemm_loops *loops)
{
    loops->model = model;
    loops->plan = plan;
    loops->along_m = pm_gemm_along_m(model, plan);
    count_trips(loops);
    loops->pace = pace_of(loops);
    skip_blocks(loops);
    count_sharers(loops);
    pm_gemm_loops_measure(loops);
}

/* A last block that is much smaller than the others, and yet counts, may fit where they do not. */
static unsigned cut(const struct pm_gemm_model *model, double extent, double size, double trips,
                    struct pm_gemm_cut cuts[2])
{
    struct pm_gemm_cut last = last_blocks(model, extent, size, trips);
    cuts[0] = (struct pm_gemm_cut){ 0, 1 };
    if (last.share >= 1 || last.size > 0.7 * size || last.share < 0.05)
        return 1;
    cuts[0] = (struct pm_gemm_cut){ size, 1 - last.share };
    cuts[1] = last;
    return 2;
}

unsigned pm_gemm_loops_cut_rows(const struct pm_gemm_loops *loops, struct pm_gemm_cut cuts[2])
{
    return cut(loops->model, loops->rows, (double)loops->plan->mc, loops->ic_trips, cuts);
}

unsigned pm_gemm_loops_cut_depth(const struct pm_gemm_loops *loops, struct pm_gemm_cut cuts[2])
{
    return cut(loops->model, loops->depth, (double)loops->plan->kc, loops->pc_trips, cuts);
}

void pm_gemm_loops_focus(struct pm_gemm_loops *loops, struct pm_gemm_cut rows,
                         struct pm_gemm_cut depth)
{
    if (rows.size > 0)
        loops->mb = rows.size, loops->b_uses = pm_ceil(rows.size / loops->mr);
    if (depth.size > 0)
        loops->kb = depth.size, loops->c_visits = loops->depth / depth.size;
    if (rows.size > 0 || depth.size > 0)
        pm_gemm_loops_measure(loops);
}

/* From the loops to the phases. */
#include "blas/gemm/bill.h"

#include <string.h>

/* The instructions that find a thread's shares and buffers, and those that set up a block. */
static const double call_integers = 200, block_integers = 150;

static const double argument_lines = 3;

static void price_packing(const struct pm_gemm_bill *bill, enum pm_gemm_role operand)
{
    const struct pm_gemm_loops *loops = bill->loops;
    const struct pm_gemm_problem *problem = &loops->model->job.problem;
    struct pm_demand demand = {};
    pm_gemm_demand_packing(loops, operand, &demand);
    double width = operand == PM_GEMM_A ? (double)problem->m * loops->jc_trips *
                                              loops->plan->jc_threads * loops->a_share
                                        : (double)problem->n * loops->b_share;
    pm_gemm_charge_demand(bill, operand == PM_GEMM_A ? PM_GEMM_PACK_A : PM_GEMM_PACK_B, &demand)
        ->bytes += bill->times * width * loops->depth * loops->model->element_bytes;
}

/* OpenBLAS scales C in a pass of its own, and some of its kernels copy B again. */
static void price_openblas_passes(const struct pm_gemm_bill *bill)
{
    const struct pm_gemm_loops *loops = bill->loops;
    const struct pm_gemm_model *model = loops->model;
    if (model->openblas->copies_again) {
        struct pm_demand demand = {};
        pm_gemm_demand_openblas_gather(loops, &demand);
        pm_gemm_charge_demand(bill, PM_GEMM_PACK_B, &demand);
    }
    if (model->job.problem.beta != 1) {
        struct pm_demand demand = {};
        pm_gemm_demand_openblas_scaling(loops, &demand);
        pm_gemm_charge_demand(bill, PM_GEMM_UPDATE, &demand);
    }
}

static void price_diagonal(const struct pm_gemm_bill *bill)
{
    struct pm_demand demand = {};
    pm_gemm_demand_diagonal(bill->loops, &demand);
    pm_gemm_charge_demand(bill, PM_GEMM_DIAGONAL, &demand);
}

static void charge_overhead(const struct pm_gemm_bill *bill, enum pm_gemm_phase phase,
                            double seconds)
{
    struct pm_bottleneck why = { phase == PM_GEMM_CALL ? PM_LIMIT_OVERHEAD
                                                       : PM_LIMIT_SYNCHRONISATION,
                                 0 };
    pm_gemm_charge(bill, phase, seconds, why);
    pm_gemm_blame(bill, seconds, why);
}

/* A group or a crew meets among itself, which costs what a team of its size pays. */
static void price_meetings(const struct pm_gemm_bill *bill, unsigned threads, double barriers)
{
    const struct pm_team *team = &bill->loops->model->team;
    if (threads == 1)
        return;
    struct pm_team party = *team;
    party.threads = threads;
    if (threads <= team->cores_per_socket * team->threads_per_core && team->affinity != PM_SCATTER)
        party.sockets = 1;
    charge_overhead(bill, PM_GEMM_SYNCHRONISATION, barriers * pm_team_barrier_seconds(&party));
}

static void price_overheads(const struct pm_gemm_bill *bill)
{
    const struct pm_gemm_loops *loops = bill->loops;
    const struct pm_gemm_plan *plan = loops->plan;
    const struct pm_team *team = &loops->model->team;
    double panels = loops->jc_trips * loops->pc_trips * loops->model->job.products;
    double blocks = panels * loops->ic_trips;
    /* The others of a new team first read the call's arguments from the caller's cache. */
    double arguments_s =
        team->cores > 1
            ? argument_lines * pm_seconds(team->machine->interconnect.latency, team->clock_hz)
            : 0;
    charge_overhead(bill, PM_GEMM_SYNCHRONISATION, pm_team_fork_seconds(team) + arguments_s);
    if (plan->pack_b)
        price_meetings(bill, plan->ic_threads * plan->jr_threads,
                       (loops->model->job.solves ? 3 : 2) * panels - 1);
    if (plan->pack_a)
        price_meetings(bill, plan->jr_threads, 2 * blocks - 1);
    struct pm_demand demand = { .calls = 1, .integers = call_integers + blocks * block_integers };
    charge_overhead(bill, PM_GEMM_CALL, pm_cost_of(team, &demand).seconds);
}

static void price_blocks(const struct pm_gemm_bill *bill)
{
    if (bill->loops->plan->pack_a)
        price_packing(bill, PM_GEMM_A);
    if (bill->loops->plan->pack_b)
        price_packing(bill, PM_GEMM_B);
    pm_gemm_price_tiles(bill);
}

static void price_loops(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                        double times, struct pm_gemm_price *price)
{
    struct pm_gemm_loops loops;
    pm_gemm_loops_of(model, plan, &loops);
    struct pm_gemm_bill bill = { &loops, times, price };
    if (model->job.triangle != PM_GEMM_NONE)
        price_diagonal(&bill);
    if (model->openblas)
        price_openblas_passes(&bill);
    price_overheads(&bill);
    struct pm_gemm_cut rows[2], depths[2];
    unsigned row_cuts = pm_gemm_loops_cut_rows(&loops, rows),
             depth_cuts = pm_gemm_loops_cut_depth(&loops, depths);
    for (unsigned i = 0; i < row_cuts; i++) {
        for (unsigned j = 0; j < depth_cuts; j++) {
            pm_gemm_loops_focus(&loops, rows[i], depths[j]);
            bill.times = times * rows[i].share * depths[j].share;
            price_blocks(&bill);
        }
    }
}

/* Each halving leaves two triangles and a square between them, which symm uses twice. */
static void price_recursion(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                            struct pm_gemm_price *price)
{
    struct pm_gemm_model part = *model;
    struct pm_gemm_job leaf = model->job;
    double order = (double)pm_gemm_job_order(&leaf), triangles = 1;
    double uses = leaf.symmetric != PM_GEMM_NONE ? 2 : 1;
    while (!pm_gemm_job_is_leaf(&leaf, model->machine->caches[model->first_level].size_bytes)) {
        double half = order / (2 * triangles), whole = pm_ceil(half);
        leaf = pm_gemm_job_diagonal(&model->job, (int64_t)whole);
        part.job = pm_gemm_job_off_diagonal(&model->job, (int64_t)whole, (int64_t)whole);
        price_loops(&part, plan, uses * triangles * half * half / (whole * whole), price);
        triangles *= 2;
    }
    part.job = leaf;
    price_loops(&part, plan, triangles, price);
}

void pm_gemm_price_of(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                      enum pm_blocking blocking, struct pm_gemm_price *price)
{
    memset(price, 0, sizeof *price);
    if (blocking == PM_RECURSIVE)
        price_recursion(model, plan, price);
    else
        price_loops(model, plan, 1, price);
}

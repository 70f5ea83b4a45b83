/* The plan: split, tile and blocks by rule; packing and the size of the team by price. */
#include "blas/gemm/blocking.h"

/* Packed data does not care how the caller's is aligned, so an operand is packed unless reading it
 * in place saves this share of the call. */
static const double least_gain = 0.015;

/* The waits for an operand whose steps lie a stride apart can be longer than predicted by this
 * share, where those of packing are not. */
static const double doubt = 0.25;

/* In place is tried only where packing and its barriers take this share. A core that runs in order
 * stalls on every line in place, so it has much less to gain. */
static const double worth_trying = 0.022, worth_trying_in_order = 0.12;

/* With fewer tiles than this down a crew's rows, the shape of the last one matters. */
static const int64_t few_tiles = 4;

const char *pm_gemm_need_to_pack(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                                 enum pm_gemm_role operand)
{
    const struct pm_gemm_job *job = &model->job;
    if (pm_gemm_job_special(job) != PM_GEMM_NONE)
        return "only gemm has kernels that read in place";
    bool along_m = pm_gemm_along_m(model, plan);
    bool strided = operand == PM_GEMM_A ? along_m && job->problem.a.transposed
                                        : !along_m && !job->problem.b.transposed;
    return strided ? "the kernel loads vectors of it, and their elements are not adjacent"
                   : nullptr;
}

/* What the user has fixed; the rest is 0. */
struct request {
    struct pm_gemm_plan plan;
    enum pm_packing pack_a, pack_b;
    enum pm_blocking blocking;
};

static bool check_packing(const struct pm_gemm_model *model, const struct request *request,
                          const struct pm_gemm_plan *plan, struct pm_error *error)
{
    const char *a =
        request->pack_a == PM_PACK_NO ? pm_gemm_need_to_pack(model, plan, PM_GEMM_A) : nullptr;
    const char *b =
        request->pack_b == PM_PACK_NO ? pm_gemm_need_to_pack(model, plan, PM_GEMM_B) : nullptr;
    if (a || b)
        return pm_fail(error, PM_NOWHERE, "%s must be packed, as %s; use pack_%s=auto",
                       a ? "A" : "B", a ? a : b, a ? "a" : "b");
    return true;
}

static void try_in_place(const struct pm_gemm_model *model, const struct request *request,
                         enum pm_gemm_role operand, struct pm_gemm_plan *plan,
                         struct pm_gemm_price *price)
{
    bool is_a = operand == PM_GEMM_A;
    double share = model->machine->core.in_order ? worth_trying_in_order : worth_trying;
    double at_stake = price->phases[is_a ? PM_GEMM_PACK_A : PM_GEMM_PACK_B].seconds +
                      price->phases[PM_GEMM_SYNCHRONISATION].seconds;
    if ((is_a ? request->pack_a : request->pack_b) != PM_PACK_AUTO ||
        at_stake < share * price->seconds || pm_gemm_need_to_pack(model, plan, operand))
        return;
    struct pm_gemm_plan other = *plan;
    struct pm_gemm_price other_price;
    *(is_a ? &other.pack_a : &other.pack_b) = false;
    if (!is_a) { /* only B's packing bears on the blocks */
        other.kc = request->plan.kc, other.mc = request->plan.mc, other.nc = request->plan.nc;
        pm_gemm_blocks_derive(model, &other);
    }
    pm_gemm_price_of(model, &other, request->blocking, &other_price);
    bool strided = !pm_gemm_runs_along_k(is_a ? model->job.problem.a : model->job.problem.b, is_a);
    double doubt_s =
        strided * doubt * other_price.phases[is_a ? PM_GEMM_FETCH_A : PM_GEMM_FETCH_B].seconds;
    if (other_price.seconds + doubt_s < (1 - least_gain) * price->seconds)
        *plan = other, *price = other_price;
}

static double threads_of(const struct pm_gemm_plan *plan)
{
    return (double)plan->jc_threads * plan->ic_threads * plan->jr_threads;
}

static void leave_spare_threads(struct pm_gemm_model *model, const struct pm_gemm_plan *plan)
{
    if (threads_of(plan) > 0 && threads_of(plan) < model->team.threads)
        pm_gemm_model_narrow(model, (unsigned)threads_of(plan));
}

static bool plan_for_team(struct pm_gemm_model *model, const struct request *request,
                          struct pm_gemm_plan *plan, struct pm_gemm_price *price,
                          struct pm_error *error)
{
    const struct pm_gemm_problem *problem = &model->job.problem;
    *plan = request->plan;
    double m = (double)problem->m, n = (double)problem->n;
    if (!pm_gemm_tile_derive(model, m, n, plan, error) || !pm_gemm_split_derive(model, plan, error))
        return false;
    leave_spare_threads(model, plan);
    double rows = pm_ceil(m / plan->ic_threads);
    if (rows < m && rows < (double)(few_tiles * plan->mr)) {
        plan->mr = request->plan.mr, plan->nr = request->plan.nr;
        if (!pm_gemm_tile_derive(model, rows, n, plan, error))
            return false;
    }
    if (!check_packing(model, request, plan, error))
        return false;
    pm_gemm_blocks_derive(model, plan);
    pm_gemm_price_of(model, plan, request->blocking, price);
    try_in_place(model, request, PM_GEMM_B, plan, price);
    try_in_place(model, request, PM_GEMM_A, plan, price);
    return true;
}

/* One thread may win only if the team's work, done alone, takes less than the team's whole call. */
static bool may_win_alone(const struct pm_gemm_model *model, const struct pm_gemm_price *price)
{
    const struct pm_gemm_problem *problem = &model->job.problem;
    const struct pm_team *team = &model->team;
    double flops = (double)problem->m * (double)problem->n * (double)problem->k;
    return flops * team->cores < price->seconds * pm_team_peak_flops_per_s(team, model->real_bytes);
}

bool pm_gemm_choose(struct pm_gemm_model *model, const struct pm_workload *workload,
                    struct pm_gemm_plan *plan, struct pm_gemm_price *price, struct pm_error *error)
{
    if (pm_blas_is_openblas(workload)) {
        *plan = pm_openblas_plan(pm_openblas_for(model->machine, workload), workload,
                                 model->team.threads);
        leave_spare_threads(model, plan);
        pm_gemm_price_of(model, plan, PM_FLAT, price);
        return true;
    }
    struct request request = { pm_gemm_plan_of(workload),
                               (enum pm_packing)pm_choice(workload, PM_BLAS_PACK_A),
                               (enum pm_packing)pm_choice(workload, PM_BLAS_PACK_B),
                               (enum pm_blocking)pm_choice(workload, PM_BLAS_BLOCKING) };
    const struct pm_gemm_plan *given = &request.plan;
    leave_spare_threads(model, given);
    if (!plan_for_team(model, &request, plan, price, error))
        return false;
    if (model->team.threads == 1 || given->jc_threads > 1 || given->ic_threads > 1 ||
        given->jr_threads > 1 ||
        price->phases[PM_GEMM_SYNCHRONISATION].seconds < price->seconds / 4 ||
        !may_win_alone(model, price))
        return true;
    struct pm_gemm_model serial = *model;
    struct pm_gemm_plan serial_plan;
    struct pm_gemm_price serial_price;
    pm_gemm_model_narrow(&serial, 1);
    if (!plan_for_team(&serial, &request, &serial_plan, &serial_price, error))
        return false;
    if (serial_price.seconds < price->seconds)
        *model = serial, *plan = serial_plan, *price = serial_price;
    return true;
}

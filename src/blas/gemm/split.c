#include "blas/gemm/blocking.h"

/* Of a block, which is derived only after the split. */
static const double usual_depth = 300;

/* Splits are ranked by the busiest thread's multiply-adds and the elements that it moves. A shared
 * panel of B is packed in parts, taken back from its readers, and read by all. */
struct contest {
    const struct pm_gemm_model *model;
    const struct pm_gemm_plan *given;
    double row_unit, row_units, slivers;
    double moved;  /* multiply-adds in the time that one element takes from afar */
    double border; /* and in what a column waits for its borders, for each step */
    double rank;
    unsigned jc, ic, jr;
};

static void enter(struct contest *contest, unsigned jc, unsigned ic, unsigned jr)
{
    const struct pm_gemm_plan *given = contest->given;
    const struct pm_team *team = &contest->model->team;
    if ((given->jc_threads && given->jc_threads != jc) ||
        (given->ic_threads && given->ic_threads != ic))
        return;
    double rows = pm_ceil(contest->row_units / ic) * contest->row_unit;
    double columns = pm_min((double)contest->model->job.problem.n,
                            pm_ceil(contest->slivers / (jc * jr)) * (double)given->nr);
    double sockets =
        team->sockets > 1 ? pm_ceil((double)(ic * jr * team->sockets) / team->threads) : 1;
    double rank = rows * columns +
                  contest->moved * (rows / jr + columns * (ic > 1 ? 2.0 / ic + sockets / 2 : 1));
    if (ic > 1)
        rank += contest->border * columns;
    if (contest->rank == 0 || rank < contest->rank)
        contest->rank = rank, contest->jc = jc, contest->ic = ic, contest->jr = jr;
}

static void enter_crews(struct contest *contest, unsigned crews, unsigned jr)
{
    for (unsigned few = 1; few * few <= crews; few++) {
        if (crews % few != 0)
            continue;
        enter(contest, crews / few, few, jr);
        enter(contest, few, crews / few, jr);
    }
}

static bool has_large_factor(unsigned number)
{
    for (unsigned factor = 2; factor <= 5; factor++)
        while (number % factor == 0)
            number /= factor;
    return number > 1;
}

/* A count with a large prime in it has few splits, so a few crews fewer may do better. */
static void enter_crews_of(struct contest *contest, unsigned jr)
{
    const struct pm_gemm_plan *given = contest->given;
    unsigned threads = contest->model->team.threads, crews = threads / jr;
    if (crews * jr != threads)
        return;
    enter_crews(contest, crews, jr);
    bool open = given->jc_threads + given->ic_threads + given->jr_threads == 0;
    while (open && has_large_factor(crews) && crews * jr > threads - threads / 8)
        enter_crews(contest, --crews, jr);
}

/* The threads on one cache for A form a crew on one large block, unless the columns are too few. */
static void enter_all(struct contest *contest)
{
    const struct pm_gemm_model *model = contest->model;
    const struct pm_team *team = &model->team;
    const struct pm_gemm_plan *given = contest->given;
    double pairs = (double)given->jc_threads * given->ic_threads;
    unsigned sharers = team->sharers[model->block_level];
    if (given->jr_threads > 0) {
        enter_crews_of(contest, given->jr_threads);
    } else if (pairs > 0) {
        enter_crews_of(contest, (unsigned)pm_max(1, team->threads / pairs));
    } else {
        if (sharers > 1 && team->affinity != PM_SCATTER)
            enter_crews_of(contest, sharers);
        if (contest->rank == 0 || model->job.problem.n < 8 * given->nr * sharers)
            enter_crews_of(contest, 1);
    }
}

bool pm_gemm_split_derive(const struct pm_gemm_model *model, struct pm_gemm_plan *plan,
                          struct pm_error *error)
{
    const struct pm_team *team = &model->team;
    if (model->job.alias == PM_GEMM_A && model->job.triangle == PM_GEMM_B) {
        if (plan->jc_threads > 1)
            return pm_fail(error, PM_NOWHERE,
                           "with the triangle on the right, the columns depend on each other; "
                           "leave jc_threads at 1");
        plan->jc_threads = 1;
    }
    struct contest contest = { .model = model,
                               .given = plan,
                               .row_unit = (double)pm_gemm_row_unit(model, plan) };
    contest.row_units = pm_ceil((double)model->job.problem.m / contest.row_unit);
    contest.slivers = pm_ceil((double)model->job.problem.n / (double)plan->nr);
    if (team->threads > 1)
        contest.moved = pm_team_peak_flops_per_s(team, model->real_bytes) * model->element_bytes /
                        (model->parts * model->parts *
                         pm_team_bandwidth_bytes_per_s(team, model->machine->cache_count));
    contest.border = pm_gemm_border_cycles(model) * team->cycle_s *
                     pm_team_peak_flops_per_s(team, model->real_bytes) /
                     (2 * model->parts * model->parts * team->threads * (double)plan->nr *
                      pm_min((double)model->job.problem.k, usual_depth));
    enter_all(&contest);
    if (contest.rank == 0)
        return pm_fail(error, PM_NOWHERE,
                       "jc_threads, ic_threads and jr_threads cannot multiply to the %u threads; "
                       "change them, or set threads",
                       team->threads);
    plan->jc_threads = contest.jc, plan->ic_threads = contest.ic, plan->jr_threads = contest.jr;
    return true;
}

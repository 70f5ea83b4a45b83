/* OpenMP loops through the schedule simulator. One start of each, half way through the loops
 * around it, stands for all. */
#include "base/arithmetic.h"
#include "cost/cost.h"
#include "loops/predict/plan.h"
#include "loops/predict/sample.h"
#include "schedule/simulator.h"

#include <math.h>

enum { SEGMENTS = 64, STRATA = 4 };

/* The load is the share of the loop's statements, and linear within each segment. */
struct shared_loop {
    const struct pm_plan *plan;
    const struct pm_piece *loop;
    double count, segments;
    double before[SEGMENTS + 1];
};

struct total {
    double seconds, runs;
};

struct losses {
    double imbalance_seconds, dispatch_seconds, waiting_seconds;
    double *start_seconds; /* of each thread, after a `nowait`; otherwise nullptr */
    struct total *totals;  /* by the number of a loop */
    struct total longest_total;
    struct pm_played longest;
};

static double load_before(const struct shared_loop *shared, uint64_t iteration)
{
    double position = (double)iteration / shared->count * shared->segments;
    size_t segment = (size_t)pm_min(position, shared->segments - 1);
    const double *before = &shared->before[segment];
    return before[0] + (position - (double)segment) * (before[1] - before[0]);
}

static struct pm_effort effort_of(void *context, uint64_t first, uint64_t end)
{
    const struct shared_loop *shared = context;
    double work = load_before(shared, end) - load_before(shared, first);
    return (struct pm_effort){ work / shared->before[(size_t)shared->segments], work };
}

static double seconds_per_load(void *context, struct pm_crowd crowd)
{
    const struct shared_loop *shared = context;
    const struct pm_plan *plan = shared->plan;
    double seconds = 0;
    for (size_t i = 0; i < plan->kernel_count; i++)
        if (plan->kernels[i].piece->shared == shared->loop)
            seconds += pm_cost_thread_seconds(&plan->team, &plan->kernels[i].demand, crowd.siblings,
                                              crowd.cores);
    return seconds * plan->team.threads / shared->loop->runs;
}

/* False if the loop has nothing to do there. */
static bool weigh(struct shared_loop *shared)
{
    const struct pm_piece *piece = shared->loop;
    const struct pm_loop *loop = &piece->item->loop;
    int64_t indices[PM_MAX_DEPTH] = {};
    pm_sample_middle(piece->parent, indices);
    double trips = (double)pm_loop_trips(loop, indices);
    shared->segments = piece->shapes ? pm_min(trips, SEGMENTS) : pm_min(trips, 1);
    for (size_t i = 0; i < (size_t)shared->segments; i++) {
        int64_t at = (int64_t)(((double)i + 0.5) * trips / shared->segments);
        pm_loop_enter(piece->item, at, indices);
        shared->before[i + 1] =
            shared->before[i] +
            trips / shared->segments * pm_sample_statements(piece, indices, STRATA);
    }
    shared->count = trips;
    for (unsigned i = 1; i < loop->openmp.collapse && piece->body && piece->body->is_loop; i++) {
        piece = piece->body;
        shared->count *= pm_max(1, round(pm_piece_mean_trips(piece)));
    }
    return shared->before[(size_t)shared->segments] > 0;
}

static bool in_one_region(const struct pm_piece *a, const struct pm_piece *b)
{
    return a && b && a->shared == a && b->shared == b &&
           a->item->loop.openmp.region == b->item->loop.openmp.region;
}

/* The threads go on to the next loop as they finish: the first to do so ends this one. */
static bool hand_over(const struct pm_plan *plan, const struct pm_played *played, double runs,
                      struct losses *losses)
{
    losses->start_seconds = pm_arena_alloc(plan->arena, plan->team.threads, sizeof(double));
    double first = played->seconds;
    for (unsigned i = 0; i < plan->team.threads; i++)
        first = pm_min(first, played->threads[i].end_seconds);
    for (unsigned i = 0; i < plan->team.threads && losses->start_seconds; i++)
        losses->start_seconds[i] = played->threads[i].end_seconds - first;
    losses->imbalance_seconds -= runs * (played->seconds - first);
    return losses->start_seconds != nullptr;
}

/* The copies that swaps make of a loop count as one. */
static void note_longest(const struct pm_outline *outline, const struct pm_piece *loop,
                         const struct pm_played *played, struct losses *losses)
{
    size_t first = 0;
    while (outline->pieces[first]->item != loop->item)
        first++;
    struct total *total = &losses->totals[first];
    total->seconds += loop->runs * played->seconds;
    total->runs += loop->runs;
    if (total->seconds > losses->longest_total.seconds) {
        losses->longest_total = *total;
        losses->longest = *played;
    }
}

static bool play(const struct pm_plan *plan, const struct pm_piece *piece, struct losses *losses,
                 struct pm_error *error)
{
    const struct pm_team *team = &plan->team;
    if (!in_one_region(piece->previous, piece))
        losses->waiting_seconds += piece->runs * pm_team_fork_seconds(team);
    else if (!piece->previous->item->loop.openmp.nowait)
        losses->waiting_seconds += piece->runs * pm_team_barrier_seconds(team);
    struct shared_loop shared = { .plan = plan, .loop = piece };
    if (!weigh(&shared))
        return true;
    struct pm_loop_to_play loop = {
        .team = team,
        .schedule = pm_nest_schedule(plan->workload, &piece->item->loop),
        .iterations = { .count = (uint64_t)shared.count,
                        .sum = effort_of,
                        .uniform = !piece->shapes,
                        .context = &shared },
        .pace = { seconds_per_load, &shared },
        .start_seconds = losses->start_seconds,
    };
    struct pm_played played;
    if (!pm_loop_play(&loop, plan->arena, &played, error))
        return false;
    double even =
        seconds_per_load(&shared, (struct pm_crowd){ team->threads_per_core, team->cores }) /
        team->threads;
    losses->dispatch_seconds += piece->runs * played.dispatch_seconds;
    losses->imbalance_seconds += piece->runs * (played.seconds - played.dispatch_seconds - even);
    losses->start_seconds = nullptr;
    note_longest(&plan->outline, piece, &played, losses);
    if (!piece->item->loop.openmp.nowait || !in_one_region(piece, piece->next))
        return true;
    return hand_over(plan, &played, piece->runs, losses) || pm_fail_memory(error);
}

static void add_loss(struct pm_prediction *prediction, const char *name, double seconds,
                     enum pm_limit limit)
{
    if (seconds > 1e-6 * prediction->seconds)
        pm_prediction_add_phase(
            prediction,
            (struct pm_phase){ .name = name, .seconds = seconds, .bottleneck = { limit, 0 } });
}

/* Times are summed over the loop's starts. */
static void add_threads(const struct pm_plan *plan, const struct pm_played *played,
                        struct total total, struct pm_prediction *prediction)
{
    double runs = total.runs, stretch = total.seconds / played->seconds;
    pm_prediction_add_fact(prediction, "work", "statements in the longest OpenMP loop",
                           round(runs * played->effort.work));
    pm_prediction_add_fact(prediction, "imbalance", "busiest thread over the mean",
                           played->imbalance);
    pm_prediction_add_fact(prediction, "core_imbalance", "busiest core over the mean",
                           played->core_imbalance);
    for (unsigned i = 0; i < plan->team.threads && prediction->detail; i++) {
        const struct pm_played_thread *thread = &played->threads[i];
        pm_prediction_add_thread(
            prediction, (struct pm_thread_load){ .core = thread->core,
                                                 .end_seconds = stretch * thread->end_seconds,
                                                 .busy_seconds = stretch * thread->busy_seconds,
                                                 .work = runs * thread->effort.work });
    }
}

bool pm_plan_play_schedules(const struct pm_plan *plan, struct pm_prediction *prediction,
                            struct pm_error *error)
{
    struct losses losses = { .totals = pm_arena_alloc(plan->arena, plan->outline.piece_count,
                                                      sizeof(struct total)) };
    if (!losses.totals)
        return pm_fail_memory(error);
    for (size_t i = 0; i < plan->outline.piece_count; i++) {
        const struct pm_piece *piece = plan->outline.pieces[i];
        if (piece->shared == piece && piece->runs > 0 && !play(plan, piece, &losses, error))
            return false;
    }
    add_loss(prediction, "imbalance", losses.imbalance_seconds, PM_LIMIT_IMBALANCE);
    add_loss(prediction, "dispatch", losses.dispatch_seconds, PM_LIMIT_DISPATCH);
    add_loss(prediction, "sharing", pm_plan_sharing_seconds(plan), PM_LIMIT_INTERCONNECT);
    add_loss(prediction, "synchronisation", losses.waiting_seconds, PM_LIMIT_SYNCHRONISATION);
    if (losses.longest.threads)
        add_threads(plan, &losses.longest, losses.longest_total, prediction);
    return true;
}

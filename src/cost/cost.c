#include "cost/cost.h"

#include "base/arithmetic.h"
#include "cost/path.h"
#include "cost/walk.h"

#include <math.h>

static const double widest_knee = 0.4;

/* Queues form before a shared link is full, so its limit sets in gradually: the larger of the two
 * times is rounded off where the smaller comes within a share `knee` of it. One core gets its own
 * rate and a whole socket the sustained one, by their definitions, so the rounding fades as cores
 * join. */
static double saturate(const struct pm_team *team, double alone, double shared)
{
    double larger = pm_max(alone, shared), smaller = pm_min(alone, shared);
    if (smaller <= (1 - widest_knee) * larger || team->cores == 1)
        return larger;
    const struct pm_machine *machine = team->machine;
    double idle = 1 - (double)team->cores_per_socket / (machine->cores - machine->reserved_cores);
    double knee = widest_knee * pm_min(1, 1.5 * idle), near = smaller - (1 - knee) * larger;
    return near > 0 ? larger + near * near / (4 * knee * larger) : larger;
}

/* Lines from afar arrive unevenly and only so many can be asked for ahead, so work and supply hold
 * each other up where they take about as long: much if the lines are asked for in bursts (the
 * 2-norm of the times), and little in a steady stream from memory (the 4-norm). */
static double interleave(double work_s, const struct pm_data_time *data)
{
    if (data->steady_seconds + data->bursty_seconds <= 0)
        return work_s;
    double square = work_s * work_s + data->bursty_seconds * data->bursty_seconds;
    double steady = data->steady_seconds * data->steady_seconds;
    return sqrt(sqrt(square * square + steady * steady));
}

/* A chain clogs the window, so it does not look ahead to runs that start anew in memory. */
static double chain_and_runs(const struct pm_team *team, const struct pm_demand *demand,
                             const struct pm_data_time *data)
{
    if (demand->chain_cycles <= 0 || data->steady_seconds <= 0)
        return 0;
    double streamed = demand->flows[pm_first_level(team->machine) + 1].read[PM_STREAMED];
    double runs_s =
        streamed > 0 ? data->steady_seconds * pm_restarted_share(team, demand, streamed) : 0;
    double chain_s = demand->chain_cycles * team->cycle_s;
    return sqrt(chain_s * chain_s + runs_s * runs_s);
}

static struct pm_term overhead_of(const struct pm_team *team, const struct pm_demand *demand)
{
    double cycles = demand->serial_cycles + demand->calls * team->machine->core.call_cycles;
    double own = cycles * team->cycle_s, waiting = 0;
    if (demand->forks > 0)
        waiting += demand->forks * pm_team_fork_seconds(team);
    if (demand->barriers > 0)
        waiting += demand->barriers * pm_team_barrier_seconds(team);
    return (struct pm_term){ own + waiting,
                             { waiting > own ? PM_LIMIT_SYNCHRONISATION : PM_LIMIT_OVERHEAD, 0 } };
}

struct pm_cost pm_cost_of(const struct pm_team *team, const struct pm_demand *demand)
{
    struct pm_core_time core = pm_core_time_of(team, demand);
    struct pm_data_time data = pm_data_time_of(team, demand, &core);
    struct pm_term overhead = overhead_of(team, demand);

    struct pm_term time = core.units;
    pm_term_raise(&time, data.supply.seconds, data.supply.why.limit, data.supply.why.level);
    /* A thread's stalls add to its own time; its siblings fill them, up to the core's limits. */
    double busy = core.thread.seconds;
    struct pm_bottleneck why = core.thread.why;
    if (team->machine->core.in_order && data.supply.seconds > busy)
        busy = data.supply.seconds, why = data.supply.why;
    if (data.stalls.seconds > busy)
        why = data.stalls.why;
    pm_term_raise(&time, busy + data.stalls.seconds, why.limit, why.level);
    if (!team->machine->core.in_order)
        time.seconds = pm_max(time.seconds, pm_max(interleave(core.units.seconds, &data),
                                                   chain_and_runs(team, demand, &data)));
    if (data.shared.seconds > 0.95 * time.seconds)
        time.why = data.shared.why;
    time.seconds = saturate(team, time.seconds, data.shared.seconds);

    return (struct pm_cost){
        .seconds = time.seconds + overhead.seconds,
        .bottleneck = overhead.seconds > time.seconds ? overhead.why : time.why,
        .core_seconds = pm_max(core.units.seconds, core.thread.seconds),
        .data_seconds =
            pm_max(pm_max(data.supply.seconds, data.shared.seconds), data.stalls.seconds),
        .overhead_seconds = overhead.seconds,
    };
}

double pm_cost_thread_seconds(const struct pm_team *team, const struct pm_demand *demand,
                              unsigned siblings, unsigned cores)
{
    struct pm_team narrow = pm_team_narrow(team, siblings, cores);
    return pm_cost_of(&narrow, demand).seconds;
}

#include "cost/team.h"

#include "base/arithmetic.h"
#include "cost/path.h"

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static unsigned groups_of(unsigned count, unsigned size)
{
    return (count + size - 1) / size;
}

static unsigned socket_cores(const struct pm_machine *machine)
{
    return machine->cores - machine->reserved_cores;
}

double pm_turbo_clock_hz(const struct pm_machine *machine, unsigned active_cores)
{
    double all = machine->turbo.all_cores_hz > 0 ? machine->turbo.all_cores_hz : machine->clock_hz;
    double one = machine->turbo.one_core_hz > 0 ? machine->turbo.one_core_hz : all;
    unsigned cores = socket_cores(machine);
    if (active_cores <= 1)
        return one;
    if (active_cores >= cores)
        return all;
    return one + (all - one) * (active_cores - 1) / (cores - 1);
}

double pm_team_mean_clock_hz(const struct pm_team *team)
{
    unsigned missing = team->sockets * team->cores_per_socket - team->cores;
    if (missing == 0)
        return team->clock_hz;
    unsigned emptier = team->affinity == PM_SCATTER ? missing : 1;
    unsigned each = team->cores_per_socket - missing / emptier;
    double fullest_hz = pm_turbo_clock_hz(team->machine, team->cores_per_socket);
    double gain_hz = pm_turbo_clock_hz(team->machine, each) - fullest_hz;
    return fullest_hz + gain_hz * emptier * each / team->cores;
}

static void share_caches(struct pm_team *team)
{
    const struct pm_machine *machine = team->machine;
    unsigned fullest = team->cores_per_socket;
    unsigned full_sockets = team->cores / fullest, rest = team->cores % fullest;
    if (team->affinity == PM_SCATTER && rest > 0)
        full_sockets = team->cores % team->sockets, rest = fullest - 1;
    for (unsigned level = 0; level < machine->cache_count; level++) {
        unsigned shared_by = machine->caches[level].shared_by;
        unsigned cores = shared_by == 0 ? fullest : least(shared_by, fullest);
        team->sharing_cores[level] = cores;
        team->sharers[level] = least(cores * team->threads_per_core, team->threads);
        team->instances[level] = cores == 1
                                     ? team->cores
                                     : full_sockets * groups_of(fullest, cores) +
                                           (team->sockets - full_sockets) * groups_of(rest, cores);
    }
}

/* Derives all the rest from the counts of threads, cores and sockets. */
static void settle(struct pm_team *team)
{
    const struct pm_machine *machine = team->machine;
    team->threads_per_core = team->affinity == PM_COMPACT
                                 ? least(team->threads, team->threads_per_core)
                                 : groups_of(team->threads, team->cores);
    team->clock_hz = pm_turbo_clock_hz(machine, team->cores_per_socket);
    team->cycle_s = 1 / team->clock_hz;
    share_caches(team);
    pm_paths_derive(team);
}

static void spread(struct pm_team *team, unsigned sockets)
{
    team->sockets = least(sockets, team->cores);
    team->cores_per_socket = groups_of(team->cores, team->sockets);
}

bool pm_team_form(const struct pm_machine *machine, unsigned threads, enum pm_affinity affinity,
                  enum pm_numa numa, struct pm_team *team, struct pm_error *error)
{
    if (threads > pm_machine_threads(machine))
        return pm_fail(
            error, PM_NOWHERE,
            "threads is %u, but %s has %u (%u cores with %u each); use at most that many", threads,
            machine->name ? machine->name : "the machine", pm_machine_threads(machine),
            pm_machine_cores(machine), machine->threads);
    team->machine = machine;
    team->affinity = affinity;
    team->numa = numa;
    team->threads = threads;
    team->threads_per_core = machine->threads;
    team->cores = affinity == PM_COMPACT ? groups_of(threads, machine->threads)
                                         : least(threads, pm_machine_cores(machine));
    if (affinity == PM_SCATTER) {
        spread(team, machine->sockets);
    } else {
        team->sockets = groups_of(team->cores, socket_cores(machine));
        team->cores_per_socket = least(team->cores, socket_cores(machine));
    }
    settle(team);
    return true;
}

struct pm_team pm_team_narrow(const struct pm_team *team, unsigned siblings, unsigned cores)
{
    struct pm_team narrow = *team;
    narrow.threads = siblings * cores;
    narrow.threads_per_core = siblings;
    narrow.cores = cores;
    if (cores != team->cores) {
        narrow.cores_per_socket = groups_of(cores * team->cores_per_socket, team->cores);
        if (team->affinity == PM_SCATTER)
            spread(&narrow, team->sockets);
        else
            narrow.sockets = groups_of(cores, narrow.cores_per_socket);
    }
    settle(&narrow);
    return narrow;
}

unsigned pm_team_core_of(const struct pm_team *team, unsigned thread)
{
    const struct pm_machine *machine = team->machine;
    if (team->affinity == PM_COMPACT)
        return thread / machine->threads;
    if (team->affinity == PM_SCATTER) {
        unsigned slot = thread % pm_machine_cores(machine);
        return slot % machine->sockets * socket_cores(machine) + slot / machine->sockets;
    }
    unsigned each = team->threads / team->cores, fuller = team->threads % team->cores;
    unsigned on_fuller = fuller * (each + 1);
    return thread < on_fuller ? thread / (each + 1) : fuller + (thread - on_fuller) / each;
}

unsigned pm_team_socket_of(const struct pm_team *team, unsigned thread)
{
    return pm_team_core_of(team, thread) / socket_cores(team->machine);
}

unsigned pm_full_threads(const struct pm_machine *machine)
{
    return machine->core.in_order ? pm_machine_threads(machine) : pm_machine_cores(machine);
}

double pm_team_peak_flops_per_s(const struct pm_team *team, unsigned element_bytes)
{
    const struct pm_vector *vector = &team->machine->vector;
    double fused = pm_min(vector->fma_pipes, vector->pipes);
    double apart = pm_min(pm_vector_arithmetic_pipes(vector),
                          2 * pm_min(vector->add_pipes, vector->multiply_pipes));
    return pm_max(2 * fused, apart) * pm_vector_lanes(team->machine, element_bytes) * team->cores *
           pm_team_mean_clock_hz(team);
}

/* A tree of threads takes one more step each time that the team doubles. */
static double tree_seconds(const struct pm_team *team, struct pm_quantity of_two)
{
    if (team->threads < 2)
        return 0;
    unsigned doublings = 31 - (unsigned)__builtin_clz(team->threads - 1);
    const struct pm_machine *machine = team->machine;
    double seconds = pm_seconds(of_two, team->clock_hz) +
                     doublings * pm_seconds(machine->openmp.doubling, team->clock_hz);
    if (team->sockets > 1) /* once to gather and once to release */
        seconds += 2 * pm_seconds(machine->interconnect.socket_latency, team->clock_hz);
    return seconds;
}

double pm_team_fork_seconds(const struct pm_team *team)
{
    return tree_seconds(team, team->machine->openmp.fork);
}

double pm_team_barrier_seconds(const struct pm_team *team)
{
    return tree_seconds(team, team->machine->openmp.barrier);
}

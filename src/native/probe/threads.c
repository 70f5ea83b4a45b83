/* The probe's step for what threads cost each other: the clock with all cores busy, OpenMP's fork
 * and barrier, and the way from one core's cache to another's. */
#include "native/measure/clock.h"
#include "native/measure/reference.h"
#include "native/probe/peak.h"
#include "native/probe/run.h"

#include <math.h>

struct team {
    unsigned threads;
    struct pm_peak_loop peak;
};

static void forks(void *state, uint64_t calls)
{
    const struct team *team = state;
    for (uint64_t call = 0; call < calls; call++) {
#pragma omp parallel num_threads(team->threads)
        pm_keep(team);
    }
}

static void barriers(void *state, uint64_t calls)
{
    const struct team *team = state;
#pragma omp parallel num_threads(team->threads)
    for (uint64_t call = 0; call < calls; call++) {
#pragma omp barrier
    }
}

static void chains(void *state, uint64_t calls)
{
    const struct team *team = state;
#pragma omp parallel num_threads(team->threads)
    pm_clock_chain(nullptr, calls);
}

static void peaks(void *state, uint64_t calls)
{
    const struct team *team = state;
#pragma omp parallel num_threads(team->threads)
    team->peak.loop(nullptr, calls);
}

static bool hops(void *state, uint64_t calls, double *seconds, struct pm_error *error)
{
    (void)state, (void)error;
    *seconds = (double)calls * pm_reference_hop_s(2, (calls + 31) / 32);
    return true;
}

enum { FORK, BARRIER, WIDE_FORK, WIDE_BARRIER, NEAR, FAR, PAIR_SUBJECTS };

static struct pm_quantity in_seconds(double seconds)
{
    return (struct pm_quantity){ .number = pm_probe_round(seconds * 1e9) / 1e9 };
}

static void fill_openmp(struct pm_probe *probe, const struct pm_subject *subjects, unsigned cores)
{
    struct pm_openmp *openmp = &probe->machine.openmp;
    double fork = subjects[FORK].timing.seconds, barrier = subjects[BARRIER].timing.seconds;
    openmp->fork = in_seconds(fork);
    openmp->barrier = in_seconds(barrier);
    pm_probe_cite(probe, "openmp", "measured: empty regions and barriers");
    if (cores > 2) {
        double added = subjects[WIDE_FORK].timing.seconds - fork +
                       subjects[WIDE_BARRIER].timing.seconds - barrier;
        openmp->doubling = in_seconds(fmax(0, added / 2) / log2(cores / 2.0));
    } else {
        openmp->doubling = openmp->barrier;
        pm_probe_cite(probe, "openmp.doubling", "estimate: one more barrier of two, as in a tree");
    }
}

static bool time_pairs(struct pm_probe *probe, unsigned cores, struct pm_error *error)
{
    struct team pair = { .threads = 2 }, all = { .threads = cores };
    struct pm_subject subjects[PAIR_SUBJECTS] = {
        [FORK] = { .loop = forks, .state = &pair, .threads = 2 },
        [BARRIER] = { .loop = barriers, .state = &pair, .threads = 2 },
        [WIDE_FORK] = { .loop = forks, .state = &all, .threads = cores },
        [WIDE_BARRIER] = { .loop = barriers, .state = &all, .threads = cores },
        [NEAR] = { .run = hops, .threads = 2 },
        [FAR] = { .run = hops, .threads = 2, .affinity = PM_SCATTER },
    };
    struct pm_machine *machine = &probe->machine;
    if (!pm_probe_time(probe, subjects, machine->sockets > 1 ? FAR + 1 : FAR, 0.5, 0, error))
        return false;
    fill_openmp(probe, subjects, cores);
    double near = subjects[NEAR].timing.seconds, far = subjects[FAR].timing.seconds;
    probe->run->hop_seconds = near;
    machine->interconnect.latency = in_seconds(near);
    machine->interconnect.socket_latency = in_seconds(fmax(0, far - near));
    pm_probe_cite(probe, "interconnect", "measured: a line passed between two cores");
    return true;
}

/* Samples are long, to give the clock time to follow the load. */
static bool time_scaling(struct pm_probe *probe, unsigned cores, struct pm_error *error)
{
    struct team one = { .threads = 1, .peak = pm_peak_loop_of(probe->isa) };
    struct team all = { .threads = cores, .peak = one.peak };
    struct pm_subject subjects[] = { { .loop = chains, .state = &one },
                                     { .loop = chains, .state = &all, .threads = cores },
                                     { .loop = peaks, .state = &one },
                                     { .loop = peaks, .state = &all, .threads = cores } };
    if (!pm_probe_time(probe, subjects, PM_COUNT(subjects), 0.5, 1e-3, error))
        return false;
    double clock_share = subjects[0].timing.seconds / subjects[1].timing.seconds;
    double peak_share = subjects[2].timing.seconds / subjects[3].timing.seconds;
    probe->run->all_cores_share = clock_share;
    pm_probe_settle_clock(probe);
    /* Virtual CPUs that lie on the two threads of one core crowd each other for as long. */
    bool crowded = subjects[3].timing.crowded;
    probe->run->moved |= crowded && peak_share < 0.6 * clock_share;
    if (peak_share < 0.9 * clock_share && !crowded)
        pm_probe_warn(probe,
                      "with all cores busy each reaches only %.0f%% of the peak that its clock "
                      "allows: they share units or power, and predictions for many threads will "
                      "be too fast",
                      100 * peak_share / clock_share);
    return true;
}

bool pm_probe_threads(struct pm_probe *probe, struct pm_error *error)
{
    unsigned cores = pm_machine_cores(&probe->machine);
    if (pm_machine_threads(&probe->machine) < 2)
        return true;
    return time_pairs(probe, cores < 2 ? 2 : cores, error) &&
           (cores < 2 || time_scaling(probe, cores, error));
}

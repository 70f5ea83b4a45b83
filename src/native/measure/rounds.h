/* Timing on a shared computer: subjects take turns in rounds, a reference kernel runs between
 * them, and the quiet end of each subject's samples counts. See docs/validate.md. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "cost/team.h"

#include <stddef.h>
#include <stdint.h>

struct pm_timing {
    double seconds;   /* of one call */
    double cycles;    /* of one call, at the clock that ran beside each sample */
    double clock_hz;  /* the quiet end of those clocks */
    double noise;     /* the share by which a repeat may differ */
    double halves[2]; /* `seconds` from the even rounds alone, and from the odd */
    bool moved;       /* the cores were not as far apart as `hop_seconds` says */
    bool crowded;     /* in no round did the team have its cores to itself */
    unsigned samples;
    uint64_t calls; /* in one sample */
};

/* Something to time. In each round its team is pinned and it is called until the caches have
 * settled. If `cold`, its data is instead pushed out of the caches, with `calls` then 1. */
struct pm_subject {
    /* One of these. Both make `calls` calls in a row, on the main thread, and open their own
     * parallel regions. `run` can fail and says how long the calls took, so it may leave out
     * set-up or ask another process. */
    void (*loop)(void *state, uint64_t calls);
    bool (*run)(void *state, uint64_t calls, double *seconds, struct pm_error *error);
    void *state;
    unsigned threads; /* 0 means 1 */
    enum pm_affinity affinity;
    bool cold;
    bool far;   /* see pm_is_far; it then runs for longer at a time */
    bool brief; /* of less interest: it gets a quarter of the time, and half of the rounds */
    struct pm_timing timing; /* filled in */
};

/* Do so many bytes for each thread lie beyond a core's own caches? */
static inline bool pm_is_far(const struct pm_machine *machine, double bytes)
{
    return bytes > (double)machine->caches[machine->cache_count > 1].size_bytes;
}

struct pm_rounds {
    double seconds;        /* to spend in all; or half as much more for `least_rounds` quiet ones */
    double sample_seconds; /* calls are repeated to last this long; 0 means 0.5 ms */
    unsigned least_rounds; /* 0 means 4 */
    double hop_seconds;    /* expected between the first two cores; 0: the least that is seen */
    double adds_per_cycle; /* expected of a core without a neighbour; 0: the most that is seen */
    struct pm_progress progress;
    const char *doing;
    double first_share, last_share; /* of the progress */
    /* Filled in, from the reference kernels: */
    double clock_hz;
    double stolen; /* the share of a CPU's time that went to other programs */
    bool busy;     /* so much that no timing here can be trusted */
};

/* Leaves the main thread unpinned. */
bool pm_rounds_run(struct pm_rounds *rounds, struct pm_subject *subjects, size_t count,
                   struct pm_error *error);

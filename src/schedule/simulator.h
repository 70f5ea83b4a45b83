/* Plays one OpenMP loop on a team: who gets which iterations, and when each thread ends.
 * docs/schedules.md gives the rules. */
#pragma once

#include "base/arena.h"
#include "cost/team.h"
#include "schedule/schedule.h"

/* `load` takes time, in any unit that `seconds_per_load` knows. `work` is only added up. */
struct pm_effort {
    double load, work;
};

enum { PM_MAX_EACH = 4096 };

/* What iterations cost. They count from 0. Set `sum` or `each`; neither need store them all. */
struct pm_iterations {
    uint64_t count;
    /* The total of the iterations from `first` up to, but not including, `end`. */
    struct pm_effort (*sum)(void *context, uint64_t first, uint64_t end);
    /* For costs without a quick sum: those of `count` iterations from `first`, one by one.
     * `count` is at most PM_MAX_EACH. An iteration that is stolen may be asked for twice. */
    bool (*each)(void *context, uint64_t first, size_t count, struct pm_effort *efforts,
                 struct pm_error *error);
    bool uniform; /* all cost the same, so that a static deal need not visit its chunks */
    void *context;
};

/* Who is still working, as one thread sees it. Each count includes that thread, or its core. */
struct pm_crowd {
    unsigned siblings; /* threads on its core */
    unsigned cores;    /* of the team, were all its sockets as busy as this thread's */
};

struct pm_pace {
    /* Of one thread, at the clock of that many cores. Asked about once for each crowd. */
    double (*seconds_per_load)(void *context, struct pm_crowd crowd);
    void *context;
};

struct pm_loop_to_play {
    const struct pm_team *team;
    struct pm_schedule schedule;
    struct pm_iterations iterations;
    struct pm_pace pace;
    /* Optional: when each thread reaches the loop, as after a `nowait`. nullptr is 0 for all. */
    const double *start_seconds;
};

struct pm_played_thread {
    unsigned core;
    uint64_t chunks;
    struct pm_effort effort;
    double end_seconds;      /* when it reaches the barrier */
    double busy_seconds;     /* in iterations */
    double dispatch_seconds; /* asking for chunks, and waiting for the counter */
};

/* Fork and barrier are not included. The three parts sum to `seconds`. */
struct pm_played {
    double seconds;          /* until the last thread ends */
    double balanced_seconds; /* the same load, spread so that all end together */
    double dispatch_seconds, imbalance_seconds;
    struct pm_effort effort;
    uint64_t chunks;
    double imbalance, core_imbalance; /* the most work over the mean; 1 without work */
    struct pm_played_thread *threads; /* one for each of the team, in `arena` */
};

/* Takes about 30 ns for each chunk, and refuses more than PM_MAX_CHUNKS of them. */
#define PM_MAX_CHUNKS 2e9
bool pm_loop_play(const struct pm_loop_to_play *loop, struct pm_arena *arena,
                  struct pm_played *played, struct pm_error *error);

/* Running a workload on this computer. A runner opens a job; the job is checked, timed in rounds
 * with others, profiled, and closed by freeing its arena. Everything is called on the main thread.
 * Several jobs are open at once. */
#pragma once

#include "native/isa/isa.h"
#include "native/measure/rounds.h"
#include "workload/prediction.h"

/* Texts are nullptr unless the user gave them. */
struct pm_run_options {
    const struct pm_isa *isa; /* never nullptr */
    const char *library;      /* --library LIB */
    const char *kernel;       /* --kernel LIB:SYMBOL */
    const char *compiler;     /* --cc */
    const char *flags;        /* --cflags */
};

/* Where the time of one call went. */
struct pm_profile {
    unsigned phase_count;
    struct {
        const char *name; /* static; the prediction's name, or several of them joined by " + " */
        double seconds;
    } phases[PM_MAX_PHASES];
    double *thread_seconds; /* room for the job's threads, zeroed: how long each one worked */
};

struct pm_job {
    /* `run` or `loop`, and `state`, are the runner's to set. `threads`, `affinity` and `cold`
     * arrive set from the workload. Repeated calls must not drift into denormals or infinities. */
    struct pm_subject subject;
    /* Called once, before any timing, with the team pinned. A wrong result is a failure with the
     * status PM_CHECK_FAILED and a message that says what differs; it may come from `open` and
     * `run` too, as when a child process crashes. Any other status ends the command. */
    bool (*check)(void *state, struct pm_error *error);
    /* Optional. One call with timers inside, with the team pinned and the data warm or cold. */
    bool (*profile)(void *state, struct pm_profile *profile, struct pm_error *error);
    const char *ran; /* "native GEMM, avx512, 24 x 8 tile", or a library's path and kernel */
    double bytes;    /* memory that the open job holds, a child process's too */
    /* These arrive as the prediction's. A job that runs only a part, as --kernel does, sets them
     * for what one of its calls does. */
    double predicted_seconds, ceiling_seconds, flops;
};

struct pm_runner {
    bool (*accepts)(const struct pm_workload *workload, const struct pm_run_options *options);
    /* The team is pinned, for first touches. `prediction` has its detail; it, `node` and `options`
     * outlive the job. What the job holds goes in `arena` (see pm_arena_adopt), on failure too. */
    bool (*open)(const struct pm_node *node, const struct pm_prediction *prediction,
                 const struct pm_run_options *options, struct pm_arena *arena, struct pm_job *job,
                 struct pm_error *error);
};

/* The table, in the order in which it is asked. With --kernel only the first is asked, and with
 * --library only the last. */
extern const struct pm_runner pm_runner_kernel, pm_runner_gemm, pm_runner_stream,
    pm_runner_parallel, pm_runner_nest, pm_runner_library;

/* Opens and checks a job with the first runner that accepts the prediction's workload. */
bool pm_job_open(const struct pm_node *node, const struct pm_prediction *prediction,
                 const struct pm_run_options *options, struct pm_arena *arena, struct pm_job *job,
                 struct pm_error *error);

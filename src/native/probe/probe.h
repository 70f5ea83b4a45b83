/* Measuring this computer into a machine description, step by step. See docs/probe.md. */
#pragma once

#include "machine/figure.h"
#include "native/isa/isa.h"
#include "native/measure/rounds.h"

/* Raise it when a step changes what it measures: `host` is then probed again. */
enum { PM_PROBE_VERSION = 6 };

enum { PM_MAX_STAIRS = 128, PM_MAX_PROBE_WARNINGS = 16 };

/* One core on a working set of one size. */
struct pm_stair {
    double size_bytes, latency_seconds, bytes_per_second;
};

struct pm_probe {
    /* From the caller: */
    const struct pm_isa *isa;
    bool quick;
    double peak_flops_per_s; /* of one core, if the user gave it; or 0 */
    struct pm_arena *arena;  /* holds the result's strings; a step keeps buffers in its own */
    struct pm_progress progress;
    /* The result: */
    struct pm_machine machine;
    size_t stair_count, warning_count;
    struct pm_stair stairs[PM_MAX_STAIRS];
    const char *warnings[PM_MAX_PROBE_WARNINGS];
    double noise; /* the median over everything timed */

    /* For the step that is running: */
    double step_seconds; /* what it may take, set-up included */
    struct pm_probe_run *run;
};

/* Runs every step. On a busy computer it fails with PM_TOO_NOISY. */
bool pm_probe_run(struct pm_probe *probe, struct pm_error *error);

/* Brings `probe->machine`, an earlier result for this computer, up to date with what changes on a
 * shared one: the clock, the last cache, memory, and all that is measured on several cores. */
bool pm_probe_update(struct pm_probe *probe, struct pm_error *error);

/* The steps, in order. Each fills its figures of `probe->machine` and finds the earlier ones there,
 * beginning with the sockets, cores, threads, memory capacity, and each cache's size, ways, line
 * and sharing. */
bool pm_probe_core(struct pm_probe *probe, struct pm_error *error);
bool pm_probe_divider(struct pm_probe *probe, struct pm_error *error);
bool pm_probe_memory(struct pm_probe *probe, struct pm_error *error);
bool pm_probe_memory_again(struct pm_probe *probe, struct pm_error *error); /* only in an update */
bool pm_probe_threads(struct pm_probe *probe, struct pm_error *error);
bool pm_probe_dispatch(struct pm_probe *probe, struct pm_error *error);
bool pm_probe_sharing(struct pm_probe *probe, struct pm_error *error);

/* Times subjects in interleaved rounds for `share` of the step's seconds, with progress. Fails
 * with PM_TOO_NOISY on a busy computer. `sample_seconds` is as in struct pm_rounds. */
bool pm_probe_time(struct pm_probe *probe, struct pm_subject *subjects, size_t count, double share,
                   double sample_seconds, struct pm_error *error);

/* One call of a subject of the latest pm_probe_time, in cycles of the clock as it ran then. */
double pm_probe_cycles(const struct pm_probe *probe, const struct pm_subject *subject);

/* Says how a figure, or a group such as "L2", was obtained: "measured: a chain of loads". */
void pm_probe_cite(struct pm_probe *probe, const char *figure, const char *source);

/* Something that the user should know, such as a figure that could not be measured. */
void pm_probe_warn(struct pm_probe *probe, const char *format, ...) PM_PRINTF(2, 3);

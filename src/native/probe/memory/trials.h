/* Timing the loops of kernels.h, many at once in interleaved rounds. */
#pragma once

#include "native/probe/memory/kernels.h"
#include "native/probe/memory/steps.h"

enum { PM_MAX_TRIALS = 2 * PM_MAX_POINTS + 64 };

struct pm_move_trial {
    pm_move *move; /* or: */
    pm_patterned_move *patterned;
    size_t pattern;
    char *memory;
    size_t bytes, spacing_bytes, moved_bytes; /* of each thread */
    unsigned threads;
    double *s_per_byte;
    double weight; /* in the mean of the trials that share it; 0: the least of them counts */
};

struct pm_trials {
    const struct pm_memory_probe *run;
    size_t count;
    struct pm_move_trial trials[PM_MAX_TRIALS];
    struct pm_subject subjects[PM_MAX_TRIALS];
};

/* `bytes` is for all the threads together. */
struct pm_move_trial *pm_trials_add(struct pm_trials *list, pm_move *move, double bytes,
                                    unsigned threads, double *s_per_byte);

/* Over the whole buffer. */
void pm_trials_add_pattern(struct pm_trials *list, pm_patterned_move *move, size_t pattern,
                           unsigned threads, double *s_per_byte);

/* Takes `share` of the step, and fills each `s_per_byte`. */
bool pm_trials_time(struct pm_trials *list, double share, struct pm_error *error);

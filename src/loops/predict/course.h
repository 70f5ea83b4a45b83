/* The order in which a reference meets new lines, which decides what prefetchers make of them. */
#pragma once

#include "loops/predict/plan.h"

/* `rows` runs of consecutive bytes, a stride apart. */
struct pm_course {
    double run_bytes, stride_bytes, rows;
    double abreast; /* runs that one loop walks side by side, an element of each in turn; or 1 */
    bool innermost; /* the kernel's own loop goes from run to run */
};

struct pm_course pm_course_of(const struct pm_plan *plan, const struct pm_reference *reference);

/* What prefetchers take past the end of long runs, over the runs themselves, if nothing uses it. */
double pm_course_overshoot(const struct pm_plan *plan, struct pm_course course,
                           const struct pm_reuse *reuse);

/* Of a reuse down a column that L1 would lose, the share that asks for its line again. */
double pm_course_refetched_share(struct pm_gap gap, const struct pm_kernel *kernel);

/* For a course that is no stream: notes in the kernel how the misses in `flows` bunch and crowd.
 * False without memory. */
bool pm_course_note_walk(struct pm_gap gap, struct pm_course course, const struct pm_flow *flows,
                         struct pm_kernel *kernel);

/* Once all are noted, adds to the demand what the misses of L1 take besides their links. */
void pm_kernel_settle_misses(struct pm_kernel *kernel);

/* Loops that each wait for one property of the core. They take no state. */
#pragma once

#include <stdint.h>

enum pm_scalar_loop {
    PM_LOOP_INTEGERS,
    PM_LOOP_LOADS,  /* of doubles */
    PM_LOOP_STORES, /* of doubles */
    PM_LOOP_INTEGER_MIX,
    PM_LOOP_VECTOR_MIX,
    PM_LOOP_FORWARDS,
    PM_LOOP_STEADY_BRANCHES,
    PM_LOOP_RANDOM_BRANCHES,
    PM_LOOP_CALLS,
    PM_LOOP_MATH,
    PM_SCALAR_LOOPS
};

struct pm_scalar_loop_row {
    void (*loop)(void *state, uint64_t calls);
    double operations; /* in one call */
};

extern const struct pm_scalar_loop_row pm_scalar_loops[PM_SCALAR_LOOPS];

/* Each call takes the same random branches: as many as the uint64_t at `count`, a multiple of 64.
 */
void pm_repeat_branches(void *count, uint64_t calls);

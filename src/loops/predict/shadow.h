/* The elements that a reference touches while one loop runs through a window of its iterations,
 * with the loops outside it standing still: the shadow of that part of the iteration space. */
#pragma once

#include "loops/predict/outline.h"

/* The terms of an inequality are the loop indices, then these. */
enum {
    PM_TERM_LEAST = PM_MAX_DEPTH, /* the ends of the window */
    PM_TERM_MOST,
    PM_TERM_SUBSCRIPTS, /* less their constants */
    PM_TERM_ONE = PM_TERM_SUBSCRIPTS + PM_MAX_RANK,
    PM_TERMS
};

/* The sum of the terms, each times its factor, is at least 0. */
struct pm_inequality {
    double factors[PM_TERMS];
};

/* Inequalities from ends[k] up to ends[k + 1] bound subscript k, given the ones before it; its
 * factor in them is 1 or -1. Those before ends[0] say whether anything is touched. */
struct pm_shadow {
    struct pm_inequality *inequalities;
    unsigned ends[PM_MAX_RANK + 1];
    int64_t steps[2][PM_MAX_RANK]; /* between subscripts, in one iteration and in several */
    int64_t aligned_bytes;         /* wherever the window is, rows lie alike within so many bytes */
};

/* The window is on the loop at depth `level` - 1; at level 0 it is the whole nest. The result is
 * kept with the reference's leader. nullptr without memory. */
const struct pm_shadow *pm_shadow_of(const struct pm_outline *outline,
                                     const struct pm_reference *reference, unsigned level);

enum { PM_MAX_INEQUALITIES = 96 };

struct pm_system {
    unsigned count;
    struct pm_inequality inequalities[PM_MAX_INEQUALITIES];
};

/* Of two that are parallel the tighter stays. A full system drops the rest, and so only widens. */
void pm_system_add(struct pm_system *system, struct pm_inequality inequality);

/* Adds what the bounds and static guards say about the indices inside `block`, but for the first
 * `level` loops and the guards outside them. A guard that is not convex is left out, and such a
 * bound takes the form that it has half way through. */
void pm_system_add_domain(struct pm_system *system, const struct pm_piece *block, unsigned level);

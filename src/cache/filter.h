/* One instance of a textbook cache, as a filter from the requests of one level to those of the
 * next. Private to plain.c and filter.c. */
#pragma once

#include "cache/layout.h"
#include "cache/recency.h"

/* A line's tag is its number over the number of sets. A payload is the array, doubled, plus
 * PM_DIRTY for a dirty line or a write. */
enum { PM_DIRTY = 1, PM_MOST_FILTER_WAYS = 32 };

/* The nearest level takes this many lines at a time, and each level may double them. */
enum { PM_FILTER_ROUND = 256, PM_FILTER_LOOK_AHEAD = 16 };

/* Each request is a set and the entry that is wanted there. Both arrays have
 * PM_FILTER_LOOK_AHEAD places to spare. */
struct pm_requests {
    uint64_t *sets, *entries;
};

/* What the instances of a level share. */
struct pm_stage {
    uint64_t misses[2 * PM_MAX_ARRAYS], writebacks[2 * PM_MAX_ARRAYS]; /* by payload */
    struct pm_requests in, out;
};

struct pm_filter {
    uint64_t *entries; /* set after set, each padded to whole vectors */
    uint64_t set_count;
    unsigned ways, line_bits;
    bool far;           /* the entries are too many to stay near this computer's core */
    bool vectors;       /* the CPU has them */
    bool often_missing; /* in the last round */
    struct pm_stage *stage;
    struct pm_filter *outer; /* nullptr before memory; its stage's `in` is this one's `out` */
};

/* Where a set starts in `entries`. A gap after every 32 far sets keeps a walk with a large stride
 * from crowding this computer's own cache. */
PM_INLINE size_t pm_filter_offset(unsigned ways, bool far, uint64_t set)
{
    size_t vectors = ((size_t)ways + PM_ENTRY_LANES - 1) / PM_ENTRY_LANES;
    return (set * vectors + (far ? set / 32 : 0)) * PM_ENTRY_LANES;
}

/* Stops at the first access that is neither a read nor a write, and returns how many it took. */
size_t pm_filter_feed(struct pm_filter *filter, struct pm_batch batch);

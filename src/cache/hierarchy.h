/* Caches with any policies, one access after another. */
#pragma once

#include "cache/layout.h"

/* By the machine's level and by array. Reads, writes and bytes of the nearest simulated level do
 * not depend on what it holds, and are counted elsewhere. */
struct pm_tally {
    struct pm_level_counts levels[PM_MAX_LEVELS][PM_MAX_ARRAYS];
    struct pm_miss_causes causes[PM_MAX_CACHES];
    bool warming; /* what reaches memory is not passed on */
};

/* Borrows `layout` and `tally`. nullptr when memory runs out. */
struct pm_hierarchy *pm_hierarchy_create(const struct pm_cache_layout *layout,
                                         struct pm_tally *tally, struct pm_arena *arena);

bool pm_hierarchy_feed(struct pm_hierarchy *hierarchy, struct pm_batch batch,
                       struct pm_error *error);

/* Makes a line the newest of its set, which has room for it, and counts nothing. */
void pm_hierarchy_preload(struct pm_hierarchy *hierarchy, unsigned instance, uint64_t line,
                          uint16_t array, bool dirty);

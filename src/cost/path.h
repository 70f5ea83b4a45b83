/* The way from each level to a core, and how the cores of a team contend for it. */
#pragma once

#include "cost/team.h"

/* Fills in `paths`, `prefetchers` and `remote_share` from the rest of the team. */
void pm_paths_derive(struct pm_team *team);

/* The time of one byte at `rate`; 0 where the machine sets no limit. */
static inline double pm_s_per_byte(const struct pm_team *team, struct pm_quantity rate)
{
    if (rate.number <= 0)
        return 0;
    return (rate.in_cycles ? team->cycle_s : 1) / rate.number;
}

static inline double pm_team_seconds(const struct pm_team *team, struct pm_quantity duration)
{
    return duration.in_cycles ? duration.number * team->cycle_s : duration.number;
}

/* The cache that loads and stores of floating-point data go to. */
static inline unsigned pm_first_level(const struct pm_machine *machine)
{
    return machine->cache_count > 1 && !machine->caches[0].floating_point;
}

/* Can lines come into that cache while it serves loads? */
static inline bool pm_first_overlaps(const struct pm_machine *machine)
{
    unsigned next = pm_first_level(machine) + 1;
    return next < machine->cache_count ? machine->caches[next].overlaps : machine->memory.overlaps;
}

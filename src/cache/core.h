/* What happens before an access reaches a cache: it is counted, and looked up in the TLBs. */
#pragma once

#include "cache/layout.h"

/* Borrows `layout`. nullptr when memory runs out. */
struct pm_cores *pm_cores_create(const struct pm_cache_layout *layout,
                                 const struct pm_machine *machine, struct pm_arena *arena);

void pm_cores_feed(struct pm_cores *cores, struct pm_batch batch);

/* Of the first TLB; UINT_MAX without one. */
unsigned pm_cores_ways(const struct pm_cores *cores);

/* Adds the accesses, the TLBs, and each array's reads, writes and bytes at the nearest level. */
void pm_cores_add_counts(const struct pm_cores *cores, const struct pm_repeats *repeats,
                         struct pm_counts *counts);
void pm_cores_restart(struct pm_cores *cores);

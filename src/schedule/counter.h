/* The cache line of a shared counter. It moves from core to core in the order in which they ask,
 * and until it leaves, the core that has it goes on taking chunks at little cost. */
#pragma once

#include "base/arena.h"
#include "base/arithmetic.h"

#include <math.h>

struct pm_lease {
    double from_s, until_s;
};

struct pm_counter {
    double take_s, move_s;
    struct pm_lease *leases; /* the latest of each core */
    unsigned last_core;      /* that asked for the line */
};

/* Fails when memory runs out. */
static inline bool pm_counter_init(struct pm_counter *counter, unsigned cores, unsigned first_core,
                                   struct pm_arena *arena)
{
    counter->leases = pm_arena_alloc(arena, cores, sizeof *counter->leases);
    counter->last_core = first_core;
    if (counter->leases)
        counter->leases[first_core].until_s = INFINITY;
    return counter->leases != nullptr;
}

/* When a core that asks at `asked_s` has its chunk. Calls come in the order of that time. */
static inline double pm_counter_serve(struct pm_counter *counter, unsigned core, double asked_s)
{
    struct pm_lease *own = &counter->leases[core], *last = &counter->leases[counter->last_core];
    if (asked_s < own->until_s)
        return pm_max(asked_s, own->from_s) + counter->take_s;
    last->until_s = pm_max(asked_s, last->from_s) + counter->move_s;
    *own = (struct pm_lease){ last->until_s, INFINITY };
    counter->last_core = core;
    return own->from_s;
}

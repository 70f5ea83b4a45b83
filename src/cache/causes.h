/* Why a cache missed, by Hill's three Cs (Hill and Smith, IEEE Transactions on Computers, 1989). */
#pragma once

#include "cache/sets.h"

enum pm_cause { PM_COMPULSORY, PM_CAPACITY, PM_CONFLICT };

/* Follows the accesses of one cache. */
struct pm_witness {
    struct pm_sets ideal; /* fully associative, LRU, and as large */
    struct pm_map seen;   /* a bit for each line, 64 to an entry */
    bool failed;          /* for want of memory */
};

/* nullptr when memory runs out. */
struct pm_witness *pm_witness_create(uint32_t lines, struct pm_arena *arena);

/* Notes an access, and says what the cause is if it missed. */
enum pm_cause pm_witness_see(struct pm_witness *witness, uint64_t line);

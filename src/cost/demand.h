/* What one phase asks of the machine. Counts are those of ONE thread, the busiest; the others of
 * the team are taken to do the like at the same time. Start from `{}` and fill in what applies.
 * All that one demand holds may overlap, so give each phase that runs by itself its own. */
#pragma once

#include "cost/team.h"

/* How the lines that miss are asked for, which decides how many are in flight. */
enum pm_pattern {
    PM_STREAMED,   /* runs of consecutive lines, which a hardware prefetcher follows */
    PM_SCATTERED,  /* independent accesses that no prefetcher foresees */
    PM_PREFETCHED, /* software asks early enough; count its `prefetches` too */
    PM_STRIDED,    /* lines a constant distance apart, several to a page */
    PM_PATTERNS
};

/* The pattern of a walk over rows of `row_bytes` that start `stride_bytes` apart. */
enum pm_pattern pm_pattern_of(const struct pm_machine *machine, double row_bytes,
                              double stride_bytes);

/* Bytes between a level and the next nearer the core, in whole lines. Data from memory crosses
 * every link on its way, and so counts in each. */
struct pm_flow {
    double read[PM_PATTERNS]; /* with the lines that a store fetches first (write-allocate) */
    double written;           /* dirty lines going back */
    double stored;            /* those of the strided and scattered reads that stores ask for */
};

static inline double pm_flow_read_bytes(const struct pm_flow *flow)
{
    return flow->read[PM_STREAMED] + flow->read[PM_SCATTERED] + flow->read[PM_PREFETCHED] +
           flow->read[PM_STRIDED];
}

struct pm_demand {
    /* Floating-point instructions, vector or scalar: both take a pipe for a cycle. Without FMA
     * units, each of `fmas` is costed as a multiply and an add. Compares and the like are adds. */
    double fmas, adds, multiplies, shuffles;
    double copies;     /* from one vector register to another: an issue slot, but no pipe */
    double duplicates; /* those of `loads` that repeat their lanes */
    double integers;   /* address arithmetic, counters, branches */
    double loads, stores, prefetches;
    double folded_loads; /* those of `loads` that are an arithmetic instruction's operand */
    double load_bytes, store_bytes; /* that they move to and from registers */
    double split_accesses;          /* those of `loads` and `stores` that straddle two lines */
    double store_turns;             /* at the ports, beyond one for each of `stores` */
    double divider_cycles; /* divisions and roots, each times its machine->divider figure */
    double math_calls;     /* exp, log, sin */
    double chain_cycles;   /* the longest chain of dependent instructions */
    double branch_misses;

    struct pm_flow flows[PM_MAX_LEVELS]; /* by level, from 1 (L2) to `cache_count` (memory) */
    double streaming_store_bytes;        /* to memory past the caches; not in `flows` */
    double foreign_bytes;                /* read from other cores' private caches; not in `flows` */
    double streams;                      /* runs of lines under way at once; 0: not known */
    double stream_starts; /* runs begun beyond L1, each of which waits before prefetch sets in */
    double
        blind_starts; /* those before which the thread cannot look ahead, as after a branch miss */
    double burst;     /* scattered misses that come close together; 0: they are evenly spread */
    double sets;      /* of L1 that strided and scattered lines fall into (pm_rows_sets); 0: all */
    double tlb_misses[PM_MAX_TLBS]; /* by index into machine->tlbs; see reuse/tlb.h */

    /* These overlap with nothing. */
    double serial_cycles; /* set-up, pipeline fill and drain */
    double calls, forks, barriers;
};

/* In these, `crossing[level]` is the share of the `bytes` that comes over that level's link, as
 * reuse/room.h gives it. They add to `flows` alone: count instructions and `load_bytes` apart. */
void pm_demand_read(struct pm_demand *demand, const struct pm_team *team, double bytes,
                    const double crossing[PM_MAX_LEVELS], enum pm_pattern pattern);

/* Lines that are stored to, whether or not they are loaded first: fetched, then written back. */
void pm_demand_update(struct pm_demand *demand, const struct pm_team *team, double bytes,
                      const double crossing[PM_MAX_LEVELS], enum pm_pattern pattern);

/* For long runs of lines that are stored to and not loaded. If the core streams those that miss its
 * own caches, this adds them as streaming stores and takes them out of `crossing`. */
void pm_demand_overwrite(struct pm_demand *demand, const struct pm_team *team, double bytes,
                         double crossing[PM_MAX_LEVELS]);

/* Like pm_demand_read, where `readers` neighbouring threads read the same `bytes` at about the
 * same time. Those on one cache fetch a line once; without a cache in common, one fetches it from
 * memory and the others from that one's cache. */
void pm_demand_read_shared(struct pm_demand *demand, const struct pm_team *team, double bytes,
                           const double crossing[PM_MAX_LEVELS], enum pm_pattern pattern,
                           unsigned readers);

/* The `crossing` of data that lives in `level`: 1 up to that level, 0 beyond. */
static inline void pm_crossing_from(unsigned level, double crossing[PM_MAX_LEVELS])
{
    for (unsigned link = 0; link < PM_MAX_LEVELS; link++)
        crossing[link] = link <= level;
}

/* `demand` += `times` * `part`. `streams` and `burst` become the larger of the two, and `sets` the
 * fewer. */
void pm_demand_add(struct pm_demand *demand, const struct pm_demand *part, double times);

/* One thread's bytes in both directions between `level` and the next nearer the core. */
double pm_demand_bytes(const struct pm_demand *demand, const struct pm_team *team, unsigned level);

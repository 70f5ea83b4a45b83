/* How hard the data between two uses of a line press on the sets that hold it. */
#pragma once

#include "loops/predict/reuse.h"
#include "reuse/tlb.h"

/* The gap of a reuse as one thread of a team makes it. */
struct pm_gap {
    const struct pm_reuse *reuse;
    const struct pm_room *room;
    double parts;     /* among which the arrays that threads split are divided */
    double widening;  /* the share by which vectors that straddle lines add to the reused array */
    double overshoot; /* the same for what prefetchers take beyond its runs, in the last cache */
};

/* All that the thread touches in the gap. */
double pm_gap_bytes(struct pm_gap gap);

/* The share of that in arrays that the gap stores to. */
double pm_gap_written_share(struct pm_gap gap);

/* What passes through one instance of cache `level`, scaled up where it falls into few sets. */
double pm_gap_pressure_bytes(struct pm_gap gap, unsigned level);

/* Adds the misses of `visits` such reuses of a page. */
void pm_gap_count_tlb_misses(struct pm_gap gap, double visits, double misses[PM_MAX_TLBS]);

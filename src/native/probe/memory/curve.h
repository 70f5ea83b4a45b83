/* Reading figures off measured staircases. Nothing here measures. */
#pragma once

#include "machine/machine.h"

#include <stddef.h>

enum { PM_MAX_POINTS = 56 };

/* A time for each of some rising sizes. */
struct pm_curve {
    size_t count;
    double written_share; /* of the data that was walked */
    double sizes[PM_MAX_POINTS], times[PM_MAX_POINTS];
};

enum pm_curve_kind { PM_READS, PM_WRITES, PM_CURVES };

/* Beyond L1 the writing loop loads its lines too, as a core may fetch none that it overwrites. */
static inline bool pm_curve_updates(const struct pm_machine *machine, double bytes)
{
    return bytes > (double)machine->caches[0].size_bytes;
}

/* 2, 3, 4, 6, 8, 12 and so on. */
static inline size_t pm_curve_next_size(size_t size)
{
    return (size & (size - 1)) == 0 ? size / 2 * 3 : size / 3 * 4;
}

/* At the point nearest to `size`. */
double pm_curve_at(const struct pm_curve *curve, double size);

/* A working set that overflows the caches nearer than cache `level` and fits well into that. */
double pm_curve_plateau_bytes(const struct pm_machine *machine, unsigned level);

/* The median time around that size. */
double pm_curve_plateau(const struct pm_curve *curve, const struct pm_machine *machine,
                        unsigned level);

/* For a last cache beyond L2, the mean over all the sizes that it holds, since it may serve
 * them at two rates, by the policy that the nearer one has taken up. Otherwise the same. */
double pm_curve_wide_plateau(const struct pm_curve *curve, const struct pm_machine *machine,
                             unsigned level);

/* What the first TLB maps; INFINITY without one. */
double pm_curve_first_reach_bytes(const struct pm_machine *machine, double page_bytes);

/* The time from memory alone: the last point's, less the part that the last cache still served. */
double pm_curve_memory(const struct pm_curve *curve, const struct pm_machine *machine,
                       double page_bytes);

/* The size at which a curve of shares passes 1/2, by interpolation; 0 if it never does. */
double pm_curve_half_way(const struct pm_curve *shares);

struct pm_tlb_steps {
    unsigned count; /* levels found, up to 2 */
    double entries[2], miss_times[2];
};

/* `extra` is the time that a load takes longer, in cycles, by the number of pages walked. */
struct pm_tlb_steps pm_curve_tlb_steps(const struct pm_curve *extra);

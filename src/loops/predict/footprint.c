/* A sweep along each dimension in turn. Between the ends of regions nothing changes but along
 * slopes, so a few slices stand for any number. An element covers a whole unit from its address
 * on, which gives the average over alignments. */
#include "loops/predict/footprint.h"

#include "base/arithmetic.h"

#include <math.h>

enum { SLOPED_SLICES = 3 };

struct sweep {
    const struct pm_dimensions *layout;
    struct pm_grain grain;
    double at[PM_MAX_RANK];
};

/* Regions, and where each lies in one dimension: from `from` up to, but not including, `to`. */
struct cut {
    size_t count;
    const struct pm_region *regions[PM_MAX_REGIONS];
    double from[PM_MAX_REGIONS], to[PM_MAX_REGIONS];
};

/* Bytes so far, and those of the last slice that reach on beyond `end`. */
struct tally {
    double bytes, overhang, end;
};

static struct pm_footprint measure(struct sweep *sweep, unsigned dimension,
                                   const struct pm_region *const *regions, size_t count);

static void cut_regions(const struct sweep *sweep, unsigned dimension,
                        const struct pm_region *const *regions, size_t count, struct cut *cut)
{
    double aligned = sweep->grain.aligned_bytes / (double)sweep->layout->pitch_bytes[dimension];
    cut->count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct pm_region *region = regions[i];
        struct pm_range range = pm_region_slice(region, dimension, sweep->at);
        if (range.most + 1 <= range.least)
            continue;
        if (dimension + 1 == sweep->layout->rank && aligned > 1 && region->slope_count == 0 &&
            region->steps[dimension] == 1)
            range = (struct pm_range){ aligned * floor(range.least / aligned),
                                       aligned * floor(range.most / aligned) };
        cut->regions[cut->count] = region;
        cut->from[cut->count] = range.least;
        cut->to[cut->count++] = range.most + 1;
    }
}

/* The mean slice of the regions between `from` and `to`. */
static struct pm_footprint mean_slice(struct sweep *sweep, unsigned dimension,
                                      const struct pm_region *const *regions, size_t count,
                                      double from, double to)
{
    bool sloped = false, old = false;
    for (size_t i = 0; i < count; i++) {
        sloped |= regions[i]->slope_count > 0;
        old |= !regions[i]->fresh;
    }
    if (count == 0 || dimension + 1 == sweep->layout->rank)
        return (struct pm_footprint){ count ? sweep->grain.unit_bytes : 0,
                                      old ? sweep->grain.unit_bytes : 0 };
    unsigned slices = sloped ? (unsigned)pm_clamp(to - from, 1, SLOPED_SLICES) : 1;
    struct pm_footprint mean = {};
    for (unsigned i = 0; i < slices; i++) {
        sweep->at[dimension] = from + (to - from) * (i + 0.5) / slices - 0.5;
        struct pm_footprint slice = measure(sweep, dimension + 1, regions, count);
        mean.all += slice.all / slices;
        mean.old += slice.old / slices;
    }
    return mean;
}

/* Slices of `bytes` each lie side by side from `from` to `to`, and overlap if that is over the
 * pitch. */
static void tally_slices(struct tally *tally, double bytes, double from, double to, double pitch)
{
    if (bytes <= 0)
        return;
    if (tally->overhang > 0)
        tally->bytes += pm_min(tally->overhang, (from - tally->end) * pitch);
    tally->bytes += (to - from) * pm_min(bytes, pitch);
    tally->overhang = pm_max(0, bytes - pitch);
    tally->end = to;
}

static double next_on_step(const struct pm_region *region, unsigned dimension, double from)
{
    double least = region->box[dimension].least, step = region->steps[dimension];
    return least + step * ceil((from - least) / step);
}

/* Walks one period of regions that skip subscripts, and returns the mean slice. */
static struct pm_footprint mean_strided_slice(struct sweep *sweep, unsigned dimension,
                                              const struct pm_region *const *regions, size_t count,
                                              struct pm_range span, double period)
{
    double pitch = (double)sweep->layout->pitch_bytes[dimension];
    double start = ceil(span.least), end = start + period;
    struct tally all = {}, old = {};
    struct pm_footprint first = { INFINITY, INFINITY };
    unsigned turns = 0;
    for (double from = start; from < end && turns < PM_MAX_REGIONS; turns++) {
        const struct pm_region *here[PM_MAX_REGIONS];
        size_t here_count = 0;
        double to = end;
        for (size_t i = 0; i < count; i++) {
            double next = next_on_step(regions[i], dimension, from);
            if (next == from)
                here[here_count++] = regions[i];
            if (regions[i]->steps[dimension] > 1)
                to = pm_min(to, next == from ? from + 1 : next);
        }
        struct pm_footprint slice =
            mean_slice(sweep, dimension, here, here_count, span.least, span.most);
        tally_slices(&all, slice.all, from, to, pitch);
        tally_slices(&old, slice.old, from, to, pitch);
        first.all = slice.all > 0 ? pm_min(first.all, from) : first.all;
        first.old = slice.old > 0 ? pm_min(first.old, from) : first.old;
        from = to;
        end = turns + 1 == PM_MAX_REGIONS ? from : end;
    }
    period = end - start;
    all.bytes += pm_min(all.overhang, (first.all + period - all.end) * pitch);
    old.bytes += pm_min(old.overhang, (first.old + period - old.end) * pitch);
    return (struct pm_footprint){ all.bytes / period, old.bytes / period };
}

static struct pm_footprint measure(struct sweep *sweep, unsigned dimension,
                                   const struct pm_region *const *regions, size_t count)
{
    struct cut cut;
    cut_regions(sweep, dimension, regions, count, &cut);
    double from = INFINITY, pitch = (double)sweep->layout->pitch_bytes[dimension];
    for (size_t i = 0; i < cut.count; i++) {
        from = pm_min(from, cut.from[i]);
        cut.to[i] += cut.regions[i]->steps[dimension] - 1; /* whole periods */
    }
    struct tally all = {}, old = {};
    while (from < INFINITY) {
        const struct pm_region *active[PM_MAX_REGIONS];
        size_t active_count = 0;
        double to = INFINITY, period = 1;
        for (size_t i = 0; i < cut.count; i++) {
            if (cut.from[i] > from) {
                to = pm_min(to, cut.from[i]);
            } else if (cut.to[i] > from) {
                to = pm_min(to, cut.to[i]);
                period = pm_max(period, cut.regions[i]->steps[dimension]);
                active[active_count++] = cut.regions[i];
            }
        }
        struct pm_footprint slice =
            period > 1 ? mean_strided_slice(sweep, dimension, active, active_count,
                                            (struct pm_range){ from, to }, period)
                       : mean_slice(sweep, dimension, active, active_count, from, to);
        tally_slices(&all, slice.all, from, to, pitch);
        tally_slices(&old, slice.old, from, to, pitch);
        from = to;
    }
    return (struct pm_footprint){ all.bytes + all.overhang, old.bytes + old.overhang };
}

struct pm_footprint pm_footprint_of(const struct pm_dimensions *layout,
                                    const struct pm_region *const *regions, size_t count,
                                    struct pm_grain grain)
{
    struct sweep sweep = { layout, grain, {} };
    return measure(&sweep, 0, regions, count);
}

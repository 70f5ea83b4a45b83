#include "loops/predict/crowd.h"

#include "base/arithmetic.h"

#include <math.h>

/* The sets that an array's part of the gap falls into: `width_bytes` out of every `width_bytes` /
 * `share`, from `address` on. */
struct stripe {
    double share, width_bytes, address;
    double part; /* of the array's bytes; the rest, such as a row beside a column, is spread out */
};

static double extent_of(const struct pm_region *region, unsigned dimension)
{
    return (region->box[dimension].most - region->box[dimension].least) / region->steps[dimension] +
           1;
}

static const struct pm_dimensions *layout_of(struct pm_gap gap, size_t index)
{
    return &gap.reuse->gap->outline->layouts[gap.reuse->gap->arrays[index].variable];
}

/* The region with the most rows, or else the longest. */
static const struct pm_region *tallest_region(struct pm_gap gap, size_t index)
{
    const struct pm_touched_array *array = &gap.reuse->gap->arrays[index];
    const struct pm_region *tallest = nullptr;
    unsigned last = layout_of(gap, index)->rank - 1;
    double most = 0;
    for (size_t i = 0; i < array->count; i++) {
        double rows = 2 - 1 / extent_of(array->regions[i], last);
        for (unsigned k = 0; k < last; k++)
            rows *= extent_of(array->regions[i], k);
        if (rows > most) {
            most = rows;
            tallest = array->regions[i];
        }
    }
    return tallest;
}

static bool is_split(struct pm_gap gap, size_t index)
{
    return gap.reuse->gap->arrays[index].count > 0 && tallest_region(gap, index)->reference->split;
}

static double own_bytes(struct pm_gap gap, size_t index)
{
    return gap.reuse->gap_bytes[index] / (gap.parts > 1 && is_split(gap, index) ? gap.parts : 1);
}

double pm_gap_bytes(struct pm_gap gap)
{
    double bytes = 0;
    for (size_t i = 0; i < gap.reuse->gap->array_count; i++)
        bytes += own_bytes(gap, i);
    return bytes;
}

double pm_gap_written_share(struct pm_gap gap)
{
    double bytes = 0;
    for (size_t i = 0; i < gap.reuse->gap->array_count; i++) {
        const struct pm_touched_array *array = &gap.reuse->gap->arrays[i];
        bool written = false;
        for (size_t k = 0; k < array->count; k++)
            written |= array->regions[k]->written;
        bytes += written ? own_bytes(gap, i) : 0;
    }
    return bytes > 0 ? bytes / pm_gap_bytes(gap) : 0;
}

/* The array's part of the gap as rows that lie one step of `dimension` apart. */
static struct pm_rows rows_along(struct pm_gap gap, size_t index, const struct pm_region *hull,
                                 unsigned dimension)
{
    const struct pm_dimensions *layout = layout_of(gap, index);
    double bytes = gap.reuse->gap_bytes[index], unit = gap.reuse->gap->unit_bytes, count = 1;
    unsigned last = layout->rank - 1;
    for (unsigned k = 0; k <= dimension; k++)
        count *= extent_of(hull, k);
    count = extent_of(hull, dimension) > 1 ? pm_min(count, bytes / unit) : 1;
    double row_bytes = unit * pm_max(1, round(bytes / pm_max(count, 1) / unit));
    if (dimension < last)
        row_bytes = pm_max(row_bytes, extent_of(tallest_region(gap, index), last) *
                                          (double)layout->pitch_bytes[last]);
    return (struct pm_rows){ count, row_bytes,
                             (uint64_t)hull->steps[dimension] *
                                 (uint64_t)layout->pitch_bytes[dimension] };
}

static struct stripe stripe_of(struct pm_gap gap, size_t index, unsigned level)
{
    const struct pm_touched_array *array = &gap.reuse->gap->arrays[index];
    const struct pm_dimensions *layout = layout_of(gap, index);
    struct stripe stripe = { 1, 0, (double)layout->address, 0 };
    if (array->count == 0)
        return stripe;
    struct pm_region hull = pm_touched_hull(gap.reuse->gap, array);
    for (unsigned k = 0; k < layout->rank; k++) {
        struct pm_rows rows = rows_along(gap, index, &hull, k);
        double share = pm_rows_set_share(gap.room, level, rows);
        stripe.address += tallest_region(gap, index)->box[k].least * (double)layout->pitch_bytes[k];
        if (share < stripe.share) {
            stripe.share = share;
            stripe.width_bytes = rows.row_bytes;
            stripe.part =
                pm_min(1, rows.count * pm_max(rows.row_bytes, gap.reuse->gap->unit_bytes) /
                              gap.reuse->gap_bytes[index]);
        }
    }
    return stripe;
}

static bool coincide(struct stripe a, struct stripe b)
{
    return a.share < 1 && b.share < 1 &&
           fabs(remainder(a.address - b.address,
                          pm_min(a.width_bytes / a.share, b.width_bytes / b.share))) <
               pm_max(a.width_bytes, b.width_bytes) / 2;
}

double pm_gap_pressure_bytes(struct pm_gap gap, unsigned level)
{
    struct stripe reused = stripe_of(gap, gap.reuse->own, level);
    double pressure = 0, sharers = gap.room->sharers[level];
    for (size_t i = 0; i < gap.reuse->gap->array_count; i++) {
        struct stripe stripe = i == gap.reuse->own ? reused : stripe_of(gap, i, level);
        double bytes = own_bytes(gap, i) * (sharers > 1 && is_split(gap, i) ? sharers : 1);
        bytes *= i == gap.reuse->own && stripe.share == 1 ? 1 + gap.widening : 1;
        if (i == gap.reuse->own && level > 0 && level + 1 == gap.room->machine->cache_count)
            bytes *= 1 + gap.overshoot;
        if (i == gap.reuse->own || coincide(stripe, reused))
            pressure += bytes * (1 - stripe.part + stripe.part / stripe.share);
        else if (stripe.share < 1) /* it can empty its own sets and no others */
            pressure += pm_min(bytes, stripe.share * gap.room->overflow_bytes[level]);
        else
            pressure += bytes;
    }
    return pressure;
}

void pm_gap_count_tlb_misses(struct pm_gap gap, double visits, double misses[PM_MAX_TLBS])
{
    size_t own = gap.reuse->own;
    unsigned rank = layout_of(gap, own)->rank;
    double page = gap.room->tlb_page_bytes, pages = pm_gap_bytes(gap) / page;
    struct pm_region hull = pm_touched_hull(gap.reuse->gap, &gap.reuse->gap->arrays[own]);
    struct pm_rows rows = rows_along(gap, own, &hull, rank > 1 ? rank - 2 : 0);
    if (gap.parts > 1 || rows.count < 2 || rows.row_bytes > page ||
        (double)rows.stride_bytes <= page) {
        pm_tlb_count(gap.room, visits, pages, misses);
        return;
    }
    rows.row_bytes = 1; /* one page of each */
    pm_tlb_count_rows(gap.room, rows, visits / rows.count, pm_max(0, pages - rows.count), misses);
}

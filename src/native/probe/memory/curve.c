#include "native/probe/memory/curve.h"

#include "native/measure/visits.h"
#include "reuse/tlb.h"

#include <math.h>

static const unsigned alone[PM_MAX_CACHES] = { 1, 1, 1, 1 };

double pm_curve_at(const struct pm_curve *curve, double size)
{
    size_t at = 0;
    while (at + 1 < curve->count && curve->sizes[at] * curve->sizes[at + 1] < size * size)
        at++;
    return curve->times[at];
}

/* It stays close to the nearer cache, as a guest may get little of a shared one. */
double pm_curve_plateau_bytes(const struct pm_machine *machine, unsigned level)
{
    double size = (double)machine->caches[level].size_bytes;
    if (level == 0)
        return size / 2;
    double nearer = (double)machine->caches[level - 1].size_bytes;
    return fmin(4 * nearer, sqrt(nearer * size));
}

double pm_curve_plateau(const struct pm_curve *curve, const struct pm_machine *machine,
                        unsigned level)
{
    double size = pm_curve_plateau_bytes(machine, level);
    double times[] = { pm_curve_at(curve, size / 1.4), pm_curve_at(curve, size),
                       pm_curve_at(curve, size * 1.4) };
    return pm_quantile(times, PM_COUNT(times), 0.5);
}

double pm_curve_wide_plateau(const struct pm_curve *curve, const struct pm_machine *machine,
                             unsigned level)
{
    double near = pm_curve_plateau(curve, machine, level), sum = 0, count = 0;
    if (level < 2 || level + 1 < machine->cache_count)
        return near;
    double from = pm_curve_plateau_bytes(machine, level) / 1.5;
    double limit = near + 0.05 * (curve->times[curve->count - 1] - near);
    for (size_t i = 0; i < curve->count; i++) {
        if (curve->sizes[i] > 2.2 * from && curve->times[i] > limit)
            break;
        if (curve->sizes[i] >= from)
            sum += fmin(curve->times[i], limit), count++;
    }
    return count > 0 ? sum / count : near;
}

double pm_curve_first_reach_bytes(const struct pm_machine *machine, double page_bytes)
{
    struct pm_room room;
    pm_room_init(&room, machine, page_bytes, alone);
    return room.tlb_count > 0 ? machine->tlbs[room.first_tlb].entries * room.tlb_page_bytes
                              : INFINITY;
}

double pm_curve_memory(const struct pm_curve *curve, const struct pm_machine *machine,
                       double page_bytes)
{
    struct pm_room room;
    pm_room_init(&room, machine, page_bytes, alone);
    pm_room_soil(&room, curve->written_share);
    unsigned last = machine->cache_count - 1;
    double hit = pm_curve_wide_plateau(curve, machine, last), top = curve->times[curve->count - 1];
    double share = pm_room_miss_share(&room, last, curve->sizes[curve->count - 1]);
    return fmax(top, hit + (top - hit) / fmax(share, 0.5));
}

double pm_curve_half_way(const struct pm_curve *shares)
{
    for (size_t i = 1; i < shares->count; i++) {
        double before = shares->times[i - 1], after = shares->times[i];
        if (after >= 0.5)
            return shares->sizes[i - 1] +
                   (shares->sizes[i] - shares->sizes[i - 1]) * (0.5 - before) / (after - before);
    }
    return 0;
}

/* The last point before the curve passes `limit` for good; `count` if it never does. */
static size_t last_below(const struct pm_curve *curve, double limit)
{
    for (size_t i = 1; i + 1 < curve->count; i++)
        if (curve->times[i] > limit && curve->times[i + 1] > limit)
            return i - 1;
    return curve->count;
}

/* Least squares for the time of a page walk behind a second level of `entries`. Returns the sum. */
static double fit_walks(const struct pm_curve *extra, size_t from, double lookup, double entries,
                        double *walk)
{
    const struct pm_tlb tlb = { .level = 2, .entries = (unsigned)entries };
    double xx = 0, xy = 0, yy = 0;
    for (size_t i = from; i < extra->count; i++) {
        double x = pm_tlb_miss_share(&tlb, extra->sizes[i]), y = extra->times[i] - lookup;
        double scale = fabs(y) + 3 * lookup; /* the errors are relative, above a floor */
        x /= scale, y /= scale;
        xx += x * x, xy += x * y, yy += y * y;
    }
    *walk = xy / xx;
    return yy - *walk * xy;
}

struct pm_tlb_steps pm_curve_tlb_steps(const struct pm_curve *extra)
{
    struct pm_tlb_steps steps = {};
    size_t first = last_below(extra, 1.5);
    if (first == extra->count)
        return steps;
    steps.entries[steps.count] = extra->sizes[first];
    double lookup = steps.miss_times[steps.count++] = pm_curve_at(extra, 3 * extra->sizes[first]);
    double least = INFINITY;
    for (size_t i = first + 3; i + 2 < extra->count; i++) {
        double walk = 0, misfit = fit_walks(extra, first + 2, lookup, extra->sizes[i], &walk);
        if (misfit < least && walk > lookup) {
            least = misfit;
            steps =
                (struct pm_tlb_steps){ 2, { steps.entries[0], extra->sizes[i] }, { lookup, walk } };
        }
    }
    return steps;
}

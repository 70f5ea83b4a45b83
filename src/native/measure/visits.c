#include "native/measure/visits.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The quiet end. It is not the very fastest visit, which owes something to luck. */
static const double quiet_share = 0.15;

double pm_quantile(double *values, size_t count, double share)
{
    gsl_sort(values, 1, count);
    return gsl_stats_quantile_from_sorted_data(values, 1, count, share);
}

static bool is_moved(const struct pm_visit *visit, struct pm_reference quiet)
{
    return pm_reference_hops_differ(visit->reference.hop_seconds, quiet.hop_seconds);
}

static bool is_crowded(const struct pm_visit *visit, struct pm_reference quiet)
{
    return pm_reference_is_crowded(visit->reference.adds_per_cycle, quiet.adds_per_cycle);
}

static bool is_quiet(const struct pm_visit *visit, struct pm_reference quiet)
{
    return !is_crowded(visit, quiet) && !is_moved(visit, quiet);
}

unsigned pm_visits_count_quiet(const struct pm_visits *visits, struct pm_reference quiet)
{
    unsigned count = 0;
    for (unsigned i = 0; i < visits->count; i++)
        count += is_quiet(&visits->visits[i], quiet);
    return count;
}

static double quiet_half(const double *seconds, unsigned count, unsigned first, double share)
{
    double half[PM_MAX_VISITS];
    unsigned taken = 0;
    for (unsigned i = first; i < count; i += 2)
        half[taken++] = seconds[i];
    return taken > 0 ? pm_quantile(half, taken, share) : seconds[0];
}

/* A neighbour only slows a run, and comes and goes within a visit. So all the visits count, but the
 * quiet end is as much shorter as there were fewer quiet ones. */
static void summarise_seconds(const struct pm_visits *visits, struct pm_reference quiet,
                              struct pm_timing *timing)
{
    double seconds[PM_MAX_VISITS] = {};
    unsigned count = visits->count, alone = 0;
    for (unsigned i = 0; i < count; i++) {
        seconds[i] = visits->visits[i].seconds;
        alone += !is_crowded(&visits->visits[i], quiet);
    }
    double share = quiet_share * alone / count;
    timing->crowded = alone == 0;
    timing->halves[0] = quiet_half(seconds, count, 0, share);
    timing->halves[1] = quiet_half(seconds, count, 1, share);
    timing->seconds = pm_quantile(seconds, count, share);
    double disagreement = fabs(timing->halves[0] - timing->halves[1]);
    double spread = pm_quantile(seconds, count, 2 * share) - seconds[0];
    timing->noise = fmax(disagreement, spread) / timing->seconds;
}

/* A neighbour also makes the clock read low, so its visits are left out if two others remain. */
static void summarise_cycles(const struct pm_visits *visits, struct pm_reference quiet,
                             struct pm_timing *timing)
{
    double cycles[PM_MAX_VISITS], clocks[PM_MAX_VISITS];
    unsigned quiet_count = pm_visits_count_quiet(visits, quiet), count = 0;
    for (const struct pm_visit *visit = visits->visits; visit < visits->visits + visits->count;
         visit++) {
        if (quiet_count >= 2 && !is_quiet(visit, quiet))
            continue;
        clocks[count] = visit->reference.clock_hz;
        cycles[count++] = visit->seconds * visit->reference.clock_hz;
    }
    timing->cycles = pm_quantile(cycles, count, 2 * quiet_share);
    timing->clock_hz = pm_quantile(clocks, count, 1 - quiet_share);
}

/* Cores that have moved can be faster too, so those visits are left out if two others remain. */
void pm_visits_summarise(const struct pm_visits *visits, struct pm_reference quiet,
                         struct pm_timing *timing)
{
    struct pm_visits in_place = { .count = 0 };
    for (unsigned i = 0; i < visits->count; i++)
        if (!is_moved(&visits->visits[i], quiet))
            in_place.visits[in_place.count++] = visits->visits[i];
    const struct pm_visits *counted = in_place.count >= 2 ? &in_place : visits;
    timing->moved = 2 * in_place.count < counted->count;
    summarise_seconds(counted, quiet, timing);
    summarise_cycles(counted, quiet, timing);
}

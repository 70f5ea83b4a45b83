/* How the loads of a loop and the lines that stream into L1 hold each other up. */
#include "base/arithmetic.h"
#include "cost/walk.h"

#include <math.h>

double pm_restarted_share(const struct pm_team *team, const struct pm_demand *demand,
                          double streamed_bytes)
{
    double restarts = demand->stream_starts - pm_max(1, demand->streams);
    return pm_clamp(restarts * team->prefetchers.ramp_bytes / streamed_bytes, 0, 1);
}

/* So few lines from memory among a stream's leave one in the window at all times. */
static const double ever_waiting_share = 1.0 / 8;

/* Of the loads, those beyond one for each line that comes in. */
static double hit_share(const struct walk *walk)
{
    const struct pm_demand *demand = walk->demand;
    double loaded = pm_max(demand->load_bytes, (demand->loads + demand->split_accesses) *
                                                   walk->team->machine->vector.bits / 8);
    return pm_max(0, 1 - pm_flow_read_bytes(&demand->flows[walk->first + 1]) / loaded);
}

/* They get in the way less if their vectors are narrower than a line. */
static double width_share(const struct walk *walk)
{
    return sqrt(pm_min(1, walk->team->machine->vector.bits /
                              (8.0 * (double)walk->first_cache->line_bytes)));
}

double pm_hindered_seconds(const struct walk *walk)
{
    return walk->far_s > 0 && walk->demand->loads > 0
               ? walk->far_s * hit_share(walk) * width_share(walk)
               : 0;
}

/* Loads beyond one for each line wait in the load queue behind the misses. From memory their time
 * adds, and as much again while they crowd out the core's own misses. From a cache half of it adds,
 * where few lines are asked for ahead: in the short runs from L2, and in a lone stream from beyond.
 */
double pm_queued_load_seconds(const struct walk *walk, double load_seconds)
{
    const struct pm_demand *demand = walk->demand;
    double streamed = demand->flows[walk->first + 1].read[PM_STREAMED];
    const struct pm_machine *machine = walk->team->machine;
    if (streamed <= 0 || load_seconds <= 0 || machine->core.in_order)
        return 0;
    double hits = load_seconds * hit_share(walk);
    double from_memory = demand->flows[machine->cache_count].read[PM_STREAMED];
    double memory_share = pm_min(1, from_memory / streamed / ever_waiting_share);
    double far = walk->first + 2 <= machine->cache_count
                     ? demand->flows[walk->first + 2].read[PM_STREAMED] / streamed
                     : 0;
    double cache_share = (1 - far) * pm_restarted_share(walk->team, demand, streamed) +
                         (demand->streams > 0 ? far / (demand->streams * demand->streams) : 0);
    return memory_share * width_share(walk) * (hits + pm_min(hits, walk->steady_s)) +
           (1 - memory_share) * cache_share * hits / 2;
}

/* The time of lines on their way in: how many are in flight, and when a thread waits for them. */
#include "base/arithmetic.h"
#include "cost/walk.h"

#include <math.h>

/* A prefetcher needs two misses to see a direction. */
static const double training_lines = 2;

static void find_foresight(struct walk *walk)
{
    const struct pm_prefetchers *prefetchers = &walk->team->prefetchers;
    const struct pm_demand *demand = walk->demand;
    double wanted = demand->streams * walk->team->threads_per_core;
    walk->foreseen = wanted > prefetchers->streams ? prefetchers->streams / wanted : 1;
    double streamed = demand->flows[walk->first + 1].read[PM_STREAMED];
    double training =
        demand->stream_starts * training_lines * (double)walk->first_cache->line_bytes;
    if (training > 0 && streamed > 0) {
        walk->foreseen *= pm_max(0, 1 - training / streamed);
        walk->blind_starts_per_byte = demand->blind_starts / streamed;
        walk->young = pm_min(1, demand->stream_starts * prefetchers->ramp_bytes / streamed);
    }
}

/* An in-order core stops at each miss. An out-of-order one works on through its window of
 * instructions, and so overlaps the misses that fall into it. */
static void find_overlap(struct walk *walk, const struct pm_core_time *core)
{
    const struct pm_machine *machine = walk->team->machine;
    const struct pm_cache *cache = walk->first_cache;
    const double *read = walk->demand->flows[walk->first + 1].read;
    double together_bytes = (double)cache->line_bytes;
    if (!machine->core.in_order) {
        double foreseen = walk->team->prefetchers.level == walk->first ? walk->foreseen : 0;
        double bytes = read[PM_SCATTERED] + (1 - foreseen) * read[PM_STREAMED] +
                       (cache->strided_in_flight > 0 ? 0 : read[PM_STRIDED]);
        if (bytes + read[PM_STRIDED] <= 0)
            return;
        double share = machine->core.window /
                       (pm_max(core->instructions, 1e-100) * walk->team->threads_per_core);
        walk->window_share = share;
        together_bytes = pm_clamp(pm_max(share * bytes, walk->demand->burst * together_bytes),
                                  together_bytes, cache->misses_in_flight * together_bytes);
        walk->hidden_s = share * core->thread.seconds;
    }
    walk->stall_per_byte = 1 / together_bytes;
}

static void stall(struct walk *walk, double bytes, unsigned level)
{
    double exposed_s = walk->team->paths[level].latency_s - walk->hidden_s;
    if (exposed_s > 0)
        add(&walk->stalls, bytes * walk->stall_per_byte * exposed_s, PM_LIMIT_LATENCY, level);
}

/* Lines come as fast as the links carry them, unless too few are in flight. */
static inline double supply(struct walk *walk, double bytes, unsigned level, double wait_s_per_byte)
{
    const struct pm_path *path = &walk->team->paths[level];
    double link_s_per_byte = path->read_s_per_byte * pm_link_share(walk, level);
    wait_s_per_byte =
        pm_max(wait_s_per_byte, path->streamed_s_per_byte * pm_streams_share(walk, level));
    walk->idle_s += bytes * pm_max(0, wait_s_per_byte - link_s_per_byte);
    double seconds = bytes * pm_max(wait_s_per_byte, link_s_per_byte);
    add(&walk->supply, seconds,
        wait_s_per_byte > link_s_per_byte ? PM_LIMIT_LATENCY : PM_LIMIT_BANDWIDTH, level);
    return seconds;
}

/* The misses of the loads in the window, when `bytes` of the demand miss. */
static double own_lines(const struct walk *walk, double bytes, double streams)
{
    const struct pm_cache *cache = walk->first_cache;
    return pm_clamp(walk->window_share * bytes / (double)cache->line_bytes, 1,
                    cache->misses_in_flight * streams);
}

/* Early in a run only the core's own misses are in flight, and a few lines ahead of each stream.
 * A stream finds its lines in one level for a stretch, so there they come close together. */
static double young_lines(const struct walk *walk, double streamed_bytes)
{
    const struct pm_cache *cache = walk->first_cache;
    double ahead = cache->prefetch == PM_NO_PREFETCH ? 0 : cache->prefetch_distance;
    double streams = pm_max(1, walk->demand->streams);
    if (walk->demand->streams > 0)
        streamed_bytes = pm_max(streamed_bytes,
                                walk->demand->flows[walk->first + 1].read[PM_STREAMED] / streams);
    double burst = pm_min(walk->demand->burst, cache->misses_in_flight);
    return pm_max(own_lines(walk, streamed_bytes, streams), burst) + ahead * streams;
}

/* Lines that were asked for ahead of their use. */
static void supply_ahead(struct walk *walk, const double found[PM_PATTERNS], double foreseen,
                         unsigned level)
{
    double wait_s_per_byte = walk->team->paths[level].wait_s_per_byte, bursty_s = 0;
    const struct pm_core *core = &walk->team->machine->core;
    double young = walk->young * foreseen, software_lines = walk->first_cache->software_in_flight;
    double steady_s = foreseen > young ? supply(walk, foreseen - young, level, 0) : 0;
    if (walk->blind_starts_per_byte > 0)
        add(&walk->supply,
            walk->blind_starts_per_byte * found[PM_STREAMED] * walk->team->paths[level].latency_s,
            PM_LIMIT_LATENCY, level);
    if (young > 0)
        steady_s +=
            supply(walk, young, level, wait_s_per_byte / young_lines(walk, found[PM_STREAMED]));
    double idle_s = walk->idle_s;
    if (found[PM_PREFETCHED] > 0)
        bursty_s = supply(walk, found[PM_PREFETCHED], level,
                          software_lines > 0 ? wait_s_per_byte / software_lines : 0);
    if (level == walk->team->machine->cache_count)
        walk->steady_s += steady_s;
    else if (level > walk->first + 1)
        walk->far_s += steady_s;
    if (level > walk->first + 1) {
        walk->bursty_s += bursty_s;
        walk->idle_s = idle_s; /* all of their time hides loads, so the idle part must not again */
    } else if (bursty_s > 0) { /* by the share of the window that one such miss uses up */
        walk->near_s =
            bursty_s * sqrt(pm_min(1, walk->team->paths[level].latency_s * walk->team->clock_hz *
                                          core->issue_width / core->window));
    }
}

/* Only so many lines can be on their way into or out of one set. */
static void crowd(struct walk *walk, double bytes, unsigned level)
{
    const struct pm_flow *flow = &walk->demand->flows[level];
    double lines = bytes / (double)walk->first_cache->line_bytes *
                   (1 + pm_min(1, flow->written / pm_flow_read_bytes(flow)));
    add(&walk->crowded, lines * pm_team_set_seconds(walk->team, level) / walk->demand->sets,
        PM_LIMIT_LATENCY, level);
}

/* Stores leave their queue in order, so while one waits for its line no more than a queue full
 * get done. With the lines that prefetchers add, that acts as half the window. */
static void queue_stores(struct walk *walk, double bytes, unsigned level)
{
    double queue = pm_max(1, 0.5 * walk->team->machine->core.window / walk->team->threads_per_core);
    double waits =
        pm_min(bytes / (double)walk->first_cache->line_bytes, walk->demand->stores / queue);
    add(&walk->queued, waits * walk->team->paths[level].latency_s, PM_LIMIT_LATENCY, level);
}

/* The lines that are found in `level`: those that cross its link and not the next. */
static void read_from(struct walk *walk, unsigned level)
{
    static const struct pm_flow nothing;
    const struct pm_machine *machine = walk->team->machine;
    const struct pm_cache *cache = walk->first_cache;
    const struct pm_flow *flow = &walk->demand->flows[level];
    const struct pm_flow *beyond = level < machine->cache_count ? flow + 1 : &nothing;
    double found[PM_PATTERNS], wait_s_per_byte = walk->team->paths[level].wait_s_per_byte;
    for (unsigned pattern = 0; pattern < PM_PATTERNS; pattern++)
        found[pattern] = pm_max(0, flow->read[pattern] - beyond->read[pattern]);
    double foreseen =
        level > walk->team->prefetchers.level ? walk->foreseen * found[PM_STREAMED] : 0;
    double missed = found[PM_SCATTERED] + found[PM_STREAMED] - foreseen;
    supply_ahead(walk, found, foreseen, level);
    if (flow->stored > beyond->stored)
        queue_stores(walk, flow->stored - beyond->stored, level);
    if (walk->demand->sets > 0)
        crowd(walk, found[PM_STRIDED] + found[PM_SCATTERED], level);
    if (cache->strided_in_flight <= 0)
        missed += found[PM_STRIDED];
    else if (found[PM_STRIDED] > 0)
        supply(walk, found[PM_STRIDED], level,
               wait_s_per_byte /
                   pm_max(cache->strided_in_flight, own_lines(walk, found[PM_STRIDED], 1)));
    if (missed > 0) {
        supply(walk, missed, level, wait_s_per_byte / cache->misses_in_flight);
        stall(walk, missed, level);
    }
    if (machine->core.in_order && walk->team->prefetchers.level > walk->first)
        stall(walk, foreseen, walk->team->prefetchers.level);
}

static bool finds_any(const struct pm_flow *flow, const struct pm_flow *beyond)
{
    return flow->read[PM_STREAMED] > beyond->read[PM_STREAMED] ||
           flow->read[PM_PREFETCHED] > beyond->read[PM_PREFETCHED] ||
           flow->read[PM_SCATTERED] > beyond->read[PM_SCATTERED] ||
           flow->read[PM_STRIDED] > beyond->read[PM_STRIDED];
}

void pm_reads_add(struct walk *walk, const struct pm_core_time *core)
{
    const struct pm_flow *flows = walk->demand->flows;
    unsigned memory = walk->team->machine->cache_count;
    find_foresight(walk);
    find_overlap(walk, core);
    for (unsigned level = walk->first + 1; level < memory; level++)
        if (finds_any(&flows[level], &flows[level + 1]))
            read_from(walk, level);
    walk->cached_s = walk->supply.seconds;
    if (pm_flow_read_bytes(&flows[memory]) > 0)
        read_from(walk, memory);
}

/* What reads.c and data.c share as they go through the levels of one demand. */
#pragma once

#include "cost/parts.h"

/* A sum of times that remembers its largest term. */
struct tally {
    double seconds;
    struct pm_term largest;
};

static inline void add(struct tally *tally, double seconds, enum pm_limit limit, unsigned level)
{
    tally->seconds += seconds;
    pm_term_raise(&tally->largest, seconds, limit, level);
}

struct walk {
    const struct pm_team *team;
    const struct pm_demand *demand;
    const struct pm_cache *first_cache;
    unsigned first;
    double second_share; /* of its usual time that the second cache's link takes */
    double foreseen;     /* the share of streamed lines that a prefetcher asks for in time */
    double young;        /* the share of those that come before it is at its full rate */
    double blind_starts_per_byte;
    double window_share;       /* of the instructions, that are in flight at once */
    double stall_per_byte;     /* waits of a thread, for each byte that nothing foresaw */
    double hidden_s;           /* of each wait, as the core works on */
    double idle_s;             /* for which the links stand still, as too few lines are in flight */
    double steady_s, bursty_s; /* as in struct pm_data_time */
    double far_s;              /* of streams from the caches beyond the second */
    double cached_s;           /* the part of `supply` for lines that the caches hold */
    double near_s;             /* what counts as bursty of the second cache's supply */
    struct tally crowded;      /* the time of the lines that fall into few sets */
    struct tally queued;       /* the time of the stores that wait for their lines */
    struct tally supply, stalls;
};

static inline double pm_link_share(const struct walk *walk, unsigned level)
{
    return level == walk->first + 1 ? walk->second_share : 1;
}

/* Of the time that two streams wait for memory. Each further one keeps a few more lines coming. */
static inline double pm_streams_share(const struct walk *walk, unsigned level)
{
    const struct pm_machine *machine = walk->team->machine;
    double streams = walk->demand->streams * walk->team->threads_per_core;
    if (level < machine->cache_count || streams < 1 || machine->memory.lone_stream <= 0)
        return 1;
    return 1 + machine->memory.lone_stream * (streams < 4 ? 2 / streams - 1 : -0.5);
}

/* Adds the lines that the levels beyond the first cache supply, and the stalls for them. */
void pm_reads_add(struct walk *walk, const struct pm_core_time *core);

/* Of the streamed lines, those in runs that start anew before a prefetcher is at its full rate. */
double pm_restarted_share(const struct pm_team *team, const struct pm_demand *demand,
                          double streamed_bytes);

/* What `load_seconds` add to the supply, where lines can come into L1 while it serves loads. */
double pm_queued_load_seconds(const struct walk *walk, double load_seconds);

/* What counts as bursty of `far_s`: loads that hit fill the window, and hold back those that miss.
 */
double pm_hindered_seconds(const struct walk *walk);

/* The time of the data: reads, write-backs, TLB misses, and links that cores share. */
#include "base/arithmetic.h"
#include "cost/path.h"
#include "cost/walk.h"

#include <math.h>

/* A line that waits for its set still has its way to go, and few others go in its place. While the
 * sets keep up, they seldom make one wait. */
static const double crowding_shown = 0.8;

/* Adds what the time so far does not hide of `other`. */
static void add_beside(struct tally *tally, struct tally other, double shown)
{
    if (other.seconds > tally->seconds)
        tally->largest = (struct pm_term){ other.seconds, other.largest.why };
    tally->seconds = pm_overlapped(tally->seconds, other.seconds, shown);
}

/* The same for transfers in the other direction. */
static void add_opposite(struct tally *tally, double seconds, double shown, unsigned level)
{
    add_beside(tally, (struct tally){ seconds, { seconds, { PM_LIMIT_BANDWIDTH, level } } }, shown);
}

/* Some cores take long streams from L2 faster while each new page misses the first TLB. */
static double paging_share(const struct pm_team *team, const struct pm_demand *demand)
{
    const struct pm_machine *machine = team->machine;
    double streamed = demand->flows[1].read[PM_STREAMED], mapped_bytes = 0;
    if (machine->cache_count < 2 || machine->caches[1].paging_ratio <= 1 || streamed <= 0)
        return 1;
    for (unsigned i = 0; i < machine->tlb_count; i++) {
        uint64_t page_bytes = machine->tlbs[i].page_bytes,
                 frame_bytes = machine->memory.frame_bytes;
        if (machine->tlbs[i].level == 1)
            mapped_bytes +=
                demand->tlb_misses[i] *
                (double)(frame_bytes > 0 && frame_bytes < page_bytes ? frame_bytes : page_bytes);
    }
    double share = pm_min(1, mapped_bytes / pm_flow_read_bytes(&demand->flows[1])) * streamed /
                   pm_flow_read_bytes(&demand->flows[1]);
    share *= 1 - pm_restarted_share(team, demand, streamed);
    return 1 - share * (1 - 1 / machine->caches[1].paging_ratio);
}

static inline struct walk walk_of(const struct pm_team *team, const struct pm_demand *demand)
{
    unsigned first = pm_first_level(team->machine);
    return (struct walk){ team, demand, &team->machine->caches[first], first,
                          .second_share = first == 0 ? paging_share(team, demand) : 1 };
}

static void write_back(struct walk *walk, unsigned level)
{
    const struct pm_path *path = &walk->team->paths[level];
    bool through = level == walk->first + 1 && walk->first_cache->write == PM_WRITE_THROUGH;
    double bytes = through ? walk->demand->store_bytes : walk->demand->flows[level].written;
    if (bytes <= 0)
        return;
    /* A lone stream hits a cache for a stretch and then misses it, so the hits hide nothing. */
    bool lone = level == walk->team->machine->cache_count && walk->demand->streams == 1;
    double hits_s = lone ? walk->cached_s : 0;
    walk->supply.seconds -= hits_s;
    add_opposite(&walk->supply, bytes * path->write_s_per_byte * pm_link_share(walk, level),
                 path->shown, level);
    walk->supply.seconds += hits_s;
}

static void store_streaming(struct walk *walk)
{
    const struct pm_team *team = walk->team;
    const struct pm_memory *memory = &team->machine->memory;
    unsigned level = team->machine->cache_count;
    double s_per_byte = memory->streaming_bandwidth.number > 0
                            ? pm_s_per_byte(team, memory->streaming_bandwidth)
                            : team->paths[level].streamed_s_per_byte;
    /* Where they overlap with reads at all, they do so better with those that a cache serves. */
    double shown = 1 - memory->streaming_duplex;
    double read = pm_flow_read_bytes(&walk->demand->flows[walk->first + 1]);
    if (read > 0)
        shown *=
            shown + (1 - shown) * pm_min(1, pm_flow_read_bytes(&walk->demand->flows[level]) / read);
    add_opposite(&walk->supply, walk->demand->streaming_store_bytes * s_per_byte, shown, level);
}

/* Another core's line is as far as the interconnect's latency, with as many in flight as from
 * memory. */
static void read_foreign(struct walk *walk, struct pm_term *shared)
{
    const struct pm_team *team = walk->team;
    const struct pm_interconnect *interconnect = &team->machine->interconnect;
    const struct pm_path *path = &team->paths[team->machine->cache_count];
    double bytes = walk->demand->foreign_bytes;
    add(&walk->supply,
        bytes * path->streamed_s_per_byte * pm_team_seconds(team, interconnect->latency) /
            path->latency_s,
        PM_LIMIT_INTERCONNECT, 0);
    pm_term_raise(shared,
                  bytes * team->cores_per_socket * pm_s_per_byte(team, interconnect->bandwidth),
                  PM_LIMIT_INTERCONNECT, 0);
}

/* Out of order, pages are looked up while other lines are on their way: the 2-norm of the times. */
static void miss_tlbs(struct walk *walk)
{
    const struct pm_machine *machine = walk->team->machine;
    double beside_s = 0;
    for (unsigned index = 0; index < machine->tlb_count; index++) {
        const struct pm_tlb *tlb = &machine->tlbs[index];
        if (walk->demand->tlb_misses[index] <= 0)
            continue;
        double seconds = walk->demand->tlb_misses[index] * pm_team_seconds(walk->team, tlb->miss);
        if (machine->core.in_order)
            add(&walk->stalls, seconds, PM_LIMIT_TLB, 0);
        else
            beside_s += seconds / tlb->misses_in_flight;
    }
    if (beside_s > 0) {
        struct tally *supply = &walk->supply;
        pm_term_raise(&supply->largest, beside_s, PM_LIMIT_TLB, 0);
        supply->seconds = sqrt(supply->seconds * supply->seconds + beside_s * beside_s);
    }
}

static double shared_seconds(const struct walk *walk, unsigned level)
{
    const struct pm_machine *machine = walk->team->machine;
    const struct pm_flow *flow = &walk->demand->flows[level];
    const struct pm_path *path = &walk->team->paths[level];
    double read = pm_flow_read_bytes(flow), written = flow->written;
    if (level < machine->cache_count)
        return (read + written * path->shown) * path->shared_s_per_byte;
    written += walk->demand->streaming_store_bytes;
    double alone = machine->memory.write_ratio > 0 ? written / machine->memory.write_ratio : 0;
    return pm_max(read + written * machine->memory.write_weight, alone) * path->shared_s_per_byte;
}

double pm_cost_bandwidth_bytes_per_s(const struct pm_team *team, const struct pm_demand *demand,
                                     unsigned level)
{
    const struct pm_path *path = &team->paths[level];
    unsigned first = pm_first_level(team->machine);
    double bytes = pm_demand_bytes(demand, team, level);
    if (bytes <= 0)
        return pm_team_bandwidth_bytes_per_s(team, level);
    if (level <= first) {
        path = &team->paths[first];
        double seconds = pm_max(demand->load_bytes * path->read_s_per_byte,
                                demand->store_bytes * path->write_s_per_byte);
        return team->cores * bytes / seconds;
    }
    struct walk walk = walk_of(team, demand);
    walk.supply.seconds =
        pm_flow_read_bytes(&demand->flows[level]) *
        pm_max(path->read_s_per_byte * pm_link_share(&walk, level),
               path->streamed_s_per_byte * pm_min(1, pm_streams_share(&walk, level)));
    write_back(&walk, level);
    if (level == team->machine->cache_count)
        store_streaming(&walk);
    return team->cores * bytes / pm_max(walk.supply.seconds, shared_seconds(&walk, level));
}

static void add_loads(struct walk *walk, double seconds)
{
    if (seconds > 0 && walk->supply.seconds > 0)
        add(&walk->supply, seconds, PM_LIMIT_LOAD_STORE, 0);
}

struct pm_data_time pm_data_time_of(const struct pm_team *team, const struct pm_demand *demand,
                                    const struct pm_core_time *core)
{
    const struct pm_machine *machine = team->machine;
    unsigned first = pm_first_level(machine), memory = machine->cache_count;
    struct walk walk = walk_of(team, demand);
    struct pm_term shared = {};
    pm_reads_add(&walk, core);
    if (demand->foreign_bytes > 0)
        read_foreign(&walk, &shared);
    /* Where lines cannot come into L1 while it serves loads, the two add up; but the loads fill the
     * time in which the links are idle, or software prefetches wait in the background. */
    if (!pm_first_overlaps(machine))
        add_loads(&walk, core->load_seconds - walk.bursty_s - walk.idle_s);
    for (unsigned level = first + 1; level <= memory; level++) {
        write_back(&walk, level);
        if (team->paths[level].shared_s_per_byte > 0)
            pm_term_raise(&shared, shared_seconds(&walk, level), PM_LIMIT_BANDWIDTH, level);
    }
    if (pm_first_overlaps(machine))
        add_loads(&walk, pm_queued_load_seconds(&walk, core->load_seconds));
    if (demand->streaming_store_bytes > 0)
        store_streaming(&walk);
    miss_tlbs(&walk);
    if (walk.crowded.seconds > 0) {
        double ratio = pm_min(1, walk.crowded.seconds / walk.supply.seconds);
        add_beside(&walk.supply, walk.crowded, crowding_shown * ratio * ratio);
    }
    struct pm_term supply = { walk.supply.seconds, walk.supply.largest.why };
    pm_term_raise(&supply, walk.queued.seconds, PM_LIMIT_LATENCY, walk.queued.largest.why.level);

    double siblings = team->threads_per_core,
           hindered_s = pm_first_overlaps(machine) ? pm_hindered_seconds(&walk) : 0;
    return (struct pm_data_time){
        .supply = { supply.seconds * siblings, supply.why },
        .shared = { shared.seconds * siblings, shared.why },
        .stalls = { walk.stalls.seconds, walk.stalls.largest.why },
        .steady_seconds = walk.steady_s * siblings,
        .bursty_seconds = sqrt(walk.bursty_s * walk.bursty_s + walk.near_s * walk.near_s +
                               hindered_s * hindered_s) *
                          siblings,
    };
}

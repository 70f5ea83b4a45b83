#include "cost/path.h"

#include "base/arithmetic.h"

static double combine(bool overlaps, double nearer, double own)
{
    return overlaps ? pm_max(nearer, own) : nearer + own;
}

static void derive_cache(struct pm_team *team, unsigned level, double nearer_s_per_byte)
{
    const struct pm_cache *cache = &team->machine->caches[level];
    struct pm_path *path = &team->paths[level];
    double own = pm_s_per_byte(team, cache->bandwidth);
    path->read_s_per_byte = combine(cache->overlaps, nearer_s_per_byte, own);
    path->write_s_per_byte =
        cache->store_bandwidth.number > 0 ? pm_s_per_byte(team, cache->store_bandwidth) : own;
    path->shared_s_per_byte =
        team->sharing_cores[level] * pm_s_per_byte(team, cache->shared_bandwidth);
    path->shown = 1 - cache->duplex;
    path->latency_s = pm_team_seconds(team, cache->latency);
}

/* How many cores draw on the bandwidth of one socket's memory, or would at the same crowding. */
static double cores_per_memory(const struct pm_team *team)
{
    const struct pm_machine *machine = team->machine;
    double nodes = pm_max(machine->memory.numa_nodes, 1);
    if (team->numa == PM_ONE_NODE)
        return team->cores * nodes;
    if (team->numa == PM_INTERLEAVE)
        return (double)team->cores / machine->sockets;
    return pm_min(team->cores_per_socket * nodes, machine->cores - machine->reserved_cores);
}

static void derive_memory(struct pm_team *team, double nearer_s_per_byte)
{
    const struct pm_machine *machine = team->machine;
    struct pm_path *path = &team->paths[machine->cache_count];
    double remote_cores = 0;
    team->remote_share = 0;
    if (team->numa == PM_ONE_NODE && team->sockets > 1) {
        team->remote_share = 1; /* for the slowest thread */
        remote_cores = team->cores - team->cores_per_socket;
    } else if (team->numa == PM_INTERLEAVE) {
        team->remote_share = 1 - 1.0 / machine->sockets;
        remote_cores = team->cores_per_socket * team->remote_share;
    }
    double own = pm_s_per_byte(team, machine->memory.bandwidth);
    path->read_s_per_byte = combine(machine->memory.overlaps, nearer_s_per_byte, own);
    path->write_s_per_byte = machine->memory.store_bandwidth.number > 0
                                 ? pm_s_per_byte(team, machine->memory.store_bandwidth)
                                 : own;
    path->shown = 1 - machine->memory.duplex;
    path->shared_s_per_byte =
        pm_max(cores_per_memory(team) * own,
               remote_cores * pm_s_per_byte(team, machine->interconnect.socket_bandwidth));
    path->latency_s =
        pm_team_seconds(team, machine->memory.latency) +
        team->remote_share * pm_team_seconds(team, machine->interconnect.socket_latency);
}

/* Little's law: a rate is the bytes in flight over the latency. */
static void derive_waits(struct pm_team *team)
{
    const struct pm_machine *machine = team->machine;
    double in_flight_bytes = 0;
    team->paths[0].wait_s_per_byte = team->paths[0].streamed_s_per_byte = 0;
    for (unsigned level = 1; level <= machine->cache_count; level++) {
        const struct pm_cache *nearer = &machine->caches[level - 1];
        struct pm_path *path = &team->paths[level];
        double line_bytes = (double)nearer->line_bytes;
        in_flight_bytes = pm_max(in_flight_bytes, nearer->misses_in_flight * line_bytes);
        path->wait_s_per_byte = path->latency_s / line_bytes;
        path->streamed_s_per_byte =
            level > pm_first_level(machine) ? path->latency_s / in_flight_bytes : 0;
    }
}

static struct pm_prefetchers prefetchers_of(const struct pm_machine *machine)
{
    struct pm_prefetchers all = { .level = machine->cache_count };
    for (unsigned level = machine->cache_count; level-- > pm_first_level(machine);) {
        const struct pm_cache *cache = &machine->caches[level];
        if (cache->prefetch != PM_NO_PREFETCH)
            all = (struct pm_prefetchers){ level, pm_max(all.streams, cache->prefetch_streams),
                                           pm_max(all.ramp_bytes,
                                                  (double)cache->prefetch_ramp_bytes) };
    }
    return all;
}

void pm_paths_derive(struct pm_team *team)
{
    const struct pm_machine *machine = team->machine;
    double nearer_s_per_byte = 0;
    for (unsigned level = 0; level < machine->cache_count; level++) {
        derive_cache(team, level, nearer_s_per_byte);
        if (level > pm_first_level(machine))
            nearer_s_per_byte = team->paths[level].read_s_per_byte;
    }
    derive_memory(team, nearer_s_per_byte);
    derive_waits(team);
    team->prefetchers = prefetchers_of(machine);
}

double pm_team_bandwidth_bytes_per_s(const struct pm_team *team, unsigned level)
{
    const struct pm_path *path = &team->paths[level];
    return team->cores / pm_max(pm_max(path->read_s_per_byte, path->streamed_s_per_byte),
                                path->shared_s_per_byte);
}

/* A line waits for memory in the queue of an outer cache, and not in its set. */
double pm_team_set_seconds(const struct pm_team *team, unsigned level)
{
    unsigned first = pm_first_level(team->machine);
    const struct pm_cache *cache = &team->machine->caches[first];
    double each = cache->set_in_flight > 0 ? cache->set_in_flight : pm_max(1, cache->ways);
    return pm_max(team->paths[level > first + 2 ? first + 2 : level].latency_s / each,
                  pm_team_seconds(team, cache->set_turn));
}

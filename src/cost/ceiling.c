#include "cost/ceiling.h"

#include "base/arithmetic.h"
#include "cost/parts.h"
#include "cost/path.h"

double pm_ceiling_capacity_bytes(const struct pm_team *team, unsigned level)
{
    double bytes = 0;
    for (unsigned nearer = pm_first_level(team->machine); nearer < level; nearer++) {
        const struct pm_cache *cache = &team->machine->caches[nearer];
        double own = (double)cache->size_bytes * team->instances[nearer];
        bytes = cache->inclusion == PM_INCLUSIVE ? pm_max(bytes, own) : bytes + own;
    }
    return bytes;
}

/* Any add or multiply may run on an FMA unit, and any pair of them may be fused or not. */
static double arithmetic_seconds(const struct pm_team *team, const struct pm_work *work)
{
    const struct pm_vector *vector = &team->machine->vector;
    double adds = work->adds + work->fmas, multiplies = work->multiplies + work->fmas;
    if (adds + multiplies <= 0)
        return 0;
    double cycles = pm_max(adds / pm_max(vector->add_pipes + vector->fma_pipes, 1e-9),
                           multiplies / pm_max(vector->multiply_pipes, vector->fma_pipes));
    double instructions = vector->fma_pipes > 0 ? pm_max(adds, multiplies) : adds + multiplies;
    cycles = pm_max(cycles, instructions / pm_vector_arithmetic_pipes(vector));
    return cycles * team->cycle_s /
           (team->cores * pm_vector_lanes(team->machine, work->element_bytes));
}

static double best_s_per_byte(const struct pm_team *team, const struct pm_cache *cache)
{
    double sustained = pm_s_per_byte(team, cache->bandwidth);
    sustained /= cache->paging_ratio;
    double best = pm_s_per_byte(team, cache->best_bandwidth);
    return (best > 0 ? pm_min(best, sustained) : sustained) / team->cores;
}

/* Bytes that are in a nearer cache when the call starts need not cross; reads and write-backs may
 * cross at the same time. */
static double cache_seconds(const struct pm_team *team, const struct pm_work *work, unsigned level)
{
    const struct pm_cache *cache = &team->machine->caches[level];
    double kept = pm_ceiling_capacity_bytes(team, level);
    double read = pm_max(work->read_bytes - (work->cold ? 0 : kept), work->least_read_bytes[level]);
    double s_per_byte = best_s_per_byte(team, cache);
    if (level > pm_first_level(team->machine))
        return read * s_per_byte;
    const struct pm_core *core = &team->machine->core;
    double store_share = pm_min(1, core->store_ports / core->load_ports);
    double store =
        pm_min(team->paths[level].write_s_per_byte / team->cores, s_per_byte / store_share);
    return pm_max(read * s_per_byte, work->written_bytes * store);
}

/* Both the sockets' rate and the lines that each core keeps in flight limit it. */
static double memory_seconds(const struct pm_team *team, const struct pm_work *work)
{
    const struct pm_machine *machine = team->machine;
    const struct pm_memory *memory = &machine->memory;
    unsigned level = machine->cache_count;
    double kept = pm_ceiling_capacity_bytes(team, level), weight = pm_min(1, memory->write_weight);
    double read = pm_max(work->read_bytes - (work->cold ? 0 : kept), work->least_read_bytes[level]);
    double bytes = pm_max(read + weight * pm_max(0, work->written_bytes - kept),
                          weight * (work->footprint_bytes - kept));
    double sockets = team->numa == PM_INTERLEAVE ? machine->sockets : team->sockets;
    const struct pm_path *path = &team->paths[level];
    double near_s_per_byte =
        path->streamed_s_per_byte * pm_team_seconds(team, memory->latency) / path->latency_s;
    double core_ratio = memory->core_best_ratio > 0 ? memory->core_best_ratio : memory->best_ratio;
    return pm_max(bytes * pm_s_per_byte(team, memory->bandwidth) / (sockets * memory->best_ratio),
                  read * near_s_per_byte / (team->cores * core_ratio));
}

struct pm_ceiling pm_ceiling_of(const struct pm_team *team, const struct pm_work *work)
{
    unsigned first = pm_first_level(team->machine), memory = team->machine->cache_count;
    struct pm_term time = { arithmetic_seconds(team, work), { PM_LIMIT_FLOATING_POINT, 0 } };
    pm_term_raise(&time, work->divider_cycles * team->cycle_s / team->cores, PM_LIMIT_DIVIDER, 0);
    for (unsigned level = first; level < memory; level++)
        pm_term_raise(&time, cache_seconds(team, work, level), PM_LIMIT_BANDWIDTH, level);
    time.seconds *= team->clock_hz / pm_team_mean_clock_hz(team);
    pm_term_raise(&time, memory_seconds(team, work), PM_LIMIT_BANDWIDTH, memory);
    return (struct pm_ceiling){ time.seconds, time.why };
}

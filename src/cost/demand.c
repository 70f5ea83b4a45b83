#include "cost/demand.h"

#include "base/arithmetic.h"
#include "cost/path.h"

enum pm_pattern pm_pattern_of(const struct pm_machine *machine, double row_bytes,
                              double stride_bytes)
{
    double line_bytes = (double)machine->caches[0].line_bytes;
    double page_bytes = machine->tlb_count > 0 ? (double)machine->tlbs[0].page_bytes : 4096;
    if (stride_bytes - row_bytes < line_bytes || row_bytes > 2 * line_bytes)
        return PM_STREAMED;
    return stride_bytes <= page_bytes / 2 ? PM_STRIDED : PM_SCATTERED;
}

void pm_demand_read(struct pm_demand *demand, const struct pm_team *team, double bytes,
                    const double crossing[PM_MAX_LEVELS], enum pm_pattern pattern)
{
    for (unsigned level = 1; level <= team->machine->cache_count; level++)
        demand->flows[level].read[pattern] += bytes * crossing[level];
}

void pm_demand_update(struct pm_demand *demand, const struct pm_team *team, double bytes,
                      const double crossing[PM_MAX_LEVELS], enum pm_pattern pattern)
{
    for (unsigned level = 1; level <= team->machine->cache_count; level++) {
        demand->flows[level].read[pattern] += bytes * crossing[level];
        demand->flows[level].written += bytes * crossing[level];
    }
}

void pm_demand_overwrite(struct pm_demand *demand, const struct pm_team *team, double bytes,
                         double crossing[PM_MAX_LEVELS])
{
    unsigned memory = team->machine->cache_count;
    if (!team->machine->memory.write_streaming)
        return;
    double share = crossing[memory > 1 ? 2 : 1];
    demand->streaming_store_bytes += bytes * share;
    for (unsigned level = 1; level <= memory; level++)
        crossing[level] = pm_max(0, crossing[level] - share);
}

void pm_demand_read_shared(struct pm_demand *demand, const struct pm_team *team, double bytes,
                           const double crossing[PM_MAX_LEVELS], enum pm_pattern pattern,
                           unsigned readers)
{
    unsigned memory = team->machine->cache_count;
    for (unsigned level = 1; level < memory; level++)
        demand->flows[level].read[pattern] +=
            bytes * crossing[level] / pm_min(readers, team->sharers[level - 1]);
    double missed = bytes * crossing[memory] / pm_min(readers, team->sharers[memory - 1]);
    double fetched =
        bytes * crossing[memory] / pm_min(readers, team->cores_per_socket * team->threads_per_core);
    demand->flows[memory].read[pattern] += fetched;
    demand->foreign_bytes += missed - fetched;
}

static void add_instructions(struct pm_demand *demand, const struct pm_demand *part, double times)
{
    demand->fmas += times * part->fmas;
    demand->adds += times * part->adds;
    demand->multiplies += times * part->multiplies;
    demand->shuffles += times * part->shuffles;
    demand->copies += times * part->copies;
    demand->duplicates += times * part->duplicates;
    demand->integers += times * part->integers;
    demand->loads += times * part->loads;
    demand->stores += times * part->stores;
    demand->prefetches += times * part->prefetches;
    demand->folded_loads += times * part->folded_loads;
    demand->load_bytes += times * part->load_bytes;
    demand->store_bytes += times * part->store_bytes;
    demand->split_accesses += times * part->split_accesses;
    demand->store_turns += times * part->store_turns;
    demand->divider_cycles += times * part->divider_cycles;
    demand->math_calls += times * part->math_calls;
    demand->chain_cycles += times * part->chain_cycles;
    demand->branch_misses += times * part->branch_misses;
}

void pm_demand_add(struct pm_demand *demand, const struct pm_demand *part, double times)
{
    add_instructions(demand, part, times);
    for (unsigned level = 1; level < PM_MAX_LEVELS; level++) {
        for (unsigned pattern = 0; pattern < PM_PATTERNS; pattern++)
            demand->flows[level].read[pattern] += times * part->flows[level].read[pattern];
        demand->flows[level].written += times * part->flows[level].written;
        demand->flows[level].stored += times * part->flows[level].stored;
    }
    for (unsigned tlb = 0; tlb < PM_MAX_TLBS; tlb++)
        demand->tlb_misses[tlb] += times * part->tlb_misses[tlb];
    demand->streaming_store_bytes += times * part->streaming_store_bytes;
    demand->foreign_bytes += times * part->foreign_bytes;
    demand->streams = pm_max(demand->streams, part->streams);
    demand->burst = pm_max(demand->burst, part->burst);
    if (part->sets > 0 && (demand->sets == 0 || part->sets < demand->sets))
        demand->sets = part->sets;
    demand->stream_starts += times * part->stream_starts;
    demand->blind_starts += times * part->blind_starts;
    demand->serial_cycles += times * part->serial_cycles;
    demand->calls += times * part->calls;
    demand->forks += times * part->forks;
    demand->barriers += times * part->barriers;
}

double pm_demand_bytes(const struct pm_demand *demand, const struct pm_team *team, unsigned level)
{
    if (level <= pm_first_level(team->machine))
        return demand->load_bytes + demand->store_bytes;
    const struct pm_flow *flow = &demand->flows[level];
    double bytes = pm_flow_read_bytes(flow) + flow->written;
    return level == team->machine->cache_count ? bytes + demand->streaming_store_bytes : bytes;
}

/* From counts to time, through the cost engine. */
#include "cache/layout.h"
#include "cost/cost.h"

#include <math.h>

/* `prefetched`: software asks in time for the lines that no hardware prefetcher did. */
static struct pm_demand demand_of(const struct pm_team *team, const struct pm_counts *counts,
                                  bool prefetched)
{
    double share = 1.0 / team->threads;
    struct pm_demand demand = {};
    unsigned nearest = 0;
    while (nearest < team->machine->cache_count && pm_counts_traffic_bytes(counts, nearest) == 0)
        nearest++;
    demand.loads = share * (double)counts->levels[nearest].reads;
    demand.stores = share * (double)counts->levels[nearest].writes;
    demand.load_bytes = share * (double)counts->levels[nearest].read_bytes;
    demand.store_bytes = share * (double)counts->levels[nearest].written_bytes;
    for (unsigned level = nearest + 1; level <= team->machine->cache_count; level++) {
        const struct pm_level_counts *link = &counts->levels[level];
        demand.flows[level].read[PM_STREAMED] = share * (double)link->early_bytes;
        demand.flows[level].read[prefetched ? PM_PREFETCHED : PM_SCATTERED] =
            share * (double)(link->read_bytes - link->early_bytes);
        demand.flows[level].written = share * (double)link->written_bytes;
    }
    for (unsigned index = 0; index < counts->tlb_count; index++)
        demand.tlb_misses[counts->tlbs[index].tlb] = share * (double)counts->tlbs[index].misses;
    return demand;
}

bool pm_counts_predict(const struct pm_machine *machine, const struct pm_counts *counts,
                       struct pm_prediction *prediction, struct pm_error *error)
{
    struct pm_team team;
    if (!pm_cache_team(machine, &prediction->workload, &team, error))
        return false;
    struct pm_demand demand = demand_of(&team, counts, false);
    struct pm_cost cost = pm_cost_of(&team, &demand);
    pm_prediction_add_phase(prediction, (struct pm_phase){
                                            .name = "accesses",
                                            .seconds = cost.seconds,
                                            .bottleneck = cost.bottleneck,
                                            .bytes = pm_counts_traffic_bytes(counts, 0),
                                        });
    demand = demand_of(&team, counts, true);
    pm_prediction_add_fact(prediction, "prefetched_seconds", "with software prefetch",
                           fmin(cost.seconds, pm_cost_of(&team, &demand).seconds));
    for (unsigned level = 0; level <= machine->cache_count; level++) {
        struct pm_traffic traffic = { pm_counts_traffic_bytes(counts, level),
                                      pm_cost_bandwidth_bytes_per_s(&team, &demand, level) };
        prediction->traffic[level] = traffic;
    }
    return true;
}

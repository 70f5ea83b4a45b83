/* What one of each part asks of a machine, and so what it takes a thread. */
#pragma once

#include "cost/ceiling.h"
#include "cost/cost.h"
#include "schedule/parallel/parts.h"
#include "schedule/simulator.h"
#include "workload/workload.h"

/* What the whole team reads, in how many separate runs; and the turns that one core meets when the
 * job is repeated, or INFINITY if they are far too many to learn. */
struct pm_reading {
    double bytes, runs, turns;
};

struct pm_tariff {
    struct pm_team team;
    unsigned parts;
    bool cold;
    unsigned level; /* where most of the bytes live */
    struct pm_demand demands[PM_PARTS];
};

/* `parts` is the set in use, and `measured_on` is where seconds were taken.
 * `workload` gives the placement of threads and pages. */
bool pm_tariff_init(struct pm_tariff *tariff, const struct pm_machine *machine, unsigned threads,
                    const struct pm_workload *workload, unsigned parts, struct pm_reading reading,
                    const struct pm_machine *measured_on, struct pm_error *error);

/* The crowd while the whole team works. */
static inline struct pm_crowd pm_tariff_full_crowd(const struct pm_tariff *tariff)
{
    return (struct pm_crowd){ tariff->team.threads_per_core, tariff->team.cores };
}

/* A thread's seconds for one of each part. */
struct pm_parts pm_tariff_prices(const struct pm_tariff *tariff, struct pm_crowd crowd);

double pm_parts_seconds(const struct pm_parts *counts, const struct pm_parts *prices);

/* What limits the whole team on the part that takes longest. */
struct pm_bottleneck pm_tariff_bottleneck(const struct pm_tariff *tariff,
                                          const struct pm_parts *counts);

/* All of `counts`, perfectly balanced over the team's cores, at their best rates. */
struct pm_ceiling pm_tariff_ceiling(const struct pm_tariff *tariff, const struct pm_parts *counts);

/* The team at the mean clock of its cores, for bounds: an emptier socket has more turbo. */
struct pm_team pm_tariff_best_team(const struct pm_tariff *tariff);

/* The time of the instructions, with all data in the first cache. */
#include "base/arithmetic.h"
#include "cost/parts.h"
#include "cost/path.h"

/* Pipes that are this busy count as the limit: little is to be gained elsewhere. */
static const double nearly = 0.9;

static double cycles_on(double count, double pipes)
{
    return count > 0 && pipes > 0 ? count / pipes : 0;
}

/* Multiplies run on the FMA units where there are any; so do adds, unless the pipes are more. */
static double pipe_cycles(const struct pm_vector *vector, const struct pm_demand *demand,
                          double *instructions)
{
    double fused = vector->fma_pipes > 0 ? demand->fmas : 0, split = demand->fmas - fused;
    double adds = demand->adds + split, multiplies = demand->multiplies + split;
    *instructions = fused + adds + multiplies + demand->shuffles;
    double slots = *instructions;
    if (vector->loads_use_pipe && fused + adds + multiplies > 0)
        slots += demand->loads - demand->folded_loads;
    double cycles = pm_max(cycles_on(slots, vector->pipes), cycles_on(adds, vector->add_pipes));
    cycles = pm_max(cycles, cycles_on(fused + adds + multiplies, vector->arithmetic_pipes));
    cycles = pm_max(cycles, cycles_on(fused, vector->fma_pipes) +
                                demand->duplicates * vector->duplicate_cycles);
    cycles = pm_max(
        cycles, cycles_on(fused + multiplies, pm_max(vector->fma_pipes, vector->multiply_pipes)));
    return pm_max(cycles, cycles_on(demand->shuffles, vector->shuffle_pipes));
}

/* Returns the time of loads and stores together, and that of the loads in `*load_seconds`. */
static double access_seconds(const struct pm_team *team, const struct pm_demand *demand,
                             double *load_seconds)
{
    const struct pm_machine *machine = team->machine;
    const struct pm_path *path = &team->paths[pm_first_level(machine)];
    double twice = 1 + cycles_on(demand->split_accesses, demand->loads + demand->stores);
    double loads = cycles_on(demand->loads * twice, machine->core.load_ports) * team->cycle_s;
    double stores =
        cycles_on(demand->stores * twice + demand->store_turns, machine->core.store_ports) *
        team->cycle_s;
    *load_seconds = pm_max(loads, demand->load_bytes * path->read_s_per_byte);
    stores = pm_max(stores, demand->store_bytes * (1 + twice) / 2 * path->write_s_per_byte);
    /* A dirty line that leaves is read out in the turn of one load. Where links add up, they hold
     * that. */
    double leaving =
        pm_first_overlaps(machine) ? demand->flows[pm_first_level(machine) + 1].written : 0;
    leaving *= team->cycle_s / ((double)machine->caches[0].line_bytes * machine->core.load_ports);
    return pm_overlapped(*load_seconds + leaving, stores, path->shown);
}

struct pm_core_time pm_core_time_of(const struct pm_team *team, const struct pm_demand *demand)
{
    const struct pm_core *core = &team->machine->core;
    struct pm_core_time time = {};
    double cycle_s = team->cycle_s, siblings = team->threads_per_core;
    double pipes = pipe_cycles(&team->machine->vector, demand, &time.instructions);
    time.instructions += demand->copies + demand->loads - demand->folded_loads + demand->stores;
    double vector_issue = cycles_on(time.instructions, team->machine->vector.issue_width);
    time.instructions += demand->integers + demand->prefetches;
    double math = demand->math_calls * core->math_cycles;
    double issue = pm_max(pm_max(time.instructions / core->issue_width, vector_issue),
                          cycles_on(demand->integers, core->integer_pipes));

    struct pm_term alone = { (pipes + math) * cycle_s, { PM_LIMIT_FLOATING_POINT, 0 } };
    pm_term_raise(&alone, access_seconds(team, demand, &time.load_seconds), PM_LIMIT_LOAD_STORE, 0);
    pm_term_raise(&alone, (issue + math) * cycle_s, PM_LIMIT_ISSUE, 0);
    if (pipes * cycle_s > nearly * alone.seconds)
        alone.why.limit = PM_LIMIT_FLOATING_POINT;
    time.thread = alone;
    pm_term_raise(&time.thread, (pm_max(pipes, issue) * core->issue_interval + math) * cycle_s,
                  PM_LIMIT_ISSUE, 0);
    pm_term_raise(&time.thread, demand->chain_cycles * cycle_s, PM_LIMIT_CHAIN, 0);
    pm_term_raise(&time.thread, demand->divider_cycles * cycle_s, PM_LIMIT_DIVIDER, 0);
    time.thread.seconds += demand->branch_misses * core->branch_miss_cycles * cycle_s;

    pm_term_raise(&alone, demand->divider_cycles * cycle_s, PM_LIMIT_DIVIDER, 0);
    time.units = (struct pm_term){ alone.seconds * siblings, alone.why };
    return time;
}

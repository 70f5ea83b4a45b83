#include "schedule/parallel/tariff.h"

#include "base/arithmetic.h"
#include "reuse/tlb.h"
#include "schedule/parallel/trial.h"

#include <math.h>

/* Copy and widen the rest, divide, test, branch, count, compare, branch. */
static struct pm_demand step_demand(const struct pm_machine *machine)
{
    const struct pm_divider *divider = &machine->divider;
    /* Steps are independent but for a predicted branch, which an in-order core waits for. */
    return (struct pm_demand){
        .integers = 6,
        .divider_cycles = divider->integer_cycles,
        .chain_cycles = machine->core.in_order ? divider->integer_latency_cycles : 0,
    };
}

static double window_vectors(const struct pm_machine *machine, unsigned element_bytes)
{
    return ceil(PM_TRIAL_LANES / pm_vector_lanes(machine, element_bytes));
}

/* The least that a window's divisions can take. */
static double window_divider_cycles(const struct pm_machine *machine, unsigned element_bytes)
{
    const struct pm_divider *divider = &machine->divider;
    double cycles =
        element_bytes == 4 ? divider->float_vector_cycles : divider->double_vector_cycles;
    if (element_bytes == 4 && divider->remainder_vector_cycles > 0)
        cycles = pm_min(cycles, divider->remainder_vector_cycles);
    return window_vectors(machine, element_bytes) * cycles;
}

/* For each vector: divide, round, compare, advance. Then test, branch, count, compare, branch. */
static struct pm_demand window_demand(const struct pm_machine *machine, unsigned element_bytes)
{
    double vectors = window_vectors(machine, element_bytes);
    struct pm_demand demand = {
        .adds = 3 * vectors,
        .integers = 4 + vectors,
        .divider_cycles = window_divider_cycles(machine, element_bytes),
    };
    if (element_bytes == 4 && machine->divider.remainder_vector_cycles > 0)
        demand.divider_cycles = vectors * machine->divider.remainder_vector_cycles;
    else if (machine->core.in_order) /* nothing overtakes the division */
        demand.divider_cycles += demand.adds / machine->vector.pipes;
    if (machine->core.in_order) /* each instruction of the sequence waits for the one before */
        demand.chain_cycles = demand.divider_cycles * machine->vector.add_cycles;
    return demand;
}

/* A mispredicted branch is found out only when the division that decides it is through. An
 * in-order core has waited for that anyway. A predictor learns a short job that is repeated, in
 * which a turn takes two entries: to leave a loop, and to go on. */
static struct pm_demand turn_demand(const struct pm_machine *machine, bool vector, double turns)
{
    double missed =
        isinf(turns) ? 1 : 1 - 1 / (1 + pow(2 * turns / machine->core.branch_memory, 4));
    const struct pm_divider *divider = &machine->divider;
    double latency = vector ? divider->double_latency_cycles + 2 * machine->vector.add_cycles
                            : divider->integer_latency_cycles;
    return (struct pm_demand){ .integers = 1,
                               .branch_misses = missed,
                               .chain_cycles = machine->core.in_order ? 0 : missed * latency };
}

static struct pm_demand byte_demand(struct pm_tariff *tariff, double page_bytes,
                                    struct pm_reading reading)
{
    const struct pm_team *team = &tariff->team;
    const struct pm_machine *machine = team->machine;
    struct pm_room room;
    pm_room_init(&room, machine, page_bytes, team->sharers);
    double own_bytes = reading.bytes / team->threads, crossing[PM_MAX_LEVELS];
    if (tariff->cold)
        pm_crossing_from(machine->cache_count, crossing);
    else
        pm_room_crossing(&room, own_bytes, 0, crossing);
    while (tariff->level < machine->cache_count && crossing[tariff->level + 1] > 0.5)
        tariff->level++;
    double loads = 1 / (8 * pm_vector_lanes(machine, 8));
    struct pm_demand demand = { .loads = loads,
                                .load_bytes = 1,
                                .stream_starts = reading.runs / pm_max(reading.bytes, 1) };
    pm_demand_read(&demand, team, 1, crossing, PM_STREAMED);
    pm_tlb_count(&room, 1 / page_bytes, tariff->cold ? INFINITY : own_bytes / page_bytes,
                 demand.tlb_misses);
    return demand;
}

/* Time of unknown make-up counts as the instructions that one thread could issue in it. */
static bool count_instructions(const struct pm_machine *machine, double *per_second,
                               double *per_cycle, struct pm_error *error)
{
    struct pm_team alone;
    if (!pm_team_form(machine, 1, PM_BALANCED, PM_FIRST_TOUCH, &alone, error))
        return false;
    *per_second = 1 / pm_cost_of(&alone, &(struct pm_demand){ .integers = 1 }).seconds;
    *per_cycle = *per_second * alone.cycle_s;
    return true;
}

bool pm_tariff_init(struct pm_tariff *tariff, const struct pm_machine *machine, unsigned threads,
                    const struct pm_workload *workload, unsigned parts, struct pm_reading reading,
                    const struct pm_machine *measured_on, struct pm_error *error)
{
    *tariff =
        (struct pm_tariff){ .parts = parts, .cold = pm_choice(workload, PM_CACHE) == PM_COLD };
    struct pm_demand *demands = tariff->demands;
    double unused;
    if (!pm_team_form(machine, threads, pm_choice(workload, PM_AFFINITY),
                      pm_choice(workload, PM_NUMA), &tariff->team, error) ||
        !count_instructions(machine, &unused, &demands[PM_PART_CYCLES].integers, error) ||
        !count_instructions(measured_on, &demands[PM_PART_SECONDS].integers, &unused, error))
        return false;
    demands[PM_PART_FLOPS].fmas = 1 / (2 * pm_vector_lanes(machine, 8));
    demands[PM_PART_DIVIDES].divider_cycles = machine->divider.double_cycles;
    if (pm_parts_hold(parts, PM_PART_BYTES))
        demands[PM_PART_BYTES] = byte_demand(tariff, pm_number(workload, PM_PAGES), reading);
    demands[PM_PART_STEPS] = step_demand(machine);
    demands[PM_PART_WINDOWS] = window_demand(machine, 4);
    demands[PM_PART_WIDE_WINDOWS] = window_demand(machine, 8);
    demands[PM_PART_TURNS] =
        turn_demand(machine, pm_parts_hold(parts, PM_PART_WINDOWS), reading.turns);
    return true;
}

struct pm_parts pm_tariff_prices(const struct pm_tariff *tariff, struct pm_crowd crowd)
{
    struct pm_team team = pm_team_narrow(&tariff->team, crowd.siblings, crowd.cores);
    struct pm_parts prices = {};
    for (unsigned part = 0; part < PM_PARTS; part++)
        if (pm_parts_hold(tariff->parts, part))
            prices.of[part] = pm_cost_of(&team, &tariff->demands[part]).seconds;
    return prices;
}

double pm_parts_seconds(const struct pm_parts *counts, const struct pm_parts *prices)
{
    double seconds = 0;
    for (unsigned part = 0; part < PM_PARTS; part++) {
        double own = counts->of[part] * prices->of[part];
        seconds = part < PM_FIRST_ADDED_PART ? pm_max(seconds, own) : seconds + own;
    }
    return seconds;
}

struct pm_bottleneck pm_tariff_bottleneck(const struct pm_tariff *tariff,
                                          const struct pm_parts *counts)
{
    struct pm_bottleneck bottleneck = { PM_LIMIT_OVERHEAD, 0 };
    double longest = 0;
    for (unsigned part = 0; part < PM_PARTS; part++) {
        if (counts->of[part] == 0)
            continue;
        struct pm_cost cost = pm_cost_of(&tariff->team, &tariff->demands[part]);
        if (cost.seconds * counts->of[part] > longest) {
            longest = cost.seconds * counts->of[part];
            bottleneck = cost.bottleneck;
        }
    }
    return bottleneck;
}

struct pm_team pm_tariff_best_team(const struct pm_tariff *tariff)
{
    struct pm_team team = tariff->team;
    double sum_hz = 0;
    for (unsigned socket = 0, left = team.cores; socket < team.sockets; socket++) {
        unsigned cores = left < team.cores_per_socket ? left : team.cores_per_socket;
        if (team.affinity == PM_SCATTER)
            cores = left / (team.sockets - socket);
        sum_hz += cores * pm_turbo_clock_hz(team.machine, cores);
        left -= cores;
    }
    team.clock_hz = sum_hz / team.cores;
    team.cycle_s = 1 / team.clock_hz;
    return team;
}

struct pm_ceiling pm_tariff_ceiling(const struct pm_tariff *tariff, const struct pm_parts *counts)
{
    const struct pm_team best = pm_tariff_best_team(tariff), *team = &best;
    const struct pm_machine *machine = team->machine;
    const double *of = counts->of;
    struct pm_work work = {
        .fmas = of[PM_PART_FLOPS] / 2,
        .element_bytes = 8,
        /* Integer and vector divisions may go on side by side. */
        .divider_cycles = pm_max(of[PM_PART_STEPS] * machine->divider.integer_cycles,
                                 of[PM_PART_DIVIDES] * machine->divider.double_cycles +
                                     of[PM_PART_WINDOWS] * window_divider_cycles(machine, 4) +
                                     of[PM_PART_WIDE_WINDOWS] * window_divider_cycles(machine, 8)),
        .read_bytes = of[PM_PART_BYTES],
        .footprint_bytes = of[PM_PART_BYTES],
        .cold = tariff->cold,
    };
    struct pm_ceiling ceiling = pm_ceiling_of(team, &work);
    struct pm_parts prices =
        pm_tariff_prices(tariff, (struct pm_crowd){ machine->threads, team->cores });
    double issue_seconds = (of[PM_PART_CYCLES] * prices.of[PM_PART_CYCLES] +
                            of[PM_PART_SECONDS] * prices.of[PM_PART_SECONDS]) *
                           (tariff->team.clock_hz / team->clock_hz) /
                           (machine->threads * team->cores);
    issue_seconds += of[PM_PART_TURNS] * team->cycle_s / (machine->core.issue_width * team->cores);
    return issue_seconds > ceiling.seconds
               ? (struct pm_ceiling){ issue_seconds, { PM_LIMIT_ISSUE, 0 } }
               : ceiling;
}

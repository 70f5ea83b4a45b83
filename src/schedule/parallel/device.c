#include "schedule/parallel/device.h"

#include "base/arithmetic.h"
#include "base/random.h"
#include "schedule/deal.h"

#include <math.h>

constexpr int SAMPLES = 32;

struct run {
    struct pm_device *device;
    struct pm_costs *costs;
    struct pm_parts prices;
    /* The mix of parts, which decides how a thread speeds up, is taken from a few iterations. */
    struct pm_parts samples[SAMPLES];
    uint64_t *counted; /* a bit for each iteration, where stealing may read some twice */
};

/* A thread learns only from the counter where its next chunk lies, so each starts a new run
 * through the data. In a fixed deal the core reads on into the next chunk. */
static double count_runs(const struct pm_workload *workload, uint64_t count, unsigned threads)
{
    struct pm_schedule schedule = pm_parallel_schedule(workload);
    bool counted = threads > 1 && pm_deal_rule_of(schedule, count, threads) == PM_DEAL_COUNTER;
    return counted ? (double)count / pm_max((double)schedule.chunk, 1) : threads;
}

/* Under `dynamic` a core meets other iterations in each run, and learns nothing. */
static bool count_turns(struct pm_costs *costs, const struct pm_machine *machine, unsigned threads,
                        uint64_t first, uint64_t end, double *turns, struct pm_error *error)
{
    enum pm_schedule_kind kind = pm_parallel_schedule(costs->workload).kind;
    bool changes = threads > 1 && (kind == PM_DYNAMIC || kind == PM_MONOTONIC_DYNAMIC);
    double cores = pm_min(threads, pm_machine_cores(machine));
    *turns = INFINITY;
    if (changes || (double)(end - first) >= 4 * cores * machine->core.branch_memory)
        return true;
    bool counted = pm_costs_total(costs, PM_PART_TURNS, first, end, turns, error);
    *turns /= cores;
    return counted;
}

bool pm_device_init(struct pm_device *device, struct pm_costs *costs,
                    const struct pm_machine *machine, const struct pm_machine *host,
                    unsigned threads, uint64_t first, uint64_t end, struct pm_error *error)
{
    const struct pm_parallel_program *program = costs->workload->program;
    *device = (struct pm_device){ .first = first, .count = end - first };
    struct pm_reading reading = { .runs = count_runs(costs->workload, device->count, threads) };
    return pm_costs_total(costs, PM_PART_BYTES, first, end, &reading.bytes, error) &&
           count_turns(costs, machine, threads, first, end, &reading.turns, error) &&
           pm_tariff_init(&device->tariff, machine, threads, costs->workload, costs->parts, reading,
                          program->measured_on ? program->measured_on : host, error);
}

/* A bad cost is left for the play to report, which meets the first one. */
static void take_samples(struct run *run)
{
    const struct pm_device *device = run->device;
    uint64_t seed = 0;
    double seconds = 0;
    for (unsigned sample = 0; sample < SAMPLES; sample++) {
        double share = (sample + pm_random_share(&seed)) / SAMPLES;
        uint64_t index = device->first + (uint64_t)(share * (double)device->count);
        struct pm_error ignored;
        if (pm_costs_read(run->costs, index, 1, &ignored))
            run->samples[sample] = pm_costs_at(run->costs, 0);
        seconds += pm_parts_seconds(&run->samples[sample], &run->prices);
    }
    for (unsigned part = 0; seconds == 0 && part < PM_PARTS; part++)
        run->samples[0].of[part] = 1;
}

static double seconds_per_load(void *context, struct pm_crowd crowd)
{
    const struct run *run = context;
    struct pm_parts prices = pm_tariff_prices(&run->device->tariff, crowd);
    double seconds = 0, load = 0;
    for (unsigned sample = 0; sample < SAMPLES; sample++) {
        seconds += pm_parts_seconds(&run->samples[sample], &prices);
        load += pm_parts_seconds(&run->samples[sample], &run->prices);
    }
    return load > 0 ? seconds / load : 1;
}

/* As pm_parts_seconds does, a part at a time. */
static void add_part(const struct run *run, unsigned part, size_t count, struct pm_effort *efforts)
{
    const double *counts = run->costs->block[part];
    double price = run->prices.of[part], worth = run->costs->worth.of[part];
    for (size_t at = 0; at < count; at++) {
        double own = counts[at] * price, load = efforts[at].load;
        efforts[at].load = part < PM_FIRST_ADDED_PART ? pm_max(load, own) : load + own;
        efforts[at].work += counts[at] * worth;
    }
}

static void add_totals(struct run *run, uint64_t first, size_t count)
{
    struct pm_costs *costs = run->costs;
    for (uint64_t index = first; run->counted && index < first + count; index++) {
        uint64_t *word = &run->counted[index / 64], bit = UINT64_C(1) << index % 64;
        for (unsigned part = 0; *word & bit && part < PM_PARTS; part++)
            costs->block[part][index - first] = 0;
        *word |= bit;
    }
    for (unsigned part = 0; part < PM_PARTS; part++) {
        double total = 0;
        for (size_t at = 0; pm_parts_hold(costs->parts, part) && at < count; at++)
            total += costs->block[part][at];
        run->device->totals.of[part] += total;
    }
}

static bool read_efforts(void *context, uint64_t first, size_t count, struct pm_effort *efforts,
                         struct pm_error *error)
{
    struct run *run = context;
    if (!pm_costs_read(run->costs, run->device->first + first, count, error))
        return false;
    for (size_t at = 0; at < count; at++)
        efforts[at] = (struct pm_effort){};
    for (unsigned part = 0; part < PM_PARTS; part++)
        if (pm_parts_hold(run->costs->parts, part))
            add_part(run, part, count, efforts);
    add_totals(run, first, count);
    return true;
}

static_assert((int)PM_MAX_EACH <= (int)PM_COST_BLOCK, "a block holds what the simulator asks for");

bool pm_device_play(struct pm_device *device, struct pm_costs *costs, struct pm_arena *arena,
                    struct pm_error *error)
{
    const struct pm_tariff *tariff = &device->tariff;
    struct run run = { .device = device,
                       .costs = costs,
                       .prices = pm_tariff_prices(tariff, pm_tariff_full_crowd(tariff)) };
    struct pm_loop_to_play loop = {
        .team = &tariff->team,
        .schedule = pm_parallel_schedule(costs->workload),
        .iterations = { .count = device->count, .each = read_efforts, .context = &run },
        .pace = { seconds_per_load, &run },
    };
    if (loop.schedule.runtime == PM_LIBOMP && loop.schedule.kind == PM_DYNAMIC) {
        run.counted = pm_arena_alloc(arena, device->count / 64 + 1, sizeof *run.counted);
        if (!run.counted)
            return pm_fail_memory(error);
    }
    device->fork_seconds = pm_team_fork_seconds(&tariff->team);
    take_samples(&run);
    return pm_loop_play(&loop, arena, &device->played, error);
}

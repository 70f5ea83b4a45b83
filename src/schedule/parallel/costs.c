#include "schedule/parallel/costs.h"

static bool is_vector(const struct pm_workload *workload)
{
    return pm_choice(workload, PM_PARALLEL_VARIANT) == PM_VECTOR;
}

static bool open_trial(struct pm_costs *costs, double n, struct pm_error *error)
{
    if (n < 2 || n > PM_TRIAL_MOST)
        return pm_fail(error, PM_NOWHERE,
                       "n is %.0f; the factorization takes the numbers below an n from 2 to %d", n,
                       PM_TRIAL_MOST);
    pm_trial_sieve_init(&costs->sieve, (uint32_t)n);
    costs->count = (uint64_t)n - 1;
    costs->parts = 1U << PM_PART_STEPS | 1U << PM_PART_TURNS;
    if (is_vector(costs->workload))
        costs->parts |= 1U << PM_PART_WINDOWS;
    if (is_vector(costs->workload) && n > PM_TRIAL_FLOAT_LIMIT)
        costs->parts |= 1U << PM_PART_WIDE_WINDOWS;
    costs->worth.of[PM_PART_STEPS] = 1;
    costs->worth.of[PM_PART_WINDOWS] = costs->worth.of[PM_PART_WIDE_WINDOWS] = PM_TRIAL_LANES;
    costs->work_name = pm_part_name(PM_PART_STEPS);
    return true;
}

static bool open_given(struct pm_costs *costs, double n, struct pm_error *error)
{
    const struct pm_parallel_program *program = costs->workload->program;
    if (is_vector(costs->workload))
        return pm_fail(error, PM_NOWHERE,
                       "variant=vector belongs to the factorization; with your own costs, lower "
                       "those instead");
    if (n < 1)
        return pm_fail(error, PM_NOWHERE, "n has no value; give the iterations with -D n=COUNT");
    if (program->source == PM_FROM_TABLE && n > (double)program->table.rows)
        return pm_fail(error, PM_NOWHERE,
                       "n is %.0f, but %s has %zu rows; leave n out, or lower it", n,
                       costs->workload->values[PM_PARALLEL_COSTS].text, program->table.rows);
    costs->count = (uint64_t)n;
    costs->parts = program->parts;
    unsigned first = (unsigned)__builtin_ctz(program->parts);
    costs->worth.of[first] = 1;
    costs->work_name = pm_part_name(first);
    return program->source == PM_FROM_TABLE ||
           pm_cost_formula_check(costs->workload, costs->count, error);
}

struct pm_costs *pm_costs_open(const struct pm_workload *workload, struct pm_arena *arena,
                               struct pm_error *error)
{
    struct pm_costs *costs = pm_arena_alloc(arena, 1, sizeof *costs);
    if (!costs) {
        pm_fail_memory(error);
        return nullptr;
    }
    const struct pm_parallel_program *program = workload->program;
    costs->workload = workload;
    bool trial = program->source == PM_FROM_TRIAL_DIVISION;
    return (trial ? open_trial : open_given)(costs, pm_number(workload, PM_PARALLEL_N), error)
               ? costs
               : nullptr;
}

/* A turn is a branch that no predictor foresees: at each factor, where a run of skips ends, and at
 * the end of the number. */
static void read_trials(struct pm_costs *costs, uint32_t first, uint32_t count)
{
    struct pm_trial trials[PM_COST_BLOCK];
    pm_trial_count(&costs->sieve, first, count, trials);
    if (!is_vector(costs->workload)) {
        for (uint32_t at = 0; at < count; at++) {
            costs->block[PM_PART_STEPS][at] = pm_trial_scalar_divisions(trials[at]);
            costs->block[PM_PART_TURNS][at] = trials[at].factors + 1;
        }
        return;
    }
    for (uint32_t at = 0; at < count; at++) {
        bool wide = first + at >= PM_TRIAL_FLOAT_LIMIT;
        costs->block[PM_PART_STEPS][at] = trials[at].steps;
        costs->block[PM_PART_WINDOWS][at] = wide ? 0 : pm_trial_windows(trials[at]);
        costs->block[PM_PART_WIDE_WINDOWS][at] = wide ? pm_trial_windows(trials[at]) : 0;
        costs->block[PM_PART_TURNS][at] = trials[at].factors + trials[at].landings + 1;
    }
}

bool pm_costs_read(struct pm_costs *costs, uint64_t first, size_t count, struct pm_error *error)
{
    const struct pm_parallel_program *program = costs->workload->program;
    if (program->source == PM_FROM_TRIAL_DIVISION) {
        read_trials(costs, (uint32_t)first + 1, (uint32_t)count);
        return true;
    }
    size_t column = 0;
    for (unsigned part = 0; part < PM_USER_PARTS; part++) {
        if (!pm_parts_hold(costs->parts, part))
            continue;
        if (program->source == PM_FROM_FORMULA &&
            !pm_cost_formula_values(costs->workload, part, first, count, costs->block[part], error))
            return false;
        for (size_t at = 0; program->source == PM_FROM_TABLE && at < count; at++)
            costs->block[part][at] =
                program->table.numbers[(first + at) * program->table.width + column];
        column++;
    }
    return true;
}

struct pm_parts pm_costs_at(const struct pm_costs *costs, size_t at)
{
    struct pm_parts parts = {};
    for (unsigned part = 0; part < PM_PARTS; part++)
        if (pm_parts_hold(costs->parts, part))
            parts.of[part] = costs->block[part][at];
    return parts;
}

bool pm_costs_next(struct pm_costs *costs, uint64_t index, struct pm_parts *parts,
                   struct pm_error *error)
{
    uint64_t left = costs->count - index;
    if (index % PM_COST_BLOCK == 0 &&
        !pm_costs_read(costs, index, left < PM_COST_BLOCK ? left : PM_COST_BLOCK, error))
        return false;
    *parts = pm_costs_at(costs, index % PM_COST_BLOCK);
    return true;
}

bool pm_costs_total(struct pm_costs *costs, enum pm_part part, uint64_t first, uint64_t end,
                    double *total, struct pm_error *error)
{
    *total = 0;
    for (; first < end && pm_parts_hold(costs->parts, part); first += PM_COST_BLOCK) {
        size_t count = end - first < PM_COST_BLOCK ? end - first : PM_COST_BLOCK;
        if (!pm_costs_read(costs, first, count, error))
            return false;
        for (size_t at = 0; at < count; at++)
            *total += costs->block[part][at];
    }
    return true;
}

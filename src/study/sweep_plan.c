/* Resolving a sweep's names, and judging its size, before it starts. */
#include "study/sweep.h"

#include <math.h>
#include <omp.h>
#include <string.h>

enum { SAMPLES = 5, MOST_TRIES = 1024, FEW_POINTS = 256 };
static const double most_points = 1e9, most_hours = 24;

static bool plan_tie(struct pm_sweep_part *part, const char *text, struct pm_arena *arena,
                     struct pm_tie *tie, struct pm_error *error)
{
    const char *formula = strchr(text, '=');
    if (!formula)
        return pm_fail(error, PM_NOWHERE, "--tie is '%s'; write NAME=FORMULA", text);
    tie->name = pm_arena_copy(arena, text, strcspn(text, " ="));
    if (!tie->name)
        return pm_fail_memory(error);
    if (!pm_knob_find(&part->scenario, tie->name, PM_NOWHERE, &tie->knob, error) ||
        !pm_rule_compile(&part->scenario, nullptr, formula + 1, "--tie", arena, &tie->rule, error))
        return false;
    const struct pm_field *field = tie->knob.field;
    if (!pm_field_is_numeric(field))
        return pm_fail(error, PM_NOWHERE, "%s is not a number, so no formula can give it",
                       tie->name);
    if (pm_grid_varies(&part->grid, tie->knob))
        return pm_fail(error, PM_NOWHERE, "%s is both varied and tied; keep one", tie->name);
    /* The formula's own units decide between cycles and seconds; without any, the figure's do. */
    bool in_seconds = tie->rule.formula.units >> field->unit & 1;
    bool is_timed = field->unit == PM_UNIT_DURATION || field->unit == PM_UNIT_RATE;
    if (is_timed && in_seconds && tie->rule.formula.in_cycles)
        return pm_fail(error, PM_NOWHERE,
                       "the formula for %s mixes cycles and seconds; use one of them", tie->name);
    tie->in_cycles =
        is_timed && !in_seconds &&
        (tie->rule.formula.in_cycles || pm_knob_get(&part->scenario, tie->knob).in_cycles);
    return true;
}

static bool plan_inputs(const struct pm_sweep_request *request, struct pm_sweep_part *part,
                        struct pm_arena *arena, struct pm_error *error)
{
    double most =
        fmin(most_points * (double)request->shards, 0x1p53) / (double)request->machine_count;
    if (!pm_grid_parse(&part->scenario, request->varied.items, request->varied.count, floor(most),
                       arena, &part->grid, error))
        return false;
    for (size_t i = 0; i < request->ties.count; i++)
        if (!plan_tie(part, request->ties.items[i], arena, &part->ties[i], error))
            return false;
    return true;
}

/* A constraint may name the cost, which each point has as a fact. */
static bool plan_outputs(const struct pm_sweep_request *request, struct pm_sweep_part *part,
                         const struct pm_prediction *sample, struct pm_arena *arena,
                         struct pm_error *error)
{
    struct pm_prediction with_cost = *sample;
    if (request->cost)
        pm_prediction_add_fact(&with_cost, pm_cost_key, "", 0);
    if (request->cost && !pm_rule_compile(&part->scenario, sample, request->cost, "--cost", arena,
                                          &part->cost, error))
        return false;
    for (size_t i = 0; i < request->constraints.count; i++)
        if (!pm_rule_compile(&part->scenario, &with_cost, request->constraints.items[i], "--where",
                             arena, &part->constraints[i], error))
            return false;
    for (size_t i = 0; i < request->columns.count; i++)
        if (!pm_term_find(&part->scenario, sample, request->columns.items[i], arena,
                          &part->columns[i], error))
            return false;
    return true;
}

/* The `turn`th of a sequence that spreads evenly over `count` places (the golden ratio's). */
static uint64_t spread(uint64_t turn, uint64_t count)
{
    return count <= MOST_TRIES
               ? turn % count
               : (uint64_t)(fmod((double)turn * 0.6180339887498949, 1) * (double)count);
}

static bool predict_bare(const struct pm_sweep *sweep, uint64_t index, struct pm_point *point)
{
    return pm_sweep_place(sweep, index, point) &&
           pm_scenario_predict(&point->scenario, nullptr, &point->prediction, &point->error);
}

/* Which results a model has is known only from points that are possible. */
static bool plan_part(struct pm_sweep *sweep, size_t machine, struct pm_point *point,
                      struct pm_arena *arena, struct pm_error *error)
{
    const struct pm_sweep_request *request = &sweep->request;
    struct pm_sweep_part *part = &sweep->parts[machine];
    if (!request->cost && !request->constraints.count && !request->columns.count)
        return true;
    unsigned possible = 0;
    for (uint64_t turn = 0; possible < SAMPLES && turn < MOST_TRIES && turn < part->grid.count;
         turn++) {
        if (!predict_bare(sweep, machine * part->grid.count + spread(turn, part->grid.count),
                          point))
            continue;
        if (plan_outputs(request, part, &point->prediction, arena, error))
            return true;
        possible++;
    }
    if (!possible)
        pm_fail(error, PM_NOWHERE, "no point that was tried on %s is possible: %s",
                part->scenario.node.host.name, point->error.message);
    return false;
}

/* The quickest of a few samples, so that a busy computer does not cause a refusal. */
static bool check_duration(struct pm_sweep *sweep, struct pm_point *point, struct pm_error *error)
{
    uint64_t count = sweep->end - sweep->first;
    sweep->point_seconds = INFINITY;
    for (uint64_t turn = 1; count > FEW_POINTS && !sweep->request.simulated && turn <= SAMPLES;
         turn++) {
        double start = omp_get_wtime();
        if (predict_bare(sweep, sweep->first + spread(turn, count), point))
            sweep->point_seconds = fmin(sweep->point_seconds, omp_get_wtime() - start);
    }
    double hours = (double)count * sweep->point_seconds / omp_get_max_threads() / 3600;
    return !isfinite(hours) || hours <= most_hours ||
           pm_fail(
               error, PM_NOWHERE,
               "the sweep has %.0f points and would take about %.0f hours, past the limit of %.0f; "
               "use larger steps, or split it with --shard",
               (double)count, hours, most_hours);
}

static uint64_t shard_start(uint64_t total, uint64_t shard, uint64_t shards)
{
    return total / shards * shard + (shard < total % shards ? shard : total % shards);
}

bool pm_sweep_plan(const struct pm_sweep_request *request, struct pm_arena *arena,
                   struct pm_sweep *sweep, struct pm_error *error)
{
    if (request->ties.count > PM_MAX_TIES || request->constraints.count > PM_MAX_CONSTRAINTS ||
        request->columns.count > PM_MAX_COLUMNS)
        return pm_fail(error, PM_NOWHERE,
                       "a sweep takes at most %d ties, %d constraints and %d columns", PM_MAX_TIES,
                       PM_MAX_CONSTRAINTS, PM_MAX_COLUMNS);
    *sweep = (struct pm_sweep){ *request, .parts = pm_arena_alloc(arena, request->machine_count,
                                                                  sizeof *sweep->parts) };
    struct pm_point *point = pm_arena_alloc(arena, 1, sizeof *point);
    if (!sweep->parts || !point)
        return pm_fail_memory(error);
    bool done = true;
    for (size_t i = 0; done && i < request->machine_count; i++) {
        sweep->parts[i].scenario = request->scenarios[i];
        done = plan_inputs(request, &sweep->parts[i], arena, error) &&
               plan_part(sweep, i, point, arena, error);
    }
    uint64_t total = sweep->parts[0].grid.count * request->machine_count;
    sweep->first = shard_start(total, request->shard, request->shards);
    sweep->end = shard_start(total, request->shard + 1, request->shards);
    done = done && check_duration(sweep, point, error);
    pm_arena_free(&point->arena);
    return done;
}

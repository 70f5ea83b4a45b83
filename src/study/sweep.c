/* Predicting a sweep's points on all cores, and handing them over in order. */
#include "study/sweep.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio_ext.h>
#include <stdlib.h>

enum { MOST_BLOCK = 2048 };
static const double block_seconds = 0.01;

const char pm_cost_key[] = "cost";

bool pm_sweep_moves(const struct pm_sweep *sweep, struct pm_knob knob)
{
    bool found = pm_grid_varies(&sweep->parts->grid, knob);
    for (size_t i = 0; i < sweep->request.ties.count; i++)
        found = found || pm_knob_equal(sweep->parts->ties[i].knob, knob);
    return found;
}

static bool apply_tie(const struct pm_tie *tie, struct pm_point *point)
{
    struct pm_field field = *tie->knob.field;
    struct pm_value value = { pm_rule_value(&tie->rule, tie->in_cycles, &point->scenario, nullptr),
                              .in_cycles = tie->in_cycles, .given = true };
    field.name = tie->name;
    if (!isfinite(value.number))
        return pm_fail(&point->error, PM_NOWHERE,
                       "the formula for %s has no finite value here; a name in it may be auto",
                       tie->name);
    if (field.type == PM_FIELD_INTEGER)
        value.number = round(value.number);
    pm_knob_set(&point->scenario, tie->knob, value);
    return pm_field_check(&field, value, PM_NOWHERE, &point->error);
}

bool pm_sweep_place(const struct pm_sweep *sweep, uint64_t index, struct pm_point *point)
{
    uint64_t per_machine = sweep->parts[0].grid.count;
    point->index = index;
    point->part = &sweep->parts[index / per_machine];
    point->scenario = point->part->scenario;
    pm_arena_free(&point->arena);
    bool done = pm_grid_apply(&point->part->grid, index % per_machine, &point->scenario,
                              &point->arena, &point->error);
    for (size_t i = 0; done && i < sweep->request.ties.count; i++)
        done = apply_tie(&point->part->ties[i], point);
    return done;
}

static double rule_value(const struct pm_rule *rule, const struct pm_point *point)
{
    return pm_rule_value(rule, rule->formula.in_cycles, &point->scenario, &point->prediction);
}

void pm_sweep_predict(const struct pm_sweep *sweep, uint64_t index, struct pm_point *point)
{
    point->state = PM_POINT_IMPOSSIBLE;
    point->cost = NAN;
    if (!pm_sweep_place(sweep, index, point) ||
        !pm_scenario_predict(&point->scenario, nullptr, &point->prediction, &point->error))
        return;
    point->state = PM_POINT_GOOD;
    if (sweep->request.cost) {
        point->cost = rule_value(&point->part->cost, point);
        pm_prediction_add_fact(&point->prediction, pm_cost_key, "", point->cost);
    }
    for (size_t i = 0; point->state == PM_POINT_GOOD && i < sweep->request.constraints.count; i++) {
        const struct pm_rule *constraint = &point->part->constraints[i];
        if (fabs(rule_value(constraint, point)) > 0)
            continue;
        point->state = PM_POINT_EXCLUDED;
        pm_fail(&point->error, PM_NOWHERE, "breaks the constraint %s", constraint->formula.text);
    }
}

/* One thread's block of points, on its way out. */
struct block {
    struct pm_point point;
    FILE *rows;
    char *text;
    size_t size, count;
    struct pm_outcome outcomes[MOST_BLOCK];
};

static struct pm_outcome outcome_of(const struct pm_point *point)
{
    const struct pm_prediction *prediction = &point->prediction;
    if (point->state != PM_POINT_GOOD)
        return (struct pm_outcome){ .index = point->index };
    return (
        struct pm_outcome){ point->index,        true,
                            prediction->seconds, pm_gflops(prediction->flops, prediction->seconds),
                            point->cost,         prediction->bottleneck };
}

static bool fill(const struct pm_sweep *sweep, const struct pm_sweep_reader *reader, uint64_t first,
                 uint64_t most, struct block *block)
{
    if (fseek(block->rows, 0, SEEK_SET) != 0)
        return false;
    for (block->count = 0; block->count < most && first + block->count < sweep->end;
         block->count++) {
        pm_sweep_predict(sweep, first + block->count, &block->point);
        reader->write(reader->context, &block->point, block->rows);
        block->outcomes[block->count] = outcome_of(&block->point);
    }
    return fflush(block->rows) == 0 && !ferror(block->rows);
}

static bool hand_over(const struct pm_sweep *sweep, const struct pm_sweep_reader *reader,
                      const struct block *block)
{
    if (block->size)
        fwrite(block->text, 1, block->size, reader->stream);
    for (size_t i = 0; i < block->count; i++)
        if (!reader->note(reader->context, block->outcomes[i]))
            return false;
    pm_progress_report(reader->progress, "sweeping",
                       (double)(block->point.index + 1 - sweep->first) /
                           (double)(sweep->end - sweep->first));
    return true;
}

static struct block *create_block(void)
{
    struct block *block = calloc(1, sizeof *block);
    if (block)
        block->rows = open_memstream(&block->text, &block->size);
    if (block && block->rows)
        __fsetlocking(block->rows, FSETLOCKING_BYCALLER);
    return block;
}

static void free_block(struct block *block)
{
    if (block && block->rows) {
        fclose(block->rows);
        free(block->text);
        pm_arena_free(&block->point.arena);
    }
    free(block);
}

bool pm_sweep_run(const struct pm_sweep *sweep, const struct pm_sweep_reader *reader,
                  struct pm_error *error)
{
    uint64_t size = (uint64_t)fmax(1, fmin(block_seconds / sweep->point_seconds, MOST_BLOCK));
    atomic_bool stopped = false, failed = false;
#pragma omp parallel
    {
        struct block *block = create_block();
#pragma omp for ordered schedule(dynamic)
        for (uint64_t first = sweep->first; first < sweep->end; first += size) {
            bool filled =
                !stopped && block && block->rows && fill(sweep, reader, first, size, block);
#pragma omp ordered
            if (!stopped) {
                failed = !filled || !hand_over(sweep, reader, block);
                stopped = failed || (reader->stream && ferror(reader->stream));
            }
        }
        free_block(block);
    }
    return !failed || pm_fail_memory(error);
}

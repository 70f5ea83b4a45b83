#include "study/sensitivity.h"

#include "study/change.h"

#include <math.h>
#include <stdlib.h>

/* A change of the time by less than this share is left out. */
static const double least_effect = 0.0005;

struct gathering {
    struct pm_arena *arena;
    struct pm_sensitivity *sensitivity;
};

static bool gather(void *context, const struct pm_named_figure *figure)
{
    struct gathering *gathering = context;
    struct pm_sensitivity *sensitivity = gathering->sensitivity;
    const struct pm_field *field = figure->knob.field;
    if (!pm_field_is_numeric(field) || figure->value.number == 0)
        return true;
    const char *name = pm_arena_format(gathering->arena, "%s", figure->name);
    sensitivity->levers = pm_arena_grow(gathering->arena, sensitivity->levers, sensitivity->count,
                                        sizeof *sensitivity->levers);
    if (sensitivity->levers)
        sensitivity->levers[sensitivity->count++] =
            (struct pm_lever){ name, field, figure->value, .knob = figure->knob };
    return name && sensitivity->levers;
}

struct trial {
    struct pm_value value;
    double seconds;
};

static struct trial try_factor(const struct pm_scenario *scenario, const struct pm_lever *lever,
                               double factor)
{
    struct pm_scenario changed = *scenario;
    struct pm_prediction prediction;
    struct pm_error ignored;
    struct trial trial = { lever->value, .seconds = NAN };
    trial.value.number *= factor;
    if (lever->field->type == PM_FIELD_INTEGER)
        trial.value.number = round(trial.value.number);
    if (trial.value.number == lever->value.number ||
        !pm_field_check(lever->field, trial.value, PM_NOWHERE, &ignored))
        return trial;
    pm_knob_move(&changed, lever->knob, trial.value);
    if (pm_scenario_predict(&changed, nullptr, &prediction, &ignored))
        trial.seconds = prediction.seconds;
    return trial;
}

static void pull(const struct pm_scenario *scenario, const struct pm_sensitivity *sensitivity,
                 struct pm_lever *lever)
{
    struct trial up = try_factor(scenario, lever, sensitivity->factor),
                 down = try_factor(scenario, lever, 1 / sensitivity->factor);
    bool up_is_better = (isnan(up.seconds) ? sensitivity->seconds : up.seconds) <=
                        (isnan(down.seconds) ? sensitivity->seconds : down.seconds);
    struct trial better = up_is_better ? up : down, worse = up_is_better ? down : up;
    lever->better = better.value;
    lever->better_seconds = better.seconds;
    lever->worse = worse.value;
    lever->worse_seconds = worse.seconds;
}

static int by_gain(const void *left, const void *right, void *seconds)
{
    const struct pm_lever *a = left, *b = right;
    double base = *(const double *)seconds, noticed = base * (1 - least_effect);
    double ahead = fmin(b->better_seconds, noticed) - fmin(a->better_seconds, noticed);
    if (ahead == 0)
        ahead = fmax(a->worse_seconds, base) - fmax(b->worse_seconds, base);
    return (ahead < 0) - (ahead > 0);
}

bool pm_sensitivity_rank(const struct pm_scenario *scenario, double factor,
                         struct pm_progress progress, struct pm_arena *arena,
                         struct pm_sensitivity *sensitivity, struct pm_error *error)
{
    struct pm_prediction base;
    if (!pm_scenario_predict(scenario, nullptr, &base, error))
        return false;
    *sensitivity = (struct pm_sensitivity){ .factor = factor, .seconds = base.seconds };
    if (!pm_node_visit(&scenario->node, gather, &(struct gathering){ arena, sensitivity }))
        return pm_fail_memory(error);
    size_t done = 0, kept = 0;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < sensitivity->count; i++) {
        pull(scenario, sensitivity, &sensitivity->levers[i]);
#pragma omp critical
        pm_progress_report(progress, "changing each figure",
                           (double)++done / (double)sensitivity->count);
    }
    for (size_t i = 0; i < sensitivity->count; i++) {
        const struct pm_lever *lever = &sensitivity->levers[i];
        if (lever->better_seconds < base.seconds * (1 - least_effect) ||
            lever->worse_seconds > base.seconds * (1 + least_effect))
            sensitivity->levers[kept++] = *lever;
    }
    sensitivity->count = kept;
    qsort_r(sensitivity->levers, kept, sizeof *sensitivity->levers, by_gain, &base.seconds);
    return true;
}

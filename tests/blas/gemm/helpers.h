/* What the tests of Level 3 share. */
#pragma once

#include "blas/routine.h"
#include "support/test.h"

#include <string.h>

#define predict(machine, model, ...)                                                               \
    test_predict(machine, model, pm_arena_format(&test_arena, __VA_ARGS__))

static inline double peak_share(const struct pm_prediction *prediction)
{
    return prediction->flops / prediction->seconds / prediction->peak_flops_per_s;
}

static inline double parameter(const struct pm_prediction *prediction, unsigned index)
{
    return pm_number(&prediction->workload, index);
}

/* nullptr if there is none of that name. */
static inline const struct pm_phase *phase(const struct pm_prediction *prediction, const char *name)
{
    for (unsigned i = 0; i < prediction->phase_count; i++)
        if (strcmp(prediction->phases[i].name, name) == 0)
            return &prediction->phases[i];
    return nullptr;
}

static inline const char *longest_phase(const struct pm_prediction *prediction)
{
    const struct pm_phase *longest = prediction->phases;
    for (unsigned i = 1; i < prediction->phase_count; i++)
        if (prediction->phases[i].seconds > longest->seconds)
            longest = &prediction->phases[i];
    return longest->name;
}

static inline bool predicts(const char *machine, const char *model, const char *settings)
{
    static struct pm_prediction prediction;
    return pm_scenario_predict(test_scenario(machine, model, settings), nullptr, &prediction,
                               &test_error);
}

#include "roofline.h"

#include "draw.h"

#include <math.h>
#include <string.h>

/* They are what a cold call takes from memory when the last cache has room for everything. */
static bool compulsory_bytes(struct pm_scenario scenario, double *bytes, struct pm_error *error)
{
    struct pm_machine *machine = &scenario.node.host;
    struct pm_prediction prediction;
    machine->caches[machine->cache_count - 1].size_bytes <<= 10;
    scenario.workload.values[PM_CACHE].number = PM_COLD;
    if (!pm_scenario_predict(&scenario, nullptr, &prediction, error))
        return false;
    *bytes = prediction.traffic[machine->cache_count].bytes;
    return true;
}

static bool load_seconds(const struct follower *machine, double bytes, unsigned threads,
                         double *seconds, struct pm_error *error)
{
    struct pm_arena arena = {};
    struct pm_scenario scenario;
    struct pm_prediction prediction = { .seconds = 0 };
    struct line line = { "" };
    line_add(&line, "load n=%.0f threads=%u", fmax(1, bytes / 8), threads);
    bool done = line_load(&line, machine, &arena, &scenario, error) &&
                pm_scenario_predict(&scenario, nullptr, &prediction, error);
    *seconds = prediction.seconds;
    pm_arena_free(&arena);
    return done;
}

bool roofline_seconds(const struct follower *machine, const struct pm_scenario *scenario,
                      double *seconds, struct pm_error *error)
{
    struct pm_prediction prediction;
    if (!pm_scenario_predict(scenario, nullptr, &prediction, error))
        return false;
    *seconds = prediction.ceiling_seconds;
    if (strcmp(scenario->workload.kind->name, "parallel") == 0)
        return true;
    double bytes = 0;
    if (!compulsory_bytes(*scenario, &bytes, error) ||
        !load_seconds(machine, bytes, pm_choice(&prediction.workload, PM_THREADS), seconds, error))
        return false;
    if (prediction.flops > 0)
        *seconds = fmax(*seconds, prediction.flops / prediction.peak_flops_per_s);
    return true;
}

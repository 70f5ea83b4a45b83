#include "study/tune.h"

#include <math.h>
#include <string.h>

enum { MOST_KEPT = 4096 };

struct searching {
    struct pm_search search; /* first, so that the kind's pointer leads here */
    struct pm_scenario scenario;
    struct pm_tuning *tuning;
    struct pm_progress progress;
    struct pm_arena *arena;
    bool failed;
};

static bool same_choices(const struct pm_workload *a, const struct pm_workload *b)
{
    bool same = a->transform_count == b->transform_count;
    for (unsigned i = 0; same && i < a->field_count; i++)
        same = a->values[i].number == b->values[i].number;
    for (unsigned i = 0; same && i < a->transform_count; i++)
        same = strcmp(a->transforms[i], b->transforms[i]) == 0;
    return same;
}

static bool keep(struct searching *searching, const struct pm_prediction *prediction)
{
    struct pm_tuning *tuning = searching->tuning;
    size_t place = tuning->count;
    while (place && tuning->ranked[place - 1]->seconds > prediction->seconds * (1 + 1e-12))
        place--;
    for (size_t i = place;
         i-- > 0 && tuning->ranked[i]->seconds >= prediction->seconds * (1 - 1e-12);)
        if (same_choices(&tuning->ranked[i]->workload, &prediction->workload))
            return true;
    if (place == MOST_KEPT)
        return true;
    struct pm_candidate *candidate = tuning->count == MOST_KEPT
                                         ? tuning->ranked[--tuning->count]
                                         : pm_arena_alloc(searching->arena, 1, sizeof *candidate);
    if (!candidate)
        return false;
    *candidate = (struct pm_candidate){ prediction->workload, prediction->seconds,
                                        prediction->ceiling_seconds, prediction->bottleneck };
    for (unsigned i = 0; i < candidate->workload.transform_count; i++) {
        candidate->workload.transforms[i] =
            pm_arena_format(searching->arena, "%s", candidate->workload.transforms[i]);
        if (!candidate->workload.transforms[i])
            return false;
    }
    for (size_t i = tuning->count++; i > place; i--)
        tuning->ranked[i] = tuning->ranked[i - 1];
    tuning->ranked[place] = candidate;
    return true;
}

static double try_seconds(struct pm_search *search, const struct pm_workload *candidate)
{
    struct searching *searching = (struct searching *)search;
    struct pm_scenario scenario = { searching->scenario.node, *candidate };
    struct pm_prediction prediction;
    struct pm_error ignored;
    bool possible = pm_scenario_predict(&scenario, nullptr, &prediction, &ignored);
    searching->tuning->tried++;
    searching->failed = searching->failed || (possible && !keep(searching, &prediction));
    pm_progress_report(searching->progress, "trying candidates", -1);
    return possible ? prediction.seconds : INFINITY;
}

bool pm_tune(const struct pm_scenario *scenario, struct pm_progress progress,
             struct pm_arena *arena, struct pm_tuning *tuning, struct pm_error *error)
{
    const struct pm_workload *workload = &scenario->workload;
    struct searching searching = { { try_seconds }, *scenario, tuning, progress, arena, false };
    if (!workload->kind->search)
        return pm_fail(error, PM_NOWHERE,
                       "%s has no choices to tune; use 'perfmodel sweep' to vary its parameters",
                       workload->name);
    *tuning = (struct pm_tuning){ .ranked = pm_arena_alloc(arena, MOST_KEPT,
                                                           sizeof(struct pm_candidate *)) };
    if (!pm_scenario_predict(scenario, nullptr, &tuning->baseline, error))
        return false;
    if (!tuning->ranked || !keep(&searching, &tuning->baseline))
        return pm_fail_memory(error);
    return workload->kind->search(&scenario->node, workload, &searching.search, error) &&
           (!searching.failed || pm_fail_memory(error));
}

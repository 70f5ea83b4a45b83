#include "study/geometries.h"

#include "cache/trace.h"
#include "machine/file.h"

enum { MOST_GEOMETRIES = 256 };

struct geometry {
    struct pm_point point;
    struct pm_simulator *simulator;
};

static bool check_request(const struct pm_sweep *sweep, struct pm_error *error)
{
    const struct pm_sweep_part *part = sweep->parts;
    if (sweep->end - sweep->first > MOST_GEOMETRIES)
        return pm_fail(
            error, PM_NOWHERE,
            "the sweep has %.0f geometries, and %d are simulated at once; use fewer, or --shard",
            (double)(sweep->end - sweep->first), MOST_GEOMETRIES);
    for (unsigned i = 0; i < part->scenario.workload.field_count; i++)
        if (i != PM_PAGES &&
            pm_sweep_moves(sweep, (struct pm_knob){ PM_KNOB_PARAMETER, .parameter = i }))
            return pm_fail(error, PM_NOWHERE,
                           "%s would change the accesses, which are read once; vary the machine's "
                           "figures or pages",
                           part->scenario.workload.fields[i].name);
    return true;
}

/* A model's addresses follow its derived parameters; a trace must not be read before its time. */
static bool derive(const struct pm_scenario *scenario, struct pm_workload *workload,
                   struct pm_error *error)
{
    struct pm_prediction prediction = { .workload = scenario->workload };
    bool done = workload->kind == &pm_kind_trace ||
                (pm_workload_has_addresses(workload, error) &&
                 pm_scenario_predict(scenario, nullptr, &prediction, error));
    *workload = prediction.workload;
    return done;
}

static void create(const struct pm_sweep *sweep, uint64_t index, const struct pm_workload *workload,
                   struct pm_simulator_options options, struct geometry *geometry)
{
    struct pm_point *point = &geometry->point;
    struct pm_scenario *scenario = &point->scenario;
    bool possible =
        pm_sweep_place(sweep, index, point) && pm_node_check(&scenario->node, &point->error);
    struct pm_value pages = scenario->workload.values[PM_PAGES];
    scenario->workload = *workload;
    if (pages.given)
        scenario->workload.values[PM_PAGES] = pages;
    if (possible)
        geometry->simulator =
            pm_simulator_create(&scenario->node.host, &scenario->workload, options, &point->error);
    point->state = geometry->simulator ? PM_POINT_GOOD : PM_POINT_IMPOSSIBLE;
}

bool pm_sweep_simulate(const struct pm_sweep *sweep, struct pm_simulator_options options,
                       struct pm_progress progress, pm_geometry_reader *read, void *context,
                       struct pm_error *error)
{
    const struct pm_scenario *scenario = &sweep->parts->scenario;
    struct pm_workload workload = scenario->workload;
    if (!check_request(sweep, error) || !derive(scenario, &workload, error))
        return false;
    struct pm_arena arena = {};
    size_t count = sweep->end - sweep->first, live = 0;
    struct geometry *geometries = pm_arena_alloc(&arena, count + 1, sizeof *geometries);
    struct pm_simulator *simulators[MOST_GEOMETRIES];
    if (!geometries)
        return pm_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        create(sweep, sweep->first + i, &workload, options, &geometries[i]);
        if (geometries[i].simulator)
            simulators[live++] = geometries[i].simulator;
    }
    bool done =
        !live || pm_simulators_run(simulators, live, &scenario->node, &workload, progress, error);
    for (struct geometry *geometry = geometries; geometry < geometries + count; geometry++) {
        struct pm_counts counts;
        if (done && geometry->simulator)
            pm_simulator_counts(geometry->simulator, &counts);
        done =
            done && read(context, &geometry->point, geometry->simulator ? &counts : nullptr, error);
        pm_simulator_free(geometry->simulator);
        pm_arena_free(&geometry->point.arena);
    }
    pm_arena_free(&arena);
    return done;
}

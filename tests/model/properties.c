/* What must hold for every model on every machine, on seeded random settings. */
#include "support/test.h"

#include "base/random.h"
#include "base/shipped.h"

#include <string.h>

enum { DRAWS = 6 };

static int broken_count;

struct draw {
    struct pm_scenario scenario;
    struct pm_prediction prediction;
    const char *label;
};

/* Passes over a parameter that the model lacks. */
static void set(struct draw *draw, const char *name, double number)
{
    struct pm_workload *workload = &draw->scenario.workload;
    for (unsigned i = 0; i < workload->field_count; i++) {
        if (!pm_workload_uses(workload, i) || strcmp(workload->fields[i].name, name) != 0)
            continue;
        workload->values[i] = (struct pm_value){ number, .given = true };
        draw->label = pm_arena_format(&test_arena, "%s %s=%g", draw->label, name, number);
    }
}

static double draw_size(uint64_t *seed, double most)
{
    return floor(pow(most, pm_random_share(seed)));
}

static void draw_settings(struct draw *draw, uint64_t *seed)
{
    static const char *const sizes[] = { "m", "n", "k" }, *const flags[] = {
        "transa", "transb", "trans", "side", "uplo", "cache", "layout"
    };
    bool is_level1 = strcmp(draw->scenario.workload.kind->name, "vector") == 0 &&
                     strstr(draw->scenario.workload.title, "STREAM");
    for (size_t i = 0; !draw->scenario.workload.kind->transformable && i < PM_COUNT(sizes); i++)
        set(draw, sizes[i], 1 + draw_size(seed, is_level1 ? 1e7 : 3000));
    for (size_t i = 0; i < PM_COUNT(flags); i++)
        set(draw, flags[i], (double)pm_random_below(seed, 2));
    if (draw->scenario.workload.kind->transformable)
        set(draw, "N", 40 + draw_size(seed, 200));
    set(draw, "affinity", (double)pm_random_below(seed, 3));
    set(draw, "numa", (double)pm_random_below(seed, 3));
    set(draw, "threads", draw_size(seed, pm_machine_threads(&draw->scenario.node.host) + 1));
}

static void require(const struct draw *draw, bool holds, const char *what)
{
    if (!holds && broken_count++ < 20)
        print_error("%s: %s\n", draw->label, what);
}

static void check_figures(const struct draw *draw)
{
    const struct pm_prediction *prediction = &draw->prediction;
    double total = 0;
    for (unsigned i = 0; i < prediction->phase_count; i++) {
        require(draw, prediction->phases[i].seconds >= 0, "a phase is negative");
        total += prediction->phases[i].seconds;
    }
    require(draw, prediction->ceiling_seconds > 0, "the ceiling is not positive");
    require(draw, prediction->seconds >= prediction->ceiling_seconds * (1 - 1e-9),
            "the prediction beats the ceiling");
    require(draw, fabs(total / prediction->seconds - 1) < 1e-9,
            "the phases do not sum to the total");
    for (unsigned level = 0; level <= draw->scenario.node.host.cache_count; level++) {
        struct pm_traffic traffic = prediction->traffic[level];
        require(draw, isfinite(traffic.bytes) && traffic.bytes >= 0, "the traffic is not a size");
        double share = (traffic.bytes - prediction->spared_bytes[level]) / prediction->seconds /
                       traffic.available_bytes_per_s;
        require(draw, level == 0 || share <= 1.001,
                pm_arena_format(&test_arena, "level %u carries %.3f of what it can", level, share));
    }
    for (unsigned i = 0; i < prediction->fact_count; i++)
        require(draw, isfinite(prediction->facts[i].number), prediction->facts[i].key);
}

/* With turbo off and the derived choices pinned. Every shipped model has a static schedule. */
static void check_more_never_costs(const struct draw *draw, uint64_t *seed)
{
    static const char *const names[] = { "machine.clock", "machine.memory.bandwidth",
                                         "machine.L2.bandwidth", "machine.L1.bandwidth" };
    struct pm_scenario pinned = { draw->scenario.node, draw->prediction.workload };
    struct pm_prediction before, after;
    pinned.node.host.turbo = (struct pm_turbo){};
    require(draw, pm_scenario_predict(&pinned, nullptr, &before, &test_error), test_error.message);
    for (size_t i = 0; i < PM_COUNT(names); i++) {
        struct pm_scenario better = pinned;
        struct pm_knob knob;
        assert_succeeds(pm_knob_find(&better, names[i], PM_NOWHERE, &knob, &test_error));
        struct pm_value value = pm_knob_get(&better, knob);
        value.number *= 1 + pm_random_share(seed);
        pm_knob_set(&better, knob, value);
        require(draw, pm_scenario_predict(&better, nullptr, &after, &test_error),
                test_error.message);
        require(draw, after.seconds <= before.seconds * (1 + 1e-9),
                pm_arena_format(&test_arena, "more %s costs time", names[i]));
    }
}

static void check_model(const char *model, const struct pm_node *nodes, size_t node_count,
                        uint64_t *seed)
{
    const struct pm_workload *workload = &test_scenario("phi7110", model, "")->workload;
    bool is_quick = !workload->kind->transformable && strcmp(workload->kind->name, "parallel") != 0;
    int count = is_quick ? 50 * DRAWS : DRAWS, possible = 0;
    for (int i = 0; i < count; i++) {
        struct draw draw = { .scenario = { nodes[pm_random_below(seed, node_count)], *workload } };
        draw.label = pm_arena_format(&test_arena, "%s on %s", model, draw.scenario.node.host.name);
        draw_settings(&draw, seed);
        bool predicted =
            pm_scenario_predict(&draw.scenario, nullptr, &draw.prediction, &test_error);
        if (!predicted &&
            strstr(test_error.message, "threads=1")) { /* a nest with no parallel loop */
            set(&draw, "threads", 1);
            predicted = pm_scenario_predict(&draw.scenario, nullptr, &draw.prediction, &test_error);
        }
        if (!predicted)
            continue;
        possible++;
        check_figures(&draw);
        check_more_never_costs(&draw, seed);
    }
    if (2 * possible < count)
        fail_msg("%s is mostly refused: %s", model, test_error.message);
}

TEST(every_model_keeps_the_properties_on_every_machine)
{
    struct pm_node *nodes = nullptr;
    size_t node_count = 0;

    for (const struct pm_shipped *file = pm_shipped_files; file->folder; file++) {
        if (strcmp(file->folder, "models") == 0 && node_count > 0) {
            uint64_t seed = strlen(file->name) * 256 + (unsigned char)file->name[1];
            check_model(file->name, nodes, node_count, &seed);
            continue;
        }
        nodes = pm_arena_grow(&test_arena, nodes, node_count, sizeof *nodes);
        nodes[node_count++] = test_scenario(file->name, nullptr, "")->node;
    }
    assert_int_equal(broken_count, 0);
}

#include "fuzz/targets.h"

#include "cache/trace.h"
#include "loops/program.h"
#include "machine/file.h"
#include "model/grid.h"
#include "syntax/formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 8, MOST_NAMES = 64 };

static const char *fuzz_quantity(struct fuzz_input input)
{
    for (unsigned unit = PM_UNIT_NONE; unit <= PM_UNIT_FLOPS; unit++) {
        struct pm_quantity first, second;
        if (!pm_quantity_parse(input.text.data, unit, "x", PM_NOWHERE, &first, input.error))
            continue;
        if (!isfinite(first.number) || !*pm_show(first.number, unit).text)
            return "a quantity is finite and can be shown";
        if (!pm_quantity_parse(pm_quantity_spell(first, unit).text, unit, "x", PM_NOWHERE, &second,
                               input.error) ||
            second.number != first.number || second.in_cycles != first.in_cycles)
            return "a quantity that is spelt reads back the same";
    }
    return nullptr;
}

static const char *fuzz_formula(struct fuzz_input input)
{
    struct pm_formula formula;
    if (!pm_formula_compile(input.text.data, "x", PM_NOWHERE, input.arena, &formula, input.error) ||
        formula.name_count > MOST_NAMES)
        return nullptr;
    double slots[MOST_NAMES], values[5];
    for (size_t slot = 0; slot < MOST_NAMES; slot++)
        slots[slot] = (double)slot + 2;
    pm_formula_values(&formula, slots, 0, -1, PM_COUNT(values), values);
    for (size_t at = 0; at < PM_COUNT(values); at++) {
        slots[0] = (double)at - 1;
        double value = pm_formula_value(&formula, slots);
        if (value != values[at] && !(isnan(value) && isnan(values[at])))
            return "a formula has the same values one by one as over a range";
    }
    return nullptr;
}

/* Simulated loops and traces take as long as they are, so only short ones are predicted. */
static const char *predict(const struct pm_scenario *scenario, struct fuzz_input input)
{
    const char *kind = scenario->workload.kind->name;
    struct pm_prediction prediction;
    if (strcmp(kind, "trace") == 0 ||
        (strcmp(kind, "parallel") == 0 && pm_number(&scenario->workload, PM_FIRST_OWN) > 1e4) ||
        !pm_scenario_predict(scenario, input.arena, &prediction, input.error))
        return nullptr;
    if (!(prediction.seconds >= 0 && prediction.ceiling_seconds >= 0))
        return "a time is not negative";
    return prediction.ceiling_seconds > prediction.seconds * (1 + 1e-9)
               ? "no prediction beats its ceiling"
               : nullptr;
}

/* Reading the machine again for each input would take most of the time. */
static bool load(struct pm_request request, struct pm_scenario *scenario, struct fuzz_input input)
{
    static struct pm_arena arena;
    static struct pm_node node;
    if (!node.host.name && !pm_node_load("xeon-e5-phi7110", &arena, &node, input.error))
        abort();
    bool loaded = pm_scenario_load(&request, input.arena, scenario, input.error);
    scenario->node = node;
    return loaded;
}

static const char *load_and_predict(struct pm_request request, struct fuzz_input input)
{
    struct pm_scenario scenario;
    return load(request, &scenario, input) ? predict(&scenario, input) : nullptr;
}

/* Each line is what follows --vary if it starts with a space, and otherwise what follows --set. */
static const char *fuzz_options(struct fuzz_input input)
{
    static const char *const models[] = { "dgemm", "dtrsm", "dgemv", "triad", "triangular" };
    const char *varied[MOST_LINES];
    size_t varied_count = 0;
    char *rest = pm_arena_copy(input.arena, input.text.data, input.text.size);
    const char *model = models[(unsigned char)*strsep(&rest, "\n") % PM_COUNT(models)];
    struct pm_scenario scenario;
    if (!load((struct pm_request){ .model = model }, &scenario, input))
        return "a shipped model loads";
    for (int count = 0; rest && count < MOST_LINES; count++) {
        char *value = strsep(&rest, "\n");
        if (*value == ' ') {
            varied[varied_count++] = value + 1;
            continue;
        }
        const char *name = strsep(&value, "=");
        if (!pm_scenario_set(&scenario, name, value, PM_NOWHERE, input.arena, input.error))
            return nullptr;
    }
    struct pm_grid grid;
    if (!pm_grid_parse(&scenario, varied, varied_count, 1e6, input.arena, &grid, input.error) ||
        !pm_grid_apply(&grid, grid.count - 1, &scenario, input.arena, input.error))
        return nullptr;
    return predict(&scenario, input);
}

static const char *fuzz_csv(struct fuzz_input input)
{
    struct pm_setting costs = { .name = "costs", .value = input.path };
    return load_and_predict(
        (struct pm_request){ .model = "triangular", .setting_count = 1, .settings = &costs },
        input);
}

static bool check_batch(void *context, struct pm_batch batch, struct pm_error *error)
{
    (void)error;
    for (size_t at = 0; at < batch.count; at++)
        if (batch.accesses[at].type > PM_INVALIDATE ||
            (batch.accesses[at].type <= PM_WRITE && batch.accesses[at].bytes > PM_MAX_ACCESS_BYTES))
            *(const char **)context = "an access has a known type and a size within the limit";
    return true;
}

static const char *fuzz_trace(struct fuzz_input input)
{
    const char *broken = nullptr;
    struct pm_access_sink sink = { .consume = check_batch, .context = &broken };
    pm_trace_read(input.path, PM_TRACE_AUTO, &sink, input.error);
    return broken;
}

static const char *fuzz_machine(struct fuzz_input input)
{
    struct pm_node node;
    if (!pm_node_load(input.path, input.arena, &node, input.error))
        return nullptr;
    static const char *const models[] = { "dgemm", "triad", "triangular" };
    const char *broken = nullptr;
    for (size_t at = 0; at < PM_COUNT(models) && !broken; at++) {
        struct pm_scenario scenario;
        if (!load((struct pm_request){ .model = models[at] }, &scenario, input))
            return "a shipped model loads";
        scenario.node = node;
        broken = predict(&scenario, input);
    }
    return broken;
}

static const char *fuzz_model(struct fuzz_input input)
{
    return load_and_predict((struct pm_request){ .model = input.path }, input);
}

/* A first line that starts with // is a transformation. */
static const char *fuzz_nest(struct fuzz_input input)
{
    const char *text = input.text.data, *transform = nullptr;
    if (strncmp(text, "//", 2) == 0)
        transform = pm_arena_copy(input.arena, text + 2, strcspn(text + 2, "\n"));
    struct pm_request request = { .model = input.path,
                                  .transform_count = transform != nullptr,
                                  .transforms = &transform };
    struct pm_scenario scenario;
    struct pm_nest nest;
    if (!load(request, &scenario, input) || !scenario.workload.kind->transformable ||
        !pm_nest_build(&scenario.workload, input.arena, &nest, input.error))
        return nullptr;
    if (!pm_nest_write(&nest, nullptr, input.arena, &text, input.error) &&
        input.error->status != PM_CHECK_FAILED &&
        !strstr(input.error->message, "directive of loop"))
        return "a nest that is read can be written, unless its directive would race";
    return predict(&scenario, input);
}

const struct fuzz_target fuzz_targets[] = {
    { "quantity", nullptr, fuzz_quantity }, { "formula", nullptr, fuzz_formula },
    { "options", nullptr, fuzz_options },   { "csv", "costs.csv", fuzz_csv },
    { "trace", "input.trace", fuzz_trace }, { "machine", "machine.xml", fuzz_machine },
    { "model", "model.xml", fuzz_model },   { "nest", "nest.c", fuzz_nest },
};
const size_t fuzz_target_count = PM_COUNT(fuzz_targets);

const char *fuzz_run(const struct fuzz_target *target, const char *folder, const char *data,
                     size_t size)
{
    struct pm_arena arena = {};
    struct pm_error error;
    struct fuzz_input input = {
        { pm_arena_copy(&arena, data, size), size }, nullptr, &arena, &error
    };
    if (target->file_name) {
        input.path = pm_arena_format(&arena, "%s/%s", folder, target->file_name);
        FILE *file = fopen(input.path, "wb");
        if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
            abort();
    }
    const char *broken = target->run(input);
    pm_arena_free(&arena);
    return broken;
}

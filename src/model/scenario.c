#include "model/scenario.h"

#include "base/name.h"
#include "machine/file.h"
#include "model/file.h"
#include "model/kinds.h"

#include <math.h>
#include <string.h>

static bool apply(struct pm_scenario *scenario, struct pm_setting setting, struct pm_arena *arena,
                  struct pm_knob *knob, struct pm_error *error)
{
    if (!pm_knob_find(scenario, setting.name, setting.where, knob, error) ||
        !pm_knob_cite(scenario, *knob, setting.where, arena, error))
        return false;
    if (setting.varied)
        return true;
    if (!setting.value)
        return pm_fail(error, setting.where, "%s has no value; write %s=VALUE", setting.name,
                       setting.name);
    struct pm_field field = *knob->field;
    struct pm_value value;
    field.name = setting.name;
    if (!pm_field_parse(&field, setting.value, setting.where, &value, error))
        return false;
    pm_knob_set(scenario, *knob, value);
    return true;
}

static bool set_defaults(struct pm_workload *workload, struct pm_error *error)
{
    for (unsigned i = 0; i < workload->field_count; i++) {
        const struct pm_field *field = &workload->fields[i];
        if (field->initial &&
            !pm_field_parse(field, field->initial, PM_NOWHERE, &workload->values[i], error))
            return false;
        workload->values[i].given = false;
    }
    return true;
}

bool pm_workload_transform(struct pm_workload *workload, const char *step, struct pm_error *error)
{
    if (!workload->kind->transformable)
        return pm_fail(
            error, PM_NOWHERE,
            "%s is not a loop nest, so it cannot be transformed; use --set for its parameters",
            workload->name);
    if (workload->transform_count == PM_MAX_TRANSFORMS)
        return pm_fail(error, PM_NOWHERE, "there are more than %d transformations",
                       PM_MAX_TRANSFORMS);
    workload->transforms[workload->transform_count++] = step;
    return true;
}

/* What a shipped file sets is only a default, which `tune` may change. */
static bool set_parameters(struct pm_scenario *scenario, const struct pm_source *source,
                           size_t own_count, struct pm_arena *arena, struct pm_error *error)
{
    for (size_t i = 0; i < source->setting_count; i++) {
        struct pm_knob knob;
        if (source->settings[i].consumed)
            continue;
        if (!apply(scenario, source->settings[i], arena, &knob, error))
            return false;
        if (knob.target != PM_KNOB_PARAMETER)
            continue;
        struct pm_value *value = &scenario->workload.values[knob.parameter];
        value->given = value->given && !(source->shipped && i < own_count);
    }
    return true;
}

static bool load_workload(const struct pm_request *request, struct pm_arena *arena,
                          struct pm_scenario *scenario, struct pm_error *error)
{
    struct pm_workload *workload = &scenario->workload;
    struct pm_model_file *file = pm_arena_alloc(arena, 1, sizeof *file);
    if (!file)
        return pm_fail_memory(error);
    if (!pm_model_file_open(request->model, request->accept_trace, arena, file, error) ||
        !pm_kind_find(file->kind, file->where, &workload->kind, error))
        return false;
    struct pm_source *source = &file->source;
    size_t own_count = source->setting_count;
    for (size_t i = 0; i < request->setting_count; i++)
        if (!pm_is_machine_name(request->settings[i].name) &&
            !pm_source_add_setting(source, request->settings[i], arena, error))
            return false;
    source->includes = request->includes;
    source->include_count = request->include_count;
    workload->name = file->name;
    workload->title = file->title;
    for (size_t i = 0; i < request->transform_count; i++)
        if (!pm_workload_transform(workload, request->transforms[i], error))
            return false;
    return workload->kind->load(workload, source, arena, error) && set_defaults(workload, error) &&
           set_parameters(scenario, source, own_count, arena, error);
}

/* These are set first, so that the order of the user's settings does not matter. */
static bool moves_others(const char *name)
{
    const char *last = strrchr(name, '.');
    return last && (pm_name_equal(last, ".clock") || pm_name_equal(last, ".bandwidth"));
}

bool pm_scenario_load(const struct pm_request *request, struct pm_arena *arena,
                      struct pm_scenario *scenario, struct pm_error *error)
{
    *scenario = (struct pm_scenario){};
    if (!request->machine)
        pm_machine_init(&scenario->node.host);
    else if (!pm_node_load(request->machine, arena, &scenario->node, error))
        return false;
    if (request->model && !load_workload(request, arena, scenario, error))
        return false;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < request->setting_count; i++) {
            struct pm_setting setting = request->settings[i];
            struct pm_knob knob;
            if (moves_others(setting.name) == (pass == 0) &&
                (!request->model || pm_is_machine_name(setting.name)) &&
                !apply(scenario, setting, arena, &knob, error))
                return false;
        }
    }
    return pm_scenario_prepare(scenario, arena, error);
}

bool pm_scenario_prepare(struct pm_scenario *scenario, struct pm_arena *arena,
                         struct pm_error *error)
{
    const struct pm_kind *kind = scenario->workload.kind;
    return !kind || !kind->prepare || kind->prepare(&scenario->workload, arena, error);
}

bool pm_scenario_set(struct pm_scenario *scenario, const char *name, const char *value,
                     struct pm_place where, struct pm_arena *arena, struct pm_error *error)
{
    struct pm_knob knob;
    return apply(scenario, (struct pm_setting){ name, value, .where = where }, arena, &knob,
                 error) &&
           (knob.field->type != PM_FIELD_TEXT || pm_scenario_prepare(scenario, arena, error));
}

static bool has_pages(const struct pm_machine *machine, double page_bytes)
{
    bool found = machine->tlb_count == 0;
    for (unsigned i = 0; i < machine->tlb_count; i++)
        found = found || (double)machine->tlbs[i].page_bytes == page_bytes;
    return found;
}

/* Where the default page size is one that the machine lacks, its smallest takes its place. */
static bool check_common(const struct pm_machine *machine, struct pm_workload *workload,
                         struct pm_error *error)
{
    struct pm_value *pages = &workload->values[PM_PAGES];
    if (pm_number(workload, PM_THREADS) > pm_machine_threads(machine))
        return pm_fail(error, PM_NOWHERE,
                       "threads is %.0f, and %s has %u for a job (%u cores of %u); use at most %u",
                       pm_number(workload, PM_THREADS), machine->name, pm_machine_threads(machine),
                       pm_machine_cores(machine), machine->threads, pm_machine_threads(machine));
    if (has_pages(machine, pages->number))
        return true;
    if (pages->given)
        return pm_fail(error, PM_NOWHERE,
                       "%s has no TLB for pages of %s; use a size that its file lists, such as %s",
                       machine->name, pm_show(pages->number, PM_UNIT_BYTES).text,
                       pm_show((double)machine->tlbs[0].page_bytes, PM_UNIT_BYTES).text);
    pages->number = (double)machine->tlbs[0].page_bytes;
    return true;
}

bool pm_scenario_predict(const struct pm_scenario *scenario, struct pm_arena *arena,
                         struct pm_prediction *prediction, struct pm_error *error)
{
    *prediction = (struct pm_prediction){ .workload = scenario->workload };
    if (!pm_node_check(&scenario->node, error) ||
        !check_common(&scenario->node.host, &prediction->workload, error))
        return false;
    if (arena) {
        prediction->detail = pm_arena_alloc(arena, 1, sizeof *prediction->detail);
        if (!prediction->detail)
            return pm_fail_memory(error);
        prediction->detail->arena = arena;
    }
    if (!scenario->workload.kind->predict(&scenario->node, prediction, error))
        return false;
    if (!isfinite(prediction->seconds) || !isfinite(prediction->ceiling_seconds))
        return pm_fail(error, PM_NOWHERE,
                       "the time of %s overflows; use a smaller problem or less extreme figures",
                       scenario->workload.name);
    return !arena || !prediction->detail->failed || pm_fail_memory(error);
}

/* The public interface, over a scenario. */
#include "model/perfmodel.h"

#include "base/name.h"
#include "model/term.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct pm_query {
    struct pm_arena arena;
    bool loaded, predicted;
    struct pm_scenario scenario;
    struct pm_prediction prediction;
    struct pm_arena steps; /* holds the transformations */
    struct pm_label text;
    struct pm_error error;
};

const char *pm_version(void)
{
    return PACKAGE_VERSION;
}

struct pm_query *pm_query_create(void)
{
    return calloc(1, sizeof(struct pm_query));
}

void pm_query_free(struct pm_query *query)
{
    if (query) {
        pm_arena_free(&query->arena);
        pm_arena_free(&query->steps);
    }
    free(query);
}

const char *pm_query_error(const struct pm_query *query)
{
    return query->error.message;
}

/* Numbers are read and written in the C locale, which is this thread's between the two calls. */
static locale_t enter(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static bool leave(locale_t outer, bool result)
{
    freelocale(uselocale(outer));
    return result;
}

static bool is_loaded(struct pm_query *query)
{
    return query->loaded ||
           pm_fail(&query->error, PM_NOWHERE, "nothing is loaded; call pm_query_load first");
}

static bool load(struct pm_query *query, const char *machine, const char *model,
                 const char *const *settings)
{
    struct pm_arena *arena = &query->arena;
    if (!machine || !model)
        return pm_fail(&query->error, PM_NOWHERE, "both a machine and a model are needed");
    if (pm_name_equal(machine, "host"))
        return pm_fail(
            &query->error, PM_NOWHERE,
            "the library does not probe; give the file that 'perfmodel probe -o FILE' writes");
    struct pm_request request = { .machine = pm_arena_format(arena, "%s", machine),
                                  .model = pm_arena_format(arena, "%s", model) };
    while (settings && settings[request.setting_count])
        request.setting_count++;
    struct pm_setting *list = pm_arena_alloc(arena, request.setting_count + 1, sizeof *list);
    bool copied = list && request.machine && request.model;
    for (size_t i = 0; copied && i < request.setting_count; i++) {
        char *value = pm_arena_format(arena, "%s", settings[i]);
        list[i].name = strsep(&value, "=");
        list[i].value = value;
        copied = list[i].name;
    }
    request.settings = list;
    return copied ? pm_scenario_load(&request, arena, &query->scenario, &query->error)
                  : pm_fail_memory(&query->error);
}

bool pm_query_load(struct pm_query *query, const char *machine, const char *model,
                   const char *const *settings)
{
    locale_t outer = enter();
    pm_arena_free(&query->arena);
    query->predicted = false;
    query->loaded = load(query, machine, model, settings);
    return leave(outer, query->loaded);
}

static bool store(struct pm_query *query, struct pm_knob knob, struct pm_value value)
{
    struct pm_scenario changed = query->scenario;
    bool is_text = knob.field->type == PM_FIELD_TEXT;
    if (value.text) {
        value.text = pm_arena_format(&query->arena, "%s", value.text);
        if (!value.text)
            return pm_fail_memory(&query->error);
    }
    pm_knob_set(&changed, knob, value);
    if (is_text && !pm_scenario_prepare(&changed, &query->arena, &query->error))
        return false;
    query->scenario = changed;
    query->predicted = false;
    return true;
}

static bool find_knob(struct pm_query *query, const char *name, struct pm_knob *knob)
{
    return is_loaded(query) &&
           pm_knob_find(&query->scenario, name, PM_NOWHERE, knob, &query->error);
}

bool pm_query_set(struct pm_query *query, const char *name, const char *value)
{
    locale_t outer = enter();
    struct pm_knob knob;
    struct pm_value parsed;
    return leave(outer, find_knob(query, name, &knob) &&
                            pm_field_parse(knob.field, value, PM_NOWHERE, &parsed, &query->error) &&
                            store(query, knob, parsed));
}

static bool is_numeric(struct pm_query *query, const struct pm_field *field, const char *instead)
{
    return pm_field_is_numeric(field) ||
           pm_fail(&query->error, PM_NOWHERE, "%s is not a number; use %s", field->name, instead);
}

bool pm_query_set_number(struct pm_query *query, const char *name, double value)
{
    locale_t outer = enter();
    struct pm_knob knob;
    struct pm_value number = { value, .given = true };
    return leave(outer, find_knob(query, name, &knob) &&
                            is_numeric(query, knob.field, "pm_query_set") &&
                            pm_field_check(knob.field, number, PM_NOWHERE, &query->error) &&
                            store(query, knob, number));
}

bool pm_query_transform(struct pm_query *query, const char *step)
{
    if (!is_loaded(query))
        return false;
    query->predicted = false;
    if (!step) {
        pm_arena_free(&query->steps);
        query->scenario.workload.transform_count = 0;
        return true;
    }
    const char *copy = pm_arena_format(&query->steps, "%s", step);
    return copy ? pm_workload_transform(&query->scenario.workload, copy, &query->error)
                : pm_fail_memory(&query->error);
}

bool pm_query_predict(struct pm_query *query)
{
    locale_t outer = enter();
    query->predicted = is_loaded(query) && pm_scenario_predict(&query->scenario, nullptr,
                                                               &query->prediction, &query->error);
    return leave(outer, query->predicted);
}

static bool read_term(struct pm_query *query, const char *name, struct pm_term *term,
                      struct pm_value *value)
{
    struct pm_arena arena = {};
    bool found = query->predicted ? pm_term_find(&query->scenario, &query->prediction, name, &arena,
                                                 term, &query->error)
                                  : pm_fail(&query->error, PM_NOWHERE,
                                            "there is no prediction; call pm_query_predict first");
    if (found)
        *value = pm_term_value(term, &query->scenario, &query->prediction);
    pm_arena_free(&arena);
    return found;
}

double pm_query_number(struct pm_query *query, const char *name)
{
    struct pm_term term;
    struct pm_value value;
    if (!read_term(query, name, &term, &value) ||
        (!term.result && !is_numeric(query, term.knob.field, "pm_query_text")))
        return NAN;
    return pm_term_in_unit(&term, value, false, &query->scenario.node);
}

const char *pm_query_text(struct pm_query *query, const char *name)
{
    struct pm_term term;
    struct pm_value value;
    if (query->predicted && pm_name_equal(name, "bottleneck")) {
        query->text = pm_bottleneck_name(&query->scenario.node.host, query->prediction.bottleneck);
        return query->text.text;
    }
    if (!read_term(query, name, &term, &value))
        return nullptr;
    static const struct pm_field plain = { .name = "result", .type = PM_FIELD_NUMBER };
    locale_t outer = enter();
    const char *text = pm_field_spell(term.result ? &plain : term.knob.field, value, &query->text);
    leave(outer, true);
    return text;
}

const char *pm_query_phase(const struct pm_query *query, size_t index)
{
    return query->predicted && index < query->prediction.phase_count
               ? query->prediction.phases[index].name
               : nullptr;
}

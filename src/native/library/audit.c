#include "native/library/audit.h"

#include "base/name.h"
#include "native/library/call.h"
#include "report/json.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { SMALL, MEDIUM, LARGE, SIZES };
enum { MOST_CASES = PM_ROUTINE_COUNT * (PM_DOUBLE_COMPLEX + 1) * SIZES };
static const char *const size_names[SIZES] = { "small", "medium", "large" };

/* The cases found so far, SIZES for each routine. */
struct survey {
    const struct pm_audit *audit;
    struct pm_arena *arena;
    struct pm_library library;
    bool *routine_used, *setting_used;
    size_t count;
    struct pm_scenario *scenarios;
    json_t *missing;
};

static bool is_wanted(const struct survey *survey, const struct pm_workload *workload)
{
    bool wanted = survey->audit->routine_count == 0;
    for (size_t i = 0; i < survey->audit->routine_count; i++) {
        const char *name = survey->audit->routines[i];
        if (pm_name_equal(name, pm_blas_routine(workload)->name) ||
            pm_name_equal(name, pm_signature_name(workload).text))
            wanted = survey->routine_used[i] = true;
    }
    return wanted;
}

/* The operands' size: half of the team's nearest caches, half of the next, and thrice all. */
static double footprint_bytes(const struct pm_team *team, unsigned size)
{
    const struct pm_machine *machine = team->machine;
    double bytes = 0;
    for (unsigned level = 0; level < machine->cache_count && (size == LARGE || level <= size);
         level++)
        bytes += (double)machine->caches[level].size_bytes * team->instances[level];
    return fmin(size == LARGE ? 3 * bytes : bytes / 2, (double)machine->memory.capacity_bytes / 8);
}

static double order_of(const struct pm_team *team, const struct pm_workload *workload,
                       unsigned size)
{
    static const double level3_orders[SIZES] = { 64, 300, 1200 };
    const struct pm_routine *routine = pm_blas_routine(workload);
    struct pm_operand operands[PM_MAX_OPERANDS];
    unsigned count = pm_blas_operands(workload, operands);
    double elements = footprint_bytes(team, size) / pm_precision_bytes(pm_blas_precision(workload));
    if (routine->level == 3)
        return level3_orders[size] * (size == SMALL ? 1 : cbrt(team->cores));
    if (routine->level == 1)
        return elements / count;
    if (routine->id == PM_GBMV)
        return elements / (double)(operands[0].run + 2);
    return sqrt(routine->id == PM_GEMV || routine->id == PM_GER ? elements : 2 * elements);
}

/* Sizes are odd multiples of 8, which suit every vector width and avoid powers of two. */
static bool add_sizes(struct survey *survey, const struct pm_scenario *scenario, unsigned threads,
                      struct pm_error *error)
{
    struct pm_team team;
    if (!pm_team_form(&scenario->node.host, threads,
                      (enum pm_affinity)pm_choice(&scenario->workload, PM_AFFINITY), PM_FIRST_TOUCH,
                      &team, error))
        return false;
    for (unsigned size = 0; size < SIZES; size++) {
        struct pm_workload *workload = &survey->scenarios[survey->count].workload;
        survey->scenarios[survey->count++] = *scenario;
        double order = floor(order_of(&team, workload, size) / 16) * 16 + 8;
        for (unsigned parameter = PM_BLAS_M; parameter <= PM_BLAS_K; parameter++)
            if (!workload->values[parameter].given)
                workload->values[parameter].number = order;
    }
    return true;
}

static bool add_routine(struct survey *survey, const struct pm_scenario *scenario,
                        struct pm_error *error)
{
    struct pm_scenario small = *scenario;
    struct pm_prediction prediction;
    struct pm_call call;
    for (unsigned parameter = PM_BLAS_M; parameter <= PM_BLAS_K; parameter++)
        small.workload.values[parameter].number = 1;
    if (!pm_scenario_predict(&small, nullptr, &prediction, error))
        return false;
    if (pm_call_find(&call, &survey->library, &prediction.workload, error))
        return add_sizes(survey, scenario, pm_choice(&prediction.workload, PM_THREADS), error);
    json_array_append_new(survey->missing,
                          json_string(pm_signature_name(&scenario->workload).text));
    return !call.function;
}

static bool load_routine(struct survey *survey, const struct pm_routine *routine,
                         struct pm_scenario *scenario, struct pm_error *error)
{
    struct pm_request request = { .model =
                                      routine->id == PM_IAMAX
                                          ? "idamax"
                                          : pm_arena_format(survey->arena, "d%s", routine->name) };
    if (!request.model)
        return pm_fail_memory(error);
    if (!pm_scenario_load(&request, survey->arena, scenario, error))
        return false;
    scenario->node = *survey->audit->node;
    for (size_t i = 0; i < survey->audit->setting_count; i++) {
        const struct pm_setting *setting = &survey->audit->settings[i];
        struct pm_knob knob;
        if (!pm_knob_find(scenario, setting->name, setting->where, &knob, error))
            continue;
        survey->setting_used[i] = true;
        if (!pm_scenario_set(scenario, setting->name, setting->value ? setting->value : "",
                             setting->where, survey->arena, error))
            return false;
    }
    return true;
}

static bool find_cases(struct survey *survey, struct pm_error *error)
{
    for (const struct pm_routine *routine = &pm_routines[PM_DOT];
         routine < pm_routines + PM_ROUTINE_COUNT; routine++) {
        struct pm_scenario scenario;
        if (!load_routine(survey, routine, &scenario, error))
            return false;
        struct pm_value *value = &scenario.workload.values[PM_BLAS_PRECISION];
        unsigned chosen = pm_choice(&scenario.workload, PM_BLAS_PRECISION);
        for (unsigned precision = 0;
             precision <= (routine->real_only ? PM_SINGLE : PM_DOUBLE_COMPLEX); precision++) {
            value->number = precision;
            if ((!value->given || precision == chosen) && is_wanted(survey, &scenario.workload) &&
                !add_routine(survey, &scenario, error))
                return false;
        }
    }
    return true;
}

static bool check_survey(const struct survey *survey, struct pm_error *error)
{
    const struct pm_audit *audit = survey->audit;
    for (size_t i = 0; i < audit->routine_count; i++)
        if (!survey->routine_used[i])
            return pm_fail(error, PM_NOWHERE,
                           "there is no routine '%s' to audit; give a name such as gemv or zgemv",
                           audit->routines[i]);
    for (size_t i = 0; i < audit->setting_count; i++) {
        struct pm_nearest nearest = { .typed = audit->settings[i].name };
        for (unsigned field = 0; field < PM_BLAS_PARAMETER_COUNT; field++)
            pm_nearest_offer(&nearest, pm_blas_fields[field].name);
        if (!survey->setting_used[i])
            return pm_fail(error, audit->settings[i].where, "no routine has a parameter '%s'%s",
                           nearest.typed, pm_nearest_hint(&nearest).text);
    }
    return survey->count > 0 ||
           pm_fail(error, PM_NOWHERE, "%s has none of the routines; give a BLAS library",
                   survey->library.path);
}

/* A wrong result has no efficiency, and is the worst of all. */
static int compare_cases(const void *first, const void *second)
{
    double a = fmax(pm_json_get_number(*(json_t *const *)first, "efficiency"), 0);
    double b = fmax(pm_json_get_number(*(json_t *const *)second, "efficiency"), 0);
    return (a > b) - (a < b);
}

static void rank_cases(const struct survey *survey, json_t *document)
{
    json_t *cases = json_object_get(document, "cases"), *entries[MOST_CASES],
           *ranked = json_array();
    for (size_t i = 0; i < survey->count; i++) {
        entries[i] = json_array_get(cases, i);
        json_object_set_new(entries[i], "routine",
                            json_string(pm_signature_name(&survey->scenarios[i].workload).text));
        json_object_set_new(entries[i], "size", json_string(size_names[i % SIZES]));
        json_object_del(entries[i], "model");
    }
    qsort(entries, survey->count, sizeof(json_t *), compare_cases);
    for (size_t i = 0; i < survey->count; i++)
        json_array_append(ranked, entries[i]);
    json_object_set_new(document, "cases", ranked);
    json_object_del(document, "model");
    json_object_del(document, "tolerance");
    json_object_del(document, "tolerance_given");
    json_object_set(document, "missing", survey->missing);
}

bool pm_audit_run(const struct pm_audit *audit, struct pm_arena *arena, json_t **document,
                  struct pm_error *error)
{
    struct survey survey = {
        .audit = audit,
        .arena = arena,
        .routine_used = pm_arena_alloc(arena, audit->routine_count + 1, sizeof(bool)),
        .setting_used = pm_arena_alloc(arena, audit->setting_count + 1, sizeof(bool)),
        .scenarios = pm_arena_alloc(arena, MOST_CASES, sizeof(struct pm_scenario)),
        .missing = json_array(),
    };
    /* A library need not follow the modelled algorithm, so no error of the prediction is judged. */
    struct pm_validation validation = audit->validation;
    validation.tolerance = DBL_MAX;
    const char *library =
        audit->validation.run.library ? audit->validation.run.library : PM_SYSTEM_BLAS;
    bool done = ((survey.routine_used && survey.setting_used && survey.scenarios) ||
                 pm_fail_memory(error)) &&
                pm_library_open(library, 1, &survey.library, error) && find_cases(&survey, error) &&
                check_survey(&survey, error) &&
                pm_validate_list(survey.scenarios, survey.count, &validation, document, error);
    if (done) {
        rank_cases(&survey, *document);
        json_object_set_new(*document, "library", pm_json_text(survey.library.path));
    }
    json_decref(survey.missing);
    return done;
}

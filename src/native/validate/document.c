#include "native/validate/document.h"

#include "native/measure/visits.h"
#include "report/json.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void set_number(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, pm_json_number(number));
}

json_t *pm_document_begin(const struct pm_scenario *scenario,
                          const struct pm_validation *validation)
{
    bool gated = validation->tolerance > 0;
    return json_pack(
        "{so so so sb so s[] s{} s[] s[]}", "machine", pm_json_text(scenario->node.host.name),
        "model", pm_json_text(scenario->workload.name), "tolerance",
        pm_json_number(gated ? validation->tolerance : PM_DEFAULT_TOLERANCE), "tolerance_given",
        gated, "min_efficiency", pm_json_number(validation->min_efficiency), "varied", "summary",
        "notes", "cases");
}

static void add_once(json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (strcmp(json_string_value(json_array_get(array, i)), text) == 0)
            return;
    json_array_append_new(array, pm_json_text(text));
}

void pm_document_vary(json_t *document, const char *name)
{
    add_once(json_object_get(document, "varied"), name);
}

void pm_document_note(json_t *document, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_once(json_object_get(document, "notes"), text);
}

json_t *pm_document_add(json_t *document, const struct pm_scenario *scenario,
                        const struct pm_prediction *prediction, const struct pm_outcome *outcome,
                        double flops, const struct pm_validation *validation)
{
    double measured = outcome->wrong ? NAN : outcome->measured_seconds;
    enum pm_verdict verdict =
        pm_verdict_of(outcome, validation->tolerance, validation->min_efficiency);
    json_t *entry =
        json_pack("{so}", "parameters", pm_json_settings(&scenario->node, &prediction->workload));
    set_number(entry, "predicted_seconds", outcome->predicted_seconds);
    set_number(entry, "ceiling_seconds", outcome->ceiling_seconds);
    set_number(entry, "measured_seconds", measured);
    set_number(entry, "noise", outcome->wrong ? NAN : outcome->noise);
    set_number(entry, "error", outcome->predicted_seconds / measured - 1);
    set_number(entry, "efficiency", outcome->ceiling_seconds / measured);
    json_object_set_new(entry, "verdict", json_string(pm_verdict_names[verdict]));
    if (flops > 0) {
        set_number(entry, "predicted_gflops", flops / outcome->predicted_seconds / 1e9);
        set_number(entry, "ceiling_gflops", flops / outcome->ceiling_seconds / 1e9);
        set_number(entry, "measured_gflops", flops / measured / 1e9);
    }
    json_object_set_new(entry, "model", pm_json_text(prediction->workload.name));
    json_object_set_new(
        entry, "bottleneck",
        pm_json_text(pm_bottleneck_name(&scenario->node.host, prediction->bottleneck).text));
    return json_array_append_new(json_object_get(document, "cases"), entry) == 0 ? entry : nullptr;
}

/* The sum of the phases that `names` joins with " + ". */
static double predicted_phases(const struct pm_prediction *prediction, const char *names)
{
    double seconds = 0;
    for (const char *name = names; name;) {
        const char *end = strstr(name, " + ");
        size_t length = end ? (size_t)(end - name) : strlen(name);
        for (unsigned i = 0; i < prediction->phase_count; i++) {
            const struct pm_phase *phase = &prediction->phases[i];
            if (strlen(phase->name) == length && strncmp(phase->name, name, length) == 0)
                seconds += phase->seconds;
        }
        name = end ? end + 3 : nullptr;
    }
    return seconds;
}

static void add_part(json_t *parts, json_t *part, double predicted, double measured)
{
    set_number(part, "predicted_seconds", predicted);
    set_number(part, "measured_seconds", measured);
    set_number(part, "error", measured > 0 ? predicted / measured - 1 : NAN);
    json_array_append_new(parts, part);
}

void pm_document_profile(json_t *entry, const struct pm_prediction *prediction,
                         const struct pm_profile *profile)
{
    json_t *phases = json_array(), *threads = json_array();
    for (unsigned i = 0; i < profile->phase_count; i++)
        add_part(phases, json_pack("{ss}", "name", profile->phases[i].name),
                 predicted_phases(prediction, profile->phases[i].name), profile->phases[i].seconds);
    const struct pm_detail *detail = prediction->detail;
    unsigned count = pm_choice(&prediction->workload, PM_THREADS);
    for (unsigned i = 0; detail->thread_count == count && i < count; i++)
        add_part(threads, json_pack("{si}", "thread", (int)i), detail->threads[i].busy_seconds,
                 profile->thread_seconds[i]);
    json_object_set_new(entry, "phases", phases);
    json_object_set_new(entry, "thread_times", threads);
}

static size_t count_verdict(const json_t *cases, enum pm_verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++)
        count += strcmp(pm_json_get_text(json_array_get(cases, i), "verdict"),
                        pm_verdict_names[verdict]) == 0;
    return count;
}

/* Of the sizes of the cases' values. */
static double quantile_of(const json_t *cases, const char *key, double share, double *scratch)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        scratch[count] = fabs(pm_json_get_number(json_array_get(cases, i), key));
        count += isfinite(scratch[count]) != 0;
    }
    return count > 0 ? pm_quantile(scratch, count, share) : NAN;
}

static bool summarise(json_t *document)
{
    const json_t *cases = json_object_get(document, "cases");
    json_t *summary = json_object_get(document, "summary"), *verdicts = json_object();
    for (int verdict = 0; verdict < PM_VERDICTS; verdict++)
        set_number(verdicts, pm_verdict_names[verdict],
                   (double)count_verdict(cases, (enum pm_verdict)verdict));
    double *scratch = calloc(json_array_size(cases) + 1, sizeof *scratch);
    bool done = json_object_set_new(summary, "verdicts", verdicts) == 0 && scratch;
    if (done) {
        set_number(summary, "median_error", quantile_of(cases, "error", 0.5, scratch));
        set_number(summary, "p90_error", quantile_of(cases, "error", 0.9, scratch));
        set_number(summary, "worst_error", quantile_of(cases, "error", 1, scratch));
        set_number(summary, "median_noise", quantile_of(cases, "noise", 0.5, scratch));
        set_number(summary, "median_efficiency", quantile_of(cases, "efficiency", 0.5, scratch));
    }
    free(scratch);
    return done;
}

bool pm_document_end(json_t *document, bool complete, json_t **result, struct pm_error *error)
{
    if (complete && (summarise(document) || pm_fail_memory(error))) {
        *result = document;
        return true;
    }
    json_decref(document);
    return false;
}

bool pm_validate_passed(const json_t *document, struct pm_error *error)
{
    static const struct {
        enum pm_verdict verdict;
        enum pm_status status;
        const char *text;
    } failures[] = {
        { PM_WRONG_RESULT, PM_CHECK_FAILED, "computed a wrong result" },
        { PM_ABOVE_CEILING, PM_CHECK_FAILED,
          "ran faster than the ceiling: the machine's description or the model is wrong" },
        { PM_SLOW, PM_CHECK_FAILED, "fell below --min-efficiency" },
        { PM_MISPREDICTED, PM_CHECK_FAILED, "missed the prediction by more than --tolerance" },
        { PM_NOISY, PM_TOO_NOISY,
          "could not be judged for noise; try again when the computer is idle, or with a longer "
          "--time" },
    };
    const json_t *cases = json_object_get(document, "cases");
    bool gated = json_is_true(json_object_get(document, "tolerance_given"));
    for (size_t i = 0; i < PM_COUNT(failures); i++) {
        size_t count = count_verdict(cases, failures[i].verdict);
        if (count > 0 && (gated || failures[i].verdict != PM_MISPREDICTED))
            return pm_fail_as(error, failures[i].status, PM_NOWHERE, "%zu of %zu case%s %s", count,
                              json_array_size(cases), json_array_size(cases) == 1 ? "" : "s",
                              failures[i].text);
    }
    return true;
}

/* Cases that were timed elsewhere, from a CSV file. */
#include "base/csv.h"
#include "base/name.h"
#include "native/validate/document.h"

#include <string.h>

enum role { OTHER, SECONDS, GFLOPS, NOISE, MODEL, RESULT, ROLES };

static const struct {
    const char *name;
    enum role role;
} columns[] = {
    { "seconds", SECONDS },
    { "measured_seconds", SECONDS },
    { "time (s)", SECONDS },
    { "gflops", GFLOPS },
    { "measured_gflops", GFLOPS },
    { "gflop/s", GFLOPS },
    { "gflops/s", GFLOPS },
    { "noise", NOISE },
    /* The rest of what `validate` writes, so that its CSV can be judged again. */
    { "predicted_seconds", RESULT },
    { "ceiling_seconds", RESULT },
    { "error", RESULT },
    { "efficiency", RESULT },
    { "verdict", RESULT },
    { "predicted_gflops", RESULT },
    { "ceiling_gflops", RESULT },
    { "model", MODEL },
    { "bottleneck", RESULT },
    { "ran", RESULT },
    { "clock_hz", RESULT },
    { "cores_moved", RESULT },
    { "cores_crowded", RESULT },
    { "peak_drift", RESULT },
    { "message", RESULT },
};

struct reading {
    const struct pm_scenario *scenario;
    const struct pm_validation *validation;
    json_t *document;
    size_t count;
};

static enum role role_of(const char *name)
{
    for (size_t i = 0; i < PM_COUNT(columns); i++)
        if (pm_name_equal(name, columns[i].name))
            return columns[i].role;
    return OTHER;
}

static bool is_time(const char *name)
{
    return role_of(name) == SECONDS || role_of(name) == GFLOPS;
}

static bool mean_the_same(const struct pm_scenario *scenario, const char *one, const char *other)
{
    if (role_of(one) != OTHER)
        return role_of(one) != RESULT && role_of(one) == role_of(other);
    struct pm_knob a, b;
    struct pm_error error;
    if (!pm_knob_find(scenario, one, PM_NOWHERE, &a, &error) ||
        !pm_knob_find(scenario, other, PM_NOWHERE, &b, &error) || a.target != b.target)
        return false;
    return a.target == PM_KNOB_PARAMETER ? a.parameter == b.parameter
                                         : a.figure.offset == b.figure.offset;
}

/* A column such as "date" is left out, but one that looks like a misspelt parameter is an error:
 * without it the wrong case would be predicted. */
static bool check_header(struct reading *reading, const struct pm_csv_row *row,
                         struct pm_error *error)
{
    struct pm_place file = { .file = row->where.file };
    for (size_t i = 0; i < row->count; i++) {
        const char *name = row->names[i];
        struct pm_knob knob;
        for (size_t earlier = 0; *name && earlier < i; earlier++)
            if (mean_the_same(reading->scenario, name, row->names[earlier]))
                return pm_fail(error, file, "the columns '%s' and '%s' mean the same; keep one",
                               row->names[earlier], name);
        if (!*name || role_of(name) != OTHER || strncmp(name, "phases.", 7) == 0)
            continue;
        if (pm_knob_find(reading->scenario, name, file, &knob, error))
            pm_document_vary(reading->document,
                             knob.target == PM_KNOB_PARAMETER ? knob.field->name : name);
        else if (strlen(name) > 4 && strstr(error->message, "did you mean"))
            return false;
        else
            pm_document_note(reading->document,
                             "The column '%s' is no parameter, and was left out.", name);
    }
    return true;
}

/* A plain number is in the column's unit, which is `scale` of `unit`. */
static bool read_number(const char *name, const char *cell, enum pm_unit unit, double scale,
                        struct pm_place where, double *number, struct pm_error *error)
{
    const char *end = nullptr;
    struct pm_quantity quantity = { .number = scale * pm_number_read(cell, &end) };
    if (*end && !pm_quantity_parse(cell, unit, name, where, &quantity, error))
        return false;
    *number = quantity.number;
    if (quantity.in_cycles || *number < 0 ||
        (unit != PM_UNIT_NONE && !(*number > 1e-15 && *number < 1e24)))
        return pm_fail(error, where, "%s is '%s'; give a positive number", name, cell);
    return true;
}

static bool read_cell(const char *name, const char *cell, struct pm_place where,
                      struct pm_scenario *scenario, double *numbers, struct pm_arena *arena,
                      struct pm_error *error)
{
    struct pm_knob knob;
    switch (role_of(name)) {
    case SECONDS:
        return read_number(name, cell, PM_UNIT_DURATION, 1, where, &numbers[SECONDS], error);
    case GFLOPS:
        return read_number(name, cell, PM_UNIT_FLOPS, 1e9, where, &numbers[GFLOPS], error);
    case NOISE:
        return read_number(name, cell, PM_UNIT_NONE, 1, where, &numbers[NOISE], error) &&
               (numbers[NOISE] < 1 ||
                pm_fail(error, where, "%s is '%s'; give a share below 1, as 0.02 or 2%%", name,
                        cell));
    case MODEL:
        return pm_name_equal(cell, scenario->workload.name) ||
               pm_fail(error, where,
                       "this row is of '%s', not of %s; give each model a file of its own", cell,
                       scenario->workload.name);
    case OTHER:
        return !pm_knob_find(scenario, name, where, &knob, error) ||
               pm_scenario_set(scenario, name, cell, where, arena, error);
    default:
        return true;
    }
}

static bool judge_row(struct reading *reading, const struct pm_csv_row *row, struct pm_arena *arena,
                      struct pm_error *error)
{
    struct pm_scenario scenario = *reading->scenario;
    double numbers[ROLES] = {};
    for (size_t i = 0; i < row->count; i++)
        if (*row->cells[i] &&
            !read_cell(row->names[i], row->cells[i], row->where, &scenario, numbers, arena, error))
            return false;
    struct pm_prediction prediction;
    struct pm_error cause;
    if (!pm_scenario_predict(&scenario, nullptr, &prediction, &cause))
        return pm_fail(error, row->where, "%s", cause.message);
    double seconds = numbers[SECONDS];
    if (seconds == 0 && numbers[GFLOPS] > 0)
        seconds = prediction.flops / numbers[GFLOPS];
    if (seconds == 0)
        return pm_fail(error, row->where, "%s; give the time under 'seconds'",
                       numbers[GFLOPS] > 0 ? "this model counts no flops" : "this row has no time");
    struct pm_outcome outcome = { .predicted_seconds = prediction.seconds,
                                  .ceiling_seconds = prediction.ceiling_seconds,
                                  .measured_seconds = seconds,
                                  .noise = numbers[NOISE] };
    return pm_document_add(reading->document, &scenario, &prediction, &outcome, prediction.flops,
                           reading->validation) ||
           pm_fail_memory(error);
}

static bool take_row(void *context, const struct pm_csv_row *row, struct pm_error *error)
{
    struct reading *reading = context;
    if (reading->count++ == PM_MAX_CASES)
        return pm_fail(error, row->where, "there are more than %d rows; split the file",
                       PM_MAX_CASES);
    struct pm_arena arena = {};
    bool taken = (reading->count > 1 || check_header(reading, row, error)) &&
                 judge_row(reading, row, &arena, error);
    pm_arena_free(&arena);
    return taken;
}

bool pm_validate_measured(const struct pm_scenario *scenario, const char *path,
                          const struct pm_validation *validation, json_t **document,
                          struct pm_error *error)
{
    struct reading reading = { scenario, validation, pm_document_begin(scenario, validation), 0 };
    if (!reading.document)
        return pm_fail_memory(error);
    struct pm_csv_reader reader = { .is_column = is_time,
                                    .wanted = "'seconds' or 'gflops'",
                                    .row = take_row,
                                    .context = &reading };
    return pm_document_end(reading.document, pm_csv_read(path, &reader, error), document, error);
}

#include "native/validate/page.h"

#include "base/name.h"
#include "report/json.h"
#include "report/prediction.h"

#include <math.h>
#include <string.h>

enum { MOST_THREAD_ROWS = 8, MOST_CASE_COLUMNS = 4 };

static struct pm_label show(const json_t *object, const char *key)
{
    double number = pm_json_get_number(object, key);
    return isfinite(number) ? pm_show_keyed(key, number) : (struct pm_label){ "-" };
}

static struct pm_label show_share(const json_t *object, const char *key)
{
    return pm_show_share(pm_json_get_number(object, key));
}

static struct pm_label show_error(const json_t *object)
{
    struct pm_label label = { "-" };
    double error = pm_json_get_number(object, "error");
    if (isfinite(error))
        snprintf(label.text, sizeof label.text, fabs(error) < 1 ? "%+.1f%%" : "%+.0f%%",
                 100 * error);
    return label;
}

/* Users may type a name in another letter case than the document's. */
static const json_t *parameter_of(const json_t *entry, const char *name)
{
    json_t *parameters = json_object_get(entry, "parameters"),
           *value = json_object_get(parameters, name);
    const char *key = nullptr;
    if (value)
        return value;
    json_object_foreach (parameters, key, value)
        if (pm_name_equal(key, name))
            return value;
    return nullptr;
}

static bool is_constant(const json_t *cases, const char *name)
{
    for (size_t i = 1; i < json_array_size(cases); i++)
        if (!json_equal(parameter_of(json_array_get(cases, 0), name),
                        parameter_of(json_array_get(cases, i), name)))
            return false;
    return true;
}

static bool move_together(const json_t *cases, const char *one, const char *other)
{
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (!json_equal(parameter_of(json_array_get(cases, i), one),
                        parameter_of(json_array_get(cases, i), other)))
            return false;
    return json_array_size(cases) > 1;
}

/* The columns that tell the cases apart, as an object from a heading such as "m,n,k" to the name
 * of a parameter. One that is the same in every case gets no column, if there are many. */
static json_t *case_columns(const json_t *document)
{
    const json_t *varied = json_object_get(document, "varied"),
                 *cases = json_object_get(document, "cases");
    json_t *columns = json_object();
    char heading[256] = "";
    for (size_t i = 0; i < json_array_size(varied); i++) {
        const char *name = json_string_value(json_array_get(varied, i));
        const char *next = json_string_value(json_array_get(varied, i + 1));
        if (json_array_size(varied) > MOST_CASE_COLUMNS && is_constant(cases, name))
            continue;
        snprintf(heading + strlen(heading), sizeof heading - strlen(heading), "%s%s",
                 *heading ? "," : "", name);
        if (!next || !move_together(cases, name, next)) {
            json_object_set(columns, heading, json_array_get(varied, i));
            *heading = '\0';
        }
    }
    return columns;
}

/* The cells of a case in those columns, or their headings if `entry` is nullptr. */
static const char *case_cells(json_t *columns, const json_t *entry, struct pm_arena *arena)
{
    const char *cells = "", *heading = nullptr;
    json_t *name = nullptr;
    json_object_foreach (columns, heading, name) {
        struct pm_label label;
        const char *cell =
            entry ? pm_scalar_text(parameter_of(entry, json_string_value(name)), &label) : heading;
        cells = cells ? pm_arena_format(arena, "%s%s\t", cells, cell) : nullptr;
    }
    return cells ? cells : "";
}

static void write_summary(struct pm_page page, const json_t *document)
{
    const json_t *summary = json_object_get(document, "summary");
    size_t count = json_array_size(json_object_get(document, "cases"));
    char verdicts[256] = "";
    const char *name = nullptr;
    json_t *number = nullptr;
    json_object_foreach (json_object_get(summary, "verdicts"), name, number)
        if (json_number_value(number) > 0)
            snprintf(verdicts + strlen(verdicts), sizeof verdicts - strlen(verdicts), "%s%.0f %s",
                     *verdicts ? ", " : "", json_number_value(number), name);
    if (count > 1 && isfinite(pm_json_get_number(summary, "median_error")))
        pm_page_paragraph(page, "%zu cases: %s. The error is %s as a median and %s at worst.",
                          count, verdicts, show_share(summary, "median_error").text,
                          show_share(summary, "worst_error").text);
}

static void write_cases(struct pm_page page, const json_t *cases, json_t *columns)
{
    struct pm_table table = {};
    bool rates = json_object_get(json_array_get(cases, 0), "measured_gflops") != nullptr;
    pm_table_row(&table, "%spredicted\tceiling\tmeasured\t%snoise\terror\tefficiency\tverdict",
                 case_cells(columns, nullptr, &table.arena), rates ? "GFLOP/s\t" : "");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *entry = json_array_get(cases, i);
        double gflops = pm_json_get_number(entry, "measured_gflops");
        char rate[32] = "-\t";
        if (isfinite(gflops))
            snprintf(rate, sizeof rate, gflops < 10 ? "%.2f\t" : "%.1f\t", gflops);
        pm_table_row(&table, "%s%s\t%s\t%s\t%s%s\t%s\t%s\t%s",
                     case_cells(columns, entry, &table.arena),
                     show(entry, "predicted_seconds").text, show(entry, "ceiling_seconds").text,
                     show(entry, "measured_seconds").text, rates ? rate : "",
                     show_share(entry, "noise").text, show_error(entry).text,
                     show_share(entry, "efficiency").text, pm_json_get_text(entry, "verdict"));
    }
    pm_page_table(page, "Cases", &table);
}

/* A row for each part of each case. A large team shows threads at even steps. */
static void write_parts(struct pm_page page, const json_t *cases, json_t *columns, const char *key,
                        const char *name_key, const char *column, const char *heading)
{
    struct pm_table table = {};
    pm_table_row(&table, "%s%s\tpredicted\tmeasured\terror",
                 case_cells(columns, nullptr, &table.arena), column);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *entry = json_array_get(cases, i), *parts = json_object_get(entry, key);
        size_t count = json_array_size(parts),
               step = count > PM_MAX_PHASES ? count / MOST_THREAD_ROWS : 1;
        for (size_t j = 0; count > 1 && j < count; j += step) {
            const json_t *part = json_array_get(parts, j);
            struct pm_label label;
            if (pm_json_get_number(part, "predicted_seconds") > 0 ||
                pm_json_get_number(part, "measured_seconds") > 0)
                pm_table_row(&table, "%s%s\t%s\t%s\t%s", case_cells(columns, entry, &table.arena),
                             pm_scalar_text(json_object_get(part, name_key), &label),
                             show(part, "predicted_seconds").text,
                             show(part, "measured_seconds").text, show_error(part).text);
        }
    }
    pm_page_table(page, heading, &table);
}

/* Each different text of a key, once. */
static json_t *texts_of(const json_t *cases, const char *key)
{
    json_t *texts = json_object();
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (*pm_json_get_text(json_array_get(cases, i), key))
            json_object_set_new(texts, pm_json_get_text(json_array_get(cases, i), key),
                                json_null());
    return texts;
}

static void write_texts(struct pm_page page, const json_t *cases, const char *key,
                        const char *heading)
{
    json_t *texts = texts_of(cases, key), *unused = nullptr;
    const char *text = nullptr;
    if (json_object_size(texts) > 0)
        pm_page_heading(page, heading);
    json_object_foreach (texts, text, unused)
        pm_page_paragraph(page, "%s", text);
    json_decref(texts);
}

static void write_settings(struct pm_page page, const json_t *cases)
{
    json_t *shared = json_copy(json_object_get(json_array_get(cases, 0), "parameters")),
           *value = nullptr;
    const char *key = nullptr;
    void *next = nullptr;
    json_object_foreach_safe (shared, next, key, value) {
        if (!is_constant(cases, key))
            json_object_del(shared, key);
    }
    struct pm_arena arena = {};
    pm_page_heading(page, json_array_size(cases) > 1 ? "Settings of every case" : "Settings");
    pm_page_paragraph(page, "%s", pm_settings_text(shared, &arena));
    pm_arena_free(&arena);
    json_decref(shared);
}

void pm_page_validation(struct pm_page page, const json_t *document)
{
    const json_t *cases = json_object_get(document, "cases"),
                 *notes = json_object_get(document, "notes");
    write_summary(page, document);
    for (size_t i = 0; i < json_array_size(notes); i++)
        pm_page_paragraph(page, "%s", json_string_value(json_array_get(notes, i)));
    json_t *columns = case_columns(document);
    write_cases(page, cases, columns);
    write_texts(page, cases, "message", "Wrong results");
    write_parts(page, cases, columns, "phases", "name", "phase",
                "Phases, from runs with timers inside");
    write_parts(page, cases, columns, "thread_times", "thread", "thread",
                "Busy time of each thread");
    write_texts(page, cases, "ran", "What ran");
    write_settings(page, cases);
    json_decref(columns);
}

#include "report/study.h"

#include "report/json.h"
#include "report/prediction.h"

#include <math.h>
#include <string.h>

enum { MOST_SHOWN = 10, MOST_VALUES = 9 };
static const double near_shares[] = { 0.01, 0.05, 0.2 };

static bool was_searched(const struct pm_tuning *tuning, unsigned parameter)
{
    bool differs = false;
    for (size_t i = 1; !differs && i < tuning->count; i++)
        differs = pm_number(&tuning->ranked[i]->workload, parameter) !=
                  pm_number(&tuning->ranked[0]->workload, parameter);
    return differs && pm_workload_uses(&tuning->ranked[0]->workload, parameter);
}

static json_t *choices_json(const struct pm_tuning *tuning, const struct pm_workload *workload)
{
    json_t *choices = json_object();
    for (unsigned turn = 0; turn < workload->field_count; turn++) {
        unsigned i = (turn + PM_FIRST_OWN) % workload->field_count;
        if (was_searched(tuning, i))
            json_object_set_new(choices, workload->fields[i].name,
                                pm_json_value(&workload->fields[i], workload->values[i]));
    }
    return choices;
}

static json_t *candidates_json(const struct pm_machine *machine, const struct pm_tuning *tuning)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < tuning->count && i < MOST_SHOWN; i++) {
        const struct pm_candidate *candidate = tuning->ranked[i];
        json_array_append_new(rows,
                              json_pack("{s:o, s:o, s:o, s:s}", "parameters",
                                        choices_json(tuning, &candidate->workload), "transforms",
                                        pm_json_transforms(&candidate->workload), "seconds",
                                        pm_json_number(candidate->seconds), "bottleneck",
                                        pm_bottleneck_name(machine, candidate->bottleneck).text));
    }
    return rows;
}

/* The best time that was found with each value of one parameter, the values in rising order. */
static json_t *profile_json(const struct pm_tuning *tuning, unsigned parameter)
{
    const struct pm_field *field = &tuning->ranked[0]->workload.fields[parameter];
    json_t *values = json_array();
    for (double last = -INFINITY;;) {
        const struct pm_candidate *next = nullptr;
        for (size_t i = 0; i < tuning->count; i++) {
            double number = pm_number(&tuning->ranked[i]->workload, parameter);
            if (number > last && (!next || number < pm_number(&next->workload, parameter)))
                next = tuning->ranked[i];
        }
        if (!next)
            return json_pack("{s:o, s:o}", "name", pm_json_text(field->name), "values", values);
        last = pm_number(&next->workload, parameter);
        json_array_append_new(values,
                              json_pack("{s:o, s:o}", "value",
                                        pm_json_value(field, next->workload.values[parameter]),
                                        "seconds", pm_json_number(next->seconds)));
    }
}

static void add_flatness(json_t *document, const struct pm_tuning *tuning)
{
    json_t *near = json_array(), *profiles = json_array();
    const struct pm_workload *best = &tuning->ranked[0]->workload;
    for (size_t i = 0, count = 0; i < PM_COUNT(near_shares); i++) {
        while (count < tuning->count &&
               tuning->ranked[count]->seconds <= tuning->ranked[0]->seconds * (1 + near_shares[i]))
            count++;
        json_array_append_new(near, json_pack("{s:f, s:I}", "share", near_shares[i], "candidates",
                                              (json_int_t)count));
    }
    for (unsigned turn = 0; turn < best->field_count; turn++)
        if (was_searched(tuning, (turn + PM_FIRST_OWN) % best->field_count))
            json_array_append_new(profiles,
                                  profile_json(tuning, (turn + PM_FIRST_OWN) % best->field_count));
    json_object_set_new(document, "near_best", near);
    json_object_set_new(document, "profiles", profiles);
}

json_t *pm_json_tuning(const struct pm_node *node, const struct pm_tuning *tuning, const char *code)
{
    const struct pm_candidate *best = tuning->ranked[0];
    const struct pm_prediction *baseline = &tuning->baseline;
    json_t *document =
        json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:s, s:I, s:I, s:o, s:o}", "machine",
                  pm_json_text(node->host.name), "model", pm_json_text(best->workload.name),
                  "parameters", pm_json_settings(node, &best->workload), "transforms",
                  pm_json_transforms(&best->workload), "seconds", pm_json_number(best->seconds),
                  "baseline_seconds", pm_json_number(baseline->seconds), "speedup",
                  pm_json_number(baseline->seconds / best->seconds), "ceiling_seconds",
                  pm_json_number(best->ceiling_seconds), "bottleneck",
                  pm_bottleneck_name(&node->host, best->bottleneck).text, "tried",
                  (json_int_t)tuning->tried, "distinct", (json_int_t)tuning->count, "baseline",
                  choices_json(tuning, &baseline->workload), "candidates",
                  candidates_json(&node->host, tuning));
    if (baseline->flops > 0)
        json_object_set_new(document, "gflops",
                            pm_json_number(pm_gflops(baseline->flops, best->seconds)));
    add_flatness(document, tuning);
    if (code)
        json_object_set_new(document, "code", pm_json_text(code));
    return document;
}

static const char *candidate_text(const json_t *parameters, const json_t *transforms,
                                  struct pm_arena *arena)
{
    const char *text = pm_settings_text(parameters, arena);
    for (size_t i = 0; text && i < json_array_size(transforms); i++)
        text = pm_arena_format(arena, "%s%s%s", text, *text ? " " : "",
                               json_string_value(json_array_get(transforms, i)));
    return text && *text ? text : "as it is";
}

static void write_candidates(struct pm_page page, const json_t *document)
{
    struct pm_table table = {};
    size_t index = 0;
    json_t *row = nullptr;
    pm_table_row(&table, "time\tslower\tchoice");
    json_array_foreach (json_object_get(document, "candidates"), index, row) {
        double seconds = pm_json_get_number(row, "seconds");
        pm_table_row(&table, "%s\t%+.1f%%\t%s", pm_show(seconds, PM_UNIT_DURATION).text,
                     100 * (seconds / pm_json_get_number(document, "seconds") - 1),
                     candidate_text(json_object_get(row, "parameters"),
                                    json_object_get(row, "transforms"), &table.arena));
    }
    pm_page_table(page, "The best candidates", &table);
}

/* A long profile is thinned, but keeps its ends and its best value. */
static const char *profile_text(const json_t *values, double best_seconds, struct pm_arena *arena)
{
    const char *text = "";
    size_t count = json_array_size(values), step = (count + MOST_VALUES - 3) / (MOST_VALUES - 2);
    bool best_shown = false;
    for (size_t i = 0; text && i < count; i++) {
        struct pm_label label;
        const json_t *row = json_array_get(values, i);
        double slower = pm_json_get_number(row, "seconds") / best_seconds - 1;
        if (i % step == 0 || i + 1 == count || (slower == 0 && !best_shown))
            text = pm_arena_format(
                arena, slower > 0 ? "%s%s%s +%s" : "%s%s%s best", text, *text ? ", " : "",
                pm_scalar_text(json_object_get(row, "value"), &label), pm_show_share(slower).text);
        best_shown = best_shown || slower == 0;
    }
    return text ? text : "";
}

static void write_flatness(struct pm_page page, const json_t *document)
{
    struct pm_table table = {};
    const json_t *near = json_object_get(document, "near_best");
    size_t index = 0;
    json_t *row = nullptr;
    double counts[PM_COUNT(near_shares)];
    for (size_t i = 0; i < PM_COUNT(counts); i++)
        counts[i] = pm_json_get_number(json_array_get(near, i), "candidates");
    pm_page_heading(page, "How flat the optimum is");
    pm_page_paragraph(page,
                      "Of %.0f candidates, %.0f are within %g%% of the best, %.0f within %g%% and "
                      "%.0f within %g%%.",
                      pm_json_get_number(document, "distinct"), counts[0], 100 * near_shares[0],
                      counts[1], 100 * near_shares[1], counts[2], 100 * near_shares[2]);
    pm_table_row(&table, "parameter\tthe best found with each value");
    json_array_foreach (json_object_get(document, "profiles"), index, row)
        pm_table_row(&table, "%s\t%s", pm_json_get_text(row, "name"),
                     profile_text(json_object_get(row, "values"),
                                  pm_json_get_number(document, "seconds"), &table.arena));
    pm_page_table(page, nullptr, &table);
}

void pm_tuning_print(FILE *stream, const json_t *document)
{
    struct pm_page page = { stream, false };
    struct pm_table table = {};
    const json_t *best = json_array_get(json_object_get(document, "candidates"), 0);
    pm_page_title(page, "%s on %s, tuned", pm_json_get_text(document, "model"),
                  pm_json_get_text(document, "machine"));
    pm_table_row(&table, "\t");
    pm_table_row(&table, "Best\t%s\t%s",
                 pm_show(pm_json_get_number(document, "seconds"), PM_UNIT_DURATION).text,
                 candidate_text(json_object_get(best, "parameters"),
                                json_object_get(best, "transforms"), &table.arena));
    pm_table_row(&table, "As given\t%s\t%s",
                 pm_show(pm_json_get_number(document, "baseline_seconds"), PM_UNIT_DURATION).text,
                 pm_settings_text(json_object_get(document, "baseline"), &table.arena));
    pm_table_row(&table, "Ceiling\t%s",
                 pm_show(pm_json_get_number(document, "ceiling_seconds"), PM_UNIT_DURATION).text);
    pm_page_table(page, nullptr, &table);
    pm_page_paragraph(page, "The best is %.3g times as fast, and limited by %s.",
                      pm_json_get_number(document, "speedup"),
                      pm_json_get_text(document, "bottleneck"));
    write_candidates(page, document);
    write_flatness(page, document);
    if (json_object_get(document, "code")) {
        pm_page_heading(page, "To take away");
        pm_page_code(page, pm_json_get_text(document, "code"));
    }
    pm_page_heading(page, "Settings");
    pm_text_settings(stream, json_object_get(document, "parameters"));
}

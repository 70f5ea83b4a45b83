#include "report/study.h"

#include "report/json.h"
#include "report/sweep/row.h"

#include <math.h>

static json_t *value_json(const struct pm_field *field, struct pm_value value)
{
    struct pm_label label;
    return pm_json_text(pm_row_show(field, value, &label));
}

void pm_json_add_sensitivity(json_t *document, const struct pm_sensitivity *sensitivity)
{
    json_t *rows = json_array();
    for (const struct pm_lever *lever = sensitivity->levers;
         lever < sensitivity->levers + sensitivity->count; lever++)
        json_array_append_new(
            rows, json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "name", lever->name,
                            "value", value_json(lever->field, lever->value), "better",
                            value_json(lever->field, lever->better), "better_seconds",
                            pm_json_number(lever->better_seconds), "better_change",
                            pm_json_number(lever->better_seconds / sensitivity->seconds - 1),
                            "worse", value_json(lever->field, lever->worse), "worse_seconds",
                            pm_json_number(lever->worse_seconds), "worse_change",
                            pm_json_number(lever->worse_seconds / sensitivity->seconds - 1)));
    json_object_set_new(document, "sensitivity_factor", pm_json_number(sensitivity->factor));
    json_object_set_new(document, "sensitivity", rows);
}

void pm_json_add_break_even(json_t *document, const struct pm_break_even *answer)
{
    if (!json_object_get(document, "break_even"))
        json_object_set_new(document, "break_even", json_array());
    json_array_append_new(
        json_object_get(document, "break_even"),
        json_pack(
            "{s:o, s:b, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:s}", "name",
            pm_json_text(answer->name), "found", answer->found, "bound",
            answer->is_least ? "least" : "most", "value", pm_json_number(answer->value.number),
            "text", value_json(answer->field, answer->value), "from",
            value_json(answer->field, answer->from), "seconds", pm_json_number(answer->seconds),
            "goal_seconds", pm_json_number(answer->allowed_seconds), "goal_gflops",
            pm_json_number(pm_gflops(answer->goal_flops, answer->goal_seconds)), "bottleneck",
            answer->bottleneck.text));
}

static void write_change(struct pm_label cells[2], const json_t *row, const char *value_key,
                         const char *change_key)
{
    double change = pm_json_get_number(row, change_key);
    snprintf(cells[0].text, sizeof cells[0].text, "%s",
             isnan(change) ? "-" : pm_json_get_text(row, value_key));
    snprintf(cells[1].text, sizeof cells[1].text, isnan(change) ? "-" : "%+.1f%%", 100 * change);
}

static void write_break_even(struct pm_page page, const json_t *row)
{
    const char *name = pm_json_get_text(row, "name"), *value = pm_json_get_text(row, "text");
    double seconds = pm_json_get_number(row, "seconds"),
           goal = pm_json_get_number(row, "goal_seconds");
    double gflops = pm_json_get_number(row, "goal_gflops");
    const char *aim = gflops > 0 ? "a rate of at least" : "a time of at most";
    struct pm_label amount =
        gflops > 0 ? pm_show(gflops * 1e9, PM_UNIT_FLOPS) : pm_show(goal, PM_UNIT_DURATION);
    if (json_is_true(json_object_get(row, "found")))
        pm_page_paragraph(page,
                          "For %s %s, %s must be at %s %s; it is %s. Past that the limit is %s.",
                          aim, amount.text, name, pm_json_get_text(row, "bound"), value,
                          pm_json_get_text(row, "from"), pm_json_get_text(row, "bottleneck"));
    else
        pm_page_paragraph(page,
                          "%s has no break-even: %s value tried gives %s %s. The nearest is %s, "
                          "which takes %s and is limited by %s.",
                          name, seconds <= goal ? "every" : "no", aim, amount.text, value,
                          pm_show(seconds, PM_UNIT_DURATION).text,
                          pm_json_get_text(row, "bottleneck"));
}

void pm_page_sensitivity(struct pm_page page, const json_t *document)
{
    struct pm_table table = {};
    size_t index = 0;
    json_t *row = nullptr;
    pm_table_row(&table, "figure\tnow\tbetter\ttime\tworse\ttime");
    json_array_foreach (json_object_get(document, "sensitivity"), index, row) {
        struct pm_label better[2], worse[2];
        write_change(better, row, "better", "better_change");
        write_change(worse, row, "worse", "worse_change");
        pm_table_row(&table, "%s\t%s\t%s\t%s\t%s\t%s", pm_json_get_text(row, "name"),
                     pm_json_get_text(row, "value"), better[0].text, better[1].text, worse[0].text,
                     worse[1].text);
    }
    pm_page_table(page, "Sensitivity", &table);
    if (json_object_get(document, "sensitivity"))
        pm_page_paragraph(
            page,
            "Each numeric figure above zero was changed alone, by a factor of %g both ways where "
            "that is possible. Those not listed moved the time by less than 0.05%%.",
            pm_json_get_number(document, "sensitivity_factor"));
    json_array_foreach (json_object_get(document, "break_even"), index, row) {
        if (index == 0)
            pm_page_heading(page, "Break-even");
        write_break_even(page, row);
    }
}

/* The document of `audit`, for people. */
#include "native/library/audit.h"

#include "report/json.h"
#include "report/page.h"

#include <math.h>
#include <string.h>

static struct pm_label gflops_of(const json_t *entry, const char *key)
{
    double gflops = pm_json_get_number(entry, key);
    struct pm_label label = { "-" };
    if (isfinite(gflops))
        (void)snprintf(label.text, sizeof label.text, "%.1f", gflops);
    return label;
}

static void add_case(struct pm_table *table, const json_t *entry)
{
    const json_t *parameters = json_object_get(entry, "parameters");
    const char *routine = pm_json_get_text(entry, "routine"),
               *size = pm_json_get_text(entry, "size");
    const char *verdict = pm_json_get_text(entry, "verdict");
    double n = pm_json_get_number(parameters, "n"),
           threads = pm_json_get_number(parameters, "threads");
    double seconds = pm_json_get_number(entry, "measured_seconds");
    if (!isfinite(seconds)) {
        pm_table_row(table, "%s\t%s\t%.0f\t%.0f\t-\t-\t-\t-\t-\t%s", routine, size, n, threads,
                     verdict);
        return;
    }
    double ceiling_s = pm_json_get_number(entry, "ceiling_seconds");
    pm_table_row(table, "%s\t%s\t%.0f\t%.0f\t%s\t%s\t%s\t%.0f%%\t%.0f%%\t%s", routine, size, n,
                 threads, pm_show(seconds, PM_UNIT_DURATION).text,
                 pm_show(ceiling_s, PM_UNIT_DURATION).text,
                 gflops_of(entry, "measured_gflops").text, 100 * ceiling_s / seconds,
                 100 * ceiling_s / pm_json_get_number(entry, "predicted_seconds"),
                 strcmp(verdict, "ok") == 0 ? "" : verdict);
}

static void print_missing(struct pm_page page, const json_t *missing)
{
    char names[1024] = "";
    for (size_t i = 0, used = 0; i < json_array_size(missing); i++, used = strlen(names))
        (void)snprintf(names + used, sizeof names - used, " %s",
                       json_string_value(json_array_get(missing, i)));
    if (*names)
        pm_page_paragraph(page, "Not in the library:%s", names);
}

void pm_audit_print(FILE *stream, const json_t *document)
{
    struct pm_page page = { stream, false };
    const json_t *cases = json_object_get(document, "cases"),
                 *notes = json_object_get(document, "notes");
    const char *ran = pm_json_get_text(json_array_get(cases, 0), "ran"),
               *where = strstr(ran, " in ");
    double median = pm_json_get_number(json_object_get(document, "summary"), "median_efficiency");
    pm_page_title(page, "Audit of a BLAS on %s", pm_json_get_text(document, "machine"));
    pm_page_paragraph(page, "%s",
                      where ? where + strlen(" in ") : pm_json_get_text(document, "library"));
    if (isfinite(median))
        pm_page_paragraph(page,
                          "The median of %zu cases reaches %.0f%% of its ceiling. `model` is the "
                          "share that the model expects of good code.",
                          json_array_size(cases), 100 * median);
    struct pm_table table = {};
    pm_table_row(&table, "routine\tsize\tn\tthreads\tmeasured\tceiling\tGFLOP/s\tshare\tmodel\t");
    for (size_t i = 0; i < json_array_size(cases); i++)
        add_case(&table, json_array_get(cases, i));
    pm_page_table(page, "Worst first", &table);
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (json_object_get(json_array_get(cases, i), "message"))
            pm_page_paragraph(page, "%s", pm_json_get_text(json_array_get(cases, i), "message"));
    print_missing(page, json_object_get(document, "missing"));
    for (size_t i = 0; i < json_array_size(notes); i++)
        pm_page_paragraph(page, "%s", json_string_value(json_array_get(notes, i)));
}

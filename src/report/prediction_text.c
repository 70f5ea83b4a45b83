#include "report/prediction.h"

#include "report/json.h"

#include <math.h>
#include <string.h>

static bool ends_in(const char *key, const char *ending)
{
    size_t length = strlen(key), tail = strlen(ending);
    return length >= tail && strcmp(key + length - tail, ending) == 0;
}

struct pm_label pm_show_keyed(const char *key, double number)
{
    if (ends_in(key, "bytes_per_second"))
        return pm_show(number, PM_UNIT_RATE);
    if (ends_in(key, "seconds"))
        return pm_show(number, PM_UNIT_DURATION);
    if (ends_in(key, "bytes"))
        return pm_show(number, PM_UNIT_BYTES);
    if (ends_in(key, "gflops"))
        return pm_show(number * 1e9, PM_UNIT_FLOPS);
    if (ends_in(key, "_hz"))
        return pm_show(number, PM_UNIT_HERTZ);
    return ends_in(key, "share") ? pm_show_share(number) : pm_show(number, PM_UNIT_NONE);
}

static struct pm_label show(const json_t *object, const char *key)
{
    return pm_show_keyed(key, pm_json_get_number(object, key));
}

void pm_page_answer(struct pm_page page, const json_t *document)
{
    struct pm_table table = {};
    double gflops = pm_json_get_number(document, "gflops");
    double share =
        pm_json_get_number(document, "ceiling_seconds") / pm_json_get_number(document, "seconds");
    bool has_rate = gflops > 0;
    pm_page_title(page, "%s on %s", pm_json_get_text(document, "model"),
                  pm_json_get_text(document, "machine_title"));
    pm_table_row(&table, "\t");
    pm_table_row(&table, "Prediction\t%s\t%s\tlimited by %s; %s of the ceiling",
                 show(document, "seconds").text, has_rate ? show(document, "gflops").text : "",
                 pm_json_get_text(document, "bottleneck"), pm_show_share(share).text);
    pm_table_row(&table, "Ceiling\t%s\t%s\tset by %s; no code is faster on these cores",
                 show(document, "ceiling_seconds").text,
                 has_rate ? show(document, "ceiling_gflops").text : "",
                 pm_json_get_text(document, "ceiling_bottleneck"));
    if (has_rate)
        pm_table_row(&table, "Peak\t\t%s\tof the cores in use; the prediction is %s of it",
                     show(document, "peak_gflops").text,
                     pm_show_share(gflops / pm_json_get_number(document, "peak_gflops")).text);
    pm_page_table(page, nullptr, &table);
    if (pm_json_get_number(document, "ceiling_gflops") >
        1.001 * pm_json_get_number(document, "peak_gflops"))
        pm_page_paragraph(page,
                          "The ceiling's rate is above the peak, as the best code could use adders "
                          "beside the FMA units or do fewer operations than are counted.");
    const char *figures = pm_json_get_text(document, "machine_figures");
    if (strcmp(figures, "probed") != 0)
        pm_page_paragraph(page, "The machine's figures are %s ones, not probed.", figures);
}

static void write_facts(struct pm_page page, const json_t *document)
{
    struct pm_table table = {};
    const char *key = nullptr;
    json_t *label = nullptr;
    pm_table_row(&table, "\t");
    json_object_foreach (json_object_get(document, "labels"), key, label)
        pm_table_row(&table, "%s\t%s", json_string_value(label), show(document, key).text);
    pm_page_table(page, "Figures", &table);
}

static void write_histogram(struct pm_page page, const json_t *loads, const char *device)
{
    enum { BINS = 8, BAR = 40 };
    static const char bar[BAR + 1] = "########################################";
    double least = INFINITY, most = 0;
    size_t index = 0, counts[BINS] = {}, largest = 1;
    json_t *load = nullptr;
    json_array_foreach (loads, index, load) {
        if (strcmp(pm_json_get_text(load, "device"), device) != 0)
            continue;
        least = fmin(least, pm_json_get_number(load, "busy_seconds"));
        most = fmax(most, pm_json_get_number(load, "busy_seconds"));
    }
    size_t bins = most - least > 0.01 * most ? BINS : 1;
    double step = (most - least) / (double)bins;
    json_array_foreach (loads, index, load) {
        double place = step > 0 ? (pm_json_get_number(load, "busy_seconds") - least) / step : 0;
        size_t *count = &counts[(size_t)fmax(0, fmin(place, (double)bins - 1))];
        *count += strcmp(pm_json_get_text(load, "device"), device) == 0;
        largest = *count > largest ? *count : largest;
    }
    struct pm_table table = {};
    pm_table_row(&table, "busy from\tto\tthreads");
    for (size_t i = 0; i < bins; i++)
        if (counts[i])
            pm_table_row(&table, "%s\t%s\t%zu\t%.*s",
                         pm_show(least + (double)i * step, PM_UNIT_DURATION).text,
                         pm_show(least + (double)(i + 1) * step, PM_UNIT_DURATION).text, counts[i],
                         (int)((counts[i] * BAR + largest - 1) / largest), bar);
    pm_page_table(page, strcmp(device, "host") == 0 ? "Threads" : "Threads of the coprocessor",
                  &table);
}

void pm_page_phases(struct pm_page page, const json_t *document)
{
    struct pm_table table = {};
    size_t index = 0;
    json_t *phase = nullptr;
    write_facts(page, document);
    pm_table_row(&table, "phase\ttime\tshare\trate\tlimited by");
    json_array_foreach (json_object_get(document, "phases"), index, phase) {
        const char *rate = json_object_get(phase, "gflops") ? "gflops" : "bytes_per_second";
        if (pm_json_get_number(phase, "busy_seconds") > 0)
            pm_table_row(&table, "%s\t%s\t%s\t%s\t%s", pm_json_get_text(phase, "name"),
                         show(phase, "seconds").text,
                         pm_show_share(pm_json_get_number(phase, "seconds") /
                                       pm_json_get_number(document, "seconds"))
                             .text,
                         show(phase, rate).text, pm_json_get_text(phase, "bottleneck"));
    }
    pm_page_table(page, "Phases", &table);
    if (json_array_size(json_object_get(document, "thread_loads")) > 1) {
        write_histogram(page, json_object_get(document, "thread_loads"), "host");
        write_histogram(page, json_object_get(document, "thread_loads"), "coprocessor");
    }
}

void pm_page_data(struct pm_page page, const json_t *document)
{
    struct pm_table table = {};
    size_t index = 0;
    json_t *row = nullptr;
    double total = 0;
    json_array_foreach (json_object_get(document, "traffic"), index, row)
        total += pm_json_get_number(row, "bytes");
    pm_table_row(&table, "level\ttraffic\tasked\tavailable\tshare");
    json_array_foreach (total > 0 ? json_object_get(document, "traffic") : nullptr, index, row)
        pm_table_row(&table, "%s\t%s\t%s\t%s\t%s", pm_json_get_text(row, "level"),
                     show(row, "bytes").text, show(row, "bytes_per_second").text,
                     show(row, "available_bytes_per_second").text, show(row, "share").text);
    pm_page_table(page, "Bandwidth", &table);
    pm_table_row(&table, "level\tdata\tsize\tfills\t");
    json_array_foreach (json_object_get(document, "placement"), index, row)
        pm_table_row(&table, "%s\t%s\t%s\t%s\t%s", pm_json_get_text(row, "level"),
                     pm_json_get_text(row, "data"), show(row, "bytes").text,
                     show(row, "share").text, pm_json_get_text(row, "shape"));
    pm_page_table(page, "Placement", &table);
}

/* Notes are gathered under the first of their topic. */
static void write_notes(struct pm_page page, const json_t *notes)
{
    for (size_t first = 0; first < json_array_size(notes); first++) {
        const char *topic = pm_json_get_text(json_array_get(notes, first), "topic");
        for (size_t i = 0; i < json_array_size(notes); i++) {
            if (strcmp(pm_json_get_text(json_array_get(notes, i), "topic"), topic) != 0)
                continue;
            if (i < first)
                break;
            char heading[128];
            snprintf(heading, sizeof heading, "%c%s",
                     *topic >= 'a' && *topic <= 'z' ? *topic - 'a' + 'A' : *topic,
                     *topic ? topic + 1 : "");
            if (i == first)
                pm_page_heading(page, heading);
            pm_page_paragraph(page, "%s", pm_json_get_text(json_array_get(notes, i), "text"));
        }
    }
}

void pm_page_reasons(struct pm_page page, const json_t *document)
{
    struct pm_arena arena = {};
    size_t index = 0;
    json_t *transform = nullptr;
    write_notes(page, json_object_get(document, "notes"));
    pm_page_heading(page, "Settings");
    pm_page_paragraph(page, "%s",
                      pm_settings_text(json_object_get(document, "parameters"), &arena));
    json_array_foreach (json_object_get(document, "transforms"), index, transform)
        pm_page_paragraph(page, "%s", json_string_value(transform));
    pm_arena_free(&arena);
}

#include "report/json.h"
#include "report/page.h"
#include "report/simulation.h"

#include <math.h>
#include <string.h>

#define NUMBER pm_json_get_number
#define TEXT pm_json_get_text

static struct pm_label shown(const json_t *object, const char *key, enum pm_unit unit)
{
    return pm_show(NUMBER(object, key), unit);
}

static double percent_missing(const json_t *object)
{
    return 100 * NUMBER(object, "miss_ratio");
}

static void print_answer(FILE *stream, const json_t *document)
{
    fprintf(stream, "%s on %s: %.0f accesses, %s to and from memory\n", TEXT(document, "model"),
            TEXT(document, "machine"), NUMBER(document, "accesses"),
            shown(json_object_get(document, "memory"), "bytes", PM_UNIT_BYTES).text);
    fprintf(stream, "They take %s, limited by %s",
            shown(document, "seconds", PM_UNIT_DURATION).text, TEXT(document, "bottleneck"));
    if (NUMBER(document, "prefetched_seconds") < 0.95 * NUMBER(document, "seconds"))
        fprintf(stream, ", or %s if software prefetches what misses",
                shown(document, "prefetched_seconds", PM_UNIT_DURATION).text);
    fputs(".\n", stream);
    if (NUMBER(document, "instructions") > 0)
        fprintf(stream, "%.0f instruction fetches were left out.\n",
                NUMBER(document, "instructions"));
}

static void print_misses(FILE *stream, const json_t *document)
{
    struct pm_table table = {};
    pm_table_row(&table, "level\taccesses\tmisses\tmiss ratio\ton reads\ton writes\twrite-backs\t"
                         "prefetches");
    size_t index = 0;
    const json_t *row = nullptr;
    json_array_foreach (json_object_get(document, "levels"), index, row)
        pm_table_row(&table, "%s\t%.0f\t%.0f\t%.2f%%\t%.0f\t%.0f\t%.0f\t%.0f", TEXT(row, "name"),
                     NUMBER(row, "accesses"), NUMBER(row, "misses"), percent_missing(row),
                     NUMBER(row, "read_misses"), NUMBER(row, "write_misses"),
                     NUMBER(row, "writebacks"), NUMBER(row, "prefetches"));
    json_array_foreach (json_object_get(document, "tlbs"), index, row)
        pm_table_row(&table, "%s\t%.0f\t%.0f\t%.2f%%", TEXT(row, "name"), NUMBER(row, "accesses"),
                     NUMBER(row, "misses"), percent_missing(row));
    pm_page_table((struct pm_page){ .stream = stream }, "Misses", &table);
}

static void add_traffic(struct pm_table *table, const json_t *level)
{
    pm_table_row(table, "%s\t%.0f\t%.0f\t%s\t%s\t%s", TEXT(level, "name"), NUMBER(level, "reads"),
                 NUMBER(level, "writes"), shown(level, "read_bytes", PM_UNIT_BYTES).text,
                 shown(level, "written_bytes", PM_UNIT_BYTES).text,
                 shown(level, "transfer_seconds", PM_UNIT_DURATION).text);
}

static void print_traffic(FILE *stream, const json_t *document)
{
    struct pm_table table = {};
    pm_table_row(&table, "level\treads\twrites\tread\twritten\tat its bandwidth");
    size_t index = 0;
    const json_t *level = nullptr;
    json_array_foreach (json_object_get(document, "levels"), index, level)
        add_traffic(&table, level);
    add_traffic(&table, json_object_get(document, "memory"));
    pm_page_table((struct pm_page){ .stream = stream },
                  "Traffic with the next level nearer the core", &table);
}

static void print_causes(FILE *stream, const json_t *levels)
{
    struct pm_table table = {};
    pm_table_row(&table, "level\tcompulsory\tcapacity\tconflict");
    size_t index = 0;
    const json_t *level = nullptr;
    json_array_foreach (levels, index, level)
        pm_table_row(&table, "%s\t%.0f\t%.0f\t%.0f", TEXT(level, "name"),
                     NUMBER(level, "compulsory_misses"), NUMBER(level, "capacity_misses"),
                     NUMBER(level, "conflict_misses"));
    pm_page_table((struct pm_page){ .stream = stream }, "Causes of misses", &table);
}

/* Appends a cell for each of `rows`: its name, or its misses. */
static void append_cells(char *line, size_t size, const json_t *rows, bool names)
{
    size_t index = 0;
    const json_t *row = nullptr;
    json_array_foreach (rows, index, row) {
        size_t length = strlen(line);
        if (names)
            snprintf(line + length, size - length, "\t%s", TEXT(row, "name"));
        else
            snprintf(line + length, size - length, "\t%.0f", NUMBER(row, "misses"));
    }
}

static void add_array(struct pm_table *table, const json_t *array, bool header)
{
    char cells[1024] = "";
    append_cells(cells, sizeof cells, json_object_get(array, "levels"), header);
    append_cells(cells, sizeof cells, json_object_get(array, "tlbs"), header);
    if (header)
        pm_table_row(table, "array%s\tmemory traffic", cells);
    else
        pm_table_row(table, "%s%s\t%s", TEXT(array, "name"), cells,
                     shown(json_object_get(array, "memory"), "bytes", PM_UNIT_BYTES).text);
}

static void print_arrays(FILE *stream, const json_t *arrays)
{
    struct pm_table table = {};
    add_array(&table, json_array_get(arrays, 0), true);
    for (size_t index = 0; index < json_array_size(arrays); index++)
        add_array(&table, json_array_get(arrays, index), false);
    pm_page_table((struct pm_page){ .stream = stream }, "Misses by array", &table);
}

/* Shows each power of two, and each size at which the ratio falls by a fifth or more. */
static void print_curve(FILE *stream, const json_t *curve)
{
    struct pm_table table = {};
    pm_table_row(&table, "size\tmiss ratio");
    double before = 0;
    size_t index = 0;
    const json_t *point = nullptr;
    json_array_foreach (curve, index, point) {
        if (pm_is_power_of_two((uint64_t)NUMBER(point, "size_bytes")) ||
            percent_missing(point) < 0.8 * before || index + 1 == json_array_size(curve))
            pm_table_row(&table, "%s\t%.2f%%", shown(point, "size_bytes", PM_UNIT_BYTES).text,
                         percent_missing(point));
        before = percent_missing(point);
    }
    pm_page_table((struct pm_page){ .stream = stream },
                  "A fully associative LRU cache of each size", &table);
}

void pm_text_simulation(FILE *stream, const json_t *document)
{
    const json_t *levels = json_object_get(document, "levels");
    print_answer(stream, document);
    print_misses(stream, document);
    print_traffic(stream, document);
    if (!isnan(NUMBER(json_array_get(levels, 0), "conflict_misses")))
        print_causes(stream, levels);
    if (json_object_get(document, "arrays"))
        print_arrays(stream, json_object_get(document, "arrays"));
    if (json_object_get(document, "curve"))
        print_curve(stream, json_object_get(document, "curve"));
    fputs("\nAssumed\n", stream);
    pm_text_settings(stream, json_object_get(document, "rules"));
    pm_text_settings(stream, json_object_get(document, "parameters"));
}

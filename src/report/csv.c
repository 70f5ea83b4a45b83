#include "report/csv.h"

#include "report/table.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

void pm_csv_text(FILE *stream, const char *text)
{
    const char *end = nullptr;
    char *guarded = nullptr;
    pm_number_read(text, &end);
    if (*text && strchr("=+-@\t\r", *text) && *end && asprintf(&guarded, "'%s", text) >= 0)
        text = guarded;
    if (strpbrk(text, ",\"\r\n"))
        csv_fwrite(stream, text, strlen(text));
    else
        fputs(text, stream);
    free(guarded);
}

static bool is_scalar(const json_t *value)
{
    return !json_is_object(value) && !json_is_array(value);
}

static void add_members(json_t *flat, const char *prefix, const json_t *object, const char *skipped)
{
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach ((json_t *)object, key, value) {
        char column[512];
        snprintf(column, sizeof column, "%s%s", prefix, key);
        if (is_scalar(value) && strcmp(key, skipped) != 0)
            json_object_set(flat, column, value);
    }
}

/* What names an item of a nested array; nullptr if it has no name. */
static const char *name_key(const json_t *item)
{
    static const char *const keys[] = { "name", "data", "level" };
    for (size_t i = 0; i < PM_COUNT(keys); i++)
        if (json_is_string(json_object_get(item, keys[i])))
            return keys[i];
    return nullptr;
}

static void add_array(json_t *flat, const char *key, const json_t *array)
{
    size_t index = 0;
    json_t *item = nullptr;
    json_array_foreach (array, index, item) {
        const char *name = name_key(item), *before = json_string_value(json_object_get(flat, key));
        char prefix[256];
        if (json_is_string(item))
            json_object_set_new(flat, key,
                                json_sprintf("%s%s%s", before ? before : "", before ? " " : "",
                                             json_string_value(item)));
        if (!name)
            continue;
        snprintf(prefix, sizeof prefix, "%s.%s.", key,
                 json_string_value(json_object_get(item, name)));
        add_members(flat, prefix, item, name);
    }
}

static json_t *flatten(const json_t *row)
{
    json_t *flat = json_object(), *value = nullptr;
    const char *key = nullptr;
    add_members(flat, "", json_object_get(row, "parameters"), "");
    add_members(flat, "", row, "");
    json_object_foreach ((json_t *)row, key, value)
        add_array(flat, key, value);
    return flat;
}

static void write_line(FILE *stream, json_t *columns, const json_t *row)
{
    const char *key = nullptr, *separator = "";
    json_t *unused = nullptr;
    json_object_foreach (columns, key, unused) {
        struct pm_label label;
        fputs(separator, stream);
        pm_csv_text(stream, row ? pm_scalar_text(json_object_get(row, key), &label) : key);
        separator = ",";
    }
    fputc('\n', stream);
}

void pm_csv_write(FILE *stream, const json_t *rows, bool with_header)
{
    json_t *flats = json_array(), *columns = json_object(), *row = nullptr;
    size_t index = 0;
    if (json_is_object(rows))
        json_array_append_new(flats, flatten(rows));
    json_array_foreach (rows, index, row) {
        add_members(columns, "", json_object_get(row, "parameters"), "");
        json_array_append_new(flats, flatten(row));
    }
    json_array_foreach (flats, index, row)
        json_object_update_missing(columns, row);
    if (with_header)
        write_line(stream, columns, nullptr);
    json_array_foreach (flats, index, row)
        write_line(stream, columns, row);
    json_decref(flats);
    json_decref(columns);
}

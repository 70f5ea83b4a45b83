#include "report/table.h"

#include "report/digits.h"

#include <string.h>

enum { WIDTH = 100, MOST_COLUMNS = 64 };

void pm_table_row(struct pm_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *row = pm_arena_vformat(&table->arena, format, arguments);
    va_end(arguments);
    char **rows =
        row ? pm_arena_grow(&table->arena, table->rows, table->row_count, sizeof row) : nullptr;
    if (!rows)
        return;
    table->rows = rows;
    rows[table->row_count++] = row;
}

static int characters(const char *text, size_t length)
{
    int count = 0;
    for (size_t i = 0; i < length; i++)
        count += ((unsigned char)text[i] & 0xc0) != 0x80;
    return count;
}

bool pm_cell_is_figure(const char *cell)
{
    return strchr("0123456789+-<\t", *cell) && !memchr(cell, ',', strcspn(cell, "\t"));
}

struct column {
    int width;
    bool has_words;
};

static void measure(const char *row, bool is_header, struct column columns[MOST_COLUMNS])
{
    for (struct column *column = columns; *row && column < columns + MOST_COLUMNS; column++) {
        size_t length = strcspn(row, "\t");
        int width = characters(row, length);
        column->width = width > column->width ? width : column->width;
        column->has_words = column->has_words || (!is_header && !pm_cell_is_figure(row));
        row += length + (row[length] == '\t');
    }
}

static void print_row(const char *row, const struct column columns[MOST_COLUMNS], FILE *stream)
{
    int owed = 0; /* spaces, printed only if something follows them */
    for (const struct column *column = columns; *row && column < columns + MOST_COLUMNS; column++) {
        size_t length = strcspn(row, "\t");
        int slack = column->width - characters(row, length);
        owed += (column->width ? 2 : 0) + (column->has_words ? 0 : slack);
        if (length)
            fprintf(stream, "%*s%.*s", owed, "", (int)length, row);
        owed = (length ? 0 : owed) + (column->has_words ? slack : 0);
        row += length + (row[length] == '\t');
    }
    fputc('\n', stream);
}

void pm_table_print(struct pm_table *table, FILE *stream)
{
    struct column columns[MOST_COLUMNS] = {};
    for (size_t i = 0; i < table->row_count; i++)
        measure(table->rows[i], i == 0, columns);
    for (size_t i = 0; i < table->row_count; i++)
        if (table->rows[i][strspn(table->rows[i], "\t")])
            print_row(table->rows[i], columns, stream);
    pm_arena_free(&table->arena);
    *table = (struct pm_table){};
}

static int new_line(FILE *stream)
{
    fputc('\n', stream);
    return 0;
}

void pm_text_paragraph(FILE *stream, int indent, const char *text)
{
    int column = 0;
    while (*text) {
        size_t length = strcspn(text, " \n");
        int width = characters(text, length);
        if (column && column + 1 + width > WIDTH)
            column = new_line(stream);
        int gap = column ? 1 : indent;
        fprintf(stream, "%*s%.*s", length ? gap : 0, "", (int)length, text);
        column += length ? gap + width : 0;
        if (text[length] == '\n')
            column = new_line(stream);
        text += length + (text[length] != '\0');
    }
    if (column)
        fputc('\n', stream);
}

const char *pm_scalar_text(const json_t *value, struct pm_label *label)
{
    if (json_is_string(value))
        return json_string_value(value);
    if (!json_is_number(value))
        return json_is_boolean(value) ? (const char *[]){ "false", "true" }[json_is_true(value)]
                                      : "";
    return pm_number_text(json_number_value(value), label);
}

const char *pm_settings_text(const json_t *settings, struct pm_arena *arena)
{
    const char *text = "", *name = nullptr;
    json_t *value = nullptr;
    json_object_foreach ((json_t *)settings, name, value) {
        struct pm_label label;
        text = text ? pm_arena_format(arena, "%s%s%s=%s", text, *text ? " " : "", name,
                                      pm_scalar_text(value, &label))
                    : nullptr;
    }
    return text ? text : "";
}

void pm_text_settings(FILE *stream, const json_t *settings)
{
    struct pm_arena arena = {};
    pm_text_paragraph(stream, 2, pm_settings_text(settings, &arena));
    pm_arena_free(&arena);
}

struct pm_label pm_show_share(double share)
{
    struct pm_label label = { "-" };
    if (share >= 0)
        snprintf(label.text, sizeof label.text, share > 0 && share < 0.0995 ? "%.1f%%" : "%.0f%%",
                 100 * share);
    return label;
}

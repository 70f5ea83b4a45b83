/* Aligned text for a terminal. */
#pragma once

#include "base/arena.h"
#include "base/quantity.h"

#include <jansson.h>
#include <stdio.h>

/* Start with `{}`. Columns that hold numbers are aligned to the right. */
struct pm_table {
    struct pm_arena arena;
    size_t row_count;
    char **rows;
};

/* Adds a row whose cells are separated by tabs. The first row is the header. */
void pm_table_row(struct pm_table *table, const char *format, ...) PM_PRINTF(2, 3);

/* Prints the table, indented by two spaces, and frees it. */
void pm_table_print(struct pm_table *table, FILE *stream);

/* "  a=1 b=2 ...", wrapped, from an object such as `parameters`. */
void pm_text_settings(FILE *stream, const json_t *settings);

/* Wraps `text` at 100 columns, each line indented by `indent` spaces. */
void pm_text_paragraph(FILE *stream, int indent, const char *text);

/* A number, string or boolean as text: in `label`, or borrowed from `value`. */
const char *pm_scalar_text(const json_t *value, struct pm_label *label);

/* "a=1 b=2" */
const char *pm_settings_text(const json_t *settings, struct pm_arena *arena);

/* "87%", "4.2%"; "-" for NAN. */
struct pm_label pm_show_share(double share);

/* Is it empty, or does it start like a number and is no list? */
bool pm_cell_is_figure(const char *cell);

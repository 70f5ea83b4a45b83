/* Results as CSV. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Writes an array of objects, or one object as one row. The members of `parameters` come first;
 * a nested array of named objects gives columns such as "phases.kernel.seconds". */
void pm_csv_write(FILE *stream, const json_t *rows, bool with_header);

/* One cell, quoted if need be, that no spreadsheet takes for a formula. */
void pm_csv_text(FILE *stream, const char *text);

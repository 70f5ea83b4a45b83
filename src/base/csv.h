/* CSV as people save it: any of , ; and tab, decimal commas, a BOM, empty rows, a title. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Valid during the call that receives it. Cells are trimmed. */
struct pm_csv_row {
    size_t count;             /* of `names` and `cells` alike */
    const char *const *names; /* the header; nullptr if the file has none */
    const char *const *cells; /* numbers have a decimal point only; a missing cell is "" */
    struct pm_place where;
};

struct pm_csv_reader {
    /* The header is a row with a cell that this accepts; rows above it are a title. */
    bool (*is_column)(const char *name);
    const char *wanted;     /* those columns in words, for the message: "'seconds' or 'gflops'" */
    bool allow_bare_column; /* one column of numbers needs no header */
    bool (*row)(void *context, const struct pm_csv_row *row, struct pm_error *error);
    void *context;
};

/* Hands each data row to the reader. A file without one is an error. */
bool pm_csv_read(const char *path, const struct pm_csv_reader *reader, struct pm_error *error);

/* Charts of result documents, drawn by gnuplot. */
#pragma once

#include "base/file.h"

#include <jansson.h>

/* Can a chart be written to `path`, going by its ending? */
bool pm_chart_check_path(const char *path, struct pm_error *error);

/* Has the document what the chart called `name` needs? */
bool pm_chart_suits(const json_t *document, const char *name);

/* Draws the chart called `name`, or with nullptr the one that suits the document best, in the
 * format of `path`'s ending. The picture lives in `arena`; nothing is written. */
bool pm_chart_draw(const json_t *document, const char *name, const char *path,
                   struct pm_arena *arena, struct pm_text *picture, struct pm_error *error);

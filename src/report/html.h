/* One self-contained HTML file about a prediction. */
#pragma once

#include "base/file.h"
#include "report/page.h"

/* Opens the file up to its body, and closes it. */
void pm_html_begin(struct pm_page page, const json_t *prediction);
void pm_html_end(struct pm_page page);

/* Puts an SVG file of ours or of gnuplot's in the page. */
void pm_html_picture(struct pm_page page, const char *svg, const char *caption);

/* Draws the chart called `name` (nullptr: the best), if the document has what it needs. */
bool pm_html_chart(struct pm_page page, const json_t *document, const char *name,
                   const char *caption, struct pm_error *error);

/* `figures` is from pm_json_figures. */
void pm_html_machine(struct pm_page page, const json_t *figures);

/* The command line, quoted for a shell. */
void pm_html_command(struct pm_page page, const char *const *words, size_t count);

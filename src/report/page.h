/* A result laid out once, for a terminal or as HTML. */
#pragma once

#include "report/table.h"

struct pm_page {
    FILE *stream;
    bool html;
};

void pm_page_title(struct pm_page page, const char *format, ...) PM_PRINTF(2, 3);
void pm_page_heading(struct pm_page page, const char *heading);
void pm_page_paragraph(struct pm_page page, const char *format, ...) PM_PRINTF(2, 3);

/* Text whose lines and spaces are kept. */
void pm_page_code(struct pm_page page, const char *text);

/* Frees the table. One that has only its header prints nothing, nor its `heading` (may be nullptr).
 */
void pm_page_table(struct pm_page page, const char *heading, struct pm_table *table);

/* Writes `length` bytes so that they stay text in HTML, in an attribute too. */
void pm_html_text(FILE *stream, const char *text, size_t length);

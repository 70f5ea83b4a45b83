#include "report/page.h"

#include <string.h>

void pm_html_text(FILE *stream, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&\"'", text[i]))
            fprintf(stream, "&#%d;", text[i]);
        else
            fputc(text[i], stream);
    }
}

static void write_block(struct pm_page page, const char *tag, int indent, const char *text)
{
    if (!page.html) {
        pm_text_paragraph(page.stream, indent, text);
        return;
    }
    fprintf(page.stream, "<%s>", tag);
    pm_html_text(page.stream, text, strlen(text));
    fprintf(page.stream, "</%s>\n", tag);
}

PM_PRINTF(4, 0)
static void format_block(struct pm_page page, const char *tag, int indent, const char *format,
                         va_list arguments)
{
    struct pm_arena arena = {};
    const char *text = pm_arena_vformat(&arena, format, arguments);
    write_block(page, tag, indent, text ? text : "");
    pm_arena_free(&arena);
}

void pm_page_title(struct pm_page page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_block(page, "h1", 0, format, arguments);
    va_end(arguments);
}

void pm_page_paragraph(struct pm_page page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_block(page, "p", 2, format, arguments);
    va_end(arguments);
}

void pm_page_heading(struct pm_page page, const char *heading)
{
    fputc('\n', page.stream);
    write_block(page, "h2", 0, heading);
}

void pm_page_code(struct pm_page page, const char *text)
{
    if (page.html) {
        write_block(page, "pre", 0, text);
        return;
    }
    while (*text) {
        size_t length = strcspn(text, "\n");
        fprintf(page.stream, "%s%.*s\n", length ? "  " : "", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

/* `model` is the first row of figures, which decides how each column is aligned. */
static void write_html_row(FILE *stream, const char *tag, const char *row, const char *model)
{
    fputs("<tr>", stream);
    for (const char *cell = row; cell;
         cell = strchr(cell, '\t') ? strchr(cell, '\t') + 1 : nullptr) {
        fprintf(stream, "<%s%s>", tag, pm_cell_is_figure(model) ? " class=\"figure\"" : "");
        pm_html_text(stream, cell, strcspn(cell, "\t"));
        fprintf(stream, "</%s>", tag);
        model += strcspn(model, "\t");
        model += *model == '\t';
    }
    fputs("</tr>\n", stream);
}

void pm_page_table(struct pm_page page, const char *heading, struct pm_table *table)
{
    if (table->row_count < 2)
        table->row_count = 0;
    if (heading && table->row_count)
        pm_page_heading(page, heading);
    if (page.html && table->row_count) {
        fputs("<div class=\"wide\"><table>\n", page.stream);
        for (size_t i = !table->rows[0][strspn(table->rows[0], "\t")]; i < table->row_count; i++)
            write_html_row(page.stream, i ? "td" : "th", table->rows[i], table->rows[1]);
        fputs("</table></div>\n", page.stream);
        table->row_count = 0;
    }
    pm_table_print(table, page.stream);
}

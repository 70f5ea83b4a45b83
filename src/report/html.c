#include "report/html.h"

#include "report/chart/chart.h"
#include "report/json.h"

#include <string.h>

static const char style[] =
    "body { font: 16px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: "
    "60rem; margin: 0 auto; padding: 1rem 1.25rem 3rem; }\n"
    "h1 { font-size: 1.6rem; line-height: 1.25; overflow-wrap: anywhere; }\n"
    "h2 { font-size: 1.2rem; margin: 2.2rem 0 0.6rem; padding-bottom: 0.2rem; border-bottom: 2px "
    "solid #0072b2; }\n"
    "p { margin: 0.4rem 0; overflow-wrap: anywhere; }\n"
    ".wide { overflow-x: auto; }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums; }\n"
    "th, td { text-align: left; padding: 0.2rem 1.1rem 0.2rem 0; vertical-align: top; "
    "border-bottom: 1px solid #e3e6ea; }\n"
    ".figure { text-align: right; white-space: nowrap; }\n"
    "h1 + .wide { background: #eaf4fa; padding: 0.6rem 1rem; border-radius: 6px; }\n"
    "h1 + .wide td { border: 0; }\n"
    "h1 + .wide tr:first-child { font-weight: 600; }\n"
    "figure { margin: 1.2rem 0; }\n"
    "figure svg { width: 100%; min-width: 34rem; height: auto; max-height: 46rem; }\n"
    "figcaption, summary { color: #57606a; font-size: 0.9rem; }\n"
    "pre { background: #f3f5f7; padding: 0.8rem; white-space: pre-wrap; overflow-wrap: anywhere; "
    "}\n"
    "@media (max-width: 36rem) { body { font-size: 14px; } h1 + .wide td { display: inline-block; "
    "text-align: left; } h1 + "
    ".wide tr { display: block; margin: 0.4rem 0; } }\n";

static void write_text(FILE *stream, const char *text)
{
    pm_html_text(stream, text, strlen(text));
}

void pm_html_begin(struct pm_page page, const json_t *prediction)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
          "'unsafe-inline'; img-src data:\">\n<title>",
          page.stream);
    write_text(page.stream, pm_json_get_text(prediction, "model"));
    fputs(" on ", page.stream);
    write_text(page.stream, pm_json_get_text(prediction, "machine"));
    fprintf(page.stream, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", style);
}

void pm_html_end(struct pm_page page)
{
    fputs("</body>\n</html>\n", page.stream);
}

void pm_html_picture(struct pm_page page, const char *svg, const char *caption)
{
    const char *root = strstr(svg, "<svg");
    fprintf(page.stream, "<figure>\n<div class=\"wide\">\n%s</div>\n<figcaption>",
            root ? root : "");
    write_text(page.stream, caption);
    fputs("</figcaption>\n</figure>\n", page.stream);
}

bool pm_html_chart(struct pm_page page, const json_t *document, const char *name,
                   const char *caption, struct pm_error *error)
{
    if (!pm_chart_suits(document, name))
        return true;
    struct pm_arena arena = {};
    struct pm_text svg;
    bool drawn = pm_chart_draw(document, name, ".svg", &arena, &svg, error);
    if (drawn)
        pm_html_picture(page, svg.data, caption);
    pm_arena_free(&arena);
    return drawn;
}

void pm_html_machine(struct pm_page page, const json_t *figures)
{
    struct pm_table table = {};
    size_t index = 0;
    json_t *row = nullptr;
    pm_table_row(&table, "figure\tvalue\tsource");
    json_array_foreach (figures, index, row)
        pm_table_row(&table, "%s\t%s\t%s", pm_json_get_text(row, "name"),
                     pm_json_get_text(row, "value"), pm_json_get_text(row, "source"));
    pm_page_heading(page, "The machine");
    fprintf(page.stream, "<details>\n<summary>Its %zu figures, each with its source</summary>\n",
            index);
    pm_page_table(page, nullptr, &table);
    fputs("</details>\n", page.stream);
}

static void write_shell_word(FILE *stream, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    write_text(stream, quote);
    for (const char *at = word; *at; at++)
        write_text(stream, *at == '\'' ? "'\\''" : (char[]){ *at, '\0' });
    write_text(stream, quote);
}

void pm_html_command(struct pm_page page, const char *const *words, size_t count)
{
    pm_page_heading(page, "To make this report again");
    fputs("<pre>", page.stream);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? " " : "", page.stream);
        write_shell_word(page.stream, words[i]);
    }
    fputs("</pre>\n", page.stream);
    pm_page_paragraph(page, "Made by %s.", PACKAGE_STRING);
}

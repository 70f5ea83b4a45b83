#include "draw/markup.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define TIGHT "<TABLE BORDER=\"0\" CELLSPACING=\"0\" CELLPADDING=\"0\""

enum { MOST_CHARACTERS = 110, USUAL_POINTS = 13 };

void pm_set(void *object, const char *attribute, const char *value)
{
    agsafeset(object, (char *)attribute, (char *)value, "");
}

void pm_markup_open(struct pm_markup *markup)
{
    markup->stream = open_memstream(&markup->text, &markup->size);
    if (!markup->stream) {
        perror("perfmodel-draw");
        exit(PM_BAD_INPUT);
    }
    fputs("<TABLE BORDER=\"0\" CELLSPACING=\"0\" CELLPADDING=\"2\">", markup->stream);
}

void pm_markup_close(struct pm_markup *markup, void *object)
{
    fputs("</TABLE>", markup->stream);
    fclose(markup->stream);
    char *label = agstrdup_html(agraphof(object), markup->text);
    /* Graphviz 2.42 drops the plain labels of edges when it packs a graph's parts. */
    pm_set(object, AGTYPE(object) > AGNODE ? "headlabel" : "label", label);
    agstrfree(agraphof(object), label);
    free(markup->text);
}

void pm_row_open(struct pm_markup *markup)
{
    fputs("\n<TR><TD ALIGN=\"LEFT\">" TIGHT "><TR>", markup->stream);
}

void pm_row_close(struct pm_markup *markup)
{
    fputs("</TR></TABLE></TD></TR>", markup->stream);
}

/* Graphviz reads backslashes, trips over ']' and empty text, and copies characters that XML
 * forbids into its SVG. */
static void write_text(FILE *stream, const char *text)
{
    int characters = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if ((*at & 0xc0) != 0x80 && ++characters > MOST_CHARACTERS) {
            fputs("...", stream);
            return;
        }
        if (at[0] == 0xef && at[1] == 0xbf && at[2] >= 0xbe) {
            fputc('?', stream);
            at += 2;
        } else if (strchr("<>&\"']", *at)) {
            fprintf(stream, "&#%d;", *at);
        } else if (*at == '\\') {
            fputs("\\\\", stream);
        } else {
            fputc(*at < ' ' || *at == 0x7f ? ' ' : *at, stream);
        }
    }
    if (characters == 0)
        fputc(' ', stream);
}

void pm_cell(struct pm_markup *markup, struct pm_style style, const char *format, ...)
{
    char text[8 * MOST_CHARACTERS];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(markup->stream, "<TD ALIGN=\"%s\" WIDTH=\"%d\"><FONT POINT-SIZE=\"%d\" COLOR=\"%s\">%s",
            style.right ? "RIGHT" : "LEFT", style.width, style.points ? style.points : USUAL_POINTS,
            style.colour ? style.colour : PM_INK, style.bold ? "<B>" : "");
    write_text(markup->stream, text);
    fprintf(markup->stream, "%s</FONT></TD>", style.bold ? "</B>" : "");
}

void pm_block(struct pm_markup *markup, int width, int height, const char *colour)
{
    if (width <= 0 || height <= 0)
        return;
    fprintf(markup->stream, "<TD FIXEDSIZE=\"TRUE\" WIDTH=\"%d\" HEIGHT=\"%d\"", width, height);
    if (colour)
        fprintf(markup->stream, " BGCOLOR=\"%s\"", colour);
    fputs("></TD>", markup->stream);
}

void pm_swatch(struct pm_markup *markup, const char *colour)
{
    pm_block(markup, 11, 11, colour);
    pm_block(markup, 7, 1, nullptr);
}

int pm_length(double share, int length)
{
    return share > 0 ? (int)fmax(1, round(fmin(share, 1) * length)) : 0;
}

void pm_bar(struct pm_markup *markup, int width, double share, const char *colour)
{
    pm_block(markup, pm_length(share, width), 11, colour);
    pm_block(markup, width - pm_length(share, width), 11, PM_TRACK);
}

void pm_heading(struct pm_markup *markup, int width, const char *name, const char *detail,
                const char *remark, bool alarm)
{
    int name_width = width / 6 + 4, remark_width = width / 4 + 30;
    pm_row_open(markup);
    pm_cell(markup, (struct pm_style){ name_width, .bold = true }, "%s", name);
    pm_cell(markup, (struct pm_style){ width - name_width - remark_width, .colour = PM_FAINT },
            "%s", detail);
    pm_cell(markup,
            (struct pm_style){ remark_width, .colour = alarm ? PM_ALARM : PM_INK, .bold = alarm,
                               .right = true },
            "%s", remark);
    pm_row_close(markup);
}

Agnode_t *pm_box(Agraph_t *graph, bool alarm)
{
    char name[16];
    snprintf(name, sizeof name, "n%d", agnnodes(graph));
    Agnode_t *node = agnode(graph, name, true);
    if (alarm) {
        pm_set(node, "color", PM_ALARM);
        pm_set(node, "penwidth", "2.5");
    }
    return node;
}

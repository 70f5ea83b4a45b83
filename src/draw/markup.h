/* Graphviz's HTML-like labels, and the look of the picture. */
#pragma once

#include "base/error.h"

#include <cgraph.h>
#include <stdio.h>

#define PM_INK "#1f2933"
#define PM_FAINT "#616e7c"
#define PM_RULE "#9aa5b1"
#define PM_TRACK "#e4e7eb"
#define PM_PAPER "#f8f9fb"
#define PM_ACCENT "#0072b2"
#define PM_ALARM "#c8372d"

void pm_set(void *object, const char *attribute, const char *value);

/* A label is one table, whose rows are written to `stream`. It must stay in place while open. */
struct pm_markup {
    FILE *stream;
    char *text;
    size_t size;
};

/* Ends the program if memory runs out. */
void pm_markup_open(struct pm_markup *markup);
void pm_markup_close(struct pm_markup *markup, void *object); /* a graph, a node or an edge */

/* A row with columns of its own. */
void pm_row_open(struct pm_markup *markup);
void pm_row_close(struct pm_markup *markup);

struct pm_style {
    int width, points; /* the least width; 0 points is the usual size */
    const char *colour;
    bool bold, right;
};

/* Whatever the text holds, it is shown as text. */
void pm_cell(struct pm_markup *markup, struct pm_style style, const char *format, ...)
    PM_PRINTF(3, 4);

/* A plain rectangle; nothing if it has no area. A nullptr colour leaves a gap. */
void pm_block(struct pm_markup *markup, int width, int height, const char *colour);

/* A rectangle in a cell of its own, which may be taller. */
void pm_swatch(struct pm_markup *markup, const char *colour);

/* A cell with a bar that is filled to `share`. */
void pm_bar(struct pm_markup *markup, int width, double share, const char *colour);

/* `share` of `length`, within it, and at least 1 unless the share is 0. */
int pm_length(double share, int length);

/* The row that heads a box: its name, what it is, and a remark or the mark of the bottleneck. */
void pm_heading(struct pm_markup *markup, int width, const char *name, const char *detail,
                const char *remark, bool alarm);

/* Nodes are named by number, so that users' text is only ever in labels. */
Agnode_t *pm_box(Agraph_t *graph, bool alarm);

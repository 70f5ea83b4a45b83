#include "draw/figure.h"

#include "report/prediction.h"

#include <string.h>

#define FONT "DejaVu Sans,Verdana,sans-serif"

enum { SIDE_WIDTH = 330, LINK_WIDTH = 286, MOST_FACTS = 9 };

bool pm_is_bottleneck(const json_t *document, const char *name)
{
    return strcmp(TEXT(document, "bottleneck"), name) == 0;
}

void pm_figure_stack(Agraph_t *graph, Agnode_t *above, Agnode_t *below)
{
    pm_set(agedge(graph, above, below, nullptr, true), "style", "invis");
}

void pm_figure_link(Agraph_t *graph, Agnode_t *above, Agnode_t *below, struct pm_figure_link link)
{
    Agedge_t *edge = agedge(graph, above, below, nullptr, true);
    char width[16];
    snprintf(width, sizeof width, "%.1f", 1.2 + pm_length(link.share, 30) / 10.0);
    pm_set(edge, "penwidth", width);
    pm_set(edge, "color", link.alarm ? PM_ALARM : PM_FAINT);
    struct pm_markup markup;
    pm_markup_open(&markup);
    pm_row_open(&markup);
    pm_cell(&markup, (struct pm_style){ LINK_WIDTH, .colour = link.alarm ? PM_ALARM : PM_INK },
            "%s", link.text);
    pm_row_close(&markup);
    if (link.alarm) {
        pm_row_open(&markup);
        pm_cell(&markup, (struct pm_style){ .colour = PM_ALARM, .bold = true }, "bottleneck: %s",
                link.alarm);
        pm_row_close(&markup);
    }
    pm_markup_close(&markup, edge);
}

static Agraph_t *open_graph(void)
{
    static const struct {
        int kind;
        const char *name, *value;
    } defaults[] = {
        { AGRAPH, "fontname", FONT },
        { AGRAPH, "labelloc", "t" },
        { AGRAPH, "labeljust", "l" },
        { AGRAPH, "bgcolor", "white" },
        { AGRAPH, "pad", "0.2" },
        { AGRAPH, "ranksep", "0.5" },
        /* Each connected part is a column, in the order in which they are made. */
        { AGRAPH, "pack", "20" },
        { AGRAPH, "packmode", "array_it2" },
        { AGNODE, "fontname", FONT },
        { AGNODE, "shape", "box" },
        { AGNODE, "style", "rounded,filled" },
        { AGNODE, "fillcolor", PM_PAPER },
        { AGNODE, "color", PM_RULE },
        { AGNODE, "penwidth", "1" },
        { AGNODE, "margin", "0.14,0.07" },
        { AGEDGE, "fontname", FONT },
        { AGEDGE, "dir", "both" },
        { AGEDGE, "arrowsize", "0.7" },
        /* Half of LINK_WIDTH to the right of the arrow, and half a ranksep up. */
        { AGEDGE, "labeldistance", "15.6" },
        { AGEDGE, "labelangle", "-83.4" },
    };
    Agraph_t *graph = agopen("placement", Agdirected, nullptr);
    for (size_t i = 0; i < PM_COUNT(defaults); i++)
        agattr(graph, defaults[i].kind, (char *)defaults[i].name, (char *)defaults[i].value);
    return graph;
}

/* The parameters that say which problem this is: sizes, blocking, schedule and team. */
static void describe_settings(char *text, size_t size, const json_t *document)
{
    static const char *const left_out =
        " precision layout transa transb trans side uplo diag alpha "
        "beta lda ldb ldc pack_a pack_b jc_threads ic_threads "
        "jr_threads affinity cache numa trace_format offload_mode bytes_in bytes_out ";
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach (json_object_get(document, "parameters"), key, value) {
        struct pm_label label, word;
        snprintf(word.text, sizeof word.text, " %.60s ", key);
        const char *shown = pm_scalar_text(value, &label);
        if (strstr(left_out, word.text) || !*shown || strcmp(shown, "none") == 0 ||
            strcmp(shown, "no") == 0)
            continue;
        size_t length = strlen(text);
        if ((size_t)snprintf(text + length, size - length, "%s=%s  ", key, shown) >= size - length)
            text[length] = '\0';
    }
}

static void add_title(Agraph_t *graph, const json_t *document)
{
    struct pm_markup markup;
    pm_markup_open(&markup);
    pm_row_open(&markup);
    const char *machine =
        TEXT(document, *TEXT(document, "machine_title") ? "machine_title" : "machine");
    const char *model = TEXT(document, "model"), *slash = strrchr(model, '/');
    pm_cell(&markup, (struct pm_style){ .points = 22, .bold = true }, "%s on %s",
            slash ? slash + 1 : model, machine);
    pm_row_close(&markup);

    pm_row_open(&markup);
    struct pm_style style = { .points = 16 };
    if (NUMBER(document, "gflops") > 0)
        pm_cell(&markup, style, "%s in %s, limited by %s; the ceiling is %s",
                pm_show(1e9 * NUMBER(document, "gflops"), PM_UNIT_FLOPS).text,
                pm_shown(document, "seconds", PM_UNIT_DURATION).text, TEXT(document, "bottleneck"),
                pm_show(1e9 * NUMBER(document, "ceiling_gflops"), PM_UNIT_FLOPS).text);
    else
        pm_cell(&markup, style, "%s, limited by %s; the ceiling is %s",
                pm_shown(document, "seconds", PM_UNIT_DURATION).text, TEXT(document, "bottleneck"),
                pm_shown(document, "ceiling_seconds", PM_UNIT_DURATION).text);
    pm_row_close(&markup);

    char settings[110] = "";
    describe_settings(settings, sizeof settings, document);
    pm_row_open(&markup);
    pm_cell(&markup, (struct pm_style){ .colour = PM_FAINT }, "%s", settings);
    pm_row_close(&markup);
    const json_t *transforms = json_object_get(document, "transforms");
    for (size_t i = 0; i < json_array_size(transforms); i++) {
        const char *text = json_string_value(json_array_get(transforms, i));
        pm_row_open(&markup);
        pm_cell(&markup, (struct pm_style){ .colour = PM_FAINT }, "after %s", text ? text : "?");
        pm_row_close(&markup);
    }
    pm_row_open(&markup);
    pm_block(&markup, 1, 4, nullptr);
    pm_row_close(&markup);
    pm_markup_close(&markup, graph);
}

static void add_phase(struct pm_markup *markup, const json_t *phase, double share, bool alarm)
{
    pm_row_open(markup);
    pm_cell(markup, (struct pm_style){ .width = SIDE_WIDTH - 180 }, "%s", TEXT(phase, "name"));
    pm_bar(markup, 120, share, alarm ? PM_ALARM : PM_FAINT);
    pm_cell(markup, (struct pm_style){ 60, .right = true }, "%s", pm_show_share(share).text);
    pm_row_close(markup);
}

/* With `alarm`, the phases that the bottleneck limits are marked. */
static Agnode_t *add_phases(Agraph_t *graph, const json_t *document, bool alarm)
{
    Agnode_t *node = pm_box(graph, alarm);
    struct pm_markup markup;
    pm_markup_open(&markup);
    pm_heading(&markup, SIDE_WIDTH, "Time", pm_shown(document, "seconds", PM_UNIT_DURATION).text,
               alarm ? "bottleneck" : "", alarm);
    size_t index = 0;
    const json_t *phase = nullptr;
    json_array_foreach (json_object_get(document, "phases"), index, phase) {
        double share = NUMBER(phase, "seconds") / NUMBER(document, "seconds");
        if (share >= 0.0005)
            add_phase(&markup, phase, share,
                      alarm && pm_is_bottleneck(document, TEXT(phase, "bottleneck")));
    }
    pm_markup_close(&markup, node);
    return node;
}

/* The figures that this kind of workload adds, if any. Returns the lowest box. */
static Agnode_t *add_facts(Agraph_t *graph, const json_t *document, Agnode_t *above)
{
    struct pm_markup markup = {};
    const char *key = nullptr;
    json_t *label = nullptr;
    int rows = 0;
    json_object_foreach (json_object_get(document, "labels"), key, label) {
        if (!(NUMBER(document, key) > 0) || !json_is_string(label) || rows == MOST_FACTS)
            continue;
        if (rows++ == 0)
            pm_markup_open(&markup);
        pm_row_open(&markup);
        pm_cell(&markup, (struct pm_style){ SIDE_WIDTH - 110, .colour = PM_FAINT }, "%s",
                json_string_value(label));
        pm_cell(&markup, (struct pm_style){ 110, .right = true }, "%s",
                pm_show_keyed(key, NUMBER(document, key)).text);
        pm_row_close(&markup);
    }
    if (rows == 0)
        return above;
    Agnode_t *node = pm_box(graph, false);
    pm_markup_close(&markup, node);
    pm_figure_stack(graph, above, node);
    return node;
}

Agraph_t *pm_figure_draw(const json_t *document)
{
    Agraph_t *graph = open_graph();
    add_title(graph, document);
    bool has_threads = json_object_get(document, "thread_loads");
    if (has_threads && json_array_size(json_object_get(document, "placement")) == 0) {
        pm_figure_devices(graph, document);
        add_facts(graph, document, add_phases(graph, document, true));
    } else {
        bool marked = pm_figure_levels(graph, document) || pm_is_bottleneck(document, "TLB misses");
        pm_figure_tlbs(graph, document,
                       add_facts(graph, document, add_phases(graph, document, !marked)),
                       SIDE_WIDTH);
        if (has_threads)
            pm_figure_devices(graph, document);
    }
    return graph;
}

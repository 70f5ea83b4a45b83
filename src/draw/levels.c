/* Registers, caches, memory and TLBs, with what lives in each and the traffic between them. */
#include "draw/figure.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { WIDTH = 560, MOST_PIECES = 12 };

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool has_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text; length > 0 && (at = strstr(at, word)); at++)
        if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[length]))
            return true;
    return false;
}

/* An array is a piece whose name is one word; "block of A" has the colour of "A". The colours are
 * Okabe and Ito's for colour-blind readers, without the red that marks the bottleneck. */
static const char *colour_of(const json_t *document, const json_t *piece)
{
    static const char *const colours[] = { "#0072b2", "#e69f00", "#009e73",
                                           "#cc79a7", "#56b4e9", "#d9c91f" };
    const json_t *pieces = json_object_get(document, "placement");
    json_t *arrays = json_object();
    const char *colour = PM_RULE;
    for (size_t i = 0; i < json_array_size(pieces); i++) {
        const char *name = TEXT(json_array_get(pieces, i), "data");
        if (strpbrk(name, " [") || json_object_get(arrays, name))
            continue;
        if (has_word(TEXT(piece, "data"), name)) {
            colour = colours[json_object_size(arrays) % PM_COUNT(colours)];
            break;
        }
        json_object_set_new(arrays, name, json_true());
    }
    json_decref(arrays);
    return colour;
}

static json_t *pieces_in(const json_t *document, const json_t *level)
{
    json_t *pieces = json_array(), *piece = nullptr;
    size_t index = 0;
    json_array_foreach (json_object_get(document, "placement"), index, piece)
        if (strcmp(TEXT(piece, "level"), TEXT(level, "name")) == 0)
            json_array_append(pieces, piece);
    return pieces;
}

static double total_share(const json_t *pieces)
{
    double total = 0;
    for (size_t i = 0; i < json_array_size(pieces); i++)
        total += NUMBER(json_array_get(pieces, i), "share");
    return total;
}

/* Pieces that overflow the level are scaled to fit the bar. */
static void add_fill(struct pm_markup *markup, const json_t *document, const json_t *pieces,
                     int width)
{
    double scale = fmax(1, total_share(pieces));
    int left = width;
    pm_row_open(markup);
    for (size_t i = 0; i < json_array_size(pieces) && left > 0; i++) {
        const json_t *piece = json_array_get(pieces, i);
        int length = pm_length(NUMBER(piece, "share") / scale, width);
        length = length < left ? length : left;
        int gap = length > 2 && length < left;
        pm_block(markup, length - gap, 14, colour_of(document, piece));
        pm_block(markup, gap, 14, nullptr);
        left -= length;
    }
    pm_block(markup, left, 14, PM_TRACK);
    pm_row_close(markup);
}

static void add_piece(struct pm_markup *markup, const json_t *document, const json_t *piece,
                      int width)
{
    pm_row_open(markup);
    pm_swatch(markup, colour_of(document, piece));
    pm_cell(markup, (struct pm_style){ .width = width == WIDTH ? 222 : width - 98 }, "%s",
            TEXT(piece, "data"));
    if (width == WIDTH)
        pm_cell(markup, (struct pm_style){ 240, .colour = PM_FAINT }, "%s", TEXT(piece, "shape"));
    pm_cell(markup, (struct pm_style){ 80, .right = true }, "%s",
            pm_shown(piece, "bytes", PM_UNIT_BYTES).text);
    pm_row_close(markup);
}

static void add_contents(struct pm_markup *markup, const json_t *document, const json_t *level,
                         const char *name, const char *detail, int width)
{
    json_t *pieces = pieces_in(document, level);
    size_t count = json_array_size(pieces);
    double share = total_share(pieces);
    char remark[96] = "";
    if (count > 0)
        snprintf(remark, sizeof remark, share > 1.005 ? "needs %s" : "%s full",
                 pm_show_share(share).text);
    else if (strcmp(TEXT(level, "kind"), "tlb") == 0)
        snprintf(remark, sizeof remark, "maps %s",
                 pm_shown(level, "capacity_bytes", PM_UNIT_BYTES).text);
    pm_heading(markup, width, name, detail, remark, false);
    if (count > 0)
        add_fill(markup, document, pieces, width);
    for (size_t i = 0; i < count && i < MOST_PIECES; i++)
        add_piece(markup, document, json_array_get(pieces, i), width);
    if (count > MOST_PIECES) {
        pm_row_open(markup);
        pm_cell(markup, (struct pm_style){ .colour = PM_FAINT }, "and %zu more",
                count - MOST_PIECES);
        pm_row_close(markup);
    }
    json_decref(pieces);
}

static bool core_is_bottleneck(const json_t *document)
{
    return pm_is_bottleneck(document, "floating point") || pm_is_bottleneck(document, "divider") ||
           pm_is_bottleneck(document, "instruction issue") ||
           pm_is_bottleneck(document, "dependent chain");
}

static void add_arithmetic(struct pm_markup *markup, const json_t *document, bool alarm)
{
    double share = NUMBER(document, "gflops") / NUMBER(document, "peak_gflops");
    char detail[192] = "";
    if (share > 0)
        snprintf(detail, sizeof detail, "at %s of their peak of %s", pm_show_share(share).text,
                 pm_show(1e9 * NUMBER(document, "peak_gflops"), PM_UNIT_FLOPS).text);
    if (share > 0 || alarm)
        pm_heading(markup, WIDTH, "Cores", detail, alarm ? "bottleneck" : "", alarm);
}

static Agnode_t *add_level(Agraph_t *graph, const json_t *document, const json_t *level)
{
    bool registers = strcmp(TEXT(level, "kind"), "registers") == 0;
    bool alarm = registers && core_is_bottleneck(document);
    char name[32], detail[128];
    snprintf(name, sizeof name, "%s", TEXT(level, "name"));
    name[0] = (char)toupper((unsigned char)name[0]);
    double sharers = NUMBER(level, "shared_by");
    const char *whose = registers ? " for each thread" : "";
    snprintf(detail, sizeof detail, "%s%s", pm_shown(level, "capacity_bytes", PM_UNIT_BYTES).text,
             sharers == 1 ? " for each core" : whose);
    if (sharers > 1)
        snprintf(detail + strlen(detail), 48, " shared by %.0f cores", sharers);

    Agnode_t *node = pm_box(graph, alarm);
    struct pm_markup markup;
    pm_markup_open(&markup);
    if (registers)
        add_arithmetic(&markup, document, alarm);
    add_contents(&markup, document, level, name, detail, WIDTH);
    pm_markup_close(&markup, node);
    return node;
}

/* The document's traffic starts at the second cache; the first has the loads and stores. */
static struct pm_figure_link link_above(const json_t *document, const json_t *level, size_t index)
{
    const char *name = TEXT(level, "name"), *bottleneck = TEXT(document, "bottleneck");
    const json_t *traffic = json_array_get(json_object_get(document, "traffic"), index - 2);
    double bytes = index == 1 ? NUMBER(document, "load_store_bytes") : NUMBER(traffic, "bytes");
    double available = index == 1 ? NUMBER(document, "load_store_available_bytes_per_second")
                                  : NUMBER(traffic, "available_bytes_per_second");
    struct pm_figure_link link = { "no traffic",
                                   .share = bytes / NUMBER(document, "seconds") / available };
    if (bytes > 0)
        snprintf(link.text, sizeof link.text, "%s, using %s of %s",
                 pm_show(bytes, PM_UNIT_BYTES).text, pm_show_share(link.share).text,
                 pm_show(available, PM_UNIT_RATE).text);
    if (has_word(bottleneck, name) ||
        (index == 1 && pm_is_bottleneck(document, "load and store ports")))
        link.alarm = bottleneck;
    return link;
}

bool pm_figure_levels(Agraph_t *graph, const json_t *document)
{
    bool marked = core_is_bottleneck(document);
    Agnode_t *above = nullptr;
    size_t index = 0;
    const json_t *level = nullptr;
    json_array_foreach (json_object_get(document, "levels"), index, level) {
        if (strcmp(TEXT(level, "kind"), "tlb") == 0)
            break;
        Agnode_t *node = add_level(graph, document, level);
        if (above) {
            struct pm_figure_link link = link_above(document, level, index);
            pm_figure_link(graph, above, node, link);
            marked |= link.alarm != nullptr;
        }
        above = node;
    }
    return marked;
}

void pm_figure_tlbs(Agraph_t *graph, const json_t *document, Agnode_t *above, int width)
{
    bool alarm = pm_is_bottleneck(document, "TLB misses");
    size_t index = 0;
    const json_t *level = nullptr;
    json_array_foreach (json_object_get(document, "levels"), index, level) {
        if (strcmp(TEXT(level, "kind"), "tlb") != 0)
            continue;
        char name[16], detail[96];
        snprintf(name, sizeof name, "%.4s", TEXT(level, "name"));
        snprintf(detail, sizeof detail, "%.0f x %s", NUMBER(level, "entries"),
                 pm_show(NUMBER(level, "capacity_bytes") / NUMBER(level, "entries"), PM_UNIT_BYTES)
                     .text);
        Agnode_t *node = pm_box(graph, alarm);
        struct pm_markup markup;
        pm_markup_open(&markup);
        add_contents(&markup, document, level, name, detail, width);
        if (alarm) {
            pm_row_open(&markup);
            pm_cell(&markup, (struct pm_style){ .colour = PM_ALARM, .bold = true },
                    "bottleneck: misses");
            pm_row_close(&markup);
        }
        pm_markup_close(&markup, node);
        pm_figure_stack(graph, above, node);
        above = node;
    }
}

/* The devices of a parallel loop: a bar for each thread, grouped by core. */
#include "draw/figure.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 660, HEIGHT = 130, MOST_BARS = 256, WIDEST_BAR = 90 };

struct bar {
    double busy_seconds;
    int core;
};

struct device {
    const char *name;
    size_t threads, cores, bar_count, cores_per_bar; /* 0 cores a bar: a bar is a thread */
    double work, longest_seconds, shortest_seconds, busy_seconds;
    struct bar bars[MOST_BARS];
};

static bool is_on(const json_t *load, const struct device *device)
{
    return strcmp(TEXT(load, "device"), device->name) == 0;
}

/* Keeps the threads of a core together, in their order. */
static void insert_bar(struct device *device, struct bar bar)
{
    size_t at = device->bar_count++;
    for (; at > 0 && device->bars[at - 1].core > bar.core; at--)
        device->bars[at] = device->bars[at - 1];
    device->bars[at] = bar;
}

/* Too many threads to draw: each bar is the busiest of some cores. */
static void merge_cores(struct device *device, const json_t *cores)
{
    device->cores_per_bar = (device->cores + MOST_BARS - 1) / MOST_BARS;
    for (size_t i = 0, seen = 0; i < json_array_size(cores); i++) {
        if (!is_on(json_array_get(cores, i), device))
            continue;
        device->bar_count = seen++ / device->cores_per_bar + 1;
        struct bar *bar = &device->bars[device->bar_count - 1];
        bar->core = (int)device->bar_count;
        bar->busy_seconds =
            fmax(bar->busy_seconds, NUMBER(json_array_get(cores, i), "busy_seconds"));
    }
}

static struct device gather(const json_t *document, const char *name)
{
    const json_t *threads = json_object_get(document, "thread_loads");
    const json_t *cores = json_object_get(document, "core_loads"), *load = nullptr;
    struct device device = { .name = name, .shortest_seconds = INFINITY };
    size_t index = 0;
    json_array_foreach (cores, index, load)
        device.cores += is_on(load, &device);
    json_array_foreach (threads, index, load)
        device.threads += is_on(load, &device);
    json_array_foreach (threads, index, load) {
        if (!is_on(load, &device))
            continue;
        double busy = NUMBER(load, "busy_seconds");
        device.work += NUMBER(load, "work");
        device.busy_seconds += busy;
        device.longest_seconds = fmax(device.longest_seconds, busy);
        device.shortest_seconds = fmin(device.shortest_seconds, busy);
        if (device.threads <= MOST_BARS)
            insert_bar(&device, (struct bar){
                                    busy, (int)json_integer_value(json_object_get(load, "core")) });
    }
    if (device.threads > MOST_BARS && device.cores > 0)
        merge_cores(&device, cores);
    return device;
}

static void add_column(struct pm_markup *markup, int width, double share, const char *colour)
{
    int busy = pm_length(share, HEIGHT);
    fputs("<TD><TABLE BORDER=\"0\" CELLSPACING=\"0\" CELLPADDING=\"0\">", markup->stream);
    for (int part = 0; part < 2; part++) {
        int height = part == 0 ? HEIGHT - busy : busy;
        if (height == 0)
            continue;
        fputs("<TR>", markup->stream);
        pm_block(markup, width, height, part == 0 ? PM_TRACK : colour);
        fputs("</TR>", markup->stream);
    }
    fputs("</TABLE></TD>", markup->stream);
}

/* The height of a bar is the whole time. The core that works longest is marked. */
static void add_bars(struct pm_markup *markup, const struct device *device, double seconds,
                     bool last)
{
    int count = (int)device->bar_count, groups = 0, busiest = -1;
    for (int i = 0; i < count; i++) {
        groups += i == 0 || device->bars[i].core != device->bars[i - 1].core;
        if (last && busiest < 0 && device->bars[i].busy_seconds == device->longest_seconds)
            busiest = device->bars[i].core;
    }
    int gap = groups > 32 ? 1 : 5, room = WIDTH - gap * (groups - 1);
    if (room > count * WIDEST_BAR)
        room = count * WIDEST_BAR;
    pm_row_open(markup);
    for (int i = 0; i < count; i++) {
        const struct bar *bar = &device->bars[i];
        if (i > 0 && bar->core != bar[-1].core)
            pm_block(markup, gap, 1, nullptr);
        const char *colour = i % 2 && count > groups ? "#3d94c6" : PM_ACCENT;
        add_column(markup, room * (i + 1) / count - room * i / count, bar->busy_seconds / seconds,
                   bar->core == busiest ? PM_ALARM : colour);
    }
    pm_row_close(markup);
}

static void add_caption(struct pm_markup *markup, const struct device *device, bool last)
{
    pm_row_open(markup);
    pm_cell(markup, (struct pm_style){ .width = WIDTH },
            "Threads are busy for %s to %s, and %s on average.",
            pm_show(device->shortest_seconds, PM_UNIT_DURATION).text,
            pm_show(device->longest_seconds, PM_UNIT_DURATION).text,
            pm_show(device->busy_seconds / (double)device->threads, PM_UNIT_DURATION).text);
    pm_row_close(markup);
    char unit[64] = "a thread, grouped by core";
    if (device->cores_per_bar > 0)
        snprintf(unit, sizeof unit,
                 device->cores_per_bar > 1 ? "the busiest of %zu cores" : "a core",
                 device->cores_per_bar);
    pm_row_open(markup);
    pm_cell(markup, (struct pm_style){ .colour = PM_FAINT }, "A bar is %s; grey is idle time%s.",
            unit, last ? "; the red core works longest" : "");
    pm_row_close(markup);
}

static Agnode_t *add_device(Agraph_t *graph, const json_t *document, const struct device *device,
                            const struct device *other, const char *title)
{
    char detail[128], remark[96] = "";
    snprintf(detail, sizeof detail, "%zu thread%s on %zu core%s", device->threads,
             device->threads == 1 ? "" : "s", device->cores, device->cores == 1 ? "" : "s");
    if (other->threads > 0)
        snprintf(remark, sizeof remark, "%s of the work",
                 pm_show_share(device->work / (device->work + other->work)).text);
    bool last = device->longest_seconds >= other->longest_seconds && device->threads > 1;
    Agnode_t *node = pm_box(graph, false);
    struct pm_markup markup;
    pm_markup_open(&markup);
    pm_heading(&markup, WIDTH, title, detail, remark, false);
    add_bars(&markup, device, NUMBER(document, "seconds"), last);
    add_caption(&markup, device, last);
    pm_markup_close(&markup, node);
    return node;
}

void pm_figure_devices(Agraph_t *graph, const json_t *document)
{
    struct device host = gather(document, "host"), card = gather(document, "coprocessor");
    Agnode_t *above = host.bar_count ? add_device(graph, document, &host, &card, "Host") : nullptr;
    Agnode_t *below =
        card.bar_count ? add_device(graph, document, &card, &host, "Coprocessor") : nullptr;
    if (!above || !below)
        return;
    struct pm_figure_link link = { .share = 0 };
    size_t index = 0;
    json_t *phase = nullptr;
    json_array_foreach (json_object_get(document, "phases"), index, phase)
        if (strcmp(TEXT(phase, "name"), "transfer") == 0)
            link.share = NUMBER(phase, "busy_seconds") / NUMBER(document, "seconds");
    snprintf(link.text, sizeof link.text, "the first %s of the iterations",
             pm_show_share(NUMBER(json_object_get(document, "parameters"), "offload")).text);
    if (pm_is_bottleneck(document, "offload transfer"))
        link.alarm = "offload transfer";
    pm_figure_link(graph, above, below, link);
}

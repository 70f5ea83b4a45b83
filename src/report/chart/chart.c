#include "report/chart/chart.h"

#include "base/name.h"
#include "base/process.h"
#include "report/chart/script.h"

#include <stdlib.h>
#include <string.h>

static const struct terminal {
    const char *ending, *setting;
} terminals[] = {
    { ".svg", "svg size 900,560 dynamic font 'sans-serif,13' background 'white'" },
    { ".png", "pngcairo size 1350,840 fontscale 1.5 linewidth 1.5 pointscale 1.5 font 'sans,10'" },
    { ".pdf", "pdfcairo size 9in,5.6in font 'sans,14'" },
};

static bool has_roofline(const json_t *document)
{
    return json_object_get(document, "traffic") && pm_json_get_number(document, "gflops") > 0;
}

/* Two axes, each with enough values to make an area. */
static bool has_plane(const json_t *document)
{
    const json_t *axes = json_object_get(document, "axes");
    bool plane = json_array_size(axes) == 2;
    for (size_t i = 0; i < json_array_size(axes); i++) {
        const json_t *axis = json_array_get(axes, i);
        plane = plane && json_is_true(json_object_get(axis, "numeric")) &&
                json_array_size(json_object_get(axis, "values")) > 1;
    }
    return plane;
}

/* The first that suits a document is its default. A chart needs a filled array, or passes a test.
 */
static const struct chart {
    const char *name, *array;
    bool (*suits)(const json_t *document);
    void (*write)(FILE *script, const json_t *document);
} charts[] = {
    { "sensitivity", "sensitivity", nullptr, pm_chart_sensitivity },
    { "timeline", "thread_loads", nullptr, pm_chart_timeline },
    { "roofline", nullptr, has_roofline, pm_chart_roofline },
    { "phases", "phases", nullptr, pm_chart_phases },
    { "validation", "cases", nullptr, pm_chart_validation },
    { "curve", "curve", nullptr, pm_chart_miss_curve },
    { "staircase", "staircase", nullptr, pm_chart_staircase },
    { "pareto", "pareto", nullptr, pm_chart_pareto },
    { "heat", nullptr, has_plane, pm_chart_heat },
    { "lines", "axes", nullptr, pm_chart_lines },
};

/* Okabe and Ito's colours, with the faint yellow last. */
static const char *const colours[PM_COLOURS] = { "0072B2", "D55E00", "009E73", "CC79A7",
                                                 "E69F00", "56B4E9", "444444", "C9BC1F" };

static bool suits(const struct chart *chart, const json_t *document)
{
    return chart->array ? json_array_size(json_object_get(document, chart->array)) > 0
                        : chart->suits(document);
}

static const struct chart *find_chart(const json_t *document, const char *name)
{
    for (size_t i = 0; i < PM_COUNT(charts); i++)
        if ((!name || pm_name_equal(charts[i].name, name)) && suits(&charts[i], document))
            return &charts[i];
    return nullptr;
}

bool pm_chart_suits(const json_t *document, const char *name)
{
    return find_chart(document, name);
}

static const struct terminal *find_terminal(const char *path)
{
    for (size_t i = 0; i < PM_COUNT(terminals); i++)
        if (pm_path_ends(path, terminals[i].ending))
            return &terminals[i];
    return nullptr;
}

bool pm_chart_check_path(const char *path, struct pm_error *error)
{
    return find_terminal(path) ||
           pm_fail(error, PM_NOWHERE,
                   "a chart cannot be called '%s'; end the name in .svg, .png or .pdf", path);
}

static bool refuse_chart(const json_t *document, const char *name, struct pm_error *error)
{
    char others[256] = "", *end = others;
    for (size_t i = 0; i < PM_COUNT(charts); i++)
        if (suits(&charts[i], document))
            end = stpcpy(stpcpy(end, end > others ? ", " : ""), charts[i].name);
    if (!name || !*others)
        return pm_fail(error, PM_NOWHERE, "this result has nothing to draw");
    return pm_fail(error, PM_NOWHERE, "this result has no chart '%s'; it has: %s", name, others);
}

static void write_preamble(FILE *script, const struct terminal *terminal)
{
    pm_script(script,
              "set encoding utf8\nset terminal %s noenhanced\nset border 3 lc rgb '#666666'\nset "
              "tics nomirror out scale 0.5\n"
              "set grid lt 1 lc rgb '#e6e6e6'\nset key outside right top Left reverse samplen 2 "
              "spacing 1.2\n",
              terminal->setting);
    for (int i = 0; i < PM_COLOURS; i++)
        pm_script(script, "set linetype %d lc rgb '#%s' lw 2 pt %d ps 0.7\n", i + 1, colours[i],
                  5 + 2 * ((i + 1) % 5));
    pm_script(script, "set linetype cycle %d\n", PM_COLOURS);
}

bool pm_chart_draw(const json_t *document, const char *name, const char *path,
                   struct pm_arena *arena, struct pm_text *picture, struct pm_error *error)
{
    const struct chart *chart = find_chart(document, name);
    struct pm_process gnuplot = { .argv = (const char *[]){ "gnuplot", "--default-settings",
                                                            "/dev/stdin", nullptr } };
    char *text = nullptr;
    if (!pm_chart_check_path(path, error))
        return false;
    if (!chart)
        return refuse_chart(document, name, error);
    FILE *script = open_memstream(&text, &gnuplot.input.size);
    if (!script)
        return pm_fail_memory(error);
    write_preamble(script, find_terminal(path));
    chart->write(script, document);
    bool done = fclose(script) == 0 || pm_fail_memory(error);
    gnuplot.input.data = text;
    done = done && pm_process_run(&gnuplot, arena, error);
    free(text);
    *picture = gnuplot.output;
    return done && ((gnuplot.exit_status == 0 && picture->size) ||
                    pm_fail(error, PM_NOWHERE, "gnuplot failed: %s", gnuplot.messages.data));
}

/* A sweep as lines over one axis, and as its Pareto front. */
#include "report/chart/sweep.h"

#include <math.h>
#include <string.h>

struct pm_measure pm_measure_of(const json_t *document)
{
    const json_t *points = json_object_get(document, "points");
    struct pm_extent times = pm_extent_of(points, "seconds");
    if (json_object_get(document, "misses_label"))
        return (struct pm_measure){ "misses",
                                    "",
                                    { pm_json_get_text(document, "misses_label"), 1 },
                                    false,
                                    "simulated misses" };
    if (pm_extent_of(points, "gflops").least > 0)
        return (struct pm_measure){
            "gflops", "ceiling_gflops", { "GFLOP/s", 1 }, false, "predicted rate"
        };
    return (struct pm_measure){ "seconds", "ceiling_seconds", pm_chart_time_unit(times.most),
                                times.most > 30 * times.least, "predicted time" };
}

void pm_script_tics(FILE *script, const char *name, const json_t *axis, bool at_values, size_t most)
{
    const json_t *values = json_object_get(axis, "values");
    size_t count = json_array_size(values);
    pm_script(script, "set %stics ()\n", name);
    for (size_t i = 0; i < count; i += (count + most - 1) / most) {
        const json_t *value = json_array_get(values, i);
        pm_script(script, "set %stics add (%q %g)\n", name, pm_json_get_text(value, "text"),
                  at_values ? pm_json_get_number(value, "number") : (double)i);
    }
}

/* The points seen as curves along one axis. */
struct curves {
    const json_t *points, *axes, *axis;
    size_t along, length, stride, count;
};

static size_t axis_length(const json_t *axes, size_t axis)
{
    return json_array_size(json_object_get(json_array_get(axes, axis), "values"));
}

static struct curves curves_of(const json_t *document)
{
    struct curves curves = { json_object_get(document, "points"), json_object_get(document, "axes"),
                             .stride = 1 };
    curves.along = (size_t)pm_json_get_number(document, "along");
    curves.axis = json_array_get(curves.axes, curves.along);
    curves.length = axis_length(curves.axes, curves.along);
    for (size_t axis = curves.along + 1; axis < json_array_size(curves.axes); axis++)
        curves.stride *= axis_length(curves.axes, axis);
    curves.count = json_array_size(curves.points) / curves.length;
    return curves;
}

static size_t point_index(const struct curves *curves, size_t curve, size_t step)
{
    return (curve / curves->stride * curves->length + step) * curves->stride +
           curve % curves->stride;
}

static void write_curve_name(FILE *script, const struct curves *curves, size_t curve)
{
    size_t size = json_array_size(curves->points), index = point_index(curves, curve, 0);
    const char *joint = "";
    fputs("''", script);
    for (size_t i = 0; i < json_array_size(curves->axes); i++) {
        const json_t *axis = json_array_get(curves->axes, i),
                     *values = json_object_get(axis, "values");
        const char *label = pm_json_get_text(axis, "label");
        size /= json_array_size(values);
        if (i == curves->along)
            continue;
        pm_script(script, ".%q.%q.%q.%q", joint, label, *label ? "=" : "",
                  pm_json_get_text(json_array_get(values, index / size % json_array_size(values)),
                                   "text"));
        joint = ", ";
    }
}

static const json_t *find_phase(const json_t *point, const char *name)
{
    const json_t *phases = json_object_get(point, "phases");
    for (size_t i = 0; i < json_array_size(phases); i++)
        if (strcmp(pm_json_get_text(json_array_get(phases, i), "name"), name) == 0)
            return json_array_get(phases, i);
    return nullptr;
}

/* The phases that take a visible share of the time somewhere, as the keys of a new object. */
static json_t *visible_phases(const json_t *points)
{
    json_t *names = json_object(), *point = nullptr;
    size_t index = 0;
    json_array_foreach (points, index, point) {
        const json_t *phases = json_object_get(point, "phases");
        for (size_t i = 0; i < json_array_size(phases); i++)
            if (pm_json_get_number(json_array_get(phases, i), "seconds") >
                0.02 * pm_json_get_number(point, "seconds"))
                json_object_set_new(names, pm_json_get_text(json_array_get(phases, i), "name"),
                                    json_null());
    }
    return names;
}

/* Columns: x, the measure, its ceiling, the kernel's rate, then each phase's share. */
static void write_data(FILE *script, const struct curves *curves, struct pm_measure measure,
                       json_t *phases)
{
    fputs("$curves << END\n", script);
    for (size_t curve = 0; curve < curves->count; curve++) {
        for (size_t step = 0; step < curves->length; step++) {
            const json_t *point = json_array_get(curves->points, point_index(curves, curve, step));
            const char *name = nullptr;
            json_t *unused = nullptr;
            pm_script(script, "%g %g %g %g",
                      pm_json_get_number(
                          json_array_get(json_object_get(curves->axis, "values"), step), "number"),
                      pm_json_get_number(point, measure.key) * measure.unit.scale,
                      pm_json_get_number(point, measure.ceiling_key) * measure.unit.scale,
                      pm_json_get_number(find_phase(point, "kernel"), "gflops"));
            json_object_foreach (phases, name, unused)
                pm_script(script, " %g",
                          100 * fmax(pm_json_get_number(find_phase(point, name), "seconds"), 0) /
                              pm_json_get_number(point, "seconds"));
            fputc('\n', script);
        }
        fputs("\n\n", script);
    }
    fputs("END\n", script);
}

static void write_x_axis(FILE *script, const struct curves *curves)
{
    enum { MOST_TICS = 10 };
    const json_t *axis = curves->axis;
    struct pm_extent x = pm_extent_of(json_object_get(axis, "values"), "number");
    bool logarithmic = json_is_true(json_object_get(axis, "geometric")),
         numeric = json_is_true(json_object_get(axis, "numeric"));
    bool has_tics = !numeric || logarithmic || curves->length <= MOST_TICS;
    const char *unit = has_tics ? "" : pm_json_get_text(axis, "unit");
    double margin = x.most > x.least && numeric ? (x.most - x.least) / 50 : 0.5;
    if (logarithmic)
        pm_script(script, "set logscale x 2\nset xrange [%g:%g]\n", x.least / 1.1, x.most * 1.1);
    else
        pm_script(script, "set xrange [%g:%g]\n", x.least - margin, x.most + margin);
    if (has_tics)
        pm_script_tics(script, "x", axis, true, numeric ? MOST_TICS : curves->length);
    pm_script(script, "x_label = %q.%q.%q.%q\nset xlabel x_label\n",
              pm_json_get_text(axis, "label"), *unit ? " (" : "", unit, *unit ? ")" : "");
}

static void write_y_axis(FILE *script, struct pm_measure measure)
{
    pm_script(script, "set ylabel %q\n%s\n", measure.unit.label,
              measure.logarithmic ? "set logscale y"
                                  : "set yrange [0:*]\nset offsets 0, 0, graph 0.05, 0");
}

/* Goto's plot, for any model: the total and the kernel above, and each phase's share below. */
static void write_phase_panel(FILE *script, json_t *phases, const char *style)
{
    const char *name = nullptr;
    json_t *unused = nullptr;
    int count = 0;
    fputs("unset title\nunset logscale y\nunset offsets\nset yrange [0:100]\nset ytics 25\nset "
          "ylabel 'share of the time (%)'\nset xlabel x_label\n",
          script);
    json_object_foreach (phases, name, unused) {
        pm_script_curve(script, &count);
        pm_script(script, "$curves using 1:%d with %s lt %d title %q", 4 + count, style,
                  strcmp(name, "kernel") == 0 ? 2 : 2 + count, name);
    }
    fputs("\nunset multiplot\n", script);
}

void pm_chart_lines(FILE *script, const json_t *document)
{
    struct curves curves = curves_of(document);
    struct pm_measure measure = pm_measure_of(document);
    json_t *phases = visible_phases(curves.count == 1 ? curves.points : nullptr);
    bool has_panel = json_object_size(phases) > 1;
    const char *style = curves.length > 40 ? "lines" : "linespoints";
    int count = 0;
    write_data(script, &curves, measure, phases);
    write_x_axis(script, &curves);
    write_y_axis(script, measure);
    pm_script_title(script, document, measure.title);
    if (has_panel)
        fputs("unset xlabel\nset multiplot layout 2,1 margins 0.1, 0.78, 0.11, 0.92 spacing 0, "
              "0.08\n",
              script);
    for (size_t curve = 0; curve < curves.count; curve++) {
        pm_script_curve(script, &count);
        pm_script(script, "$curves index %d using 1:2 with %s lt %d dt %d title ", (int)curve,
                  style, count, 1 + (int)curve / PM_COLOURS);
        write_curve_name(script, &curves, curve);
        fputs(curves.count == 1 ? ".'total'" : "", script);
        if (curves.count > 1 && curves.count <= 4 && *measure.ceiling_key)
            pm_script(script,
                      ", '' index %d using 1:3 with lines lt %d dt 3 lw 1 title 'its ceiling'",
                      (int)curve, count);
    }
    if (curves.count == 1 && json_object_get(phases, "kernel") && *measure.key == 'g')
        pm_script(script, ", '' using 1:4 with %s lt 2 title 'kernel alone'", style);
    fputs(curves.count == 1 && *measure.ceiling_key
              ? ", '' using 1:3 with lines lc rgb 'black' dt 2 lw 1.5 title 'ceiling'\n"
              : "\n",
          script);
    if (has_panel)
        write_phase_panel(script, phases, style);
    json_decref(phases);
}

static void write_costs(FILE *script, const char *block, const json_t *points,
                        struct pm_measure measure)
{
    size_t index = 0;
    json_t *point = nullptr;
    pm_script(script, "$%s << END\n", block);
    json_array_foreach (points, index, point)
        pm_script(script, "%g %g\n", pm_json_get_number(point, "cost"),
                  pm_json_get_number(point, measure.key) * measure.unit.scale);
    fputs("END\n", script);
}

void pm_chart_pareto(FILE *script, const json_t *document)
{
    struct pm_measure measure = pm_measure_of(document);
    write_costs(script, "all", json_object_get(document, "points"), measure);
    write_costs(script, "front", json_object_get(document, "pareto"), measure);
    write_y_axis(script, measure);
    pm_script_title(script, document, "what each cost buys");
    pm_script(script, "set xlabel 'cost: '.%q\n", pm_json_get_text(document, "cost"));
    fputs("plot $all with points lc rgb '#aaaaaa' pt 7 ps 0.4 title 'every point', $front with "
          "steps lt 2 notitle, '' with points lt 2 pt 7 title 'Pareto front'\n",
          script);
}

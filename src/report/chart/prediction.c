/* Charts of one prediction. */
#include "report/chart/script.h"

#include <math.h>
#include <string.h>

struct roof {
    const char *level;
    double gigabytes_per_s, flops_per_byte;
};

static int gather_roofs(const json_t *document, struct roof roofs[PM_MAX_LEVELS])
{
    const json_t *traffic = json_object_get(document, "traffic");
    double flops = pm_json_get_number(document, "flops");
    int count = 0;
    roofs[0] =
        (struct roof){ "L1",
                       pm_json_get_number(document, "load_store_available_bytes_per_second") / 1e9,
                       flops / pm_json_get_number(document, "load_store_bytes") };
    count += roofs[0].gigabytes_per_s > 0;
    for (size_t i = 0; i < json_array_size(traffic); i++) {
        const json_t *row = json_array_get(traffic, i);
        roofs[count] = (struct roof){ pm_json_get_text(row, "level"),
                                      pm_json_get_number(row, "available_bytes_per_second") / 1e9,
                                      flops / pm_json_get_number(row, "bytes") };
        count += roofs[count].gigabytes_per_s > 0;
    }
    return count;
}

/* Williams, Waterman and Patterson (2009), with a roof and a point for each level. */
void pm_chart_roofline(FILE *script, const json_t *document)
{
    struct roof roofs[PM_MAX_LEVELS];
    int count = gather_roofs(document, roofs), curves = 0;
    double peak = pm_json_get_number(document, "peak_gflops"),
           rate = pm_json_get_number(document, "gflops");
    struct pm_extent x = { 1, 1 };
    for (int i = 0; i < count; i++) {
        double ridge = peak / roofs[i].gigabytes_per_s,
               own = isfinite(roofs[i].flops_per_byte) ? roofs[i].flops_per_byte : ridge;
        x = (struct pm_extent){ fmin(x.least, fmin(ridge, own)), fmax(x.most, fmax(ridge, own)) };
    }
    pm_script_title(script, document, "roofline");
    pm_script(script, "set logscale xy\nset samples 600\nset xrange [%g:%g]\nset yrange [%g:%g]\n",
              x.least / 4, x.most * 4, fmin(rate / 3, peak / 30), peak * 2);
    fputs("set xlabel 'flops for each byte to or from the level'\nset ylabel 'GFLOP/s'\n", script);
    for (int i = 0; i < count; i++) {
        pm_script_curve(script, &curves);
        pm_script(script, "(x * %g < %g ? x * %g : NaN) lt %d title %q.', '.%q",
                  roofs[i].gigabytes_per_s, peak, roofs[i].gigabytes_per_s, i + 1, roofs[i].level,
                  pm_show(roofs[i].gigabytes_per_s * 1e9, PM_UNIT_RATE).text);
    }
    pm_script_curve(script, &curves);
    pm_script(script, "%g lc rgb 'black' lw 2 title 'peak, '.%q", peak,
              pm_show(peak * 1e9, PM_UNIT_FLOPS).text);
    pm_script(script, ", %g lc rgb '#888888' dt 3 lw 1 title 'predicted, '.%q", rate,
              pm_show(rate * 1e9, PM_UNIT_FLOPS).text);
    for (int i = 0; i < count; i++)
        if (isfinite(roofs[i].flops_per_byte))
            pm_script(script,
                      ", '+' every ::0::0 using (%g):(%g) with points lt %d ps 1.6 title 'the "
                      "workload at '.%q",
                      roofs[i].flops_per_byte, rate, i + 1, roofs[i].level);
    fputc('\n', script);
}

void pm_chart_timeline(FILE *script, const json_t *document)
{
    const json_t *loads = json_object_get(document, "thread_loads");
    double seconds = pm_json_get_number(document, "seconds"),
           ceiling = pm_json_get_number(document, "ceiling_seconds");
    struct pm_chart_unit unit = pm_chart_time_unit(seconds);
    size_t count = json_array_size(loads), index = 0, on_host = 0;
    json_t *load = nullptr;
    fputs("$threads << END\n", script);
    json_array_foreach (loads, index, load) {
        bool is_host = strcmp(pm_json_get_text(load, "device"), "host") == 0;
        on_host += is_host;
        pm_script(script, "%d %g %g %d\n", (int)index,
                  pm_json_get_number(load, "start_seconds") * unit.scale,
                  pm_json_get_number(load, "end_seconds") * unit.scale, is_host);
    }
    pm_script(script,
              "END\nset xlabel %q\nset ylabel 'thread'\nset xrange [0:%g]\nset yrange "
              "[%g:-0.6]\nset ytics %d\nunset grid\n"
              "set style fill solid noborder\nh = %g\n",
              unit.label, seconds * unit.scale * 1.02, (double)count - 0.4,
              1 << (int)fmax(0, ceil(log2((double)count / 12))), count > 64 ? 0.55 : 0.4);
    pm_script_title(script, document, "when each thread works");
    pm_script(script,
              "set arrow from %g, graph 0 to %g, graph 1 nohead front dt 2 lw 2 lc rgb 'black'\n",
              ceiling * unit.scale, ceiling * unit.scale);
    fputs("plot keyentry with lines dt 2 lw 2 lc rgb 'black' title 'ceiling'", script);
    const char *boxes = ", $threads using 2:($4 == %d ? $1 : NaN):2:3:($1 - h):($1 + h) with "
                        "boxxyerror lt %d title %q";
    if (on_host)
        pm_script(script, boxes, 1, 1, on_host < count ? "on the host" : "working");
    if (on_host < count)
        pm_script(script, boxes, 0, 2, "on the coprocessor");
    fputc('\n', script);
}

/* Horizontal bars from $bars, whose columns are the row and one value or two. */
static void set_bar_axes(FILE *script, int rows, const char *label)
{
    pm_script(
        script,
        "set yrange [%g:-0.7]\nset xlabel %q\nset grid noytics\nset style fill solid noborder\n",
        rows - 0.3, label);
}

void pm_chart_phases(FILE *script, const json_t *document)
{
    const json_t *phases = json_object_get(document, "phases");
    double longest = pm_extent_of(phases, "seconds").most;
    struct pm_chart_unit unit = pm_chart_time_unit(longest);
    size_t index = 0;
    json_t *phase = nullptr;
    fputs("$bars << END\n", script);
    json_array_foreach (phases, index, phase)
        pm_script(script, "%d %g\n", (int)index, pm_json_get_number(phase, "seconds") * unit.scale);
    fputs("END\nset ytics ()\nunset key\n", script);
    json_array_foreach (phases, index, phase) {
        double seconds = pm_json_get_number(phase, "seconds");
        pm_script(script, "set ytics add (%q %d)\n", pm_json_get_text(phase, "name"), (int)index);
        if (seconds > 0)
            pm_script(script, "set label %q.', limited by '.%q at %g, %d offset 1, 0\n",
                      pm_show(seconds, PM_UNIT_DURATION).text,
                      pm_json_get_text(phase, "bottleneck"), seconds * unit.scale, (int)index);
    }
    set_bar_axes(script, (int)json_array_size(phases), unit.label);
    pm_script_title(script, document, "where the time goes");
    pm_script(script,
              "set xrange [0:%g]\nplot $bars using 2:1:(0):2:($1 - 0.3):($1 + 0.3) with boxxyerror "
              "lt 1\n",
              fmax(longest * unit.scale * 1.7, 1e-9));
}

void pm_chart_sensitivity(FILE *script, const json_t *document)
{
    enum { MOST_BARS = 14 };
    const json_t *levers = json_object_get(document, "sensitivity");
    int count = (int)fmin((double)json_array_size(levers), MOST_BARS);
    fputs("$bars << END\n", script);
    for (int i = 0; i < count; i++)
        pm_script(script, "%d %g %g\n", i,
                  100 * pm_json_get_number(json_array_get(levers, (size_t)i), "better_change"),
                  100 * pm_json_get_number(json_array_get(levers, (size_t)i), "worse_change"));
    fputs("END\nset ytics ()\n", script);
    for (int i = 0; i < count; i++)
        pm_script(script, "set ytics add (%q %d)\n",
                  pm_json_get_text(json_array_get(levers, (size_t)i), "name"), i);
    set_bar_axes(script, count, "change in time (%)");
    pm_script_title(script, document, "what each figure is worth");
    pm_script(script, "set yzeroaxis lt -1\nbar(c) = sprintf('%%s by a factor of %%g', c, %g)\n",
              pm_json_get_number(document, "sensitivity_factor"));
    fputs("set key inside bottom right\nplot $bars using 2:1:(0):2:($1 - 0.3):($1 + 0.3) with "
          "boxxyerror lt 1 title bar('better'), "
          "$bars using 3:1:(0):3:($1 - 0.3):($1 + 0.3) with boxxyerror lt 2 title bar('worse')\n",
          script);
}

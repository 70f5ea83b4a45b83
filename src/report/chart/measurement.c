/* Charts of what was measured or simulated. */
#include "report/chart/script.h"

#include "report/table.h"

#include <math.h>

/* The parameter that tells the cases apart best: the first of those with the most values. */
static const char *leading_parameter(const json_t *cases, bool *is_unique)
{
    const char *key = nullptr, *best = "";
    size_t most = 0;
    json_t *unused = nullptr;
    json_object_foreach (json_object_get(json_array_get(cases, 0), "parameters"), key, unused) {
        json_t *seen = json_object();
        for (size_t i = 0; i < json_array_size(cases); i++) {
            struct pm_label label;
            json_object_set_new(
                seen,
                pm_scalar_text(
                    json_object_get(json_object_get(json_array_get(cases, i), "parameters"), key),
                    &label),
                json_null());
        }
        if (json_object_size(seen) > most) {
            most = json_object_size(seen);
            best = key;
        }
        json_decref(seen);
    }
    *is_unique = most == json_array_size(cases);
    return best;
}

static void write_case_axis(FILE *script, const json_t *cases)
{
    enum { MOST_TICS = 16 };
    bool is_unique = false;
    const char *key = leading_parameter(cases, &is_unique);
    size_t count = json_array_size(cases);
    pm_script(script, "set xlabel %q.%q\nset xrange [-0.5:%g]\nset xtics ()\n",
              is_unique ? "" : "cases, in order, by ", key, (double)count - 0.5);
    for (size_t i = 0; i < count; i += 1 + count / MOST_TICS) {
        struct pm_label label;
        pm_script(script, "set xtics add (%q %d)\n",
                  pm_scalar_text(
                      json_object_get(json_object_get(json_array_get(cases, i), "parameters"), key),
                      &label),
                  (int)i);
    }
}

void pm_chart_validation(FILE *script, const json_t *document)
{
    const json_t *cases = json_object_get(document, "cases");
    struct pm_extent times = pm_extent_of(cases, "predicted_seconds");
    bool as_rate = pm_extent_of(cases, "predicted_gflops").least > 0;
    struct pm_chart_unit unit =
        as_rate ? (struct pm_chart_unit){ "GFLOP/s", 1 } : pm_chart_time_unit(times.most);
    size_t index = 0;
    json_t *row = nullptr;
    fputs("$cases << END\n", script);
    json_array_foreach (cases, index, row) {
        double predicted = pm_json_get_number(row, "predicted_seconds"),
               work = pm_json_get_number(row, "predicted_gflops") * predicted;
        double seconds[] = { predicted, pm_json_get_number(row, "ceiling_seconds"),
                             pm_json_get_number(row, "measured_seconds") };
        pm_script(script, "%d", (int)index);
        for (size_t i = 0; i < PM_COUNT(seconds); i++)
            pm_script(script, " %g", as_rate ? work / seconds[i] : seconds[i] * unit.scale);
        pm_script(script, " %g\n", fmax(pm_json_get_number(row, "noise"), 0));
    }
    pm_script(script, "END\nset ylabel %q\n%s\n", unit.label,
              !as_rate && times.most > 30 * times.least
                  ? "set logscale y"
                  : "set yrange [0:*]\nset offsets 0, 0, graph 0.05, 0");
    write_case_axis(script, cases);
    pm_script_title(script, document, "predicted and measured");
    fputs("plot $cases using 1:3 with linespoints lc rgb 'black' dt 2 lw 1.5 pt 1 title 'ceiling', "
          "'' using 1:2 with linespoints lt 1 title 'predicted', "
          "'' using 1:4:($4 * $5) with yerrorbars lt 2 title 'measured, with its noise'\n",
          script);
}

/* Marks the sizes of the caches, where the document lists them. */
static void mark_caches(FILE *script, const json_t *levels)
{
    size_t index = 0;
    json_t *level = nullptr;
    json_array_foreach (levels, index, level) {
        double size = pm_json_get_number(level, "size_bytes");
        if (size > 0)
            pm_script(script,
                      "set arrow from %g, graph 0 to %g, graph 1 nohead dt 3 lc rgb '#666666'\nset "
                      "label %q at %g, graph 0.97 offset 0.5, 0\n",
                      size, size, pm_json_get_text(level, "name"), size);
    }
}

static void write_sizes(FILE *script, const json_t *rows, const char *first, const char *second)
{
    size_t index = 0;
    json_t *row = nullptr;
    fputs("$sizes << END\n", script);
    json_array_foreach (rows, index, row)
        pm_script(script, "%g %g %g\n", pm_json_get_number(row, "size_bytes"),
                  pm_json_get_number(row, first), pm_json_get_number(row, second));
    fputs("END\n", script);
}

void pm_chart_miss_curve(FILE *script, const json_t *document)
{
    const json_t *curve = json_object_get(document, "curve");
    write_sizes(script, curve, "miss_ratio", "");
    pm_script_size_axis(script, curve, "size of a fully associative LRU cache");
    pm_script_title(script, document, "miss-ratio curve");
    mark_caches(script, json_object_get(document, "levels"));
    fputs("unset key\nset ylabel 'accesses that miss (%)'\nset yrange [0:*]\nplot $sizes using "
          "1:(100 * $2) with linespoints lt 1\n",
          script);
}

void pm_chart_staircase(FILE *script, const json_t *document)
{
    const json_t *stairs = json_object_get(document, "staircase");
    write_sizes(script, stairs, "bytes_per_second", "latency_seconds");
    pm_script_size_axis(script, stairs, "data walked by one core");
    pm_script_title(script, document, "bandwidth and latency");
    fputs("set border 11\nset key below horizontal\nset ylabel 'GB/s'\nset y2label 'ns'\nset "
          "y2tics\nset logscale y2\nset yrange [0:*]\n"
          "plot $sizes using 1:($2 / 1e9) with linespoints lt 1 title 'bandwidth (left)', "
          "'' using 1:($3 * 1e9) axes x1y2 with linespoints lt 2 title 'latency (right)'\n",
          script);
}

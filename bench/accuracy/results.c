#include "results.h"

#include "native/measure/visits.h"
#include "report/json.h"
#include "report/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A timer takes some 25 ns to read, and a phase reads it many times. */
static const double shortest_phase_seconds = 1e-6;

static bool append(struct results *results, struct result result)
{
    results->items = pm_arena_grow(&results->arena, results->items, results->count, sizeof result);
    if (results->items)
        results->items[results->count++] = result;
    return results->items != nullptr;
}

static bool add_phases(struct results *results, const struct line *line, const json_t *phases,
                       bool crowded)
{
    for (size_t i = 0; i < json_array_size(phases); i++) {
        const json_t *phase = json_array_get(phases, i);
        const char *name = pm_json_get_text(phase, "name");
        struct result result = { .family = KERNEL,
                                 .line = *line,
                                 .predicted_seconds =
                                     pm_json_get_number(phase, "predicted_seconds"),
                                 .measured_seconds = pm_json_get_number(phase, "measured_seconds"),
                                 .ceiling_seconds = NAN,
                                 .rivals = { NAN, NAN, NAN },
                                 .floor = NAN,
                                 .crowded = crowded };
        if (strncmp(name, "pack", 4) == 0)
            result.family = strcmp(name, "pack A") == 0 ? PACK_A : PACK_B;
        else if (strncmp(name, "kernel", 6) != 0)
            continue;
        if (result.measured_seconds >= shortest_phase_seconds && !append(results, result))
            return false;
    }
    return true;
}

bool results_add(struct results *results, enum family family, const struct line *line,
                 const json_t *entry, struct rivals rivals)
{
    const json_t *halves = json_object_get(entry, "halves_seconds");
    struct result result = {
        .family = family,
        .line = *line,
        .predicted_seconds = pm_json_get_number(entry, "predicted_seconds"),
        .measured_seconds = pm_json_get_number(entry, "measured_seconds"),
        .ceiling_seconds = pm_json_get_number(entry, "ceiling_seconds"),
        .moved = json_is_true(json_object_get(entry, "cores_moved")),
        .crowded = json_is_true(json_object_get(entry, "cores_crowded")),
        .rivals = rivals,
        .clock_hz = pm_json_get_number(entry, "clock_hz"),
        .floor = fabs(json_number_value(json_array_get(halves, 0)) /
                          json_number_value(json_array_get(halves, 1)) -
                      1),
    };
    snprintf(result.verdict.text, sizeof result.verdict.text, "%s",
             pm_json_get_text(entry, "verdict"));
    snprintf(result.bottleneck.text, sizeof result.bottleneck.text, "%s",
             pm_json_get_text(entry, "bottleneck"));
    return append(results, result) &&
           (family != GEMM ||
            add_phases(results, line, json_object_get(entry, "phases"), result.crowded));
}

static size_t count_in(const struct results *results, enum family family, const char *verdict)
{
    size_t count = 0;
    for (const struct result *result = results->items; result < results->items + results->count;
         result++)
        count += (family == FAMILIES || result->family == family) &&
                 (!verdict || strcmp(result->verdict.text, verdict) == 0);
    return count;
}

size_t results_count(const struct results *results, const char *verdict)
{
    return count_in(results, FAMILIES, verdict);
}

/* A wrong result has no time, and counts as the worst of errors. */
static double model_error(const struct result *result)
{
    return isnan(result->measured_seconds)
               ? 99
               : fabs(result->predicted_seconds / result->measured_seconds - 1);
}

static double roofline_error(const struct result *result)
{
    return fabs(result->rivals.roofline_seconds / result->measured_seconds - 1);
}

static double reclocked_error(const struct result *result)
{
    return fabs(result->rivals.reclocked_seconds / result->measured_seconds - 1);
}

static double stale_error(const struct result *result)
{
    return fabs(result->rivals.stale_seconds / result->measured_seconds - 1);
}

static double noise_floor(const struct result *result)
{
    return result->floor;
}

static double quantile(struct results *results, enum family family,
                       double (*value)(const struct result *), double share)
{
    double *values = pm_arena_alloc(&results->arena, results->count, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; values && i < results->count; i++)
        if (results->items[i].family == family && isfinite(value(&results->items[i])))
            values[count++] = value(&results->items[i]);
    return count > 0 ? pm_quantile(values, count, share) : NAN;
}

/* "median/90th percentile", and "/worst" if wanted, in percent. */
static struct pm_label spread(struct results *results, enum family family,
                              double (*value)(const struct result *), bool worst)
{
    struct pm_label label = { "-" };
    double median = 100 * quantile(results, family, value, 0.5),
           p90 = 100 * quantile(results, family, value, 0.9);
    if (isfinite(median))
        snprintf(label.text, sizeof label.text, worst ? "%.1f/%.1f/%.0f" : "%.1f/%.1f", median, p90,
                 100 * quantile(results, family, value, 1));
    return label;
}

static void add_family(struct results *results, enum family family, struct pm_table *table)
{
    const struct target *target = &targets[family];
    if (count_in(results, family, nullptr) == 0)
        return;
    bool met = quantile(results, family, model_error, 0.5) <= target->median &&
               quantile(results, family, model_error, 0.9) <= target->p90;
    pm_table_row(table, "%s\t%zu\t%s\t%.0f/%.0f\t%s\t%s\t%s\t%s\t%s\t%zu", target->title,
                 count_in(results, family, nullptr),
                 spread(results, family, model_error, true).text, 100 * target->median,
                 100 * target->p90, met ? "met" : "missed",
                 spread(results, family, reclocked_error, false).text,
                 spread(results, family, stale_error, false).text,
                 spread(results, family, roofline_error, true).text,
                 spread(results, family, noise_floor, false).text,
                 count_in(results, family, "above-ceiling"));
}

static int worse_first(const void *one, const void *other)
{
    double difference = model_error(other) - model_error(one);
    return (difference > 0) - (difference < 0);
}

static void print_worst(const struct results *results, enum family family, unsigned count,
                        FILE *stream)
{
    struct pm_table table = {};
    pm_table_row(&table, "error\tpredicted\tmeasured\tnoise floor\tcase");
    for (const struct result *result = results->items; result < results->items + results->count;
         result++) {
        bool failed =
            strcmp(result->verdict.text, "above-ceiling") == 0 || isnan(result->measured_seconds);
        if (result->family == family && (table.row_count <= count || failed))
            pm_table_row(&table, "%+.1f%%\t%s\t%s\t%s\t%s%s%s%s%s",
                         100 * (result->predicted_seconds / result->measured_seconds - 1),
                         pm_show(result->predicted_seconds, PM_UNIT_DURATION).text,
                         pm_show(result->measured_seconds, PM_UNIT_DURATION).text,
                         pm_show_share(result->floor).text, result->line.text,
                         failed ? "  <- " : "", failed ? result->verdict.text : "",
                         result->moved ? "  (cores moved)" : "",
                         result->crowded ? "  (crowded)" : "");
    }
    if (table.row_count < 2)
        table.row_count = 0;
    else
        fprintf(stream, "\nThe worst cases of %s\n", targets[family].title);
    pm_table_print(&table, stream);
}

void results_print(struct results *results, unsigned worst_count, FILE *stream)
{
    if (results->count == 0)
        return;
    qsort(results->items, results->count, sizeof *results->items, worse_first);
    struct pm_table table = {};
    fputs("Errors in time, in percent, as median/90th percentile/worst. Reclocked: predicted again "
          "at the\n"
          "clock that ran. Stale: from the probe's file without updates. Floor: half of the rounds "
          "against\n"
          "the other half. Above: runs above the ceiling.\n",
          stream);
    pm_table_row(&table,
                 "family\tcases\tmodel\ttarget\t\treclocked\tstale\troofline\tfloor\tabove");
    for (int family = 0; family < FAMILIES; family++)
        add_family(results, (enum family)family, &table);
    pm_table_print(&table, stream);
    if (results->shape_count > 0)
        fprintf(
            stream,
            "The fastest DGEMM reaches %s of the ceiling as a median over %zu shapes (target "
            "80%%).\n",
            pm_show_share(pm_quantile(results->best_efficiencies, results->shape_count, 0.5)).text,
            results->shape_count);
    if (results_count(results, "noisy") > 0)
        fprintf(stream, "%zu cases were too noisy to judge; they are counted all the same.\n",
                results_count(results, "noisy"));
    for (int family = 0; family < FAMILIES; family++)
        print_worst(results, (enum family)family, worst_count, stream);
}

void results_write_csv(const struct results *results, FILE *stream)
{
    fputs("family,case,predicted_seconds,measured_seconds,ceiling_seconds,roofline_seconds,"
          "reclocked_seconds,stale_seconds,floor,clock_hz,cores_moved,cores_crowded,verdict,"
          "bottleneck\n",
          stream);
    for (const struct result *result = results->items; result < results->items + results->count;
         result++)
        fprintf(stream, "\"%s\",\"%s\",%.6g,%.6g,%.6g,%.6g,%.6g,%.6g,%.3g,%.4g,%d,%d,%s,%s\n",
                targets[result->family].title, result->line.text, result->predicted_seconds,
                result->measured_seconds, result->ceiling_seconds, result->rivals.roofline_seconds,
                result->rivals.reclocked_seconds, result->rivals.stale_seconds, result->floor,
                result->clock_hz, result->moved, result->crowded, result->verdict.text,
                result->bottleneck.text);
}

#include "report/sweep/stream.h"

#include "report/json.h"
#include "report/sweep/row.h"
#include "report/sweep/summary.h"
#include "report/table.h"

struct writing {
    const struct pm_sweep *sweep;
    const struct pm_sweep_output *output;
    struct pm_trend trend;
};

static void write_row(const struct writing *writing, const struct pm_point *point, bool is_first,
                      FILE *stream)
{
    if (writing->output->format == PM_FORMAT_CSV) {
        pm_row_csv(writing->sweep, point, stream);
    } else if (writing->output->format == PM_FORMAT_TEXT) {
        pm_row_text(writing->sweep, point, stream);
    } else {
        json_t *row = pm_row_json(writing->sweep, point);
        fputs(is_first ? "\n    " : ",\n    ", stream);
        json_dumpf(row, stream, PM_JSON_DIGITS);
        json_decref(row);
    }
}

static void take_point(void *context, const struct pm_point *point, FILE *stream)
{
    const struct writing *writing = context;
    json_t **slot =
        writing->output->sample ? pm_sample_slot(writing->output->sample, point->index) : nullptr;
    if (slot)
        *slot = pm_sample_point(point);
    if (writing->output->stream && !writing->output->front_only)
        write_row(writing, point, point->index == writing->sweep->first, stream);
}

static bool take_outcome(void *context, struct pm_outcome outcome)
{
    struct writing *writing = context;
    return pm_trend_add(&writing->trend, outcome);
}

static void write_front(const struct writing *writing)
{
    struct pm_point point = {};
    for (size_t i = 0; i < writing->trend.front_count; i++) {
        pm_sweep_predict(writing->sweep, writing->trend.front[i].index, &point);
        write_row(writing, &point, i == 0, writing->output->stream);
    }
    pm_arena_free(&point.arena);
}

/* Only the first shard has the CSV's header, so that `cat` joins the shards. */
static void write_head(const struct writing *writing, const json_t *head)
{
    FILE *stream = writing->output->stream;
    if (writing->output->format == PM_FORMAT_JSON) {
        fputs("{\n  ", stream);
        json_dumpf(head, stream, PM_JSON_DIGITS | JSON_EMBED);
        fputs(",\n  \"points\": [", stream);
    } else if (writing->output->format == PM_FORMAT_TEXT) {
        const char *machine = pm_json_get_text(head, "machine");
        fprintf(stream, "%s%s%s\n", pm_json_get_text(head, "model"), *machine ? " on " : "",
                machine);
        pm_row_text_header(writing->sweep, stream);
    } else if (writing->sweep->request.shard == 0) {
        pm_row_csv_header(writing->sweep, stream);
    }
}

static void write_tail(const struct writing *writing, const json_t *head, const json_t *summary)
{
    FILE *stream = writing->output->stream;
    const json_t *findings = json_object_get(summary, "findings");
    if (writing->output->format == PM_FORMAT_JSON) {
        fputs("\n  ],", stream);
        json_dumpf(summary, stream, PM_JSON_DIGITS | JSON_EMBED | JSON_INDENT(2));
        fputs("}\n", stream);
    }
    if (writing->output->format != PM_FORMAT_TEXT)
        return;
    if (writing->trend.front_count && !writing->output->front_only) {
        fputs("\nPareto front: no point is both cheaper and faster than these\n", stream);
        pm_row_text_header(writing->sweep, stream);
        write_front(writing);
    }
    fputs("\nFindings\n", stream);
    for (size_t i = 0; i < json_array_size(findings); i++)
        pm_text_paragraph(stream, 2, json_string_value(json_array_get(findings, i)));
    fputs("\nSettings\n", stream);
    pm_text_settings(stream, json_object_get(head, "parameters"));
}

bool pm_sweep_write(const struct pm_sweep *sweep, const struct pm_sweep_output *output,
                    json_t **summary, struct pm_error *error)
{
    struct pm_arena arena = {};
    struct writing writing = { sweep, output, { sweep, .arena = &arena } };
    struct pm_sweep_reader reader = { take_point, take_outcome, &writing, output->stream,
                                      output->progress };
    json_t *head = pm_json_sweep_head(sweep);
    if (output->stream)
        write_head(&writing, head);
    bool done = pm_sweep_run(sweep, &reader, error);
    *summary = done ? pm_json_sweep_summary(&writing.trend) : nullptr;
    if (done && output->front_only)
        write_front(&writing);
    if (done && output->stream)
        write_tail(&writing, head, *summary);
    if (done && output->sample)
        pm_sample_describe(output->sample, *summary);
    json_object_update_new(*summary, head);
    if (done && !writing.trend.good_count)
        json_object_del(*summary, "axes");
    pm_arena_free(&arena);
    return done;
}

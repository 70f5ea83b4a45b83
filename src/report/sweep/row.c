#include "report/sweep/row.h"

#include "report/csv.h"
#include "report/digits.h"
#include "report/json.h"
#include "report/prediction.h"

#include <math.h>
#include <string.h>

enum { MOST_CELLS = PM_MAX_AXES * PM_MAX_AXIS_NAMES + PM_MAX_TIES + PM_MAX_COLUMNS + 8 };

/* A value is text if it has any, and missing if its number is NAN. */
struct cell {
    const char *name;
    struct pm_value value;
    const struct pm_knob *knob; /* nullptr for a result */
    int width;                  /* for a terminal, if not that of a figure */
};

struct row {
    size_t count, input_count;
    struct cell cells[MOST_CELLS];
    struct pm_label bottleneck;
};

static const struct pm_value missing = { .number = NAN };

static void add_number(struct row *row, const char *name, double number)
{
    row->cells[row->count++] = (struct cell){ .name = name, .value.number = number };
}

static void add_text(struct row *row, const char *name, const char *text, int width)
{
    row->cells[row->count++] = (struct cell){ name, { NAN, .text = text }, .width = width };
}

/* Without a point, as for a header, only the names are right. */
static void add_inputs(const struct pm_sweep *sweep, const struct pm_point *point, struct row *row)
{
    const struct pm_sweep_part *part = point ? point->part : sweep->parts;
    row->count = 0;
    if (sweep->request.machine_count > 1)
        add_text(row, "machine", part->scenario.node.host.name, 17);
    for (unsigned a = 0; a < part->grid.axis_count; a++) {
        const struct pm_axis *axis = &part->grid.axes[a];
        struct pm_value value = point ? pm_grid_value(&part->grid, a, point->index) : missing;
        for (unsigned i = 0; i < axis->knob_count; i++)
            row->cells[row->count++] =
                (struct cell){ axis->names[i], value, .knob = &axis->knobs[i] };
    }
    for (const struct pm_tie *tie = part->ties; tie < part->ties + sweep->request.ties.count; tie++)
        row->cells[row->count++] =
            (struct cell){ tie->name, point ? pm_knob_get(&point->scenario, tie->knob) : missing,
                           .knob = &tie->knob };
    row->input_count = row->count;
}

static void fill(const struct pm_sweep *sweep, const struct pm_point *point, struct row *row)
{
    static const struct pm_prediction none = { .seconds = NAN, .ceiling_seconds = NAN };
    const struct pm_sweep_part *part = point ? point->part : sweep->parts;
    bool predicted = point && point->state != PM_POINT_IMPOSSIBLE;
    const struct pm_prediction *prediction = predicted ? &point->prediction : &none;
    double flops = prediction->flops > 0 ? prediction->flops : NAN;
    add_inputs(sweep, point, row);
    add_number(row, "seconds", prediction->seconds);
    add_number(row, "ceiling_seconds", prediction->ceiling_seconds);
    add_number(row, "gflops", flops / prediction->seconds / 1e9);
    add_number(row, "ceiling_gflops", flops / prediction->ceiling_seconds / 1e9);
    if (predicted)
        row->bottleneck = pm_bottleneck_name(&point->scenario.node.host, prediction->bottleneck);
    add_text(row, "bottleneck", predicted ? row->bottleneck.text : nullptr, 20);
    if (sweep->request.cost)
        add_number(row, pm_cost_key, predicted ? point->cost : NAN);
    for (const struct pm_term *term = part->columns;
         term < part->columns + sweep->request.columns.count; term++)
        row->cells[row->count++] =
            (struct cell){ term->name,
                           predicted ? pm_term_value(term, &point->scenario, prediction) : missing,
                           .knob = term->result ? nullptr : &term->knob };
    add_text(row, "error", point && point->state != PM_POINT_GOOD ? point->error.message : nullptr,
             1);
}

/* nullptr for a number. A machine's figures are plain numbers unless in cycles; a parameter is as
 * `predict` has it. */
static const char *word_of(const struct cell *cell, struct pm_label *label)
{
    const struct pm_field *field = cell->knob ? cell->knob->field : nullptr;
    if (cell->value.text || !field || isnan(cell->value.number))
        return cell->value.text;
    bool has_unit = cell->value.in_cycles ||
                    (field->unit != PM_UNIT_NONE && cell->knob->target == PM_KNOB_PARAMETER);
    bool is_word = !pm_field_is_numeric(field) || (field->zero && cell->value.number == 0);
    return has_unit || is_word ? pm_field_spell(field, cell->value, label) : nullptr;
}

void pm_row_csv_header(const struct pm_sweep *sweep, FILE *stream)
{
    struct row row;
    fill(sweep, nullptr, &row);
    for (size_t i = 0; i < row.count; i++) {
        pm_csv_text(stream, row.cells[i].name);
        fputc(i + 1 < row.count ? ',' : '\n', stream);
    }
}

void pm_row_csv(const struct pm_sweep *sweep, const struct pm_point *point, FILE *stream)
{
    struct row row;
    fill(sweep, point, &row);
    for (size_t i = 0; i < row.count; i++) {
        struct pm_label label;
        const char *word = word_of(&row.cells[i], &label);
        if (word)
            pm_csv_text(stream, word);
        else if (isfinite(row.cells[i].value.number))
            fputs(pm_number_text(row.cells[i].value.number, &label), stream);
        fputc(i + 1 < row.count ? ',' : '\n', stream);
    }
}

const char *pm_row_show(const struct pm_field *field, struct pm_value value, struct pm_label *label)
{
    const char *text = pm_field_spell(field, value, label);
    if (field->type == PM_FIELD_TEXT || strspn(text, "0123456789.") <= 7 ||
        field->unit == PM_UNIT_NONE)
        return text;
    if (value.in_cycles)
        snprintf(label->text, sizeof label->text, "%.4g%s", value.number,
                 field->unit == PM_UNIT_RATE ? "B/cycle" : "cycles");
    else
        *label = pm_show(value.number, field->unit);
    return label->text;
}

static const char *shown(const struct cell *cell, struct pm_label *label)
{
    if (cell->value.text || cell->width)
        return cell->value.text ? cell->value.text : "";
    if (cell->knob && !isnan(cell->value.number))
        return pm_row_show(cell->knob->field, cell->value, label);
    *label = pm_show_keyed(strstr(cell->name, "gflops") ? "" : cell->name, cell->value.number);
    return label->text;
}

static void write_text(const struct pm_sweep *sweep, const struct pm_point *point, FILE *stream)
{
    struct row row;
    fill(sweep, point, &row);
    size_t count = point && row.cells[row.count - 1].value.text ? row.count : row.count - 1;
    for (size_t i = 0; i < count; i++) {
        struct pm_label label;
        const struct cell *cell = &row.cells[i];
        int width = cell->width ? -cell->width : (int)fmax((double)strlen(cell->name), 8);
        fprintf(stream, "  %*s", i + 1 == count && cell->width ? 0 : width,
                point ? shown(cell, &label) : cell->name);
    }
    fputc('\n', stream);
}

void pm_row_text_header(const struct pm_sweep *sweep, FILE *stream)
{
    write_text(sweep, nullptr, stream);
}

void pm_row_text(const struct pm_sweep *sweep, const struct pm_point *point, FILE *stream)
{
    write_text(sweep, point, stream);
}

static json_t *add_members(json_t *object, const struct cell *cell, const struct cell *end)
{
    for (; cell < end; cell++) {
        struct pm_label label;
        const char *word = word_of(cell, &label);
        if (word || isfinite(cell->value.number))
            json_object_set_new(object, cell->name,
                                word ? pm_json_text(word) : pm_json_number(cell->value.number));
    }
    return object;
}

json_t *pm_row_inputs(const struct pm_sweep *sweep, const struct pm_point *point)
{
    struct row row;
    add_inputs(sweep, point, &row);
    return add_members(json_object(), row.cells, row.cells + row.count);
}

json_t *pm_row_json(const struct pm_sweep *sweep, const struct pm_point *point)
{
    struct row row;
    fill(sweep, point, &row);
    const struct cell *results = row.cells + row.input_count;
    return add_members(
        json_pack("{s:o}", "parameters", add_members(json_object(), row.cells, results)), results,
        row.cells + row.count);
}

const char *pm_row_place(const struct pm_sweep *sweep, const struct pm_point *point,
                         struct pm_arena *arena)
{
    struct row row;
    const char *text = "";
    add_inputs(sweep, point, &row);
    for (size_t i = 0; text && i < row.count; i++) {
        struct pm_label label;
        text = pm_arena_format(arena, "%s%s%s=%s", text, i ? " " : "", row.cells[i].name,
                               shown(&row.cells[i], &label));
    }
    return text ? text : "";
}

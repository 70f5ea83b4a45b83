#include "report/sweep/sample.h"

#include "base/name.h"
#include "report/json.h"
#include "report/sweep/row.h"

#include <math.h>

constexpr int MOST_ALONG = 1000;
constexpr int MOST_SIDE = 64;
constexpr int MOST_SLOTS = 20000;
constexpr int MOST_CURVES = 24;

static bool is_numeric(const struct pm_axis *axis)
{
    return pm_field_is_numeric(axis->knobs[0].field);
}

static uint64_t kept(const struct pm_sample *sample, unsigned axis)
{
    return (sample->counts[axis] + sample->strides[axis] - 1) / sample->strides[axis];
}

static void release(void *object)
{
    const struct pm_sample *sample = object;
    for (size_t i = 0; i < sample->slot_count; i++)
        json_decref(sample->slots[i]);
}

static double weight(const struct pm_axis *axis)
{
    return is_numeric(axis) ? (double)axis->count : 1.5 - 1 / (double)axis->count;
}

bool pm_sample_plan(const struct pm_sweep *sweep, const char *chart, struct pm_arena *arena,
                    struct pm_sample *sample, struct pm_error *error)
{
    const struct pm_grid *grid = &sweep->parts->grid;
    bool any_shape = chart ? pm_name_equal(chart, "pareto") : sweep->request.cost != nullptr;
    bool is_plane = !(chart && pm_name_equal(chart, "lines")) &&
                    sweep->request.machine_count == 1 && grid->axis_count == 2 &&
                    is_numeric(&grid->axes[0]) && is_numeric(&grid->axes[1]) &&
                    grid->axes[0].count > 1 && grid->axes[1].count > 1;
    *sample =
        (struct pm_sample){ sweep, grid->axis_count + 1, .counts = { sweep->request.machine_count },
                            .strides = { 1 }, .slot_count = sweep->request.machine_count };
    for (unsigned axis = 0; axis < grid->axis_count; axis++)
        if (!sample->along || weight(&grid->axes[axis]) > weight(&grid->axes[sample->along - 1]))
            sample->along = axis + 1;
    for (unsigned axis = 1; axis < sample->axis_count; axis++) {
        double most = axis == sample->along ? MOST_ALONG : MOST_CURVES + 1;
        if (is_plane || any_shape)
            most = is_plane ? MOST_SIDE : floor(pow(MOST_SLOTS, 1.0 / grid->axis_count));
        sample->counts[axis] = grid->axes[axis - 1].count;
        sample->strides[axis] = !is_plane && !any_shape && axis != sample->along
                                    ? 1
                                    : (uint64_t)ceil((double)sample->counts[axis] / most);
        sample->slot_count *= kept(sample, axis);
    }
    size_t curves = sample->slot_count / kept(sample, sample->along);
    if (!is_plane && !any_shape && curves > MOST_CURVES)
        return pm_fail(error, PM_NOWHERE,
                       "the chart would have %zu curves, and %d can be told apart; vary two "
                       "numbers for a heat map, or fewer values",
                       curves, MOST_CURVES);
    sample->slots = pm_arena_alloc(arena, sample->slot_count, sizeof(json_t *));
    struct pm_sample *owner = pm_arena_alloc(arena, 1, sizeof *owner);
    if (!sample->slots || !owner)
        return pm_fail_memory(error);
    *owner = *sample;
    return pm_arena_adopt(arena, owner, release) || pm_fail_memory(error);
}

json_t **pm_sample_slot(const struct pm_sample *sample, uint64_t index)
{
    uint64_t slot = 0, size = 1;
    for (unsigned axis = sample->axis_count; axis-- > 0; index /= sample->counts[axis]) {
        uint64_t step = index % sample->counts[axis];
        if (step % sample->strides[axis])
            return nullptr;
        slot += step / sample->strides[axis] * size;
        size *= kept(sample, axis);
    }
    return &sample->slots[slot];
}

json_t *pm_sample_point(const struct pm_point *point)
{
    if (point->state != PM_POINT_GOOD)
        return nullptr;
    json_t *figures = pm_json_headline(&point->scenario.node.host, &point->prediction);
    json_object_set_new(figures, "cost", pm_json_number(point->cost));
    return figures;
}

/* The unit in which an axis with many values is drawn. */
static double axis_unit(const struct pm_field *field, struct pm_value last, const char **name)
{
    static const struct {
        const char *name, *in_cycles;
        double size;
    } units[] = {
        [PM_UNIT_NONE] = { "", "", 1 },
        [PM_UNIT_BYTES] = { "KiB", "", 1024 },
        [PM_UNIT_HERTZ] = { "GHz", "", 1e9 },
        [PM_UNIT_DURATION] = { "ns", "cycles", 1e-9 },
        [PM_UNIT_RATE] = { "GB/s", "B/cycle", 1e9 },
        [PM_UNIT_FLOPS] = { "GFLOP/s", "", 1e9 },
    };
    *name = last.in_cycles ? units[field->unit].in_cycles : units[field->unit].name;
    return last.in_cycles ? 1 : units[field->unit].size;
}

/* A list that spans a wide range, such as 1,3,10,30,100, is drawn as a geometric one. */
static json_t *axis_json(const struct pm_sample *sample, unsigned number)
{
    const struct pm_grid *grid = &sample->sweep->parts->grid;
    const struct pm_axis *axis = &grid->axes[number - 1];
    const struct pm_field *field = axis->knobs[0].field;
    const char *unit = "";
    uint64_t later = 1;
    for (unsigned i = number + 1; i < sample->axis_count; i++)
        later *= sample->counts[i];
    json_t *values = json_array();
    double least = INFINITY, most = 0;
    for (uint64_t step = 0; step < axis->count; step += sample->strides[number]) {
        struct pm_label label;
        struct pm_value value = pm_grid_value(grid, number - 1, step * later);
        least = fmin(least, value.number);
        most = fmax(most, value.number);
        json_array_append_new(
            values, json_pack("{s:f, s:o}", "number",
                              is_numeric(axis) ? value.number / axis_unit(field, value, &unit)
                                               : (double)step,
                              "text", pm_json_text(pm_row_show(field, value, &label))));
    }
    bool geometric = is_numeric(axis) && least > 0 &&
                     (axis->geometric || (axis->run_count > 2 && most > 30 * least));
    return json_pack("{s:o, s:s, s:b, s:b, s:o}", "label", pm_json_text(axis->label), "unit", unit,
                     "numeric", is_numeric(axis), "geometric", geometric, "values", values);
}

static json_t *machines_json(const struct pm_sweep *sweep)
{
    json_t *values = json_array();
    for (size_t i = 0; i < sweep->request.machine_count; i++)
        json_array_append_new(values,
                              json_pack("{s:i, s:o}", "number", (int)i, "text",
                                        pm_json_text(sweep->parts[i].scenario.node.host.name)));
    return json_pack("{s:s, s:o}", "label", "", "values", values);
}

void pm_sample_describe(const struct pm_sample *sample, json_t *document)
{
    json_t *axes = json_array(), *points = json_array();
    bool shows_machines = sample->counts[0] > 1 || sample->axis_count == 1;
    if (shows_machines)
        json_array_append_new(axes, machines_json(sample->sweep));
    for (unsigned axis = 1; axis < sample->axis_count; axis++)
        json_array_append_new(axes, axis_json(sample, axis));
    for (size_t i = 0; i < sample->slot_count; i++)
        json_array_append(points, sample->slots[i] ? sample->slots[i] : json_null());
    json_object_set_new(document, "axes", axes);
    json_object_set_new(document, "along", json_integer(sample->along - !shows_machines));
    json_object_set_new(document, "points", points);
    json_object_set_new(document, "cost", pm_json_text(sample->sweep->request.cost));
}

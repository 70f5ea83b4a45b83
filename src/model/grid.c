#include "model/grid.h"

#include <math.h>
#include <string.h>

/* One item of a list: a single value, or a range. */
struct pm_axis_run {
    struct pm_value first;
    double step; /* a factor, if geometric */
    bool geometric;
    uint64_t start, count; /* `start` is the index of its first value on the axis */
};

struct parsing {
    const struct pm_scenario *scenario;
    struct pm_axis *axis;
    struct pm_field field;
    double count;
    struct pm_arena *arena;
    struct pm_error *error;
};

/* Like strsep, but not inside brackets, so that a list may hold formulas. */
static char *next_item(char **rest)
{
    char *item = *rest;
    int depth = 0;
    for (char *at = item; at && *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at == ',' && depth == 0) {
            *at = '\0';
            *rest = at + 1;
            return item;
        }
    }
    *rest = nullptr;
    return item;
}

static bool parse_step(struct parsing *parsing, const char *text, struct pm_axis_run *run)
{
    const struct pm_field *field = &parsing->field;
    struct pm_quantity step = { 1, run->first.in_cycles };
    if (!text && field->unit != PM_UNIT_NONE)
        return pm_fail(parsing->error, PM_NOWHERE,
                       "the range of %s has no step; write FIRST:LAST:STEP or FIRST:LAST:x2",
                       field->name);
    text = text ? text + strspn(text, " ") : nullptr;
    run->geometric = text && *text && strchr("xX*", *text);
    if (text &&
        !pm_quantity_parse(text + run->geometric, run->geometric ? PM_UNIT_NONE : field->unit,
                           "the step", PM_NOWHERE, &step, parsing->error))
        return false;
    run->step = step.number;
    if (run->geometric)
        return (step.number > 0 && step.number != 1 && run->first.number > 0) ||
               pm_fail(parsing->error, PM_NOWHERE,
                       "the geometric range of %s never moves; start above 0 and use a factor such "
                       "as x2",
                       field->name);
    if (step.number == 0 || step.in_cycles != run->first.in_cycles)
        return pm_fail(parsing->error, PM_NOWHERE,
                       "the step of %s is '%s'; use one other than 0, in the unit of the ends",
                       field->name, text);
    return field->type != PM_FIELD_INTEGER || step.number == floor(step.number) ||
           pm_fail(parsing->error, PM_NOWHERE, "the step of %s is '%s'; use a whole number",
                   field->name, text);
}

static bool parse_range(struct parsing *parsing, char *item, struct pm_axis_run *run, double *count)
{
    const struct pm_field *field = &parsing->field;
    const char *first = strsep(&item, ":"), *last = strsep(&item, ":");
    struct pm_value end;
    if (!pm_field_parse(field, first, PM_NOWHERE, &run->first, parsing->error) ||
        !pm_field_parse(field, last, PM_NOWHERE, &end, parsing->error) ||
        !parse_step(parsing, item, run))
        return false;
    if (end.in_cycles != run->first.in_cycles)
        return pm_fail(parsing->error, PM_NOWHERE,
                       "the range of %s mixes cycles and seconds; use one of them", field->name);
    double steps = run->geometric ? log(end.number / run->first.number) / log(run->step)
                                  : (end.number - run->first.number) / run->step;
    *count = floor(steps + 1e-9) + 1;
    return steps >= 0 || pm_fail(parsing->error, PM_NOWHERE,
                                 "the range of %s steps away from its end; swap '%s' and '%s'",
                                 field->name, first, last);
}

static bool parse_values(struct parsing *parsing, char *values)
{
    struct pm_axis *axis = parsing->axis;
    bool numeric = pm_field_is_numeric(&parsing->field);
    for (char *item = nullptr; (item = next_item(&values));) {
        struct pm_axis_run run = { .start = (uint64_t)fmin(parsing->count, 0x1p62) };
        double count = 1;
        if (numeric && strchr(item, ':')
                ? !parse_range(parsing, item, &run, &count)
                : !pm_field_parse(&parsing->field, item, PM_NOWHERE, &run.first, parsing->error))
            return false;
        run.count = (uint64_t)fmin(count, 0x1p62);
        axis->runs = pm_arena_grow(parsing->arena, axis->runs, axis->run_count, sizeof run);
        if (!axis->runs)
            return pm_fail_memory(parsing->error);
        axis->runs[axis->run_count++] = run;
        axis->geometric = axis->geometric || run.geometric;
        parsing->count += count;
    }
    axis->count = (uint64_t)fmin(parsing->count, 0x1p62);
    return true;
}

bool pm_grid_varies(const struct pm_grid *grid, struct pm_knob knob)
{
    for (unsigned axis = 0; axis < grid->axis_count; axis++)
        for (unsigned i = 0; i < grid->axes[axis].knob_count; i++)
            if (pm_knob_equal(grid->axes[axis].knobs[i], knob))
                return true;
    return false;
}

static bool add_name(struct parsing *parsing, const struct pm_grid *grid, const char *name)
{
    struct pm_axis *axis = parsing->axis;
    struct pm_knob knob;
    if (axis->knob_count == PM_MAX_AXIS_NAMES)
        return pm_fail(parsing->error, PM_NOWHERE, "more than %d names move together",
                       PM_MAX_AXIS_NAMES);
    if (!pm_knob_find(parsing->scenario, name, PM_NOWHERE, &knob, parsing->error))
        return false;
    if (pm_grid_varies(grid, knob))
        return pm_fail(parsing->error, PM_NOWHERE, "%s is varied twice; put its values in one list",
                       name);
    struct pm_field *field = &parsing->field;
    if (axis->knob_count == 0) {
        *field = *knob.field;
        field->name = axis->label;
    }
    if (knob.field->type != field->type || knob.field->unit != field->unit ||
        knob.field->choices != field->choices)
        return pm_fail(parsing->error, PM_NOWHERE,
                       "%s take different values, so they cannot move together", axis->label);
    field->least = fmax(field->least, knob.field->least);
    field->most = fmin(field->most, knob.field->most);
    field->zero = knob.field->zero ? field->zero : nullptr;
    axis->names[axis->knob_count] = name;
    axis->knobs[axis->knob_count++] = knob;
    return true;
}

static bool parse_axis(struct parsing *parsing, const struct pm_grid *grid, const char *option)
{
    char *values = pm_arena_copy(parsing->arena, option, strlen(option)),
         *names = strsep(&values, "=");
    parsing->axis->label = pm_arena_copy(parsing->arena, option, strcspn(option, "="));
    if (!names || !parsing->axis->label)
        return pm_fail_memory(parsing->error);
    if (!values || !*values || !names[strspn(names, ", ")])
        return pm_fail(
            parsing->error, PM_NOWHERE,
            "--vary is '%s'; write NAME=8,16,32 or NAME=100:2000:100 or NAME=32KiB:4MiB:x2",
            option);
    for (const char *name = nullptr; (name = strsep(&names, ", "));)
        if (*name && !add_name(parsing, grid, name))
            return false;
    return parse_values(parsing, values);
}

bool pm_grid_parse(const struct pm_scenario *scenario, const char *const *options, size_t count,
                   double most_points, struct pm_arena *arena, struct pm_grid *grid,
                   struct pm_error *error)
{
    *grid = (struct pm_grid){};
    if (count > PM_MAX_AXES)
        return pm_fail(error, PM_NOWHERE, "there are more than %d --vary options", PM_MAX_AXES);
    double points = 1;
    for (size_t i = 0; i < count; i++) {
        struct parsing parsing = { scenario, &grid->axes[grid->axis_count++], .arena = arena,
                                   .error = error };
        if (!parse_axis(&parsing, grid, options[i]))
            return false;
        points *= parsing.count;
    }
    if (points > most_points)
        return pm_fail(
            error, PM_NOWHERE,
            "--vary spans %.15g points, and the limit is %.15g; use larger steps or fewer names",
            points, most_points);
    grid->count = (uint64_t)points;
    return true;
}

/* Rounds away what adding steps leaves over, so that the third of 0.1:1:0.1 is the user's 0.3. */
static double tidy(double number)
{
    double scale = number == 0 ? 1 : pow(10, 12 - floor(log10(fabs(number))));
    return scale >= 1 && scale <= 1e22 ? round(number * scale) / scale : number;
}

static struct pm_value axis_value(const struct pm_axis *axis, uint64_t index)
{
    size_t low = 0, high = axis->run_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(axis->runs[middle].start <= index ? &low : &high) = middle;
    }
    const struct pm_axis_run *run = &axis->runs[low];
    struct pm_value value = run->first;
    double steps = (double)(index - run->start);
    if (steps == 0)
        return value;
    value.number =
        run->geometric ? value.number * pow(run->step, steps) : value.number + steps * run->step;
    if (axis->knobs[0].field->type == PM_FIELD_INTEGER)
        value.number = round(value.number);
    else if (value.number != floor(value.number))
        value.number = tidy(value.number);
    return value;
}

struct pm_value pm_grid_value(const struct pm_grid *grid, unsigned axis, uint64_t point)
{
    for (unsigned later = grid->axis_count - 1; later > axis; later--)
        point /= grid->axes[later].count;
    return axis_value(&grid->axes[axis], point % grid->axes[axis].count);
}

bool pm_grid_apply(const struct pm_grid *grid, uint64_t point, struct pm_scenario *scenario,
                   struct pm_arena *arena, struct pm_error *error)
{
    bool has_text = false;
    for (unsigned a = 0; a < grid->axis_count; a++) {
        const struct pm_axis *axis = &grid->axes[a];
        struct pm_value value = pm_grid_value(grid, a, point);
        for (unsigned i = 0; i < axis->knob_count; i++)
            pm_knob_set(scenario, axis->knobs[i], value);
        has_text = has_text || axis->knobs[0].field->type == PM_FIELD_TEXT;
    }
    return !has_text || pm_scenario_prepare(scenario, arena, error);
}

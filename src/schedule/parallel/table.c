#include "schedule/parallel/program.h"

#include "base/csv.h"
#include "base/name.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NO_COLUMN SIZE_MAX

struct column {
    size_t at;
    enum pm_part part;
    double scale; /* 0: the header names no unit */
};

struct reading {
    struct pm_arena *arena;
    struct pm_parallel_program *program;
    struct column columns[PM_USER_PARTS]; /* in the order of their parts */
    size_t index_at, machine_at;
    bool plain_cycles; /* no unit was named anywhere, so far */
    double largest;
    double *numbers, *indices;
    size_t capacity;
};

static bool is_one_of(const char *name, const char *const *names)
{
    for (; *names; names++)
        if (pm_name_equal(name, *names))
            return true;
    return false;
}

static const char *const time_names[] = { "time", "duration", "elapsed", "runtime", nullptr };
static const char *const cost_names[] = { "cost", "costs", "work", "weight", nullptr };
static const char *const index_names[] = { "i", "index", "iteration", "iter", nullptr };
static const char *const summary_names[] = { "total", "total:", "totals",  "grand total",
                                             "sum",   "mean",   "average", nullptr };
static const char *const machine_names[] = { "machine", "measured_on", nullptr };

/* A header is a unit, or ends in one as "time (ms)" and "cost_us" do; or "time" or "cost". */
static bool read_header(const char *name, struct column *column)
{
    char word[32] = "";
    size_t end = strlen(name);
    while (end > 0 && strchr(")] ", name[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && !strchr("([ _", name[start - 1]))
        start--;
    if (end - start < sizeof word)
        memcpy(word, name + start, end - start);
    const struct pm_part_unit *unit = pm_part_unit_find(word);
    bool is_rate = strstr(name, "per_") || strstr(name, "per ");
    if (unit && !is_rate)
        *column = (struct column){ .part = unit->part, .scale = unit->scale };
    else
        *column = (struct column){ .part = is_one_of(name, time_names) ? PM_PART_SECONDS
                                                                       : PM_PART_CYCLES };
    return column->scale > 0 || is_one_of(name, time_names) || is_one_of(name, cost_names);
}

/* A title may end in a unit's name too, but has more words. */
static bool is_column(const char *name)
{
    struct column column;
    size_t spaces = 0;
    for (const char *at = name; *at; at++)
        spaces += *at == ' ';
    return spaces <= 2 && read_header(name, &column);
}

static const char *name_at(const struct pm_csv_row *row, size_t at)
{
    return row->names ? row->names[at] : "cost";
}

static bool add_column(struct reading *reading, const struct pm_csv_row *row, struct column column,
                       struct pm_error *error)
{
    struct pm_parallel_program *program = reading->program;
    size_t place = program->table.width;
    for (size_t other = 0; other < place; other++)
        if (reading->columns[other].part == column.part)
            return pm_fail(error, row->where, "columns '%s' and '%s' both give %s; keep one",
                           name_at(row, reading->columns[other].at), name_at(row, column.at),
                           pm_part_name(column.part));
    for (; place > 0 && reading->columns[place - 1].part > column.part; place--)
        reading->columns[place] = reading->columns[place - 1];
    reading->columns[place] = column;
    program->table.width++;
    program->parts |= 1U << column.part;
    return true;
}

/* The first cell under "cost", or under no header, may say what the column holds: "12us". */
static enum pm_part part_of_cell(const char *cell)
{
    const char *end;
    pm_number_read(cell, &end);
    const struct pm_part_unit *unit = pm_part_unit_find(end);
    return unit ? unit->part : PM_PART_CYCLES;
}

static bool find_columns(struct reading *reading, const struct pm_csv_row *row,
                         struct pm_error *error)
{
    for (size_t at = 0; at < row->count; at++) {
        const char *name = name_at(row, at);
        struct column column;
        if (is_one_of(name, index_names))
            reading->index_at = at;
        else if (is_one_of(name, machine_names))
            reading->machine_at = at;
        if (!is_column(name) || !read_header(name, &column))
            continue;
        column.at = at;
        if (column.scale == 0 && column.part == PM_PART_CYCLES)
            column.part = part_of_cell(row->cells[at]);
        if (!add_column(reading, row, column, error))
            return false;
    }
    unsigned parts = reading->program->parts;
    if (pm_parts_hold(parts, PM_PART_SECONDS) && reading->program->table.width > 1)
        return pm_fail(error, row->where,
                       "there is a column of times beside one of other costs, which a measured "
                       "time already includes; keep one or the other");
    return true;
}

static bool read_cell(struct reading *reading, const struct pm_csv_row *row, struct column column,
                      double *number, struct pm_error *error)
{
    const char *cell = row->cells[column.at], *end;
    const char *name = name_at(row, column.at);
    *number = pm_number_read(cell, &end);
    const struct pm_part_unit *unit = pm_part_unit_find(end);
    if (end == cell || (*end && (!unit || unit->part != column.part)))
        return pm_fail(error, row->where, "%s is '%s'; use a number of %s", name, cell,
                       pm_part_name(column.part));
    double scale = unit ? unit->scale : column.scale;
    if (scale == 0 && column.part == PM_PART_SECONDS && *number != 0)
        return pm_fail(error, row->where,
                       "%s is '%s', without a unit; head the column seconds, ms, us or ns", name,
                       cell);
    if (*number < 0)
        return pm_fail(error, row->where, "%s is %s; a cost cannot be negative", name, cell);
    if (*number > PM_MAX_COST)
        return pm_fail(error, row->where, "%s is %s; the limit is %g", name, cell, PM_MAX_COST);
    reading->plain_cycles &= scale == 0 && column.part == PM_PART_CYCLES;
    reading->largest = fmax(reading->largest, *number);
    *number *= scale > 0 ? scale : 1;
    return true;
}

static bool read_machine(struct reading *reading, const struct pm_csv_row *row,
                         struct pm_error *error)
{
    const char *cell = row->cells[reading->machine_at], **known = &reading->program->table.machine;
    if (*known && *cell && strcmp(*known, cell) != 0)
        return pm_fail(error, row->where,
                       "machine is '%s' here and '%s' above; use the costs of one machine", cell,
                       *known);
    if (!*known && *cell)
        *known = pm_arena_copy(reading->arena, cell, strlen(cell));
    return *known || !*cell || pm_fail_memory(error);
}

static bool read_index(struct reading *reading, const struct pm_csv_row *row,
                       struct pm_error *error)
{
    const char *cell = row->cells[reading->index_at], *end;
    double index = pm_number_read(cell, &end);
    reading->indices[reading->program->table.rows] = index;
    return (end > cell && !*end && index == floor(index)) ||
           pm_fail(error, row->where, "%s is '%s'; use a whole number",
                   name_at(row, reading->index_at), cell);
}

static bool grow(double **numbers, size_t count)
{
    double *grown = realloc(*numbers, count * sizeof *grown);
    *numbers = grown ? grown : *numbers;
    return grown != nullptr;
}

static bool read_row(void *context, const struct pm_csv_row *row, struct pm_error *error)
{
    struct reading *reading = context;
    struct pm_cost_table *table = &reading->program->table;
    if (is_one_of(row->cells[0], summary_names) && table->rows > 0)
        return true;
    if (table->rows == 0 && !find_columns(reading, row, error))
        return false;
    if (table->rows == PM_MAX_COST_ROWS)
        return pm_fail(error, row->where, "there are more than %d rows; add up neighbouring ones",
                       PM_MAX_COST_ROWS);
    if (table->rows == reading->capacity) {
        reading->capacity = 2 * reading->capacity + 1024;
        if (!grow(&reading->numbers, reading->capacity * table->width) ||
            (reading->index_at != NO_COLUMN && !grow(&reading->indices, reading->capacity)))
            return pm_fail_memory(error);
    }
    for (size_t at = 0; at < table->width; at++)
        if (!read_cell(reading, row, reading->columns[at],
                       &reading->numbers[table->rows * table->width + at], error))
            return false;
    if ((reading->index_at != NO_COLUMN && !read_index(reading, row, error)) ||
        (reading->machine_at != NO_COLUMN && !read_machine(reading, row, error)))
        return false;
    table->rows++;
    return true;
}

/* Threads log their iterations in any order. The indices must fill a range, with any one step. */
static bool put_in_order(const struct reading *reading, double *numbers, struct pm_place where,
                         struct pm_error *error)
{
    const struct pm_cost_table *table = &reading->program->table;
    double least = INFINITY, most = -INFINITY;
    for (size_t row = 0; row < table->rows; row++) {
        least = fmin(least, reading->indices[row]);
        most = fmax(most, reading->indices[row]);
        numbers[row * table->width] = -1;
    }
    double step = table->rows > 1 && most > least ? (most - least) / (double)(table->rows - 1) : 1;
    for (size_t row = 0; row < table->rows; row++) {
        double place = (reading->indices[row] - least) / step;
        if (step != floor(step) || place != floor(place) ||
            numbers[(size_t)place * table->width] >= 0)
            return pm_fail(error, where,
                           "the %zu rows number their iterations from %.0f to %.0f, with gaps or "
                           "repeats; give one row for each iteration",
                           table->rows, least, most);
        memcpy(&numbers[(size_t)place * table->width], &reading->numbers[row * table->width],
               table->width * sizeof *numbers);
    }
    return true;
}

static bool finish(const struct reading *reading, struct pm_place where, struct pm_error *error)
{
    struct pm_cost_table *table = &reading->program->table;
    if (reading->plain_cycles && reading->largest > 0 && reading->largest < 1)
        return pm_fail(error, where,
                       "costs without a unit are cycles, and all of these are below 1; head the "
                       "column seconds, ms, us or ns");
    double *numbers = pm_arena_alloc(reading->arena, table->rows * table->width, sizeof *numbers);
    if (!numbers)
        return pm_fail_memory(error);
    table->numbers = numbers;
    if (reading->indices)
        return put_in_order(reading, numbers, where, error);
    memcpy(numbers, reading->numbers, table->rows * table->width * sizeof *numbers);
    return true;
}

bool pm_cost_table_read(const char *path, struct pm_arena *arena,
                        struct pm_parallel_program *program, struct pm_error *error)
{
    struct reading reading = { .arena = arena,
                               .program = program,
                               .index_at = NO_COLUMN,
                               .machine_at = NO_COLUMN,
                               .plain_cycles = true };
    struct pm_csv_reader reader = {
        .is_column = is_column,
        .wanted = "'seconds', 'ms', 'us', 'ns', 'cycles', 'flops', 'divides' or 'bytes'",
        .allow_bare_column = true,
        .row = read_row,
        .context = &reading,
    };
    bool done = pm_csv_read(path, &reader, error) &&
                finish(&reading, (struct pm_place){ .file = path }, error);
    free(reading.numbers);
    free(reading.indices);
    return done;
}

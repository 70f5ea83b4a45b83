#include "schedule/parallel/program.h"

#include "base/name.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool is_index(const char *name)
{
    return pm_name_equal(name, "i");
}

bool pm_cost_formula_knows(const char *name)
{
    return is_index(name) || pm_part_unit_find(name);
}

static bool find_parameter(const struct pm_workload *workload, const char *name,
                           unsigned *parameter, struct pm_error *error)
{
    struct pm_nearest nearest = { .typed = name };
    for (unsigned index = 0; index < workload->field_count; index++) {
        if (index != PM_PARALLEL_N && index < PM_PARALLEL_FIRST_SYMBOL)
            continue;
        *parameter = index;
        if (pm_name_equal(name, workload->fields[index].name))
            return true;
        pm_nearest_offer(&nearest, workload->fields[index].name);
    }
    for (unsigned part = 0; part < PM_USER_PARTS; part++)
        pm_nearest_offer(&nearest, pm_part_name(part));
    return pm_fail(error, PM_NOWHERE,
                   "cost uses '%s', which has no value; use the index i, n, a unit such as flops, "
                   "or give it one with -D %s=VALUE%s",
                   name, name, pm_nearest_hint(&nearest).text);
}

/* Without the name of a unit, those of the numbers say what the value is: i * 5ns, or i * 8B. */
static bool find_written_part(struct pm_parallel_program *program, struct pm_error *error)
{
    const struct pm_formula *formula = &program->formula.formula;
    unsigned seconds = 1U << PM_UNIT_DURATION, bytes = 1U << PM_UNIT_BYTES;
    unsigned units = formula->units & ~(1U << PM_UNIT_NONE);
    unsigned written = (units & seconds ? 1U << PM_PART_SECONDS : 0) |
                       (units & bytes ? 1U << PM_PART_BYTES : 0) |
                       (formula->in_cycles ? 1U << PM_PART_CYCLES : 0);
    bool mixed = program->formula.has_units ? written != 0 : (written & (written - 1)) != 0;
    if (mixed || units & ~(seconds | bytes))
        return pm_fail(error, PM_NOWHERE,
                       "cost '%s' mixes units; multiply each term by flops, divides, bytes, cycles "
                       "or a time, as in 2*i*flops + 40*ns",
                       formula->text);
    if (!program->formula.has_units)
        program->parts = written ? written : 1U << PM_PART_CYCLES;
    return true;
}

static bool is_digit(char letter)
{
    return letter == '.' || (letter >= '0' && letter <= '9');
}

/* Of the name or number that `text` starts with, or else 1. */
static size_t word_length(const char *text)
{
    static const char *const ends = " \t\r\n+-*/%^<>=!&|?:,()";
    size_t length = strcspn(text, ends);
    if (length > 0 && is_digit(*text) && strchr("eE", text[length - 1]) &&
        (text[length] == '+' || text[length] == '-') && is_digit(text[length - 2]))
        length += 1 + strcspn(text + length + 1, ends); /* the sign of an exponent */
    return length > 0 ? length : 1;
}

/* Turns 5ns into (2*5ns). A cost whose every term has one unit then doubles. */
static bool compile_doubled(struct pm_cost_formula *cost, struct pm_arena *arena,
                            struct pm_error *error)
{
    const char *text = cost->formula.text;
    char *doubled = pm_arena_alloc(arena, 3 * strlen(text) + 1, 1), *end = doubled;
    if (!doubled)
        return pm_fail_memory(error);
    for (size_t length; *text; text += length) {
        length = word_length(text);
        bool has_unit = is_digit(*text) && !is_digit(text[length - 1]);
        end = stpcpy(end, has_unit ? "(2*" : "");
        memcpy(end, text, length);
        end = stpcpy(end + length, has_unit ? ")" : "");
    }
    if (!pm_formula_compile(doubled, "cost", PM_NOWHERE, arena, &cost->doubled, error))
        return false;
    if (cost->doubled.name_count != cost->formula.name_count) /* B/cycle came apart */
        return pm_fail(error, PM_NOWHERE, "cost '%s' holds a rate; give bytes, cycles or a time",
                       cost->formula.text);
    return true;
}

bool pm_cost_formula_compile(const struct pm_workload *workload, struct pm_arena *arena,
                             struct pm_parallel_program *program, struct pm_error *error)
{
    struct pm_cost_formula *cost = &program->formula;
    const char *text = workload->values[PM_PARALLEL_COST].text;
    if (!pm_formula_compile(text, "cost", PM_NOWHERE, arena, &cost->formula, error))
        return false;
    if (cost->formula.name_count > PM_MAX_COST_NAMES)
        return pm_fail(error, PM_NOWHERE, "cost uses %zu names; the limit is %d",
                       cost->formula.name_count, PM_MAX_COST_NAMES);
    cost->index_slot = cost->formula.name_count;
    for (size_t slot = 0; slot < cost->formula.name_count; slot++) {
        const char *name = cost->formula.names[slot];
        cost->slots[slot].unit = pm_part_unit_find(name);
        if (cost->slots[slot].unit) {
            program->parts |= 1U << cost->slots[slot].unit->part;
            cost->has_units = true;
        } else if (is_index(name) && cost->index_slot == cost->formula.name_count) {
            cost->index_slot = slot;
        } else if (!find_parameter(workload, name, &cost->slots[slot].parameter, error)) {
            return false;
        }
    }
    bool written = cost->formula.units || cost->formula.in_cycles;
    return find_written_part(program, error) && (!written || compile_doubled(cost, arena, error));
}

/* The formula's value when one of each part counts as its weight. */
static void evaluate(const struct pm_workload *workload, const struct pm_formula *formula,
                     const struct pm_parts *weights, uint64_t first, size_t count, double *values)
{
    const struct pm_parallel_program *program = workload->program;
    const struct pm_cost_formula *cost = &program->formula;
    double slots[PM_MAX_COST_NAMES];
    for (size_t slot = 0; slot < cost->formula.name_count; slot++) {
        const struct pm_part_unit *unit = cost->slots[slot].unit;
        slots[slot] = unit ? unit->scale * weights->of[unit->part]
                           : pm_number(workload, cost->slots[slot].parameter);
    }
    pm_formula_values(formula, slots, cost->index_slot, (double)first, count, values);
}

bool pm_cost_formula_values(const struct pm_workload *workload, enum pm_part part, uint64_t first,
                            size_t count, double *values, struct pm_error *error)
{
    const struct pm_parallel_program *program = workload->program;
    struct pm_parts weights = {};
    weights.of[part] = 1;
    evaluate(workload, &program->formula.formula, &weights, first, count, values);
    for (size_t at = 0; at < count; at++)
        if (!(values[at] >= 0 && values[at] <= PM_MAX_COST))
            return pm_fail(error, PM_NOWHERE, "cost '%s' is %g %s at i = %" PRIu64 "; %s",
                           workload->values[PM_PARALLEL_COST].text, values[at], pm_part_name(part),
                           first + at,
                           values[at] < 0 ? "a cost cannot be negative"
                                          : "a cost must be a number of at most 1e18");
    return true;
}

static bool is_linear_at(const struct pm_workload *workload, uint64_t index)
{
    const struct pm_parallel_program *program = workload->program;
    const struct pm_cost_formula *cost = &program->formula;
    struct pm_parts all = {};
    double sum = 0, value;
    for (unsigned part = 0; part < PM_USER_PARTS; part++) {
        struct pm_parts one = {};
        one.of[part] = 1;
        all.of[part] = part + 2;
        evaluate(workload, &cost->formula, &one, index, 1, &value);
        sum += all.of[part] * value;
    }
    evaluate(workload, &cost->formula, &all, index, 1, &value);
    if (cost->doubled.text) {
        sum = 2 * value;
        evaluate(workload, &cost->doubled, &all, index, 1, &value);
    }
    return !isfinite(value) || fabs(value - sum) <= 1e-9 * fabs(value);
}

bool pm_cost_formula_check(const struct pm_workload *workload, uint64_t count,
                           struct pm_error *error)
{
    const struct pm_parallel_program *program = workload->program;
    bool has_units = program->formula.has_units || program->formula.doubled.text;
    for (uint64_t step = 0; has_units && step <= 7; step++)
        if (!is_linear_at(workload, (count - 1) * step / 7))
            return pm_fail(error, PM_NOWHERE,
                           "cost '%s' has a term without a unit, or with more than one; multiply "
                           "each by one, as in 2*i*flops + 8*i*bytes + 40*cycles",
                           program->formula.formula.text);
    return true;
}

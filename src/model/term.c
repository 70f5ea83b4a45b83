#include "model/term.h"

#include "base/name.h"
#include "model/knob.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMES = 64 };

struct reading {
    const struct pm_machine *machine;
    const struct pm_prediction *prediction;
    const char *item;
};

static double seconds(struct reading at)
{
    return at.prediction->seconds;
}

static double ceiling_seconds(struct reading at)
{
    return at.prediction->ceiling_seconds;
}

static double gflops(struct reading at)
{
    return pm_gflops(at.prediction->flops, at.prediction->seconds);
}

static double ceiling_gflops(struct reading at)
{
    return pm_gflops(at.prediction->flops, at.prediction->ceiling_seconds);
}

static double peak_gflops(struct reading at)
{
    return at.prediction->peak_flops_per_s / 1e9;
}

static double phase_seconds(struct reading at)
{
    for (unsigned i = 0; i < at.prediction->phase_count; i++)
        if (pm_name_equal(at.prediction->phases[i].name, at.item))
            return at.prediction->phases[i].seconds;
    return NAN;
}

static double traffic_bytes(struct reading at)
{
    for (unsigned level = 1; level <= at.machine->cache_count; level++)
        if (pm_name_equal(pm_level_name(at.machine, level), at.item))
            return round(at.prediction->traffic[level].bytes);
    return NAN;
}

static double fact(struct reading at)
{
    for (unsigned i = 0; i < at.prediction->fact_count; i++)
        if (pm_name_equal(at.prediction->facts[i].key, at.item))
            return at.prediction->facts[i].number;
    return NAN;
}

/* A name is the prefix, an item and the suffix; without a suffix there is no item. */
static const struct pm_result_row {
    const char *prefix, *suffix;
    double (*read)(struct reading at);
} results[] = {
    { "seconds", nullptr, seconds },         { "ceiling_seconds", nullptr, ceiling_seconds },
    { "gflops", nullptr, gflops },           { "ceiling_gflops", nullptr, ceiling_gflops },
    { "peak_gflops", nullptr, peak_gflops }, { "phases.", ".seconds", phase_seconds },
    { "traffic.", ".bytes", traffic_bytes }, { "", "", fact },
};

static bool match(const struct pm_result_row *row, struct pm_arena *arena, struct pm_term *term)
{
    const char *rest = pm_name_after(term->name, row->prefix);
    term->result = row;
    if (!rest || !row->suffix)
        return rest && !*rest;
    size_t length = strlen(rest), tail = strlen(row->suffix);
    term->item = length > tail && pm_name_equal(rest + length - tail, row->suffix)
                     ? pm_arena_copy(arena, rest, length - tail)
                     : nullptr;
    return term->item;
}

bool pm_term_find(const struct pm_scenario *scenario, const struct pm_prediction *sample,
                  const char *name, struct pm_arena *arena, struct pm_term *term,
                  struct pm_error *error)
{
    *term = (struct pm_term){ .name = name };
    if (pm_knob_look_up(scenario, name, &term->knob))
        return true;
    for (size_t i = 0; sample && i < PM_COUNT(results); i++)
        if (match(&results[i], arena, term) && !isnan(pm_term_value(term, scenario, sample).number))
            return true;
    pm_knob_refuse(scenario, name, PM_NOWHERE, error);
    if (sample && !pm_is_machine_name(name))
        pm_fail(error, PM_NOWHERE,
                "%s. Results go by their columns in 'predict --format csv', such as gflops",
                error->message);
    return false;
}

struct pm_value pm_term_value(const struct pm_term *term, const struct pm_scenario *scenario,
                              const struct pm_prediction *prediction)
{
    if (term->result)
        return (struct pm_value){ .number = term->result->read((struct reading){
                                      &scenario->node.host, prediction, term->item }) };
    if (prediction && term->knob.target == PM_KNOB_PARAMETER)
        return prediction->workload.values[term->knob.parameter];
    return pm_knob_get(scenario, term->knob);
}

bool pm_rule_compile(const struct pm_scenario *scenario, const struct pm_prediction *sample,
                     const char *text, const char *what, struct pm_arena *arena,
                     struct pm_rule *rule, struct pm_error *error)
{
    if (!pm_formula_compile(text, what, PM_NOWHERE, arena, &rule->formula, error))
        return false;
    if (rule->formula.name_count > MOST_NAMES)
        return pm_fail(error, PM_NOWHERE, "%s has more than %d names", what, MOST_NAMES);
    rule->terms = pm_arena_alloc(arena, rule->formula.name_count + 1, sizeof *rule->terms);
    if (!rule->terms)
        return pm_fail_memory(error);
    for (size_t i = 0; i < rule->formula.name_count; i++) {
        struct pm_term *term = &rule->terms[i];
        if (!pm_term_find(scenario, sample, rule->formula.names[i], arena, term, error))
            return pm_fail(error, PM_NOWHERE, "in %s: %s", what, error->message);
        if (!term->result && term->knob.field->type == PM_FIELD_TEXT)
            return pm_fail(error, PM_NOWHERE, "in %s: %s is text, not a number", what, term->name);
    }
    return true;
}

double pm_term_in_unit(const struct pm_term *term, struct pm_value value, bool in_cycles,
                       const struct pm_node *node)
{
    const char *zero = term->result ? nullptr : term->knob.field->zero;
    if (zero && value.number == 0 && !pm_name_after(zero, "none"))
        return NAN; /* "auto", "full" and their like stand for no number */
    if (term->result || value.in_cycles == in_cycles)
        return value.number;
    double clock_hz =
        term->knob.target == PM_KNOB_COPROCESSOR ? node->coprocessor.clock_hz : node->host.clock_hz;
    double cycles_per_unit = in_cycles ? clock_hz : 1 / clock_hz;
    if (term->knob.field->unit == PM_UNIT_DURATION)
        return value.number * cycles_per_unit;
    return term->knob.field->unit == PM_UNIT_RATE ? value.number / cycles_per_unit : value.number;
}

double pm_rule_value(const struct pm_rule *rule, bool in_cycles, const struct pm_scenario *scenario,
                     const struct pm_prediction *prediction)
{
    double slots[MOST_NAMES];
    for (size_t i = 0; i < rule->formula.name_count; i++)
        slots[i] =
            pm_term_in_unit(&rule->terms[i], pm_term_value(&rule->terms[i], scenario, prediction),
                            in_cycles, &scenario->node);
    return pm_formula_value(&rule->formula, slots);
}

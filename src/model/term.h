/* A quantity that a study reads at each point: a parameter, a figure of the machine, or a result
 * under its name in the CSV of `predict`. */
#pragma once

#include "model/scenario.h"
#include "syntax/formula.h"

struct pm_term {
    const char *name;
    const struct pm_result_row *result; /* nullptr for a knob */
    const char *item;                   /* the fact, phase or level that a result is about */
    struct pm_knob knob;
};

/* `sample` is any prediction of the scenario, to tell which results there are; with nullptr only
 * knobs are found. */
bool pm_term_find(const struct pm_scenario *scenario, const struct pm_prediction *sample,
                  const char *name, struct pm_arena *arena, struct pm_term *term,
                  struct pm_error *error);

/* With a prediction, a parameter has its derived value. The number is NAN if there is none. */
struct pm_value pm_term_value(const struct pm_term *term, const struct pm_scenario *scenario,
                              const struct pm_prediction *prediction);

/* The number of a term's value, with a time or a rate in cycles if `in_cycles`, or else in seconds.
 * NAN for a word such as "auto". */
double pm_term_in_unit(const struct pm_term *term, struct pm_value value, bool in_cycles,
                       const struct pm_node *node);

/* A formula over terms. */
struct pm_rule {
    struct pm_formula formula;
    struct pm_term *terms;
};

bool pm_rule_compile(const struct pm_scenario *scenario, const struct pm_prediction *sample,
                     const char *text, const char *what, struct pm_arena *arena,
                     struct pm_rule *rule, struct pm_error *error);

/* The terms enter as pm_term_in_unit gives them. */
double pm_rule_value(const struct pm_rule *rule, bool in_cycles, const struct pm_scenario *scenario,
                     const struct pm_prediction *prediction);

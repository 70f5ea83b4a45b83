#include "study/sensitivity.h"

#include "study/change.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <math.h>

enum { MOST_DOUBLINGS = 16, MOST_STEPS = 100 };
static const double precision = 1e-5;

struct solving {
    const struct pm_scenario *scenario;
    struct pm_break_even *question;
    struct pm_knob knob;
    struct pm_prediction prediction;
    struct pm_value value;
};

static double goal_seconds(const struct solving *solving)
{
    const struct pm_break_even *question = solving->question;
    return question->goal_seconds *
           (question->goal_flops > 0 ? solving->prediction.flops / question->goal_flops : 1);
}

/* The time over the goal, less 1; NAN for a value that is impossible. */
static double excess(double number, void *context)
{
    struct solving *solving = context;
    struct pm_scenario changed = *solving->scenario;
    struct pm_error ignored;
    solving->value = solving->question->from;
    solving->value.number = solving->knob.field->type == PM_FIELD_INTEGER ? round(number) : number;
    if (!pm_field_check(solving->knob.field, solving->value, PM_NOWHERE, &ignored))
        return NAN;
    pm_knob_move(&changed, solving->knob, solving->value);
    return pm_scenario_predict(&changed, nullptr, &solving->prediction, &ignored)
               ? solving->prediction.seconds / goal_seconds(solving) - 1
               : NAN;
}

/* Only the sign is used, as the time has steps. An impossible value misses the goal. */
static double side(double number, void *context)
{
    return excess(number, context) <= 0 ? -1 : 1;
}

static void settle(struct solving *solving, double number)
{
    excess(number, solving);
    solving->question->value = solving->value;
    solving->question->seconds = solving->prediction.seconds;
    solving->question->allowed_seconds = goal_seconds(solving);
    solving->question->bottleneck =
        pm_bottleneck_name(&solving->scenario->node.host, solving->prediction.bottleneck);
}

static bool bisect(struct solving *solving, double low, double high, struct pm_error *error)
{
    gsl_function function = { side, solving };
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_bisection);
    if (!solver)
        return pm_fail_memory(error);
    int status = gsl_root_fsolver_set(solver, &function, low, high);
    for (int step = 0; status == GSL_SUCCESS && step < MOST_STEPS &&
                       gsl_root_test_interval(low, high, 0, precision) == GSL_CONTINUE;
         step++) {
        status = gsl_root_fsolver_iterate(solver);
        low = gsl_root_fsolver_x_lower(solver);
        high = gsl_root_fsolver_x_upper(solver);
    }
    gsl_root_fsolver_free(solver);
    struct pm_break_even *question = solving->question;
    question->found = true;
    question->is_least = side(low, solving) > 0;
    settle(solving, question->is_least ? high : low);
    if (!isnan(excess(question->is_least ? low : high, solving)))
        question->bottleneck =
            pm_bottleneck_name(&solving->scenario->node.host, solving->prediction.bottleneck);
    return true;
}

bool pm_break_even_solve(const struct pm_scenario *scenario, struct pm_break_even *question,
                         struct pm_error *error)
{
    struct solving solving = { .scenario = scenario, .question = question };
    if (!pm_knob_find(scenario, question->name, PM_NOWHERE, &solving.knob, error) ||
        !pm_scenario_predict(scenario, nullptr, &solving.prediction, error))
        return false;
    question->field = solving.knob.field;
    question->from = solving.knob.target == PM_KNOB_PARAMETER
                         ? solving.prediction.workload.values[solving.knob.parameter]
                         : pm_knob_get(scenario, solving.knob);
    question->from.given = true;
    question->found = false;
    double start = question->from.number;
    if (!pm_field_is_numeric(question->field) || start <= 0)
        return pm_fail(
            error, PM_NOWHERE,
            "%s is not a number above zero, so it has no break-even; set it to one with -D",
            question->name);
    /* Steps outwards on both sides, and remembers the value that came nearest to crossing. */
    double here = excess(start, &solving), nearest = start, least_gap = fabs(here);
    for (int step = 0; step < 2 * MOST_DOUBLINGS; step++) {
        double factor = step % 2 ? 2 : 0.5, inner = start * pow(factor, floor(step / 2.0));
        double outer = fmin(fmax(inner * factor, question->field->least), question->field->most),
               there = excess(outer, &solving);
        if (!isnan(there) && (there <= 0) != (here <= 0))
            return bisect(&solving, fmin(inner, outer), fmax(inner, outer), error);
        if (fabs(there) < least_gap) {
            least_gap = fabs(there);
            nearest = outer;
        }
    }
    settle(&solving, nearest);
    return true;
}

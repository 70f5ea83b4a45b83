#include "cache/trace.h"
#include "cli/command.h"
#include "report/json.h"
#include "report/prediction.h"
#include "report/study.h"

#include <string.h>

static const struct pm_option options[] = {
    { "sensitivity", nullptr, "rank the machine's figures by what a change in each would gain" },
    { "factor", "F", "the change that --sensitivity tries, both ways (2)" },
    { "break-even", "NAME",
      "find how far this figure or parameter can move before the goal is missed; may be repeated" },
    { "within", "SHARE", "the goal is to stay within this share of the present rate (5%)" },
    { "goal", "TIME|RATE", "or the goal is this time or rate, such as 2s or 900GFLOP/s" },
    {},
};

static bool read_goal(const struct pm_arguments *arguments, const struct pm_prediction *prediction,
                      struct pm_break_even *question, struct pm_error *error)
{
    static const struct pm_field within = { "within", PM_FIELD_NUMBER, PM_UNIT_NONE,
                                            0,        0.999,           .initial = "5%" };
    static const struct pm_field time = { "goal", PM_FIELD_NUMBER, PM_UNIT_DURATION, .least = 1e-12,
                                          .most = 1e12 };
    static const struct pm_field rate = { "goal", PM_FIELD_NUMBER, PM_UNIT_FLOPS, .least = 1,
                                          .most = 1e21 };
    const char *goal = pm_option_text(arguments, "goal");
    bool is_rate = goal && strcasestr(goal, "flop");
    const struct pm_field *field = is_rate ? &rate : &time;
    struct pm_value value;
    if (goal && pm_option_text(arguments, "within"))
        return pm_fail(error, PM_NOWHERE, "--goal and --within both set the goal; keep one");
    if (!pm_option_value(arguments, goal ? field : &within, &value, error))
        return false;
    if (value.in_cycles || (is_rate && prediction->flops == 0))
        return pm_fail(error, PM_NOWHERE, "--goal is '%s'; for %s give a time in seconds", goal,
                       prediction->workload.name);
    if (!goal)
        question->goal_seconds = prediction->seconds / (1 - value.number);
    else
        question->goal_seconds = is_rate ? prediction->flops / value.number : value.number;
    question->goal_flops = goal && !is_rate ? 0 : prediction->flops;
    return true;
}

static bool add_break_evens(const struct pm_arguments *arguments,
                            const struct pm_scenario *scenario,
                            const struct pm_prediction *prediction, json_t *document,
                            struct pm_error *error)
{
    struct pm_list names = pm_option_list(arguments, "break-even");
    if (!names.count && (pm_option_text(arguments, "goal") || pm_option_text(arguments, "within")))
        return pm_fail(error, PM_NOWHERE,
                       "there is a goal, and nothing to solve for; add --break-even NAME");
    for (size_t i = 0; i < names.count; i++) {
        struct pm_break_even question = { .name = names.items[i] };
        if (!read_goal(arguments, prediction, &question, error) ||
            !pm_break_even_solve(scenario, &question, error))
            return false;
        pm_json_add_break_even(document, &question);
    }
    return true;
}

static bool add_sensitivity(const struct pm_arguments *arguments,
                            const struct pm_scenario *scenario, json_t *document,
                            struct pm_error *error)
{
    static const struct pm_field field = { "factor", PM_FIELD_NUMBER, PM_UNIT_NONE, 1.001,
                                           1000,     .initial = "2" };
    struct pm_value factor;
    struct pm_sensitivity sensitivity;
    if (!pm_option_value(arguments, &field, &factor, error))
        return false;
    if (!factor.given && !pm_option_text(arguments, "sensitivity"))
        return true;
    if (!pm_sensitivity_rank(scenario, factor.number, arguments->progress, arguments->arena,
                             &sensitivity, error))
        return false;
    pm_json_add_sensitivity(document, &sensitivity);
    return true;
}

static void print(FILE *stream, const json_t *document)
{
    struct pm_page page = { stream, false };
    pm_page_answer(page, document);
    pm_page_sensitivity(page, document);
    pm_page_phases(page, document);
    pm_page_data(page, document);
    pm_page_reasons(page, document);
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    struct pm_scenario scenario;
    struct pm_prediction prediction;
    const char **operands = arguments->operands.items;
    if (!pm_cli_load(arguments, operands[0], operands[1], true, &scenario, error) ||
        !pm_scenario_predict(&scenario, arguments->arena, &prediction, error))
        return false;
    if (scenario.workload.kind == &pm_kind_trace &&
        (pm_option_text(arguments, "sensitivity") || pm_option_text(arguments, "factor") ||
         pm_option_text(arguments, "break-even")))
        return pm_fail(error, PM_NOWHERE,
                       "a trace is read once; to vary the machine under it, use 'perfmodel sweep'");
    json_t *document = pm_json_prediction(&scenario.node, &prediction);
    if (add_sensitivity(arguments, &scenario, document, error) &&
        add_break_evens(arguments, &scenario, &prediction, document, error))
        return pm_cli_emit(arguments, document, (struct pm_view){ .text = print }, error);
    json_decref(document);
    return false;
}

const struct pm_command pm_command_predict = {
    .name = "predict",
    .operands = "MACHINE MODEL",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "The time, the ceiling, the bottleneck, and why",
    .details = "MACHINE is a path, a shipped name, or 'host' for this computer. MODEL is a path, a "
               "shipped name, a C file that holds a loop nest, or a trace. "
               "'perfmodel list MODEL' and 'perfmodel list MACHINE' show what -D can set. The "
               "charts are roofline, timeline, phases and sensitivity.",
    .examples =
        "perfmodel predict phi7110 dgemm\n"
        "perfmodel predict xeon-e5-2690 dgemm -D m=64 -D threads=8 --format json\n"
        "perfmodel predict phi7110 dgemm -D machine.L2.size=1MiB --plot roofline.svg\n"
        "perfmodel predict phi7110 dgemm --sensitivity --break-even machine.memory.bandwidth",
    .takes = PM_TAKES_SET | PM_TAKES_NEST | PM_TAKES_FORMAT | PM_TAKES_PLOT,
    .options = options,
    .run = run,
};

#include "base/output.h"
#include "cache/trace.h"
#include "cli/command.h"
#include "draw/draw.h"
#include "native/validate/page.h"
#include "native/validate/validate.h"
#include "report/html.h"
#include "report/json.h"
#include "report/prediction.h"
#include "report/study.h"
#include "report/sweep/stream.h"

static const struct pm_option options[] = {
    { "validate", nullptr, "run the model on this computer too, at each point of --vary" },
    { "library", "LIB", "validate this BLAS library" },
    { "measured", "FILE", "validate against the times in this CSV file" },
    {},
};

struct reporting {
    struct pm_arguments *arguments;
    struct pm_scenario scenario;
    struct pm_page page;
    json_t *prediction, *validation, *sweep;
    struct pm_error *error;
};

/* A trace is left without a sensitivity, which would read it again for every figure. */
static bool predict(struct reporting *reporting)
{
    struct pm_arguments *arguments = reporting->arguments;
    const struct pm_scenario *scenario = &reporting->scenario;
    struct pm_prediction prediction;
    struct pm_sensitivity sensitivity;
    if (!pm_scenario_predict(scenario, arguments->arena, &prediction, reporting->error))
        return false;
    reporting->prediction = pm_json_prediction(&scenario->node, &prediction);
    if (scenario->workload.kind == &pm_kind_trace)
        return true;
    if (!pm_sensitivity_rank(scenario, 2, arguments->progress, arguments->arena, &sensitivity,
                             reporting->error))
        return false;
    pm_json_add_sensitivity(reporting->prediction, &sensitivity);
    return true;
}

static bool sweep(struct reporting *reporting)
{
    struct pm_arguments *arguments = reporting->arguments;
    struct pm_sweep_request request = {
        &reporting->scenario, 1, { arguments->varied.count, arguments->varied.items }, .shards = 1
    };
    if (arguments->varied.count && reporting->scenario.workload.kind == &pm_kind_trace)
        return pm_fail(reporting->error, PM_NOWHERE,
                       "a trace is read once; to vary the machine under it, use 'perfmodel sweep'");
    struct pm_sweep plan;
    struct pm_sample sample;
    struct pm_sweep_output output = { .sample = &sample, .progress = arguments->progress };
    return !arguments->varied.count ||
           (pm_sweep_plan(&request, arguments->arena, &plan, reporting->error) &&
            pm_sample_plan(&plan, nullptr, arguments->arena, &sample, reporting->error) &&
            pm_sweep_write(&plan, &output, &reporting->sweep, reporting->error));
}

static bool validate(struct reporting *reporting)
{
    struct pm_arguments *arguments = reporting->arguments;
    struct pm_validation validation = { .run.library = pm_option_text(arguments, "library"),
                                        .progress = arguments->progress };
    const char *measured = pm_option_text(arguments, "measured");
    struct pm_grid grid;
    if (measured)
        return pm_validate_measured(&reporting->scenario, measured, &validation,
                                    &reporting->validation, reporting->error);
    if (!validation.run.library && !pm_option_text(arguments, "validate"))
        return true;
    return pm_grid_parse(&reporting->scenario, arguments->varied.items, arguments->varied.count,
                         PM_MAX_CASES, arguments->arena, &grid, reporting->error) &&
           pm_validate_grid(&reporting->scenario, &grid, &validation, &reporting->validation,
                            reporting->error);
}

static bool write_prediction(const struct reporting *reporting)
{
    struct pm_page page = reporting->page;
    const json_t *document = reporting->prediction;
    const char *placement = nullptr;
    pm_page_answer(page, document);
    pm_page_phases(page, document);
    if (!pm_html_chart(page, document, "timeline",
                       "Each thread from its first iteration to its last.", reporting->error) ||
        !pm_draw_inline_svg(document, reporting->arguments->arena, &placement, reporting->error))
        return false;
    pm_page_heading(page, "Where the data and the work are");
    pm_html_picture(page, placement, "The bottleneck is marked.");
    pm_page_data(page, document);
    if (!pm_html_chart(page, document, "roofline",
                       "A point near its own level's roof is limited by that level.",
                       reporting->error))
        return false;
    pm_page_sensitivity(page, document);
    return pm_html_chart(page, document, "sensitivity",
                         "The figures whose change gains most come first.", reporting->error);
}

static bool write_studies(const struct reporting *reporting)
{
    struct pm_page page = reporting->page;
    const json_t *findings = json_object_get(reporting->sweep, "findings");
    if (reporting->sweep)
        pm_page_heading(page, "What if");
    for (size_t i = 0; i < json_array_size(findings); i++)
        pm_page_paragraph(page, "%s", json_string_value(json_array_get(findings, i)));
    if (!pm_html_chart(page, reporting->sweep, nullptr, "The prediction at each point.",
                       reporting->error))
        return false;
    if (!reporting->validation)
        return true;
    pm_page_heading(page, "Validation");
    pm_page_validation(page, reporting->validation);
    return pm_html_chart(page, reporting->validation, nullptr,
                         "The bars are the noise of the measurement.", reporting->error);
}

static bool write_page(const struct reporting *reporting)
{
    struct pm_page page = reporting->page;
    pm_html_begin(page, reporting->prediction);
    if (!write_prediction(reporting) || !write_studies(reporting))
        return false;
    json_t *figures = pm_json_figures(&reporting->scenario.node);
    pm_page_reasons(page, reporting->prediction);
    pm_html_machine(page, figures);
    pm_html_command(page, reporting->arguments->words.items, reporting->arguments->words.count);
    pm_html_end(page);
    json_decref(figures);
    return true;
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    struct reporting reporting = { .arguments = arguments, .error = error };
    struct pm_output output;
    if (!arguments->output)
        return pm_fail(error, PM_NOWHERE,
                       "the report needs a file; add -o FILE.html, or -o - for standard output");
    if (!pm_cli_load(arguments, arguments->operands.items[0], arguments->operands.items[1], true,
                     &reporting.scenario, error) ||
        !pm_output_open(&output, arguments->output, error))
        return false;
    reporting.page = (struct pm_page){ output.stream, true };
    bool done =
        predict(&reporting) && sweep(&reporting) && validate(&reporting) && write_page(&reporting);
    done = pm_output_close(&output, done, error) &&
           (!reporting.validation || pm_validate_passed(reporting.validation, error));
    json_decref(reporting.prediction);
    json_decref(reporting.validation);
    json_decref(reporting.sweep);
    return done;
}

const struct pm_command pm_command_report = {
    .name = "report",
    .operands = "MACHINE MODEL",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "All of it in one HTML file",
    .details = "The answer, the phases, the placement graph, charts, the sensitivity, the "
               "machine's figures with their sources, and the command that makes it again. "
               "--vary adds a sweep. The file needs no other, and runs no script.",
    .examples = "perfmodel report phi7110 dgemm -o phi.html\n"
                "perfmodel report xeon-e5-2690 dgemm --vary m=8:512:x2 -o skinny.html",
    .takes = PM_TAKES_SET | PM_TAKES_NEST | PM_TAKES_VARY,
    .options = options,
    .run = run,
};

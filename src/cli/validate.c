#include "native/validate/validate.h"
#include "base/output.h"
#include "cli/host.h"
#include "native/library/emit.h"
#include "native/validate/page.h"
#include "report/json.h"

#include <string.h>

static const struct pm_field tolerance_field = { "tolerance", PM_FIELD_NUMBER, PM_UNIT_NONE,
                                                 .least = 0, .most = 1e6 };
static const struct pm_field efficiency_field = { "min-efficiency", PM_FIELD_NUMBER, PM_UNIT_NONE,
                                                  .least = 0, .most = 1 };
static const struct pm_field time_field = { "time", PM_FIELD_NUMBER, PM_UNIT_DURATION,
                                            .least = 1e-3, .most = 3600 };

static bool check_exclusive(const struct pm_arguments *arguments, struct pm_error *error)
{
    static const char *const names[] = { "library", "kernel", "measured" };
    const char *first = nullptr;
    for (size_t i = 0; i < PM_COUNT(names); i++) {
        if (!pm_option_text(arguments, names[i]))
            continue;
        if (first)
            return pm_fail(error, PM_NOWHERE, "--%s and --%s exclude each other; give one", first,
                           names[i]);
        first = names[i];
    }
    if (pm_option_text(arguments, "emit") && first && first != names[0])
        return pm_fail(error, PM_NOWHERE, "--emit and --%s exclude each other; give one", first);
    if (pm_option_text(arguments, "measured") && arguments->varied.count > 0)
        return pm_fail(error, PM_NOWHERE,
                       "--measured takes its cases from the file's columns; leave out --vary");
    return true;
}

static bool read_options(const struct pm_arguments *arguments, struct pm_validation *validation,
                         struct pm_error *error)
{
    struct pm_value tolerance = {}, efficiency = {}, time = {};
    if (!check_exclusive(arguments, error) ||
        !pm_option_value(arguments, &tolerance_field, &tolerance, error) ||
        !pm_option_value(arguments, &efficiency_field, &efficiency, error) ||
        !pm_option_value(arguments, &time_field, &time, error))
        return false;
    if (time.in_cycles)
        return pm_fail(error, PM_NOWHERE, "--time is in cycles; write it like 200ms");
    if (tolerance.number > 1 && !strchr(pm_option_text(arguments, "tolerance"), '%'))
        pm_cli_say(arguments,
                   "warning: --tolerance %g allows an error of %g%%; write %g%% if you mean that",
                   tolerance.number, 100 * tolerance.number, tolerance.number);
    bool exact = pm_option_text(arguments, "tolerance") && tolerance.number == 0;
    *validation = (struct pm_validation){
        .run = { .library = pm_option_text(arguments, "library"),
                 .kernel = pm_option_text(arguments, "kernel"),
                 .compiler = pm_option_text(arguments, "cc"),
                 .flags = pm_option_text(arguments, "cflags") },
        .tolerance = exact ? 1e-12 : tolerance.number,
        .min_efficiency = efficiency.number,
        .case_seconds = time.number,
        .reclock = pm_option_text(arguments, "reclock") != nullptr,
        .progress = arguments->progress,
    };
    return true;
}

static bool emit_driver(const struct pm_arguments *arguments, const struct pm_scenario *scenario,
                        const struct pm_grid *grid, const char *path, struct pm_error *error)
{
    struct pm_output output;
    if (!pm_output_open(&output, path, error) ||
        !pm_output_close(&output,
                         pm_emit_driver(scenario, grid, pm_option_text(arguments, "library"),
                                        output.stream, error),
                         error))
        return false;
    pm_cli_say(
        arguments,
        "wrote %s; build and run it as its first lines say, then give its output to --measured",
        path);
    return true;
}

static void print(FILE *stream, const json_t *document)
{
    struct pm_page page = { .stream = stream };
    pm_page_title(page, "%s on %s, predicted and measured", pm_json_get_text(document, "model"),
                  pm_json_get_text(document, "machine"));
    pm_page_validation(page, document);
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    struct pm_validation validation;
    struct pm_scenario scenario;
    struct pm_grid grid;
    const char **operands = arguments->operands.items;
    if (!read_options(arguments, &validation, error) ||
        !pm_cli_load(arguments, operands[0], operands[1], false, &scenario, error) ||
        !pm_grid_parse(&scenario, arguments->varied.items, arguments->varied.count, PM_MAX_CASES,
                       arguments->arena, &grid, error))
        return false;
    const char *driver = pm_option_text(arguments, "emit"),
               *measured = pm_option_text(arguments, "measured");
    if (driver)
        return emit_driver(arguments, &scenario, &grid, driver, error);
    json_t *document = nullptr;
    if (!pm_cli_check_outputs(arguments, error) ||
        !(measured ? pm_validate_measured(&scenario, measured, &validation, &document, error)
                   : pm_validate_grid(&scenario, &grid, &validation, &document, error)))
        return false;
    bool passed = pm_cli_emit(arguments, json_incref(document),
                              (struct pm_view){ .text = print, .rows = "cases" }, error) &&
                  pm_validate_passed(document, error);
    json_decref(document);
    return passed;
}

static const struct pm_option options[] = {
    { "library", "LIB", "time this BLAS, a shared object, in place of the native kernel" },
    { "kernel", "LIB:SYMBOL", "time this GEMM micro-kernel alone, with mr, nr and kc" },
    { "measured", "FILE.csv", "run nothing: take parameters, and seconds or gflops, from a file" },
    { "emit", "FILE.c", "run nothing: write a C program that prints such a file" },
    { "tolerance", "F", "fail if an error is above this, such as 0.1 or 10%" },
    { "min-efficiency", "F", "fail if a case reaches less than this share of its ceiling" },
    { "time", "DURATION", "time to spend on each case, such as 50ms (by default 0.1 to 1.5 s)" },
    { "reclock", nullptr, "predict at the clock that runs beside each case, and not the file's" },
    { "cc", "COMPILER", "compile a loop nest with this compiler" },
    { "cflags", "FLAGS", "compile a loop nest with these flags" },
    {},
};

const struct pm_command pm_command_validate = {
    .name = "validate",
    .operands = "MACHINE MODEL",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Run natively and compare with the prediction",
    .details =
        "Checks each case's result, times the cases in interleaved rounds, and gives each a "
        "verdict: ok, mispredicted, slow, above-ceiling, wrong-result or noisy. The error is "
        "predicted / measured - 1, and the efficiency is ceiling / measured.\n\n"
        "The exit status is 1 for slow, above-ceiling and wrong-result, and for mispredicted if "
        "--tolerance was given. Otherwise it is 3 if a case was too noisy to judge.",
    .examples = "perfmodel validate host dgemm --vary m,n,k=200:2000:300\n"
                "perfmodel validate host dgemm --library libopenblas.so.0 --min-efficiency 80%\n"
                "perfmodel validate phi7110 dgemm --measured runs.csv",
    .takes = PM_TAKES_SET | PM_TAKES_NEST | PM_TAKES_FORMAT | PM_TAKES_VARY | PM_TAKES_PLOT,
    .options = options,
    .run = run,
};

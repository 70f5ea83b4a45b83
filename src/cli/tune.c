#include "base/output.h"
#include "cli/command.h"
#include "report/study.h"

#include <string.h>

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    struct pm_scenario scenario;
    struct pm_tuning tuning;
    const char **operands = arguments->operands.items, *code = nullptr;
    if (!pm_cli_load(arguments, operands[0], operands[1], false, &scenario, error))
        return false;
    const struct pm_kind *kind = scenario.workload.kind;
    bool wants_c = arguments->output && pm_path_ends(arguments->output, ".c");
    if (wants_c && !kind->code)
        return pm_fail(error, PM_NOWHERE, "%s has no C to write; give -o another name",
                       scenario.workload.name);
    if (!pm_tune(&scenario, arguments->progress, arguments->arena, &tuning, error) ||
        (kind->code && !kind->code(&tuning.ranked[0]->workload, arguments->arena, &code, error)))
        return false;
    if (wants_c && code &&
        !pm_output_write(arguments->output, (struct pm_text){ code, strlen(code) }, error))
        return false;
    arguments->output = wants_c ? nullptr : arguments->output;
    return pm_cli_emit(arguments, pm_json_tuning(&scenario.node, &tuning, code),
                       (struct pm_view){ .text = pm_tuning_print }, error);
}

const struct pm_command pm_command_tune = {
    .name = "tune",
    .operands = "MACHINE MODEL",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "The best block sizes, schedule, split or transformation",
    .details = "Searches with the model alone, and shows how flat the optimum is. What you set "
               "with -D stays as it is. "
               "For a loop nest, -o FILE.c writes the winner's C.",
    .examples = "perfmodel tune xeon-e5-2690 dgemm -D threads=8\n"
                "perfmodel tune phi7110 factorization -D n=20000\n"
                "perfmodel tune xeon-e5-2690 transpose -D N=4096 -o tiled.c",
    .takes = PM_TAKES_SET | PM_TAKES_NEST | PM_TAKES_FORMAT,
    .run = run,
};

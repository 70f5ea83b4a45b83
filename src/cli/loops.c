#include "report/loops.h"
#include "base/output.h"
#include "cli/command.h"
#include "loops/program.h"

#include <string.h>

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    struct pm_scenario scenario;
    struct pm_nest nest;
    struct pm_summary summary;
    const char *model = arguments->operands.items[0], *output = arguments->output, *code;
    if (!pm_cli_load(arguments, nullptr, model, false, &scenario, error))
        return false;
    if (!scenario.workload.kind->transformable)
        return pm_fail(
            error, (struct pm_place){ .file = model },
            "this model is not a loop nest; give a .c file, or a model of kind \"nest\"");
    if (!pm_nest_build_symbolic(&scenario.workload, arguments->arena, &nest, error))
        return false;
    /* A loop that races has no C, but its dependences show why. */
    bool written = pm_nest_write(&nest, nullptr, arguments->arena, &code, error);
    if (pm_option_text(arguments, "code") || (output && pm_path_ends(output, ".c")))
        return written && pm_output_write(output, (struct pm_text){ code, strlen(code) }, error);
    return pm_nest_summarise(&nest, arguments->arena, &summary, error) &&
           pm_cli_emit(arguments, pm_json_loops(scenario.workload.name, &nest, &summary, code),
                       (struct pm_view){ pm_text_loops, "dependences" }, error);
}

static const struct pm_option options[] = {
    { "code", nullptr, "write the nest as C, as -o FILE.c does" },
    {},
};

const struct pm_command pm_command_loops = {
    .name = "loops",
    .operands = "MODEL",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Dependences of a loop nest; -o FILE.c writes the transformed nest",
    .details =
        "Prints the nest with a label for each loop, which loops are parallel or "
        "vectorisable, and the flow, anti and output dependences with their distances. Sizes "
        "need no values unless they multiply an index.\n\n"
        "Each --transform applies to the result of the one before: unswitch(i), "
        "interchange(i,j), permute(k,i,j), skew(j,i,1), shift(i,1), reverse(i), "
        "strip-mine(i,64), cycle-shrink(i), tile(i=64,j=64), distribute(i), fuse(i,i.2), "
        "unroll(i,4), unroll-and-jam(i,4), peel(i,1), coalesce(i,j), normalize(i), "
        "parallel(i), serial(i). An illegal one is refused with the dependence that it would "
        "break, and the exit status is 1. Reductions are reordered only with "
        "-D reassociate=yes.",
    .examples = "perfmodel loops relax\n"
                "perfmodel loops relax --transform 'skew(j,i,1)' --transform 'interchange(i,j)' "
                "-o wavefront.c",
    .takes = PM_TAKES_SET | PM_TAKES_NEST | PM_TAKES_FORMAT,
    .options = options,
    .run = run,
};

#include "base/output.h"
#include "cli/command.h"
#include "draw/draw.h"
#include "report/json.h"

#include <string.h>

static bool choose_format(const char *path, const char **format, struct pm_error *error)
{
    static const char *const endings[] = { ".dot", ".svg", ".png", ".pdf" };
    *format = "dot";
    if (!path || strcmp(path, "-") == 0 || pm_path_ends(path, ".gv") ||
        strncmp(path, "/dev/", strlen("/dev/")) == 0)
        return true;
    for (size_t i = 0; i < PM_COUNT(endings); i++)
        if (pm_path_ends(path, endings[i])) {
            *format = endings[i] + 1;
            return true;
        }
    return pm_fail(error, (struct pm_place){ .file = path },
                   "the ending of the name chooses the format; use .dot, .svg, .png or .pdf");
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    struct pm_scenario scenario;
    struct pm_prediction prediction;
    const char **operands = arguments->operands.items, *format = nullptr;
    if (!choose_format(arguments->output, &format, error) ||
        !pm_cli_load(arguments, operands[0], operands[1], true, &scenario, error) ||
        !pm_scenario_predict(&scenario, arguments->arena, &prediction, error))
        return false;
    json_t *document = pm_json_prediction(&scenario.node, &prediction);
    struct pm_text picture;
    bool drawn = pm_draw(document, format, arguments->arena, &picture, error);
    json_decref(document);
    return drawn && pm_output_write(arguments->output, picture, error);
}

const struct pm_command pm_command_graph = {
    .name = "graph",
    .operands = "MACHINE MODEL|TRACE",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Where the data lives, as a picture",
    .details = "Draws the registers, caches, TLBs and memory, with the data in each, the traffic "
               "between them and the bottleneck. For a parallel loop it draws the devices, their "
               "cores and the load of each thread.\n\n"
               "It prints DOT, or with -o writes the format that the file's name ends in: .dot, "
               ".svg, .png or .pdf.",
    .examples = "perfmodel graph phi7110 dgemm -o placement.svg\n"
                "perfmodel graph phi7110 factorization -D schedule=static -o load.png",
    .takes = PM_TAKES_SET | PM_TAKES_NEST,
    .run = run,
};

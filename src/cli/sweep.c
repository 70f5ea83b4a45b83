#include "base/output.h"
#include "cache/trace.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "report/sweep/simulation.h"
#include "report/sweep/stream.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_MACHINES = 64 };

static const struct pm_option options[] = {
    { "tie", "NAME=FORMULA", "set NAME from the other figures at each point" },
    { "cost", "FORMULA", "a price, area or power for each point; gives the Pareto front" },
    { "where", "FORMULA", "a constraint, such as 'cost <= 300'; may be repeated" },
    { "pareto", nullptr, "write the rows of the Pareto front alone" },
    { "columns", "NAMES", "show these too, such as kc,mc or traffic.memory.bytes" },
    { "shard", "I/N", "do part I of N, counted from 1; cat joins the parts' CSV to the whole" },
    { "simulate", nullptr, "run the cache simulator at each point, as is always done for a trace" },
    { "textbook", nullptr, "simulate with the plain rules" },
    {},
};

static bool load(struct pm_arguments *arguments, struct pm_sweep_request *request,
                 struct pm_error *error)
{
    struct pm_list operands = arguments->operands;
    const char *model = operands.items[--operands.count];
    struct pm_list machines = pm_list_split(arguments, operands, true);
    if (machines.count > MOST_MACHINES)
        return pm_fail(error, PM_NOWHERE, "a sweep takes at most %d machines", MOST_MACHINES);
    if (machines.count == 1 && !arguments->varied.count)
        return pm_fail(error, PM_NOWHERE,
                       "nothing varies; add --vary NAME=VALUES, or name several machines");
    struct pm_scenario *scenarios =
        pm_arena_alloc(arguments->arena, machines.count, sizeof *scenarios);
    request->scenarios = scenarios;
    request->machine_count = machines.count;
    for (size_t i = 0; scenarios && i < machines.count; i++)
        if (!pm_cli_load(arguments, machines.items[i], model, true, &scenarios[i], error))
            return false;
    return scenarios || pm_fail_memory(error);
}

static bool read_shard(const char *text, struct pm_sweep_request *request, struct pm_error *error)
{
    char *end = nullptr;
    uint64_t shard = strtoull(text ? text : "1/1", &end, 10);
    request->shards = *end == '/' ? strtoull(end + 1, &end, 10) : 0;
    request->shard = shard - 1;
    return (!*end && shard >= 1 && shard <= request->shards && request->shards <= 1000000) ||
           pm_fail(error, PM_NOWHERE,
                   "--shard is '%s'; write I/N with I from 1 to N, and N at most a million", text);
}

static struct pm_texts texts_of(struct pm_list list)
{
    return (struct pm_texts){ list.count, list.items };
}

static bool read_request(struct pm_arguments *arguments, struct pm_sweep_request *request,
                         struct pm_error *error)
{
    *request = (struct pm_sweep_request){
        .varied = texts_of(arguments->varied),
        .ties = texts_of(pm_option_list(arguments, "tie")),
        .constraints = texts_of(pm_option_list(arguments, "where")),
        .columns = texts_of(pm_list_split(arguments, pm_option_list(arguments, "columns"), false)),
        .cost = pm_option_text(arguments, "cost"),
    };
    if (pm_option_text(arguments, "pareto") && !request->cost)
        return pm_fail(error, PM_NOWHERE, "a Pareto front needs a cost; add --cost FORMULA");
    /* A tied name is set later, like a varied one; a nest may use it in a transformation. */
    for (size_t i = 0; i < request->ties.count; i++)
        pm_cli_announce(arguments, request->ties.items[i]);
    return read_shard(pm_option_text(arguments, "shard"), request, error) &&

           load(arguments, request, error);
}

static bool simulate(struct pm_arguments *arguments, const struct pm_sweep *sweep,
                     const struct pm_sample *sample, struct pm_error *error)
{
    struct pm_simulator_options rules = { .textbook = pm_option_text(arguments, "textbook") };
    json_t *document = nullptr;
    if (!pm_json_geometries(sweep, rules, sample, arguments->progress, &document, error))
        return false;
    json_t *chart = json_copy(document);
    if (sample)
        pm_sample_describe(sample, chart);
    bool drawn = pm_cli_plot(arguments, chart, error);
    json_decref(chart);
    json_object_del(document, "misses_label");
    arguments->plot = nullptr;
    arguments->headless = sweep->request.shard > 0;
    if (drawn)
        return pm_cli_emit(arguments, document,
                           (struct pm_view){ .text = pm_geometries_print, .rows = "points" },
                           error);
    json_decref(document);
    return false;
}

static bool predict(struct pm_arguments *arguments, const struct pm_sweep *sweep,
                    const struct pm_sample *sample, struct pm_error *error)
{
    struct pm_output file;
    json_t *summary = nullptr;
    if (!pm_output_open(&file, arguments->output, error))
        return false;
    struct pm_sweep_output output = { file.stream, arguments->format,
                                      pm_option_text(arguments, "pareto"), sample,
                                      arguments->progress };
    if (isatty(fileno(file.stream)) && !output.front_only)
        output.progress.report = nullptr; /* the rows show it */
    bool done = pm_sweep_write(sweep, &output, &summary, error);
    pm_messages_clear();
    done = pm_output_close(
        &file, done && (ferror(file.stream) || pm_cli_plot(arguments, summary, error)), error);
    const json_t *findings = json_object_get(summary, "findings");
    for (size_t i = 0; done && arguments->format == PM_FORMAT_CSV && i < json_array_size(findings);
         i++)
        pm_cli_say(arguments, "%s", json_string_value(json_array_get(findings, i)));
    json_decref(summary);
    return done;
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    struct pm_sweep_request request;
    struct pm_sweep sweep;
    struct pm_sample sample;
    if (!read_request(arguments, &request, error))
        return false;
    request.simulated = request.scenarios->workload.kind == &pm_kind_trace ||
                        pm_option_text(arguments, "simulate") ||
                        pm_option_text(arguments, "textbook");
    if (request.simulated && (request.cost || request.constraints.count || request.columns.count))
        return pm_fail(error, PM_NOWHERE,
                       "--cost, --where and --columns are for predictions, not for a simulation");
    bool for_people =
        arguments->output ? pm_path_ends(arguments->output, ".txt") : isatty(STDOUT_FILENO);
    if (!arguments->format_given && arguments->format == PM_FORMAT_TEXT && !for_people)
        arguments->format = PM_FORMAT_CSV;
    if (!pm_sweep_plan(&request, arguments->arena, &sweep, error) ||
        (arguments->plot &&
         !pm_sample_plan(&sweep, arguments->chart, arguments->arena, &sample, error)))
        return false;
    return (request.simulated ? simulate : predict)(arguments, &sweep,
                                                    arguments->plot ? &sample : nullptr, error);
}

const struct pm_command pm_command_sweep = {
    .name = "sweep",
    .operands = "MACHINE[,MACHINE]... MODEL|TRACE",
    .least_operands = 2,
    .most_operands = MOST_MACHINES + 1,
    .summary = "What if? A prediction for each point of a grid",
    .details = "Writes a table on a terminal and CSV elsewhere, in a fixed order: the last --vary "
               "moves fastest. Derived choices such as blocking "
               "are derived again at each point unless -D pins them. A point that is impossible "
               "gets a row that says why. The charts are lines, heat and pareto.",
    .examples =
        "perfmodel sweep phi7110 dgemm --vary machine.L2.size=128KiB:2MiB:x2 --vary "
        "machine.memory.bandwidth=50GB/s:400GB/s:50GB/s --plot l2.svg\n"
        "perfmodel sweep phi7110,xeon-e5-2690 dgemm --vary m,n,k=100:4000:100 --columns kc,mc\n"
        "perfmodel sweep xeon-e5-2690 traces/transpose.din --vary machine.L1.ways=1:16:x2",
    .takes = PM_TAKES_SET | PM_TAKES_NEST | PM_TAKES_FORMAT | PM_TAKES_VARY | PM_TAKES_PLOT,
    .options = options,
    .run = run,
};

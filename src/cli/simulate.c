#include "base/output.h"
#include "cache/trace.h"
#include "cli/command.h"
#include "machine/file.h"
#include "report/simulation.h"

#include <string.h>

static bool read_options(const struct pm_arguments *arguments, struct pm_simulator_options *options,
                         struct pm_error *error)
{
    static const char *const frame_names[] = { "contiguous", "random", nullptr };
    static const struct pm_field frames_field = { "frames", PM_FIELD_CHOICE, .choices = frame_names,
                                                  .initial = "contiguous" };
    static const struct pm_field seed_field = { "seed", PM_FIELD_INTEGER, .most = UINT32_MAX,
                                                .initial = "0" };
    struct pm_value frames, seed;
    if (!pm_option_value(arguments, &frames_field, &frames, error) ||
        !pm_option_value(arguments, &seed_field, &seed, error))
        return false;
    *options = (struct pm_simulator_options){
        .textbook = pm_option_text(arguments, "textbook"),
        .no_prefetch = pm_option_text(arguments, "no-prefetch"),
        .frames = (enum pm_frames)frames.number,
        .seed = (uint64_t)seed.number,
        .classify = pm_option_text(arguments, "classify"),
        .curve = pm_option_text(arguments, "curve") || arguments->plot,
    };
    return true;
}

/* A model's addresses follow its derived parameters, so it is predicted first. */
static bool load(struct pm_arguments *arguments, struct pm_scenario *scenario,
                 struct pm_error *error)
{
    const char *format = pm_option_text(arguments, "trace-format");
    if (!pm_cli_load(arguments, arguments->operands.items[0], arguments->operands.items[1], true,
                     scenario, error))
        return false;
    if (scenario->workload.kind == &pm_kind_trace)
        return pm_node_check(&scenario->node, error) &&
               (!format || pm_scenario_set(scenario, "trace_format", format, PM_NOWHERE,
                                           arguments->arena, error));
    if (format)
        return pm_fail(error, PM_NOWHERE, "--trace-format is for a trace, and %s is a model",
                       scenario->workload.name);
    struct pm_prediction prediction;
    if (!pm_workload_has_addresses(&scenario->workload, error) ||
        !pm_scenario_predict(scenario, arguments->arena, &prediction, error))
        return false;
    scenario->workload = prediction.workload;
    return true;
}

static bool open_trace(struct pm_output *output, const char *path, struct pm_error *error)
{
    if (pm_path_ends(path, ".gz") || pm_path_ends(path, ".zst"))
        return pm_fail(
            error, (struct pm_place){ .file = path },
            "traces are written as plain text; write to - and pipe that to gzip or zstd");
    return pm_output_open(output, path, error);
}

static bool write_trace(const struct pm_arguments *arguments, const struct pm_scenario *scenario,
                        const char *path, struct pm_error *error)
{
    struct pm_output output;
    if (!open_trace(&output, path, error))
        return false;
    struct pm_access_sink sink = pm_trace_writer(output.stream);
    sink.progress = arguments->progress;
    bool ok =
        scenario->workload.kind->addresses(&scenario->node, &scenario->workload, &sink, error);
    return pm_output_close(&output, ok, error);
}

static bool count(const struct pm_arguments *arguments, const struct pm_scenario *scenario,
                  struct pm_simulator_options options, struct pm_counts *counts,
                  struct pm_error *error)
{
    struct pm_simulator *simulator =
        pm_simulator_create(&scenario->node.host, &scenario->workload, options, error);
    bool ok = simulator && pm_simulators_run(&simulator, 1, &scenario->node, &scenario->workload,
                                             arguments->progress, error);
    if (ok)
        pm_simulator_counts(simulator, counts);
    pm_simulator_free(simulator);
    return ok;
}

static bool count_and_record(const struct pm_arguments *arguments,
                             const struct pm_scenario *scenario,
                             struct pm_simulator_options options, const char *path,
                             struct pm_counts *counts, struct pm_error *error)
{
    struct pm_output output;
    if (!open_trace(&output, path, error))
        return false;
    struct pm_access_sink memory = pm_trace_writer(output.stream);
    options.memory = &memory;
    return pm_output_close(&output, count(arguments, scenario, options, counts, error), error);
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    const char *trace = pm_option_text(arguments, "write-trace");
    const char *memory = pm_option_text(arguments, "memory-trace");
    if (trace && (memory || arguments->output || arguments->plot))
        return pm_fail(error, PM_NOWHERE,
                       "--write-trace simulates nothing; give --memory-trace, -o or --plot in a "
                       "second command");
    struct pm_simulator_options options;
    struct pm_scenario scenario;
    if (!read_options(arguments, &options, error) || !load(arguments, &scenario, error))
        return false;
    if (trace)
        return write_trace(arguments, &scenario, trace, error);
    struct pm_counts counts;
    if (!(memory ? count_and_record(arguments, &scenario, options, memory, &counts, error)
                 : count(arguments, &scenario, options, &counts, error)))
        return false;
    if (memory && strcmp(memory, "-") == 0 && !arguments->output)
        return true;
    json_t *document =
        pm_json_simulation(&scenario.node.host, &scenario.workload, options, &counts, error);
    return document && pm_cli_emit(arguments, document,
                                   (struct pm_view){ pm_text_simulation, "levels" }, error);
}

static const struct pm_option options[] = {
    { "textbook", nullptr,
      "LRU, write-back and write-allocate, with no inclusion and no prefetch" },
    { "no-prefetch", nullptr, "the machine's policies, with its prefetchers off" },
    { "frames", "HOW", "where pages lie in physical memory: contiguous (the default) or random" },
    { "seed", "N", "for random frames and random replacement (0)" },
    { "classify", nullptr, "split misses into compulsory, capacity and conflict" },
    { "curve", nullptr, "find the miss ratio of every cache size; --plot draws it" },
    { "trace-format", "NAME", "din, xdin or lackey; by default the first record decides" },
    { "write-trace", "FILE", "write the accesses as extended din instead of simulating them" },
    { "memory-trace", "FILE", "write what reaches memory as extended din" },
    {},
};

const struct pm_command pm_command_simulate = {
    .name = "simulate",
    .operands = "MACHINE TRACE|MODEL",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Caches and TLBs, access by access",
    .details =
        "Counts the accesses, misses, write-backs and bytes of each cache and TLB, and says "
        "what that traffic costs.\n\n"
        "A TRACE is din, extended din or the output of valgrind's lackey; plain, gzip or "
        "zstd; a file, or - for standard input. It is simulated from cold. A MODEL generates "
        "its own addresses, and runs once to warm the caches unless you set cache=cold.",
    .examples = "perfmodel simulate xeon-e5-2690 traces/transpose.din --classify\n"
                "perfmodel simulate phi7110 dgemm -D m=480 -D n=480 -D k=480 -D threads=1\n"
                "valgrind --tool=lackey --trace-mem=yes --log-fd=3 ./app 3>&1 >/dev/null | "
                "perfmodel simulate phi7110 -",
    .takes = PM_TAKES_SET | PM_TAKES_NEST | PM_TAKES_FORMAT | PM_TAKES_PLOT,
    .options = options,
    .run = run,
};

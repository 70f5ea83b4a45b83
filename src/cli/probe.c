
#include "base/name.h"
#include "cli/host.h"
#include "machine/file.h"
#include "native/measure/computer.h"
#include "native/probe/host.h"
#include "native/validate/likeness.h"
#include "report/json.h"

#include <stdlib.h>

static const struct pm_field peak_field = { "peak", PM_FIELD_NUMBER, PM_UNIT_FLOPS, .least = 1e6,
                                            .most = 1e15 };

static json_t *machine_text(const struct pm_machine *machine, struct pm_error *error)
{
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    bool written = stream && pm_machine_write(machine, stream, error);
    json_t *result = stream && fclose(stream) == 0 && written ? pm_json_text(text) : nullptr;
    free(text);
    return result;
}

static double peak_flops_per_s(const struct pm_machine *machine, struct pm_error *error)
{
    struct pm_team team;
    return pm_team_form(machine, 1, PM_BALANCED, PM_FIRST_TOUCH, &team, error)
               ? pm_team_peak_flops_per_s(&team, sizeof(double))
               : 0;
}

static json_t *describe(const struct pm_probe *probe, struct pm_error *error)
{
    const struct pm_machine *machine = &probe->machine;

    json_t *stairs = json_array(), *warnings = json_array();
    for (const struct pm_stair *stair = probe->stairs; stair < probe->stairs + probe->stair_count;
         stair++)
        json_array_append_new(
            stairs, json_pack("{so so so}", "size_bytes", pm_json_number(stair->size_bytes),
                              "latency_seconds", pm_json_number(stair->latency_seconds),
                              "bytes_per_second", pm_json_number(stair->bytes_per_second)));
    for (size_t i = 0; i < probe->warning_count; i++)
        json_array_append_new(warnings, pm_json_text(probe->warnings[i]));
    return json_pack("{so ss so so so so so so so}", "title", pm_json_text(machine->title), "isa",
                     machine->isa, "clock_hz", pm_json_number(pm_turbo_clock_hz(machine, 1)),
                     "core_peak_gflops", pm_json_number(peak_flops_per_s(machine, error) / 1e9),
                     "noise", pm_json_number(probe->noise), "figures",
                     pm_json_figures(&(struct pm_node){ .host = *machine }), "staircase", stairs,
                     "warnings", warnings, "machine_file", machine_text(machine, error));
}

static void print_file(FILE *stream, const json_t *document)
{
    fputs(pm_json_get_text(document, "machine_file"), stream);
}

static void summarise(const struct pm_arguments *arguments, const struct pm_probe *probe,
                      struct pm_error *error)
{
    const struct pm_machine *machine = &probe->machine;
    double clock_hz = pm_turbo_clock_hz(machine, 1);
    pm_cli_say(arguments, "%s, %s and %s a core with %s; memory %s, %s; noise %.1f%%",
               machine->title ? machine->title : machine->name,
               pm_show(clock_hz, PM_UNIT_HERTZ).text,
               pm_show(peak_flops_per_s(machine, error), PM_UNIT_FLOPS).text, machine->isa,
               pm_show(pm_bytes_per_s(machine->memory.bandwidth, clock_hz), PM_UNIT_RATE).text,
               pm_show(pm_seconds(machine->memory.latency, clock_hz), PM_UNIT_DURATION).text,
               100 * probe->noise);
}

/* Only a probe of this very computer can be updated. */
static bool load_earlier(struct pm_arguments *arguments, const char *name, struct pm_probe *probe,
                         struct pm_error *error)
{
    struct pm_node node;
    const struct pm_computer *computer = pm_computer_get(error);
    if (!computer || (pm_name_equal(name, "host") && !pm_cli_host(arguments, &name, error)) ||
        !pm_node_load(name, arguments->arena, &node, error))
        return false;
    const struct pm_machine *earlier = &node.host, *here = &computer->machine;
    probe->machine = *earlier;
    probe->isa = pm_likeness_isa(earlier);
    if (earlier->origin == PM_PROBED && probe->isa && !node.has_coprocessor &&
        earlier->cache_count == here->cache_count && earlier->sockets == here->sockets &&
        earlier->cores == here->cores && earlier->threads == here->threads)
        return pm_likeness_check(earlier, here, error);
    return pm_fail(error, ((struct pm_place){ .file = name }),
                   "this is not a probe of the CPUs that are in reach here; leave out --update");
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    struct pm_probe probe = { .quick = pm_option_text(arguments, "quick") != nullptr };
    struct pm_value peak = {};
    const char *host = nullptr, *earlier = pm_option_text(arguments, "update");
    if (!pm_option_value(arguments, &peak_field, &peak, error) ||
        !pm_isa_choose(nullptr, &probe.isa, error) || !pm_cli_check_outputs(arguments, error))
        return false;
    if (earlier && (peak.number > 0 || arguments->plot || arguments->format == PM_FORMAT_CSV))
        return pm_fail(error, PM_NOWHERE,
                       "--peak, --plot and CSV need a whole probe; leave out --update");
    if (earlier && !load_earlier(arguments, earlier, &probe, error))
        return false;
    probe.peak_flops_per_s = peak.number;
    if ((pm_option_text(arguments, "host") || (earlier && pm_name_equal(earlier, "host"))) &&
        !(pm_host_path(probe.isa, arguments->arena, &host, error) &&
          pm_host_lock(host, arguments->arena, error)))
        return false;
    if (!pm_cli_probe(arguments, earlier ? pm_probe_update : pm_probe_run, &probe, error) ||
        (host && !pm_host_store(host, &probe.machine, error)))
        return false;
    summarise(arguments, &probe, error);
    if (host)
        pm_cli_say(arguments, "'host' is now %s", host);
    if (host && !arguments->output && !arguments->format_given && !arguments->plot)
        return true;
    return pm_cli_emit(arguments, describe(&probe, error),
                       (struct pm_view){ print_file, "staircase" }, error);
}

static const struct pm_option options[] = {
    { "quick", nullptr, "take under 10 s instead of under 60 s, for rougher memory figures" },
    { "host", nullptr, "keep the result as the machine 'host', in place of the earlier one" },
    { "update", "MACHINE",
      "start from this earlier probe, or 'host', and measure only what changes on a guest: the "
      "clock, the last cache, memory, and the figures of several  cores" },
    { "peak", "RATE",
      "one core's peak in double precision, such as 70GFLOP/s, for a CPU whose vectors the probe "
      "cannot drive" },
    {},
};

const struct pm_command pm_command_probe = {
    .name = "probe",
    .operands = "",
    .summary = "Measure this computer, write a machine file",
    .details =
        "Measures the clock, the rates and latencies of the core, every cache and TLB, memory "
        "and OpenMP's overheads, with no counters and no root. It describes the CPUs that "
        "taskset allows, with the instruction set that PERFMODEL_ISA names or else the best.\n\n"
        "--format csv and --plot give the latency and bandwidth of one core by the size of its "
        "data. On a busy computer nothing is written, and the exit status is 3.",
    .examples = "perfmodel probe -o mine.xml\n"
                "perfmodel probe --quick --plot staircase.svg -o mine.xml\n"
                "perfmodel probe --host\n"
                "perfmodel probe --update mine.xml -o mine.xml",
    .takes = PM_TAKES_FORMAT | PM_TAKES_PLOT,
    .options = options,
    .run = run,
};

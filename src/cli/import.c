#include "topology/import.h"
#include "base/output.h"
#include "cli/command.h"
#include "machine/file.h"

#include <string.h>

static const char *name_for(const struct pm_arguments *arguments)
{
    const char *path = arguments->output && strcmp(arguments->output, "-") != 0
                           ? arguments->output
                           : arguments->operands.items[0];
    return pm_path_stem(path, arguments->arena);
}

static void tell_origins(const struct pm_arguments *arguments, const struct pm_import *import)
{
    const struct pm_machine *machine = &import->machine;
    pm_cli_say(arguments, "%u x %u cores of %u thread%s at %s%s", machine->sockets, machine->cores,
               machine->threads, machine->threads > 1 ? "s" : "",
               pm_show(machine->clock_hz, PM_UNIT_HERTZ).text,
               machine->turbo.one_core_hz > 0 ? "" : ", without turbo");
    pm_cli_say(arguments, "figures: %u from the topology, %u set by you, %u from %s, %u defaults",
               import->read_count, import->set_count, import->borrowed_count,
               import->like ? import->like : "another machine", import->default_count);
    if (pm_import_borrowed(import, "clock"))
        pm_cli_say(arguments, "the clock is that of %s; correct it with -D machine.clock=VALUE",
                   import->like);
    if (pm_import_borrowed(import, "vector.bits"))
        pm_cli_say(arguments, "the vector unit is that of %s (%s, %u bits); check that it is yours",
                   import->like, machine->isa, machine->vector.bits);
    if (pm_import_borrowed(import, "L1.size"))
        pm_cli_say(arguments, "the topology omits the inner caches, so they are those of %s",
                   import->like);
    if (import->unlike_cores > 0)
        pm_cli_say(arguments, "the cores differ: %u of slower kinds are left out",
                   import->unlike_cores);
    if (machine->tlb_count == 0)
        pm_cli_say(arguments, "a topology shows no TLBs, so their misses will not be counted");
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    struct pm_import import = { .path = arguments->operands.items[0],
                                .like = pm_option_text(arguments, "like"),
                                .setting_count = arguments->setting_count,
                                .settings = arguments->settings };
    if (import.like && strcmp(import.like, "host") == 0 &&
        !pm_cli_host(arguments, &import.like, error))
        return false;
    if (!pm_topology_import(&import, arguments->arena, error))
        return false;
    import.machine.name = name_for(arguments);
    if (!import.machine.name)
        return pm_fail_memory(error);
    if (!*import.machine.title)
        import.machine.title = import.machine.name;
    struct pm_output output;
    if (!pm_output_open(&output, arguments->output, error) ||
        !pm_output_close(&output, pm_machine_write(&import.machine, output.stream, error), error))
        return false;
    tell_origins(arguments, &import);
    return true;
}

static const struct pm_option options[] = {
    { "like", "MACHINE", "a similar machine, for the figures that a topology lacks" },
    {},
};

const struct pm_command pm_command_import = {
    .name = "import",
    .operands = "TOPOLOGY.xml",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "A machine file from lstopo's XML",
    .details =
        "The topology gives sockets, cores, threads, caches and the size of memory. Rates, "
        "latencies and TLBs come from --like or from your settings. Without them the command "
        "lists what it needs. Each figure of the file names its source.",
    .examples =
        "lstopo node.xml\n"
        "perfmodel import node.xml --like xeon-gold-6148 -D machine.clock=2.1GHz -o mine.xml",
    .takes = PM_TAKES_SET,
    .options = options,
    .run = run,
};

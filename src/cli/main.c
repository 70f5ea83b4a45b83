#include "base/name.h"
#include "base/output.h"
#include "cli/manual.h"
#include "cli/messages.h"
#include "cli/options.h"

#include <gsl/gsl_errno.h>
#include <signal.h>
#include <string.h>

extern const struct pm_command pm_command_predict, pm_command_graph, pm_command_probe,
    pm_command_validate, pm_command_audit, pm_command_simulate, pm_command_loops, pm_command_sweep,
    pm_command_tune, pm_command_report, pm_command_import, pm_command_check, pm_command_list;

static const struct pm_command *const commands[] = {
    &pm_command_predict, &pm_command_graph,    &pm_command_probe,  &pm_command_validate,
    &pm_command_audit,   &pm_command_simulate, &pm_command_loops,  &pm_command_sweep,
    &pm_command_tune,    &pm_command_report,   &pm_command_import, &pm_command_check,
    &pm_command_list,
};

const char *argp_program_version = PACKAGE_STRING;

static void print_usage(FILE *stream)
{
    fputs("Usage: perfmodel COMMAND [OPTION...] [OPERAND...]\n"
          "Predicts how long a workload takes on a machine, the ceiling no code can beat, and "
          "why.\n\n",
          stream);
    for (size_t i = 0; i < PM_COUNT(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nStart with:  perfmodel predict phi7110 dgemm\n"
          "'perfmodel COMMAND --help' tells more; 'perfmodel --version' gives the version.\n",
          stream);
}

static void abandon(int signal_number)
{
    pm_output_abandon_all();
    raise(signal_number);
}

static void catch_signals(void)
{
    static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ };
    const struct sigaction action = { .sa_handler = abandon, .sa_flags = (int)SA_RESETHAND };
    for (size_t i = 0; i < PM_COUNT(fatal); i++) {
        struct sigaction before;
        if (sigaction(fatal[i], nullptr, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, nullptr);
    }
}

static int run(const struct pm_command *command, int argc, char **argv)
{
    static struct pm_arena arena; /* still reachable when argp exits */
    struct pm_arguments arguments = { .command = command, .arena = &arena };
    struct pm_error error = {};
    pm_options_parse(argc, argv, &arguments);
    arguments.progress = pm_messages_progress(arguments.quiet);
    catch_signals();
    gsl_set_error_handler_off();
    bool done = command->run(&arguments, &error);
    pm_messages_clear();
    if (!done && *error.message)
        fprintf(stderr, "perfmodel: %s\n", error.message);
    pm_arena_free(&arena);
    return done ? PM_DONE : (int)error.status;
}

static int flushed(void)
{
    return fflush(stdout) == 0 && !ferror(stdout) ? PM_DONE : PM_BAD_INPUT;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return PM_BAD_INPUT;
    }
    const char *word = argv[1];
    if (strcmp(word, "--manual") == 0) {
        pm_manual_write(stdout, commands, PM_COUNT(commands), argv[2]);
        return flushed();
    }
    bool wants_help =
        strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
    if (wants_help && argc == 2) {
        print_usage(stdout);
        return flushed();
    }
    if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0) {
        puts(argp_program_version);
        return flushed();
    }
    struct pm_nearest nearest = { .typed = argv[wants_help ? 2 : 1] };
    for (size_t i = 0; i < PM_COUNT(commands); i++) {

        if (strcmp(commands[i]->name, nearest.typed) == 0)
            return wants_help ? run(commands[i], 2, (char *[]){ argv[2], "--help", nullptr })
                              : run(commands[i], argc - 1, argv + 1);
        pm_nearest_offer(&nearest, commands[i]->name);
    }
    fprintf(stderr, "perfmodel: no command is called '%s'%s\n", nearest.typed,
            *nearest.best.text ? pm_nearest_hint(&nearest).text : "; see 'perfmodel --help'");
    return PM_BAD_INPUT;
}

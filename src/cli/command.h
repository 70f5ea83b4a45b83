/* A command, and what the command line gives it. */
#pragma once

#include "base/progress.h"
#include "model/grid.h"
#include "report/format.h"

#include <jansson.h>
#include <stdio.h>

/* A long option of one command. */
struct pm_option {
    const char *name;
    const char *argument; /* nullptr for a flag */
    const char *help;
};

/* The shared options that a command takes, beside -o, --quiet and --help. */
enum {
    PM_TAKES_SET = 1,    /* --set and -D */
    PM_TAKES_NEST = 2,   /* --transform and -I */
    PM_TAKES_FORMAT = 4, /* --format */
    PM_TAKES_VARY = 8,   /* --vary */
    PM_TAKES_PLOT = 16,  /* --plot and --chart */
};

struct pm_list {
    size_t count;
    const char **items;
};

struct pm_arguments {
    const struct pm_command *command;
    struct pm_arena *arena; /* freed when the command returns */
    struct pm_list words;   /* the whole command line */
    struct pm_list operands, varied, transforms, includes;
    struct pm_list *options; /* the values of each of the command's own options */
    size_t setting_count;
    struct pm_setting *settings;
    enum pm_format format; /* from --format, or else from the ending of -o */
    bool format_given, quiet;
    bool headless;                     /* a CSV goes on from an earlier one, and has no header */
    const char *output, *plot, *chart; /* nullptr unless given */
    struct pm_progress progress;
};

struct pm_command {
    const char *name;
    const char *operands; /* "MACHINE MODEL" */
    size_t least_operands, most_operands;
    const char *summary;  /* one line */
    const char *details;  /* paragraphs for --help and the man page */
    const char *examples; /* command lines, one a line */
    unsigned takes;
    const struct pm_option *options; /* ends with a nullptr name; may be nullptr */
    /* On failure, `error->status` is the exit status and its message goes to standard error. */
    bool (*run)(struct pm_arguments *arguments, struct pm_error *error);
};

/* Every value of one of the command's options; and the last, which is "" for a flag, or nullptr. */
struct pm_list pm_option_list(const struct pm_arguments *arguments, const char *name);
const char *pm_option_text(const struct pm_arguments *arguments, const char *name);

/* Splits each item at its commas; with `paths`, not one that names a file. */
struct pm_list pm_list_split(struct pm_arguments *arguments, struct pm_list list, bool paths);

/* Parses the option that has the field's name, or else the field's `initial`. */
bool pm_option_value(const struct pm_arguments *arguments, const struct pm_field *field,
                     struct pm_value *value, struct pm_error *error);

/* Tells the loader that the names before the '=' of `text` will be set later, as --vary does. */
void pm_cli_announce(struct pm_arguments *arguments, const char *text);

/* Loads with the settings, transformations and includes. `machine` may be "host"; either name
 * may be nullptr. */
bool pm_cli_load(struct pm_arguments *arguments, const char *machine, const char *model,
                 bool accept_trace, struct pm_scenario *scenario, struct pm_error *error);

/* Loads a machine or a model, whichever `name` is. For a machine, `workload.kind` is nullptr. */
bool pm_cli_load_either(struct pm_arguments *arguments, const char *name,
                        struct pm_scenario *scenario, struct pm_error *error);

/* How a command's document becomes text and CSV. */
struct pm_view {
    void (*text)(FILE *stream, const json_t *document);
    const char *rows; /* the array that gives the CSV its rows; nullptr: the document is one row */
};

/* Writes `document` in the chosen format to -o or standard output, and its chart to --plot.
 * Takes the reference, which may be nullptr for want of memory. */
bool pm_cli_emit(const struct pm_arguments *arguments, json_t *document, struct pm_view view,
                 struct pm_error *error);

/* Draws the chart alone, if --plot asks for one. */
bool pm_cli_plot(const struct pm_arguments *arguments, const json_t *document,
                 struct pm_error *error);

/* A line on standard error, unless --quiet. */
void pm_cli_say(const struct pm_arguments *arguments, const char *format, ...) PM_PRINTF(2, 3);

/* The path of this computer's machine file, which is probed first if it is missing or stale. */
bool pm_cli_host(struct pm_arguments *arguments, const char **path, struct pm_error *error);

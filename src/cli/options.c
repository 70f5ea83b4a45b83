#include "cli/options.h"

#include "report/chart/chart.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KEY_FORMAT = 256, KEY_TRANSFORM, KEY_VARY, KEY_PLOT, KEY_CHART, KEY_FIRST_OWN };

static const struct {
    unsigned needs;
    struct argp_option option;
} shared[] = {
    { PM_TAKES_SET,
      { "set", 'D', "NAME=VALUE",
        .doc = "set a parameter of the model, or a figure such as machine.L2.size=1MiB" } },
    { PM_TAKES_VARY,
      { "vary", KEY_VARY, "NAME=VALUES",
        .doc = "a list (8,16,32), a range (100:2000:100) or a geometric range (32KiB:4MiB:x2); "
               "names that move together share one option (m,n,k=...)" } },
    { PM_TAKES_NEST,
      { "transform", KEY_TRANSFORM, "STEP",
        .doc = "transform a loop nest, as in 'tile(i=64,j=64)'; may be repeated" } },
    { PM_TAKES_NEST, { "include", 'I', "FOLDER", .doc = "look for a C file's headers here too" } },
    { PM_TAKES_FORMAT,
      { "format", KEY_FORMAT, "FORMAT",
        .doc = "text, json or csv; by default what the name of -o says, or text" } },
    { PM_TAKES_PLOT,
      { "plot", KEY_PLOT, "FILE", .doc = "draw a chart as FILE.svg, .png or .pdf" } },
    { PM_TAKES_PLOT,
      { "chart", KEY_CHART, "NAME", .doc = "which chart, where the result has several" } },
    { 0,
      { "output", 'o', "FILE",
        .doc = "write the result to FILE, which is replaced only once it is complete" } },
    { 0, { "quiet", 'q', .doc = "print no progress and no remarks" } },
};

static size_t own_count(const struct pm_command *command)
{
    size_t count = 0;
    while (command->options && command->options[count].name)
        count++;
    return count;
}

void pm_options_list(const struct pm_command *command, struct argp_option options[PM_MAX_OPTIONS])
{
    for (size_t i = 0; i < own_count(command); i++) {
        const struct pm_option *own = &command->options[i];
        *options++ = (struct argp_option){ own->name, KEY_FIRST_OWN + (int)i, own->argument,
                                           .doc = own->help, .group = 1 };
    }
    for (size_t i = 0; i < PM_COUNT(shared); i++) {
        *options = shared[i].option;
        options->group = 2;
        options += (command->takes & shared[i].needs) == shared[i].needs;
    }
    *options = (struct argp_option){};
}

static void *must(void *allocation)
{
    if (allocation)
        return allocation;
    fputs("perfmodel: out of memory\n", stderr);
    exit(PM_BAD_INPUT);
}

static void append(struct pm_arguments *arguments, struct pm_list *list, const char *item)
{
    list->items = must(pm_arena_grow(arguments->arena, list->items, list->count, sizeof item));
    list->items[list->count++] = item;
}

static const char *trimmed(struct pm_arguments *arguments, const char *text, size_t length)
{
    for (; length && *text == ' '; length--)
        text++;
    while (length && text[length - 1] == ' ')
        length--;
    return must(pm_arena_copy(arguments->arena, text, length));
}

static void add_setting(struct pm_arguments *arguments, struct pm_setting setting)
{
    arguments->settings = must(pm_arena_grow(arguments->arena, arguments->settings,
                                             arguments->setting_count, sizeof setting));
    arguments->settings[arguments->setting_count++] = setting;
}

static void take_set(struct pm_arguments *arguments, const char *text, bool varied)
{
    const char *end = strchrnul(text, '=');
    const char *value = *end && !varied ? trimmed(arguments, end + 1, strlen(end + 1)) : nullptr;
    for (const char *name = text; name <= end;) {
        size_t length = strcspn(name, ",=");
        if (length || !varied)
            add_setting(arguments, (struct pm_setting){ trimmed(arguments, name, length), value,
                                                        .varied = varied });
        name += length + 1;
    }
}

void pm_cli_announce(struct pm_arguments *arguments, const char *text)
{
    take_set(arguments, text, true);
}

static void take_format(struct pm_arguments *arguments, const char *text, struct argp_state *state)
{
    static const char *const names[] = { "text", "json", "csv", nullptr };
    static const struct pm_field field = { "--format", PM_FIELD_CHOICE, .choices = names };
    struct pm_error error;
    struct pm_value value;
    if (!pm_field_parse(&field, text, PM_NOWHERE, &value, &error))
        argp_failure(state, PM_BAD_INPUT, 0, "%s", error.message);
    arguments->format = (enum pm_format)value.number;
    arguments->format_given = true;
}

static void finish(struct pm_arguments *arguments, struct argp_state *state)
{
    const struct pm_command *command = arguments->command;
    if (arguments->operands.count < command->least_operands)
        argp_error(state, "it needs %s", command->operands);
    if (arguments->operands.count > command->most_operands) {
        const char *extra = arguments->operands.items[command->most_operands];
        argp_error(state, "'%s' is one operand too many%s", extra,
                   strchr(extra, '=') ? "; put -D before a setting" : "");
    }
    struct pm_error error;
    if (arguments->chart && !arguments->plot)
        argp_error(state, "--chart needs --plot FILE");
    if (arguments->plot && !pm_chart_check_path(arguments->plot, &error))
        argp_failure(state, PM_BAD_INPUT, 0, "%s", error.message);
    if (!arguments->format_given && arguments->output && pm_path_ends(arguments->output, ".json"))
        arguments->format = PM_FORMAT_JSON;
    if (!arguments->format_given && arguments->output && pm_path_ends(arguments->output, ".csv"))
        arguments->format = PM_FORMAT_CSV;
}

static error_t take(int key, char *text, struct argp_state *state)
{
    struct pm_arguments *arguments = state->input;
    switch (key) {
    case 'D':
        take_set(arguments, text, false);
        break;
    case KEY_VARY:
        append(arguments, &arguments->varied, text);
        pm_cli_announce(arguments, text);
        break;
    case KEY_TRANSFORM:
        append(arguments, &arguments->transforms, text);
        break;
    case 'I':
        append(arguments, &arguments->includes, text);
        break;
    case KEY_FORMAT:
        take_format(arguments, text, state);
        break;
    case KEY_PLOT:
        arguments->plot = text;
        break;
    case KEY_CHART:
        arguments->chart = text;
        break;
    case 'o':
        arguments->output = text;
        break;
    case 'q':
        arguments->quiet = true;
        break;
    case ARGP_KEY_ARG:
        append(arguments, &arguments->operands, text);
        break;
    case ARGP_KEY_END:
        finish(arguments, state);
        break;
    default:
        if (key < KEY_FIRST_OWN || key >= KEY_FIRST_OWN + PM_MAX_OPTIONS)
            return ARGP_ERR_UNKNOWN;
        append(arguments, &arguments->options[key - KEY_FIRST_OWN], text ? text : "");
    }
    return 0;
}

/* Examples are printed apart from argp's help, which would fold their lines. */
static const char *examples;

static void print_examples(void)
{
    fputs("\nExamples:\n", stdout);
    for (const char *line = examples; *line; line += strspn(line, "\n")) {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length;
    }
}

static char *filter_help(int key, const char *text, void *input)
{
    (void)input;
    if (key == ARGP_KEY_HELP_EXTRA && examples)
        atexit(print_examples);
    return (char *)text;
}

void pm_options_parse(int argc, char **argv, struct pm_arguments *arguments)
{
    const struct pm_command *command = arguments->command;
    struct argp_option options[PM_MAX_OPTIONS];
    pm_options_list(command, options);
    arguments->options =
        must(pm_arena_alloc(arguments->arena, PM_MAX_OPTIONS, sizeof *arguments->options));
    append(arguments, &arguments->words, "perfmodel");
    for (int i = 0; i < argc; i++)
        append(arguments, &arguments->words, argv[i]);
    const char *doc = must(pm_arena_format(arguments->arena, "%s\v%s", command->summary,
                                           command->details ? command->details : ""));
    struct argp parser = { options, take, command->operands, doc, .help_filter = filter_help };
    examples = command->examples;
    argv[0] = must(pm_arena_format(arguments->arena, "perfmodel %s", command->name));
    argp_err_exit_status = PM_BAD_INPUT;
    argp_parse(&parser, argc, argv, 0, nullptr, arguments);
}

struct pm_list pm_option_list(const struct pm_arguments *arguments, const char *name)
{
    for (size_t i = 0; i < own_count(arguments->command); i++)
        if (strcmp(arguments->command->options[i].name, name) == 0)
            return arguments->options[i];
    return (struct pm_list){};
}

struct pm_list pm_list_split(struct pm_arguments *arguments, struct pm_list list, bool paths)
{
    struct pm_list pieces = {};
    for (size_t i = 0; i < list.count; i++) {
        const char *separators = paths && access(list.items[i], F_OK) == 0 ? "" : ",";
        for (char *rest = must(pm_arena_format(arguments->arena, "%s", list.items[i])); rest;)
            append(arguments, &pieces, strsep(&rest, separators));
    }
    return pieces;
}

const char *pm_option_text(const struct pm_arguments *arguments, const char *name)
{
    struct pm_list list = pm_option_list(arguments, name);
    return list.count ? list.items[list.count - 1] : nullptr;
}

bool pm_option_value(const struct pm_arguments *arguments, const struct pm_field *field,
                     struct pm_value *value, struct pm_error *error)
{
    const char *given = pm_option_text(arguments, field->name),
               *text = given ? given : field->initial;
    struct pm_field named = *field;
    named.name = must(pm_arena_format(arguments->arena, "--%s", field->name));
    *value = (struct pm_value){};
    if (text && !pm_field_parse(&named, text, PM_NOWHERE, value, error))
        return false;
    value->given = given != nullptr;
    return true;
}

#include "cli/command.h"
#include "report/json.h"

static json_t *check_file(struct pm_arguments *arguments, const char *name, size_t *invalid)
{
    struct pm_scenario scenario;
    struct pm_error error;
    bool valid = pm_cli_load_either(arguments, name, &scenario, &error);
    *invalid += !valid;
    if (!valid) {
        fprintf(stderr, "perfmodel: %s\n", error.message);
        return json_pack("{s:o, s:b, s:o}", "file", pm_json_text(name), "valid", false, "message",
                         pm_json_text(error.message));
    }
    bool machine = !scenario.workload.kind;
    return json_pack("{s:o, s:b, s:s, s:o}", "file", pm_json_text(name), "valid", true, "holds",
                     machine ? "machine" : "model", "name",
                     pm_json_text(machine ? scenario.node.host.name : scenario.workload.name));
}

static void print(FILE *stream, const json_t *document)
{
    size_t index = 0;
    json_t *file = nullptr;
    json_array_foreach (json_object_get(document, "files"), index, file)
        if (json_is_true(json_object_get(file, "valid")))
            fprintf(stream, "%s: ok, the %s %s\n", pm_json_get_text(file, "file"),
                    pm_json_get_text(file, "holds"), pm_json_get_text(file, "name"));
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    json_t *files = json_array();
    size_t invalid = 0;
    for (size_t i = 0; i < arguments->operands.count; i++)
        json_array_append_new(files, check_file(arguments, arguments->operands.items[i], &invalid));
    if (!pm_cli_emit(arguments, json_pack("{s:o}", "files", files),
                     (struct pm_view){ print, "files" }, error))
        return false;
    *error = (struct pm_error){ .status = PM_BAD_INPUT }; /* each file has had its message */
    return invalid == 0;
}

const struct pm_command pm_command_check = {
    .name = "check",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Is this a valid machine or model?",
    .details = "Each file that is not gets one message with its line and a remedy, and the exit "
               "status is 2.",
    .examples = "perfmodel check machines/phi7110.xml models/dgemm.xml",
    .takes = PM_TAKES_SET | PM_TAKES_NEST | PM_TAKES_FORMAT,
    .run = run,
};

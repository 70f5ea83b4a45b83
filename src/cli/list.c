#include "cli/command.h"
#include "machine/file.h"
#include "model/file.h"
#include "report/json.h"
#include "report/page.h"

#include <string.h>

static bool add_shipped(json_t *document, const struct pm_shipped *shipped, struct pm_arena *arena,
                        struct pm_error *error)
{
    struct pm_node node;
    struct pm_model_file model = {};
    bool is_machine = strcmp(shipped->folder, "machines") == 0;
    if (is_machine ? !pm_node_load(shipped->name, arena, &node, error)
                   : !pm_model_file_open(shipped->name, false, arena, &model, error))
        return false;
    json_t *aliases = json_array();
    for (size_t i = 0; i < model.alias_count; i++)
        json_array_append_new(aliases, json_string(model.aliases[i]));
    json_array_append_new(json_object_get(document, shipped->folder),
                          json_pack("{s:s, s:s, s:s, s:s, s:o}", "name", shipped->name, "kind",
                                    is_machine ? "machine" : model.kind, "title",
                                    is_machine ? node.host.title : model.title, "file",
                                    shipped->path, "aliases", aliases));
    return true;
}

static void print_group(struct pm_page page, const char *heading, const json_t *rows,
                        const char *kind)
{
    struct pm_table table = {};
    size_t index = 0;
    json_t *row = nullptr;
    pm_table_row(&table, "\t");
    json_array_foreach (rows, index, row) {
        char aliases[512] = "";
        const json_t *names = json_object_get(row, "aliases");
        for (size_t i = 0; i < json_array_size(names); i++)
            snprintf(aliases + strlen(aliases), sizeof aliases - strlen(aliases), "%s %s",
                     i ? "" : "; also", json_string_value(json_array_get(names, i)));
        if (strcmp(pm_json_get_text(row, "kind"), kind) == 0)
            pm_table_row(&table, "%s\t%s%s", pm_json_get_text(row, "name"),
                         pm_json_get_text(row, "title"), aliases);
    }
    pm_page_table(page, heading, &table);
}

static void print_shipped(FILE *stream, const json_t *document)
{
    struct pm_page page = { stream, false };
    const json_t *models = json_object_get(document, "models");
    fputs("Machines ('host' is this computer)\n", stream);
    print_group(page, nullptr, json_object_get(document, "machines"), "machine");
    print_group(page, "Level 3 BLAS", models, "level3");
    print_group(page, "STREAM, and Level 1 and 2 BLAS", models, "vector");
    print_group(page, "Parallel loops", models, "parallel");
    print_group(page, "Loop nests", models, "nest");
}

static bool list_shipped(struct pm_arguments *arguments, struct pm_error *error)
{
    json_t *document = json_pack("{s:[], s:[]}", "machines", "models");
    for (const struct pm_shipped *shipped = pm_shipped_files; shipped->folder; shipped++) {
        if (!add_shipped(document, shipped, arguments->arena, error)) {
            json_decref(document);
            return false;
        }
    }
    if (arguments->format == PM_FORMAT_CSV)
        json_array_extend(json_object_get(document, "machines"),
                          json_object_get(document, "models"));
    return pm_cli_emit(arguments, document, (struct pm_view){ print_shipped, "machines" }, error);
}

static void print_names(FILE *stream, const json_t *document)
{
    struct pm_table table = {};
    size_t index = 0;
    json_t *row = nullptr;
    bool is_machine = json_object_get(document, "figures");
    const char *about = is_machine ? "source" : "meaning";
    pm_table_row(&table, "name\tvalue\t%s", about);
    json_array_foreach (json_object_get(document, is_machine ? "figures" : "parameters"), index,
                        row)
        pm_table_row(&table, "%s\t%s\t%s", pm_json_get_text(row, "name"),
                     pm_json_get_text(row, "value"), pm_json_get_text(row, about));
    pm_table_print(&table, stream);
}

static json_t *parameters_json(const struct pm_workload *workload)
{
    json_t *rows = json_array();
    for (unsigned i = 0; i < workload->field_count; i++) {
        const struct pm_field *field = &workload->fields[i];
        struct pm_label label;
        if (pm_workload_uses(workload, i))
            json_array_append_new(
                rows, json_pack("{s:o, s:o, s:s}", "name", pm_json_text(field->name), "value",
                                pm_json_text(pm_field_spell(field, workload->values[i], &label)),
                                "meaning", field->help ? field->help : ""));
    }
    return rows;
}

static bool run(struct pm_arguments *arguments, struct pm_error *error)
{
    if (!arguments->operands.count)
        return list_shipped(arguments, error);
    struct pm_scenario scenario;
    if (!pm_cli_load_either(arguments, arguments->operands.items[0], &scenario, error))
        return false;
    const char *key = scenario.workload.kind ? "parameters" : "figures";
    json_t *rows = scenario.workload.kind ? parameters_json(&scenario.workload)
                                          : pm_json_figures(&scenario.node);
    return pm_cli_emit(arguments, json_pack("{s:o}", key, rows),
                       (struct pm_view){ print_names, key }, error);
}

const struct pm_command pm_command_list = {
    .name = "list",
    .operands = "[MACHINE|MODEL]",
    .most_operands = 1,
    .summary = "The shipped machines and models, or what one of them lets you set",
    .details =
        "Given a machine, lists its figures with their sources; given a model, its parameters.",
    .examples = "perfmodel list\nperfmodel list phi7110\nperfmodel list dgemm",
    .takes = PM_TAKES_SET | PM_TAKES_NEST | PM_TAKES_FORMAT,
    .run = run,
};

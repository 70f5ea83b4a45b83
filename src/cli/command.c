/* What the commands share: loading their operands and writing their results. */
#include "cli/command.h"

#include "base/output.h"
#include "base/shipped.h"
#include "base/xml.h"
#include "cli/messages.h"
#include "machine/file.h"
#include "model/file.h"
#include "report/chart/chart.h"
#include "report/csv.h"

#include <sys/stat.h>
#include <unistd.h>

bool pm_cli_load(struct pm_arguments *arguments, const char *machine, const char *model,
                 bool accept_trace, struct pm_scenario *scenario, struct pm_error *error)
{
    /* A misspelt model is better refused before the probe than after it. */
    struct pm_model_file file;
    if (machine && pm_name_equal(machine, "host") &&
        ((model && access(model, F_OK) != 0 &&
          !pm_model_file_open(model, true, arguments->arena, &file, error)) ||
         !pm_cli_host(arguments, &machine, error)))
        return false;
    struct pm_request request = {
        .machine = machine,
        .model = model,
        .accept_trace = accept_trace,
        .setting_count = arguments->setting_count,
        .transform_count = arguments->transforms.count,
        .include_count = arguments->includes.count,
        .settings = arguments->settings,
        .transforms = arguments->transforms.items,
        .includes = arguments->includes.items,
    };
    return pm_scenario_load(&request, arguments->arena, scenario, error);
}

static bool is_machine(const char *name, struct pm_arena *arena)
{
    struct pm_error ignored;
    struct pm_text text;
    struct pm_element root;
    struct stat found;
    if (stat(name, &found) == 0 && S_ISFIFO(found.st_mode))
        return true; /* looking into a pipe would empty it */
    return pm_name_equal(name, "host") || pm_shipped_find("machines", name) ||
           (!pm_path_ends(name, ".c") &&
            pm_file_read(name, PM_XML_MOST_BYTES, arena, &text, &ignored) &&
            pm_xml_parse(text, name, arena, &root, &ignored) && !pm_name_equal(root.name, "model"));
}

bool pm_cli_load_either(struct pm_arguments *arguments, const char *name,
                        struct pm_scenario *scenario, struct pm_error *error)
{
    if (!is_machine(name, arguments->arena))
        return pm_cli_load(arguments, nullptr, name, false, scenario, error);
    return pm_cli_load(arguments, name, nullptr, false, scenario, error) &&
           pm_node_check(&scenario->node, error);
}

static void write_document(FILE *stream, const struct pm_arguments *arguments,
                           const json_t *document, struct pm_view view)
{
    if (arguments->format == PM_FORMAT_TEXT) {
        view.text(stream, document);
    } else if (arguments->format == PM_FORMAT_CSV) {
        pm_csv_write(stream, view.rows ? json_object_get(document, view.rows) : document,
                     !arguments->headless);
    } else {
        json_dumpf(document, stream, JSON_INDENT(2) | PM_JSON_DIGITS);
        fputc('\n', stream);
    }
}

bool pm_cli_plot(const struct pm_arguments *arguments, const json_t *document,
                 struct pm_error *error)
{
    struct pm_text picture;
    return !arguments->plot || (pm_chart_draw(document, arguments->chart, arguments->plot,
                                              arguments->arena, &picture, error) &&
                                pm_output_write(arguments->plot, picture, error));
}

bool pm_cli_emit(const struct pm_arguments *arguments, json_t *document, struct pm_view view,
                 struct pm_error *error)
{
    struct pm_output output;
    pm_messages_clear();
    bool done =
        document ? pm_output_open(&output, arguments->output, error) : pm_fail_memory(error);
    if (done) {
        write_document(output.stream, arguments, document, view);
        done = pm_output_close(&output, pm_cli_plot(arguments, document, error), error);
    }
    json_decref(document);
    return done;
}

#include "report/json.h"
#include "report/loops.h"
#include "report/page.h"

#include <string.h>

enum { COLUMNS = 100 };

static bool is(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static void print_summary(struct pm_page page, const json_t *document)
{
    const json_t *loops = json_object_get(document, "loops"), *entry;
    size_t index, parallel = 0, count = json_array_size(json_object_get(document, "dependences"));
    json_array_foreach (loops, index, entry)
        parallel += is(entry, "parallel");
    pm_page_title(page, "%s: %zu of %zu loop%s parallel; %s%zu dependence%s",
                  pm_json_get_text(document, "name"), parallel, json_array_size(loops),
                  json_array_size(loops) == 1 ? "" : "s",
                  is(document, "more_dependences") ? "more than " : "", count,
                  count == 1 ? "" : "s");
    json_array_foreach (json_object_get(document, "transforms"), index, entry)
        fprintf(page.stream, "  %s is legal\n", json_string_value(entry));
    if (is(document, "only_at_these_sizes"))
        fputs("  but only at these sizes\n", page.stream);
    if (is(document, "reductions_reordered"))
        fputs("  Reductions are reordered, so their rounding differs.\n", page.stream);
}

static void print_nest(struct pm_page page, const json_t *lines)
{
    const json_t *line;
    size_t index;
    int width = 0;
    json_array_foreach (lines, index, line) {
        int length = (int)strlen(pm_json_get_text(line, "name"));
        width = length > width ? length : width;
    }
    pm_page_heading(page, "Nest");
    json_array_foreach (lines, index, line) {
        const char *name = pm_json_get_text(line, "name"), *code = pm_json_get_text(line, "code");
        int indent = 2 * (int)pm_json_get_number(line, "indent");
        name = strcmp(name, "else") == 0 || strcmp(name, "swap") == 0 || strcmp(name, "if") == 0
                   ? ""
                   : name;
        for (int more = 0; *code; more = 4, name = "") {
            int room = COLUMNS - 4 - width - indent - more, length = (int)strlen(code);
            const char *space =
                length > room && room > 0 ? memrchr(code, ' ', (size_t)room) : nullptr;
            length = space ? (int)(space - code) : length;
            fprintf(page.stream, "  %-*s  %*s%.*s\n", width, name, indent + more, "", length, code);
            code += length + (space != nullptr);
        }
    }
}

static struct pm_label lanes_of(const json_t *loop)
{
    struct pm_label label = { "-" };
    if (json_is_integer(json_object_get(loop, "most_lanes")))
        snprintf(label.text, sizeof label.text, "up to %.0f lanes",
                 pm_json_get_number(loop, "most_lanes"));
    else if (is(loop, "innermost"))
        snprintf(label.text, sizeof label.text, "%s",
                 !is(loop, "vectorisable") ? "no"
                 : is(loop, "reduction")   ? "as a reduction"
                                           : "yes");
    return label;
}

static void print_loops(struct pm_page page, const json_t *loops)
{
    struct pm_table table = {};
    const json_t *loop;
    size_t index;
    bool has_private = false;
    json_array_foreach (loops, index, loop)
        has_private |= *pm_json_get_text(loop, "private") != '\0';
    pm_table_row(&table, "loop\tline\tparallel\tvectorisable%s", has_private ? "\tprivate" : "");
    json_array_foreach (loops, index, loop)
        pm_table_row(&table, "%s\t%.0f\t%s\t%s%s%s", pm_json_get_text(loop, "label"),
                     pm_json_get_number(loop, "line"),
                     is(loop, "parallel")    ? "yes"
                     : is(loop, "reduction") ? "as a reduction"
                                             : "no",
                     lanes_of(loop).text, has_private ? "\t" : "",
                     pm_json_get_text(loop, "private"));
    pm_page_table(page, "Loops", &table);
    json_array_foreach (loops, index, loop) {
        const char *label = pm_json_get_text(loop, "label");
        const char *directive = pm_json_get_text(loop, "directive");
        bool races = strstr(directive, " for") && !is(loop, "parallel") && !is(loop, "reduction");
        if (*directive)
            pm_page_paragraph(page, "%s: %s%s", label, directive,
                              races ? ". It carries a dependence, so its threads race." : "");
        if (pm_json_get_number(loop, "coalesced") > 1)
            pm_page_paragraph(page, "%s: %.0f loops from here are coalesced into one", label,
                              pm_json_get_number(loop, "coalesced"));
    }
}

static void print_dependences(struct pm_page page, const json_t *dependences)
{
    struct pm_table table = {};
    const json_t *entry;
    size_t index;
    bool has_signs = false;
    pm_table_row(&table, "kind\tfrom\tto\tdistance\tcarried by");
    json_array_foreach (dependences, index, entry) {
        const char *carrier = pm_json_get_text(entry, "carried_by");
        const char *distance = pm_json_get_text(entry, "distance");
        has_signs |= strpbrk(distance, "+*") || strstr(distance, "-,") || strstr(distance, "-)");
        pm_table_row(&table, "%s\t%s %s\t%s %s\t%s\t%s%s", pm_json_get_text(entry, "kind"),
                     pm_json_get_text(entry, "from"), pm_json_get_text(entry, "from_reference"),
                     pm_json_get_text(entry, "to"), pm_json_get_text(entry, "to_reference"),
                     distance, *carrier ? carrier : "none",
                     is(entry, "reduction") ? ", a reduction" : "");
    }
    pm_page_table(page, "Dependences", &table);
    if (has_signs)
        pm_page_paragraph(
            page, "A distance that varies is shown by its sign: +, 0+, -, 0-, or * for any.");
}

void pm_text_loops(FILE *stream, const json_t *document)
{
    struct pm_page page = { stream, false };
    print_summary(page, document);
    print_nest(page, json_object_get(document, "lines"));
    print_loops(page, json_object_get(document, "loops"));
    print_dependences(page, json_object_get(document, "dependences"));
    const char *name;
    const json_t *size;
    if (json_object_size(json_object_get(document, "parameters")))
        pm_page_heading(page, "Sizes");
    json_object_foreach (json_object_get(document, "parameters"), name, size)
        if (json_is_null(size))
            fprintf(stream, "  %s: any value\n", name);
        else
            fprintf(stream, "  %s = %" JSON_INTEGER_FORMAT "\n", name, json_integer_value(size));
}

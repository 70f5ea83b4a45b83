/* Writing a machine file: an element for each part and source. */
#include "machine/file.h"

#include "machine/table.h"

#include <libxml/entities.h>
#include <string.h>

enum { WIDTH = 100, MOST_ROWS = 64 };

struct writer {
    FILE *stream;
    int column;
    bool failed;
};

static void open_element(struct writer *writer, const char *indent, const char *name)
{
    writer->column = fprintf(writer->stream, "%s<%s", indent, name);
}

static void write_attribute(struct writer *writer, const char *name, const char *value)
{
    xmlChar *escaped = xmlEncodeSpecialChars(nullptr, (const xmlChar *)value);
    writer->failed = writer->failed || !escaped;
    if (!escaped)
        return;
    if (writer->column + (int)strlen(name) + xmlStrlen(escaped) + 6 > WIDTH)
        writer->column = fprintf(writer->stream, "\n     ") - 1;
    writer->column += fprintf(writer->stream, " %s=\"%s\"", name, escaped);
    xmlFree(escaped);
}

static void write_keys(struct writer *writer, const struct pm_machine *machine, struct pm_part part)
{
    if (part.group == &pm_cache_group)
        write_attribute(writer, "name", part.name);
    if (part.group != &pm_tlb_group)
        return;
    const struct pm_tlb *tlb = (const void *)((const char *)machine + part.offset);
    write_attribute(writer, "level", pm_show(tlb->level, PM_UNIT_NONE).text);
    write_attribute(
        writer, "page",
        pm_quantity_spell((struct pm_quantity){ (double)tlb->page_bytes, false }, PM_UNIT_BYTES)
            .text);
}

/* nullptr for a figure that stands at its default and has no source of its own. */
static const char *source_to_write(const struct pm_machine *machine, struct pm_part part,
                                   size_t row)
{
    struct pm_figure figure = pm_part_figure(part, row);
    struct pm_label name = pm_part_figure_name(part, row), now, initial;
    const struct pm_citation *citation = pm_machine_citation(machine, name.text);
    bool is_default =
        figure.field->initial &&
        strcmp(pm_field_spell(figure.field, pm_figure_get(machine, figure), &now),
               pm_field_spell(figure.field, pm_figure_initial(figure), &initial)) == 0;
    if (is_default && (!citation || strcmp(citation->figure, name.text) != 0))
        return nullptr;
    return citation ? citation->source : "";
}

static void write_part(struct writer *writer, const struct pm_machine *machine, struct pm_part part)
{
    const char *sources[MOST_ROWS] = {};
    size_t count = part.group->row_count;
    for (size_t i = 0; i < count; i++)
        sources[i] = source_to_write(machine, part, i);
    for (size_t first = 0; first < count; first++) {
        const char *source = sources[first];
        if (!source)
            continue;
        open_element(writer, "  ", part.group->element);
        write_keys(writer, machine, part);
        for (size_t i = first; i < count; i++) {
            struct pm_figure figure = pm_part_figure(part, i);
            struct pm_label label;
            if (!sources[i] || strcmp(sources[i], source) != 0)
                continue;
            write_attribute(writer, figure.field->name,
                            pm_field_spell(figure.field, pm_figure_get(machine, figure), &label));
            sources[i] = nullptr;
        }
        if (*source)
            write_attribute(writer, "source", source);
        fputs("/>\n", writer->stream);
    }
}

bool pm_machine_write(const struct pm_machine *machine, FILE *stream, struct pm_error *error)
{
    struct writer writer = { .stream = stream };
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    open_element(&writer, "", "machine");
    write_attribute(&writer, "format", "1");
    write_attribute(&writer, "name", machine->name);
    write_attribute(&writer, "title", machine->title);
    write_attribute(&writer, "figures", pm_origin_field.choices[machine->origin]);
    fputs(">\n", stream);
    struct pm_part part;
    for (size_t p = 0; pm_machine_part(machine, p, &part); p++)
        write_part(&writer, machine, part);
    fputs("</machine>\n", stream);
    return !writer.failed || pm_fail_memory(error);
}

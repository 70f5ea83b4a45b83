/* Reading a machine file over the one that it extends. */
#include "machine/file.h"

#include "base/shipped.h"
#include "machine/element.h"

#include <unistd.h>

enum { MOST_DEPTH = 16 };

static bool load(const char *name, struct pm_place from, struct pm_machine_reading reading);

static bool read_coprocessor(struct pm_machine_reading *reading, const struct pm_element *element)
{
    const char *name = pm_xml_attribute(element, "machine");
    struct pm_node card;
    struct pm_machine_reading inner = { reading->arena, reading->error, &card,
                                        .depth = reading->depth + 1 };
    if (!name || reading->node->has_coprocessor)
        return pm_fail(reading->error, element->where,
                       "give one <coprocessor machine=\"...\"/>, with a path or a shipped name");
    if (!load(name, element->where, inner))
        return false;
    reading->node->has_coprocessor = true;
    reading->node->coprocessor = card.host;
    return !card.has_coprocessor ||
           pm_fail(reading->error, element->where,
                   "'%s' has a coprocessor itself; name a plain machine", name);
}

static bool read_element(struct pm_machine_reading *reading, const struct pm_element *element)
{
    if (pm_name_equal(element->name, "source"))
        return pm_xml_check_attributes(element, (const char *[]){ "id", nullptr }, reading->error);
    if (pm_name_equal(element->name, "remove"))
        return pm_xml_check_attributes(element, (const char *[]){ "name", nullptr },
                                       reading->error) &&
               pm_machine_read_remove(reading, element);
    if (pm_name_equal(element->name, "coprocessor"))
        return pm_xml_check_attributes(element, (const char *[]){ "machine", "source", nullptr },
                                       reading->error) &&
               read_coprocessor(reading, element);
    return pm_machine_read_part(reading, element);
}

static bool read_root(struct pm_machine_reading *reading)
{
    static const char *const known[] = { "format", "name", "title", "figures", "extends", nullptr };
    const struct pm_element *root = &reading->root;
    struct pm_machine *machine = &reading->node->host;
    if (!pm_xml_check_root(root, "machine", reading->error) ||
        !pm_xml_check_attributes(root, known, reading->error))
        return false;
    const char *parent = pm_xml_attribute(root, "extends"),
               *origin = pm_xml_attribute(root, "figures");
    const char *name = pm_xml_attribute(root, "name"), *title = pm_xml_attribute(root, "title");
    struct pm_machine_reading inner = { reading->arena, reading->error, reading->node,
                                        .depth = reading->depth + 1 };
    if (parent && !load(parent, root->where, inner))
        return false;
    if (!parent) {
        *reading->node = (struct pm_node){};
        pm_machine_init(machine);
    }
    struct pm_value value = { .number = machine->origin };
    if (origin && !pm_field_parse(&pm_origin_field, origin, root->where, &value, reading->error))
        return false;
    machine->origin = (enum pm_origin)value.number;
    machine->name = name ? name : pm_path_stem(root->where.file, reading->arena);
    machine->title = title ? title : machine->name;
    return machine->name || pm_fail_memory(reading->error);
}

static bool check_given(void *context, const char *name, struct pm_figure figure)
{
    struct pm_machine_reading *reading = context;
    return figure.field->initial || pm_machine_citation(&reading->node->host, name) ||
           pm_fail(reading->error, reading->root.where,
                   "%s is missing; add it, or extend a machine that has it", name);
}

static bool read_machine(struct pm_machine_reading *reading)
{
    if (!read_root(reading))
        return false;
    /* The clock comes first: it ends the extended machine's turbo, and turns times into cycles. */
    const struct pm_element *elements = reading->root.children;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < reading->root.child_count; i++)
            if (pm_name_equal(elements[i].name, "processor") == (pass == 0) &&
                !read_element(reading, &elements[i]))
                return false;
    struct pm_attribute best = reading->best_bandwidth;
    struct pm_figure figure;
    if (!pm_figures_visit(&reading->node->host, check_given, reading))
        return false;
    if (!reading->node->host.cache_count)
        return pm_fail(reading->error, reading->root.where,
                       "the machine has no cache; add <cache name=\"L1\" .../>");
    return !best.name || (pm_figure_find(&reading->node->host, best.name, &figure) &&
                          pm_machine_read_value(reading, figure, best.name, best.value,
                                                reading->best_bandwidth_place));
}

/* `from` is the element that names this machine, if a file does. */
static bool load(const char *name, struct pm_place from, struct pm_machine_reading reading)
{
    if (reading.depth > MOST_DEPTH)
        return pm_fail(reading.error, from,
                       "machine files refer to each other more than %d deep; "
                       "see whether '%s' leads back to this one",
                       MOST_DEPTH, name);
    const struct pm_shipped *shipped = pm_shipped_find("machines", name);
    const char *path = from.file ? pm_path_beside(from.file, name, reading.arena) : name;
    /* A copy, because a figure given twice is told by the address of its file's name. */
    path = path ? pm_arena_format(reading.arena, "%s", shipped ? shipped->path : path) : nullptr;
    struct pm_text text = shipped ? shipped->text : (struct pm_text){};
    if (!path)
        return pm_fail_memory(reading.error);
    if (!shipped && access(path, F_OK) != 0) {
        struct pm_nearest nearest = { .typed = name };
        pm_shipped_offer("machines", &nearest);
        return pm_fail(reading.error, from, "no file or shipped machine is called '%s'%s", path,
                       *nearest.best.text ? pm_nearest_hint(&nearest).text
                                          : "; see 'perfmodel list'");
    }
    return (shipped ||
            pm_file_read(path, PM_XML_MOST_BYTES, reading.arena, &text, reading.error)) &&
           pm_xml_parse(text, path, reading.arena, &reading.root, reading.error) &&
           read_machine(&reading);
}

bool pm_node_load(const char *name, struct pm_arena *arena, struct pm_node *node,
                  struct pm_error *error)
{
    return load(name, PM_NOWHERE,
                (struct pm_machine_reading){ .arena = arena, .error = error, .node = node }) &&
           pm_node_check(node, error);
}

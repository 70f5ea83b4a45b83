#include "machine/element.h"

#include "base/name.h"

#include <string.h>

/* An `id` of the file's <source> elements stands for its text; anything else for itself. */
static const char *source_of(const struct pm_machine_reading *reading,
                             const struct pm_element *element)
{
    const char *source = pm_xml_attribute(element, "source");
    for (size_t i = 0; source && i < reading->root.child_count; i++) {
        const struct pm_element *child = &reading->root.children[i];
        const char *id =
            pm_name_equal(child->name, "source") ? pm_xml_attribute(child, "id") : nullptr;
        if (id && pm_name_equal(id, source))
            return pm_xml_words(child, reading->arena);
    }
    return source ? source : "";
}

static bool is_key(const struct pm_group *group, const char *name)
{
    if (group == &pm_tlb_group && (pm_name_equal(name, "level") || pm_name_equal(name, "page")))
        return true;
    return pm_name_equal(name, "source") ||
           (group == &pm_cache_group && pm_name_equal(name, "name"));
}

bool pm_machine_read_value(struct pm_machine_reading *reading, struct pm_figure figure,
                           const char *name, const char *text, struct pm_place where)
{
    struct pm_field field = *figure.field;
    struct pm_value value;
    field.name = name;
    if (!pm_field_parse(&field, text, where, &value, reading->error))
        return false;
    bool is_clock = figure.offset == offsetof(struct pm_machine, clock_hz);
    (is_clock ? pm_figure_set : pm_figure_store)(&reading->node->host, figure, value);
    return true;
}

static bool read_figure(struct pm_machine_reading *reading, const struct pm_element *element,
                        struct pm_part part, struct pm_attribute attribute, const char *source)
{
    struct pm_machine *machine = &reading->node->host;
    size_t row = 0;
    while (row < part.group->row_count &&
           !pm_name_equal(part.group->rows[row].field.name, attribute.name))
        row++;
    if (row == part.group->row_count) {
        struct pm_nearest nearest = { .typed = attribute.name };
        for (size_t i = 0; i < part.group->row_count; i++)
            pm_nearest_offer(&nearest, part.group->rows[i].field.name);
        return pm_fail(reading->error, element->where, "<%s> has no figure '%s'%s", element->name,
                       attribute.name, pm_nearest_hint(&nearest).text);
    }
    struct pm_label label = pm_part_figure_name(part, row);
    const char *name = pm_arena_copy(reading->arena, label.text, strlen(label.text));
    const struct pm_citation *earlier = pm_machine_citation(machine, label.text);
    if (earlier && earlier->where.file == element->where.file)
        return pm_fail(reading->error, element->where, "%s is given on line %ld too; keep one",
                       label.text, earlier->where.line);
    if (!name || !source || !pm_machine_cite(machine, name, source, element->where, reading->arena))
        return pm_fail_memory(reading->error);
    struct pm_figure figure = pm_part_figure(part, row);
    if (figure.row->storage == PM_STORE_MEMORY_RATIO) {
        reading->best_bandwidth = (struct pm_attribute){ name, attribute.value };
        reading->best_bandwidth_place = element->where;
    }
    return pm_machine_read_value(reading, figure, name, attribute.value, element->where);
}

static bool read_key(struct pm_machine_reading *reading, const struct pm_element *element,
                     const struct pm_field *field, struct pm_value *value)
{
    const char *text = pm_xml_attribute(element, field->name);
    if (!text)
        return pm_fail(reading->error, element->where, "<%s> has no %s; add one, as in %s=\"%s\"",
                       element->name, field->name, field->name, field->help);
    return pm_field_parse(field, text, element->where, value, reading->error);
}

/* The name of the part that an element describes. A cache or TLB is added if it is new. */
static const char *name_part(struct pm_machine_reading *reading, const struct pm_element *element)
{
    static const char *const names[] = { "L1|L1d", "L2", "L3", "L4", nullptr };
    static const struct pm_field name = { "name", PM_FIELD_CHOICE, .choices = names, .help = "L1" };
    static const struct pm_field level = { "level", PM_FIELD_INTEGER, .least = 1, .most = 4,
                                           .help = "1" };
    static const struct pm_field page = { "page", PM_FIELD_INTEGER, PM_UNIT_BYTES,
                                          1024,   0x1p34,           .help = "4KiB" };
    struct pm_machine *machine = &reading->node->host;
    struct pm_value first, second;
    if (pm_name_equal(element->name, "cache"))
        return read_key(reading, element, &name, &first)
                   ? pm_machine_add_cache(machine, (unsigned)first.number + 1)->name
                   : nullptr;
    if (!pm_name_equal(element->name, "tlb"))
        return pm_name_equal(element->name, "processor") ? "" : element->name;
    if (!read_key(reading, element, &level, &first) || !read_key(reading, element, &page, &second))
        return nullptr;
    const struct pm_tlb *tlb =
        pm_machine_add_tlb(machine, (unsigned)first.number, (uint64_t)second.number);
    if (!tlb)
        pm_fail(reading->error, element->where, "there are more than %d TLBs", PM_MAX_TLBS);
    return tlb ? tlb->name.text : nullptr;
}

static bool refuse_element(struct pm_machine_reading *reading, const struct pm_element *element)
{
    static const char *const others[] = { "cache", "tlb", "source", "remove", "coprocessor" };
    struct pm_nearest nearest = { .typed = element->name };
    struct pm_part part;
    for (size_t p = 0; pm_machine_part(&reading->node->host, p, &part); p++)
        pm_nearest_offer(&nearest, part.group->element);
    for (size_t i = 0; i < PM_COUNT(others); i++)
        pm_nearest_offer(&nearest, others[i]);
    return pm_fail(reading->error, element->where, "a machine has no element <%s>%s", element->name,
                   pm_nearest_hint(&nearest).text);
}

bool pm_machine_read_part(struct pm_machine_reading *reading, const struct pm_element *element)
{
    const char *name = name_part(reading, element), *source = source_of(reading, element);
    if (!name)
        return false;
    struct pm_part part;
    for (size_t p = 0; pm_machine_part(&reading->node->host, p, &part); p++) {
        if (!pm_name_equal(part.name, name) || !pm_name_equal(part.group->element, element->name))
            continue;
        if (element->text[strspn(element->text, " \t\r\n")])
            return pm_fail(reading->error, element->where,
                           "<%s> holds text; write figures as attributes", element->name);
        for (size_t i = 0; i < element->attribute_count; i++)
            if (!is_key(part.group, element->attributes[i].name) &&
                !read_figure(reading, element, part, element->attributes[i], source))
                return false;
        return true;
    }
    return refuse_element(reading, element);
}

/* Forgets the sources of a removed part, so that a new one of its name must give its figures. */
static bool uncite(struct pm_machine_reading *reading, const char *part)
{
    struct pm_machine *machine = &reading->node->host;
    const struct pm_citation **link = &machine->citations;
    for (const struct pm_citation *citation = *link; citation; citation = citation->next) {
        const char *rest = pm_name_after(citation->figure, part);
        if (rest && *rest == '.')
            continue;
        struct pm_citation *copy = pm_arena_alloc(reading->arena, 1, sizeof *copy);
        if (!copy)
            return pm_fail_memory(reading->error);
        *copy = *citation;
        *link = copy;
        link = &copy->next;
    }
    *link = nullptr;
    return true;
}

bool pm_machine_read_remove(struct pm_machine_reading *reading, const struct pm_element *element)
{
    struct pm_machine *machine = &reading->node->host;
    const char *name = pm_xml_attribute(element, "name");
    for (unsigned i = 0; name && i < machine->cache_count; i++) {
        if (pm_name_equal(machine->caches[i].name, name)) {
            memmove(machine->caches + i, machine->caches + i + 1,
                    (--machine->cache_count - i) * sizeof *machine->caches);
            return uncite(reading, name);
        }
    }
    for (unsigned i = 0; name && i < machine->tlb_count; i++) {
        if (pm_name_equal(machine->tlbs[i].name.text, name)) {
            memmove(machine->tlbs + i, machine->tlbs + i + 1,
                    (--machine->tlb_count - i) * sizeof *machine->tlbs);
            return uncite(reading, name);
        }
    }
    return pm_fail(reading->error, element->where,
                   "there is nothing called '%s' to remove; "
                   "name a cache or TLB of the extended machine, as in name=\"L3\"",
                   name ? name : "");
}

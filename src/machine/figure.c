#include "machine/table.h"

#include "base/name.h"

#include <stdio.h>
#include <string.h>

struct pm_value pm_figure_get(const struct pm_machine *machine, struct pm_figure figure)
{
    const void *member = (const char *)machine + figure.offset;
    const struct pm_quantity *quantity = member, *sustained = &machine->memory.bandwidth;
    switch (figure.row->storage) {
    case PM_STORE_BOOL:
        return (struct pm_value){ .number = *(const bool *)member };
    case PM_STORE_UNSIGNED:
        return (struct pm_value){ .number = *(const unsigned *)member };
    case PM_STORE_UINT64:
        return (struct pm_value){ .number = (double)*(const uint64_t *)member };
    case PM_STORE_QUANTITY:
        return (struct pm_value){ .number = quantity->number, .in_cycles = quantity->in_cycles };
    case PM_STORE_TEXT:
        return (struct pm_value){ .text = *(const char *const *)member };
    case PM_STORE_MEMORY_RATIO:
        return (struct pm_value){ .number = *(const double *)member * sustained->number,
                                  .in_cycles = sustained->in_cycles };
    default:
        return (struct pm_value){ .number = *(const double *)member,
                                  .in_cycles = figure.row->storage == PM_STORE_CYCLES };
    }
}

static double ratio_of_rates(struct pm_quantity rate, struct pm_quantity base, double clock_hz)
{
    return pm_bytes_per_s(rate, clock_hz) / pm_bytes_per_s(base, clock_hz);
}

void pm_figure_store(struct pm_machine *machine, struct pm_figure figure, struct pm_value value)
{
    void *member = (char *)machine + figure.offset;
    struct pm_quantity quantity = { value.number, value.in_cycles };
    switch (figure.row->storage) {
    case PM_STORE_BOOL:
        *(bool *)member = value.number != 0;
        break;
    case PM_STORE_UNSIGNED:
        *(unsigned *)member = (unsigned)value.number;
        break;
    case PM_STORE_UINT64:
        *(uint64_t *)member = (uint64_t)value.number;
        break;
    case PM_STORE_DOUBLE:
        *(double *)member = value.number;
        break;
    case PM_STORE_QUANTITY:
        *(struct pm_quantity *)member = quantity;
        break;
    case PM_STORE_TEXT:
        *(const char **)member = value.text ? value.text : "";
        break;
    case PM_STORE_CYCLES:
        *(double *)member = pm_cycles(quantity, machine->clock_hz);
        break;
    case PM_STORE_MEMORY_RATIO:
        *(double *)member = value.number == 0 ? 1
                                              : ratio_of_rates(quantity, machine->memory.bandwidth,
                                                               machine->clock_hz);
        break;
    }
}

/* A cache's other rates keep their proportion to its sustained one. */
static void scale_cache_rates(struct pm_cache *cache, struct pm_value value, double clock_hz)
{
    struct pm_quantity rate = { value.number, value.in_cycles };
    double ratio = ratio_of_rates(rate, cache->bandwidth, clock_hz);
    cache->store_bandwidth.number *= ratio;
    cache->best_bandwidth.number *= ratio;
    cache->shared_bandwidth.number *= ratio;
}

void pm_figure_set(struct pm_machine *machine, struct pm_figure figure, struct pm_value value)
{
    if (figure.offset == offsetof(struct pm_machine, clock_hz))
        machine->turbo = (struct pm_turbo){};
    for (unsigned i = 0; i < machine->cache_count; i++)
        if ((char *)&machine->caches[i].bandwidth == (char *)machine + figure.offset)
            scale_cache_rates(&machine->caches[i], value, machine->clock_hz);
    pm_figure_store(machine, figure, value);
}

bool pm_figures_visit(const struct pm_machine *machine,
                      bool (*visit)(void *context, const char *name, struct pm_figure figure),
                      void *context)
{
    struct pm_part part;
    for (size_t p = 0; pm_machine_part(machine, p, &part); p++)
        for (size_t i = 0; i < part.group->row_count; i++)
            if (!visit(context, pm_part_figure_name(part, i).text, pm_part_figure(part, i)))
                return false;
    return true;
}

struct search {
    const char *name;
    struct pm_figure figure;
};

static bool match(void *context, const char *name, struct pm_figure figure)
{
    struct search *search = context;
    search->figure = figure;
    return !pm_name_equal(name, search->name);
}

bool pm_figure_find(const struct pm_machine *machine, const char *name, struct pm_figure *figure)
{
    struct search search = { .name = name };
    bool found = !pm_figures_visit(machine, match, &search);
    *figure = search.figure;
    return found;
}

struct pm_value pm_figure_initial(struct pm_figure figure)
{
    struct pm_value value = {};
    struct pm_error impossible;
    if (figure.field->initial)
        pm_field_parse(figure.field, figure.field->initial, PM_NOWHERE, &value, &impossible);
    return value;
}

static void init_part(struct pm_machine *machine, struct pm_part part)
{
    for (size_t i = 0; i < part.group->row_count; i++)
        pm_figure_store(machine, pm_part_figure(part, i),
                        pm_figure_initial(pm_part_figure(part, i)));
}

void pm_machine_init(struct pm_machine *machine)
{
    *machine = (struct pm_machine){ .name = "", .title = "" };
    struct pm_part part;
    for (size_t p = 0; pm_machine_part(machine, p, &part); p++)
        init_part(machine, part);
}

/* Opens a gap at `slot` in an array of the machine that ends at `end`, and gives it defaults. */
static void insert(struct pm_machine *machine, const struct pm_group *group, void *slot, void *end,
                   size_t size)
{
    memmove((char *)slot + size, slot, (size_t)((char *)end - (char *)slot));
    memset(slot, 0, size);
    init_part(machine, (struct pm_part){ group, "", (size_t)((char *)slot - (char *)machine) });
}

struct pm_cache *pm_machine_add_cache(struct pm_machine *machine, unsigned number)
{
    static const char *const names[PM_MAX_CACHES] = { "L1", "L2", "L3", "L4" };
    if (number < 1 || number > PM_MAX_CACHES)
        return nullptr;
    struct pm_cache *cache = machine->caches, *end = cache + machine->cache_count;
    while (cache < end && strcmp(cache->name, names[number - 1]) < 0)
        cache++;
    if (cache == end || strcmp(cache->name, names[number - 1]) != 0) {
        insert(machine, &pm_cache_group, cache, end, sizeof *cache);
        machine->cache_count++;
        cache->name = names[number - 1];
    }
    return cache;
}

struct pm_tlb *pm_machine_add_tlb(struct pm_machine *machine, unsigned level, uint64_t page_bytes)
{
    struct pm_tlb *tlb = machine->tlbs, *end = tlb + machine->tlb_count;
    while (tlb < end &&
           (tlb->page_bytes < page_bytes || (tlb->page_bytes == page_bytes && tlb->level < level)))
        tlb++;
    if (tlb < end && tlb->page_bytes == page_bytes && tlb->level == level)
        return tlb;
    if (machine->tlb_count == PM_MAX_TLBS)
        return nullptr;
    insert(machine, &pm_tlb_group, tlb, end, sizeof *tlb);
    machine->tlb_count++;
    tlb->level = level;
    tlb->page_bytes = page_bytes;
    struct pm_label page =
        pm_quantity_spell((struct pm_quantity){ (double)page_bytes, false }, PM_UNIT_BYTES);
    snprintf(tlb->name.text, sizeof tlb->name.text, "TLB%u-%.20s", level, page.text);
    return tlb;
}

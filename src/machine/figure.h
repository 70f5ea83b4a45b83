/* The figures of a machine by name, such as "L2.size", and where each comes from. */
#pragma once

#include "base/arena.h"
#include "base/field.h"
#include "machine/machine.h"

/* A resolved name. It stays valid for every copy of the machine that it was found in. */
struct pm_figure {
    const struct pm_figure_row *row;
    const struct pm_field *field;
    size_t offset;
};

/* `name` is without "machine.". False if the machine has no such figure. */
bool pm_figure_find(const struct pm_machine *machine, const char *name, struct pm_figure *figure);

struct pm_value pm_figure_get(const struct pm_machine *machine, struct pm_figure figure);

/* As --set does: setting the clock turns turbo off, and a level's other rates scale with its
 * `bandwidth`. Check the machine after the last change. */
void pm_figure_set(struct pm_machine *machine, struct pm_figure figure, struct pm_value value);

/* Visits every figure in the order of the file format, until `visit` returns false. */
bool pm_figures_visit(const struct pm_machine *machine,
                      bool (*visit)(void *context, const char *name, struct pm_figure figure),
                      void *context);

/* For building a machine in code: all figures at their defaults, and no caches or TLBs. Adding
 * a level that is there returns it; the result is nullptr if there is no room. */
void pm_machine_init(struct pm_machine *machine);
struct pm_cache *pm_machine_add_cache(struct pm_machine *machine, unsigned number);
struct pm_tlb *pm_machine_add_tlb(struct pm_machine *machine, unsigned level, uint64_t page_bytes);

struct pm_citation {
    const char *figure; /* a figure; or a group such as "L2", or "", for all that have none */
    const char *source;
    struct pm_place where;
    const struct pm_citation *next;
};

/* A later citation replaces an earlier one. The strings are borrowed. */
bool pm_machine_cite(struct pm_machine *machine, const char *figure, const char *source,
                     struct pm_place where, struct pm_arena *arena);

/* nullptr for a figure left at its default. */
const struct pm_citation *pm_machine_citation(const struct pm_machine *machine, const char *figure);

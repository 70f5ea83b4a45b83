/* A machine from a topology: see docs/machines.md. No figure is made up. Each comes from a setting,
 * or else from the topology, or else from a similar machine, and is cited so. */
#pragma once

#include "machine/figure.h"
#include "workload/kind.h"

struct pm_import {
    const char *path;
    const char *like; /* the path or shipped name of a similar machine; may be nullptr */
    size_t setting_count;
    const struct pm_setting *settings;
    /* Filled in: */
    struct pm_machine machine; /* without a name */
    unsigned unlike_cores;     /* of slower kinds, which are left out */
    unsigned set_count, read_count, borrowed_count, default_count; /* figures by their origin */
};

/* Fails with the list of figures that nothing gives. The machine's strings live in `arena`. */
bool pm_topology_import(struct pm_import *import, struct pm_arena *arena, struct pm_error *error);

/* Does the figure come from the similar machine? */
bool pm_import_borrowed(const struct pm_import *import, const char *figure);

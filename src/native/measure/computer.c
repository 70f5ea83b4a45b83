#include "native/measure/computer.h"

#include <errno.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With OMP_PROC_BIND or OMP_PLACES, OpenMP has pinned the main thread before main() starts, and
 * only its places tell where the process may run. */
static bool find_allowed(hwloc_topology_t topology, hwloc_bitmap_t allowed, struct pm_arena *arena)
{
    if (omp_get_num_places() == 0)
        return hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_PROCESS) == 0;
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place);
        int *cpus = pm_arena_alloc(arena, (size_t)count, sizeof *cpus);
        if (!cpus)
            return false;
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < count; i++)
            hwloc_bitmap_set(allowed, (unsigned)cpus[i]);
    }
    return true;
}

/* A container's quota pauses a team that is larger, between any two looks for other programs. */
static void respect_quota(hwloc_topology_t topology)
{
    char line[64] = "", *end = line;
    FILE *stream = fopen("/sys/fs/cgroup/cpu.max", "r");
    if (!stream)
        return;
    double quota = fgets(line, sizeof line, stream) ? strtod(line, &end) : 0;
    fclose(stream);
    if (quota > 0) {
        pm_layout_keep_fastest(topology);
        pm_layout_keep_cpus(topology,
                            (unsigned)fmax(1, fmin(quota / strtod(end, nullptr), PM_MAX_THREADS)));
    }
}

static bool load_topology(hwloc_topology_t *topology, struct pm_arena *arena,
                          struct pm_error *error)
{
    if (hwloc_topology_init(topology) != 0)
        return pm_fail_memory(error);
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    bool loaded = allowed && hwloc_topology_load(*topology) == 0 &&
                  find_allowed(*topology, allowed, arena) &&
                  hwloc_topology_restrict(*topology, allowed, 0) == 0;
    int cause = errno;
    hwloc_bitmap_free(allowed);
    if (loaded) {
        respect_quota(*topology);
        return true;
    }
    hwloc_topology_destroy(*topology);
    return pm_fail(error, PM_NOWHERE, "cannot read this computer's topology: %s", strerror(cause));
}

const struct pm_computer *pm_computer_get(struct pm_error *error)
{
    static struct pm_computer computer;
    static struct pm_arena arena;
    static bool loaded;
    if (!loaded) {
        pm_machine_init(&computer.machine);
        loaded =
            load_topology(&computer.topology, &arena, error) &&
            pm_layout_read(computer.topology, &arena, &computer.machine, &computer.layout, error);
    }
    return loaded ? &computer : nullptr;
}

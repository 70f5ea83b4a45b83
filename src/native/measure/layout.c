#include "native/measure/layout.h"

#include <string.h>

static unsigned count_inside(hwloc_topology_t topology, hwloc_const_cpuset_t cpus,
                             hwloc_obj_type_t type)
{
    int count = hwloc_get_nbobjs_inside_cpuset_by_type(topology, cpus, type);
    return count > 0 ? (unsigned)count : 0;
}

static unsigned count_all(hwloc_topology_t topology, hwloc_obj_type_t type)
{
    return count_inside(topology, hwloc_topology_get_topology_cpuset(topology), type);
}

/* The fewest objects of one type in any object of another; 0 if there is none of the other. */
static unsigned fewest_inside(hwloc_topology_t topology, hwloc_obj_type_t outer,
                              hwloc_obj_type_t inner)
{
    unsigned fewest = 0;
    for (hwloc_obj_t object = nullptr;
         (object = hwloc_get_next_obj_by_type(topology, outer, object));) {
        unsigned count = count_inside(topology, object->cpuset, inner);
        if (count > 0 && (fewest == 0 || count < fewest))
            fewest = count;
    }
    return fewest;
}

hwloc_obj_type_t pm_layout_core_type(hwloc_topology_t topology)
{
    return count_all(topology, HWLOC_OBJ_CORE) > 0 ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU;
}

hwloc_obj_type_t pm_layout_socket_type(hwloc_topology_t topology)
{
    return count_all(topology, HWLOC_OBJ_PACKAGE) > 0 ? HWLOC_OBJ_PACKAGE : HWLOC_OBJ_MACHINE;
}

static const char *kind_info(const struct hwloc_info_s *infos, unsigned count, const char *name)
{
    for (unsigned i = 0; i < count; i++)
        if (strcmp(infos[i].name, name) == 0)
            return infos[i].value;
    return "";
}

/* hwloc ranks kinds from slow to fast, but also makes a kind of the few cores that turbo a little
 * higher than their twins. So kinds are alike if their CPUs have one core type and one L2 size. */
static uint64_t l2_bytes(hwloc_topology_t topology, hwloc_const_cpuset_t cpus)
{
    hwloc_obj_t cpu = hwloc_get_obj_inside_cpuset_by_type(topology, cpus, HWLOC_OBJ_PU, 0);
    hwloc_obj_t l2 =
        cpu ? hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_L2CACHE, cpu) : nullptr;
    return l2 ? l2->attr->cache.size : 0;
}

static void gather_fastest(hwloc_topology_t topology, hwloc_bitmap_t kind, hwloc_bitmap_t kept)
{
    const char *fastest_type = nullptr;
    uint64_t fastest_l2_bytes = 0;
    for (int index = hwloc_cpukinds_get_nr(topology, 0) - 1; index >= 0; index--) {
        unsigned count = 0;
        struct hwloc_info_s *infos = nullptr;
        if (hwloc_cpukinds_get_info(topology, (unsigned)index, kind, nullptr, &count, &infos, 0) !=
            0)
            continue;
        const char *type = kind_info(infos, count, "CoreType");
        if (!fastest_type) {
            fastest_type = type;
            fastest_l2_bytes = l2_bytes(topology, kind);
        }
        if (strcmp(type, fastest_type) == 0 && l2_bytes(topology, kind) == fastest_l2_bytes)
            hwloc_bitmap_or(kept, kept, kind);
    }
}

unsigned pm_layout_keep_fastest(hwloc_topology_t topology)
{
    unsigned before = count_all(topology, pm_layout_core_type(topology));
    hwloc_bitmap_t kind = hwloc_bitmap_alloc(), kept = hwloc_bitmap_alloc();
    if (kind && kept && hwloc_cpukinds_get_nr(topology, 0) > 1) {
        gather_fastest(topology, kind, kept);
        if (!hwloc_bitmap_iszero(kept))
            hwloc_topology_restrict(topology, kept, 0);
    }
    hwloc_bitmap_free(kind);
    hwloc_bitmap_free(kept);
    return before - count_all(topology, pm_layout_core_type(topology));
}

void pm_layout_keep_cpus(hwloc_topology_t topology, unsigned count)
{
    hwloc_obj_type_t type = pm_layout_core_type(topology);
    hwloc_bitmap_t kept =
        count < count_all(topology, HWLOC_OBJ_PU) ? hwloc_bitmap_alloc() : nullptr;
    if (!kept)
        return;
    for (unsigned sibling = 0; count > 0; sibling++)
        for (hwloc_obj_t core = nullptr;
             count > 0 && (core = hwloc_get_next_obj_by_type(topology, type, core));) {
            hwloc_obj_t cpu =
                hwloc_get_obj_inside_cpuset_by_type(topology, core->cpuset, HWLOC_OBJ_PU, sibling);
            count -= cpu && hwloc_bitmap_or(kept, kept, cpu->cpuset) == 0;
        }
    hwloc_topology_restrict(topology, kept, 0);
    hwloc_bitmap_free(kept);
}

static const char *cpu_info(hwloc_obj_t cpu, const char *name)
{
    for (hwloc_obj_t object = cpu; object; object = object->parent) {
        const char *value = hwloc_obj_get_info_by_name(object, name);
        if (value)
            return value;
    }
    return nullptr;
}

/* Hypervisors give many generations one name, which the family and model numbers tell apart. */
static const char *cpu_title(hwloc_obj_t cpu, struct pm_arena *arena)
{
    const char *name = cpu_info(cpu, "CPUModel"), *family = cpu_info(cpu, "CPUFamilyNumber");
    const char *model = cpu_info(cpu, "CPUModelNumber"), *part = cpu_info(cpu, "CPUPart");
    if (!name)
        return part ? pm_arena_format(arena, "Arm CPU (part %s)", part) : nullptr;
    name += strspn(name, " ");
    int length = (int)strlen(name);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    if (family && model)
        return pm_arena_format(arena, "%.*s (family %s, model %s)", length, name, family, model);
    return pm_arena_format(arena, "%.*s", length, name);
}

static void read_cache(hwloc_topology_t topology, hwloc_obj_t object, struct pm_machine *machine,
                       struct pm_layout *layout)
{
    const struct hwloc_cache_attr_s *found = &object->attr->cache;
    unsigned level = machine->cache_count;
    struct pm_cache *cache =
        found->size > 0 ? pm_machine_add_cache(machine, found->depth) : nullptr;
    if (!cache)
        return;
    cache->size_bytes = found->size;
    cache->ways = found->associativity > 0 ? (unsigned)found->associativity : 0;
    cache->line_bytes = found->linesize;
    unsigned sharers = count_inside(topology, object->cpuset, pm_layout_core_type(topology));
    if (sharers <= 1)
        cache->shared_by = 1;
    else
        cache->shared_by = sharers < machine->cores ? sharers : 0;
    layout->ways_unknown[level] = found->associativity == 0;
    layout->line_unknown[level] = found->linesize == 0;
    const char *inclusive = hwloc_obj_get_info_by_name(object, "Inclusive");
    layout->inclusion_known[level] = inclusive != nullptr;
    if (inclusive && level > 0 && strcmp(inclusive, "1") == 0)
        cache->inclusion = PM_INCLUSIVE;
}

static void read_memory(hwloc_topology_t topology, struct pm_machine *machine)
{
    unsigned nodes = (unsigned)hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE), near = 0;
    for (unsigned i = 0; i < nodes; i++)
        near +=
            !hwloc_bitmap_iszero(hwloc_get_obj_by_type(topology, HWLOC_OBJ_NUMANODE, i)->cpuset);
    machine->memory.numa_nodes = near > machine->sockets ? near / machine->sockets : 1;
    machine->memory.capacity_bytes = hwloc_get_root_obj(topology)->total_memory;
}

static unsigned count_sockets(hwloc_topology_t topology)
{
    unsigned sockets = 0;
    hwloc_obj_type_t type = pm_layout_socket_type(topology);
    for (hwloc_obj_t socket = nullptr;
         (socket = hwloc_get_next_obj_by_type(topology, type, socket));)
        sockets += !hwloc_bitmap_iszero(socket->cpuset);
    return sockets;
}

bool pm_layout_read(hwloc_topology_t topology, struct pm_arena *arena, struct pm_machine *machine,
                    struct pm_layout *layout, struct pm_error *error)
{
    *layout = (struct pm_layout){ .unlike_cores = pm_layout_keep_fastest(topology) };
    hwloc_obj_t cpu = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0);
    if (!cpu)
        return pm_fail(error, PM_NOWHERE, "the topology has no CPU");
    const char *title = cpu_title(cpu, arena);
    if (title)
        machine->title = title;
    hwloc_obj_type_t core = pm_layout_core_type(topology);
    machine->sockets = count_sockets(topology);
    machine->cores = fewest_inside(topology, pm_layout_socket_type(topology), core);
    machine->threads = fewest_inside(topology, core, HWLOC_OBJ_PU);
    read_memory(topology, machine);
    for (hwloc_obj_t object = cpu; object; object = object->parent)
        if (hwloc_obj_type_is_dcache(object->type))
            read_cache(topology, object, machine, layout);
    return true;
}

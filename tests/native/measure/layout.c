#include "native/measure/layout.h"
#include "support/test.h"

/* `cpus` restricts the topology, as taskset would; nullptr keeps all. */
static struct pm_machine read_synthetic(const char *description, const char *cpus,
                                        struct pm_layout *layout)
{
    hwloc_topology_t topology = nullptr;
    assert_int_equal(hwloc_topology_init(&topology), 0);
    assert_int_equal(hwloc_topology_set_synthetic(topology, description), 0);
    assert_int_equal(hwloc_topology_load(topology), 0);
    hwloc_bitmap_t kept = hwloc_bitmap_alloc();
    if (cpus && hwloc_bitmap_list_sscanf(kept, cpus) == 0)
        assert_int_equal(hwloc_topology_restrict(topology, kept, 0), 0);
    struct pm_machine machine;
    pm_machine_init(&machine);
    assert_succeeds(pm_layout_read(topology, &test_arena, &machine, layout, &test_error));
    hwloc_bitmap_free(kept);
    hwloc_topology_destroy(topology);
    return machine;
}

static const char two_sockets[] = "pack:2 numa:2(memory=1073741824) l3:1(size=8388608) "
                                  "l2:4(size=524288) l1d:1(size=32768) core:1 pu:2";

TEST(sockets_cores_and_core_groups_are_counted)
{
    struct pm_layout layout;
    struct pm_machine machine = read_synthetic(two_sockets, nullptr, &layout);
    assert_int_equal(machine.sockets, 2);
    assert_int_equal(machine.cores, 8);
    assert_int_equal(machine.threads, 2);
    assert_int_equal(machine.memory.numa_nodes, 2);
    assert_int_equal(machine.memory.capacity_bytes, 4ULL << 30);
    assert_int_equal(machine.cache_count, 3);
    assert_int_equal(machine.caches[1].size_bytes, 512 << 10);
    assert_int_equal(machine.caches[1].shared_by, 1);
    assert_int_equal(machine.caches[2].shared_by, 4);
    assert_true(layout.ways_unknown[0]);
}

TEST(a_restricted_topology_gives_what_every_core_has)
{
    struct pm_layout layout;
    struct pm_machine machine = read_synthetic(two_sockets, "0-4", &layout);
    assert_int_equal(machine.sockets, 1);
    assert_int_equal(machine.cores, 3);
    assert_int_equal(machine.threads, 1);
    assert_int_equal(machine.caches[2].shared_by, 0);
}

TEST(a_topology_of_bare_cpus_is_one_socket_without_caches)
{
    struct pm_layout layout;
    struct pm_machine machine = read_synthetic("pu:3", nullptr, &layout);
    assert_int_equal(pm_machine_cores(&machine), 3);
    assert_int_equal(machine.cache_count, 0);
}

TEST(a_quota_keeps_one_cpu_of_each_core_first)
{
    hwloc_topology_t topology = nullptr;
    assert_int_equal(hwloc_topology_init(&topology), 0);
    assert_int_equal(hwloc_topology_set_synthetic(topology, "core:4 pu:2"), 0);
    assert_int_equal(hwloc_topology_load(topology), 0);
    static const unsigned long kept[][2] = { { 9, 0xff }, { 5, 0x57 }, { 2, 0x05 } };
    for (size_t i = 0; i < PM_COUNT(kept); i++) {
        pm_layout_keep_cpus(topology, (unsigned)kept[i][0]);
        assert_int_equal(hwloc_bitmap_to_ulong(hwloc_topology_get_topology_cpuset(topology)),
                         kept[i][1]);
    }
    hwloc_topology_destroy(topology);
}

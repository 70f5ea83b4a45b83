#include "native/measure/pin.h"

#include "native/measure/computer.h"

#include <omp.h>

static hwloc_obj_t find_core(const struct pm_computer *computer, unsigned core)
{
    hwloc_topology_t topology = computer->topology;
    hwloc_const_cpuset_t all = hwloc_topology_get_topology_cpuset(topology);
    unsigned cores = computer->machine.cores;
    hwloc_obj_t socket = hwloc_get_obj_inside_cpuset_by_type(
        topology, all, pm_layout_socket_type(topology), core / cores);
    return hwloc_get_obj_inside_cpuset_by_type(topology, socket->cpuset,
                                               pm_layout_core_type(topology), core % cores);
}

static hwloc_obj_t find_cpu(const struct pm_computer *computer, unsigned thread, unsigned threads,
                            enum pm_affinity affinity)
{
    struct pm_team team;
    struct pm_error error;
    if (!pm_team_form(&computer->machine, threads, affinity, PM_FIRST_TOUCH, &team, &error))
        return nullptr;
    unsigned core = pm_team_core_of(&team, thread), sibling = 0;
    for (unsigned earlier = 0; earlier < thread; earlier++)
        sibling += pm_team_core_of(&team, earlier) == core;
    return hwloc_get_obj_inside_cpuset_by_type(
        computer->topology, find_core(computer, core)->cpuset, HWLOC_OBJ_PU, sibling);
}

unsigned pm_pin_cpu(unsigned thread, unsigned threads, enum pm_affinity affinity)
{
    struct pm_error error;
    const struct pm_computer *computer = pm_computer_get(&error);
    hwloc_obj_t cpu = computer ? find_cpu(computer, thread, threads, affinity) : nullptr;
    return cpu ? cpu->os_index : 0;
}

bool pm_pin_self(unsigned thread, unsigned threads, enum pm_affinity affinity)
{
    struct pm_error error;
    const struct pm_computer *computer = pm_computer_get(&error);
    hwloc_obj_t cpu = computer ? find_cpu(computer, thread, threads, affinity) : nullptr;
    return cpu && hwloc_set_cpubind(computer->topology, cpu->cpuset, HWLOC_CPUBIND_THREAD) == 0;
}

void pm_pin_release(void)
{
    struct pm_error error;
    const struct pm_computer *computer = pm_computer_get(&error);
    if (computer)
        hwloc_set_cpubind(computer->topology,
                          hwloc_topology_get_topology_cpuset(computer->topology),
                          HWLOC_CPUBIND_THREAD);
}

bool pm_pin_team(unsigned threads, enum pm_affinity affinity, struct pm_error *error)
{
    const struct pm_computer *computer = pm_computer_get(error);
    if (!computer)
        return false;
    unsigned most = pm_machine_threads(&computer->machine), pinned = 0;
    if (threads > most)
        return pm_fail(error, PM_NOWHERE,
                       "cannot run %u threads: this process may use %u CPU%s; set threads=%u",
                       threads, most, most == 1 ? "" : "s", most);
    if (threads > 1)
        pm_pin_release(); /* or a new thread would have to start on the main thread's CPU */
    omp_set_dynamic(0);
#pragma omp parallel num_threads(threads) reduction(+ : pinned)
    pinned += pm_pin_self((unsigned)omp_get_thread_num(), threads, affinity);
    if (pinned < threads)
        return pm_fail(
            error, PM_NOWHERE,
            "only %u of %u threads could be started and pinned; is OMP_THREAD_LIMIT set?", pinned,
            threads);
    return true;
}

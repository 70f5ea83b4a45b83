/* The latency of each level, and what hides it: misses in flight, and prefetchers. */
#include "native/probe/memory/chain.h"
#include "native/probe/memory/steps.h"

#include <math.h>

enum {
    RANDOM_CHAIN,
    RANDOM_FREE,
    FAR_IN_ORDER,
    NEAR_IN_ORDER,
    STRIDED_FREE,
    ONE_SET,
    NEAR_SET,
    WALKS
};

/* The chain of each size lies between that size and its double, in one of two words of a line. */
static size_t link_chains(struct pm_memory_probe *run, struct pm_chain chains[],
                          struct pm_subject subjects[])
{
    const struct pm_machine *machine = run->machine;
    size_t count = 0, last_bytes = machine->caches[machine->cache_count - 1].size_bytes;
    for (size_t bytes = 4096; bytes <= run->bytes / 2; bytes = pm_curve_next_size(bytes)) {
        if (bytes > 2 * last_bytes && !pm_is_power_of_two(bytes))
            continue;
        chains[count] = pm_chain_of_lines(run->memory + bytes, bytes, machine->caches[0].line_bytes,
                                          pm_is_power_of_two(bytes));
        subjects[count] = (struct pm_subject){ .run = pm_chain_run, .state = &chains[count] };
        if (bytes == run->bytes / 2) /* it is never warm */
            chains[count].bytes = 0;
        run->latencies.sizes[count++] = (double)bytes;
    }
    return run->latencies.count = count;
}

static size_t power_of_two_above(size_t number)
{
    return (size_t)2 << ilogb((double)number - 1);
}

struct walks {
    struct pm_walk computed[STRIDED_FREE];
    struct pm_stride_walk strided, one_set, near_set;
};

static void plan_walks(const struct pm_memory_probe *run, struct walks *walks,
                       struct pm_subject subjects[WALKS])
{
    const struct pm_machine *machine = run->machine;
    size_t line = machine->caches[0].line_bytes;
    size_t near = power_of_two_above(2 * machine->caches[0].size_bytes);
    size_t way =
        machine->caches[0].size_bytes / (machine->caches[0].ways ? machine->caches[0].ways : 1);
    size_t far = power_of_two_above(4 * machine->caches[machine->cache_count > 1].size_bytes);
    *walks = (struct walks){
        { [RANDOM_CHAIN] = { run->memory, run->bytes, 0, true, 1 },
          [RANDOM_FREE] = { run->memory, run->bytes, 0, false, 2 },
          [FAR_IN_ORDER] = { run->memory, run->bytes, line, true, 0 },
          [NEAR_IN_ORDER] = { run->memory, near, line, true, 0 } },
        .strided = { run->memory, run->bytes, 5 * line, 0 },
        /* Lines of one set of L1, more than L2 can hold of them; not the first set, which the
         * starts of everybody's pages crowd. */
        .one_set = { run->memory + 37 * line, far < run->bytes / 2 ? far : run->bytes / 2,
                     way & -way, 0 },
        .near_set = { run->memory + 37 * line, 6 * machine->caches[0].size_bytes, way & -way, 0 },
    };
    for (size_t i = 0; i < STRIDED_FREE; i++)
        subjects[i] = (struct pm_subject){ .loop = pm_walk_follow, .state = &walks->computed[i] };
    subjects[STRIDED_FREE] =
        (struct pm_subject){ .loop = pm_stride_walk_follow, .state = &walks->strided, .far = true };
    subjects[ONE_SET] =
        (struct pm_subject){ .loop = pm_stride_walk_follow, .state = &walks->one_set, .far = true };
    subjects[NEAR_SET] =
        (struct pm_subject){ .loop = pm_stride_walk_follow, .state = &walks->near_set };
}

/* A chain through consecutive lines beats the latency only if they are fetched ahead. */
static void find_prefetcher(struct pm_cache *cache, double latency, double in_order)
{
    cache->prefetch = in_order < 0.75 * latency ? PM_STREAM_PREFETCH : PM_NO_PREFETCH;
    if (cache->prefetch != PM_NO_PREFETCH)
        cache->prefetch_distance = (unsigned)fmin(ceil(latency / in_order), 1024);
}

static void record_walks(struct pm_memory_probe *run, const double cycles[WALKS])
{
    struct pm_machine *machine = run->machine;
    double memory_cycles = run->latencies.times[run->latencies.count - 1];
    run->scattered_lines = fmax(1, cycles[RANDOM_CHAIN] / cycles[RANDOM_FREE]);
    machine->caches[0].strided_in_flight =
        pm_probe_round(fmax(1, memory_cycles / cycles[STRIDED_FREE]));
    if (machine->cache_count > 2 && machine->caches[0].ways > 0) {
        machine->caches[0].set_turn =
            pm_level_duration(machine, 0, fmin(cycles[NEAR_SET], cycles[ONE_SET]), 0);
        machine->caches[0].set_in_flight =
            pm_probe_round(pm_curve_plateau(&run->latencies, machine, 2) / cycles[ONE_SET]);
    }
    bool has_second = machine->cache_count > 1;
    if (has_second)
        find_prefetcher(&machine->caches[0], pm_curve_plateau(&run->latencies, machine, 1),
                        cycles[NEAR_IN_ORDER] - 2); /* less the mask and the add */
    find_prefetcher(&machine->caches[has_second], memory_cycles, cycles[FAR_IN_ORDER]);
}

bool pm_probe_latencies(struct pm_memory_probe *run, struct pm_error *error)
{
    struct pm_probe *probe = run->probe;
    struct pm_machine *machine = run->machine;
    struct pm_chain chains[PM_MAX_POINTS];
    struct walks walks;
    struct pm_subject subjects[PM_MAX_POINTS + WALKS];
    size_t count = link_chains(run, chains, subjects);
    plan_walks(run, &walks, subjects + count);
    if (!pm_probe_time(probe, subjects, count + WALKS, 0.13, 0, error))
        return false;

    struct pm_curve seconds = run->latencies;
    for (size_t i = 0; i < count; i++) {
        run->latencies.times[i] = subjects[i].timing.cycles / PM_HOPS;
        seconds.times[i] = subjects[i].timing.seconds / PM_HOPS;
        probe->stairs[i] = (struct pm_stair){ seconds.sizes[i], seconds.times[i], 0 };
    }
    probe->stair_count = count;
    for (unsigned level = 0; level < machine->cache_count; level++)
        machine->caches[level].latency =
            pm_level_duration(machine, level, pm_curve_plateau(&run->latencies, machine, level),
                              pm_curve_plateau(&seconds, machine, level));
    machine->memory.latency =
        pm_level_duration(machine, machine->cache_count, 0, seconds.times[count - 1]);
    double cycles[WALKS];
    for (size_t i = 0; i < WALKS; i++)
        cycles[i] = subjects[count + i].timing.cycles / PM_HOPS;
    record_walks(run, cycles);
    return true;
}

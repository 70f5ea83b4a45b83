#include "cache/core.h"
#include "cache/curve.h"
#include "cache/parts.h"
#include "cache/plain.h"

#include <stdlib.h>
#include <string.h>

struct pm_simulator {
    struct pm_arena arena, arenas[PM_PARTS]; /* so that threads write to no line in common */
    struct pm_cache_layout layout;
    struct pm_cores *cores;
    struct pm_plain *plain; /* nullptr unless it suits; at work until there is a hierarchy */
    struct pm_hierarchy *hierarchy; /* made when it is first needed */
    struct pm_curve *curve;
    struct pm_access_sink source;
    struct pm_tally tally;
};

static bool make_parts(struct pm_simulator *simulator, const struct pm_machine *machine)
{
    const struct pm_cache_layout *layout = &simulator->layout;
    struct pm_arena *arenas = simulator->arenas;
    simulator->cores = pm_cores_create(layout, machine, &arenas[PM_PART_CORES]);
    if (pm_plain_suits(layout))
        simulator->plain = pm_plain_create(layout, &arenas[PM_PART_CACHES]);
    if (layout->options.curve)
        simulator->curve = pm_curve_create(layout->levels[0].line_bits, &arenas[PM_PART_CURVE]);
    return simulator->cores && (simulator->curve || !layout->options.curve);
}

struct pm_simulator *pm_simulator_create(const struct pm_machine *machine,
                                         const struct pm_workload *workload,
                                         struct pm_simulator_options options,
                                         struct pm_error *error)
{
    struct pm_simulator *simulator = calloc(1, sizeof *simulator);
    bool ok = (simulator || pm_fail_memory(error)) &&
              pm_cache_layout_init(&simulator->layout, machine, workload, options,
                                   &simulator->arena, error) &&
              (make_parts(simulator, machine) || pm_fail_memory(error));
    if (ok)
        return simulator;
    pm_simulator_free(simulator);
    return nullptr;
}

void pm_simulator_free(struct pm_simulator *simulator)
{
    if (!simulator)
        return;
    for (enum pm_part part = 0; part < PM_PARTS; part++)
        pm_arena_free(&simulator->arenas[part]);
    pm_arena_free(&simulator->arena);
    free(simulator);
}

static bool feed_caches(struct pm_simulator *simulator, struct pm_batch batch,
                        struct pm_error *error)
{
    if (!simulator->hierarchy) {
        size_t taken = simulator->plain ? pm_plain_feed(simulator->plain, batch) : 0;
        if (taken == batch.count)
            return true;
        batch.accesses += taken;
        batch.count -= taken;
        simulator->hierarchy = pm_hierarchy_create(&simulator->layout, &simulator->tally,
                                                   &simulator->arenas[PM_PART_CACHES]);
        if (!simulator->hierarchy)
            return pm_fail_memory(error);
        if (simulator->plain)
            pm_plain_hand_over(simulator->plain, simulator->hierarchy);
    }
    return pm_hierarchy_feed(simulator->hierarchy, batch, error);
}

bool pm_simulator_has_part(const struct pm_simulator *simulator, enum pm_part part)
{
    return part != PM_PART_CURVE || simulator->curve;
}

bool pm_simulator_feed_part(struct pm_simulator *simulator, enum pm_part part,
                            struct pm_batch batch, struct pm_error *error)
{
    if (batch.thread >= simulator->layout.thread_count)
        return pm_fail(error, PM_NOWHERE, "an access comes from thread %u of a team of %u",
                       batch.thread, simulator->layout.thread_count);
    if (part == PM_PART_CACHES)
        return feed_caches(simulator, batch, error);
    if (part == PM_PART_CURVE)
        return pm_curve_feed(simulator->curve, batch, error);
    pm_cores_feed(simulator->cores, batch);
    return true;
}

bool pm_simulator_feed(struct pm_simulator *simulator, struct pm_batch batch,
                       struct pm_error *error)
{
    for (enum pm_part part = 0; part < PM_PARTS; part++)
        if (pm_simulator_has_part(simulator, part) &&
            !pm_simulator_feed_part(simulator, part, batch, error))
            return false;
    return true;
}

void pm_simulator_allow(const struct pm_simulator *simulator, enum pm_part part,
                        struct pm_repeats *repeats)
{
    const struct pm_cache *nearest = &simulator->layout.levels[0].cache;
    uint64_t page_bytes = (uint64_t)1 << simulator->layout.mapped_bits;
    uint64_t line_bytes = nearest->line_bytes < page_bytes ? nearest->line_bytes : page_bytes;
    unsigned ways = 0;
    if (part == PM_PART_CORES)
        ways = pm_cores_ways(simulator->cores);
    else if (part == PM_PART_CACHES && simulator->plain)
        ways = nearest->ways;
    if (ways < repeats->most_streams)
        repeats->most_streams = ways;
    if (line_bytes < repeats->line_bytes)
        repeats->line_bytes = line_bytes;
}

void pm_simulator_conclude(struct pm_simulator *simulator, const struct pm_access_sink *sink)
{
    simulator->source = *sink;
}

void pm_simulator_warm(struct pm_simulator *simulator)
{
    simulator->tally.warming = true;
}

void pm_simulator_restart(struct pm_simulator *simulator)
{
    memset(&simulator->tally, 0, sizeof simulator->tally);
    simulator->source = (struct pm_access_sink){};
    pm_cores_restart(simulator->cores);
    if (simulator->plain)
        pm_plain_restart(simulator->plain);
    if (simulator->curve)
        pm_curve_restart(simulator->curve);
}

static void add_level(struct pm_level_counts *sum, const struct pm_level_counts *part)
{
    sum->reads += part->reads;
    sum->writes += part->writes;
    sum->read_misses += part->read_misses;
    sum->write_misses += part->write_misses;
    sum->writebacks += part->writebacks;
    sum->prefetches += part->prefetches;
    sum->read_bytes += part->read_bytes;
    sum->written_bytes += part->written_bytes;
    sum->early_bytes += part->early_bytes;
}

void pm_simulator_counts(const struct pm_simulator *simulator, struct pm_counts *counts)
{
    memset(counts, 0, sizeof *counts);
    counts->instructions = simulator->source.instructions;
    counts->array_count = simulator->source.array_count;
    memcpy(counts->causes, simulator->tally.causes, sizeof counts->causes);
    pm_cores_add_counts(simulator->cores, &simulator->source.repeats, counts);
    if (simulator->plain)
        pm_plain_add_counts(simulator->plain, counts);
    if (simulator->curve)
        pm_curve_add_counts(simulator->curve, counts);
    for (size_t index = 0; index < PM_MAX_ARRAYS; index++) {
        struct pm_array_counts *array = &counts->arrays[index];
        array->name = simulator->source.arrays[index];
        for (unsigned level = 0; level < PM_MAX_LEVELS; level++) {
            add_level(&array->levels[level], &simulator->tally.levels[level][index]);
            add_level(&counts->levels[level], &array->levels[level]);
        }
    }
}

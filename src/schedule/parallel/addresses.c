#include "schedule/parallel/costs.h"

#include "cache/access.h"
#include "schedule/deal.h"

#include <math.h>

enum { MOST_ITERATIONS = 10000000 };

/* Each iteration reads its own stretch of one array, in whole vectors. */
struct walk {
    struct pm_dealer dealer;
    struct pm_array data;
    uint32_t vector_bytes;
    uint64_t *starts; /* in vectors; one more than the iterations */
};

static bool lay_out(struct walk *walk, struct pm_costs *costs, struct pm_arena *arena,
                    struct pm_error *error)
{
    walk->starts = pm_arena_alloc(arena, costs->count + 1, sizeof *walk->starts);
    if (!walk->starts)
        return pm_fail_memory(error);
    double bytes = 0;
    for (uint64_t index = 0; index < costs->count; index++) {
        struct pm_parts counts;
        if (!pm_costs_next(costs, index, &counts, error))
            return false;
        bytes += counts.of[PM_PART_BYTES];
        if (bytes > 0x1p46)
            return pm_fail(error, PM_NOWHERE, "the loop reads more than 64 TiB; lower n");
        walk->starts[index + 1] = (uint64_t)ceil(bytes / walk->vector_bytes);
    }
    return true;
}

static void body(struct pm_access_thread *thread, unsigned index, void *context)
{
    struct walk *walk = context;
    for (struct pm_chunk chunk; pm_dealer_next(&walk->dealer, index, &chunk);) {
        uint64_t first = walk->starts[chunk.first];
        struct pm_stream stream =
            pm_stream_of(walk->data, PM_READ, (int64_t)(first * walk->vector_bytes),
                         walk->vector_bytes, walk->vector_bytes);
        pm_access_loop(thread, &stream, 1, walk->starts[chunk.end] - first);
    }
}

static bool walk_costs(const struct pm_machine *machine, struct pm_costs *costs,
                       struct pm_arena *arena, struct pm_access_sink *sink, struct pm_error *error)
{
    if (!pm_parts_hold(costs->parts, PM_PART_BYTES))
        return pm_fail(error, PM_NOWHERE,
                       "this loop's costs count %s and no bytes, so it has no accesses to "
                       "simulate; use predict, or add a term such as 8*i*bytes to a cost",
                       costs->work_name);
    if (pm_number(costs->workload, PM_PARALLEL_OFFLOAD) > 0)
        return pm_fail(error, PM_NOWHERE,
                       "the caches of one device are simulated at a time; leave offload out");
    if (costs->count > MOST_ITERATIONS)
        return pm_fail(error, PM_NOWHERE, "at most %d iterations are simulated; lower n",
                       MOST_ITERATIONS);
    unsigned threads = pm_choice(costs->workload, PM_THREADS);
    struct walk walk = { .vector_bytes = 8 * (uint32_t)pm_vector_lanes(machine, 8) };
    if (!lay_out(&walk, costs, arena, error))
        return false;
    if (!pm_dealer_init(&walk.dealer, pm_parallel_schedule(costs->workload), costs->count, threads,
                        arena))
        return pm_fail_memory(error);
    sink->expected = (double)walk.starts[costs->count];
    walk.data = pm_access_array(sink, "data", walk.starts[costs->count] * walk.vector_bytes);
    return pm_access_team(sink, threads, body, &walk, error);
}

bool pm_parallel_addresses(const struct pm_node *node, const struct pm_workload *workload,
                           struct pm_access_sink *sink, struct pm_error *error)
{
    struct pm_arena arena = {};
    struct pm_costs *costs = pm_costs_open(workload, &arena, error);
    bool done = costs && walk_costs(&node->host, costs, &arena, sink, error);
    pm_arena_free(&arena);
    return done;
}

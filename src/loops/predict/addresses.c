/* The accesses of a nest as its source makes them, element by element. Where the data decide an
 * `if`, both arms run. */
#include "cache/access.h"
#include "loops/predict/plan.h"
#include "loops/predict/sample.h"
#include "schedule/deal.h"

#include <string.h>

enum { MOST_STREAMS = 512 };

struct run {
    const struct pm_workload *workload;
    struct pm_nest nest;
    unsigned threads;
    struct pm_array arrays[PM_MAX_VARIABLES];
    struct pm_arena deal_arena; /* of the OpenMP loop under way */
    struct pm_dealer dealer;
    bool failed;
};

struct walker {
    struct run *run;
    struct pm_access_thread *thread;
    unsigned index;
    bool sharing; /* it is inside an OpenMP loop */
    int64_t indices[PM_MAX_DEPTH];
    struct pm_array arrays[PM_MAX_VARIABLES]; /* after the swaps so far */
    size_t stream_count;
    struct pm_stream streams[MOST_STREAMS];
};

static void run_items(struct walker *walker, const struct pm_item *item);

static struct pm_stream stream_of(const struct walker *walker, const struct pm_item *item,
                                  const struct pm_element_access *access, int64_t step)
{
    int64_t bytes = walker->run->nest.variables[access->variable].element_bytes;
    int64_t offset = access->offset.constant;
    for (unsigned depth = 0; depth < item->depth; depth++)
        offset += access->offset.index[depth] * walker->indices[depth];
    return pm_stream_of(walker->arrays[access->variable], access->write ? PM_WRITE : PM_READ,
                        offset * bytes, (uint32_t)bytes,
                        step ? access->offset.index[item->depth - 1] * step * bytes : 0);
}

static bool takes(const struct walker *walker, const struct pm_item *guard, bool arm)
{
    return !guard->condition->is_static ||
           (pm_expr_value(guard->condition, walker->indices) != 0) == arm;
}

/* False unless every iteration of the loop around these items makes the same accesses. */
static bool collect(struct walker *walker, const struct pm_item *item, int64_t step)
{
    for (; item; item = item->next) {
        if (item->kind == PM_ITEM_LOOP || item->kind == PM_ITEM_SWAP ||
            walker->stream_count + item->access_count > MOST_STREAMS)
            return false;
        for (size_t i = 0; i < item->access_count; i++)
            walker->streams[walker->stream_count++] =
                stream_of(walker, item, &item->accesses[i], step);
        if (item->kind != PM_ITEM_GUARD)
            continue;
        if ((item->condition->is_static && item->condition->indices >> (item->depth - 1)) ||
            (takes(walker, item, true) && !collect(walker, item->body, step)) ||
            (takes(walker, item, false) && !collect(walker, item->otherwise, step)))
            return false;
    }
    return true;
}

static void run_iterations(struct walker *walker, const struct pm_item *loop, int64_t first,
                           int64_t end)
{
    pm_loop_enter(loop, first, walker->indices);
    walker->stream_count = 0;
    if (collect(walker, loop->body, loop->loop.step)) {
        if (walker->stream_count > 0 && end > first && (walker->sharing || walker->index == 0))
            pm_access_loop(walker->thread, walker->streams, walker->stream_count,
                           (uint64_t)(end - first));
        return;
    }
    for (; first < end; first++, walker->indices[loop->depth] += loop->loop.step)
        run_items(walker, loop->body);
}

static bool is_collapsed(const struct pm_item *loop, unsigned count)
{
    return count > 1 && loop->body && loop->body->kind == PM_ITEM_LOOP;
}

/* Of `count` loops taken as one. */
static int64_t collapsed_trips(struct walker *walker, const struct pm_item *loop, unsigned count)
{
    int64_t trips = pm_loop_trips(&loop->loop, walker->indices), sum = 0;
    if (!is_collapsed(loop, count))
        return trips;
    for (int64_t i = 0; i < trips; i++) {
        pm_loop_enter(loop, i, walker->indices);
        sum += collapsed_trips(walker, loop->body, count - 1);
    }
    return sum;
}

static void run_collapsed(struct walker *walker, const struct pm_item *loop, unsigned count,
                          int64_t first, int64_t end)
{
    int64_t trips = pm_loop_trips(&loop->loop, walker->indices);
    if (!is_collapsed(loop, count)) {
        run_iterations(walker, loop, first > 0 ? first : 0, end < trips ? end : trips);
        return;
    }
    for (int64_t i = 0; i < trips && end > 0; i++) {
        pm_loop_enter(loop, i, walker->indices);
        int64_t inner = collapsed_trips(walker, loop->body, count - 1);
        if (first < inner)
            run_collapsed(walker, loop->body, count - 1, first, end);
        first -= inner;
        end -= inner;
    }
}

static void run_shared(struct walker *walker, const struct pm_item *loop)
{
    struct run *run = walker->run;
    unsigned count = loop->loop.openmp.collapse;
    if (walker->index == 0) {
        pm_arena_free(&run->deal_arena);
        run->failed |= !pm_dealer_init(&run->dealer, pm_nest_schedule(run->workload, &loop->loop),
                                       (uint64_t)collapsed_trips(walker, loop, count), run->threads,
                                       &run->deal_arena);
    }
    pm_access_barrier(walker->thread);
    walker->sharing = true;
    for (struct pm_chunk chunk;
         !run->failed && pm_dealer_next(&run->dealer, walker->index, &chunk);)
        run_collapsed(walker, loop, count, (int64_t)chunk.first, (int64_t)chunk.end);
    walker->sharing = false;
    pm_access_barrier(walker->thread);
}

static void run_item(struct walker *walker, const struct pm_item *item)
{
    for (size_t i = 0; i < item->access_count && (walker->sharing || walker->index == 0); i++) {
        struct pm_stream stream = stream_of(walker, item, &item->accesses[i], 0);
        pm_access_loop(walker->thread, &stream, 1, 1);
    }
    if (item->kind == PM_ITEM_LOOP && item->loop.openmp.parallel && !walker->sharing) {
        run_shared(walker, item);
    } else if (item->kind == PM_ITEM_LOOP) {
        run_iterations(walker, item, 0, pm_loop_trips(&item->loop, walker->indices));
    } else if (item->kind == PM_ITEM_GUARD) {
        run_items(walker, takes(walker, item, true) ? item->body : nullptr);
        run_items(walker, takes(walker, item, false) ? item->otherwise : nullptr);
    } else if (item->kind == PM_ITEM_SWAP) {
        struct pm_array first = walker->arrays[item->swapped[0]];
        walker->arrays[item->swapped[0]] = walker->arrays[item->swapped[1]];
        walker->arrays[item->swapped[1]] = first;
    }
}

static void run_items(struct walker *walker, const struct pm_item *item)
{
    for (; item; item = item->next)
        run_item(walker, item);
}

static void run_thread(struct pm_access_thread *thread, unsigned index, void *context)
{
    struct walker walker = { .run = context, .thread = thread, .index = index };
    memcpy(walker.arrays, walker.run->arrays, sizeof walker.arrays);
    run_items(&walker, walker.run->nest.body);
}

static bool lay_out(struct run *run, struct pm_access_sink *sink, struct pm_arena *arena,
                    struct pm_error *error)
{
    struct pm_outline outline;
    if (!pm_nest_as_run(run->workload, arena, &run->nest, error) ||
        !pm_outline_make(&run->nest, arena, &outline, error))
        return false;
    pm_outline_count(&outline);
    sink->expected = 0;
    for (size_t i = 0; i < outline.reference_count; i++)
        sink->expected += outline.references[i].block->runs;
    for (size_t i = 0; i < run->nest.variable_count; i++) {
        const struct pm_variable *variable = &run->nest.variables[i];
        if (variable->rank > 0)
            run->arrays[i] = pm_access_aligned_array(sink, variable->name,
                                                     (uint64_t)variable->bytes, PM_ARRAY_ALIGNMENT);
    }
    return true;
}

bool pm_nest_addresses(const struct pm_node *node, const struct pm_workload *workload,
                       struct pm_access_sink *sink, struct pm_error *error)
{
    (void)node;
    struct pm_arena arena = {};
    struct run run = { .workload = workload, .threads = pm_choice(workload, PM_THREADS) };
    bool done = lay_out(&run, sink, &arena, error) &&
                pm_access_team(sink, run.threads, run_thread, &run, error) &&
                (!run.failed || pm_fail_memory(error));
    pm_arena_free(&run.deal_arena);
    pm_arena_free(&arena);
    return done;
}

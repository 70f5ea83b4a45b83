/* Lines that pass from core to core in OpenMP loops. */
#include "base/arithmetic.h"
#include "loops/predict/plan.h"
#include "loops/predict/sample.h"

#include <stdlib.h>

/* Such lines come in short runs, which no prefetcher gets ahead of. So many are in flight where a
 * thread reads what another wrote, and where two update or only store to the same lines. */
static const double handed_in_flight = 3, updated_in_flight = 1.5, stored_in_flight = 8;

double pm_plan_chunk_trips(const struct pm_plan *plan, const struct pm_piece *loop, unsigned parts)
{
    struct pm_schedule schedule = pm_nest_schedule(plan->workload, &loop->item->loop);
    double chunk = pm_max(1, (double)schedule.chunk);
    if (schedule.kind == PM_GUIDED || schedule.kind == PM_AUTO ||
        (schedule.kind == PM_STATIC && schedule.chunk == 0))
        return pm_piece_mean_trips(loop) / parts;
    for (const struct pm_piece *inner = loop->body;
         inner && inner->is_loop && inner->level < loop->level + loop->item->loop.openmp.collapse;
         inner = inner->body)
        chunk /= pm_max(1, pm_piece_mean_trips(inner));
    return chunk;
}

static double move_of(const struct pm_reference *reference, const struct pm_piece *loop)
{
    return (double)llabs(
        pm_piece_move(reference->block, &reference->access->offset, loop->item->depth));
}

/* Each run of elements that a thread stores to ends in lines that its neighbours store to, or that
 * their prefetchers take. Where threads share out columns, every row has such a run. */
static double contended_lines(const struct pm_plan *plan, const struct pm_reference *store)
{
    const struct pm_piece *shared = store->block->shared;
    double chunk = pm_plan_chunk_trips(plan, shared, plan->team.threads);
    if (chunk <= 0)
        return 0;
    double runs = shared->iterations / chunk / plan->team.threads;
    for (const struct pm_piece *loop = store->block->parent; loop != shared; loop = loop->parent)
        if (move_of(store, loop) > move_of(store, shared))
            runs *= pm_piece_mean_trips(loop);
    double bytes =
        chunk * move_of(store, shared) * plan->nest.variables[store->variable].element_bytes;
    return runs * pm_min(2, 1 + bytes / (double)plan->team.machine->caches[0].line_bytes);
}

/* A store outside the innermost loop waits in its queue while the thread works on. */
static bool holds_up(const struct pm_plan *plan, const struct pm_reference *reference)
{
    const struct pm_piece *block = reference->block;
    if (!reference->access->write || !reference->split ||
        block->level < plan->kernel_of[block->number]->piece->level)
        return false;
    for (const struct pm_reference *other = reference->leader; other < reference; other++)
        if (other->leader == reference->leader && other->access->write)
            return false;
    return true;
}

double pm_plan_sharing_seconds(const struct pm_plan *plan)
{
    const struct pm_team *team = &plan->team;
    double waits = 0;
    if (team->cores == 1)
        return 0;
    for (size_t i = 0; i < plan->outline.reference_count; i++) {
        const struct pm_reference *store = &plan->outline.references[i];
        if (holds_up(plan, store))
            waits += contended_lines(plan, store) /
                     (store->leader == store ? stored_in_flight : updated_in_flight);
    }
    for (size_t i = 0; i < plan->kernel_count; i++)
        waits += plan->kernels[i].handed_lines / handed_in_flight;
    return waits * pm_seconds(team->machine->interconnect.latency, team->clock_hz);
}

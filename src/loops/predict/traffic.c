/* From reuse distances to the lines that cross each link, and to TLB misses. */
#include "base/arithmetic.h"
#include "loops/predict/course.h"
#include "loops/predict/crowd.h"
#include "loops/predict/plan.h"
#include "loops/predict/sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct pass {
    struct pm_plan *plan;
    unsigned first_level, end_level; /* the links that carry lines of this pass's size */
    struct pm_room contiguous[2];    /* outside OpenMP loops, and in them */
    bool failed;
};

static struct pm_gap gap_of(const struct pm_plan *plan, const struct pm_reuse *reuse)
{
    const struct pm_piece *shared = reuse->reference->block->shared;
    if (!shared)
        return (struct pm_gap){ reuse, &plan->alone_room, .parts = 1 };
    return (struct pm_gap){ reuse, &plan->team_room,
                            .parts = reuse->loop->level < shared->level ? plan->team.threads : 1 };
}

/* The part of a reuse's bytes that one thread meets. */
static double thread_share(const struct pm_plan *plan, struct pm_gap gap)
{
    const struct pm_reference *reference = gap.reuse->reference;
    const struct pm_kernel *kernel = plan->kernel_of[reference->block->number];
    if (gap.parts > 1 && !reference->split)
        return 1;
    return 1.0 / kernel->team->threads;
}

/* The share of the source's reuses of a line that are left when iterations run in vectors. */
static double vector_share(const struct pm_kernel *kernel, struct pm_gap *gap)
{
    const struct pm_reference *reference = gap->reuse->reference;
    const struct pm_variable *variable =
        &gap->reuse->gap->outline->nest->variables[reference->variable];
    if (gap->reuse->loop != kernel->along || kernel->lanes == 1)
        return 1;
    int64_t move =
        pm_piece_move(reference->block, &reference->access->offset, kernel->along->item->depth);
    double line = gap->reuse->gap->unit_bytes, bytes = kernel->lanes * variable->element_bytes;
    if (kernel->along == kernel->piece || move == 0)
        return llabs(move) > 1 ? 1 : 1.0 / kernel->lanes;
    const struct pm_op load = { .type = variable->type,
                                .access = reference->access,
                                .block = reference->block,
                                .level = reference->block->level,
                                .constant = reference->access->offset.constant };
    gap->widening = pm_split_share(kernel->team->machine, &load, kernel->along, bytes);
    return pm_max(0, 1 + gap->widening - bytes / line) / (kernel->lanes - bytes / line);
}

/* The share of reuses whose first touch another thread made, in the chunk before. */
static double foreign_share(const struct pm_plan *plan, const struct pm_reuse *reuse)
{
    const struct pm_piece *loop = reuse->loop;
    if (loop != reuse->reference->block->shared || !reuse->reference->split ||
        plan->team.cores == 1)
        return 0;
    return pm_min(1, reuse->iterations / pm_plan_chunk_trips(plan, loop, plan->team.cores - 1));
}

static bool is_changed(const struct pm_plan *plan, const struct pm_reuse *reuse)
{
    const struct pm_variable *variable = &plan->nest.variables[reuse->reference->variable];
    return variable->written || variable->swapped;
}

static double thread_bytes(const struct pm_plan *plan)
{
    double bytes = 0;
    for (size_t i = 0; i < plan->nest.variable_count; i++)
        bytes += (double)plan->nest.variables[i].bytes;
    return pm_choice(plan->workload, PM_CACHE) == PM_COLD ? INFINITY : bytes / plan->team.cores;
}

/* What is only read stays in the caches of both threads from call to call, if there is room. */
static void find_crossing(const struct pm_plan *plan, struct pm_gap gap, double *crossing)
{
    double foreign = foreign_share(plan, gap.reuse), missed = 1;
    crossing[0] = 1;
    for (unsigned level = 0; level < plan->team.machine->cache_count; level++) {
        if (!gap.reuse->first && missed > 0)
            missed = pm_min(missed,
                            pm_room_miss_share(gap.room, level, pm_gap_pressure_bytes(gap, level)));
        if (plan->team.sharing_cores[level] > 1)
            foreign = 0;
        if (foreign > 0 && !is_changed(plan, gap.reuse))
            foreign = pm_min(foreign, pm_room_miss_share(gap.room, level, thread_bytes(plan)));
        crossing[level + 1] = missed + (1 - missed) * foreign;
    }
}

static bool record_layer(struct pm_plan *plan, struct pm_gap gap)
{
    double crossing[PM_MAX_LEVELS] = {};
    find_crossing(plan, gap, crossing);
    return pm_plan_record_layer(plan, gap, crossing);
}

/* Even a cache that knew the future could keep no more than its size across the gap. */
static void add_to_order_bound(struct pass *pass, const struct pm_reuse *reuse)
{
    struct pm_plan *plan = pass->plan;
    double gap = pm_gap_bytes((struct pm_gap){ .reuse = reuse, .parts = 1 });
    for (unsigned level = pass->first_level; level < pass->end_level; level++) {
        double kept = reuse->first ? 0 : pm_ceiling_capacity_bytes(&plan->team, level);
        if (gap > kept)
            plan->order_read_bytes[level] +=
                reuse->bytes * pm_max(0, 1 - kept / reuse->gap_bytes[reuse->own]);
    }
}

/* From cold, the simulator ends with the caches full of lines that have not gone back. In time they
 * go back as in any other call. */
static double first_writes_evicted(struct pm_gap gap, unsigned level, bool literal)
{
    double bytes = pm_gap_pressure_bytes(gap, level);
    return literal ? pm_max(0, 1 - gap.room->capacity_bytes[level] / bytes)
                   : pm_room_miss_share(gap.room, level, bytes);
}

/* Is it a row of an array that its loop stores to, and does not load? */
static bool is_overwritten(const struct pm_outline *outline, const struct pm_reference *store)
{
    const struct pm_piece *block = store->block;
    for (size_t i = block->parent->first_reference; i < block->parent->end_reference; i++)
        if (outline->references[i].variable == store->variable &&
            !outline->references[i].access->write)
            return false;
    return store->certain && block->level > 0 &&
           pm_piece_move(block, &store->access->offset, block->level - 1) == 1;
}

/* Adds `share` of a reuse's lines to the links of this pass. */
static void add_flows(const struct pass *pass, const struct pm_kernel *kernel, struct pm_gap gap,
                      double share, enum pm_pattern pattern, struct pm_demand *demand)
{
    const struct pm_reuse *reuse = gap.reuse;
    double crossing[PM_MAX_LEVELS] = {};
    find_crossing(pass->plan, gap, crossing);
    double most = pattern != PM_STREAMED ? pm_course_refetched_share(gap, kernel) : 1;
    if (demand != &kernel->literal && pattern == PM_STREAMED && pass->first_level == 1 &&
        is_overwritten(&pass->plan->outline, reuse->reference))
        pm_demand_overwrite(demand, kernel->team, reuse->bytes * share, crossing);
    for (unsigned level = 1; level < PM_MAX_LEVELS; level++) {
        crossing[level] = pm_min(crossing[level], most);
        crossing[level] *= level >= pass->first_level && level < pass->end_level;
        double evicted = crossing[level];
        if (reuse->first && evicted > 0)
            evicted = first_writes_evicted(gap, level - 1, demand == &kernel->literal);
        demand->flows[level].written += reuse->written_bytes * share * evicted;
        if (pattern != PM_STREAMED && reuse->reference->access->write)
            demand->flows[level].stored += reuse->bytes * share * crossing[level];
    }
    pm_demand_read_shared(demand, kernel->team, reuse->bytes * share, crossing, pattern,
                          reuse->reference->split ? 1 : kernel->team->threads);
}

static void found_lines(void *context, const struct pm_reuse *reuse)
{
    struct pass *pass = context;
    struct pm_plan *plan = pass->plan;
    struct pm_kernel *kernel = plan->kernel_of[reuse->reference->block->number];
    struct pm_gap gap = gap_of(plan, reuse), literal = gap;
    literal.room = &pass->contiguous[gap.room == &plan->team_room];
    double share = thread_share(plan, gap), left = vector_share(kernel, &gap);
    if (plan->wants_layers && pass->first_level == 1 && reuse->bytes > 0)
        pass->failed |= !record_layer(plan, literal);
    if (!reuse->first && foreign_share(plan, reuse) == 0 &&
        pm_gap_pressure_bytes(gap, 0) <= gap.room->usable_bytes[0])
        return;
    if (left == 1 && reuse->reference->certain)
        add_to_order_bound(pass, reuse);
    add_flows(pass, kernel, literal, share, PM_STREAMED, &kernel->literal);

    struct pm_room soiled = *gap.room;
    pm_room_soil(&soiled, pm_gap_written_share(gap));
    gap.room = &soiled;
    struct pm_course course = pm_course_of(plan, reuse->reference);
    enum pm_pattern pattern =
        pm_pattern_of(plan->team.machine, course.run_bytes, course.stride_bytes);
    gap.overshoot = pm_course_overshoot(plan, course, reuse);
    struct pm_demand part = {};
    add_flows(pass, kernel, gap, share * left, pattern, &part);
    if (pm_piece_move(reuse->reference->block, &reuse->reference->access->offset,
                      kernel->piece->level > 0 ? kernel->piece->level - 1 : 0) != 0)
        part.stream_starts = part.flows[1].read[PM_STREAMED] / course.run_bytes;
    /* The window sees hardly a line ahead in each of several runs, so they begin with a wait. */
    part.blind_starts = course.abreast > 1 ? part.stream_starts / course.abreast : 0;
    part.streams = pattern == PM_STREAMED && course.abreast > 1 ? course.abreast : 0;
    pm_demand_add(&kernel->demand, &part, 1);
    if (pattern != PM_STREAMED && left > 0)
        pass->failed |= !pm_course_note_walk(gap, course, part.flows, kernel);
    if (pass->first_level == 1 && is_changed(plan, reuse) && reuse->written_bytes == 0)
        kernel->handed_lines +=
            reuse->bytes * share * foreign_share(plan, reuse) / reuse->gap->unit_bytes;
}

static void found_pages(void *context, const struct pm_reuse *reuse)
{
    const struct pm_plan *plan = ((struct pass *)context)->plan;
    struct pm_gap gap = gap_of(plan, reuse);
    struct pm_kernel *kernel = plan->kernel_of[reuse->reference->block->number];
    double *misses = kernel->demand.tlb_misses;
    double visits = reuse->bytes * thread_share(plan, gap) / gap.room->tlb_page_bytes;
    visits /= reuse->loop == kernel->along ? kernel->lanes : 1;
    if (reuse->first)
        pm_tlb_count(gap.room, visits, INFINITY, misses);
    else
        pm_gap_count_tlb_misses(gap, visits, misses);
}

/* The copies that swaps make of a loop do the same, but lines that come from the call before are
 * all counted for the first. */
static void level_copies(struct pm_plan *plan)
{
    for (struct pm_kernel *first = plan->kernels, *end = first + plan->kernel_count; first < end;
         first++) {
        struct pm_demand all = {};
        double runs = 0;
        for (const struct pm_kernel *copy = first; copy < end; copy++)
            if (copy->piece->item == first->piece->item) {
                pm_demand_add(&all, &copy->demand, 1);
                runs += copy->piece->runs;
            }
        for (struct pm_kernel *copy = first; copy < end && runs > first->piece->runs; copy++)
            if (copy->piece->item == first->piece->item) {
                struct pm_demand part = {};
                pm_demand_add(&part, &all, copy->piece->runs / runs);
                memcpy(copy->demand.flows, part.flows, sizeof part.flows);
            }
    }
}

bool pm_plan_add_traffic(struct pm_plan *plan, struct pm_error *error)
{
    const struct pm_machine *machine = plan->team.machine;
    struct pass pass = { .plan = plan, .end_level = 1 };
    struct pm_machine unframed = *machine;
    unframed.memory.frame_bytes = 0;
    pm_room_init(&pass.contiguous[0], &unframed, INFINITY, plan->alone.sharers);
    pm_room_init(&pass.contiguous[1], &unframed, INFINITY, plan->team.sharers);
    struct pm_reuse_search search = { .cold = pm_choice(plan->workload, PM_CACHE) == PM_COLD,
                                      .innermost = true,
                                      .found = found_lines,
                                      .context = &pass };
    while (pass.end_level <= machine->cache_count) {
        uint64_t line_bytes = machine->caches[pass.end_level - 1].line_bytes;
        pass.first_level = pass.end_level++;
        while (pass.end_level <= machine->cache_count &&
               machine->caches[pass.end_level - 1].line_bytes == line_bytes)
            pass.end_level++;
        search.unit_bytes = (double)line_bytes;
        if (!pm_reuse_find(&plan->outline, &search, error))
            return false;
    }
    if (pass.failed)
        return pm_fail_memory(error);
    level_copies(plan);
    for (size_t i = 0; i < plan->kernel_count; i++)
        pm_kernel_settle_misses(&plan->kernels[i]);
    search.unit_bytes = plan->team_room.tlb_page_bytes;
    search.innermost = false;
    search.found = found_pages;
    if (plan->team_room.tlb_count == 0)
        return true;
    if (!pm_reuse_find(&plan->outline, &search, error))
        return false;
    /* An access that misses the first TLB is issued again. */
    for (size_t i = 0; i < plan->kernel_count; i++)
        plan->kernels[i].demand.loads +=
            plan->kernels[i].demand.tlb_misses[plan->team_room.first_tlb];
    return true;
}

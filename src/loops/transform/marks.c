/* What is marked on a loop and leaves the tree as it is: coalescing, and sharing among threads. */
#include "loops/transform/edits.h"

/* How many loops from `item`, up to `most`, are perfectly nested with bounds that none of them
 * decides, and have no marks of their own. */
static unsigned mergeable(struct pm_item *item, unsigned most)
{
    struct pm_band band = { 1, { item } };
    for (; band.count < most && (item = pm_item_only_loop(item)); band.loops[band.count++] = item)
        if (pm_band_decides(&band, item->loop.first) || pm_band_decides(&band, item->loop.last) ||
            item->loop.openmp.parallel || item->loop.openmp.simd || item->loop.coalesced > 1)
            break;
    return band.count;
}

void pm_edit_coalesce(struct pm_builder *builder, const struct pm_transform *request)
{
    struct pm_band band = pm_band_make(builder, request);
    struct pm_loop *outer = &band.loops[0]->loop;
    unsigned count = mergeable(band.loops[0], band.count);
    if (count < band.count)
        pm_refuse(builder, band.loops[count]->where,
                  "loop %s has a directive, is coalesced, or has bounds that depend on the others",
                  band.loops[count]->loop.label);
    *(outer->openmp.parallel ? &outer->openmp.collapse : &outer->coalesced) = count;
}

void pm_edit_parallel(struct pm_builder *builder, const struct pm_transform *request)
{
    struct pm_item *item = request->loops[0];
    struct pm_query query = pm_query_carried(item);
    unsigned region = 0;
    query.keeps = item;
    pm_query_forbid(builder, &query, "it");
    for (struct pm_item *other = builder->nest->body; other; other = pm_item_walk(other, nullptr)) {
        region = other->loop.openmp.region > region ? other->loop.openmp.region : region;
        if (other != item && (pm_item_within(other, item) || pm_item_within(item, other)))
            other->loop.openmp =
                (struct pm_sharing){ .simd = other->loop.openmp.simd, .collapse = 1 };
    }
    item->loop.openmp.parallel = true;
    item->loop.openmp.region = region + 1;
}

void pm_edit_serial(struct pm_builder *builder, const struct pm_transform *request)
{
    if (!request->loops[0]->loop.openmp.parallel && !request->loops[0]->loop.openmp.simd)
        pm_refuse(builder, request->loops[0]->where, "loop %s has no OpenMP directive",
                  request->loops[0]->loop.label);
    request->loops[0]->loop.openmp = (struct pm_sharing){ .collapse = 1 };
}

/* OpenMP can reduce into a scalar. */
static bool forbid_race(struct pm_builder *builder, struct pm_dependence *pair, void *shared)
{
    if (pm_dependence_is_reduction(pair) && pair->to.expr->operation == PM_OP_SCALAR)
        return true;
    pair->any_size = !builder->nest->sizes_fixed;
    if (!pm_solver_exists(builder, pair))
        return true;
    pair->any_size = false;
    if (!pm_solver_exists(builder, pair))
        return builder->nest->sizes_fixed = true;
    pair->from.folds = false;
    pm_dependence_refuse(builder, pair,
                         pm_format(builder, "sharing loop %s among threads",
                                   ((struct pm_item *)shared)->loop.label));
}

void pm_marks_check_shared(struct pm_builder *builder, struct pm_item *item)
{
    for (const struct pm_item *inner = item->body; inner; inner = pm_item_walk(inner, item))
        if (inner->loop.openmp.parallel)
            pm_refuse(builder, inner->where, "the parallel loops %s and %s would be nested",
                      item->loop.label, inner->loop.label);
    const struct pm_item *loop = item;
    for (unsigned i = 0; i < item->loop.openmp.collapse && loop; i++, loop = loop->body) {
        struct pm_query query = pm_query_carried(loop);
        query.keeps = loop;
        pm_query_visit(builder, &query, forbid_race, (void *)loop);
    }
}

void pm_marks_check(struct pm_builder *builder)
{
    for (struct pm_item *item = builder->nest->body; item; item = pm_item_walk(item, nullptr)) {
        struct pm_loop *loop = &item->loop;
        if (item->kind != PM_ITEM_LOOP)
            continue;
        if (loop->openmp.parallel && loop->coalesced > loop->openmp.collapse)
            loop->openmp.collapse = loop->coalesced;
        loop->coalesced =
            loop->openmp.parallel || loop->openmp.simd ? 1 : mergeable(item, loop->coalesced);
        loop->openmp.collapse = mergeable(item, loop->openmp.collapse);
        loop->openmp.nowait = false;
        if (loop->openmp.parallel)
            pm_marks_check_shared(builder, item);
    }
}

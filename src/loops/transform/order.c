/* Interchange, and any other order of nested loops. */
#include "loops/transform/bounds.h"

/* `order[p]` is the loop of the band that goes to position p. A dependence is broken if the first
 * loop in the new order along which it moves takes it backwards. */
static void check_order(struct pm_builder *builder, const struct pm_band *band,
                        const unsigned *order)
{
    unsigned base = band->loops[0]->depth;
    for (unsigned carrier = 0; carrier < band->count; carrier++) {
        struct pm_query query = pm_query_carried(band->loops[carrier]);
        for (unsigned p = 0; p < band->count && order[p] != carrier; p++) {
            if (order[p] < carrier)
                continue;
            query.direction.signs[base + order[p]] = PM_EARLIER;
            pm_query_forbid(builder, &query, "it");
            query.direction.signs[base + order[p]] = PM_SAME;
        }
    }
}

/* Does `expr` use the index of a loop that goes inside position `p`? */
static bool looks_inward(const struct pm_band *band, const unsigned *order, unsigned p,
                         const struct pm_expr *expr)
{
    while (++p < band->count)
        if (pm_expr_has_index(expr, band->loops[order[p]]->loop.id))
            return true;
    return false;
}

/* The first value from `start` on that the loop's steps meet. */
static const struct pm_expr *align(struct pm_builder *builder, struct pm_loop loop,
                                   const struct pm_expr *start)
{
    if (loop.step == 1 || loop.step == -1 || pm_expr_equal(start, loop.first))
        return start;
    loop.last = pm_expr_with(builder, PM_OP_ADD, start, loop.step - (loop.step > 0 ? 1 : -1));
    return pm_loop_end(builder, &loop);
}

static void reorder(struct pm_builder *builder, const struct pm_band *band, const unsigned *order)
{
    struct pm_item moved[PM_MAX_DEPTH];
    bool inverts = false;
    check_order(builder, band, order);
    for (unsigned p = 0; p < band->count; p++) {
        moved[p] = *band->loops[order[p]];
        const struct pm_loop *loop = &moved[p].loop;
        bool starts_inside = looks_inward(band, order, p, loop->first);
        if (starts_inside && loop->step != 1 && loop->step != -1)
            pm_refuse(builder, moved[p].where,
                      "loop %s takes long steps from a start that would move inside it; normalize "
                      "it first",
                      loop->label);
        inverts |= starts_inside || looks_inward(band, order, p, loop->last);
    }
    const struct pm_expr *firsts[PM_MAX_DEPTH], *lasts[PM_MAX_DEPTH];
    struct pm_system system = inverts ? pm_system_of(builder, band) : (struct pm_system){};
    for (unsigned p = band->count; inverts && p-- > 0;) {
        firsts[p] = pm_system_bound(builder, &system, order[p], false);
        lasts[p] = pm_system_bound(builder, &system, order[p], true);
        system = pm_system_without(builder, &system, order[p]);
    }
    for (unsigned p = 0; p < band->count; p++) {
        struct pm_item *item = band->loops[p];
        struct pm_loop loop = moved[p].loop;
        pm_solver_forget(builder);
        if (inverts) {
            loop.first = align(builder, loop, pm_bound_tidy(builder, item, firsts[p]));
            loop.last = pm_bound_tidy(builder, item, lasts[p]);
        }
        loop.openmp = item->loop.openmp; /* a directive keeps its place */
        loop.openmp.simd = false;
        loop.coalesced = item->loop.coalesced;
        item->loop = loop;
        item->where = moved[p].where;
    }
}

/* The named loops take one another's places, so that they stand in the order of `loops`. */
void pm_edit_permute(struct pm_builder *builder, const struct pm_transform *request)
{
    struct pm_band band = pm_band_make(builder, request);
    unsigned order[PM_MAX_DEPTH], base = band.loops[0]->depth;
    size_t next = 0;
    for (unsigned p = 0; p < band.count; p++) {
        bool is_named = false;
        for (size_t i = 0; i < request->loop_count; i++)
            is_named |= request->loops[i]->depth == base + p;
        order[p] = is_named ? request->loops[next++]->depth - base : p;
    }
    reorder(builder, &band, order);
}

void pm_edit_interchange(struct pm_builder *builder, const struct pm_transform *request)
{
    struct pm_transform swapped = *request;
    if (request->loop_count == 2 && request->loops[0]->depth < request->loops[1]->depth) {
        swapped.loops[0] = request->loops[1];
        swapped.loops[1] = request->loops[0];
    }
    pm_edit_permute(builder, &swapped);
}

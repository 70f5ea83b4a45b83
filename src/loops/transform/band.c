/* Making loops perfectly nested, and small operations on one loop. */
#include "loops/transform/edits.h"

#include <stdlib.h>

struct pm_item *pm_loop_split(struct pm_builder *builder, struct pm_item *loop,
                              struct pm_item *child)
{
    struct pm_item **link = &loop->body, *last = nullptr;
    for (; *link != child; link = &last->next)
        last = *link;
    struct pm_query query = pm_query_carried(loop);
    query.from = (struct pm_span){ child, nullptr };
    query.to = (struct pm_span){ loop->body, last };
    query.private_depth++;
    pm_query_forbid(builder, &query, pm_format(builder, "distributing loop %s", loop->loop.label));
    *link = nullptr;
    struct pm_item *rest = pm_item_around(builder, loop, child);
    rest->next = loop->next;
    loop->next = rest;
    return rest;
}

/* Leaves `inner` as the whole body of the loop that has its parent's label, and returns that. */
static struct pm_item *isolate(struct pm_builder *builder, struct pm_item *inner)
{
    struct pm_item *loop = inner->parent;
    if (loop->body != inner) {
        struct pm_item *before = loop;
        loop = pm_loop_split(builder, before, inner);
        loop->loop.label = before->loop.label;
        before->loop.label = nullptr;
        pm_nest_link(builder);
    }
    if (inner->next) {
        pm_loop_split(builder, loop, inner->next);
        pm_nest_link(builder);
    }
    return loop;
}

/* Moves the `if` around `top`, a perfect nest that ends in `bottom`, into that. */
static void sink_guard(struct pm_builder *builder, struct pm_item *top, struct pm_item *bottom)
{
    struct pm_item *guard = top->parent;
    if (!guard->condition->is_static || guard->otherwise || guard->body != top || top->next)
        pm_refuse(builder, guard->where, "this if stands between the loops; unswitch it first");
    *pm_item_link(builder->nest, guard) = top;
    top->next = guard->next;
    bottom->body = pm_item_guard(builder, guard->condition, bottom->body);
    pm_nest_link(builder);
}

struct pm_band pm_band_make(struct pm_builder *builder, const struct pm_transform *request)
{
    struct pm_item *bottom = request->loops[0];
    unsigned depth = bottom->depth;
    for (size_t i = 1; i < request->loop_count; i++) {
        bottom = request->loops[i]->depth > bottom->depth ? request->loops[i] : bottom;
        depth = request->loops[i]->depth < depth ? request->loops[i]->depth : depth;
    }
    for (size_t i = 0; i < request->loop_count; i++)
        if (!pm_item_within(bottom, request->loops[i]))
            pm_refuse(builder, bottom->where, "the loops %s and %s are not nested",
                      request->loops[i]->loop.label, bottom->loop.label);
    struct pm_band band = { .count = bottom->depth - depth + 1 };
    struct pm_item *top = band.loops[band.count - 1] = bottom;
    for (unsigned at = band.count - 1; at-- > 0;) {
        while (top->parent->kind == PM_ITEM_GUARD)
            sink_guard(builder, top, bottom);
        top = band.loops[at] = isolate(builder, top);
    }
    return band;
}

bool pm_band_decides(const struct pm_band *band, const struct pm_expr *expr)
{
    for (unsigned i = 0; i < band->count; i++)
        if (pm_expr_has_index(expr, band->loops[i]->loop.id))
            return true;
    return false;
}

void pm_loop_substitute(struct pm_builder *builder, struct pm_item *loop,
                        const struct pm_expr *value)
{
    struct pm_substitution substitution = { loop->loop.id, value, nullptr };
    loop->body = pm_items_copy(builder, loop->body, nullptr, substitution, true);
}

const struct pm_expr *pm_loop_steps(struct pm_builder *builder, const struct pm_loop *loop)
{
    const struct pm_expr *span =
        loop->step > 0 ? pm_expr_apply(builder, PM_OP_SUBTRACT, loop->last, loop->first)
                       : pm_expr_apply(builder, PM_OP_SUBTRACT, loop->first, loop->last);
    return pm_expr_with(builder, PM_OP_FLOOR_DIVIDE, span, llabs(loop->step));
}

const struct pm_expr *pm_loop_end(struct pm_builder *builder, const struct pm_loop *loop)
{
    if (llabs(loop->step) == 1)
        return loop->last;
    return pm_expr_apply(
        builder, PM_OP_ADD, loop->first,
        pm_expr_with(builder, PM_OP_MULTIPLY, pm_loop_steps(builder, loop), loop->step));
}

const struct pm_expr *pm_loop_earlier(struct pm_builder *builder, const struct pm_loop *loop,
                                      const struct pm_expr *a, const struct pm_expr *b)
{
    return pm_expr_apply(builder, loop->step > 0 ? PM_OP_MIN : PM_OP_MAX, a, b);
}

const struct pm_expr *pm_loop_later(struct pm_builder *builder, const struct pm_loop *loop,
                                    const struct pm_expr *a, const struct pm_expr *b)
{
    return pm_expr_apply(builder, loop->step > 0 ? PM_OP_MAX : PM_OP_MIN, a, b);
}

/* Peeling and unswitching, which copy a loop and keep the order of its iterations. */
#include "loops/transform/bounds.h"

#include <stdlib.h>

static struct pm_item *copy_of(struct pm_builder *builder, const struct pm_item *item)
{
    return pm_items_copy(builder, item, item->next, (struct pm_substitution){}, false);
}

/* The loop's body at `place`, if the loop runs at all. */
static struct pm_item *one_iteration(struct pm_builder *builder, const struct pm_item *item,
                                     const struct pm_expr *place)
{
    const struct pm_loop *loop = &item->loop;
    const struct pm_expr *low = loop->step > 0 ? loop->first : loop->last;
    const struct pm_expr *high = loop->step > 0 ? loop->last : loop->first;
    struct pm_substitution substitution = { loop->id, place, nullptr };
    struct pm_item *body = pm_items_copy(builder, item->body, nullptr, substitution, false);
    return pm_solver_proves(builder, item, low, high)
               ? body
               : pm_item_guard(builder, pm_expr_apply(builder, PM_OP_LESS_EQUAL, low, high), body);
}

void pm_edit_peel(struct pm_builder *builder, const struct pm_transform *request)
{
    struct pm_item *item = request->loops[0], *peeled = copy_of(builder, item);
    struct pm_loop *loop = &item->loop;
    int64_t count = pm_transform_number(builder, request, 0, -(1 << 20), 1 << 20, "the count");
    int64_t length = pm_exact_product(builder, llabs(count), loop->step);
    if (count == 0)
        return;
    /* The first iteration of the later part */
    const struct pm_expr *cut = pm_expr_with(builder, PM_OP_ADD, loop->first, length);
    if (count < 0)
        cut = pm_expr_with(builder, PM_OP_ADD, pm_loop_end(builder, loop), loop->step - length);
    const struct pm_expr *before = pm_expr_with(builder, PM_OP_SUBTRACT, cut, loop->step);
    const struct pm_expr *place = count > 0 ? loop->first : cut;
    if (llabs(count) == 1 && place->operation == PM_OP_AFFINE)
        peeled = one_iteration(builder, item, place);
    else if (count > 0)
        peeled->loop.last =
            pm_bound_tidy(builder, item, pm_loop_earlier(builder, loop, before, loop->last));
    else
        peeled->loop.first =
            pm_bound_tidy(builder, item, pm_loop_later(builder, loop, cut, loop->first));
    if (count > 0) {
        loop->first = cut;
        struct pm_item **link = pm_item_link(builder->nest, item);
        *link = pm_items_join(peeled, item);
    } else {
        loop->last = before;
        item->next = pm_items_join(peeled, item->next);
    }
}

static bool varies(const struct pm_item *loop, const struct pm_item *guard)
{
    for (const struct pm_item *outer = guard->parent; outer != loop->parent; outer = outer->parent)
        if (outer->kind != PM_ITEM_LOOP || pm_expr_has_index(guard->condition, outer->loop.id))
            return true;
    return false;
}

/* Is there a write in the loop to what the condition reads? */
static bool find_write(struct pm_builder *builder, const struct pm_item *loop,
                       const struct pm_item *guard, struct pm_dependence *found)
{
    struct pm_item test = *guard; /* without what it holds */
    test.body = test.otherwise = nullptr;
    struct pm_query query = pm_query_carried(loop);
    query.to = (struct pm_span){ pm_clone(builder, &test, 1, sizeof test), nullptr };
    query.to.last = query.to.first;
    query.direction.signs[loop->depth] = PM_NOT_EARLIER;
    query.private_depth = PM_MAX_DEPTH;
    return pm_query_find(builder, &query, found);
}

void pm_edit_unswitch(struct pm_builder *builder, const struct pm_transform *request)
{
    struct pm_item *item = request->loops[0], *guard = item;
    struct pm_dependence dependence;
    bool blocked = false;
    while ((guard = pm_item_walk(guard, item))) {
        if (guard->kind != PM_ITEM_GUARD || varies(item, guard))
            continue;
        if (!find_write(builder, item, guard, &dependence))
            break;
        blocked = true;
    }
    if (!guard && blocked)
        pm_dependence_refuse(builder, &dependence, "it");
    if (!guard)
        pm_refuse(builder, item->where,
                  "loop %s holds no if whose condition is the same in all its iterations",
                  item->loop.label);
    struct pm_item *branches[] = { guard->body, guard->otherwise };
    struct pm_item *outer = pm_item_guard(builder, guard->condition, item);
    struct pm_item **link = pm_item_link(builder->nest, guard), *rest = guard->next;
    *link = pm_items_join(branches[1], rest);
    outer->otherwise = copy_of(builder, item);
    *link = pm_items_join(branches[0], rest);
    *pm_item_link(builder->nest, item) = outer;
    outer->next = item->next;
    outer->where = guard->where;
    item->next = nullptr;
}

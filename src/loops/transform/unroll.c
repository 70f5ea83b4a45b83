/* Unrolling, with a loop for the iterations that remain; and unroll-and-jam, which also fuses the
 * copies of the inner loops. */
#include "loops/analysis/liveness.h"
#include "loops/transform/edits.h"

#include <stdlib.h>

enum { MOST_FACTOR = 256 };

struct copies {
    int64_t count;
    struct pm_substitution *substitutions;
};

/* The iterations after the last whole group; nullptr if there are never any. */
static struct pm_item *make_remainder(struct pm_builder *builder, const struct pm_item *item,
                                      int64_t factor)
{
    const struct pm_loop *loop = &item->loop;
    const struct pm_expr *trips = pm_expr_with(builder, PM_OP_ADD, pm_loop_steps(builder, loop), 1);
    int64_t count;
    if (pm_expr_is_constant(trips, &count) && (count <= 0 || count % factor == 0))
        return nullptr;
    /* C's division rounds towards 0, so an empty loop's remainder still starts beyond its end. */
    const struct pm_expr *groups = pm_expr_with(builder, PM_OP_DIVIDE, trips, factor);
    struct pm_item *rest =
        pm_items_copy(builder, item, item->next, (struct pm_substitution){}, false);
    rest->loop.first = pm_expr_apply(builder, PM_OP_ADD, loop->first,
                                     pm_expr_with(builder, PM_OP_MULTIPLY, groups,
                                                  pm_exact_product(builder, factor, loop->step)));
    return rest;
}

/* Jammed copies are interleaved, so each needs its own of the loop's private scalars. */
static const unsigned *rename_scalars(struct pm_builder *builder, const struct pm_item *loop,
                                      size_t count, int64_t copy)
{
    unsigned *scalars = pm_new(builder, count, sizeof *scalars);
    for (unsigned i = 0; i < count; i++) {
        struct pm_variable variable = builder->nest->variables[i];
        scalars[i] = i;
        if (variable.rank || !pm_item_writes(loop, i) ||
            !pm_scalar_is_private(builder->nest, loop, i))
            continue;
        variable.name =
            pm_nest_fresh_name(builder, pm_format(builder, "%s_%d", variable.name, (int)copy));
        variable.temporary = true;
        scalars[i] = pm_nest_add_variable(builder, variable, loop->where);
    }
    return scalars;
}

static struct copies plan_copies(struct pm_builder *builder, const struct pm_item *loop,
                                 int64_t factor, bool jams)
{
    struct copies copies = { factor,
                             pm_new(builder, (size_t)factor, sizeof *copies.substitutions) };
    size_t variable_count = builder->nest->variable_count;
    int64_t size = 0;
    for (const struct pm_item *item = loop->body; item; item = pm_item_walk(item, loop))
        size += factor;
    if (size > PM_MAX_ITEMS)
        pm_refuse(builder, loop->where, "a nest may hold at most %d loops and statements",
                  PM_MAX_ITEMS);
    for (int64_t i = 1; i < factor; i++)
        copies.substitutions[i] = (struct pm_substitution){
            loop->loop.id,
            pm_expr_with(builder, PM_OP_ADD, pm_expr_index(builder, &loop->loop),
                         pm_exact_product(builder, i, loop->loop.step)),
            jams ? rename_scalars(builder, loop, variable_count, i) : nullptr
        };
    return copies;
}

static struct pm_item *repeat(struct pm_builder *builder, const struct pm_item *first,
                              const struct pm_item *end, struct copies copies)
{
    struct pm_item *list = nullptr;
    for (int64_t i = copies.count; i-- > 0;)
        list = pm_items_join(pm_items_copy(builder, first, end, copies.substitutions[i], i == 0),
                             list);
    return list;
}

/* A group is a loop, or a run of other items; its copies will stand together. */
static const struct pm_item *group_last(const struct pm_item *item)
{
    while (item->kind != PM_ITEM_LOOP && item->next && item->next->kind != PM_ITEM_LOOP)
        item = item->next;
    return item;
}

/* `query` is for dependences between the copies, in one iteration of the loops around `list`. */
static void check_jam(struct pm_builder *builder, const struct pm_loop *outer,
                      const struct pm_item *list, struct pm_query query)
{
    for (const struct pm_item *item = list, *last; item; item = last->next) {
        last = group_last(item);
        query.from = (struct pm_span){ last->next, nullptr };
        query.to = (struct pm_span){ item, last };
        pm_query_forbid(builder, &query, "it");
        if (item->kind != PM_ITEM_LOOP)
            continue;
        if (pm_expr_has_index(item->loop.first, outer->id) ||
            pm_expr_has_index(item->loop.last, outer->id))
            pm_refuse(builder, item->where,
                      "the bounds of loop %s depend on %s, so its copies cannot be jammed",
                      item->loop.label, outer->index);
        struct pm_query inner = query;
        inner.from = inner.to;
        inner.direction.signs[item->depth] = PM_EARLIER;
        pm_query_forbid(builder, &inner, "it");
        inner.direction.signs[item->depth] = PM_SAME;
        check_jam(builder, outer, item->body, inner);
    }
}

static struct pm_item *jam(struct pm_builder *builder, const struct pm_item *list,
                           struct copies copies)
{
    struct pm_item *jammed = nullptr;
    for (const struct pm_item *item = list, *last; item; item = last->next) {
        last = group_last(item);
        struct pm_item *group =
            item->kind == PM_ITEM_LOOP
                ? pm_item_around(builder, item, jam(builder, item->body, copies))
                : repeat(builder, item, last->next, copies);
        group->loop.label = item->loop.label;
        group->loop.openmp.simd = false;
        jammed = pm_items_join(jammed, group);
    }
    return jammed;
}

static void unroll(struct pm_builder *builder, const struct pm_transform *request, bool jams)
{
    struct pm_item *item = request->loops[0];
    struct pm_loop *loop = &item->loop;
    int64_t factor = pm_transform_number(builder, request, 0, 1, MOST_FACTOR, "the factor");
    int64_t step = pm_exact_product(builder, factor, loop->step);
    if (factor == 1)
        return;
    if (jams) {
        struct pm_query query = pm_query_carried(item);
        query.direction.reach = llabs(step);
        query.direction.reach_depth = item->depth;
        check_jam(builder, loop, item->body, query);
    }
    struct copies copies = plan_copies(builder, item, factor, jams);
    item->next = pm_items_join(make_remainder(builder, item, factor), item->next);
    item->body =
        jams ? jam(builder, item->body, copies) : repeat(builder, item->body, nullptr, copies);
    loop->last = pm_expr_with(builder, PM_OP_SUBTRACT, loop->last, step - loop->step);
    loop->step = step;
    loop->unroll *= (unsigned)factor;
}

void pm_edit_unroll(struct pm_builder *builder, const struct pm_transform *request)
{
    unroll(builder, request, false);
}

void pm_edit_unroll_and_jam(struct pm_builder *builder, const struct pm_transform *request)
{
    unroll(builder, request, !pm_loop_is_innermost(request->loops[0]));
}

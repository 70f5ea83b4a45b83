#include "loops/analysis/dependence.h"

#include "loops/analysis/liveness.h"
#include "loops/analysis/screen.h"

enum { MOST_REFERENCES = 8192 };

struct references {
    const struct pm_query *query;
    size_t count;
    struct pm_reference *items;
};

static int private_depth_of(const struct pm_nest *nest, const struct references *list,
                            struct pm_reference reference)
{
    const struct pm_item *outer = reference.item->parent;
    for (size_t i = list->count; i-- > 0 && list->items[i].item->parent == outer;)
        if (list->items[i].variable == reference.variable)
            return list->items[i].private_depth;
    for (; outer; outer = outer->parent)
        if (outer->kind == PM_ITEM_LOOP && pm_scalar_is_private(nest, outer, reference.variable))
            return (int)outer->depth;
    return -1;
}

static void add(struct pm_builder *builder, struct references *list, struct pm_reference reference)
{
    const struct pm_variable *variable = &builder->nest->variables[reference.variable];
    const struct pm_item *keeps = list->query->keeps;
    if ((!variable->written && !variable->swapped) ||
        (!variable->rank && keeps && pm_scalar_is_overwritten(keeps, reference.variable)))
        return;
    for (size_t i = list->count; i-- > 0 && list->items[i].item == reference.item;)
        if (reference.expr && !reference.write &&
            pm_expr_equal(list->items[i].expr, reference.expr))
            return;
    if (list->count == MOST_REFERENCES)
        pm_refuse(builder, reference.item->where,
                  "more than %d references to what the nest writes are too many to analyse",
                  MOST_REFERENCES);
    const struct pm_statement *statement = &reference.item->statement;
    reference.folds = reference.expr && statement->reduction != PM_OP_NUMBER &&
                      pm_expr_equal(reference.expr, statement->target);
    reference.private_depth =
        variable->rank ? -1 : private_depth_of(builder->nest, list, reference);
    list->items = pm_grow(builder, list->items, list->count, sizeof reference);
    list->items[list->count++] = reference;
}

static void add_reads(struct pm_builder *builder, struct references *list,
                      const struct pm_item *item, const struct pm_expr *expr)
{
    if (expr && pm_expr_is_reference(expr))
        add(builder, list, (struct pm_reference){ item, expr, expr->variable, .write = false });
    for (unsigned i = 0; expr && !expr->is_static && i < expr->count; i++)
        add_reads(builder, list, item, expr->operands[i]);
}

static struct references collect(struct pm_builder *builder, const struct pm_query *query,
                                 struct pm_span span)
{
    struct references list = { .query = query };
    for (const struct pm_item *root = span.first; root;
         root = root == span.last ? nullptr : root->next)
        for (const struct pm_item *item = root; item; item = pm_item_walk(item, root)) {
            const struct pm_expr *target = item->statement.target;
            add_reads(builder, &list, item, item->condition);
            add_reads(builder, &list, item, item->statement.value);
            if (target)
                add(builder, &list,
                    (struct pm_reference){ item, target, target->variable, .write = true });
            for (int i = 0; item->kind == PM_ITEM_SWAP && i < 2; i++)
                add(builder, &list,
                    (struct pm_reference){ item, nullptr, item->swapped[i], .write = true });
        }
    return list;
}

static unsigned common_depth(const struct pm_item *a, const struct pm_item *b)
{
    while (a && (a->kind != PM_ITEM_LOOP || !pm_item_within(b, a)))
        a = a->parent;
    return a ? a->depth + 1 : 0;
}

static bool may_meet(struct pm_builder *builder, const struct pm_query *query,
                     struct pm_dependence *pair)
{
    const struct pm_reference *from = &pair->from, *to = &pair->to;
    if (from->private_depth >= (int)query->private_depth &&
        to->private_depth >= (int)query->private_depth)
        return false;
    pair->common = common_depth(from->item, to->item) + query->fusing;
    return !pm_screen_rules_out(builder, pair);
}

void pm_query_visit(struct pm_builder *builder, const struct pm_query *query,
                    bool (*visit)(struct pm_builder *, struct pm_dependence *, void *context),
                    void *context)
{
    struct references from = collect(builder, query, query->from);
    bool same = query->from.first == query->to.first && query->from.last == query->to.last;
    struct references to = same ? from : collect(builder, query, query->to);
    struct pm_dependence pair = { .direction = query->direction };
    for (enum pm_dependence_kind kind = PM_FLOW; kind <= PM_OUTPUT; kind++)
        for (size_t i = 0; i < from.count; i++)
            for (size_t j = 0; j < to.count && from.items[i].write == (kind != PM_ANTI); j++) {
                if (to.items[j].variable != from.items[i].variable ||
                    to.items[j].write == (kind == PM_FLOW))
                    continue;
                pair.from = from.items[i];
                pair.to = to.items[j];
                pair.any_size = false;
                if (may_meet(builder, query, &pair) && !visit(builder, &pair, context))
                    return;
            }
}

struct pm_query pm_query_carried(const struct pm_item *loop)
{
    struct pm_query query = { { loop, loop }, { loop, loop }, .private_depth = loop->depth };
    for (unsigned depth = 0; depth <= loop->depth; depth++)
        query.direction.signs[depth] = depth < loop->depth ? PM_SAME : PM_LATER;
    return query;
}

enum pm_dependence_kind pm_dependence_kind(const struct pm_dependence *dependence)
{
    return !dependence->from.write ? PM_ANTI : dependence->to.write ? PM_OUTPUT : PM_FLOW;
}

bool pm_dependence_is_reduction(const struct pm_dependence *dependence)
{
    return dependence->from.folds && dependence->to.folds &&
           dependence->from.item->statement.reduction == dependence->to.item->statement.reduction;
}

/* Fusion. Loops of unlike bounds run over both ranges, and a guard keeps each body to its own. */
#include "loops/transform/bounds.h"

/* `body`, but only where the index of `fused` is within `own`. */
static struct pm_item *confine(struct pm_builder *builder, const struct pm_loop *fused,
                               const struct pm_loop *own, struct pm_item *body)
{
    const struct pm_expr *index = pm_expr_index(builder, fused), *condition = nullptr;
    for (int is_last = 0; is_last < 2; is_last++) {
        const struct pm_expr *bound = is_last ? own->last : own->first;
        if (pm_expr_equal(bound, is_last ? fused->last : fused->first))
            continue;
        const struct pm_expr *test = pm_expr_apply(
            builder, is_last == (own->step > 0) ? PM_OP_LESS_EQUAL : PM_OP_GREATER_EQUAL, index,
            bound);
        condition = condition ? pm_expr_apply(builder, PM_OP_AND, condition, test) : test;
    }
    return condition ? pm_item_guard(builder, condition, body) : body;
}

static void check_fusion(struct pm_builder *builder, const struct pm_item *first,
                         const struct pm_item *second)
{
    const struct pm_loop *a = &first->loop, *b = &second->loop;
    if (first->next != second)
        pm_refuse(builder, second->where, "loop %s does not directly follow loop %s%s", b->label,
                  a->label,
                  first->parent != second->parent ? "; fuse the loops around them first" : "");
    int64_t offset = 0;
    bool in_phase =
        a->step == 1 || a->step == -1 ||
        (pm_expr_is_constant(pm_expr_apply(builder, PM_OP_SUBTRACT, a->first, b->first), &offset) &&
         offset % a->step == 0);
    if (a->step != b->step || !in_phase)
        pm_refuse(builder, second->where,
                  "the loops %s and %s do not take the same steps; normalize them first", a->label,
                  b->label);
    struct pm_query query = pm_query_carried(first);
    query.to = (struct pm_span){ second, second };
    query.direction.signs[first->depth] = PM_EARLIER;
    query.fusing = true;
    pm_query_forbid(builder, &query, "it");
}

static void fuse(struct pm_builder *builder, struct pm_item *first, struct pm_item *second)
{
    check_fusion(builder, first, second);
    struct pm_loop own = first->loop, *fused = &first->loop;
    /* A new id, since an inner loop of either body may have the other's. */
    struct pm_loop renamed = own;
    renamed.id = ++builder->nest->last_id;
    renamed.type = second->loop.type > own.type ? second->loop.type : own.type;
    renamed.first = pm_bound_tidy(builder, first,
                                  pm_loop_earlier(builder, &own, own.first, second->loop.first));
    renamed.last =
        pm_bound_tidy(builder, first, pm_loop_later(builder, &own, own.last, second->loop.last));
    pm_loop_substitute(builder, first, pm_expr_index(builder, &renamed));
    pm_loop_substitute(builder, second, pm_expr_index(builder, &renamed));
    *fused = renamed;
    first->body = pm_items_join(confine(builder, fused, &own, first->body),
                                confine(builder, fused, &second->loop, second->body));
    first->next = second->next;
    if (!own.openmp.parallel && second->loop.openmp.parallel)
        fused->openmp = second->loop.openmp;
    fused->openmp.simd = false;
    pm_nest_link(builder);
}

void pm_edit_fuse(struct pm_builder *builder, const struct pm_transform *request)
{
    struct pm_item *first = request->loops[0];
    for (size_t i = 1; i < request->loop_count; i++) {
        struct pm_item *other = request->loops[i];
        if (other->next == first) {
            fuse(builder, other, first);
            first = other;
        } else {
            fuse(builder, first, other);
        }
    }
}

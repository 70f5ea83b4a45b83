#include "loops/predict/outline.h"

#include "base/arithmetic.h"

#include <string.h>

enum { MOST_COPIES = 6, MOST_PIECES = 4096, MOST_REFERENCES = 8192 };

struct builder {
    struct pm_outline *outline;
    struct pm_error *error;
    unsigned names[PM_MAX_VARIABLES]; /* the array that each name stands for by now */
};

static bool is_static_guard(const struct pm_item *item)
{
    return item && item->kind == PM_ITEM_GUARD && item->condition->is_static;
}

static bool check_room(struct builder *builder, const struct pm_item *item)
{
    const struct pm_outline *outline = builder->outline;
    if (outline->piece_count < MOST_PIECES &&
        outline->reference_count + item->access_count <= MOST_REFERENCES)
        return true;
    return pm_fail(builder->error, item->where,
                   "a nest may have %d loops and blocks, and %d array references; split this one",
                   MOST_PIECES, MOST_REFERENCES);
}

static struct pm_piece *add_piece(struct pm_outline *outline, struct pm_piece *parent,
                                  const struct pm_item *item)
{
    struct pm_piece *piece = pm_arena_alloc(outline->arena, 1, sizeof *piece);
    outline->pieces =
        pm_arena_grow(outline->arena, outline->pieces, outline->piece_count, sizeof(void *));
    if (!piece || !outline->pieces)
        return nullptr;
    *piece = (struct pm_piece){ .item = item, .parent = parent, .copies = 1, .duty = 1 };
    piece->number = (unsigned)outline->piece_count;
    outline->pieces[outline->piece_count++] = piece;
    piece->first_reference = piece->end_reference = outline->reference_count;
    if (!parent)
        return piece;
    piece->level = parent->level;
    piece->shared = parent->shared;
    piece->previous = parent->last;
    *(parent->last ? &parent->last->next : &parent->body) = piece;
    parent->last = piece;
    return piece;
}

static bool is_certain(const struct pm_item *item)
{
    for (item = item->parent; item; item = item->parent)
        if (item->kind == PM_ITEM_GUARD &&
            (!item->condition->is_static || pm_condition_is_periodic(item->condition) ||
             item->condition->operation < PM_OP_LESS ||
             item->condition->operation > PM_OP_GREATER_EQUAL))
            return false;
    return true;
}

static bool add_references(struct builder *builder, struct pm_piece *block,
                           const struct pm_item *item)
{
    struct pm_outline *outline = builder->outline;
    for (size_t i = 0; i < item->access_count; i++) {
        outline->references = pm_arena_grow(outline->arena, outline->references,
                                            outline->reference_count, sizeof(struct pm_reference));
        if (!outline->references)
            return pm_fail_memory(builder->error);
        outline->references[outline->reference_count++] = (struct pm_reference){
            .block = block,
            .item = item,
            .access = &item->accesses[i],
            .certain = is_certain(item) && !item->accesses[i].conditional,
            .variable = builder->names[item->accesses[i].variable],
        };
    }
    block->end_reference = outline->reference_count;
    return true;
}

/* `*open` is the block that the item may join. */
static bool add_to_block(struct builder *builder, struct pm_piece *parent, struct pm_piece **open,
                         const struct pm_item *item)
{
    if (!*open && !(*open = add_piece(builder->outline, parent, item)))
        return pm_fail_memory(builder->error);
    struct pm_piece *block = *open;
    block->items =
        pm_arena_grow(builder->outline->arena, block->items, block->item_count, sizeof(void *));
    if (!block->items)
        return pm_fail_memory(builder->error);
    block->items[block->item_count++] = item;
    return add_references(builder, block, item);
}

static void mark_shaping(struct pm_piece *piece, uint32_t indices)
{
    for (; piece->item; piece = piece->parent)
        piece->shapes |= (indices >> piece->item->depth & 1) != 0;
}

/* Bounds are monotonic in each index, so they take their extremes at corners. */
static struct pm_range range_of_bound(const struct pm_piece *around, const struct pm_expr *bound,
                                      int64_t *indices)
{
    while (around->item && !(bound->indices >> around->item->depth & 1))
        around = around->parent;
    if (!around->item) {
        double value = (double)pm_expr_value(bound, indices);
        return (struct pm_range){ value, value };
    }
    indices[around->item->depth] = (int64_t)around->range.least;
    struct pm_range low = range_of_bound(around->parent, bound, indices);
    indices[around->item->depth] = (int64_t)around->range.most;
    struct pm_range high = range_of_bound(around->parent, bound, indices);
    return (struct pm_range){ pm_min(low.least, high.least), pm_max(low.most, high.most) };
}

static struct pm_range range_of_index(const struct pm_piece *around, const struct pm_loop *loop)
{
    int64_t indices[PM_MAX_DEPTH] = {};
    struct pm_range first = range_of_bound(around, loop->first, indices);
    struct pm_range last = range_of_bound(around, loop->last, indices);
    if (loop->step > 0)
        return (struct pm_range){ first.least, pm_max(first.least, last.most) };
    return (struct pm_range){ pm_min(last.least, first.most), first.most };
}

static bool add_items(struct builder *builder, struct pm_piece *parent, struct pm_piece **open,
                      const struct pm_item *item);

static bool add_loop(struct builder *builder, struct pm_piece *parent, const struct pm_item *item)
{
    struct pm_piece *loop = add_piece(builder->outline, parent, item);
    if (!loop)
        return pm_fail_memory(builder->error);
    loop->is_loop = true;
    loop->innermost = pm_loop_is_innermost(item);
    loop->level++;
    loop->range = range_of_index(parent, &item->loop);
    if (item->loop.openmp.parallel && !item->loop.openmp.off && !loop->shared)
        loop->shared = loop;
    builder->outline->parallel |= loop->shared != nullptr;
    mark_shaping(parent, item->loop.first->indices | item->loop.last->indices);

    unsigned before[PM_MAX_VARIABLES];
    memcpy(before, builder->names, sizeof before);
    for (;; loop->copies++) {
        struct pm_piece *open = nullptr;
        if (!add_items(builder, loop, &open, item->body))
            return false;
        if (memcmp(before, builder->names, sizeof before) == 0 || loop->copies == MOST_COPIES ||
            loop->copies > loop->range.most - loop->range.least)
            break;
    }
    loop->end_reference = builder->outline->reference_count;
    return true;
}

static bool add_guard(struct builder *builder, struct pm_piece *parent, struct pm_piece **open,
                      const struct pm_item *guard)
{
    if (!is_static_guard(guard))
        return add_to_block(builder, parent, open, guard) &&
               add_items(builder, parent, open, guard->body) &&
               add_items(builder, parent, open, guard->otherwise);
    mark_shaping(parent, guard->condition->indices);
    struct pm_piece *then = nullptr, *otherwise = nullptr;
    *open = nullptr;
    return add_items(builder, parent, &then, guard->body) &&
           add_items(builder, parent, &otherwise, guard->otherwise);
}

static bool add_item(struct builder *builder, struct pm_piece *parent, struct pm_piece **open,
                     const struct pm_item *item)
{
    if (item->kind == PM_ITEM_STATEMENT)
        return add_to_block(builder, parent, open, item);
    if (item->kind == PM_ITEM_GUARD)
        return add_guard(builder, parent, open, item);
    *open = nullptr;
    if (item->kind == PM_ITEM_LOOP)
        return add_loop(builder, parent, item);
    unsigned first = builder->names[item->swapped[0]];
    builder->names[item->swapped[0]] = builder->names[item->swapped[1]];
    builder->names[item->swapped[1]] = first;
    return true;
}

static bool add_items(struct builder *builder, struct pm_piece *parent, struct pm_piece **open,
                      const struct pm_item *item)
{
    for (; item; item = item->next)
        if (!check_room(builder, item) || !add_item(builder, parent, open, item))
            return false;
    return true;
}

static bool drifts(const struct pm_outline *outline, const struct pm_piece *loop)
{
    const struct pm_reference *seen[PM_MAX_VARIABLES] = {};
    unsigned depth = loop->item->depth;
    for (size_t i = loop->first_reference; i < loop->end_reference; i++) {
        const struct pm_reference *one = &outline->references[i], *other = seen[one->variable];
        if (other && pm_piece_move(one->block, &one->access->offset, depth) !=
                         pm_piece_move(other->block, &other->access->offset, depth))
            return true;
        seen[one->variable] = one;
    }
    return false;
}

static bool is_split(const struct pm_reference *reference)
{
    const struct pm_piece *shared = reference->block->shared;
    if (!shared)
        return false;
    return pm_piece_move(reference->block, &reference->access->offset, shared->item->depth) != 0;
}

bool pm_outline_make(const struct pm_nest *nest, struct pm_arena *arena, struct pm_outline *outline,
                     struct pm_error *error)
{
    *outline = (struct pm_outline){ .nest = nest, .arena = arena };
    struct builder builder = { outline, error, {} };
    for (unsigned i = 0; i < PM_MAX_VARIABLES; i++)
        builder.names[i] = i;
    outline->layouts =
        pm_arena_alloc(arena, nest->variable_count + 1, sizeof(struct pm_dimensions));
    outline->root = add_piece(outline, nullptr, nullptr);
    if (!outline->layouts || !outline->root)
        return pm_fail_memory(error);
    struct pm_piece *open = nullptr;
    if (!add_items(&builder, outline->root, &open, nest->body))
        return false;
    outline->root->end_reference = outline->reference_count;

    pm_outline_lay_out(outline);
    for (size_t i = 0; i < outline->reference_count; i++)
        outline->references[i].split = is_split(&outline->references[i]);
    for (size_t i = 0; i < outline->piece_count; i++)
        if (outline->pieces[i]->is_loop)
            outline->pieces[i]->drifts = drifts(outline, outline->pieces[i]);
    return true;
}

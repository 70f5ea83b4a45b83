/* Questions about one piece of an outline. */
#include "loops/predict/outline.h"

#include <string.h>

bool pm_condition_is_periodic(const struct pm_expr *condition)
{
    enum pm_operation operation = condition->operation;
    if (condition->indices == 0 || operation == PM_OP_AFFINE)
        return false;
    if (operation == PM_OP_REMAINDER ||
        (operation >= PM_OP_BIT_AND && operation <= PM_OP_SHIFT_RIGHT))
        return true;
    for (unsigned i = 0; i < condition->count; i++) {
        const struct pm_expr *operand = condition->operands[i];
        bool rounds = operation == PM_OP_MULTIPLY && operand->operation == PM_OP_DIVIDE;
        if ((rounds && operand->indices) || pm_condition_is_periodic(operand))
            return true;
    }
    return false;
}

bool pm_piece_runs(const struct pm_piece *piece, const int64_t *indices)
{
    const struct pm_item *item = piece->item;
    for (; item->parent && item->parent->kind == PM_ITEM_GUARD; item = item->parent) {
        const struct pm_expr *condition = item->parent->condition;
        if (condition->is_static &&
            (pm_expr_value(condition, indices) != 0) == item->in_otherwise &&
            !pm_condition_is_periodic(condition))
            return false;
    }
    return true;
}

/* Of a maximum or the like, the operand that moves. */
static int64_t bound_move(const struct pm_expr *bound, const int64_t *moves)
{
    if (bound->operation == PM_OP_AFFINE)
        return pm_affine_value(bound->affine, moves) - bound->affine->constant;
    int64_t move = 0;
    for (unsigned i = 0; i < bound->count && move == 0; i++)
        move = bound_move(bound->operands[i], moves);
    return move;
}

static void find_moves(const struct pm_piece *piece, unsigned depth, int64_t *moves)
{
    if (piece->level <= depth)
        return;
    find_moves(piece->parent, depth, moves);
    if (!piece->is_loop)
        return;
    const struct pm_item *item = piece->item;
    moves[item->depth] =
        item->depth == depth ? item->loop.step : bound_move(item->loop.first, moves);
}

int64_t pm_piece_move(const struct pm_piece *piece, const struct pm_affine *affine, unsigned depth)
{
    int64_t moves[PM_MAX_DEPTH] = {};
    find_moves(piece, depth, moves);
    return pm_affine_value(affine, moves) - affine->constant;
}

struct pm_range pm_piece_range(const struct pm_piece *piece, const struct pm_affine *affine)
{
    struct pm_range range = { (double)affine->constant, (double)affine->constant };
    for (; piece->item; piece = piece->parent) {
        double factor = piece->is_loop ? (double)affine->index[piece->item->depth] : 0;
        range.least += factor * (factor > 0 ? piece->range.least : piece->range.most);
        range.most += factor * (factor > 0 ? piece->range.most : piece->range.least);
    }
    return range;
}

bool pm_piece_has_known_trips(const struct pm_piece *loop)
{
    const struct pm_expr *first = loop->item->loop.first, *last = loop->item->loop.last;
    if (first->operation == PM_OP_AFFINE && last->operation == PM_OP_AFFINE &&
        memcmp(first->affine->index, last->affine->index, sizeof first->affine->index) == 0)
        return true;
    for (const struct pm_piece *around = loop->parent; around->item; around = around->parent)
        if (((first->indices | last->indices) >> around->item->depth & 1) &&
            (around->iterations > around->runs || !pm_piece_has_fixed_bounds(around)))
            return false;
    return true;
}

bool pm_piece_is_only_loop(const struct pm_piece *loop)
{
    for (const struct pm_piece *piece = loop->parent->body; piece; piece = piece->next)
        if (piece->is_loop && piece != loop)
            return false;
    return true;
}

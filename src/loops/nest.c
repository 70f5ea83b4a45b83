#include "loops/nest.h"

#include "loops/builder.h"

int64_t pm_affine_value(const struct pm_affine *affine, const int64_t *indices)
{
    int64_t value = affine->constant;
    for (unsigned depth = 0; depth < PM_MAX_DEPTH; depth++)
        if (affine->index[depth])
            value += affine->index[depth] * indices[depth];
    return value;
}

static int64_t compare(enum pm_operation operation, int64_t a, int64_t b)
{
    switch (operation) {
    case PM_OP_LESS:
        return a < b;
    case PM_OP_LESS_EQUAL:
        return a <= b;
    case PM_OP_GREATER:
        return a > b;
    case PM_OP_GREATER_EQUAL:
        return a >= b;
    case PM_OP_EQUAL:
        return a == b;
    case PM_OP_NOT_EQUAL:
        return a != b;
    case PM_OP_AND:
        return a && b;
    case PM_OP_OR:
        return a || b;
    default:
        return !a;
    }
}

int64_t pm_operation_value(enum pm_operation operation, int64_t a, int64_t b)
{
    switch (operation) {
    case PM_OP_NEGATE:
        return (int64_t)(0 - (uint64_t)a);
    case PM_OP_COMPLEMENT:
        return ~a;
    case PM_OP_ADD:
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case PM_OP_SUBTRACT:
        return (int64_t)((uint64_t)a - (uint64_t)b);
    case PM_OP_MULTIPLY:
        return (int64_t)((uint64_t)a * (uint64_t)b);
    case PM_OP_DIVIDE:
        return b && a != INT64_MIN ? a / b : 0;
    case PM_OP_REMAINDER:
        return b && a != INT64_MIN ? a % b : 0;
    case PM_OP_FLOOR_DIVIDE:
        return b > 0 ? pm_floor_divide(a, b) : 0;
    case PM_OP_MIN:
        return a < b ? a : b;
    case PM_OP_MAX:
        return a > b ? a : b;
    case PM_OP_BIT_AND:
        return a & b;
    case PM_OP_BIT_OR:
        return a | b;
    case PM_OP_BIT_XOR:
        return a ^ b;
    case PM_OP_SHIFT_LEFT:
        return (int64_t)((uint64_t)a << (b & 63));
    case PM_OP_SHIFT_RIGHT:
        return a >> (b & 63);
    default:
        return compare(operation, a, b);
    }
}

int64_t pm_expr_value(const struct pm_expr *expr, const int64_t *indices)
{
    if (expr->operation == PM_OP_AFFINE) {
        int64_t value = expr->affine->constant;
        for (uint32_t rest = expr->indices; rest; rest &= rest - 1)
            value += expr->affine->index[__builtin_ctz(rest)] * indices[__builtin_ctz(rest)];
        return value;
    }
    int64_t first = pm_expr_value(expr->operands[0], indices);
    if (expr->operation == PM_OP_SELECT)
        return pm_expr_value(expr->operands[first ? 1 : 2], indices);
    return pm_operation_value(expr->operation, first,
                              expr->count > 1 ? pm_expr_value(expr->operands[1], indices) : 0);
}

int64_t pm_loop_trips(const struct pm_loop *loop, const int64_t *indices)
{
    int64_t span = pm_expr_value(loop->last, indices) - pm_expr_value(loop->first, indices);
    return span != 0 && (span < 0) != (loop->step < 0) ? 0 : span / loop->step + 1;
}

struct pm_item *pm_item_walk(const struct pm_item *item, const struct pm_item *root)
{
    if (item->body || item->otherwise)
        return item->body ? item->body : item->otherwise;
    for (; item && item != root; item = item->parent) {
        if (item->next)
            return item->next;
        if (item->parent && item->parent->otherwise && !item->in_otherwise)
            return item->parent->otherwise;
    }
    return nullptr;
}

bool pm_loop_is_innermost(const struct pm_item *loop)
{
    for (const struct pm_item *item = loop->body; item; item = pm_item_walk(item, loop))
        if (item->kind == PM_ITEM_LOOP)
            return false;
    return true;
}

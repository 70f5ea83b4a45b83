#include "loops/transform/bounds.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 64, MOST_PARTS = 24 };

[[noreturn]] static void refuse_intricate(struct pm_builder *builder)
{
    pm_refuse(builder, PM_NOWHERE, "the new bounds would be too intricate");
}

/* The operands of nested mins, or of nested maxes, each once. */
struct parts {
    enum pm_operation operation;
    size_t count;
    const struct pm_expr *items[MOST_PARTS];
};

static void gather(struct pm_builder *builder, struct parts *parts, const struct pm_expr *expr)
{
    if (expr->operation == parts->operation) {
        gather(builder, parts, expr->operands[0]);
        gather(builder, parts, expr->operands[1]);
        return;
    }
    for (size_t i = 0; i < parts->count; i++) {
        const struct pm_expr *both =
            pm_expr_apply(builder, parts->operation, parts->items[i], expr);
        if (both == expr || both == parts->items[i]) {
            parts->items[i] = both;
            return;
        }
    }
    if (parts->count == MOST_PARTS)
        refuse_intricate(builder);
    parts->items[parts->count++] = expr;
}

static const struct pm_expr *join(struct pm_builder *builder, const struct parts *parts)
{
    if (!parts->count)
        refuse_intricate(builder);
    const struct pm_expr *all = parts->items[0];
    for (size_t i = 1; i < parts->count; i++)
        all = pm_expr_apply(builder, parts->operation, all, parts->items[i]);
    return all;
}

static void add_row(struct pm_builder *builder, struct pm_system *system, struct pm_inequality row)
{
    int64_t divisor = 0;
    for (unsigned k = 0; k < system->size; k++)
        divisor = pm_common_divisor(divisor, row.factors[k]);
    if (!divisor)
        return;
    for (unsigned k = 0; k < system->size; k++)
        row.factors[k] /= divisor;
    row.rest = pm_expr_with(builder, PM_OP_FLOOR_DIVIDE, row.rest, divisor);
    for (size_t i = 0; i < system->count; i++)
        if (memcmp(system->rows[i].factors, row.factors, sizeof row.factors) == 0) {
            struct parts parts = { .operation = PM_OP_MIN };
            gather(builder, &parts, system->rows[i].rest);
            gather(builder, &parts, row.rest);
            system->rows[i].rest = join(builder, &parts);
            return;
        }
    if (system->count == MOST_ROWS)
        refuse_intricate(builder);
    system->rows = pm_grow(builder, system->rows, system->count, sizeof row);
    system->rows[system->count++] = row;
}

static bool depends(const struct pm_system *system, const struct pm_expr *expr)
{
    for (unsigned k = 0; k < system->size; k++)
        if (pm_expr_has_index(expr, system->loops[k].id))
            return true;
    return false;
}

/* Adds that `expr` >= 0, where `expr` may hold the band's indices. */
static void require(struct pm_builder *builder, struct pm_system *system, const char *label,
                    const struct pm_expr *expr)
{
    /* floor(x / d) >= 0 just when x >= 0. */
    if (expr->operation == PM_OP_MIN || expr->operation == PM_OP_FLOOR_DIVIDE) {
        for (unsigned i = 0; i < (expr->operation == PM_OP_MIN ? 2 : 1); i++)
            require(builder, system, label, expr->operands[i]);
        return;
    }
    bool is_sum = expr->operation == PM_OP_ADD && !depends(system, expr->operands[0]);
    const struct pm_polynomial *linear = (is_sum ? expr->operands[1] : expr)->polynomial;
    struct pm_inequality row = { .rest = expr };
    for (unsigned k = 0; k < system->size && linear; k++)
        for (size_t i = 0; i < linear->count; i++)
            if (linear->terms[i].index == system->loops[k].id && !linear->terms[i].degree) {
                row.factors[k] = linear->terms[i].factor;
                const struct pm_expr *term = pm_expr_term(builder, linear->terms[i], PM_INT);
                row.rest = pm_expr_apply(builder, PM_OP_SUBTRACT, row.rest, term);
            }
    if (depends(system, row.rest))
        pm_refuse(builder, PM_NOWHERE,
                  "a bound of loop %s depends on the other loops in a way that cannot be inverted",
                  label);
    add_row(builder, system, row);
}

void pm_system_limit(struct pm_builder *builder, struct pm_system *system, unsigned k,
                     const struct pm_expr *bound, bool is_last)
{
    const struct pm_loop *loop = &system->loops[k];
    bool upper = is_last == (loop->step > 0);
    if (bound->operation == (upper ? PM_OP_MIN : PM_OP_MAX)) {
        pm_system_limit(builder, system, k, bound->operands[0], is_last);
        pm_system_limit(builder, system, k, bound->operands[1], is_last);
        return;
    }
    const struct pm_expr *signed_bound =
        pm_expr_with(builder, PM_OP_MULTIPLY, bound, upper ? 1 : -1);
    if (!depends(system, bound)) {
        struct pm_inequality row = { .rest = signed_bound };
        row.factors[k] = upper ? -1 : 1;
        add_row(builder, system, row);
        return;
    }
    require(builder, system, loop->label,
            pm_expr_apply(builder, upper ? PM_OP_SUBTRACT : PM_OP_ADD, signed_bound,
                          pm_expr_index(builder, loop)));
}

struct pm_system pm_system_of(struct pm_builder *builder, const struct pm_band *band)
{
    struct pm_system system = { .size = band->count };
    for (unsigned k = 0; k < band->count; k++)
        system.loops[k] = band->loops[k]->loop;
    for (unsigned k = 0; k < band->count; k++) {
        pm_system_limit(builder, &system, k, system.loops[k].first, false);
        pm_system_limit(builder, &system, k, system.loops[k].last, true);
    }
    return system;
}

struct pm_system pm_system_without(struct pm_builder *builder, const struct pm_system *system,
                                   unsigned k)
{
    struct pm_system result = *system;
    result.count = 0;
    result.rows = nullptr;
    for (size_t i = 0; i < system->count; i++) {
        const struct pm_inequality *lower = &system->rows[i];
        if (!lower->factors[k])
            add_row(builder, &result, *lower);
        for (size_t j = 0; j < system->count && lower->factors[k] > 0; j++) {
            const struct pm_inequality *upper = &system->rows[j];
            int64_t a = -upper->factors[k], b = lower->factors[k];
            if (a <= 0)
                continue;
            struct pm_inequality sum = {
                .rest = pm_expr_apply(builder, PM_OP_ADD,
                                      pm_expr_with(builder, PM_OP_MULTIPLY, lower->rest, a),
                                      pm_expr_with(builder, PM_OP_MULTIPLY, upper->rest, b))
            };
            for (unsigned m = 0; m < system->size; m++)
                sum.factors[m] =
                    pm_exact_sum(builder, pm_exact_product(builder, a, lower->factors[m]),
                                 pm_exact_product(builder, b, upper->factors[m]));
            add_row(builder, &result, sum);
        }
    }
    return result;
}

const struct pm_expr *pm_system_bound(struct pm_builder *builder, const struct pm_system *system,
                                      unsigned k, bool is_last)
{
    bool upper = is_last == (system->loops[k].step > 0);
    struct parts parts = { .operation = upper ? PM_OP_MIN : PM_OP_MAX };
    for (size_t i = 0; i < system->count; i++) {
        const struct pm_inequality *row = &system->rows[i];
        if (!row->factors[k] || (row->factors[k] < 0) != upper)
            continue;
        const struct pm_expr *room = pm_expr_integer(builder, 0);
        for (unsigned m = 0; m < system->size; m++)
            if (m != k)
                room = pm_expr_apply(builder, PM_OP_ADD, room,
                                     pm_expr_with(builder, PM_OP_MULTIPLY,
                                                  pm_expr_index(builder, &system->loops[m]),
                                                  row->factors[m]));
        room = pm_expr_with(builder, PM_OP_FLOOR_DIVIDE,
                            pm_expr_apply(builder, PM_OP_ADD, room, row->rest),
                            llabs(row->factors[k]));
        gather(builder, &parts, pm_expr_with(builder, PM_OP_MULTIPLY, room, upper ? 1 : -1));
    }
    return join(builder, &parts);
}

const struct pm_expr *pm_bound_tidy(struct pm_builder *builder, const struct pm_item *loop,
                                    const struct pm_expr *bound)
{
    struct parts parts = { .operation = bound->operation };
    bool least = bound->operation == PM_OP_MIN;
    if (!least && bound->operation != PM_OP_MAX)
        return bound;
    gather(builder, &parts, bound);
    for (size_t i = parts.count; i-- > 0;)
        for (size_t j = 0; j < parts.count; j++)
            if (j != i && pm_solver_proves(builder, loop, parts.items[least ? j : i],
                                           parts.items[least ? i : j])) {
                memmove(&parts.items[i], &parts.items[i + 1],
                        (--parts.count - i) * sizeof(const struct pm_expr *));
                break;
            }
    return join(builder, &parts);
}

/* pm_expr_apply, and the algebra that keeps bounds a min or max of affine parts. */
#include "loops/expr.h"

static enum pm_type type_of(enum pm_operation operation, const struct pm_expr *left,
                            const struct pm_expr *right)
{
    enum pm_type type = right && right->type > left->type ? right->type : left->type;
    return pm_operation_gives_truth(operation) || type < PM_INT ? PM_INT : type;
}

static bool is_affine(const struct pm_expr *expr)
{
    return expr->operation == PM_OP_AFFINE;
}

static bool is_extreme(const struct pm_expr *expr)
{
    return expr->operation == PM_OP_MIN || expr->operation == PM_OP_MAX;
}

static const struct pm_expr *affine(struct pm_builder *builder, const struct pm_expr *left,
                                    const struct pm_expr *right,
                                    const struct pm_polynomial *polynomial)
{
    struct pm_expr expr = { PM_OP_AFFINE, type_of(PM_OP_ADD, left, right),
                            .polynomial = polynomial };
    return polynomial ? pm_expr_new(builder, expr) : nullptr;
}

/* Applies the operation to both operands of the min or max `extreme`. */
static const struct pm_expr *distribute(struct pm_builder *builder, enum pm_operation operation,
                                        const struct pm_expr *extreme, const struct pm_expr *right,
                                        bool flips)
{
    bool least = (extreme->operation == PM_OP_MIN) != flips;
    return pm_expr_apply(builder, least ? PM_OP_MIN : PM_OP_MAX,
                         pm_expr_apply(builder, operation, extreme->operands[0], right),
                         pm_expr_apply(builder, operation, extreme->operands[1], right));
}

static const struct pm_expr *add(struct pm_builder *builder, const struct pm_expr *left,
                                 const struct pm_expr *right)
{
    int64_t number;
    if (is_affine(left) && is_affine(right))
        return affine(builder, left, right,
                      pm_polynomial_add(builder, left->polynomial, 1, right->polynomial));
    if (is_affine(left))
        return pm_expr_apply(builder, PM_OP_ADD, right, left);
    if (!is_affine(right))
        return nullptr;
    if (pm_expr_is_constant(right, &number) && number == 0)
        return left;
    if (is_extreme(left))
        return distribute(builder, PM_OP_ADD, left, right, false);
    const struct pm_expr *const *parts = left->operands;
    if (left->operation == PM_OP_ADD && is_affine(parts[1]))
        return pm_expr_apply(builder, PM_OP_ADD, parts[0],
                             pm_expr_apply(builder, PM_OP_ADD, parts[1], right));
    if (left->operation != PM_OP_FLOOR_DIVIDE)
        return nullptr;
    const struct pm_expr *scaled = pm_expr_apply(builder, PM_OP_MULTIPLY, right, parts[1]);
    return pm_expr_apply(builder, PM_OP_FLOOR_DIVIDE,
                         pm_expr_apply(builder, PM_OP_ADD, parts[0], scaled), parts[1]);
}

static const struct pm_expr *multiply(struct pm_builder *builder, const struct pm_expr *left,
                                      const struct pm_expr *right)
{
    int64_t factor, divisor;
    if (is_affine(left) && is_affine(right))
        return affine(builder, left, right,
                      pm_polynomial_multiply(builder, left->polynomial, right->polynomial));
    if (pm_expr_is_constant(left, &factor))
        return pm_expr_apply(builder, PM_OP_MULTIPLY, right, left);
    if (!pm_expr_is_constant(right, &factor))
        return nullptr;
    if (factor == 0 || factor == 1)
        return factor ? left : right;
    if (is_extreme(left))
        return distribute(builder, PM_OP_MULTIPLY, left, right, factor < 0);
    const struct pm_expr *const *parts = left->operands;
    if (left->operation == PM_OP_ADD)
        return pm_expr_apply(builder, PM_OP_ADD,
                             pm_expr_apply(builder, PM_OP_MULTIPLY, parts[0], right),
                             pm_expr_apply(builder, PM_OP_MULTIPLY, parts[1], right));
    if (left->operation == PM_OP_MULTIPLY && pm_expr_is_constant(parts[1], &divisor))
        return pm_expr_with(builder, PM_OP_MULTIPLY, parts[0],
                            pm_exact_product(builder, factor, divisor));
    if (left->operation != PM_OP_FLOOR_DIVIDE || factor != -1 ||
        !pm_expr_is_constant(parts[1], &divisor))
        return nullptr;
    const struct pm_expr *negated = pm_expr_with(builder, PM_OP_MULTIPLY, parts[0], -1);
    return pm_expr_with(builder, PM_OP_FLOOR_DIVIDE,
                        pm_expr_with(builder, PM_OP_ADD, negated, divisor - 1), divisor);
}

static const struct pm_expr *floor_divide(struct pm_builder *builder, const struct pm_expr *left,
                                          const struct pm_expr *right)
{
    int64_t divisor = right->polynomial->constant;
    if (divisor == 1)
        return left;
    if (is_extreme(left))
        return distribute(builder, PM_OP_FLOOR_DIVIDE, left, right, false);
    if (!is_affine(left))
        return nullptr;
    const struct pm_polynomial *whole = left->polynomial;
    for (size_t i = 0; i < whole->count; i++)
        if (whole->terms[i].factor % divisor)
            return nullptr;
    struct pm_polynomial *quotient =
        pm_clone(builder, whole, 1, sizeof *whole + whole->count * sizeof *whole->terms);
    quotient->constant = pm_floor_divide(whole->constant, divisor);
    for (size_t i = 0; i < whole->count; i++)
        quotient->terms[i].factor /= divisor;
    return affine(builder, left, right, quotient);
}

static const struct pm_expr *choose(bool least, const struct pm_expr *left,
                                    const struct pm_expr *right)
{
    if (is_affine(left) && is_affine(right) &&
        pm_polynomial_parallel(left->polynomial, right->polynomial))
        return (left->polynomial->constant < right->polynomial->constant) == least ? left : right;
    return pm_expr_equal(left, right) ? left : nullptr;
}

/* nullptr if there is nothing to simplify. */
static const struct pm_expr *simplify(struct pm_builder *builder, enum pm_operation operation,
                                      const struct pm_expr *left, const struct pm_expr *right)
{
    int64_t a, b;
    if (operation == PM_OP_NEGATE)
        return pm_expr_with(builder, PM_OP_MULTIPLY, left, -1);
    if (!right)
        return nullptr;
    switch (operation) {
    case PM_OP_ADD:
        return add(builder, left, right);
    case PM_OP_SUBTRACT:
        if (pm_expr_equal(left, right))
            return pm_expr_integer(builder, 0);
        return pm_expr_apply(builder, PM_OP_ADD, left,
                             pm_expr_with(builder, PM_OP_MULTIPLY, right, -1));
    case PM_OP_MULTIPLY:
        return multiply(builder, left, right);
    case PM_OP_FLOOR_DIVIDE:
        return floor_divide(builder, left, right);
    case PM_OP_MIN:
    case PM_OP_MAX:
        return choose(operation == PM_OP_MIN, left, right);
    default:
        break;
    }
    if (!pm_expr_is_constant(right, &b))
        return nullptr;
    if ((operation == PM_OP_SHIFT_LEFT || operation == PM_OP_SHIFT_RIGHT) && b >= 0 && b < 62)
        return pm_expr_with(builder,
                            operation == PM_OP_SHIFT_LEFT ? PM_OP_MULTIPLY : PM_OP_FLOOR_DIVIDE,
                            left, INT64_C(1) << b);
    if (!pm_expr_is_constant(left, &a))
        return nullptr;
    return pm_expr_integer(builder, pm_operation_value(operation, a, b));
}

const struct pm_expr *pm_expr_apply(struct pm_builder *builder, enum pm_operation operation,
                                    const struct pm_expr *left, const struct pm_expr *right)
{
    bool is_static = left->is_static && (!right || right->is_static);
    const struct pm_expr *simple = is_static ? simplify(builder, operation, left, right) : nullptr;
    if (simple)
        return simple;
    return pm_expr_new(builder,
                       (struct pm_expr){ operation, type_of(operation, left, right), right ? 2 : 1,
                                         .operands = { left, right }, .where = left->where });
}

const struct pm_expr *pm_expr_with(struct pm_builder *builder, enum pm_operation operation,
                                   const struct pm_expr *left, int64_t right)
{
    return pm_expr_apply(builder, operation, left, pm_expr_integer(builder, right));
}

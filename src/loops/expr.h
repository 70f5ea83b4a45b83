/* Making and comparing expressions. They are never changed once made, so trees share them.
 * `affine`, `access` and `indices` are left out until the nest is bound. */
#pragma once

#include "loops/polynomial.h"

/* How C writes an operation; a higher precedence binds more tightly. */
struct pm_operator {
    const char *text;
    unsigned count, precedence;
};

/* `text` is nullptr for what is no operator. */
struct pm_operator pm_operator_of(enum pm_operation operation);

/* A copy of `expr`, with `is_static` and `size` set from its operands. */
const struct pm_expr *pm_expr_new(struct pm_builder *builder, struct pm_expr expr);

const struct pm_expr *pm_expr_integer(struct pm_builder *builder, int64_t value);
const struct pm_expr *pm_expr_term(struct pm_builder *builder, struct pm_term term,
                                   enum pm_type type);
const struct pm_expr *pm_expr_index(struct pm_builder *builder, const struct pm_loop *loop);

/* `right` is nullptr for a unary operation. Static integers are simplified: affine parts are
 * folded, and sums and multiples move inside min, max and floor. */
const struct pm_expr *pm_expr_apply(struct pm_builder *builder, enum pm_operation operation,
                                    const struct pm_expr *left, const struct pm_expr *right);

/* The same with an integer on the right. */
const struct pm_expr *pm_expr_with(struct pm_builder *builder, enum pm_operation operation,
                                   const struct pm_expr *left, int64_t right);

/* The index `id` becomes `value`, which is affine; variable v becomes `variables[v]`, if given. */
struct pm_substitution {
    unsigned id;
    const struct pm_expr *value;
    const unsigned *variables;
};

const struct pm_expr *pm_expr_substitute(struct pm_builder *builder, const struct pm_expr *expr,
                                         struct pm_substitution substitution);

bool pm_expr_is_constant(const struct pm_expr *expr, int64_t *value);
bool pm_expr_equal(const struct pm_expr *a, const struct pm_expr *b);

/* Does the index `id` occur in it? The variable? `expr` may be nullptr. */
bool pm_expr_has_index(const struct pm_expr *expr, unsigned id);
bool pm_expr_has_variable(const struct pm_expr *expr, unsigned variable);

bool pm_expr_has_indices(const struct pm_expr *expr);

/* The value of a static expression without indices, at the nest's sizes. */
int64_t pm_expr_size(struct pm_builder *builder, const struct pm_expr *expr);

/* Bit s: the size symbol s occurs in it. */
uint32_t pm_expr_symbols(const struct pm_expr *expr);

/* Is it static, and linear in the indices but for divisions by sizes? isl can take such. */
bool pm_expr_is_linear(const struct pm_expr *expr);

static inline bool pm_expr_is_reference(const struct pm_expr *expr)
{
    return expr->operation == PM_OP_SCALAR || expr->operation == PM_OP_ELEMENT;
}

static inline bool pm_operation_gives_truth(enum pm_operation operation)
{
    return operation == PM_OP_NOT || (operation >= PM_OP_LESS && operation <= PM_OP_OR);
}

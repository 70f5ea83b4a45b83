/* Loop bounds and guards as linear inequalities. */
#include "loops/predict/sample.h"
#include "loops/predict/shadow.h"

enum { MOST_LIMITS = 8 };

/* Affine forms, each of which an expression never exceeds. */
struct limits {
    const int64_t *usual; /* indices at which to choose a side of what is not convex; or nullptr */
    unsigned count;
    struct pm_inequality forms[MOST_LIMITS];
};

static void add_limit(struct limits *limits, struct pm_inequality form)
{
    if (limits->count < MOST_LIMITS)
        limits->forms[limits->count++] = form;
}

static double constant_of(const struct pm_expr *expr)
{
    const int64_t none[PM_MAX_DEPTH] = {};
    return (double)pm_expr_value(expr, none);
}

static void find_limits(const struct pm_expr *expr, double factor, struct pm_inequality base,
                        struct limits *limits);

static void find_sum_limits(const struct pm_expr *expr, double factor, double second_factor,
                            struct pm_inequality base, struct limits *limits)
{
    struct limits first = { .usual = limits->usual };
    find_limits(expr->operands[0], factor, base, &first);
    for (unsigned i = 0; i < first.count; i++)
        find_limits(expr->operands[1], second_factor, first.forms[i], limits);
}

static void find_extreme_limits(const struct pm_expr *expr, double factor,
                                struct pm_inequality base, struct limits *limits)
{
    const struct pm_expr *const *operands = expr->operands;
    if (expr->operation == (factor > 0 ? PM_OP_MIN : PM_OP_MAX)) {
        for (unsigned i = 0; i < expr->count; i++)
            find_limits(operands[i], factor, base, limits);
    } else if (limits->usual) {
        bool first =
            pm_expr_value(operands[0], limits->usual) == pm_expr_value(expr, limits->usual);
        find_limits(operands[first ? 0 : 1], factor, base, limits);
    }
}

/* Adds limits of `base` + `factor` * `expr`. */
static void find_limits(const struct pm_expr *expr, double factor, struct pm_inequality base,
                        struct limits *limits)
{
    const struct pm_expr *const *operands = expr->operands;
    enum pm_operation operation = expr->operation;
    if (expr->indices == 0) {
        base.factors[PM_TERM_ONE] += factor * constant_of(expr);
        add_limit(limits, base);
    } else if (operation == PM_OP_AFFINE) {
        for (unsigned depth = 0; depth < PM_MAX_DEPTH; depth++)
            base.factors[depth] += factor * (double)expr->affine->index[depth];
        base.factors[PM_TERM_ONE] += factor * (double)expr->affine->constant;
        add_limit(limits, base);
    } else if (operation == PM_OP_MIN || operation == PM_OP_MAX) {
        find_extreme_limits(expr, factor, base, limits);
    } else if (operation == PM_OP_ADD || operation == PM_OP_SUBTRACT) {
        find_sum_limits(expr, factor, operation == PM_OP_ADD ? factor : -factor, base, limits);
    } else if (operation == PM_OP_NEGATE || operation == PM_OP_CAST) {
        find_limits(operands[0], operation == PM_OP_CAST ? factor : -factor, base, limits);
    } else if (operation == PM_OP_MULTIPLY && !(operands[0]->indices && operands[1]->indices)) {
        unsigned moving = operands[0]->indices ? 0 : 1;
        find_limits(operands[moving], factor * constant_of(operands[1 - moving]), base, limits);
    } else if ((operation == PM_OP_FLOOR_DIVIDE || operation == PM_OP_DIVIDE) &&
               operands[1]->indices == 0 && constant_of(operands[1]) > 0) {
        double divisor = constant_of(operands[1]);
        if (factor < 0)
            base.factors[PM_TERM_ONE] -= factor * (divisor - 1) / divisor;
        find_limits(operands[0], factor / divisor, base, limits);
    }
}

static void add_limits(struct pm_system *system, const struct limits *limits)
{
    for (unsigned i = 0; i < limits->count; i++)
        pm_system_add(system, limits->forms[i]);
}

/* `sign` is 1 for an upper bound and -1 for a lower one. */
static void add_bound(struct pm_system *system, const struct pm_piece *loop,
                      const struct pm_expr *bound, double sign)
{
    struct pm_inequality base = {};
    int64_t middle[PM_MAX_DEPTH] = {};
    pm_sample_middle(loop->parent, middle);
    struct limits limits = { .usual = middle };
    base.factors[loop->item->depth] = -sign;
    find_limits(bound, sign, base, &limits);
    if (limits.count == 0) {
        base.factors[PM_TERM_ONE] = sign > 0 ? loop->range.most : -loop->range.least;
        add_limit(&limits, base);
    }
    add_limits(system, &limits);
}

/* `sign` * (the first operand - the second) >= `margin`. */
static void add_comparison(struct pm_system *system, const struct pm_expr *comparison, double sign,
                           double margin)
{
    struct limits limits = {};
    struct pm_inequality base = { .factors[PM_TERM_ONE] = -margin };
    find_sum_limits(comparison, sign, -sign, base, &limits);
    add_limits(system, &limits);
}

static void add_condition(struct pm_system *system, const struct pm_expr *condition, bool holds)
{
    enum pm_operation operation = condition->operation;
    if (condition->indices == 0) {
        if ((constant_of(condition) != 0) != holds)
            pm_system_add(system, (struct pm_inequality){ .factors[PM_TERM_ONE] = -1 });
    } else if (operation == PM_OP_NOT) {
        add_condition(system, condition->operands[0], !holds);
    } else if (operation == (holds ? PM_OP_AND : PM_OP_OR)) {
        add_condition(system, condition->operands[0], holds);
        add_condition(system, condition->operands[1], holds);
    } else if (operation == (holds ? PM_OP_EQUAL : PM_OP_NOT_EQUAL)) {
        add_comparison(system, condition, 1, 0);
        add_comparison(system, condition, -1, 0);
    } else if (operation >= PM_OP_LESS && operation <= PM_OP_GREATER_EQUAL) {
        bool greater = operation >= PM_OP_GREATER;
        bool strict = operation == PM_OP_LESS || operation == PM_OP_GREATER;
        add_comparison(system, condition, greater == holds ? 1 : -1, strict == holds);
    }
}

static void add_guards(struct pm_system *system, const struct pm_item *item)
{
    for (; item->parent && item->parent->kind == PM_ITEM_GUARD; item = item->parent)
        if (item->parent->condition->is_static)
            add_condition(system, item->parent->condition, !item->in_otherwise);
}

void pm_system_add_domain(struct pm_system *system, const struct pm_piece *block, unsigned level)
{
    add_guards(system, block->item);
    for (const struct pm_piece *piece = block->parent; piece->level > level;
         piece = piece->parent) {
        const struct pm_loop *loop = &piece->item->loop;
        add_bound(system, piece, loop->first, loop->step > 0 ? -1 : 1);
        add_bound(system, piece, loop->last, loop->step > 0 ? 1 : -1);
        add_guards(system, piece->item);
    }
}

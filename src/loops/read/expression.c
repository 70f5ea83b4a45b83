#include "base/quantity.h"
#include "loops/read/reader.h"

#include <errno.h>
#include <stdlib.h>

enum pm_operation pm_operation_named(const char *text, unsigned count)
{
    for (enum pm_operation operation = PM_OP_NEGATE; operation <= PM_OP_SHIFT_RIGHT; operation++)
        if (pm_operator_of(operation).count == count &&
            strcmp(pm_operator_of(operation).text, text) == 0)
            return operation;
    return PM_OP_NUMBER;
}

const struct pm_expr *pm_read_widen(struct pm_reader *reader, const struct pm_expr *expr,
                                    enum pm_type type)
{
    if (type != PM_LONG)
        return expr;
    struct pm_expr copy = *expr;
    copy.type = PM_LONG;
    for (unsigned i = 0; i < expr->count; i++)
        copy.operands[i] = pm_read_widen(reader, expr->operands[i], type);
    return pm_expr_new(reader->builder, copy);
}

static const struct pm_expr *read_number(struct pm_reader *reader, const struct pm_syntax *node)
{
    char *suffix;
    errno = 0;
    bool binary = strncasecmp(node->text, "0b", 2) == 0 && node->text[2];
    unsigned long long whole = strtoull(node->text + (binary ? 2 : 0), &suffix, binary ? 2 : 0);
    struct pm_expr number = { PM_OP_NUMBER, whole > UINT32_MAX ? PM_LONG : PM_INT,
                              .number = (double)whole, .text = node->text, .where = node->where };
    if (!errno && strspn(suffix, "uUlL") == strlen(suffix) && strlen(suffix) <= 3) {
        number.type = strpbrk(suffix, "lL") ? PM_LONG : number.type;
        /* In a value, a suffix or a large number decides the type of the arithmetic. */
        if (whole <= (reader->deciding ? UINT64_C(1) << 62
                      : *suffix        ? 0
                                       : INT32_MAX) &&
            (reader->deciding || !*suffix))
            return pm_read_widen(reader, pm_expr_integer(reader->builder, (int64_t)whole),
                                 number.type);
        return pm_expr_new(reader->builder, number);
    }
    const char *rest;
    number.number = pm_number_read(node->text, &rest);
    if (!strpbrk(node->text, ".eE") || (*rest && !pm_word_among(rest, "f F")))
        pm_refuse(reader->builder, node->where,
                  "'%.40s' is not an integer, or a decimal float or double", node->text);
    number.type = *rest ? PM_FLOAT : PM_DOUBLE;
    return pm_expr_new(reader->builder, number);
}

static const struct pm_expr *read_cast(struct pm_reader *reader, const struct pm_syntax *node)
{
    const struct pm_syntax *type = node->parts[0];
    struct pm_shape shape = pm_shape_of(reader->scope, type->parts[0], type->parts[1]);
    if (shape.flaw || shape.rank)
        pm_refuse(reader->builder, node->where, "a cast must be to float, double or an integer");
    const struct pm_expr *operand = pm_read_value(reader, node->parts[1]);
    if (reader->deciding && operand->is_static && shape.type >= PM_INT && shape.type <= PM_LONG)
        return pm_read_widen(reader, operand, shape.type);
    return pm_expr_new(reader->builder, (struct pm_expr){ PM_OP_CAST,
                                                          shape.type,
                                                          1,
                                                          { operand },
                                                          .text = shape.type_name,
                                                          .where = node->where });
}

const struct pm_expr *pm_read_choice(struct pm_reader *reader, const struct pm_expr *condition,
                                     const struct pm_expr *yes, const struct pm_expr *no)
{
    enum pm_operation test = condition->operation;
    if (test >= PM_OP_LESS && test <= PM_OP_GREATER_EQUAL) {
        const struct pm_expr *left = condition->operands[0], *right = condition->operands[1];
        bool takes_left = pm_expr_equal(left, yes) && pm_expr_equal(right, no);
        if (takes_left || (pm_expr_equal(left, no) && pm_expr_equal(right, yes)))
            return pm_expr_apply(reader->builder,
                                 takes_left == (test <= PM_OP_LESS_EQUAL) ? PM_OP_MIN : PM_OP_MAX,
                                 yes, no);
    }
    enum pm_type type = yes->type > no->type ? yes->type : no->type;
    return pm_expr_new(reader->builder, (struct pm_expr){ PM_OP_SELECT,
                                                          type > PM_INT ? type : PM_INT,
                                                          3,
                                                          { condition, yes, no },
                                                          .where = condition->where });
}

/* Names and numbers, added or divided: without a difference or a product, nothing wraps around. */
static bool is_plain(const struct pm_syntax *node)
{
    if (node->kind == PM_SYNTAX_BINARY)
        return pm_word_among(node->text, "+ / %") && is_plain(node->parts[0]) &&
               is_plain(node->parts[1]);
    return node->kind == PM_SYNTAX_NAME || node->kind == PM_SYNTAX_NUMBER;
}

/* A side of a comparison, read as `side` already, without casts of its names if it needs none. */
static const struct pm_expr *read_side(struct pm_reader *reader, const struct pm_syntax *node,
                                       const struct pm_expr *side)
{
    if (side->is_static || !is_plain(node))
        return side;
    reader->comparing = true;
    side = pm_read_value(reader, node);
    reader->comparing = false;
    return side;
}

static const struct pm_expr *read_operation(struct pm_reader *reader, const struct pm_syntax *node)
{
    enum pm_operation operation = pm_operation_named(node->text, node->parts[1] ? 2 : 1);
    if (operation == PM_OP_NUMBER)
        pm_refuse(reader->builder, node->where, "'%s' is not supported inside an expression",
                  node->text);
    const struct pm_expr *left = pm_read_value(reader, node->parts[0]);
    const struct pm_expr *right = node->parts[1] ? pm_read_value(reader, node->parts[1]) : nullptr;
    if (right && operation >= PM_OP_LESS && operation <= PM_OP_NOT_EQUAL) {
        const struct pm_expr *a = read_side(reader, node->parts[0], left);
        const struct pm_expr *b = read_side(reader, node->parts[1], right);
        if (a->is_static && b->is_static)
            return pm_expr_apply(reader->builder, operation, a, b);
    }
    bool divides = operation == PM_OP_DIVIDE || operation == PM_OP_REMAINDER;
    int64_t divisor;
    if (divides && right && left->type <= PM_LONG && pm_expr_is_constant(right, &divisor) &&
        divisor == 0)
        pm_refuse(reader->builder, node->where, "this divides by zero");
    const struct pm_expr *result = pm_expr_apply(reader->builder, operation, left, right);
    if (result->type > PM_LONG && (operation == PM_OP_REMAINDER || operation == PM_OP_COMPLEMENT ||
                                   operation >= PM_OP_BIT_AND))
        pm_refuse(reader->builder, node->where, "'%s' takes integers", node->text);
    return result;
}

const struct pm_expr *pm_read_value(struct pm_reader *reader, const struct pm_syntax *node)
{
    switch (node->kind) {
    case PM_SYNTAX_NUMBER:
        return read_number(reader, node);
    case PM_SYNTAX_NAME:
        return pm_read_name(reader, node);
    case PM_SYNTAX_SUBSCRIPT:
        return pm_read_element(reader, node);
    case PM_SYNTAX_CAST:
        return read_cast(reader, node);
    case PM_SYNTAX_CALL:
        return pm_read_call(reader, node);
    case PM_SYNTAX_UNARY:
        return node->text[0] == '*' ? pm_read_element(reader, node) : read_operation(reader, node);
    case PM_SYNTAX_BINARY:
        return read_operation(reader, node);
    case PM_SYNTAX_SELECT: {
        const struct pm_expr *condition = pm_read_value(reader, node->parts[0]);
        const struct pm_expr *yes = pm_read_value(reader, node->parts[1]);
        return pm_read_choice(reader, condition, yes, pm_read_value(reader, node->parts[2]));
    }
    case PM_SYNTAX_ASSIGN:
        pm_refuse(reader->builder, node->where,
                  "'%s' inside an expression is not supported; make it a statement of its own",
                  node->text);
    default:
        pm_refuse(reader->builder, node->where, "%s not supported",
                  node->kind == PM_SYNTAX_STRING      ? "strings and characters are"
                  : pm_word_among(node->text, ". ->") ? "members of structures are"
                  : node->text[0] == '{'              ? "a list in braces is"
                                                      : "sizeof is");
    }
}

/* The part that keeps `expr` from being static. */
static const struct pm_expr *find_data(const struct pm_expr *expr)
{
    for (unsigned i = 0; i < expr->count && !pm_expr_is_reference(expr); i++)
        if (!expr->operands[i]->is_static)
            return find_data(expr->operands[i]);
    return expr;
}

const struct pm_expr *pm_read_static(struct pm_reader *reader, const struct pm_syntax *node,
                                     const char *role)
{
    const char *outer = reader->deciding;
    reader->deciding = role;
    const struct pm_expr *expr = pm_read_value(reader, node), *data = find_data(expr);
    reader->deciding = outer;
    if (expr->is_static)
        return expr;
    if (pm_expr_is_reference(data))
        pm_refuse(reader->builder, data->where,
                  "indirect %s: it depends on the %s '%s'; only loop indices, integer sizes and "
                  "constants may decide it",
                  role, data->count ? "contents of" : "variable",
                  reader->builder->nest->variables[data->variable].name);
    pm_refuse(reader->builder, pm_syntax_start(node),
              "this %s is not an integer made of loop indices, sizes and constants", role);
}

const struct pm_expr *pm_read_size(struct pm_reader *reader, const struct pm_syntax *node,
                                   const char *role)
{
    const struct pm_expr *size = pm_read_static(reader, node, role);
    if (pm_expr_has_indices(size))
        pm_refuse(reader->builder, pm_syntax_start(node),
                  "this %s must not depend on a loop's index", role);
    return size;
}

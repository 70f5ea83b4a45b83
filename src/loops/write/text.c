#include "loops/write/text.h"

#include "loops/bind.h"
#include "loops/program.h"

#include <stdlib.h>
#include <string.h>

enum { CHOICE = 1, COMPARISON = 7, SUM = 10, PRODUCT = 11, UNARY = 12, ATOM = 13 };

struct text {
    const char *code;
    unsigned precedence;
};

struct place {
    struct pm_builder *builder;
    const struct pm_item *item;
};

static struct text spell(struct place place, const struct pm_expr *expr);

static const char *operand(struct place place, const struct pm_expr *expr, unsigned precedence)
{
    struct text text = spell(place, expr);
    return text.precedence >= precedence ? text.code : pm_format(place.builder, "(%s)", text.code);
}

static bool has_long_index(struct place place, const struct pm_term *term)
{
    return term->index &&
           pm_item_loop_at(place.item, pm_index_depth(place.item, term->index))->loop.type ==
               PM_LONG;
}

/* Without its sign. In a sum of `type` long, a product is one too, even of ints. */
static const char *write_term(struct place place, const struct pm_term *term, enum pm_type type)
{
    struct pm_builder *builder = place.builder;
    const char *code = llabs(term->factor) == 1 && (term->index || term->degree)
                           ? nullptr
                           : pm_format(builder, "%lld", llabs(term->factor));
    for (int i = term->index ? -1 : 0; i < (int)term->degree; i++) {
        const struct pm_symbol *symbol =
            i < 0 ? nullptr : &builder->nest->symbols[term->symbols[i]];
        const char *name =
            !symbol
                ? pm_item_loop_at(place.item, pm_index_depth(place.item, term->index))->loop.index
            : symbol->definition ? operand(place, symbol->definition, ATOM)
                                 : symbol->name;
        code = code ? pm_format(builder, "%s * %s", code, name) : name;
    }
    return type == PM_LONG && code && strchr(code, '*') && !has_long_index(place, term)
               ? pm_format(builder, "(long)%s", code)
               : code;
}

/* The term to write first: a positive one, if there is any. The constant is the last term. */
static size_t lead_of(const struct pm_polynomial *sum)
{
    for (size_t i = 0; i < sum->count; i++)
        if (sum->terms[i].factor > 0)
            return i;
    return sum->constant > 0 ? sum->count : 0;
}

/* Continues the sum `code`, or starts one if that is nullptr. */
static struct text write_sum(struct place place, const char *code, const struct pm_expr *expr)
{
    const struct pm_polynomial *sum = expr->polynomial;
    size_t count = sum->count + (sum->constant || (!sum->count && !code));
    size_t lead = code ? 0 : lead_of(sum);
    bool is_sum = code || count > 1;
    for (size_t n = 0; n < count; n++) {
        size_t i = n == 0 ? lead : n - (n <= lead);
        struct pm_term term =
            i < sum->count ? sum->terms[i] : (struct pm_term){ .factor = sum->constant };
        const char *signs[] = { code ? " + " : "", code ? " - " : "-" };
        code = pm_format(place.builder, "%s%s%s", code ? code : "", signs[term.factor < 0],
                         write_term(place, &term, expr->type));
    }
    if (is_sum || !code)
        return (struct text){ code, SUM };
    return (struct text){ code, strchr(code, '*') ? PRODUCT : code[0] == '-' ? UNARY : ATOM };
}

static struct text write_call(struct place place, const char *name, const struct pm_expr *expr)
{
    const char *code = name;
    for (unsigned i = 0; i < expr->count; i++)
        code = pm_format(place.builder, "%s%s%s", code, i ? ", " : "(",
                         spell(place, expr->operands[i]).code);
    return (struct text){ pm_format(place.builder, "%s)", code), ATOM };
}

static struct text write_reference(struct place place, const struct pm_expr *expr)
{
    const char *code = place.builder->nest->variables[expr->variable].name;
    for (unsigned i = 0; i < expr->count; i++)
        code = pm_format(place.builder, "%s[%s]", code, spell(place, expr->operands[i]).code);
    return (struct text){ code, ATOM };
}

static struct text write_operator(struct place place, const struct pm_expr *expr)
{
    struct pm_operator symbol = pm_operator_of(expr->operation);
    const struct pm_expr *left = expr->operands[0], *right = expr->operands[1];
    int64_t factor;
    if (expr->is_static && expr->operation == PM_OP_ADD && right->operation == PM_OP_AFFINE)
        return write_sum(place, operand(place, left, SUM), right);
    if (expr->is_static && expr->operation == PM_OP_MULTIPLY &&
        pm_expr_is_constant(right, &factor) && factor == -1)
        symbol = pm_operator_of(PM_OP_NEGATE);
    if (symbol.count == 1)
        return (struct text){
            pm_format(place.builder, "%s%s", symbol.text, operand(place, left, ATOM)), UNARY
        };
    if (expr->is_static && expr->type == PM_LONG &&
        (expr->operation == PM_OP_MULTIPLY || expr->operation == PM_OP_SHIFT_LEFT))
        return (struct text){ pm_format(place.builder, "(long)%s %s %s",
                                        operand(place, left, UNARY), symbol.text,
                                        operand(place, right, UNARY)),
                              symbol.precedence };
    /* Compilers ask for parentheses where these operators mix. */
    unsigned least = expr->operation >= PM_OP_BIT_AND ? PRODUCT
                     : expr->operation >= PM_OP_AND   ? COMPARISON
                     : expr->operation >= PM_OP_LESS  ? SUM
                                                      : symbol.precedence;
    bool chains = left->operation == expr->operation && expr->operation >= PM_OP_AND;
    return (struct text){
        pm_format(place.builder, "%s %s %s", operand(place, left, chains ? 0 : least), symbol.text,
                  operand(place, right, least > symbol.precedence ? least : least + 1)),
        symbol.precedence
    };
}

static struct text spell(struct place place, const struct pm_expr *expr)
{
    const struct pm_expr *const *operands = expr->operands;
    switch (expr->operation) {
    case PM_OP_NUMBER:
        return (struct text){ expr->text, ATOM };
    case PM_OP_AFFINE:
        return write_sum(place, nullptr, expr);
    case PM_OP_SCALAR:
    case PM_OP_ELEMENT:
        return write_reference(place, expr);
    case PM_OP_CALL:
        return write_call(place, expr->text, expr);
    case PM_OP_MIN:
        return write_call(place, expr->text ? expr->text : "min", expr);
    case PM_OP_MAX:
        return write_call(place, expr->text ? expr->text : "max", expr);
    case PM_OP_FLOOR_DIVIDE:
        return write_call(place, "floord", expr);
    case PM_OP_CAST:
        return (struct text){ pm_format(place.builder, "(%s)%s", expr->text,
                                        operand(place, operands[0], UNARY)),
                              UNARY };
    case PM_OP_SELECT:
        return (struct text){
            pm_format(place.builder, "%s ? %s : %s", operand(place, operands[0], CHOICE + 1),
                      operand(place, operands[1], CHOICE + 1), operand(place, operands[2], CHOICE)),
            CHOICE
        };
    default:
        return write_operator(place, expr);
    }
}

const char *pm_text_of(struct pm_builder *builder, const struct pm_item *item,
                       const struct pm_expr *expr)
{
    return spell((struct place){ builder, item }, expr).code;
}

const char *pm_text_within(struct pm_builder *builder, const struct pm_item *item,
                           const struct pm_expr *expr, enum pm_operation operation)
{
    return operand((struct place){ builder, item }, expr, pm_operator_of(operation).precedence);
}

const char *pm_text_of_statement(struct pm_builder *builder, const struct pm_item *item)
{
    const struct pm_statement *statement = &item->statement;
    const struct pm_expr *value = statement->value;
    return pm_format(builder, "%s %s= %s;", pm_text_of(builder, item, statement->target),
                     statement->compound ? pm_operator_of(value->operation).text : "",
                     pm_text_of(builder, item, statement->compound ? value->operands[1] : value));
}

/* Is `i < last + 1` the plainer way to say `i <= last`? */
static bool prefers_strict(const struct pm_expr *last)
{
    if (last->operation == PM_OP_MIN || last->operation == PM_OP_MAX)
        return prefers_strict(last->operands[0]) || prefers_strict(last->operands[1]);
    if (last->operation == PM_OP_ADD)
        return prefers_strict(last->operands[1]);
    return last->operation == PM_OP_AFFINE && last->polynomial->constant != 0;
}

const char *pm_text_of_header(struct pm_builder *builder, const struct pm_item *item)
{
    const struct pm_loop *loop = &item->loop;
    bool strict = loop->step > 0 && prefers_strict(loop->last);
    const struct pm_expr *limit = pm_expr_with(builder, PM_OP_ADD, loop->last, strict);
    const char *step =
        llabs(loop->step) == 1
            ? (loop->step > 0 ? "++" : "--")
            : pm_format(builder, " %c= %lld", loop->step > 0 ? '+' : '-', llabs(loop->step));
    return pm_format(builder, "%s = %s; %s %s %s; %s%s", loop->index,
                     pm_text_of(builder, item, loop->first), loop->index,
                     strict           ? "<"
                     : loop->step > 0 ? "<="
                                      : ">=",
                     pm_text_within(builder, item, limit, PM_OP_ADD), loop->index, step);
}

struct request {
    const struct pm_item *item;
    const struct pm_expr *expr;
    const char *code;
};

static void answer(struct pm_builder *builder, void *context)
{
    struct request *request = context;
    request->code = pm_text_of(builder, request->item, request->expr);
}

const char *pm_expr_text(const struct pm_nest *nest, const struct pm_item *item,
                         const struct pm_expr *expr, struct pm_arena *arena)
{
    struct pm_error ignored;
    struct pm_builder builder = { arena, &ignored, .nest = (struct pm_nest *)nest };
    struct request request = { item, expr, nullptr };
    pm_builder_run(&builder, answer, &request);
    return request.code;
}

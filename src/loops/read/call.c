/* Calls of math.h's functions, and of min and max. */
#include "loops/read/reader.h"

static const char *const math_functions[] = {
    [1] = "sqrt cbrt fabs exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh "
          "tanh asinh acosh atanh erf erfc tgamma floor ceil round trunc rint nearbyint",
    [2] = "pow atan2 hypot fmod remainder copysign fdim fmin fmax",
    [3] = "fma",
};

/* How many arguments it takes, or 0 if it is unknown. Sets the operation and any fixed type. */
static unsigned look_up(struct pm_builder *builder, struct pm_expr *call)
{
    const char *name = call->text;
    if (pm_word_among(name, "min max MIN MAX")) {
        call->operation = tolower((unsigned char)name[1]) == 'i' ? PM_OP_MIN : PM_OP_MAX;
        call->text = nullptr;
        return 2;
    }
    call->type = name[0] == 'a' ? PM_INT : PM_LONG;
    if (pm_word_among(name, "abs labs"))
        return 1;
    const char *stem = pm_format(builder, "%.*s", (int)strlen(name) - 1, name);
    for (unsigned count = 1; count < PM_COUNT(math_functions); count++) {
        call->type = pm_word_among(name, math_functions[count]) ? PM_DOUBLE : PM_FLOAT;
        if (call->type == PM_FLOAT &&
            (name[strlen(stem)] != 'f' || !pm_word_among(stem, math_functions[count])))
            continue;
        if (pm_word_among(name, "fmin fminf fmax fmaxf"))
            call->operation = name[2] == 'i' ? PM_OP_MIN : PM_OP_MAX;
        return count;
    }
    return 0;
}

bool pm_call_is_known(struct pm_builder *builder, const char *name)
{
    return look_up(builder, &(struct pm_expr){ .text = name }) > 0;
}

const struct pm_expr *pm_read_call(struct pm_reader *reader, const struct pm_syntax *call)
{
    const struct pm_syntax *name = call->parts[0], *argument = call->parts[1];
    struct pm_expr expr = { PM_OP_CALL, .text = name->text, .where = name->where };
    unsigned count = name->kind == PM_SYNTAX_NAME ? look_up(reader->builder, &expr) : 0;
    if (!count)
        pm_refuse(reader->builder, name->where,
                  "the call of '%s' is not supported: only math.h's functions, min and max are "
                  "known; make it a macro, or put #pragma scop and #pragma endscop around loops "
                  "without it",
                  name->text);
    for (; argument && expr.count < count; argument = argument->next)
        expr.operands[expr.count++] = pm_read_value(reader, argument);
    if (argument || expr.count < count)
        pm_refuse(reader->builder, name->where, "%s takes %u argument%s", name->text, count,
                  count == 1 ? "" : "s");
    return expr.text
               ? pm_expr_new(reader->builder, expr)
               : pm_expr_apply(reader->builder, expr.operation, expr.operands[0], expr.operands[1]);
}

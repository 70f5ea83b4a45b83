#include "base/name.h"
#include "syntax/step.h"
#include "syntax/tree.h"

#include <ctype.h>
#include <math.h>

enum { MOST_CHARACTERS = 10000 };

#define DESCRIBE(code, spellings, count, result) { spellings, count },
static const struct {
    const char *spellings;
    unsigned count;
} operations[] = { PM_FORMULA_OPERATIONS(DESCRIBE) };

struct compiler {
    struct pm_formula *formula;
    struct pm_formula_step *steps;
    const char **names;
    struct pm_error *error;
};

static bool compile(struct compiler *compiler, const struct pm_syntax *node, unsigned at);

static bool emit(struct compiler *compiler, struct pm_formula_step step)
{
    compiler->steps[compiler->formula->step_count++] = step;
    return true;
}

static bool compile_number(struct compiler *compiler, const struct pm_syntax *node, unsigned at)
{
    const char *unit;
    struct pm_quantity quantity = { pm_number_read(node->text, &unit), false };
    if (unit == node->text)
        return pm_fail(compiler->error, node->where, "%s is too large", node->text);
    bool known = !*unit;
    for (enum pm_unit kind = PM_UNIT_BYTES; !known && kind <= PM_UNIT_FLOPS; kind++) {
        known = pm_quantity_parse(node->text, kind, "", node->where, &quantity, compiler->error);
        if (known && !quantity.in_cycles)
            compiler->formula->units |= 1U << kind;
    }
    if (!known)
        return pm_fail(compiler->error, node->where,
                       "'%s' is no unit; to multiply, write * between the two",
                       unit + strspn(unit, " "));
    compiler->formula->in_cycles |= quantity.in_cycles;
    return emit(compiler,
                (struct pm_formula_step){ PM_STEP_NUMBER, at, .number = quantity.number });
}

static bool compile_name(struct compiler *compiler, const char *name, unsigned at)
{
    if (strcmp(name, "pi") == 0)
        return emit(compiler, (struct pm_formula_step){ PM_STEP_NUMBER, at, .number = M_PI });
    size_t slot = 0;
    while (slot < compiler->formula->name_count && strcmp(compiler->names[slot], name) != 0)
        slot++;
    if (slot == compiler->formula->name_count)
        compiler->names[compiler->formula->name_count++] = name;
    return emit(compiler, (struct pm_formula_step){ PM_STEP_SLOT, at, .slot = slot });
}

static bool refuse_operation(struct compiler *compiler, const struct pm_syntax *name)
{
    struct pm_nearest nearest = { .typed = name->text };
    for (size_t code = 0; code < PM_COUNT(operations); code++) {
        const char *spellings = operations[code].spellings;
        if (pm_word_among(name->text, spellings) && name->kind == PM_SYNTAX_NAME)
            return pm_fail(compiler->error, name->where, "%s takes %u argument%s", name->text,
                           operations[code].count, operations[code].count == 1 ? "" : "s");
        struct pm_label first = { {} };
        memcpy(first.text, spellings, strcspn(spellings, " "));
        if (isalpha((unsigned char)first.text[0]))
            pm_nearest_offer(&nearest, first.text);
    }
    if (name->kind == PM_SYNTAX_NAME)
        return pm_fail(compiler->error, name->where, "there is no function '%s'%s", name->text,
                       pm_nearest_hint(&nearest).text);
    return pm_fail(compiler->error, name->where, "'%s' has no meaning here%s", name->text,
                   strcmp(name->text, "=") == 0   ? "; to compare, write =="
                   : strcmp(name->text, ",") == 0 ? "; write decimals with a point"
                                                  : "");
}

/* Its `count` operands are on the stack from `at`. */
static bool emit_operation(struct compiler *compiler, const struct pm_syntax *name, unsigned count,
                           unsigned at)
{
    unsigned code = 0;
    while (code < PM_COUNT(operations) && (operations[code].count != count ||
                                           !pm_word_among(name->text, operations[code].spellings)))
        code++;
    if (code == PM_COUNT(operations))
        return refuse_operation(compiler, name);
    const struct pm_formula_step *last = &compiler->steps[compiler->formula->step_count - 1];
    if (code == PM_STEP_POWER && last->code == PM_STEP_NUMBER && last->number == 2) {
        compiler->formula->step_count--;
        code = PM_STEP_SQUARE;
    }
    return emit(compiler, (struct pm_formula_step){ .code = code, .at = at });
}

static bool compile_call(struct compiler *compiler, const struct pm_syntax *node, unsigned at)
{
    const struct pm_syntax *name = node->parts[0];
    if (name->kind != PM_SYNTAX_NAME)
        return pm_fail(compiler->error, node->where, "to multiply, write * before the '('");
    bool folds = pm_word_among(name->text, "min max");
    unsigned count = 0;
    for (const struct pm_syntax *argument = node->parts[1]; argument; argument = argument->next) {
        if (folds && count == 2 && emit_operation(compiler, name, count, at))
            count = 1;
        if (!compile(compiler, argument, at + count++))
            return false;
    }
    return emit_operation(compiler, name, count, at);
}

static bool is_ordering(const struct pm_syntax *node)
{
    return node->kind == PM_SYNTAX_BINARY && pm_word_among(node->text, "< <= > >=");
}

static bool compile(struct compiler *compiler, const struct pm_syntax *node, unsigned at)
{
    if (at >= PM_FORMULA_STACK)
        return pm_fail(compiler->error, node->where, "this is nested more than %d deep",
                       PM_FORMULA_STACK);
    if (node->kind == PM_SYNTAX_NUMBER)
        return compile_number(compiler, node, at);
    if (node->kind == PM_SYNTAX_NAME)
        return compile_name(compiler, node->text, at);
    if (node->kind == PM_SYNTAX_CALL)
        return compile_call(compiler, node, at);
    if (is_ordering(node) && is_ordering(node->parts[0]))
        return pm_fail(compiler->error, node->where, "for a < b < c, write a < b && b < c");
    unsigned count = 0;
    for (; count < 3 && node->parts[count]; count++)
        if (!compile(compiler, node->parts[count], at + count))
            return false;
    return emit_operation(compiler, node, count, at);
}

static bool translate(const char *text, struct pm_arena *arena, struct pm_formula *formula,
                      struct pm_error *error)
{
    struct pm_parse parse = { .goal = PM_GOAL_EXPRESSION };
    struct pm_syntax *tree;
    size_t length = strlen(text);
    if (length > MOST_CHARACTERS)
        return pm_fail(error, PM_NOWHERE, "it has more than %d characters", MOST_CHARACTERS);
    if (!pm_tokens_scan((struct pm_text){ text, length }, PM_DIALECT_FORMULA, PM_NOWHERE, arena,
                        &parse.tokens, error) ||
        !pm_syntax_parse(parse, arena, &tree, error))
        return false;
    struct compiler compiler = { formula,
                                 pm_arena_alloc(arena, parse.tokens.count, sizeof *compiler.steps),
                                 pm_arena_alloc(arena, parse.tokens.count, sizeof *compiler.names),
                                 error };
    *formula = (struct pm_formula){ pm_arena_copy(arena, text, length), .names = compiler.names,
                                    .steps = compiler.steps };
    if (!compiler.steps || !compiler.names || !formula->text)
        return pm_fail_memory(error);
    return compile(&compiler, tree, 0);
}

bool pm_formula_compile(const char *text, const char *what, struct pm_place where,
                        struct pm_arena *arena, struct pm_formula *formula, struct pm_error *error)
{
    struct pm_error cause;
    return translate(text, arena, formula, &cause) ||
           pm_fail(error, where, "%s '%.80s%s': %s", what, text, strlen(text) > 80 ? "..." : "",
                   cause.message);
}

/* The parts of the reader, which turns syntax into items. Whatever is outside the subset is refused
 * at its place. */
#pragma once

#include "loops/item.h"
#include "loops/read/preprocess.h"
#include "loops/read/shape.h"

enum { PM_MAX_SIZE_DEPTH = 32 };

/* How the nest uses a name, in whatever scope. */
struct pm_usage {
    const char *name;
    bool assigned;
    bool decides; /* a bound, a subscript or an extent depends on it */
};

struct pm_reader {
    struct pm_builder *builder;
    struct pm_macros macros;
    struct pm_declaration *scope;
    size_t usage_count;
    struct pm_usage *usages;
    const struct pm_declaration *sources[PM_MAX_VARIABLES]; /* of each variable */
    const char *deciding; /* "subscript", "bound", ...: an integer of indices and sizes is due */
    unsigned statement_count, region_count, depth, size_depth;
    unsigned region;                        /* the `omp parallel` around, or 0 */
    const struct pm_expr *region_condition; /* of its `if` clause, or nullptr */
    bool comparing; /* a side of a comparison, which does not wrap around, is being read */
    bool is_shared; /* inside a loop that threads share */
};

/* usage.c */
void pm_usages_collect(struct pm_reader *reader, const struct pm_syntax *nest);
struct pm_usage pm_usage_of(const struct pm_reader *reader, const char *name);

/* Forgets the values of the integers that `node` assigns. */
void pm_values_forget(struct pm_reader *reader, const struct pm_syntax *node);

/* name.c: a name as an index, a size or a scalar; and the variable that it stands for. */
const struct pm_expr *pm_read_name(struct pm_reader *reader, const struct pm_syntax *name);
unsigned pm_read_variable(struct pm_reader *reader, const struct pm_syntax *name);

/* Is it an integer that the reader follows by its value, and that is no variable of the nest? */
bool pm_name_is_followed(const struct pm_reader *reader, struct pm_declaration *declaration);

/* size.c: the symbol, which is added unless the nest has it. */
const struct pm_expr *pm_size_add(struct pm_reader *reader, struct pm_symbol symbol,
                                  enum pm_type type);

/* An integer from outside the nest is a size, or another name for an expression of sizes. */
const struct pm_expr *pm_size_read(struct pm_reader *reader, const struct pm_syntax *name,
                                   struct pm_declaration *declaration);

/* pm_read_size, where `scope` is visible. */
const struct pm_expr *pm_read_size_in(struct pm_reader *reader, const struct pm_syntax *node,
                                      struct pm_declaration *scope, const char *role);

/* expression.c: any value; and an integer that indices and sizes decide, for a `role`. */
const struct pm_expr *pm_read_value(struct pm_reader *reader, const struct pm_syntax *node);
const struct pm_expr *pm_read_static(struct pm_reader *reader, const struct pm_syntax *node,
                                     const char *role);

/* The static `expr` as a `type`: if that is PM_LONG, so is all its arithmetic. */
const struct pm_expr *pm_read_widen(struct pm_reader *reader, const struct pm_expr *expr,
                                    enum pm_type type);

/* pm_read_static, and it may not depend on an index. */
const struct pm_expr *pm_read_size(struct pm_reader *reader, const struct pm_syntax *node,
                                   const char *role);

/* `condition ? yes : no`, as a min or max if it is one. */
const struct pm_expr *pm_read_choice(struct pm_reader *reader, const struct pm_expr *condition,
                                     const struct pm_expr *yes, const struct pm_expr *no);

/* PM_OP_NUMBER if `text` is no operator of `count` operands. */
enum pm_operation pm_operation_named(const char *text, unsigned count);

/* element.c */
const struct pm_expr *pm_read_element(struct pm_reader *reader, const struct pm_syntax *node);

/* Sets the pointer's `row` if it stays at one place in an array, as `p = a + i * N` does. */
void pm_read_row(struct pm_reader *reader, struct pm_declaration *pointer);

/* signature.c: the function's parameters as text, if the nest is all of it and needs no more. */
const char *pm_read_signature(struct pm_reader *reader, struct pm_tokens tokens,
                              struct pm_region region);

/* call.c */
bool pm_call_is_known(struct pm_builder *builder, const char *name);
const struct pm_expr *pm_read_call(struct pm_reader *reader, const struct pm_syntax *call);

/* statement.c, loop.c, openmp.c: each gives a list, which may be empty. */
struct pm_item *pm_read_statement(struct pm_reader *reader, const struct pm_syntax *node);
struct pm_item *pm_read_loop(struct pm_reader *reader, const struct pm_syntax *node);
struct pm_item *pm_read_pragma(struct pm_reader *reader, const struct pm_syntax *node);

/* swap.c: if a swap of two arrays starts at `*node`, moves `*node` to its last statement. */
struct pm_item *pm_read_swap(struct pm_reader *reader, const struct pm_syntax **node);

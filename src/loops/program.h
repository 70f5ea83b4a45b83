/* From C source to a nest and back. Only pm_program_load changes the workload; the rest may run
 * on several threads at once. docs/loops.md has the C subset and the transformations. */
#pragma once

#include "loops/nest.h"
#include "workload/kind.h"

/* The body of the kind's `load`. Preprocesses and reads the source, and sets `program` and
 * `fields`: the kind's own `fields`, at the same indices (one that a size symbol hides is renamed
 * model.NAME), then `reassociate`, `schedule` and `chunk`, then the size symbols and the
 * transformations' symbols. */
bool pm_program_load(struct pm_workload *workload, struct pm_source *source,
                     const struct pm_field *fields, unsigned field_count, struct pm_arena *arena,
                     struct pm_error *error);

/* The nest at the workload's sizes, after its transformations. A size with no value is named; an
 * illegal transformation fails with PM_CHECK_FAILED and the dependence that it would break. */
bool pm_nest_build(const struct pm_workload *workload, struct pm_arena *arena, struct pm_nest *nest,
                   struct pm_error *error);

/* The same, but sizes may lack a value where the nest is affine without one. Then only the
 * analysis and the C are meaningful, and the numbers in the tree are not. */
bool pm_nest_build_symbolic(const struct pm_workload *workload, struct pm_arena *arena,
                            struct pm_nest *nest, struct pm_error *error);

/* Fills in what each loop carries. With `innermost_only`, which is quicker, skips the others. */
bool pm_nest_analyse(struct pm_nest *nest, bool innermost_only, struct pm_arena *arena,
                     struct pm_error *error);

/* A C file with one function, `void NAME(...)`. Sizes that have a value are macros. The parameters
 * are the sizes that have none, as long, and then the variables in order: an array as a restrict
 * pointer to its first row; a scalar that is only read by value, and one that is written by
 * pointer; a temporary not at all. A nullptr `name` is for the user: the function is then their
 * own, with their parameters, if it can be; otherwise its name differs from theirs. With a `name`,
 * the bodies of OpenMP loops are static functions before it. */
bool pm_nest_write(const struct pm_nest *nest, const char *name, struct pm_arena *arena,
                   const char **text, struct pm_error *error);

/* An expression as C, such as "a[i - 1][j]"; `item` is where it stands. nullptr without memory. */
const char *pm_expr_text(const struct pm_nest *nest, const struct pm_item *item,
                         const struct pm_expr *expr, struct pm_arena *arena);

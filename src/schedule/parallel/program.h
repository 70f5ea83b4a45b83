/* What a parallel loop has read and compiled: the `program` of its workload. */
#pragma once

#include "schedule/parallel/parameters.h"
#include "schedule/parallel/parts.h"
#include "syntax/formula.h"

enum { PM_MAX_COST_NAMES = 48, PM_MAX_COST_ROWS = 10000000 };
#define PM_MAX_COST 1e18 /* of one iteration, in any unit */

/* A formula in the index, in which the names of units stand as factors. */
struct pm_cost_formula {
    struct pm_formula formula;
    struct pm_formula doubled; /* if numbers carry the unit: the same, with each of those doubled */
    size_t index_slot;
    bool has_units; /* without any, the whole value counts in the one part that is used */
    struct {
        const struct pm_part_unit *unit; /* nullptr: the index, or a parameter */
        unsigned parameter;
    } slots[PM_MAX_COST_NAMES];
};

/* A row for each iteration, with a number for each part that is used. */
struct pm_cost_table {
    size_t rows, width;
    const double *numbers;
    const char *machine; /* from the column of that name, or nullptr */
};

enum pm_cost_source { PM_FROM_TRIAL_DIVISION, PM_FROM_FORMULA, PM_FROM_TABLE };

struct pm_parallel_program {
    bool factorization; /* the model's routine, unless costs are given */
    enum pm_cost_source source;
    unsigned parts; /* the set that a formula or a table uses */
    struct pm_cost_formula formula;
    struct pm_cost_table table;
    const struct pm_machine *measured_on; /* nullptr: the host that is predicted */
};

/* Is this one of a formula's names that needs no parameter of its own? */
bool pm_cost_formula_knows(const char *name);

/* These set `formula` or `table`, and `parts`. */
bool pm_cost_formula_compile(const struct pm_workload *workload, struct pm_arena *arena,
                             struct pm_parallel_program *program, struct pm_error *error);
bool pm_cost_table_read(const char *path, struct pm_arena *arena,
                        struct pm_parallel_program *program, struct pm_error *error);

/* The counts of one part for `count` iterations from `first`. A negative one is an error. */
bool pm_cost_formula_values(const struct pm_workload *workload, enum pm_part part, uint64_t first,
                            size_t count, double *values, struct pm_error *error);

/* Is the formula a sum of terms with one unit each? Tries a few iterations of `count`. */
bool pm_cost_formula_check(const struct pm_workload *workload, uint64_t count,
                           struct pm_error *error);

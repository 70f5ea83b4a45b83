/* A loop nest as a plain tree, with its sizes bound and its transformations applied. The tree is
 * literal: walking it in order, loop by loop, is the order of execution. loops/program.h makes
 * one. All of it lives in the caller's arena or as long as the workload. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

enum { PM_MAX_DEPTH = 16, PM_MAX_RANK = 6, PM_MAX_SYMBOLS = 24, PM_MAX_VARIABLES = 256 };

/* In order of C's conversions: an operation has the later of its operands' types. */
enum pm_type { PM_CHAR, PM_SHORT, PM_INT, PM_LONG, PM_FLOAT, PM_DOUBLE };

/* constant + the sum of index[d] * (the index of the enclosing loop at depth d). */
struct pm_affine {
    int64_t constant;
    int64_t index[PM_MAX_DEPTH];
};

/* A size symbol, such as N. */
struct pm_symbol {
    const char *name;
    struct pm_place where; /* its first use */
    bool known;
    int64_t value;
    bool is_parameter; /* of the function */
    bool multiplies;   /* an index or another size, so that the analysis needs its value */
    const struct pm_expr *definition; /* of a part such as N / 2, which is no size of its own */
    bool fixed;                       /* the tree holds for this value alone */
};

/* An array, or with rank 0 a scalar. Distinct arrays do not overlap. */
struct pm_variable {
    const char *name;
    enum pm_type type;
    const char *type_name; /* as C spells it: "double", "unsigned char" */
    unsigned element_bytes, rank;
    int64_t extents[PM_MAX_RANK]; /* row-major; a pointer's first is what the nest reaches */
    int64_t bytes;
    const struct pm_expr
        *declared[PM_MAX_RANK]; /* the extents as written; nullptr for a pointer's */
    bool read, written, swapped;
    bool temporary; /* a scalar whose last value is no part of the result */
    const struct pm_expr
        *initial; /* of a scalar, if its declaration gives a constant; or nullptr */
};

struct pm_element_access {
    unsigned variable;
    bool write;
    bool conditional; /* in an arm of ?:, or after && or || */
    struct pm_affine subscripts[PM_MAX_RANK];
    struct pm_affine offset; /* in elements from the start of the array */
    const struct pm_expr *expr;
};

enum pm_operation {
    PM_OP_NUMBER,  /* `number`, spelled `text` */
    PM_OP_AFFINE,  /* an integer made of indices and sizes: `affine` */
    PM_OP_SCALAR,  /* `variable` */
    PM_OP_ELEMENT, /* `variable`, `access`; the operands are the subscripts */
    PM_OP_CALL,    /* a function of math.h, named `text`: "sqrt", "expf", "fabs", "pow" */
    PM_OP_CAST,    /* to `type`, spelled `text`. Implicit conversions have no node. */
    PM_OP_SELECT,  /* ?: */
    PM_OP_NEGATE,
    PM_OP_NOT,
    PM_OP_COMPLEMENT,
    PM_OP_ADD,
    PM_OP_SUBTRACT,
    PM_OP_MULTIPLY,
    PM_OP_DIVIDE,
    PM_OP_REMAINDER,
    PM_OP_FLOOR_DIVIDE, /* of integers, by a positive constant */
    PM_OP_MIN,
    PM_OP_MAX,
    PM_OP_LESS,
    PM_OP_LESS_EQUAL,
    PM_OP_GREATER,
    PM_OP_GREATER_EQUAL,
    PM_OP_EQUAL,
    PM_OP_NOT_EQUAL,
    PM_OP_AND,
    PM_OP_OR,
    PM_OP_BIT_AND,
    PM_OP_BIT_OR,
    PM_OP_BIT_XOR,
    PM_OP_SHIFT_LEFT,
    PM_OP_SHIFT_RIGHT,
};

struct pm_expr {
    enum pm_operation operation;
    enum pm_type type;
    unsigned count;
    const struct pm_expr *operands[PM_MAX_RANK];
    bool is_static;   /* an integer that only indices and sizes decide: pm_expr_value gives it */
    uint32_t indices; /* bit d: the index at depth d occurs in it, subscripts included */
    unsigned size;    /* nodes in the whole tree */
    double number;
    const char *text;
    unsigned variable;
    const struct pm_affine *affine;
    const struct pm_element_access *access;
    const struct pm_polynomial *polynomial; /* `affine` with the sizes as symbols; private */
    struct pm_place where;
};

/* `target` = `value`. A compound assignment is spelled out: `s += x` has the value `s + x`. */
struct pm_statement {
    unsigned number; /* S1, S2, ... in the source; copies keep it */
    const struct pm_expr *target, *value;
    bool compound;
    /* PM_OP_ADD (for - too), _MULTIPLY, _MIN or _MAX if it only folds a value into its target;
     * otherwise PM_OP_NUMBER. */
    enum pm_operation reduction;
};

struct pm_sharing {
    bool parallel; /* its iterations are shared among the threads */
    bool nowait, simd;
    unsigned region;   /* from 1; loops of one `omp parallel` block have the same */
    unsigned collapse; /* loops shared as one, this among them; at least 1 */
    const char
        *schedule; /* "static", "dynamic", "guided", "auto", "runtime"; nullptr if not said */
    int64_t chunk; /* 0 if not said */
    bool monotonic;
    const struct pm_expr *chunk_expr;
    const struct pm_expr *condition; /* of its `if` clause, or its block's; or nullptr */
    bool off;                        /* the sizes make that false, so one thread runs the loop */
};

/* The index runs from `first` by `step` as far as `last`, which is included if it is met. */
struct pm_loop {
    const char *label;                  /* unique: "i", "i.2" */
    const char *index;                  /* its name in C */
    unsigned id;                        /* of the index; private */
    const struct pm_expr *first, *last; /* static; mostly affine, or a min or max of such */
    int64_t step;                       /* negative if it counts down */
    const struct pm_expr *step_expr;    /* as written; private */
    enum pm_type type;                  /* of the index: PM_INT or PM_LONG */
    unsigned unroll;    /* the body holds this many copies already, and `step` is as much longer */
    unsigned coalesced; /* this many perfectly nested loops, from this one, are written as one */
    struct pm_sharing openmp;

    /* Set by pm_nest_analyse. Scalars that each iteration writes before reading do not count. */
    bool parallel;      /* carries no dependence */
    bool reduction;     /* carries some, and all are reductions */
    bool vectorisable;  /* innermost, and its iterations can run in lanes, reductions reordered */
    int64_t most_lanes; /* if so, and a dependence limits them; otherwise 0 */
};

enum pm_item_kind { PM_ITEM_LOOP, PM_ITEM_STATEMENT, PM_ITEM_GUARD, PM_ITEM_SWAP };

struct pm_item {
    enum pm_item_kind kind;
    unsigned depth; /* loops around it; so a loop's index is that at its own depth */
    struct pm_place where;
    unsigned order;    /* rises along a walk of the nest */
    bool in_otherwise; /* of its parent */
    struct pm_item *next, *parent;
    struct pm_item *body, *otherwise; /* of a loop or a guard; a guard's `else` */
    struct pm_loop loop;
    struct pm_statement statement;
    const struct pm_expr *condition; /* of a guard; if not static, the data decide */
    unsigned swapped[2];             /* two arrays of one shape that change places */
    size_t access_count; /* array elements of a statement or a condition: reads, then the write */
    const struct pm_element_access *accesses;
};

/* How many loops have been labelled after an index; private. */
struct pm_label_use {
    const char *index;
    unsigned count;
    const struct pm_label_use *next;
};

struct pm_nest {
    const char *name; /* of the function, or "kernel" */
    bool is_function;
    const char *parameters; /* of that function, if the nest can stand in for it; or nullptr */
    size_t symbol_count, variable_count, transform_count;
    struct pm_symbol *symbols;
    struct pm_variable *variables; /* those of the source first, in the same order in every nest */
    const char *const *transforms;
    struct pm_item *body;
    bool reassociate; /* the user lets reductions be reordered */
    bool reordered;   /* and a transformation did so: rounding may differ from the original's */
    bool sizes_fixed; /* the transformations are legal at these sizes, but not at all sizes */
    unsigned last_id; /* private */
    const struct pm_label_use *labelled;
};

/* `indices[d]` is the value of the index at depth d. */
int64_t pm_affine_value(const struct pm_affine *affine, const int64_t *indices);
int64_t pm_expr_value(const struct pm_expr *expr, const int64_t *indices);
int64_t pm_loop_trips(const struct pm_loop *loop, const int64_t *indices);

/* An operator on integers; a unary one ignores `b`. Overflow wraps, and dividing by 0 gives 0. */
int64_t pm_operation_value(enum pm_operation operation, int64_t a, int64_t b);

/* The item after `item` in a walk of all that `root` holds (nullptr: the whole nest), or nullptr.
 */
struct pm_item *pm_item_walk(const struct pm_item *item, const struct pm_item *root);

bool pm_loop_is_innermost(const struct pm_item *loop);

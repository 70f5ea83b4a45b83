/* The operations in one iteration of a loop, as an optimising compiler leaves them: common
 * subexpressions are computed once, stored values are not loaded again, and short loops inside it
 * are unrolled. */
#pragma once

#include "loops/predict/outline.h"

enum pm_act {
    PM_ACT_CONSTANT,
    PM_ACT_INDEX, /* an integer made of indices */
    PM_ACT_LOAD,  /* what a scalar or an element holds when the iteration begins */
    PM_ACT_STORE,
    PM_ACT_ADD,
    PM_ACT_MULTIPLY,
    PM_ACT_EXTREME, /* minimum or maximum */
    PM_ACT_SIMPLE,  /* compare, select, convert, negate */
    PM_ACT_DIVIDE,
    PM_ACT_ROOT,
    PM_ACT_MATH,
};

struct pm_op {
    enum pm_act act;
    enum pm_type type;
    const struct pm_expr *expr;
    struct pm_op *operands[3], *user; /* one of its `uses` */
    unsigned number, uses;
    double share;     /* of the iterations in which it is done */
    bool varies;      /* from one iteration to the next; otherwise it is hoisted */
    bool certain;     /* it does not lie under a condition on data */
    uint32_t indices; /* the loops whose iterations can change it */

    /* Loads and stores. `access` is nullptr for a scalar. */
    unsigned variable;
    const struct pm_element_access *access;
    const struct pm_piece *block;
    unsigned level;         /* its graph's */
    int64_t constant, move; /* in elements: of the offset, and from iteration to iteration */
    bool overwritten;       /* it is needless, as when the iteration stores there again */
    /* A load of what `source` stored `distance` iterations ago. */
    struct pm_op *source;
    int64_t distance;
    uint64_t ahead; /* bit d - 1: another load reads the same element d iterations earlier */
    bool overlaps;  /* a load among the elements that a store elsewhere in the loop runs over */
    bool reduces;   /* it is on the way from such a load to its store, and nothing else uses it */
    bool fused;     /* an add and a multiply that are one instruction, given FMA units */
};

struct pm_flow_graph {
    const struct pm_piece *loop; /* nullptr for a block by itself */
    unsigned level;              /* of that loop or block */
    size_t count;
    struct pm_op **ops; /* each after its operands */
    double branches;    /* conditions on data in one iteration */
    bool tangled; /* an element that is stored in every iteration may be one that others load */
};

/* Does a compiler unroll the loop completely? And the graph's, once it runs in vectors? */
bool pm_piece_unrolls(const struct pm_outline *outline, const struct pm_piece *piece);
bool pm_flow_graph_unrolls(const struct pm_flow_graph *graph, unsigned lanes);

/* Is this an innermost loop once the compiler has unrolled what is short? */
bool pm_piece_is_kernel(const struct pm_outline *outline, const struct pm_piece *piece);

/* `piece` is such a loop, or a block outside any. */
bool pm_flow_graph_of(const struct pm_outline *outline, const struct pm_piece *piece,
                      struct pm_flow_graph *graph, struct pm_error *error);

/* Finds what is carried, what varies, the reductions and the fused multiplies. */
void pm_flow_graph_link(const struct pm_outline *outline, struct pm_flow_graph *graph);

/* May the compiler reorder its floating-point reductions? */
bool pm_flow_graph_reorders(const struct pm_outline *outline, const struct pm_flow_graph *graph);

/* Do two loads or stores stay the same distance apart? */
bool pm_ops_move_together(const struct pm_op *a, const struct pm_op *b, unsigned level);

static inline bool pm_op_is_real(const struct pm_op *op)
{
    return op->type >= PM_FLOAT;
}

/* The loops that a STREAM, Level 1 or Level 2 routine runs: see docs/blas-1-2.md. */
#pragma once

#include "blas/routine.h"
#include "cost/demand.h"
#include "reuse/stride.h"

constexpr int PM_VECTOR_UNROLL = 8;   /* vectors in one pass of a STREAM or Level 1 loop */
constexpr int PM_FUSED_COLUMNS = 4;   /* that a matrix-vector product walks at once */
constexpr int PM_DIAGONAL_BLOCK = 64; /* columns of a triangle that are done one by one */

/* Level 2 walks its matrix run after run ("columns", as they are under layout=column). */
struct pm_matrix_walk {
    unsigned matrix;      /* index of the operand */
    unsigned along[2];    /* the vectors that are walked beside each column */
    unsigned along_count; /* and so the multiply-adds for each element of the matrix */
    unsigned across;      /* the vector that gives or takes one element for each column */
    enum pm_structure structure;
    bool updates;          /* the matrix is written */
    bool sums;             /* each column ends in a sum; otherwise it is added to something */
    bool splits_rows;      /* threads share out the rows; otherwise the columns */
    bool lower;            /* of a triangle: a column runs from the diagonal to the end */
    int64_t above, below;  /* of a band: elements of a column on either side of the diagonal */
    int64_t rows, columns; /* of the whole matrix */
    int64_t block_rows;    /* done for all columns before the next, to keep `along` in a cache */
    unsigned fused;        /* columns walked at once */
    double elements;       /* that are referred to */
};

struct pm_vector_plan {
    const struct pm_routine *routine;
    unsigned operand_count;
    struct pm_operand operands[PM_MAX_OPERANDS];
    unsigned real_bytes, element_bytes;
    bool is_complex, streaming, cold;
    bool stepped;        /* an increment is not 1, so that Level 1 works element by element */
    struct pm_team team; /* the threads that work */
    struct pm_room room;
    struct pm_matrix_walk walk; /* Level 2 only */
};

/* `workload` is resolved. A triangular solve works on one thread, whatever `threads` is. */
bool pm_vector_plan_of(const struct pm_machine *machine, const struct pm_workload *workload,
                       unsigned threads, struct pm_vector_plan *plan, struct pm_error *error);

static inline bool pm_vector_runs_backwards(const struct pm_workload *workload,
                                            const struct pm_operand *operand)
{
    return operand->stride_parameter != 0 && pm_integer(workload, operand->stride_parameter) < 0;
}

/* The first of `count` items that `thread` takes; shares begin at multiples of `unit`. */
static inline int64_t pm_vector_share_start(int64_t count, int64_t unit, unsigned threads,
                                            unsigned thread)
{
    int64_t each = ((count + unit - 1) / unit + threads - 1) / threads * unit;
    return each * thread < count ? each * thread : count;
}

/* Threads' shares of a vector begin at multiples of this many elements, and so on whole lines. */
constexpr int PM_SHARE_UNIT = 16;

struct pm_range {
    int64_t first, end;
};

/* `count` from `first`, but not past `end`. */
static inline struct pm_range pm_range_of(int64_t first, int64_t count, int64_t end)
{
    return (struct pm_range){ first, count < end - first ? first + count : end };
}

/* The rows of `column` that are stored. */
static inline struct pm_range pm_walk_rows(const struct pm_matrix_walk *walk, int64_t column)
{
    if (walk->structure == PM_GENERAL)
        return (struct pm_range){ 0, walk->rows };
    if (walk->structure != PM_BAND)
        return walk->lower ? (struct pm_range){ column, walk->rows }
                           : (struct pm_range){ 0, column + 1 };
    struct pm_range rows = pm_range_of(column, walk->below + 1, walk->rows);
    return (struct pm_range){ column > walk->above ? column - walk->above : 0, rows.end };
}

/* What is added to a row to find its place in `column`. */
static inline int64_t pm_walk_shift(const struct pm_matrix_walk *walk, int64_t column)
{
    return walk->structure == PM_BAND ? walk->above - column : 0;
}

/* Many threads would get too few rows each for a prefetcher. They then share out the columns of an
 * untransposed gemv, each with a result of its own, and add those up. Two halves of a column are
 * never so much shorter than the whole that this pays. */
static inline bool pm_walk_rows_suffice(int64_t rows, int64_t columns, unsigned element_bytes,
                                        unsigned threads)
{
    return threads <= 2 || rows * element_bytes >= 4096 * (int64_t)threads ||
           columns < 2 * PM_FUSED_COLUMNS * (int64_t)threads;
}

/* What one thread takes. Those of a triangle take equal areas. */
struct pm_range pm_walk_column_share(const struct pm_vector_plan *plan, unsigned thread);
struct pm_range pm_walk_row_share(const struct pm_vector_plan *plan, unsigned thread);

/* Threads that would write the same elements each fill a result of their own, and then add them up.
 */
static inline bool pm_walk_merges(const struct pm_vector_plan *plan)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    return plan->team.threads > 1 && !walk->updates && !walk->splits_rows &&
           (!walk->sums || walk->structure == PM_TRIANGULAR);
}

/* The columns of the busiest thread, and their mean length. In a triangle that is the thread with
 * the short columns. */
struct pm_part_of_matrix {
    double columns, length;
};

struct pm_part_of_matrix pm_walk_busiest(const struct pm_vector_plan *plan);

/* Does a STREAM or Level 1 routine end in one number? */
static inline bool pm_vector_reduces(enum pm_routine_id id)
{
    return id == PM_STREAM_LOAD || id == PM_DOT || id == PM_NRM2 || id == PM_IAMAX;
}

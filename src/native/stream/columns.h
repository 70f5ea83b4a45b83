/* Level 2, for the precision that the includer chose: the loops of blas/vector/plan.h. */
#pragma once

#include "native/stream/panel.h"

UNCHECKED INLINE struct number times(bool is_complex, struct number a, struct number b)
{
    return is_complex ? (struct number){ a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re }
                      : (struct number){ a.re * b.re, 0 };
}

UNCHECKED INLINE char *element_at(bool is_complex, char *first, int64_t index)
{
    return first + index * (is_complex ? 2 * REAL_BYTES : REAL_BYTES);
}

UNCHECKED INLINE struct number number_at(bool is_complex, char *first, int64_t index)
{
    const real *parts = (const real *)element_at(is_complex, first, index);
    return (struct number){ parts[0], is_complex ? parts[1] : 0 };
}

UNCHECKED INLINE void set_number(bool is_complex, char *first, int64_t index, struct number number)
{
    real *parts = (real *)element_at(is_complex, first, index);
    parts[0] = number.re;
    if (is_complex)
        parts[1] = number.im;
}

UNCHECKED INLINE struct number scaled(real factor, struct number number)
{
    return (struct number){ factor * number.re, factor * number.im };
}

/* Sweeps `rows` of the columns from `column`, with their elements of the vector across. */
UNCHECKED INLINE void do_columns(struct sweep sweep, const struct pm_matrix_call *call, real alpha,
                                 int64_t column, struct pm_range rows)
{
    bool is_complex = sweep.is_complex;
    int64_t first = column * call->stride + rows.first + pm_walk_shift(&call->walk, column);
    struct panel panel;
    panel.matrix = element_at(is_complex, call->matrix, first);
    panel.stride_bytes = (size_t)call->stride * (is_complex ? 2 * REAL_BYTES : REAL_BYTES);
    panel.rows = (size_t)(rows.end - rows.first);
    panel.along[0] = element_at(is_complex, call->along[0], rows.first);
    panel.along[1] = element_at(is_complex, call->along[1], rows.first);
    if (sweep.action != SUM)
        foreach (i, sweep.fused)
            panel.numbers[i] =
                scaled(alpha, number_at(is_complex, call->across, column + (int64_t)i));
    if (sweep.action == UPDATE_TWICE) { /* each vector takes the other's element */
        panel.numbers[1] = panel.numbers[0];
        panel.numbers[0] = scaled(alpha, number_at(is_complex, call->along[1], column));
    }
    sweep_panel(sweep, &panel);
    if (sweep.action == SUM)
        foreach (i, sweep.fused) {
            struct number old = number_at(is_complex, call->across, column + (int64_t)i);
            struct number sum = scaled(alpha, panel.numbers[i]);
            set_number(is_complex, call->across, column + (int64_t)i,
                       (struct number){ old.re + sum.re, old.im + sum.im });
        }
}

UNCHECKED INLINE void do_rectangle(enum action action, bool is_complex,
                                   const struct pm_matrix_call *call, real alpha,
                                   struct pm_range columns, struct pm_range rows)
{
    for (int64_t row = rows.first; row < rows.end; row += call->walk.block_rows) {
        struct pm_range block = pm_range_of(row, call->walk.block_rows, rows.end);
        int64_t column = columns.first;
        for (; column + PM_FUSED_COLUMNS <= columns.end; column += PM_FUSED_COLUMNS)
            do_columns((struct sweep){ action, PM_FUSED_COLUMNS, is_complex }, call, alpha, column,
                       block);
        for (; column < columns.end; column++)
            do_columns((struct sweep){ action, 1, is_complex }, call, alpha, column, block);
    }
}

UNCHECKED INLINE void do_diagonal(bool is_complex, const struct pm_matrix_call *call,
                                  int64_t column)
{
    if (call->unit_diagonal)
        return;
    struct number a = number_at(is_complex, call->matrix, column * (call->stride + 1));
    if (call->solves)
        a = is_complex ? scaled(1 / (a.re * a.re + a.im * a.im), (struct number){ a.re, -a.im })
                       : (struct number){ 1 / a.re, 0 };
    set_number(is_complex, call->across, column,
               times(is_complex, a, number_at(is_complex, call->across, column)));
}

/* In place, a product uses each element before it changes, and a solve after. */
UNCHECKED INLINE void do_triangle(enum action action, bool is_complex,
                                  const struct pm_matrix_call *call)
{
    const struct pm_matrix_walk *walk = &call->walk;
    bool upwards = (walk->lower == walk->sums) != call->solves;
    bool diagonal_last = walk->sums == call->solves;
    real sign = call->solves ? -1 : 1;
    int64_t blocks =
        (call->columns.end - call->columns.first + PM_DIAGONAL_BLOCK - 1) / PM_DIAGONAL_BLOCK;
    for (int64_t b = 0; b < blocks; b++) {
        struct pm_range block =
            pm_range_of(call->columns.first + (upwards ? b : blocks - 1 - b) * PM_DIAGONAL_BLOCK,
                        PM_DIAGONAL_BLOCK, call->columns.end);
        struct pm_range outside = walk->lower ? (struct pm_range){ block.end, walk->rows }
                                              : (struct pm_range){ 0, block.first };
        if (diagonal_last)
            do_rectangle(action, is_complex, call, sign, block, outside);
        for (int64_t i = 0; i < block.end - block.first; i++) {
            int64_t column = upwards ? block.first + i : block.end - 1 - i;
            if (!diagonal_last)
                do_diagonal(is_complex, call, column);
            do_columns((struct sweep){ action, 1, is_complex }, call, sign, column,
                       walk->lower ? (struct pm_range){ column + 1, block.end }
                                   : (struct pm_range){ block.first, column });
            if (diagonal_last)
                do_diagonal(is_complex, call, column);
        }
        if (!diagonal_last)
            do_rectangle(action, is_complex, call, sign, block, outside);
    }
}

UNCHECKED INLINE void do_one_by_one(enum action action, bool is_complex,
                                    const struct pm_matrix_call *call)
{
    for (int64_t column = call->columns.first; column < call->columns.end; column++)
        do_columns((struct sweep){ action, 1, is_complex }, call, (real)call->alpha, column,
                   pm_walk_rows(&call->walk, column));
}

UNCHECKED INLINE void do_product(enum action action, bool is_complex,
                                 const struct pm_matrix_call *call)
{
    char *result = action == SUM ? call->across : call->along[0];
    for (int64_t i = call->scaled.first; call->beta != 1 && i < call->scaled.end; i++)
        set_number(is_complex, result, i,
                   scaled((real)call->beta, number_at(is_complex, result, i)));
    if (call->walk.structure == PM_TRIANGULAR)
        do_triangle(action, is_complex, call);
    else if (call->walk.structure == PM_BAND)
        do_one_by_one(action, is_complex, call);
    else
        do_rectangle(action, is_complex, call, (real)call->alpha, call->columns, call->rows);
}

/* The copy tells the compiler that no store changes it. */
UNCHECKED INLINE void do_level2(bool is_complex, const struct pm_matrix_call *shared)
{
    const struct pm_matrix_call call = *shared;
    if (call.walk.updates && call.walk.along_count == 2 && !is_complex)
        do_one_by_one(UPDATE_TWICE, false, &call);
    else if (call.walk.updates)
        do_one_by_one(UPDATE, is_complex, &call);
    else if (call.walk.sums)
        do_product(SUM, is_complex, &call);
    else
        do_product(ADD_TO_VECTOR, is_complex, &call);
}

UNCHECKED static void level2_real(const struct pm_matrix_call *call)
{
    do_level2(false, call);
}

UNCHECKED static void level2_complex(const struct pm_matrix_call *call)
{
    do_level2(true, call);
}

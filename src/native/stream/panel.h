/* The innermost loop of Level 2: a few columns side by side, and the vectors along them. */
#pragma once

#include "blas/vector/plan.h"
#include "native/stream/element.h"

struct number {
    real re, im;
};

/* All its members are constants where it is used. */
struct sweep {
    enum action { ADD_TO_VECTOR, SUM, UPDATE, UPDATE_TWICE } action;
    size_t fused; /* columns: 1 or PM_FUSED_COLUMNS */
    bool is_complex;
};

struct panel {
    char *matrix;
    size_t stride_bytes, rows;
    char *along[2];
    struct number numbers[PM_FUSED_COLUMNS]; /* a factor for each column or vector; or the sums */
};

/* Factors or sums: plain ones, and those of the exchanged parts of complex numbers. */
struct registers {
    vector plain[PM_FUSED_COLUMNS], across[PM_FUSED_COLUMNS];
};

UNCHECKED INLINE vector add_multiple(struct form form, const struct registers *factors,
                                     size_t which, vector of, vector to)
{
    to += factors->plain[which] * of;
    return form.is_complex ? to + factors->across[which] * swapped(of) : to;
}

UNCHECKED INLINE void sweep_step(struct sweep sweep, size_t lanes, const struct panel *panel,
                                 size_t at, size_t turn, struct registers *kept)
{
    struct form form = { PM_GEMV, sweep.is_complex, PM_CONTIGUOUS, lanes };
    vector along = get(form, panel->along[0] + at);
    foreach (column, sweep.fused) {
        char *in_matrix = panel->matrix + column * panel->stride_bytes + at;
        vector a = get(form, in_matrix);
        if (sweep.action == ADD_TO_VECTOR) {
            along = add_multiple(form, kept, column, a, along);
        } else if (sweep.action == SUM) {
            kept->plain[turn + column] += a * along;
            if (sweep.is_complex)
                kept->across[turn + column] += a * swapped(along);
        } else {
            a = add_multiple(form, kept, 0, along, a);
            if (sweep.action == UPDATE_TWICE)
                a = add_multiple(form, kept, 1, get(form, panel->along[1] + at), a);
            put(form, in_matrix, a);
        }
    }
    if (sweep.action == ADD_TO_VECTOR)
        put(form, panel->along[0] + at, along);
}

UNCHECKED INLINE void gather_sums(struct sweep sweep, struct registers *kept, struct panel *panel)
{
    if (sweep.fused == 1) {
        kept->plain[0] = (kept->plain[0] + kept->plain[1]) + (kept->plain[2] + kept->plain[3]);
        kept->across[0] = (kept->across[0] + kept->across[1]) + (kept->across[2] + kept->across[3]);
    }
    foreach (column, sweep.fused) {
        vector plain = sum_of_pairs(kept->plain[column]),
               across = sum_of_pairs(kept->across[column]);
        panel->numbers[column] = sweep.is_complex
                                     ? (struct number){ plain[0] - plain[1], across[0] + across[1] }
                                     : (struct number){ plain[0] + plain[1], 0 };
    }
}

/* A lone column takes four vectors a pass, so that each pass has as many multiply-adds. */
UNCHECKED INLINE void sweep_panel(struct sweep sweep, struct panel *panel)
{
    struct registers kept;
    foreach (i, PM_FUSED_COLUMNS) /* an initialiser would clear them in memory */
        kept.plain[i] = kept.across[i] = (vector){};
    size_t turns = PM_FUSED_COLUMNS / sweep.fused, at = 0;
    size_t bytes = panel->rows * REAL_BYTES * (sweep.is_complex ? 2 : 1);
    if (sweep.action != SUM)
        foreach (i, sweep.fused + (sweep.action == UPDATE_TWICE)) {
            kept.plain[i] = panel->numbers[i].re - (vector){};
            kept.across[i] = alternating(panel->numbers[i].im);
        }
    while (at + turns * VECTOR_BYTES <= bytes)
        foreach (turn, turns) {
            sweep_step(sweep, LANES, panel, at, turn, &kept);
            at += VECTOR_BYTES;
        }
    for (; turns > 1 && at + VECTOR_BYTES <= bytes; at += VECTOR_BYTES)
        sweep_step(sweep, LANES, panel, at, 0, &kept);
    if (at < bytes)
        sweep_step(sweep, (bytes - at) % VECTOR_BYTES / REAL_BYTES, panel, at, 0, &kept);
    if (sweep.action == SUM)
        gather_sums(sweep, &kept, panel);
}

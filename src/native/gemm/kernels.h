/* The parts of the native GEMM that are compiled for each instruction set and precision. Matrices
 * are untyped here, and every stride counts bytes, so that one driver serves both precisions. */
#pragma once

#include <stddef.h>

enum { PM_TILE_MOST_VECTORS = 4, PM_TILE_MOST_COLUMNS = 8, PM_GEMM_LINE_BYTES = 64 };
enum { PM_TILE_STEPS_AHEAD = 8 }; /* by which A is prefetched */

/* Element (i, j) is at `data + i * row_step + j * column_step`. One step is an element's size. */
struct pm_strided {
    char *data;
    size_t row_step, column_step;
};

static inline struct pm_strided pm_strided_at(struct pm_strided matrix, size_t row, size_t column)
{
    matrix.data += row * matrix.row_step + column * matrix.column_step;
    return matrix;
}

static inline struct pm_strided pm_strided_transposed(struct pm_strided matrix)
{
    return (struct pm_strided){ matrix.data, matrix.column_step, matrix.row_step };
}

/* A matrix cut into slivers of rows, each `step` bytes after the one before. */
struct pm_slivers {
    struct pm_strided first;
    size_t step;
};

/* A column of `count` tiles of C that share a sliver of B: C = alpha A B + beta C. The columns of
 * A and C are contiguous. Whole vectors of A are read, even where C has only part of one, but for
 * the last `exact_steps`, in which they would reach beyond an A that is in place. */
struct pm_tile_column {
    size_t count, depth, exact_steps;
    struct pm_slivers a;
    struct pm_strided b, c;
    size_t last_lanes; /* of each tile's last vector that are in C */
    double alpha, beta;
};

typedef void pm_tile_kernel(const struct pm_tile_column *tiles);

/* Copies `rows` by `depth` elements into slivers of `width` rows. Whole vectors are written, with
 * zeros beyond the source, so a sliver needs room for one more. Slivers with contiguous rows need
 * a source with such; transposing needs a width of whole vectors. */
struct pm_pack_job {
    struct pm_strided source;
    struct pm_slivers packed;
    size_t rows, depth, width;
};

struct pm_gemm_kernels {
    size_t element_bytes, lanes;
    /* By vectors - 1 and columns - 1; nullptr where the registers are too few. */
    pm_tile_kernel *tiles[PM_TILE_MOST_VECTORS][PM_TILE_MOST_COLUMNS];
    void (*pack)(const struct pm_pack_job *packing);
};

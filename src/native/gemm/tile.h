/* The micro-kernel, written once for every tile shape, precision and instruction set. */
#pragma once

#include "native/gemm/kernels.h"
#include "native/isa/vector.h"

typedef vector tile_sums[PM_TILE_MOST_COLUMNS][PM_TILE_MOST_VECTORS];

UNCHECKED INLINE void prefetch_vectors(const char *first, size_t vectors)
{
    foreach (line, (vectors * VECTOR_BYTES + PM_GEMM_LINE_BYTES - 1) / PM_GEMM_LINE_BYTES)
        __builtin_prefetch(first + line * PM_GEMM_LINE_BYTES);
}

UNCHECKED INLINE void start_tile(tile_sums sums, const char *c, size_t c_step, size_t vectors,
                                 size_t columns)
{
    foreach (j, columns) {
        prefetch_vectors(c, vectors);
        __builtin_prefetch(c + vectors * VECTOR_BYTES - 1); /* C need not be aligned */
        c += c_step;
        foreach (i, vectors)
            sums[j][i] = (vector){};
    }
}

/* Hides where a number came from, so that it is kept in a register and not worked out again. */
UNCHECKED INLINE size_t opaque(size_t number)
{
    __asm__("" : "+r"(number));
    return number;
}

/* `last_lanes` is 0 to read whole vectors. */
UNCHECKED INLINE void add_product(tile_sums sums, const char *a, const char *b,
                                  const size_t *b_offsets, size_t vectors, size_t columns,
                                  size_t last_lanes)
{
    vector column[PM_TILE_MOST_VECTORS];
    foreach (i, vectors)
        column[i] = last_lanes && i == vectors - 1 ? load_part(a + i * VECTOR_BYTES, last_lanes)
                                                   : load(a + i * VECTOR_BYTES);
    foreach (j, columns) {
        real factor = *(const real *)(b + b_offsets[j]);
        foreach (i, vectors)
            sums[j][i] += column[i] * factor;
        __asm__ volatile(""); /* loading all of B's elements first would spill the sums */
    }
}

UNCHECKED INLINE void update_tile(tile_sums sums, char *c, const struct pm_tile_column *tiles,
                                  size_t vectors, size_t columns, bool reads, bool whole)
{
    real alpha = (real)tiles->alpha, beta = (real)tiles->beta;
    size_t c_step = tiles->c.column_step, lanes = tiles->last_lanes;
    foreach (j, columns) {
        foreach (i, vectors) {
            char *at = c + i * VECTOR_BYTES;
            bool part = !whole && i == vectors - 1;
            vector value = sums[j][i] * alpha;
            if (reads)
                value += (part ? load_part(at, lanes) : load(at)) * beta;
            if (part)
                store_part(at, value, lanes);
            else
                store(at, value);
        }
        c += c_step;
    }
}

UNCHECKED INLINE void multiply_tiles(const struct pm_tile_column *tiles, size_t vectors,
                                     size_t columns)
{
    size_t b_offsets[PM_TILE_MOST_COLUMNS];
    foreach (j, columns)
        b_offsets[j] = j ? opaque(j * tiles->b.column_step) : 0;
    for (size_t tile = 0; tile < tiles->count; tile++) {
        const char *a = tiles->a.first.data + tile * tiles->a.step, *b = tiles->b.data;
        char *c = tiles->c.data + tile * vectors * VECTOR_BYTES;
        size_t a_step = tiles->a.first.column_step, steps = tiles->depth - tiles->exact_steps;
        size_t ahead = opaque(PM_TILE_STEPS_AHEAD * a_step);
        tile_sums sums;
        start_tile(sums, c, tiles->c.column_step, vectors, columns);
        for (; steps > 0; steps--, a += a_step, b += tiles->b.row_step) {
            prefetch_vectors(a + ahead, vectors);
            add_product(sums, a, b, b_offsets, vectors, columns, 0);
        }
        bool whole = tiles->last_lanes == LANES, reads = tiles->beta != 0;
        if (whole && reads) {
            update_tile(sums, c, tiles, vectors, columns, true, true);
        } else if (whole) {
            update_tile(sums, c, tiles, vectors, columns, false, true);
        } else {
            for (steps = tiles->exact_steps; steps > 0;
                 steps--, a += a_step, b += tiles->b.row_step)
                add_product(sums, a, b, b_offsets, vectors, columns, tiles->last_lanes);
            update_tile(sums, c, tiles, vectors, columns, reads, false);
        }
    }
}

/* A function for each shape. Those that the table leaves out are never compiled. */
// clang-format off
#define EACH_WIDTH(ROW, v) ROW(v, 1) ROW(v, 2) ROW(v, 3) ROW(v, 4) ROW(v, 5) ROW(v, 6) ROW(v, 7) ROW(v, 8)
#define EACH_TILE(ROW) EACH_WIDTH(ROW, 1) EACH_WIDTH(ROW, 2) EACH_WIDTH(ROW, 3) EACH_WIDTH(ROW, 4)
#define LIST_TILE(v, n) [(v) - 1][(n) - 1] = (v) * (n) + (v) < REGISTERS ? tiles_##v##_by_##n : nullptr,
// clang-format on
#define DEFINE_TILE(v, n)                                                                          \
    UNCHECKED static inline void tiles_##v##_by_##n(const struct pm_tile_column *tiles)            \
    {                                                                                              \
        multiply_tiles(tiles, v, n);                                                               \
    }

EACH_TILE(DEFINE_TILE)

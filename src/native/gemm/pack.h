/* Packing, written once for every precision and instruction set. The source is always read along
 * its contiguous side, and the run that will be read a little later is prefetched. */
#pragma once

#include "native/gemm/kernels.h"
#include "native/isa/vector.h"

enum { AHEAD_BYTES = 4096, DEALT_COLUMNS = 8, LINE_VECTORS = PM_GEMM_LINE_BYTES / VECTOR_BYTES };

INLINE size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

INLINE char *packed_row(const struct pm_pack_job *job, size_t row)
{
    return job->packed.first.data + row / job->width * job->packed.step +
           row % job->width * job->packed.first.row_step;
}

/* How many runs make up AHEAD_BYTES. */
INLINE size_t runs_ahead(size_t run)
{
    return AHEAD_BYTES / (run * REAL_BYTES) + 1;
}

/* Nothing beyond the `left` runs is prefetched: it may be another core's, or on no page at all. */
INLINE size_t distance_ahead(size_t runs, size_t left, size_t step)
{
    return runs < left ? runs * step : 0;
}

typedef real half_vector
    __attribute__((vector_size(VECTOR_BYTES / 2), aligned(REAL_BYTES), may_alias));

/* For 0 `vectors` it copies half of one. */
INLINE void copy_vectors(char *to, const char *from, size_t vectors, size_t ahead_bytes)
{
    if (vectors == 0) {
        __builtin_prefetch(from + ahead_bytes);
        *(half_vector *)to = *(const half_vector *)from;
    }
    foreach (i, vectors) {
        if (i % LINE_VECTORS == 0)
            __builtin_prefetch(from + i * VECTOR_BYTES + ahead_bytes);
        store(to + i * VECTOR_BYTES, load(from + i * VECTOR_BYTES));
    }
}

INLINE void copy_run(char *to, const char *from, size_t count, size_t ahead_bytes)
{
    size_t bytes = count * REAL_BYTES, at = 0;
    for (; at + PM_GEMM_LINE_BYTES <= bytes; at += PM_GEMM_LINE_BYTES)
        copy_vectors(to + at, from + at, LINE_VECTORS, ahead_bytes);
    for (; at + VECTOR_BYTES <= bytes; at += VECTOR_BYTES)
        copy_vectors(to + at, from + at, 1, ahead_bytes);
    if (at < bytes)
        store(to + at, load_part(from + at, (bytes - at) / REAL_BYTES));
    __builtin_prefetch(from + bytes - 1 + ahead_bytes);
}

/* A few columns of the source at a time are dealt out to all the slivers, `vectors` from each
 * column. Stores that went from sliver to sliver would lead a stride prefetcher far beyond the
 * buffer, and into another core's. */
INLINE void deal_columns(struct pm_pack_job job, size_t vectors)
{
    size_t width_bytes = job.width * REAL_BYTES, step = job.source.column_step;
    size_t copied = vectors ? vectors * LANES : LANES / 2;
    size_t ahead = DEALT_COLUMNS * runs_ahead(DEALT_COLUMNS * job.rows);
    for (size_t first = 0; first < job.depth; first += DEALT_COLUMNS) {
        size_t columns = smaller(DEALT_COLUMNS, job.depth - first);
        size_t ahead_bytes = distance_ahead(ahead, job.depth - first, step);
        char *sliver = job.packed.first.data + first * width_bytes;
        for (size_t row = 0; row < job.rows; row += job.width, sliver += job.packed.step) {
            const char *from = job.source.data + first * step + row * REAL_BYTES;
            char *to = sliver, *end = to + columns * width_bytes;
            if (row + job.width < job.rows && row + copied <= job.rows)
                for (; to < end; to += width_bytes, from += step)
                    copy_vectors(to, from, vectors, ahead_bytes);
            else
                for (; to < end; to += width_bytes, from += step)
                    copy_run(to, from, smaller(job.width, job.rows - row), ahead_bytes);
        }
    }
}

static void copy_columns(struct pm_pack_job job)
{
    size_t vectors = job.width <= LANES / 2 ? 0 : (job.width + LANES - 1) / LANES;
    foreach (i, PM_TILE_MOST_VECTORS + 1)
        if (i == vectors)
            deal_columns(job, i);
}

static void copy_rows(struct pm_pack_job job)
{
    size_t step = job.source.row_step, ahead = runs_ahead(job.depth);
    for (size_t first = 0; first < job.rows; first += job.width) {
        char *to = packed_row(&job, first);
        for (size_t row = first; row < smaller(first + job.width, job.rows); row++) {
            copy_run(to, job.source.data + row * step, job.depth,
                     distance_ahead(ahead, job.rows - row, step));
            to += job.packed.first.row_step;
        }
    }
}

INLINE void transpose_square(char *to, size_t to_step, const char *from, size_t from_step,
                             size_t rows, size_t columns, size_t ahead_bytes)
{
    vector square[LANES];
    foreach (i, LANES) {
        const char *row = from + i * from_step;
        __builtin_prefetch(row + ahead_bytes);
        square[i] = (vector){};
        if (i < rows)
            square[i] = columns == LANES ? load(row) : load_part(row, columns);
    }
    transpose(square);
    foreach (j, LANES)
        if (j < columns)
            store(to + j * to_step, square[j]);
}

static void transpose_rows(struct pm_pack_job job)
{
    size_t width_bytes = job.width * REAL_BYTES, step = job.source.row_step;
    size_t ahead = LANES * runs_ahead(LANES * job.depth);
    for (size_t row = 0; row < job.rows; row += LANES) {
        size_t ahead_bytes = distance_ahead(ahead, job.rows - row, step);
        const char *from = job.source.data + row * step;
        char *to = packed_row(&job, row);
        size_t rows = smaller(LANES, job.rows - row);
        for (size_t column = 0; column < job.depth; column += LANES) {
            size_t columns = smaller(LANES, job.depth - column);
            if (rows == LANES && columns == LANES)
                transpose_square(to, width_bytes, from, step, LANES, LANES, ahead_bytes);
            else
                transpose_square(to, width_bytes, from, step, rows, columns, ahead_bytes);
            from += VECTOR_BYTES;
            to += LANES * width_bytes;
        }
    }
}

static void pack(const struct pm_pack_job *packing)
{
    if (packing->rows == 0)
        return;
    if (packing->packed.first.row_step != REAL_BYTES)
        copy_rows(*packing);
    else if (packing->source.row_step == REAL_BYTES)
        copy_columns(*packing);
    else
        transpose_rows(*packing);
}

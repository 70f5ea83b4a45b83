#include "blas/gemm/view.h"

#include "blas/routine.h"

/* A sliver that lies along k is a stream for each of its rows; more go in turns. */
enum { MOST_STREAMS = 64, COPY_BYTES = 64 };

static struct pm_gemm_view view_of(struct pm_array array, struct pm_gemm_matrix matrix,
                                   int64_t element_bytes)
{
    struct pm_gemm_view view = { array, element_bytes, 0, 1, matrix.leading };
    return matrix.transposed ? pm_gemm_view_transposed(view) : view;
}

void pm_gemm_views_lay_out(struct pm_access_sink *sink, const struct pm_workload *workload,
                           const struct pm_gemm_job *job, struct pm_gemm_view *a,
                           struct pm_gemm_view *b, struct pm_gemm_view *c)
{
    struct pm_operand operands[PM_MAX_OPERANDS];
    struct pm_array arrays[PM_MAX_OPERANDS] = {};
    unsigned count = pm_blas_operands(workload, operands);
    unsigned element = pm_precision_bytes(job->problem.precision);
    for (unsigned i = 0; i < count; i++)
        arrays[i] = pm_access_array(sink, operands[i].name,
                                    (uint64_t)pm_operand_span(&operands[i]) * element);
    enum pm_gemm_role special = pm_gemm_job_special(job);
    bool second_first = special == PM_GEMM_NONE ? job->problem.swapped : special == PM_GEMM_B;
    bool one_array = special == PM_GEMM_C && job->products == 1;
    *a = view_of(arrays[second_first], job->problem.a, element);
    *b = view_of(arrays[!second_first && !one_array], job->problem.b, element);
    *c = view_of(arrays[count - 1], job->problem.c, element);
}

/* Each access is `elements` from (0, 0) on, and the next is `step` elements further. */
static struct pm_stream stream_of(struct pm_gemm_view view, enum pm_access_type type,
                                  int64_t elements, int64_t step)
{
    return pm_stream_of(view.array, type, view.first * view.element_bytes,
                        (uint32_t)(elements * view.element_bytes), step * view.element_bytes);
}

/* Reads a piece of each run, then writes those pieces: as they are, or as a transposed square. */
void pm_gemm_view_copy(struct pm_access_thread *thread, struct pm_gemm_view from,
                       struct pm_gemm_view to, int64_t rows, int64_t columns)
{
    if (from.row_step > from.column_step) {
        pm_gemm_view_copy(thread, pm_gemm_view_transposed(from), pm_gemm_view_transposed(to),
                          columns, rows);
        return;
    }
    int64_t piece = COPY_BYTES / from.element_bytes, together = to.row_step == 1 ? 1 : piece;
    for (int64_t j = 0; j < columns; j += together) {
        int64_t runs = columns - j < together ? columns - j : together;
        for (int64_t i = 0; i < rows; i += piece) {
            int64_t length = rows - i < piece ? rows - i : piece;
            struct pm_stream read =
                stream_of(pm_gemm_view_at(from, i, j), PM_READ, length, from.column_step);
            struct pm_stream write = stream_of(pm_gemm_view_at(to, i, j), PM_WRITE,
                                               together == 1 ? length : runs, to.row_step);
            pm_access_loop(thread, &read, 1, (uint64_t)runs);
            pm_access_loop(thread, &write, 1, together == 1 ? 1 : (uint64_t)length);
        }
    }
}

struct streams {
    struct pm_stream items[MOST_STREAMS];
    size_t count;
};

static void add_sliver(struct pm_access_thread *thread, struct streams *streams,
                       struct pm_gemm_view sliver, int64_t rows, int64_t steps)
{
    int64_t together = sliver.row_step == 1 ? rows : 1;
    for (int64_t i = 0; i < rows; i += together) {
        if (streams->count == MOST_STREAMS) {
            pm_access_loop(thread, streams->items, streams->count, (uint64_t)steps);
            streams->count = 0;
        }
        streams->items[streams->count++] =
            stream_of(pm_gemm_view_at(sliver, i, 0), PM_READ, together, sliver.column_step);
    }
}

void pm_gemm_view_multiply(struct pm_access_thread *thread, struct pm_gemm_view a, int64_t rows,
                           struct pm_gemm_view b, int64_t columns, int64_t steps)
{
    struct streams streams;
    streams.count = 0;
    add_sliver(thread, &streams, a, rows, steps);
    add_sliver(thread, &streams, b, columns, steps);
    pm_access_loop(thread, streams.items, streams.count, (uint64_t)steps);
}

void pm_gemm_view_update(struct pm_access_thread *thread, struct pm_gemm_view c, int64_t rows,
                         int64_t columns, bool loads)
{
    struct pm_stream both[] = { stream_of(c, PM_READ, rows, c.column_step),
                                stream_of(c, PM_WRITE, rows, c.column_step) };
    pm_access_loop(thread, loads ? both : both + 1, loads ? 2 : 1, (uint64_t)columns);
}

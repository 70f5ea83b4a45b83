#include "native/stream/merge.h"

#include "native/measure/buffer.h"

#include <string.h>

struct pm_merge {
    pm_stream_kernel *scale, *add; /* of real numbers */
    char *result, *buffers;
    size_t element_bytes, real_bytes, spacing_bytes;
    int64_t count, all; /* of the result's elements: those that a band reaches, and all */
    unsigned threads;
};

struct pm_merge *pm_merge_open(const struct pm_vector_plan *plan, const struct pm_blas_data *data,
                               const struct pm_stream_kernels *kernels, struct pm_arena *arena,
                               struct pm_error *error)
{
    const struct pm_array *result = &data->arrays[plan->walk.along[0]];
    struct pm_merge *merge = pm_arena_alloc(arena, 1, sizeof *merge);
    if (!merge) {
        (void)pm_fail_memory(error);
        return nullptr;
    }
    size_t page_bytes = pm_small_page_bytes();
    size_t pages = (size_t)plan->walk.rows * plan->element_bytes / page_bytes + 2;
    *merge = (struct pm_merge){
        .scale = kernels->kernels[PM_SCAL][false][PM_CONTIGUOUS],
        .add = kernels->kernels[PM_AXPY][false][PM_CONTIGUOUS],
        .result = result->data,
        .buffers = pm_buffer_alloc(arena, plan->team.threads * pages * page_bytes, 0, error),
        .element_bytes = plan->element_bytes,
        .real_bytes = plan->real_bytes,
        .spacing_bytes = pages * page_bytes,
        .count = plan->walk.rows,
        .all = result->operand.runs,
        .threads = plan->team.threads,
    };
    return merge->buffers ? merge : nullptr;
}

/* A triangle works in place, so its buffer starts with the elements that the thread reads. */
static void fill(const struct pm_merge *merge, pm_matrix_kernel *kernel, struct pm_matrix_call call,
                 char *buffer)
{
    size_t each = merge->element_bytes, all = (size_t)merge->count * each;
    size_t first = (size_t)call.columns.first * each, end = (size_t)call.columns.end * each;
    if (call.walk.sums)
        memcpy(buffer, merge->result, all);
    else
        memset(buffer, 0, all);
    if (call.walk.structure == PM_TRIANGULAR) {
        memcpy(buffer + first, merge->result + first, end - first);
        call.across = buffer;
    }
    call.along[0] = call.along[1] = buffer;
    call.beta = 1;
    kernel(&call);
    if (call.walk.sums) {
        memset(buffer, 0, first);
        memset(buffer + end, 0, all - end);
    }
}

void pm_merge_run(const struct pm_merge *merge, pm_matrix_kernel *kernel,
                  const struct pm_matrix_call calls[], unsigned thread)
{
    fill(merge, kernel, calls[thread], merge->buffers + thread * merge->spacing_bytes);
#pragma omp barrier
    size_t each = merge->element_bytes;
    size_t first =
        each * (size_t)pm_vector_share_start(merge->count, PM_SHARE_UNIT, merge->threads, thread);
    size_t end = each * (size_t)pm_vector_share_start(merge->count, PM_SHARE_UNIT, merge->threads,
                                                      thread + 1);
    char *own = merge->result + first;
    double beta = calls[thread].walk.structure == PM_TRIANGULAR ? 0 : calls[thread].beta;
    size_t scaled = (thread + 1 < merge->threads ? end : (size_t)merge->all * each) - first;
    struct pm_stream_call call = { .n = scaled / merge->real_bytes,
                                   .first = { own, own, own, own },
                                   .alpha = { beta } };
    if (beta == 0)
        memset(own, 0, scaled);
    else if (beta != 1)
        merge->scale(&call);
    call.alpha[0] = 1;
    call.n = (end - first) / merge->real_bytes;
    for (unsigned other = 0; other < merge->threads; other++) {
        call.first[0] = merge->buffers + other * merge->spacing_bytes + first;
        merge->add(&call);
    }
}

#include "native/measure/runner.h"
/* STREAM and Level 1 as they are modelled. */
#include "native/library/check.h"
#include "native/stream/runners.h"

#include <inttypes.h>
#include <math.h>

struct part {
    struct pm_stream_call call;
    size_t start;      /* the index of its first element */
    char padding[128]; /* threads write their results lines apart */
};

struct job {
    enum pm_routine_id id;
    pm_stream_kernel *kernel;
    struct pm_blas_data data;
    unsigned threads;
    struct part *parts;
    struct pm_element returned; /* as BLAS would */
};

static void join(struct job *job)
{
    struct pm_element all = {};
    double largest = -1;
    for (const struct part *part = job->parts; part < job->parts + job->threads; part++) {
        if (job->id != PM_IAMAX) {
            all.re += part->call.result[0];
            all.im += part->call.result[1];
        } else if (part->call.result[0] > largest) {
            largest = part->call.result[0];
            all.re = (double)(int64_t)(part->start + part->call.index + 1);
        }
    }
    job->returned = (struct pm_element){ job->id == PM_NRM2 ? sqrt(all.re) : all.re, all.im };
}

static void loop(void *state, uint64_t calls)
{
    struct job *job = state;
    bool reduces = pm_vector_reduces(job->id);
    pm_stream_kernel *kernel = job->kernel; /* no other thread reads the job, which `join` writes */
    struct part *parts = job->parts;
    unsigned threads = job->threads;
    for (uint64_t call = 0; call < calls; call++) {
        if (threads == 1) {
            kernel(&parts[0].call);
        } else {
#pragma omp parallel for num_threads(threads) schedule(static, 1)                                  \
    firstprivate(kernel, parts, threads)
            for (unsigned thread = 0; thread < threads; thread++)
                kernel(&parts[thread].call);
        }
        if (reduces)
            join(job);
    }
}

static double stream_element(const struct job *job, int64_t at)
{
    double in[PM_MAX_OPERANDS] = {}, alpha = job->data.alphas[0];
    for (unsigned i = 0; i < job->data.count; i++)
        in[i] = pm_array_initial(&job->data.arrays[i], at).re;
    switch (job->id) {
    case PM_STREAM_COPY:
        return in[1];
    case PM_STREAM_SCALE:
        return alpha * in[1];
    case PM_STREAM_ADD:
        return in[1] + in[2];
    case PM_STREAM_TRIAD:
        return in[1] + alpha * in[2];
    case PM_STREAM_TRIAD4:
        return in[1] + in[2] * in[3];
    default:
        return in[0];
    }
}

/* No element is larger than 2. */
static bool check_stream(const struct job *job, const char *who, struct pm_error *error)
{
    const struct pm_array *a = &job->data.arrays[0];
    double rounding = a->precision == PM_SINGLE ? 0x1p-22 : 0x1p-51, sum = 0;
    for (int64_t at = 0; at < a->operand.runs; at++) {
        double right = stream_element(job, at), found = pm_array_current(a, at).re;
        if (!(fabs(found - right) <= rounding))
            return pm_fail_as(error, PM_CHECK_FAILED, PM_NOWHERE,
                              "%s gave a wrong result: a[%" PRId64 "] is %g, not %g", who, at,
                              found, right);
        sum += right;
    }
    return job->id != PM_STREAM_LOAD ||
           fabs(job->returned.re - sum) <= 4 * rounding * (double)a->operand.runs ||
           pm_fail_as(error, PM_CHECK_FAILED, PM_NOWHERE, "%s gave a wrong result: %g for %g", who,
                      job->returned.re, sum);
}

static bool check(void *state, struct pm_error *error)
{
    const char *who = PM_NATIVE_KERNEL;
    struct job *job = state;
    loop(job, 1);
    return pm_routines[job->id].level == 0 ? check_stream(job, who, error)
                                           : pm_blas_check(&job->data, job->returned, who, error);
}

static struct part part_of(const struct job *job, unsigned thread)
{
    const struct pm_blas_data *data = &job->data;
    int64_t n = data->arrays[0].operand.runs;
    int64_t start = pm_vector_share_start(n, PM_SHARE_UNIT, job->threads, thread);
    int64_t end = pm_vector_share_start(n, PM_SHARE_UNIT, job->threads, thread + 1);
    struct part part = { { .n = (size_t)(end - start), .alpha = { data->alphas[0] } },
                         .start = (size_t)start };
    for (unsigned slot = 0; slot < PM_MAX_OPERANDS; slot++) { /* the loops move every pointer */
        const struct pm_array *array = &data->arrays[slot < data->count ? slot : 0];
        const struct pm_operand *operand = &array->operand;
        ptrdiff_t step = operand->stride * pm_precision_bytes(array->precision);
        bool backwards = pm_vector_runs_backwards(data->workload, operand);
        int64_t first = backwards ? n - 1 - start : start;
        part.call.first[slot] = array->data + (end > start ? first * step : 0);
        part.call.step_bytes[slot] = backwards ? -step : step;
    }
    return part;
}

bool pm_vector_job_open(const struct pm_vector_plan *plan, const struct pm_workload *workload,
                        const struct pm_stream_kernels *kernels, struct pm_arena *arena,
                        struct pm_job *opened, struct pm_error *error)
{
    unsigned threads = plan->team.threads;
    struct job *job = pm_arena_alloc(arena, 1, sizeof *job);
    struct part *parts = pm_arena_alloc(arena, threads, sizeof *parts);
    if (!job || !parts)
        return pm_fail_memory(error);
    enum pm_stream_mode mode = plan->streaming ? PM_STREAMING_STORES : PM_CONTIGUOUS;
    *job = (struct job){ .id = plan->routine->id, .threads = threads, .parts = parts };
    job->kernel = kernels->kernels[job->id][plan->is_complex][plan->stepped ? PM_STEPPED : mode];
    if (!job->kernel)
        return pm_fail(error, PM_NOWHERE, "this CPU has no streaming stores; use streaming=no");
    if (!pm_blas_data_open(&job->data, workload, arena, error))
        return false;
    if (job->id != PM_COPY && job->id != PM_SWAP)
        job->data.alphas[0] = -1; /* no kernel's time depends on it, and this one does not drift */
    for (unsigned thread = 0; thread < threads; thread++)
        parts[thread] = part_of(job, thread);
    opened->subject.loop = loop;
    opened->subject.state = job;
    opened->check = check;
    opened->bytes = job->data.bytes;
    return true;
}

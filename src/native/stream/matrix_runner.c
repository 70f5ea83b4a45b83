/* Level 2 as it is modelled. What has no kernel here falls to the system's BLAS. */
#include "native/library/check.h"
#include "native/stream/merge.h"
#include "native/stream/runners.h"

#include <omp.h>

struct job {
    pm_matrix_kernel *kernel;
    struct pm_blas_data data;
    unsigned threads;
    struct pm_matrix_call *calls; /* one for each thread */
    struct pm_merge *merge;       /* nullptr unless the threads have results of their own */
    uint64_t turn;
};

bool pm_matrix_job_exists(const struct pm_workload *workload)
{
    unsigned trans = pm_choice(workload, PM_BLAS_TRANS);
    return pm_integer(workload, PM_BLAS_INCX) == 1 && pm_integer(workload, PM_BLAS_INCY) == 1 &&
           !(trans == PM_CONJUGATE_TRANSPOSE &&
             pm_precision_is_complex(pm_blas_precision(workload)));
}

static void loop(void *state, uint64_t calls)
{
    struct job *job = state;
    uint64_t turn = job->turn; /* the threads read the job, so nothing in it changes meanwhile */
    job->turn += calls;
    for (uint64_t call = 0; call < calls; call++, turn++) {
        for (unsigned i = 0; job->data.betas[0] != job->data.betas[1] && i < job->threads; i++)
            job->calls[i].beta = job->data.betas[turn % 2];
        if (job->threads == 1) {
            job->kernel(job->calls);
        } else if (job->merge) {
#pragma omp parallel num_threads(job->threads)
            pm_merge_run(job->merge, job->kernel, job->calls, (unsigned)omp_get_thread_num());
        } else {
#pragma omp parallel for num_threads(job->threads) schedule(static, 1)
            for (unsigned thread = 0; thread < job->threads; thread++)
                job->kernel(&job->calls[thread]);
        }
    }
}

static bool check(void *state, struct pm_error *error)
{
    struct job *job = state;
    loop(job, 1);
    if (!pm_blas_check(&job->data, (struct pm_element){}, PM_NATIVE_KERNEL, error))
        return false;
    pm_blas_data_calm(&job->data);
    return true;
}

static struct pm_matrix_call call_of(const struct pm_vector_plan *plan,
                                     const struct pm_blas_data *data, unsigned thread)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    const struct pm_array *arrays = data->arrays;
    struct pm_matrix_call call = {
        .walk = *walk,
        .matrix = arrays[walk->matrix].data,
        .stride = arrays[walk->matrix].operand.stride,
        .along = { arrays[walk->along[0]].data, arrays[walk->along[1]].data },
        .across = arrays[walk->across].data,
        .columns = pm_walk_column_share(plan, thread),
        .rows = pm_walk_row_share(plan, thread),
        .alpha = data->alphas[0],
        .beta = data->betas[0],
        .solves = plan->routine->id == PM_TRSV,
        .unit_diagonal = pm_choice(data->workload, PM_BLAS_DIAG) == PM_UNIT_DIAGONAL,
    };
    call.scaled = walk->sums ? call.columns : call.rows;
    if (thread + 1 == plan->team.threads) /* a band may end before the result does */
        call.scaled.end = arrays[walk->sums ? walk->across : walk->along[0]].operand.runs;
    return call;
}

bool pm_matrix_job_open(const struct pm_vector_plan *plan, const struct pm_workload *workload,
                        const struct pm_stream_kernels *kernels, struct pm_arena *arena,
                        struct pm_job *opened, struct pm_error *error)
{
    struct job *job = pm_arena_alloc(arena, 1, sizeof *job);
    struct pm_matrix_call *calls = pm_arena_alloc(arena, plan->team.threads, sizeof *calls);
    if (!job || !calls)
        return pm_fail_memory(error);
    *job = (struct job){ kernels->level2[plan->is_complex], .threads = plan->team.threads,
                         .calls = calls };
    if (!pm_blas_data_open(&job->data, workload, arena, error))
        return false;
    for (unsigned thread = 0; thread < job->threads; thread++)
        calls[thread] = call_of(plan, &job->data, thread);
    if (pm_walk_merges(plan) &&
        !(job->merge = pm_merge_open(plan, &job->data, kernels, arena, error)))
        return false;
    opened->subject.loop = loop;
    opened->subject.state = job;
    opened->check = check;
    opened->bytes = job->data.bytes;
    return true;
}

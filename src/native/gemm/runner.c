/* Runs a GEMM workload with the plan that the model derived for it. */
#include "native/measure/runner.h"
#include "native/gemm/multiply.h"
#include "native/library/check.h"
#include "native/measure/buffer.h"
#include "native/measure/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

struct gemm_job {
    struct pm_multiply call;
    struct pm_blas_data data;
    struct pm_gemm_times *times;
    double reading_s;
    unsigned threads, turn;
};

static void loop(void *state, uint64_t calls)
{
    struct gemm_job *job = state;
    for (uint64_t i = 0; i < calls; i++) {
        job->call.beta = job->data.betas[job->turn];
        job->turn ^= 1;
        pm_multiply(&job->call);
    }
}

static bool check(void *state, struct pm_error *error)
{
    struct gemm_job *job = state;
    loop(job, 1);
    return pm_blas_check(&job->data, (struct pm_element){}, "the native GEMM", error);
}

static double reading_seconds(void)
{
    constexpr int READINGS = 64;
    double least = INFINITY;
    for (int round = 0; round < 8; round++) {
        double start = pm_now_s(), end = start;
        for (int i = 0; i < READINGS; i++)
            end = pm_now_s();
        least = fmin(least, (end - start) / READINGS);
    }
    return least;
}

static bool profile(void *state, struct pm_profile *result, struct pm_error *error)
{
    static const char *const names[] = { "pack A", "pack B",
                                         "kernel + C update + edge tiles + fetch A + fetch B" };
    struct gemm_job *job = state;
    (void)error;
    for (unsigned thread = 0; thread < job->threads; thread++)
        job->times[thread] = (struct pm_gemm_times){ pm_now_s, .reading_s = job->reading_s };
    job->call.times = job->times;
    loop(job, 1);
    job->call.times = nullptr;
    unsigned busiest = 0;
    for (unsigned thread = 0; thread < job->threads; thread++) {
        result->thread_seconds[thread] = 0;
        for (unsigned phase = 0; phase < PM_TIMER_WAIT; phase++)
            result->thread_seconds[thread] += job->times[thread].seconds[phase];
        if (result->thread_seconds[thread] > result->thread_seconds[busiest])
            busiest = thread;
    }
    result->phase_count = 0;
    for (unsigned phase = 0; phase < PM_TIMER_WAIT; phase++) {
        if (job->times[busiest].seconds[phase] == 0)
            continue;
        result->phases[result->phase_count].name = names[phase];
        result->phases[result->phase_count++].seconds = fmax(job->times[busiest].seconds[phase], 0);
    }
    return true;
}

static bool refuse_tile(const struct pm_multiply *call, const struct pm_isa *isa,
                        struct pm_error *error)
{
    const struct pm_gemm_kernels *kernels = call->kernels;
    char list[256] = "";
    for (size_t mr = kernels->lanes; pm_gemm_has_tile(kernels, mr, 1); mr += kernels->lanes) {
        size_t nr = 1, used = strlen(list);
        while (pm_gemm_has_tile(kernels, mr, nr + 1))
            nr++;
        (void)snprintf(list + used, sizeof list - used, "%smr=%zu with nr up to %zu",
                       used ? ", " : "", mr, nr);
    }
    return pm_fail(error, PM_NOWHERE,
                   "the native GEMM has no %" PRId64 " x %" PRId64
                   " tile for %s; it has %s. To time "
                   "another tile, use --kernel or --library",
                   call->plan.mr, call->plan.nr, isa->name, list);
}

static struct pm_strided strided(const struct pm_array *array, struct pm_gemm_matrix matrix,
                                 size_t element)
{
    struct pm_strided stored = { array->data, element, (size_t)matrix.leading * element };
    return matrix.transposed ? pm_strided_transposed(stored) : stored;
}

static bool open_job(const struct pm_node *node, const struct pm_prediction *prediction,
                     const struct pm_run_options *options, struct pm_arena *arena,
                     struct pm_job *job, struct pm_error *error)
{
    (void)node;
    const struct pm_workload *workload = &prediction->workload;
    struct pm_gemm_problem problem = pm_gemm_problem_of(workload);
    size_t element = pm_precision_bytes(problem.precision);
    struct gemm_job *gemm = pm_arena_alloc(arena, 1, sizeof *gemm);
    if (!gemm)
        return pm_fail_memory(error);
    struct pm_multiply *call = &gemm->call;
    *call = (struct pm_multiply){ .kernels = pm_gemm_kernels_of(options->isa, element),
                                  .m = (size_t)problem.m,
                                  .n = (size_t)problem.n,
                                  .k = (size_t)problem.k,
                                  .alpha = problem.alpha,
                                  .plan = pm_gemm_plan_of(workload) };
    if (pm_blas_is_openblas(workload))
        return pm_fail(error, PM_NOWHERE,
                       "code=openblas predicts that library; add --library openblas to time it");
    if (!pm_gemm_has_tile(call->kernels, (size_t)call->plan.mr, (size_t)call->plan.nr))
        return refuse_tile(call, options->isa, error);
    if (problem.a.transposed && !call->plan.pack_a)
        return pm_fail(error, PM_NOWHERE,
                       "the native GEMM must pack a transposed A; leave pack_a unset");
    if (!pm_blas_data_open(&gemm->data, workload, arena, error))
        return false;
    call->a = strided(&gemm->data.arrays[problem.swapped], problem.a, element);
    call->b = strided(&gemm->data.arrays[!problem.swapped], problem.b, element);
    call->c = strided(&gemm->data.arrays[2], problem.c, element);
    gemm->threads = call->plan.jc_threads * call->plan.ic_threads * call->plan.jr_threads;
    size_t bytes = pm_multiply_lay_out(call);
    call->workspace = pm_buffer_alloc(arena, bytes + gemm->threads * sizeof *gemm->times,
                                      (uint64_t)pm_integer(workload, PM_PAGES), error);
    if (!call->workspace)
        return false;
    gemm->times = (void *)(call->workspace + bytes);
    gemm->reading_s = reading_seconds();
    job->subject.loop = loop;
    job->subject.state = gemm;
    job->check = check;
    job->profile = profile;
    job->bytes = gemm->data.bytes + (double)bytes;
    job->ran = pm_arena_format(arena, "native GEMM, %s", options->isa->name);
    return job->ran || pm_fail_memory(error);
}

const struct pm_runner pm_runner_gemm = { pm_accepts_real_gemm, open_job };

/* Runs a user's micro-kernel alone, on one core. docs/libraries.md gives its signature. */
#include "native/measure/runner.h"

#include "model/scenario.h"
#include "native/library/check.h"
#include "native/library/guard.h"
#include "native/library/library.h"

#include <inttypes.h>

/* The columns of C are further apart than the tile is tall, to show a kernel that ignores ldc. */
constexpr int C_PADDING_ELEMENTS = 16;

struct kernel_job {
    void (*kernel)(long kc, const void *a, const void *b, void *c, long ldc);
    const char *name;
    struct pm_workload tile; /* one call, as a GEMM on packed slivers */
    struct pm_blas_data data;
};

static void loop(void *state, uint64_t calls)
{
    const struct kernel_job *job = state;
    const struct pm_array *arrays = job->data.arrays;
    long kc = (long)pm_integer(&job->tile, PM_BLAS_K),
         ldc = (long)pm_integer(&job->tile, PM_BLAS_LDC);
    for (uint64_t i = 0; i < calls; i++)
        job->kernel(kc, arrays[0].data, arrays[1].data, arrays[2].data, ldc);
}

static void call_once(void *state)
{
    loop(state, 1);
}

static bool check(void *state, struct pm_error *error)
{
    struct kernel_job *job = state;
    int fault = pm_guard_call(call_once, job);
    if (fault)
        return pm_fail_as(error, PM_CHECK_FAILED, PM_NOWHERE, "%s crashed: %s", job->name,
                          strsignal(fault));
    return pm_blas_check(&job->data, (struct pm_element){}, job->name, error);
}

static struct pm_workload tile_of(const struct pm_workload *gemm)
{
    double mr = pm_number(gemm, PM_BLAS_MR), nr = pm_number(gemm, PM_BLAS_NR);
    const struct {
        unsigned parameter;
        double number;
    } settings[] = {
        { PM_THREADS, 1 },
        { PM_BLAS_JC_THREADS, 1 },
        { PM_BLAS_IC_THREADS, 1 },
        { PM_BLAS_JR_THREADS, 1 },
        { PM_BLAS_M, mr },
        { PM_BLAS_N, nr },
        { PM_BLAS_K, pm_number(gemm, PM_BLAS_KC) },
        { PM_BLAS_LDA, mr },
        { PM_BLAS_LDB, nr },
        { PM_BLAS_LDC, mr + C_PADDING_ELEMENTS },
        { PM_BLAS_LAYOUT, PM_COLUMN_MAJOR },
        { PM_BLAS_TRANSA, PM_NO_TRANSPOSE },
        { PM_BLAS_TRANSB, PM_TRANSPOSE },
        { PM_BLAS_ALPHA, 1 },
        { PM_BLAS_BETA, 1 },
        { PM_BLAS_PACK_A, PM_PACK_YES },
        { PM_BLAS_PACK_B, PM_PACK_YES },
    };
    struct pm_workload tile = *gemm;
    for (size_t i = 0; i < PM_COUNT(settings); i++)
        tile.values[settings[i].parameter].number = settings[i].number;
    return tile;
}

static bool predict(const struct pm_node *node, const struct pm_workload *tile, struct pm_job *job,
                    struct pm_error *error)
{
    struct pm_scenario scenario = { *node, *tile };
    struct pm_prediction prediction;
    if (!pm_scenario_predict(&scenario, nullptr, &prediction, error))
        return false;
    job->flops = prediction.flops;
    job->ceiling_seconds = prediction.flops / prediction.peak_flops_per_s;
    for (unsigned i = 0; i < prediction.fact_count; i++)
        if (strcmp(prediction.facts[i].key, "kernel_peak_gflops") == 0)
            job->predicted_seconds = prediction.flops / prediction.facts[i].number / 1e9;
    return true;
}

static bool find_kernel(const char *place, struct pm_arena *arena, struct kernel_job *own,
                        struct pm_job *job, struct pm_error *error)
{
    const char *colon = strrchr(place, ':');
    if (!colon || colon == place || !colon[1])
        return pm_fail(error, PM_NOWHERE,
                       "--kernel is '%s'; give LIB:SYMBOL, such as ./kernel.so:dgemm_24x8", place);
    const char *path = pm_arena_copy(arena, place, (size_t)(colon - place));
    struct pm_library library;
    if (!path)
        return pm_fail_memory(error);
    if (!pm_library_open(path, 1, &library, error))
        return false;
    pm_function *function = pm_library_symbol(&library, colon + 1);
    if (!function)
        return pm_fail(error, PM_NOWHERE, "%s exports no '%s'; `nm -D` lists what it does",
                       library.path, colon + 1);
    own->kernel = (void (*)(long, const void *, const void *, void *, long))function;
    own->name =
        pm_arena_format(arena, "%s, as a %" PRId64 " x %" PRId64 " kernel,", colon + 1,
                        pm_integer(&own->tile, PM_BLAS_MR), pm_integer(&own->tile, PM_BLAS_NR));
    const char *where = pm_library_describe(&library, function, arena);
    job->ran = where ? pm_arena_format(arena, "%s in %s, one tile on one core", colon + 1, where)
                     : nullptr;
    return (own->name && job->ran) || pm_fail_memory(error);
}

static bool open_job(const struct pm_node *node, const struct pm_prediction *prediction,
                     const struct pm_run_options *options, struct pm_arena *arena,
                     struct pm_job *job, struct pm_error *error)
{
    const struct pm_workload *workload = &prediction->workload;
    if (!workload->values[PM_BLAS_MR].given || !workload->values[PM_BLAS_NR].given)
        return pm_fail(error, PM_NOWHERE,
                       "--kernel needs the kernel's tile; add -D mr=ROWS -D nr=COLUMNS");
    struct kernel_job *own = pm_arena_alloc(arena, 1, sizeof *own);
    if (!own)
        return pm_fail_memory(error);
    own->tile = tile_of(workload);
    if (!find_kernel(options->kernel, arena, own, job, error) ||
        !predict(node, &own->tile, job, error) ||
        !pm_blas_data_open(&own->data, &own->tile, arena, error))
        return false;
    job->subject.threads = 1;
    job->subject.cold = false;
    job->subject.loop = loop;
    job->subject.state = own;
    job->check = check;
    job->bytes = own->data.bytes;
    return true;
}

const struct pm_runner pm_runner_kernel = { pm_accepts_real_gemm, open_job };

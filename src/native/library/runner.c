/* Runs any routine of Level 1 to 3 in a shared library. */
#include "native/measure/runner.h"

#include "native/library/call.h"
#include "native/library/check.h"
#include "native/library/guard.h"
#include "native/measure/clock.h"
#include "native/measure/pin.h"

struct library_job {
    struct pm_library library;
    struct pm_call call;
    struct pm_blas_data data;
    enum pm_affinity affinity;
    /* To and from the work that runs beside the library's threads: */
    uint64_t calls;
    double seconds;
    struct pm_element returned;
    int fault;
};

static bool accepts(const struct pm_workload *workload, const struct pm_run_options *options)
{
    (void)options;
    return pm_is_blas(workload) && pm_blas_routine(workload)->level > 0;
}

static void time_calls(void *state)
{
    struct library_job *job = state;
    double start = pm_now_s();
    pm_call_repeat(&job->call, job->calls);
    job->seconds = pm_now_s() - start;
}

static bool run(void *state, uint64_t calls, double *seconds, struct pm_error *error)
{
    struct library_job *job = state;
    (void)error;
    job->calls = calls;
    pm_library_run(&job->library, job->affinity, time_calls, job);
    *seconds = job->seconds;
    return true;
}

static void call_once(void *state)
{
    struct library_job *job = state;
    job->returned = pm_call_once(&job->call);
}

static void call_guarded(void *state)
{
    struct library_job *job = state;
    job->fault = pm_guard_call(call_once, job);
}

static bool check(void *state, struct pm_error *error)
{
    struct library_job *job = state;
    pm_pin_release(); /* threads that the library starts now must not inherit one CPU */
    pm_library_run(&job->library, job->affinity, call_guarded, job);
    if (job->fault)
        return pm_fail_as(error, PM_CHECK_FAILED, PM_NOWHERE, "%s crashed: %s",
                          job->call.symbol.text, strsignal(job->fault));
    if (!pm_blas_check(&job->data, job->returned, job->call.symbol.text, error))
        return false;
    pm_blas_data_calm(&job->data);
    return true;
}

static bool open_job(const struct pm_node *node, const struct pm_prediction *prediction,
                     const struct pm_run_options *options, struct pm_arena *arena,
                     struct pm_job *job, struct pm_error *error)
{
    (void)node;
    const struct pm_workload *workload = &prediction->workload;
    struct library_job *own = pm_arena_alloc(arena, 1, sizeof *own);
    if (!own)
        return pm_fail_memory(error);
    own->affinity = job->subject.affinity;
    unsigned threads = pm_choice(workload, PM_THREADS);
    if (!pm_library_open(options->library ? options->library : PM_SYSTEM_BLAS, threads,
                         &own->library, error))
        return options->library ? false
                                : pm_fail(error, PM_NOWHERE,
                                          "%s has no native kernel, and the system has no BLAS "
                                          "(libblas.so.3); name one with --library",
                                          pm_signature_name(workload).text);
    if (!pm_call_find(&own->call, &own->library, workload, error) ||
        !pm_pin_team(threads, own->affinity, error) ||
        !pm_blas_data_open(&own->data, workload, arena, error))
        return false;
    pm_call_bind(&own->call, &own->data);
    job->subject.run = run;
    job->subject.state = own;
    job->check = check;
    job->bytes = own->data.bytes;
    const char *where = pm_library_describe(&own->library, own->call.function, arena);
    job->ran = where ? pm_arena_format(arena, "%s in %s%s", own->call.symbol.text,
                                       options->library ? "" : "the system's BLAS, ", where)
                     : nullptr;
    return job->ran || pm_fail_memory(error);
}

const struct pm_runner pm_runner_library = { accepts, open_job };

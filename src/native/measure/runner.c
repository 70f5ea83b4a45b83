#include "native/measure/runner.h"

#include "native/measure/pin.h"

static const struct pm_runner *const runners[] = { &pm_runner_gemm, &pm_runner_stream,
                                                   &pm_runner_parallel, &pm_runner_nest,
                                                   &pm_runner_library };

static bool choose(const struct pm_workload *workload, const struct pm_run_options *options,
                   const struct pm_runner **runner, struct pm_error *error)
{
    if (options->kernel || options->library) {
        *runner = options->kernel ? &pm_runner_kernel : &pm_runner_library;
        if ((*runner)->accepts(workload, options))
            return true;
        return pm_fail(error, PM_NOWHERE, "%s; %s is not one",
                       options->kernel ? "--kernel times the micro-kernel of a real GEMM"
                                       : "--library times BLAS routines",
                       workload->name);
    }
    for (size_t i = 0; i < PM_COUNT(runners); i++) {
        *runner = runners[i];
        if ((*runner)->accepts(workload, options))
            return true;
    }
    return pm_fail(error, PM_NOWHERE,
                   "%s cannot be run here; time it yourself and give the times with --measured",
                   workload->name);
}

bool pm_job_open(const struct pm_node *node, const struct pm_prediction *prediction,
                 const struct pm_run_options *options, struct pm_arena *arena, struct pm_job *job,
                 struct pm_error *error)
{
    const struct pm_workload *workload = &prediction->workload;
    *job = (struct pm_job){
        .subject = { .threads = pm_choice(workload, PM_THREADS),
                     .affinity = (enum pm_affinity)pm_choice(workload, PM_AFFINITY),
                     .cold = pm_choice(workload, PM_CACHE) == PM_COLD },
        .predicted_seconds = prediction->seconds,
        .ceiling_seconds = prediction->ceiling_seconds,
        .flops = prediction->flops,
    };
    struct pm_subject *subject = &job->subject;
    const struct pm_runner *runner = nullptr;
    bool opened = choose(workload, options, &runner, error) &&
                  pm_pin_team(subject->threads, subject->affinity, error) &&
                  runner->open(node, prediction, options, arena, job, error) &&
                  pm_pin_team(subject->threads, subject->affinity, error) &&
                  job->check(subject->state, error);
    subject->far = pm_is_far(&node->host, job->bytes / subject->threads);
    pm_pin_release();
    return opened;
}

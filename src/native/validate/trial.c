#include "native/validate/trial.h"

#include "native/measure/clock.h"

#include <string.h>

/* A wrong result ends this trial alone. */
static bool survive(struct pm_trial *trial, bool succeeded, const struct pm_error *error)
{
    if (!succeeded && error->status == PM_CHECK_FAILED) {
        trial->wrong = true;
        trial->failure = *error;
    }
    return succeeded || trial->wrong;
}

bool pm_trial_open(struct pm_trial *trial, const struct pm_run_options *options,
                   struct pm_error *error)
{
    if (!pm_scenario_predict(&trial->scenario, &trial->arena, &trial->prediction, error))
        return false;
    struct pm_profile *profiles[] = { &trial->profile, &trial->latest, &trial->sum };
    for (size_t i = 0; i < PM_COUNT(profiles); i++) {
        profiles[i]->thread_seconds = pm_arena_alloc(
            &trial->arena, pm_choice(&trial->prediction.workload, PM_THREADS), sizeof(double));
        if (!profiles[i]->thread_seconds)
            return pm_fail_memory(error);
    }
    return survive(trial,
                   pm_job_open(&trial->scenario.node, &trial->prediction, options, &trial->arena,
                               &trial->job, error),
                   error);
}

/* A job that has gone wrong answers with a long time, so that the rounds move on at once. */
static bool run_job(void *state, uint64_t calls, double *seconds, struct pm_error *error)
{
    struct pm_trial *trial = state;
    const struct pm_subject *subject = &trial->job.subject;
    bool alive =
        trial->wrong || survive(trial, subject->run(subject->state, calls, seconds, error), error);
    if (trial->wrong)
        *seconds = 1e3;
    return alive;
}

static void clear(struct pm_profile *profile, unsigned threads)
{
    *profile = (struct pm_profile){ .thread_seconds = profile->thread_seconds };
    memset(profile->thread_seconds, 0, threads * sizeof(double));
}

static void accumulate(struct pm_profile *sum, const struct pm_profile *part, unsigned threads,
                       double weight)
{
    sum->phase_count = part->phase_count;
    for (unsigned i = 0; i < part->phase_count; i++) {
        sum->phases[i].name = part->phases[i].name;
        sum->phases[i].seconds += weight * part->phases[i].seconds;
    }
    for (unsigned i = 0; i < threads; i++)
        sum->thread_seconds[i] += weight * part->thread_seconds[i];
}

static bool run_profile(void *state, uint64_t calls, double *seconds, struct pm_error *error)
{
    struct pm_trial *trial = state;
    unsigned threads = pm_choice(&trial->prediction.workload, PM_THREADS);
    clear(&trial->sum, threads);
    double start = pm_now_s();
    for (uint64_t call = 0; call < calls && !trial->wrong; call++) {
        clear(&trial->latest, threads);
        if (!survive(trial, trial->job.profile(trial->job.subject.state, &trial->latest, error),
                     error))
            return false;
        accumulate(&trial->sum, &trial->latest, threads, 1);
    }
    *seconds = trial->wrong ? 1e3 : pm_now_s() - start;
    if (trial->profile_seconds == 0 || *seconds / (double)calls < trial->profile_seconds) {
        trial->profile_seconds = *seconds / (double)calls;
        clear(&trial->profile, threads);
        accumulate(&trial->profile, &trial->sum, threads, 1 / (double)calls);
    }
    return true;
}

size_t pm_trial_subjects(struct pm_trial *trial, struct pm_subject subjects[2])
{
    if (trial->wrong)
        return 0;
    subjects[0] = subjects[1] = trial->job.subject;
    if (!subjects[0].loop) {
        subjects[0].run = run_job;
        subjects[0].state = trial;
    }
    subjects[1].loop = nullptr;
    subjects[1].run = run_profile;
    subjects[1].state = trial;
    subjects[1].brief = true;
    return trial->job.profile ? 2 : 1;
}

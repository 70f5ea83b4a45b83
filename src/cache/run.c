#include "cache/pass.h"
#include "cache/trace.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { PROGRESS_ACCESSES = 1 << 16 };

int pm_pass_threads(size_t useful)
{
    return useful < (size_t)omp_get_max_threads() ? (int)useful : omp_get_max_threads();
}

/* Generating a model's accesses costs less than sending them to another core. So each thread
 * generates them all, for its share of the simulators' parts. */
struct share {
    const struct pm_pass *pass;
    bool *abandoned; /* by all, since one has failed */
    bool reports;
    size_t job_count;
    struct job {
        struct pm_simulator *simulator;
        enum pm_part part;
    } *jobs;
    struct pm_access_sink sink;
    uint64_t done, reported;
};

static bool report(struct share *share)
{
    double expected = share->sink.expected;
    share->reported = share->done;
    uint64_t done = share->done;
    for (unsigned array = 0; array < share->sink.array_count; array++)
        done += share->sink.repeats.counts[array][PM_READ].accesses +
                share->sink.repeats.counts[array][PM_WRITE].accesses;
    if (share->reports)
        pm_progress_report(share->pass->progress, share->pass->doing,
                           expected > 0 ? fmin(1, (double)done / expected) : -1);
    bool abandoned = false;
#pragma omp atomic read
    abandoned = *share->abandoned;
    return !abandoned;
}

static bool consume(void *context, struct pm_batch batch, struct pm_error *error)
{
    struct share *share = context;
    for (const struct job *job = share->jobs; job < share->jobs + share->job_count; job++)
        if (!pm_simulator_feed_part(job->simulator, job->part, batch, error))
            return false;
    share->done += batch.count;
    return share->done - share->reported < PROGRESS_ACCESSES || report(share);
}

static void deal_jobs(struct share *share, size_t thread, size_t threads)
{
    size_t dealt = 0;
    for (enum pm_part part = 0; part < PM_PARTS; part++)
        for (size_t index = 0; index < share->pass->count; index++) {
            struct pm_simulator *simulator = share->pass->simulators[index];
            if (!pm_simulator_has_part(simulator, part) || dealt++ % threads != thread)
                continue;
            share->jobs[share->job_count++] = (struct job){ simulator, part };
            pm_simulator_allow(simulator, part, &share->sink.repeats);
        }
}

static bool generate_share(const struct pm_pass *pass, bool *abandoned, struct pm_error *error)
{
    struct share share = { pass, .reports = omp_get_thread_num() == 0 };
    share.abandoned = abandoned;
    share.sink = (struct pm_access_sink){ .consume = consume,
                                          .context = &share,
                                          .repeats = { .line_bytes = UINT64_MAX,
                                                       .most_streams = UINT_MAX } };
    share.jobs = calloc(pass->count * PM_PARTS, sizeof *share.jobs);
    if (!share.jobs)
        return pm_fail_memory(error);
    deal_jobs(&share, (size_t)omp_get_thread_num(), (size_t)omp_get_num_threads());
    bool ok = pass->workload->kind->addresses(pass->node, pass->workload, &share.sink, error);
    for (const struct job *job = share.jobs; job < share.jobs + share.job_count; job++)
        if (job->part == PM_PART_CORES)
            pm_simulator_conclude(job->simulator, &share.sink);
    free(share.jobs);
    return ok;
}

static bool generate(const struct pm_pass *pass, struct pm_error *error)
{
    bool abandoned = false;
#pragma omp parallel num_threads(pm_pass_threads(2 * pass->count))
    {
        struct pm_error own;
        if (!generate_share(pass, &abandoned, &own)) {
            bool before = false;
#pragma omp atomic capture
            {
                before = abandoned;
                abandoned = true;
            }
            if (!before)
                *error = own;
        }
    }
    return !abandoned;
}

static bool warm(struct pm_pass pass, struct pm_error *error)
{
    pass.doing = "warming the caches";
    for (size_t index = 0; index < pass.count; index++)
        pm_simulator_warm(pass.simulators[index]);
    bool ok = generate(&pass, error);
    for (size_t index = 0; index < pass.count; index++)
        pm_simulator_restart(pass.simulators[index]);
    return ok;
}

bool pm_simulators_run(struct pm_simulator *const *simulators, size_t count,
                       const struct pm_node *node, const struct pm_workload *workload,
                       struct pm_progress progress, struct pm_error *error)
{
    struct pm_pass pass = { simulators, count, node, workload, progress, "simulating" };
    if (workload->kind == &pm_kind_trace)
        return pm_pass_relay(&pass, error);
    return pm_workload_has_addresses(workload, error) &&
           (count == 0 || ((pm_choice(workload, PM_CACHE) != PM_WARM || warm(pass, error)) &&
                           generate(&pass, error)));
}

bool pm_workload_has_addresses(const struct pm_workload *workload, struct pm_error *error)
{
    return workload->kind->addresses ||
           pm_fail(error, PM_NOWHERE,
                   "%s has no memory accesses to simulate; give a trace, a BLAS routine or a loop "
                   "nest",
                   workload->name);
}

bool pm_simulate(const struct pm_node *node, const struct pm_workload *workload,
                 struct pm_simulator_options options, struct pm_counts *counts,
                 struct pm_error *error)
{
    struct pm_simulator *simulator = pm_simulator_create(&node->host, workload, options, error);
    bool ok = simulator &&
              pm_simulators_run(&simulator, 1, node, workload, (struct pm_progress){}, error);
    if (ok)
        pm_simulator_counts(simulator, counts);
    pm_simulator_free(simulator);
    return ok;
}

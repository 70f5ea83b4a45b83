#include "cache/support.h"

#include "cost/team.h"

static void release(void *simulator)
{
    pm_simulator_free(simulator);
}

struct pm_simulator *test_simulator(const struct pm_machine *machine, unsigned threads,
                                    struct pm_simulator_options options)
{
    struct pm_workload workload = {};
    workload.values[PM_THREADS].number = threads;
    workload.values[PM_AFFINITY].number = PM_COMPACT;
    workload.values[PM_PAGES].number = 4096;
    struct pm_simulator *simulator = pm_simulator_create(machine, &workload, options, &test_error);
    assert_succeeds(simulator != nullptr);
    assert_true(pm_arena_adopt(&test_arena, simulator, release));
    return simulator;
}

const struct pm_counts *test_counts(const struct pm_simulator *simulator)
{
    struct pm_counts *counts = pm_arena_alloc(&test_arena, 1, sizeof *counts);
    pm_simulator_counts(simulator, counts);
    return counts;
}

static bool record(void *context, struct pm_batch batch, struct pm_error *error)
{
    struct recording *recording = context;
    if (recording->count + batch.count > PM_COUNT(recording->accesses))
        return pm_fail(error, PM_NOWHERE, "the recording is full");
    for (size_t i = 0; i < batch.count; i++) {
        recording->threads[recording->count] = batch.thread;
        recording->accesses[recording->count++] = batch.accesses[i];
    }
    return true;
}

struct recording *test_recording(void)
{
    struct recording *recording = pm_arena_alloc(&test_arena, 1, sizeof *recording);
    recording->sink = (struct pm_access_sink){ .consume = record, .context = recording };
    return recording;
}

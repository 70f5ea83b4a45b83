/* While one thread reads a block of a trace, the others simulate the block before. */
#include "cache/pass.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_ACCESSES = 16384, BLOCK_BATCHES = 1024 };

struct block {
    size_t access_count, batch_count;
    struct pm_batch batches[BLOCK_BATCHES];
    struct pm_access accesses[BLOCK_ACCESSES];
};

struct run {
    const struct pm_pass *pass;
    bool failed; /* a part did, with `error` */
    struct pm_error error;
    struct block *filling, blocks[2];
};

static void simulate_block(struct run *run, struct pm_simulator *simulator, enum pm_part part,
                           const struct block *block)
{
    struct pm_error error;
    for (size_t index = 0; index < block->batch_count; index++)
        if (!pm_simulator_feed_part(simulator, part, block->batches[index], &error)) {
#pragma omp critical(pm_simulator_failure)
            {
                run->failed = true;
                run->error = error;
            }
            return;
        }
}

static bool await_block(struct run *run, struct pm_error *error)
{
#pragma omp taskwait
    if (run->failed)
        *error = run->error;
    return !run->failed;
}

static bool launch_block(struct run *run, struct pm_error *error)
{
    if (!await_block(run, error))
        return false;
    const struct block *block = run->filling;
    for (enum pm_part part = 0; part < PM_PARTS; part++)
        for (size_t index = 0; index < run->pass->count; index++) {
            struct pm_simulator *simulator = run->pass->simulators[index];
            if (!pm_simulator_has_part(simulator, part))
                continue;
#pragma omp task firstprivate(run, simulator, part, block)
            simulate_block(run, simulator, part, block);
        }
    run->filling = &run->blocks[block == run->blocks];
    run->filling->access_count = run->filling->batch_count = 0;
    return true;
}

static bool consume(void *context, struct pm_batch batch, struct pm_error *error)
{
    struct run *run = context;
    while (batch.count > 0) {
        struct block *block = run->filling;
        size_t room = BLOCK_ACCESSES - block->access_count;
        size_t count = batch.count < room ? batch.count : room;
        struct pm_access *copy = block->accesses + block->access_count;
        memcpy(copy, batch.accesses, count * sizeof *copy);
        block->batches[block->batch_count++] = (struct pm_batch){ copy, count, batch.thread };
        block->access_count += count;
        batch.accesses += count;
        batch.count -= count;
        if ((count == room || block->batch_count == BLOCK_BATCHES) && !launch_block(run, error))
            return false;
    }
    return true;
}

bool pm_pass_relay(const struct pm_pass *pass, struct pm_error *error)
{
    struct run *run = calloc(1, sizeof *run);
    if (!run)
        return pm_fail_memory(error);
    run->pass = pass;
    run->filling = run->blocks;
    struct pm_access_sink sink = { .consume = consume, .context = run, .progress = pass->progress };
    bool ok = false;
#pragma omp parallel num_threads(pm_pass_threads(1 + 2 * pass->count))
#pragma omp masked
    ok = pass->workload->kind->addresses(pass->node, pass->workload, &sink, error) &&
         launch_block(run, error) && await_block(run, error);
    for (size_t index = 0; index < pass->count; index++)
        pm_simulator_conclude(pass->simulators[index], &sink);
    free(run);
    return ok;
}

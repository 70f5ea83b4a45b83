/* The runner of loop nests: see docs/nest-model.md. */
#include "loops/predict/plan.h"
#include "loops/program.h"
#include "native/measure/buffer.h"
#include "native/measure/pin.h"
#include "native/nest/child.h"
#include "native/nest/compile.h"
#include "native/nest/data.h"

#include <omp.h>
#include <string.h>

struct state {
    struct pm_nest timed, original;
    struct pm_nest_child child;
};

static bool accepts(const struct pm_workload *workload, const struct pm_run_options *options)
{
    (void)options;
    return strcmp(workload->kind->name, "nest") == 0;
}

/* This process's own idle threads would spin on the child's CPUs, so they go meanwhile. */
static bool run(void *context, uint64_t calls, double *seconds, struct pm_error *error)
{
    struct pm_nest_child *child = &((struct state *)context)->child;
    if (child->task.threads == 1)
        return pm_nest_child_run(child, calls, seconds, error);
    omp_pause_resource_all(omp_pause_soft);
    return pm_nest_child_run(child, calls, seconds, error) &&
           pm_pin_team(child->task.threads, child->task.affinity, error);
}

/* A child would inherit the count of this process's threads. Finding more threads than CPUs,
 * libgomp lets a waiting thread sleep almost at once, and each region would pay for waking it. */
static bool start(struct pm_nest_child *child, struct pm_arena *arena, struct pm_error *error)
{
    omp_pause_resource_all(omp_pause_soft);
    return pm_nest_child_start(child, arena, error);
}

/* The child has checked the nest by the time that the job is open. */
static bool check(void *context, struct pm_error *error)
{
    double seconds = 0;
    return run(context, 0, &seconds, error);
}

static bool build_nests(const struct pm_workload *workload, struct state *state,
                        struct pm_arena *arena, struct pm_error *error)
{
    struct pm_workload *original = pm_arena_alloc(arena, 1, sizeof *original);
    if (!original)
        return pm_fail_memory(error);
    *original = *workload;
    original->transform_count = 0;
    if (!pm_nest_as_run(workload, arena, &state->timed, error) ||
        !pm_nest_build(original, arena, &state->original, error))
        return false;
    double bytes = 2 * pm_nest_data_bytes(&state->timed);
    return bytes < (double)pm_free_memory_bytes() ||
           pm_fail(error, PM_NOWHERE,
                   "checking the nest takes two copies of its arrays, %s, but %s is free; use "
                   "smaller sizes",
                   pm_show(bytes, PM_UNIT_BYTES).text,
                   pm_show((double)pm_free_memory_bytes(), PM_UNIT_BYTES).text);
}

static double reordered_flops_of(const struct pm_prediction *prediction, const struct pm_nest *nest)
{
    bool reordered = nest->reassociate;
    for (const struct pm_item *item = nest->body; item; item = pm_item_walk(item, nullptr)) {
        if (item->kind != PM_ITEM_STATEMENT || item->statement.reduction == PM_OP_NUMBER)
            continue;
        for (const struct pm_item *loop = item->parent; loop; loop = loop->parent)
            reordered |= (loop->loop.openmp.parallel || loop->loop.openmp.simd) &&
                         !(item->statement.target->indices >> loop->depth & 1);
    }
    return reordered ? prediction->flops : 0;
}

static bool open_job(const struct pm_node *node, const struct pm_prediction *prediction,
                     const struct pm_run_options *options, struct pm_arena *arena,
                     struct pm_job *job, struct pm_error *error)
{
    const struct pm_workload *workload = &prediction->workload;
    struct state *state = pm_arena_alloc(arena, 1, sizeof *state);
    struct pm_scratch scratch;
    if (!state)
        return pm_fail_memory(error);
    if (!build_nests(workload, state, arena, error) || !pm_scratch_create(&scratch, error))
        return false;
    struct pm_nest_library build = { .timed = &state->timed,
                                     .original = state->timed.transform_count > 0 ? &state->original
                                                                                  : nullptr,
                                     .options = options,
                                     .vector_bits = node->host.vector.bits };
    bool opened = pm_nest_compile(&build, &scratch, arena, error);
    state->child.task = (struct pm_nest_task){
        .library = build.path,
        .timed = build.timed,
        .original = build.original,
        .threads = pm_choice(workload, PM_THREADS),
        .affinity = job->subject.affinity,
        .page_bytes = (uint64_t)pm_integer(workload, PM_PAGES),
        .reordered_flops = reordered_flops_of(prediction, build.timed),
    };
    opened = opened && start(&state->child, arena, error);
    pm_scratch_remove(&scratch);
    job->subject.run = run;
    job->subject.state = state;
    job->check = check;
    job->ran = build.command;
    job->bytes = pm_nest_data_bytes(&state->timed);
    return opened;
}

const struct pm_runner pm_runner_nest = { accepts, open_job };

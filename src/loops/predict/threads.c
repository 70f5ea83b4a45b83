/* Which loops the threads share, and how. */
#include "loops/predict/plan.h"
#include "loops/program.h"

#include <string.h>

const char *const pm_nest_schedule_names[] = { "source", "static", "dynamic",
                                               "guided", "auto",   nullptr };

static bool has_openmp(const struct pm_nest *nest)
{
    for (const struct pm_item *item = nest->body; item; item = pm_item_walk(item, nullptr))
        if (item->kind == PM_ITEM_LOOP && item->loop.openmp.parallel)
            return true;
    return false;
}

static bool share_outermost(const struct pm_item *item, struct pm_workload *workload,
                            struct pm_arena *arena, struct pm_error *error)
{
    for (; item; item = item->next) {
        if (item->kind != PM_ITEM_LOOP || !item->loop.parallel) {
            if (!share_outermost(item->body, workload, arena, error) ||
                !share_outermost(item->otherwise, workload, arena, error))
                return false;
            continue;
        }
        if (workload->transform_count == PM_MAX_TRANSFORMS)
            return pm_fail(error, item->where,
                           "too many loops to share; mark them with '#pragma omp parallel for'");
        const char *transform = pm_arena_format(arena, "parallel(%s)", item->loop.label);
        if (!transform)
            return pm_fail_memory(error);
        workload->transforms[workload->transform_count++] = transform;
    }
    return true;
}

static bool build_shared(const struct pm_workload *workload, struct pm_arena *arena,
                         struct pm_nest *nest, struct pm_error *error)
{
    if (!pm_nest_build(workload, arena, nest, error))
        return false;
    if (pm_integer(workload, PM_THREADS) <= 1 || has_openmp(nest))
        return true;
    struct pm_workload *shared = pm_arena_alloc(arena, 1, sizeof *shared);
    if (!shared)
        return pm_fail_memory(error);
    *shared = *workload;
    if (!pm_nest_analyse(nest, false, arena, error) ||
        !share_outermost(nest->body, shared, arena, error))
        return false;
    if (shared->transform_count == workload->transform_count)
        return pm_fail(error, nest->body ? nest->body->where : PM_NOWHERE,
                       "every loop carries a dependence, so threads have nothing to share; use "
                       "threads=1, a transformation or an OpenMP reduction");
    return pm_nest_build(shared, arena, nest, error);
}

bool pm_nest_as_run(const struct pm_workload *workload, struct pm_arena *arena,
                    struct pm_nest *nest, struct pm_error *error)
{
    if (!build_shared(workload, arena, nest, error))
        return false;
    unsigned choice = pm_choice(workload, PM_NEST_SCHEDULE);
    int64_t chunk = pm_integer(workload, PM_NEST_CHUNK);
    for (struct pm_item *item = nest->body; item && (choice > 0 || chunk > 0);
         item = pm_item_walk(item, nullptr)) {
        struct pm_sharing *openmp = &item->loop.openmp;
        if (!openmp->parallel)
            continue;
        if (choice > 0 || !openmp->schedule || strcmp(openmp->schedule, "runtime") == 0)
            openmp->schedule = choice > 0 ? pm_nest_schedule_names[choice] : "static";
        openmp->chunk = strcmp(openmp->schedule, "auto") == 0 ? 0 : chunk;
        openmp->chunk_expr = nullptr;
    }
    return true;
}

struct pm_schedule pm_nest_schedule(const struct pm_workload *workload, const struct pm_loop *loop)
{
    const struct pm_sharing *openmp = &loop->openmp;
    struct pm_schedule schedule = { PM_STATIC, (uint64_t)openmp->chunk,
                                    (enum pm_runtime)pm_choice(workload, PM_NEST_RUNTIME) };
    const char *name = openmp->schedule ? openmp->schedule : "static";
    if (strcmp(name, "runtime") == 0) /* without OMP_SCHEDULE */
        schedule.kind = schedule.runtime == PM_LIBGOMP ? PM_DYNAMIC : PM_STATIC;
    else if (strcmp(name, "dynamic") == 0)
        schedule.kind = openmp->monotonic ? PM_MONOTONIC_DYNAMIC : PM_DYNAMIC;
    else if (strcmp(name, "guided") == 0)
        schedule.kind = PM_GUIDED;
    else if (strcmp(name, "auto") == 0)
        schedule.kind = PM_AUTO;
    return schedule;
}

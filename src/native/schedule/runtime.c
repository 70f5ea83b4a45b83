#include "native/schedule/runtime.h"

#include <dlfcn.h>
#include <omp.h>
#include <string.h>

/* libomp's ident_t: where in the source a call comes from. */
static const struct {
    int32_t reserved_1, flags, reserved_2, reserved_3;
    const char *source;
} site = { .flags = 2, .source = ";unknown;unknown;0;0;;" };

static bool find(void *library, const char *name, void *function)
{
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != nullptr;
}

static bool find_dealer(void *library, struct pm_omp *omp)
{
    if (omp->runtime == PM_LIBOMP)
        return find(library, "__kmpc_global_thread_num", &omp->kmp.identify) &&
               find(library, "__kmpc_dispatch_init_4", &omp->kmp.start) &&
               find(library, "__kmpc_dispatch_next_4", &omp->kmp.next);
    return find(library, "omp_set_schedule", &omp->gomp.set_schedule) &&
           find(library, "GOMP_loop_maybe_nonmonotonic_runtime_start", &omp->gomp.start) &&
           find(library, "GOMP_loop_maybe_nonmonotonic_runtime_next", &omp->gomp.next) &&
           find(library, "GOMP_loop_end_nowait", &omp->gomp.end);
}

bool pm_omp_load(enum pm_runtime runtime, struct pm_omp *omp, struct pm_error *error)
{
    *omp = (struct pm_omp){ .runtime = runtime };
    const char *file = runtime == PM_LIBOMP ? "libomp.so.5" : "libgomp.so.1";
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    int (*processors)(void);
    if (!library || !find(library, "GOMP_parallel", &omp->parallel) ||
        !find(library, "omp_get_thread_num", &omp->thread_number) ||
        !find(library, "omp_get_num_threads", &omp->thread_count) ||
        !find(library, "omp_pause_resource_all", &omp->pause) ||
        !find(library, "omp_get_num_procs", &processors) || !find_dealer(library, omp))
        return pm_fail(error, PM_NOWHERE, "%s; install %s, or set another runtime", dlerror(),
                       runtime == PM_LIBOMP ? "libomp-dev" : "libgomp1");
    processors(); /* libomp counts the CPUs that it may use now, before any pinning */
    omp->foreign = omp->thread_number != omp_get_thread_num;
    return true;
}

void pm_omp_prepare(const struct pm_omp *omp, struct pm_schedule schedule)
{
    static const unsigned kinds[] = {
        [PM_STATIC] = omp_sched_static,
        [PM_DYNAMIC] = omp_sched_dynamic,
        [PM_GUIDED] = omp_sched_guided,
        [PM_AUTO] = omp_sched_auto,
        [PM_MONOTONIC_DYNAMIC] = omp_sched_dynamic | (unsigned)omp_sched_monotonic,
    };
    if (omp->runtime == PM_LIBGOMP)
        omp->gomp.set_schedule(kinds[schedule.kind], (int)schedule.chunk);
}

/* The values of libomp's sched_type. */
static int kmp_kind(struct pm_schedule schedule)
{
    enum { STATIC_CHUNKED = 33, STATIC, DYNAMIC, GUIDED, AUTO = 38 };
    enum { MONOTONIC = 1 << 29, NONMONOTONIC = 1 << 30 };
    static const int kinds[] = {
        [PM_STATIC] = STATIC_CHUNKED,
        [PM_DYNAMIC] = DYNAMIC | NONMONOTONIC,
        [PM_GUIDED] = GUIDED | NONMONOTONIC,
        [PM_AUTO] = AUTO | NONMONOTONIC,
        [PM_MONOTONIC_DYNAMIC] = DYNAMIC | MONOTONIC,
    };
    return schedule.kind == PM_STATIC && schedule.chunk == 0 ? STATIC : kinds[schedule.kind];
}

static bool end_unless(const struct pm_omp *omp, bool more)
{
    if (!more)
        omp->gomp.end();
    return more;
}

bool pm_omp_first(const struct pm_omp *omp, struct pm_schedule schedule, uint64_t count,
                  struct pm_omp_chunk *chunk)
{
    if (omp->runtime == PM_LIBGOMP)
        return end_unless(omp, omp->gomp.start(0, (long)count, 1, &chunk->first, &chunk->end));
    int size = schedule.chunk > 0 && schedule.kind != PM_AUTO ? (int)schedule.chunk : 1;
    chunk->id = omp->kmp.identify(&site);
    omp->kmp.start(&site, chunk->id, kmp_kind(schedule), 0, (int)count - 1, 1, size);
    return pm_omp_next(omp, chunk);
}

bool pm_omp_next(const struct pm_omp *omp, struct pm_omp_chunk *chunk)
{
    if (omp->runtime == PM_LIBGOMP)
        return end_unless(omp, omp->gomp.next(&chunk->first, &chunk->end));
    int is_last, first = 0, last = 0, step;
    bool more = omp->kmp.next(&site, chunk->id, &is_last, &first, &last, &step);
    chunk->first = first;
    chunk->end = (long)last + 1;
    return more;
}

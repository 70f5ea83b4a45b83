/* The probe's steps for the divider and for taking a chunk. */
#include "native/probe/probe.h"

#include "base/arithmetic.h"
#include "native/measure/clock.h"
#include "native/measure/pin.h"
#include "native/probe/run.h"
#include "native/schedule/kernels.h"
#include "native/schedule/loop.h"

constexpr int CHUNKS = 2000;
constexpr int COARSE = 4;

bool pm_probe_divider(struct pm_probe *probe, struct pm_error *error)
{
    struct pm_subject subjects[PM_DIVISIONS] = {};
    for (size_t index = 0; index < PM_DIVISIONS; index++)
        subjects[index].loop = pm_loop_kernels_of(probe->isa)->divide[index];
    if (!pm_probe_time(probe, subjects, PM_DIVISIONS, 1, 0, error))
        return false;
    struct pm_divider *divider = &probe->machine.divider;
    double *figures[PM_DIVISIONS] = {
        [PM_INTEGER_RATE] = &divider->integer_cycles,
        [PM_INTEGER_CHAIN] = &divider->integer_latency_cycles,
        [PM_FLOAT_RATE] = &divider->float_cycles,
        [PM_DOUBLE_RATE] = &divider->double_cycles,
        [PM_DOUBLE_CHAIN] = &divider->double_latency_cycles,
        [PM_ROOT_RATE] = &divider->sqrt_cycles,
        [PM_FLOAT_VECTOR_RATE] = &divider->float_vector_cycles,
        [PM_DOUBLE_VECTOR_RATE] = &divider->double_vector_cycles,
        [PM_REMAINDER_VECTOR_RATE] = &divider->remainder_vector_cycles,
    };
    for (size_t index = 0; index < PM_DIVISIONS; index++)
        *figures[index] =
            pm_probe_round(pm_probe_cycles(probe, &subjects[index]) / PM_DIVISIONS_A_CALL);
    pm_probe_cite(probe, "divider", "measured: independent divisions, and chains of them");
    return true;
}

static uint64_t idle(const void *unused, uint64_t first, uint64_t end, uint64_t carried)
{
    (void)unused;
    return carried + end - first;
}

/* Long enough that two threads seldom ask at once, so that each has to fetch the counter. Nothing
 * is left in flight behind which that could hide. */
static uint64_t busy(const void *calls, uint64_t first, uint64_t end, uint64_t carried)
{
    for (; first < end; first++) {
        pm_clock_chain(nullptr, *(const uint64_t *)calls);
#if defined(__x86_64__)
        __asm__ volatile("lfence");
#elif defined(__aarch64__)
        __asm__ volatile("isb");
#endif
    }
    return carried;
}

static bool probe_dispatch(struct pm_probe *probe, struct pm_error *error)
{
    struct pm_omp_loop alone = {
        .schedule = { PM_DYNAMIC, 1, PM_LIBGOMP }, .count = CHUNKS, .threads = 1, .body = idle
    };
    pm_pin_release();
    if (!pm_omp_load(PM_LIBGOMP, &alone.omp, error))
        return false;
    struct pm_omp_loop dealt = alone;
    dealt.threads = 2;
    double hop = pm_cycles(probe->machine.interconnect.latency, probe->machine.clock_hz);
    uint64_t calls = 1 + (uint64_t)(3 * hop / PM_CHAIN_CYCLES);
    dealt.body = busy;
    dealt.state = &calls;
    /* Against a static deal, what balancing gains on unlike cores would be taken off. */
    struct pm_omp_loop coarse = dealt;
    coarse.schedule.chunk = COARSE;
    struct pm_subject subjects[] = { { .run = pm_omp_loop_run, .state = &alone },
                                     { .run = pm_omp_loop_run, .state = &dealt, .threads = 2 },
                                     { .run = pm_omp_loop_run, .state = &coarse, .threads = 2 } };
    bool paired = pm_machine_cores(&probe->machine) > 1;
    if (!pm_probe_time(probe, subjects, paired ? 3 : 1, 0.7, 0, error))
        return false;
    struct pm_openmp *openmp = &probe->machine.openmp;
    double own = pm_probe_cycles(probe, &subjects[0]) / CHUNKS, contended = own;
    if (paired)
        contended = (pm_probe_cycles(probe, &subjects[1]) - pm_probe_cycles(probe, &subjects[2])) /
                    (CHUNKS / 2.0 * (1 - 1.0 / COARSE));
    openmp->dispatch = (struct pm_quantity){ pm_probe_round(own), true };
    /* A hop moves a line twice, to be written and then to be read; this moves it at least once. */
    double contended_ns = 1e9 * pm_max(pm_max(own, hop / 2), contended) / probe->machine.clock_hz;
    openmp->contended_dispatch = (struct pm_quantity){ pm_probe_round(contended_ns) / 1e9, false };
    pm_probe_cite(probe, "openmp.dispatch", "measured: libgomp's dynamic,1 on one thread");
    pm_probe_cite(probe, "openmp.contended_dispatch",
                  paired ? "measured: what libgomp's dynamic,1 adds to dynamic,4 on two cores"
                         : "estimate: that of one thread, as there is one core");
    return true;
}

/* Its threads take chunks from queues of their own, so this is the cost of the call. */
static bool probe_libomp(struct pm_probe *probe, struct pm_error *error)
{
    struct pm_omp_loop loop = {
        .schedule = { PM_DYNAMIC, 1, PM_LIBOMP }, .count = CHUNKS, .threads = 2, .body = idle
    };
    struct pm_subject subject = { .run = pm_omp_loop_run, .state = &loop, .threads = 2 };
    struct pm_error not_installed;
    if (pm_machine_cores(&probe->machine) < 2 || !pm_omp_load(PM_LIBOMP, &loop.omp, &not_installed))
        return true;
    if (!pm_probe_time(probe, &subject, 1, 0.3, 0, error))
        return false;
    struct pm_openmp *openmp = &probe->machine.openmp;
    double added = pm_probe_cycles(probe, &subject) / (CHUNKS / 2.0) - openmp->dispatch.number;
    openmp->libomp_dispatch = (struct pm_quantity){ pm_probe_round(pm_max(0, added)), true };
    pm_probe_cite(probe, "openmp.libomp_dispatch", "measured: libomp's dynamic,1 on two cores");
    return true;
}

bool pm_probe_dispatch(struct pm_probe *probe, struct pm_error *error)
{
    return probe_dispatch(probe, error) && probe_libomp(probe, error);
}

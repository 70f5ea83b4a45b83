#include "native/measure/reference.h"

#include "native/measure/clock.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <stddef.h>

enum { CALLS = 500, SUMS = 10, TRIES = 3, LINES = 16 };

void pm_reference_adds(void *state, uint64_t calls)
{
    (void)state;
    uint64_t sums[SUMS] = {}, step = 3;
    PM_OPAQUE(step);
    for (uint64_t call = 0; call < calls; call++) {
#pragma GCC unroll 80
        for (int i = 0; i < PM_REFERENCE_ADDS - 2; i++) {
            sums[i % SUMS] += step;
            PM_OPAQUE(sums[i % SUMS]);
        }
    }
}

static double best_seconds(void (*loop)(void *state, uint64_t calls))
{
    double best = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        double start = pm_now_s();
        loop(nullptr, CALLS);
        best = fmin(best, pm_now_s() - start);
    }
    return fmax(best, 1e-9);
}

/* An exchange takes the line in one move, where a load and a store would take two. */
static void bounce(atomic_uint_fast64_t *line, uint_fast64_t first, uint_fast64_t end)
{
    for (uint_fast64_t turn = first; turn < end; turn += 2) {
        uint_fast64_t expected = turn;
        while (!atomic_compare_exchange_weak(line, &expected, turn + 1))
            expected = turn;
    }
}

/* Over several lines, since the way between two cores leads through each line's home. */
double pm_reference_hop_s(unsigned threads, uint64_t calls)
{
    struct {
        alignas(128) atomic_uint_fast64_t turn;
    } lines[LINES] = {};
    double seconds = 0;
#pragma omp parallel num_threads(threads)
    {
        unsigned thread = (unsigned)omp_get_thread_num();
#pragma omp barrier
        double start = pm_now_s();
        for (int line = 0; thread < 2 && line < LINES; line++)
            bounce(&lines[line].turn, thread, 2 * calls);
        if (thread == 0)
            seconds = pm_now_s() - start;
    }
    return seconds / (2 * LINES * (double)calls);
}

struct pm_reference pm_reference_take(unsigned threads)
{
    double clock_hz = 0, adds_per_cycle = INFINITY;
#pragma omp parallel num_threads(threads) reduction(min : adds_per_cycle)
    {
        double hz = CALLS * PM_CHAIN_CYCLES / best_seconds(pm_clock_chain);
        adds_per_cycle = CALLS * PM_REFERENCE_ADDS / best_seconds(pm_reference_adds) / hz;
        if (omp_get_thread_num() == 0)
            clock_hz = hz;
    }
    double hop_s =
        threads > 1 ? fmin(pm_reference_hop_s(threads, 6), pm_reference_hop_s(threads, 6)) : 0;
    return (struct pm_reference){ clock_hz, adds_per_cycle, hop_s };
}

static double watch(unsigned threads)
{
    double stolen = 0;
#pragma omp parallel num_threads(threads) reduction(max : stolen)
    {
        double start = pm_now_s(), had = pm_thread_cpu_s();
        while (pm_now_s() - start < 0.025)
            pm_clock_chain(nullptr, CALLS);
        had = pm_thread_cpu_s() - had;
        stolen = fmax(0, 1 - had / (pm_now_s() - start));
    }
    return stolen;
}

/* A library's idle threads spin for a moment before they sleep, so one bad look proves nothing. */
double pm_reference_stolen(unsigned threads)
{
    double stolen = 1;
    for (int look = 0; look < 4 && stolen > PM_BUSY_SHARE; look++)
        stolen = fmin(stolen, watch(threads));
    return stolen;
}

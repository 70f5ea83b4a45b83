#include "native/probe/scalar_loops.h"

#include "base/random.h"
#include "native/measure/clock.h"
#include "native/measure/reference.h"
#include "native/probe/vector_loops.h"

#include <math.h>

#define INLINE [[gnu::always_inline]] static inline

enum { GROUPS = 16, SUMS = 10, BRANCHES = 64, ARGUMENTS = 64 };

static alignas(64) volatile double reals[128];
static alignas(64) volatile uint64_t words[128];

/* One group of a loop's body: so many instructions of each kind. */
struct mix {
    int adds, word_loads, real_loads, real_adds, stores;
};

INLINE void drive(uint64_t calls, struct mix mix)
{
    uint64_t sums[SUMS] = {}, step = 3;
    double totals[SUMS] = {}, small = 0x1p-30;
    const volatile uint64_t *word_data = words;
    volatile double *real_data = reals;
    const int chains = mix.word_loads > 0 ? SUMS - 2 : SUMS; /* as many as have a register */
    PM_OPAQUE(step);
    PM_OPAQUE(word_data);
    PM_OPAQUE(real_data);
    PM_OPAQUE_REAL(small);
    for (uint64_t call = 0; call < calls; call++) {
#pragma GCC unroll 16
        for (int group = 0; group < GROUPS; group++) {
#pragma GCC unroll 5
            for (int i = 0; i < 5; i++) {
                if (i < mix.adds) {
                    sums[(group * mix.adds + i) % chains] += step;
                    PM_OPAQUE(sums[(group * mix.adds + i) % chains]);
                }
                if (i < mix.word_loads)
                    (void)word_data[group * mix.word_loads + i];
                if (i < mix.real_loads)
                    PM_USE_REAL(real_data[group * mix.real_loads + i]);
                if (i < mix.real_adds) {
                    totals[(group * mix.real_adds + i) % SUMS] += small;
                    PM_OPAQUE_REAL(totals[(group * mix.real_adds + i) % SUMS]);
                }
                if (i < mix.stores)
                    real_data[group * mix.stores + i] = small;
            }
        }
    }
}

#define LOOP(name, ...)                                                                            \
    static void name(void *state, uint64_t calls)                                                  \
    {                                                                                              \
        (void)state;                                                                               \
        drive(calls, (struct mix){ __VA_ARGS__ });                                                 \
    }

LOOP(loads, .real_loads = 4)
LOOP(stores, .stores = 4)
LOOP(integer_mix, .adds = 4, .word_loads = 2)
LOOP(vector_mix, .adds = 4, .word_loads = 2, .real_adds = 1, .real_loads = 1)

/* Of a double: some cores forward integers in no time, by renaming. */
static void forwards(void *state, uint64_t calls)
{
    (void)state;
    volatile double *slot = reals;
    PM_OPAQUE(slot);
    for (uint64_t call = 0; call < calls; call++) {
#pragma GCC unroll 16
        for (int i = 0; i < GROUPS; i++) {
            double value = *slot;
            PM_OPAQUE_REAL(value);
            *slot = value;
        }
    }
}

INLINE void branch(uint64_t calls, uint64_t *seed, uint64_t mask)
{
    uint64_t taken = 0;
    PM_OPAQUE(mask);
    for (uint64_t call = 0; call < calls; call++) {
        uint64_t bits = pm_random_next(seed) & mask;
#pragma GCC unroll 64
        for (int i = 0; i < BRANCHES; i++, bits >>= 1) {
            PM_OPAQUE(bits);
            if (bits & 1) {
                taken++;
                PM_OPAQUE(taken);
            }
        }
    }
}

static void steady_branches(void *state, uint64_t calls)
{
    (void)state;
    branch(calls, &(uint64_t){}, 0);
}

static void random_branches(void *state, uint64_t calls)
{
    (void)state;
    static uint64_t seed;
    branch(calls, &seed, UINT64_MAX);
}

void pm_repeat_branches(void *count, uint64_t calls)
{
    for (uint64_t call = 0; call < calls; call++)
        branch(*(const uint64_t *)count / BRANCHES, &(uint64_t){}, UINT64_MAX);
}

/* As a library routine begins: it checks its arguments, then calls the kernel for this CPU. */
static double empty_kernel(long n, const volatile double *x, long incx)
{
    return n > 0 ? x[(n - 1) * incx] : 0;
}

static double (*volatile chosen_kernel)(long, const volatile double *, long) = empty_kernel;

static double routine(const int *n, const volatile double *x, const int *incx)
{
    if (*n < 0 || *incx == 0)
        return 0;
    double result = chosen_kernel(*n, *incx < 0 ? x - (*n - 1) * *incx : x, *incx);
    PM_OPAQUE_REAL(result);
    return result;
}

static void calls_of_routine(void *state, uint64_t calls)
{
    (void)state;
    double (*volatile linked)(const int *, const volatile double *, const int *) = routine;
    int n = 0, incx = 1;
    for (uint64_t call = 0; call < calls; call++)
        linked(&n, reals, &incx);
}

static void math(void *state, uint64_t calls)
{
    (void)state;
    for (uint64_t call = 0; call < calls; call++)
        for (int i = 0; i < ARGUMENTS; i++) {
            double x = 0.1 + 0.03 * i;
            PM_OPAQUE_REAL(x);
            PM_USE_REAL(exp(x));
            PM_USE_REAL(log(x));
            PM_USE_REAL(sin(x));
        }
}

/* The 2 are the loop's own count, and its compare and branch, which issue as one. */
const struct pm_scalar_loop_row pm_scalar_loops[PM_SCALAR_LOOPS] = {
    [PM_LOOP_INTEGERS] = { pm_reference_adds, PM_REFERENCE_ADDS },
    [PM_LOOP_LOADS] = { loads, 4 * GROUPS },
    [PM_LOOP_STORES] = { stores, 4 * GROUPS },
    [PM_LOOP_INTEGER_MIX] = { integer_mix, 6 * GROUPS + 2 },
    [PM_LOOP_VECTOR_MIX] = { vector_mix, 8 * GROUPS + 2 },
    [PM_LOOP_FORWARDS] = { forwards, GROUPS },
    [PM_LOOP_STEADY_BRANCHES] = { steady_branches, BRANCHES },
    [PM_LOOP_RANDOM_BRANCHES] = { random_branches, BRANCHES },
    [PM_LOOP_CALLS] = { calls_of_routine, 1 },
    [PM_LOOP_MATH] = { math, 3 * ARGUMENTS },
};

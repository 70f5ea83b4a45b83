#include "native/probe/vector_loops.h"

#include "native/isa/isa.h"

/* More accumulators than pipes times latency, yet few enough to stay in registers. */
#if defined(__AVX512F__)
enum { BYTES = 64, ACCUMULATORS = 24 };
#define SWAPPED_PAIRS 1, 0, 3, 2, 5, 4, 7, 6
#elif defined(__AVX__)
enum { BYTES = 32, ACCUMULATORS = 14 };
#define SWAPPED_PAIRS 1, 0, 3, 2
#elif defined(__aarch64__)
enum { BYTES = 16, ACCUMULATORS = 24 };
#define SWAPPED_PAIRS 1, 0
#else
enum { BYTES = 16, ACCUMULATORS = 14 };
#define SWAPPED_PAIRS 1, 0
#endif

enum { INSTRUCTIONS = 168 };

#if defined(__FMA__) || defined(__aarch64__)
enum { FMA_ACCUMULATORS = ACCUMULATORS };
#else
enum { FMA_ACCUMULATORS = 8 }; /* the products need registers too, and only the adds are chained */
#endif

enum operation { FMA, ADD, MULTIPLY, SHUFFLE };

typedef double vector __attribute__((vector_size(BYTES)));

#define INLINE [[gnu::always_inline]] static inline

INLINE vector apply(enum operation operation, vector value, vector one, vector small)
{
    switch (operation) {
    case FMA:
        return value + one * small;
    case ADD:
        return value + small;
    case MULTIPLY:
        return value * one;
    default:
        return __builtin_shufflevector(value, value, SWAPPED_PAIRS);
    }
}

/* The accumulators take `kinds` operations in turn, from `first` on. */
INLINE void drive(uint64_t calls, int accumulators, enum operation first, int kinds)
{
    vector one = (vector){} + 1, small = one * 0x1.23456789abcdep-30, values[ACCUMULATORS];
    PM_OPAQUE_REAL(one);
    PM_OPAQUE_REAL(small);
#pragma GCC unroll 24
    for (int i = 0; i < ACCUMULATORS; i++)
        values[i] = one;
    for (uint64_t call = 0; call < calls; call++) {
#pragma GCC unroll 168
        for (int i = 0; i < INSTRUCTIONS; i++) {
            vector value = apply((enum operation)((int)first + i % kinds), values[i % accumulators],
                                 one, small);
            PM_OPAQUE_REAL(value);
            if (first == FMA)
                PM_OPAQUE_REAL(small); /* or one product would serve all */
            values[i % accumulators] = value;
        }
    }
}

enum feed { LOADED, DUPLICATED, MOVED };

/* Products, of which one factor comes from memory, or from another register. */
INLINE void drive_fed(uint64_t calls, enum feed feed)
{
    enum { SUMS = FMA_ACCUMULATORS < 12 ? FMA_ACCUMULATORS : 12 };
    vector one = (vector){} + 1, stored = one * 0x1.23456789abcdep-30, sums[SUMS];
    PM_OPAQUE_REAL(one);
#pragma GCC unroll 12
    for (int i = 0; i < SUMS; i++)
        sums[i] = one;
    for (uint64_t call = 0; call < calls; call++) {
#pragma GCC unroll 168
        for (int i = 0; i < INSTRUCTIONS; i++) {
            __asm__ volatile("" : "+m"(stored));
            vector factor = feed == MOVED && i % 3 == 0 ? one : stored, sum = sums[i % SUMS];
#if defined(__FMA__)
            if (feed == DUPLICATED)
                __asm__("vmovddup %1, %0" : "=v"(factor) : "m"(stored));
#endif
            PM_OPAQUE_REAL(factor);
            if (feed == MOVED && i % 3 == 1) {
                vector copy = one;
                PM_OPAQUE_REAL(copy);
            }
            sum += factor * one;
            PM_OPAQUE_REAL(sum);
            sums[i % SUMS] = sum;
        }
    }
}

#define FED_LOOP(name, feed)                                                                       \
    static void name(void *state, uint64_t calls)                                                  \
    {                                                                                              \
        (void)state;                                                                               \
        drive_fed(calls, feed);                                                                    \
    }

#define LOOP(name, accumulators, first, kinds)                                                     \
    static void name(void *state, uint64_t calls)                                                  \
    {                                                                                              \
        (void)state;                                                                               \
        drive(calls, accumulators, first, kinds);                                                  \
    }

LOOP(fmas, FMA_ACCUMULATORS, FMA, 1)
LOOP(adds, ACCUMULATORS, ADD, 1)
LOOP(multiplies, ACCUMULATORS, MULTIPLY, 1)
LOOP(shuffles, ACCUMULATORS, SHUFFLE, 1)
LOOP(adds_and_multiplies, ACCUMULATORS, ADD, 2)
LOOP(all_three, ACCUMULATORS, ADD, 3)
FED_LOOP(fed_fmas, LOADED)
FED_LOOP(duplicated_fmas, DUPLICATED)
FED_LOOP(moved_products, MOVED)
LOOP(fma_chain, 1, FMA, 1)
LOOP(add_chain, 1, ADD, 1)
LOOP(multiply_chain, 1, MULTIPLY, 1)

extern const struct pm_vector_loops PM_ISA_SYMBOL(pm_vector_loops);
const struct pm_vector_loops PM_ISA_SYMBOL(pm_vector_loops) = {
    INSTRUCTIONS,
    { fmas, adds, multiplies, shuffles, adds_and_multiplies, all_three, fed_fmas, duplicated_fmas,
      moved_products, fma_chain, add_chain, multiply_chain },
};

/* The loop bodies and divider tests that are compiled for each instruction set. */
#pragma once

#include "native/isa/isa.h"

#include <stdint.h>

constexpr int PM_ROUND_CYCLES = 8;
constexpr int PM_STRETCH_BYTES = 256;
constexpr int PM_DIVISIONS_A_CALL = 8;

/* Calibrated work: iteration i is from marks[i] to marks[i + 1]. */
struct pm_mark {
    uint64_t rounds;    /* of PM_ROUND_CYCLES dependent adds, before this iteration */
    uint64_t stretches; /* of PM_STRETCH_BYTES, before this iteration */
};

struct pm_calibrated {
    const struct pm_mark *marks;
    const char *data;
    uint64_t data_stretches; /* reading wraps round after these */
    bool wide; /* independent adds beside the chain fill the core, as its threads must share it */
};

enum pm_division {
    PM_INTEGER_RATE,
    PM_INTEGER_CHAIN,
    PM_FLOAT_RATE,
    PM_DOUBLE_RATE,
    PM_DOUBLE_CHAIN,
    PM_ROOT_RATE,
    PM_FLOAT_VECTOR_RATE,
    PM_DOUBLE_VECTOR_RATE,
    PM_REMAINDER_VECTOR_RATE,
    PM_DIVISIONS
};

struct pm_loop_kernels {
    /* Bodies of a pm_omp_loop. These factorize the numbers from first + 1 to end, and add
     * pm_factor_tag of each factor to `carried`. */
    uint64_t (*factorize_scalar)(const void *unused, uint64_t first, uint64_t end,
                                 uint64_t carried);
    uint64_t (*factorize_vector)(const void *unused, uint64_t first, uint64_t end,
                                 uint64_t carried);
    /* Adds its cycles to `carried`, and 1 for each stretch, of whose words only the first is 1. */
    uint64_t (*work)(const void *calibrated, uint64_t first, uint64_t end, uint64_t carried);
    /* PM_DIVISIONS_A_CALL divisions for each call. */
    void (*divide[PM_DIVISIONS])(void *unused, uint64_t calls);
};

static inline uint64_t pm_factor_tag(uint32_t number, uint32_t factor)
{
    return (number * UINT64_C(0x9e3779b97f4a7c15) | 1) * (factor ^ (uint64_t)factor << 32);
}

const struct pm_loop_kernels *pm_loop_kernels_of(const struct pm_isa *isa);

#ifdef PM_ISA
void PM_ISA_SYMBOL(pm_remainder_rate)(void *unused, uint64_t calls);
uint64_t PM_ISA_SYMBOL(pm_factorize_in_floats)(uint64_t first, uint64_t end, uint64_t carried);
uint64_t PM_ISA_SYMBOL(pm_factorize_in_doubles)(uint64_t first, uint64_t end, uint64_t carried);
#endif

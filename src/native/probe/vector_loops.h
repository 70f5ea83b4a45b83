/* Loops that keep one part of the vector unit full, compiled for each instruction set. */
#pragma once

#include <stdint.h>

enum pm_vector_loop {
    /* Independent instructions: */
    PM_LOOP_FMAS, /* a multiply and an add each, without FMA */
    PM_LOOP_ADDS,
    PM_LOOP_MULTIPLIES,
    PM_LOOP_SHUFFLES,
    PM_LOOP_ADDS_AND_MULTIPLIES,
    PM_LOOP_ALL_THREE,
    PM_LOOP_FED_FMAS,        /* each with a load */
    PM_LOOP_DUPLICATED_FMAS, /* each with a load that repeats the even lanes */
    PM_LOOP_MOVED_PRODUCTS,  /* a multiply and an add each, with 2 loads and 2 copies to every 3 */
    /* Dependent ones: */
    PM_LOOP_FMA_CHAIN,
    PM_LOOP_ADD_CHAIN,
    PM_LOOP_MULTIPLY_CHAIN,
    PM_VECTOR_LOOPS
};

struct pm_vector_loops {
    unsigned instructions; /* in one call of any loop */
    void (*loops[PM_VECTOR_LOOPS])(void *state, uint64_t calls);
};

/* Keeps a floating-point value in a register, and makes the compiler forget what it knows of it. */
#if defined(__x86_64__)
#define PM_OPAQUE_REAL(value) __asm__ volatile("" : "+v"(value))
#define PM_USE_REAL(value) __asm__ volatile("" : : "v"(value))
#elif defined(__aarch64__)
#define PM_OPAQUE_REAL(value) __asm__ volatile("" : "+w"(value))
#define PM_USE_REAL(value) __asm__ volatile("" : : "w"(value))
#else
#define PM_OPAQUE_REAL(value) __asm__ volatile("" : "+g"(value))
#define PM_USE_REAL(value) __asm__ volatile("" : : "g"(value))
#endif

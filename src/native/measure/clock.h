/* Time, and the speed at which this core really runs. */
#pragma once

#include <stdint.h>

/* Seconds on a monotonic clock that all threads and processes share. A reading costs about 25 ns.
 */
double pm_now_s(void);

/* Seconds for which the calling thread has had a CPU. */
double pm_thread_cpu_s(void);

constexpr int PM_CHAIN_CYCLES = 64;

/* Takes PM_CHAIN_CYCLES cycles for each of `calls`, on any CPU. `state` is not used. */
void pm_clock_chain(void *state, uint64_t calls);

/* Makes the compiler forget what it knows of an integer or a pointer, at no cost. */
#define PM_OPAQUE(value) __asm__ volatile("" : "+r"(value))

/* Keeps the compiler from dropping or merging work on the memory that `pointer` reaches. */
static inline void pm_keep(const void *pointer)
{
    __asm__ volatile("" : : "r"(pointer) : "memory");
}

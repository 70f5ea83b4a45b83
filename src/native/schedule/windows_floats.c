#define REAL_BYTES 4
#define NAME pm_factorize_in_floats
#include "native/probe/vector_loops.h"
#include "native/schedule/windows.h"

void PM_ISA_SYMBOL(pm_remainder_rate)(void *unused, uint64_t calls)
{
    (void)unused;
    vector dividend = 100493.5F - (vector){}, divisors[VECTORS]; /* no divisor divides it */
    foreach (at, VECTORS) {
        divisors[at] = 317 - (vector){};
        PM_OPAQUE_REAL(divisors[at]);
    }
    for (uint64_t left = calls * PM_DIVISIONS_A_CALL / VECTORS; left > 0; left--) {
        if (__builtin_expect(any_divides(dividend, divisors), 0))
            return;
        foreach (at, VECTORS) {
            divisors[at] += 1;
            PM_OPAQUE_REAL(divisors[at]); /* or the loop has no effect, and is dropped */
        }
    }
}

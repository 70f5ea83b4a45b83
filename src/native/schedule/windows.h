/* The vector variant of the factorization. The includer defines REAL_BYTES and the function's NAME.
 *
 * A quotient that is not whole is at least 1/rest of itself away from a whole number. While rest
 * fits the mantissa, that is more than the rounding error, so the test for a divisor is exact. */
#pragma once

#include "native/isa/vector.h"
#include "native/schedule/kernels.h"
#include "schedule/parallel/trial.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

enum { VECTORS = PM_TRIAL_LANES / LANES };

INLINE vector rounded(vector quotients)
{
#if defined(__AVX512F__)
    return INTRINSIC(_mm512_roundscale)(quotients, _MM_FROUND_NO_EXC);
#elif defined(__AVX__)
    return INTRINSIC(_mm256_round)(quotients, _MM_FROUND_NO_EXC);
#else
    const real big = REAL_BYTES == 4 ? 0x1p23 : 0x1p52; /* adding it drops the fraction */
    return quotients + big - big;
#endif
}

INLINE bool any_divides(vector dividend, const vector window[VECTORS])
{
#if defined(__AVX512F__) && REAL_BYTES == 4
    vector quotients = dividend / window[0];
    unsigned whole = _mm512_cmpeq_ps_mask(quotients, rounded(quotients));
    __asm__("" : "+r"(whole)); /* testing the mask where it is would take a vector pipe */
    return whole != 0;
#else
    typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
    words whole = {};
    foreach (at, VECTORS) {
        vector quotients = dividend / window[at];
        whole |= (words)(quotients == rounded(quotients));
    }
#if defined(__AVX512F__)
    return _mm512_movepi64_mask((__m512i)whole) != 0;
#elif defined(__AVX__)
    return _mm256_movemask_ps((__m256)whole) != 0;
#elif defined(__SSE2__)
    return _mm_movemask_ps((__m128)whole) != 0;
#else
    return (whole[0] | whole[1]) != 0;
#endif
#endif
}

INLINE uint64_t factorize(uint32_t number, uint64_t carried)
{
    static const real divisors[] = { 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17 };
    vector window[VECTORS];
    foreach (at, VECTORS)
        window[at] = load(divisors + at * LANES);
    vector dividend = (real)number - (vector){};
    for (uint32_t rest = number, divisor = 2; divisor < number;) {
        if (__builtin_expect(!any_divides(dividend, window), 1)) {
            divisor += PM_TRIAL_LANES;
            foreach (at, VECTORS)
                window[at] += PM_TRIAL_LANES;
        } else if (rest % divisor != 0) {
            divisor++;
            foreach (at, VECTORS)
                window[at] += 1;
        } else {
            carried += pm_factor_tag(number, divisor);
            rest /= divisor;
            if (rest == 1)
                break;
            dividend = (real)rest - (vector){};
        }
    }
    return carried;
}

uint64_t PM_ISA_SYMBOL(NAME)(uint64_t first, uint64_t end, uint64_t carried)
{
    for (uint32_t number = (uint32_t)first + 1; number <= end; number++)
        carried = factorize(number, carried);
    return carried;
}

/* Operations across the lanes of a vector, where a complex number takes two. */
#pragma once

#include "native/isa/vector.h"

#include <stdint.h>

#if REAL_BYTES == 8
typedef int64_t whole;
#else
typedef int32_t whole;
#endif
typedef whole mask __attribute__((vector_size(VECTOR_BYTES)));

#define EACH_2(f, at) f(at), f((at) + 1)
#define EACH_4(f, at) EACH_2(f, at), EACH_2(f, (at) + 2)
#define EACH_8(f, at) EACH_4(f, at), EACH_4(f, (at) + 4)
#if LANES == 2
#define EACH_LANE(f) EACH_2(f, 0)
#elif LANES == 4
#define EACH_LANE(f) EACH_4(f, 0)
#elif LANES == 8
#define EACH_LANE(f) EACH_8(f, 0)
#else
#define EACH_LANE(f) EACH_8(f, 0), EACH_8(f, 8)
#endif

#define ACROSS_1(lane) ((lane) ^ 1)
#define ACROSS_2(lane) (((lane) ^ 2) % LANES)
#define ACROSS_4(lane) (((lane) ^ 4) % LANES)
#define ACROSS_8(lane) (((lane) ^ 8) % LANES)
#define EXCHANGED(value, across) __builtin_shufflevector(value, value, EACH_LANE(across))

/* Real and imaginary parts change places. */
UNCHECKED INLINE vector swapped(vector value)
{
    return EXCHANGED(value, ACROSS_1);
}

/* -number in the real lanes and +number in the imaginary. */
UNCHECKED INLINE vector alternating(real number)
{
#define SIGN(lane) ((lane) % 2 ? 1 : -1)
    return (vector){ EACH_LANE(SIGN) } * number;
}

/* The sum of the even lanes in lane 0, and that of the odd ones in lane 1. */
UNCHECKED INLINE vector sum_of_pairs(vector value)
{
    if (LANES > 8)
        value += EXCHANGED(value, ACROSS_8);
    if (LANES > 4)
        value += EXCHANGED(value, ACROSS_4);
    if (LANES > 2)
        value += EXCHANGED(value, ACROSS_2);
    return value;
}

UNCHECKED INLINE vector absolute(vector value)
{
    return (vector)((mask)value & ~(mask)(-(vector){}));
}

UNCHECKED INLINE mask choose(mask condition, mask yes, mask no)
{
    return (condition & yes) | (~condition & no);
}

UNCHECKED INLINE vector larger(vector a, vector b)
{
#if defined(__AVX512F__)
    return INTRINSIC(_mm512_max)(a, b);
#elif defined(__AVX__)
    return INTRINSIC(_mm256_max)(a, b);
#elif defined(__SSE2__)
    return INTRINSIC(_mm_max)(a, b);
#else
    return (vector)choose(a > b, (mask)a, (mask)b);
#endif
}

/* In every lane. */
UNCHECKED INLINE vector largest(vector value)
{
    if (LANES > 8)
        value = larger(value, EXCHANGED(value, ACROSS_8));
    if (LANES > 4)
        value = larger(value, EXCHANGED(value, ACROSS_4));
    if (LANES > 2)
        value = larger(value, EXCHANGED(value, ACROSS_2));
    return larger(value, swapped(value));
}

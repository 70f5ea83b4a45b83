/* The widest vector of the instruction set being compiled. The includer defines REAL_BYTES. */
#pragma once

#include <stddef.h>

#if defined(__SSE2__)
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#if defined(__AVX512F__) || defined(PM_ISA_NEON)
#define REGISTERS 32
#else
#define REGISTERS 16
#endif

#if REAL_BYTES == 8
typedef double real;
#define INTRINSIC(name) name##_pd
#define MASK __mmask8
#else
typedef float real;
#define INTRINSIC(name) name##_ps
#define MASK __mmask16
#endif

#define LANES (VECTOR_BYTES / REAL_BYTES)

/* Arrays of vectors stay in registers only if every index is a constant, so `foreach` unrolls. */
#define INLINE [[gnu::always_inline]] static inline
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* a loop that ends early may stay a loop */
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
#define foreach(index, count) UNROLL for (size_t index = 0; (index) < (count); (index)++)

typedef real vector __attribute__((vector_size(VECTOR_BYTES)));
typedef vector unaligned_vector __attribute__((aligned(REAL_BYTES), may_alias));

/* The sanitizers would take minutes over the unrolled tiles, whose tests use guard pages. */
#define UNCHECKED [[gnu::no_sanitize("address", "undefined")]]

UNCHECKED INLINE vector load(const void *from)
{
    return *(const unaligned_vector *)from;
}

UNCHECKED INLINE void store(void *to, vector value)
{
    *(unaligned_vector *)to = value;
}

/* Touches only the first `lanes` elements; the others are zero. */
UNCHECKED INLINE vector load_part(const void *from, size_t lanes)
{
#if defined(__AVX512F__)
    return INTRINSIC(_mm512_maskz_loadu)((MASK)((1U << lanes) - 1), from);
#elif defined(__AVX__)
    static const int window[16] = { -1, -1, -1, -1, -1, -1, -1, -1 };
    const void *mask = window + 8 - lanes * (REAL_BYTES / 4);
    return INTRINSIC(_mm256_maskload)(from, _mm256_loadu_si256(mask));
#else
    vector value = {};
    foreach (lane, LANES)
        if (lane < lanes)
            value[lane] = ((const real *)from)[lane];
    return value;
#endif
}

/* AVX's masked store is microcoded on some CPUs, and is not used. */
UNCHECKED INLINE void store_part(void *to, vector value, size_t lanes)
{
#if defined(__AVX512F__)
    INTRINSIC(_mm512_mask_storeu)(to, (MASK)((1U << lanes) - 1), value);
#else
    foreach (lane, LANES)
        if (lane < lanes)
            ((real *)to)[lane] = value[lane];
#endif
}

/* The lanes of two vectors in turn, from lane `at` of each. AVX has one instruction for that only
 * within each half, so there the halves are transposed first, and then change places. */
#define ZIP_2(at) (at), (at) + LANES
#define ZIP_4(at) ZIP_2(at), ZIP_2((at) + 1)
#define ZIP_8(at) ZIP_4(at), ZIP_4((at) + 2)
#if VECTOR_BYTES == 32 && LANES == 4
#define ZIP(at) ZIP_2(at), ZIP_2((at) + 2)
#define HALVES(at) (at), (at) + 1, (at) + 4, (at) + 5
#elif VECTOR_BYTES == 32
#define ZIP(at) ZIP_4(at), ZIP_4((at) + 4)
#define HALVES(at) (at), (at) + 1, (at) + 2, (at) + 3, (at) + 8, (at) + 9, (at) + 10, (at) + 11
#elif LANES == 2
#define ZIP ZIP_2
#elif LANES == 4
#define ZIP ZIP_4
#elif LANES == 8
#define ZIP ZIP_8
#else
#define ZIP(at) ZIP_8(at), ZIP_8((at) + 4)
#endif
#define ZIPPED (VECTOR_BYTES == 32 ? LANES / 2 : LANES)

/* Each round is a perfect shuffle, which rotates the bits of an element's index by one. */
INLINE void zip_rows(vector rows[ZIPPED])
{
    foreach (round, (size_t)__builtin_ctz(ZIPPED)) {
        vector mixed[ZIPPED];
        foreach (i, ZIPPED / 2) {
            vector upper = rows[i], lower = rows[i + ZIPPED / 2];
            mixed[2 * i] = __builtin_shufflevector(upper, lower, ZIP(0));
            mixed[2 * i + 1] = __builtin_shufflevector(upper, lower, ZIP(ZIPPED / 2));
        }
        foreach (i, ZIPPED)
            rows[i] = mixed[i];
    }
}

INLINE void transpose(vector rows[LANES])
{
    zip_rows(rows);
#if VECTOR_BYTES == 32
    zip_rows(rows + ZIPPED);
    foreach (i, ZIPPED) {
        vector upper = rows[i], lower = rows[i + ZIPPED];
        rows[i] = __builtin_shufflevector(upper, lower, HALVES(0));
        rows[i + ZIPPED] = __builtin_shufflevector(upper, lower, HALVES(ZIPPED));
    }
#endif
}

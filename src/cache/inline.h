/* For the steps of a hot loop, which is compiled once for each constant that its callers pass. */
#pragma once

/* A loop marked `omp simd` is right without vectors too, as under a sanitizer. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

#define PM_INLINE [[gnu::always_inline]] static inline
#define PM_USUALLY(condition) __builtin_expect(!!(condition), 1)
#define PM_RARELY(condition) __builtin_expect(!!(condition), 0)

/* Goto's five loops around the micro-kernel, as blas/gemm/plan.h describes them. This links with
 * nothing but the kernels and OpenMP, so that it can be cross-built alone. */
#pragma once

#include "blas/gemm/plan.h"
#include "native/gemm/kernels.h"
#include "native/isa/isa.h"

enum pm_gemm_timer { PM_TIMER_PACK_A, PM_TIMER_PACK_B, PM_TIMER_KERNEL, PM_TIMER_WAIT, PM_TIMERS };

/* One thread's time in each phase, on a cache line of its own. */
struct pm_gemm_times {
    alignas(PM_GEMM_LINE_BYTES) double (*now_s)(void);
    double reading_s; /* what a reading of the clock costs, which is left out */
    double last_s, seconds[PM_TIMERS];
};

/* C = alpha A B + beta C, for an m by k A and a k by n B. No size is 0. */
struct pm_multiply {
    const struct pm_gemm_kernels *kernels;
    size_t m, n, k;
    struct pm_strided a, b, c; /* the columns of C are contiguous, and those of an unpacked A */
    double alpha, beta;
    struct pm_gemm_plan plan;        /* with a tile that `kernels` has */
    size_t block_bytes, panel_bytes; /* set by pm_multiply_lay_out */
    char *workspace;                 /* aligned to a cache line */
    struct pm_gemm_times *times;     /* one for each thread, to add to; or nullptr */
};

const struct pm_gemm_kernels *pm_gemm_kernels_of(const struct pm_isa *isa, size_t element_bytes);
bool pm_gemm_has_tile(const struct pm_gemm_kernels *kernels, size_t mr, size_t nr);

/* Returns the bytes that `workspace` needs. */
size_t pm_multiply_lay_out(struct pm_multiply *call);

void pm_multiply(const struct pm_multiply *call);

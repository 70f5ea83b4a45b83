/* STREAM, Level 1 and Level 2 kernels: the loops that src/blas/vector models. */
#pragma once

#include "blas/vector/plan.h"

#include <stddef.h>

/* One thread's part of one call. Operands are in the order of pm_blas_operands. */
struct pm_stream_call {
    size_t n;
    char *first[PM_MAX_OPERANDS];
    ptrdiff_t step_bytes[PM_MAX_OPERANDS];
    double alpha[2]; /* real and imaginary */
    /* Results: a sum, which for nrm2 is that of the squares; or a magnitude and its index. */
    double result[2];
    size_t index;
};

/* PM_STREAMING_STORES needs arrays that start on whole vectors. */
enum pm_stream_mode { PM_CONTIGUOUS, PM_STREAMING_STORES, PM_STEPPED };

typedef void pm_stream_kernel(struct pm_stream_call *call);

/* One thread's part of a call of Level 2. */
struct pm_matrix_call {
    struct pm_matrix_walk walk;
    char *matrix, *along[2], *across;
    int64_t stride;
    struct pm_range columns, rows;
    struct pm_range scaled; /* the elements of the result that it multiplies by `beta` */
    double alpha, beta;
    bool solves, unit_diagonal;
};

typedef void pm_matrix_kernel(const struct pm_matrix_call *call);

struct pm_stream_kernels {
    /* By routine, by whether elements are complex, and by mode. nullptr where there is none. */
    pm_stream_kernel *kernels[PM_SCAL + 1][2][PM_STEPPED + 1];
    pm_matrix_kernel *level2[2]; /* by whether elements are complex */
};

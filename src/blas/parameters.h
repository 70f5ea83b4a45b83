/* The parameters of every BLAS and STREAM model. A routine hides those that it lacks. */
#pragma once

#include "workload/workload.h"

enum pm_blas_parameter {
    PM_BLAS_PRECISION = PM_FIRST_OWN,
    PM_BLAS_M,
    PM_BLAS_N,
    PM_BLAS_K,
    PM_BLAS_KL,
    PM_BLAS_KU,
    PM_BLAS_LAYOUT,
    PM_BLAS_SIDE,
    PM_BLAS_UPLO,
    PM_BLAS_TRANS,
    PM_BLAS_TRANSA,
    PM_BLAS_TRANSB,
    PM_BLAS_DIAG,
    PM_BLAS_ALPHA,
    PM_BLAS_BETA,
    PM_BLAS_LDA,
    PM_BLAS_LDB,
    PM_BLAS_LDC,
    PM_BLAS_INCX,
    PM_BLAS_INCY,
    PM_BLAS_STREAMING, /* stores that bypass the caches: 0 or 1 */
    /* Level 3's algorithm (blas/gemm/plan.h). In each of these, 0 asks the model to choose. */
    PM_BLAS_MR,
    PM_BLAS_NR,
    PM_BLAS_KC,
    PM_BLAS_MC,
    PM_BLAS_NC,
    PM_BLAS_PACK_A,
    PM_BLAS_PACK_B,
    PM_BLAS_JC_THREADS,
    PM_BLAS_IC_THREADS,
    PM_BLAS_JR_THREADS,
    PM_BLAS_BLOCKING,
    PM_BLAS_CODE,
    PM_BLAS_PARAMETER_COUNT
};

extern const struct pm_field pm_blas_fields[PM_BLAS_PARAMETER_COUNT];

/* The values of the choices. */
enum pm_precision { PM_DOUBLE, PM_SINGLE, PM_COMPLEX, PM_DOUBLE_COMPLEX };
enum pm_layout { PM_COLUMN_MAJOR, PM_ROW_MAJOR };
enum pm_side { PM_LEFT, PM_RIGHT };
enum pm_uplo { PM_LOWER, PM_UPPER };
enum pm_transpose { PM_NO_TRANSPOSE, PM_TRANSPOSE, PM_CONJUGATE_TRANSPOSE };
enum pm_diagonal { PM_NON_UNIT_DIAGONAL, PM_UNIT_DIAGONAL };
enum pm_packing { PM_PACK_AUTO, PM_PACK_YES, PM_PACK_NO };
enum pm_blocking { PM_FLAT, PM_RECURSIVE };
enum pm_code {
    PM_CODE_AUTO,
    PM_CODE_NATIVE,
    PM_CODE_OPENBLAS, /* with the kernels for the machine; the rest are narrower ones, by name */
    PM_CODE_HASWELL,
    PM_CODE_SANDYBRIDGE,
    PM_CODE_NEHALEM
};

static inline bool pm_blas_is_openblas(const struct pm_workload *workload)
{
    return pm_choice(workload, PM_BLAS_CODE) >= PM_CODE_OPENBLAS;
}

static inline enum pm_precision pm_blas_precision(const struct pm_workload *workload)
{
    return (enum pm_precision)pm_choice(workload, PM_BLAS_PRECISION);
}

static inline bool pm_precision_is_complex(enum pm_precision precision)
{
    return precision >= PM_COMPLEX;
}

/* Of one real number, or one part of a complex one. */
static inline unsigned pm_precision_real_bytes(enum pm_precision precision)
{
    return precision == PM_SINGLE || precision == PM_COMPLEX ? 4 : 8;
}

static inline unsigned pm_precision_bytes(enum pm_precision precision)
{
    return pm_precision_real_bytes(precision) * (pm_precision_is_complex(precision) ? 2 : 1);
}

static inline char pm_precision_letter(enum pm_precision precision)
{
    return "dscz"[precision];
}

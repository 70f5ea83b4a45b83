/* Every routine of Level 3 as a column-major product, in which one matrix may be a triangle. */
#pragma once

#include "blas/gemm/plan.h"

enum pm_gemm_role { PM_GEMM_NONE, PM_GEMM_A, PM_GEMM_B, PM_GEMM_C };

struct pm_gemm_job {
    struct pm_gemm_problem problem;
    enum pm_gemm_role triangle;  /* its zero, or unreferenced, blocks are skipped */
    enum pm_gemm_role symmetric; /* one triangle is stored, and packing mirrors it */
    enum pm_gemm_role alias;     /* shares its array: with C (trmm, trsm), or A with B (syrk) */
    bool upper;                  /* of either of the first two, as the loops see it */
    bool solves, divides;        /* trsm; and with a diagonal that is not all ones */
    unsigned products;           /* 2 for syr2k */
    double a_bytes, b_bytes, c_bytes; /* in whole lines, over the whole call; 0 for the alias */
};

struct pm_gemm_job pm_gemm_job_of(const struct pm_workload *workload, uint64_t line_bytes);

/* Whether A's, or else B's, elements are adjacent along k. If not, its steps lie a stride apart. */
static inline bool pm_gemm_runs_along_k(struct pm_gemm_matrix matrix, bool is_a)
{
    return matrix.transposed == is_a;
}

/* The matrix that is a triangle or symmetric, if any. */
static inline enum pm_gemm_role pm_gemm_job_special(const struct pm_gemm_job *job)
{
    return job->triangle != PM_GEMM_NONE ? job->triangle : job->symmetric;
}

/* Its order; 0 for GEMM. */
int64_t pm_gemm_job_order(const struct pm_gemm_job *job);

/* Recursive blocking halves that matrix. This is the job of a block on its diagonal. */
struct pm_gemm_job pm_gemm_job_diagonal(const struct pm_gemm_job *job, int64_t order);

/* And this is the plain product with a `rows` x `columns` block off the diagonal. */
struct pm_gemm_job pm_gemm_job_off_diagonal(const struct pm_gemm_job *job, int64_t rows,
                                            int64_t columns);

/* Halving stops at the first order whose matrix fits in `cache_bytes`. */
static inline bool pm_gemm_job_is_leaf(const struct pm_gemm_job *job, uint64_t cache_bytes)
{
    double order = (double)pm_gemm_job_order(job);
    return order < 2 ||
           order * order * pm_precision_bytes(job->problem.precision) <= (double)cache_bytes;
}

/* The algorithm that the model prices and the native GEMM runs: Goto's five loops.
 *
 * The team is `jc_threads` groups, each of `ic_threads` crews, each of `jr_threads` threads; a
 * thread's number is (group * ic_threads + crew) * jr_threads + member.
 *
 *   for each nc columns of the group's share of n
 *     for each kc of k
 *       the group packs the kc x nc panel of B, and meets at a barrier
 *       for each mc rows of the crew's share of m
 *         the crew packs the mc x kc block of A, and meets
 *         for each sliver of nr columns in the member's share of the panel
 *           for each sliver of mr rows of the block
 *             kernel: an mr x nr tile in registers, over kc steps; then update that tile of C
 *         the crew meets
 *       the group meets
 *
 * Shares come from pm_gemm_share, in whole vectors along the vectorised side and whole slivers
 * along the other. The last block of each loop is the remainder. A packed sliver of the vectorised
 * operand holds the elements of each step together; one of the other keeps the orientation of its
 * source. An operand that is not
 * packed is read in place, and needs no meeting. An edge tile computes whole vectors by exact
 * columns, so only the vectorised side is padded. */
#pragma once

#include "blas/parameters.h"

/* A matrix as the loops see it, after any transpose. */
struct pm_gemm_matrix {
    int64_t leading; /* in elements */
    bool transposed; /* element (i, j) is at i * leading + j, and not at i + j * leading */
};

/* C (m x n, by columns) = alpha A (m x k) B (k x n) + beta C. */
struct pm_gemm_problem {
    enum pm_precision precision;
    int64_t m, n, k;
    struct pm_gemm_matrix a, b, c;
    double alpha, beta;
    bool swapped; /* a row-major call runs as its transpose: `a` is the caller's B, `b` its A */
};

/* The vectors run along mr if that is a whole number of them, and otherwise along nr. */
struct pm_gemm_plan {
    int64_t mr, nr, kc, mc, nc; /* mc is a multiple of mr, and nc of nr */
    bool pack_a, pack_b;        /* the vectorised operand is in place only if it has unit stride */
    unsigned jc_threads, ic_threads, jr_threads;
};

/* Both read a prediction's workload, in which everything is derived. */
struct pm_gemm_problem pm_gemm_problem_of(const struct pm_workload *workload);
struct pm_gemm_plan pm_gemm_plan_of(const struct pm_workload *workload);

/* A derived tile is 1 to PM_GEMM_MOST_VECTORS vectors tall, and at most this wide: its sums, one
 * column of A, an element of B and, without FMA, a product must all fit in the registers. Since a
 * sliver in place takes an address register for each column, it is also at most
 * PM_GEMM_MOST_COLUMNS wide, unless the machine's loads compete with its FMAs. */
constexpr int PM_GEMM_MOST_VECTORS = 4;
constexpr int PM_GEMM_MOST_COLUMNS = 8;

/* The kernel prefetches A by so many steps. */
constexpr int PM_GEMM_STEPS_AHEAD = 8;

static inline int64_t pm_gemm_widest_tile(int64_t vectors, int64_t registers, bool fma)
{
    return (registers - vectors - (fma ? 1 : 2)) / vectors;
}

struct pm_gemm_range {
    int64_t first, count;
};

/* Part `index` of `extent` elements, cut among `parts` in whole `unit`s; the first are longest. */
static inline struct pm_gemm_range pm_gemm_share(int64_t extent, int64_t unit, int64_t parts,
                                                 int64_t index)
{
    int64_t units = (extent + unit - 1) / unit, each = units / parts, extra = units % parts;
    int64_t first = (index * each + (index < extra ? index : extra)) * unit;
    int64_t end = first + (each + (index < extra)) * unit;
    first = first < extent ? first : extent;
    return (struct pm_gemm_range){ first, (end < extent ? end : extent) - first };
}

/* OpenBLAS's DGEMM, as version 0.3.21 runs it in a build for many CPUs (DYNAMIC_ARCH): see
 * docs/openblas.md. */
#pragma once

#include "blas/gemm/plan.h"
#include "machine/machine.h"

/* Its kernels for one kind of vector unit. */
struct pm_openblas {
    const char *cores[5]; /* that use them, as OPENBLAS_CORETYPE names them; their own is first */
    unsigned bits;
    bool fma;
    int64_t mr, nr; /* the tile that the kernel computes */
    int64_t sliver; /* the columns that are packed together; a tile may take several slivers */
    int64_t kc, mc, nc;
    int64_t paired_rows; /* an edge tile of at most so many rows holds two columns in a register */
    double a_loads, b_loads, shuffles, prefetches; /* in one step of the whole tile */
    bool duplicates;   /* its loads repeat their lanes, and every second one of A is unaligned */
    bool copies_again; /* the kernel gathers the slivers of each tile's columns into one */
    bool small_path;   /* it has kernels for small products, which read in place */
};

/* The kernels that the workload's `code` means on the machine; nullptr if none are known for its
 * vector unit, or it cannot run those named. */
const struct pm_openblas *pm_openblas_for(const struct pm_machine *machine,
                                          const struct pm_workload *workload);

/* Does `workload` leave the tile, the packing and the split to these kernels, or agree with them?
 * If not, the error says where they differ. */
bool pm_openblas_agrees(const struct pm_openblas *kernels, const struct pm_workload *workload,
                        unsigned threads, struct pm_error *error);

/* Whether the call takes the path for small products, which works like the native code. */
bool pm_openblas_is_small(const struct pm_openblas *kernels, const struct pm_gemm_problem *problem);

/* The plan of a call with `threads` threads to hand. Of the workload's own it keeps the blocks. */
struct pm_gemm_plan pm_openblas_plan(const struct pm_openblas *kernels,
                                     const struct pm_workload *workload, unsigned threads);

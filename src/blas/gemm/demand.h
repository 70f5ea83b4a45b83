/* What each part of the algorithm asks of the busiest thread, over the whole call. Each of these
 * adds to `demand`. */
#pragma once

#include "blas/gemm/loops.h"

/* Packing every block of A, or every panel of B. */
void pm_gemm_demand_packing(const struct pm_gemm_loops *loops, enum pm_gemm_role operand,
                            struct pm_demand *demand);

/* What one thread's packing of an operand reads and writes. */
struct pm_gemm_copy {
    struct pm_rows runs; /* of the source */
    double source_bytes, packed_bytes;
    struct pm_gemm_crossing source, buffer;
};

void pm_gemm_demand_openblas_copy(const struct pm_gemm_loops *loops, enum pm_gemm_role operand,
                                  const struct pm_gemm_copy *copy, struct pm_demand *demand);

/* The further copy of B that some of its kernels make for each block. */
void pm_gemm_demand_openblas_gather(const struct pm_gemm_loops *loops, struct pm_demand *demand);

/* Its pass over C for a beta other than 1. */
void pm_gemm_demand_openblas_scaling(const struct pm_gemm_loops *loops, struct pm_demand *demand);

/* A part of the thread's C that is all in tiles of one shape. */
struct pm_gemm_region {
    double rows, columns; /* of a tile */
    double tiles;
};

/* OpenBLAS's tiles have up to 5 heights and 7 widths. */
struct pm_gemm_regions {
    unsigned count;
    struct pm_gemm_region items[5 * 7];
};

void pm_gemm_openblas_regions(const struct pm_gemm_loops *loops, struct pm_gemm_regions *regions);

/* Where the kernel finds its data; the same for every region. */
struct pm_gemm_supply {
    struct pm_gemm_crossing a, b, c;
    struct pm_gemm_crossing a_later, b_later; /* after a block's or a sliver's first use */
    struct pm_gemm_crossing a_first, b_first; /* of that use */
    double a_step_bytes, b_step_bytes;        /* of whole lines, for each row or column in a step */
    double
        c_shared_cycles; /* that a tile waits, on average, for lines that other cores write too */
    double c_element_bytes; /* likewise, for each element */
};

void pm_gemm_supply_of(const struct pm_gemm_loops *loops, struct pm_gemm_supply *supply);

/* The kernel's loop along k. An operand in place counts as if it had been used before. */
void pm_gemm_demand_steps(const struct pm_gemm_loops *loops, const struct pm_gemm_supply *supply,
                          struct pm_gemm_region region, struct pm_demand *demand);

/* The least that a step takes while `operand` comes as `crossing`, if it is in place and its steps
 * lie a stride apart; otherwise 0. */
double pm_gemm_stride_cycles(const struct pm_gemm_loops *loops, struct pm_gemm_region region,
                             enum pm_gemm_role operand, const struct pm_gemm_crossing *crossing);

/* What a tile waits for C, if its columns fall into fewer sets of L1 than can hold them. */
double pm_gemm_clash_cycles(const struct pm_gemm_model *model, struct pm_gemm_region region);

/* Starting the tiles, and adding them to C. */
void pm_gemm_demand_update(const struct pm_gemm_loops *loops, const struct pm_gemm_supply *supply,
                           struct pm_gemm_region region, struct pm_demand *demand);

/* How much further than later ones the first use of `operand` reaches. False if no further. */
bool pm_gemm_supply_further(const struct pm_gemm_supply *supply, enum pm_gemm_role operand,
                            struct pm_gemm_crossing *further);

/* What `region` asks besides, if each of its tiles is the first to use its part of `operand`,
 * which is in place. */
void pm_gemm_demand_first_use(const struct pm_gemm_loops *loops,
                              const struct pm_gemm_supply *supply, struct pm_gemm_region region,
                              enum pm_gemm_role operand, const struct pm_gemm_crossing *further,
                              struct pm_demand *demand);

/* The tiles on the diagonal of a triangle: their solves, or their masked updates of C. */
void pm_gemm_demand_diagonal(const struct pm_gemm_loops *loops, struct pm_demand *demand);

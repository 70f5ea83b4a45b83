/* Deriving the split over threads and the block sizes. Each fills in the members that are 0. */
#pragma once

#include "blas/gemm/tile.h"

/* Needs a tile. The three counts multiply to the model's team, or to a little less if none is
 * given; refuses given ones that cannot. */
bool pm_gemm_split_derive(const struct pm_gemm_model *model, struct pm_gemm_plan *plan,
                          struct pm_error *error);

/* Why `operand` cannot be read in place, or nullptr. */
const char *pm_gemm_need_to_pack(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                                 enum pm_gemm_role operand);

/* What bounds each block size. A level of `cache_count` means that no cache does. */
struct pm_gemm_limits {
    unsigned block_level, panel_level; /* the caches for the block of A and the panel of B */
    double block_bytes, panel_bytes;   /* the room for one of each there */
    bool sliver_stays;                 /* kc is kept so small that a sliver of B stays in L1 */
    bool panel_beside; /* the rows are so few that the panel fits beside the block */
    bool block_by_tlb; /* the block is bounded by TLB reach, not by its cache */
};

/* Needs the tile, the split and the packing. Also rounds a given mc and nc to whole slivers. */
struct pm_gemm_limits pm_gemm_blocks_derive(const struct pm_gemm_model *model,
                                            struct pm_gemm_plan *plan);

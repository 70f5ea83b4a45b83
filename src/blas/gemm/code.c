/* A plan in the words of BLIS and OpenBLAS. */
#include "blas/gemm/kind.h"

#include <ctype.h>
#include <inttypes.h>

static const char *packing_advice(const struct pm_gemm_plan *plan)
{
    if (plan->pack_a && plan->pack_b)
        return "";
    if (plan->pack_a)
        return "/* B is best read in place here: BLIS's sup path with BLIS_PACK_A=1. */\n";
    if (plan->pack_b)
        return "/* A is best read in place here: BLIS's sup path with BLIS_PACK_B=1. */\n";
    return "/* Nothing is packed here: BLIS's sup path, or OpenBLAS's small-matrix kernels. */\n";
}

/* BLIS takes the four precisions in one call, and -1 leaves one as it is. */
static const char *blis_line(struct pm_arena *arena, const char *name, char letter, int64_t size)
{
    int64_t sizes[4];
    for (size_t i = 0; i < 4; i++)
        sizes[i] = "sdcz"[i] == letter ? size : -1;
    return pm_arena_format(arena,
                           "bli_blksz_init_easy(&blkszs[BLIS_%s], %" PRId64 ", %" PRId64
                           ", %" PRId64 ", %" PRId64 ");\n",
                           name, sizes[0], sizes[1], sizes[2], sizes[3]);
}

/* Its tile comes with its kernel, so only the blocks can be changed. */
static const char *openblas_blocks(const struct pm_gemm_plan *plan, struct pm_arena *arena)
{
    return pm_arena_format(arena,
                           "/* OpenBLAS: param.h */\n#define DGEMM_DEFAULT_P %" PRId64
                           "\n#define DGEMM_DEFAULT_Q %" PRId64 "\n#define DGEMM_DEFAULT_R %" PRId64
                           "\n",
                           plan->mc, plan->kc, plan->nc);
}

bool pm_gemm_code(const struct pm_workload *workload, struct pm_arena *arena, const char **text,
                  struct pm_error *error)
{
    struct pm_gemm_plan plan = pm_gemm_plan_of(workload);
    if (pm_blas_is_openblas(workload)) {
        *text = openblas_blocks(&plan, arena);
        return *text || pm_fail_memory(error);
    }
    char letter = pm_precision_letter(pm_blas_precision(workload));
    const struct {
        const char *blis, *openblas;
        int64_t size;
    } sizes[] = { { "MR", "UNROLL_M", plan.mr },
                  { "NR", "UNROLL_N", plan.nr },
                  { "MC", "P", plan.mc },
                  { "KC", "Q", plan.kc },
                  { "NC", "R", plan.nc } };
    const char *blis = "", *openblas = "";
    for (size_t i = 0; i < PM_COUNT(sizes); i++) {
        const char *line = blis_line(arena, sizes[i].blis, letter, sizes[i].size);
        blis = line ? pm_arena_format(arena, "%s%s", blis, line) : nullptr;
        openblas = pm_arena_format(arena, "%s#define %cGEMM_DEFAULT_%s %" PRId64 "\n", openblas,
                                   toupper(letter), sizes[i].openblas, sizes[i].size);
        if (!blis || !openblas)
            return pm_fail_memory(error);
    }
    *text = pm_arena_format(arena,
                            "%s/* BLIS: config/NAME/bli_cntx_init_NAME.c; run with BLIS_JC_NT=%u "
                            "BLIS_IC_NT=%u BLIS_JR_NT=%u */\n%s\n/* OpenBLAS: param.h */\n%s",
                            packing_advice(&plan), plan.jc_threads, plan.ic_threads,
                            plan.jr_threads, blis, openblas);
    return *text || pm_fail_memory(error);
}

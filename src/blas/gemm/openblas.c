/* The figures are those of param.h, interface/gemm.c, driver/level3 and kernel/. */
#include "blas/gemm/openblas.h"

#include <inttypes.h>

/* A machine that runs one of the first four also runs those of them that follow. */
enum { SKYLAKEX, HASWELL, SANDYBRIDGE, NEHALEM, ARMV8 };

// clang-format off
static const struct pm_openblas all_kernels[] = {
    [SKYLAKEX] = { { "SkylakeX", "Cooperlake", "SapphireRapids" }, .bits = 512, .fma = true,
        .mr = 16, .nr = 12, .sliver = 2, .kc = 384, .mc = 192, .nc = 43472, .paired_rows = 2,
        .a_loads = 4, .b_loads = 6, .prefetches = 2.5, .duplicates = true, .small_path = true },
    [HASWELL] = { { "Haswell", "Zen" }, .bits = 256, .fma = true,
        .mr = 4, .nr = 12, .sliver = 8, .kc = 256, .mc = 512, .nc = 65008,
        .a_loads = 1, .b_loads = 3, .shuffles = 3, .prefetches = 2, .copies_again = true },
    [SANDYBRIDGE] = { { "Sandybridge" }, .bits = 256,
        .mr = 8, .nr = 4, .sliver = 4, .kc = 256, .mc = 512, .nc = 65008, .paired_rows = 1,
        .a_loads = 2, .b_loads = 1, .shuffles = 3, .prefetches = 1 },
    [NEHALEM] = { { "Nehalem" }, .bits = 128,
        .mr = 2, .nr = 8, .sliver = 8, .kc = 256, .mc = 504, .nc = 65008, .paired_rows = 1,
        .a_loads = 1, .b_loads = 4, .shuffles = 4, .prefetches = 0.25 },
    [ARMV8] = { { "ARMV8", "NeoverseN1", "NeoverseN2", "NeoverseV1", "ThunderX2T99" },
        .bits = 128, .fma = true,
        .mr = 8, .nr = 4, .sliver = 4, .kc = 128, .mc = 160, .nc = 4096,
        .a_loads = 4, .b_loads = 2, .prefetches = 1.5 },
};
// clang-format on

/* In multiply-adds: the most that the small path takes, and the most that one thread is left. */
static const double most_small = 1e6, most_alone = 262144;

/* Of rows or columns, for a thread. */
static const int64_t least_share = 2;

static const struct pm_openblas *widest_for(const struct pm_machine *machine)
{
    const struct pm_vector *vector = &machine->vector;
    bool fma = vector->fma_pipes > 0;
    if (machine->core.in_order)
        return nullptr;
    if (vector->bits == 512 && vector->broadcast_operand)
        return &all_kernels[SKYLAKEX];
    if (vector->bits == 256 && (vector->registers == 16 || vector->broadcast_operand))
        return &all_kernels[fma ? HASWELL : SANDYBRIDGE];
    if (vector->bits == 128 && vector->registers == (fma ? 32 : 16))
        return &all_kernels[fma ? ARMV8 : NEHALEM];
    return nullptr;
}

const struct pm_openblas *pm_openblas_for(const struct pm_machine *machine,
                                          const struct pm_workload *workload)
{
    const struct pm_openblas *widest = widest_for(machine);
    unsigned code = pm_choice(workload, PM_BLAS_CODE);
    if (!widest || code <= PM_CODE_OPENBLAS)
        return widest;
    const struct pm_openblas *named = &all_kernels[HASWELL + (code - PM_CODE_HASWELL)];
    return widest <= named ? named : nullptr;
}

static double products_of(const struct pm_gemm_problem *problem)
{
    return (double)problem->m * (double)problem->n * (double)problem->k;
}

bool pm_openblas_is_small(const struct pm_openblas *kernels, const struct pm_gemm_problem *problem)
{
    if (!kernels->small_path || products_of(problem) > most_small)
        return false;
    return !problem->a.transposed || problem->b.transposed ||
           (problem->m * problem->n <= 1200 && problem->k >= 32);
}

/* The rows are shared out first; the columns only among threads that they leave over. */
static void split(const struct pm_gemm_problem *problem, int64_t threads, struct pm_gemm_plan *plan)
{
    int64_t crews = threads;
    while (crews > 1 && problem->m < crews * least_share)
        crews /= 2;
    int64_t width = crews * least_share, groups = (problem->n + width - 1) / width;
    plan->ic_threads = (unsigned)crews;
    plan->jc_threads = (unsigned)(groups < threads / crews ? groups : threads / crews);
}

static int64_t block_size(int64_t given, int64_t own, int64_t unit)
{
    return given == 0 ? own : given < unit ? unit : given / unit * unit;
}

struct pm_gemm_plan pm_openblas_plan(const struct pm_openblas *kernels,
                                     const struct pm_workload *workload, unsigned threads)
{
    struct pm_gemm_problem problem = pm_gemm_problem_of(workload);
    struct pm_gemm_plan given = pm_gemm_plan_of(workload);
    struct pm_gemm_plan plan = { .jc_threads = 1, .ic_threads = 1, .jr_threads = 1 };
    if (pm_openblas_is_small(kernels, &problem)) { /* a row of tiles at a time, over all of k */
        plan.mr = plan.mc = 32;
        plan.nr = problem.b.transposed ? 6 : 4;
        plan.kc = problem.k;
        plan.nc = (problem.n + plan.nr - 1) / plan.nr * plan.nr;
        plan.pack_a = problem.a.transposed;
        return plan;
    }
    plan.mr = kernels->mr, plan.nr = kernels->nr;
    plan.kc = block_size(given.kc, kernels->kc, 1);
    plan.mc = block_size(given.mc, kernels->mc, plan.mr);
    plan.nc = block_size(given.nc ? given.nc : kernels->nc, 0, plan.nr);
    plan.pack_a = plan.pack_b = true;
    if (products_of(&problem) > most_alone)
        split(&problem, threads, &plan);
    return plan;
}

bool pm_openblas_agrees(const struct pm_openblas *kernels, const struct pm_workload *workload,
                        unsigned threads, struct pm_error *error)
{
    struct pm_gemm_plan plan = pm_openblas_plan(kernels, workload, threads);
    const struct {
        unsigned parameter;
        int64_t own[3]; /* in this call, in large ones, and as param.h has it */
    } fixed[] = {
        { PM_BLAS_MR, { plan.mr, kernels->mr } },
        { PM_BLAS_NR, { plan.nr, kernels->nr, kernels->sliver } },
        { PM_BLAS_PACK_A, { plan.pack_a ? PM_PACK_YES : PM_PACK_NO, PM_PACK_YES } },
        { PM_BLAS_PACK_B, { plan.pack_b ? PM_PACK_YES : PM_PACK_NO, PM_PACK_YES } },
        { PM_BLAS_JC_THREADS, { plan.jc_threads } },
        { PM_BLAS_IC_THREADS, { plan.ic_threads } },
        { PM_BLAS_JR_THREADS, { plan.jr_threads } },
    };
    for (size_t i = 0; i < PM_COUNT(fixed); i++) {
        int64_t given = pm_integer(workload, fixed[i].parameter);
        const int64_t *own = fixed[i].own;
        if (given != 0 && given != own[0] && given != own[1] && given != own[2])
            return pm_fail(error, PM_NOWHERE,
                           "OpenBLAS's %s kernels have a tile of %" PRId64 " x %" PRId64
                           ", and their own packing and split; leave %s unset, or use code=native",
                           kernels->cores[0], kernels->mr, kernels->nr,
                           pm_blas_fields[fixed[i].parameter].name);
    }
    return true;
}

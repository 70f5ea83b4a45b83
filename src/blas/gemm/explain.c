/* Why the plan is what it is. */
#include "blas/gemm/blocking.h"
#include "blas/gemm/kind.h"
#include "blas/gemm/loops.h"

#include <inttypes.h>

static void explain_tile(const struct pm_gemm_loops *loops, const struct pm_workload *asked,
                         struct pm_prediction *prediction)
{
    const struct pm_gemm_plan *plan = loops->plan;
    struct pm_gemm_tile tile =
        pm_gemm_tile_of(loops->model, loops->along_m, (double)plan->mr, (double)plan->nr);
    bool given = pm_number(asked, PM_BLAS_MR) > 0 && pm_number(asked, PM_BLAS_NR) > 0;
    pm_prediction_note(prediction, "blocking",
                       "mr x nr = %" PRId64 " x %" PRId64
                       "%s: %.0f sums in %u registers, vectors along "
                       "%s; %.0f loads feed each step",
                       plan->mr, plan->nr, given ? ", as set" : "", tile.vectors * tile.broadcasts,
                       loops->model->machine->vector.registers, loops->along_m ? "m" : "n",
                       tile.vectors + tile.broadcasts);
}

static void explain_size(const struct pm_workload *asked, unsigned parameter, int64_t size,
                         double trips, const char *reason, struct pm_prediction *prediction)
{
    int64_t given = pm_integer(asked, parameter);
    if (given > 0)
        reason = given == size ? "as set" : "as set, rounded to whole slivers";
    else if (trips == 1)
        reason = "one block holds all that a thread works on";
    pm_prediction_note(prediction, "blocking", "%s = %" PRId64 ": %s",
                       pm_blas_fields[parameter].name, size, reason);
}

static void explain_blocks(const struct pm_gemm_loops *loops, const struct pm_workload *asked,
                           struct pm_prediction *prediction)
{
    const struct pm_machine *machine = loops->model->machine;
    struct pm_gemm_plan plan = *loops->plan;
    struct pm_gemm_limits limits = pm_gemm_blocks_derive(loops->model, &plan);
    const char *block_cache = pm_level_name(machine, limits.block_level);
    explain_size(asked, PM_BLAS_KC, plan.kc, loops->pc_trips,
                 limits.sliver_stays
                     ? pm_prediction_text(
                           prediction, "a sliver of B stays in %s while those of A stream from %s",
                           pm_level_name(machine, loops->model->first_level), block_cache)
                     : "deep enough to balance the updates of C against the reads of B",
                 prediction);
    explain_size(asked, PM_BLAS_MC, plan.mc, loops->ic_trips,
                 pm_prediction_text(prediction,
                                    "the block of A fits in the %s that %s leaves it on %s pages",
                                    pm_show(limits.block_bytes, PM_UNIT_BYTES).text,
                                    limits.block_by_tlb ? "the TLB's reach" : block_cache,
                                    pm_show(loops->model->page_bytes, PM_UNIT_BYTES).text),
                 prediction);
    explain_size(asked, PM_BLAS_NC, plan.nc, loops->jc_trips,
                 limits.panel_beside
                     ? pm_prediction_text(prediction, "the panel of B fits in %s too", block_cache)
                     : "so wide that going over A again for each panel costs little",
                 prediction);
}

static void explain_packing(const struct pm_gemm_loops *loops, const struct pm_workload *asked,
                            unsigned parameter, bool packed, struct pm_prediction *prediction)
{
    const char *reason = packed ? "the copy is cheap, or reading it in place is no faster"
                                : "a copy would cost more than it saves";
    const char *need = pm_gemm_need_to_pack(loops->model, loops->plan,
                                            parameter == PM_BLAS_PACK_A ? PM_GEMM_A : PM_GEMM_B);
    if (need)
        reason = need;
    pm_prediction_note(prediction, "blocking", "%s is %s: %s",
                       parameter == PM_BLAS_PACK_A ? "A" : "B", packed ? "packed" : "read in place",
                       pm_choice(asked, parameter) == PM_PACK_AUTO ? reason : "as set");
}

static void explain_threads(const struct pm_gemm_plan *plan, const struct pm_workload *asked,
                            struct pm_prediction *prediction)
{
    unsigned threads = plan->jc_threads * plan->ic_threads * plan->jr_threads;
    if (threads > 1)
        pm_prediction_note(
            prediction, "blocking",
            "threads: %u over n (jc) x %u over m (ic) x %u on each block of A (jr)%s",
            plan->jc_threads, plan->ic_threads, plan->jr_threads,
            threads < pm_choice(asked, PM_THREADS) ? "; the others are idle" : "");
    else if (pm_choice(asked, PM_THREADS) > 1)
        pm_prediction_note(prediction, "blocking", "one thread does it all: %s",
                           pm_choice(asked, PM_BLAS_JC_THREADS) > 0
                               ? "as set"
                               : "starting the others would cost more than they save");
}

static void explain_openblas(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                             const struct pm_workload *asked, struct pm_prediction *prediction)
{
    pm_prediction_note(prediction, "blocking", "as OpenBLAS's %s kernels %s",
                       pm_openblas_for(model->machine, asked)->cores[0],
                       model->openblas ? "do it: both operands are packed"
                                       : "for small products do it, on one thread");
    if (model->team.threads > 1)
        pm_prediction_note(prediction, "blocking", "threads: %u over n (jc) x %u over m (ic)",
                           plan->jc_threads, plan->ic_threads);
}

void pm_gemm_explain(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                     const struct pm_workload *asked, struct pm_prediction *prediction)
{
    struct pm_gemm_loops loops;
    pm_gemm_loops_of(model, plan, &loops);

    if (model->job.problem.swapped && pm_gemm_job_special(&model->job) == PM_GEMM_NONE)
        pm_prediction_note(prediction, "blocking",
                           "a row-major call runs as its transpose: here A and B, and m and n, "
                           "have changed places");
    if (pm_gemm_job_special(&model->job) == PM_GEMM_B)
        pm_prediction_note(
            prediction, "blocking",
            "the routine's A stands on the right of the product, so it is packed as panels of B");
    if (pm_blas_is_openblas(asked)) {
        explain_openblas(model, plan, asked, prediction);
        return;
    }
    explain_tile(&loops, asked, prediction);
    explain_blocks(&loops, asked, prediction);
    explain_packing(&loops, asked, PM_BLAS_PACK_A, plan->pack_a, prediction);
    explain_packing(&loops, asked, PM_BLAS_PACK_B, plan->pack_b, prediction);
    explain_threads(plan, asked, prediction);
}

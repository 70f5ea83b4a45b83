#include "blas/gemm/kind.h"

#include "blas/gemm/tile.h"
#include "blas/routine.h"
#include "cost/ceiling.h"

#include <math.h>

static const char *const phase_names[PM_GEMM_PHASES] = {
    "pack A",   "pack B",     "fetch A",         "fetch B",         "kernel",
    "C update", "edge tiles", "diagonal blocks", "synchronisation", "call overhead",
};

/* GEMM moves at least 2 m n k / sqrt(S) - 2 S elements into a store of S elements (Smith, Lowery,
 * Langou and van de Geijn, "A tight I/O lower bound for matrix multiplication"). A symmetric
 * operand gets twice the use from each element, so the other routines are held to half. */
static void bound_reads(const struct pm_gemm_model *model, struct pm_work *work)
{
    const struct pm_team *team = &model->team;
    double products = work->fmas / (model->parts * model->parts);
    if (pm_gemm_job_order(&model->job) > 0)
        products /= 2;
    double unread_bytes = work->footprint_bytes - work->read_bytes; /* C, if beta is 0 */
    double registers =
        model->machine->vector.registers * (model->machine->vector.bits / 8.0) * team->threads;
    for (unsigned level = model->first_level + 1; level <= model->machine->cache_count; level++) {
        double held = (pm_ceiling_capacity_bytes(team, level) + registers) / model->element_bytes;
        work->least_read_bytes[level] =
            pm_max(0, (2 * products / sqrt(held) - 2 * held) * model->element_bytes - unread_bytes);
    }
}

static void find_ceiling(const struct pm_gemm_model *model, struct pm_prediction *prediction)
{
    const struct pm_team *team = &model->team;
    struct pm_work work = { .fmas = prediction->flops / 2,
                            .element_bytes = model->real_bytes,
                            .cold = model->cold };
    if (model->job.triangle == PM_GEMM_A || model->job.triangle == PM_GEMM_B)
        work.fmas *= 1 - 1 / (double)pm_gemm_job_order(&model->job); /* the diagonal may be ones */
    struct pm_operand operands[PM_MAX_OPERANDS];
    unsigned count = pm_blas_operands(&prediction->workload, operands);
    for (unsigned i = 0; i < count; i++) {
        double bytes = pm_operand_elements(&operands[i]) * model->element_bytes;
        work.footprint_bytes += bytes;
        work.read_bytes += operands[i].read ? bytes : 0;
        work.written_bytes += operands[i].written ? bytes : 0;
    }
    bound_reads(model, &work);
    struct pm_ceiling ceiling = pm_ceiling_of(team, &work);
    prediction->ceiling_seconds = ceiling.seconds;
    prediction->ceiling_bottleneck = ceiling.bottleneck;
    prediction->peak_flops_per_s = pm_team_peak_flops_per_s(team, work.element_bytes);
}

static void record_plan(const struct pm_gemm_plan *plan, struct pm_workload *workload)
{
    struct pm_value *values = workload->values;
    values[PM_BLAS_MR].number = (double)plan->mr;
    values[PM_BLAS_NR].number = (double)plan->nr;
    values[PM_BLAS_KC].number = (double)plan->kc;
    values[PM_BLAS_MC].number = (double)plan->mc;
    values[PM_BLAS_NC].number = (double)plan->nc;
    values[PM_BLAS_PACK_A].number = plan->pack_a ? PM_PACK_YES : PM_PACK_NO;
    values[PM_BLAS_PACK_B].number = plan->pack_b ? PM_PACK_YES : PM_PACK_NO;
    values[PM_BLAS_JC_THREADS].number = plan->jc_threads;
    values[PM_BLAS_IC_THREADS].number = plan->ic_threads;
    values[PM_BLAS_JR_THREADS].number = plan->jr_threads;
    if (pm_choice(workload, PM_BLAS_CODE) == PM_CODE_AUTO)
        values[PM_BLAS_CODE].number = PM_CODE_NATIVE;
}

static void record_rate(const struct pm_gemm_time *time, const char *key, const char *label,
                        struct pm_prediction *prediction)
{
    if (time->seconds > 0)
        pm_prediction_add_fact(prediction, key, label, time->bytes / time->seconds);
}

static void record_traffic(const struct pm_gemm_model *model, const struct pm_gemm_price *price,
                           struct pm_prediction *prediction)
{
    unsigned memory = model->machine->cache_count;
    struct pm_demand mix = { .load_bytes = price->read_bytes[0],
                             .store_bytes = price->written_bytes[0] };
    for (unsigned level = 1; level <= memory; level++) {
        mix.flows[level].read[PM_STREAMED] = pm_max(0, price->read_bytes[level]);
        mix.flows[level].written = pm_max(0, price->written_bytes[level]);
    }
    for (unsigned level = 0; level <= memory; level++)
        prediction->traffic[level] =
            (struct pm_traffic){ pm_demand_bytes(&mix, &model->team, level),
                                 pm_cost_bandwidth_bytes_per_s(&model->team, &mix, level) };
}

static void record_price(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                         const struct pm_gemm_price *price, struct pm_prediction *prediction)
{
    for (unsigned phase = 0; phase < PM_GEMM_PHASES; phase++) {
        const struct pm_gemm_time *time = &price->phases[phase];
        bool optional =
            phase == PM_GEMM_FETCH_A || phase == PM_GEMM_FETCH_B || phase == PM_GEMM_DIAGONAL;
        if (!optional || time->seconds > 0)
            pm_prediction_add_phase(
                prediction, (struct pm_phase){ phase_names[phase], time->seconds, 0,
                                               time->bottleneck, time->flops, time->bytes });
    }
    prediction->bottleneck = pm_gemm_bottleneck_of(price);
    record_traffic(model, price, prediction);
    pm_prediction_add_fact(prediction, "kernel_peak_gflops", "kernel's peak",
                           pm_gemm_tile_flops_per_s(model, plan) / 1e9);
    record_rate(&price->phases[PM_GEMM_PACK_A], "pack_a_bytes_per_second", "packing rate of A",
                prediction);
    record_rate(&price->phases[PM_GEMM_PACK_B], "pack_b_bytes_per_second", "packing rate of B",
                prediction);
}

static bool predict(const struct pm_node *node, struct pm_prediction *prediction,
                    struct pm_error *error)
{
    struct pm_workload *workload = &prediction->workload;
    struct pm_gemm_model model;
    struct pm_gemm_plan plan;
    struct pm_gemm_price price;
    if (!pm_gemm_model_init(&model, &node->host, workload, error))
        return false;
    prediction->flops = pm_blas_flops(workload);
    find_ceiling(&model, prediction);
    if (!pm_gemm_choose(&model, workload, &plan, &price, error))
        return false;
    record_price(&model, &plan, &price, prediction);
    if (prediction->detail) {
        pm_gemm_place(&model, &plan, prediction);
        pm_gemm_explain(&model, &plan, workload, prediction);
    }
    record_plan(&plan, workload);
    return true;
}

const struct pm_kind pm_kind_level3 = {
    .name = "level3",
    .load = pm_blas_load,
    .predict = predict,
    .addresses = pm_gemm_addresses,
    .search = pm_gemm_search,
    .code = pm_gemm_code,
};

#include "blas/vector/kind.h"

#include "cost/cost.h"

#include <math.h>

/* That OpenMP reads one after the other to close a region and open the next. An estimate. */
static const double runtime_lines = 12;

/* One choice of team, costed. */
struct trial {
    struct pm_vector_plan plan;
    struct pm_vector_data data;
    struct pm_vector_steps steps;
    struct pm_cost costs[PM_MAX_VECTOR_STEPS], start;
    double seconds, start_seconds; /* the latter as far as it is not hidden */
};

static bool try_threads(const struct pm_machine *machine, const struct pm_workload *workload,
                        unsigned threads, struct trial *trial, struct pm_error *error)
{
    struct pm_vector_plan *plan = &trial->plan;
    if (!pm_vector_plan_of(machine, workload, threads, plan, error))
        return false;
    struct pm_demand once = {};
    pm_vector_data_of(plan, &trial->data, &once);
    (plan->routine->level == 2 ? pm_level2_steps : pm_level1_steps)(plan, &once, &trial->steps);
    struct pm_demand start = { .calls = 1, .forks = 1 };
    if (plan->team.threads > 1 && machine->cache_count > 1) /* as far as the loop has swept L1 */
        start.serial_cycles = trial->data.parts[0].crossing[1] * runtime_lines *
                              pm_cycles(machine->caches[1].latency, plan->team.clock_hz);
    trial->start = pm_cost_of(&plan->team, &start);
    double loops_s = 0;
    for (unsigned i = 0; i < trial->steps.count; i++) {
        trial->costs[i] = pm_cost_of(&plan->team, &trial->steps.steps[i].demand);
        if (trial->costs[i].bottleneck.limit == PM_LIMIT_OVERHEAD && plan->routine->level == 2)
            trial->costs[i].bottleneck.limit = PM_LIMIT_CHAIN; /* from column to column */
        loops_s += trial->costs[i].seconds;
    }
    /* An out-of-order core sets up a call while the loads and stores of the last one drain. */
    bool overlaps = !machine->core.in_order && plan->team.threads == 1;
    double start_s = trial->start.seconds;
    trial->start_seconds =
        overlaps ? start_s * start_s / (loops_s + sqrt(loops_s * loops_s + start_s * start_s))
                 : start_s;
    trial->seconds = loops_s + trial->start_seconds;
    return true;
}

static void record(const struct trial *trial, struct pm_prediction *prediction)
{
    const struct pm_vector_plan *plan = &trial->plan;
    const struct pm_team *team = &plan->team;
    double flops = pm_blas_flops(&prediction->workload), bytes = 0;
    for (unsigned i = 0; i < plan->operand_count; i++)
        bytes += (plan->operands[i].read + plan->operands[i].written) *
                 pm_vector_elements(plan, i) * plan->element_bytes;
    struct pm_demand all = {};
    for (unsigned i = 0; i < trial->steps.count; i++) {
        const struct pm_vector_step *step = &trial->steps.steps[i];
        pm_prediction_add_phase(prediction,
                                (struct pm_phase){ .name = step->name,
                                                   .seconds = trial->costs[i].seconds,
                                                   .bottleneck = trial->costs[i].bottleneck,
                                                   .flops = flops * step->share,
                                                   .bytes = bytes * step->share });
        pm_demand_add(&all, &step->demand, 1);
    }
    pm_prediction_add_phase(prediction,
                            (struct pm_phase){ .name = team->threads > 1 ? "call and fork" : "call",
                                               .seconds = trial->start_seconds,
                                               .busy_seconds = trial->start.seconds,
                                               .bottleneck = trial->start.bottleneck });
    for (unsigned level = 0; level <= team->machine->cache_count; level++)
        prediction->traffic[level] =
            (struct pm_traffic){ trial->data.team_ratio * pm_demand_bytes(&all, team, level),
                                 pm_cost_bandwidth_bytes_per_s(team, &all, level) };
}

/* Left to itself, a routine takes the whole machine unless one thread is faster. */
static bool predict(const struct pm_node *node, struct pm_prediction *prediction,
                    struct pm_error *error)
{
    const struct pm_machine *machine = &node->host;
    struct pm_workload *workload = &prediction->workload;
    unsigned asked = pm_choice(workload, PM_THREADS);
    struct trial trials[2], *best = &trials[0];
    if (!pm_blas_resolve(workload, machine, error) ||
        !try_threads(machine, workload, asked ? asked : pm_full_threads(machine), best, error))
        return false;
    if (!asked && best->plan.team.threads > 1) {
        if (!try_threads(machine, workload, 1, &trials[1], error))
            return false;
        best = trials[1].seconds <= best->seconds ? &trials[1] : best;
    }
    struct pm_team team = best->plan.team;
    if (asked > team.threads &&
        !pm_team_form(machine, asked, team.affinity, team.numa, &team, error))
        return false;
    workload->values[PM_THREADS].number = team.threads;
    record(best, prediction);
    pm_vector_bound(&best->plan, &team, prediction);
    if (prediction->detail)
        pm_vector_explain(&best->plan, &best->data, prediction);
    return true;
}

const struct pm_kind pm_kind_vector = {
    .name = "vector",
    .load = pm_blas_load,
    .predict = predict,
    .addresses = pm_vector_addresses,
};

/* The kind "nest": a user's C loops. */
#include "base/arithmetic.h"
#include "cost/cost.h"
#include "loops/predict/plan.h"
#include "loops/program.h"

/* Room is left for the call and for what OpenMP loops lose. */
enum { MOST_KERNEL_PHASES = PM_MAX_PHASES - 5 };

static const struct pm_field fields[PM_NEST_PARAMETERS] = {
    PM_COMMON_PARAMETERS,
    [PM_NEST_RUNTIME] = { "runtime", PM_FIELD_CHOICE, .choices = pm_runtime_names,
                          .help = "the OpenMP runtime that deals the iterations" },
    [PM_NEST_SCHEDULE] = { "schedule", PM_FIELD_CHOICE, .choices = pm_nest_schedule_names,
                           .help = "replaces the schedule clause of every OpenMP loop" },
    [PM_NEST_CHUNK] = { "chunk", PM_FIELD_INTEGER, .least = 1, .most = 1e15, .zero = "none",
                        .help = "replaces the chunk of every OpenMP loop" },
    [PM_NEST_MISPREDICTED] = { "mispredicted", PM_FIELD_NUMBER, .initial = "0", .most = 1,
                               .help = "the share of scalar branches on data that are missed" },
};

static bool load(struct pm_workload *workload, struct pm_source *source, struct pm_arena *arena,
                 struct pm_error *error)
{
    return pm_program_load(workload, source, fields, PM_NEST_PARAMETERS, arena, error);
}

static void add_traffic(const struct pm_plan *plan, const struct pm_kernel *kernel,
                        struct pm_prediction *prediction)
{
    for (unsigned level = 0; level <= plan->team.machine->cache_count; level++) {
        double timed = pm_demand_bytes(&kernel->demand, kernel->team, level);
        double literal = level > 0 ? pm_demand_bytes(&kernel->literal, kernel->team, level) : timed;
        prediction->traffic[level].bytes += kernel->team->threads * literal;
        prediction->spared_bytes[level] += kernel->team->threads * (literal - timed);
        /* The best that any kernel's mix of reads and writes allows. */
        prediction->traffic[level].available_bytes_per_s =
            pm_max(prediction->traffic[level].available_bytes_per_s,
                   pm_cost_bandwidth_bytes_per_s(kernel->team, &kernel->demand, level));
    }
}

/* The copies that swaps make of a loop are one phase, and so are all loops past the last. */
static void add_phases(const struct pm_plan *plan, struct pm_prediction *prediction)
{
    struct pm_phase phases[MOST_KERNEL_PHASES] = {};
    const struct pm_item *items[MOST_KERNEL_PHASES];
    size_t count = 0;
    for (size_t i = 0; i < plan->kernel_count; i++) {
        const struct pm_kernel *kernel = &plan->kernels[i];
        struct pm_cost cost = pm_cost_of(kernel->team, &kernel->demand);
        add_traffic(plan, kernel, prediction);

        if (cost.seconds <= 0)
            continue;
        size_t at = 0;
        while (at < count && items[at] != kernel->piece->item)
            at++;
        if (at == MOST_KERNEL_PHASES) {
            phases[--at].name = "other loops";
        } else if (at == count) {
            items[count++] = kernel->piece->item;
            phases[at].name = pm_kernel_name(kernel, prediction);
        }
        if (cost.seconds > phases[at].seconds)
            phases[at].bottleneck = cost.bottleneck;
        phases[at].seconds += cost.seconds;
        phases[at].flops += kernel->flops;
    }
    phases[0].name = count > 0 ? phases[0].name : "call";
    phases[0].bottleneck.limit = count > 0 ? phases[0].bottleneck.limit : PM_LIMIT_OVERHEAD;
    phases[0].seconds +=
        pm_cost_of(&plan->alone, &(struct pm_demand){ .calls = 1, .integers = 4 }).seconds;
    for (size_t i = 0; i < count || i == 0; i++)
        pm_prediction_add_phase(prediction, phases[i]);
}

static void add_facts(const struct pm_plan *plan, struct pm_prediction *prediction)
{
    const struct pm_room *room = &plan->team_room;
    double iterations = 0, first_misses = 0, walks = 0;
    for (size_t i = 0; i < plan->kernel_count && room->tlb_count > 0; i++) {
        const double *misses = plan->kernels[i].demand.tlb_misses + room->first_tlb;
        first_misses += plan->kernels[i].team->threads * misses[0];
        walks += plan->kernels[i].team->threads * misses[room->tlb_count - 1];
    }
    for (size_t i = 0; i < plan->outline.piece_count; i++)
        iterations += plan->outline.pieces[i]->innermost ? plan->outline.pieces[i]->iterations : 0;
    pm_prediction_add_fact(prediction, "iterations", "iterations of innermost loops",
                           pm_ceil(iterations));
    pm_prediction_add_fact(prediction, "tlb_misses", "misses of the first TLB",
                           pm_ceil(first_misses));
    pm_prediction_add_fact(prediction, "page_walks", "misses of the last TLB", pm_ceil(walks));
    if (prediction->flops > 0)
        prediction->peak_flops_per_s =
            pm_team_peak_flops_per_s(&plan->team, plan->work.element_bytes);
}

static bool predict_in(const struct pm_machine *machine, struct pm_prediction *prediction,
                       struct pm_arena *arena, struct pm_error *error)
{
    struct pm_plan plan;
    if (!pm_plan_make(machine, &prediction->workload, arena, &plan, error))
        return false;
    plan.wants_layers = prediction->detail != nullptr;
    if (!pm_plan_add_traffic(&plan, error))
        return false;
    add_phases(&plan, prediction);
    if (!pm_plan_play_schedules(&plan, prediction, error) ||
        !pm_plan_bound(&plan, prediction, error))
        return false;
    add_facts(&plan, prediction);
    if (prediction->detail) {
        if (!pm_plan_explain_faults(&plan, prediction, error) ||
            !pm_plan_explain_layers(&plan, prediction, error))
            return false;
        pm_plan_explain_kernels(&plan, prediction);
    }
    return pm_plan_scale(&plan, prediction, error);
}

/* Names in the detail point into the nest, which must then live as long. */
static bool predict(const struct pm_node *node, struct pm_prediction *prediction,
                    struct pm_error *error)
{
    struct pm_arena own = {};
    bool done = predict_in(&node->host, prediction,
                           prediction->detail ? prediction->detail->arena : &own, error);
    pm_arena_free(&own);
    return done;
}

static bool code(const struct pm_workload *workload, struct pm_arena *arena, const char **text,
                 struct pm_error *error)
{
    struct pm_nest nest;
    return pm_nest_as_run(workload, arena, &nest, error) &&
           pm_nest_write(&nest, nullptr, arena, text, error);
}

const struct pm_kind pm_kind_nest = {
    .name = "nest",
    .load = load,
    .predict = predict,
    .addresses = pm_nest_addresses,
    .search = pm_nest_search,
    .code = code,
    .transformable = true,
};

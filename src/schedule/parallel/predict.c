#include "schedule/parallel/outcome.h"

#include "base/arithmetic.h"

static bool is_shared(const struct pm_outcome *outcome)
{
    return outcome->host.count > 0 && outcome->coprocessor.count > 0;
}

/* The time of two that work together on a job that takes each alone so long. */
static double together(double a, double b)
{
    return a > 0 && b > 0 ? a * b / (a + b) : 0;
}

/* The load of a device, had it run `counts` at `prices`. Scaling what it did run keeps the overlap
 * within each iteration. */
static double load_of(const struct pm_device *device, const struct pm_parts *counts,
                      const struct pm_parts *prices)
{
    struct pm_parts own = pm_tariff_prices(&device->tariff, pm_tariff_full_crowd(&device->tariff));
    double of_totals = pm_parts_seconds(&device->totals, &own);
    return pm_parts_seconds(counts, prices) *
           (of_totals > 0 ? device->played.effort.load / of_totals : 1);
}

static double alone_seconds(const struct pm_outcome *outcome, const struct pm_device *device)
{
    struct pm_parts own = pm_tariff_prices(&device->tariff, pm_tariff_full_crowd(&device->tariff));
    double load = device->played.effort.load;
    return load_of(device, &outcome->totals, &own) *
           (load > 0 ? device->played.balanced_seconds / load : 1.0 / device->tariff.team.threads);
}

static void add_phase(struct pm_prediction *prediction, const char *name, double seconds,
                      enum pm_limit limit)
{
    pm_prediction_add_phase(prediction,
                            (struct pm_phase){ name, seconds, .bottleneck = { limit, 0 } });
}

static void add_phases(const struct pm_outcome *outcome, struct pm_prediction *prediction)
{
    const struct pm_device *host = &outcome->host, *card = &outcome->coprocessor;
    const struct pm_device *last = pm_outcome_last(outcome);
    struct pm_played path = last->played;
    double fork_s = last->fork_seconds, link_s = card->before_seconds + card->after_seconds;
    bool waits = pm_choice(&prediction->workload, PM_PARALLEL_OFFLOAD_MODE) == PM_SYNCHRONOUS;
    if (last == host && waits) {
        path.balanced_seconds += card->played.balanced_seconds;
        path.imbalance_seconds += card->played.imbalance_seconds;
        path.dispatch_seconds += card->played.dispatch_seconds;
        fork_s += card->fork_seconds;
    }
    double work_s = path.balanced_seconds;
    if (is_shared(outcome))
        work_s = pm_min(work_s + path.imbalance_seconds,
                        together(alone_seconds(outcome, host), alone_seconds(outcome, card)));
    pm_prediction_add_phase(prediction,
                            (struct pm_phase){
                                .name = "work",
                                .seconds = work_s,
                                .bottleneck = pm_tariff_bottleneck(&last->tariff, &last->totals),
                                .flops = outcome->totals.of[PM_PART_FLOPS],
                                .bytes = outcome->totals.of[PM_PART_BYTES],
                            });
    add_phase(prediction, "imbalance",
              pm_max(0, path.imbalance_seconds + path.balanced_seconds - work_s),
              PM_LIMIT_IMBALANCE);
    add_phase(prediction, "dispatch", path.dispatch_seconds, PM_LIMIT_DISPATCH);
    add_phase(prediction, "synchronisation", fork_s, PM_LIMIT_SYNCHRONISATION);
    pm_prediction_add_phase(
        prediction,
        (struct pm_phase){ .name = "transfer",
                           .seconds = last == host && !waits ? outcome->host_start_seconds : link_s,
                           .busy_seconds = link_s,
                           .bottleneck = { PM_LIMIT_TRANSFER, 0 } });
}

/* Two devices may each take the part that suits them, so each part gives a bound by itself. */
static struct pm_ceiling shared_ceiling(const struct pm_outcome *outcome)
{
    struct pm_ceiling slowest = {};
    for (unsigned part = 0; part < PM_PARTS; part++) {
        struct pm_parts one = {};
        one.of[part] = outcome->totals.of[part];
        struct pm_ceiling host = pm_tariff_ceiling(&outcome->host.tariff, &one);
        struct pm_ceiling card = pm_tariff_ceiling(&outcome->coprocessor.tariff, &one);
        double seconds = together(host.seconds, card.seconds);
        if (seconds > slowest.seconds)
            slowest = (struct pm_ceiling){ seconds, card.bottleneck };
    }
    return slowest;
}

static void add_ceiling(const struct pm_outcome *outcome, struct pm_prediction *prediction)
{
    struct pm_ceiling ceiling =
        is_shared(outcome) ? shared_ceiling(outcome)
                           : pm_tariff_ceiling(&pm_outcome_last(outcome)->tariff, &outcome->totals);
    /* A balanced loop meets its ceiling, but for the rounding in a long sum. */
    prediction->ceiling_seconds = ceiling.seconds * (1 - 1e-8);
    prediction->ceiling_bottleneck = ceiling.bottleneck;
    prediction->flops = outcome->totals.of[PM_PART_FLOPS];
    const struct pm_device *devices[] = { &outcome->host, &outcome->coprocessor };
    for (size_t index = 0; index < PM_COUNT(devices) && prediction->flops > 0; index++)
        if (devices[index]->count > 0) {
            struct pm_team team = pm_tariff_best_team(&devices[index]->tariff);
            prediction->peak_flops_per_s += pm_team_peak_flops_per_s(&team, 8);
        }
}

static void add_traffic(const struct pm_device *host, struct pm_prediction *prediction)
{
    const struct pm_team *team = &host->tariff.team;
    for (unsigned level = 0; level <= team->machine->cache_count; level++)
        prediction->traffic[level] = (struct pm_traffic){
            host->totals.of[PM_PART_BYTES] *
                pm_demand_bytes(&host->tariff.demands[PM_PART_BYTES], team, level),
            pm_cost_bandwidth_bytes_per_s(team, &host->tariff.demands[PM_PART_BYTES], level),
        };
}

static void add_facts(const struct pm_outcome *outcome, struct pm_prediction *prediction)
{
    const struct pm_device *host = &outcome->host, *card = &outcome->coprocessor;
    const struct pm_played *last = &pm_outcome_last(outcome)->played;
    struct pm_parts alone = pm_tariff_prices(&host->tariff, (struct pm_crowd){ 1, 1 });
    double serial_s = load_of(host, &host->totals, &alone);
    if (card->count > 0)
        serial_s += load_of(card, &card->totals, &alone);
    pm_prediction_add_fact(prediction, "speedup", "speed-up over one thread",
                           serial_s / prediction->seconds);
    pm_prediction_add_fact(prediction, "imbalance", "busiest thread / mean", last->imbalance);
    pm_prediction_add_fact(prediction, "core_imbalance", "busiest core / mean",
                           last->core_imbalance);
    pm_prediction_add_fact(prediction, "work", outcome->costs->work_name, outcome->work);
    pm_prediction_add_fact(prediction, "chunks", "chunks",
                           (double)(host->played.chunks + card->played.chunks));
    pm_prediction_add_fact(prediction, "serial_seconds", "one thread alone", serial_s);
    if (pm_parts_hold(outcome->costs->parts, PM_PART_WINDOWS)) {
        const double *totals = outcome->totals.of;
        pm_prediction_add_fact(prediction, "vector_steps", "windows of 16 divisors",
                               totals[PM_PART_WINDOWS] + totals[PM_PART_WIDE_WINDOWS]);
        pm_prediction_add_fact(prediction, "scalar_steps", "scalar steps", totals[PM_PART_STEPS]);
    }
    if (!pm_workload_uses(&prediction->workload, PM_PARALLEL_OFFLOAD))
        return;
    pm_prediction_add_fact(prediction, "host_seconds", "host ends after",
                           pm_outcome_host_seconds(outcome));
    pm_prediction_add_fact(prediction, "coprocessor_seconds", "coprocessor ends after",
                           pm_device_seconds(card));
    pm_prediction_add_fact(prediction, "offloaded_work", "share of the work offloaded",
                           outcome->work > 0 ? card->played.effort.work / outcome->work : 0);
}

bool pm_parallel_predict(const struct pm_node *node, struct pm_prediction *prediction,
                         struct pm_error *error)
{
    if (!pm_parallel_resolve(node, &prediction->workload, error))
        return false;
    struct pm_arena arena = {};
    struct pm_outcome outcome;
    bool done = pm_outcome_play(node, &prediction->workload, &arena, &outcome, error);
    if (done) {
        add_phases(&outcome, prediction);
        add_ceiling(&outcome, prediction);
        add_traffic(&outcome.host, prediction);
        add_facts(&outcome, prediction);
        if (prediction->detail)
            pm_outcome_explain(&outcome, prediction);
    }
    pm_arena_free(&arena);
    return done;
}

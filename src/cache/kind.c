/* A trace as a workload. Its prediction is what the simulated traffic costs. */
#include "cache/layout.h"
#include "cache/trace.h"
#include "cost/ceiling.h"

#include <math.h>
#include <stdlib.h>

enum { TRACE_FORMAT = PM_FIRST_OWN };

static const char *const format_names[] = { "auto", "din", "xdin|extended-din", "lackey", nullptr };

static const struct pm_field fields[] = {
    PM_COMMON_PARAMETERS,
    [TRACE_FORMAT] = { "trace_format", PM_FIELD_CHOICE, .choices = format_names,
                       .help = "auto: as the first record shows" },
};

static bool load(struct pm_workload *workload, struct pm_source *source, struct pm_arena *arena,
                 struct pm_error *error)
{
    (void)arena;
    (void)error;
    workload->fields = fields;
    workload->field_count = PM_COUNT(fields);
    workload->unused = 1U << PM_THREADS | 1U << PM_AFFINITY | 1U << PM_CACHE | 1U << PM_NUMA;
    workload->program = source->path;
    return true;
}

static bool addresses(const struct pm_node *node, const struct pm_workload *workload,
                      struct pm_access_sink *sink, struct pm_error *error)
{
    (void)node;
    return pm_trace_read(workload->program, pm_choice(workload, TRACE_FORMAT), sink, error);
}

static bool bound(const struct pm_machine *machine, const struct pm_counts *counts,
                  struct pm_prediction *prediction, struct pm_error *error)
{
    struct pm_team team;
    if (!pm_cache_team(machine, &prediction->workload, &team, error))
        return false;
    struct pm_work work = { .cold = true };
    for (unsigned level = 0; level <= machine->cache_count; level++)
        work.least_read_bytes[level] = (double)counts->levels[level].read_bytes;
    struct pm_ceiling ceiling = pm_ceiling_of(&team, &work);
    prediction->ceiling_seconds = ceiling.seconds;
    prediction->ceiling_bottleneck = ceiling.bottleneck;
    return true;
}

static void describe(const struct pm_machine *machine, const struct pm_counts *counts,
                     struct pm_prediction *prediction)
{
    pm_prediction_add_fact(prediction, "accesses", "accesses", (double)counts->accesses);
    for (unsigned level = 0; level < machine->cache_count; level++) {
        const struct pm_level_counts *seen = &counts->levels[level];
        double misses = (double)(seen->read_misses + seen->write_misses);
        double filled =
            (misses + (double)seen->prefetches) * (double)machine->caches[level].line_bytes;
        if (seen->reads + seen->writes == 0)
            continue;
        pm_prediction_place(
            prediction,
            (struct pm_placement){
                "lines brought in", machine->caches[level].name,
                fmin(filled, (double)machine->caches[level].size_bytes),
                pm_prediction_text(prediction, "%.3g%% of accesses miss",
                                   100 * misses / (double)(seen->reads + seen->writes)) });
    }
    for (unsigned index = 0; index < counts->tlb_count; index++) {
        const struct pm_tlb_counts *seen = &counts->tlbs[index];
        const struct pm_tlb *tlb = &machine->tlbs[seen->tlb];
        pm_prediction_place(
            prediction,
            (struct pm_placement){
                pm_prediction_text(prediction, "pages; %.3g%% of lookups miss",
                                   100 * (double)seen->misses / fmax(1, (double)seen->accesses)),
                pm_prediction_text(prediction, "%s", tlb->name.text),
                fmin((double)seen->misses, tlb->entries) * (double)tlb->page_bytes, nullptr });
    }
    pm_prediction_note(
        prediction, "Trace",
        "Simulated from cold. Only loads, stores and the traffic that they cause are "
        "costed; the ceiling is that traffic at each link's best rate.");
}

static bool predict(const struct pm_node *node, struct pm_prediction *prediction,
                    struct pm_error *error)
{
    prediction->workload.values[PM_THREADS].number = 1;
    struct pm_counts *counts = malloc(sizeof *counts);
    bool ok =
        (counts || pm_fail_memory(error)) &&
        pm_simulate(node, &prediction->workload, (struct pm_simulator_options){}, counts, error) &&
        pm_counts_predict(&node->host, counts, prediction, error) &&
        bound(&node->host, counts, prediction, error);
    if (ok)
        describe(&node->host, counts, prediction);
    free(counts);
    return ok;
}

const struct pm_kind pm_kind_trace = {
    .name = "trace",
    .load = load,
    .predict = predict,
    .addresses = addresses,
};

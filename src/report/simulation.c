#include "report/simulation.h"

#include "report/json.h"

static void put(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static json_t *share_of(uint64_t part, uint64_t whole)
{
    return json_real(whole > 0 ? (double)part / (double)whole : 0);
}

static json_t *level_json(const char *name, const struct pm_level_counts *counts, bool is_cache)
{
    json_t *level = json_pack("{s:s}", "name", name);
    uint64_t accesses = counts->reads + counts->writes;
    uint64_t misses = counts->read_misses + counts->write_misses;
    put(level, "accesses", accesses);
    if (is_cache) {
        put(level, "misses", misses);
        put(level, "writebacks", counts->writebacks);
        json_object_set_new(level, "miss_ratio", share_of(misses, accesses));
        put(level, "read_misses", counts->read_misses);
        put(level, "write_misses", counts->write_misses);
        put(level, "prefetches", counts->prefetches);
    }
    put(level, "reads", counts->reads);
    put(level, "writes", counts->writes);
    put(level, "bytes", counts->read_bytes + counts->written_bytes);
    put(level, "read_bytes", counts->read_bytes);
    put(level, "written_bytes", counts->written_bytes);
    return level;
}

static json_t *timed_level_json(const struct pm_machine *machine, const struct pm_counts *counts,
                                const struct pm_prediction *cost, unsigned number)
{
    json_t *level = level_json(pm_level_name(machine, number), &counts->levels[number],
                               number < machine->cache_count);
    struct pm_traffic traffic = cost->traffic[number];
    json_object_set_new(level, "transfer_seconds",
                        pm_json_number(traffic.bytes / traffic.available_bytes_per_s));
    return level;
}

static json_t *levels_json(const struct pm_machine *machine, struct pm_simulator_options options,
                           const struct pm_counts *counts, const struct pm_prediction *cost)
{
    json_t *levels = json_array();
    for (unsigned number = 0; number < machine->cache_count; number++) {
        json_t *level = timed_level_json(machine, counts, cost, number);
        put(level, "size_bytes", machine->caches[number].size_bytes);
        if (options.classify) {
            put(level, "compulsory_misses", counts->causes[number].compulsory);
            put(level, "capacity_misses", counts->causes[number].capacity);
            put(level, "conflict_misses", counts->causes[number].conflict);
        }
        json_array_append_new(levels, level);
    }
    return levels;
}

static json_t *tlbs_json(const struct pm_machine *machine, const struct pm_counts *counts)
{
    json_t *tlbs = json_array();
    for (const struct pm_tlb_counts *seen = counts->tlbs; seen < counts->tlbs + counts->tlb_count;
         seen++) {
        const struct pm_tlb *given = &machine->tlbs[seen->tlb];
        json_t *tlb = json_pack("{s:s}", "name", given->name.text);
        put(tlb, "accesses", seen->accesses);
        put(tlb, "misses", seen->misses);
        json_object_set_new(tlb, "miss_ratio", share_of(seen->misses, seen->accesses));
        put(tlb, "reach_bytes", given->entries * given->page_bytes);
        json_array_append_new(tlbs, tlb);
    }
    return tlbs;
}

static json_t *array_json(const struct pm_machine *machine, const struct pm_counts *counts,
                          const struct pm_array_counts *array)
{
    json_t *levels = json_array(), *tlbs = json_array();
    for (unsigned number = 0; number < machine->cache_count; number++)
        json_array_append_new(
            levels, level_json(machine->caches[number].name, &array->levels[number], true));
    for (unsigned index = 0; index < counts->tlb_count; index++)
        json_array_append_new(tlbs, json_pack("{s:s, s:I}", "name",
                                              machine->tlbs[counts->tlbs[index].tlb].name.text,
                                              "misses", (json_int_t)array->tlb_misses[index]));
    return json_pack(
        "{s:o, s:o, s:o, s:o}", "name", pm_json_text(array->name.text), "levels", levels, "memory",
        level_json("memory", &array->levels[machine->cache_count], false), "tlbs", tlbs);
}

static json_t *curve_json(const struct pm_counts *counts)
{
    json_t *curve = json_array();
    for (unsigned point = 0; point < counts->curve_count; point++)
        json_array_append_new(curve, json_pack("{s:I, s:f}", "size_bytes",
                                               (json_int_t)counts->curve[point].size_bytes,
                                               "miss_ratio", counts->curve[point].miss_ratio));
    return curve;
}

static json_t *rules_json(struct pm_simulator_options options)
{
    return json_pack("{s:s, s:s, s:s, s:I}", "policies", options.textbook ? "textbook" : "machine",
                     "prefetch", options.textbook || options.no_prefetch ? "none" : "machine",
                     "frames", options.frames == PM_RANDOM_FRAMES ? "random" : "contiguous", "seed",
                     (json_int_t)options.seed);
}

json_t *pm_json_simulation(const struct pm_machine *machine, const struct pm_workload *workload,
                           struct pm_simulator_options options, const struct pm_counts *counts,
                           struct pm_error *error)
{
    struct pm_prediction cost = { .workload = *workload };
    if (!pm_counts_predict(machine, counts, &cost, error))
        return nullptr;
    json_t *document =
        json_pack("{s:o, s:o, s:o, s:o, s:I, s:I, s:o, s:s, s:o, s:o, s:o}", "machine",
                  pm_json_text(machine->name), "model", pm_json_text(workload->name), "parameters",
                  pm_json_parameters(workload), "rules", rules_json(options), "accesses",
                  (json_int_t)counts->accesses, "instructions", (json_int_t)counts->instructions,
                  "seconds", pm_json_number(cost.seconds), "bottleneck",
                  pm_bottleneck_name(machine, cost.bottleneck).text, "levels",
                  levels_json(machine, options, counts, &cost), "memory",
                  timed_level_json(machine, counts, &cost, machine->cache_count), "tlbs",
                  tlbs_json(machine, counts));
    if (!document) {
        (void)pm_fail_memory(error);
        return nullptr;
    }
    json_object_set_new(document, cost.facts[0].key, pm_json_number(cost.facts[0].number));
    if (counts->array_count > 0)
        json_object_set_new(document, "arrays", json_array());
    for (unsigned index = 0; index < counts->array_count; index++)
        json_array_append_new(json_object_get(document, "arrays"),
                              array_json(machine, counts, &counts->arrays[index]));
    if (options.curve)
        json_object_set_new(document, "curve", curve_json(counts));
    return document;
}

/* The document of `predict`: see docs/output.md. */
#include "report/json.h"

#include <math.h>
#include <string.h>

static void put(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, pm_json_number(number));
}

static json_t *bottleneck_json(const struct pm_machine *machine, struct pm_bottleneck which)
{
    return json_string(pm_bottleneck_name(machine, which).text);
}

static json_t *phases_json(const struct pm_machine *machine, const struct pm_prediction *prediction)
{
    json_t *phases = json_array();
    for (unsigned i = 0; i < prediction->phase_count; i++) {
        const struct pm_phase *phase = &prediction->phases[i];
        json_t *row = json_pack("{s:o, s:o, s:o, s:o}", "name", pm_json_text(phase->name),
                                "seconds", pm_json_number(phase->seconds), "busy_seconds",
                                pm_json_number(phase->busy_seconds), "bottleneck",
                                bottleneck_json(machine, phase->bottleneck));
        if (phase->flops > 0 && phase->busy_seconds > 0)
            put(row, "gflops", phase->flops / phase->busy_seconds / 1e9);
        if (phase->bytes > 0 && phase->busy_seconds > 0)
            put(row, "bytes_per_second", phase->bytes / phase->busy_seconds);
        json_array_append_new(phases, row);
    }
    return phases;
}

static json_t *traffic_json(const struct pm_machine *machine,
                            const struct pm_prediction *prediction)
{
    json_t *levels = json_array();
    for (unsigned level = 1; level <= machine->cache_count; level++) {
        const struct pm_traffic *traffic = &prediction->traffic[level];
        json_t *row = json_pack("{s:s}", "level", pm_level_name(machine, level));
        double moved_bytes_per_s =
            (traffic->bytes - prediction->spared_bytes[level]) / prediction->seconds;
        put(row, "bytes", round(traffic->bytes));
        if (prediction->spared_bytes[level] != 0)
            put(row, "spared_bytes", round(prediction->spared_bytes[level]));
        put(row, "bytes_per_second", moved_bytes_per_s);
        put(row, "available_bytes_per_second", traffic->available_bytes_per_s);
        put(row, "share", moved_bytes_per_s / traffic->available_bytes_per_s);
        json_array_append_new(levels, row);
    }
    return levels;
}

/* Everything that can hold data, nearest the core first, with the bytes of one instance. */
static json_t *levels_json(const struct pm_machine *machine, double page_bytes)
{
    json_t *levels =
        json_pack("[{s:s, s:s, s:I}]", "name", "registers", "kind", "registers", "capacity_bytes",
                  (json_int_t)machine->vector.registers * machine->vector.bits / 8);
    for (unsigned i = 0; i < machine->cache_count; i++) {
        const struct pm_cache *cache = &machine->caches[i];
        json_array_append_new(
            levels, json_pack("{s:s, s:s, s:I, s:i}", "name", cache->name, "kind", "cache",
                              "capacity_bytes", (json_int_t)cache->size_bytes, "shared_by",
                              (int)(cache->shared_by ? cache->shared_by : machine->cores)));
    }
    json_array_append_new(levels,
                          json_pack("{s:s, s:s, s:I}", "name", "memory", "kind", "memory",
                                    "capacity_bytes", (json_int_t)machine->memory.capacity_bytes));
    for (unsigned i = 0; i < machine->tlb_count; i++) {
        const struct pm_tlb *tlb = &machine->tlbs[i];
        if ((double)tlb->page_bytes == page_bytes)
            json_array_append_new(levels, json_pack("{s:s, s:s, s:I, s:i}", "name", tlb->name.text,
                                                    "kind", "tlb", "capacity_bytes",
                                                    (json_int_t)tlb->page_bytes * tlb->entries,
                                                    "entries", (int)tlb->entries));
    }
    return levels;
}

static json_t *placement_json(const struct pm_detail *detail, const json_t *levels)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < detail->placement_count; i++) {
        const struct pm_placement *placement = &detail->placements[i];
        json_t *row = json_pack("{s:o, s:s}", "data", pm_json_text(placement->data), "level",
                                placement->level);
        put(row, "bytes", round(placement->bytes));
        if (placement->shape)
            json_object_set_new(row, "shape", pm_json_text(placement->shape));
        for (size_t l = 0; l < json_array_size(levels); l++)
            if (strcmp(pm_json_get_text(json_array_get(levels, l), "name"), placement->level) == 0)
                put(row, "share",
                    placement->bytes /
                        pm_json_get_number(json_array_get(levels, l), "capacity_bytes"));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *notes_json(const struct pm_detail *detail)
{
    json_t *notes = json_array();
    for (size_t i = 0; i < detail->note_count; i++)
        json_array_append_new(notes,
                              json_pack("{s:o, s:o}", "topic", pm_json_text(detail->notes[i].topic),
                                        "text", pm_json_text(detail->notes[i].text)));
    return notes;
}

static const char *device_name(bool on_coprocessor)
{
    return on_coprocessor ? "coprocessor" : "host";
}

static json_t *threads_json(const struct pm_detail *detail)
{
    json_t *threads = json_array();
    int counts[2] = {};
    for (size_t i = 0; i < detail->thread_count; i++) {
        const struct pm_thread_load *load = &detail->threads[i];
        json_t *row = json_pack("{s:s, s:i, s:i}", "device", device_name(load->on_coprocessor),
                                "thread", counts[load->on_coprocessor]++, "core", (int)load->core);
        put(row, "start_seconds", load->start_seconds);
        put(row, "end_seconds", load->end_seconds);
        put(row, "busy_seconds", load->busy_seconds);
        put(row, "work", load->work);
        json_array_append_new(threads, row);
    }
    return threads;
}

struct core_load {
    int threads;
    double busy_seconds, work;
};

/* A core is busy for as long as its busiest thread. */
static void add_cores(json_t *rows, const struct pm_detail *detail, bool on_coprocessor)
{
    struct pm_arena arena = {};
    struct core_load *cores = pm_arena_alloc(&arena, PM_MAX_THREADS, sizeof *cores);
    for (size_t i = 0; cores && i < detail->thread_count; i++) {
        const struct pm_thread_load *load = &detail->threads[i];
        struct core_load *core = &cores[load->core];
        if (load->on_coprocessor == on_coprocessor)
            *core =
                (struct core_load){ core->threads + 1, fmax(core->busy_seconds, load->busy_seconds),
                                    core->work + load->work };
    }
    for (int i = 0; cores && i < PM_MAX_THREADS; i++)
        if (cores[i].threads)
            json_array_append_new(rows, json_pack("{s:s, s:i, s:i, s:o, s:o}", "device",
                                                  device_name(on_coprocessor), "core", i, "threads",
                                                  cores[i].threads, "busy_seconds",
                                                  pm_json_number(cores[i].busy_seconds), "work",
                                                  pm_json_number(cores[i].work)));
    pm_arena_free(&arena);
}

static void add_detail(json_t *document, const struct pm_detail *detail)
{
    json_object_set_new(document, "placement",
                        placement_json(detail, json_object_get(document, "levels")));
    json_object_set_new(document, "notes", notes_json(detail));
    if (!detail->thread_count)
        return;
    json_t *cores = json_array();
    add_cores(cores, detail, false);
    add_cores(cores, detail, true);
    json_object_set_new(document, "thread_loads", threads_json(detail));
    json_object_set_new(document, "core_loads", cores);
}

json_t *pm_json_headline(const struct pm_machine *machine, const struct pm_prediction *prediction)
{
    json_t *document = json_object();
    put(document, "seconds", prediction->seconds);
    put(document, "ceiling_seconds", prediction->ceiling_seconds);
    json_object_set_new(document, "bottleneck", bottleneck_json(machine, prediction->bottleneck));
    json_object_set_new(document, "ceiling_bottleneck",
                        bottleneck_json(machine, prediction->ceiling_bottleneck));
    if (prediction->flops > 0 || prediction->peak_flops_per_s > 0) {
        put(document, "flops", prediction->flops);
        put(document, "gflops", pm_gflops(prediction->flops, prediction->seconds));
        put(document, "ceiling_gflops", pm_gflops(prediction->flops, prediction->ceiling_seconds));
        put(document, "peak_gflops", prediction->peak_flops_per_s / 1e9);
    }
    json_object_set_new(document, "phases", phases_json(machine, prediction));
    return document;
}

static void add_facts(json_t *document, const struct pm_prediction *prediction)
{
    json_t *labels = json_object();
    for (unsigned i = 0; i < prediction->fact_count; i++) {
        put(document, prediction->facts[i].key, prediction->facts[i].number);
        json_object_set_new(labels, prediction->facts[i].key,
                            pm_json_text(prediction->facts[i].label));
    }
    put(document, "load_store_bytes", round(prediction->traffic[0].bytes));
    put(document, "load_store_available_bytes_per_second",
        prediction->traffic[0].available_bytes_per_s);
    json_object_set_new(document, "labels", labels);
}

json_t *pm_json_prediction(const struct pm_node *node, const struct pm_prediction *prediction)
{
    const struct pm_machine *machine = &node->host;
    const struct pm_workload *workload = &prediction->workload;
    json_t *document =
        json_pack("{s:o, s:o, s:s, s:o, s:o, s:s, s:o}", "machine", pm_json_text(machine->name),
                  "machine_title", pm_json_text(machine->title), "machine_figures",
                  pm_origin_names[machine->origin], "model", pm_json_text(workload->name),
                  "model_title", pm_json_text(workload->title), "kind", workload->kind->name,
                  "parameters", pm_json_settings(node, workload));
    if (node->has_coprocessor)
        json_object_set_new(document, "coprocessor_title", pm_json_text(node->coprocessor.title));
    if (workload->kind->transformable)
        json_object_set_new(document, "transforms", pm_json_transforms(workload));
    json_object_update_new(document, pm_json_headline(machine, prediction));
    add_facts(document, prediction);
    json_object_set_new(document, "traffic", traffic_json(machine, prediction));
    json_object_set_new(document, "levels", levels_json(machine, pm_number(workload, PM_PAGES)));
    if (prediction->detail)
        add_detail(document, prediction->detail);
    return document;
}

#include "report/sweep/simulation.h"

#include "report/json.h"
#include "report/page.h"
#include "report/simulation.h"
#include "report/sweep/row.h"
#include "report/sweep/summary.h"
#include "study/geometries.h"

#include <string.h>

struct gathering {
    const struct pm_sweep *sweep;
    struct pm_simulator_options options;
    const struct pm_sample *sample;
    json_t *document;
};

/* The chart shows the misses of the cache or TLB that the first varied name is about. */
static const json_t *charted_level(const struct pm_sweep *sweep, const json_t *row)
{
    const struct pm_grid *grid = &sweep->parts->grid;
    const json_t *lists[] = { json_object_get(row, "levels"), json_object_get(row, "tlbs") };
    for (size_t l = 0; grid->axis_count && l < PM_COUNT(lists); l++)
        for (size_t i = 0; i < json_array_size(lists[l]); i++)
            if (strcasestr(grid->axes[0].label,
                           pm_json_get_text(json_array_get(lists[l], i), "name")))
                return json_array_get(lists[l], i);
    return json_array_get(lists[0], json_array_size(lists[0]) - 1);
}

static bool add_point(void *context, const struct pm_point *point, const struct pm_counts *counts,
                      struct pm_error *error)
{
    static const char *const kept[] = { "accesses", "seconds", "bottleneck", "levels", "tlbs" };
    struct gathering *gathering = context;
    struct pm_arena arena = {};
    json_t *row = json_pack("{s:o, s:o}", "parameters", pm_row_inputs(gathering->sweep, point),
                            "point", pm_json_text(pm_row_place(gathering->sweep, point, &arena)));
    pm_arena_free(&arena);
    json_array_append_new(json_object_get(gathering->document, "points"), row);
    if (!counts)
        return json_object_set_new(row, "error", pm_json_text(point->error.message)) == 0 ||
               pm_fail_memory(error);
    json_t *whole = pm_json_simulation(&point->scenario.node.host, &point->scenario.workload,
                                       gathering->options, counts, error);
    if (!whole)
        return false;
    for (size_t i = 0; i < PM_COUNT(kept); i++)
        json_object_set(row, kept[i], json_object_get(whole, kept[i]));
    json_object_set(gathering->document, "rules", json_object_get(whole, "rules"));
    json_t **slot = gathering->sample ? pm_sample_slot(gathering->sample, point->index) : nullptr;
    if (slot) {
        const json_t *level = charted_level(gathering->sweep, row);
        *slot = json_pack("{s:O, s:O}", "misses", json_object_get(level, "misses"), "bottleneck",
                          json_object_get(row, "bottleneck"));
        json_object_set_new(gathering->document, "misses_label",
                            json_sprintf("%s misses", pm_json_get_text(level, "name")));
    }
    json_decref(whole);
    return true;
}

bool pm_json_geometries(const struct pm_sweep *sweep, struct pm_simulator_options options,
                        const struct pm_sample *sample, struct pm_progress progress,
                        json_t **document, struct pm_error *error)
{
    struct gathering gathering = { sweep, options, sample, pm_json_sweep_head(sweep) };
    json_object_set_new(gathering.document, "points", json_array());
    bool done = pm_sweep_simulate(sweep, options, progress, add_point, &gathering, error);
    *document = done ? json_incref(gathering.document) : nullptr;
    json_decref(gathering.document);
    return done;
}

/* The names of a point's caches and TLBs, or their misses, as cells. */
static const char *level_cells(const json_t *point, bool names, struct pm_arena *arena)
{
    const json_t *lists[] = { json_object_get(point, "levels"), json_object_get(point, "tlbs") };
    const char *cells = "";
    for (size_t l = 0; l < PM_COUNT(lists); l++) {
        for (size_t i = 0; cells && i < json_array_size(lists[l]); i++) {
            struct pm_label label;
            cells = pm_arena_format(arena, "%s\t%s", cells,
                                    pm_scalar_text(json_object_get(json_array_get(lists[l], i),
                                                                   names ? "name" : "misses"),
                                                   &label));
        }
    }
    return cells ? cells : "";
}

void pm_geometries_print(FILE *stream, const json_t *document)
{
    struct pm_page page = { stream, false };
    struct pm_table table = {}, refusals = {};
    const char *header = "";
    size_t index = 0;
    json_t *point = nullptr;
    pm_page_title(page, "%s: misses at each level, and the time that the traffic costs",
                  pm_json_get_text(document, "model"));
    pm_table_row(&refusals, "\t");
    json_array_foreach (json_object_get(document, "points"), index, point) {
        const char *names = level_cells(point, true, &refusals.arena);
        if (json_object_get(point, "error")) {
            pm_table_row(&refusals, "%s\t%s", pm_json_get_text(point, "point"),
                         pm_json_get_text(point, "error"));
            continue;
        }
        if (strcmp(names, header) != 0) {
            pm_page_table(page, nullptr, &table);
            pm_table_row(&table, "point%s\ttime", names);
            header = names;
        }
        pm_table_row(&table, "%s%s\t%s", pm_json_get_text(point, "point"),
                     level_cells(point, false, &table.arena),
                     pm_show(pm_json_get_number(point, "seconds"), PM_UNIT_DURATION).text);
    }
    pm_page_table(page, nullptr, &table);
    pm_page_table(page, "Impossible", &refusals);
    pm_page_heading(page, "Settings");
    pm_text_settings(stream, json_object_get(document, "parameters"));
    pm_text_settings(stream, json_object_get(document, "rules"));
}

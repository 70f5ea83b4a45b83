/* The lines and pages of one walk over each operand. */
#include "base/arithmetic.h"
#include "blas/vector/demands.h"
#include "reuse/tlb.h"

#include <math.h>
#include <string.h>

static double share_of(const struct pm_vector_plan *plan, int64_t count, int64_t unit)
{
    return (double)pm_vector_share_start(count, unit, plan->team.threads, 1);
}

static struct pm_rows vector_rows(const struct pm_vector_plan *plan, unsigned index)
{
    const struct pm_operand *vector = &plan->operands[index];
    bool whole = false;
    if (plan->routine->level == 2 && plan->routine->id != PM_GBMV) {
        bool along = index == plan->walk.along[0] || plan->walk.along_count == 2;
        whole = along != plan->walk.splits_rows;
    }
    double count = whole ? (double)vector->runs : share_of(plan, vector->runs, PM_SHARE_UNIT);
    if (vector->stride == 1)
        return (struct pm_rows){ 1, count * plan->element_bytes, 0 };
    return (struct pm_rows){ count, plan->element_bytes,
                             (uint64_t)vector->stride * plan->element_bytes };
}

/* The columns of a triangle or a band count with their mean length. */
static struct pm_rows matrix_rows(const struct pm_vector_plan *plan)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    struct pm_part_of_matrix part = pm_walk_busiest(plan);
    double columns = part.columns, length = part.length;
    uint64_t stride_bytes = (uint64_t)plan->operands[walk->matrix].stride * plan->element_bytes;
    if (length * plan->element_bytes >= (double)stride_bytes)
        return (struct pm_rows){ 1, columns * length * plan->element_bytes, 0 };
    return (struct pm_rows){ columns, length * plan->element_bytes, stride_bytes };
}

static enum pm_pattern pattern_of(const struct pm_vector_plan *plan, struct pm_rows rows)
{
    return pm_pattern_of(plan->team.machine, rows.row_bytes,
                         rows.count > 1 ? (double)rows.stride_bytes : 0);
}

static void add_lines(const struct pm_vector_plan *plan, unsigned index,
                      struct pm_operand_part *part, struct pm_demand *demand)
{
    const struct pm_machine *machine = plan->team.machine;
    enum pm_pattern pattern = pattern_of(plan, part->rows);
    if (plan->team.prefetchers.level == machine->cache_count) { /* so the code must do it */
        pattern = PM_PREFETCHED;
        demand->prefetches +=
            part->bytes / (double)machine->caches[machine->cache_count - 1].line_bytes;
    }
    /* From cold every line comes in, but only those that do not fit go back. */
    double dropped[PM_MAX_LEVELS], fetched[PM_MAX_LEVELS];
    memcpy(dropped, part->crossing, sizeof dropped);
    if (plan->cold)
        pm_crossing_from(machine->cache_count, part->crossing);
    memcpy(fetched, part->crossing, sizeof fetched);
    if (!plan->operands[index].read && part->rows.count <= 1)
        pm_demand_overwrite(demand, &plan->team, part->bytes, fetched);
    for (unsigned level = 1; level <= machine->cache_count; level++) {
        double bytes = pm_rows_touched_bytes(part->rows, machine->caches[level - 1].line_bytes);
        if (plan->operands[index].written)
            demand->flows[level].written += bytes * pm_min(dropped[level], fetched[level]);
        demand->flows[level].read[pattern] += bytes * fetched[level];
    }
    double sets = pm_rows_sets(&plan->room, part->rows);
    if (pattern != PM_STREAMED && sets > 0)
        demand->sets = demand->sets > 0 ? pm_min(demand->sets, sets) : sets;
    double gap_bytes = (double)part->rows.stride_bytes - part->rows.row_bytes;
    bool restarts = gap_bytes > 2 * (double)machine->caches[0].line_bytes;
    /* Columns that are walked side by side start afresh even where they join up in memory. */
    double starts = restarts ? part->rows.count : 1;
    if (plan->operands[index].structure != PM_VECTOR && plan->walk.fused > 1)
        starts = pm_walk_busiest(plan).columns;
    if (pattern == PM_STREAMED)
        demand->stream_starts += starts * part->crossing[1];
}

/* A prefetcher runs on past the end of each row, and what it brings crowds the last cache too:
 * on average half its distance, unless other threads want those lines. */
static void add_overrun(const struct pm_vector_plan *plan, double other_bytes,
                        struct pm_operand_part *part)
{
    const struct pm_machine *machine = plan->team.machine;
    unsigned memory = machine->cache_count;
    const struct pm_cache *cache = &machine->caches[memory > 1];
    if (memory < 3 || cache->prefetch != PM_STREAM_PREFETCH || part->rows.count <= 1 ||
        pattern_of(plan, part->rows) != PM_STREAMED || plan->walk.splits_rows)
        return;
    struct pm_rows rows = part->rows;
    double ahead_bytes = (double)(cache->prefetch_distance * cache->line_bytes);
    rows.row_bytes =
        pm_min(rows.row_bytes + pm_min(ahead_bytes, rows.row_bytes) / 2, (double)rows.stride_bytes);
    double crossing[PM_MAX_LEVELS];
    pm_rows_crossing(&plan->room, rows, other_bytes, crossing);
    part->crossing[memory] = pm_min(crossing[memory], part->crossing[memory - 1]);
}

/* A prefetcher also runs on into the next core's part. If that is written and still in its cache,
 * the lines go there and back. */
static void add_borders(const struct pm_vector_plan *plan, const struct pm_operand_part *part,
                        struct pm_demand *demand)
{
    const struct pm_machine *machine = plan->team.machine;
    if (plan->team.cores == 1 || machine->cache_count < 2 || plan->cold ||
        machine->caches[1].prefetch != PM_STREAM_PREFETCH)
        return;
    const struct pm_cache *cache = &machine->caches[1];
    double share = part->crossing[1] - part->crossing[2];
    double ahead_bytes = (double)(cache->prefetch_distance * cache->line_bytes);
    demand->foreign_bytes += share * 2 * pm_min(ahead_bytes, part->bytes);
}

static double team_ratio(const struct pm_vector_plan *plan)
{
    if (plan->routine->level < 2)
        return (double)plan->operands[0].runs /
               share_of(plan, plan->operands[0].runs, PM_SHARE_UNIT);
    struct pm_part_of_matrix part = pm_walk_busiest(plan);
    return plan->walk.elements / (part.columns * part.length);
}

void pm_vector_data_of(const struct pm_vector_plan *plan, struct pm_vector_data *data,
                       struct pm_demand *demand)
{
    const struct pm_room *room = &plan->room;
    double pages[PM_MAX_OPERANDS], all_pages = 0;
    data->bytes = 0;
    data->team_ratio = team_ratio(plan);
    for (unsigned i = 0; i < plan->operand_count; i++) {
        struct pm_operand_part *part = &data->parts[i];
        part->rows =
            plan->operands[i].structure == PM_VECTOR ? vector_rows(plan, i) : matrix_rows(plan);
        part->bytes = pm_rows_touched_bytes(part->rows, room->machine->caches[0].line_bytes);
        data->bytes += pm_vector_bypasses(plan, i) ? 0 : part->bytes;
        pages[i] = pm_rows_touched_bytes(part->rows, (uint64_t)room->tlb_page_bytes) /
                   room->tlb_page_bytes;
        all_pages += pages[i];
    }
    for (unsigned i = 0; i < plan->operand_count; i++) {
        struct pm_operand_part *part = &data->parts[i];
        pm_tlb_count_rows(room, part->rows, 1, plan->cold ? INFINITY : all_pages - pages[i],
                          demand->tlb_misses);
        if (pm_vector_bypasses(plan, i)) {
            pm_crossing_from(room->machine->cache_count, part->crossing);
            demand->streaming_store_bytes += part->bytes;
        } else {
            pm_rows_crossing(room, part->rows, data->bytes - part->bytes, part->crossing);
            add_overrun(plan, data->bytes - part->bytes, part);
            add_lines(plan, i, part, demand);
            if (plan->operands[i].written)
                add_borders(plan, part, demand);
        }
    }
}

/* Where the operands are found, from what passes through the caches between two uses. */
#include "blas/gemm/loops.h"

/* A footprint of several arrays and strides loads the sets unevenly, by most of a way. */
static double miss_share(const struct pm_gemm_model *model, unsigned level, double bytes)
{
    const struct pm_room *room = &model->room;
    double uneven = model->uneven_bytes[level];
    if (bytes + uneven <= room->usable_bytes[level])
        return 0;
    if (bytes - uneven >= room->overflow_bytes[level])
        return pm_room_miss_share(room, level, bytes);
    return (pm_room_miss_share(room, level, bytes - uneven) +
            pm_room_miss_share(room, level, bytes + uneven)) /
           2;
}

static struct pm_gemm_crossing crossing_of(const struct pm_gemm_loops *loops,
                                           const struct pm_gemm_footprint *between,
                                           const struct pm_rows *runs)
{
    const struct pm_gemm_model *model = loops->model;
    struct pm_gemm_crossing crossing = { { 1 } };
    for (unsigned level = 0; level < model->machine->cache_count && crossing.at[level] > 0;
         level++) {
        double bytes = pm_gemm_held_bytes(loops, level, between);
        double sets = runs ? pm_rows_set_share(&model->room, level, *runs) : 1;
        if (runs && sets < 1)
            bytes += pm_gemm_line_bytes(model, *runs) * (1 / sets - 1) * loops->crews[level];
        crossing.at[level + 1] = pm_min(crossing.at[level], miss_share(model, level, bytes));
    }
    return crossing;
}

struct pm_gemm_crossing pm_gemm_crossing_of(const struct pm_gemm_loops *loops,
                                            const struct pm_gemm_footprint *between)
{
    return crossing_of(loops, between, nullptr);
}

struct pm_gemm_crossing pm_gemm_crossing_aged(const struct pm_gemm_loops *loops,
                                              const struct pm_gemm_footprint *between, double trips)
{
    struct pm_gemm_crossing crossing = crossing_of(loops, between, nullptr);
    pm_room_age(&loops->model->room, loops->model->least_seconds / trips, crossing.at);
    return crossing;
}

struct pm_gemm_crossing pm_gemm_crossing_in_place(const struct pm_gemm_loops *loops,
                                                  const struct pm_gemm_footprint *between,
                                                  struct pm_rows runs)
{
    return crossing_of(loops, between, &runs);
}

/* The more of the last cache an operand fills, the less other programs need to push it out. */
static struct pm_gemm_crossing first_use_of(const struct pm_gemm_loops *loops,
                                            enum pm_gemm_role operand)
{
    const struct pm_gemm_model *model = loops->model;
    unsigned last = model->machine->cache_count - 1;
    double bytes = operand == PM_GEMM_A ? loops->call.rows * loops->row_shares[last]
                                        : loops->call.group * loops->groups[last];
    struct pm_gemm_crossing crossing = loops->first_use;
    pm_room_age(&model->room,
                model->least_seconds / pm_max(0.05, 1 - bytes / model->room.capacity_bytes[last]),
                crossing.at);
    return crossing;
}

struct pm_gemm_crossing pm_gemm_source_crossing(const struct pm_gemm_loops *loops,
                                                enum pm_gemm_role operand)
{
    if (loops->model->job.alias == operand)
        return pm_gemm_crossing_aged(loops, &loops->panel, loops->jc_trips * loops->pc_trips);
    if (operand == PM_GEMM_B || loops->jc_trips == 1)
        return first_use_of(loops, operand);
    struct pm_gemm_crossing later = pm_gemm_crossing_aged(loops, &loops->strip, loops->jc_trips);
    return pm_gemm_mean(&loops->first_use, &later, loops->jc_trips);
}

/* Of the threads on one instance of cache `level`, the share that read distinct lines. */
static double distinct_share(const struct pm_gemm_loops *loops, enum pm_gemm_reader reader,
                             unsigned level)
{
    if (reader == PM_GEMM_READS_B)
        return loops->groups[level] / loops->crews[level];
    if (reader == PM_GEMM_PACKS_A)
        return loops->row_shares[level] / loops->crews[level];
    return (loops->plan->pack_a ? loops->crews : loops->row_shares)[level] /
           loops->model->room.sharers[level];
}

static double readers_in_socket(const struct pm_gemm_loops *loops, enum pm_gemm_reader reader)
{
    const struct pm_team *team = &loops->model->team;
    const struct pm_gemm_plan *plan = loops->plan;
    double threads = team->cores_per_socket * team->threads_per_core, jr = plan->jr_threads;
    if (reader == PM_GEMM_READS_B)
        return pm_clamp(threads / jr, 1, plan->ic_threads);
    double groups = pm_clamp(threads / (jr * plan->ic_threads), 1, plan->jc_threads);
    return reader == PM_GEMM_PACKS_A ? groups : pm_min(threads, jr) * (plan->pack_a ? 1 : groups);
}

/* Readers on one cache fetch a line once. Of a socket's readers that have no cache in common, one
 * fetches it from memory and the others from that one's cache. */
void pm_gemm_read(const struct pm_gemm_loops *loops, enum pm_gemm_reader reader, double bytes,
                  const struct pm_gemm_crossing *crossing, enum pm_pattern pattern,
                  struct pm_demand *demand)
{
    const struct pm_team *team = &loops->model->team;
    if (team->threads == 1) {
        pm_demand_read(demand, team, bytes, crossing->at, pattern);
        return;
    }
    unsigned memory = team->machine->cache_count;
    double share = 1;
    for (unsigned level = 0; level < memory; level++) {
        share = distinct_share(loops, reader, level);
        demand->flows[level + 1].read[pattern] += bytes * crossing->at[level + 1] * share;
    }
    if (crossing->at[memory] <= 0)
        return;
    double foreign =
        bytes * crossing->at[memory] * pm_max(0, share - 1 / readers_in_socket(loops, reader));
    demand->flows[memory].read[pattern] -= foreign;
    demand->foreign_bytes += foreign;
}

void pm_gemm_update(const struct pm_gemm_loops *loops, double bytes,
                    const struct pm_gemm_crossing *mean, double uses, struct pm_demand *demand)
{
    const struct pm_gemm_model *model = loops->model;
    pm_demand_update(demand, &model->team, bytes, mean->at, PM_PREFETCHED);
    for (unsigned level = 1; model->cold && level <= model->machine->cache_count; level++)
        demand->flows[level].written -= bytes * (1 - loops->dropped.at[level]) / pm_max(1, uses);
}

double pm_gemm_foreign_share(const struct pm_gemm_loops *loops)
{
    unsigned memory = loops->model->machine->cache_count;
    double near = loops->crews[memory - 1] / (loops->groups[memory - 1] * loops->plan->ic_threads);
    return pm_max(0, 1 - near) * (1 - loops->b_buffer.at[memory]);
}

double pm_gemm_split_share(const struct pm_gemm_model *model, struct pm_gemm_matrix matrix)
{
    uint64_t stride = (uint64_t)matrix.leading * (uint64_t)model->element_bytes;
    return pm_max(0, model->vector_bytes - (double)(stride & -stride)) / model->line_bytes;
}

#include "loops/predict/course.h"

#include "base/arithmetic.h"
#include "loops/builder.h"
#include "loops/predict/sample.h"
#include "reuse/stride.h"

#include <stdlib.h>

/* Loads of a few rows side by side are as many streams. */
struct pm_course pm_course_of(const struct pm_plan *plan, const struct pm_reference *reference)
{
    double element = plan->nest.variables[reference->variable].element_bytes;
    double line = (double)plan->team.machine->caches[0].line_bytes, run = element, abreast = 1;
    const struct pm_piece *loop = reference->block->parent;
    for (; loop->item; loop = loop->parent) {
        double move =
            element * (double)llabs(pm_piece_move(reference->block, &reference->access->offset,
                                                  loop->item->depth));
        double trips = pm_max(1, pm_piece_mean_trips(loop));
        if (move <= run + 2 * line)
            run += move * (trips - 1);
        else if (trips > 1 && (run > line || reference->access->write ||
                               trips > plan->team.machine->caches[0].ways))
            return (struct pm_course){ run, move, trips, abreast,
                                       loop == plan->kernel_of[reference->block->number]->piece };
        else
            abreast *= trips;
    }
    return (struct pm_course){ run, run, 1, abreast, false };
}

/* The rest of the rows is of use where the gap holds it too, as when tiles lie side by side. */
double pm_course_overshoot(const struct pm_plan *plan, struct pm_course course,
                           const struct pm_reuse *reuse)
{
    const struct pm_machine *machine = plan->team.machine;
    double ahead = 0, whole = (double)plan->nest.variables[reuse->reference->variable].bytes;
    for (const struct pm_cache *cache = machine->caches;
         cache < machine->caches + machine->cache_count; cache++)
        if (cache->prefetch == PM_STREAM_PREFETCH)
            ahead = pm_max(ahead, cache->prefetch_distance * (double)cache->line_bytes);
    if (course.run_bytes < ahead || reuse->gap_bytes[reuse->own] <= 0)
        return 0;
    return pm_clamp(pm_min(ahead, course.stride_bytes - course.run_bytes) / course.run_bytes, 0,
                    pm_max(0, whole / reuse->gap_bytes[reuse->own] - 1));
}

/* What one array's walk down a column asks of L1. */
struct pm_column {
    unsigned variable;
    double sets;            /* that the innermost loop walks it in; 0 if they suffice */
    double written_lines;   /* that miss */
    double missed_lines[2]; /* to and from L1 and L2 */
    struct pm_column *next;
};

/* Turns at the load ports for a line that comes into L1, as the loads that wait for it try again:
 * if nothing foresaw it, and otherwise. */
static const double surprise_turns = 1.5, foreseen_turns = 0.5;

/* A store into a crowded set finds its line gone when its turn comes, and holds up the later
 * accesses to that set, whose addresses look like its own: so many latencies of L2 in all. */
static const double crowded_store_latencies = 3;

static double instructions_of(const struct pm_kernel *kernel)
{
    const struct pm_demand *demand = &kernel->demand;
    return pm_max(1, demand->loads + demand->stores + demand->shuffles + demand->integers +
                         demand->fmas + demand->adds + demand->multiplies);
}

/* Loads of one line that are in the window together share a miss. */
double pm_course_refetched_share(struct pm_gap gap, const struct pm_kernel *kernel)
{
    const struct pm_core *core = &gap.room->machine->core;
    const struct pm_reuse *reuse = gap.reuse;
    if (core->in_order || reuse->first || reuse->written_bytes > 0 || !reuse->loop->item ||
        reuse->iterations == 0)
        return 1;
    double between = instructions_of(kernel) * kernel->team->threads * reuse->iterations /
                     pm_max(1, reuse->loop->iterations);
    between *= reuse->loop == kernel->along ? kernel->lanes : 1;
    return pm_min(1, between / core->window);
}

/* Down a column the misses come in a row, or in one start of the loop out of several. Loads then
 * fill the window; stores do not wait there at all, so they decide only where no load walks. */
static void note_burst(const struct pm_room *room, struct pm_course course,
                       const struct pm_reference *reference, struct pm_kernel *kernel)
{
    struct pm_demand *demand = &kernel->demand;
    double together = room->machine->core.window * reference->block->runs / kernel->team->threads /
                      instructions_of(kernel);
    /* Rows that lie differently within their lines reach new ones in different starts. */
    int64_t line = (int64_t)room->machine->caches[0].line_bytes;
    together = pm_min(together, course.rows) *
               (double)pm_common_divisor((int64_t)course.stride_bytes, line) / (double)line;
    /* While a burst fills and drains, half the misses that could be in flight are. */
    double most = room->machine->caches[0].misses_in_flight;
    together = pm_min(together, most * course.rows / (course.rows + most / 2));
    double *burst = reference->access->write ? &kernel->store_burst : &kernel->load_burst;
    *burst = pm_max(*burst, reference->access->write ? course.rows : together);
    demand->burst = kernel->load_burst > 0 ? kernel->load_burst : kernel->store_burst;
}

static struct pm_column *column_of(struct pm_gap gap, struct pm_kernel *kernel)
{
    struct pm_column **link = &kernel->columns;
    while (*link && (*link)->variable != gap.reuse->reference->variable)
        link = &(*link)->next;
    if (!*link && (*link = pm_arena_alloc(gap.reuse->gap->outline->arena, 1, sizeof **link)))
        (*link)->variable = gap.reuse->reference->variable;
    return *link;
}

bool pm_course_note_walk(struct pm_gap gap, struct pm_course course, const struct pm_flow *flows,
                         struct pm_kernel *kernel)
{
    const struct pm_machine *machine = gap.room->machine;
    struct pm_column *column = column_of(gap, kernel);
    if (!column)
        return false;
    note_burst(gap.room, course, gap.reuse->reference, kernel);
    double sets = pm_rows_sets(
        gap.room, (struct pm_rows){ course.rows, course.run_bytes, (uint64_t)course.stride_bytes });
    if (course.innermost && sets > 0 && course.rows > sets * machine->caches[0].ways &&
        (column->sets == 0 || sets < column->sets))
        column->sets = sets;
    double line = (double)machine->caches[0].line_bytes;
    column->written_lines += flows[1].written / line;
    for (unsigned level = 1; level <= 2 && level <= machine->cache_count; level++)
        column->missed_lines[level - 1] +=
            (pm_flow_read_bytes(&flows[level]) + flows[level].written) / line;
    return true;
}

/* Each array crowds sets of its own, so the fullest decides, and the others use as many more.
 * Lines wait for a set of L1 and for one of L2 side by side. */
static void settle_sets(struct pm_kernel *kernel)
{
    const struct pm_team *team = kernel->team;
    struct pm_demand *demand = &kernel->demand;
    double near_s = pm_team_set_seconds(team, 1);
    double far_s = team->machine->cache_count > 1 ? pm_team_set_seconds(team, 2) : near_s;
    double all_s = 0, fullest_s = 0, stores = 0;
    for (const struct pm_column *column = kernel->columns; column; column = column->next) {
        const double *lines = column->missed_lines;
        all_s += (lines[0] - lines[1]) * near_s + lines[1] * far_s;
        if (column->sets == 0)
            continue;
        fullest_s = pm_max(fullest_s, pm_max(lines[0] * near_s, lines[1] * far_s) / column->sets);
        stores = pm_max(stores, column->written_lines / column->sets);
    }
    demand->sets = fullest_s > 0 ? all_s / fullest_s : 0;
    if (!team->machine->core.in_order)
        demand->chain_cycles =
            pm_max(demand->chain_cycles,
                   stores * crowded_store_latencies * team->paths[1].latency_s * team->clock_hz);
}

/* Where links do not overlap with loads, the cost engine adds their whole time instead. */
void pm_kernel_settle_misses(struct pm_kernel *kernel)
{
    const struct pm_machine *machine = kernel->team->machine;
    struct pm_demand *demand = &kernel->demand;
    settle_sets(kernel);
    if (machine->cache_count < 2 || !machine->caches[1].overlaps || machine->core.in_order)
        return;
    const struct pm_flow *flow = &demand->flows[1];
    double surprises = flow->read[PM_SCATTERED] + (demand->sets > 0 ? flow->read[PM_STRIDED] : 0);
    double line = (double)machine->caches[0].line_bytes;
    surprises = pm_max(0, surprises - flow->stored);
    double turns =
        (surprise_turns * surprises + foreseen_turns * (pm_flow_read_bytes(flow) - surprises)) /
        line;
    demand->loads += turns;
    demand->folded_loads += turns;
}

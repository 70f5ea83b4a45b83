#include "native/probe/memory/fit.h"

#include "cost/cost.h"
#include "native/probe/run.h"
#include "reuse/tlb.h"

#include <math.h>

static struct pm_team alone_on(const struct pm_machine *machine)
{
    struct pm_team team;
    struct pm_error error;
    (void)pm_team_form(machine, 1, PM_BALANCED, PM_FIRST_TOUCH, &team, &error);
    return team;
}

static double s_per_byte(const struct pm_team *team, double page_bytes, double bytes,
                         enum pm_curve_kind kind)
{
    bool writes = kind == PM_WRITES;
    struct pm_room room;
    pm_room_init(&room, team->machine, page_bytes, team->sharers);
    pm_room_soil(&room, writes);
    double crossing[PM_MAX_LEVELS];
    pm_room_crossing(&room, bytes, 0, crossing);
    struct pm_demand demand = { .load_bytes = !writes || pm_curve_updates(team->machine, bytes),
                                .store_bytes = writes };
    (writes ? pm_demand_update : pm_demand_read)(&demand, team, 1, crossing, PM_STREAMED);
    pm_tlb_count(&room, 1 / room.tlb_page_bytes, bytes / room.tlb_page_bytes, demand.tlb_misses);
    return pm_cost_of(team, &demand).seconds;
}

double pm_fit_s_per_byte(const struct pm_machine *machine, double page_bytes, double bytes,
                         enum pm_curve_kind kind)
{
    struct pm_team team = alone_on(machine);
    return s_per_byte(&team, page_bytes, bytes, kind);
}

struct fit {
    const struct pm_curve *curves;
    double page_bytes;
    unsigned level;
    struct pm_machine *machine;
    struct pm_team team;
    struct pm_cache best;
};

static bool is_shared_last(const struct fit *fit)
{
    return fit->level > 1 && fit->level + 1 == fit->machine->cache_count;
}

static double misfit(const struct fit *fit)
{
    const struct pm_machine *machine = fit->machine;
    double from = pm_curve_plateau_bytes(machine, fit->level), to = INFINITY, sum = 0;
    if (fit->level + 1 < machine->cache_count)
        to = pm_curve_plateau_bytes(machine, fit->level + 1) / 1.5;
    for (unsigned kind = 0; kind < PM_CURVES; kind++) {
        const struct pm_curve *curve = &fit->curves[kind];
        for (size_t i = 0; i < curve->count; i++)
            if (curve->sizes[i] >= from && curve->sizes[i] <= to) {
                double time = s_per_byte(&fit->team, fit->page_bytes, curve->sizes[i], kind);
                sum += pow(log(time / curve->times[i]), 2);
            }
    }
    return sum;
}

/* In percent. A neighbour takes at most half of a core's own cache, and its size does not show at
 * all if the next level is nearly as fast. */
static int least_usable(const struct fit *fit)
{
    const struct pm_path *paths = &fit->team.paths[fit->level];
    if (fit->level == 0)
        return 71;
    if (fit->level > 1 || fit->machine->cache_count < 3)
        return 1;
    return paths[1].read_s_per_byte > 1.5 * paths[0].read_s_per_byte ? 50 : 100;
}

/* Tries the capacities for clean and dirty lines, and keeps the best if its misfit is below
 * `limit`. Returns the lower of the two. */
static double fit_capacity(struct fit *fit, double limit)
{
    struct pm_cache *cache = &fit->machine->caches[fit->level];
    int least = least_usable(fit);
    for (int tenths = 10; tenths <= (is_shared_last(fit) ? 30 : 10); tenths += 1 + (tenths >= 20))
        for (int usable = 100; usable >= least; usable -= 1 + (usable > 40)) {
            cache->dirty_weight = tenths / 10.0;
            cache->usable = usable / 100.0;
            double sum = misfit(fit);
            if (usable < 100 && !is_shared_last(fit)) /* a core has all of its own, as a rule */
                sum *= 1.5;
            if (sum < limit - 2e-4)
                limit = sum, fit->best = *cache;
        }
    *cache = fit->best;
    return limit;
}

/* Many shapes fit about as well, so only a few are offered, the plainest first; a later one must
 * fit clearly better. That makes two probes agree. */
void pm_fit_cache(const struct pm_curve curves[PM_CURVES], double page_bytes, unsigned level,
                  struct pm_machine *machine)
{
    static const struct {
        double spread, kept;
    } shapes[] = { { 0, 0 }, { 0, 0.5 }, { 0.6, 0 }, { 0.6, 1 }, { 0.6, 0.5 } };
    struct pm_cache *cache = &machine->caches[level];
    struct fit fit = { curves, page_bytes, level, machine, alone_on(machine), *cache };
    double least = INFINITY;
    for (size_t shape = 0; shape < (level > 1 ? PM_COUNT(shapes) : 1 + level); shape++) {
        cache->spread = shapes[shape].spread;
        cache->kept = shapes[shape].kept;
        double limit = 0.85 * least, found = fit_capacity(&fit, limit);
        if (found < limit)
            least = found;
    }
}

static void scale(double *figure, double factor)
{
    *figure = pm_probe_round(*figure * factor);
}

/* The model's time over the measured one. */
static double gain_at_top(const struct pm_curve curves[PM_CURVES], double page_bytes,
                          enum pm_curve_kind kind, const struct pm_machine *machine)
{
    size_t top = curves[kind].count - 1;
    return pm_fit_s_per_byte(machine, page_bytes, curves[kind].sizes[top], kind) /
           curves[kind].times[top];
}

void pm_fit_again(const struct pm_curve curves[PM_CURVES], double page_bytes,
                  struct pm_machine *machine)
{
    unsigned level = machine->cache_count - 1;
    struct pm_cache *last = &machine->caches[level];
    struct pm_memory *memory = &machine->memory;
    struct pm_curve modelled = curves[PM_READS];
    for (size_t i = 0; i < modelled.count; i++)
        modelled.times[i] = pm_fit_s_per_byte(machine, page_bytes, modelled.sizes[i], PM_READS);
    double gain = pm_curve_wide_plateau(&modelled, machine, level) /
                  pm_curve_wide_plateau(&curves[PM_READS], machine, level);
    scale(&last->bandwidth.number, gain);
    scale(&last->store_bandwidth.number, gain);
    last->best_bandwidth.number = fmax(last->best_bandwidth.number, last->bandwidth.number);

    /* Others' traffic makes memory answer later; the lines in flight are the core's own matter. */
    memory->bandwidth.number = 0; /* it is timed next */
    gain = gain_at_top(curves, page_bytes, PM_READS, machine);
    memory->latency.number = pm_probe_round(memory->latency.number * 1e9 / gain) / 1e9;
    scale(&memory->core_best_ratio, fmax(1 / gain, 1.2 / fmax(memory->core_best_ratio, 1)));
    scale(&memory->streaming_bandwidth.number, gain);
    scale(&memory->store_bandwidth.number, gain_at_top(curves, page_bytes, PM_WRITES, machine));
    struct fit fit = { curves, page_bytes, level, machine, alone_on(machine), *last };
    fit_capacity(&fit, INFINITY);
}

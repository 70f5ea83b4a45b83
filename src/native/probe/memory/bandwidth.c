/* Timing the vector loops on working sets from L1 to memory. */
#include "native/probe/memory/fit.h"
#include "native/probe/memory/rates.h"
#include "native/probe/memory/trials.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* The sizes of the chains, the whole buffer, and more around L2, whose way of overflowing shows
 * only there. */
static void choose_sizes(const struct pm_memory_probe *run, struct pm_curve *curve)
{
    *curve = run->latencies;
    curve->sizes[curve->count++] = (double)run->bytes;
    for (int eighths = 7; run->machine->cache_count > 1 && eighths <= 11; eighths += 2)
        curve->sizes[curve->count++] = (double)run->machine->caches[1].size_bytes * eighths / 8;
    gsl_sort(curve->sizes, 1, curve->count);
}

/* Each has its own pages, so that no one lucky or unlucky draw of them shapes the curve. Around the
 * size of L2 that luck counts most, so there are several. */
static void add_stair(struct pm_trials *list, pm_move *move, double bytes, unsigned kind,
                      double *time)
{
    const struct pm_memory_probe *run = list->run;
    double fill = bytes / (double)run->machine->caches[run->machine->cache_count > 1].size_bytes;
    size_t draws = fill > 0.7 && fill < 1.2 ? 4 : 1;
    for (size_t draw = 0; draw < draws; draw++) {
        struct pm_move_trial *trial = pm_trials_add(list, move, bytes, 1, time);
        trial->weight = 1 / (double)draws;
        size_t place = 2 + 3 * (kind + PM_CURVES * draw);
        if ((place + 1) * trial->bytes <= run->bytes)
            trial->memory += place * trial->bytes;
    }
}

/* The reading curve has its sizes. */
static void add_stairs(struct pm_trials *list, struct pm_curve curves[PM_CURVES])
{
    const struct pm_moves *moves = list->run->moves;
    curves[PM_WRITES] = curves[PM_READS];
    curves[PM_WRITES].written_share = 1;
    for (size_t i = 0; i < curves[PM_READS].count; i++) {
        double bytes = curves[PM_READS].sizes[i];
        add_stair(list, moves->read, bytes, PM_READS, &curves[PM_READS].times[i]);
        add_stair(list, pm_curve_updates(list->run->machine, bytes) ? moves->update : moves->write,
                  bytes, PM_WRITES, &curves[PM_WRITES].times[i]);
    }
}

/* A cache that adapts to its traffic can have a slow spell at one size, so the mix gets two. */
static void add_levels(struct pm_trials *list, struct pm_rates *rates)
{
    const struct pm_machine *machine = list->run->machine;
    const struct pm_moves *moves = list->run->moves;
    unsigned memory = machine->cache_count;
    double all = (double)list->run->bytes;
    for (unsigned level = 0; level < memory; level++) {
        double bytes = pm_curve_plateau_bytes(machine, level);
        pm_trials_add(list, moves->mix, bytes, 1, &rates->mixes[level]);
        if (level == 1)
            pm_trials_add(list, moves->read_thrice, bytes, 1, &rates->read_thrice);
        if (level > 1)
            pm_trials_add(list, moves->mix, 2 * bytes, 1, &rates->mixes[level]);
    }
    pm_trials_add(list, moves->mix, all, 1, &rates->mixes[memory]);
    pm_trials_add(list, moves->write, all, 1, &rates->overwrite);
    if (moves->bypass) {
        pm_trials_add(list, moves->bypass, all / 2, 1, &rates->bypass);
        pm_trials_add(list, moves->bypass, PM_SHORT_BYPASS_BYTES, 1, &rates->short_bypass);
        pm_trials_add(list, moves->bypass_mix, all, 1, &rates->bypass_mix);
    }
    pm_trials_add_pattern(list, moves->read_streams, 1, 1, &rates->lone_stream);
    for (unsigned i = 0; i < PM_STREAM_COUNTS; i++)
        pm_trials_add_pattern(list, moves->read_streams, 4U << i, 1, &rates->streams[i]);
    pm_trials_add_pattern(list, moves->read_runs, PM_SHORT_RUN_BYTES, 1, &rates->short_runs);
    pm_trials_add_pattern(list, moves->read_runs, PM_LONG_RUN_BYTES, 1, &rates->long_runs);
    pm_trials_add_pattern(list, moves->prefetch_runs, PM_SHORT_RUN_BYTES / 4, 1,
                          &rates->prefetched_runs);
}

static void cite_level(struct pm_probe *probe, const char *level)
{
    static const char told[] = "the operating system, through hwloc",
                      bound[] = "estimate: the best rate seen, with a margin";
    static const char *const others[][2] = {
        { "size", told },
        { "ways", told },
        { "line", told },
        { "shared_by", told },
        { "capacity", told },
        { "best_bandwidth", bound },
        { "core_best_ratio", bound },
    };
    pm_probe_cite(probe, level, "measured: chains of loads, and vector loads and stores");
    for (size_t i = 0; i < PM_COUNT(others); i++)
        pm_probe_cite_level(probe, level, others[i][0], others[i][1]);
}

bool pm_probe_bandwidths(struct pm_memory_probe *run, struct pm_error *error)
{
    struct pm_probe *probe = run->probe;
    struct pm_rates rates = { .page_bytes = (double)run->page_bytes,

                              .scattered_lines = run->scattered_lines };
    struct pm_trials list = { .run = run };
    choose_sizes(run, &rates.curves[PM_READS]);
    add_stairs(&list, rates.curves);
    add_levels(&list, &rates);
    if (!pm_trials_time(&list, probe->quick ? 0.3 : 0.58, error))
        return false;
    pm_rates_record(&rates, run->machine);
    run->memory_s_per_byte =
        pm_curve_memory(&rates.curves[PM_READS], run->machine, rates.page_bytes);
    for (size_t i = 0; i < probe->stair_count; i++)
        probe->stairs[i].bytes_per_second =
            1 / pm_curve_at(&rates.curves[PM_READS], probe->stairs[i].size_bytes);
    for (unsigned level = 0; level <= run->machine->cache_count; level++)
        cite_level(probe, pm_level_name(run->machine, level));
    return true;
}

bool pm_probe_bandwidths_again(struct pm_memory_probe *run, struct pm_error *error)
{
    struct pm_machine *machine = run->machine;
    unsigned last = machine->cache_count - 1;
    double from = pm_curve_plateau_bytes(machine, last) / 1.5;
    double to = 2.5 * machine->caches[last].usable * (double)machine->caches[last].size_bytes;
    struct pm_curve curves[PM_CURVES] = {}, *reads = &curves[PM_READS];
    for (size_t bytes = 4096; bytes < run->bytes; bytes = pm_curve_next_size(bytes))
        if ((double)bytes >= from && (double)bytes <= fmax(to, 4 * from))
            reads->sizes[reads->count++] = (double)bytes;
    reads->sizes[reads->count++] = (double)run->bytes;
    struct pm_trials list = { .run = run };
    add_stairs(&list, curves);
    if (!pm_trials_time(&list, 0.7, error))
        return false;
    pm_fit_again(curves, (double)run->page_bytes, machine);
    run->memory_s_per_byte = pm_curve_memory(reads, machine, (double)run->page_bytes);
    return true;
}

/* Timing the vector loops on working sets from L1 to memory. */
#include "native/probe/memory/rates.h"
#include "native/probe/memory/trials.h"

static void add_stairs(struct pm_trials *list, struct pm_rates *rates)
{
    const struct pm_curve *latencies = &list->run->latencies;
    pm_move *const moves[] = { [PM_READS] = list->run->moves->read, [PM_WRITES] = list->run->moves->write };
    for (size_t i = 0; i <= latencies->count; i++)
        for (unsigned kind = 0; kind < PM_CURVES; kind++) {
            struct pm_curve *curve = &rates->curves[kind];
            curve->sizes[i] = i < latencies->count ? latencies->sizes[i] : (double)list->run->bytes;
            curve->written_share = kind == PM_WRITES;
            struct pm_move_trial *trial = pm_trials_add(list, moves[kind], curve->sizes[i], 1, &curve->times[curve->count++]);
            /* Each has its own pages, so that no one lucky or unlucky draw shapes the curve. */
            if (6 * trial->bytes <= list->run->bytes)
                trial->memory += (2 + 3 * kind) * trial->bytes;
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
    if (moves->bypass) {
        pm_trials_add(list, moves->bypass, all / 2, 1, &rates->bypass);
        pm_trials_add(list, moves->bypass_mix, all, 1, &rates->bypass_mix);
    }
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
    add_stairs(&list, &rates);
    add_levels(&list, &rates);
    if (!pm_trials_time(&list, probe->quick ? 0.3 : 0.58, error))
 return false;
    pm_rates_record(&rates, run->machine);
    run->memory_s_per_byte =
        pm_curve_memory(&rates.curves[PM_READS], run->machine, rates.page_bytes);
    for (size_t i = 0; i < probe->stair_count; i++)
        probe->stairs[i].bytes_per_second = 1 / rates.curves[PM_READS].times[i];
    for (unsigned level = 0; level <= run->machine->cache_count; level++)
        cite_level(probe, pm_level_name(run->machine, level));
    return true;
}

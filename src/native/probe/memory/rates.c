#include "native/probe/memory/rates.h"

#include "base/arithmetic.h"
#include "native/probe/memory/fit.h"
#include "native/probe/memory/steps.h"
#include "reuse/room.h"

#include <math.h>

/* A bound lies this far above the best that was seen: the core's own caches repeat well, while
 * other programs take a varying part of the rest. */
static const double private_margin = 1.05, shared_margin = 1.35;

/* The times of one level, for each byte read or written. */
struct level {
    double read, write; /* a line that is written has been read too, beyond L1 */
    double mix;         /* two bytes read and one written */
};

static struct level level_of(const struct pm_rates *rates, const struct pm_machine *machine,
                             unsigned level)
{
    const struct pm_curve *reads = &rates->curves[PM_READS], *writes = &rates->curves[PM_WRITES];
    if (level < machine->cache_count)
        return (struct level){ pm_curve_wide_plateau(reads, machine, level),
                               pm_curve_wide_plateau(writes, machine, level),
                               2 * rates->mixes[level] };
    double read = pm_curve_memory(reads, machine, rates->page_bytes);
    return (struct level){ read, pm_curve_memory(writes, machine, rates->page_bytes),
                           2 * rates->mixes[level] * read / reads->times[reads->count - 1] };
}

/* The share of the shorter of two times that is hidden when both run together. */
static double overlap_of(double a, double b, double together)
{
    return pm_probe_round(pm_clamp((a + b - together) / pm_min(a, b), 0, 1));
}

/* Finds the time and the overlap of write-backs that explain both the writing and the mixed loop.
 * `nearer` is what the write-backs of the nearer levels add to the reads, and gets this one's. */
static double write_back_time(struct level times, double *nearer, double *duplex)
{
    double best = 1e300, found = times.write;
    for (int tenths = 10; tenths >= 0; tenths--) {
        double shown = 1 - tenths / 10.0, before = times.read + *nearer;
        double own = times.write - shown * before;
        if (own < before)
            own = shown > 0 ? pm_max(times.write - before, 0.02 * before) / shown : before;
        double with = before + times.read;
        double error = pm_max(with, own) + shown * pm_min(with, own) - times.mix;
        if (error * error + 0.01 * times.mix * times.mix * (tenths < 10) < best) {
            best = error * error + 0.01 * times.mix * times.mix * (tenths < 10);
            found = own, *duplex = tenths / 10.0;
        }
    }
    *nearer += (1 - *duplex) * pm_min(found, times.read);
    return found;
}

/* The fastest that any working set was read, counting only what cannot have been nearer. */
static double best_time(const struct pm_curve *reads, double nearer_bytes, double sustained)
{
    for (size_t i = 0; i < reads->count; i++)
        if (reads->sizes[i] > nearer_bytes)
            sustained = pm_min(sustained, reads->times[i] / (1 - nearer_bytes / reads->sizes[i]));
    return sustained;
}

/* The time of L1's loads, if lines cannot come in meanwhile: loading each vector three times then
 * makes a walk through L2 longer by all that the further loads take. */
static double blocking_time(const struct pm_rates *rates, const struct pm_machine *machine)
{
    if (machine->cache_count < 2)
        return 0;
    double first = level_of(rates, machine, 0).read, second = level_of(rates, machine, 1).read;
    bool blocks =
        second > 1.5 * first && overlap_of(3 * first, second - first, rates->read_thrice) < 0.4;
    return blocks ? first : 0;
}

static void record_caches(const struct pm_rates *rates, struct pm_machine *machine, double *writing)
{
    double nearer_bytes = 0, blocking = blocking_time(rates, machine);

    for (unsigned level = 0; level < machine->cache_count; level++) {
        struct pm_cache *cache = &machine->caches[level];
        struct level times = level_of(rates, machine, level);
        double write = times.write, loads = level > 0 ? blocking : 0;
        struct level link = { times.read - loads, times.write, times.mix - 2 * loads };
        cache->overlaps = level != 1 || blocking == 0;
        if (level == 0)
            cache->duplex = overlap_of(2 * times.read, times.write, times.mix);
        else
            write = write_back_time(link, writing, &cache->duplex);
        cache->bandwidth = pm_level_rate(machine, level, link.read);
        cache->store_bandwidth = pm_level_rate(machine, level, write);
        double best = best_time(&rates->curves[PM_READS], nearer_bytes, link.read);
        if (level == 1) { /* the link is a power of two wide, however little of that was reached */
            double cycle_s = 1 / pm_turbo_clock_hz(machine, 1);
            best = cycle_s / exp2(ceil(log2(cycle_s / best / 1.02)));
        }
        cache->best_bandwidth =
            pm_level_rate(machine, level, best / (level < 2 ? private_margin : shared_margin));
        nearer_bytes += (double)cache->size_bytes;
    }
}

/* One core's rate from memory is its lines in flight over the latency. */
static void record_in_flight(const struct pm_rates *rates, struct pm_machine *machine,
                             double uncached_read)
{
    const struct pm_curve *reads = &rates->curves[PM_READS];
    double read = reads->times[reads->count - 1]; /* on the same data as the others */
    double line_bytes = (double)machine->caches[0].line_bytes;
    double lines =
        pm_probe_round(pm_max(1, machine->memory.latency.number / (uncached_read * line_bytes)));
    unsigned streams = 4;
    for (unsigned i = 0; i < PM_STREAM_COUNTS && rates->streams[i] < 1.35 * read; i++)
        streams = 4U << i;
    for (unsigned level = 0; level < machine->cache_count; level++) {
        machine->caches[level].misses_in_flight = lines;
        machine->caches[level].prefetch_streams = streams;
    }
    if (machine->cache_count < 2)
        return;
    /* Page walks may hold back random loads more than the first cache does. */
    struct pm_cache *first = &machine->caches[0];
    double own = rates->scattered_lines;
    if (rates->short_runs > 1.2 * read) {
        double share = pm_clamp((rates->long_runs - read) / (rates->short_runs - read), 0, 1);
        machine->caches[1].prefetch_ramp_bytes =
            (uint64_t)pm_ceil(pm_max(1, share * PM_LONG_RUN_BYTES / PM_SHORT_RUN_BYTES)) *
            PM_SHORT_RUN_BYTES;
        own = pm_max(own, lines * read / rates->short_runs - first->prefetch_distance);
    }
    first->misses_in_flight = pm_probe_round(pm_min(lines, own));
    first->software_in_flight = pm_probe_round(pm_max(1, lines * read / rates->prefetched_runs));
}

static void record_memory(const struct pm_rates *rates, struct pm_machine *machine, double writing)
{
    struct pm_memory *memory = &machine->memory;
    unsigned level = machine->cache_count;
    struct level times = level_of(rates, machine, level);
    const struct pm_curve *reads = &rates->curves[PM_READS];
    double top = reads->times[reads->count - 1], fastest = top;
    record_in_flight(rates, machine, times.read);
    memory->overlaps = true;
    memory->bandwidth.number = 0; /* no limit, until all the cores are timed */
    /* By least squares: one stream takes this share longer, and four half of it less. */
    double lone = (rates->lone_stream / top - 1 + (1 - rates->streams[0] / top) / 2) / 1.25;
    memory->lone_stream = round(50 * pm_clamp(lone, 0, 0.25)) / 50;
    memory->store_bandwidth =
        pm_level_rate(machine, level, write_back_time(times, &writing, &memory->duplex));
    /* Lines that were fetched could not be written faster than they are read. */
    memory->write_streaming = rates->overwrite > 0 && rates->overwrite < 0.8 * top;
    if (rates->bypass > 0) {
        memory->streaming_bandwidth = pm_level_rate(machine, level, rates->bypass);
        memory->fence = pm_level_duration(
            machine, level, 0,
            pm_max(1e-9, (rates->short_bypass - rates->bypass) * PM_SHORT_BYPASS_BYTES));
        memory->streaming_duplex = overlap_of(times.read, rates->bypass, 2 * rates->bypass_mix);
    }
    for (unsigned i = 0; i < PM_STREAM_COUNTS; i++)
        fastest = pm_min(fastest, rates->streams[i]);
    memory->core_best_ratio = pm_probe_round(shared_margin * top / fastest);
}

/* L2's rate just beyond the reach of the first TLB, if that is within L2 and clearly higher. */
static void record_paging(const struct pm_rates *rates, struct pm_machine *machine)
{
    double bytes = 1.35 * pm_curve_first_reach_bytes(machine, rates->page_bytes), ratio = 1;
    if (machine->cache_count < 2 || bytes > 0.6 * (double)machine->caches[1].size_bytes ||
        bytes < 1.5 * pm_curve_plateau_bytes(machine, 1))
        return;
    for (unsigned kind = 0; kind < PM_CURVES; kind++) {
        const struct pm_curve *curve = &rates->curves[kind];
        ratio = pm_max(ratio, pm_curve_plateau(curve, machine, 1) / pm_curve_at(curve, bytes));
    }
    machine->caches[1].paging_ratio = ratio > 1.1 ? pm_probe_round(pm_min(ratio, 4)) : 1;
}

void pm_rates_record(const struct pm_rates *rates, struct pm_machine *machine)
{
    record_paging(rates, machine);
    for (int round = 0; round < 2; round++) { /* memory's rate hangs a little on the capacities */
        double writing = 0;
        record_caches(rates, machine, &writing);
        record_memory(rates, machine, writing);
        for (unsigned level = 0; level < machine->cache_count; level++)
            pm_fit_cache(rates->curves, rates->page_bytes, level, machine);
    }
}

/* A guest is told that its cores share the last cache, wherever the hypervisor has put them.
 * Through a cache that they do share, a line passes in two to four of its latencies. The way is
 * known only between the first two cores. */
static bool are_apart(const struct pm_team_rates *rates, const struct pm_machine *machine)
{
    double hit_s = pm_seconds(machine->caches[machine->cache_count - 1].latency, machine->clock_hz);
    return rates->is_guest && machine->cores == 2 && machine->cache_count > 2 &&
           pm_seconds(machine->interconnect.latency, machine->clock_hz) > 6 * hit_s;
}

static double sharers_of(const struct pm_machine *machine, unsigned level)
{
    unsigned shared_by = machine->caches[level].shared_by;
    return shared_by ? pm_min(shared_by, machine->cores) : machine->cores;
}

double pm_team_rates_bytes(const struct pm_machine *machine, unsigned level)
{
    const struct pm_cache *cache = &machine->caches[level];
    return pm_min(1.5 * pm_curve_plateau_bytes(machine, level),
                  0.4 * cache->usable * (double)cache->size_bytes / sharers_of(machine, level));
}

/* Of the buffer, the share that the last caches did not serve. */
static double uncached_share(const struct pm_team_rates *rates, const struct pm_machine *machine)
{
    unsigned sharers[PM_MAX_CACHES], last = machine->cache_count - 1;
    for (unsigned level = 0; level <= last; level++)
        sharers[level] = (unsigned)sharers_of(machine, level);
    struct pm_room room;
    pm_room_init(&room, machine, rates->page_bytes, sharers);
    return pm_max(0.5,
                  pm_room_miss_share(&room, last, rates->bytes * sharers[last] / machine->cores));
}

void pm_team_rates_record(const struct pm_team_rates *rates, struct pm_machine *machine)
{
    if (are_apart(rates, machine))
        machine->caches[machine->cache_count - 1].shared_by = 1;
    for (unsigned level = 0; level < machine->cache_count; level++) {
        struct pm_quantity *shared = &machine->caches[level].shared_bandwidth;
        double sharers = sharers_of(machine, level), each = rates->caches[level] * machine->cores;
        *shared = (struct pm_quantity){};
        if (sharers > 1 &&
            each > 1.05 * pm_fit_s_per_byte(machine, rates->page_bytes,
                                            pm_curve_plateau_bytes(machine, level), PM_READS))
            *shared = pm_level_rate(machine, level, each / sharers);
    }
    struct pm_memory *memory = &machine->memory;
    double read = rates->reads / uncached_share(rates, machine);
    /* A neighbour's burst can outlast this step. One core was timed for longer, so its rate then
     * and now shows one. */
    memory->bandwidth.number = 0;
    double one = pm_fit_s_per_byte(machine, rates->page_bytes, rates->bytes, PM_READS);
    double quiet = pm_min(1, one / pm_max(rates->one_read, rates->reads));
    memory->bandwidth = pm_level_rate(machine, machine->cache_count, read * quiet);
    memory->write_ratio = round(20 * pm_clamp(read / rates->writes, 0.1, 10)) / 20;
    memory->write_weight = round(10 * pm_clamp(2 * rates->mix / rates->reads - 2, 0.1, 4)) / 10;
    double best = pm_max(1, rates->reads / rates->streams);
    if (rates->is_guest) /* its cores may be moved to where they share less */
        best = pm_clamp(machine->cores * rates->reads / rates->one_streams, best, 2 * best);
    memory->best_ratio =
        pm_ceil(16 * best * shared_margin) / 16; /* exact, so that it prints well */
}

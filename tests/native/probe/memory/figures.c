/* Staircases are made from a known machine, and its figures must be read back. */
#include "cost/cost.h"
#include "cost/plain.h"
#include "native/probe/memory/chain.h"
#include "native/probe/memory/fit.h"
#include "native/probe/memory/rates.h"
#include "reuse/tlb.h"

constexpr int HUGE_PAGE = 2 << 20;
constexpr int TOP_BYTES = 1 << 28;

/* For each byte of `bytes`, of which the share `written` is stored to and `loaded` is loaded. */
static double s_per_byte(const struct pm_machine *machine, unsigned threads, double bytes,
                         double loaded, double written)
{
    struct pm_team team = team_on(machine, threads, PM_BALANCED, PM_FIRST_TOUCH);
    struct pm_room room;
    pm_room_init(&room, machine, HUGE_PAGE, team.sharers);
    pm_room_soil(&room, written);
    double crossing[PM_MAX_LEVELS];
    pm_room_crossing(&room, bytes / threads, 0, crossing);
    struct pm_demand demand = { .load_bytes = loaded, .store_bytes = written };
    pm_demand_read(&demand, &team, 1 - written, crossing, PM_STREAMED);
    pm_demand_update(&demand, &team, written, crossing, PM_STREAMED);
    return pm_cost_of(&team, &demand).seconds / threads;
}

static struct pm_team_rates team_rates(const struct pm_machine *truth)
{
    double reads = s_per_byte(truth, 4, TOP_BYTES, 1, 0);
    return (struct pm_team_rates){
        .bytes = TOP_BYTES,
        .page_bytes = HUGE_PAGE,
        .caches[2] = s_per_byte(truth, 4, 4 * pm_team_rates_bytes(truth, 2), 1, 0),

        .one_read = s_per_byte(truth, 1, TOP_BYTES, 1, 0),
        .reads = reads,
        .writes = reads,
        .mix = s_per_byte(truth, 4, TOP_BYTES, 1, 0.5),
        .streams = reads,
    };
}

static void climb(const struct pm_machine *truth, struct pm_curve curves[PM_CURVES])
{
    for (unsigned kind = 0; kind < PM_CURVES; kind++) {
        struct pm_curve *curve = &curves[kind];
        curve->written_share = kind == PM_WRITES;
        for (size_t bytes = 4096; bytes <= TOP_BYTES; bytes = pm_curve_next_size(bytes)) {
            curve->sizes[curve->count] = (double)bytes;
            curve->times[curve->count++] = s_per_byte(
                truth, 1, (double)bytes, kind == PM_READS || pm_curve_updates(truth, (double)bytes),
                curve->written_share);
        }
    }
}

static struct pm_machine read_back(const struct pm_machine *truth)
{
    struct pm_rates rates = { .page_bytes = HUGE_PAGE, .scattered_lines = 10 };
    climb(truth, rates.curves);
    for (unsigned level = 0; level <= 3; level++) {
        double bytes = level < 3 ? pm_curve_plateau_bytes(truth, level) : TOP_BYTES;
        rates.mixes[level] = s_per_byte(truth, 1, bytes, 1, 0.5);
    }
    rates.read_thrice = s_per_byte(truth, 1, pm_curve_plateau_bytes(truth, 1), 3, 0);

    rates.short_runs = rates.long_runs = rates.prefetched_runs =
        s_per_byte(truth, 1, TOP_BYTES, 1, 0);
    for (unsigned i = 0; i < PM_STREAM_COUNTS; i++)
        rates.streams[i] = rates.long_runs * (i < 2 ? 1 : 2);
    struct pm_machine found =
        *plain_machine("machine.L2.bandwidth=1B/cycle machine.L3.bandwidth=1B/cycle "
                       "machine.memory.bandwidth=1GB/s machine.L2.usable=0.1");
    pm_rates_record(&rates, &found);
    struct pm_team_rates team = team_rates(truth);
    pm_team_rates_record(&team, &found);
    return found;
}

static void assert_same_times(const struct pm_machine *truth, const struct pm_machine *found)
{
    for (int i = 0; i < 36; i++)
        for (unsigned threads = 1; threads <= 4; threads += 3) {
            double bytes = 5000 * pow(1.37, i), written = i % 4 / 4.0;
            assert_close(s_per_byte(found, threads, bytes, 1, written),
                         s_per_byte(truth, threads, bytes, 1, written), 0.1);
        }
}

TEST(a_machine_whose_links_overlap_is_read_back)
{
    const struct pm_machine *truth =
        plain_machine("machine.L3.usable=0.5 machine.L3.spread=0.6 machine.L3.kept=1 "
                      "machine.L3.dirty_weight=1.5 "
                      "machine.L3.shared_bandwidth=40GB/s machine.memory.write_weight=0.4");
    struct pm_machine found = read_back(truth);
    assert_true(found.caches[1].overlaps);
    assert_close(found.caches[1].bandwidth.number, 32, 0.01);
    assert_close(found.caches[2].usable, 0.5, 0.03);
    assert_close(found.caches[2].dirty_weight, 1.5, 1e-9);
    assert_close(found.caches[2].misses_in_flight, 20, 0.02);
    assert_int_equal(found.caches[1].prefetch_streams, 8);
    assert_close(found.memory.bandwidth.number, 16e9, 0.02);
    assert_true(found.memory.best_ratio > 1);
    assert_same_times(truth, &found);
}

TEST(a_machine_whose_links_add_up_is_read_back)
{
    const struct pm_machine *truth = plain_machine(
        "machine.L2.overlaps=no machine.L3.overlaps=no machine.L2.duplex=0 machine.L3.duplex=0 "
        "machine.L3.store_bandwidth=64B/cycle");
    struct pm_machine found = read_back(truth);
    assert_false(found.caches[1].overlaps);
    assert_close(found.caches[1].bandwidth.number, 32, 0.01);
    assert_same_times(truth, &found);
}

TEST(an_update_follows_a_cache_and_a_memory_that_neighbours_have_slowed)
{
    const struct pm_machine *truth =
        plain_machine("machine.L3.spread=0.6 machine.L3.usable=0.6 machine.L3.bandwidth=13B/cycle "
                      "machine.memory.latency=260ns machine.memory.store_bandwidth=4GB/s");
    struct pm_machine found =
        *plain_machine("machine.L3.spread=0.6 machine.memory.store_bandwidth=5GB/s "
                       "machine.memory.core_best_ratio=1.35");
    struct pm_curve curves[PM_CURVES] = {};
    climb(truth, curves);
    pm_fit_again(curves, HUGE_PAGE, &found);
    assert_close(found.caches[2].usable, 0.6, 0.04);
    assert_close(found.caches[2].bandwidth.number, 13, 0.02);
    assert_close(found.memory.latency.number, 260e-9, 0.02);
    assert_close(found.memory.store_bandwidth.number, 4e9, 0.02);
    assert_close(found.memory.core_best_ratio, 1.35 * 260 / 200, 0.02);
}

TEST(a_burst_that_slows_one_core_too_is_taken_out_of_the_rate_of_all)
{
    struct pm_machine machine = *plain_machine("");
    struct pm_team_rates rates = team_rates(&machine);
    rates.reads *= 1.3, rates.one_read *= 1.3;
    pm_team_rates_record(&rates, &machine);
    assert_close(machine.memory.bandwidth.number, 16e9, 0.02);
}

TEST(a_guests_two_cores_share_no_cache_if_they_are_too_far_apart)
{
    static const struct {
        const char *settings;
        bool is_guest;
        unsigned shared_by;
    } cases[] = { { "machine.cores=2 machine.interconnect.latency=400ns", true, 1 },
                  { "machine.cores=2 machine.interconnect.latency=400ns", false, 0 },
                  { "machine.cores=2 machine.interconnect.latency=150ns", true, 0 },
                  { "machine.cores=4 machine.interconnect.latency=400ns", true, 0 } };
    for (size_t i = 0; i < PM_COUNT(cases); i++) {
        struct pm_team_rates rates = team_rates(plain_machine(""));
        struct pm_machine told = *plain_machine(cases[i].settings);
        rates.is_guest = cases[i].is_guest;
        rates.one_streams = rates.one_read;
        pm_team_rates_record(&rates, &told);
        assert_int_equal(told.caches[2].shared_by, cases[i].shared_by);
    }
}

TEST(tlb_levels_are_found_in_a_staircase)
{
    const struct pm_tlb first = { .level = 1, .entries = 96 },
                        second = { .level = 2, .entries = 2048 };
    struct pm_curve extra = {}, flat = {};
    for (size_t pages = 8; pages <= 16384; pages = pm_curve_next_size(pages), extra.count++) {
        flat.sizes[flat.count++] = extra.sizes[extra.count] = (double)pages;
        extra.times[extra.count] = 7 * pm_tlb_miss_share(&first, (double)pages) +
                                   60 * pm_tlb_miss_share(&second, (double)pages);
    }
    extra.times[2] = 5; /* one disturbed point is no step */
    struct pm_tlb_steps steps = pm_curve_tlb_steps(&extra);
    assert_int_equal(steps.count, 2);
    assert_true(steps.entries[0] == 96 && steps.entries[1] == 2048);
    assert_close(steps.miss_times[0], 7, 1e-9);
    assert_close(steps.miss_times[1], 60, 1e-9);
    assert_int_equal(pm_curve_tlb_steps(&flat).count, 0);
}

TEST(half_way_is_interpolated)
{
    struct pm_curve lost = { .count = 3, .sizes = { 0, 2, 4 }, .times = { 0, 0.25, 0.75 } };
    assert_close(pm_curve_half_way(&lost), 3, 1e-12);
    lost.count = 2;
    assert_true(pm_curve_half_way(&lost) == 0);
}

/* Returns the hops of one lap, and counts those to the next line. */
static size_t lap_of(struct pm_chain chain, size_t *in_order)
{
    size_t hops = 1;
    for (char *at = chain.at; *(char **)at != chain.at; at = *(char **)at, hops++)
        *in_order += *(char **)at == at + 64;
    return hops;
}

TEST(chains_visit_every_line_once_and_leave_each_other_whole)
{
    enum { BYTES = 3 << 18 };
    char *memory = pm_arena_alloc(&test_arena, BYTES, 1);
    struct pm_chain lines = pm_chain_of_lines(memory, BYTES, 64, 1);
    struct pm_chain few = pm_chain_of_pages(memory, 12, 4096, 0);
    struct pm_chain many = pm_chain_of_pages(memory, 192, 4096, 1);
    size_t in_order = 0;
    assert_int_equal(lap_of(lines, &in_order), BYTES / 64);
    assert_int_equal(lap_of(few, &in_order), 12);
    assert_int_equal(lap_of(many, &in_order), 192);
    assert_between((double)in_order, 0, 20);
}

#include "cost/cost.h"
#include "cost/parts.h"
#include "cost/plain.h"

enum { L2 = 1, L3, MEMORY };

static void check_cost(struct pm_team team, struct pm_demand demand, double nanoseconds,
                       const char *bottleneck, int line)
{
    struct pm_cost cost = pm_cost_of(&team, &demand);
    test_check_close(cost.seconds * 1e9, nanoseconds, 1e-4, "nanoseconds", __FILE__, line);
    assert_string_equal(pm_bottleneck_name(team.machine, cost.bottleneck).text, bottleneck);
}
#define assert_cost(...) check_cost(__VA_ARGS__, __LINE__)

/* One line from `level`, on top of `demand`. */
static struct pm_demand with_line(struct pm_demand demand, unsigned level, enum pm_pattern pattern,
                                  bool written)
{
    struct pm_team team = plain_team("", 1);
    double crossing[PM_MAX_LEVELS];
    pm_crossing_from(level, crossing);
    (written ? pm_demand_update : pm_demand_read)(&demand, &team, 64, crossing, pattern);
    return demand;
}

static struct pm_demand line_from(unsigned level, enum pm_pattern pattern, bool written)
{
    return with_line((struct pm_demand){ .loads = 2, .load_bytes = 64 }, level, pattern, written);
}

TEST(the_busiest_unit_of_the_core_sets_the_time)
{
    struct pm_team team = plain_team("", 1);
    assert_cost(team, (struct pm_demand){ .fmas = 10, .loads = 6 }, 5, "floating point");
    assert_cost(team, (struct pm_demand){ .fmas = 10, .integers = 14 }, 6, "instruction issue");
    assert_cost(team, (struct pm_demand){ .fmas = 2, .stores = 3 }, 3, "load and store ports");
    assert_cost(team, (struct pm_demand){ .loads = 4, .split_accesses = 4 }, 4,
                "load and store ports");
    assert_cost(team, (struct pm_demand){ .fmas = 2, .divider_cycles = 9 }, 9, "divider");
    assert_cost(team, (struct pm_demand){ .fmas = 2, .chain_cycles = 8, .branch_misses = 1 }, 18,
                "dependent chain");
    assert_cost(team, (struct pm_demand){ .fmas = 2, .calls = 1 }, 31, "call overhead");
    assert_cost(plain_team("machine.vector.fma_pipes=0", 1), (struct pm_demand){ .fmas = 10 }, 10,
                "floating point");
}

TEST(siblings_share_units_but_not_chains)
{
    struct pm_team team = plain_team("", 16);
    struct pm_demand divisions = { .divider_cycles = 10 }, chain = { .adds = 2, .chain_cycles = 8 };
    assert_cost(team, divisions, 20, "divider");
    assert_cost(team, chain, 8, "dependent chain");
    assert_close(pm_cost_thread_seconds(&team, &divisions, 1, 8), 10e-9, 1e-9);
}

TEST(one_thread_gets_half_of_a_phi_core)
{
    const struct pm_machine *phi =
        &test_scenario("phi7110", nullptr, "machine.clock=1GHz")->node.host;
    struct pm_demand demand = { .fmas = 100 };
    assert_cost(team_on(phi, 1, PM_COMPACT, PM_FIRST_TOUCH), demand, 200, "instruction issue");
    assert_cost(team_on(phi, 2, PM_COMPACT, PM_FIRST_TOUCH), demand, 200, "floating point");
    assert_cost(team_on(phi, 4, PM_COMPACT, PM_FIRST_TOUCH), demand, 400, "floating point");
}

/* Published: 37.4 cycles a line with one thread, and 19.5 with four. */
TEST(threads_of_a_phi_core_fill_each_others_stalls)
{
    const struct pm_machine *phi = &test_scenario("phi7110", nullptr, "")->node.host;
    struct pm_demand demand = line_from(2, PM_STREAMED, false);
    struct pm_team one = team_on(phi, 1, PM_COMPACT, PM_FIRST_TOUCH);
    struct pm_team four = team_on(phi, 4, PM_COMPACT, PM_FIRST_TOUCH);
    assert_close(pm_cost_of(&one, &demand).seconds * 1.1e9, 37.4, 0.1);
    assert_close(pm_cost_of(&four, &demand).seconds * 1.1e9 / 4, 19.5, 0.1);
}

TEST(links_overlap_or_add_up)
{
    assert_cost(plain_team("", 1), line_from(L3, PM_STREAMED, false), 4, "L3 bandwidth");
    assert_cost(plain_team("machine.L2.overlaps=no machine.L3.overlaps=no", 1),
                line_from(L3, PM_STREAMED, false), 1 + 2 + 4, "L3 bandwidth");
    assert_cost(
        plain_team("machine.L1.bandwidth=128B/cycle machine.L1.store_bandwidth=64B/cycle", 1),
        line_from(L2, PM_STREAMED, true), 2, "L2 bandwidth");
    assert_cost(plain_team("machine.L2.duplex=0.25", 1), line_from(L2, PM_STREAMED, true), 3.5,
                "L2 bandwidth");
}

TEST(a_dirty_line_leaves_l1_as_a_load_does)
{
    struct pm_demand demand = line_from(L2, PM_STREAMED, true);
    demand.load_bytes = 192;
    assert_cost(plain_team("", 1), demand, 3 + 0.5, "load and store ports");
}

TEST(a_lone_stream_is_slower_and_hides_no_write_backs_behind_its_hits)
{
    struct pm_team team =
        plain_team("machine.memory.lone_stream=0.2 machine.memory.bandwidth=1000GB/s "
                   "machine.memory.store_bandwidth=1GB/s",
                   1);
    struct pm_demand demand = { .streams = 2 };
    double crossing[PM_MAX_LEVELS] = { 1, 1, 1, 1 };
    pm_demand_read(&demand, &team, 64, crossing, PM_STREAMED);
    double two_s = pm_cost_of(&team, &demand).seconds;
    demand.streams = 1;
    assert_close(pm_cost_of(&team, &demand).seconds, 1.2 * two_s, 1e-9);
    demand.streams = 8;
    assert_close(pm_cost_of(&team, &demand).seconds, 0.9 * two_s, 1e-9);

    demand = (struct pm_demand){ .streams = 2 };
    crossing[MEMORY] = 0.5;
    pm_demand_update(&demand, &team, 64, crossing, PM_STREAMED);
    assert_close(pm_cost_of(&team, &demand).seconds, 32e-9, 1e-9);
    demand.streams = 1; /* half a line from L3, at 4 cycles a line */
    assert_close(pm_cost_of(&team, &demand).seconds, 32e-9 + 2 * team.cycle_s, 1e-9);
}

TEST(a_shorter_direction_hides_better)
{
    assert_cost(plain_team("machine.L1.duplex=0.5", 1),
                (struct pm_demand){ .load_bytes = 512, .store_bytes = 128 },
                8 + 4 * 0.5 * (0.5 + 0.5 / 4), "load and store ports");
}

TEST(latency_is_divided_by_the_lines_in_flight)
{
    struct pm_team team = plain_team("", 1);
    assert_cost(team, line_from(MEMORY, PM_STREAMED, false), 200.0 / 20, "memory latency");
    assert_cost(team, line_from(MEMORY, PM_SCATTERED, false), 200.0 / 10, "memory latency");
    assert_cost(team, line_from(MEMORY, PM_STRIDED, false), 200.0 / 10, "memory latency");
    assert_cost(plain_team("machine.L1.strided_in_flight=16", 1),
                line_from(MEMORY, PM_STRIDED, false), 200.0 / 16, "memory latency");
}

/* 1000 FMAs take 500 ns, and a window of 100 of them hides 50 ns of a miss. */
TEST(a_lone_miss_stalls_beyond_the_window)
{
    struct pm_team team = plain_team("", 1);
    struct pm_demand work = { .fmas = 1000 };
    assert_cost(team, with_line(work, MEMORY, PM_SCATTERED, false), 650, "floating point");
    assert_cost(team, with_line(work, L3, PM_SCATTERED, false), 500, "floating point");
    work.burst = 5;
    assert_cost(team, with_line(work, MEMORY, PM_SCATTERED, false), 530, "floating point");
}

TEST(work_and_far_supply_hold_each_other_up)
{
    struct pm_team team = plain_team("", 1);
    struct pm_demand work = { .fmas = 20 };
    assert_cost(team, with_line(work, L3, PM_STREAMED, false), 10, "floating point");
    assert_cost(team, with_line(work, MEMORY, PM_STREAMED, false), 10 * pow(2, 0.25),
                "floating point");
    assert_cost(team, with_line(work, MEMORY, PM_PREFETCHED, false), 10 * sqrt(2),
                "floating point");
}

/* Of runs of 100 lines, 2 train the prefetcher. Half of the rest come with the 10 misses of the
 * core and 5 lines ahead in flight, and half with all 20. */
TEST(a_run_is_slow_until_its_prefetcher_has_ramped_up)
{
    struct pm_team team =
        plain_team("machine.L2.prefetch_ramp=3200B machine.L1.prefetch_distance=5", 1);
    struct pm_demand demand = line_from(MEMORY, PM_STREAMED, false);
    demand.stream_starts = 0.01;
    assert_cost(team, demand, 0.02 * 20 + 0.49 * 200 / 15 + 0.49 * 10, "memory latency");
    demand.blind_starts = 0.01;
    assert_cost(team, demand, 0.02 * 20 + 0.49 * 200 / 15 + 0.49 * 10 + 2, "memory latency");
}

/* 6 more loads take 3 ns, which add to the 10 of the line twice over, but are half a line wide. */
TEST(loads_queue_behind_a_stream_from_memory)
{
    struct pm_demand demand = { .loads = 8, .load_bytes = 256 };
    assert_cost(plain_team("", 1), with_line(demand, MEMORY, PM_STREAMED, false),
                10 + 6 * sqrt(0.5), "memory latency");
    assert_cost(plain_team("", 1), with_line(demand, L2, PM_STREAMED, false), 4,
                "load and store ports");
}

TEST(a_chain_does_not_hide_runs_that_start_anew_in_memory)
{
    struct pm_demand demand = line_from(MEMORY, PM_STREAMED, false), runs = { .stream_starts = 9 };
    struct pm_demand stream = { .chain_cycles = 2e3 };
    struct pm_team team = plain_team("machine.L2.prefetch_ramp=8KiB", 1);
    pm_demand_add(&stream, &demand, 100);
    assert_close(pm_cost_of(&team, &stream).seconds, 2e-6, 0.01);
    pm_demand_add(&stream, &runs, 1);
    assert_between(pm_cost_of(&team, &stream).seconds, 2.1e-6, 3e-6);
}

TEST(loads_that_hit_hold_back_a_stream_from_l3)
{
    struct pm_team team = plain_team("machine.vector.bits=512", 1);
    struct pm_demand demand = { .loads = 4, .load_bytes = 256 };
    double crossing[PM_MAX_LEVELS] = { 1, 1, 1 };
    pm_demand_read(&demand, &team, 64, crossing, PM_STREAMED);
    /* Four cycles of loads and four of the link; three loads in four hit. */
    assert_close(pm_cost_of(&team, &demand).seconds, hypot(4, 3) * team.cycle_s, 1e-9);
}

TEST(lines_in_few_sets_wait_for_each_other)
{
    struct pm_demand demand = line_from(L3, PM_SCATTERED, false);
    demand.sets = 2;
    /* 40 cycles of latency over the lines in flight, beside the 4 of the link. */
    assert_cost(plain_team("", 1), demand, pm_overlapped(4, 40.0 / 16, 0.8 * pow(2.5 / 4, 2)),
                "L3 bandwidth");
    assert_cost(plain_team("machine.L1.set_in_flight=2", 1), demand,
                pm_overlapped(4, 40.0 / 4, 0.8), "L3 latency");
    assert_cost(plain_team("machine.L1.set_turn=24cycles", 1), demand,
                pm_overlapped(4, 24.0 / 2, 0.8), "L3 latency");
}

TEST(streams_beyond_the_prefetcher_are_scattered)
{
    struct pm_demand demand = line_from(MEMORY, PM_STREAMED, false);
    demand.streams = 32;
    assert_cost(plain_team("", 1), demand, (10.0 + 20) / 2, "memory latency");
}

TEST(cores_saturate_memory_by_its_placement)
{
    const struct pm_machine *machine = plain_machine("");
    struct pm_demand demand = line_from(MEMORY, PM_STREAMED, false);
    assert_cost(plain_team("", 4), demand, 4 * 4, "memory bandwidth");
    assert_cost(plain_team("", 8), demand, 4 * 4, "memory bandwidth");
    assert_cost(team_on(machine, 8, PM_BALANCED, PM_ONE_NODE), demand, 8 * 4, "memory bandwidth");
    assert_cost(team_on(machine, 1, PM_BALANCED, PM_INTERLEAVE), demand, 250.0 / 20,
                "memory latency");
    assert_cost(plain_team("machine.memory.write_weight=0.5", 4),
                line_from(MEMORY, PM_STREAMED, true), 4 * 6, "memory bandwidth");
}

TEST(a_socket_may_write_less_than_it_reads)
{
    assert_cost(plain_team("machine.memory.write_weight=0.2 machine.memory.write_ratio=0.5", 4),
                line_from(MEMORY, PM_STREAMED, true), 4 * 8, "memory bandwidth");
}

TEST(l2_may_stream_faster_past_the_first_tlb)
{
    struct pm_team team = plain_team("machine.L2.paging_ratio=1.25", 1);
    struct pm_demand demand = line_from(L2, PM_STREAMED, false);
    assert_cost(team, demand, 2, "L2 bandwidth");
    demand.tlb_misses[0] = 1.0 / 64;
    assert_cost(team, demand, hypot(1.6, 2.0 / 64), "L2 bandwidth");
}

TEST(tlb_misses_overlap_by_their_own_figure)
{
    assert_cost(plain_team("", 1), (struct pm_demand){ .tlb_misses = { 2, 1 } }, 2 * 8 / 4.0 + 30,
                "TLB misses");
}

TEST(readers_share_lines)
{
    struct pm_team team = plain_team("", 4);
    struct pm_demand demand = {};
    double crossing[PM_MAX_LEVELS];
    pm_crossing_from(MEMORY, crossing);
    pm_demand_read_shared(&demand, &team, 4096, crossing, PM_STREAMED, 4);
    assert_close(pm_demand_bytes(&demand, &team, L3), 4096, 1e-12);
    assert_close(pm_demand_bytes(&demand, &team, MEMORY), 1024, 1e-12);
    assert_true(demand.foreign_bytes == 0);

    team = plain_team("machine.L3.shared_by=1", 4);
    demand = (struct pm_demand){};
    pm_demand_read_shared(&demand, &team, 4096, crossing, PM_STREAMED, 4);
    assert_close(pm_demand_bytes(&demand, &team, MEMORY), 1024, 1e-12);
    assert_close(demand.foreign_bytes, 3072, 1e-12);
}

TEST(time_is_proportional_to_demand)
{
    struct pm_team team = plain_team("", 3);
    struct pm_demand part =
        with_line(line_from(L3, PM_STREAMED, true), MEMORY, PM_SCATTERED, false);
    part.fmas = 300, part.stream_starts = 0.1, part.barriers = 0.01, part.tlb_misses[1] = 0.5;
    struct pm_demand whole = {};
    pm_demand_add(&whole, &part, 1000);
    assert_close(pm_cost_of(&team, &whole).seconds, 1000 * pm_cost_of(&team, &part).seconds, 1e-9);
}

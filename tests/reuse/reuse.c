#include "base/random.h"
#include "cost/demand.h"
#include "cost/plain.h"
#include "reuse/tlb.h"

enum { SMALL = 4096, HUGE = 2 << 20, KIB = 1024 };

static struct pm_room room_of(const char *settings, double page_bytes, unsigned threads)
{
    struct pm_team team = plain_team(settings, threads);
    struct pm_room room;
    pm_room_init(&room, team.machine, page_bytes, team.sharers);
    return room;
}

TEST(small_pages_halve_the_usable_part_of_a_physically_indexed_cache)
{
    struct pm_room small = room_of("", SMALL, 1), huge = room_of("", HUGE, 1);
    struct pm_room split = room_of("machine.memory.frame=4KiB", HUGE, 1);
    assert_close(small.usable_bytes[0], 32 * KIB, 1e-12);
    assert_between(small.usable_bytes[1] / (256 * KIB), 0.4, 0.55);
    assert_close(huge.usable_bytes[1], 256 * KIB, 1e-12);
    assert_close(split.usable_bytes[1], small.usable_bytes[1], 1e-12);
    assert_close(pm_tlb_reach_bytes(&split), 32 * SMALL, 1e-12);
}

/* Under LRU a repeated walk misses on all the pages of a colour that has more of them than ways. */
static double thrown_miss_share(unsigned pages, unsigned colours, unsigned ways)
{
    constexpr int THROWS = 2000;
    uint64_t seed = pages;
    double missed = 0;
    for (int i = 0; i < THROWS; i++) {
        unsigned counts[64] = {};
        for (unsigned page = 0; page < pages; page++)
            counts[pm_random_below(&seed, colours)]++;
        for (unsigned colour = 0; colour < colours; colour++)
            missed += counts[colour] > ways ? counts[colour] : 0;
    }
    return missed / THROWS / pages;
}

TEST(the_transition_follows_pages_thrown_at_random)
{
    struct pm_room room = room_of("", SMALL, 1);
    for (unsigned pages = 16; pages <= 128; pages += 8)
        assert_between(pm_room_miss_share(&room, 1, pages * SMALL) - thrown_miss_share(pages, 8, 8),
                       -0.1, 0.1);
}

TEST(an_adaptive_cache_keeps_part_of_a_walk)
{
    struct pm_room room = room_of("machine.L3.kept=1", HUGE, 1);
    assert_close(pm_room_miss_share(&room, 2, 32 * KIB * KIB), 0.75, 1e-12);
    room = room_of("machine.L3.kept=1 machine.L3.dirty_weight=3", HUGE, 1);
    pm_room_soil(&room, 0.5);
    assert_close(pm_room_miss_share(&room, 2, 32 * KIB * KIB), 0.875, 1e-12);
}

TEST(unused_lines_are_lost_to_others)
{
    struct pm_room room = room_of("machine.L3.retention=4ms", HUGE, 1);
    double crossing[PM_MAX_LEVELS];
    pm_crossing_from(2, crossing);
    pm_room_age(&room, 4e-3, crossing);
    assert_close(crossing[3], 0.5, 1e-12);
    pm_crossing_from(1, crossing);
    pm_room_age(&room, 1, crossing);
    assert_true(crossing[2] == 0 && crossing[3] == 0);
}

TEST(sharers_crowd_a_cache_with_their_own_data_only)
{
    struct pm_room room = room_of("", HUGE, 4);
    double crossing[PM_MAX_LEVELS];
    pm_room_crossing(&room, 4 * KIB * KIB, 0, crossing);
    assert_true(crossing[2] == 1 && crossing[3] == 1);
    pm_room_crossing(&room, 0, 4 * KIB * KIB, crossing);
    assert_true(crossing[2] == 1 && crossing[3] == 0);
}

TEST(touched_lines_equal_those_counted_one_by_one)
{
    static const unsigned shapes[][2] = {
        { 8, 8 }, { 8, 24 }, { 8, 200 }, { 200, 808 }, { 72, 256 }
    };
    for (size_t i = 0; i < PM_COUNT(shapes); i++) {
        unsigned row = shapes[i][0], stride = shapes[i][1], lines = 0, last = ~0U;
        for (unsigned start = 0; start < 4000 * stride; start += stride)
            for (unsigned line = start / 64; line <= (start + row - 1) / 64; last = line++)
                lines += line != last;
        assert_close(pm_rows_touched_bytes((struct pm_rows){ 4000, row, stride }, 64), 64.0 * lines,
                     0.01);
    }
}

TEST(a_power_of_two_stride_crowds_few_sets)
{
    struct pm_room room = room_of("", HUGE, 1);
    double crossing[PM_MAX_LEVELS];
    assert_close(pm_rows_set_share(&room, 0, (struct pm_rows){ 16, 8, 3 * 1024 }), 1 / 16.0, 1e-12);
    pm_rows_crossing(&room, (struct pm_rows){ 8, 8, 4096 }, 0, crossing);
    assert_true(crossing[1] == 0);
    pm_rows_crossing(&room, (struct pm_rows){ 9, 8, 4096 }, 0, crossing);
    assert_true(crossing[1] == 1 && crossing[2] == 0);
    pm_rows_crossing(&room, (struct pm_rows){ 400, 8, 4160 }, 0, crossing);
    assert_true(crossing[1] == 0);
}

TEST(tlbs_miss_beyond_their_reach)
{
    struct pm_room small = room_of("", SMALL, 1), huge = room_of("", HUGE, 1);
    struct pm_room shared = room_of("", SMALL, 16);
    double misses[PM_MAX_TLBS] = {};
    assert_close(pm_tlb_reach_bytes(&small), 512 * SMALL, 1e-12);
    assert_close(pm_tlb_reach_bytes(&shared), 256 * SMALL, 1e-12);
    pm_tlb_count(&small, 1000, 64, misses);
    assert_true(misses[0] == 0);
    pm_tlb_count(&small, 1000, 200, misses);
    assert_true(misses[0] == 1000 && misses[1] == 0);
    pm_tlb_count(&huge, 7, INFINITY, misses);
    assert_true(misses[1] == 0 && misses[2] == 7);
    pm_tlb_count_rows(&small, (struct pm_rows){ 8, 8, 16 * SMALL }, 10, 0, misses);
    assert_true(misses[0] == 1080);
}

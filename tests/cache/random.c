/* The simulator against the oracle, on seeded random machines and traces. */
#include "base/random.h"
#include "cache/oracle.h"
#include "cache/support.h"

#include <stdio.h>
#include <string.h>

static unsigned pick(uint64_t *state, unsigned limit)
{
    return (unsigned)pm_random_below(state, limit);
}

static void pick_policies(uint64_t *state, struct pm_cache *cache, const struct pm_cache *nearer)
{
    cache->replacement = pick(state, 4);
    cache->write = pick(state, 4) == 0 ? PM_WRITE_THROUGH : PM_WRITE_BACK;
    cache->write_allocate = pick(state, 4) > 0;
    cache->inclusion = nearer ? pick(state, nearer->line_bytes == cache->line_bytes ? 3 : 2) : 0;
    cache->prefetch = pick(state, 3);
    cache->prefetch_streams = 1 + pick(state, 20);
    cache->prefetch_distance = 1 + pick(state, 6);
    cache->prefetch_boundary_bytes = 1024 * pick(state, 3);
}

/* A regular machine has what the quick path needs: one size of line, and four sets or more. */
static struct pm_machine pick_machine(uint64_t *state, bool regular)
{
    static const unsigned ways[] = { 1, 2, 3, 4, 8, 8, 11, 12, 16, 20, 32, 70 };
    struct pm_machine machine = test_scenario("xeon-e5-2690", nullptr, "")->node.host;
    machine.sockets = 1;
    machine.cores = 1 + pick(state, 4);
    machine.threads = 1 + pick(state, 2);
    machine.cache_count = 1 + pick(state, PM_MAX_CACHES);
    machine.caches[3] = machine.caches[2];
    for (unsigned level = 0, shared_by = 1; level < machine.cache_count; level++) {
        struct pm_cache *cache = &machine.caches[level];
        unsigned sets = regular ? (4U << pick(state, 3)) + (pick(state, 3) == 0)
                                : 1 + pick(state, 4 + 4 * level);
        cache->ways = ways[pick(state, PM_COUNT(ways))];
        cache->line_bytes = regular || pick(state, 2) ? 64 : 32U << pick(state, 3);
        cache->size_bytes = cache->line_bytes * cache->ways * sets;
        cache->ways = sets == 1 ? 0 : cache->ways;
        cache->shared_by = shared_by;
        shared_by = pick(state, 2) ? shared_by : 2 * shared_by % 4;
        pick_policies(state, cache, level > 0 ? cache - 1 : nullptr);
    }
    machine.tlb_count = pick(state, 3);
    for (unsigned level = 0; level < machine.tlb_count; level++) {
        unsigned tlb_ways = ways[pick(state, 7)], sets = 1 + pick(state, 4);
        machine.tlbs[level] = (struct pm_tlb){ .level = level + 1,
                                               .page_bytes = 4096,
                                               .entries = sets * tlb_ways,
                                               .ways = sets > 1 ? tlb_ways : 0 };
    }
    return machine;
}

/* Runs up and down, jumps, and a hot spot, in two places 2^63 apart. */
static struct pm_access pick_access(uint64_t *state, uint64_t cursors[4], bool any_type)
{
    unsigned which = pick(state, 4);
    if (pick(state, which < 2 ? 60 : 2) == 0)
        cursors[which] = 0x100000 + pick(state, which == 3 ? 2048 : 40000);
    else
        cursors[which] += which == 1 ? (uint64_t)-40 : 40;
    struct pm_access access = { cursors[which] | (uint64_t)(which == 2) << 63, 1U << pick(state, 4),
                                pick(state, 3) == 0, (uint16_t)pick(state, 64) };
    if (pick(state, 20) == 0)
        access.bytes = 1 + pick(state, 300);
    if (pick(state, 3000) == 0)
        access.bytes = 1 + pick(state, 80000);
    if (any_type && pick(state, 40) == 0)
        access.type = (uint16_t)(PM_STREAMING_WRITE + pick(state, 3));
    return access;
}

static void assert_same(const struct pm_counts *ours, const struct pm_counts *slow, bool causes)
{
    assert_int_equal(ours->accesses, slow->accesses);
    for (unsigned level = 0; level < PM_MAX_LEVELS; level++) {
        struct pm_level_counts counts = ours->levels[level];
        counts.early_bytes = 0;
        assert_memory_equal(&counts, &slow->levels[level], sizeof counts);
    }
    for (unsigned level = 0; level < PM_MAX_TLBS; level++) {
        assert_int_equal(ours->tlbs[level].accesses, slow->tlbs[level].accesses);
        assert_int_equal(ours->tlbs[level].misses, slow->tlbs[level].misses);
    }
    if (causes)
        assert_memory_equal(ours->causes, slow->causes, sizeof ours->causes);
}

static void compare(uint64_t seed, bool regular, struct pm_simulator_options options)
{
    uint64_t state = options.seed = seed, cursors[4] = { 0x100000, 0x108000, 0x104000, 0x100000 };
    struct pm_machine machine = pick_machine(&state, regular);
    unsigned threads = pm_machine_threads(&machine);
    struct pm_simulator *simulator = test_simulator(&machine, threads, options);
    struct oracle *oracle = oracle_create(&machine, options);
    for (unsigned turn = 0; turn < 60; turn++) {
        struct pm_access accesses[100];
        struct pm_batch batch = { accesses, pick(&state, 100), pick(&state, threads) };
        for (size_t i = 0; i < batch.count; i++)
            accesses[i] = pick_access(&state, cursors, seed % 2 == 0 && turn >= 30);
        if (seed % 4 == 0 && turn % 20 == 19 && batch.count > 0)
            accesses[0] = (struct pm_access){ .type = turn > 20 ? PM_INVALIDATE : PM_COPY_BACK };
        if (regular && batch.count > 0 && accesses[0].bytes == 0)
            accesses[0].type = PM_INVALIDATE; /* the order of ways in an LRU set is not defined */
        for (size_t i = 0; i < batch.count; i++)
            oracle_access(oracle, batch.thread, accesses[i]);
        assert_succeeds(pm_simulator_feed(simulator, batch, &test_error));
    }
    assert_same(test_counts(simulator), oracle_counts(oracle), options.classify);
    pm_arena_free(&test_arena);
}

TEST(textbook_rules_on_regular_caches_equal_the_oracle)
{
    for (uint64_t seed = 0; seed < 60; seed++)
        compare(seed, true, (struct pm_simulator_options){ .textbook = true });
}

TEST(textbook_rules_on_any_geometry_equal_the_oracle)
{
    for (uint64_t seed = 100; seed < 140; seed++)
        compare(seed, false, (struct pm_simulator_options){ .textbook = true, .classify = true });
}

/* Accesses of a word each, to more pages than the TLB has, and then to fewer. */
TEST(a_wide_tlb_that_mostly_misses_equals_the_oracle)
{
    struct pm_machine machine = test_scenario("phi7110", nullptr, "")->node.host;
    machine.cores = 2; /* one is reserved */
    machine.threads = machine.tlb_count = 1;
    struct pm_simulator *simulator = test_simulator(&machine, 1, (struct pm_simulator_options){});
    struct oracle *oracle = oracle_create(&machine, (struct pm_simulator_options){});
    uint64_t seed = 1;
    for (unsigned turn = 0; turn < 40; turn++) {
        struct pm_access accesses[300];
        for (size_t i = 0; i < PM_COUNT(accesses); i++) {
            uint64_t word = pick(&seed, 512 * (turn % 4 < 3 ? 200 : 50));
            accesses[i] = (struct pm_access){ 8 * word, 8, pick(&seed, 3) == 0, 0 };
            oracle_access(oracle, 0, accesses[i]);
        }
        struct pm_batch batch = { accesses, PM_COUNT(accesses), 0 };
        assert_succeeds(pm_simulator_feed(simulator, batch, &test_error));
    }
    assert_same(test_counts(simulator), oracle_counts(oracle), false);
    pm_arena_free(&test_arena);
}

TEST(every_policy_equals_the_oracle)
{
    for (uint64_t seed = 200; seed < 500; seed++)
        compare(seed, false, (struct pm_simulator_options){ .classify = seed % 3 == 0 });
}

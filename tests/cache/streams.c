/* Whole workloads whose counts are known. */
#include "base/random.h"
#include "cache/support.h"

struct job {
    void (*body)(struct pm_access_thread *thread, unsigned index, void *job);
    int64_t bytes; /* of each array */
    struct pm_array a, b, c;
};

static bool addresses(const struct pm_node *node, const struct pm_workload *workload,
                      struct pm_access_sink *sink, struct pm_error *error)
{
    (void)node;
    struct job job = *(const struct job *)workload->program;
    job.a = pm_access_array(sink, "a", (uint64_t)job.bytes);
    job.b = pm_access_array(sink, "b", (uint64_t)job.bytes);
    job.c = pm_access_array(sink, "c", (uint64_t)job.bytes);
    return pm_access_team(sink, pm_choice(workload, PM_THREADS), job.body, &job, error);
}

struct setup {
    const char *machine;
    struct job job;
    struct pm_simulator_options options;
    bool warm, huge_pages;
    unsigned more_threads;
};

static const struct pm_counts *simulate(struct setup setup)
{
    static const struct pm_kind kind = { .name = "test", .addresses = addresses };
    struct pm_workload workload = { .kind = &kind, .program = &setup.job };
    workload.values[PM_THREADS].number = 1 + setup.more_threads;
    workload.values[PM_AFFINITY].number = 1; /* compact */
    workload.values[PM_PAGES].number = setup.huge_pages ? 2 << 20 : 4096;
    workload.values[PM_CACHE].number = setup.warm ? PM_WARM : PM_COLD;
    struct pm_counts *counts = pm_arena_alloc(&test_arena, 1, sizeof *counts);
    assert_succeeds(pm_simulate(&test_scenario(setup.machine, nullptr, "")->node, &workload,
                                setup.options, counts, &test_error));
    return counts;
}

static void multiply(struct pm_access_thread *thread, unsigned index, void *context)
{
    (void)index;
    const struct job *job = context;
    for (int64_t i = 0; i < 256; i++)
        for (int64_t j = 0; j < 256; j++) {
            struct pm_stream dot[] = { pm_stream_of(job->a, PM_READ, 2048 * i, 8, 8),
                                       pm_stream_of(job->b, PM_READ, 8 * j, 8, 2048) };
            pm_access_loop(thread, dot, 2, 256);
            pm_access_one(thread, job->c, PM_WRITE, 2048 * i + 8 * j, 8);
        }
}

static void triad(struct pm_access_thread *thread, unsigned index, void *context)
{
    (void)index;
    const struct job *job = context;
    struct pm_stream streams[] = { pm_stream_of(job->b, PM_READ, 0, 8, 8),
                                   pm_stream_of(job->c, PM_READ, 0, 8, 8),
                                   pm_stream_of(job->a, PM_WRITE, 0, 8, 8) };
    pm_access_loop(thread, streams, 3, (uint64_t)job->bytes / 8);
}

/* Each of up to three threads reads an array of its own, a line at a time. */
static void scan(struct pm_access_thread *thread, unsigned index, void *context)
{
    const struct job *job = context;
    struct pm_stream lines =
        pm_stream_of((struct pm_array[]){ job->a, job->b, job->c }[index], PM_READ, 0, 64, 64);
    pm_access_loop(thread, &lines, 1, (uint64_t)job->bytes / 64);
}

static void assert_levels(const struct pm_counts *counts, const uint64_t misses[3],
                          const uint64_t writebacks[3])
{
    for (unsigned level = 0; level < 3; level++) {
        assert_int_equal(misses_of(counts, level), misses[level]);
        assert_int_equal(counts->levels[level].writebacks, writebacks[level]);
    }
}

/* Dinero IV gives the same misses for these two. */
TEST(a_matrix_product_has_the_reference_counts)
{
    const struct pm_counts *counts = simulate(
        (struct setup){ "xeon-e5-2690", { multiply, .bytes = 8 << 16 }, .options.textbook = true });
    assert_int_equal(counts->accesses, 33619968);
    assert_levels(counts, (uint64_t[]){ 16923648, 16917504, 24576 },
                  (uint64_t[]){ 65504, 65504, 0 });
}

TEST(a_triad_has_the_reference_counts)
{
    const struct pm_counts *counts = simulate(
        (struct setup){ "xeon-e5-2690", { triad, .bytes = 8 << 23 }, .options.textbook = true });
    assert_int_equal(counts->accesses, 25165824);
    assert_levels(counts, (uint64_t[]){ 3145728, 3145728, 3145728 },
                  (uint64_t[]){ 1048384, 1047040, 933888 });
    assert_int_equal(counts->tlbs[0].misses, 3 * (8 << 23) / 4096);
}

TEST(misses_and_writebacks_go_to_their_arrays)
{
    for (int textbook = 0; textbook < 2; textbook++) {
        const struct pm_counts *counts =
            simulate((struct setup){ "phi7110",
                                     { triad, .bytes = 1 << 20 },
                                     .warm = true,
                                     .options = { .textbook = textbook, .no_prefetch = true } });
        assert_int_equal(counts->array_count, 3);
        assert_string_equal(counts->arrays[1].name.text, "b");
        assert_int_equal(counts->arrays[0].levels[0].write_misses, 16384);
        assert_int_equal(counts->arrays[0].levels[0].writebacks, 16384);
        assert_int_equal(counts->arrays[1].levels[0].read_misses, 16384);
        assert_int_equal(counts->arrays[1].levels[0].writebacks, 0);
        assert_int_equal(counts->arrays[2].levels[2].read_bytes, 1 << 20);
        assert_int_equal(counts->arrays[2].tlb_misses[0], 256);
    }
}

static double l2_miss_ratio(int64_t kib, bool huge_pages)
{
    double sum = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct pm_simulator_options options = { .textbook = true,
                                                .frames = PM_RANDOM_FRAMES,
                                                .seed = seed };
        const struct pm_counts *counts = simulate((struct setup){
            "phi7110", { scan, .bytes = kib << 10 }, options, true, .huge_pages = huge_pages });
        sum += (double)misses_of(counts, 1) / (double)counts->levels[1].reads;
    }
    return sum / 8;
}

/* The Phi's L2 has 16 page colours of 8 ways. A page thrashes if 8 or more of the others share its
 * colour: by the binomial law 0.4% of 48 pages do, 25% of 96, and 54% of 128. */
TEST(small_random_pages_leave_half_of_l2_usable_and_huge_pages_all)
{
    assert_between(l2_miss_ratio(192, false), 0, 0.05);
    assert_between(l2_miss_ratio(384, false), 0.15, 0.35);
    assert_between(l2_miss_ratio(512, false), 0.44, 0.64);
    assert_between(l2_miss_ratio(512, true), 0, 0);
}

TEST(threads_of_a_core_share_its_cache)
{
    struct setup setup = {
        "phi7110", { scan, .bytes = 16 << 10 }, { .textbook = true }, .warm = true
    };
    setup.more_threads = 1;
    assert_int_equal(misses_of(simulate(setup), 0), 0);
    setup.more_threads = 2;
    assert_int_equal(misses_of(simulate(setup), 0), 3 * 256);
}

TEST(the_curve_agrees_with_fully_associative_caches)
{
    struct pm_machine machine = test_scenario("phi7110", nullptr, "")->node.host;
    struct pm_access *accesses = pm_arena_alloc(&test_arena, 200000, sizeof *accesses);
    uint64_t seed = 1;
    for (size_t i = 0; i < 200000; i++)
        accesses[i] = (struct pm_access){ pm_random_below(&seed, 64U << i % 13), 8, i % 2, 0 };
    machine.caches[0].ways = 0;
    static const uint64_t sizes[] = { 64, 576, 1152, 15360, 65536, 229376 };
    for (size_t i = 0; i < PM_COUNT(sizes); i++) {
        machine.caches[0].size_bytes = sizes[i];
        struct pm_simulator *simulator = test_simulator(
            &machine, 1, (struct pm_simulator_options){ .textbook = true, .curve = true });
        assert_succeeds(
            pm_simulator_feed(simulator, (struct pm_batch){ accesses, 200000, 0 }, &test_error));
        const struct pm_counts *counts = test_counts(simulator);
        const struct pm_curve_point *point = counts->curve;
        while (point->size_bytes != sizes[i])
            assert_true(++point < counts->curve + counts->curve_count);
        assert_close(point->miss_ratio *
                         (double)(counts->levels[0].reads + counts->levels[0].writes),
                     (double)misses_of(counts, 0), 1e-12);
    }
}

/* Short seeded loops of up to ten streams, many of them in one set and one page. */
static void random_loops(struct pm_access_thread *thread, unsigned index, void *context)
{
    const struct job *job = context;
    uint64_t seed = index;
    for (int loop = 0; loop < 3000; loop++) {
        struct pm_stream streams[10];
        size_t count = 1 + pm_random_below(&seed, 10);
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = pm_random_next(&seed);
            streams[i] =
                pm_stream_of(bits & 1 ? job->a : job->b, bits >> 1 & 1,
                             4096 + (int64_t)((bits >> 8 & 15) << 16 | (bits >> 16 & 15) * 4),
                             4U << (bits >> 2 & 1), 4 * ((int64_t)(bits >> 24 & 7) - 3));
        }
        pm_access_loop(thread, streams, count, pm_random_below(&seed, 40));
    }
}

/* Classifying needs every access, and the curve keeps its thread from leaving any out. */
TEST(counting_repeated_iterations_equals_simulating_them)
{
    struct setup setup = { "xeon-e5-2690",
                           { random_loops, .bytes = 2 << 20 },
                           .options.textbook = true };
    const struct pm_counts *quick = simulate(setup);
    setup.options.classify = setup.options.curve = true;
    const struct pm_counts *slow = simulate(setup);
    assert_int_equal(quick->accesses, slow->accesses);
    assert_memory_equal(quick->levels, slow->levels, sizeof slow->levels);
    assert_int_equal(quick->tlbs[0].misses, slow->tlbs[0].misses);
    assert_int_equal(quick->tlbs[1].misses, slow->tlbs[1].misses);
    assert_memory_equal(quick->arrays, slow->arrays, sizeof slow->arrays);
}

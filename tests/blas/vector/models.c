#include "base/random.h"
#include "cache/simulator.h"
#include "support/test.h"

static const char *const models[] = {
    "load",  "stream-copy", "stream-scale", "stream-add", "triad",  "triad4", "ddot",
    "zaxpy", "scnrm2",      "scopy",        "dswap",      "izamax", "cscal",  "sgemv",
    "zgeru", "dtrmv",       "ctrsv",        "dsyr",       "ssyr2",  "dgbmv",
};
enum { FIRST_LEVEL2 = 13 };

static const struct pm_prediction *on_plain(const char *model, const char *settings)
{
    return test_predict(test_source_path("tests/cost/plain.xml"), model, settings);
}

static const char *bottleneck_of(const struct pm_prediction *prediction)
{
    const struct pm_scenario *plain =
        test_scenario(test_source_path("tests/cost/plain.xml"), nullptr, "");
    return pm_arena_format(&test_arena, "%s",
                           pm_bottleneck_name(&plain->node.host, prediction->bottleneck).text);
}

TEST(every_blas_name_resolves)
{
    static const char *const stems[] = { "axpy", "copy", "swap", "scal",
                                         "gemv", "trmv", "trsv", "gbmv" };
    static const char *const others[] = {
        "sdot",   "cdotu",  "cdotc", "zdotu", "zdotc", "snrm2", "dnrm2", "dznrm2", "isamax",
        "idamax", "icamax", "sger",  "dger",  "cgeru", "cgerc", "zgerc", "ssyr",   "dsyr2"
    };
    for (size_t i = 0; i < 4 * PM_COUNT(stems); i++)
        on_plain(pm_arena_format(&test_arena, "%c%s", "sdcz"[i % 4], stems[i / 4]), "");
    for (size_t i = 0; i < PM_COUNT(others); i++)
        on_plain(others[i], "");
    assert_close(on_plain("zgemv", "m=10 n=20")->flops, 1600, 1e-12);
}

/* Each line takes 1, 2, 4 and 10 ns from L1, L2, L3 and memory. */
TEST(the_rate_is_a_staircase)
{
    static const double counts[] = { 2000, 10000, 200000, 1e8 }, line_ns[] = { 1, 2, 4, 10 };
    static const char *const limits[] = { "load and store ports", "L2 bandwidth", "L3 bandwidth",
                                          "memory latency" };
    for (size_t i = 0; i < PM_COUNT(counts); i++) {
        const struct pm_prediction *dot = on_plain(
            "ddot", pm_arena_format(&test_arena, "threads=1 pages=2MiB n=%.0f", counts[i]));
        assert_close(dot->phases[0].seconds, counts[i] / 4 * line_ns[i] * 1e-9, 0.06);
        assert_string_equal(bottleneck_of(dot), limits[i]);
    }
    assert_string_equal(bottleneck_of(on_plain("daxpy", "n=4")), "call overhead");
}

TEST(streaming_stores_avoid_write_allocate)
{
    assert_close(on_plain("triad", "n=1e8")->traffic[3].bytes, 32e8, 1e-6);
    assert_close(on_plain("triad", "n=1e8 streaming=yes")->traffic[3].bytes, 24e8, 1e-6);
    assert_close(on_plain("daxpy", "n=1e8")->traffic[3].bytes, 24e8, 1e-6);
}

TEST(a_core_that_streams_writes_fetches_only_what_it_loads_or_keeps)
{
    static const struct {
        const char *model;
        double n;
        unsigned level;
        double arrays; /* that cross the level's link */
    } cases[] = { { "triad", 1e8, 3, 3 }, { "daxpy", 1e8, 3, 3 }, { "triad", 4000, 1, 4 } };
    for (size_t i = 0; i < PM_COUNT(cases); i++) {
        const char *settings = pm_arena_format(
            &test_arena, "machine.memory.write_streaming=yes threads=1 n=%.0f", cases[i].n);
        const struct pm_prediction *prediction =
            test_predict("xeon-e5-2690", cases[i].model, settings);
        assert_close(prediction->traffic[cases[i].level].bytes, cases[i].arrays * 8 * cases[i].n,
                     0.01);
    }
}

TEST(increments_cost_lines_and_then_pages)
{
    assert_close(on_plain("dnrm2", "n=1e7 incx=-16")->traffic[3].bytes, 64e7, 1e-6);
    assert_string_equal(bottleneck_of(on_plain("dnrm2", "n=1000 incx=520 threads=1")),
                        "TLB misses");
    assert_true(on_plain("dnrm2", "n=1000 incx=520 threads=1 pages=2MiB")->seconds <
                on_plain("dnrm2", "n=1000 incx=520 threads=1")->seconds / 3);
}

TEST(small_calls_stay_on_one_thread)
{
    assert_int_equal(pm_integer(&on_plain("daxpy", "n=100")->workload, PM_THREADS), 1);
    assert_int_equal(pm_integer(&on_plain("daxpy", "n=1e7")->workload, PM_THREADS), 8);
    assert_close(on_plain("dtrsv", "threads=8")->seconds, on_plain("dtrsv", "threads=1")->seconds,
                 1e-12);
}

TEST(many_threads_share_out_the_columns_of_a_product)
{
    const struct pm_prediction *gemv = test_predict("phi7110", "dgemv", "m=8000 n=8000");
    assert_string_equal(gemv->phases[1].name, "adding up results");
    assert_between(gemv->seconds / test_predict("phi7110", "ddot", "n=32e6")->seconds, 0.9, 1.5);
}

TEST(the_thread_with_the_short_columns_of_a_triangle_sets_the_time)
{
    const char *settings = "machine.clock=3GHz n=48 uplo=upper threads=";
    double one_s =
        test_predict("xeon-e5-2690", "dtrmv", pm_arena_format(&test_arena, "%s1", settings))
            ->phases[0]
            .seconds;
    double four_s =
        test_predict("xeon-e5-2690", "dtrmv", pm_arena_format(&test_arena, "%s4", settings))
            ->phases[0]
            .seconds;
    assert_between(four_s / one_s, 0.35, 0.5); /* half of the columns, for a quarter of the area */
}

TEST(rows_are_the_transpose_of_columns)
{
    assert_close(on_plain("dgemv", "m=300 n=5000 layout=row")->seconds,
                 on_plain("dgemv", "m=5000 n=300 trans=t")->seconds, 1e-12);
    assert_close(on_plain("dger", "m=300 n=5000 layout=row")->seconds,
                 on_plain("dger", "m=5000 n=300")->seconds, 1e-12);
}

static const char *sizes_for(size_t model, double elements)
{
    if (model < FIRST_LEVEL2)
        return pm_arena_format(&test_arena, "n=%.0f", elements);
    bool band = model == PM_COUNT(models) - 1, general = model < FIRST_LEVEL2 + 2;
    double n = ceil(band ? elements / 33 : sqrt(elements));
    return band || general ? pm_arena_format(&test_arena, "m=%.0f n=%.0f", n, n)
                           : pm_arena_format(&test_arena, "n=%.0f", n);
}

TEST(traffic_agrees_with_the_simulator)
{
    const char *plain = test_source_path("tests/cost/plain.xml");
    for (size_t i = 0; i < 2 * PM_COUNT(models); i++) {
        const char *settings = pm_arena_format(&test_arena, "%s threads=%zu pages=2MiB",
                                               sizes_for(i / 2, 1000000), 1 + i % 2);
        const struct pm_prediction *prediction = on_plain(models[i / 2], settings);
        struct pm_counts counts;
        assert_succeeds(pm_simulate(&test_scenario(plain, nullptr, "")->node, &prediction->workload,
                                    (struct pm_simulator_options){ .no_prefetch = true }, &counts,
                                    &test_error));
        for (unsigned level = 1; level <= 2; level++)
            assert_close(prediction->traffic[level].bytes, pm_counts_traffic_bytes(&counts, level),
                         level == 1 ? 0.15 : 0.03);
    }
}

static double seconds_with(const char *machine, const char *model, const char *settings,
                           const char *change)
{
    const struct pm_prediction *prediction =
        test_predict(machine, model, pm_arena_format(&test_arena, "%s %s", settings, change));
    assert_between(prediction->ceiling_seconds, 1e-15, prediction->seconds);
    for (unsigned level = 0; level < PM_MAX_LEVELS; level++)
        assert_between(prediction->traffic[level].bytes / prediction->seconds, 0,
                       1.001 * prediction->traffic[level].available_bytes_per_s);
    return prediction->seconds;
}

TEST(skinny_matrices_stay_under_the_ceiling)
{
    seconds_with("xeon-woodcrest", "dgemv", "m=1071 n=2", "threads=1");
    seconds_with("xeon-woodcrest", "dgbmv", "m=1916 n=3", "threads=1");
}

TEST(faster_parts_never_cost_time_and_nothing_beats_the_ceiling)
{
    static const char *const changes[][2] = {
        { "machine.clock=1GHz", "machine.clock=1.3GHz" },
        { "machine.memory.bandwidth=30GB/s", "machine.memory.bandwidth=40GB/s" },
        { "machine.L2.bandwidth=10B/cycle", "machine.L2.bandwidth=14B/cycle" },
    };
    uint64_t seed = 1;
    for (size_t i = 0; i < 300; i++) {
        size_t model = i % PM_COUNT(models);
        const char *machine = pm_random_below(&seed, 2) ? "phi7110" : "xeon-e5-2690";
        double elements = ceil(pow(10, 8 * pm_random_share(&seed)));
        const char *settings =
            pm_arena_format(&test_arena, "%s threads=%d cache=%s", sizes_for(model, elements),
                            1 + (int)pm_random_below(&seed, 32), i % 7 ? "warm" : "cold");
        const char *const *change = changes[i % PM_COUNT(changes)];
        assert_between(seconds_with(machine, models[model], settings, change[1]), 0,
                       seconds_with(machine, models[model], settings, change[0]) * (1 + 1e-12));
    }
}

/* The derived plan, and the sums that every prediction must keep. */
#include "blas/gemm/plan.h"
#include "base/random.h"
#include "blas/gemm/helpers.h"

static const char *const machines[] = { "phi7110",           "xeon-e5-2690",   "xeon-e5-2690v3",
                                        "xeon-gold-6148",    "epyc-7551",      "a64fx",
                                        "pentium4-prescott", "xeon-woodcrest", "itanium2" };

TEST(shares_cover_the_extent_once_in_whole_units)
{
    for (int64_t extent = 1; extent < 70; extent += 7) {
        int64_t next = 0;
        for (int64_t part = 0; part < 5; part++) {
            struct pm_gemm_range share = pm_gemm_share(extent, 4, 5, part);
            assert_int_equal(share.first, next);
            assert_true(share.count <= pm_gemm_share(extent, 4, 5, 0).count);
            next += share.count;
            assert_true(next % 4 == 0 || next == extent);
        }
        assert_int_equal(next, extent);
    }
}

/* 8 x 4 tiles on Sandy Bridge: 8 multiplies and 8 adds a step, on a pipe each, at 1 GHz. */
TEST(a_kernel_in_l1_takes_the_cycles_of_its_arithmetic)
{
    const struct pm_prediction *small =
        predict("xeon-e5-2690", "dgemm", "m=16 n=16 k=32 mr=8 nr=4 threads=1 machine.clock=1GHz");
    assert_close(phase(small, "kernel")->seconds, 8 * 32 * 8e-9, 1e-9);
    assert_close(small->ceiling_seconds, 8 * 32 * 8e-9, 1e-9);
    assert_close(phase(small, "edge tiles")->seconds, 0, 0);
    assert_close(phase(small, "synchronisation")->seconds, 0, 0);
    assert_close(small->traffic[1].bytes, 0, 0);
}

/* One vector by two columns has two sums, and each waits 3 cycles for its last add. */
TEST(a_tile_with_too_few_sums_waits_on_their_latency)
{
    const struct pm_prediction *narrow =
        predict("xeon-e5-2690", "dgemm", "m=16 n=16 k=32 mr=4 nr=2 threads=1 machine.clock=1GHz");
    assert_close(phase(narrow, "kernel")->seconds, 32 * 32 * 3e-9, 1e-9);
    assert_int_equal(phase(narrow, "kernel")->bottleneck.limit, PM_LIMIT_CHAIN);
}

TEST(an_operand_that_is_used_once_is_read_in_place)
{
    const struct pm_prediction *flat = predict("xeon-e5-2690", "dgemm", "m=8 threads=1");
    assert_close(parameter(flat, PM_BLAS_PACK_B), PM_PACK_NO, 0);
    assert_true(flat->seconds <
                predict("xeon-e5-2690", "dgemm", "m=8 threads=1 pack_b=yes")->seconds);
    assert_non_null(phase(flat, "fetch B"));
    assert_close(
        parameter(predict("xeon-e5-2690", "dgemm", "m=500 k=500 n=6 threads=1"), PM_BLAS_PACK_A),
        PM_PACK_NO, 0);
    /* From memory, the kernel would wait for each of its short runs. */
    assert_close(parameter(predict("xeon-e5-2690", "dgemm", "n=6 threads=1"), PM_BLAS_PACK_A),
                 PM_PACK_YES, 0);
    assert_close(
        parameter(predict("xeon-e5-2690", "dgemm", "n=6 threads=1 transa=t"), PM_BLAS_PACK_A),
        PM_PACK_YES, 0);
}

TEST(packing_removes_the_effect_of_the_leading_dimension)
{
    const char *shape = "m=1000 n=1000 k=1000 threads=1 kc=200 mc=64 pack_b=yes";
    double packed = predict("xeon-e5-2690", "dgemm", "%s pack_a=yes", shape)->seconds;
    double in_place = predict("xeon-e5-2690", "dgemm", "%s pack_a=no", shape)->seconds;
    assert_close(predict("xeon-e5-2690", "dgemm", "%s pack_a=yes lda=4096", shape)->seconds, packed,
                 0.02);
    assert_true(predict("xeon-e5-2690", "dgemm", "%s pack_a=no lda=4096", shape)->seconds >
                1.15 * in_place);
}

TEST(a_tiny_call_stays_on_one_thread)
{
    const struct pm_prediction *tiny = predict("phi7110", "dgemm", "m=16 n=16 k=16");
    assert_close(parameter(tiny, PM_THREADS), 240, 0);
    assert_close(tiny->seconds, predict("phi7110", "dgemm", "m=16 n=16 k=16 threads=1")->seconds,
                 1e-12);
}

TEST(a_row_major_call_is_its_transpose)
{
    assert_close(predict("xeon-e5-2690", "dgemm", "m=300 n=40 k=900 transa=t layout=row")->seconds,
                 predict("xeon-e5-2690", "dgemm", "m=40 n=300 k=900 transb=t")->seconds, 1e-12);
}

TEST(plans_that_cannot_run_are_refused)
{
    assert_fails(predicts("xeon-e5-2690", "dgemm", "mr=16 nr=8"), "vector registers");
    assert_fails(predicts("xeon-e5-2690", "dgemm", "jc_threads=3"), "cannot multiply to the 16");
    assert_fails(predicts("xeon-e5-2690", "dgemm", "jc_threads=1e9 ic_threads=1e9"),
                 "cannot multiply");
    assert_fails(predicts("xeon-e5-2690", "dgemm", "transa=t pack_a=no"), "A must be packed");
    assert_fails(predicts("xeon-e5-2690", "dsyrk", "pack_b=no"), "B must be packed");
    assert_fails(predicts("xeon-e5-2690", "dtrsm", "side=right jc_threads=2"),
                 "depend on each other");
}

static void draw(struct pm_scenario *scenario, uint64_t *seed)
{
    struct pm_value *values = scenario->workload.values;
    for (unsigned size = PM_BLAS_M; size <= PM_BLAS_K; size++)
        values[size].number = (double)(1 + pm_random_below(seed, 2U << pm_random_below(seed, 11)));
    for (unsigned choice = PM_BLAS_LAYOUT; choice <= PM_BLAS_DIAG; choice++)
        if (pm_workload_uses(&scenario->workload, choice))
            values[choice].number = (double)pm_random_below(seed, 2);
    values[PM_BLAS_PRECISION].number = (double)pm_random_below(seed, 4);
    values[PM_BLAS_BETA].number = (double)pm_random_below(seed, 2);
    values[PM_THREADS].number =
        (double)(1 + pm_random_below(seed, pm_machine_threads(&scenario->node.host)));
    values[PM_AFFINITY].number = (double)pm_random_below(seed, 3);
    values[PM_CACHE].number = (double)pm_random_below(seed, 2);
    if (pm_workload_uses(&scenario->workload, PM_BLAS_BLOCKING))
        values[PM_BLAS_BLOCKING].number = (double)pm_random_below(seed, 2);
}

static void check_any_call(struct pm_scenario *scenario)
{
    struct pm_prediction first, again;
    assert_succeeds(pm_scenario_predict(scenario, nullptr, &first, &test_error));
    assert_between(first.seconds, first.ceiling_seconds, 1e3);
    for (unsigned level = 0; level <= scenario->node.host.cache_count; level++)
        assert_between(first.traffic[level].bytes, -1e-3, 1e15);
    struct pm_scenario pinned = *scenario;
    pinned.workload = first.workload;
    assert_succeeds(pm_scenario_predict(&pinned, &test_arena, &again, &test_error));
    assert_close(again.seconds, first.seconds, 1e-12);
}

TEST(no_call_beats_its_ceiling_and_its_printed_plan_gives_the_same_time)
{
    static const char *const models[] = { "dgemm", "dsymm", "dtrmm", "dtrsm", "dsyrk", "dsyr2k" };
    uint64_t seed = 1;
    for (size_t i = 0; i < PM_COUNT(machines) * PM_COUNT(models); i++) {
        struct pm_scenario *scenario =
            test_scenario(machines[i / PM_COUNT(models)], models[i % PM_COUNT(models)], "");
        for (int trial = 0; trial < 200; trial++) {
            draw(scenario, &seed);
            check_any_call(scenario);
        }
    }
}

TEST(the_same_holds_for_openblas)
{
    static const char *const known[] = { "xeon-gold-6148", "xeon-e5-2690v3", "xeon-e5-2690" };
    uint64_t seed = 1;
    for (size_t i = 0; i < 200 * PM_COUNT(known); i++) {
        struct pm_scenario *scenario =
            test_scenario(known[i % PM_COUNT(known)], "dgemm", "code=openblas");
        draw(scenario, &seed);
        scenario->workload.values[PM_BLAS_PRECISION].number = PM_DOUBLE;
        check_any_call(scenario);
    }
}

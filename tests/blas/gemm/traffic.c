/* The analytic traffic against the simulator's count of the same algorithm's accesses. */
#include "blas/gemm/helpers.h"
#include "cache/simulator.h"

/* Small pages lie at random, as the model assumes. */
static const struct pm_simulator_options options = { .textbook = true,
                                                     .frames = PM_RANDOM_FRAMES,
                                                     .seed = 1 };

/* A level that sees under 1% of the traffic into L1 is held only to that. */
static void compare(const char *machine, const char *model, const char *shape, const char *blocking,
                    unsigned last_level)
{
    const char *settings = pm_arena_format(&test_arena, "threads=1 %s %s", shape, blocking);
    const struct pm_scenario *scenario = test_scenario(machine, model, settings);
    struct pm_prediction prediction;
    static struct pm_counts counts;
    assert_succeeds(pm_scenario_predict(scenario, nullptr, &prediction, &test_error));
    assert_succeeds(
        pm_simulate(&scenario->node, &prediction.workload, options, &counts, &test_error));
    for (unsigned level = 1; level <= scenario->node.host.cache_count && level <= last_level;
         level++) {
        double counted = pm_counts_traffic_bytes(&counts, level),
               bytes = prediction.traffic[level].bytes;
        if (fabs(bytes - counted) > fmax(0.1 * counted, 0.01 * pm_counts_traffic_bytes(&counts, 1)))
            fail_msg("%s %s %s: %.0f bytes at level %u, but %.0f simulated", machine, model,
                     settings, bytes, level, counted);
    }
}

TEST(gemm_traffic_is_within_a_tenth_of_the_simulated)
{
    static const char *const shapes[] = { "m=240 n=240 k=240",
                                          "m=360 n=400 k=320",
                                          "m=16 n=600 k=600",
                                          "m=600 n=600 k=16",
                                          "m=960 n=24 k=600",
                                          "m=301 n=283 k=405 transa=t transb=t",
                                          "m=256 n=256 k=256 cache=cold" };
    static const char *const blockings[] = { "", "pack_a=yes pack_b=yes",
                                             "kc=128 mc=60 pack_a=yes pack_b=yes",
                                             "kc=80 mc=120 nc=600 pack_a=yes pack_b=yes" };
    for (size_t shape = 0; shape < PM_COUNT(shapes); shape++) {
        for (size_t blocking = 0; blocking < PM_COUNT(blockings); blocking++) {
            compare("phi7110", "dgemm", shapes[shape], blockings[blocking], PM_MAX_LEVELS);
            compare("xeon-e5-2690", "dgemm", shapes[shape], blockings[blocking], PM_MAX_LEVELS);
        }
    }
}

TEST(threads_precisions_and_triangles_ask_of_l2_what_is_simulated)
{
    compare("xeon-e5-2690", "dgemm", "m=320 n=240 k=200", "threads=8", 1);
    compare("phi7110", "dgemm", "m=360 n=320 k=200", "threads=8 affinity=compact", 1);
    compare("xeon-e5-2690", "zgemm", "m=160 n=150 k=200", "", 1);
    compare("xeon-e5-2690", "dsymm", "m=300 n=200", "side=right", 1);
    compare("xeon-e5-2690", "dtrmm", "m=400 n=200", "uplo=upper", 1);
    compare("xeon-e5-2690", "dtrsm", "m=400 n=200", "blocking=recursive", 1);
    compare("xeon-e5-2690", "dsyr2k", "n=300 k=200", "trans=t", 1);
}

/* 4 tiles of 8 x 4, each over 10 steps of one load of A and four of B; then a load and a store of
 * each of its 4 columns. */
TEST(an_unpacked_call_makes_the_accesses_counted_on_paper)
{
    const struct pm_scenario *scenario =
        test_scenario("xeon-e5-2690", "dgemm",
                      "m=16 n=8 k=10 mr=8 nr=4 pack_a=no pack_b=no threads=1 cache=cold");
    struct pm_prediction prediction;
    static struct pm_counts counts;
    assert_succeeds(pm_scenario_predict(scenario, nullptr, &prediction, &test_error));
    assert_succeeds(pm_simulate(&scenario->node, &prediction.workload,
                                (struct pm_simulator_options){ .textbook = true }, &counts,
                                &test_error));
    assert_int_equal(counts.accesses, 4 * (10 * 5 + 2 * 4));
    assert_int_equal(counts.levels[1].read_bytes, 8 * (16 * 10 + 10 * 8 + 16 * 8));
}

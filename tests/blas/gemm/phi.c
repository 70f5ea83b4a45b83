/* The effects that Goto's method and the Xeon Phi are known for. */
#include "blas/gemm/helpers.h"

static const char *level_of(const struct pm_prediction *prediction, const char *data)
{
    for (size_t i = 0; i < prediction->detail->placement_count; i++)
        if (strcmp(prediction->detail->placements[i].data, data) == 0)
            return prediction->detail->placements[i].level;
    return "nowhere";
}

TEST(large_dgemm_on_sixty_phi_cores_is_close_to_the_published_ninety_percent)
{
    for (int n = 4000; n <= 18000; n += 1000) {
        const struct pm_prediction *large = predict("phi7110", "dgemm", "m=%d n=%d k=%d", n, n, n);
        assert_close(large->peak_flops_per_s, 1056e9, 1e-9);
        assert_between(peak_share(large), 0.85, 0.92);
        assert_int_equal(large->bottleneck.limit, PM_LIMIT_FLOATING_POINT);
    }
}

TEST(one_thread_on_each_phi_core_gets_at_most_half_of_the_peak)
{
    const struct pm_prediction *sparse = predict("phi7110", "dgemm", "threads=60");
    assert_between(peak_share(sparse), 0.4, 0.5);
    assert_int_equal(sparse->bottleneck.limit, PM_LIMIT_ISSUE);
    assert_between(
        peak_share(predict("phi7110", "dgemm", "threads=60 machine.core.issue_interval=1")), 0.7,
        1);
}

TEST(small_m_n_and_k_each_hurt_through_their_own_phase)
{
    assert_string_equal(longest_phase(predict("phi7110", "dgemm", "m=4000")), "kernel");
    assert_string_equal(longest_phase(predict("phi7110", "dgemm", "m=8")), "pack B");
    assert_string_equal(longest_phase(predict("phi7110", "dgemm", "n=8")), "pack A");
    assert_string_equal(longest_phase(predict("phi7110", "dgemm", "k=8")), "C update");
    assert_string_equal(longest_phase(predict("xeon-e5-2690", "dgemm", "m=8 pack_b=yes")),
                        "pack B");
    assert_string_equal(longest_phase(predict("xeon-e5-2690", "dgemm", "n=8 pack_a=yes")),
                        "pack A");
    assert_string_equal(longest_phase(predict("xeon-e5-2690", "dgemm", "k=8")), "C update");
}

TEST(the_data_lives_where_goto_puts_it)
{
    const struct pm_prediction *host = predict("xeon-e5-2690", "dgemm", "m=4000");
    assert_string_equal(level_of(host, "tile of C"), "registers");
    assert_string_equal(level_of(host, "sliver of B"), "L1");
    assert_string_equal(level_of(host, "packed block of A"), "L2");
    assert_string_equal(level_of(host, "packed panel of B"), "L3");
    assert_string_equal(level_of(host, "C"), "memory");
    const struct pm_prediction *phi = predict("phi7110", "dgemm", "m=4000");
    assert_string_equal(level_of(phi, "packed block of A"), "L2");
    assert_string_equal(level_of(phi, "packed panel of B"), "memory");
}

TEST(huge_pages_give_back_the_other_half_of_l2)
{
    const struct pm_prediction *small = predict("phi7110", "dgemm", "kc=240");
    const struct pm_prediction *huge =
        predict("phi7110", "dgemm", "kc=240 pages=2MiB threads=4 affinity=compact");
    assert_between(parameter(small, PM_BLAS_MC) * 240 * 8, 128 << 10, 256 << 10);
    assert_between(parameter(huge, PM_BLAS_MC) * 240 * 8, 300 << 10, 512 << 10);
}

TEST(scarce_bandwidth_becomes_the_bottleneck_and_sets_the_rate)
{
    const char *starved = "machine.L2.size=128KiB machine.memory.bandwidth";
    const struct pm_prediction *slow = predict("phi7110", "dgemm", "%s=10GB/s", starved);
    assert_int_equal(slow->bottleneck.limit, PM_LIMIT_BANDWIDTH);
    assert_int_equal(slow->bottleneck.level, 2);
    assert_close(slow->seconds / predict("phi7110", "dgemm", "%s=20GB/s", starved)->seconds, 2,
                 0.1);
}

TEST(memory_on_one_node_slows_a_shape_that_is_bound_by_it)
{
    double spread = predict("xeon-e5-2690", "dgemm", "k=8")->seconds;
    assert_between(predict("xeon-e5-2690", "dgemm", "k=8 numa=one-node")->seconds / spread, 1.8, 4);
}

TEST(a_prime_number_of_cores_leaves_a_few_idle_to_split_well)
{
    const struct pm_prediction *prime = predict("phi7110", "dgemm", "threads=236");
    assert_between(prime->seconds / predict("phi7110", "dgemm", "threads=240")->seconds, 1, 1.15);
    assert_between(parameter(prime, PM_BLAS_JC_THREADS) * parameter(prime, PM_BLAS_IC_THREADS), 52,
                   58);
}

#include "native/schedule/kernels.h"
#include "native/measure/runner.h"
#include "support/test.h"

TEST(every_variant_finds_the_factors)
{
    uint64_t of_twelve = 2 * pm_factor_tag(12, 2) + pm_factor_tag(12, 3);
    for (const struct pm_isa *isa = pm_isas; isa < pm_isas + pm_isa_count; isa++) {
        if (!isa->usable())
            continue;
        const struct pm_loop_kernels *kernels = pm_loop_kernels_of(isa);
        assert_int_equal(kernels->factorize_scalar(nullptr, 11, 13, 0), of_twelve);
        /* The second range has the last floats and the first doubles; the third is 65521^2. */
        static const uint64_t ranges[][2] = { { 0, 2000 },
                                              { (1 << 24) - 2, (1 << 24) + 1 },
                                              { 4293001440, 4293001441 } };
        for (size_t at = 0; at < PM_COUNT(ranges); at++)
            assert_int_equal(kernels->factorize_vector(nullptr, ranges[at][0], ranges[at][1], 0),
                             kernels->factorize_scalar(nullptr, ranges[at][0], ranges[at][1], 0));
    }
}

TEST(calibrated_work_adds_its_cycles_and_reads_its_data)
{
    alignas(64) static uint64_t data[2][PM_STRETCH_BYTES / 8] = { { 1 }, { 1 } };
    static const struct pm_mark marks[] = { { 0, 0 }, { 10, 3 }, { 11, 3 }, { 11, 7 } };
    struct pm_calibrated job = { marks, (const char *)data, 2, false };
    const struct pm_loop_kernels *kernels = pm_loop_kernels_of(&pm_isas[pm_isa_count - 1]);
    assert_int_equal(kernels->work(&job, 0, 3, 100), 100 + 11 * PM_ROUND_CYCLES + 7);
    job.wide = true;
    assert_int_equal(kernels->work(&job, 1, 3, 0), PM_ROUND_CYCLES + 4);
}

static bool open_job(const char *machine, const char *model, const char *settings)
{
    struct pm_run_options options = {};
    struct pm_job job;
    return pm_isa_choose(nullptr, &options.isa, &test_error) &&
           pm_job_open(&test_scenario(machine, model, settings)->node,
                       test_predict(machine, model, settings), &options, &test_arena, &job,
                       &test_error);
}

TEST(jobs_pass_their_checks)
{
    assert_succeeds(open_job("xeon-e5-2690", "factorization", "n=3000 threads=1"));
    assert_succeeds(open_job("xeon-e5-2690", "factorization",
                             "n=3000 threads=1 variant=vector schedule=guided runtime=libomp"));
    assert_succeeds(open_job("xeon-e5-2690", "triangular", "n=100 threads=1 chunk=7"));
    assert_fails(open_job("xeon-e5-phi7110", "factorization", "n=3000 threads=1 offload=0.5"),
                 "--measured");
}

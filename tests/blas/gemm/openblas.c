/* code=openblas, against what the library's source says that it does. */
#include "blas/gemm/helpers.h"

#define openblas(machine, settings) predict(machine, "dgemm", "code=openblas %s", settings)
#define SKYLAKE "xeon-gold-6148"

TEST(the_vector_unit_selects_openblas_kernels)
{
    static const struct {
        const char *machine;
        double mr, nr, kc, mc;
    } rows[] = { { SKYLAKE, 16, 12, 384, 192 },
                 { "xeon-e5-2690v3", 4, 12, 256, 512 },
                 { "xeon-e5-2690", 8, 4, 256, 512 },
                 { "xeon-woodcrest", 2, 8, 256, 504 } };
    for (size_t i = 0; i < PM_COUNT(rows); i++) {
        const struct pm_prediction *prediction = openblas(rows[i].machine, "");
        assert_close(parameter(prediction, PM_BLAS_MR), rows[i].mr, 0);
        assert_close(parameter(prediction, PM_BLAS_NR), rows[i].nr, 0);
        assert_close(parameter(prediction, PM_BLAS_KC), rows[i].kc, 0);
        assert_close(parameter(prediction, PM_BLAS_MC), rows[i].mc, 0);
    }
    assert_close(openblas(SKYLAKE, "mr=16 nr=2 kc=384 pack_a=yes")->seconds,
                 openblas(SKYLAKE, "")->seconds, 1e-12);
}

TEST(openblas_keeps_small_products_on_one_thread)
{
    const struct pm_prediction *small = openblas(SKYLAKE, "m=100 n=100 k=100");
    assert_close(parameter(small, PM_BLAS_IC_THREADS), 1, 0);
    assert_close(phase(small, "pack B")->seconds, 0, 0);
    assert_true(phase(openblas(SKYLAKE, "m=100 n=100 k=100 transa=t"), "pack B")->seconds > 0);
    assert_close(parameter(openblas("xeon-e5-2690", "m=64 n=64 k=64"), PM_BLAS_IC_THREADS), 1, 0);
    assert_close(parameter(openblas("xeon-e5-2690", "m=64 n=64 k=65"), PM_BLAS_IC_THREADS), 16, 0);
    const struct pm_prediction *flat = openblas("xeon-e5-2690", "m=9");
    assert_close(parameter(flat, PM_BLAS_IC_THREADS), 4, 0);
    assert_close(parameter(flat, PM_BLAS_JC_THREADS), 4, 0);
}

TEST(twelve_columns_of_c_do_not_fit_a_set_of_eight_ways)
{
#define THIN "threads=1 m=504 n=504 k=16 machine.L1.set_turn=10cycles "
    const struct pm_prediction *apart = openblas("xeon-e5-2690v3", THIN "ldc=520");
    const struct pm_prediction *clashing = openblas("xeon-e5-2690v3", THIN "ldc=512");
    assert_between(clashing->seconds / apart->seconds, 1.2, 2);
}

TEST(openblas_tiles_cover_c_once)
{
    const struct pm_prediction *ragged = openblas(SKYLAKE, "threads=2 m=902 n=1007 k=300");
    assert_close(phase(ragged, "kernel")->flops + phase(ragged, "edge tiles")->flops, ragged->flops,
                 1e-9);
    /* Of five blocks of rows, the first is computed in tiles of 16 x 6. */
    const struct pm_prediction *even = openblas(SKYLAKE, "threads=1 m=960 n=1200 k=384");
    assert_close(phase(even, "edge tiles")->flops, even->flops / 5, 1e-9);
    assert_true(openblas(SKYLAKE, "threads=1 m=15")->seconds >
                1.3 * openblas(SKYLAKE, "threads=1 m=16")->seconds);
}

TEST(loads_that_repeat_lanes_slow_the_skylakex_kernel)
{
    double usual = phase(openblas(SKYLAKE, "threads=1"), "kernel")->seconds;
    double slowed =
        phase(openblas(SKYLAKE, "threads=1 machine.vector.duplicate_cost=1.2"), "kernel")->seconds;
    assert_between(slowed / usual, 1.7, 2); /* a step takes 12 + 10 x 1.2 cycles, and not 12 */
}

TEST(narrower_kernels_fall_short_of_the_same_ceiling)
{
    const struct pm_prediction *own = openblas(SKYLAKE, "threads=1");
    const struct pm_prediction *half = predict(SKYLAKE, "dgemm", "threads=1 code=openblas-haswell");
    assert_close(parameter(half, PM_BLAS_MR), 4, 0);
    assert_close(half->ceiling_seconds, own->ceiling_seconds, 1e-12);
    assert_between(peak_share(half), 0.25, 0.5);
    assert_between(peak_share(predict(SKYLAKE, "dgemm", "threads=1 code=openblas-nehalem")), 0.06,
                   0.125);
    assert_fails(predicts("xeon-e5-2690", "dgemm", "code=openblas-haswell"), "not known to run");
}

TEST(what_openblas_does_not_do_is_refused)
{
    assert_fails(predicts(SKYLAKE, "sgemm", "code=openblas"), "only dgemm");
    assert_fails(predicts("phi7110", "dgemm", "code=openblas"), "not known");
    assert_fails(predicts(SKYLAKE, "dgemm", "code=openblas mr=24"), "leave mr unset");
    assert_fails(predicts(SKYLAKE, "dgemm", "code=openblas pack_b=no"), "leave pack_b unset");
}

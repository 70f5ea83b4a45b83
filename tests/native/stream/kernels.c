#include "native/stream/kernels.h"
#include "native/measure/runner.h"
#include "support/test.h"

PM_ISA_TABLE(struct pm_stream_kernels, pm_stream_double);

static struct pm_job opened(const struct pm_isa *isa, const char *model, const char *settings)
{
    struct pm_run_options options = { .isa = isa };
    struct pm_job job = {};
    const struct pm_prediction *prediction = test_predict("xeon-e5-2690", model, settings);
    assert_true(pm_runner_stream.accepts(&prediction->workload, &options));
    assert_succeeds(pm_runner_stream.open(&test_scenario("xeon-e5-2690", nullptr, "")->node,
                                          prediction, &options, &test_arena, &job, &test_error));
    return job;
}

/* The lengths end in every part of a loop, and leave one of three threads idle. */
static void check_all_isas(const char *model, const char *settings)
{
    static const char *const sizes[] = { "n=1 threads=1", "n=19 threads=3", "n=1023 threads=1" };
    for (size_t i = 0; i < pm_isa_count * PM_COUNT(sizes); i++) {
        const struct pm_isa *isa = &pm_isas[i / PM_COUNT(sizes)];
        if (!isa->usable())
            continue;
        struct pm_job job =
            opened(isa, model,
                   pm_arena_format(&test_arena, "%s %s", sizes[i % PM_COUNT(sizes)], settings));
        assert_succeeds(job.check(job.subject.state, &test_error));
    }
}

TEST(stream_kernels_are_right)
{
    static const char *const models[] = { "stream-copy", "stream-scale", "stream-add", "triad",
                                          "triad4" };
    check_all_isas("load", "precision=d");
    check_all_isas("load", "precision=s");
    for (size_t i = 0; i < PM_COUNT(models); i++) {
        check_all_isas(models[i], i % 2 ? "precision=s" : "precision=d");
        if (pm_stream_double_table[0]->kernels[PM_STREAM_COPY][0][PM_STREAMING_STORES])
            check_all_isas(models[i], i % 2 ? "streaming=yes" : "precision=s streaming=yes");
    }
}

TEST(level1_kernels_are_right)
{
    static const char *const models[] = { "ddot",  "daxpy",  "dcopy", "dswap",
                                          "dnrm2", "idamax", "dscal" };
    for (size_t i = 0; i < 4 * PM_COUNT(models); i++) {
        const char *precision = pm_arena_format(&test_arena, "precision=%c", "sdcz"[i % 4]);
        check_all_isas(models[i / 4], precision);
        check_all_isas(models[i / 4], pm_arena_format(&test_arena, "%s %s", precision,
                                                      i / 4 < 4 ? "incx=3 incy=-1" : "incx=3"));
    }
}

/* Orders of 1, and of two diagonal blocks and a part. */
static void check_level2(const char *model, const char *settings, bool square)
{
    for (size_t i = 0; i < 3 * pm_isa_count; i++) {
        if (!pm_isas[i / 3].usable())
            continue;
        const char *all =
            pm_arena_format(&test_arena, "n=%d %s %s threads=%d", i % 3 ? 151 : 1,
                            square ? "" : "m=70", settings, i % 3 == 2 ? 2 + (int)(i % 2) : 1);
        struct pm_job job = opened(&pm_isas[i / 3], model, all);
        assert_succeeds(job.check(job.subject.state, &test_error));
    }
}

TEST(level2_kernels_are_right)
{
    for (unsigned i = 0; i < 8; i++) {
        const char *form = pm_arena_format(&test_arena, "precision=%c layout=%s", "sdczdszc"[i],
                                           i & 4 ? "row" : "column");
        const char *turned = pm_arena_format(&test_arena, "%s trans=%c", form, "nt"[i & 1]);
        const char *uplo = i & 2 ? "uplo=upper" : "uplo=lower";
        const char *triangle = pm_arena_format(&test_arena, "%s %s diag=%s", turned, uplo,
                                               i % 3 ? "non-unit" : "unit");
        check_level2(
            "dgemv",
            pm_arena_format(&test_arena, "%s alpha=2 beta=%u machine.L2.size=8KiB", turned, i % 3),
            false);
        check_level2("dgbmv", pm_arena_format(&test_arena, "%s kl=20 ku=3 beta=%u", turned, i % 3),
                     false);
        check_level2("dger", form, false);
        check_level2("dtrmv", triangle, true);
        check_level2("dtrsv", triangle, true);
        check_level2(i & 1 ? "dsyr" : "ssyr2",
                     pm_arena_format(&test_arena, "%s layout=%s", uplo, i & 4 ? "row" : "column"),
                     true);
    }
}

TEST(level2_with_increments_is_left_to_a_library)
{
    struct pm_run_options options = { .isa = &pm_isas[0] };
    assert_false(
        pm_runner_stream.accepts(&test_predict("phi7110", "dgemv", "incx=2")->workload, &options));
}

TEST(the_check_sees_a_second_call)
{
    struct pm_job job = opened(&pm_isas[pm_isa_count - 1], "daxpy", "n=100 threads=1");
    job.subject.loop(job.subject.state, 1);
    assert_fails(job.check(job.subject.state, &test_error), "wrong result");
}

TEST(complex_factors_and_ties_are_handled)
{
    for (size_t isa = 0; isa < pm_isa_count; isa++) {
        if (!pm_isas[isa].usable())
            continue;
        double x[300] = { 1, 2 };
        char *at = (char *)x;
        struct pm_stream_call call = { 1, { at, at, at, at }, { 8 }, .alpha = { 3, 4 } };
        pm_stream_double_table[isa]->kernels[PM_SCAL][1][PM_CONTIGUOUS](&call);
        assert_true(x[0] == -5 && x[1] == 10);
        x[77] = -11, x[80] = x[205] = x[299] = 11;
        call.n = PM_COUNT(x);
        pm_stream_double_table[isa]->kernels[PM_IAMAX][0][PM_CONTIGUOUS](&call);
        assert_int_equal(call.index, 77);
    }
}

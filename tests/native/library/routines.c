/* Two independent libraries must pass the check for every routine and variant, and the check must
 * fail once a single element is off. */
#include "blas/gemm/openblas.h"
#include "native/library/call.h"
#include "native/library/check.h"
#include "native/library/recognise.h"
#include "native/measure/runner.h"
#include "support/test.h"

struct bound {
    struct pm_prediction prediction;
    struct pm_library library;
    struct pm_blas_data data;
    struct pm_call call;
};

static uint64_t seed;

static double draw(int least, int most)
{
    return least + (double)pm_random_below(&seed, (uint64_t)(most - least) + 1);
}

static struct pm_scenario *scenario_of(const struct pm_routine *routine)
{
    const char *model =
        routine->id == PM_IAMAX ? "idamax" : pm_arena_format(&test_arena, "d%s", routine->name);
    return test_scenario("xeon-e5-2690", model, "threads=1");
}

static void set(struct pm_workload *workload, unsigned parameter, double number)
{
    if (pm_workload_uses(workload, parameter))
        workload->values[parameter].number = number;
}

static void draw_variant(struct pm_workload *workload)
{
    for (unsigned parameter = PM_BLAS_M; parameter <= PM_BLAS_KU; parameter++)
        set(workload, parameter, parameter < PM_BLAS_KL ? draw(1, 37) : draw(0, 6));
    for (unsigned parameter = PM_BLAS_LAYOUT; parameter <= PM_BLAS_DIAG; parameter++)
        set(workload, parameter,
            draw(0, parameter >= PM_BLAS_TRANS && parameter <= PM_BLAS_TRANSB ? 2 : 1));
    for (unsigned parameter = PM_BLAS_LDA; parameter <= PM_BLAS_LDC; parameter++)
        set(workload, parameter, draw(0, 1) * draw(37, 41));
    bool may_run_backwards =
        pm_workload_uses(workload, PM_BLAS_INCY) || pm_blas_routine(workload)->level == 2;
    for (unsigned parameter = PM_BLAS_INCX; parameter <= PM_BLAS_INCY; parameter++)
        set(workload, parameter, draw(1, 3) * (may_run_backwards && draw(0, 2) == 0 ? -1 : 1));
    set(workload, PM_BLAS_ALPHA, draw(0, 1) == 0 ? 1 : -0.3);
    set(workload, PM_BLAS_BETA, draw(0, 3) * 0.5);
}

static void bind(struct bound *bound, const char *library, const struct pm_scenario *scenario,
                 struct pm_arena *arena)
{
    const struct pm_workload *workload = &bound->prediction.workload;
    assert_succeeds(pm_scenario_predict(scenario, nullptr, &bound->prediction, &test_error));
    assert_succeeds(pm_library_open(library, 1, &bound->library, &test_error));
    assert_succeeds(pm_call_find(&bound->call, &bound->library, workload, &test_error));
    assert_succeeds(pm_blas_data_open(&bound->data, workload, arena, &test_error));
    pm_call_bind(&bound->call, &bound->data);
}

static void nudge(const struct pm_array *array, int64_t element, double by)
{
    void *at = array->data + element * pm_precision_bytes(array->precision);
    if (pm_precision_real_bytes(array->precision) == sizeof(float))
        *(float *)at += (float)by;
    else
        *(double *)at += by;
}

static void check_variant(const char *library, const struct pm_scenario *scenario)
{
    struct pm_arena arena = {};
    struct bound bound;
    bind(&bound, library, scenario, &arena);
    const char *who = bound.call.symbol.text;
    struct pm_element returned = pm_call_once(&bound.call);
    assert_succeeds(pm_blas_check(&bound.data, returned, who, &test_error));
    const struct pm_array *last = &bound.data.arrays[bound.data.count - 1];
    if (last->operand.written)
        nudge(last, (int64_t)pm_operand_span(&last->operand) - 1, 0.01);
    else
        returned.re += pm_blas_routine(&scenario->workload)->id == PM_IAMAX ? 1 : 0.01;
    assert_fails(pm_blas_check(&bound.data, returned, who, &test_error), "wrong result");
    assert_int_equal(test_error.status, PM_CHECK_FAILED);
    pm_arena_free(&arena);
}

static void check_library(const char *library)
{
    seed = 1;
    for (const struct pm_routine *routine = &pm_routines[PM_DOT];
         routine < pm_routines + PM_ROUTINE_COUNT; routine++) {
        struct pm_scenario *scenario = scenario_of(routine);
        for (unsigned variant = 0; variant < 64; variant++) {
            set(&scenario->workload, PM_BLAS_PRECISION, variant % (routine->real_only ? 2 : 4));
            draw_variant(&scenario->workload);
            check_variant(library, scenario);
        }
    }
}

TEST(openblas_passes_and_a_nudged_result_fails)
{
    check_library("openblas");
}

/* The name of the kernels that are then predicted, if it is `core`; or else "native". */
static const char *recognised(const char *library, const char *settings, const char *core)
{
    struct pm_scenario *scenario = test_scenario("xeon-gold-6148", "dgemm", settings);
    pm_library_recognise(library, scenario);
    if (!pm_blas_is_openblas(&scenario->workload))
        return "native";
    const struct pm_openblas *kernels = pm_openblas_for(&scenario->node.host, &scenario->workload);
    for (size_t i = 0; i < PM_COUNT(kernels->cores) && kernels->cores[i]; i++)
        if (strcmp(core, kernels->cores[i]) == 0)
            return core;
    return kernels->cores[0];
}

TEST(openblas_is_predicted_with_the_kernels_that_it_runs)
{
    struct pm_library library;
    assert_succeeds(pm_library_open("openblas", 1, &library, &test_error));
    const char *core =
        ((const char *(*)(void))pm_library_symbol(&library, "openblas_get_corename"))();
    bool known = strstr("SkylakeX Cooperlake SapphireRapids Haswell Zen Sandybridge Nehalem", core);
    assert_string_equal(recognised("openblas", "threads=1", core), known ? core : "native");
    assert_string_equal(recognised("openblas", "threads=1 pack_b=no", core), "native");
    assert_string_equal(recognised("openblas", "threads=1 code=native", core), "native");
    assert_string_equal(recognised("blis", "threads=1", core), "native");
}

TEST(blis_passes_and_a_nudged_result_fails)
{
    check_library("blis");
}

TEST(conjugating_forms_go_by_the_models_name)
{
    struct bound bound;
    bind(&bound, "openblas", test_scenario("xeon-e5-2690", "zgerc", "threads=1 m=9 n=7"),
         &test_arena);
    assert_string_equal(bound.call.symbol.text, "zgerc_");
    assert_succeeds(pm_blas_check(&bound.data, pm_call_once(&bound.call), "", &test_error));
    bind(&bound, "openblas", test_scenario("xeon-e5-2690", "cdotc", "threads=1 n=7"), &test_arena);
    assert_string_equal(bound.call.symbol.text, "cblas_cdotc_sub");
    assert_succeeds(pm_blas_check(&bound.data, pm_call_once(&bound.call), "", &test_error));
}

TEST(writes_beside_the_result_are_found)
{
    const struct {
        unsigned operand;
        int64_t element;
        const char *message;
    } writes[] = { { 0, 3, "changed A[3]" },
                   { 1, 8, "changed C[8]" },
                   { 1, 6, "changed C[6]" },
                   { 1, 37, "changed C[37]" } };
    for (size_t i = 0; i < PM_COUNT(writes); i++) {
        struct bound bound;
        bind(&bound, "openblas",
             test_scenario("xeon-e5-2690", "dsyrk", "threads=1 n=5 k=4 ldc=8 uplo=lower"),
             &test_arena);
        struct pm_element returned = pm_call_once(&bound.call);
        nudge(&bound.data.arrays[writes[i].operand], writes[i].element, 1);
        assert_fails(pm_blas_check(&bound.data, returned, "", &test_error), writes[i].message);
    }
}

TEST(one_lost_product_shows_in_a_long_single_precision_sum)
{
    struct bound bound;
    bind(&bound, "openblas", test_scenario("xeon-e5-2690", "sgemm", "threads=1 m=1000 n=8 k=2000"),
         &test_arena);
    struct pm_element returned = pm_call_once(&bound.call);
    assert_succeeds(pm_blas_check(&bound.data, returned, "", &test_error));
    nudge(&bound.data.arrays[2], 4321, 0.25);
    assert_fails(pm_blas_check(&bound.data, returned, "", &test_error), "column 5 of C");
}

TEST(repeated_calls_neither_overflow_nor_die_away)
{
    for (const struct pm_routine *routine = &pm_routines[PM_DOT];
         routine < pm_routines + PM_ROUTINE_COUNT; routine++) {
        struct pm_scenario *scenario = scenario_of(routine);
        const double numbers[][2] = { { PM_BLAS_PRECISION, PM_SINGLE },
                                      { PM_BLAS_M, 9 },
                                      { PM_BLAS_N, 9 },
                                      { PM_BLAS_K, 9 },
                                      { PM_BLAS_ALPHA, 0.3 },
                                      { PM_BLAS_BETA, 3 } };
        for (size_t i = 0; i < PM_COUNT(numbers); i++)
            set(&scenario->workload, (unsigned)numbers[i][0], numbers[i][1]);
        struct bound bound;
        bind(&bound, "openblas", scenario, &test_arena);
        pm_blas_data_calm(&bound.data);
        for (int sample = 0; sample < 1000; sample++)
            pm_call_repeat(&bound.call, 3);
        const struct pm_array *last = &bound.data.arrays[bound.data.count - 1];
        for (int64_t at = 0; at < last->count; at++)
            assert_between(fabs(pm_array_current(last, at).re), 1e-6, 1e6);
    }
}

static bool open_job(const char *model, const char *settings, struct pm_run_options options,
                     struct pm_job *job)
{
    const struct pm_scenario *scenario = test_scenario("xeon-e5-2690", model, settings);
    options.isa = &pm_isas[pm_isa_count - 1];
    return pm_job_open(&scenario->node, test_predict("xeon-e5-2690", model, settings), &options,
                       &test_arena, job, &test_error);
}

TEST(without_a_native_kernel_the_systems_blas_runs)
{
    struct pm_job job;
    assert_succeeds(open_job("ztrsm", "threads=1 m=20 n=30", (struct pm_run_options){}, &job));
    assert_non_null(strstr(job.ran, "ztrsm_ in the system's BLAS, /"));
}

TEST(what_blas_leaves_undefined_is_refused)
{
    struct pm_job job;
    struct pm_run_options options = { .library = "openblas" };
    assert_fails(open_job("dnrm2", "threads=1 n=9 incx=-1", options, &job), "negative incx");
    assert_fails(open_job("daxpy", "threads=1 n=9 alpha=0", options, &job), "alpha");
    assert_fails(open_job("sdot", "threads=1 n=1 incx=1 n=2200000000", options, &job), "32 bits");
}

/* The hooks of `tune`. */
#include "blas/gemm/helpers.h"

struct recorder {
    struct pm_search search;
    struct pm_scenario scenario;
    double best_seconds;
    bool moved_kc;
};

static double try_seconds(struct pm_search *search, const struct pm_workload *candidate)
{
    struct recorder *recorder = (struct recorder *)search;
    struct pm_prediction prediction;
    recorder->moved_kc |=
        pm_number(candidate, PM_BLAS_KC) != pm_number(&recorder->scenario.workload, PM_BLAS_KC);
    struct pm_scenario scenario = recorder->scenario;
    scenario.workload = *candidate;
    if (!pm_scenario_predict(&scenario, nullptr, &prediction, &test_error))
        return INFINITY;
    recorder->best_seconds = fmin(recorder->best_seconds, prediction.seconds);
    return prediction.seconds;
}

static struct recorder *search(const char *settings)
{
    static struct recorder recorder;
    const struct pm_scenario *scenario = test_scenario("xeon-e5-2690", "dgemm", settings);
    recorder = (struct recorder){ { try_seconds }, *scenario, INFINITY, false };
    assert_succeeds(scenario->workload.kind->search(&scenario->node, &scenario->workload,
                                                    &recorder.search, &test_error));
    return &recorder;
}

TEST(a_search_gains_little_on_the_derived_plan)
{
    const struct recorder *found = search("");
    assert_true(found->moved_kc);
    assert_between(found->best_seconds / predict("xeon-e5-2690", "dgemm", "m=4000")->seconds, 0.97,
                   0.9999);
}

TEST(a_search_leaves_alone_what_the_user_has_set)
{
    assert_false(search("kc=40")->moved_kc);
}

TEST(a_plan_is_spelt_for_blis_and_openblas)
{
    const struct pm_prediction *prediction =
        predict("xeon-e5-2690", "sgemm", "mr=8 nr=8 kc=384 mc=128 jc_threads=2");
    const char *text;
    assert_succeeds(
        prediction->workload.kind->code(&prediction->workload, &test_arena, &text, &test_error));
    assert_non_null(strstr(text, "bli_blksz_init_easy(&blkszs[BLIS_KC], 384, -1, -1, -1);"));
    assert_non_null(strstr(text, "BLIS_JC_NT=2 BLIS_IC_NT=8 BLIS_JR_NT=1"));
    assert_non_null(strstr(text, "#define SGEMM_DEFAULT_P 128\n#define SGEMM_DEFAULT_Q 384\n"));
}

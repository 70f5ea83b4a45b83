/* One core of the E5 at 3 GHz does 8 flops a cycle. Its runs here are made up. */
#include "native/validate/judge.h"
#include "native/validate/document.h"
#include "report/json.h"
#include "support/test.h"

struct judged {
    struct pm_label verdict;
    double noise, error;
};

/* The run takes the time predicted for a clock of `clock_hz`, times `slowdown`. */
static struct judged judge(double clock_hz, double slowdown, double flops_per_cycle,
                           struct pm_validation validation)
{
    const char *settings = "m=2000 threads=1";
    struct pm_trial trial = { .scenario = *test_scenario("xeon-e5-2690", "dgemm", settings) };
    trial.scenario.node.host.clock_hz = clock_hz;
    trial.scenario.node.host.turbo = (struct pm_turbo){};
    assert_succeeds(pm_scenario_predict(&trial.scenario, nullptr, &trial.prediction, &test_error));
    struct pm_timing timing = { .seconds = trial.prediction.seconds * slowdown,
                                .clock_hz = clock_hz };
    trial.scenario.node.host.clock_hz = 3e9;
    assert_succeeds(pm_scenario_predict(&trial.scenario, nullptr, &trial.prediction, &test_error));
    trial.job = (struct pm_job){ .subject.threads = 1,
                                 .predicted_seconds = trial.prediction.seconds,
                                 .ceiling_seconds = trial.prediction.ceiling_seconds };
    json_t *document = pm_document_begin(&trial.scenario, &validation);
    struct pm_conditions conditions = { .flops_per_cycle = flops_per_cycle };
    assert_succeeds(
        pm_judge_trial(document, &trial, &timing, &conditions, &validation, &test_error));
    const json_t *entry = json_array_get(json_object_get(document, "cases"), 0);
    struct judged judged = { .noise = pm_json_get_number(entry, "noise"),
                             .error = pm_json_get_number(entry, "error") };
    snprintf(judged.verdict.text, sizeof judged.verdict.text, "%s",
             pm_json_get_text(entry, "verdict"));
    json_decref(document);
    pm_arena_free(&trial.arena);
    return judged;
}

static const struct pm_validation gate = { .tolerance = 0.05 };

TEST(a_slow_run_at_the_files_peak_is_the_models_fault)
{
    assert_string_equal(judge(3e9, 1.2, 8, gate).verdict.text, "mispredicted");
}

TEST(a_slow_run_beside_a_slow_peak_is_noise)
{
    struct judged shared = judge(3e9, 1.25, 6, gate);
    assert_string_equal(shared.verdict.text, "noisy");
    assert_close(shared.noise, 0.25, 1e-9);
    assert_string_equal(judge(2.5e9, 1, 8, gate).verdict.text, "noisy");
}

TEST(a_clock_may_wander_up_but_not_double)
{
    assert_string_equal(judge(3.6e9, 1, 8, gate).verdict.text, "noisy");
    assert_string_equal(judge(3.6e9, 1, 8 / 1.2, gate).verdict.text, "noisy");
    assert_string_equal(judge(6e9, 1, 8, gate).verdict.text, "above-ceiling");
    assert_string_equal(judge(3e9, 0.5, 16, gate).verdict.text, "above-ceiling");
}

TEST(reclocking_takes_the_clock_out_of_the_error)
{
    struct judged judged =
        judge(2.5e9, 1, 8, (struct pm_validation){ .tolerance = 0.05, .reclock = true });
    assert_string_equal(judged.verdict.text, "ok");
    assert_between(judged.error, -1e-9, 1e-9);
}

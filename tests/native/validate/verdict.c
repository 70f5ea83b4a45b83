#include "native/validate/verdict.h"
#include "support/test.h"

TEST(verdicts_follow_the_table)
{
    static const struct {
        double predicted, ceiling, noise, tolerance, min_efficiency; /* the measured time is 1 */
        bool busy;
        const char *verdict;
    } cases[] = {
        { 1.05, 0.9, 0.01, 0, 0, false, "ok" },
        { 1.105, 0.9, 0.01, 0, 0, false, "mispredicted" },
        { 1.05, 0.9, 0.01, 0.02, 0, false, "mispredicted" },
        { 1.025, 0.9, 0.01, 0.02, 0, false, "noisy" },
        { 1.15, 0.9, 0.01, 0.2, 0, false, "ok" },
        { 1, 0.9, 0.01, 0, 0.95, false, "slow" },
        { 1, 0.9, 0.08, 0, 0.95, false, "noisy" },
        { 1, 0.9, 0.08, 0, 0.85, false, "ok" },
        { 1.05, 1.02, 0.01, 0, 0, false, "above-ceiling" },
        { 1.05, 1.02, 0.03, 0, 0, false, "ok" },
        { 1.5, 1.4, 0.9, 0, 0, false, "above-ceiling" },
        { 1.05, 0.9, 0.3, 0, 0, false, "noisy" },
        { 3, 0.9, 0.3, 0, 0, false, "mispredicted" },
        /* Other programs can only slow a run, so they excuse everything but speed. */
        { 0.2, 0.1, 0.5, 0.1, 0.9, true, "noisy" },
        { 1.5, 1.4, 0.5, 0, 0, true, "above-ceiling" },
    };
    for (size_t i = 0; i < PM_COUNT(cases); i++) {
        struct pm_outcome outcome = { cases[i].predicted, cases[i].ceiling, 1, cases[i].noise,
                                      .busy = cases[i].busy };
        enum pm_verdict verdict =
            pm_verdict_of(&outcome, cases[i].tolerance, cases[i].min_efficiency);
        assert_string_equal(pm_verdict_names[verdict], cases[i].verdict);
    }
    assert_int_equal(pm_verdict_of(&(struct pm_outcome){ .wrong = true, .busy = true }, 0, 0),
                     PM_WRONG_RESULT);
}

TEST(cores_that_have_moved_turn_a_failure_into_noise)
{
    struct pm_outcome outcome = {
        .predicted_seconds = 1, .ceiling_seconds = 1, .measured_seconds = 2, .moved = true
    };
    assert_int_equal(pm_verdict_of(&outcome, 0, 0), PM_MISPREDICTED);
    assert_int_equal(pm_verdict_of(&outcome, 0.1, 0), PM_NOISY);
    assert_int_equal(pm_verdict_of(&outcome, 0, 0.9), PM_NOISY);
}

TEST(a_neighbour_on_the_core_excuses_up_to_twice_the_time)
{
    struct pm_outcome outcome = {
        .predicted_seconds = 1, .ceiling_seconds = 0.9, .measured_seconds = 1.6, .crowded = true
    };
    assert_int_equal(pm_verdict_of(&outcome, 0, 0), PM_NOISY);
    assert_int_equal(pm_verdict_of(&outcome, 0.1, 0.8), PM_NOISY);
    outcome.measured_seconds = 1.05;
    assert_int_equal(pm_verdict_of(&outcome, 0.1, 0.8), PM_OK);
    outcome.measured_seconds = 3;
    assert_int_equal(pm_verdict_of(&outcome, 0.1, 0), PM_MISPREDICTED);
    assert_int_equal(pm_verdict_of(&outcome, 0, 0.8), PM_SLOW);
    outcome.predicted_seconds = 4;
    assert_int_equal(pm_verdict_of(&outcome, 0.1, 0), PM_MISPREDICTED);
}

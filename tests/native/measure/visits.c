#include "native/measure/visits.h"
#include "support/test.h"

static const struct pm_reference quiet = { .adds_per_cycle = 4, .hop_seconds = 30e-9 };

static void add(struct pm_visits *visits, unsigned count, double seconds, double clock_hz,
                double rate)
{
    for (unsigned i = 0; i < count; i++)
        visits->visits[visits->count++] = (struct pm_visit){ seconds, { clock_hz, rate, 30e-9 } };
}

static struct pm_timing summary(const struct pm_visits *visits)
{
    struct pm_timing timing = { .seconds = 0 };
    pm_visits_summarise(visits, quiet, &timing);
    return timing;
}

TEST(quantiles_interpolate)
{
    double values[] = { 30, 10, 20, 50, 40 };
    assert_close(pm_quantile(values, 5, 0.5), 30, 1e-12);
    assert_close(pm_quantile(values, 5, 0.9), 46, 1e-12);
}

TEST(slow_visits_do_not_move_the_quiet_end)
{
    struct pm_visits visits = {};
    add(&visits, 10, 1e-3, 2e9, 4);
    add(&visits, 10, 3e-3, 2e9, 4);
    struct pm_timing timing = summary(&visits);
    assert_close(timing.seconds, 1e-3, 1e-12);
    assert_close(timing.cycles, 2e6, 1e-12);
    assert_between(timing.noise, 0, 1e-12);
}

TEST(cycles_follow_the_clock_of_each_visit)
{
    struct pm_visits visits = {};
    add(&visits, 2, 1e-3, 4e9, 4);
    add(&visits, 12, 2e-3, 2e9, 4);
    assert_close(summary(&visits).cycles, 4e6, 1e-12);
}

TEST(visits_that_the_reference_shows_disturbed_shorten_the_quiet_end)
{
    struct pm_visits visits = {};
    add(&visits, 20, 1.3e-3, 2e9, 3);
    add(&visits, 2, 1e-3, 2e9, 4);
    assert_int_equal(pm_visits_count_quiet(&visits, quiet), 2);
    assert_close(summary(&visits).seconds, 1e-3, 1e-12);
}

TEST(without_a_quiet_visit_the_fastest_counts_and_the_timing_is_crowded)
{
    struct pm_visits visits = {};
    add(&visits, 12, 1.3e-3, 2e9, 3.2);
    add(&visits, 1, 1.1e-3, 2e9, 3.2);
    assert_true(summary(&visits).crowded);
    assert_close(summary(&visits).seconds, 1.1e-3, 1e-12);
    add(&visits, 1, 1e-3, 2e9, 4);
    assert_false(summary(&visits).crowded);
}

TEST(halves_that_disagree_are_noise)
{
    struct pm_visits visits = {};
    for (int i = 0; i < 6; i++) {
        add(&visits, 1, 1e-3, 2e9, 4);
        add(&visits, 1, 1.2e-3, 2e9, 4);
    }
    struct pm_timing timing = summary(&visits);
    assert_close(timing.halves[1], 1.2e-3, 1e-12);
    assert_close(timing.noise, 0.2, 1e-9);
}

TEST(visits_after_the_cores_have_moved_count_only_if_there_are_no_others)
{
    struct pm_visits visits = {};
    add(&visits, 8, 1e-3, 2e9, 4);
    for (unsigned i = 0; i < visits.count; i++)
        visits.visits[i].reference.hop_seconds = 150e-9;
    assert_true(summary(&visits).moved);
    add(&visits, 2, 2e-3, 2e9, 4);
    assert_false(summary(&visits).moved);
    assert_close(summary(&visits).seconds, 2e-3, 1e-12);
}

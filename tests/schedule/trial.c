#include "schedule/parallel/trial.h"
#include "support/test.h"

struct counts {
    uint32_t windows, steps;
};

/* The job itself. With 0 lanes it is the scalar variant. */
static struct counts divide(uint32_t number, uint32_t lanes)
{
    struct counts counts = {};
    for (uint32_t rest = number, divisor = 2; divisor < number && rest != 1;) {
        bool found = lanes == 0;
        for (uint32_t lane = 0; lane < lanes; lane++)
            found |= rest % (divisor + lane) == 0;
        counts.windows++;
        counts.steps += found;
        if (!found)
            divisor += lanes;
        else if (rest % divisor == 0)
            rest /= divisor;
        else
            divisor++;
    }
    return counts;
}

static void compare(uint32_t n, uint32_t first, uint32_t count)
{
    static struct pm_trial_sieve sieve;
    struct pm_trial trials[PM_TRIAL_BLOCK];
    pm_trial_sieve_init(&sieve, n);
    pm_trial_count(&sieve, first, count, trials);
    for (uint32_t at = 0; at < count; at++) {
        struct counts vector = divide(first + at, PM_TRIAL_LANES);
        assert_int_equal(pm_trial_scalar_divisions(trials[at]), divide(first + at, 0).steps);
        assert_int_equal(pm_trial_windows(trials[at]), vector.windows);
        assert_int_equal(trials[at].steps, vector.steps);
    }
}

TEST(the_sieve_counts_what_the_job_does)
{
    compare(PM_TRIAL_BLOCK + 1, 1, PM_TRIAL_BLOCK);
    compare(200000, 196200, 100); /* around 443 squared */
    for (uint32_t n = 2; n < 60; n++)
        compare(n, n - 1, 1);
}

TEST(the_sieve_reaches_its_limit)
{
    compare(PM_TRIAL_MOST, 19997U * 19997U, 1);
    compare(PM_TRIAL_MOST, 1U << 28, 1);
    compare(PM_TRIAL_MOST, PM_TRIAL_MOST - 1, 1);
}

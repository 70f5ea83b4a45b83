#include "native/validate/verdict.h"

#include <math.h>

const char *const pm_verdict_names[PM_VERDICTS] = { "ok",           "mispredicted",
                                                    "slow",         "above-ceiling",
                                                    "wrong-result", "noisy" };

/* No noise or wandering clock makes a run faster than this over its ceiling. */
static const double most_excused = 0.35;

/* A limit that fails the command must be passed by more than the noise. The default tolerance only
 * labels a case, so it takes noise as large as itself to leave that label open. */
static enum pm_verdict judge(const struct pm_outcome *outcome, double tolerance,
                             double min_efficiency)
{
    if (outcome->wrong)
        return PM_WRONG_RESULT;
    double efficiency = outcome->ceiling_seconds / outcome->measured_seconds;
    double error = fabs(outcome->predicted_seconds / outcome->measured_seconds - 1);
    double noise = outcome->noise, limit = tolerance > 0 ? tolerance : PM_DEFAULT_TOLERANCE;
    if (efficiency > 1 + fmin(noise, outcome->busy ? PM_DEFAULT_TOLERANCE : most_excused) + 1e-9)
        return PM_ABOVE_CEILING;
    if (outcome->busy)
        return PM_NOISY;
    if (efficiency * (1 + noise) < min_efficiency)
        return PM_SLOW;
    bool surely_off = error - noise > limit;
    if (surely_off && tolerance > 0)
        return PM_MISPREDICTED;
    if (efficiency < min_efficiency || (tolerance > 0 && error > limit))
        return PM_NOISY;
    if (!surely_off && noise > fmax(limit, PM_DEFAULT_TOLERANCE))
        return PM_NOISY;
    return error > limit ? PM_MISPREDICTED : PM_OK;
}

/* A neighbour on a core's other thread takes at most half of it. */
static bool could_pass_alone(struct pm_outcome outcome, double tolerance, double min_efficiency)
{
    double wanted_seconds = outcome.predicted_seconds;
    if (min_efficiency > 0)
        wanted_seconds = fmin(wanted_seconds, outcome.ceiling_seconds / min_efficiency);
    outcome.measured_seconds =
        fmin(outcome.measured_seconds, fmax(outcome.measured_seconds / 2, wanted_seconds));
    enum pm_verdict verdict = judge(&outcome, tolerance, min_efficiency);
    return verdict != PM_SLOW && verdict != PM_MISPREDICTED;
}

enum pm_verdict pm_verdict_of(const struct pm_outcome *outcome, double tolerance,
                              double min_efficiency)
{
    enum pm_verdict verdict = judge(outcome, tolerance, min_efficiency);
    bool fails_on_time = verdict == PM_ABOVE_CEILING || verdict == PM_SLOW ||
                         (verdict == PM_MISPREDICTED && tolerance > 0);
    if (outcome->crowded && (verdict == PM_SLOW || verdict == PM_MISPREDICTED) &&
        could_pass_alone(*outcome, tolerance, min_efficiency))
        return PM_NOISY;
    return outcome->moved && fails_on_time ? PM_NOISY : verdict;
}

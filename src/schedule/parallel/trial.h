/* What factorizing by trial division does, counted with a sieve: see docs/factorization.md. */
#pragma once

#include <stddef.h>
#include <stdint.h>

constexpr int PM_TRIAL_LANES = 16;
constexpr int PM_TRIAL_FLOAT_LIMIT = 1 << 24; /* from here on, the vector variant needs doubles */
constexpr int PM_TRIAL_MOST = 400000000;      /* the total count still fits a double exactly */
constexpr int PM_TRIAL_PRIMES = 2262;         /* up to the root of that */

/* The way from one divisor that divides to the next is `skips` whole windows of 16 divisors, and
 * then single steps. */
struct pm_trial {
    uint32_t skips;
    uint16_t steps;   /* with those that divide */
    uint8_t factors;  /* distinct ones, found by dividing */
    uint8_t landings; /* runs of skips, each of which ends at a window with a divisor in it */
};

struct pm_trial_sieve {
    unsigned count;
    uint16_t primes[PM_TRIAL_PRIMES];
};

/* For numbers below `n`, which is at most PM_TRIAL_MOST. */
void pm_trial_sieve_init(struct pm_trial_sieve *sieve, uint32_t n);

enum { PM_TRIAL_BLOCK = 4096 };

/* Counts for the `count` numbers from `first` on: at most PM_TRIAL_BLOCK, and from 1 at least. */
void pm_trial_count(const struct pm_trial_sieve *sieve, uint32_t first, uint32_t count,
                    struct pm_trial *trials);

static inline uint32_t pm_trial_scalar_divisions(struct pm_trial trial)
{
    return PM_TRIAL_LANES * trial.skips + trial.steps;
}

/* The vector variant looks at a window before each skip and each step. */
static inline uint32_t pm_trial_windows(struct pm_trial trial)
{
    return trial.skips + trial.steps;
}

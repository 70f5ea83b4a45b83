#include "schedule/parallel/trial.h"

enum { LARGEST_ROOT = 20000 };

/* What the sieve has found of a number so far. Primes come in rising order, as in the job. */
struct found {
    uint32_t product, divisor;
    uint64_t counts; /* those of struct pm_trial in one word, so that one add moves them all */
};

enum { STEPS_BIT = 32, FACTORS_BIT = 48, LANDINGS_BIT = 56 };

static const uint64_t one_step = UINT64_C(1) << STEPS_BIT;
static const uint64_t one_factor = (UINT64_C(1) << FACTORS_BIT) + (UINT64_C(1) << STEPS_BIT);

void pm_trial_sieve_init(struct pm_trial_sieve *sieve, uint32_t n)
{
    bool composite[LARGEST_ROOT] = { false };
    sieve->count = 0;
    for (uint32_t number = 2; number * number < n; number++) {
        if (composite[number])
            continue;
        sieve->primes[sieve->count++] = (uint16_t)number;
        for (uint32_t multiple = number * number; multiple < LARGEST_ROOT; multiple += number)
            composite[multiple] = true;
    }
}

/* The counts of moving the divisor up by `gap`. */
static inline uint64_t counts_of_gap(uint32_t gap)
{
    return gap / PM_TRIAL_LANES + gap % PM_TRIAL_LANES * one_step +
           ((uint64_t)(gap >= PM_TRIAL_LANES) << LANDINGS_BIT);
}

/* How far the first multiple of `step` is from `first`. */
static uint32_t offset_of(uint32_t first, uint32_t step)
{
    return step - 1 - (first - 1) % step;
}

static void sieve_prime(uint32_t prime, uint32_t first, uint32_t count, struct found *found)
{
    uint32_t offset = offset_of(first, prime);
    for (uint32_t at = offset; at < count; at += prime) {
        uint32_t gap = prime - found[at].divisor;
        found[at].counts +=
            one_factor + (prime < PM_TRIAL_LANES ? gap * one_step : counts_of_gap(gap));
        found[at].product *= prime;
        found[at].divisor = prime;
    }
    for (uint64_t power = (uint64_t)prime * prime; offset < count && power < first + count;
         power *= prime) {
        offset = offset_of(first, (uint32_t)power);
        for (uint32_t at = offset; at < count; at += (uint32_t)power) {
            found[at].counts += one_step;
            found[at].product *= prime;
        }
    }
}

void pm_trial_count(const struct pm_trial_sieve *sieve, uint32_t first, uint32_t count,
                    struct pm_trial *trials)
{
    struct found found[PM_TRIAL_BLOCK];
    for (uint32_t at = 0; at < count; at++) { /* the prime 2 is in the lowest bits */
        unsigned twos = first + at > 2 ? (unsigned)__builtin_ctz(first + at) : 0;
        found[at] = (struct found){ 1U << twos, 2,
                                    twos * one_step + ((uint64_t)(twos > 0) << FACTORS_BIT) };
    }
    for (unsigned index = 1; index < sieve->count; index++) {
        uint32_t prime = sieve->primes[index];
        if (prime * prime >= first + count)
            break;
        sieve_prime(prime, first, count, found);
    }
    for (uint32_t at = 0; at < count; at++) {
        uint32_t number = first + at, rest = number / found[at].product;
        /* The search stops below the number itself, so a prime is never divided. */
        uint64_t counts = found[at].counts + counts_of_gap(rest > 1 ? rest - found[at].divisor : 0);
        counts += rest > 1 && rest < number ? one_factor : 0;
        counts -= found[at].divisor == number && found[at].product > 1 ? one_factor : 0;
        trials[at] = (struct pm_trial){ (uint32_t)counts, (uint16_t)(counts >> STEPS_BIT),
                                        (uint8_t)(counts >> FACTORS_BIT),
                                        (uint8_t)(counts >> LANDINGS_BIT) };
    }
}

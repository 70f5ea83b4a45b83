/* How long lines last unused in a last cache that other programs or guests fill too. */
#include "native/measure/clock.h"

#include "native/probe/memory/steps.h"

#include <math.h>

enum { PAUSES = 7, PERIODS = 5 };

struct trial {
    const struct pm_moves *moves;
    char *memory; /* the lines that lie unused, and after them as many that the core works on */
    size_t bytes;
    double pause_s;
};

/* Lines that were used again and again are kept longer, so nothing warms them but the periods
 * themselves. Others' traffic comes in bursts, and a job meets them too, so all periods but the
 * first count, and not the luckiest. The core works on other lines meanwhile, as a job does, which
 * makes the unused ones the first to go. */
static bool read_after_pause(void *state, uint64_t calls, double *seconds, struct pm_error *error)
{
    (void)error;
    const struct trial *trial = state;
    *seconds = 0;
    for (uint64_t call = 0; call < calls; call++) {
        for (int period = 0; period < PERIODS; period++) {
            double start_s = pm_now_s(), until_s = start_s + trial->pause_s;
            while (start_s < until_s) {
                trial->moves->update(trial->memory + trial->bytes, trial->bytes);
                start_s = pm_now_s();
            }
            trial->moves->read(trial->memory, trial->bytes);
            *seconds += period > 0 ? (pm_now_s() - start_s) / (PERIODS - 1) : 0;
        }
    }
    return true;
}

bool pm_probe_retention(struct pm_memory_probe *run, double share, struct pm_error *error)
{
    struct pm_machine *machine = run->machine;
    unsigned last = machine->cache_count - 1;
    if (last < 2)
        return true;
    /* Both sets of lines together fill at most half of the cache. */
    const struct pm_cache *cache = &machine->caches[last];
    double quarter = 0.25 * cache->usable * (double)cache->size_bytes;
    size_t bytes = (size_t)fmin(pm_curve_plateau_bytes(machine, last), quarter) / PM_MOVE_BYTES *
                   PM_MOVE_BYTES;
    struct trial trials[PAUSES];
    struct pm_subject subjects[PAUSES];
    struct pm_curve lost = { .count = run->probe->quick ? PAUSES - 1 : PAUSES };
    for (size_t i = 0; i < lost.count; i++) {
        lost.sizes[i] = ldexp(0.25e-3, (int)i);
        trials[i] = (struct trial){ run->moves, run->memory, bytes, lost.sizes[i] };
        subjects[i] = (struct pm_subject){ .run = read_after_pause, .state = &trials[i] };
    }
    if (!pm_probe_time(run->probe, subjects, lost.count, share, 1e-6, error))
        return false;
    /* A short pass that misses throughout can be slower than a long stream from memory. */
    double hit_s = subjects[0].timing.seconds;
    double missed_s =
        fmax((double)bytes * run->memory_s_per_byte, subjects[lost.count - 1].timing.seconds);
    for (size_t i = 0; i < lost.count; i++)
        lost.times[i] = (subjects[i].timing.seconds - hit_s) / fmax(missed_s - hit_s, hit_s / 2);
    double half_s = pm_curve_half_way(&lost), most = lost.times[lost.count - 1];
    if (half_s == 0 && most > 0.2) /* along the model's curve, beyond the longest pause */
        half_s = lost.sizes[lost.count - 1] * cbrt((1 - most) / most);
    machine->caches[last].retention.number = pm_probe_round(half_s * 1e3) / 1e3;
    return true;
}

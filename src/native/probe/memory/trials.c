#include "native/probe/memory/trials.h"

#include <math.h>

static size_t repeat(const struct pm_move_trial *trial, char *memory, uint64_t calls)
{
    size_t moved_bytes = trial->bytes;
    for (uint64_t call = 0; call < calls; call++)
        if (trial->move)
            trial->move(memory, trial->bytes);
        else
            moved_bytes = trial->patterned(memory, trial->bytes, trial->pattern);
    return moved_bytes;
}

static void loop(void *state, uint64_t calls)
{
    struct pm_move_trial *trial = state;
#pragma omp parallel for num_threads(trial->threads) schedule(static, 1) if (trial->threads > 1)
    for (unsigned thread = 0; thread < trial->threads; thread++) {
        size_t moved_bytes = repeat(trial, trial->memory + thread * trial->spacing_bytes, calls);
        if (thread == 0)
            trial->moved_bytes = moved_bytes;
    }
}

/* Halves that lie a large power of two apart can take each other's place in a cache that tells its
 * ways by a hash of the address: Zen 3 then updates memory at a third of its rate. */
static size_t whole_moves(double bytes)
{
    size_t moves = (size_t)fmax(1, bytes / PM_MOVE_BYTES);
    return (moves - (moves >= 1 << 12 && moves % 8 == 0 ? 3 : 0)) * PM_MOVE_BYTES;
}

struct pm_move_trial *pm_trials_add(struct pm_trials *list, pm_move *move, double bytes,
                                    unsigned threads, double *s_per_byte)
{
    double all_bytes = (double)list->run->bytes;
    struct pm_move_trial *trial = &list->trials[list->count];
    *trial = (struct pm_move_trial){ .move = move,
                                     .memory = list->run->memory,
                                     .bytes = whole_moves(fmin(bytes, all_bytes) / threads),
                                     .spacing_bytes = whole_moves(all_bytes / threads),
                                     .threads = threads };
    trial->s_per_byte = s_per_byte;
    *s_per_byte = INFINITY;
    bool far = pm_is_far(list->run->machine, (double)trial->bytes);
    list->subjects[list->count++] = (struct pm_subject){
        .loop = loop, .state = trial, .threads = threads, .far = far, .brief = !far
    };
    return trial;
}

void pm_trials_add_pattern(struct pm_trials *list, pm_patterned_move *move, size_t pattern,
                           unsigned threads, double *s_per_byte)
{
    struct pm_move_trial *trial =
        pm_trials_add(list, nullptr, (double)list->run->bytes, threads, s_per_byte);
    trial->patterned = move;
    trial->pattern = pattern;
}

/* What follows the core's clock is timed in cycles, which a wandering clock does not change. */
bool pm_trials_time(struct pm_trials *list, double share, struct pm_error *error)
{
    if (!pm_probe_time(list->run->probe, list->subjects, list->count, share, 0, error))
        return false;
    double clock_hz = pm_turbo_clock_hz(list->run->machine, 1);
    for (size_t i = 0; i < list->count; i++) {
        const struct pm_move_trial *trial = &list->trials[i];
        const struct pm_subject *subject = &list->subjects[i];
        double seconds = subject->far ? subject->timing.seconds : subject->timing.cycles / clock_hz;
        double own = seconds / ((double)trial->moved_bytes * trial->threads),
               *all = trial->s_per_byte;
        *all = trial->weight > 0 ? (isinf(*all) ? 0 : *all) + trial->weight * own : fmin(*all, own);
    }
    return true;
}

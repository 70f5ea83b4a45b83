/* Which thread acts next: a tournament tree over one time for each thread. */
#pragma once

#include "base/arena.h"
#include "machine/machine.h"

#include <string.h>

/* A key is the bits of a time, which order as integers do, with the thread in the lowest bits. So
 * a match is one comparison, and a tie goes to the lower thread. */
struct pm_agenda {
    size_t leaves;
    uint64_t *keys;
};

static_assert((PM_MAX_THREADS & (PM_MAX_THREADS - 1)) == 0, "a thread number is masked out");

/* All threads start with nothing to do. Fails when memory runs out. */
static inline bool pm_agenda_init(struct pm_agenda *agenda, unsigned threads,
                                  struct pm_arena *arena)
{
    for (agenda->leaves = 1; agenda->leaves < threads;)
        agenda->leaves *= 2;
    agenda->keys = pm_arena_alloc(arena, 2 * agenda->leaves, sizeof *agenda->keys);
    if (agenda->keys)
        memset(agenda->keys, 0xff, 2 * agenda->leaves * sizeof *agenda->keys);
    return agenda->keys != nullptr;
}

static inline void pm_agenda_replay(struct pm_agenda *agenda, unsigned thread, uint64_t key)
{
    uint64_t *keys = agenda->keys;
    size_t node = agenda->leaves + thread;
    for (keys[node] = key; node > 1; keys[node /= 2] = key)
        key = keys[node ^ 1] < key ? keys[node ^ 1] : key;
}

/* `seconds` is not negative. */
static inline void pm_agenda_set(struct pm_agenda *agenda, unsigned thread, double seconds)
{
    uint64_t bits;
    memcpy(&bits, &seconds, sizeof bits);
    pm_agenda_replay(agenda, thread, (bits & ~(uint64_t)(PM_MAX_THREADS - 1)) | thread);
}

static inline void pm_agenda_remove(struct pm_agenda *agenda, unsigned thread)
{
    pm_agenda_replay(agenda, thread, UINT64_MAX);
}

/* The agenda must not be empty. */
static inline unsigned pm_agenda_first(const struct pm_agenda *agenda)
{
    return (unsigned)(agenda->keys[1] % PM_MAX_THREADS);
}

#include "cache/causes.h"

static void free_seen(void *witness)
{
    pm_map_free(&((struct pm_witness *)witness)->seen);
}

struct pm_witness *pm_witness_create(uint32_t lines, struct pm_arena *arena)
{
    struct pm_witness *witness = pm_arena_alloc(arena, 1, sizeof *witness);
    bool ok = witness && pm_arena_adopt(arena, witness, free_seen) &&
              pm_sets_init(&witness->ideal, 1, lines, PM_LRU, 0, arena);
    return ok ? witness : nullptr;
}

enum pm_cause pm_witness_see(struct pm_witness *witness, uint64_t line)
{
    struct pm_set *set = pm_set_at(&witness->ideal, 0);
    int64_t way = pm_set_find(&witness->ideal, PM_ANY_FORM, set, line);
    if (way != PM_NO_WAY) {
        pm_set_use(&witness->ideal, PM_ANY_FORM, set, (uint32_t)way);
        return PM_CONFLICT;
    }
    pm_set_insert(&witness->ideal, PM_ANY_FORM, set, (struct pm_held){ .line = line });

    uint64_t group = pm_map_get(&witness->seen, line / 64), bit = (uint64_t)1 << line % 64;
    if (group & bit)
        return PM_CAPACITY;
    if (pm_map_reserve(&witness->seen, witness->seen.count + 1))
        pm_map_put(&witness->seen, line / 64, group | bit);
    else
        witness->failed = true;
    return PM_COMPULSORY;
}

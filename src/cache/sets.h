/* The lines that one cache holds, for any geometry and replacement policy. */
#pragma once

#include "base/arena.h"
#include "cache/inline.h"
#include "cache/map.h"
#include "machine/machine.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

/* A way of a set. */
struct pm_slot {
    uint64_t line;
    uint32_t older, newer; /* ways; a ring, for LRU and FIFO */
    int64_t state;         /* the user's */
};

/* A line and its state. */
struct pm_held {
    uint64_t line;
    int64_t state;
};

#define PM_NO_LINE UINT64_MAX

/* A print is a hash of a way's line, or 0 if the way is free. A group of them is one vector. */
enum { PM_GROUP_WAYS = 8 };
typedef uint16_t pm_prints __attribute__((vector_size(2 * PM_GROUP_WAYS)));

/* In memory the prints are followed by the slots, and those by the bits of a pseudo-LRU tree. */
struct pm_set {
    uint32_t oldest, used;
    uint32_t first_free; /* no way below it is free */
    pm_prints prints[];
};

/* What a step is compiled for. PM_ANY_FORM is right for all sets, and their own form is quicker. */
enum pm_form { PM_ANY_FORM, PM_NARROW_LRU, PM_ONE_GROUP_LRU };

struct pm_sets {
    char *memory;
    size_t set_bytes, tree_offset;
    uint32_t ways, groups;
    enum pm_form form;
    enum pm_replacement replacement;
    uint64_t random;
    struct pm_tree_path {
        uint64_t keep, set;
    } *paths; /* what a use of each way does to a tree of one word */
    bool wide;
    struct pm_map index; /* replaces the search of prints in wide sets: line to way + 1 */
};

/* `sets` must stay in place until `arena` is freed. False when memory runs out. */
bool pm_sets_init(struct pm_sets *sets, uint64_t set_count, uint32_t ways,
                  enum pm_replacement replacement, uint64_t seed, struct pm_arena *arena);

static inline struct pm_set *pm_set_at(const struct pm_sets *sets, uint64_t index)
{
    return (struct pm_set *)(sets->memory + index * sets->set_bytes);
}

PM_INLINE uint32_t pm_set_groups(const struct pm_sets *sets, enum pm_form form)
{
    return form == PM_ONE_GROUP_LRU ? 1 : sets->groups;
}

PM_INLINE struct pm_slot *pm_set_slots(const struct pm_sets *sets, enum pm_form form,
                                       struct pm_set *set)
{
    return (struct pm_slot *)(set->prints + pm_set_groups(sets, form));
}

static inline bool pm_set_holds(const struct pm_set *set, uint32_t way)
{
    return set->prints[way / PM_GROUP_WAYS][way % PM_GROUP_WAYS] != 0;
}

PM_INLINE uint64_t pm_line_hash(uint64_t line)
{
    return line * 0x9e3779b97f4a7c15U;
}

PM_INLINE uint16_t pm_line_print(uint64_t line)
{
    return (uint16_t)(pm_line_hash(line) >> 48 | 1);
}

/* Bit 2 * i is set if way i of the group has this print. */
PM_INLINE uint32_t pm_prints_match(pm_prints prints, uint16_t print)
{
#if defined(__SSE2__)
    return (uint32_t)_mm_movemask_epi8((__m128i)(prints == print)) & 0x5555;
#else
    pm_prints bits =
        (pm_prints)(prints == print) & (pm_prints){ 1, 4, 16, 64, 256, 1024, 4096, 16384 };
    uint32_t matches = 0;
    for (unsigned way = 0; way < PM_GROUP_WAYS; way++)
        matches += bits[way];
    return matches;
#endif
}

enum { PM_NO_WAY = -1 };

/* The way that holds `line`, or PM_NO_WAY. */
PM_INLINE int64_t pm_set_find(const struct pm_sets *sets, enum pm_form form, struct pm_set *set,
                              uint64_t line)
{
    if (form == PM_ANY_FORM && sets->wide)
        return (int64_t)pm_map_get(&sets->index, line) - 1;
    uint64_t matches = 0;
    for (uint32_t group = pm_set_groups(sets, form); group-- > 0;)
        matches =
            matches << 2 * PM_GROUP_WAYS | pm_prints_match(set->prints[group], pm_line_print(line));
    for (; matches; matches &= matches - 1) {
        uint32_t way = (uint32_t)__builtin_ctzll(matches) / 2;
        if (PM_USUALLY(pm_set_slots(sets, form, set)[way].line == line))
            return way;
    }
    return PM_NO_WAY;
}

PM_INLINE void pm_ring_leave(struct pm_slot *slots, uint32_t way)
{
    uint32_t older = slots[way].older, newer = slots[way].newer;
    slots[older].newer = newer;
    slots[newer].older = older;
}

/* The ring closes between the newest and the oldest, which is where a way joins it. */
PM_INLINE void pm_ring_join(const struct pm_set *set, struct pm_slot *slots, uint32_t way)
{
    uint32_t oldest = set->oldest, newest = slots[oldest].older;
    slots[way].older = newest;
    slots[way].newer = oldest;
    slots[newest].newer = slots[oldest].older = way;
}

/* Makes the oldest way the newest, and returns it. */
PM_INLINE uint32_t pm_ring_turn(struct pm_set *set, const struct pm_slot *slots)
{
    uint32_t way = set->oldest;
    set->oldest = slots[way].newer;
    return way;
}

void pm_set_point_away(const struct pm_sets *sets, struct pm_set *set, uint32_t way);

/* Tells the replacement policy of a hit. */
PM_INLINE void pm_set_use(const struct pm_sets *sets, enum pm_form form, struct pm_set *set,
                          uint32_t way)
{
    struct pm_slot *slots = pm_set_slots(sets, form, set);
    if (form == PM_ANY_FORM && sets->replacement != PM_LRU) {
        if (sets->replacement == PM_PSEUDO_LRU)
            pm_set_point_away(sets, set, way);
    } else if (way == set->oldest) {
        pm_ring_turn(set, slots);
    } else if (slots[way].newer != set->oldest) {
        pm_ring_leave(slots, way);
        pm_ring_join(set, slots, way);
    }
}

/* Stores the whole group, since a load of it would have to wait for a store of a part. */
PM_INLINE void pm_set_print(enum pm_form form, struct pm_set *set, uint32_t way, uint16_t print)
{
    static const pm_prints lanes[PM_GROUP_WAYS] = {
        { 0xffff },
        { 0, 0xffff },
        { 0, 0, 0xffff },
        { 0, 0, 0, 0xffff },
        { 0, 0, 0, 0, 0xffff },
        { 0, 0, 0, 0, 0, 0xffff },
        { 0, 0, 0, 0, 0, 0, 0xffff },
        { 0, 0, 0, 0, 0, 0, 0, 0xffff },
    };
    pm_prints *group = &set->prints[form == PM_ONE_GROUP_LRU ? 0 : way / PM_GROUP_WAYS];
    *group ^= (*group ^ print) & lanes[way % PM_GROUP_WAYS];
}

/* The first free way, whose line is then PM_NO_LINE, or else the victim's. */
uint32_t pm_set_make_room(struct pm_sets *sets, struct pm_set *set, uint64_t line);

/* Returns the line that had to leave, or PM_NO_LINE. */
PM_INLINE struct pm_held pm_set_insert(struct pm_sets *sets, enum pm_form form, struct pm_set *set,
                                       struct pm_held arriving)
{
    struct pm_slot *slots = pm_set_slots(sets, form, set);
    uint32_t way = 0;
    if (form != PM_ANY_FORM && PM_USUALLY(set->used == sets->ways))
        way = pm_ring_turn(set, slots);
    else
        way = pm_set_make_room(sets, set, arriving.line);
    struct pm_held victim = { slots[way].line, slots[way].state };
    slots[way].line = arriving.line;
    slots[way].state = arriving.state;
    pm_set_print(form, set, way, pm_line_print(arriving.line));
    return victim;
}

void pm_set_remove(struct pm_sets *sets, struct pm_set *set, uint32_t way);

/* Puts another line in a way that is in use, as if that way had been hit. */
void pm_set_replace(struct pm_sets *sets, struct pm_set *set, uint32_t way,
                    struct pm_held arriving);

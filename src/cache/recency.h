/* An LRU set as an array of entries, the most recently used first. An entry is a tag above
 * PM_ENTRY_USED, that bit, and a payload below it that comparisons leave out; 0 is a free way. */
#pragma once

#include "base/arena.h"
#include "cache/inline.h"

#include <stdint.h>

enum { PM_ENTRY_USED = 0x80, PM_ENTRY_PAYLOAD = PM_ENTRY_USED - 1, PM_ENTRY_LANES = 8 };
enum { PM_MOST_VECTOR_WAYS = 64 };

/* Zeroed, and aligned for vectors. nullptr when memory runs out. */
static inline uint64_t *pm_entries_create(size_t count, struct pm_arena *arena)
{
    uint64_t *memory = pm_arena_alloc(arena, count + PM_ENTRY_LANES, sizeof *memory);
    return memory ? memory + -((uintptr_t)memory / sizeof *memory) % PM_ENTRY_LANES : nullptr;
}

PM_INLINE uint64_t pm_entry_of(uint64_t tag, uint64_t payload)
{
    return tag << 8 | PM_ENTRY_USED | payload;
}

PM_INLINE uint64_t pm_entry_tag(uint64_t entry)
{
    return entry >> 8;
}

/* Moves the entry with the tag of `wanted` to the front, and adds the bits of `on_hit` to it. If
 * there is none, puts `wanted` there instead, and returns false with the entry that fell out. */
typedef bool pm_recency_use(uint64_t *set, unsigned ways, uint64_t wanted, uint64_t on_hit,
                            uint64_t *victim);

PM_INLINE bool pm_entry_matches(uint64_t entry, uint64_t wanted)
{
    return (entry ^ wanted) <= PM_ENTRY_PAYLOAD;
}

/* Quickest where most uses find a recent entry. */
PM_INLINE bool pm_use_by_way(uint64_t *set, unsigned ways, uint64_t wanted, uint64_t on_hit,
                             uint64_t *victim)
{
    uint64_t carried = set[0];
    if (pm_entry_matches(carried, wanted)) {
        set[0] = carried | on_hit;
        return true;
    }
#pragma GCC unroll 8
    for (unsigned way = 1; way < ways; way++) {
        uint64_t entry = set[way];
        set[way] = carried;
        if (pm_entry_matches(entry, wanted)) {
            set[0] = entry | on_hit;
            return true;
        }
        carried = entry;
    }
    set[0] = wanted;
    *victim = carried;
    return false;
}

#if defined(__x86_64__)
#include <immintrin.h>

#define PM_VECTOR_TARGET [[gnu::target("avx512f,avx512dq,bmi,bmi2")]]

static inline bool pm_vectors_usable(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

/* Eight ways at a time. `set` is aligned and padded to whole vectors, up to PM_MOST_VECTOR_WAYS. */
PM_VECTOR_TARGET static inline bool pm_use_by_vector(uint64_t *set, unsigned ways, uint64_t wanted,
                                                     uint64_t on_hit, uint64_t *victim)
{
    if (pm_entry_matches(set[0], wanted)) {
        if (PM_RARELY(on_hit))
            set[0] |= on_hit;
        return true;
    }
    __m512i *vectors = (__m512i *)set, before = _mm512_set1_epi64((long long)wanted);
    uint64_t found = 0;
    for (unsigned way = 0; way < ways; way += PM_ENTRY_LANES) {
        __m512i differences = _mm512_xor_epi64(vectors[way / PM_ENTRY_LANES], before);
        found |= (uint64_t)_mm512_testn_epi64_mask(differences, _mm512_set1_epi64(-PM_ENTRY_USED))
                 << way;
    }
    found = _bzhi_u64(found, ways);
    if (found) {
        before = _mm512_set1_epi64((long long)(set[__builtin_ctzll(found)] | on_hit));
        for (uint64_t moving = found ^ (found - 1); moving; moving >>= PM_ENTRY_LANES, vectors++) {
            __m512i entries = *vectors;
            *vectors = _mm512_mask_alignr_epi64(entries, (__mmask8)moving, entries, before, 7);
            before = entries;
        }
        return true;
    }
    *victim = set[ways - 1];
    for (unsigned way = 0; way < ways; way += PM_ENTRY_LANES, vectors++) {
        __m512i entries = *vectors;
        *vectors = _mm512_alignr_epi64(entries, before, 7);
        before = entries;
    }
    return false;
}
#else
#define PM_VECTOR_TARGET
#define pm_use_by_vector pm_use_by_way

static inline bool pm_vectors_usable(void)
{
    return false;
}
#endif

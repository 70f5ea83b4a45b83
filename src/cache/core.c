#include "cache/core.h"

#include "cache/recency.h"
#include "cache/words.h"

#include <limits.h>
#include <string.h>

struct tlb {
    uint64_t *entries; /* core after core */
    uint64_t set_count;
    unsigned ways;
};

enum { TYPES = 8, COUNT_BIT = 42, PENDING_ACCESSES = 1 << 21, ROUND = 256 };

struct tally {
    uint64_t accesses[PM_MAX_ARRAYS * TYPES], bytes[PM_MAX_ARRAYS * TYPES];
    /* The latest of both, in one word: accesses from COUNT_BIT up, and bytes below. */
    uint64_t pending[PM_MAX_ARRAYS * TYPES], pending_count;
    uint64_t further_lines[PM_MAX_ARRAYS * TYPES], further_pages; /* of accesses that cross */
    uint64_t tlb_misses[PM_MAX_TLBS][PM_MAX_ARRAYS];
};

struct pm_cores {
    const struct pm_cache_layout *layout;
    unsigned tlb_count, page_bits;
    struct tlb tlbs[PM_MAX_TLBS];
    bool often_missing; /* the first TLB was, in the last round */
    struct tally tally;
};

struct pm_cores *pm_cores_create(const struct pm_cache_layout *layout,
                                 const struct pm_machine *machine, struct pm_arena *arena)
{
    struct pm_cores *cores = pm_arena_alloc(arena, 1, sizeof *cores);
    if (!cores)
        return nullptr;
    cores->layout = layout;
    cores->page_bits = layout->mapped_bits;
    cores->tlb_count = layout->tlb_count;
    for (unsigned level = 0; level < cores->tlb_count; level++) {
        const struct pm_tlb *given = &machine->tlbs[layout->first_tlb + level];
        struct tlb *tlb = &cores->tlbs[level];
        tlb->ways = given->ways > 0 && given->ways < given->entries ? given->ways : given->entries;
        tlb->set_count = given->entries / tlb->ways;
        tlb->entries = pm_entries_create(layout->core_count * tlb->set_count * tlb->ways, arena);
        if (!tlb->entries)
            return nullptr;
    }
    return cores;
}

PM_INLINE bool holds_page(uint64_t *set, unsigned ways, uint64_t page)
{
    uint64_t victim = 0;
    return pm_use_by_way(set, ways, pm_entry_of(page, 0), 0, &victim);
}

/* Looks in the TLBs from `level` on, until one has the page. */
PM_INLINE void translate(struct pm_cores *cores, unsigned level, unsigned core, uint64_t page,
                         size_t array)
{
    for (; level < cores->tlb_count; level++) {
        const struct tlb *tlb = &cores->tlbs[level];
        uint64_t sets = tlb->set_count;
        uint64_t set = core * sets + ((sets & (sets - 1)) == 0 ? page & (sets - 1) : page % sets);
        if (holds_page(tlb->entries + set * tlb->ways, tlb->ways, page))
            return;
        cores->tally.tlb_misses[level][array]++;
    }
}

/* Any access, with as many lines and pages as it has. */
static void take_any(struct pm_cores *cores, unsigned core, const struct pm_access *access)
{
    if (access->type > PM_STREAMING_WRITE)
        return;
    uint64_t first = access->address, last = first + access->bytes - 1;
    unsigned line_bits = cores->layout->levels[0].line_bits, page_bits = cores->page_bits;
    size_t index = (size_t)access->array * TYPES + access->type;
    cores->tally.pending[index] += access->bytes + ((uint64_t)1 << COUNT_BIT);
    cores->tally.further_lines[index] += (last >> line_bits) - (first >> line_bits);
    cores->tally.further_pages += (last >> page_bits) - (first >> page_bits);
    for (uint64_t page = first >> page_bits; page <= last >> page_bits; page++)
        translate(cores, 0, core, page, access->array);
}

/* Reads and writes within one line and page, worked out in vectors. */
struct round {
    uint64_t counters[ROUND], increments[ROUND], sets[ROUND], entries[ROUND];
};

PM_INLINE bool decode_simple(const struct pm_cores *cores, const struct pm_access *accesses,
                             size_t count, struct round *round)
{
    uint64_t line_bits = cores->layout->levels[0].line_bits, page_bits = cores->page_bits;
    uint64_t unit_bits = line_bits < page_bits ? line_bits : page_bits, odd = 0;
    uint64_t set_mask = cores->tlbs[0].set_count - 1;
#pragma omp simd reduction(| : odd)
    for (size_t i = 0; i < count; i++) {
        uint64_t address = PM_MEMBER(accesses, i, address), type = PM_MEMBER(accesses, i, type);
        uint64_t bytes = PM_MEMBER(accesses, i, bytes);
        odd |= ((address + bytes - 1) ^ address) >> unit_bits | type >> 1;
        round->counters[i] = PM_MEMBER(accesses, i, array) * TYPES + type;
        round->increments[i] = bytes + ((uint64_t)1 << COUNT_BIT);
        round->sets[i] = address >> page_bits & set_mask;
        round->entries[i] = pm_entry_of(address >> page_bits, 0);
    }
    return odd == 0;
}

PM_INLINE void take_simple(struct pm_cores *cores, unsigned core, pm_recency_use *use,
                           unsigned ways, const struct round *round, size_t count)
{
    uint64_t *entries = cores->tlbs[0].entries + core * cores->tlbs[0].set_count * ways, victim = 0;
    size_t misses = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        cores->tally.pending[round->counters[i]] += round->increments[i];
        if (use(entries + round->sets[i] * ways, ways, round->entries[i], 0, &victim))
            continue;
        misses++;
        cores->tally.tlb_misses[0][round->counters[i] / TYPES]++;
        translate(cores, 1, core, pm_entry_tag(round->entries[i]), round->counters[i] / TYPES);
    }
    cores->often_missing = 2 * misses > count;
}

PM_INLINE void take(struct pm_cores *cores, pm_recency_use *use, struct pm_batch batch)
{
    unsigned core = cores->layout->seats[batch.thread].core, ways = cores->tlbs[0].ways;
    struct round round;
    if (!pm_is_power_of_two(cores->tlbs[0].set_count) ||
        !decode_simple(cores, batch.accesses, batch.count, &round))
        for (size_t i = 0; i < batch.count; i++)
            take_any(cores, core, &batch.accesses[i]);
    else if (ways == 4)
        take_simple(cores, core, pm_use_by_way, 4, &round, batch.count);
    else if (cores->often_missing && ways % PM_ENTRY_LANES == 0 && ways <= PM_MOST_VECTOR_WAYS)
        take_simple(cores, core, use, ways, &round, batch.count);
    else
        take_simple(cores, core, pm_use_by_way, ways, &round, batch.count);
}

PM_VECTOR_TARGET static void take_by_vector(struct pm_cores *cores, struct pm_batch batch)
{
    take(cores, pm_use_by_vector, batch);
}

static void settle(struct tally *tally)
{
    for (size_t index = 0; index < PM_COUNT(tally->pending); index++) {
        tally->accesses[index] += tally->pending[index] >> COUNT_BIT;
        tally->bytes[index] += tally->pending[index] & (((uint64_t)1 << COUNT_BIT) - 1);
        tally->pending[index] = 0;
    }
    tally->pending_count = 0;
}

void pm_cores_feed(struct pm_cores *cores, struct pm_batch batch)
{
    for (size_t left = batch.count; left > 0; left -= batch.count, batch.accesses += batch.count) {
        batch.count = left < ROUND ? left : ROUND;
        if (pm_vectors_usable())
            take_by_vector(cores, batch);
        else
            take(cores, pm_use_by_way, batch);
        cores->tally.pending_count += batch.count;
        if (cores->tally.pending_count >= PENDING_ACCESSES)
            settle(&cores->tally);
    }
}

unsigned pm_cores_ways(const struct pm_cores *cores)
{
    return cores->tlb_count > 0 ? cores->tlbs[0].ways : UINT_MAX;
}

void pm_cores_add_counts(const struct pm_cores *cores, const struct pm_repeats *repeats,
                         struct pm_counts *counts)
{
    struct tally settled = cores->tally, *tally = &settled;
    settle(tally);
    for (size_t array = 0; array < PM_MAX_ARRAYS; array++) {
        struct pm_level_counts *own =
            &counts->arrays[array].levels[cores->layout->levels[0].number];
        for (unsigned type = PM_READ; type <= PM_STREAMING_WRITE; type++) {
            size_t index = array * TYPES + type;
            if (type <= PM_WRITE) {
                tally->accesses[index] += repeats->counts[array][type].accesses;
                tally->bytes[index] += repeats->counts[array][type].bytes;
            }
            counts->accesses += tally->accesses[index];
            *(type == PM_READ ? &own->reads : &own->writes) +=
                tally->accesses[index] + tally->further_lines[index];
            *(type == PM_READ ? &own->read_bytes : &own->written_bytes) += tally->bytes[index];
        }
    }
    uint64_t lookups = counts->accesses + tally->further_pages;
    counts->tlb_count = cores->tlb_count;
    for (unsigned level = 0; level < cores->tlb_count; level++) {
        struct pm_tlb_counts *tlb = &counts->tlbs[level];
        *tlb = (struct pm_tlb_counts){ cores->layout->first_tlb + level, lookups, 0 };
        for (size_t array = 0; array < PM_MAX_ARRAYS; array++)
            tlb->misses += counts->arrays[array].tlb_misses[level] =
                tally->tlb_misses[level][array];
        lookups = tlb->misses;
    }
}

void pm_cores_restart(struct pm_cores *cores)
{
    memset(&cores->tally, 0, sizeof cores->tally);
}

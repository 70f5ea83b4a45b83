#include "cache/plain.h"

#include "cache/filter.h"

enum { NEAR_ENTRIES = 32768 };

struct pm_plain {
    const struct pm_cache_layout *layout;
    struct pm_filter *filters; /* by instance */
    struct pm_stage stages[PM_MAX_CACHES];
};

bool pm_plain_suits(const struct pm_cache_layout *layout)
{
    bool suits = layout->options.frames == PM_CONTIGUOUS_FRAMES && !layout->options.classify &&
                 !layout->options.memory;
    for (unsigned index = 0; index < layout->level_count; index++) {
        const struct pm_cache_level *level = &layout->levels[index];
        const struct pm_cache *cache = &level->cache;
        suits &= cache->replacement == PM_LRU && cache->inclusion == PM_NON_INCLUSIVE &&
                 cache->write == PM_WRITE_BACK && cache->write_allocate &&
                 cache->prefetch == PM_NO_PREFETCH && cache->ways <= PM_MOST_FILTER_WAYS &&
                 level->line_bits == layout->levels[0].line_bits &&

                 level->set_count * cache->line_bytes / 2 >= PM_ENTRY_USED;
    }
    return suits;
}

static bool make_filter(struct pm_plain *plain, unsigned index, struct pm_arena *arena)
{
    const struct pm_instance *instance = &plain->layout->instances[index];
    const struct pm_cache_level *level = &plain->layout->levels[instance->level];
    bool far = instance->level > 0 && level->set_count * level->cache.ways > NEAR_ENTRIES;
    uint64_t *entries =
        pm_entries_create(pm_filter_offset(level->cache.ways, far, level->set_count), arena);
    if (!entries)
        return false;
    plain->filters[index] = (struct pm_filter){
        .entries = entries,
        .set_count = level->set_count,
        .ways = level->cache.ways,
        .line_bits = level->line_bits,
        .far = far,
        .vectors = pm_vectors_usable(),
        .stage = &plain->stages[instance->level],
        .outer = instance->outer == PM_NO_INSTANCE ? nullptr : &plain->filters[instance->outer],
    };
    return true;
}

struct pm_plain *pm_plain_create(const struct pm_cache_layout *layout, struct pm_arena *arena)
{
    struct pm_plain *plain = pm_arena_alloc(arena, 1, sizeof *plain);
    struct pm_filter *filters = pm_arena_alloc(arena, layout->instance_count, sizeof *filters);
    if (!plain || !filters)
        return nullptr;
    plain->layout = layout;
    plain->filters = filters;
    for (unsigned level = 0; level <= layout->level_count; level++) {
        size_t length = ((size_t)PM_FILTER_ROUND << level) + PM_FILTER_LOOK_AHEAD;
        uint64_t *words = pm_entries_create(2 * length, arena);
        if (!words)
            return nullptr;
        if (level > 0)
            plain->stages[level - 1].out = (struct pm_requests){ words, words + length };
        if (level < layout->level_count)
            plain->stages[level].in = (struct pm_requests){ words, words + length };
    }
    for (unsigned index = 0; index < layout->instance_count; index++)
        if (!make_filter(plain, index, arena))
            return nullptr;
    return plain;
}

size_t pm_plain_feed(struct pm_plain *plain, struct pm_batch batch)
{
    return pm_filter_feed(&plain->filters[plain->layout->seats[batch.thread].instance], batch);
}

void pm_plain_hand_over(const struct pm_plain *plain, struct pm_hierarchy *hierarchy)
{
    for (unsigned instance = 0; instance < plain->layout->instance_count; instance++) {
        const struct pm_filter *filter = &plain->filters[instance];
        for (uint64_t set = 0; set < filter->set_count; set++)
            for (unsigned way = filter->ways; way-- > 0;) {
                uint64_t entry =
                    filter->entries[pm_filter_offset(filter->ways, filter->far, set) + way];
                if (entry != 0)
                    pm_hierarchy_preload(hierarchy, instance,
                                         pm_entry_tag(entry) * filter->set_count + set,
                                         (entry & PM_ENTRY_PAYLOAD) / 2, entry & PM_DIRTY);
            }
    }
}

void pm_plain_add_counts(const struct pm_plain *plain, struct pm_counts *counts)
{
    const struct pm_cache_layout *layout = plain->layout;
    for (unsigned index = 0; index < layout->level_count; index++) {
        const struct pm_stage *level = &plain->stages[index];
        unsigned number = layout->levels[index].number, line_bits = layout->levels[0].line_bits;
        unsigned beyond = index + 1 < layout->level_count ? layout->levels[index + 1].number
                                                          : layout->memory_number;
        for (size_t array = 0; array < PM_MAX_ARRAYS; array++) {
            struct pm_level_counts *own = &counts->arrays[array].levels[number];
            struct pm_level_counts *next = &counts->arrays[array].levels[beyond];
            const uint64_t *misses = &level->misses[2 * array];
            uint64_t fetches = misses[0] + (index == 0 ? misses[PM_DIRTY] : 0);
            uint64_t writebacks = level->writebacks[2 * array + PM_DIRTY];
            own->read_misses += misses[0];
            own->write_misses += misses[PM_DIRTY];
            own->writebacks += writebacks;
            next->reads += fetches;
            next->writes += writebacks;
            next->read_bytes += fetches << line_bits;
            next->written_bytes += writebacks << line_bits;
        }
    }
}

void pm_plain_restart(struct pm_plain *plain)
{
    for (struct pm_stage *stage = plain->stages; stage < plain->stages + PM_MAX_CACHES; stage++)
        *stage = (struct pm_stage){ .in = stage->in, .out = stage->out };
}

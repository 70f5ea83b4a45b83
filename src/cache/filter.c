/* Each level first works out the sets and tags of a whole round, in vectors, and then looks them
 * up one after another. The steps are inlined twice: with and without PM_VECTOR_TARGET. */
#include "cache/filter.h"

#include "cache/words.h"

enum { USUAL_WAYS = 8 };

PM_INLINE void put_request(const struct pm_filter *filter, size_t index, uint64_t line,
                           uint64_t payload)
{
    uint64_t sets = filter->set_count;
    uint64_t tag = pm_is_power_of_two(sets) ? line >> __builtin_ctzll(sets) : line / sets;
    filter->stage->in.sets[index] = line - tag * sets;
    filter->stage->in.entries[index] = pm_entry_of(tag, payload);
}

/* False unless each access is a read or a write within one line, and no division is needed. */
PM_INLINE bool decode_simple(const struct pm_filter *filter, const struct pm_access *accesses,
                             size_t count)
{
    struct pm_requests in = filter->stage->in;
    uint64_t line_bits = filter->line_bits, set_mask = filter->set_count - 1, odd = 0;
    uint64_t set_bits = (uint64_t)__builtin_ctzll(filter->set_count);
    if (filter->set_count & set_mask)
        return false;
#pragma omp simd reduction(| : odd)
    for (size_t i = 0; i < count; i++) {
        uint64_t address = PM_MEMBER(accesses, i, address), type = PM_MEMBER(accesses, i, type);
        uint64_t line = address >> line_bits, last = address + PM_MEMBER(accesses, i, bytes) - 1;
        odd |= (last >> line_bits ^ line) | type >> 1;
        in.sets[i] = line & set_mask;
        in.entries[i] = pm_entry_of(line >> set_bits, 2 * PM_MEMBER(accesses, i, array) + type);
    }
    return odd == 0;
}

/* Turns the requests that `inner` has made into sets and tags of the next level. */
PM_INLINE void translate(const struct pm_filter *inner, size_t count)
{
    const struct pm_filter *outer = inner->outer;
    struct pm_requests in = outer->stage->in;
    if (!pm_is_power_of_two(inner->set_count) || !pm_is_power_of_two(outer->set_count)) {
        for (size_t i = 0; i < count; i++)
            put_request(outer, i, pm_entry_tag(in.entries[i]) * inner->set_count + in.sets[i],
                        in.entries[i] & PM_ENTRY_PAYLOAD);
        return;
    }
    uint64_t inner_bits = (uint64_t)__builtin_ctzll(inner->set_count);
    uint64_t set_bits = (uint64_t)__builtin_ctzll(outer->set_count),
             set_mask = outer->set_count - 1;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        uint64_t line = pm_entry_tag(in.entries[i]) << inner_bits | in.sets[i];
        in.sets[i] = line & set_mask;
        in.entries[i] = pm_entry_of(line >> set_bits, in.entries[i] & PM_ENTRY_PAYLOAD);
    }
}

/* What a loop of look-ups is compiled for. */
struct shape {
    pm_recency_use *use;
    unsigned ways;
    bool nearest; /* the core's writes fetch their line; write-backs do not */
    bool far;
};

/* Returns the number of requests for the next level. */
PM_INLINE size_t look_up(const struct pm_filter *filter, struct shape shape, size_t count)
{
    struct pm_stage *stage = filter->stage;
    struct pm_requests in = stage->in, out = stage->out;
    uint64_t *entries = filter->entries;
    size_t made = 0;
    for (size_t i = 0; shape.far && i < PM_FILTER_LOOK_AHEAD && i < count; i++)
        __builtin_prefetch(entries + pm_filter_offset(shape.ways, true, in.sets[i]));
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        uint64_t set = in.sets[i], wanted = in.entries[i], victim = 0;
        if (shape.far)
            __builtin_prefetch(
                entries + pm_filter_offset(shape.ways, true, in.sets[i + PM_FILTER_LOOK_AHEAD]));
        if (shape.use(entries + pm_filter_offset(shape.ways, shape.far, set), shape.ways, wanted,
                      wanted & PM_DIRTY, &victim))
            continue;
        stage->misses[wanted & PM_ENTRY_PAYLOAD]++;
        if (PM_USUALLY(shape.nearest || !(wanted & PM_DIRTY))) {
            out.sets[made] = set;
            out.entries[made++] = wanted & ~(uint64_t)PM_DIRTY;
        }
        if (PM_RARELY(victim & PM_DIRTY)) {
            stage->writebacks[victim & PM_ENTRY_PAYLOAD]++;
            out.sets[made] = set;
            out.entries[made++] = victim;
        }
    }
    return made;
}

PM_INLINE size_t look_up_by(const struct pm_filter *filter, pm_recency_use *use, bool nearest,
                            size_t count)
{
    if (!nearest && filter->far)
        return look_up(filter, (struct shape){ use, filter->ways, false, true }, count);
    if (filter->ways == USUAL_WAYS)
        return look_up(filter, (struct shape){ use, USUAL_WAYS, nearest, false }, count);
    return look_up(filter, (struct shape){ use, filter->ways, nearest, false }, count);
}

/* Takes the `count` requests of the nearest level through all levels. */
PM_INLINE void play_round(struct pm_filter *filter, pm_recency_use *use, size_t count)
{
    size_t made = filter->often_missing ? look_up_by(filter, use, true, count)
                                        : look_up_by(filter, pm_use_by_way, true, count);
    filter->often_missing = 3 * made > count;
    for (; filter->outer && made > 0; filter = filter->outer) {
        translate(filter, made);
        made = look_up_by(filter->outer, use, false, made);
    }
}

/* Where the line-by-line decoding of accesses stands. */
struct cursor {
    const struct pm_access *access, *end;
    uint64_t lines_done; /* of `access` */
};

static size_t decode_any(const struct pm_filter *filter, struct cursor *at)
{
    size_t count = 0;
    while (count < PM_FILTER_ROUND && at->access < at->end && at->access->type <= PM_WRITE) {
        const struct pm_access *access = at->access;
        uint64_t line = (access->address >> filter->line_bits) + at->lines_done++;
        put_request(filter, count++, line, 2U * access->array + access->type);
        if (line == (access->address + access->bytes - 1) >> filter->line_bits)
            *at = (struct cursor){ access + 1, at->end, 0 };
    }
    return count;
}

PM_INLINE size_t feed(struct pm_filter *filter, pm_recency_use *use, struct pm_batch batch)
{
    struct cursor at = { batch.accesses, batch.accesses + batch.count, 0 };
    while (at.access < at.end && at.access->type <= PM_WRITE) {
        size_t left = (size_t)(at.end - at.access);
        size_t count = left < PM_FILTER_ROUND ? left : PM_FILTER_ROUND;
        if (at.lines_done == 0 && decode_simple(filter, at.access, count))
            at.access += count;
        else
            count = decode_any(filter, &at);
        for (size_t i = 0; i < count && i < (size_t)(at.end - at.access); i += 4)
            __builtin_prefetch(at.access + i); /* another core has written them */
        play_round(filter, use, count);
    }
    return (size_t)(at.access - batch.accesses);
}

PM_VECTOR_TARGET static size_t feed_by_vector(struct pm_filter *filter, struct pm_batch batch)
{
    return feed(filter, pm_use_by_vector, batch);
}

size_t pm_filter_feed(struct pm_filter *filter, struct pm_batch batch)
{
    return filter->vectors ? feed_by_vector(filter, batch) : feed(filter, pm_use_by_way, batch);
}

#include "cache/prefetch.h"

enum { CONFIRMED = 2, RUNNING };
enum { CENSUS_BITS = 11 };

bool pm_prefetcher_init(struct pm_prefetcher *prefetcher, const struct pm_cache *cache,
                        unsigned cores, struct pm_arena *arena)
{
    prefetcher->kind = cache->prefetch;
    prefetcher->distance = cache->prefetch_distance > 0 ? cache->prefetch_distance : 1;
    prefetcher->region_lines =
        (cache->prefetch_boundary_bytes + cache->line_bytes - 1) / cache->line_bytes;
    uint32_t streams = cores * (cache->prefetch_streams > 0 ? cache->prefetch_streams : 1);
    if (cache->prefetch != PM_STREAM_PREFETCH)
        return true;
    prefetcher->census = pm_arena_alloc(arena, 1 << CENSUS_BITS, sizeof *prefetcher->census);
    return prefetcher->census && pm_sets_init(&prefetcher->streams, 1, streams, PM_LRU, 0, arena);
}

/* The lines from `nearest` to `farthest` steps beyond `line`. */
static struct pm_line_run ahead(const struct pm_prefetcher *prefetcher, uint64_t line,
                                int direction, uint32_t nearest, uint32_t farthest)
{
    uint64_t room = pm_room_beyond(prefetcher, line, direction);
    if (room < farthest)
        farthest = (uint32_t)room;
    return (struct pm_line_run){ line + (uint64_t)((int64_t)direction * nearest), direction,
                                 farthest >= nearest ? farthest - nearest + 1 : 0 };
}

PM_INLINE uint32_t *census_of(const struct pm_prefetcher *prefetcher, uint64_t line)
{
    return &prefetcher->census[pm_line_hash(line) >> (64 - CENSUS_BITS)];
}

PM_INLINE int64_t find_stream(const struct pm_prefetcher *prefetcher, uint64_t line)
{
    const struct pm_sets *streams = &prefetcher->streams;
    if (*census_of(prefetcher, line) == 0)
        return PM_NO_WAY;
    return pm_set_find(streams, PM_ANY_FORM, pm_set_at(streams, 0), line);
}

PM_INLINE void start_stream(struct pm_prefetcher *prefetcher, enum pm_form form, uint64_t line)
{
    struct pm_sets *streams = &prefetcher->streams;
    struct pm_held dropped =
        pm_set_insert(streams, form, pm_set_at(streams, 0), (struct pm_held){ line, 0 });
    ++*census_of(prefetcher, line);
    if (dropped.line != PM_NO_LINE)
        --*census_of(prefetcher, dropped.line);
}

/* The stream in `way` steps on to `line`. */
static struct pm_line_run advance(struct pm_prefetcher *prefetcher, uint32_t way, uint64_t line,
                                  int direction)
{
    struct pm_sets *streams = &prefetcher->streams;
    struct pm_set *set = pm_set_at(streams, 0);
    const struct pm_slot *stream = &pm_set_slots(streams, PM_ANY_FORM, set)[way];
    int steps = 0; /* that this stream has taken in this direction, up to RUNNING */
    if (pm_room_beyond(prefetcher, line, -direction) > 0) {
        int before = direction * (int)stream->state;
        steps = before < 0 ? 1 : before + (before < RUNNING);
    }
    --*census_of(prefetcher, stream->line);
    ++*census_of(prefetcher, line);
    pm_set_replace(streams, set, way, (struct pm_held){ line, (int64_t)direction * steps });
    if (steps < CONFIRMED)
        return (struct pm_line_run){};
    return ahead(prefetcher, line, direction, steps == RUNNING ? prefetcher->distance : 1,
                 prefetcher->distance);
}

struct pm_line_run pm_prefetcher_follow(struct pm_prefetcher *prefetcher, uint64_t line)
{
    if (find_stream(prefetcher, line) != PM_NO_WAY)
        return (struct pm_line_run){};
    int64_t way = find_stream(prefetcher, line - 1);
    if (way != PM_NO_WAY)
        return advance(prefetcher, (uint32_t)way, line, 1);
    way = find_stream(prefetcher, line + 1);
    if (way != PM_NO_WAY)
        return advance(prefetcher, (uint32_t)way, line, -1);
    if (prefetcher->streams.form == PM_ANY_FORM)
        start_stream(prefetcher, PM_ANY_FORM, line);
    else
        start_stream(prefetcher, PM_NARROW_LRU, line);
    return (struct pm_line_run){};
}

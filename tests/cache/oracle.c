#include "cache/oracle.h"

#include "base/random.h"
#include "support/test.h"

#include <string.h>

enum { CORES = 4, MOST_SEEN = 8192 };
enum request { READ, WRITE, DIRTY_VICTIM, CLEAN_VICTIM };

struct way {
    bool valid, dirty, prefetched;
    uint64_t line, stamp;
    int direction, steps; /* of a prefetcher's stream */
};

struct cache {
    struct pm_cache rules;
    unsigned level, first_core, cores, sets, streams, seen_count;
    struct way *ways, *stream_table;
    uint64_t random, seen[MOST_SEEN]; /* every line so far, the last used first */
};

struct oracle {
    const struct pm_machine *machine;
    struct pm_counts counts;
    uint64_t clock;
    struct cache *caches[PM_MAX_LEVELS][CORES];
    struct way *tlbs[PM_MAX_TLBS][CORES];
};

static struct cache *make_cache(struct pm_cache rules, struct pm_simulator_options options)
{
    struct cache *cache = pm_arena_alloc(&test_arena, 1, sizeof *cache);
    unsigned lines = (unsigned)(rules.size_bytes / rules.line_bytes);
    if (options.textbook)
        rules = (struct pm_cache){ .ways = rules.ways,
                                   .line_bytes = rules.line_bytes,
                                   .write_allocate = true };
    cache->rules = rules;
    cache->rules.ways = rules.ways ? rules.ways : lines;
    cache->sets = lines / cache->rules.ways;
    cache->ways = pm_arena_alloc(&test_arena, lines, sizeof(struct way));
    cache->stream_table =
        pm_arena_alloc(&test_arena, CORES * rules.prefetch_streams + 1, sizeof(struct way));
    return cache;
}

struct oracle *oracle_create(const struct pm_machine *machine, struct pm_simulator_options options)
{
    struct oracle *oracle = pm_arena_alloc(&test_arena, 1, sizeof *oracle);
    oracle->machine = machine;
    for (unsigned level = 0; level < machine->cache_count; level++)
        for (unsigned core = 0; core < machine->cores; core++) {
            unsigned shared_by = machine->caches[level].shared_by;
            unsigned first = shared_by ? core - core % shared_by : 0;
            if (core == first)
                oracle->caches[level][core] = make_cache(machine->caches[level], options);
            struct cache *cache = oracle->caches[level][core] = oracle->caches[level][first];
            cache->level = level;
            cache->first_core = first;
            cache->cores++;
            cache->streams += cache->rules.prefetch_streams;
            cache->random = options.seed + level;
        }
    for (unsigned tlb = 0; tlb < machine->tlb_count; tlb++)
        for (unsigned core = 0; core < machine->cores; core++)
            oracle->tlbs[tlb][core] =
                pm_arena_alloc(&test_arena, machine->tlbs[tlb].entries, sizeof(struct way));
    return oracle;
}

static struct way *find(struct way *set, unsigned ways, uint64_t line)
{
    for (unsigned way = 0; way < ways; way++)
        if (set[way].valid && set[way].line == line)
            return &set[way];
    return nullptr;
}

static struct way *free_or_oldest(struct way *set, unsigned ways)
{
    struct way *oldest = set;
    for (unsigned way = 0; way < ways; way++) {
        if (!set[way].valid)
            return &set[way];
        if (set[way].stamp < oldest->stamp)
            oldest = &set[way];
    }
    return oldest;
}

/* Tree pseudo-LRU goes, at each split, to the half that does not hold the last use. */
static struct way *tree_victim(struct way *set, unsigned ways)
{
    if (ways == 1)
        return set;
    unsigned lower = (ways + 1) / 2, newest = 0;
    for (unsigned way = 1; way < ways; way++)
        if (set[way].stamp > set[newest].stamp)
            newest = way;
    return newest < lower ? tree_victim(set + lower, ways - lower) : tree_victim(set, lower);
}

static struct way *set_of(const struct cache *cache, uint64_t line)
{
    return cache->ways + line % cache->sets * cache->rules.ways;
}

static struct way *holder(const struct cache *cache, uint64_t line)
{
    return find(set_of(cache, line), cache->rules.ways, line);
}

static struct cache *beyond(const struct oracle *oracle, const struct cache *cache)
{
    return oracle->caches[cache->level + 1][cache->first_core];
}

static bool ask(struct oracle *oracle, unsigned level, unsigned core, enum request request,
                uint64_t address, uint64_t bytes);

static bool pass_line(struct oracle *oracle, const struct cache *cache, enum request request,
                      uint64_t line)
{
    oracle->counts.levels[cache->level].writebacks += request == DIRTY_VICTIM;
    return ask(oracle, cache->level + 1, cache->first_core, request, line * cache->rules.line_bytes,
               cache->rules.line_bytes);
}

static uint64_t recall(struct oracle *oracle, const struct cache *cache, uint64_t address,
                       uint64_t bytes)
{
    uint64_t total = 0;
    for (unsigned core = cache->first_core;
         cache->level > 0 && core < cache->first_core + cache->cores;
         core += oracle->caches[cache->level - 1][core]->cores) {
        struct cache *inner = oracle->caches[cache->level - 1][core];
        uint64_t within = recall(oracle, inner, address, bytes), own = 0;
        uint64_t size = inner->rules.line_bytes;
        for (uint64_t line = address / size; line <= (address + bytes - 1) / size; line++) {
            struct way *way = holder(inner, line);
            if (!way)
                continue;
            way->valid = false;
            own += way->dirty ? size : 0;
            oracle->counts.levels[inner->level].writebacks += way->dirty;
        }
        total += own > within ? own : within;
    }
    oracle->counts.levels[cache->level].written_bytes += total;
    return total;
}

static void install(struct oracle *oracle, struct cache *cache, struct way arriving)
{
    struct way *set = set_of(cache, arriving.line), *way = free_or_oldest(set, cache->rules.ways);
    if (way->valid && cache->rules.replacement == PM_RANDOM)
        way = set + pm_random_below(&cache->random, cache->rules.ways);
    else if (way->valid && cache->rules.replacement == PM_PSEUDO_LRU)
        way = tree_victim(set, cache->rules.ways);
    struct way victim = *way;
    *way = arriving;
    way->valid = true;
    way->stamp = ++oracle->clock;
    if (!victim.valid)
        return;
    uint64_t size = cache->rules.line_bytes;
    if (cache->rules.inclusion == PM_INCLUSIVE && recall(oracle, cache, victim.line * size, size))
        victim.dirty = true;
    if (victim.dirty)
        pass_line(oracle, cache, DIRTY_VICTIM, victim.line);
    else if (beyond(oracle, cache) && beyond(oracle, cache)->rules.inclusion == PM_VICTIM)
        pass_line(oracle, cache, CLEAN_VICTIM, victim.line);
}

static bool in_one_region(const struct cache *cache, uint64_t line, uint64_t other)
{
    uint64_t lines = cache->rules.prefetch_boundary_bytes / cache->rules.line_bytes;
    return lines == 0 || line / lines == other / lines;
}

static void fetch_early(struct oracle *oracle, struct cache *cache, uint64_t trigger, int steps)
{
    uint64_t line = trigger + (uint64_t)steps;
    if (!in_one_region(cache, trigger, line) || holder(cache, line))
        return;
    oracle->counts.levels[cache->level].prefetches++;
    bool dirty = pass_line(oracle, cache, READ, line);
    install(oracle, cache, (struct way){ .line = line, .dirty = dirty, .prefetched = true });
}

static void prefetch(struct oracle *oracle, struct cache *cache, uint64_t line)
{
    if (cache->rules.prefetch == PM_NEXT_LINE)
        fetch_early(oracle, cache, line, 1);
    if (cache->rules.prefetch != PM_STREAM_PREFETCH ||
        find(cache->stream_table, cache->streams, line))
        return;
    struct way *stream = find(cache->stream_table, cache->streams, line - 1);
    if (!stream)
        stream = find(cache->stream_table, cache->streams, line + 1);
    int direction =
        stream && in_one_region(cache, line, stream->line) ? (int)(line - stream->line) : 0;
    int distance = (int)cache->rules.prefetch_distance;
    int steps = direction != 0 && stream->direction == direction ? stream->steps + 1 : 1;
    if (!stream)
        stream = free_or_oldest(cache->stream_table, cache->streams);
    *stream = (struct way){ true, .line = line, .stamp = ++oracle->clock, .direction = direction,
                            .steps = steps };
    for (int step = steps == 2 ? 1 : distance; steps >= 2 && step <= distance; step++)
        fetch_early(oracle, cache, line, step * direction);
}

static void classify(struct oracle *oracle, struct cache *cache, uint64_t line, bool missed)
{
    unsigned depth = 0;
    while (depth < cache->seen_count && cache->seen[depth] != line)
        depth++;
    struct pm_miss_causes *causes = &oracle->counts.causes[cache->level];
    if (depth == cache->seen_count) {
        assert_true(++cache->seen_count <= MOST_SEEN);
        causes->compulsory += missed;
    } else if (depth >= cache->sets * cache->rules.ways) {
        causes->capacity += missed;
    } else {
        causes->conflict += missed;
    }
    memmove(cache->seen + 1, cache->seen, depth * sizeof line);
    cache->seen[0] = line;
}

static void count(struct oracle *oracle, unsigned level, enum request request, uint64_t bytes)
{
    struct pm_level_counts *counts = &oracle->counts.levels[level];
    counts->reads += request == READ;
    counts->writes += request == WRITE || request == DIRTY_VICTIM;
    *(request == READ ? &counts->read_bytes : &counts->written_bytes) += bytes;
}

static bool ask_line(struct oracle *oracle, struct cache *cache, enum request request,
                     uint64_t address, uint64_t bytes)
{
    const struct pm_cache *rules = &cache->rules;
    uint64_t line = address / rules->line_bytes;
    bool writes = request == WRITE || request == DIRTY_VICTIM, is_victim = request >= DIRTY_VICTIM;
    bool keeps = writes && rules->write == PM_WRITE_BACK, passes_on = writes && !keeps,
         dirty = false;
    struct way *way = holder(cache, line);
    bool triggers = !is_victim && (!way || way->prefetched);
    if (request != CLEAN_VICTIM)
        classify(oracle, cache, line, !way);
    oracle->counts.levels[cache->level].read_misses += !way && request == READ;
    oracle->counts.levels[cache->level].write_misses += !way && writes;
    if (way) {
        way->prefetched &= is_victim;
        way->dirty |= keeps;
        if (rules->replacement != PM_FIFO)
            way->stamp = ++oracle->clock;
        if (request == READ && rules->inclusion == PM_VICTIM &&
            cache->cores == oracle->caches[cache->level - 1][cache->first_core]->cores) {
            dirty = way->dirty;
            way->valid = false;
        }
    } else if (rules->inclusion == PM_VICTIM ? is_victim : !writes || rules->write_allocate) {
        bool whole = is_victim && bytes == rules->line_bytes;
        bool came_dirty = !whole && pass_line(oracle, cache, READ, line);
        install(oracle, cache, (struct way){ .line = line, .dirty = came_dirty || keeps });
    } else {
        passes_on = true;
    }
    if (passes_on)
        dirty = ask(oracle, cache->level + 1, cache->first_core, request, address, bytes);
    if (triggers)
        prefetch(oracle, cache, line);
    return dirty;
}

/* True if a victim cache gave up a dirty line. */
static bool ask(struct oracle *oracle, unsigned level, unsigned core, enum request request,
                uint64_t address, uint64_t bytes)
{
    struct cache *cache = oracle->caches[level][core];
    uint64_t room = cache ? cache->rules.line_bytes - address % cache->rules.line_bytes : bytes;
    uint64_t first = bytes < room ? bytes : room;
    count(oracle, level, request, first);
    bool dirty = cache && ask_line(oracle, cache, request, address, first);
    return (first < bytes && ask(oracle, level, core, request, address + first, bytes - first)) ||
           dirty;
}

static void maintain(struct oracle *oracle, struct cache *cache, struct pm_access access)
{
    uint64_t size = cache->rules.line_bytes;
    unsigned lines = cache->sets * cache->rules.ways;
    uint64_t count = access.bytes ? (access.address % size + access.bytes - 1) / size + 1 : lines;
    for (uint64_t i = 0; i < count; i++) {
        struct way *way = access.bytes ? holder(cache, access.address / size + i) : &cache->ways[i];
        if (!way || !way->valid)
            continue;
        bool writes_back = way->dirty && access.type != PM_INVALIDATE;
        way->dirty = false;
        way->valid = access.type == PM_COPY_BACK;
        if (writes_back)
            pass_line(oracle, cache, DIRTY_VICTIM, way->line);
    }
    if (access.type == PM_STREAMING_WRITE) {
        struct pm_level_counts *levels = oracle->counts.levels;
        levels[0].writes += cache->level == 0 ? count : 0;
        levels[0].written_bytes += cache->level == 0 ? access.bytes : 0;
        levels[cache->level + 1].written_bytes += access.bytes;
        levels[cache->level + 1].writes += !beyond(oracle, cache);
    }
}

static void translate(struct oracle *oracle, unsigned core, uint64_t page)
{
    for (unsigned level = 0; level < oracle->machine->tlb_count; level++) {
        const struct pm_tlb *tlb = &oracle->machine->tlbs[level];
        unsigned ways = tlb->ways ? tlb->ways : tlb->entries;
        struct way *set = oracle->tlbs[level][core] + page % (tlb->entries / ways) * ways;
        struct way *way = find(set, ways, page);
        oracle->counts.tlbs[level].accesses++;
        *(way ? way : free_or_oldest(set, ways)) =
            (struct way){ true, .line = page, .stamp = ++oracle->clock };
        if (way)
            return;
        oracle->counts.tlbs[level].misses++;
    }
}

void oracle_access(struct oracle *oracle, unsigned thread, struct pm_access access)
{
    unsigned core = thread / oracle->machine->threads;
    if (access.type <= PM_STREAMING_WRITE) {
        oracle->counts.accesses++;
        for (uint64_t page = access.address / 4096;
             page <= (access.address + access.bytes - 1) / 4096; page++)
            translate(oracle, core, page);
    }
    if (access.type <= PM_WRITE)
        ask(oracle, 0, core, access.type == PM_READ ? READ : WRITE, access.address, access.bytes);
    else
        for (struct cache *cache = oracle->caches[0][core]; cache; cache = beyond(oracle, cache))
            maintain(oracle, cache, access);
}

const struct pm_counts *oracle_counts(const struct oracle *oracle)
{
    return &oracle->counts;
}

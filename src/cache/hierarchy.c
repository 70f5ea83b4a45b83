#include "cache/node.h"

static void place_pages(struct pm_cache_node *node, const struct pm_cache_layout *layout)
{
    uint64_t way_bytes = node->set_count << node->line_bits;
    node->scattered = layout->options.frames == PM_RANDOM_FRAMES &&
                      layout->page_bits >= node->line_bits &&
                      ((uint64_t)1 << layout->page_bits) % way_bytes != 0;
    if (node->scattered)
        node->frame_bits = layout->page_bits - node->line_bits;
    else if (pm_is_power_of_two(node->set_count))
        node->set_mask = node->set_count - 1;
}

static bool equip(struct pm_hierarchy *hierarchy, unsigned index, struct pm_arena *arena)
{
    const struct pm_cache_layout *layout = hierarchy->layout;
    struct pm_cache_node *node = &hierarchy->nodes[index];
    const struct pm_cache_level *level = &layout->levels[layout->instances[index].level];
    node->hierarchy = hierarchy;
    node->level = level;
    node->rules = level->cache;
    node->line_bits = level->line_bits;
    node->set_count = level->set_count;
    node->counts = hierarchy->tally->levels[level->number];
    place_pages(node, layout);
    if (layout->options.classify) {
        node->witness = pm_witness_create((uint32_t)level->set_count * level->cache.ways, arena);
        if (!node->witness)
            return false;
    }
    return pm_sets_init(&node->sets, level->set_count, level->cache.ways, level->cache.replacement,
                        layout->options.seed + level->number, arena) &&
           pm_prefetcher_init(&node->prefetcher, &level->cache, node->cores, arena);
}

static void connect_nodes(struct pm_hierarchy *hierarchy)
{
    const struct pm_cache_layout *layout = hierarchy->layout;
    for (unsigned index = 0; index < layout->instance_count; index++) {
        struct pm_cache_node *node = &hierarchy->nodes[index];
        if (layout->instances[index].outer == PM_NO_INSTANCE)
            continue;
        node->outer = &hierarchy->nodes[layout->instances[index].outer];
        node->sibling = node->outer->first_inner;
        node->outer->first_inner = node;
    }
    /* Cores are numbered in the order in which threads first use them. */
    for (unsigned thread = 0, cores = 0; thread < layout->thread_count; thread++) {
        if (layout->seats[thread].core < cores)
            continue;
        cores++;
        for (struct pm_cache_node *node = &hierarchy->nodes[layout->seats[thread].instance]; node;
             node = node->outer)
            node->cores++;
    }
}

struct pm_hierarchy *pm_hierarchy_create(const struct pm_cache_layout *layout,
                                         struct pm_tally *tally, struct pm_arena *arena)
{
    struct pm_hierarchy *hierarchy = pm_arena_alloc(arena, 1, sizeof *hierarchy);
    struct pm_cache_node *nodes = pm_arena_alloc(arena, layout->instance_count, sizeof *nodes);
    if (!hierarchy || !nodes)
        return nullptr;
    *hierarchy = (struct pm_hierarchy){ .layout = layout, .tally = tally, .nodes = nodes };
    connect_nodes(hierarchy);
    for (unsigned index = 0; index < layout->instance_count; index++)
        if (!equip(hierarchy, index, arena))
            return nullptr;
    for (unsigned index = 0; index < layout->instance_count; index++)
        pm_cache_choose_steps(&nodes[index]);
    return hierarchy;
}

void pm_hierarchy_preload(struct pm_hierarchy *hierarchy, unsigned instance, uint64_t line,
                          uint16_t array, bool dirty)
{
    struct pm_cache_node *node = &hierarchy->nodes[instance];
    pm_set_insert(&node->sets, PM_ANY_FORM, pm_cache_set(node, line),
                  (struct pm_held){ line, array | (dirty ? PM_LINE_DIRTY : 0) });
}

static void flush_memory(struct pm_hierarchy *hierarchy)
{
    struct pm_access_sink *sink = hierarchy->layout->options.memory;
    struct pm_batch batch = { hierarchy->pending, hierarchy->pending_count, 0 };
    if (batch.count > 0 && !hierarchy->failed)
        hierarchy->failed = !sink->consume(sink->context, batch, &hierarchy->error);
    hierarchy->pending_count = 0;
}

void pm_hierarchy_reach_memory(struct pm_hierarchy *hierarchy, struct pm_access request)
{
    hierarchy->pending[hierarchy->pending_count++] = request;
    if (hierarchy->pending_count == PM_MEMORY_BATCH)
        flush_memory(hierarchy);
}

/* A copy-back cleans a line, an invalidation drops it, and a streaming write does both. */
static void maintain_way(struct pm_cache_node *node, struct pm_set *set, uint32_t way,
                         unsigned type)
{
    struct pm_slot *slot = &pm_set_slots(&node->sets, PM_ANY_FORM, set)[way];
    struct pm_held held = { slot->line, slot->state };
    slot->state &= ~PM_LINE_DIRTY;
    if (type != PM_COPY_BACK)
        pm_set_remove(&node->sets, set, way);
    if (held.state & PM_LINE_DIRTY && type != PM_INVALIDATE)
        pm_cache_write_back(node, held);
}

static void maintain_all(struct pm_cache_node *node, unsigned type)
{
    for (uint64_t index = 0; index < node->set_count; index++) {
        struct pm_set *set = pm_set_at(&node->sets, index);
        for (uint32_t way = 0; set->used > 0 && way < node->sets.ways; way++)
            if (pm_set_holds(set, way))
                maintain_way(node, set, way, type);
    }
}

static void maintain_range(struct pm_cache_node *node, struct pm_access access)
{
    uint64_t last = (access.address + access.bytes - 1) >> node->line_bits;
    for (uint64_t line = access.address >> node->line_bits; line <= last; line++) {
        struct pm_set *set = pm_cache_set(node, line);
        int64_t way = pm_set_find(&node->sets, PM_ANY_FORM, set, line);
        if (way != PM_NO_WAY)
            maintain_way(node, set, (uint32_t)way, access.type);
    }
}

/* An access that is neither a read nor a write visits each level in turn. */
static void maintain(struct pm_cache_node *node, struct pm_access access)
{
    if (access.bytes > 0)
        maintain_range(node, access);
    else if (access.type != PM_STREAMING_WRITE)
        maintain_all(node, access.type);
    if (access.type == PM_STREAMING_WRITE && node->outer) {
        node->outer->counts[access.array].written_bytes += access.bytes;
    } else if (access.type == PM_STREAMING_WRITE) {
        pm_cache_send(node, access.address, access.bytes, PM_WRITE, access.array);
    }
    if (node->outer)
        maintain(node->outer, access);
}

bool pm_hierarchy_feed(struct pm_hierarchy *hierarchy, struct pm_batch batch,
                       struct pm_error *error)
{
    struct pm_cache_node *nearest =
        &hierarchy->nodes[hierarchy->layout->seats[batch.thread].instance];
    for (size_t done = 0; done < batch.count;) {
        done += pm_cache_feed(nearest, batch.accesses + done, batch.count - done);
        if (done < batch.count)
            maintain(nearest, batch.accesses[done++]);
    }
    flush_memory(hierarchy);
    if (hierarchy->failed) {
        *error = hierarchy->error;
        return false;
    }
    for (const struct pm_cache_node *node = nearest; node && node->witness; node = node->outer)
        if (node->witness->failed)
            return pm_fail_memory(error);
    return true;
}

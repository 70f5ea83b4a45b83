/* One instance of a cache in a hierarchy, and what it can be asked. */
#pragma once

#include "base/random.h"
#include "cache/causes.h"
#include "cache/hierarchy.h"
#include "cache/prefetch.h"

enum { PM_MEMORY_BATCH = 256 };

struct pm_hierarchy {
    const struct pm_cache_layout *layout;
    struct pm_tally *tally;
    struct pm_cache_node *nodes;
    bool failed; /* the sink for what reaches memory did, with `error` */
    struct pm_error error;
    size_t pending_count;
    struct pm_access pending[PM_MEMORY_BATCH];
};

struct pm_cache_node {
    /* Serves a request from the level before, as pm_cache_send says. */
    bool (*take)(struct pm_cache_node *node, uint64_t address, uint32_t bytes, unsigned type,
                 unsigned array);
    enum pm_form form; /* that its steps are compiled for */
    uint64_t misses;
    bool often_missing; /* the outermost cache was, in the last batch that began here */
    struct pm_sets sets;
    unsigned line_bits;
    uint64_t set_count, set_mask;   /* the mask is 0 unless it alone gives a line's set */
    unsigned frame_bits;            /* with random frames, log2 of the lines in a page */
    bool scattered;                 /* random frames decide the set */
    struct pm_level_counts *counts; /* by array */
    struct pm_cache_node *outer, *first_inner, *sibling;
    struct pm_witness *witness; /* nullptr unless misses are classified */
    struct pm_prefetcher prefetcher;
    const struct pm_cache_level *level;
    struct pm_cache rules;
    struct pm_hierarchy *hierarchy;
    unsigned cores;
};

PM_INLINE struct pm_set *pm_cache_set(const struct pm_cache_node *node, uint64_t line)
{
    if (PM_USUALLY(node->set_mask))
        return pm_set_at(&node->sets, line & node->set_mask);
    if (node->scattered) {
        uint64_t state = (line >> node->frame_bits) ^ node->hierarchy->layout->options.seed << 32;
        uint64_t frame = pm_random_next(&state) >> 32;
        line = frame << node->frame_bits | (line & (((uint64_t)1 << node->frame_bits) - 1));
    }
    return pm_set_at(&node->sets, line % node->set_count);
}

/* What passes between levels, beside PM_READ and PM_WRITE. */
enum {
    PM_EARLY_READ = PM_INVALIDATE + 1, /* for a prefetcher */
    PM_DIRTY_VICTIM,
    PM_CLEAN_VICTIM, /* only to a victim cache */
};

/* A line's state is its array and these. It is early from its prefetch to its first use. */
enum { PM_LINE_ARRAY = 0xffff, PM_LINE_DIRTY = 0x10000, PM_LINE_EARLY = 0x20000 };

/* Sets `take` and `form`, once all nodes are connected and equipped. */
void pm_cache_choose_steps(struct pm_cache_node *node);

/* Hands a request to the level beyond `node`. True if that gave up a dirty line to answer it. */
bool pm_cache_send(struct pm_cache_node *node, uint64_t address, uint32_t bytes, unsigned type,
                   unsigned array);

void pm_cache_write_back(struct pm_cache_node *node, struct pm_held held);

void pm_hierarchy_reach_memory(struct pm_hierarchy *hierarchy, struct pm_access request);

/* Reads and writes, up to the first access of another type. Returns how many those are. */
size_t pm_cache_feed(struct pm_cache_node *node, const struct pm_access *accesses, size_t count);

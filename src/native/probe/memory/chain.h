/* Loads of single words in an order that the probe chooses. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

constexpr int PM_HOPS = 64; /* loads in one call of these loops */

/* A ring of pointers. */
struct pm_chain {
    void *at;
    const char *memory; /* what to read before timing, so that the caches hold what they would */
    size_t bytes;
    uint64_t lap_calls; /* or how far to follow it first */
};

/* Links each line of `bytes` through its word `slot`, at random but a few pages at a time and few
 * lines of each: so neither TLB misses nor prefetchers count. */
struct pm_chain pm_chain_of_lines(char *memory, size_t bytes, size_t line_bytes, size_t slot);

/* Links one line of each of `count` pages at random. Chains with different `series`, of which
 * there are 64, use different lines. */
struct pm_chain pm_chain_of_pages(char *memory, size_t count, size_t page_bytes, size_t series);

/* A subject's `run`. */
bool pm_chain_run(void *state, uint64_t calls, double *seconds, struct pm_error *error);

/* Addresses that are computed: `step_bytes` apart, or at random if that is 0. */
struct pm_walk {
    const char *memory;
    size_t bytes; /* a power of two */
    size_t step_bytes;
    bool dependent; /* each load waits for the one before */
    uint64_t position;
};

void pm_walk_follow(void *state, uint64_t calls);

/* Independent loads, round and round `bytes`, which has room for at least 8 steps. The loop is so
 * short that it hides nothing. */
struct pm_stride_walk {
    const char *memory;
    size_t bytes, step_bytes, position;
};

void pm_stride_walk_follow(void *state, uint64_t calls);

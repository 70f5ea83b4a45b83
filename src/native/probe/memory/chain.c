#include "native/probe/memory/chain.h"

#include "base/random.h"
#include "native/measure/clock.h"

#include <unistd.h>

enum { WINDOW = 256, PASSES = 8, LINE_BYTES = 64, GROUP = 8 };

/* A random order of 0 to count - 1 that needs no table: steps of a full-period generator modulo
 * a power of two, each scrambled one to one, without those that are too large. */
struct order {
    size_t count, mask, state;
};

static struct order order_of(size_t count, uint64_t *seed)
{
    size_t mask = 3;
    while (mask < count - 1)
        mask = 2 * mask + 1;
    return (struct order){ count, mask, pm_random_next(seed) };
}

static size_t order_next(struct order *order)
{
    for (;;) {
        size_t index = order->state = (order->state * 0x5851f42d + 0x3779b1) & order->mask;
        index = (index ^ index >> 3) * 0x9e3779b1 & order->mask;
        index ^= index >> 4;
        if (index < order->count)
            return index;
    }
}

struct pm_chain pm_chain_of_lines(char *memory, size_t bytes, size_t line_bytes, size_t slot)
{
    void *first = nullptr, **last = &first;
    uint64_t seed = bytes;
    size_t count = bytes / line_bytes / PASSES;
    for (size_t pass = 0; pass < PASSES; pass++)
        for (size_t start = 0; start < count; start += WINDOW) {
            struct order order = order_of(count - start < WINDOW ? count - start : WINDOW, &seed);
            for (size_t i = 0; i < order.count; i++) {
                uint64_t group = start + order_next(&order), hash = group;
                size_t line = group * PASSES + (pm_random_next(&hash) + 3 * pass) % PASSES;
                last = *last = (void **)(memory + line * line_bytes) + slot;
            }
        }
    *last = first;
    return (struct pm_chain){ first, memory, bytes, 0 };
}

static size_t line_of_page(size_t page, size_t page_bytes, size_t series)
{
    /* Over all of a small page, so that the lines spread over all the sets of L1. */
    size_t small = (size_t)getpagesize(),
           lines = (page_bytes < small ? page_bytes : small) / LINE_BYTES;
    return page * page_bytes + (page + page / lines + series) % lines * LINE_BYTES;
}

struct pm_chain pm_chain_of_pages(char *memory, size_t count, size_t page_bytes, size_t series)
{
    void *first = nullptr, **last = &first;
    uint64_t seed = count;
    struct order order = order_of(count, &seed);
    /* Words 0 and 1 of a line belong to the chains of lines. */
    for (size_t i = 0; i < count; i++)
        last = *last = (void **)(memory + line_of_page(order_next(&order), page_bytes, series)) + 2;
    *last = first;
    return (struct pm_chain){ .at = first, .lap_calls = count / PM_HOPS + 1 };
}

static void follow(void *chain, uint64_t calls)
{
    void *at = ((struct pm_chain *)chain)->at;
    for (uint64_t call = 0; call < calls; call++)
#pragma GCC unroll 16
        for (int hop = 0; hop < PM_HOPS; hop++)
            at = *(void **)at;
    ((struct pm_chain *)chain)->at = at;
}

static uint64_t word_at(const char *at)
{
    return *(const volatile uint64_t *)at;
}

bool pm_chain_run(void *state, uint64_t calls, double *seconds, struct pm_error *error)
{
    (void)error;
    const struct pm_chain *chain = state;
    for (size_t at = 0; at < chain->bytes; at += LINE_BYTES)
        word_at(chain->memory + at);
    follow(state, chain->lap_calls);
    double start = pm_now_s();
    follow(state, calls);
    *seconds = pm_now_s() - start;
    return true;
}

void pm_walk_follow(void *state, uint64_t calls)
{
    struct pm_walk *walk = state;
    const char *memory = walk->memory;
    uint64_t position = walk->position, zero = 0, mask = (walk->bytes - 1) & -(size_t)LINE_BYTES;
    uint64_t factor = walk->step_bytes ? 1 : 6364136223846793005U;
    uint64_t step = walk->step_bytes ? walk->step_bytes << 24 : 1442695040888963407U, delay = 0;
    __asm__("" : "+r"(zero)); /* the compiler must not know it */
    if (walk->dependent)
        for (uint64_t hop = calls * PM_HOPS; hop > 0; hop--, position = position * factor + step)
            delay = word_at(memory + (position >> 24 & mask) + delay) & zero;
    else
        for (uint64_t hop = calls * PM_HOPS; hop > 0; hop--, position = position * factor + step)
            word_at(memory + (position >> 24 & mask));
    walk->position = position;
}

void pm_stride_walk_follow(void *state, uint64_t calls)
{
    struct pm_stride_walk *walk = state;
    size_t step = walk->step_bytes;
    const char *first = walk->memory, *last = first + walk->bytes - GROUP * step;
    const char *at = first + walk->position;
    for (uint64_t groups = calls * (PM_HOPS / GROUP); groups > 0; groups--) {
        if (at > last)
            at = first;
#pragma GCC unroll 8
        for (int hop = 0; hop < GROUP; hop++, at += step)
            word_at(at);
    }
    walk->position = (size_t)(at - first);
}

#include "base/arena.h"

#include <stdckdint.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 16384, FIRST_CAPACITY = 4 };

struct pm_arena_block {
    struct pm_arena_block *next;
    size_t used, size;
    alignas(max_align_t) unsigned char bytes[];
};

struct pm_arena_cleanup {
    struct pm_arena_cleanup *next;
    void *object;
    void (*release)(void *object);
};

/* Under AddressSanitizer each allocation gets its own block, so that overruns are seen. */
#ifdef __SANITIZE_ADDRESS__
static const size_t largest_shared = 0;
#else
static const size_t largest_shared = BLOCK_BYTES / 4;
#endif

static struct pm_arena_block *add_block(struct pm_arena_block **link, size_t size)
{
    struct pm_arena_block *block = calloc(1, sizeof *block + size);
    if (!block)
        return nullptr;
    block->size = size;
    block->next = *link;
    *link = block;
    return block;
}

void *pm_arena_alloc(struct pm_arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    if (ckd_mul(&bytes, count, size) || bytes > SIZE_MAX / 2)
        return nullptr;
    struct pm_arena_block *block = arena->blocks;
    if (bytes > largest_shared) {
        block = add_block(block ? &block->next : &arena->blocks, bytes);
    } else {
        bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
        if (!block || block->size - block->used < bytes)
            block = add_block(&arena->blocks, BLOCK_BYTES);
    }
    if (!block)
        return nullptr;
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

char *pm_arena_copy(struct pm_arena *arena, const char *text, size_t length)
{
    char *copy = pm_arena_alloc(arena, length + 1, 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

char *pm_arena_vformat(struct pm_arena *arena, const char *format, va_list arguments)
{
    char *text = nullptr;
    int length = vasprintf(&text, format, arguments);
    if (length < 0)
        return nullptr;
    char *copy = pm_arena_copy(arena, text, (size_t)length);
    free(text);
    return copy;
}

char *pm_arena_format(struct pm_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = pm_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *pm_arena_grow(struct pm_arena *arena, void *items, size_t count, size_t size)
{
    if (!items || count == 0)
        return pm_arena_alloc(arena, FIRST_CAPACITY, size);
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    void *larger = pm_arena_alloc(arena, 2 * count, size);
    return larger ? memcpy(larger, items, count * size) : nullptr;
}

bool pm_arena_adopt(struct pm_arena *arena, void *object, void (*release)(void *object))
{
    struct pm_arena_cleanup *cleanup = pm_arena_alloc(arena, 1, sizeof *cleanup);
    if (!cleanup) {
        release(object);
        return false;
    }
    *cleanup = (struct pm_arena_cleanup){ arena->cleanups, object, release };
    arena->cleanups = cleanup;
    return true;
}

void pm_arena_free(struct pm_arena *arena)
{
    for (struct pm_arena_cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        cleanup->release(cleanup->object);
    while (arena->blocks) {
        struct pm_arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->cleanups = nullptr;
}

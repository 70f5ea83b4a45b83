/* Memory that is freed all at once. `{}` is an empty arena; one thread uses it at a time. */
#pragma once

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>

struct pm_arena {
    struct pm_arena_block *blocks;
    struct pm_arena_cleanup *cleanups;
};

/* These return nullptr when memory runs out. Allocations are zeroed. */
void *pm_arena_alloc(struct pm_arena *arena, size_t count, size_t size);
char *pm_arena_copy(struct pm_arena *arena, const char *text, size_t length);
char *pm_arena_format(struct pm_arena *arena, const char *format, ...) PM_PRINTF(2, 3);
char *pm_arena_vformat(struct pm_arena *arena, const char *format, va_list arguments)
    PM_PRINTF(2, 0);

/* Returns an array that holds the `count` items of `items` and has room for one more. `items` is
 * nullptr or the result of the previous call, made with `count - 1`. */
void *pm_arena_grow(struct pm_arena *arena, void *items, size_t count, size_t size);

/* Calls `release(object)` when the arena is freed, or at once if it returns false. */
bool pm_arena_adopt(struct pm_arena *arena, void *object, void (*release)(void *object));

void pm_arena_free(struct pm_arena *arena);

/* What reading, analysing and transforming a nest have in common. All their memory is the arena's,
 * so a refusal, or a want of memory, simply jumps back to pm_builder_run. */
#pragma once

#include "loops/nest.h"

#include <setjmp.h>

struct pm_builder {
    struct pm_arena *arena;
    struct pm_error *error;
    struct pm_nest *nest;
    const char *doing;        /* if not nullptr, it starts every message */
    struct pm_solver *solver; /* made on first use */
    jmp_buf failed;
};

bool pm_builder_run(struct pm_builder *builder, void (*job)(struct pm_builder *, void *),
                    void *context);

/* The input is wrong, or outside the subset. */
[[noreturn]] void pm_refuse(struct pm_builder *builder, struct pm_place where, const char *format,
                            ...) PM_PRINTF(3, 4);

/* Jumps back; the error is filled in already. */
[[noreturn]] void pm_builder_fail(struct pm_builder *builder);

static inline void pm_builder_require(struct pm_builder *builder, bool succeeded)
{
    if (!succeeded)
        pm_builder_fail(builder);
}

/* As the arena's functions, but never nullptr. */
[[gnu::returns_nonnull]] void *pm_new(struct pm_builder *builder, size_t count, size_t size);
[[gnu::returns_nonnull]] void *pm_grow(struct pm_builder *builder, void *items, size_t count,
                                       size_t size);
[[gnu::returns_nonnull]] void *pm_clone(struct pm_builder *builder, const void *items, size_t count,
                                        size_t size);
[[gnu::returns_nonnull]] char *pm_format(struct pm_builder *builder, const char *format, ...)
    PM_PRINTF(2, 3);

/* These refuse a result beyond 2^62. */
int64_t pm_exact_sum(struct pm_builder *builder, int64_t a, int64_t b);
int64_t pm_exact_product(struct pm_builder *builder, int64_t a, int64_t b);

/* `divisor` is positive. */
static inline int64_t pm_floor_divide(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

/* The greatest; 0 if both are 0. */
static inline int64_t pm_common_divisor(int64_t a, int64_t b)
{
    return b ? pm_common_divisor(b, a % b) : a < 0 ? -a : a;
}

#include "loops/builder.h"

#include "loops/analysis/solver.h"

#include <stdarg.h>
#include <stdckdint.h>
#include <stdio.h>
#include <string.h>

static bool attempt(struct pm_builder *builder, void (*job)(struct pm_builder *, void *),
                    void *context)
{
    if (setjmp(builder->failed))
        return false;
    job(builder, context);
    return true;
}

bool pm_builder_run(struct pm_builder *builder, void (*job)(struct pm_builder *, void *),
                    void *context)
{
    bool done = attempt(builder, job, context);
    pm_solver_close(builder);
    return done;
}

void pm_refuse(struct pm_builder *builder, struct pm_place where, const char *format, ...)
{
    char reason[sizeof builder->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    pm_error_set(builder->error, PM_BAD_INPUT, where, "%.200s%s%s",
                 builder->doing ? builder->doing : "", builder->doing ? ": " : "", reason);
    pm_builder_fail(builder);
}

void pm_builder_fail(struct pm_builder *builder)
{
    longjmp(builder->failed, 1);
}

static void *need(struct pm_builder *builder, void *memory)
{
    if (!memory)
        pm_refuse(builder, PM_NOWHERE, "out of memory");
    return memory;
}

void *pm_new(struct pm_builder *builder, size_t count, size_t size)
{
    return need(builder, pm_arena_alloc(builder->arena, count, size));
}

void *pm_grow(struct pm_builder *builder, void *items, size_t count, size_t size)
{
    return need(builder, pm_arena_grow(builder->arena, items, count, size));
}

void *pm_clone(struct pm_builder *builder, const void *items, size_t count, size_t size)
{
    void *copy = pm_new(builder, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *pm_format(struct pm_builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = pm_arena_vformat(builder->arena, format, arguments);
    va_end(arguments);
    return need(builder, text);
}

static int64_t exact(struct pm_builder *builder, bool overflowed, int64_t result)
{
    if (overflowed || result > INT64_C(1) << 62 || result < -(INT64_C(1) << 62))
        pm_refuse(builder, PM_NOWHERE, "a size, bound or subscript is too large: beyond 2^62");
    return result;
}

int64_t pm_exact_sum(struct pm_builder *builder, int64_t a, int64_t b)
{
    int64_t sum;
    bool overflowed = ckd_add(&sum, a, b);
    return exact(builder, overflowed, sum);
}

int64_t pm_exact_product(struct pm_builder *builder, int64_t a, int64_t b)
{
    int64_t product;
    bool overflowed = ckd_mul(&product, a, b);
    return exact(builder, overflowed, product);
}

/* Where the variables of a nest lie. */
#include "loops/predict/outline.h"
#include "native/measure/buffer.h"
#include "native/nest/data.h"

#include <sys/mman.h>

struct mapping {
    void *start;
    size_t bytes;
};

static size_t rounded_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

static void start_with_scalars(struct pm_nest_data *data, const struct pm_nest *nest)
{
    *data = (struct pm_nest_data){ .nest = nest };
    for (size_t i = 0; i < nest->variable_count; i++)
        data->at[i] = &data->scalars[i];
}

double pm_nest_data_bytes(const struct pm_nest *nest)
{
    double bytes = 0;
    for (size_t i = 0; i < nest->variable_count; i++)
        bytes += (double)rounded_up((size_t)nest->variables[i].bytes, PM_ARRAY_ALIGNMENT);
    return bytes;
}

bool pm_nest_data_pack(struct pm_nest_data *data, const struct pm_nest *nest, uint64_t page_bytes,
                       struct pm_arena *arena, struct pm_error *error)
{
    start_with_scalars(data, nest);
    char *next = pm_buffer_alloc(arena, (size_t)pm_nest_data_bytes(nest) + 1, page_bytes, error);
    for (size_t i = 0; i < nest->variable_count && next; i++)
        if (nest->variables[i].rank > 0) {
            data->at[i] = next;
            next += rounded_up((size_t)nest->variables[i].bytes, PM_ARRAY_ALIGNMENT);
        }
    return next != nullptr;
}

static void unmap(void *object)
{
    const struct mapping *mapping = object;
    munmap(mapping->start, mapping->bytes);
}

bool pm_nest_data_fence(struct pm_nest_data *data, const struct pm_nest *nest, bool at_end,
                        struct pm_arena *arena, struct pm_error *error)
{
    start_with_scalars(data, nest);
    for (size_t i = 0; i < nest->variable_count; i++) {
        if (nest->variables[i].rank == 0)
            continue;
        size_t bytes = (size_t)nest->variables[i].bytes;
        size_t open = rounded_up(bytes + 1, pm_small_page_bytes());
        struct mapping *mapping = pm_arena_alloc(arena, 1, sizeof *mapping);
        if (!mapping)
            return pm_fail_memory(error);
        mapping->bytes = 3 * open;
        mapping->start =
            mmap(nullptr, mapping->bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapping->start == MAP_FAILED || !pm_arena_adopt(arena, mapping, unmap))
            return pm_fail_memory(error);
        char *start = (char *)mapping->start + open;
        if (mprotect(start, open, PROT_READ | PROT_WRITE) != 0)
            return pm_fail_memory(error);
        data->at[i] = at_end ? start + open - bytes : start;
        data->fence_bytes[i] = open;
    }
    return true;
}

const struct pm_variable *pm_nest_data_beside(const struct pm_nest_data *data, const void *address)
{
    for (size_t i = 0; data->nest && i < data->nest->variable_count; i++) {
        size_t fence = data->fence_bytes[i];
        uintptr_t from = (uintptr_t)data->at[i] - fence;
        if (fence > 0 &&
            (uintptr_t)address - from < 2 * fence + (size_t)data->nest->variables[i].bytes)
            return &data->nest->variables[i];
    }
    return nullptr;
}

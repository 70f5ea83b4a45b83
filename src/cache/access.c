#include "cache/access.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_ADDRESS = 0x10000000, USUAL_ALIGNMENT = 64 };

static uint16_t array_index(struct pm_access_sink *sink, const char *name)
{
    struct pm_label label = {};
    snprintf(label.text, sizeof label.text, "%s", name);
    for (unsigned index = 0; index < sink->array_count; index++)
        if (strcmp(sink->arrays[index].text, label.text) == 0)
            return (uint16_t)index;
    if (sink->array_count < PM_MAX_ARRAYS)
        sink->arrays[sink->array_count++] = label;
    else
        sink->arrays[PM_MAX_ARRAYS - 1] = (struct pm_label){ "others" };
    return (uint16_t)(sink->array_count - 1);
}

struct pm_array pm_access_aligned_array(struct pm_access_sink *sink, const char *name,
                                        uint64_t bytes, uint64_t alignment)
{
    uint64_t address = (FIRST_ADDRESS + sink->used_bytes + alignment - 1) / alignment * alignment;
    sink->used_bytes = address + bytes - FIRST_ADDRESS;
    return (struct pm_array){ address, array_index(sink, name) };
}

struct pm_array pm_access_array(struct pm_access_sink *sink, const char *name, uint64_t bytes)
{
    return pm_access_aligned_array(sink, name, bytes, USUAL_ALIGNMENT);
}

#include "schedule/parallel/parts.h"

#include "base/name.h"

#include <stddef.h>

/* The first of each part is its name. */
static const struct pm_part_unit units[] = {
    { "flops", PM_PART_FLOPS, 1 },
    { "flop", PM_PART_FLOPS, 1 },
    { "divides", PM_PART_DIVIDES, 1 },
    { "divide", PM_PART_DIVIDES, 1 },
    { "divisions", PM_PART_DIVIDES, 1 },
    { "bytes", PM_PART_BYTES, 1 },
    { "byte", PM_PART_BYTES, 1 },
    { "cycles", PM_PART_CYCLES, 1 },
    { "cycle", PM_PART_CYCLES, 1 },
    { "seconds", PM_PART_SECONDS, 1 },
    { "second", PM_PART_SECONDS, 1 },
    { "sec", PM_PART_SECONDS, 1 },
    { "s", PM_PART_SECONDS, 1 },
    { "ms", PM_PART_SECONDS, 1e-3 },
    { "milliseconds", PM_PART_SECONDS, 1e-3 },
    { "us", PM_PART_SECONDS, 1e-6 },
    { "\u00b5s", PM_PART_SECONDS, 1e-6 },
    { "\u03bcs", PM_PART_SECONDS, 1e-6 },
    { "microseconds", PM_PART_SECONDS, 1e-6 },
    { "ns", PM_PART_SECONDS, 1e-9 },
    { "nanoseconds", PM_PART_SECONDS, 1e-9 },
};

const struct pm_part_unit *pm_part_unit_find(const char *name)
{
    for (size_t index = 0; index < PM_COUNT(units); index++)
        if (pm_name_equal(name, units[index].name))
            return &units[index];
    return nullptr;
}

const char *pm_part_name(enum pm_part part)
{
    for (size_t index = 0; index < PM_COUNT(units); index++)
        if (units[index].part == part)
            return units[index].name;
    return "trial divisions";
}

/* The points of a sweep that a chart shows: all of them, or evenly spaced ones on a long axis. */
#pragma once

#include "study/sweep.h"

#include <jansson.h>

/* The machines are the first axis here, even if there is only one. */
struct pm_sample {
    const struct pm_sweep *sweep;
    unsigned axis_count, along; /* lines run along the longest numeric axis */
    uint64_t counts[PM_MAX_AXES + 1], strides[PM_MAX_AXES + 1];
    size_t slot_count;
    json_t **slots;
};

/* Refuses a sweep that no chart can show; `chart` is the name of the one asked for, or nullptr. */
bool pm_sample_plan(const struct pm_sweep *sweep, const char *chart, struct pm_arena *arena,
                    struct pm_sample *sample, struct pm_error *error);

/* The place for a point's document; nullptr if the chart leaves it out. Threads may fill places at
 * once. The arena frees what they hold. */
json_t **pm_sample_slot(const struct pm_sample *sample, uint64_t index);

json_t *pm_sample_point(const struct pm_point *point);

/* Adds `axes`, `along` and `points` to `document`. */
void pm_sample_describe(const struct pm_sample *sample, json_t *document);

/* Running a sweep into a stream. */
#pragma once

#include "report/format.h"
#include "report/sweep/sample.h"

struct pm_sweep_output {
    FILE *stream; /* nullptr if only the summary is wanted */
    enum pm_format format;
    bool front_only;                /* the rows of the Pareto front alone, cheapest first */
    const struct pm_sample *sample; /* filled for a chart; may be nullptr */
    struct pm_progress progress;
};

/* `summary` is a new document: that of report/sweep/summary.h, both parts, and the chart's. */
bool pm_sweep_write(const struct pm_sweep *sweep, const struct pm_sweep_output *output,
                    json_t **summary, struct pm_error *error);

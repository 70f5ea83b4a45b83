/* Predictions beside measurements, with a verdict on each. See docs/validate.md. */
#pragma once

#include "model/grid.h"
#include "native/measure/runner.h"

#include <jansson.h>

enum { PM_MAX_CASES = 10000 };

/* `{}` gives the defaults. */
struct pm_validation {
    struct pm_run_options run; /* a nullptr `isa` is chosen to suit the machine */
    double tolerance;          /* 0: 10%, and `mispredicted` does not fail */
    double min_efficiency;
    double case_seconds; /* time to spend on a case, on average; 0: what suits their number */
    bool reclock;        /* predict each case again, at the clock that ran beside it */
    struct pm_progress progress;
};

/* These give a new document whatever the verdicts are, and fail only if there is nothing to
 * judge. Its `cases` are in the order given. */

/* Times each scenario on this computer. They may be of different models, on one machine. */
bool pm_validate_list(const struct pm_scenario *scenarios, size_t count,
                      const struct pm_validation *validation, json_t **document,
                      struct pm_error *error);

/* The same for each point of a grid; a nullptr grid is the scenario alone. */
bool pm_validate_grid(const struct pm_scenario *scenario, const struct pm_grid *grid,
                      const struct pm_validation *validation, json_t **document,
                      struct pm_error *error);

/* Takes the cases and their times from a CSV file, and runs nothing. */
bool pm_validate_measured(const struct pm_scenario *scenario, const char *path,
                          const struct pm_validation *validation, json_t **document,
                          struct pm_error *error);

/* Fails, with the status and a summary, if a document's verdicts call for status 1 or 3. */
bool pm_validate_passed(const json_t *document, struct pm_error *error);

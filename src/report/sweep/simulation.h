/* A sweep of the cache simulator over geometries, on one reading of the accesses. */
#pragma once

#include "cache/simulator.h"
#include "report/sweep/sample.h"

/* Makes a new document, and fills `sample` unless that is nullptr. */
bool pm_json_geometries(const struct pm_sweep *sweep, struct pm_simulator_options options,
                        const struct pm_sample *sample, struct pm_progress progress,
                        json_t **document, struct pm_error *error);

void pm_geometries_print(FILE *stream, const json_t *document);

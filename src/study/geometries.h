/* The cache simulator at every point of a sweep, on one reading of the accesses. */
#pragma once

#include "cache/simulator.h"
#include "study/sweep.h"

/* Gets each point in order, with its counts; those are nullptr where it is impossible. */
typedef bool pm_geometry_reader(void *context, const struct pm_point *point,
                                const struct pm_counts *counts, struct pm_error *error);

/* Only the machine may vary. A model's accesses are those derived on the first machine as given. */
bool pm_sweep_simulate(const struct pm_sweep *sweep, struct pm_simulator_options options,
                       struct pm_progress progress, pm_geometry_reader *read, void *context,
                       struct pm_error *error);

/* A benchmark to take to a computer where this program does not build. */
#pragma once

#include "model/grid.h"

#include <stdio.h>

/* Writes a C program that times each point of `grid` and prints the CSV that `--measured` reads.
 * `library` is the BLAS that it loads unless told another; nullptr means the system's. */
bool pm_emit_driver(const struct pm_scenario *scenario, const struct pm_grid *grid,
                    const char *library, FILE *stream, struct pm_error *error);

/* The document of `simulate`, and its text. */
#pragma once

#include "cache/simulator.h"

#include <jansson.h>
#include <stdio.h>

/* `counts` came from a simulator made with these arguments. nullptr on failure. */
json_t *pm_json_simulation(const struct pm_machine *machine, const struct pm_workload *workload,
                           struct pm_simulator_options options, const struct pm_counts *counts,
                           struct pm_error *error);

void pm_text_simulation(FILE *stream, const json_t *document);

/* What the commands that time this computer share. */
#pragma once

#include "cli/command.h"
#include "native/probe/probe.h"

/* Has `run` make or update `probe`, whose `isa` is set, with progress and warnings on standard
 * error. */
bool pm_cli_probe(struct pm_arguments *arguments,
                  bool (*run)(struct pm_probe *probe, struct pm_error *error),
                  struct pm_probe *probe, struct pm_error *error);

/* Can -o and --plot be written? Better to know now than after a minute of measuring. */
bool pm_cli_check_outputs(const struct pm_arguments *arguments, struct pm_error *error);

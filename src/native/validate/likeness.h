/* Whether a machine file describes the computer that is to be timed. */
#pragma once

#include "machine/machine.h"
#include "native/isa/isa.h"

/* The instruction set that a machine names, if this CPU runs it; or nullptr. */
const struct pm_isa *pm_likeness_isa(const struct pm_machine *machine);

/* Refuses a `machine` that is plainly not `computer`, and says what to do instead. One that bears
 * the computer's title passes whatever its figures are, since users change those to ask what if. */
bool pm_likeness_check(const struct pm_machine *machine, const struct pm_machine *computer,
                       struct pm_error *error);

/* Predicting the library that is about to be timed. */
#pragma once

#include "model/scenario.h"

/* Turns code=auto into code=openblas, if `library` is OpenBLAS, runs its kernels for the machine's
 * vector unit, and the scenario is a DGEMM that agrees with them. A library that cannot be loaded
 * changes nothing: timing it will say why. */
void pm_library_recognise(const char *library, struct pm_scenario *scenario);

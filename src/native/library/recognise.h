/* Predicting the library that is about to be timed. */
#pragma once

#include "model/scenario.h"

/* Turns code=auto into the value for the kernels that `library` runs, if it is OpenBLAS and the
 * scenario is a DGEMM that agrees with them. A library that cannot be loaded changes nothing:
 * timing it will say why. */
void pm_library_recognise(const char *library, struct pm_scenario *scenario);

/* Fitting figures to the staircases, with the cost engine as the model of the probe's loops. */
#pragma once

#include "native/probe/memory/curve.h"

/* One core's time for each byte of a loop over `bytes`, as the machine's figures give it. */
double pm_fit_s_per_byte(const struct pm_machine *machine, double page_bytes, double bytes,
                         enum pm_curve_kind kind);

/* Sets `usable`, `spread`, `kept` and `dirty_weight` of cache `level`, so that the model's times
 * follow the curves from that level's plateau to the next. The machine has its rates. */
void pm_fit_cache(const struct pm_curve curves[PM_CURVES], double page_bytes, unsigned level,
                  struct pm_machine *machine);

/* Moves the rates and the capacity of the last cache, and one core's rates from memory, to where
 * new curves from that cache's plateau on have them. Bounds do not fall. */
void pm_fit_again(const struct pm_curve curves[PM_CURVES], double page_bytes,
                  struct pm_machine *machine);

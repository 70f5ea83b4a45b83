/* The plain roofline that the model is compared with. */
#pragma once

#include "follow.h"

/* The slower of the flops at the peak, and the compulsory bytes at the rate at which the same
 * threads load an array of that size. For a parallel loop it is the perfectly balanced time. */
bool roofline_seconds(const struct follower *machine, const struct pm_scenario *scenario,
                      double *seconds, struct pm_error *error);

/* Matching the names that users type. */
#pragma once

#include "base/quantity.h"

/* Equal but for ASCII letter case, surrounding spaces, and '-' or ' ' in place of '_'. */
bool pm_name_equal(const char *a, const char *b);

/* What follows `prefix` in `name`, matched in the same way; nullptr if it starts otherwise. */
const char *pm_name_after(const char *name, const char *prefix);

/* Start with `{ .typed = name }`, offer every known name, then print the hint. */
struct pm_nearest {
    const char *typed;
    struct pm_label best;
    unsigned distance;
};

void pm_nearest_offer(struct pm_nearest *nearest, const char *known);

/* "; did you mean 'x'?", or "" if no name came near. */
struct pm_label pm_nearest_hint(const struct pm_nearest *nearest);

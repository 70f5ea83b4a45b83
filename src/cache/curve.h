/* The miss ratio of a fully associative LRU cache of every size, in one pass: from the stack
 * distances of Mattson and others (IBM Systems Journal, 1970), found with Bennett and Kruskal's
 * tree (IBM Journal of Research and Development, 1975). Memory grows with the distinct lines. */
#pragma once

#include "cache/simulator.h"

/* nullptr when memory runs out. */
struct pm_curve *pm_curve_create(unsigned line_bits, struct pm_arena *arena);

bool pm_curve_feed(struct pm_curve *curve, struct pm_batch batch, struct pm_error *error);

/* Eight sizes for each doubling, up to the first at which only first uses miss. */
void pm_curve_add_counts(const struct pm_curve *curve, struct pm_counts *counts);
void pm_curve_restart(struct pm_curve *curve);

/* The quick way for caches that follow the textbook rules and have one size of line. No
 * level of those acts on the one before it, so each filters a whole batch for the next. */
#pragma once

#include "cache/hierarchy.h"

bool pm_plain_suits(const struct pm_cache_layout *layout);

/* Borrows `layout`. nullptr when memory runs out. */
struct pm_plain *pm_plain_create(const struct pm_cache_layout *layout, struct pm_arena *arena);

/* Stops at the first access that is neither a read nor a write, and returns how many it took. */
size_t pm_plain_feed(struct pm_plain *plain, struct pm_batch batch);

/* Gives an empty hierarchy the same lines in the same order, to go on from there. */
void pm_plain_hand_over(const struct pm_plain *plain, struct pm_hierarchy *hierarchy);

void pm_plain_add_counts(const struct pm_plain *plain, struct pm_counts *counts);
void pm_plain_restart(struct pm_plain *plain);

/* The variables of a nest in memory, with values made up for them. */
#pragma once

#include "loops/nest.h"

struct pm_nest_data {
    const struct pm_nest *nest;
    void *at[PM_MAX_VARIABLES];
    double scalars[PM_MAX_VARIABLES];     /* room for one of any type */
    size_t fence_bytes[PM_MAX_VARIABLES]; /* that fault on either side of an array; or 0 */
};

/* All the arrays together. */
double pm_nest_data_bytes(const struct pm_nest *nest);

/* Lays the arrays back to back, as the simulator does. They are not touched yet. */
bool pm_nest_data_pack(struct pm_nest_data *data, const struct pm_nest *nest, uint64_t page_bytes,
                       struct pm_arena *arena, struct pm_error *error);

/* Gives each array a mapping of its own, in which the byte before it faults or, with `at_end`,
 * the byte after it. */
bool pm_nest_data_fence(struct pm_nest_data *data, const struct pm_nest *nest, bool at_end,
                        struct pm_arena *arena, struct pm_error *error);

/* The fenced array that `address` lies beside, or nullptr. Safe in a signal handler. */
const struct pm_variable *pm_nest_data_beside(const struct pm_nest_data *data, const void *address);

/* Fills one of `parts` parts of each array; part 0 the scalars too. The values are always the same.
 */
void pm_nest_data_fill(const struct pm_nest_data *data, unsigned part, unsigned parts);

/* Whether repeated calls have driven a sample of the results to infinity or NaN. */
bool pm_nest_data_overflowed(const struct pm_nest_data *data);

/* Fails with PM_CHECK_FAILED and the first element that differs by more than rounding explains,
 * when `reordered_flops` in all may be done in another order. */
bool pm_nest_data_compare(const struct pm_nest_data *expected, const struct pm_nest_data *actual,
                          double reordered_flops, struct pm_error *error);

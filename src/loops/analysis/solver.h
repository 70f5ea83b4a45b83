/* Exact questions about the iterations of a nest, answered by isl. With `any_size` a size stands
 * for all integers, unless it multiplies; otherwise only one without a value does. */
#pragma once

#include "loops/builder.h"

/* Where the second iteration lies along a loop, as seen from the first. */
enum pm_sign { PM_ANYWHERE, PM_EARLIER, PM_SAME, PM_LATER, PM_NOT_EARLIER };

struct pm_reference {
    const struct pm_item *item;
    const struct pm_expr *expr; /* nullptr for a swap, which writes the whole array */
    unsigned variable;
    bool write;
    bool folds;        /* it is the running value of a reduction */
    int private_depth; /* of the innermost loop that has this scalar to itself; or -1 */
};

/* Which two iterations are meant. */
struct pm_direction {
    enum pm_sign signs[PM_MAX_DEPTH];
    int64_t reach; /* if not 0, they are less than this apart along the loop at `reach_depth` */
    unsigned reach_depth;
};

/* Two references to the same place. */
struct pm_dependence {
    struct pm_reference from, to;
    unsigned common; /* loops around both, or to be fused */
    struct pm_direction direction;
    bool any_size;
};

/* A change of an index, positive in its loop's direction. INT64_MIN and INT64_MAX mean no limit. */
struct pm_distance {
    int64_t least, most;
};

bool pm_solver_exists(struct pm_builder *builder, const struct pm_dependence *dependence);

/* Of a dependence that exists: one for each common loop. */
const struct pm_distance *pm_solver_distances(struct pm_builder *builder,
                                              const struct pm_dependence *dependence);

/* Is `low` <= `high`, at any size, whenever `item` is reached? */
bool pm_solver_proves(struct pm_builder *builder, const struct pm_item *item,
                      const struct pm_expr *low, const struct pm_expr *high);

/* After the nest has changed; and at the end. */
void pm_solver_forget(struct pm_builder *builder);
void pm_solver_close(struct pm_builder *builder);

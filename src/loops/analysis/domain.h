/* Expressions and iteration domains as isl's objects. The dimensions of a set are the nest's size
 * symbols and then indices. These functions never refuse: a failure gives nullptr, as in isl. */
#pragma once

#include "loops/nest.h"

#include <isl/aff.h>
#include <isl/set.h>

struct pm_frame {
    isl_ctx *context;
    const struct pm_nest *nest;
    const struct pm_item *item; /* where the expressions stand */
    unsigned first, total;      /* the dimension of its outermost index; all dimensions */
    bool any_size;
};

/* Each returns a new object. */
isl_aff *pm_frame_index(struct pm_frame frame, unsigned depth);
isl_aff *pm_frame_affine(struct pm_frame frame, const struct pm_expr *expr);
isl_pw_aff *pm_frame_value(struct pm_frame frame, const struct pm_expr *expr);

/* The iterations in which the item may run. A condition on data counts as true, and as false. */
isl_set *pm_frame_domain(struct pm_frame frame);

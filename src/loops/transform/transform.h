/* A transformation as the user writes it, such as `tile(i=64,j=T)`. */
#pragma once

#include "loops/builder.h"

struct pm_transform {
    const struct pm_transform_kind *kind;
    size_t loop_count, number_count;
    const char *labels[PM_MAX_DEPTH];
    struct pm_item *loops[PM_MAX_DEPTH]; /* found by pm_transform_apply */
    int64_t numbers[PM_MAX_DEPTH];
    const char
        *symbols[PM_MAX_DEPTH]; /* where not nullptr, the caller puts its value in `numbers` */
};

struct pm_transform pm_transform_parse(struct pm_builder *builder, const char *text);

/* Changes the builder's nest, or refuses: with PM_CHECK_FAILED if a dependence forbids it. */
void pm_transform_apply(struct pm_builder *builder, struct pm_transform *request);

/* Searching for dependences: two references to one place, of which at least one writes. */
#pragma once

#include "loops/analysis/solver.h"
#include "loops/item.h"

enum pm_dependence_kind { PM_FLOW, PM_ANTI, PM_OUTPUT };

/* An item and those after it up to `last`, with all that they hold. A nullptr `last` is the end. */
struct pm_span {
    const struct pm_item *first, *last;
};

struct pm_query {
    struct pm_span from, to;
    struct pm_direction direction;
    /* A scalar does not count if, at both ends, it is private to a loop this deep or deeper. */
    unsigned private_depth;
    bool fusing;                 /* the two spans are loops that count as one */
    const struct pm_item *keeps; /* a loop: nor does a scalar that each iteration overwrites */
};

/* For dependences that the loop carries. */
struct pm_query pm_query_carried(const struct pm_item *loop);

/* Calls `visit` for each pair of references that a quick test cannot rule out, flow first, until it
 * returns false. pm_solver_exists says whether the pair is a dependence. */
void pm_query_visit(struct pm_builder *builder, const struct pm_query *query,
                    bool (*visit)(struct pm_builder *, struct pm_dependence *, void *context),
                    void *context);

/* Finds a dependence that forbids a transformation. If there is one only at other sizes, or only of
 * a reduction that may be reordered, notes that in the nest instead. */
bool pm_query_find(struct pm_builder *builder, const struct pm_query *query,
                   struct pm_dependence *found);

/* Refuses with PM_CHECK_FAILED, and says that `what` would break the dependence. */
[[noreturn]] void pm_dependence_refuse(struct pm_builder *builder,
                                       const struct pm_dependence *dependence, const char *what);

/* Both of those in turn. */
void pm_query_forbid(struct pm_builder *builder, const struct pm_query *query, const char *what);

enum pm_dependence_kind pm_dependence_kind(const struct pm_dependence *dependence);
bool pm_dependence_is_reduction(const struct pm_dependence *dependence);

/* "flow", "anti" or "output". */
const char *pm_dependence_kind_name(const struct pm_dependence *dependence);

/* "a[i - 1]", or the array's name for a swap; and "S1", "if" or "swap". */
const char *pm_reference_text(struct pm_builder *builder, const struct pm_reference *reference);
const char *pm_item_name(struct pm_builder *builder, const struct pm_item *item);

/* A number where it is constant; otherwise "+", "0+", "-", "0-" or "*" for the signs it takes. */
const char *pm_distance_text(struct pm_builder *builder, struct pm_distance distance);

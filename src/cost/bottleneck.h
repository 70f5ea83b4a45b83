/* What limits a phase. It stays a code until it is printed. */
#pragma once

#include "machine/machine.h"

enum pm_limit {
    PM_LIMIT_FLOATING_POINT,
    PM_LIMIT_ISSUE,
    PM_LIMIT_CHAIN,
    PM_LIMIT_DIVIDER,
    PM_LIMIT_LOAD_STORE,
    PM_LIMIT_BANDWIDTH, /* of `level` */
    PM_LIMIT_LATENCY,   /* of `level` */
    PM_LIMIT_TLB,
    PM_LIMIT_INTERCONNECT,
    PM_LIMIT_SYNCHRONISATION,
    PM_LIMIT_IMBALANCE,
    PM_LIMIT_DISPATCH,
    PM_LIMIT_TRANSFER,
    PM_LIMIT_OVERHEAD,
};

struct pm_bottleneck {
    enum pm_limit limit;
    unsigned level;
};

static inline bool pm_limit_has_level(enum pm_limit limit)
{
    return limit == PM_LIMIT_BANDWIDTH || limit == PM_LIMIT_LATENCY;
}

static inline bool pm_bottleneck_same(struct pm_bottleneck a, struct pm_bottleneck b)
{
    return a.limit == b.limit && (!pm_limit_has_level(a.limit) || a.level == b.level);
}

/* Such as "floating point" or "L2 bandwidth". */
struct pm_label pm_bottleneck_name(const struct pm_machine *machine, struct pm_bottleneck which);

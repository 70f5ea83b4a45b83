#include "cost/bottleneck.h"

#include <string.h>

static const char *const names[] = {
    [PM_LIMIT_FLOATING_POINT] = "floating point",
    [PM_LIMIT_ISSUE] = "instruction issue",
    [PM_LIMIT_CHAIN] = "dependent chain",
    [PM_LIMIT_DIVIDER] = "divider",
    [PM_LIMIT_LOAD_STORE] = "load and store ports",
    [PM_LIMIT_BANDWIDTH] = " bandwidth",
    [PM_LIMIT_LATENCY] = " latency",
    [PM_LIMIT_TLB] = "TLB misses",
    [PM_LIMIT_INTERCONNECT] = "interconnect",
    [PM_LIMIT_SYNCHRONISATION] = "synchronisation",
    [PM_LIMIT_IMBALANCE] = "load imbalance",
    [PM_LIMIT_DISPATCH] = "dispatch",
    [PM_LIMIT_TRANSFER] = "offload transfer",
    [PM_LIMIT_OVERHEAD] = "call overhead",
};

struct pm_label pm_bottleneck_name(const struct pm_machine *machine, struct pm_bottleneck which)
{
    struct pm_label label;

    char *end = stpcpy(label.text,
                       pm_limit_has_level(which.limit) ? pm_level_name(machine, which.level) : "");
    stpcpy(end, names[which.limit]);
    return label;
}

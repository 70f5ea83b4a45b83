#include "workload/workload.h"

const char *const pm_affinity_names[] = { "balanced", "compact|close", "scatter|spread", nullptr };
const char *const pm_cache_state_names[] = { "warm", "cold", nullptr };
const char *const pm_numa_names[] = { "first-touch", "one-node", "interleave|interleaved",
                                      nullptr };

/* The instances of a machine's caches that a team uses, and the rules that they follow. */
#pragma once

#include "cache/simulator.h"
#include "cost/team.h"

struct pm_cache_level {
    struct pm_cache cache; /* as simulated: `ways` is not 0, and the options are applied */
    unsigned number;       /* index in the machine's `caches` */
    unsigned line_bits;
    uint64_t set_count;
};

enum { PM_NO_INSTANCE = -1 };

struct pm_instance {
    unsigned level;
    int outer; /* the instance that serves it; PM_NO_INSTANCE for memory */
};

struct pm_cache_layout {
    struct pm_simulator_options options;
    unsigned page_bits, mapped_bits; /* log2 of contiguous bytes, and of those in a TLB entry */
    unsigned first_tlb, tlb_count;   /* of the machine's */
    unsigned memory_number;          /* the machine's `cache_count` */
    unsigned level_count;            /* without those that the data bypasses */
    struct pm_cache_level levels[PM_MAX_CACHES];
    unsigned instance_count, core_count, thread_count;
    struct pm_instance *instances;
    struct pm_seat {
        unsigned core, instance; /* cores in use are numbered from 0; the nearest instance */
    } *seats;                    /* by thread */
};

bool pm_cache_layout_init(struct pm_cache_layout *layout, const struct pm_machine *machine,
                          const struct pm_workload *workload, struct pm_simulator_options options,
                          struct pm_arena *arena, struct pm_error *error);

/* The team of a workload; `threads=auto`, as in a trace, is one thread. */
bool pm_cache_team(const struct pm_machine *machine, const struct pm_workload *workload,
                   struct pm_team *team, struct pm_error *error);

/* A machine's caches and TLBs, access by access. docs/simulate.md states the counting rules. */
#pragma once

#include "cache/access.h"
#include "machine/machine.h"
#include "workload/prediction.h"

enum pm_frames { PM_CONTIGUOUS_FRAMES, PM_RANDOM_FRAMES }; /* where pages lie in physical memory */

/* `{}` gives the machine's own policies on contiguous memory. */
struct pm_simulator_options {
    bool textbook;    /* LRU, write-back, write-allocate, no inclusion and no prefetch */
    bool no_prefetch; /* the machine's policies but for that one */
    enum pm_frames frames;
    uint64_t seed;                 /* of random frames and random replacement */
    bool classify;                 /* count compulsory, capacity and conflict misses; slower */
    bool curve;                    /* find the miss ratio of every size of cache; slower */
    struct pm_access_sink *memory; /* takes what reaches memory; may be nullptr */
};

/* What one level saw, over all its instances. */
struct pm_level_counts {
    uint64_t reads, writes; /* a write-back from the level above is a write */
    uint64_t read_misses, write_misses;
    uint64_t writebacks;                /* dirty lines that left */
    uint64_t prefetches;                /* lines that its prefetcher brought in; not misses */
    uint64_t read_bytes, written_bytes; /* between it and the next level nearer the core */
    uint64_t early_bytes;               /* those of `read_bytes` that a prefetcher asked for */
};

struct pm_miss_causes {
    uint64_t compulsory, capacity, conflict;
};

struct pm_tlb_counts {
    unsigned tlb; /* index in the machine's `tlbs` */
    uint64_t accesses, misses;
};

struct pm_array_counts {
    struct pm_label name;
    struct pm_level_counts levels[PM_MAX_LEVELS];
    uint64_t tlb_misses[PM_MAX_TLBS]; /* in the order of `tlbs` below */
};

/* A fully associative LRU cache with the first level's lines, which all threads share. */
struct pm_curve_point {
    uint64_t size_bytes;
    double miss_ratio;
};
enum { PM_MAX_CURVE_POINTS = 256 };

struct pm_counts {
    uint64_t accesses;     /* data reads and writes, before any is split into lines */
    uint64_t instructions; /* fetches in a trace, which are not simulated */
    struct pm_level_counts levels[PM_MAX_LEVELS]; /* level `cache_count` is memory */
    struct pm_miss_causes causes[PM_MAX_CACHES];  /* with `classify` */
    unsigned tlb_count;                           /* those of the workload's page size */
    struct pm_tlb_counts tlbs[PM_MAX_TLBS];
    unsigned array_count; /* 0 for a trace */
    struct pm_array_counts arrays[PM_MAX_ARRAYS];
    unsigned curve_count; /* with `curve` */
    struct pm_curve_point curve[PM_MAX_CURVE_POINTS];
};

/* To compare with a prediction's `traffic[level].bytes`. */
static inline double pm_counts_traffic_bytes(const struct pm_counts *counts, unsigned level)
{
    return (double)(counts->levels[level].read_bytes + counts->levels[level].written_bytes);
}

/* The short way: one call of `workload`, which is a prediction's, on the host of `node`. With
 * cache=warm a model runs twice and the second pass is counted. */
bool pm_simulate(const struct pm_node *node, const struct pm_workload *workload,
                 struct pm_simulator_options options, struct pm_counts *counts,
                 struct pm_error *error);

/* The long way. A simulator starts cold, copies `machine`, and takes `threads`, `affinity` and
 * `pages` from `workload`. It returns nullptr on failure. */
struct pm_simulator *pm_simulator_create(const struct pm_machine *machine,
                                         const struct pm_workload *workload,
                                         struct pm_simulator_options options,
                                         struct pm_error *error);
void pm_simulator_free(struct pm_simulator *simulator);

/* Plays `workload` to all of `simulators`, after a pass to warm them as pm_simulate does. A trace
 * is read once. A kind's `addresses` runs on several threads at once, and must give each the same.
 */
bool pm_simulators_run(struct pm_simulator *const *simulators, size_t count,
                       const struct pm_node *node, const struct pm_workload *workload,
                       struct pm_progress progress, struct pm_error *error);

/* For accesses from elsewhere. */
bool pm_simulator_feed(struct pm_simulator *simulator, struct pm_batch batch,
                       struct pm_error *error);

/* Zeroes the counts and keeps what the caches hold. */
void pm_simulator_restart(struct pm_simulator *simulator);

void pm_simulator_counts(const struct pm_simulator *simulator, struct pm_counts *counts);

/* The time that the traffic and TLB misses of `counts` cost, as a prediction of one phase and the
 * one fact `prefetched_seconds`. `prediction` arrives as for a kind's `predict`. */
bool pm_counts_predict(const struct pm_machine *machine, const struct pm_counts *counts,
                       struct pm_prediction *prediction, struct pm_error *error);

/* Refuses a kind that has no `addresses`. */
bool pm_workload_has_addresses(const struct pm_workload *workload, struct pm_error *error);

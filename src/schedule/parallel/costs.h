/* The iterations of a parallel loop, counted in parts, whichever source they come from. */
#pragma once

#include "schedule/parallel/program.h"
#include "schedule/parallel/trial.h"

enum { PM_COST_BLOCK = PM_TRIAL_BLOCK };
#define PM_MAX_ITERATIONS 1e9

/* It is large: keep it in an arena. */
struct pm_costs {
    const struct pm_workload *workload;
    uint64_t count;
    unsigned parts;        /* the set in use */
    struct pm_parts worth; /* what one of each part adds to `work` */
    const char *work_name; /* such as "trial divisions" */
    struct pm_trial_sieve sieve;
    double block[PM_PARTS][PM_COST_BLOCK]; /* only the rows of `parts` are filled */
};

/* `workload` has its `n`, and outlives the result. nullptr on failure. */
struct pm_costs *pm_costs_open(const struct pm_workload *workload, struct pm_arena *arena,
                               struct pm_error *error);

/* Fills `block` for `count` iterations, at most PM_COST_BLOCK, from `first`. They count from 0. */
bool pm_costs_read(struct pm_costs *costs, uint64_t first, size_t count, struct pm_error *error);

/* Iteration `at` of the block. */
struct pm_parts pm_costs_at(const struct pm_costs *costs, size_t at);

/* One iteration, for a caller that asks for each in turn from 0. */
bool pm_costs_next(struct pm_costs *costs, uint64_t index, struct pm_parts *parts,
                   struct pm_error *error);

/* The total of one part from `first` up to `end`. */
bool pm_costs_total(struct pm_costs *costs, enum pm_part part, uint64_t first, uint64_t end,
                    double *total, struct pm_error *error);

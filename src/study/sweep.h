/* A study over a grid of settings on one machine or several. Its points are numbered: machine by
 * machine, and in the order of the grid on each. */
#pragma once

#include "base/progress.h"
#include "model/grid.h"
#include "model/term.h"

#include <stdio.h>

enum { PM_MAX_TIES = 8, PM_MAX_CONSTRAINTS = 8, PM_MAX_COLUMNS = 32 };

/* What a constraint, and the output, call the value of the cost formula. */
extern const char pm_cost_key[];

struct pm_texts {
    size_t count;
    const char *const *items;
};

struct pm_sweep_request {
    const struct pm_scenario *scenarios; /* the one model on each machine */
    size_t machine_count;
    struct pm_texts varied;      /* NAME=VALUES */
    struct pm_texts ties;        /* NAME=FORMULA: set at each point, after the varied names */
    struct pm_texts constraints; /* formulas that a point must make true */
    struct pm_texts columns;     /* further terms to show */
    const char *cost;            /* a formula, or nullptr */
    bool simulated;              /* its points go to the cache simulator, and are never predicted */
    uint64_t shard, shards;      /* from 0; `shards` is at least 1 */
};

struct pm_tie {
    const char *name;
    struct pm_knob knob;
    struct pm_rule rule;
    bool in_cycles;
};

/* The request's names, resolved on one machine. */
struct pm_sweep_part {
    struct pm_scenario scenario;
    struct pm_grid grid;
    struct pm_tie ties[PM_MAX_TIES];
    struct pm_rule constraints[PM_MAX_CONSTRAINTS], cost;
    struct pm_term columns[PM_MAX_COLUMNS];
};

struct pm_sweep {
    struct pm_sweep_request request;
    struct pm_sweep_part *parts;
    uint64_t first, end;  /* this shard's points */
    double point_seconds; /* how long one takes to predict, roughly */
};

/* Refuses a sweep that is too large to finish. `sweep` lives in `arena`. */
bool pm_sweep_plan(const struct pm_sweep_request *request, struct pm_arena *arena,
                   struct pm_sweep *sweep, struct pm_error *error);

/* Is it varied or tied? */
bool pm_sweep_moves(const struct pm_sweep *sweep, struct pm_knob knob);

struct pm_point {
    uint64_t index;
    const struct pm_sweep_part *part;
    struct pm_arena arena; /* `{}` at first; the caller frees it after the last point */
    struct pm_scenario scenario;
    enum { PM_POINT_GOOD, PM_POINT_EXCLUDED, PM_POINT_IMPOSSIBLE } state;
    struct pm_error error;           /* why, unless it is good */
    struct pm_prediction prediction; /* unless it is impossible */
    double cost;
};

/* Moves `point` to `index`: pm_sweep_place sets the scenario alone. */
bool pm_sweep_place(const struct pm_sweep *sweep, uint64_t index, struct pm_point *point);
void pm_sweep_predict(const struct pm_sweep *sweep, uint64_t index, struct pm_point *point);

/* What is left of a point once its row is written. */
struct pm_outcome {
    uint64_t index;
    bool good;
    double seconds, gflops, cost;
    struct pm_bottleneck bottleneck;
};

struct pm_sweep_reader {
    /* Called on several threads at once; what it writes reaches `stream` in the order of points. */
    void (*write)(void *context, const struct pm_point *point, FILE *row);
    /* Called in the order of points. False ends the sweep, for want of memory. */
    bool (*note)(void *context, struct pm_outcome outcome);
    void *context;
    FILE *stream; /* may be nullptr if nothing is written */
    struct pm_progress progress;
};

/* Stops early, and succeeds, if `stream` gets an error. */
bool pm_sweep_run(const struct pm_sweep *sweep, const struct pm_sweep_reader *reader,
                  struct pm_error *error);

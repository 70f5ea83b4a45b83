/* The answer. Every output is a view of this struct. Its strings are static, or live as long as
 * the workload or the `detail` arena. */
#pragma once

#include "base/arena.h"
#include "cost/bottleneck.h"
#include "workload/workload.h"

enum { PM_MAX_PHASES = 16, PM_MAX_FACTS = 24 };

struct pm_phase {
    const char *name;
    double seconds;      /* its share of the critical path */
    double busy_seconds; /* with what is overlapped */
    struct pm_bottleneck bottleneck;
    double flops, bytes; /* the useful work of the whole team, for a rate; either may be 0 */
};

/* Both directions between a level and the next nearer the core, for the whole team. */
struct pm_traffic {
    double bytes;
    double available_bytes_per_s; /* to the cores in use */
};

/* A figure of one kind of workload, such as `imbalance`: a top-level key of the JSON. */
struct pm_fact {
    const char *key; /* ends in its unit, if it has one: "_seconds", "_bytes", "_gflops" */
    const char *label;
    double number; /* in the unit of the key */
};

/* A piece of data and where it lives. */
struct pm_placement {
    const char *data;  /* "block of A" */
    const char *level; /* "registers", a cache's or a TLB's name, or "memory" */
    double bytes;      /* in one instance of the level, from all the threads that share it */
    const char *shape; /* "120 x 240"; may be nullptr */
};

/* A reason in words, printed under its topic. */
struct pm_note {
    const char *topic, *text;
};

struct pm_thread_load {
    bool on_coprocessor;
    unsigned core;
    double start_seconds, end_seconds, busy_seconds, work;
};

/* What only a reader needs. A failed allocation sets `failed`; the model table reports it. */
struct pm_detail {
    struct pm_arena *arena;
    bool failed;
    size_t placement_count, note_count, thread_count;
    struct pm_placement *placements;
    struct pm_note *notes;
    struct pm_thread_load *threads;
};

struct pm_prediction {
    struct pm_workload workload; /* as assumed: derived parameters are filled in */
    double seconds;              /* the sum of the phases */
    struct pm_bottleneck bottleneck;
    double ceiling_seconds;
    struct pm_bottleneck ceiling_bottleneck;
    double flops, peak_flops_per_s; /* 0 without floating point; the peak of the cores in use */
    unsigned phase_count, fact_count;
    struct pm_phase phases[PM_MAX_PHASES];
    struct pm_traffic traffic[PM_MAX_LEVELS]; /* by level; that of L1 is loads and stores */
    /* A nest's traffic is that of its source's order. It is timed on less by what vector code does
     * not move, or on more where scattered pages miss sooner. */
    double spared_bytes[PM_MAX_LEVELS];
    struct pm_fact facts[PM_MAX_FACTS];
    struct pm_detail *detail; /* nullptr when only the figures are wanted, as in a sweep */
};

static inline double pm_gflops(double flops, double seconds)
{
    return flops > 0 ? flops / seconds / 1e9 : 0;
}

/* Adds to `seconds` too, and makes what limits the most of them the prediction's bottleneck. A
 * `busy_seconds` of 0 means `seconds`. */
void pm_prediction_add_phase(struct pm_prediction *prediction, struct pm_phase phase);

void pm_prediction_add_fact(struct pm_prediction *prediction, const char *key, const char *label,
                            double number);

/* These do nothing without `detail`; test it first where their arguments cost time. */
void pm_prediction_place(struct pm_prediction *prediction, struct pm_placement placement);
void pm_prediction_note(struct pm_prediction *prediction, const char *topic, const char *format,
                        ...) PM_PRINTF(3, 4);
void pm_prediction_add_thread(struct pm_prediction *prediction, struct pm_thread_load load);

/* Text that lives as long as the detail; "" without one. */
const char *pm_prediction_text(struct pm_prediction *prediction, const char *format, ...)
    PM_PRINTF(2, 3);

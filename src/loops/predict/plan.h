/* One prediction of a nest in the making. docs/nest-model.md gives the model. */
#pragma once

#include "loops/predict/crowd.h"
#include "loops/predict/kernel.h"
#include "reuse/room.h"
#include "schedule/schedule.h"
#include "workload/kind.h"

enum {
    PM_NEST_RUNTIME = PM_FIRST_OWN,
    PM_NEST_SCHEDULE,
    PM_NEST_CHUNK,
    PM_NEST_MISPREDICTED,
    PM_NEST_PARAMETERS
};

/* The reuse of one array that one loop carries. Means are weighted by `bytes`. */
struct pm_layer {
    const struct pm_piece *loop;
    unsigned variable;
    double bytes;                   /* reused in the whole call */
    double gap_bytes, kept_bytes;   /* between two uses: of all arrays, and of this one */
    double crossing[PM_MAX_LEVELS]; /* as in reuse/room.h */
    bool crowded;                   /* it is lost to conflicts among sets, not to capacity */
};

struct pm_plan {
    const struct pm_workload *workload;
    struct pm_arena *arena;
    struct pm_nest nest;
    struct pm_outline outline;
    struct pm_team team, alone; /* in OpenMP loops, and outside them */
    struct pm_room team_room, alone_room;
    size_t kernel_count;
    struct pm_kernel *kernels;
    struct pm_kernel **kernel_of; /* by the number of a block */
    struct pm_work work;
    double order_read_bytes[PM_MAX_LEVELS]; /* what no cache can spare this order of iterations */
    bool wants_layers;
    size_t layer_count;
    struct pm_layer *layers;
};

/* The nest as it runs: transformed and, if several threads are asked for and it has no OpenMP loop,
 * with its outermost parallel loops shared among them. */
bool pm_nest_as_run(const struct pm_workload *workload, struct pm_arena *arena,
                    struct pm_nest *nest, struct pm_error *error);

/* The choices of `schedule`; the first keeps what the source says. */
extern const char *const pm_nest_schedule_names[];

struct pm_schedule pm_nest_schedule(const struct pm_workload *workload, const struct pm_loop *loop);

/* Builds the nest, forms the team and compiles the kernels. Sets the workload's `threads`. */
bool pm_plan_make(const struct pm_machine *machine, struct pm_workload *workload,
                  struct pm_arena *arena, struct pm_plan *plan, struct pm_error *error);

/* The kernels of the nest before its transformations, for the same team. */
bool pm_plan_make_original(const struct pm_plan *plan, struct pm_plan *original,
                           struct pm_error *error);

/* Adds lines and TLB misses to the kernels' demands. */
bool pm_plan_add_traffic(struct pm_plan *plan, struct pm_error *error);

/* False without memory. */
bool pm_plan_record_layer(struct pm_plan *plan, struct pm_gap gap, const double *crossing);

/* The iterations of an OpenMP loop that a thread gets in a row; `parts` of a block schedule. */
double pm_plan_chunk_trips(const struct pm_plan *plan, const struct pm_piece *loop, unsigned parts);

/* For which a thread waits for lines that other cores have written. Needs the traffic. */
double pm_plan_sharing_seconds(const struct pm_plan *plan);

/* Adds the phases that OpenMP loops lose to imbalance, dispatch, sharing and synchronisation. */
bool pm_plan_play_schedules(const struct pm_plan *plan, struct pm_prediction *prediction,
                            struct pm_error *error);

/* Sets the flops and the ceiling, which no transformation changes, and the bound for the present
 * order. */
bool pm_plan_bound(struct pm_plan *plan, struct pm_prediction *prediction, struct pm_error *error);

/* Adds the count of cores at which a socket saturates. */
bool pm_plan_scale(const struct pm_plan *plan, struct pm_prediction *prediction,
                   struct pm_error *error);

/* These need the prediction's detail. */
void pm_plan_explain_kernels(const struct pm_plan *plan, struct pm_prediction *prediction);
bool pm_plan_explain_faults(struct pm_plan *plan, struct pm_prediction *prediction,
                            struct pm_error *error);
bool pm_plan_explain_layers(const struct pm_plan *plan, struct pm_prediction *prediction,
                            struct pm_error *error);

/* "loop j (line 7)"; static text without the detail. */
const char *pm_kernel_name(const struct pm_kernel *kernel, struct pm_prediction *prediction);

/* The hooks of the kind. */
bool pm_nest_addresses(const struct pm_node *node, const struct pm_workload *workload,
                       struct pm_access_sink *sink, struct pm_error *error);
bool pm_nest_search(const struct pm_node *node, const struct pm_workload *workload,
                    struct pm_search *search, struct pm_error *error);

/* What the parts of the Level 3 model share. docs/gemm.md explains the model. */
#pragma once

#include "blas/gemm/job.h"
#include "blas/gemm/openblas.h"
#include "cost/cost.h"
#include "reuse/tlb.h"

/* A job on a team. */
struct pm_gemm_model {
    const struct pm_machine *machine;
    struct pm_gemm_job job;
    const struct pm_openblas *openblas; /* whose loops run the plan; nullptr for the native ones */
    struct pm_team team;                /* of the threads that the plan uses */
    struct pm_room room;
    double page_bytes;
    bool cold;
    double least_seconds; /* of the whole call, at the peak rate: how long its data waits for the
                             next */
    unsigned first_level; /* the nearest cache with floating-point data */
    unsigned block_level; /* the cache for the block of A: the second, where there is one */
    double element_bytes, vector_bytes, line_bytes; /* a complex number is one element */
    double uneven_bytes[PM_MAX_CACHES]; /* how far the fuller and emptier sets are from the mean */
    unsigned real_bytes;
    double parts; /* real numbers in an element */
};

/* The phases, in the order in which they are reported. */
enum pm_gemm_phase {
    PM_GEMM_PACK_A,
    PM_GEMM_PACK_B,
    PM_GEMM_FETCH_A, /* what the kernel loses on an operand that is not packed */
    PM_GEMM_FETCH_B,
    PM_GEMM_KERNEL,
    PM_GEMM_UPDATE,
    PM_GEMM_EDGES,
    PM_GEMM_DIAGONAL,
    PM_GEMM_SYNCHRONISATION,
    PM_GEMM_CALL,
    PM_GEMM_PHASES
};

struct pm_gemm_time {
    double seconds;
    struct pm_bottleneck bottleneck;
    double flops, bytes; /* of the whole team */
};

/* All the time that one resource limits. */
struct pm_gemm_cause {
    struct pm_bottleneck bottleneck;
    double seconds;
};

struct pm_gemm_price {
    double seconds;
    unsigned cause_count;
    struct pm_gemm_cause causes[PM_GEMM_PHASES];
    struct pm_gemm_time phases[PM_GEMM_PHASES];
    double read_bytes[PM_MAX_LEVELS], written_bytes[PM_MAX_LEVELS]; /* of the whole team */
};

/* The whole call under `plan`, whose threads are the model's team. */
void pm_gemm_price_of(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                      enum pm_blocking blocking, struct pm_gemm_price *price);

/* The cause of the most time. */
struct pm_bottleneck pm_gemm_bottleneck_of(const struct pm_gemm_price *price);

/* Derives the workload's threads and leading dimensions, and sets up the model on that team. */
bool pm_gemm_model_init(struct pm_gemm_model *model, const struct pm_machine *machine,
                        struct pm_workload *workload, struct pm_error *error);

/* What a sliver's update of C waits, where crews on other cores have the rows above and below. */
double pm_gemm_border_cycles(const struct pm_gemm_model *model);

/* Leaves all the work to the first `threads` of the team. */
void pm_gemm_model_narrow(struct pm_gemm_model *model, unsigned threads);

/* Completes the plan that `workload` gives in part, and prices it. Where the plan leaves threads
 * idle, the model's team shrinks. Fails if what is given cannot run on the machine. */
bool pm_gemm_choose(struct pm_gemm_model *model, const struct pm_workload *workload,
                    struct pm_gemm_plan *plan, struct pm_gemm_price *price, struct pm_error *error);

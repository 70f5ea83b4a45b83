/* A kernel is an innermost loop with the statements beside it, or statements that have no loop
 * beside them. All that it asks of the machine may overlap, so each has one demand. */
#pragma once

#include "cost/ceiling.h"
#include "cost/demand.h"
#include "loops/predict/flow.h"

/* A compiler keeps a stored value in a register for up to this many iterations, and needs that
 * many registers for an iteration's own values. */
constexpr int PM_MOST_REGISTER_DISTANCE = 4;
constexpr int PM_WORKING_REGISTERS = 4;

/* Why a loop runs one iteration at a time. */
enum pm_obstacle {
    PM_NO_OBSTACLE,
    PM_OBSTACLE_RECURRENCE,
    PM_OBSTACLE_OVERLAP,
    PM_OBSTACLE_CALL,
    PM_OBSTACLE_DIVISION,
    PM_OBSTACLE_STRIDE,
    PM_OBSTACLE_CONDITION,
    PM_OBSTACLE_NO_GAIN,
};

struct pm_kernel {
    const struct pm_piece *piece;
    const struct pm_team *team;
    struct pm_demand demand; /* of the mean thread, in the whole call */
    /* The flows as `simulate` counts them: in the source's order, on contiguous physical memory. */
    struct pm_demand literal;
    double flops; /* of the whole team */

    double load_burst, store_burst; /* misses in a row, down a column */
    struct pm_column *columns;      /* the walks down columns that miss L1 */
    double handed_lines;            /* that a thread reads after another has written them */

    double branches; /* that the data decide, for the mean thread */

    unsigned lanes;
    const struct pm_piece
        *along; /* whose iterations share a vector: its loop, or the one outside */

    enum pm_obstacle obstacle;
    const struct pm_op *culprit; /* of the obstacle, or an ordered reduction; may be nullptr */
};

/* How a flow graph is turned into instructions. */
struct pm_coding {
    const struct pm_outline *outline;
    const struct pm_team *team;
    const struct pm_machine *machine;
    const struct pm_flow_graph *graph;
    unsigned lanes;
    bool reorders;
    bool outer;    /* the lanes are iterations of the loop outside the graph's */
    bool unrolled; /* the vector loop is short, and written out in full */
    bool aligned;  /* no vector is taken to straddle lines, as when a compiler weighs its choices */
};

/* Chooses `lanes` and `outer` as a compiler would, and notes in the kernel why. */
void pm_coding_vectorise(struct pm_coding *coding, struct pm_kernel *kernel);

/* Does each start of the loop begin its recurrences anew, so that two can run at once? */
bool pm_flow_graph_restarts(const struct pm_flow_graph *graph);

/* The share of unit-stride vectors that straddle two lines. `op` is the load or store, and the
 * lanes are iterations of the loop `along`. */
double pm_split_share(const struct pm_machine *machine, const struct pm_op *op,
                      const struct pm_piece *along, double bytes);

double pm_type_bytes(enum pm_type type);

/* Registers that `lanes` values of the operation's type fill. */
double pm_coding_parts(const struct pm_coding *coding, const struct pm_op *op);

/* Adds a load or store for `lanes` iterations, `times` over. Returns the straddling loads that
 * clash with a store. */
double pm_coding_count_access(const struct pm_coding *coding, const struct pm_op *op, double times,
                              struct pm_demand *demand);

/* Adds the instructions for `lanes` iterations, `times` over; with `hoisted`, those before and
 * after the loop instead. */
void pm_coding_count(const struct pm_coding *coding, bool hoisted, double times,
                     struct pm_demand *demand);

/* Adds the loads that fill the registers in which a loop passes loaded values on. */
void pm_coding_count_first_loads(const struct pm_coding *coding, double times,
                                 struct pm_demand *demand);

/* The share of a load's vectors of `bytes` that seem to hit a store under way, as their addresses
 * agree within a page. */
double pm_coding_clashes(const struct pm_coding *coding, const struct pm_op *load, double bytes);

/* Adds `starts` starts of the graph's loop, of `trips` iterations each. */
bool pm_coding_add_starts(const struct pm_coding *coding, double trips, double starts,
                          struct pm_demand *demand, struct pm_error *error);

/* The iterations that `lanes` leave over at the end of a loop, on average. */
double pm_piece_rest(const struct pm_piece *loop, unsigned lanes);

/* How long a division or a root of `lanes` values holds the divider. */
double pm_division_cycles(const struct pm_machine *machine, const struct pm_op *op, unsigned lanes);

/* Is it part of a floating-point reduction that must take its lanes one by one? */
static inline bool pm_coding_keeps_order(const struct pm_coding *coding, const struct pm_op *op)
{
    return op->reduces && pm_op_is_real(op) && !coding->reorders && !coding->outer;
}

/* A reduction keeps its adds apart from its multiplies, as their latency is the shorter; but not
 * in vectors of over 256 bits. */
static inline bool pm_coding_fuses(const struct pm_coding *coding, const struct pm_op *op)
{
    const struct pm_op *add = op->act == PM_ACT_ADD ? op : op->user;
    if (!op->fused || !add || pm_coding_keeps_order(coding, add))
        return false;
    const struct pm_vector *vector = &coding->machine->vector;
    return !add->reduces || vector->add_cycles >= vector->fma_cycles ||
           coding->lanes * (add->type == PM_FLOAT ? 32 : 64) > 256;
}

/* The longest cycle of dependent instructions, for `lanes` iterations. */
bool pm_coding_chain(const struct pm_coding *coding, double *cycles, struct pm_error *error);

/* Adds the instructions of `piece`, which is the kernel's own or a block beside it, and to `work`
 * the arithmetic that no compiler can spare. */
bool pm_kernel_compile(const struct pm_outline *outline, const struct pm_piece *piece,
                       struct pm_kernel *kernel, struct pm_work *work, struct pm_error *error);

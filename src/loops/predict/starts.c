/* The starts of an innermost loop: its entry, its vectors and what they leave, and its exit. */
#include "base/arithmetic.h"
#include "cost/cost.h"
#include "loops/predict/kernel.h"
#include "loops/predict/sample.h"

#include <math.h>
#include <stdlib.h>

/* A branch predictor foresees the end of a loop that always runs up to this many times. */
constexpr int MOST_FORESEEN_TRIPS = 128;

/* A vector loop whose bounds vary also works out how many whole vectors, half vectors and single
 * iterations it has, and branches to each. */
constexpr int ENTRY_INSTRUCTIONS = 4;
constexpr int DISPATCH_INSTRUCTIONS = 12;

/* A load that no store can serve by itself waits this many times as long. */
static const double unforwarded = 3;

static int64_t middle_trips(const struct pm_piece *loop)
{
    int64_t indices[PM_MAX_DEPTH] = {};
    pm_sample_middle(loop->parent, indices);
    return pm_loop_trips(&loop->item->loop, indices);
}

/* The share of starts that have other trips than the one before. Triangular loops change with an
 * outer index; those in tiles only at the edge, which is left out. */
static double changing_share(const struct pm_piece *loop)
{
    int64_t indices[PM_MAX_DEPTH] = {};
    pm_sample_middle(loop->parent, indices);
    int64_t trips = pm_loop_trips(&loop->item->loop, indices);
    for (const struct pm_piece *around = loop->parent; around->item; around = around->parent) {
        if (llabs(around->item->loop.step) != 1)
            continue;
        indices[around->item->depth]++;
        if (pm_loop_trips(&loop->item->loop, indices) != trips)
            return pm_min(1, around->iterations / pm_max(1, loop->runs));
    }
    return 0;
}

double pm_piece_rest(const struct pm_piece *loop, unsigned lanes)
{
    return changing_share(loop) > 0 ? (lanes - 1) / 2.0 : fmod((double)middle_trips(loop), lanes);
}

/* Whole vectors, then at most one of half the width, then single iterations. */
static void count_iterations(struct pm_coding coding, double trips, struct pm_demand *demand)
{
    const struct pm_piece *loop = coding.graph->loop;
    unsigned lanes = coding.outer ? 1 : coding.lanes;
    double rest = pm_min(pm_piece_rest(loop, lanes), trips);
    bool steady = changing_share(loop) == 0;
    pm_coding_count(&coding, false, (trips - rest) / lanes, demand);
    pm_coding_count_first_loads(&coding, 1, demand);
    double halves = steady ? 2 * rest >= lanes : pm_min(0.5, 2 * rest / lanes);
    if (lanes >= 4) {
        coding.lanes /= 2;
        pm_coding_count(&coding, false, halves, demand);
        pm_coding_count_first_loads(&coding, halves, demand);
        rest -= halves * coding.lanes;
    }
    coding.lanes = coding.outer ? coding.lanes : 1;
    pm_coding_count(&coding, false, rest, demand);
    pm_coding_count_first_loads(&coding, pm_min(1, rest), demand);
    pm_coding_count(&coding, true, 1, demand);
    demand->integers += ENTRY_INSTRUCTIONS;
    if (lanes > 1 && !pm_piece_has_known_trips(loop))
        demand->integers += DISPATCH_INSTRUCTIONS;
}

/* Does what follows a start wait for its chain? Another loop is taken to; the next start does
 * unless it begins a chain of its own. */
static bool continues_chain(const struct pm_flow_graph *graph)
{
    for (const struct pm_piece *piece = graph->loop->parent->body; piece; piece = piece->next)
        if (piece->is_loop && piece != graph->loop &&
            piece->iterations > graph->loop->iterations / 4)
            return true;
    for (size_t i = 0; i < graph->count && graph->level > 1; i++)
        if (graph->ops[i]->source && graph->ops[i]->move != 0)
            return false;
    return !pm_flow_graph_restarts(graph);
}

static double instructions_of(const struct pm_demand *demand)
{
    return demand->fmas + demand->adds + demand->multiplies + demand->shuffles + demand->integers +
           demand->loads - demand->folded_loads + demand->stores;
}

static double cycles_of(const struct pm_coding *coding, const struct pm_demand *demand)
{
    return pm_cost_thread_seconds(coding->team, demand, 1, coding->team->cores) *
           coding->team->clock_hz;
}

/* The counter runs ahead of a body that is slower than its decoding, so the exit is found early and
 * the work that has queued up hides the miss. */
static double exit_misses(const struct pm_coding *coding, const struct pm_demand *step,
                          double steps, double ahead)
{
    const struct pm_core *core = &coding->machine->core;
    double missed = steps > MOST_FORESEEN_TRIPS ? 1 : changing_share(coding->graph->loop);
    if (missed == 0 || core->in_order)
        return missed;
    double cycles = cycles_of(coding, step);
    double decoded = pm_max(1, instructions_of(step) / core->issue_width);
    double queued = pm_min(ahead * cycles, steps * (cycles - decoded));
    return missed * pm_clamp(1 - queued / pm_max(1, core->branch_miss_cycles), 0, 1);
}

/* Until a start can load what the one before stored. A store hands a vector on only to a load of
 * the same bytes; any other waits until it is in the cache. */
static double handover_cycles(const struct pm_coding *coding)
{
    const struct pm_flow_graph *graph = coding->graph;
    double cycles = 0, forward = coding->machine->core.forward_cycles;
    if (graph->level < 2 || coding->outer)
        return 0;
    for (size_t i = 0; i < graph->count; i++) {
        const struct pm_op *store = graph->ops[i];
        if (store->act != PM_ACT_STORE || store->move == 0 || store->overwritten)
            continue;
        int64_t shift = pm_piece_move(store->block, &store->access->offset, graph->level - 2);
        for (size_t k = 0; k < graph->count; k++) {
            const struct pm_op *load = graph->ops[k];
            int64_t apart = llabs(load->constant + shift - store->constant);
            if (load->act != PM_ACT_LOAD || !pm_ops_move_together(load, store, graph->level) ||
                apart >= coding->lanes)
                continue;
            double waits = apart > 0 ? unforwarded : !coding->unrolled;
            cycles = pm_max(cycles, waits * forward);
        }
    }
    return cycles;
}

/* The wait and the start's own time combine as a 2-norm; the longer is the cause. */
static void wait_for_handover(const struct pm_coding *coding, struct pm_demand *start)
{
    double handover = handover_cycles(coding), own = handover > 0 ? cycles_of(coding, start) : 0;
    if (handover > own)
        start->chain_cycles = hypot(own, handover);
    else
        start->serial_cycles = hypot(own, handover) - own;
}

bool pm_coding_add_starts(const struct pm_coding *coding, double trips, double starts,
                          struct pm_demand *demand, struct pm_error *error)
{
    const struct pm_core *core = &coding->machine->core;
    double chain = 0;
    if (!pm_coding_chain(coding, &chain, error))
        return false;
    bool continues = continues_chain(coding->graph);
    struct pm_demand step = { .chain_cycles = continues ? chain : 0 };
    pm_coding_count(coding, false, 1, &step);
    double steps = trips / (coding->outer ? 1 : coding->lanes);
    double waiting = step.fmas + step.adds + step.multiplies + step.stores;
    double ahead = core->window / pm_max(instructions_of(&step), waiting / PM_SCHEDULER_SHARE);
    ahead = core->in_order ? 0 : ahead; /* steps that wait while the next start gets in */
    double exposed = continues ? steps : hypot(steps, ahead) - ahead;
    struct pm_demand start = {};
    count_iterations(*coding, trips, &start);
    /* The counter is a chain too, of one cycle. */
    start.chain_cycles = pm_max(coding->unrolled ? 0 : steps, chain * exposed);
    wait_for_handover(coding, &start);
    start.branch_misses = exit_misses(coding, &step, steps, ahead);
    pm_demand_add(demand, &start, starts);
    return true;
}

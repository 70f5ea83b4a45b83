/* Which loop of a kernel a compiler runs in vectors, by the rules that GCC 16 follows at -O3. */
#include "base/arithmetic.h"
#include "cost/cost.h"
#include "loops/predict/kernel.h"
#include "loops/predict/sample.h"

#include <stdlib.h>
#include <string.h>

/* GCC takes a stride that is a power of two, up to 4096, for a group of elements to be permuted,
 * and gives up if that is longer than a vector. */
static bool is_lone_in_group(const struct pm_coding *coding, const struct pm_op *op)
{
    uint64_t stride = (uint64_t)llabs(op->move);
    if (stride <= coding->lanes || stride > 4096 || !pm_is_power_of_two(stride))
        return false;
    for (size_t i = 0; i < coding->graph->count; i++) {
        const struct pm_op *other = coding->graph->ops[i];
        if (other != op && other->act == PM_ACT_LOAD &&
            pm_ops_move_together(other, op, coding->graph->level) &&
            llabs(other->constant - op->constant) < llabs(op->move))
            return false;
    }
    return true;
}

static enum pm_obstacle obstacle_in(const struct pm_coding *coding, const struct pm_op *op)
{
    if (op->source && !op->reduces && op->distance < coding->lanes)
        return PM_OBSTACLE_RECURRENCE;
    if (op->overlaps ||
        (op->act == PM_ACT_STORE && op->access && op->move == 0 && coding->graph->tangled))
        return PM_OBSTACLE_OVERLAP;
    /* A root must set errno, and fmin and fmax mind NaN, unless the user waives such things. */
    bool strict = op->act == PM_ACT_ROOT || (op->act == PM_ACT_EXTREME && pm_op_is_real(op) &&
                                             (op->reduces || op->expr->text != nullptr));
    if (op->varies && (op->act == PM_ACT_MATH || (strict && !coding->outline->nest->reassociate)))
        return PM_OBSTACLE_CALL;
    if (op->varies && op->act == PM_ACT_DIVIDE && !pm_op_is_real(op))
        return PM_OBSTACLE_DIVISION;
    /* Arithmetic can raise exceptions, so only masks let it run in the lanes that skip it. */
    bool raises = pm_op_is_real(op) &&
                  (op->act == PM_ACT_ADD || op->act == PM_ACT_MULTIPLY || op->act == PM_ACT_DIVIDE);
    if (op->varies && raises && !op->certain && coding->machine->vector.bits < 512 &&
        !coding->outline->nest->reassociate)
        return PM_OBSTACLE_CONDITION;
    return PM_NO_OBSTACLE;
}

static void find_obstacle(const struct pm_coding *coding, struct pm_kernel *kernel)
{
    kernel->obstacle = PM_NO_OBSTACLE;
    kernel->culprit = nullptr;
    for (size_t i = 0; i < coding->graph->count && !kernel->obstacle; i++) {
        const struct pm_op *op = coding->graph->ops[i];
        kernel->obstacle = obstacle_in(coding, op);
        if (!kernel->obstacle && op->act == PM_ACT_LOAD && is_lone_in_group(coding, op))
            kernel->obstacle = PM_OBSTACLE_STRIDE;
        if (kernel->obstacle ||
            (op->source && op->reduces && pm_op_is_real(op) && !coding->reorders))
            kernel->culprit = op;
    }
}

static unsigned most_lanes(const struct pm_coding *coding)
{
    unsigned narrowest = sizeof(double);
    for (size_t i = 0; i < coding->graph->count; i++) {
        const struct pm_op *op = coding->graph->ops[i];
        unsigned bytes = coding->outline->nest->variables[op->variable].element_bytes;
        if (op->access && op->varies && bytes < narrowest)
            narrowest = bytes;
    }
    return (unsigned)pm_vector_lanes(coding->machine, narrowest);
}

static double body_seconds(struct pm_coding coding, unsigned lanes, const struct pm_team *team)
{
    struct pm_demand demand = {};
    coding.lanes = lanes;
    coding.aligned = true;
    pm_coding_count(&coding, false, 1.0 / lanes, &demand);
    return pm_cost_of(team, &demand).core_seconds;
}

/* The widest vectors that dependences and the trip count allow, if they gain anything. */
static unsigned choose_lanes(struct pm_coding coding, struct pm_kernel *kernel)
{
    double trips = pm_piece_mean_trips(kernel->piece);
    kernel->obstacle = PM_OBSTACLE_NO_GAIN;
    for (coding.lanes = most_lanes(&coding); coding.lanes > 1; coding.lanes /= 2) {
        if (coding.lanes > trips * 1.25)
            continue;
        find_obstacle(&coding, kernel);
        if (kernel->obstacle)
            continue;
        if (body_seconds(coding, coding.lanes, kernel->team) <
            body_seconds(coding, 1, kernel->team))
            return coding.lanes;
        kernel->obstacle = PM_OBSTACLE_NO_GAIN;
        break;
    }
    return 1;
}

bool pm_flow_graph_restarts(const struct pm_flow_graph *graph)
{
    const struct pm_piece *loop = graph->loop;
    for (size_t i = 0; i < graph->count && loop->level > 1; i++) {
        const struct pm_op *op = graph->ops[i];
        if (op->source && op->access)
            return op->move == 0 && pm_piece_move(op->block, &op->access->offset, loop->level - 2);
    }
    return loop->level > 1 && loop->previous && !loop->previous->is_loop;
}

/* At the same place, or so far from it that the loop never gets there. */
static bool never_cross(const struct pm_affine *a, const struct pm_affine *b,
                        const struct pm_piece *loop)
{
    return memcmp(a->index, b->index, sizeof a->index) == 0 &&
           (a->constant == b->constant ||
            (double)llabs(a->constant - b->constant) >= pm_piece_mean_trips(loop));
}

/* Each reference stands still or moves by one element, and what is written is touched only there.
 */
static bool suits_outer_vectors(const struct pm_outline *outline, const struct pm_piece *outer)
{
    const struct pm_reference *references = outline->references;
    bool moves = false;
    for (size_t i = outer->first_reference; i < outer->end_reference; i++) {
        const struct pm_element_access *access = references[i].access;
        int64_t move = pm_piece_move(references[i].block, &access->offset, outer->item->depth);
        if (move != 1 && (move != 0 || access->write))
            return false;
        moves |= move == 1;
        for (size_t k = outer->first_reference; k < outer->end_reference && access->write; k++)
            if (references[k].variable == references[i].variable &&
                !never_cross(&references[k].access->offset, &access->offset, outer))
                return false;
    }
    return moves;
}

static bool can_vectorise_outer(const struct pm_coding *coding)
{
    const struct pm_piece *loop = coding->graph->loop, *outer = loop->parent;
    if (!outer->item || outer->shapes || loop->shapes || !pm_piece_has_fixed_bounds(loop) ||
        loop->shared == loop || pm_piece_mean_trips(outer) < coding->lanes)
        return false;
    for (const struct pm_piece *piece = outer->body; piece; piece = piece->next)
        if (piece->is_loop && piece != loop && !pm_piece_unrolls(coding->outline, piece))
            return false;
    for (size_t i = 0; i < coding->graph->count; i++) {
        const struct pm_op *op = coding->graph->ops[i];
        if (op->source ? !pm_flow_graph_restarts(coding->graph) ||
                             op->source->operands[0]->act == PM_ACT_LOAD
                       : obstacle_in(coding, op) != PM_NO_OBSTACLE)
            return false;
    }
    return suits_outer_vectors(coding->outline, outer);
}

void pm_coding_vectorise(struct pm_coding *coding, struct pm_kernel *kernel)
{
    coding->lanes = most_lanes(coding);
    coding->outer = coding->lanes > 1 && can_vectorise_outer(coding);
    if (!coding->outer)
        coding->lanes = choose_lanes(*coding, kernel);
    coding->unrolled = !coding->outer && pm_flow_graph_unrolls(coding->graph, coding->lanes);
    kernel->lanes = coding->lanes;
    kernel->along = coding->outer ? kernel->piece->parent : kernel->piece;
}

/* What passes from one iteration of a flow graph to later ones. */
#include "base/arithmetic.h"
#include "loops/predict/flow.h"
#include "loops/predict/sample.h"

static bool is_live_store(const struct pm_op *op)
{
    return op->act == PM_ACT_STORE && !op->overwritten;
}

/* Iterations until `load` reads what `store` wrote; 0 if it never does. */
static int64_t distance_between(const struct pm_op *store, const struct pm_op *load)
{
    int64_t apart = store->constant - load->constant;
    if (load->move == 0)
        return apart == 0;
    return apart % load->move == 0 && apart / load->move > 0 ? apart / load->move : 0;
}

/* The elements that an access runs over in one start of the loop, half way through the nest. */
static struct pm_range span_of(const struct pm_piece *loop, const struct pm_op *op)
{
    int64_t indices[PM_MAX_DEPTH] = {};
    pm_sample_middle(loop->parent, indices);
    indices[loop->level - 1] = pm_expr_value(loop->item->loop.first, indices);
    const struct pm_affine *offset = &op->access->offset;
    double first = (double)(pm_affine_value(offset, indices) - offset->constant + op->constant);
    double last =
        first + (double)op->move * (double)(pm_loop_trips(&loop->item->loop, indices) - 1);
    return (struct pm_range){ pm_min(first, last), pm_max(first, last) };
}

/* The test that vector code makes before the loop. */
static bool spans_meet(const struct pm_piece *loop, const struct pm_op *a, const struct pm_op *b)
{
    struct pm_range one = span_of(loop, a), other = span_of(loop, b);
    return one.least <= other.most && other.least <= one.most;
}

static void find_source(struct pm_flow_graph *graph, struct pm_op *load)
{
    for (size_t i = 0; i < graph->count; i++) {
        struct pm_op *store = graph->ops[i];
        if (!is_live_store(store) || store->variable != load->variable)
            continue;
        if (!pm_ops_move_together(store, load, graph->level)) {
            graph->tangled |= store->move == 0;
            load->overlaps |= store->move != 0 && spans_meet(graph->loop, store, load);
            continue;
        }
        int64_t distance = distance_between(store, load);
        /* Under a guard that holds once in a period, the two meet only whole periods apart. */
        if (store->block == load->block && load->move != 0 && load->block->period > 0 &&
            distance % load->block->period != 0) {
            load->overlaps |= distance > 0;
        } else if (distance > 0 && (!load->source || distance < load->distance)) {
            load->source = store;
            load->distance = distance;
        }
    }
}

static void find_loads_ahead(const struct pm_flow_graph *graph, struct pm_op *load)
{
    for (size_t i = 0; i < graph->count && load->move != 0 && !load->overlaps; i++) {
        const struct pm_op *other = graph->ops[i];
        if (other->act != PM_ACT_LOAD || !pm_ops_move_together(other, load, graph->level) ||
            !other->certain || !load->certain)
            continue;
        int64_t distance = distance_between(other, load);
        load->ahead |= distance > 0 && distance <= 64 ? UINT64_C(1) << (distance - 1) : 0;
    }
}

/* A store to a scalar that no later iteration reads. */
static bool only_names_a_value(const struct pm_flow_graph *graph, const struct pm_op *op)
{
    if (op->act != PM_ACT_STORE || op->access)
        return false;
    for (size_t i = 0; i < graph->count; i++)
        if (graph->ops[i]->source == op)
            return false;
    return true;
}

static void find_variation(const struct pm_outline *outline, const struct pm_flow_graph *graph,
                           struct pm_op *op)
{
    const struct pm_variable *variables = outline->nest->variables;
    if (op->act == PM_ACT_LOAD &&
        (variables[op->variable].written || variables[op->variable].swapped))
        op->indices = UINT32_MAX;
    if (op->act == PM_ACT_INDEX)
        op->varies = graph->level > 0 && op->indices >> (graph->level - 1) != 0;
    op->varies |=
        op->move != 0 || op->source || op->overlaps || (!graph->loop && op->indices == UINT32_MAX);
    for (size_t i = 0; i < PM_COUNT(op->operands) && op->operands[i]; i++) {
        op->varies |= op->operands[i]->varies;
        op->indices |= op->operands[i]->indices;
        if (!op->overwritten) {
            op->operands[i]->uses++;
            op->operands[i]->user = op;
        }
    }
}

static void find_reduction(struct pm_op *load)
{
    if (load->move != 0 || load->uses != 1 || !load->user)
        return;
    enum pm_act act = load->user->act;
    struct pm_op *op = load->user;
    while (op->act == act && op->uses == 1 && op->user)
        op = op->user;
    if (op != load->source ||
        (act != PM_ACT_ADD && act != PM_ACT_MULTIPLY && act != PM_ACT_EXTREME))
        return;
    for (op = load; op != load->source; op = op->user)
        op->reduces = true;
    op->reduces = true;
}

static void fuse(struct pm_op *add)
{
    for (size_t i = 2; i-- > 0;) {
        struct pm_op *product = add->operands[i];
        if (product->act == PM_ACT_MULTIPLY && product->varies && product->uses == 1) {
            product->fused = add->fused = true;
            return;
        }
    }
}

bool pm_flow_graph_reorders(const struct pm_outline *outline, const struct pm_flow_graph *graph)
{
    return outline->nest->reassociate || (graph->loop && graph->loop->item->loop.openmp.simd);
}

void pm_flow_graph_link(const struct pm_outline *outline, struct pm_flow_graph *graph)
{
    for (size_t i = 0; i < graph->count; i++)
        if (graph->loop && graph->ops[i]->act == PM_ACT_LOAD) {
            find_source(graph, graph->ops[i]);
            find_loads_ahead(graph, graph->ops[i]);
        }
    for (size_t i = 0; i < graph->count; i++) {
        graph->ops[i]->overwritten |= only_names_a_value(graph, graph->ops[i]);
        find_variation(outline, graph, graph->ops[i]);
    }
    for (size_t i = 0; i < graph->count; i++)
        if (graph->ops[i]->source)
            find_reduction(graph->ops[i]);
    for (size_t i = 0; i < graph->count; i++)
        if (graph->ops[i]->act == PM_ACT_ADD && pm_op_is_real(graph->ops[i]))
            fuse(graph->ops[i]);
}

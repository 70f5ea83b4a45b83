/* What a compiler makes of one kernel: the loop around its body, and its arithmetic. */
#include "loops/predict/kernel.h"

#include "base/arithmetic.h"
#include "loops/predict/sample.h"

#include <stdlib.h>

/* Rows that the loop walks side by side: accesses that lie about a page or more apart. */
static double count_streams(const struct pm_flow_graph *graph)
{
    const int64_t apart = 512;
    double streams = 0;
    for (size_t i = 0; i < graph->count; i++) {
        const struct pm_op *op = graph->ops[i];
        bool first = op->move != 0;
        for (size_t k = 0; k < i && first; k++)
            first = graph->ops[k]->move == 0 ||
                    !pm_ops_move_together(graph->ops[k], op, graph->level) ||
                    llabs(graph->ops[k]->constant - op->constant) >= apart;
        streams += first;
    }
    return streams;
}

/* What an outer loop's vectors leave over runs one iteration at a time. */
static bool compile_loop(struct pm_coding coding, struct pm_kernel *kernel, struct pm_error *error)
{
    const struct pm_piece *loop = kernel->piece;
    double trips = pm_piece_mean_trips(loop), starts = loop->runs;
    *(loop->shared == loop ? &trips : &starts) /= kernel->team->threads;
    kernel->demand.streams = count_streams(coding.graph);
    pm_coding_vectorise(&coding, kernel);
    kernel->branches += coding.lanes == 1 ? coding.graph->branches * trips * starts : 0;
    if (!coding.outer)
        return pm_coding_add_starts(&coding, trips, starts, &kernel->demand, error);
    double left = starts * pm_min(1, pm_piece_rest(loop->parent, coding.lanes) /
                                         pm_piece_mean_trips(loop->parent));
    struct pm_coding scalar = coding;
    scalar.lanes = 1;
    scalar.outer = false;
    return pm_coding_add_starts(&coding, trips, (starts - left) / coding.lanes, &kernel->demand,
                                error) &&
           pm_coding_add_starts(&scalar, trips, left, &kernel->demand, error);
}

/* Does a loop around it do the same operation again? One over tiles does not. */
static bool is_repeated(const struct pm_op *op)
{
    uint32_t indices = op->indices;
    for (const struct pm_piece *piece = op->block->parent; piece->item; piece = piece->parent) {
        const struct pm_loop *loop = &piece->item->loop;
        if (!(indices >> piece->item->depth & 1) && piece->level <= op->level)
            return true;
        for (const struct pm_piece *outer = piece->parent; outer->item; outer = outer->parent)
            if ((pm_piece_mean_trips(piece) - 1) * (double)llabs(loop->step) + 1 <=
                (double)llabs(outer->item->loop.step))
                indices |= loop->first->indices & 1U << outer->item->depth;
    }
    return false;
}

/* The ceiling counts an operation only if it is sure to be done, and not repeated. */
static void count_flops(const struct pm_coding *coding, double times, struct pm_kernel *kernel,
                        struct pm_work *work)
{
    double distinct = 0, repeated = 0;
    for (size_t i = 0; i < coding->graph->count; i++) {
        const struct pm_op *op = coding->graph->ops[i];
        bool divides = op->act == PM_ACT_DIVIDE || op->act == PM_ACT_ROOT;
        if (!pm_op_is_real(op) || !op->varies ||
            !(divides || op->act == PM_ACT_ADD || op->act == PM_ACT_MULTIPLY))
            continue;
        double count = times * op->share;
        unsigned bytes = op->type == PM_FLOAT ? sizeof(float) : sizeof(double);
        *(is_repeated(op) ? &repeated : &distinct) += count;
        if (work->element_bytes == 0 || bytes < work->element_bytes)
            work->element_bytes = bytes;
        if (!op->certain || is_repeated(op))
            continue;
        unsigned lanes = (unsigned)pm_vector_lanes(coding->machine, bytes);
        if (op->act == PM_ACT_ROOT || (divides && op->operands[1]->varies))
            work->divider_cycles +=
                count * pm_min(pm_division_cycles(coding->machine, op, 1),
                               pm_division_cycles(coding->machine, op, lanes) / lanes);
        else
            *(op->act == PM_ACT_ADD ? &work->adds : &work->multiplies) += count;
    }
    /* A body that is repeated as a whole is being timed, and keeps its flops. */
    kernel->flops += distinct > 0 ? distinct : repeated;
}

bool pm_kernel_compile(const struct pm_outline *outline, const struct pm_piece *piece,
                       struct pm_kernel *kernel, struct pm_work *work, struct pm_error *error)
{
    struct pm_flow_graph graph;
    if (!pm_flow_graph_of(outline, piece, &graph, error))
        return false;
    struct pm_coding coding = { outline,
                                kernel->team,
                                kernel->team->machine,
                                &graph,
                                1,
                                .reorders = pm_flow_graph_reorders(outline, &graph) };
    count_flops(&coding, piece->is_loop ? piece->iterations : piece->runs, kernel, work);
    if (piece->is_loop)
        return compile_loop(coding, kernel, error);
    kernel->branches += graph.branches * piece->runs / kernel->team->threads;
    pm_coding_count(&coding, false, piece->runs / kernel->team->threads, &kernel->demand);
    return true;
}

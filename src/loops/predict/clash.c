/* A core compares a load with the stores under way by the address bits within a page, which it has
 * before the others. A vector that straddles lines and matches there is issued again. */
#include "base/arithmetic.h"
#include "loops/builder.h"
#include "loops/predict/kernel.h"
#include "loops/predict/sample.h"

#include <stdlib.h>

constexpr int PAGE_BYTES = 4096;

/* A store is under way for between these many steps of its loop. */
static const double fewest_steps = 4, most_steps = 12;

/* Half way through the nest, at the start of the loop. */
static int64_t address_of(const struct pm_coding *coding, const struct pm_op *op)
{
    const struct pm_outline *outline = coding->outline;
    const struct pm_piece *loop = coding->graph->loop;
    unsigned array = op->variable; /* which swaps may have changed */
    for (size_t i = op->block->first_reference; i < op->block->end_reference; i++)
        if (outline->references[i].access == op->access)
            array = outline->references[i].variable;
    int64_t indices[PM_MAX_DEPTH] = {};
    pm_sample_middle(loop->parent, indices);
    pm_loop_enter(loop->item, 0, indices);
    const struct pm_affine *offset = &op->access->offset;
    return (int64_t)outline->layouts[array].address +
           (pm_affine_value(offset, indices) - offset->constant + op->constant) *
               outline->nest->variables[op->variable].element_bytes;
}

static double clashes_with(const struct pm_coding *coding, const struct pm_op *load,
                           const struct pm_op *store, double bytes)
{
    int64_t element = coding->outline->nest->variables[load->variable].element_bytes;
    int64_t period = PAGE_BYTES; /* of the distances that the outer loops bring about */
    for (unsigned depth = 0; depth + 1 < load->level; depth++)
        period = pm_common_divisor(
            period, element * llabs(pm_piece_move(load->block, &load->access->offset, depth) -
                                    pm_piece_move(store->block, &store->access->offset, depth)));
    int64_t apart = (address_of(coding, store) - address_of(coding, load)) * load->move;
    double clashes = 0;
    for (int64_t behind = period - (period - apart % period) % period;
         (double)behind < most_steps * bytes; behind += period)
        clashes += pm_min(1, (most_steps - (double)behind / bytes) / (most_steps - fewest_steps));
    return clashes * (double)period / PAGE_BYTES;
}

double pm_coding_clashes(const struct pm_coding *coding, const struct pm_op *load, double bytes)
{
    const struct pm_flow_graph *graph = coding->graph;
    if (coding->machine->core.in_order || llabs(load->move) != 1 || load->source)
        return 0;
    double clashes = 0;
    for (size_t i = 0; i < graph->count; i++) {
        const struct pm_op *store = graph->ops[i];
        if (store->act == PM_ACT_STORE && !store->overwritten && store->move == load->move &&
            store->type == load->type)
            clashes += clashes_with(coding, load, store, bytes);
    }
    return pm_min(1, clashes);
}

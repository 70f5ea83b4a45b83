/* The short loops that a compiler writes out in full. */
#include "base/arithmetic.h"
#include "loops/predict/flow.h"
#include "loops/predict/sample.h"

#include <math.h>

/* GCC unrolls a loop completely within these limits (max-completely-peel-times and
 * max-completely-peeled-insns, less the third that it expects to save, at two instructions for
 * each access or statement). */
constexpr int MOST_UNROLLED_TRIPS = 16;
constexpr int MOST_UNROLLED_SIZE = 150;

/* The statements of a short loop that fills a row become vectors again once it is unrolled. */
static bool fills_vectors(const struct pm_outline *outline, const struct pm_piece *loop)
{
    for (size_t i = loop->first_reference; i < loop->end_reference; i++) {
        const struct pm_element_access *access = outline->references[i].access;
        if (access->write && access->offset.index[loop->item->depth] * loop->item->loop.step == 1)
            return pm_piece_mean_trips(loop) > 4;
    }
    return false;
}

static double unrolled_size(const struct pm_outline *outline, const struct pm_piece *piece)
{
    if (!piece->is_loop)
        return (double)(piece->item_count + piece->end_reference - piece->first_reference);
    const struct pm_loop *loop = &piece->item->loop;
    const int64_t none[PM_MAX_DEPTH] = {};
    if (!pm_piece_has_fixed_bounds(piece) || piece->shared == piece ||
        pm_loop_trips(loop, none) > MOST_UNROLLED_TRIPS || fills_vectors(outline, piece))
        return INFINITY;
    double size = 0;
    for (const struct pm_piece *inner = piece->body; inner; inner = inner->next)
        size += unrolled_size(outline, inner);
    return size * pm_max(1, (double)pm_loop_trips(loop, none));
}

bool pm_piece_unrolls(const struct pm_outline *outline, const struct pm_piece *piece)
{
    return unrolled_size(outline, piece) <= MOST_UNROLLED_SIZE;
}

bool pm_flow_graph_unrolls(const struct pm_flow_graph *graph, unsigned lanes)
{
    double steps = floor(pm_piece_mean_trips(graph->loop) / lanes);
    return lanes > 1 && pm_piece_has_known_trips(graph->loop) &&
           graph->loop->shared != graph->loop && steps <= MOST_UNROLLED_TRIPS &&
           steps * (double)graph->count <= 2 * MOST_UNROLLED_SIZE;
}

bool pm_piece_is_kernel(const struct pm_outline *outline, const struct pm_piece *piece)
{
    for (const struct pm_piece *inner = piece->body; inner; inner = inner->next)
        if (inner->is_loop && !pm_piece_unrolls(outline, inner))
            return false;
    return piece->is_loop && (piece->copies == 1 || piece->innermost);
}

/* Tiling; strip mining, which tiles one loop; and cycle shrinking, which strip-mines by the
 * distance of the dependences. */
#include "loops/transform/bounds.h"

#include <stdlib.h>

enum { MOST_SIZE = 1 << 30 };

/* No dependence that the band carries may go backwards along a tiled loop. */
static void check_tiled(struct pm_builder *builder, const struct pm_band *band, unsigned tiled)
{
    for (unsigned carrier = 0; carrier < tiled; carrier++) {
        struct pm_query query = pm_query_carried(band->loops[carrier]);
        query.direction.signs[band->loops[tiled]->depth] = PM_EARLIER;
        pm_query_forbid(builder, &query, "it");
    }
}

/* The loop over the tiles of the band's loop `k`; `system` holds the tiles outside it. */
static struct pm_item *make_tiles(struct pm_builder *builder, const struct pm_band *band,
                                  const struct pm_system *system, unsigned k, int64_t size)
{
    struct pm_loop *points = &band->loops[k]->loop;
    struct pm_item *tiles = pm_item_around(builder, band->loops[k], band->loops[0]);
    struct pm_loop *loop = &tiles->loop;
    bool first_moves = pm_band_decides(band, loop->first);
    bool last_moves = pm_band_decides(band, loop->last);
    if (first_moves && llabs(loop->step) > 1)
        pm_refuse(builder, tiles->where,
                  "loop %s takes long steps from a start that moves; normalize it first",
                  points->label);
    if (first_moves || last_moves) {
        struct pm_system shadow = *system;
        for (unsigned other = band->count; other-- > 0;)
            if (other != k)
                shadow = pm_system_without(builder, &shadow, other);
        loop->first = first_moves ? pm_system_bound(builder, &shadow, k, false) : loop->first;
        loop->last = last_moves ? pm_system_bound(builder, &shadow, k, true) : loop->last;
    }
    loop->index = pm_nest_fresh_name(
        builder, pm_format(builder, "%s%s", loop->index, loop->index[1] ? "_tile" : loop->index));
    loop->id = ++builder->nest->last_id;
    loop->step = pm_exact_product(builder, loop->step, size);
    loop->unroll = loop->coalesced = 1;
    loop->openmp.simd = false;
    points->openmp = (struct pm_sharing){ .simd = points->openmp.simd, .collapse = 1 };
    return tiles;
}

void pm_edit_tile(struct pm_builder *builder, const struct pm_transform *request)
{
    struct pm_band band = pm_band_make(builder, request);
    unsigned positions[PM_MAX_DEPTH];
    bool is_rectangular = true;
    for (size_t i = 0; i < request->loop_count; i++) {
        positions[i] = request->loops[i]->depth - band.loops[0]->depth;
        const struct pm_loop *loop = &band.loops[positions[i]]->loop;
        is_rectangular &=
            !pm_band_decides(&band, loop->first) && !pm_band_decides(&band, loop->last);
        check_tiled(builder, &band, positions[i]);
    }
    struct pm_system system = is_rectangular ? (struct pm_system){} : pm_system_of(builder, &band);
    for (size_t i = 0; i < request->loop_count; i++) {
        unsigned k = positions[i];
        int64_t size = pm_transform_number(builder, request, i, 1, MOST_SIZE, "the size");
        struct pm_item *tiles = make_tiles(builder, &band, &system, k, size);
        *pm_item_link(builder->nest, band.loops[0]) = tiles;
        tiles->next = band.loops[0]->next;
        band.loops[0]->next = nullptr;
        pm_nest_link(builder);
        tiles->loop.first = pm_bound_tidy(builder, tiles, tiles->loop.first);
        tiles->loop.last = pm_bound_tidy(builder, tiles, tiles->loop.last);

        struct pm_loop *points = &band.loops[k]->loop;
        const struct pm_expr *start = pm_expr_index(builder, &tiles->loop);
        const struct pm_expr *end =
            pm_expr_with(builder, PM_OP_ADD, start, tiles->loop.step - (points->step > 0 ? 1 : -1));
        points->first = pm_band_decides(&band, points->first)
                            ? pm_loop_later(builder, points, start, points->first)
                            : start;
        points->last = pm_loop_earlier(builder, points, end, points->last);
        if (!is_rectangular) {
            pm_system_limit(builder, &system, k, start, false);
            pm_system_limit(builder, &system, k, end, true);
        }
    }
}

static bool note_distance(struct pm_builder *builder, struct pm_dependence *pair, void *least)
{
    unsigned depth = 0;
    while (pair->direction.signs[depth] == PM_SAME)
        depth++;
    int64_t distance = pm_solver_exists(builder, pair)
                           ? pm_solver_distances(builder, pair)[depth].least
                           : INT64_MAX;
    if (distance < *(int64_t *)least)
        *(int64_t *)least = distance;
    return true;
}

void pm_edit_cycle_shrink(struct pm_builder *builder, const struct pm_transform *request)
{
    const struct pm_item *item = request->loops[0];
    struct pm_transform strips = *request;
    struct pm_query query = pm_query_carried(item);
    int64_t step = llabs(item->loop.step), least = INT64_MAX;
    query.keeps = item;
    if (!request->number_count) {
        pm_query_visit(builder, &query, note_distance, &least);
        if (least == INT64_MAX)
            pm_refuse(builder, item->where,
                      "loop %s carries no dependence, so it is parallel already", item->loop.label);
        strips.numbers[strips.number_count++] = least / step > 2 ? least / step : 2;
    }
    query.direction.reach_depth = item->depth;
    query.direction.reach = pm_exact_product(
        builder, step, pm_transform_number(builder, &strips, 0, 2, MOST_SIZE, "the distance"));
    pm_query_forbid(builder, &query, "running a strip in parallel");
    pm_edit_tile(builder, &strips);
}

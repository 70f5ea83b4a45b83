/* What each loop carries. */
#include "loops/analysis/dependence.h"
#include "loops/program.h"

#include <stdlib.h>

struct survey {
    struct pm_item *item;
    bool innermost;
};

/* Lanes run a statement for several iterations before the next statement, and read before they
 * write. So only a dependence that points back up the body limits them. */
static bool points_back(const struct pm_dependence *pair)
{
    return pair->from.item == pair->to.item ? pair->from.write
                                            : pair->from.item->order > pair->to.item->order;
}

static bool note(struct pm_builder *builder, struct pm_dependence *pair, void *context)
{
    struct survey *survey = context;
    struct pm_loop *loop = &survey->item->loop;
    bool reduces =
        pm_dependence_is_reduction(pair) && pm_expr_equal(pair->from.expr, pair->to.expr);
    bool limits_lanes = survey->innermost && !reduces && points_back(pair) && loop->most_lanes != 1;
    if (!(loop->parallel || (loop->reduction && !reduces) || limits_lanes) ||
        !pm_solver_exists(builder, pair))
        return true;
    loop->reduction = reduces && (loop->parallel || loop->reduction);
    loop->parallel = false;
    if (limits_lanes) {
        int64_t lanes =
            pm_solver_distances(builder, pair)[survey->item->depth].least / llabs(loop->step);
        loop->most_lanes = loop->most_lanes && loop->most_lanes < lanes ? loop->most_lanes : lanes;
    }
    return survey->innermost || loop->reduction;
}

static void analyse(struct pm_builder *builder, void *innermost_only)
{
    for (struct pm_item *item = builder->nest->body; item; item = pm_item_walk(item, nullptr)) {
        struct pm_loop *loop = &item->loop;
        struct survey survey = { item, item->kind == PM_ITEM_LOOP && pm_loop_is_innermost(item) };
        if (item->kind != PM_ITEM_LOOP || (*(bool *)innermost_only && !survey.innermost))
            continue;
        struct pm_query query = pm_query_carried(item);
        query.keeps = item;
        loop->parallel = true;
        loop->reduction = false;
        loop->most_lanes = 0;
        pm_query_visit(builder, &query, note, &survey);
        loop->vectorisable = survey.innermost && loop->most_lanes != 1;
        loop->most_lanes = loop->vectorisable ? loop->most_lanes : 0;
    }
}

bool pm_nest_analyse(struct pm_nest *nest, bool innermost_only, struct pm_arena *arena,
                     struct pm_error *error)
{
    struct pm_builder builder = { arena, error, .nest = nest };
    return pm_builder_run(&builder, analyse, &innermost_only);
}

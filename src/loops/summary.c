#include "loops/summary.h"

#include "loops/analysis/dependence.h"
#include "loops/analysis/liveness.h"
#include "loops/program.h"
#include "loops/write/lines.h"

static void add_line(struct pm_builder *builder, struct pm_summary *summary,
                     struct pm_summary_line line)
{
    summary->lines = pm_grow(builder, summary->lines, summary->line_count, sizeof line);
    summary->lines[summary->line_count++] = line;
}

static const char *privates_of(struct pm_builder *builder, const struct pm_item *loop)
{
    const char *names = "";
    for (unsigned i = 0; i < builder->nest->variable_count; i++)
        if (!builder->nest->variables[i].rank && pm_item_writes(loop, i) &&
            (pm_scalar_is_private(builder->nest, loop, i) || pm_scalar_is_overwritten(loop, i)))
            names = pm_format(builder, "%s%s%s", names, *names ? ", " : "",
                              builder->nest->variables[i].name);
    return names;
}

static struct pm_summary_line line_of(struct pm_builder *builder, const struct pm_item *item,
                                      unsigned indent)
{
    const struct pm_variable *variables = builder->nest->variables;
    if (item->kind == PM_ITEM_LOOP)
        return (struct pm_summary_line){ item,
                                         indent,
                                         item->loop.label,
                                         pm_format(builder, "for (%s)",
                                                   pm_text_of_header(builder, item)),
                                         pm_text_of_directive(builder, item, false),
                                         privates_of(builder, item) };
    const char *code =
        item->kind == PM_ITEM_STATEMENT ? pm_text_of_statement(builder, item)
        : item->kind == PM_ITEM_GUARD
            ? pm_format(builder, "if (%s)", pm_text_of(builder, item, item->condition))
            : pm_format(builder, "swap(%s, %s);", variables[item->swapped[0]].name,
                        variables[item->swapped[1]].name);
    return (struct pm_summary_line){ item, indent, pm_item_name(builder, item), .code = code };
}

static void list_lines(struct pm_builder *builder, struct pm_summary *summary,
                       const struct pm_item *list, unsigned indent)
{
    for (const struct pm_item *item = list; item; item = item->next) {
        add_line(builder, summary, line_of(builder, item, indent));
        list_lines(builder, summary, item->body, indent + 1);
        if (item->otherwise)
            add_line(builder, summary,
                     (struct pm_summary_line){ item, indent, "else", .code = "else" });
        list_lines(builder, summary, item->otherwise, indent + 1);
    }
}

static struct pm_summary_end end_of(struct pm_builder *builder,
                                    const struct pm_reference *reference)
{
    return (struct pm_summary_end){ pm_item_name(builder, reference->item),
                                    pm_reference_text(builder, reference),
                                    reference->item->where.line };
}

static bool add_dependence(struct pm_builder *builder, struct pm_dependence *pair, void *context)
{
    struct pm_summary *summary = context;
    if (summary->has_more || !pm_solver_exists(builder, pair))
        return !summary->has_more;
    summary->has_more = summary->dependence_count == PM_MAX_LISTED;
    if (summary->has_more)
        return false;
    const struct pm_distance *distances = pm_solver_distances(builder, pair);
    struct pm_summary_dependence listed = {
        pm_dependence_kind_name(pair),
        builder->nest->variables[pair->from.variable].name,
        end_of(builder, &pair->from),
        end_of(builder, &pair->to),
        .distance_count = pair->common,
        .distances = pm_new(builder, pair->common, sizeof *listed.distances)
    };
    for (unsigned depth = 0; depth < pair->common; depth++) {
        const char *label = pm_item_loop_at(pair->from.item, depth)->loop.label;
        listed.distances[depth] =
            (struct pm_summary_distance){ label, pm_distance_text(builder, distances[depth]),
                                          distances[depth].least, distances[depth].most };
        if (pair->direction.signs[depth] == PM_LATER)
            listed.carrier = label;
    }
    listed.reduction = listed.carrier && pm_dependence_is_reduction(pair);
    summary->dependences =
        pm_grow(builder, summary->dependences, summary->dependence_count, sizeof listed);
    summary->dependences[summary->dependence_count++] = listed;
    return true;
}

/* Of a pair in one iteration of the loops around both. */
static bool add_onward(struct pm_builder *builder, struct pm_dependence *pair, void *summary)
{
    const struct pm_reference *from = &pair->from, *to = &pair->to;
    bool unshared =
        from->private_depth >= (int)pair->common && to->private_depth >= (int)pair->common;
    return from->item->order >= to->item->order || unshared ||
           add_dependence(builder, pair, summary);
}

static void summarise(struct pm_builder *builder, void *summary)
{
    const struct pm_item *body = builder->nest->body;
    list_lines(builder, summary, body, 0);
    for (const struct pm_item *item = body; item; item = pm_item_walk(item, nullptr))
        if (item->kind == PM_ITEM_LOOP) {
            struct pm_query carried = pm_query_carried(item);
            carried.keeps = item;
            pm_query_visit(builder, &carried, add_dependence, summary);
        }
    struct pm_query within = { { body, nullptr },
                               { body, nullptr },
                               .private_depth = PM_MAX_DEPTH };
    for (unsigned depth = 0; depth < PM_MAX_DEPTH; depth++)
        within.direction.signs[depth] = PM_SAME;
    pm_query_visit(builder, &within, add_onward, summary);
}

bool pm_nest_summarise(struct pm_nest *nest, struct pm_arena *arena, struct pm_summary *summary,
                       struct pm_error *error)
{
    struct pm_builder builder = { arena, error, .nest = nest };
    *summary = (struct pm_summary){};
    return pm_nest_analyse(nest, false, arena, error) &&
           pm_builder_run(&builder, summarise, summary);
}

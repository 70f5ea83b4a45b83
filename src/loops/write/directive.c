/* OpenMP directives, with clauses for the scalars that the loop writes. */
#include "loops/analysis/liveness.h"
#include "loops/transform/edits.h"
#include "loops/write/lines.h"

#include <inttypes.h>

/* The operation of which every use of the scalar in the loop is a reduction; else PM_OP_NUMBER. */
static enum pm_operation reduction_in(const struct pm_item *loop, unsigned scalar)
{
    enum pm_operation fold = PM_OP_NUMBER;
    for (const struct pm_item *item = loop->body; item; item = pm_item_walk(item, loop)) {
        const struct pm_statement *statement = &item->statement;
        bool writes = pm_expr_has_variable(statement->target, scalar);
        if (writes ? statement->reduction == PM_OP_NUMBER ||
                         (fold != PM_OP_NUMBER && fold != statement->reduction)
                   : pm_expr_has_variable(statement->value, scalar) ||
                         pm_expr_has_variable(item->condition, scalar))
            return PM_OP_NUMBER;
        fold = writes ? statement->reduction : fold;
    }
    return fold;
}

static const char *sharing_clause(struct pm_builder *builder, const struct pm_item *loop,
                                  unsigned scalar)
{
    const char *name = builder->nest->variables[scalar].name;
    enum pm_operation fold = reduction_in(loop, scalar);
    if (pm_scalar_is_private(builder->nest, loop, scalar))
        return pm_format(builder, " private(%s)", name);
    if (fold != PM_OP_NUMBER)
        return pm_format(builder, " reduction(%s:%s)",
                         fold == PM_OP_MIN   ? "min"
                         : fold == PM_OP_MAX ? "max"
                                             : pm_operator_of(fold).text,
                         name);
    /* firstprivate keeps the value if the loop has no iterations. */
    return loop->loop.openmp.parallel
               ? pm_format(builder, " firstprivate(%s) lastprivate(%s)", name, name)
               : pm_format(builder, " lastprivate(%s)", name);
}

static void check_scalars(struct pm_builder *builder, const struct pm_item *loop)
{
    for (unsigned i = 0; i < builder->nest->variable_count; i++)
        if (!builder->nest->variables[i].rank && pm_item_writes(loop, i) &&
            pm_scalar_enters(loop, i) && reduction_in(loop, i) == PM_OP_NUMBER)
            pm_refuse(builder, loop->where,
                      "the directive of loop %s cannot be written: '%s' passes from one iteration "
                      "to the next, and is no reduction by +, -, *, min or max",
                      loop->loop.label, builder->nest->variables[i].name);
}

void pm_directives_check(struct pm_builder *builder)
{
    /* For other sizes, the source's directive or a transformation's own check vouches. */
    struct pm_nest *nest = builder->nest, *sized = pm_clone(builder, nest, 1, sizeof *nest);
    sized->sizes_fixed = true;
    builder->nest = sized;
    for (struct pm_item *item = nest->body; item; item = pm_item_walk(item, nullptr)) {
        builder->doing = nullptr;
        if (item->loop.openmp.parallel || item->loop.openmp.simd)
            check_scalars(builder, item);
        builder->doing = "omp for";
        if (item->loop.openmp.parallel && !nest->transform_count)
            pm_marks_check_shared(builder, item);
    }
    builder->doing = nullptr;
    builder->nest = nest;
}

const char *pm_text_of_condition(struct pm_builder *builder, const struct pm_item *loop)
{
    const struct pm_expr *condition = loop->loop.openmp.condition;
    return condition ? pm_format(builder, " if(%s)", pm_text_of(builder, loop, condition)) : "";
}

const char *pm_text_of_directive(struct pm_builder *builder, const struct pm_item *loop,
                                 bool in_region)
{
    const struct pm_sharing *openmp = &loop->loop.openmp;
    if (!openmp->parallel && !openmp->simd)
        return nullptr;
    const char *text = pm_format(builder, "omp%s%s",
                                 !openmp->parallel ? ""
                                 : in_region       ? " for"
                                                   : " parallel for",
                                 openmp->simd ? " simd" : "");
    if (!in_region || openmp->simd)
        text = pm_format(builder, "%s%s", text, pm_text_of_condition(builder, loop));
    if (openmp->collapse > 1)
        text = pm_format(builder, "%s collapse(%u)", text, openmp->collapse);
    if (openmp->schedule)
        text = pm_format(builder, "%s schedule(%s%s%s)", text,
                         openmp->monotonic ? "monotonic:" : "", openmp->schedule,
                         openmp->chunk ? pm_format(builder, ",%" PRId64, openmp->chunk) : "");
    for (unsigned i = 0; i < builder->nest->variable_count; i++)
        if (!builder->nest->variables[i].rank && pm_item_writes(loop, i))
            text = pm_format(builder, "%s%s", text, sharing_clause(builder, loop, i));
    return openmp->nowait && in_region ? pm_format(builder, "%s nowait", text) : text;
}

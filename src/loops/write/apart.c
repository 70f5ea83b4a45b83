/* The body of an OpenMP loop as a function of its own. */
#include "loops/analysis/liveness.h"
#include "loops/write/lines.h"

/* The OpenMP loop of which `loop` is the last that is shared, or nullptr. */
static const struct pm_item *shared_loop_of(const struct pm_item *loop)
{
    for (const struct pm_item *item = loop; item; item = item->parent)
        if (item->kind == PM_ITEM_LOOP && item->loop.openmp.parallel)
            return item->depth + item->loop.openmp.collapse == loop->depth + 1 ? item : nullptr;
    return nullptr;
}

static bool can_stand_apart(const struct pm_nest *nest, const struct pm_item *loop)
{
    const struct pm_item *shared = shared_loop_of(loop);
    if (!shared || shared->loop.openmp.simd || pm_loop_is_innermost(loop))
        return false;
    for (size_t i = 0; i < nest->symbol_count; i++)
        if (!nest->symbols[i].known)
            return false;
    for (const struct pm_item *item = loop->body; item; item = pm_item_walk(item, loop))
        if (item->kind == PM_ITEM_SWAP)
            return false;
    for (unsigned i = 0; i < nest->variable_count; i++)
        if (!nest->variables[i].rank && pm_item_writes(loop, i) &&
            !pm_scalar_is_private(nest, shared, i))
            return false;
    return true;
}

static bool is_passed(const struct pm_nest *nest, const struct pm_item *loop, unsigned variable)
{
    if (!nest->variables[variable].rank && pm_item_writes(loop, variable))
        return false;
    for (const struct pm_item *item = loop->body; item; item = pm_item_walk(item, loop))
        if (pm_expr_has_variable(item->statement.target, variable) ||
            pm_expr_has_variable(item->statement.value, variable) ||
            pm_expr_has_variable(item->condition, variable))
            return true;
    return false;
}

bool pm_lines_open_apart(struct pm_lines *lines, const struct pm_item *loop)
{
    struct pm_builder *builder = lines->builder;
    const struct pm_nest *nest = builder->nest;
    if (!can_stand_apart(nest, loop))
        return false;
    const char *parameters = "", *arguments = "";
    for (unsigned depth = 0; depth <= loop->depth; depth++) {
        const struct pm_loop *around = &pm_item_loop_at(loop, depth)->loop;
        parameters = pm_format(builder, "%s, %s %s", parameters,
                               pm_text_of_index_type(nest, around), around->index);
        arguments = pm_format(builder, "%s, %s", arguments, around->index);
    }
    for (unsigned i = 0; i < nest->variable_count; i++) {
        if (!is_passed(nest, loop, i))
            continue;
        parameters = pm_format(builder, "%s, %s", parameters,
                               pm_text_of_parameter(builder, &nest->variables[i], true));
        arguments = pm_format(builder, "%s, %s", arguments, nest->variables[i].name);
    }
    const char *name = pm_format(builder, "%s_%u", lines->apart_name, loop->order);
    pm_lines_add(lines, "    %s(%s);", name, arguments + 2);
    pm_lines_add(lines->apart, "static inline void %s(%s)", name, parameters + 2);
    pm_lines_add(lines->apart, "{");
    for (unsigned i = 0; i < nest->variable_count; i++)
        if (!nest->variables[i].rank && pm_item_writes(loop, i))
            pm_lines_add(lines->apart, "    %s;",
                         pm_text_of_parameter(builder, &nest->variables[i], false));
    return true;
}

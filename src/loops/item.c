#include "loops/item.h"

#include "loops/analysis/solver.h"

#include <string.h>

static void link_list(struct pm_builder *builder, struct pm_item **link, struct pm_item *parent,
                      bool in_otherwise, unsigned *order)
{
    while (*link) {
        struct pm_item *item = *link;
        item->parent = parent;
        item->in_otherwise = in_otherwise;
        item->depth = parent ? parent->depth + (parent->kind == PM_ITEM_LOOP) : 0;
        item->order = (*order)++;
        if (item->kind == PM_ITEM_LOOP && item->depth >= PM_MAX_DEPTH)
            pm_refuse(builder, item->where, "loops may be nested at most %d deep", PM_MAX_DEPTH);
        if (*order > PM_MAX_ITEMS)
            pm_refuse(builder, item->where, "a nest may hold at most %d loops and statements",
                      PM_MAX_ITEMS);
        link_list(builder, &item->body, item, false, order);
        link_list(builder, &item->otherwise, item, true, order);
        bool holds = item->kind == PM_ITEM_LOOP || item->kind == PM_ITEM_GUARD;
        if (holds && !item->body && !item->otherwise)
            *link = item->next;
        else
            link = &item->next;
    }
}

/* A label is never used twice, even once its loop has gone. */
static const char *new_label(struct pm_builder *builder, const char *index)
{
    struct pm_nest *nest = builder->nest;
    unsigned uses = 1;
    for (const struct pm_label_use *use = nest->labelled; use && uses == 1; use = use->next)
        if (strcmp(use->index, index) == 0)
            uses = use->count + 1;
    struct pm_label_use use = { index, uses, nest->labelled };
    nest->labelled = pm_clone(builder, &use, 1, sizeof use);
    return uses == 1 ? index : pm_format(builder, "%s.%u", index, uses);
}

void pm_nest_link(struct pm_builder *builder)
{
    unsigned order = 0;
    pm_solver_forget(builder);
    link_list(builder, &builder->nest->body, nullptr, false, &order);
    for (struct pm_item *item = builder->nest->body; item; item = pm_item_walk(item, nullptr))
        if (item->kind == PM_ITEM_LOOP && !item->loop.label)
            item->loop.label = new_label(builder, item->loop.index);
}

struct pm_item *pm_items_copy(struct pm_builder *builder, const struct pm_item *first,
                              const struct pm_item *end, struct pm_substitution substitution,
                              bool labelled)
{
    struct pm_item *list = nullptr, **link = &list;
    for (const struct pm_item *item = first; item && item != end; item = item->next) {
        struct pm_item *copy = *link = pm_clone(builder, item, 1, sizeof *item);
        const struct pm_expr **exprs[] = { &copy->loop.first, &copy->loop.last, &copy->condition,
                                           &copy->statement.target, &copy->statement.value };
        for (size_t i = 0; i < PM_COUNT(exprs); i++)
            *exprs[i] = pm_expr_substitute(builder, *exprs[i], substitution);
        for (int i = 0; item->kind == PM_ITEM_SWAP && substitution.variables && i < 2; i++)
            copy->swapped[i] = substitution.variables[item->swapped[i]];
        copy->body = pm_items_copy(builder, item->body, nullptr, substitution, labelled);
        copy->otherwise = pm_items_copy(builder, item->otherwise, nullptr, substitution, labelled);
        copy->loop.label = labelled ? item->loop.label : nullptr;
        copy->next = nullptr;
        link = &copy->next;
    }
    return list;
}

struct pm_item *pm_item_around(struct pm_builder *builder, const struct pm_item *item,
                               struct pm_item *body)
{
    struct pm_item *copy = pm_clone(builder, item, 1, sizeof *item);
    copy->body = body;
    copy->next = copy->otherwise = nullptr;
    copy->loop.label = nullptr;
    return copy;
}

struct pm_item *pm_item_guard(struct pm_builder *builder, const struct pm_expr *condition,
                              struct pm_item *body)
{
    struct pm_item guard = { PM_ITEM_GUARD, .where = body ? body->where : condition->where,
                             .condition = condition };
    return pm_item_around(builder, &guard, body);
}

struct pm_item *pm_items_join(struct pm_item *list, struct pm_item *more)
{
    struct pm_item **link = &list;
    while (*link)
        link = &(*link)->next;
    *link = more;
    return list;
}

struct pm_item **pm_item_link(struct pm_nest *nest, const struct pm_item *item)
{
    struct pm_item **link = &nest->body;
    if (item->parent)
        link = item->in_otherwise ? &item->parent->otherwise : &item->parent->body;
    while (*link != item)
        link = &(*link)->next;
    return link;
}

bool pm_item_within(const struct pm_item *item, const struct pm_item *outer)
{
    while (item && item != outer)
        item = item->parent;
    return item == outer;
}

struct pm_item *pm_item_loop_at(const struct pm_item *item, unsigned depth)
{
    while (item && (item->kind != PM_ITEM_LOOP || item->depth != depth))
        item = item->parent;
    return (struct pm_item *)item;
}

struct pm_item *pm_item_only_loop(const struct pm_item *loop)
{
    struct pm_item *body = loop->body;
    return body && body->kind == PM_ITEM_LOOP && !body->next ? body : nullptr;
}

bool pm_item_writes(const struct pm_item *root, unsigned variable)
{
    for (const struct pm_item *item = root; item; item = pm_item_walk(item, root)) {
        if (item->kind == PM_ITEM_STATEMENT && item->statement.target->variable == variable)
            return true;
        if (item->kind == PM_ITEM_SWAP &&
            (item->swapped[0] == variable || item->swapped[1] == variable))
            return true;
    }
    return false;
}

static bool is_index(const struct pm_item *list, const char *name)
{
    for (const struct pm_item *item = list; item; item = item->next)
        if ((item->kind == PM_ITEM_LOOP && strcmp(item->loop.index, name) == 0) ||
            is_index(item->body, name) || is_index(item->otherwise, name))
            return true;
    return false;
}

static bool is_taken(const struct pm_nest *nest, const char *name)
{
    for (size_t i = 0; i < nest->symbol_count; i++)
        if (strcmp(nest->symbols[i].name, name) == 0)
            return true;
    for (size_t i = 0; i < nest->variable_count; i++)
        if (strcmp(nest->variables[i].name, name) == 0)
            return true;
    return is_index(nest->body, name);
}

const char *pm_nest_fresh_name(struct pm_builder *builder, const char *name)
{
    const char *fresh = name;
    for (unsigned number = 2; is_taken(builder->nest, fresh); number++)
        fresh = pm_format(builder, "%s%u", name, number);
    return fresh;
}

unsigned pm_nest_add_variable(struct pm_builder *builder, struct pm_variable variable,
                              struct pm_place where)
{
    struct pm_nest *nest = builder->nest;
    if (nest->variable_count == PM_MAX_VARIABLES)
        pm_refuse(builder, where, "a nest may use at most %d arrays and scalars", PM_MAX_VARIABLES);
    /* The list may be shared with other nests, so it cannot grow in place. */
    struct pm_variable *variables = pm_new(builder, nest->variable_count + 1, sizeof variable);
    for (size_t i = 0; i < nest->variable_count; i++)
        variables[i] = nest->variables[i];
    variables[nest->variable_count] = variable;
    nest->variables = variables;
    return (unsigned)nest->variable_count++;
}

#include "loops/bind.h"

#include <string.h>

struct binder {
    struct pm_builder *builder;
    struct pm_item *item;
    struct pm_element_access *accesses;
};

unsigned pm_index_depth(const struct pm_item *item, unsigned id)
{
    for (item = item->parent; item; item = item->parent)
        if (item->loop.id == id)
            return item->depth;
    return 0;
}

static void bind_affine(struct binder *binder, struct pm_expr *expr)
{
    struct pm_affine *affine = pm_new(binder->builder, 1, sizeof *affine);
    affine->constant = expr->polynomial->constant;
    for (size_t i = 0; i < expr->polynomial->count; i++) {
        const struct pm_term *term = &expr->polynomial->terms[i];
        unsigned depth = term->index ? pm_index_depth(binder->item, term->index) : 0;
        int64_t *sum = term->index ? &affine->index[depth] : &affine->constant;
        *sum = pm_exact_sum(binder->builder, *sum, pm_term_weight(binder->builder, term));
        expr->indices |= term->index ? 1U << depth : 0;
    }
    expr->affine = affine;
}

static void bind_access(struct binder *binder, struct pm_expr *expr, bool conditional)
{
    struct pm_builder *builder = binder->builder;
    const struct pm_variable *array = &builder->nest->variables[expr->variable];
    struct pm_element_access *access = &binder->accesses[binder->item->access_count++];
    *access =
        (struct pm_element_access){ expr->variable, .conditional = conditional, .expr = expr };
    for (unsigned i = 0; i < expr->count; i++) {
        const struct pm_affine *subscript = expr->operands[i]->affine;
        struct pm_affine *offset = &access->offset;
        access->subscripts[i] = *subscript;
        offset->constant =
            pm_exact_sum(builder, pm_exact_product(builder, offset->constant, array->extents[i]),
                         subscript->constant);
        for (unsigned depth = 0; depth < binder->item->depth; depth++)
            offset->index[depth] = pm_exact_sum(
                builder, pm_exact_product(builder, offset->index[depth], array->extents[i]),
                subscript->index[depth]);
    }
    expr->access = access;
}

static const struct pm_expr *bind(struct binder *binder, const struct pm_expr *expr,
                                  bool conditional)
{
    if (!expr)
        return nullptr;
    struct pm_expr *copy = pm_clone(binder->builder, expr, 1, sizeof *expr);
    bool branches = expr->operation == PM_OP_SELECT || expr->operation == PM_OP_AND ||
                    expr->operation == PM_OP_OR;
    for (unsigned i = 0; i < expr->count; i++) {
        copy->operands[i] = bind(binder, expr->operands[i], conditional || (branches && i > 0));
        copy->indices |= copy->operands[i]->indices;
    }
    if (expr->operation == PM_OP_AFFINE)
        bind_affine(binder, copy);
    if (expr->operation == PM_OP_ELEMENT)
        bind_access(binder, copy, conditional);
    return copy;
}

static size_t count_elements(const struct pm_expr *expr)
{
    if (!expr || expr->operation == PM_OP_ELEMENT)
        return expr != nullptr;
    size_t count = 0;
    for (unsigned i = 0; i < expr->count; i++)
        count += count_elements(expr->operands[i]);
    return count;
}

static bool hides_a_name(const struct pm_nest *nest, const struct pm_item *loop)
{
    bool hides = false;
    for (const struct pm_item *outer = loop->parent; outer; outer = outer->parent)
        hides |= outer->kind == PM_ITEM_LOOP && strcmp(outer->loop.index, loop->loop.index) == 0;
    for (size_t i = 0; i < nest->variable_count; i++)
        hides |= strcmp(nest->variables[i].name, loop->loop.index) == 0;
    for (size_t i = 0; i < nest->symbol_count; i++)
        hides |= strcmp(nest->symbols[i].name, loop->loop.index) == 0;
    return hides;
}

void pm_nest_bind(struct pm_builder *builder)
{
    struct pm_element_access unused; /* extents and initial values hold no elements */
    for (size_t i = 0; i < builder->nest->variable_count; i++) {
        struct pm_variable *variable = &builder->nest->variables[i];
        struct binder binder = { builder, builder->nest->body, &unused };
        variable->initial = bind(&binder, variable->initial, false);
        for (unsigned j = 0; j < variable->rank; j++)
            variable->declared[j] = bind(&binder, variable->declared[j], false);
    }
    for (struct pm_item *item = builder->nest->body; item; item = pm_item_walk(item, nullptr)) {
        struct pm_statement *statement = &item->statement;
        size_t count = count_elements(item->condition) + count_elements(statement->value) +
                       count_elements(statement->target);
        struct binder binder = { builder, item, pm_new(builder, count, sizeof *binder.accesses) };
        item->accesses = binder.accesses;
        item->loop.first = bind(&binder, item->loop.first, false);
        item->loop.last = bind(&binder, item->loop.last, false);
        item->condition = bind(&binder, item->condition, false);
        statement->value = bind(&binder, statement->value, false);
        statement->target = bind(&binder, statement->target, false);
        if (statement->target && statement->target->access)
            binder.accesses[count - 1].write = true;
        if (item->kind == PM_ITEM_LOOP && hides_a_name(builder->nest, item))
            item->loop.index = pm_nest_fresh_name(builder, item->loop.index);
    }
}

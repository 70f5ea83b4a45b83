#include "loops/read/read.h"

#include "loops/analysis/liveness.h"
#include "loops/read/reader.h"

enum { MOST_NEST_TOKENS = 200000 };

/* The sizes whose values the analysis needs, because `expr` is not linear in them. */
static uint32_t multipliers(const struct pm_expr *expr)
{
    uint32_t symbols = 0;
    for (size_t i = 0; expr->polynomial && i < expr->polynomial->count; i++) {
        const struct pm_term *term = &expr->polynomial->terms[i];
        symbols |= term->degree + (term->index != 0) > 1 ? pm_term_symbols(term) : 0;
    }
    for (unsigned i = 0; i < expr->count; i++) {
        const struct pm_expr *operand = expr->operands[i];
        int64_t constant;
        bool needed =
            expr->operation >= PM_OP_BIT_AND || expr->operation == PM_OP_COMPLEMENT ||
            (i == 1 && (expr->operation == PM_OP_DIVIDE || expr->operation == PM_OP_REMAINDER)) ||
            (expr->operation == PM_OP_MULTIPLY && !pm_expr_has_indices(operand) &&
             !pm_expr_is_constant(expr->operands[1 - i], &constant));
        symbols |= needed ? pm_expr_symbols(operand) : multipliers(operand);
    }
    return symbols;
}

/* Notes what `expr` reads; returns the multipliers of its subscripts. */
static uint32_t note_reads(struct pm_nest *nest, const struct pm_expr *expr)
{
    if (pm_expr_is_reference(expr)) {
        nest->variables[expr->variable].read = true;
        return multipliers(expr);
    }
    uint32_t symbols = 0;
    for (unsigned i = 0; i < expr->count; i++)
        symbols |= note_reads(nest, expr->operands[i]);
    return symbols;
}

static void note_uses(struct pm_nest *nest)
{
    uint32_t symbols = 0;
    for (const struct pm_item *item = nest->body; item; item = pm_item_walk(item, nullptr)) {
        if (item->kind == PM_ITEM_LOOP)
            symbols |= multipliers(item->loop.first) | multipliers(item->loop.last);
        if (item->kind == PM_ITEM_GUARD)
            symbols |= note_reads(nest, item->condition) | multipliers(item->condition);
        if (item->kind != PM_ITEM_STATEMENT)
            continue;
        symbols |= note_reads(nest, item->statement.value) | multipliers(item->statement.target);
        nest->variables[item->statement.target->variable].written = true;
    }
    for (size_t i = nest->symbol_count; i-- > 0;) {
        const struct pm_expr *definition = nest->symbols[i].definition;
        symbols |= definition ? 1U << i | pm_expr_symbols(definition) : 0;
        nest->symbols[i].multiplies = symbols >> i & 1;
    }
}

/* Does the nest compute anything else from the scalar? */
static bool feeds_others(const struct pm_nest *nest, unsigned scalar)
{
    for (const struct pm_item *item = nest->body; item; item = pm_item_walk(item, nullptr))
        if (pm_expr_has_variable(item->condition, scalar) ||
            (item->kind == PM_ITEM_STATEMENT && item->statement.target->variable != scalar &&
             pm_expr_has_variable(item->statement.value, scalar)))
            return true;
    return false;
}

static void find_temporaries(const struct pm_reader *reader, struct pm_tokens rest,
                             bool in_function)
{
    struct pm_nest *nest = reader->builder->nest;
    for (unsigned i = 0; i < nest->variable_count; i++) {
        const struct pm_declaration *source = reader->sources[i];
        bool escapes = in_function && source->is_global;
        for (size_t at = 0; at < rest.count && !escapes; at++)
            escapes = pm_tokens_have(rest, at, source->name);
        struct pm_variable *variable = &nest->variables[i];
        variable->temporary = !variable->rank && variable->written && !escapes &&
                              feeds_others(nest, i) && !pm_scalar_is_input(nest, i);
    }
}

/* Into the order of their declarations, which a function that is written then keeps. */
static void sort_variables(const struct pm_reader *reader)
{
    struct pm_builder *builder = reader->builder;
    struct pm_nest *nest = builder->nest;
    struct pm_variable *sorted = pm_new(builder, nest->variable_count, sizeof *sorted);
    unsigned places[PM_MAX_VARIABLES] = {};
    for (size_t i = 0; i < nest->variable_count; i++) {
        size_t own = reader->sources[i]->position;
        for (size_t j = 0; j < nest->variable_count; j++)
            places[i] += reader->sources[j]->position < own + (j < i);
        sorted[places[i]] = nest->variables[i];
    }
    nest->variables = sorted;
    nest->body = pm_items_copy(builder, nest->body, nullptr,
                               (struct pm_substitution){ .variables = places }, true);
    pm_nest_link(builder);
}

/* Variables of different scopes may share a name, but the C that is written has one scope. */
static void make_names_unique(struct pm_builder *builder)
{
    struct pm_nest *nest = builder->nest;
    for (size_t i = 0; i < nest->variable_count; i++) {
        bool clashes = false;
        for (size_t j = 0; j < i; j++)
            clashes |= strcmp(nest->variables[i].name, nest->variables[j].name) == 0;
        for (size_t j = 0; j < nest->symbol_count; j++)
            clashes |= strcmp(nest->variables[i].name, nest->symbols[j].name) == 0;
        if (clashes)
            nest->variables[i].name = pm_nest_fresh_name(builder, nest->variables[i].name);
    }
}

void pm_nest_read(struct pm_builder *builder, struct pm_tokens tokens, struct pm_macros macros,
                  const char *function, struct pm_place file)
{
    struct pm_region region = pm_region_find(builder, tokens, function, file);
    if (region.end - region.first > MOST_NEST_TOKENS)
        pm_refuse(builder, file, "the loops have more than %d tokens", MOST_NEST_TOKENS);
    struct pm_nest *nest = builder->nest;
    const char *name = region.function.name;
    *nest = (struct pm_nest){ name && pm_is_name_character(name[0]) && strcmp(name, "main") != 0
                                  ? name
                                  : "kernel",
                              .symbols = pm_new(builder, PM_MAX_SYMBOLS, sizeof *nest->symbols) };
    struct pm_reader reader = { builder, macros,
                                .scope = pm_region_scope(builder, tokens, region) };
    struct pm_parse parse = { PM_GOAL_STATEMENTS, pm_tokens_slice(tokens, region.first, region.end),
                              pm_scope_is_type, reader.scope };
    struct pm_syntax *block;
    pm_builder_require(builder, pm_syntax_parse(parse, builder->arena, &block, builder->error));
    pm_usages_collect(&reader, block);
    nest->body = pm_read_statement(&reader, block);
    pm_nest_link(builder);
    if (!nest->labelled)
        pm_refuse(builder, file, "the loops compute nothing");
    note_uses(nest);
    find_temporaries(&reader, pm_tokens_slice(tokens, region.end, region.function.end),
                     name != nullptr);
    nest->is_function = nest->name == name;
    nest->parameters = pm_read_signature(&reader, tokens, region);
    sort_variables(&reader);
    make_names_unique(builder);
}

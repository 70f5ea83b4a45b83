/* Whether the C that is written can stand in for the user's function. */
#include "loops/read/reader.h"

static struct pm_symbol *find_symbol(struct pm_nest *nest, const char *name)
{
    for (size_t i = 0; i < nest->symbol_count; i++)
        if (strcmp(nest->symbols[i].name, name) == 0)
            return &nest->symbols[i];
    return nullptr;
}

/* A new bound such as j - n + 2 would wrap around if a size were unsigned. */
static bool can_keep(struct pm_reader *reader, const char *word)
{
    const struct pm_declaration *found = pm_scope_find(reader->scope, word);
    struct pm_symbol *symbol = find_symbol(reader->builder->nest, word);
    if (!found || !found->is_argument)
        return symbol || pm_syntax_is_type_word(word);
    if (!symbol)
        return !found->value;
    symbol->is_parameter = true;
    return pm_declaration_shape(found).type_name[0] != 'u';
}

static bool needs_only_parameters(const struct pm_reader *reader)
{
    const struct pm_nest *nest = reader->builder->nest;
    for (size_t i = 0; i < nest->variable_count; i++) {
        const struct pm_variable *variable = &nest->variables[i];
        const struct pm_declaration *source = reader->sources[i];
        const struct pm_declaration *outer = pm_scope_find(reader->scope, variable->name);
        if (variable->temporary ? outer && outer->is_argument
                                : !source->is_argument || (!variable->rank && variable->written))
            return false;
    }
    for (size_t i = 0; i < nest->symbol_count; i++) {
        const struct pm_symbol *symbol = &nest->symbols[i];
        const struct pm_declaration *outer = pm_scope_find(reader->scope, symbol->name);
        if (!symbol->is_parameter && !symbol->definition &&
            (!symbol->known || (outer && !outer->macro_body)))
            return false;
    }
    return true;
}

/* An index or a followed name is no variable of the nest, so nothing would write it. */
static bool assigns_global(const struct pm_reader *reader)
{
    for (size_t i = 0; i < reader->usage_count; i++) {
        const struct pm_declaration *outer = pm_scope_find(reader->scope, reader->usages[i].name);
        if (reader->usages[i].assigned && outer && outer->is_global)
            return true;
    }
    return false;
}

const char *pm_read_signature(struct pm_reader *reader, struct pm_tokens tokens,
                              struct pm_region region)
{
    struct pm_function function = region.function;
    if (!function.name || function.parameters < 2 || region.first != function.body + 1 ||
        region.end != function.end - 1 ||
        !pm_tokens_have(tokens, function.parameters - 2, "void") ||
        function.body - function.parameters > PM_MAX_NESTING)
        return nullptr;
    const char *text = "", *before = "(";
    for (size_t at = function.parameters + 1; at + 1 < function.body; at++) {
        const struct pm_token *token = &tokens.items[at];
        if (token->kind > PM_TOKEN_MARK ||
            (token->kind == PM_TOKEN_NAME && !can_keep(reader, token->text)))
            return nullptr;
        bool joined = pm_word_among(before, "( [ *") || pm_word_among(token->text, ", ) [ ]");
        text = pm_format(reader->builder, "%s%s%s", text, joined ? "" : " ", token->text);
        before = token->text;
    }
    return *text && needs_only_parameters(reader) && !assigns_global(reader) ? text : nullptr;
}

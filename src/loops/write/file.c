/* A nest as a C file. */
#include "loops/program.h"
#include "loops/write/lines.h"
#include "syntax/token.h"

#include <inttypes.h>

struct writing {
    const char *name, *text;
    const char *parameters; /* the user's own; or nullptr */
    bool for_user;
};

static const struct {
    const char *name, *definition;
} helpers[] = {
    { "min", "(a, b) ((a) < (b) ? (a) : (b))" },
    { "max", "(a, b) ((a) > (b) ? (a) : (b))" },
    { "floord", "(n, d) (((n) < 0 ? (n) - (d) + 1 : (n)) / (d))" },
};

static bool calls(const char *code, const char *name)
{
    for (const char *at = code; (at = strstr(at, name)); at++)
        if (at > code && !pm_is_name_character(at[-1]) && at[strlen(name)] == '(')
            return true;
    return false;
}

static bool is_result(const struct pm_variable *variable)
{
    return !variable->rank && variable->written && !variable->temporary;
}

static const char *result_name(struct pm_builder *builder, const struct pm_variable *variable)
{
    return pm_nest_fresh_name(builder, pm_format(builder, "%s_result", variable->name));
}

const char *pm_text_of_parameter(struct pm_builder *builder, const struct pm_variable *variable,
                                 bool restricted)
{
    if (!variable->rank)
        return pm_format(builder, "%s %s", variable->type_name, variable->name);
    const char *qualifier = restricted ? "restrict " : "";
    if (!variable->declared[0])
        return pm_text_of_pointer(builder, variable,
                                  pm_format(builder, "%s%s", qualifier, variable->name));
    const char *text = pm_format(builder, "%s %s", variable->type_name, variable->name);
    for (unsigned i = 0; i < variable->rank; i++)
        text = pm_format(builder, "%s[%s%s]", text, i ? "" : qualifier,
                         pm_text_of(builder, nullptr, variable->declared[i]));
    return text;
}

/* Arrays that change places cannot be restrict. */
static const char *parameter_of(struct pm_builder *builder, const struct pm_variable *variable)
{
    if (is_result(variable))
        return pm_format(builder, "%s *%s", variable->type_name, result_name(builder, variable));
    return pm_text_of_parameter(builder, variable, !variable->swapped);
}

static const char *parameters_of(struct pm_builder *builder)
{
    const struct pm_nest *nest = builder->nest;
    const char *text = "";
    for (size_t i = 0; i < nest->symbol_count; i++)
        if (!nest->symbols[i].known)
            text = pm_format(builder, "%s, long %s", text, nest->symbols[i].name);
    for (size_t i = 0; i < nest->variable_count; i++)
        if (!nest->variables[i].temporary)
            text = pm_format(builder, "%s, %s", text, parameter_of(builder, &nest->variables[i]));
    return *text ? text + 2 : "void";
}

static const char *function_of(struct pm_builder *builder, const struct writing *writing)
{
    const struct pm_nest *nest = builder->nest;
    struct pm_lines apart = { .builder = builder };
    struct pm_lines lines = { .builder = builder,
                              .apart = writing->for_user ? nullptr : &apart,
                              .apart_name = writing->name };
    for (size_t i = 0; i < nest->variable_count; i++)
        if (nest->variables[i].initial && !nest->variables[i].temporary && !writing->parameters)
            pm_lines_add(&lines, "/* In the source, %s starts as %s. */", nest->variables[i].name,
                         pm_text_of(builder, nullptr, nest->variables[i].initial));
    pm_lines_add(&lines, "void %s(%s)", writing->name,
                 writing->parameters ? writing->parameters : parameters_of(builder));
    pm_lines_add(&lines, "{");
    for (size_t i = 0; i < nest->symbol_count && writing->parameters; i++)
        if (nest->symbols[i].is_parameter && nest->symbols[i].fixed)
            pm_lines_add(&lines,
                         "    assert(%s == %" PRId64 "); /* the loops hold for this value alone */",
                         nest->symbols[i].name, nest->symbols[i].value);
    for (size_t i = 0; i < nest->variable_count; i++) {
        const struct pm_variable *scalar = &nest->variables[i];
        if (is_result(scalar))
            pm_lines_add(&lines, "    %s %s = *%s;", scalar->type_name, scalar->name,
                         result_name(builder, scalar));
        if (scalar->temporary)
            pm_lines_add(&lines, "    %s %s;", scalar->type_name, scalar->name);
    }
    pm_lines_add_body(&lines);
    for (size_t i = 0; i < nest->variable_count; i++)
        if (is_result(&nest->variables[i]))
            pm_lines_add(&lines, "    *%s = %s;", result_name(builder, &nest->variables[i]),
                         nest->variables[i].name);
    pm_lines_add(&lines, "}");
    return pm_format(builder, "%s%s", pm_lines_join(&apart), pm_lines_join(&lines));
}

static void write_sizes(struct pm_lines *lines, const struct writing *writing)
{
    const struct pm_nest *nest = lines->builder->nest;
    for (size_t i = 0; i < nest->symbol_count; i++) {
        const struct pm_symbol *symbol = &nest->symbols[i];
        if (!symbol->known || symbol->definition || (symbol->is_parameter && writing->parameters))
            continue;
        const char *value = pm_format(
            lines->builder, symbol->value < 0 ? "(%" PRId64 ")" : "%" PRId64, symbol->value);
        pm_lines_add(lines, "#ifndef %s\n#define %s %s\n#endif", symbol->name, symbol->name, value);
        if (symbol->fixed)
            pm_lines_add(lines,
                         "#if %s != %s\n#error \"these loops are right only if %s is %s\"\n#endif",
                         symbol->name, value, symbol->name, value);
    }
}

static void write_file(struct pm_builder *builder, void *context)
{
    struct writing *writing = context;
    const struct pm_nest *nest = builder->nest;
    pm_directives_check(builder);
    if (!writing->name) {
        writing->parameters = nest->parameters;
        writing->name = pm_format(builder, "%s%s", nest->name,
                                  nest->is_function && !nest->parameters ? "_nest" : "");
    }
    const char *function = function_of(builder, writing), *title = "";
    struct pm_lines lines = { .builder = builder };
    for (size_t i = 0; i < nest->transform_count; i++)
        title = pm_format(builder, "%s, %s%s", title, i ? "" : "after ", nest->transforms[i]);
    pm_lines_add(&lines, "/* %s%s */", nest->name, title);
    if (nest->reordered)
        pm_lines_add(&lines, "/* Reductions are reordered, so their rounding differs. */");
    if (calls(function, "assert"))
        pm_lines_add(&lines, "#include <assert.h>");
    pm_lines_add(&lines, "#include <math.h>");
    if (calls(function, "abs") || calls(function, "labs"))
        pm_lines_add(&lines, "#include <stdlib.h>");
    pm_lines_add(&lines, "%s", "");
    size_t count = lines.count;
    write_sizes(&lines, writing);
    for (size_t i = 0; i < PM_COUNT(helpers); i++)
        if (calls(function, helpers[i].name))
            pm_lines_add(&lines, "#define %s%s", helpers[i].name, helpers[i].definition);
    writing->text = pm_format(builder, "%s%s%s", pm_lines_join(&lines),
                              lines.count > count ? "\n" : "", function);
}

bool pm_nest_write(const struct pm_nest *nest, const char *name, struct pm_arena *arena,
                   const char **text, struct pm_error *error)
{
    struct pm_builder builder = { arena, error, .nest = (struct pm_nest *)nest };
    struct writing writing = { .name = name, .for_user = !name };
    bool written = pm_builder_run(&builder, write_file, &writing);
    *text = writing.text;
    return written;
}

/* What a name stands for: an index, a size, a value made of those, or a variable. */
#include "loops/read/reader.h"

bool pm_name_is_followed(const struct pm_reader *reader, struct pm_declaration *declaration)
{
    return pm_usage_of(reader, declaration->name).decides &&
           pm_declaration_is_integer(declaration) &&
           pm_declaration_shape(declaration).type >= PM_INT;
}

static void check_overlap(struct pm_reader *reader, const struct pm_declaration *array,
                          struct pm_place where)
{
    const struct pm_declaration *storage = pm_declaration_storage(array);
    if (array->in_nest && storage != array && reader->depth > 0)
        pm_refuse(reader->builder, where,
                  "'%s' points into '%s' in a way that cannot be followed; index '%s' itself",
                  array->name, storage->name, storage->name);
    for (size_t i = 0; i < reader->builder->nest->variable_count; i++) {
        const struct pm_declaration *other = pm_declaration_storage(reader->sources[i]);
        if (reader->builder->nest->variables[i].rank && other->name == storage->name)
            pm_refuse(reader->builder, where,
                      "'%s' and '%s' may overlap, as both lie in '%s'; use one name for an array",
                      array->name, reader->sources[i]->name, storage->name);
    }
}

static struct pm_variable describe(struct pm_reader *reader, struct pm_declaration *declaration,
                                   struct pm_place where)
{
    struct pm_shape shape = pm_declaration_shape(declaration);
    if (shape.flaw)
        pm_refuse(reader->builder, where, "'%s' %s", declaration->name, shape.flaw);
    struct pm_variable variable = { declaration->name, shape.type, shape.type_name,
                                    shape.element_bytes, .rank = shape.rank };
    for (unsigned i = 0; i < shape.rank; i++)
        if (shape.extents[i])
            variable.declared[i] =
                pm_read_size_in(reader, shape.extents[i], declaration->previous, "extent");
    const struct pm_syntax *initial = declaration->in_nest ? nullptr : declaration->initial;
    const struct pm_syntax *number =
        pm_syntax_is(initial, PM_SYNTAX_UNARY, "-") ? initial->parts[0] : initial;
    if (shape.rank)
        check_overlap(reader, declaration, where);
    else if (number && number->kind == PM_SYNTAX_NUMBER && !reader->deciding)
        variable.initial = pm_read_value(reader, initial);
    return variable;
}

unsigned pm_read_variable(struct pm_reader *reader, const struct pm_syntax *name)
{
    struct pm_declaration *declaration = pm_scope_find(reader->scope, name->text);
    if (!declaration)
        pm_refuse(reader->builder, name->where,
                  "'%s' is not declared, or not as a number, an array of numbers or a pointer",
                  name->text);
    if (declaration->macro_body || declaration->is_index)
        pm_refuse(reader->builder, name->where, "'%s' is %s, not a variable", name->text,
                  declaration->is_index ? "a loop's index" : "a size");
    if (!declaration->has_variable) {
        struct pm_variable variable = describe(reader, declaration, name->where);
        declaration->variable = pm_nest_add_variable(reader->builder, variable, name->where);
        declaration->has_variable = true;
        reader->sources[declaration->variable] = declaration;
    }
    return declaration->variable;
}

/* Indices are written as signed, and a followed name as its value; arithmetic needs their type. */
static const struct pm_expr *typed_value(struct pm_reader *reader,
                                         const struct pm_declaration *declaration,
                                         struct pm_place where)
{
    struct pm_shape shape = pm_declaration_shape(declaration);
    bool differs = shape.type_name[0] == 'u' || (shape.type == PM_LONG && !declaration->is_index);
    if (reader->deciding || reader->comparing || shape.type < PM_INT || !differs)
        return declaration->value;
    return pm_expr_new(reader->builder, (struct pm_expr){ PM_OP_CAST,
                                                          shape.type,
                                                          1,
                                                          { declaration->value },
                                                          .text = shape.type_name,
                                                          .where = where });
}

const struct pm_expr *pm_read_name(struct pm_reader *reader, const struct pm_syntax *name)
{
    struct pm_declaration *declaration = pm_scope_find(reader->scope, name->text);
    struct pm_usage usage = pm_usage_of(reader, name->text);
    bool is_size =
        reader->deciding || usage.decides || pm_macros_set_size(reader->macros, name->text);
    if (declaration && declaration->value)
        return declaration->is_index || declaration->in_nest || usage.assigned
                   ? typed_value(reader, declaration, name->where)
                   : declaration->value;
    if (!declaration && is_size && !usage.assigned)
        return pm_size_add(reader, (struct pm_symbol){ name->text, .where = name->where }, PM_INT);
    if (declaration && (is_size || declaration->macro_body) &&
        pm_declaration_is_integer(declaration) && (!usage.assigned || declaration->in_caller) &&
        !declaration->in_nest)
        return declaration->value = pm_size_read(reader, name, declaration);
    if (declaration ? pm_name_is_followed(reader, declaration) : usage.decides)
        pm_refuse(reader->builder, name->where,
                  "'%s' has no one value here: an earlier iteration, loop or branch sets it; "
                  "write it in terms of the loop indices",
                  name->text);
    unsigned number = pm_read_variable(reader, name);
    const struct pm_variable *variable = &reader->builder->nest->variables[number];
    if (variable->rank)
        pm_refuse(reader->builder, name->where,
                  "'%s' is an array, and pointers are not followed; give it %u subscript%s",
                  name->text, variable->rank, variable->rank == 1 ? "" : "s");
    return pm_expr_new(
        reader->builder,
        (struct pm_expr){ PM_OP_SCALAR, variable->type, .variable = number, .where = name->where });
}

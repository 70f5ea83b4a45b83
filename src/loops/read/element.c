/* Elements of arrays. While one is being read, the operand after its `count` subscripts may hold an
 * offset that the next subscript adds to. */
#include "loops/read/reader.h"

/* Parts without indices, such as N / 2, become sizes of their own. nullptr if that is not enough.
 */
static const struct pm_expr *make_affine(struct pm_reader *reader, const struct pm_expr *expr,
                                         struct pm_place where)
{
    if (expr->operation == PM_OP_AFFINE)
        return expr;
    if (!pm_expr_has_indices(expr))
        return pm_size_add(reader, (struct pm_symbol){ "", where, .definition = expr }, expr->type);
    if (expr->operation != PM_OP_ADD && expr->operation != PM_OP_MULTIPLY)
        return nullptr;
    const struct pm_expr *left = make_affine(reader, expr->operands[0], where);
    const struct pm_expr *right = make_affine(reader, expr->operands[1], where);
    expr = left && right ? pm_expr_apply(reader->builder, expr->operation, left, right) : nullptr;
    return expr && expr->operation == PM_OP_AFFINE ? expr : nullptr;
}

static void add_subscript(struct pm_reader *reader, struct pm_expr *element,
                          const struct pm_expr *subscript, struct pm_place where)
{
    const struct pm_variable *array = &reader->builder->nest->variables[element->variable];
    if (element->count == array->rank)
        pm_refuse(reader->builder, where, "'%s' takes %u subscript%s", array->name, array->rank,
                  array->rank == 1 ? "" : "s");
    if (element->operands[element->count])
        subscript =
            pm_expr_apply(reader->builder, PM_OP_ADD, element->operands[element->count], subscript);
    element->operands[element->count] = make_affine(reader, subscript, where);
    if (!element->operands[element->count++])
        pm_refuse(reader->builder, where,
                  "this subscript of '%s' is not affine; it may add up indices, each times a size "
                  "or a constant, but not multiply, divide or compare them",
                  array->name);
}

/* `*p` is p[0], and `*(p + i - 1)` is p[i - 1]. Returns the pointer, and adds to `offset`. */
static const struct pm_syntax *split_pointer(struct pm_reader *reader, const struct pm_syntax *node,
                                             const struct pm_expr **offset)
{
    if (node->kind != PM_SYNTAX_BINARY || !pm_word_among(node->text, "+ -"))
        return node;
    const struct pm_syntax *pointer = split_pointer(reader, node->parts[0], offset);
    *offset = pm_expr_apply(reader->builder, pm_operation_named(node->text, 2), *offset,
                            pm_read_static(reader, node->parts[1], "subscript"));
    return pointer;
}

static void read_subscripts(struct pm_reader *reader, const struct pm_syntax *node,
                            struct pm_expr *element)
{
    if (node->kind == PM_SYNTAX_NAME) {
        const struct pm_declaration *found = pm_scope_find(reader->scope, node->text);
        if (found && found->row)
            *element = *found->row;
        else
            element->variable = pm_read_variable(reader, node);
        element->where = node->where;
    } else if (node->kind == PM_SYNTAX_SUBSCRIPT) {
        read_subscripts(reader, node->parts[0], element);
        add_subscript(reader, element, pm_read_static(reader, node->parts[1], "subscript"),
                      pm_syntax_start(node->parts[1]));
    } else if (pm_syntax_is(node, PM_SYNTAX_UNARY, "*")) {
        const struct pm_expr *offset = pm_expr_integer(reader->builder, 0);
        read_subscripts(reader, split_pointer(reader, node->parts[0], &offset), element);
        add_subscript(reader, element, offset, node->where);
    } else {
        pm_refuse(reader->builder, node->where,
                  "only a named array can be indexed; members and pointers are not followed");
    }
}

const struct pm_expr *pm_read_element(struct pm_reader *reader, const struct pm_syntax *node)
{
    struct pm_expr element = { .operation = PM_OP_ELEMENT };
    read_subscripts(reader, node, &element);
    const struct pm_variable *array = &reader->builder->nest->variables[element.variable];
    if (element.count < array->rank)
        pm_refuse(reader->builder, element.where, "'%s' takes %u subscripts", array->name,
                  array->rank);
    element.type = array->type;
    return pm_expr_new(reader->builder, element);
}

void pm_read_row(struct pm_reader *reader, struct pm_declaration *pointer)
{
    const struct pm_syntax *root = pointer->initial;
    while (root->kind == PM_SYNTAX_SUBSCRIPT || root->kind == PM_SYNTAX_BINARY ||
           root->kind == PM_SYNTAX_UNARY)
        root = root->parts[0];
    if (root->kind != PM_SYNTAX_NAME || pm_usage_of(reader, pointer->name).assigned)
        return;
    struct pm_expr row = { .operation = PM_OP_ELEMENT };
    const struct pm_expr *offset = pm_expr_integer(reader->builder, 0);
    const struct pm_syntax *base = split_pointer(reader, pointer->initial, &offset);
    bool is_address = pm_syntax_is(base, PM_SYNTAX_UNARY, "&");
    read_subscripts(reader, is_address ? base->parts[0] : base, &row);
    const struct pm_variable *array = &reader->builder->nest->variables[row.variable];
    struct pm_shape shape = pm_declaration_shape(pointer);
    if (!array->rank || row.count + !is_address != array->rank || shape.rank != 1 ||
        strcmp(shape.type_name, array->type_name) != 0)
        return;
    row.count = array->rank - 1;
    if (row.operands[row.count])
        offset = pm_expr_apply(reader->builder, PM_OP_ADD, row.operands[row.count], offset);
    row.operands[row.count] = offset;
    pointer->row = pm_clone(reader->builder, &row, 1, sizeof row);
    pointer->row_depth = reader->depth;
}

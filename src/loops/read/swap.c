/* `t = a; a = b; b = t;` on pointers, and `swap(a, b)`. */
#include "loops/read/reader.h"

static const struct pm_syntax *name_in(const struct pm_syntax *node)
{
    if (node && node->kind == PM_SYNTAX_CAST)
        node = node->parts[1];
    if (pm_syntax_is(node, PM_SYNTAX_UNARY, "&"))
        node = node->parts[0];
    return node && node->kind == PM_SYNTAX_NAME ? node : nullptr;
}

static bool is_array(struct pm_reader *reader, const struct pm_syntax *name)
{
    const struct pm_declaration *found = name ? pm_scope_find(reader->scope, name->text) : nullptr;
    return found && pm_declaration_shape(found).rank > 0;
}

/* `to = from;`, or a declaration of `to` alone that does the same. */
struct move {
    const struct pm_syntax *to, *from;
};

static struct move move_in(const struct pm_syntax *node)
{
    if (node && node->kind == PM_SYNTAX_DECLARATION && !node->parts[1]->next &&
        node->parts[1]->kind == PM_SYNTAX_INITIALISED) {
        const struct pm_syntax *name = node->parts[1];
        while (name->kind != PM_SYNTAX_NAME)
            name = name->parts[0];
        return (struct move){ name, name_in(node->parts[1]->parts[1]) };
    }
    if (pm_syntax_is(node, PM_SYNTAX_ASSIGN, "="))
        return (struct move){ name_in(node->parts[0]), name_in(node->parts[1]) };
    return (struct move){};
}

static bool same(const struct pm_syntax *a, const struct pm_syntax *b)
{
    return a && b && strcmp(a->text, b->text) == 0;
}

/* A pointer into either array stays where it was, and so no longer goes by that array's name. */
static void forget_rows(struct pm_reader *reader, const struct pm_item *swap)
{
    for (struct pm_declaration *pointer = reader->scope; pointer; pointer = pointer->previous) {
        if (!pointer->row || !pm_item_writes(swap, pointer->row->variable))
            continue;
        if (pointer->row_depth < reader->depth)
            pm_refuse(
                reader->builder, swap->where,
                "'%s' points into an array that changes places here; declare it inside this loop",
                pointer->name);
        pointer->row = nullptr;
    }
}

static struct pm_item *make_swap(struct pm_reader *reader, const struct pm_syntax *first,
                                 const struct pm_syntax *second)
{
    struct pm_item swap = { PM_ITEM_SWAP, .where = first->where };
    swap.swapped[0] = pm_read_variable(reader, first);
    swap.swapped[1] = pm_read_variable(reader, second);
    struct pm_variable *a = &reader->builder->nest->variables[swap.swapped[0]];
    struct pm_variable *b = &reader->builder->nest->variables[swap.swapped[1]];
    bool alike = a != b && a->rank == b->rank && strcmp(a->type_name, b->type_name) == 0;
    for (unsigned i = 0; alike && i < a->rank; i++)
        alike = !a->declared[i] || !b->declared[i] || pm_expr_equal(a->declared[i], b->declared[i]);
    if (!alike)
        pm_refuse(reader->builder, first->where,
                  "'%s' and '%s' can change places only if they are two arrays of one type and "
                  "shape",
                  a->name, b->name);
    a->swapped = b->swapped = true;
    forget_rows(reader, &swap);
    return pm_clone(reader->builder, &swap, 1, sizeof swap);
}

struct pm_item *pm_read_swap(struct pm_reader *reader, const struct pm_syntax **node)
{
    const struct pm_syntax *first = *node;
    if (first->kind == PM_SYNTAX_CALL && pm_word_among(first->parts[0]->text, "swap SWAP")) {
        const struct pm_syntax *a = first->parts[1], *b = a ? a->next : nullptr;
        bool swaps = b && !b->next && is_array(reader, name_in(a)) && is_array(reader, name_in(b));
        return swaps ? make_swap(reader, name_in(a), name_in(b)) : nullptr;
    }
    const struct pm_syntax *third = first->next ? first->next->next : nullptr;
    struct move save = move_in(first), shift = move_in(first->next), restore = move_in(third);
    if (!same(save.from, shift.to) || !same(shift.from, restore.to) ||
        !same(restore.from, save.to) || !is_array(reader, save.from) ||
        !is_array(reader, shift.from))
        return nullptr;
    *node = third;
    return make_swap(reader, save.from, shift.from);
}

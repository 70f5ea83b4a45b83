#include "loops/transform/edits.h"
#include "loops/write/lines.h"

static void write_list(struct pm_lines *lines, const struct pm_item *list, bool in_region);

const char *pm_text_of_pointer(struct pm_builder *builder, const struct pm_variable *array,
                               const char *name)
{
    const char *text =
        pm_format(builder, array->rank > 1 ? "%s (*%s)" : "%s *%s", array->type_name, name);
    for (unsigned i = 1; i < array->rank; i++)
        text = pm_format(builder, "%s[%s]", text, pm_text_of(builder, nullptr, array->declared[i]));
    return text;
}

const char *pm_text_of_index_type(const struct pm_nest *nest, const struct pm_loop *loop)
{
    bool is_long = loop->type == PM_LONG;
    for (size_t i = 0; i < nest->variable_count; i++)
        is_long |= nest->variables[i].bytes / nest->variables[i].element_bytes > INT32_MAX;
    return is_long ? "long" : "int";
}

static void write_inside(struct pm_lines *lines, const struct pm_item *list, bool in_region)
{
    lines->indent++;
    write_list(lines, list, in_region);
    lines->indent--;
}

/* One loop over the product of the ranges, from which each index is worked out. */
static void write_coalesced(struct pm_lines *lines, const struct pm_item *top, bool in_region)
{
    struct pm_builder *builder = lines->builder;
    const struct pm_item *loops[PM_MAX_DEPTH], *item = top;
    const char *trips[PM_MAX_DEPTH], *name = "", *total = "(long)";
    unsigned count = top->loop.coalesced;
    for (unsigned k = 0; k < count; k++, item = item->body) {
        const struct pm_expr *size =
            pm_expr_with(builder, PM_OP_ADD, pm_loop_steps(builder, &item->loop), 1);
        loops[k] = item;
        trips[k] = pm_text_within(builder, item, size, PM_OP_NEGATE);
        name = pm_format(builder, "%s%s", name, item->loop.index);
        total = pm_format(
            builder, "%s%s%s", total, k ? " * " : "",
            pm_text_within(builder, item, pm_expr_with(builder, PM_OP_MAX, size, 0), PM_OP_NEGATE));
    }
    name = pm_nest_fresh_name(builder, name);
    pm_lines_add(lines, "for (long %s = 0; %s < %s; %s++) {", name, name, total, name);
    lines->indent++;
    for (unsigned k = 0; k < count; k++) {
        const struct pm_loop *loop = &loops[k]->loop;
        const char *value = name;
        int64_t first;
        for (unsigned inner = count - 1; inner > k; inner--)
            value = pm_format(builder, "%s / %s", value, trips[inner]);
        value = k ? pm_format(builder, "%s %% %s", value, trips[k]) : value;
        if (loop->step != 1)
            value = pm_format(builder, "%s * %lld", value, (long long)loop->step);
        if (!pm_expr_is_constant(loop->first, &first) || first != 0)
            value = pm_format(builder, "%s + %s",
                              pm_text_within(builder, loops[k], loop->first, PM_OP_ADD), value);
        pm_lines_add(lines, "%s %s = %s;", pm_text_of_index_type(builder->nest, loop), loop->index,
                     value);
    }
    write_list(lines, item, in_region);
    lines->indent--;
    pm_lines_add(lines, "}");
}

/* The `omp parallel` block that can hold the item; 0 if all threads would repeat some of it. */
static unsigned region_of(const struct pm_item *item)
{
    const struct pm_sharing *openmp = &item->loop.openmp;
    for (const struct pm_item *child = item->body; child && !openmp->parallel; child = child->next)
        if (region_of(child) != openmp->region)
            return 0;
    return openmp->region;
}

static bool needs_braces(const struct pm_item *body, bool in_region)
{
    return body->next || body->kind == PM_ITEM_GUARD || body->kind == PM_ITEM_SWAP ||
           (region_of(body) && !in_region);
}

static void write_loop(struct pm_lines *lines, const struct pm_item *item, bool in_region)
{
    struct pm_builder *builder = lines->builder;
    const char *directive = pm_text_of_directive(builder, item, in_region);
    in_region |= item->loop.openmp.parallel;
    if (directive)
        pm_lines_add(lines, "#pragma %s", directive);
    if (item->loop.coalesced > 1) {
        write_coalesced(lines, item, in_region);
        return;
    }
    bool braces = needs_braces(item->body, in_region);
    pm_lines_add(lines, "for (%s %s)%s", pm_text_of_index_type(builder->nest, &item->loop),
                 pm_text_of_header(builder, item), braces ? " {" : "");
    if (lines->apart && pm_lines_open_apart(lines, item)) {
        write_inside(lines->apart, item->body, in_region);
        pm_lines_add(lines->apart, "}");
    } else {
        write_inside(lines, item->body, in_region);
    }
    if (braces)
        pm_lines_add(lines, "}");
}

static void write_guard(struct pm_lines *lines, const struct pm_item *item, bool in_region)
{
    struct pm_builder *builder = lines->builder;
    const struct pm_expr *condition =
        item->body ? item->condition : pm_expr_apply(builder, PM_OP_NOT, item->condition, nullptr);
    pm_lines_add(lines, "if (%s) {", pm_text_of(builder, item, condition));
    write_inside(lines, item->body ? item->body : item->otherwise, in_region);
    if (item->body && item->otherwise) {
        pm_lines_add(lines, "} else {");
        write_inside(lines, item->otherwise, in_region);
    }
    pm_lines_add(lines, "}");
}

static void write_swap(struct pm_lines *lines, const struct pm_item *item)
{
    struct pm_builder *builder = lines->builder;
    const struct pm_variable *a = &builder->nest->variables[item->swapped[0]];
    const struct pm_variable *b = &builder->nest->variables[item->swapped[1]];
    const char *spare = pm_nest_fresh_name(builder, "spare");
    pm_lines_add(lines, "{ %s = %s; %s = %s; %s = %s; }", pm_text_of_pointer(builder, a, spare),
                 a->name, a->name, b->name, b->name, spare);
}

static void write_item(struct pm_lines *lines, const struct pm_item *item, bool in_region)
{
    if (item->kind == PM_ITEM_LOOP)
        write_loop(lines, item, in_region);
    else if (item->kind == PM_ITEM_GUARD)
        write_guard(lines, item, in_region);
    else if (item->kind == PM_ITEM_SWAP)
        write_swap(lines, item);
    else
        pm_lines_add(lines, "%s", pm_text_of_statement(lines->builder, item));
}

static void write_list(struct pm_lines *lines, const struct pm_item *list, bool in_region)
{
    for (const struct pm_item *item = list; item;) {
        unsigned region = in_region ? 0 : region_of(item);
        bool alone = item->loop.openmp.parallel && (!item->next || region_of(item->next) != region);
        if (!region || alone) {
            write_item(lines, item, in_region);
            item = item->next;
            continue;
        }
        const struct pm_item *shared = item;
        while (!shared->loop.openmp.parallel && shared->body)
            shared = shared->body;
        pm_lines_add(lines, "#pragma omp parallel%s", pm_text_of_condition(lines->builder, shared));
        pm_lines_add(lines, "{");
        lines->indent++;
        for (; item && region_of(item) == region; item = item->next)
            write_item(lines, item, true);
        lines->indent--;
        pm_lines_add(lines, "}");
    }
}

void pm_lines_add_body(struct pm_lines *lines)
{
    write_inside(lines, lines->builder->nest->body, false);
}

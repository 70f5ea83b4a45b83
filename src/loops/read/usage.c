/* A look at the whole nest before it is read, to tell sizes and index arithmetic from data. */
#include "loops/read/reader.h"

enum { MOST_NAMES = 2048, MOST_ROUNDS = 16 };

static struct pm_usage *find(const struct pm_reader *reader, const char *name)
{
    for (size_t i = 0; i < reader->usage_count; i++)
        if (strcmp(reader->usages[i].name, name) == 0)
            return &reader->usages[i];
    return nullptr;
}

struct pm_usage pm_usage_of(const struct pm_reader *reader, const char *name)
{
    const struct pm_usage *usage = find(reader, name);
    return usage ? *usage : (struct pm_usage){ .name = name };
}

static struct pm_usage *enter(struct pm_reader *reader, const struct pm_syntax *name)
{
    struct pm_usage *usage = find(reader, name->text);
    if (usage)
        return usage;
    if (reader->usage_count == MOST_NAMES)
        pm_refuse(reader->builder, name->where, "a nest may use at most %d names", MOST_NAMES);
    reader->usages =
        pm_grow(reader->builder, reader->usages, reader->usage_count, sizeof *reader->usages);
    reader->usages[reader->usage_count] = (struct pm_usage){ .name = name->text };
    return &reader->usages[reader->usage_count++];
}

static bool part_decides(const struct pm_reader *reader, const struct pm_syntax *node, int part)
{
    switch (node->kind) {
    case PM_SYNTAX_FOR:
        return part < 3;
    case PM_SYNTAX_SUBSCRIPT:
    case PM_SYNTAX_ARRAY:
        return part == 1;
    case PM_SYNTAX_ASSIGN:
    case PM_SYNTAX_INITIALISED:
        return node->parts[0] && (node->parts[0]->kind == PM_SYNTAX_POINTER ||
                                  (node->parts[0]->kind == PM_SYNTAX_NAME &&
                                   pm_usage_of(reader, node->parts[0]->text).decides));
    default:
        return pm_syntax_is(node, PM_SYNTAX_UNARY, "*");
    }
}

/* Returns whether it learnt that some further name decides. */
static bool collect(struct pm_reader *reader, const struct pm_syntax *node, bool decides)
{
    bool learnt = false;
    if (node->kind == PM_SYNTAX_NAME && decides && !pm_usage_of(reader, node->text).decides)
        learnt = enter(reader, node)->decides = true;
    if (node->kind == PM_SYNTAX_ASSIGN && node->parts[0]->kind == PM_SYNTAX_NAME)
        enter(reader, node->parts[0])->assigned = true;
    for (int i = 0; i < 4; i++)
        for (const struct pm_syntax *part = node->parts[i]; part; part = part->next)
            learnt |= collect(reader, part, decides || part_decides(reader, node, i));
    return learnt;
}

void pm_usages_collect(struct pm_reader *reader, const struct pm_syntax *nest)
{
    for (int round = 0; round < MOST_ROUNDS && collect(reader, nest, false); round++)
        continue;
    for (const struct pm_declaration *outer = reader->scope; outer; outer = outer->previous) {
        if (outer->declarator)
            collect(reader, outer->declarator, false);
        if (outer->initial && pm_usage_of(reader, outer->name).decides)
            collect(reader, outer->initial, true);
    }
}

void pm_values_forget(struct pm_reader *reader, const struct pm_syntax *node)
{
    if (node->kind == PM_SYNTAX_ASSIGN && node->parts[0]->kind == PM_SYNTAX_NAME) {
        struct pm_declaration *assigned = pm_scope_find(reader->scope, node->parts[0]->text);
        if (assigned && !assigned->is_index)
            assigned->value = nullptr;
    }
    for (int i = 0; i < 4; i++)
        for (const struct pm_syntax *part = node->parts[i]; part; part = part->next)
            pm_values_forget(reader, part);
}

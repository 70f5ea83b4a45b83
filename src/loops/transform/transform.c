#include "base/name.h"
#include "loops/transform/edits.h"
#include "syntax/tree.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MANY = PM_MAX_DEPTH, MOST_CHARACTERS = 1000 };

static const struct pm_transform_kind {
    const char *name, *other_name;
    pm_edit *edit;
    size_t least_loops, most_loops, least_numbers, most_numbers;
    const char *example;
} transformations[] = {
    { "unswitch", nullptr, pm_edit_unswitch, 1, 1, 0, 0, "(i)" },
    { "interchange", nullptr, pm_edit_interchange, 2, MANY, 0, 0, "(i,j)" },
    { "permute", "order", pm_edit_permute, 2, MANY, 0, 0, "(k,i,j)" },
    { "skew", nullptr, pm_edit_skew, 2, 2, 0, 1, "(j,i,1)" },
    { "shift", nullptr, pm_edit_shift, 1, 1, 1, 1, "(i,1)" },
    { "reverse", nullptr, pm_edit_reverse, 1, 1, 0, 0, "(i)" },
    { "strip-mine", "stripmine", pm_edit_tile, 1, 1, 1, 1, "(i,64)" },
    { "cycle-shrink", "cycleshrink", pm_edit_cycle_shrink, 1, 1, 0, 1, "(i)" },
    { "tile", nullptr, pm_edit_tile, 1, MANY, 1, MANY, "(i=64,j=64)" },
    { "distribute", "fission", pm_edit_distribute, 1, 1, 0, 1, "(i)" },
    { "fuse", nullptr, pm_edit_fuse, 2, MANY, 0, 0, "(i,i.2)" },
    { "unroll", nullptr, pm_edit_unroll, 1, 1, 1, 1, "(i,4)" },
    { "unroll-and-jam", "jam", pm_edit_unroll_and_jam, 1, 1, 1, 1, "(i,4)" },
    { "peel", nullptr, pm_edit_peel, 1, 1, 0, 1, "(i,1)" },
    { "coalesce", "collapse", pm_edit_coalesce, 2, MANY, 0, 0, "(i,j)" },
    { "normalize", "normalise", pm_edit_normalize, 1, 1, 0, 0, "(i)" },
    { "parallel", nullptr, pm_edit_parallel, 1, 1, 0, 0, "(i)" },
    { "serial", nullptr, pm_edit_serial, 1, 1, 0, 0, "(i)" },
};

static const struct pm_transform_kind *find_transformation(struct pm_builder *builder,
                                                           const char *name)
{
    for (size_t i = 0; i < PM_COUNT(transformations); i++)
        if (pm_name_equal(name, transformations[i].name) ||
            (transformations[i].other_name && pm_name_equal(name, transformations[i].other_name)))
            return &transformations[i];
    struct pm_nearest nearest = { .typed = name };
    const char *names = "; there are";
    for (size_t i = 0; i < PM_COUNT(transformations); i++) {
        pm_nearest_offer(&nearest, transformations[i].name);
        names = pm_format(builder, "%s%s %s", names, i ? "," : "", transformations[i].name);
    }
    struct pm_label hint = pm_nearest_hint(&nearest);
    pm_refuse(builder, PM_NOWHERE, "there is no transformation '%.60s'%s", name,
              *hint.text ? hint.text : names);
}

static bool take_number(struct pm_transform *request, const struct pm_syntax *node)
{
    if (request->number_count == MANY)
        return false;
    size_t at = request->number_count++;
    if (node->kind == PM_SYNTAX_NAME) {
        request->symbols[at] = node->text;
        return true;
    }
    bool negative = pm_syntax_is(node, PM_SYNTAX_UNARY, "-");
    node = negative ? node->parts[0] : node;
    char *end;
    request->numbers[at] = strtoll(node->text, &end, 10) * (negative ? -1 : 1);
    return node->kind == PM_SYNTAX_NUMBER && !*end;
}

static bool take_argument(struct pm_transform *request, const struct pm_syntax *node)
{
    bool is_pair = pm_syntax_is(node, PM_SYNTAX_ASSIGN, "=");
    const struct pm_syntax *name = is_pair ? node->parts[0] : node;
    if (name->kind != PM_SYNTAX_NAME || request->loop_count == request->kind->most_loops)
        return !is_pair && take_number(request, node);
    if (request->number_count != (is_pair ? request->loop_count : 0))
        return false;
    request->labels[request->loop_count++] = name->text;
    return !is_pair || take_number(request, node->parts[1]);
}

static bool take_arguments(struct pm_builder *builder, struct pm_transform *request,
                           const char *text)
{
    const char *call = pm_format(builder, "f%s", text);
    struct pm_parse parse = { .goal = PM_GOAL_EXPRESSION };
    struct pm_syntax *tree;
    struct pm_error ignored;
    if (strlen(call) > MOST_CHARACTERS ||
        !pm_tokens_scan((struct pm_text){ call, strlen(call) }, PM_DIALECT_FORMULA, PM_NOWHERE,
                        builder->arena, &parse.tokens, &ignored) ||
        !pm_syntax_parse(parse, builder->arena, &tree, &ignored) || tree->kind != PM_SYNTAX_CALL ||
        tree->parts[0]->kind != PM_SYNTAX_NAME)
        return false;
    for (const struct pm_syntax *node = tree->parts[1]; node; node = node->next)
        if (!take_argument(request, node))
            return false;
    const struct pm_transform_kind *row = request->kind;
    return request->loop_count >= row->least_loops && request->number_count >= row->least_numbers &&
           request->number_count <= row->most_numbers &&
           (request->number_count <= 1 || request->number_count == request->loop_count);
}

struct pm_transform pm_transform_parse(struct pm_builder *builder, const char *text)
{
    size_t length = strcspn(text, "(");
    struct pm_transform request = { .kind = find_transformation(
                                        builder, pm_format(builder, "%.*s", (int)length, text)) };
    if (!take_arguments(builder, &request, text + length))
        pm_refuse(builder, PM_NOWHERE, "cannot read the transformation '%.200s'; write it as %s%s",
                  text, request.kind->name, request.kind->example);
    return request;
}

/* By its label; or by its index, if only one loop has that. */
static struct pm_item *find_loop(struct pm_builder *builder, const char *name)
{
    struct pm_item *by_index = nullptr;
    size_t count = 0;
    for (struct pm_item *item = builder->nest->body; item; item = pm_item_walk(item, nullptr)) {
        if (item->kind != PM_ITEM_LOOP)
            continue;
        size_t length = strlen(item->loop.label);
        if (strncmp(item->loop.label, name, length) == 0 &&
            (!name[length] || strcmp(name + length, ".1") == 0))
            return item;
        if (strcmp(item->loop.index, name) == 0 && count++ == 0)
            by_index = item;
    }
    if (count == 1)
        return by_index;
    const char *labels = "";
    for (struct pm_item *item = builder->nest->body; item; item = pm_item_walk(item, nullptr))
        if (item->kind == PM_ITEM_LOOP && (!count || strcmp(item->loop.index, name) == 0))
            labels =
                pm_format(builder, "%.500s%s%s", labels, *labels ? ", " : "", item->loop.label);
    pm_refuse(builder, PM_NOWHERE,
              count ? "'%s' is ambiguous; name one of %s"
                    : "there is no loop '%s'; the loops are %s",
              name, labels);
}

void pm_transform_apply(struct pm_builder *builder, struct pm_transform *request)
{
    for (size_t i = 0; i < request->loop_count; i++) {
        request->loops[i] = find_loop(builder, request->labels[i]);
        for (size_t j = 0; j < i; j++)
            if (request->loops[j] == request->loops[i])
                pm_refuse(builder, PM_NOWHERE, "the loop '%s' is named twice", request->labels[i]);
    }
    request->kind->edit(builder, request);
    pm_nest_link(builder);
    pm_marks_check(builder);
}

int64_t pm_transform_number(struct pm_builder *builder, const struct pm_transform *request,
                            size_t at, int64_t least, int64_t most, const char *what)
{
    int64_t number = request->number_count ? request->numbers[at % request->number_count] : 1;
    if (number < least || number > most)
        pm_refuse(builder, PM_NOWHERE, "%s is %" PRId64 "; use %" PRId64 " to %" PRId64, what,
                  number, least, most);
    return number;
}

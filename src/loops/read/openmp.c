/* OpenMP directives. Clauses on the sharing of scalars are passed over, because the analysis
 * works out which are private and which are reductions. */
#include "loops/read/reader.h"

struct directive {
    struct pm_place where;
    bool parallel, shares, single;
    struct pm_sharing openmp;
};

static const struct pm_syntax *parse_argument(struct pm_reader *reader, struct pm_tokens tokens)
{
    struct pm_builder *builder = reader->builder;
    struct pm_syntax *tree;
    struct pm_parse parse = { PM_GOAL_EXPRESSION, tokens, pm_scope_is_type, reader->scope };
    pm_builder_require(builder, pm_syntax_parse(parse, builder->arena, &tree, builder->error));
    return tree;
}

static const struct pm_expr *read_argument(struct pm_reader *reader, struct pm_tokens tokens,
                                           const char *role)
{
    return pm_read_size(reader, parse_argument(reader, tokens), role);
}

static void read_schedule(struct pm_reader *reader, struct pm_tokens inside,
                          struct directive *directive)
{
    size_t at = 0;
    for (size_t i = 0; i < inside.count && i < 4; i++)
        at = pm_tokens_have(inside, i, ":") ? i + 1 : at;
    if (at >= inside.count ||
        !pm_word_among(inside.items[at].text, "static dynamic guided auto runtime"))
        pm_refuse(reader->builder, directive->where,
                  "a schedule is static, dynamic, guided, auto or runtime");
    directive->openmp.monotonic = pm_tokens_have(inside, 0, "monotonic");
    directive->openmp.schedule = inside.items[at].text;
    if (at + 1 < inside.count)
        directive->openmp.chunk_expr = read_argument(
            reader,
            pm_tokens_slice(inside, at + 1 + pm_tokens_have(inside, at + 1, ","), inside.count),
            "chunk size");
}

static void read_collapse(struct pm_reader *reader, struct pm_tokens inside,
                          struct directive *directive)
{
    int64_t count = pm_expr_size(reader->builder, read_argument(reader, inside, "count"));
    if (count < 1 || count > PM_MAX_DEPTH)
        pm_refuse(reader->builder, directive->where, "collapse takes a count of 1 to %d loops",
                  PM_MAX_DEPTH);
    directive->openmp.collapse = (unsigned)count;
}

static void check_private(struct pm_reader *reader, struct pm_tokens names, bool reduces,
                          struct pm_place where)
{
    for (size_t i = 0; i < names.count; i++) {
        const struct pm_declaration *found = pm_scope_find(reader->scope, names.items[i].text);
        struct pm_shape shape = found ? pm_declaration_shape(found) : (struct pm_shape){};
        if (found && (shape.extents[0] || (reduces && shape.rank)))
            pm_refuse(reader->builder, where,
                      "a copy of the array '%s' for each thread is not supported", found->name);
    }
}

static const struct pm_expr *both(struct pm_reader *reader, const struct pm_expr *a,
                                  const struct pm_expr *b)
{
    return a && b ? pm_expr_apply(reader->builder, PM_OP_AND, a, b) : a ? a : b;
}

/* `n > 9`, or `parallel: n > 9`. */
static void read_condition(struct pm_reader *reader, struct pm_tokens inside,
                           struct directive *directive)
{
    if (pm_tokens_have(inside, 1, ":"))
        inside = pm_tokens_slice(inside, 2, inside.count);
    if (inside.count == 1 && pm_word_among(inside.items[0].text, "0 false"))
        pm_refuse(reader->builder, directive->where,
                  "if(0) turns this directive off; remove one or the other");
    if (inside.count != 1 || !pm_word_among(inside.items[0].text, "1 true"))
        directive->openmp.condition = both(
            reader, directive->openmp.condition,
            pm_read_static(reader, parse_argument(reader, inside), "condition of a directive"));
}

static void read_clause(struct pm_reader *reader, const char *word, struct pm_tokens inside,
                        struct directive *directive)
{
    directive->parallel |= strcmp(word, "parallel") == 0;
    directive->shares |= strcmp(word, "for") == 0;
    directive->single |= pm_word_among(word, "single master masked");
    directive->openmp.simd |= strcmp(word, "simd") == 0;
    directive->openmp.nowait |= strcmp(word, "nowait") == 0;
    if (strcmp(word, "schedule") == 0)
        read_schedule(reader, inside, directive);
    else if (strcmp(word, "collapse") == 0)
        read_collapse(reader, inside, directive);
    else if (pm_word_among(word, "private firstprivate lastprivate reduction"))
        check_private(reader, inside, strcmp(word, "reduction") == 0, directive->where);
    else if (strcmp(word, "if") == 0)
        read_condition(reader, inside, directive);
    else if (!pm_word_among(word, "parallel for simd single master masked barrier nowait , shared "
                                  "default num_threads proc_bind aligned simdlen"))
        pm_refuse(reader->builder, directive->where,
                  "OpenMP's '%.40s' is not supported; parallel, for and simd are, with schedule, "
                  "collapse, reduction and nowait",
                  word);
}

static struct directive read_directive(struct pm_reader *reader, const struct pm_syntax *node)
{
    struct pm_builder *builder = reader->builder;
    struct directive directive = { node->where, .openmp.collapse = 1 };
    struct pm_tokens tokens;
    struct pm_place start = node->where;
    start.column++;
    pm_builder_require(builder, pm_tokens_scan((struct pm_text){ node->text, strlen(node->text) },
                                               PM_DIALECT_C, start, builder->arena, &tokens,
                                               builder->error));
    for (size_t at = 2, end; at < tokens.count; at = end) {
        bool has_arguments = pm_tokens_have(tokens, at + 1, "(");
        end = has_arguments ? pm_tokens_skip(tokens, at + 1) : at + 1;
        read_clause(reader, tokens.items[at].text,
                    pm_tokens_slice(tokens, at + 1 + has_arguments, end - 1), &directive);
    }
    return directive;
}

static void attach(struct pm_reader *reader, struct directive directive, struct pm_item *loop)
{
    const struct pm_item *inner = loop;
    for (unsigned i = 1; inner && i < directive.openmp.collapse; i++)
        inner = pm_item_only_loop(inner);
    if (!inner)
        pm_refuse(reader->builder, directive.where,
                  "collapse(%u) needs as many loops, with nothing "
                  "between them",
                  directive.openmp.collapse);
    loop->loop.openmp = directive.openmp;
    loop->loop.openmp.parallel = directive.shares;
    loop->loop.openmp.region = reader->region;
    if (directive.shares && !directive.parallel)
        loop->loop.openmp.condition =
            both(reader, reader->region_condition, directive.openmp.condition);
}

struct pm_item *pm_read_pragma(struct pm_reader *reader, const struct pm_syntax *node)
{
    struct directive directive = read_directive(reader, node);
    bool marks_loop = directive.shares || directive.openmp.simd, was_shared = reader->is_shared;
    unsigned outer = reader->region;
    if (marks_loop && node->parts[0]->kind != PM_SYNTAX_FOR)
        pm_refuse(reader->builder, node->where, "a for loop must follow this directive");
    if ((directive.parallel && outer) || (directive.shares && was_shared))
        pm_refuse(reader->builder, node->where,
                  "nested parallelism is not supported; use collapse on the outer loop");
    if (directive.parallel || (directive.shares && !outer))
        reader->region = ++reader->region_count;
    if (directive.parallel)
        reader->region_condition = directive.openmp.condition;
    reader->region = directive.single ? 0 : reader->region;
    reader->is_shared |= directive.shares;
    struct pm_item *list = pm_read_statement(reader, node->parts[0]);
    if (marks_loop)
        attach(reader, directive, list);
    if (directive.parallel)
        reader->region_condition = nullptr;
    reader->region = outer;
    reader->is_shared = was_shared;
    return list;
}

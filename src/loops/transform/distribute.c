/* Distribution: a loop for each strongly connected part of the body's dependence graph, in an
 * order that keeps the dependences (Allen and Kennedy). */
#include "loops/transform/edits.h"

enum { MOST_CHILDREN = 64 };

struct graph {
    unsigned count;
    struct pm_item *children[MOST_CHILDREN];
    uint64_t after[MOST_CHILDREN]; /* bit j of after[i]: child i must come after child j */
    struct pm_dependence backward;
};

/* Returns whether there are any. */
static bool add_edges(struct pm_builder *builder, const struct pm_item *loop, struct graph *graph,
                      bool backward)
{
    struct pm_query query = pm_query_carried(loop);
    struct pm_dependence forward;
    bool any = false;
    query.private_depth++;
    query.direction.signs[loop->depth] = backward ? PM_LATER : PM_NOT_EARLIER;
    for (unsigned from = 0; from < graph->count; from++)
        for (unsigned to = 0; to < graph->count; to++) {
            query.from = (struct pm_span){ graph->children[from], graph->children[from] };
            query.to = (struct pm_span){ graph->children[to], graph->children[to] };
            if (from == to || (to < from) != backward ||
                !pm_query_find(builder, &query, backward ? &graph->backward : &forward))
                continue;
            graph->after[to] |= UINT64_C(1) << from;
            any = true;
        }
    return any;
}

static void build_graph(struct pm_builder *builder, const struct pm_item *loop, struct graph *graph)
{
    for (struct pm_item *child = loop->body; child; child = child->next) {
        if (graph->count == MOST_CHILDREN)
            pm_refuse(builder, loop->where,
                      "loop %s has more than %d parts; say after which to split", loop->loop.label,
                      MOST_CHILDREN);
        graph->after[graph->count] = UINT64_C(1) << graph->count;
        graph->children[graph->count++] = child;
    }
    if (add_edges(builder, loop, graph, true))
        add_edges(builder, loop, graph, false);
    for (unsigned via = 0; via < graph->count; via++)
        for (unsigned i = 0; i < graph->count; i++)
            graph->after[i] |= graph->after[i] >> via & 1 ? graph->after[via] : 0;
}

/* The first part that waits for nothing but itself and what is `done`. */
static uint64_t next_part(const struct graph *graph, uint64_t done)
{
    for (unsigned i = 0; i < graph->count; i++) {
        uint64_t part = 0;
        for (unsigned j = 0; j < graph->count; j++)
            part |= (uint64_t)(graph->after[j] == graph->after[i]) << j;
        if (!(done >> i & 1) && (graph->after[i] & ~done) == part)
            return part;
    }
    return 0;
}

static void distribute(struct pm_builder *builder, struct pm_item *loop)
{
    if (pm_item_only_loop(loop)) {
        distribute(builder, loop->body);
        pm_nest_link(builder);
    }
    if (!loop->body->next)
        pm_refuse(builder, loop->where, "loop %s holds one statement, so there is nothing to split",
                  loop->loop.label);
    struct graph *graph = pm_new(builder, 1, sizeof *graph);
    build_graph(builder, loop, graph);
    struct pm_item *last = nullptr, *end = loop->next;
    for (uint64_t done = 0, part; (part = next_part(graph, done)); done |= part) {
        if ((unsigned)__builtin_popcountll(part) == graph->count)
            pm_dependence_refuse(builder, &graph->backward, "it");
        struct pm_item *body = nullptr;
        for (unsigned i = graph->count; i-- > 0;)
            if (part >> i & 1) {
                graph->children[i]->next = body;
                body = graph->children[i];
            }
        last = last ? (last->next = pm_item_around(builder, loop, body)) : loop;
        last->body = body;
        last->next = end;
    }
}

void pm_edit_distribute(struct pm_builder *builder, const struct pm_transform *request)
{
    struct pm_item *loop = request->loops[0], *child = loop->body;
    if (!request->number_count || !child->next) {
        distribute(builder, loop);
        return;
    }
    int64_t most = 0;
    for (const struct pm_item *other = child->next; other; other = other->next)
        most++;
    for (int64_t n = pm_transform_number(builder, request, 0, 1, most, "the place"); n > 0 && child;
         n--)
        child = child->next;
    pm_loop_split(builder, loop, child);
}

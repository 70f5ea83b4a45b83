#include "report/sweep/summary.h"

#include "base/name.h"
#include "report/json.h"
#include "report/sweep/row.h"

#include <string.h>

struct summary {
    const struct pm_trend *trend;
    const struct pm_sweep *sweep;
    struct pm_arena arena;
    struct pm_point point;
    json_t *findings;
};

json_t *pm_json_sweep_head(const struct pm_sweep *sweep)
{
    const struct pm_scenario *scenario = &sweep->parts->scenario;
    json_t *parameters = pm_json_settings(&scenario->node, &scenario->workload), *value = nullptr;
    const char *name = nullptr;
    void *next = nullptr;
    json_object_foreach_safe (parameters, next, name, value) {
        struct pm_knob knob;
        struct pm_error ignored;
        if (pm_knob_find(scenario, name, PM_NOWHERE, &knob, &ignored) &&
            pm_sweep_moves(sweep, knob))
            json_object_del(parameters, name);
    }
    return json_pack(
        "{s:o, s:o, s:o}", "model", pm_json_text(scenario->workload.name), "machine",
        pm_json_text(sweep->request.machine_count == 1 ? scenario->node.host.name : ""),
        "parameters", parameters);
}

PM_PRINTF(2, 3) static void find(struct summary *summary, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(summary->findings,
                          pm_json_text(pm_arena_vformat(&summary->arena, format, arguments)));
    va_end(arguments);
}

static const char *place(struct summary *summary, struct pm_outcome outcome)
{
    pm_sweep_place(summary->sweep, outcome.index, &summary->point);
    return pm_row_place(summary->sweep, &summary->point, &summary->arena);
}

static struct pm_label figure(struct pm_outcome outcome)
{
    return outcome.gflops > 0 ? pm_show(outcome.gflops * 1e9, PM_UNIT_FLOPS)
                              : pm_show(outcome.seconds, PM_UNIT_DURATION);
}

static void tell_flat(struct summary *summary, const struct pm_sweep_part *part, unsigned axis,
                      const struct pm_stretch *stretch)
{
    const struct pm_axis *along = &part->grid.axes[axis];
    const struct pm_machine *machine = &part->scenario.node.host;
    if (stretch->count < 2 || stretch->count * 8 < along->count)
        return;
    struct pm_label now = pm_bottleneck_name(machine, stretch->last.bottleneck),
                    before = pm_bottleneck_name(machine, stretch->before.bottleneck);
    bool took_over = stretch->before.good && strcmp(now.text, before.text) != 0;
    if (stretch->before.good)
        find(summary, "Along %s the curve is flat from %s on, at %s: the limit is %s%s%s.",
             along->label, place(summary, stretch->first), figure(stretch->last).text, now.text,
             took_over ? ", which took over from " : "", took_over ? before.text : "");
    else
        find(summary, "Along %s the curve through %s is flat all the way, at %s: the limit is %s.",
             along->label, place(summary, stretch->last), figure(stretch->last).text, now.text);
}

struct neighbours {
    struct summary *summary;
    const char *part, *list;
};

/* The figures that one might expect to move along: the others of its part that have a unit. */
static bool add_neighbour(void *context, const struct pm_named_figure *figure)
{
    static const char *const names[] = { "size", "latency", "bandwidth" };
    struct neighbours *neighbours = context;
    struct summary *summary = neighbours->summary;
    const char *name = pm_name_after(figure->name, neighbours->part);
    for (size_t i = 0; name && neighbours->list && i < PM_COUNT(names); i++) {
        struct pm_label label;
        if (strcmp(name, names[i]) != 0 || pm_sweep_moves(summary->sweep, figure->knob))
            continue;
        bool alone = summary->sweep->request.machine_count == 1;
        neighbours->list =
            pm_arena_format(&summary->arena, "%s%s%s%s%s", neighbours->list,
                            *neighbours->list ? ", " : "", figure->name, alone ? "=" : "",
                            alone ? pm_row_show(figure->knob.field, figure->value, &label) : "");
    }
    return true;
}

static void tell_fixed(struct summary *summary, const struct pm_axis *axis)
{
    const char *name = axis->names[0], *dot = strrchr(name, '.');
    if (axis->knobs[0].target == PM_KNOB_PARAMETER)
        return;
    /* What does not follow the clock or the count of cores is, above all, the memory. */
    const char *part = pm_arena_format(&summary->arena, "%.*s%s", (int)(dot + 1 - name), name,
                                       dot == strchr(name, '.') ? "memory." : "");
    struct neighbours neighbours = { summary, part, "" };
    if (part)
        pm_node_visit(&summary->sweep->parts->scenario.node, add_neighbour, &neighbours);
    if (axis->knobs[0].figure.offset == offsetof(struct pm_machine, clock_hz))
        find(summary, "Setting %s turns turbo off.", name);
    if (neighbours.list && *neighbours.list)
        find(summary,
             "While %s varied, the other figures stayed fixed, among them %s; --tie makes one "
             "follow.",
             axis->label, neighbours.list);
}

static void tell_derived(struct summary *summary)
{
    const struct pm_workload *workload = &summary->sweep->parts->scenario.workload;
    const char *list = "";
    for (unsigned i = 0; list && i < workload->field_count; i++) {
        struct pm_label label;
        if (pm_workload_uses(workload, i) &&
            !pm_sweep_moves(summary->sweep,
                            (struct pm_knob){ PM_KNOB_PARAMETER, .parameter = i }) &&
            strcmp(pm_field_spell(&workload->fields[i], workload->values[i], &label), "auto") ==
                0 &&
            workload->values[i].number == 0)
            list = pm_arena_format(&summary->arena, "%s %s", list, workload->fields[i].name);
    }
    if (list && *list)
        find(summary, "Derived again at each point, unless -D pins them:%s.", list);
}

static void tell_all(struct summary *summary)
{
    const struct pm_trend *trend = summary->trend;
    const struct pm_sweep *sweep = summary->sweep;
    const struct pm_grid *grid = &sweep->parts->grid;
    if (trend->good_count)
        find(summary, "The best point%s is %s, with %s.",
             sweep->request.shards > 1 ? " of this shard" : "", place(summary, trend->best),
             figure(trend->best).text);
    if (trend->other_count)
        find(summary,
             "%.0f of %.0f points are impossible or break a constraint; their rows say why.",
             (double)trend->other_count, (double)(trend->other_count + trend->good_count));
    for (size_t machine = 0;
         trend->stretches && sweep->request.shards == 1 && machine < sweep->request.machine_count;
         machine++)
        for (unsigned axis = 0; axis < grid->axis_count; axis++)
            tell_flat(summary, &sweep->parts[machine], axis, &trend->stretches[machine][axis]);
    for (unsigned axis = 0; axis < grid->axis_count; axis++)
        tell_fixed(summary, &grid->axes[axis]);
    tell_derived(summary);
}

json_t *pm_json_sweep_summary(const struct pm_trend *trend)
{
    struct summary summary = { trend, trend->sweep, .findings = json_array() };
    json_t *document = json_pack("{s:o}", "findings", summary.findings);
    if (document)
        tell_all(&summary);
    if (trend->sweep->request.cost)
        json_object_set_new(document, "pareto", json_array());
    for (size_t i = 0; i < trend->front_count; i++) {
        pm_sweep_predict(trend->sweep, trend->front[i].index, &summary.point);
        json_array_append_new(json_object_get(document, "pareto"),
                              pm_row_json(trend->sweep, &summary.point));
    }
    pm_arena_free(&summary.arena);
    pm_arena_free(&summary.point.arena);
    return document;
}

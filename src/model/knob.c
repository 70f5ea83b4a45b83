/* Names of parameters and figures, as --set and --vary give them. */
#include "model/knob.h"

#include "base/name.h"

#include <stdio.h>
#include <string.h>

const char pm_set_by_user[] = "set for this run";

/* The last exact match wins, so a nest's symbol hides a common parameter; "model." takes the first.
 */
static bool find_parameter(const struct pm_workload *workload, const char *name,
                           unsigned *parameter)
{
    const char *plain = pm_name_after(name, "model.");
    unsigned exact = 0, loose = 0;
    for (unsigned i = 0; i < workload->field_count; i++) {
        if (!pm_workload_uses(workload, i))
            continue;
        const char *known = workload->fields[i].name;
        if (strcmp(known, plain ? plain : name) == 0 && !(plain && exact))
            exact = i + 1;
        /* C's names keep their case: to a nest, n is not N. */
        if (!loose && pm_name_equal(known, plain ? plain : name) &&
            (i < PM_FIRST_OWN || !workload->kind->transformable))
            loose = i + 1;
    }
    *parameter = (exact ? exact : loose) - 1;
    return exact || loose;
}

struct visit {
    const struct pm_machine *machine;
    bool is_host;
    bool (*visit)(void *context, const struct pm_named_figure *figure);
    void *context;
};

static bool visit_figure(void *context, const char *name, struct pm_figure figure)
{
    const struct visit *visit = context;
    const struct pm_citation *citation = pm_machine_citation(visit->machine, name);
    char whole[128];
    stpcpy(stpcpy(whole, visit->is_host ? "machine." : "coprocessor."), name);
    struct pm_named_figure named = {
        .name = whole,
        .knob = { visit->is_host ? PM_KNOB_HOST : PM_KNOB_COPROCESSOR, figure.field,
                  .figure = figure },
        .value = pm_figure_get(visit->machine, figure),
        .source = citation ? citation->source : "default",
    };
    return visit->visit(visit->context, &named);
}

static bool is_changed(const struct pm_machine *machine)
{
    const struct pm_citation *citation = machine->citations;
    while (citation && citation->source != pm_set_by_user)
        citation = citation->next;
    return citation != nullptr;
}

bool pm_node_is_changed(const struct pm_node *node)
{
    return is_changed(&node->host) || (node->has_coprocessor && is_changed(&node->coprocessor));
}

bool pm_node_visit(const struct pm_node *node,
                   bool (*visit)(void *context, const struct pm_named_figure *figure),
                   void *context)
{
    struct visit host = { &node->host, true, visit, context },
                 card = { &node->coprocessor, false, visit, context };
    return pm_figures_visit(host.machine, visit_figure, &host) &&
           (!node->has_coprocessor || pm_figures_visit(card.machine, visit_figure, &card));
}

static bool offer_figure(void *nearest, const struct pm_named_figure *figure)
{
    pm_nearest_offer(nearest, figure->name);
    return true;
}

bool pm_knob_refuse(const struct pm_scenario *scenario, const char *name, struct pm_place where,
                    struct pm_error *error)
{
    const struct pm_workload *workload = &scenario->workload;
    struct pm_nearest nearest = { .typed = name };
    char all[600] = "";
    for (unsigned i = 0; i < workload->field_count; i++) {
        if (!pm_workload_uses(workload, i))
            continue;
        pm_nearest_offer(&nearest, workload->fields[i].name);
        snprintf(all + strlen(all), sizeof all - strlen(all), " %s", workload->fields[i].name);
    }
    pm_node_visit(&scenario->node, offer_figure, &nearest);
    struct pm_label hint = pm_nearest_hint(&nearest);
    if (pm_name_after(name, "coprocessor.") && !scenario->node.has_coprocessor)
        return pm_fail(error, where,
                       "%s has no coprocessor, so '%s' means nothing; use a joined machine such as "
                       "xeon-e5-phi7110",
                       scenario->node.host.name, name);
    if (pm_is_machine_name(name) || !workload->kind)
        return pm_fail(error, where, "%s has no figure '%s'%s", scenario->node.host.name, name,
                       hint.text);
    return pm_fail(error, where, "%s has no parameter '%s'%s It has:%s", workload->name, name,
                   *hint.text ? hint.text : ".", all);
}

bool pm_is_machine_name(const char *name)
{
    return pm_name_after(name, "machine.") || pm_name_after(name, "coprocessor.");
}

bool pm_knob_look_up(const struct pm_scenario *scenario, const char *name, struct pm_knob *knob)
{
    const char *host = pm_name_after(name, "machine."), *card = pm_name_after(name, "coprocessor.");
    const struct pm_node *node = &scenario->node;
    *knob = (struct pm_knob){ .target = PM_KNOB_PARAMETER };
    if (find_parameter(&scenario->workload, name, &knob->parameter)) {
        knob->field = &scenario->workload.fields[knob->parameter];
        return true;
    }
    if (host && pm_figure_find(&node->host, host, &knob->figure))
        knob->target = PM_KNOB_HOST;
    else if (card && node->has_coprocessor &&
             pm_figure_find(&node->coprocessor, card, &knob->figure))
        knob->target = PM_KNOB_COPROCESSOR;
    else
        return false;
    knob->field = knob->figure.field;
    return true;
}

bool pm_knob_find(const struct pm_scenario *scenario, const char *name, struct pm_place where,
                  struct pm_knob *knob, struct pm_error *error)
{
    return pm_knob_look_up(scenario, name, knob) || pm_knob_refuse(scenario, name, where, error);
}

bool pm_knob_equal(struct pm_knob a, struct pm_knob b)
{
    return a.target == b.target &&
           (a.target == PM_KNOB_PARAMETER ? a.parameter == b.parameter
                                          : a.figure.offset == b.figure.offset);
}

static struct pm_machine *machine_of(struct pm_scenario *scenario, struct pm_knob knob)
{
    return knob.target == PM_KNOB_HOST ? &scenario->node.host : &scenario->node.coprocessor;
}

struct pm_value pm_knob_get(const struct pm_scenario *scenario, struct pm_knob knob)
{
    if (knob.target == PM_KNOB_PARAMETER)
        return scenario->workload.values[knob.parameter];
    return pm_figure_get(knob.target == PM_KNOB_HOST ? &scenario->node.host
                                                     : &scenario->node.coprocessor,
                         knob.figure);
}

void pm_knob_set(struct pm_scenario *scenario, struct pm_knob knob, struct pm_value value)
{
    if (knob.target == PM_KNOB_PARAMETER)
        scenario->workload.values[knob.parameter] = value;
    else
        pm_figure_set(machine_of(scenario, knob), knob.figure, value);
}

struct naming {
    size_t offset;
    struct pm_label name;
};

static bool find_name(void *context, const char *name, struct pm_figure figure)
{
    struct naming *naming = context;
    snprintf(naming->name.text, sizeof naming->name.text, "%s", name);
    return figure.offset != naming->offset;
}

bool pm_knob_cite(struct pm_scenario *scenario, struct pm_knob knob, struct pm_place where,
                  struct pm_arena *arena, struct pm_error *error)
{
    if (knob.target == PM_KNOB_PARAMETER)
        return true;
    struct naming naming = { .offset = knob.figure.offset };
    pm_figures_visit(machine_of(scenario, knob), find_name, &naming);
    const char *name = pm_arena_format(arena, "%s", naming.name.text);
    return (name &&
            pm_machine_cite(machine_of(scenario, knob), name, pm_set_by_user, where, arena)) ||
           pm_fail_memory(error);
}

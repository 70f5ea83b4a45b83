#include "report/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *pm_json_number(double number)
{
    if (!isfinite(number))
        return json_null();
    return number == floor(number) && fabs(number) <= 0x1p53 ? json_integer((json_int_t)number)
                                                             : json_real(number);
}

json_t *pm_json_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    char *plain = string ? nullptr : strdup(text);
    if (!plain)
        return string;
    for (char *at = plain; *at; at++)
        if ((unsigned char)*at > 127)
            *at = '?';
    string = json_string(plain);
    free(plain);
    return string;
}

double pm_json_get_number(const json_t *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : NAN;
}

const char *pm_json_get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_t *pm_json_value(const struct pm_field *field, struct pm_value value)
{
    struct pm_label label;
    if (pm_field_is_numeric(field) && field->unit == PM_UNIT_NONE &&
        !(field->zero && value.number == 0))
        return pm_json_number(value.number);
    return pm_json_text(pm_field_spell(field, value, &label));
}

static bool is_hidden(const struct pm_workload *workload, unsigned parameter)
{
    for (unsigned later = parameter + 1; later < workload->field_count; later++)
        if (strcmp(workload->fields[later].name, workload->fields[parameter].name) == 0)
            return true;
    return false;
}

/* The kind's own parameters come first, as they say what the problem is. */
json_t *pm_json_parameters(const struct pm_workload *workload)
{
    json_t *parameters = json_object();
    for (unsigned turn = 0; turn < workload->field_count; turn++) {
        unsigned i = (turn + PM_FIRST_OWN) % workload->field_count;
        const struct pm_field *field = &workload->fields[i];
        if (!pm_workload_uses(workload, i) ||
            (field->type == PM_FIELD_TEXT && !workload->values[i].text))
            continue;
        char hidden[32] = "model.";
        const char *name = i < PM_FIRST_OWN && is_hidden(workload, i)
                               ? strncat(hidden, field->name, 16)
                               : field->name;
        json_object_set_new(parameters, name, pm_json_value(field, workload->values[i]));
    }
    return parameters;
}

static bool add_override(void *parameters, const struct pm_named_figure *figure)
{
    if (figure->source == pm_set_by_user)
        json_object_set_new(parameters, figure->name,
                            pm_json_value(figure->knob.field, figure->value));
    return true;
}

json_t *pm_json_settings(const struct pm_node *node, const struct pm_workload *workload)
{
    json_t *parameters = pm_json_parameters(workload);
    if (pm_node_is_changed(node))
        pm_node_visit(node, add_override, parameters);
    return parameters;
}

static bool add_figure(void *rows, const struct pm_named_figure *figure)
{
    struct pm_label label;
    json_array_append_new(
        rows, json_pack("{s:s, s:o, s:o}", "name", figure->name, "value",
                        pm_json_text(pm_field_spell(figure->knob.field, figure->value, &label)),
                        "source", pm_json_text(figure->source)));
    return true;
}

json_t *pm_json_figures(const struct pm_node *node)
{
    json_t *rows = json_array();
    pm_node_visit(node, add_figure, rows);
    return rows;
}

json_t *pm_json_transforms(const struct pm_workload *workload)
{
    json_t *transforms = json_array();
    for (unsigned i = 0; i < workload->transform_count; i++)
        json_array_append_new(transforms, pm_json_text(workload->transforms[i]));
    return transforms;
}

#include "base/field.h"

#include "base/name.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const pm_no_yes[] = { "no|n|false|off|0", "yes|y|true|on|1", nullptr };

static struct pm_label first_spelling(const char *spellings)
{
    struct pm_label label;
    snprintf(label.text, sizeof label.text, "%.*s", (int)strcspn(spellings, "|"), spellings);
    return label;
}

static bool is_spelling(const char *spellings, const char *text)
{
    for (const char *at = spellings; at; at = strchr(at + 1, '|'))
        if (pm_name_equal(first_spelling(at + (*at == '|')).text, text))
            return true;
    return false;
}

static bool parse_choice(const struct pm_field *field, const char *text, struct pm_place where,
                         struct pm_value *value, struct pm_error *error)
{
    char all[256] = "";
    for (size_t i = 0; field->choices[i]; i++) {
        if (is_spelling(field->choices[i], text)) {
            value->number = (double)i;
            return true;
        }
        size_t used = strlen(all);
        const char *joint = field->choices[i + 1] ? ", " : " or ";
        snprintf(all + used, sizeof all - used, "%s%s", i ? joint : "",
                 first_spelling(field->choices[i]).text);
    }
    return pm_fail(error, where, "%s is '%s'; use %s", field->name, text, all);
}

bool pm_field_parse(const struct pm_field *field, const char *text, struct pm_place where,
                    struct pm_value *value, struct pm_error *error)
{
    *value = (struct pm_value){ .given = true };
    if (field->type == PM_FIELD_TEXT) {
        value->text = *text ? text : nullptr;
        return true;
    }
    if (field->type == PM_FIELD_CHOICE)
        return parse_choice(field, text, where, value, error);
    if (field->zero && is_spelling(field->zero, text))
        return true;
    struct pm_quantity quantity;
    if (!pm_quantity_parse(text, field->unit, field->name, where, &quantity, error))
        return false;
    value->number = quantity.number;
    value->in_cycles = quantity.in_cycles;
    return pm_field_check(field, *value, where, error);
}

static struct pm_label spell(const struct pm_field *field, double number, bool in_cycles)
{
    return pm_quantity_spell((struct pm_quantity){ number, in_cycles }, field->unit);
}

bool pm_field_check(const struct pm_field *field, struct pm_value value, struct pm_place where,
                    struct pm_error *error)
{
    if (!pm_field_is_numeric(field))
        return true;
    bool low = !(value.number >= field->least), high = value.number > field->most;
    bool broken = field->type == PM_FIELD_INTEGER && value.number != floor(value.number);
    if (!low && !high && !broken)
        return true;
    struct pm_label found = spell(field, value.number, value.in_cycles);
    if (!low && !high)
        return pm_fail(error, where, "%s is %s; use a whole number", field->name, found.text);
    if (low && field->least > 0 && field->least < 1e-2 && value.number <= 0)
        return pm_fail(error, where, "%s is %s; use a value above zero", field->name, found.text);
    return pm_fail(error, where, "%s is %s; use at %s %s%s%s", field->name, found.text,
                   low ? "least" : "most",
                   spell(field, low ? field->least : field->most, value.in_cycles).text,
                   field->zero ? ", or " : "", first_spelling(field->zero ? field->zero : "").text);
}

const char *pm_field_spell(const struct pm_field *field, struct pm_value value,
                           struct pm_label *label)
{
    if (field->type == PM_FIELD_TEXT)
        return value.text ? value.text : "";
    if (field->type == PM_FIELD_CHOICE)
        *label = first_spelling(field->choices[(size_t)value.number]);
    else if (field->zero && value.number == 0)
        *label = first_spelling(field->zero);
    else
        *label = spell(field, value.number, value.in_cycles);
    return label->text;
}

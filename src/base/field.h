/* A named, typed value that users can set: a figure of a machine or a parameter of a model. */
#pragma once

#include "base/quantity.h"

#include <stddef.h>

enum pm_field_type {
    PM_FIELD_NUMBER,  /* in `unit` */
    PM_FIELD_INTEGER, /* in `unit`; exact up to 2^53 */
    PM_FIELD_CHOICE,  /* the number is an index into `choices` */
    PM_FIELD_TEXT,
};

struct pm_field {
    const char *name;
    enum pm_field_type type;
    enum pm_unit unit;
    double least, most; /* both included */
    const char *zero;   /* a word that stands for 0, such as "none" or "auto"; or nullptr */
    const char *const
        *choices;        /* ends with nullptr. "no|n|false" lists spellings, the usual first */
    const char *initial; /* the default as a user would write it; nullptr leaves 0 */
    const char *help;
};

extern const char *const pm_no_yes[];

static inline bool pm_field_is_numeric(const struct pm_field *field)
{
    return field->type == PM_FIELD_NUMBER || field->type == PM_FIELD_INTEGER;
}

struct pm_value {
    double number;
    const char *text; /* PM_FIELD_TEXT only; borrowed; nullptr if there is none */
    bool in_cycles;
    bool given; /* by the user or a file, and not a default or derived */
};

/* Ignores letter case and spaces. A text value points at `text` itself. */
bool pm_field_parse(const struct pm_field *field, const char *text, struct pm_place where,
                    struct pm_value *value, struct pm_error *error);

/* Is `value` whole where it must be, and in range? */
bool pm_field_check(const struct pm_field *field, struct pm_value value, struct pm_place where,
                    struct pm_error *error);

/* Text that pm_field_parse reads back: in `label`, or borrowed from `value`. */
const char *pm_field_spell(const struct pm_field *field, struct pm_value value,
                           struct pm_label *label);

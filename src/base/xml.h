/* The project's XML files: a root, and one level of elements under it. */
#pragma once

#include "base/file.h"

enum { PM_XML_MOST_BYTES = 1 << 20 };

struct pm_attribute {
    const char *name, *value;
};

struct pm_element {
    const char *name;
    const char *text; /* "" in the root */
    struct pm_place where;
    size_t attribute_count, child_count;
    struct pm_attribute *attributes; /* without those of another namespace, such as xsi: */
    struct pm_element *children;
};

/* Never reads another file: a DOCTYPE is refused. All of `root` lives in `arena`. */
bool pm_xml_parse(struct pm_text text, const char *path, struct pm_arena *arena,
                  struct pm_element *root, struct pm_error *error);

/* nullptr if it is absent. */
const char *pm_xml_attribute(const struct pm_element *element, const char *name);

/* Fails on an attribute that is not in `known`, which ends with nullptr. */
bool pm_xml_check_attributes(const struct pm_element *element, const char *const *known,
                             struct pm_error *error);

/* Is the root called `name`, and its `format` one that this release reads? */
bool pm_xml_check_root(const struct pm_element *root, const char *name, struct pm_error *error);

/* The element's text on one line, with single spaces; nullptr when memory runs out. */
const char *pm_xml_words(const struct pm_element *element, struct pm_arena *arena);

/* Results as JSON documents, from which text, CSV, charts, graphs and HTML are all made. Each
 * function returns a new reference. */
#pragma once

#include "model/scenario.h"

#include <jansson.h>

/* null unless finite; an integer if it is a whole number below 2^53. */
json_t *pm_json_number(double number);

/* Bytes that are not UTF-8, as in a file name, become '?'. nullptr gives null. */
json_t *pm_json_text(const char *text);

/* The `parameters` object; pm_json_settings adds the machine's figures that the user set. A value
 * with a unit is a string that --set reads, such as "4KiB". */
json_t *pm_json_parameters(const struct pm_workload *workload);
json_t *pm_json_settings(const struct pm_node *node, const struct pm_workload *workload);
json_t *pm_json_transforms(const struct pm_workload *workload);
json_t *pm_json_value(const struct pm_field *field, struct pm_value value);

/* Every figure of a machine: [{name, value, source}]. */
json_t *pm_json_figures(const struct pm_node *node);

/* A prediction's times, rates, bottlenecks and phases. */
json_t *pm_json_headline(const struct pm_machine *machine, const struct pm_prediction *prediction);

/* The document of `predict`. */
json_t *pm_json_prediction(const struct pm_node *node, const struct pm_prediction *prediction);

/* Members of a document: NAN and "" when absent. */
double pm_json_get_number(const json_t *object, const char *key);
const char *pm_json_get_text(const json_t *object, const char *key);

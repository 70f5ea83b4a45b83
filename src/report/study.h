/* Sensitivity, break-even values and tuning, as documents and for people. */
#pragma once

#include "report/page.h"
#include "study/sensitivity.h"
#include "study/tune.h"

/* These add to the document of a prediction. */
void pm_json_add_sensitivity(json_t *document, const struct pm_sensitivity *sensitivity);
void pm_json_add_break_even(json_t *document, const struct pm_break_even *answer);

/* Prints what those added, if anything. */
void pm_page_sensitivity(struct pm_page page, const json_t *document);

/* `code` may be nullptr. */
json_t *pm_json_tuning(const struct pm_node *node, const struct pm_tuning *tuning,
                       const char *code);
void pm_tuning_print(FILE *stream, const json_t *document);

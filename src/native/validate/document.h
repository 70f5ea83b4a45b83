/* The document of `validate`, built case by case. */
#pragma once

#include "native/validate/validate.h"
#include "native/validate/verdict.h"

/* With no cases yet; nullptr when memory runs out. */
json_t *pm_document_begin(const struct pm_scenario *scenario,
                          const struct pm_validation *validation);

/* Names a parameter or a figure of the machine that differs from case to case. */
void pm_document_vary(json_t *document, const char *name);

/* A sentence for the reader, added once however often it is given. */
void pm_document_note(json_t *document, const char *format, ...) PM_PRINTF(2, 3);

/* Judges and appends a case, which is returned, borrowed. `flops` may be 0. */
json_t *pm_document_add(json_t *document, const struct pm_scenario *scenario,
                        const struct pm_prediction *prediction, const struct pm_outcome *outcome,
                        double flops, const struct pm_validation *validation);

/* Sets the measured phases and thread times of a case beside the predicted ones. */
void pm_document_profile(json_t *entry, const struct pm_prediction *prediction,
                         const struct pm_profile *profile);

/* Adds the summary and hands over the document if `complete`; otherwise frees it. */
bool pm_document_end(json_t *document, bool complete, json_t **result, struct pm_error *error);

/* Expressions, statements and loop headers as C. */
#pragma once

#include "loops/item.h"

/* `item` is where the expression stands; it may be nullptr if there are no indices. */
const char *pm_text_of(struct pm_builder *builder, const struct pm_item *item,
                       const struct pm_expr *expr);

/* As an operand: in parentheses unless it binds at least as tightly as `operation`. */
const char *pm_text_within(struct pm_builder *builder, const struct pm_item *item,
                           const struct pm_expr *expr, enum pm_operation operation);

/* "s += a[i];" */
const char *pm_text_of_statement(struct pm_builder *builder, const struct pm_item *item);

/* "i = 0; i < N; i++" */
const char *pm_text_of_header(struct pm_builder *builder, const struct pm_item *item);

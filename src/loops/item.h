/* Making, copying and editing the items of a nest that is being built. */
#pragma once

#include "loops/expr.h"

enum { PM_MAX_ITEMS = 4096 };

/* Gives the nest's items their `parent`, `depth`, `order` and `in_otherwise`, drops loops and
 * guards that hold nothing, and gives each loop without a label a new one. Edits call it last. */
void pm_nest_link(struct pm_builder *builder);

/* A copy of `first` and those after it, up to but not including `end`, with all that they hold.
 * The loops of the copy have no labels unless `labelled`. */
struct pm_item *pm_items_copy(struct pm_builder *builder, const struct pm_item *first,
                              const struct pm_item *end, struct pm_substitution substitution,
                              bool labelled);

/* A copy of a loop or guard, without a label, around `body`. */
struct pm_item *pm_item_around(struct pm_builder *builder, const struct pm_item *item,
                               struct pm_item *body);

struct pm_item *pm_item_guard(struct pm_builder *builder, const struct pm_expr *condition,
                              struct pm_item *body);

/* The two lists as one. Either may be empty. */
struct pm_item *pm_items_join(struct pm_item *list, struct pm_item *more);

/* The pointer to `item` in its list. */
struct pm_item **pm_item_link(struct pm_nest *nest, const struct pm_item *item);

bool pm_item_within(const struct pm_item *item, const struct pm_item *outer);

/* The loop at `depth` around `item`, or `item` itself if it is that loop; nullptr if there is none.
 */
struct pm_item *pm_item_loop_at(const struct pm_item *item, unsigned depth);

/* The loop that is the whole body of `loop`, or nullptr. */
struct pm_item *pm_item_only_loop(const struct pm_item *loop);

/* Does `root`, or anything in it, write the variable? */
bool pm_item_writes(const struct pm_item *root, unsigned variable);

/* `name`, with a number after it if a size, variable or index has that name. */
const char *pm_nest_fresh_name(struct pm_builder *builder, const char *name);

/* Returns the number of the new variable. */
unsigned pm_nest_add_variable(struct pm_builder *builder, struct pm_variable variable,
                              struct pm_place where);

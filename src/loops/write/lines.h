/* The lines of a C file. */
#pragma once

#include "loops/write/text.h"

struct pm_lines {
    struct pm_builder *builder;
    size_t count;
    const char **items;
    int indent;             /* in levels */
    struct pm_lines *apart; /* takes the bodies of OpenMP loops as functions; or nullptr */
    const char *apart_name; /* with which their names begin */
};

/* Code of more than 100 columns is broken before an operator or after a comma. */
void pm_lines_add(struct pm_lines *lines, const char *format, ...) PM_PRINTF(2, 3);

const char *pm_lines_join(const struct pm_lines *lines);

/* The nest's loops and statements. */
void pm_lines_add_body(struct pm_lines *lines);

/* The directive of a loop; nullptr if it has none. `in_region`: an `omp parallel` is around it. */
const char *pm_text_of_directive(struct pm_builder *builder, const struct pm_item *loop,
                                 bool in_region);

/* " if(n > 9)", or "". */
const char *pm_text_of_condition(struct pm_builder *builder, const struct pm_item *loop);

/* Refuses if a directive would not compute what its loop does in order, at the nest's sizes. */
void pm_directives_check(struct pm_builder *builder);

/* How a pointer to the array's first row is declared, as in `double (*name)[N]`. */
const char *pm_text_of_pointer(struct pm_builder *builder, const struct pm_variable *array,
                               const char *name);

/* A variable as a parameter that is passed by value; an array is a pointer to its first row. */
const char *pm_text_of_parameter(struct pm_builder *builder, const struct pm_variable *variable,
                                 bool restricted);

const char *pm_text_of_index_type(const struct pm_nest *nest, const struct pm_loop *loop);

/* GCC forgets `restrict` inside an OpenMP region, but heeds it in a function that the region calls.
 * If the body of `loop` can be such a function, adds the call to `lines` and the function's opening
 * to `lines->apart`. */
bool pm_lines_open_apart(struct pm_lines *lines, const struct pm_item *loop);

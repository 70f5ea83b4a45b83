/* A nest and its dependences in words, for the command `loops`. */
#pragma once

#include "loops/nest.h"

enum { PM_MAX_LISTED = 2000 };

/* One line of the nest, in order. */
struct pm_summary_line {
    const struct pm_item *item;
    unsigned indent;
    const char *name; /* a loop's label, "S1", "if", "else" or "swap" */
    const char *code;
    const char *directive; /* of a loop: "omp parallel for ..."; or nullptr */
    const char *privates;  /* of a loop: the scalars that no iteration hands on; may be "" */
};

struct pm_summary_end {
    const char *name, *reference; /* "S1", "a[i - 1]" */
    long line;
};

struct pm_summary_distance {
    const char *loop, *text;
    int64_t least, most; /* in the loop's direction; INT64_MIN and INT64_MAX mean no limit */
};

struct pm_summary_dependence {
    const char *kind, *variable;
    struct pm_summary_end from, to;
    const char *carrier; /* nullptr within one iteration of the loops around both */
    bool reduction;
    unsigned distance_count;
    struct pm_summary_distance *distances;
};

struct pm_summary {
    size_t line_count, dependence_count;
    struct pm_summary_line *lines;
    struct pm_summary_dependence *dependences;
    bool has_more; /* than PM_MAX_LISTED dependences */
};

/* Analyses the nest too. */
bool pm_nest_summarise(struct pm_nest *nest, struct pm_arena *arena, struct pm_summary *summary,
                       struct pm_error *error);

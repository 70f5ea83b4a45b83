/* The suite's measurements, and the tables made of them. */
#pragma once

#include "groups.h"

#include <jansson.h>
#include <stdio.h>

/* Other predictions of a case; NAN for a phase. */
struct rivals {
    double roofline_seconds;
    double reclocked_seconds; /* the model's, at the clock that ran beside the case */
    double stale_seconds;     /* the model's, from the machine file without updates */
};

struct result {
    enum family family;
    struct line line;
    double predicted_seconds, measured_seconds, ceiling_seconds;
    struct rivals rivals;
    double floor;    /* one half of the rounds against the other; NAN for a phase */
    double clock_hz; /* that ran beside it; 0 for a phase */
    bool moved;      /* the cores had, since the probe */
    bool crowded;    /* they had a neighbour in every round */
    struct pm_label verdict, bottleneck;
};

struct results {
    struct pm_arena arena;
    size_t count, shape_count;
    struct result *items;
    double *best_efficiencies; /* for each DGEMM shape, that of the fastest implementation */
};

/* Adds a case of validate's document, and a GEMM's phases. */
bool results_add(struct results *results, enum family family, const struct line *line,
                 const json_t *entry, struct rivals rivals);

size_t results_count(const struct results *results, const char *verdict);

/* Sorts the results, worst first. */
void results_print(struct results *results, unsigned worst_count, FILE *stream);
void results_write_csv(const struct results *results, FILE *stream);

/* Integers that are linear in the loop indices, with sizes still as symbols: i*N + j - 1. They
 * are never changed once made. */
#pragma once

#include "loops/builder.h"

enum { PM_MAX_DEGREE = 4 };

/* factor * index * symbols */
struct pm_term {
    int64_t factor;
    unsigned index; /* a loop's id, or 0 */
    unsigned degree;
    unsigned char symbols[PM_MAX_DEGREE]; /* in rising order */
};

struct pm_polynomial {
    int64_t constant;
    size_t count;
    struct pm_term terms[]; /* all unlike, none zero, none constant */
};

const struct pm_polynomial *pm_polynomial_of(struct pm_builder *builder, struct pm_term term);

/* a + factor * b */
const struct pm_polynomial *pm_polynomial_add(struct pm_builder *builder,
                                              const struct pm_polynomial *a, int64_t factor,
                                              const struct pm_polynomial *b);

/* nullptr if that would multiply two indices, or too many sizes. */
const struct pm_polynomial *pm_polynomial_multiply(struct pm_builder *builder,
                                                   const struct pm_polynomial *a,
                                                   const struct pm_polynomial *b);

/* With `value` in place of the index `id`. */
const struct pm_polynomial *pm_polynomial_substitute(struct pm_builder *builder,
                                                     const struct pm_polynomial *polynomial,
                                                     unsigned id,
                                                     const struct pm_polynomial *value);

/* Do they differ only in the constant? */
bool pm_polynomial_parallel(const struct pm_polynomial *a, const struct pm_polynomial *b);

/* The factor times the values of the term's symbols. */
int64_t pm_term_weight(struct pm_builder *builder, const struct pm_term *term);

/* Bit s: the size symbol s is a factor. */
static inline uint32_t pm_term_symbols(const struct pm_term *term)
{
    uint32_t symbols = 0;
    for (unsigned i = 0; i < term->degree; i++)
        symbols |= 1U << term->symbols[i];
    return symbols;
}

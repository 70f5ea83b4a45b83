#include "loops/polynomial.h"

#include <string.h>

enum { MOST_TERMS = 64 };

struct sum {
    int64_t constant;
    size_t count;
    struct pm_term terms[MOST_TERMS];
};

static bool alike(const struct pm_term *a, const struct pm_term *b)
{
    return a->index == b->index && a->degree == b->degree &&
           memcmp(a->symbols, b->symbols, a->degree) == 0;
}

static void add_term(struct pm_builder *builder, struct sum *sum, struct pm_term term)
{
    if (!term.index && !term.degree) {
        sum->constant = pm_exact_sum(builder, sum->constant, term.factor);
        return;
    }
    for (size_t i = 0; i < sum->count; i++)
        if (alike(&sum->terms[i], &term)) {
            sum->terms[i].factor = pm_exact_sum(builder, sum->terms[i].factor, term.factor);
            return;
        }
    if (sum->count == MOST_TERMS)
        pm_refuse(builder, PM_NOWHERE, "a bound or subscript has more than %d terms", MOST_TERMS);
    sum->terms[sum->count++] = term;
}

static bool multiply_terms(struct pm_builder *builder, struct pm_term *product,
                           const struct pm_term *other)
{
    if ((product->index && other->index) || product->degree + other->degree > PM_MAX_DEGREE)
        return false;
    product->factor = pm_exact_product(builder, product->factor, other->factor);
    product->index += other->index;
    for (unsigned i = 0; i < other->degree; i++) {
        unsigned at = product->degree++;
        for (; at > 0 && product->symbols[at - 1] > other->symbols[i]; at--)
            product->symbols[at] = product->symbols[at - 1];
        product->symbols[at] = other->symbols[i];
    }
    return true;
}

static bool add_multiple(struct pm_builder *builder, struct sum *sum, struct pm_term multiplier,
                         const struct pm_polynomial *polynomial)
{
    for (size_t i = 0; i <= polynomial->count; i++) {
        struct pm_term term = i < polynomial->count
                                  ? polynomial->terms[i]
                                  : (struct pm_term){ .factor = polynomial->constant };
        if (!multiply_terms(builder, &term, &multiplier))
            return false;
        if (term.factor)
            add_term(builder, sum, term);
    }
    return true;
}

static const struct pm_polynomial *finish(struct pm_builder *builder, const struct sum *sum)
{
    struct pm_polynomial *result =
        pm_new(builder, 1, sizeof *result + sum->count * sizeof *result->terms);
    result->constant = sum->constant;
    for (size_t i = 0; i < sum->count; i++)
        if (sum->terms[i].factor)
            result->terms[result->count++] = sum->terms[i];
    return result;
}

const struct pm_polynomial *pm_polynomial_of(struct pm_builder *builder, struct pm_term term)
{
    struct sum sum = {};
    add_term(builder, &sum, term);
    return finish(builder, &sum);
}

const struct pm_polynomial *pm_polynomial_add(struct pm_builder *builder,
                                              const struct pm_polynomial *a, int64_t factor,
                                              const struct pm_polynomial *b)
{
    struct sum sum = {};
    add_multiple(builder, &sum, (struct pm_term){ .factor = 1 }, a);
    add_multiple(builder, &sum, (struct pm_term){ .factor = factor }, b);
    return finish(builder, &sum);
}

const struct pm_polynomial *pm_polynomial_multiply(struct pm_builder *builder,
                                                   const struct pm_polynomial *a,
                                                   const struct pm_polynomial *b)
{
    struct sum sum = {};
    for (size_t i = 0; i < a->count; i++)
        if (!add_multiple(builder, &sum, a->terms[i], b))
            return nullptr;
    add_multiple(builder, &sum, (struct pm_term){ .factor = a->constant }, b);
    return finish(builder, &sum);
}

const struct pm_polynomial *pm_polynomial_substitute(struct pm_builder *builder,
                                                     const struct pm_polynomial *polynomial,
                                                     unsigned id, const struct pm_polynomial *value)
{
    struct sum sum = { .constant = polynomial->constant };
    for (size_t i = 0; i < polynomial->count; i++) {
        struct pm_term term = polynomial->terms[i];
        if (term.index != id) {
            add_term(builder, &sum, term);
            continue;
        }
        term.index = 0;
        if (!add_multiple(builder, &sum, term, value))
            pm_refuse(builder, PM_NOWHERE, "a subscript would multiply more than %d sizes",
                      PM_MAX_DEGREE);
    }
    return finish(builder, &sum);
}

bool pm_polynomial_parallel(const struct pm_polynomial *a, const struct pm_polynomial *b)
{
    size_t matches = 0;
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count; j++)
            matches +=
                a->terms[i].factor == b->terms[j].factor && alike(&a->terms[i], &b->terms[j]);
    return matches == a->count && matches == b->count;
}

int64_t pm_term_weight(struct pm_builder *builder, const struct pm_term *term)
{
    int64_t weight = term->factor;
    for (unsigned i = 0; i < term->degree; i++)
        weight = pm_exact_product(builder, weight, builder->nest->symbols[term->symbols[i]].value);
    return weight;
}

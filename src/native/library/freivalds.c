/* For each column j, w' L R[:, j] is summed over the terms, with a random w that is zero outside
 * the result's stored rows. Taking the columns in the order in which those rows grow lets w' L be
 * kept up to date, a row at a time. */
#include "native/library/equation.h"

#include <float.h>
#include <math.h>

double pm_precision_epsilon(enum pm_precision precision)
{
    return pm_precision_real_bytes(precision) == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
}

static void add_row(const struct pm_term *term, int64_t row, struct pm_element *sums)
{
    double weight = term->factor * pm_test_number((uint64_t)row, false);
    struct pm_matrix turned = pm_matrix_transposed(term->left);
    struct pm_span span = pm_matrix_filled(&turned, row);
    for (int64_t i = span.first; i < span.end; i++) {
        struct pm_element element = pm_matrix_at(&turned, i, row);
        sums[i].re += weight * element.re;
        sums[i].im += weight * element.im;
    }
}

static inline void add_column(const struct pm_matrix *right, int64_t column,
                              const struct pm_element *sums, struct pm_element *total)
{
    struct pm_span span = pm_matrix_filled(right, column);
    struct pm_element sum = *total;
    for (int64_t i = span.first; i < span.end; i++) {
        struct pm_element element = pm_matrix_at(right, i, column);
        sum.re += sums[i].re * element.re - sums[i].im * element.im;
        sum.im += sums[i].re * element.im + sums[i].im * element.re;
    }
    *total = sum;
}

/* How many products one element's sum has, each counted by its size. */
static double products(const struct pm_term *term)
{
    double count = (double)term->left.columns;
    const struct pm_matrix *sides[] = { &term->left, &term->right };
    for (size_t i = 0; i < PM_COUNT(sides); i++) {
        const struct pm_array *array = sides[i]->array;
        count = fmin(count, (double)(sides[i]->below + sides[i]->above + 1));
        if (array && array->operand.structure == PM_TRIANGULAR)
            return 4 + (double)term->left.columns * array->off_diagonal;
    }
    return count;
}

/* A sum of k products of random sign errs by about k roundings of one product, and the errors of
 * a column's elements add up as a random walk. The test's own sum down a column rounds too. */
static double tolerance(const struct pm_equation *equation)
{
    double epsilon = pm_precision_epsilon(equation->result.array->precision);
    double rows = (double)equation->result.rows, error = DBL_MIN;
    for (unsigned t = 0; t < equation->count; t++) {
        double count = products(&equation->terms[t]);
        error += fabs(equation->terms[t].factor) *
                 (epsilon * count * sqrt(rows) + DBL_EPSILON * sqrt(count) * rows);
    }
    return 8 * error;
}

static struct pm_miss worst_column(const struct pm_equation *equation,
                                   struct pm_element *const *sums)
{
    const struct pm_matrix *result = &equation->result;
    bool backwards = result->mirrored && result->above == 0;
    struct pm_miss miss = {};
    int64_t rows_in = 0;
    for (int64_t step = 0; step < result->columns && !isnan(miss.size); step++) {
        int64_t column = backwards ? result->columns - 1 - step : step;
        struct pm_span span = pm_matrix_stored(result, column);
        for (; rows_in < span.end - span.first; rows_in++)
            for (unsigned t = 0; t < equation->count; t++)
                add_row(&equation->terms[t], backwards ? result->rows - 1 - rows_in : rows_in,
                        sums[t]);
        struct pm_element total = {};
        for (unsigned t = 0; t < equation->count; t++)
            add_column(&equation->terms[t].right, column, sums[t], &total);
        double size = fabs(total.re) + fabs(total.im);
        if (!(size <= miss.size))
            miss = (struct pm_miss){ .column = column, .size = size };
    }
    miss.excess = miss.size / tolerance(equation);
    return miss;
}

bool pm_equation_test(const struct pm_equation *equation, struct pm_miss *miss,
                      struct pm_error *error)
{
    struct pm_arena arena = {};
    struct pm_element *sums[PM_MAX_TERMS];
    bool allocated = true;
    for (unsigned t = 0; t < equation->count; t++) {
        sums[t] = pm_arena_alloc(&arena, (size_t)equation->terms[t].left.columns, sizeof *sums[t]);
        allocated = allocated && sums[t];
    }
    if (allocated)
        *miss = worst_column(equation, sums);
    pm_arena_free(&arena);
    return allocated || pm_fail_memory(error);
}

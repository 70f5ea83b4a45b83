#include "native/library/check.h"

#include "native/library/equation.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define fail_check(error, ...) pm_fail_as(error, PM_CHECK_FAILED, PM_NOWHERE, __VA_ARGS__)

static bool check_unchanged(const struct pm_array *array, int64_t first, int64_t end,
                            const char *who, struct pm_error *error)
{
    for (int64_t at = first; at < end; at++) {
        struct pm_element was = pm_array_initial(array, at), is = pm_array_current(array, at);
        if (was.re != is.re || was.im != is.im)
            return fail_check(error, "%s changed %s[%" PRId64 "], which is no part of its result",
                              who, array->operand.name, at);
    }
    return true;
}

/* Inputs, padding, the other triangle and the margin beyond the end. */
static bool check_surroundings(const struct pm_blas_data *data, unsigned operand, const char *who,
                               struct pm_error *error)
{
    const struct pm_array *array = &data->arrays[operand];
    const struct pm_operand *stored = &array->operand;
    struct pm_matrix runs = pm_matrix_of(data, operand);
    if (stored->structure != PM_VECTOR && pm_choice(data->workload, PM_BLAS_LAYOUT) == PM_ROW_MAJOR)
        runs = pm_matrix_transposed(runs);
    int64_t next = 0;
    for (int64_t run = 0; stored->written && run < stored->runs; run++) {
        struct pm_span span = pm_matrix_stored(&runs, run);
        if (!check_unchanged(array, next, run * stored->stride + span.first, who, error))
            return false;
        next = run * stored->stride + span.end;
    }
    return check_unchanged(array, next, array->count, who, error);
}

static bool check_result(const struct pm_blas_data *data, unsigned operand, const char *who,
                         struct pm_error *error)
{
    struct pm_equation equation = pm_equation_of(data, operand);
    struct pm_miss miss = {};
    if (!pm_equation_test(&equation, &miss, error))
        return false;
    const struct pm_operand *result = &data->arrays[operand].operand;
    return miss.excess <= 1 ||
           fail_check(error,
                      "%s gave a wrong result: %s %" PRId64
                      " of %s is off by %.3g, which is %.3g times what rounding explains",
                      who, result->structure == PM_VECTOR ? "element" : "column", miss.column + 1,
                      result->name, miss.size, miss.excess);
}

static struct pm_label spell(struct pm_element number)
{
    struct pm_label label;
    (void)snprintf(label.text, sizeof label.text, number.im == 0 ? "%.15g" : "%.15g%+.15gi",
                   number.re, number.im);
    return label;
}

static bool check_sum(const struct pm_blas_data *data, struct pm_element returned, const char *who,
                      struct pm_error *error)
{
    bool norm = data->count == 1;
    struct pm_matrix x = pm_matrix_of(data, 0), y = pm_matrix_of(data, data->count - 1);
    x.conjugate = norm || pm_blas_conjugates(data->workload);
    struct pm_element sum = {};
    for (int64_t i = 0; i < x.columns; i++) {
        struct pm_element a = pm_matrix_at(&x, 0, i), b = pm_matrix_at(&y, 0, i);
        sum.re += a.re * b.re - a.im * b.im;
        sum.im += a.re * b.im + a.im * b.re;
    }
    /* Squares have one sign, so their roundings can all go one way. */
    double roundings = ((double)x.columns + 4) * pm_precision_epsilon(x.array->precision);
    if (norm)
        sum = (struct pm_element){ sqrt(sum.re), 0 };
    double tolerance = norm ? fmin(roundings, 0.25) * sum.re : 8 * roundings;
    return hypot(returned.re - sum.re, returned.im - sum.im) <= tolerance ||
           fail_check(error, "%s gave a wrong result: %s for %s", who, spell(returned).text,
                      spell(sum).text);
}

static double size_at(const struct pm_matrix *x, int64_t index)
{
    struct pm_element element = pm_matrix_at(x, 0, index);
    return fabs(element.re) + fabs(element.im);
}

static bool check_index(const struct pm_blas_data *data, double returned, const char *who,
                        struct pm_error *error)
{
    struct pm_matrix x = pm_matrix_of(data, 0);
    int64_t best = 0;
    double largest = 0;
    for (int64_t i = 0; i < x.columns; i++) {
        double size = size_at(&x, i);
        best = size > largest ? i : best;
        largest = size > largest ? size : largest;
    }
    double least = largest * (1 - 2 * pm_precision_epsilon(x.array->precision));
    return (returned >= 1 && returned <= (double)x.columns &&
            size_at(&x, (int64_t)returned - 1) >= least) ||
           fail_check(error, "%s gave a wrong result: element %.0f for element %" PRId64, who,
                      returned, best + 1);
}

bool pm_blas_check(const struct pm_blas_data *data, struct pm_element returned, const char *who,
                   struct pm_error *error)
{
    for (unsigned i = 0; i < data->count; i++) {
        if (data->arrays[i].operand.written && !check_result(data, i, who, error))
            return false;
        if (!check_surroundings(data, i, who, error))
            return false;
    }
    enum pm_routine_id id = pm_blas_routine(data->workload)->id;
    if (id == PM_IAMAX)
        return check_index(data, returned.re, who, error);
    return (id != PM_DOT && id != PM_NRM2) || check_sum(data, returned, who, error);
}

bool pm_accepts_real_gemm(const struct pm_workload *workload, const struct pm_run_options *options)
{
    (void)options;
    return pm_is_blas(workload) && pm_blas_routine(workload)->id == PM_GEMM &&
           !pm_precision_is_complex(pm_blas_precision(workload));
}

/* The values of a nest's variables. */
#include "base/arithmetic.h"
#include "base/random.h"
#include "native/nest/data.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static double get(const struct pm_variable *variable, const void *start, size_t index)
{
    switch (variable->type) {
    case PM_CHAR:
        return ((const signed char *)start)[index];
    case PM_SHORT:
        return ((const short *)start)[index];
    case PM_INT:
        return ((const int *)start)[index];
    case PM_LONG:
        return (double)((const long *)start)[index];
    case PM_FLOAT:
        return ((const float *)start)[index];
    default:
        return ((const double *)start)[index];
    }
}

static void set(const struct pm_variable *variable, void *start, size_t index, double value)
{
    switch (variable->type) {
    case PM_CHAR:
        ((signed char *)start)[index] = (signed char)(long)value;
        break;
    case PM_SHORT:
        ((short *)start)[index] = (short)(long)value;
        break;
    case PM_INT:
        ((int *)start)[index] = (int)(long)value;
        break;
    case PM_LONG:
        ((long *)start)[index] = (long)value;
        break;
    case PM_FLOAT:
        ((float *)start)[index] = (float)value;
        break;
    default:
        ((double *)start)[index] = value;
    }
}

static size_t elements_of(const struct pm_variable *variable)
{
    return variable->rank > 0 ? (size_t)variable->bytes / variable->element_bytes : 1;
}

/* Never 0, which might be divided by. */
static double made_up(const struct pm_variable *variable, uint64_t seed)
{
    double share = pm_random_share(&seed);
    return variable->type < PM_FLOAT ? 1 + 99 * share : 0.25 + share / 2;
}

static double scalar_value(const struct pm_variable *variable, uint64_t seed)
{
    const struct pm_expr *initial = variable->initial;
    double sign = 1;
    for (; initial && (initial->operation == PM_OP_NEGATE || initial->operation == PM_OP_CAST);
         initial = initial->operands[0])
        sign = initial->operation == PM_OP_NEGATE ? -sign : sign;
    if (initial && initial->is_static)
        return sign * (double)pm_expr_value(initial, (const int64_t[PM_MAX_DEPTH]){});
    return initial && initial->operation == PM_OP_NUMBER ? sign * initial->number
                                                         : made_up(variable, seed);
}

/* A square matrix gets a heavy diagonal, so that factorizations and solves stay finite. */
void pm_nest_data_fill(const struct pm_nest_data *data, unsigned part, unsigned parts)
{
    for (size_t i = 0; i < data->nest->variable_count; i++) {
        const struct pm_variable *variable = &data->nest->variables[i];
        size_t count = elements_of(variable), side = (size_t)variable->extents[0];
        size_t first = count * part / parts, end = count * (part + 1) / parts;
        if (variable->rank == 0) {
            if (part == 0)
                set(variable, data->at[i], 0, scalar_value(variable, i));
            continue;
        }
        for (size_t k = first; k < end; k++)
            set(variable, data->at[i], k, made_up(variable, (i << 48) + k));
        if (variable->rank == 2 && variable->type >= PM_FLOAT && side * side == count)
            for (size_t k = (first + side) / (side + 1) * (side + 1); k < end; k += side + 1)
                set(variable, data->at[i], k, (double)side);
    }
}

bool pm_nest_data_overflowed(const struct pm_nest_data *data)
{
    for (size_t i = 0; i < data->nest->variable_count; i++) {
        const struct pm_variable *variable = &data->nest->variables[i];
        for (size_t k = 1; k < 14 && variable->written; k += 2)
            if (!isfinite(get(variable, data->at[i], elements_of(variable) * k / 14)))
                return true;
    }
    return false;
}

static double mean_size(const struct pm_variable *variable, const void *start)
{
    double sum = 0;
    for (size_t k = 0; k < elements_of(variable); k++) {
        double value = get(variable, start, k);
        sum += isfinite(value) ? fabs(value) : 0;
    }
    return sum / (double)elements_of(variable);
}

static bool report_difference(const struct pm_variable *variable, size_t index, double expected,
                              double actual, struct pm_error *error)
{
    char subscripts[PM_MAX_RANK * 24] = "";
    size_t pitch = elements_of(variable), length = 0;
    for (unsigned k = 0; k < variable->rank; k++) {
        pitch /= (size_t)variable->extents[k];
        length += (size_t)snprintf(subscripts + length, sizeof subscripts - length, "[%zu]",
                                   index / pitch % (size_t)variable->extents[k]);
    }
    return pm_fail_as(error, PM_CHECK_FAILED, PM_NOWHERE,
                      "%s%s is %.17g, but the original nest on one thread gives %.17g",
                      variable->name, subscripts, actual, expected);
}

/* Two builds of the same arithmetic may fuse different multiplies and adds, and a sum of n terms
 * in another order may differ by n roundings. */
static double tolerance_of(const struct pm_variable *variable, double reordered_flops)
{
    const double fusing_roundings = 4096, most = 0.01;
    if (variable->type < PM_FLOAT)
        return 0;
    double epsilon = variable->type == PM_FLOAT ? FLT_EPSILON : DBL_EPSILON;
    double terms = reordered_flops / (double)elements_of(variable);
    return pm_min((fusing_roundings + terms) * epsilon, most);
}

bool pm_nest_data_compare(const struct pm_nest_data *expected, const struct pm_nest_data *actual,
                          double reordered_flops, struct pm_error *error)
{
    for (size_t i = 0; i < expected->nest->variable_count; i++) {
        const struct pm_variable *variable = &expected->nest->variables[i];
        if (variable->temporary || !(variable->written || variable->swapped))
            continue;
        double tolerance = tolerance_of(variable, reordered_flops);
        double usual = mean_size(variable, expected->at[i]);
        for (size_t k = 0; k < elements_of(variable); k++) {
            double a = get(variable, expected->at[i], k), b = get(variable, actual->at[i], k);
            bool same =
                isfinite(a) ? fabs(a - b) <= tolerance * pm_max(usual, fabs(a)) : !isfinite(b);
            if (!same)
                return report_difference(variable, k, a, b, error);
        }
    }
    return true;
}

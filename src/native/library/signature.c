#include "native/library/signature.h"

#include "native/library/data.h"

#include <inttypes.h>
#include <stdio.h>

/* In a list of parameters, ARRAY stands for the next operand and its stride. */
enum {
    END,
    ARRAY = PM_BLAS_PARAMETER_COUNT,
    M = PM_BLAS_M,
    N = PM_BLAS_N,
    K = PM_BLAS_K,
    ALPHA = PM_BLAS_ALPHA,
    BETA = PM_BLAS_BETA,
    SIDE = PM_BLAS_SIDE,
    UPLO = PM_BLAS_UPLO,
    TRANS = PM_BLAS_TRANS,
    TRANSA = PM_BLAS_TRANSA,
    TRANSB = PM_BLAS_TRANSB,
    DIAG = PM_BLAS_DIAG
};

static const unsigned char lists[PM_ROUTINE_COUNT][11] = {
    [PM_DOT] = { N, ARRAY, ARRAY },
    [PM_AXPY] = { N, ALPHA, ARRAY, ARRAY },
    [PM_NRM2] = { N, ARRAY },
    [PM_COPY] = { N, ARRAY, ARRAY },
    [PM_SWAP] = { N, ARRAY, ARRAY },
    [PM_IAMAX] = { N, ARRAY },
    [PM_SCAL] = { N, ALPHA, ARRAY },
    [PM_GEMV] = { TRANS, M, N, ALPHA, ARRAY, ARRAY, BETA, ARRAY },
    [PM_GER] = { M, N, ALPHA, ARRAY, ARRAY, ARRAY },
    [PM_TRMV] = { UPLO, TRANS, DIAG, N, ARRAY, ARRAY },
    [PM_TRSV] = { UPLO, TRANS, DIAG, N, ARRAY, ARRAY },
    [PM_SYR] = { UPLO, N, ALPHA, ARRAY, ARRAY },
    [PM_SYR2] = { UPLO, N, ALPHA, ARRAY, ARRAY, ARRAY },
    [PM_GBMV] = { TRANS, M, N, PM_BLAS_KL, PM_BLAS_KU, ALPHA, ARRAY, ARRAY, BETA, ARRAY },
    [PM_GEMM] = { TRANSA, TRANSB, M, N, K, ALPHA, ARRAY, ARRAY, BETA, ARRAY },
    [PM_SYMM] = { SIDE, UPLO, M, N, ALPHA, ARRAY, ARRAY, BETA, ARRAY },
    [PM_TRMM] = { SIDE, UPLO, TRANSA, DIAG, M, N, ALPHA, ARRAY, ARRAY },
    [PM_TRSM] = { SIDE, UPLO, TRANSA, DIAG, M, N, ALPHA, ARRAY, ARRAY },
    [PM_SYRK] = { UPLO, TRANS, N, K, ALPHA, ARRAY, BETA, ARRAY },
    [PM_SYR2K] = { UPLO, TRANS, N, K, ALPHA, ARRAY, ARRAY, BETA, ARRAY },
};

static const unsigned char transposed_gemm[] = { TRANSB, TRANSA, N,    M,     K,  ALPHA,
                                                 ARRAY,  ARRAY,  BETA, ARRAY, END };

/* By the values of each choice. The constants are those of the reference cblas.h. */
static const struct option {
    const char *letters;
    unsigned char constants[3];
} options[PM_BLAS_PARAMETER_COUNT] = {
    [PM_BLAS_LAYOUT] = { nullptr, { 102, 101 } },
    [SIDE] = { "LR", { 141, 142 } },
    [UPLO] = { "LU", { 122, 121 } },
    [TRANS] = { "NTC", { 111, 112, 113 } },
    [TRANSA] = { "NTC", { 111, 112, 113 } },
    [TRANSB] = { "NTC", { 111, 112, 113 } },
    [DIAG] = { "NU", { 131, 132 } },
};

static bool by_rows(const struct pm_workload *workload)
{
    return pm_workload_uses(workload, PM_BLAS_LAYOUT) &&
           pm_choice(workload, PM_BLAS_LAYOUT) == PM_ROW_MAJOR;
}

bool pm_signature_has_fortran(const struct pm_workload *workload)
{
    return !by_rows(workload) || pm_blas_routine(workload)->id == PM_GEMM;
}

struct pm_label pm_signature_name(const struct pm_workload *workload)
{
    const struct pm_routine *routine = pm_blas_routine(workload);
    enum pm_precision precision = pm_blas_precision(workload);
    bool is_complex = pm_precision_is_complex(precision);
    const char *before = "", *stem = routine->name, *after = "";
    if (routine->id == PM_IAMAX) {
        before = "i";
        stem = "amax";
    } else if (is_complex && routine->id == PM_NRM2) {
        before = precision == PM_COMPLEX ? "s" : "d";
    } else if (is_complex && (routine->id == PM_DOT || routine->id == PM_GER)) {
        after = pm_blas_conjugates(workload) ? "c" : "u";
    }
    struct pm_label name;
    (void)snprintf(name.text, sizeof name.text, "%s%c%s%s", before, pm_precision_letter(precision),
                   stem, after);
    return name;
}

static struct pm_argument argument_of(const struct pm_workload *workload, unsigned parameter,
                                      bool cblas)
{
    if (parameter == ALPHA || parameter == BETA)
        return (struct pm_argument){ parameter == ALPHA ? PM_ARGUMENT_ALPHA : PM_ARGUMENT_BETA, 0 };
    const struct option *option = &options[parameter];
    if (!option->constants[0])
        return (struct pm_argument){ PM_ARGUMENT_INTEGER, pm_integer(workload, parameter) };
    unsigned choice = pm_choice(workload, parameter);
    enum pm_routine_id id = pm_blas_routine(workload)->id;
    if (choice == PM_CONJUGATE_TRANSPOSE &&
        (id == PM_SYRK || id == PM_SYR2K || !pm_precision_is_complex(pm_blas_precision(workload))))
        choice = PM_TRANSPOSE;
    return (struct pm_argument){ PM_ARGUMENT_OPTION,
                                 cblas ? option->constants[choice] : option->letters[choice] };
}

bool pm_signature_of(const struct pm_workload *workload, bool cblas, struct pm_signature *signature,
                     struct pm_error *error)
{
    const struct pm_routine *routine = pm_blas_routine(workload);
    struct pm_operand operands[PM_MAX_OPERANDS];
    *signature = (struct pm_signature){ .name = pm_signature_name(workload) };
    if (pm_blas_operands(workload, operands) == 1 && pm_integer(workload, PM_BLAS_INCX) < 0)
        return pm_fail(error, PM_NOWHERE,
                       "BLAS does not define %s for a negative incx; use a positive one",
                       signature->name.text);
    if (pm_workload_uses(workload, ALPHA) && pm_number(workload, ALPHA) == 0)
        return pm_fail(
            error, PM_NOWHERE,
            "with alpha=0 a library skips the arithmetic that the model counts; use another alpha");
    if (cblas && routine->level > 1)
        signature->arguments[signature->count++] = argument_of(workload, PM_BLAS_LAYOUT, true);
    bool swapped = !cblas && by_rows(workload);
    unsigned arrays = 0;
    for (const unsigned char *next = swapped ? transposed_gemm : lists[routine->id]; *next != END;
         next++) {
        unsigned parameter = *next;
        if (parameter == ARRAY) {
            unsigned operand = swapped && arrays < 2 ? 1 - arrays : arrays;
            signature->arguments[signature->count++] =
                (struct pm_argument){ PM_ARGUMENT_ARRAY, operand };
            parameter = operands[operand].stride_parameter;
            arrays++;
        }
        struct pm_argument argument = argument_of(workload, parameter, cblas);
        if (argument.value > INT32_MAX)
            return pm_fail(error, PM_NOWHERE,
                           "%s is %" PRId64
                           ", beyond the 32 bits of a BLAS integer; use a smaller one",
                           pm_blas_fields[parameter].name, argument.value);
        signature->arguments[signature->count++] = argument;
    }
    return true;
}

#include "blas/routine.h"

#include "base/name.h"

#include <inttypes.h>
#include <math.h>

#define HAS(name) (UINT64_C(1) << PM_BLAS_##name)
#define ANY (((UINT64_C(1) << PM_FIRST_OWN) - 1) | HAS(PRECISION) | HAS(N))
#define STORES (ANY | HAS(STREAMING))
#define X (ANY | HAS(INCX))
#define XY (X | HAS(INCY))
#define MATRIX (HAS(LAYOUT) | HAS(LDA))
#define GEMV (XY | MATRIX | HAS(M) | HAS(TRANS) | HAS(ALPHA) | HAS(BETA))
#define TRMV (X | MATRIX | HAS(UPLO) | HAS(TRANS) | HAS(DIAG))
#define SYR (X | MATRIX | HAS(UPLO) | HAS(ALPHA))
#define LEVEL3 (ANY | MATRIX | HAS(ALPHA) | (HAS(BLOCKING) - HAS(MR)))
#define UPDATES_C (LEVEL3 | HAS(BETA) | HAS(LDC))
#define SIDED (HAS(M) | HAS(SIDE) | HAS(UPLO) | HAS(LDB) | HAS(BLOCKING))
#define TRMM (LEVEL3 | SIDED | HAS(TRANSA) | HAS(DIAG))
#define SYRK (UPDATES_C | HAS(K) | HAS(UPLO) | HAS(TRANS) | HAS(BLOCKING))

const struct pm_routine pm_routines[PM_ROUTINE_COUNT] = {
    { "load", PM_STREAM_LOAD, 0, true, ANY },
    { "stream-copy", PM_STREAM_COPY, 0, true, STORES },
    { "stream-scale", PM_STREAM_SCALE, 0, true, STORES },
    { "stream-add", PM_STREAM_ADD, 0, true, STORES },
    { "triad", PM_STREAM_TRIAD, 0, true, STORES },
    { "triad4", PM_STREAM_TRIAD4, 0, true, STORES },
    { "dot", PM_DOT, 1, false, XY },
    { "axpy", PM_AXPY, 1, false, XY | HAS(ALPHA) },
    { "nrm2", PM_NRM2, 1, false, X },
    { "copy", PM_COPY, 1, false, XY },
    { "swap", PM_SWAP, 1, false, XY },
    { "iamax", PM_IAMAX, 1, false, X },
    { "scal", PM_SCAL, 1, false, X | HAS(ALPHA) },
    { "gemv", PM_GEMV, 2, false, GEMV },
    { "ger", PM_GER, 2, false, XY | MATRIX | HAS(M) | HAS(ALPHA) },
    { "trmv", PM_TRMV, 2, false, TRMV },
    { "trsv", PM_TRSV, 2, false, TRMV },
    { "syr", PM_SYR, 2, true, SYR },
    { "syr2", PM_SYR2, 2, true, SYR | HAS(INCY) },
    { "gbmv", PM_GBMV, 2, false, GEMV | HAS(KL) | HAS(KU) },
    { "gemm", PM_GEMM, 3, false,
      UPDATES_C | HAS(M) | HAS(K) | HAS(TRANSA) | HAS(TRANSB) | HAS(LDB) | HAS(CODE) },
    { "symm", PM_SYMM, 3, false, UPDATES_C | SIDED },
    { "trmm", PM_TRMM, 3, false, TRMM },
    { "trsm", PM_TRSM, 3, false, TRMM },
    { "syrk", PM_SYRK, 3, false, SYRK },
    { "syr2k", PM_SYR2K, 3, false, SYRK | HAS(LDB) },
};

bool pm_blas_load(struct pm_workload *workload, struct pm_source *source, struct pm_arena *arena,
                  struct pm_error *error)
{
    (void)arena;
    struct pm_place where = { .file = source->path };
    bool level3 = pm_name_equal(workload->kind->name, "level3");
    if (!source->routine)
        return pm_fail(error, where, "the model names no routine; add routine=\"%s\" or another",
                       level3 ? "gemm" : "triad");
    struct pm_nearest nearest = { .typed = source->routine };
    for (const struct pm_routine *row = pm_routines; row < pm_routines + PM_ROUTINE_COUNT; row++) {
        pm_nearest_offer(&nearest, row->name);
        if (!pm_name_equal(row->name, source->routine))
            continue;
        if ((row->level == 3) != level3)
            return pm_fail(error, where, "%s is not of the kind \"%s\"; use kind=\"%s\"", row->name,
                           workload->kind->name, level3 ? "vector" : "level3");
        workload->program = row;
        workload->fields = pm_blas_fields;
        workload->field_count = PM_BLAS_PARAMETER_COUNT;
        workload->unused = ~row->parameters;
        return true;
    }
    return pm_fail(error, where, "unknown routine '%s' (the precision is set apart)%s",
                   source->routine, pm_nearest_hint(&nearest).text);
}

static bool resolve_stride(struct pm_workload *workload, const struct pm_operand *operand,
                           struct pm_error *error)
{
    const char *name = pm_blas_fields[operand->stride_parameter].name;
    if (operand->structure == PM_VECTOR)
        return operand->stride != 0 || pm_fail(error, PM_NOWHERE, "%s is 0; use 1 or more", name);
    if (operand->stride < operand->run)
        return pm_fail(error, PM_NOWHERE,
                       "%s is %" PRId64 ", but %s needs at least %" PRId64 "; raise it or use auto",
                       name, operand->stride, operand->name, operand->run);
    workload->values[operand->stride_parameter].number = (double)operand->stride;
    return true;
}

bool pm_blas_resolve(struct pm_workload *workload, const struct pm_machine *machine,
                     struct pm_error *error)
{
    const struct pm_routine *routine = pm_blas_routine(workload);
    enum pm_precision precision = pm_blas_precision(workload);
    if (routine->real_only && pm_precision_is_complex(precision))
        return pm_fail(error, PM_NOWHERE, "%s has no complex form; use precision s or d",
                       routine->name);
    struct pm_operand operands[PM_MAX_OPERANDS];
    unsigned count = pm_blas_operands(workload, operands);
    double bytes = 0, capacity_bytes = (double)machine->memory.capacity_bytes;
    for (unsigned i = 0; i < count; i++) {
        if (!resolve_stride(workload, &operands[i], error))
            return false;
        bytes += pm_operand_span(&operands[i]) * pm_precision_bytes(precision);
    }
    if (bytes > capacity_bytes)
        return pm_fail(error, PM_NOWHERE,
                       "the operands take %s, but %s has %s of memory; use smaller sizes, or set "
                       "machine.memory.capacity",
                       pm_show(bytes, PM_UNIT_BYTES).text, machine->name,
                       pm_show(capacity_bytes, PM_UNIT_BYTES).text);
    return true;
}

/* The elements of an m x n matrix that lie more than `kept` diagonals below the main one. */
static double below_band(double m, double n, double kept)
{
    double side = fmax(m - 1 - kept, 0), cut = fmax(side - n, 0);
    return (side * (side + 1) - cut * (cut + 1)) / 2;
}

static double multiply_adds(const struct pm_workload *workload)
{
    double m = pm_number(workload, PM_BLAS_M), n = pm_number(workload, PM_BLAS_N);
    double k = pm_number(workload, PM_BLAS_K);
    double order = pm_choice(workload, PM_BLAS_SIDE) == PM_LEFT ? m : n;
    // clang-format off
    switch (pm_blas_routine(workload)->id) {
    case PM_STREAM_TRIAD: case PM_STREAM_TRIAD4: case PM_DOT: case PM_AXPY: return n;
    case PM_GEMV: case PM_GER: return m * n;
    case PM_TRMV: case PM_TRSV: return n * n / 2;
    case PM_SYR: return n * (n + 1) / 2;
    case PM_SYR2: return n * (n + 1);
    case PM_GBMV: return m * n - below_band(m, n, pm_number(workload, PM_BLAS_KL)) -
                         below_band(n, m, pm_number(workload, PM_BLAS_KU));
    case PM_GEMM: return m * n * k;
    case PM_SYMM: return m * n * order;
    case PM_TRMM: case PM_TRSM: return m * n * order / 2;
    case PM_SYRK: return n * (n + 1) * k / 2;
    case PM_SYR2K: return n * (n + 1) * k;
    default: return 0;
    }
    // clang-format on
}

double pm_blas_flops(const struct pm_workload *workload)
{
    bool is_complex = pm_precision_is_complex(pm_blas_precision(workload));
    double n = pm_number(workload, PM_BLAS_N);
    switch (pm_blas_routine(workload)->id) {
    case PM_STREAM_LOAD:
    case PM_STREAM_SCALE:
    case PM_STREAM_ADD:
        return n;
    case PM_SCAL:
        return n * (is_complex ? 6 : 1);
    case PM_NRM2:
        return n * (is_complex ? 4 : 2);
    default:
        return multiply_adds(workload) * (is_complex ? 8 : 2);
    }
}

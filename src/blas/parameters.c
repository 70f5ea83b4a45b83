#include "blas/parameters.h"

static const char *const precisions[] = { "d|double", "s|single|float", "c|complex",
                                          "z|double-complex", nullptr };
static const char *const layouts[] = { "column|col|c|column-major", "row|r|row-major", nullptr };
static const char *const sides[] = { "left|l", "right|r", nullptr };
static const char *const triangles[] = { "lower|l", "upper|u", nullptr };
static const char *const transposes[] = { "n|no|false|0", "t|yes|true|1", "c|conjugate", nullptr };
static const char *const diagonals[] = { "non-unit|n|nonunit", "unit|u", nullptr };
static const char *const packings[] = { "auto", "yes|y|true|on|1", "no|n|false|off|0", nullptr };
static const char *const blockings[] = { "flat", "recursive", nullptr };
static const char *const codes[] = {
    "auto", "native", "openblas", "openblas-haswell", "openblas-sandybridge", "openblas-nehalem",
    nullptr
};

#define CHOICE(name, list, text) { name, PM_FIELD_CHOICE, .choices = (list), .help = (text) }
#define SIZE(name, low, start, text)                                                               \
    { name, PM_FIELD_INTEGER, .least = (low), .most = 1e12, .initial = (start), .help = (text) }
#define DERIVED(name, high, text)                                                                  \
    { name, PM_FIELD_INTEGER, .least = 1, .most = (high), .zero = "auto", .help = (text) }
#define SCALAR(name, type, limit, text)                                                            \
    { name, type, .least = -(limit), .most = (limit), .initial = "1", .help = (text) }

const struct pm_field pm_blas_fields[PM_BLAS_PARAMETER_COUNT] = {
    PM_COMMON_PARAMETERS,
    [PM_BLAS_PRECISION] = CHOICE("precision", precisions, "type of the elements"),
    [PM_BLAS_M] = SIZE("m", 1, "2000", "rows"),
    [PM_BLAS_N] = SIZE("n", 1, "2000", "columns, or the length of a vector"),
    [PM_BLAS_K] = SIZE("k", 1, "2000", "length of the inner products"),
    [PM_BLAS_KL] = SIZE("kl", 0, "16", "diagonals below the main one"),
    [PM_BLAS_KU] = SIZE("ku", 0, "16", "diagonals above the main one"),
    [PM_BLAS_LAYOUT] = CHOICE("layout", layouts, "storage order of the matrices"),
    [PM_BLAS_SIDE] = CHOICE("side", sides, "the side of B on which A stands"),
    [PM_BLAS_UPLO] = CHOICE("uplo", triangles, "the triangle that is stored"),
    [PM_BLAS_TRANS] = CHOICE("trans", transposes, "transpose the matrix"),
    [PM_BLAS_TRANSA] = CHOICE("transa", transposes, "transpose A"),
    [PM_BLAS_TRANSB] = CHOICE("transb", transposes, "transpose B"),
    [PM_BLAS_DIAG] = CHOICE("diag", diagonals, "whether the diagonal is all ones"),
    [PM_BLAS_ALPHA] = SCALAR("alpha", PM_FIELD_NUMBER, 1e30, "factor of the product"),
    [PM_BLAS_BETA] = SCALAR("beta", PM_FIELD_NUMBER, 1e30, "factor of the old result"),
    [PM_BLAS_LDA] = DERIVED("lda", 1e12, "leading dimension of A"),
    [PM_BLAS_LDB] = DERIVED("ldb", 1e12, "leading dimension of B"),
    [PM_BLAS_LDC] = DERIVED("ldc", 1e12, "leading dimension of C"),
    [PM_BLAS_INCX] = SCALAR("incx", PM_FIELD_INTEGER, 1e9, "step between the elements of x"),
    [PM_BLAS_INCY] = SCALAR("incy", PM_FIELD_INTEGER, 1e9, "step between the elements of y"),
    [PM_BLAS_STREAMING] = CHOICE("streaming", pm_no_yes, "stores bypass the caches"),
    [PM_BLAS_MR] = DERIVED("mr", 4096, "rows of the register tile"),
    [PM_BLAS_NR] = DERIVED("nr", 4096, "columns of the register tile"),
    [PM_BLAS_KC] = DERIVED("kc", 1e12, "depth of a block"),
    [PM_BLAS_MC] = DERIVED("mc", 1e12, "rows of a block of A"),
    [PM_BLAS_NC] = DERIVED("nc", 1e12, "columns of a panel of B"),
    [PM_BLAS_PACK_A] = CHOICE("pack_a", packings, "copy each block of A before using it"),
    [PM_BLAS_PACK_B] = CHOICE("pack_b", packings, "copy each panel of B before using it"),
    [PM_BLAS_JC_THREADS] = DERIVED("jc_threads", 1e9, "groups that share out the columns of C"),
    [PM_BLAS_IC_THREADS] = DERIVED("ic_threads", 1e9, "crews of a group that share out the rows"),
    [PM_BLAS_JR_THREADS] = DERIVED("jr_threads", 1e9, "threads of a crew, on one block of A"),
    [PM_BLAS_BLOCKING] = CHOICE("blocking", blockings, "one set of loops, or halving the triangle"),
    [PM_BLAS_CODE] = CHOICE("code", codes, "whose kernel, packing and threads are predicted"),
};

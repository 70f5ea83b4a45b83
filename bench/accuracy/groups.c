#include "groups.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

const struct target targets[FAMILIES] = {
    [GEMM] = { "native GEMM", 0.04, 0.10 },
    [PACK_A] = { "its pack A", 0.08, 0.20 },
    [PACK_B] = { "its pack B", 0.08, 0.20 },
    [KERNEL] = { "its kernel", 0.08, 0.20 },
    [OPENBLAS] = { "OpenBLAS's DGEMM", 0.07, 0.18 },
    [SCHEDULES] = { "schedules", 0.02, 0.06 },
    [STREAMS] = { "STREAM, BLAS 1-2, stencils", 0.05, 0.15 },
    [LIBRARY2] = { "OpenBLAS's BLAS 2", 0.05, 0.15 },
    [NESTS] = { "other loop nests", 0.12, 0.30 },
};

#define SCHEDULE " schedule={static|dynamic|guided} chunk={none|none|1|2|7|30|200}"
#define PAGES " pages={4KiB|2MiB}"

static const char *const schedules[] = {
    "factorization n=[3000:40000] variant=scalar" SCHEDULE,
    "factorization n=[5000:80000] variant=vector" SCHEDULE,
    "triangular n=[200:3000]" SCHEDULE,
    nullptr,
};

static const char *const streams[] = {
    "{triad|triad4|load} n=[500:16000000]" PAGES,
    "{stream-copy|stream-scale|stream-add} n=[500:16000000] streaming={no|no|yes}" PAGES,
    "{d|s}{dot|axpy|copy|scal} n=[500:16000000]" PAGES,
    "{dswap|dnrm2|idamax|ddot|daxpy} n=[500:4000000] incx={1|1|1|2|16}" PAGES,
    nullptr,
};

static const char *const level2[] = {
    "{d|s}gemv m=[64:5000] n=[64:5000] trans={n|t}" PAGES,
    "{d|s}ger m=[64:5000] n=[64:5000]" PAGES,
    "{dtrmv|dtrsv|dsyr|dsyr2} n=[64:5000] uplo={lower|upper}" PAGES,
    nullptr,
};

static const char *const stencils[] = {
    "jacobi N=[40:5000]" PAGES,
    "jacobi3d N=[16:320] threads=1" PAGES,
    "heat N=[100:3000] T={2|4|10}" PAGES,
    "wave3d N=[24:320]" PAGES,
    "blur N=[64:5000]" PAGES,
    nullptr,
};

static const char *const nests[] = {
    "transpose N=[64:4096] {||tile(i=16,j=16)|tile(i=64,j=64)}" PAGES,
    "{matmul|matmul-jki} N=[32:600]" PAGES,
    "matmul-ikj N=[32:1000] {||tile(i=32,k=64,j=256)}" PAGES,
    "row-sums N=[64:4096] threads=1 {|interchange(j,i)}" PAGES,
    "{relax|diagonal} N=[64:4096] threads=1" PAGES,
    "{cycle|recurrence|two-passes} N=[1000:10000000] threads=1" PAGES,
    "lower-matvec N=[200:6000]" PAGES,
    nullptr,
};

const struct group groups[] = {
    { "gemm", GEMM, 96, 0.12, nullptr, nullptr },
    { "openblas", OPENBLAS, 40, 0.12, "openblas", nullptr },
    { "schedules", SCHEDULES, 42, 0.08, nullptr, schedules },
    { "stream", STREAMS, 56, 0.03, nullptr, streams },
    { "blas2", STREAMS, 21, 0.03, nullptr, level2 },
    { "stencils", STREAMS, 20, 0.06, nullptr, stencils },
    { "nests", NESTS, 35, 0.1, nullptr, nests },
    { "library2", LIBRARY2, 15, 0.03, "openblas", level2 },
};
const size_t group_count = PM_COUNT(groups);

/* Squares, shapes with one thin side, and any shape, in turn. */
static void draw_sides(unsigned index, uint64_t *seed, long sides[3])
{
    long square = draw_size(seed, 32, 2048);
    for (int i = 0; i < 3; i++)
        sides[i] = index % 3 == 0 ? square : draw_size(seed, index % 3 == 1 ? 700 : 24, 2048);
    if (index % 3 == 1)
        sides[pm_random_below(seed, 3)] = draw_size(seed, 8, 256);
}

/* A little longer than it need be, or the next power of two. */
static long draw_leading(uint64_t *seed, long rows)
{
    long power = 1;
    while (power < rows)
        power *= 2;
    return pm_random_below(seed, 2) ? power : rows + draw_size(seed, 1, 64);
}

static void draw_gemm(const struct group *group, unsigned index, uint64_t *seed, struct line *line)
{
    long sides[3];
    draw_sides(index, seed, sides);
    long m = sides[0], n = sides[1], k = sides[2];
    bool transa = pm_random_below(seed, 4) == 0, transb = pm_random_below(seed, 4) == 0;
    draw_pattern(seed, group->library ? "dgemm" : "{dgemm|dgemm|sgemm}", line);
    line_add(line, " m=%ld n=%ld k=%ld%s%s", m, n, k, transa ? " transa=t" : "",
             transb ? " transb=t" : "");
    if (pm_random_below(seed, 4) == 0) {
        line_add(line, " lda=%ld", draw_leading(seed, transa ? k : m));
        line_add(line, " ldb=%ld", draw_leading(seed, transb ? n : k));
        line_add(line, " ldc=%ld", draw_leading(seed, m));
    }
    draw_pattern(seed, PAGES, line);
}

struct line group_draw(const struct group *group, unsigned index, unsigned threads, uint64_t *seed)
{
    struct line line = { "" };
    unsigned count = 0;
    while (group->patterns && group->patterns[count])
        count++;
    if (count > 0)
        draw_pattern(seed, group->patterns[index % count], &line);
    else
        draw_gemm(group, index, seed, &line);
    const char *two = group->family == SCHEDULES ? " threads={1|2|2|2}" : " threads={1|2}";
    if (!strstr(line.text, "threads="))
        draw_pattern(seed, threads > 1 ? two : " threads=1", &line);
    return line;
}

/* On Arm the library chooses by itself: its NEON kernels have the same tile and blocks. */
const char *openblas_choose(const struct pm_isa *isa)
{
    if (strcmp(isa->name, "avx512") == 0)
        setenv("BLIS_ARCH_TYPE", "skx", false); /* BLIS 0.9 takes newer CPUs for generic ones */
    unsetenv("OPENBLAS_L2_SIZE");
    unsetenv("OPENBLAS_CORETYPE");
#if defined(__x86_64__)
    static const char *const cores[][2] = { { "avx512", "SkylakeX" },
                                            { "avx2", "Haswell" },
                                            { "avx", "Sandybridge" },
                                            { "portable", "Nehalem" } };
    for (size_t i = 0; i < PM_COUNT(cores); i++)
        if (strcmp(cores[i][0], isa->name) == 0 &&
            setenv("OPENBLAS_CORETYPE", cores[i][1], true) == 0)
            return " code=openblas";
#endif
    return strcmp(isa->name, "neon") == 0 ? " code=openblas" : nullptr;
}

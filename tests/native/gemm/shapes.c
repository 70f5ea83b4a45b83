/* The native GEMM against three plain loops, for every tile of every instruction set that this CPU
 * has. Small whole numbers make each result exact, and each array ends at a page that cannot be
 * touched. This speaks TAP without cmocka, so that tests/cross.sh can build it. */
#include "base/random.h"
#include "native/gemm/multiply.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROOM_BYTES = 1 << 20, CASES_PER_TILE = 24 };

static uint64_t seed = 1;
static char *ends[4]; /* of the room for A, B, C and the workspace */

static size_t draw(size_t least, size_t most)
{
    return least + (size_t)pm_random_below(&seed, most - least + 1);
}

static char *guarded_end(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *room = mmap(nullptr, ROOM_BYTES + page, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int allowed = getenv("PM_TEST_READABLE_GUARDS") ? PROT_READ : PROT_NONE;
    if (room == MAP_FAILED || mprotect(room + ROOM_BYTES, page, allowed) != 0)
        abort();
    return room + ROOM_BYTES;
}

static double get(const char *at, size_t element)
{
    return element == sizeof(float) ? *(const float *)(const void *)at
                                    : *(const double *)(const void *)at;
}

static void put(char *at, size_t element, double number)
{
    if (element == sizeof(float))
        *(float *)(void *)at = (float)number;
    else
        *(double *)(void *)at = number;
}

static struct pm_strided random_matrix(size_t room, size_t element, size_t rows, size_t columns,
                                       bool transposed)
{
    char *end = ends[room];
    size_t run = transposed ? columns : rows, runs = transposed ? rows : columns;
    size_t leading = run + draw(0, 1) * draw(1, 5);
    struct pm_strided matrix = { end - ((runs - 1) * leading + run) * element, element,
                                 leading * element };
    for (char *at = matrix.data; at < end; at += element)
        put(at, element, (double)draw(0, 8) - 4);
    return transposed ? pm_strided_transposed(matrix) : matrix;
}

static struct pm_multiply random_call(const struct pm_gemm_kernels *kernels, size_t mr, size_t nr,
                                      bool threaded)
{
    size_t element = kernels->element_bytes, most_threads = threaded ? 2 : 1;
    bool transposed_a = draw(0, 2) == 0;
    struct pm_multiply call = { kernels,
                                draw(1, 3 * mr + 1),
                                draw(1, 5 * nr),
                                draw(1, 40),
                                .alpha = draw(0, 1) ? 1 : -0.5,
                                .beta = (double)draw(0, 2) };
    call.a = random_matrix(0, element, call.m, call.k, transposed_a);
    call.b = random_matrix(1, element, call.k, call.n, draw(0, 1));
    call.c = random_matrix(2, element, call.m, call.n, false);
    call.plan = (struct pm_gemm_plan){ .mr = (int64_t)mr,
                                       .nr = (int64_t)nr,
                                       .kc = (int64_t)draw(threaded ? 12 : 1, 40),
                                       .mc = (int64_t)(mr * draw(1, 3)),
                                       .nc = (int64_t)(nr * draw(2, 4)),
                                       .pack_a = transposed_a || draw(0, 1),
                                       .pack_b = draw(0, 1),
                                       .jc_threads = (unsigned)draw(1, most_threads),
                                       .ic_threads = (unsigned)draw(1, most_threads),
                                       .jr_threads = (unsigned)draw(1, most_threads) };
    call.workspace = ends[3] - pm_multiply_lay_out(&call);
    return call;
}

/* Fills `expected` with all of C's array, padding too. With a beta of 0, C must not be read. */
static void expect(const struct pm_multiply *call, double *expected)
{
    size_t element = call->kernels->element_bytes, leading = call->c.column_step / element;
    for (size_t at = 0; call->c.data + at * element < ends[2]; at++) {
        size_t i = at % leading, j = at / leading;
        expected[at] = get(call->c.data + at * element, element);
        if (i >= call->m)
            continue;
        expected[at] *= call->beta;
        for (size_t p = 0; p < call->k; p++)
            expected[at] += call->alpha * get(pm_strided_at(call->a, i, p).data, element) *
                            get(pm_strided_at(call->b, p, j).data, element);
        if (call->beta == 0)
            put(call->c.data + at * element, element, NAN);
    }
}

static bool multiplies(const struct pm_multiply *call)
{
    static double expected[ROOM_BYTES / sizeof(float)];
    size_t element = call->kernels->element_bytes;
    expect(call, expected);
    pm_multiply(call);
    for (size_t at = 0; call->c.data + at * element < ends[2]; at++) {
        if (get(call->c.data + at * element, element) == expected[at])
            continue;
        printf("# %zu x %zu x %zu with a %d x %d tile differs at %zu\n", call->m, call->n, call->k,
               (int)call->plan.mr, (int)call->plan.nr, at);
        return false;
    }
    return true;
}

static bool every_tile_multiplies(const struct pm_gemm_kernels *kernels)
{
    unsigned tiles = 0;
    for (size_t mr = kernels->lanes; pm_gemm_has_tile(kernels, mr, 1); mr += kernels->lanes) {
        for (size_t nr = 1; pm_gemm_has_tile(kernels, mr, nr); nr++, tiles++) {
            for (unsigned i = 0; i < CASES_PER_TILE; i++) {
                struct pm_multiply call = random_call(kernels, mr, nr, i == 0);
                if (!multiplies(&call))
                    return false;
            }
        }
    }
    return tiles >= 20;
}

int main(void)
{
    for (size_t i = 0; i < PM_COUNT(ends); i++)
        ends[i] = guarded_end();
    unsigned count = 0, failed = 0;
    for (const struct pm_isa *isa = pm_isas; isa < pm_isas + pm_isa_count; isa++) {
        for (size_t element = sizeof(float); isa->usable() && element <= sizeof(double);
             element *= 2) {
            bool right = every_tile_multiplies(pm_gemm_kernels_of(isa, element));
            printf("%s %u - %s, %zu-byte elements\n", right ? "ok" : "not ok", ++count, isa->name,
                   element);
            failed += !right;
        }
    }
    printf("1..%u\n", count);
    return failed != 0;
}

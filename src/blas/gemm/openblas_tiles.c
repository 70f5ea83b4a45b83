/* The tiles into which OpenBLAS's driver and kernel cut a thread's part of C. */
#include "blas/gemm/demand.h"

/* Adds tiles of one shape to those of the list. */
static void add(struct pm_gemm_regions *regions, struct pm_gemm_region region)
{
    struct pm_gemm_region *same = regions->items, *end = same + regions->count;
    while (same < end && (same->rows != region.rows || same->columns != region.columns))
        same++;
    if (same < end)
        same->tiles += region.tiles;
    else
        regions->items[regions->count++] = region;
}

/* The kernel covers an `extent` with tiles of `whole`, then with one of as many `unit`s as are
 * left, and then with one for each power of two. This is the next of those sizes. */
static int64_t next_size(int64_t extent, int64_t whole, int64_t unit)
{
    if (extent >= whole)
        return whole;
    if (extent >= unit)
        return extent / unit * unit;
    return INT64_C(1) << (63 - __builtin_clzll((uint64_t)extent));
}

static void call_kernel(const struct pm_openblas *kernels, int64_t rows, int64_t columns,
                        double times, struct pm_gemm_regions *regions)
{
    while (times > 0 && columns > 0) {
        int64_t width = next_size(columns, kernels->nr, kernels->sliver);
        for (int64_t left = rows; left > 0;) {
            int64_t height = next_size(left, kernels->mr, kernels->mr);
            int64_t down = left / height, across = columns / width;
            add(regions, (struct pm_gemm_region){ (double)height, (double)width,
                                                  times * (double)down * (double)across });
            left %= height;
        }
        columns %= width;
    }
}

/* With the first block, the kernel gets B as it is packed: three slivers at a time, then one. */
static void call_while_packing(const struct pm_openblas *kernels, int64_t rows, int64_t columns,
                               double times, struct pm_gemm_regions *regions)
{
    int64_t sliver = kernels->sliver, threes = columns / (3 * sliver), ones = columns / sliver % 3;
    call_kernel(kernels, rows, 3 * sliver, times * (double)threes, regions);
    call_kernel(kernels, rows, sliver, times * (double)ones, regions);
    call_kernel(kernels, rows, columns % sliver, times, regions);
}

void pm_gemm_openblas_regions(const struct pm_gemm_loops *loops, struct pm_gemm_regions *regions)
{
    const struct pm_openblas *kernels = loops->model->openblas;
    int64_t rows = (int64_t)loops->rows, first = loops->ic_trips > 1 ? loops->plan->mc : rows;
    if (loops->ic_trips == 2)
        first = (rows / 2 + kernels->mr - 1) / kernels->mr * kernels->mr;
    /* In a team each thread packs its share of the panel in two parts, each with its own edge. */
    double crews = loops->plan->ic_threads;
    double parts = loops->jc_trips * (loops->model->team.threads > 1 ? 2 * crews : 1);
    int64_t narrow = (int64_t)(loops->columns / parts);
    double wider = loops->columns - (double)narrow * parts;
    regions->count = 0;
    for (int64_t columns = narrow; columns <= narrow + 1; columns++) {
        double times = columns == narrow ? parts - wider : wider;
        call_while_packing(kernels, first, columns, times / crews, regions);
        call_kernel(kernels, first, columns, times - times / crews, regions);
        call_kernel(kernels, rows - first, columns, times, regions);
    }
}

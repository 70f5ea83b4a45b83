#include "native/gemm/multiply.h"

#include <omp.h>

PM_ISA_TABLE(struct pm_gemm_kernels, pm_gemm_double);
PM_ISA_TABLE(struct pm_gemm_kernels, pm_gemm_single);

static_assert((int)PM_TILE_STEPS_AHEAD == (int)PM_GEMM_STEPS_AHEAD, "the model prices this");

/* Buffers are whole pages, so that no prefetcher reaches into another thread's. */
enum { BUFFER_UNIT_BYTES = 4096 };

struct range {
    size_t first, count;
};

/* A thread, and the part of the product that it is at. */
struct worker {
    const struct pm_multiply *call;
    size_t mr, nr;
    unsigned crew, member;
    char *block, *panel;
    struct pm_gemm_times *times;
    struct range rows, depth, columns;
    bool first_block;
    struct pm_slivers b; /* of B's transpose */
};

const struct pm_gemm_kernels *pm_gemm_kernels_of(const struct pm_isa *isa, size_t element_bytes)
{
    return (element_bytes == sizeof(float) ? pm_gemm_single_table
                                           : pm_gemm_double_table)[isa->index];
}

bool pm_gemm_has_tile(const struct pm_gemm_kernels *kernels, size_t mr, size_t nr)
{
    size_t vectors = mr / kernels->lanes;
    return mr % kernels->lanes == 0 && vectors - 1 < PM_TILE_MOST_VECTORS &&
           nr - 1 < PM_TILE_MOST_COLUMNS && kernels->tiles[vectors - 1][nr - 1];
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t pieces(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

static struct range share(size_t count, size_t unit, unsigned parts, unsigned part)
{
    if (parts == 1)
        return (struct range){ 0, count };
    struct pm_gemm_range range = pm_gemm_share((int64_t)count, (int64_t)unit, parts, part);
    return (struct range){ (size_t)range.first, (size_t)range.count };
}

static struct range block_of(struct range whole, size_t offset, int64_t size)
{
    offset = smaller(offset, whole.count);
    return (struct range){ whole.first + offset, smaller((size_t)size, whole.count - offset) };
}

/* Runs that start an odd number of lines apart fall into different cache sets. */
static size_t odd_lines(size_t bytes)
{
    return (pieces(bytes, PM_GEMM_LINE_BYTES) | 1) * PM_GEMM_LINE_BYTES;
}

/* Each step's elements lie together. The spare line takes what packing writes beyond the end. */
static struct pm_slivers by_steps(char *buffer, size_t element, size_t width, size_t depth)
{
    return (struct pm_slivers){ { buffer, element, width * element },
                                odd_lines(depth * width * element + PM_GEMM_LINE_BYTES) };
}

/* The kernel takes B with any strides, so its slivers keep the orientation of the source. */
static struct pm_slivers panel_layout(const struct pm_multiply *call, char *panel, size_t depth)
{
    size_t element = call->kernels->element_bytes, nr = (size_t)call->plan.nr;
    if (call->b.column_step == element)
        return by_steps(panel, element, nr, depth);
    size_t run = odd_lines(depth * element);
    return (struct pm_slivers){ { panel, run, element }, run * nr };
}

size_t pm_multiply_lay_out(struct pm_multiply *call)
{
    const struct pm_gemm_plan *plan = &call->plan;
    size_t mr = (size_t)plan->mr, nr = (size_t)plan->nr, depth = smaller((size_t)plan->kc, call->k);
    size_t rows = smaller((size_t)plan->mc, call->m);
    size_t columns = smaller((size_t)plan->nc, share(call->n, nr, plan->jc_threads, 0).count);
    size_t block = (plan->pack_a ? pieces(rows, mr) : 0) *
                   by_steps(nullptr, call->kernels->element_bytes, mr, depth).step;
    size_t panel = plan->pack_b ? pieces(columns, nr) * panel_layout(call, nullptr, depth).step : 0;
    call->block_bytes = pieces(block, BUFFER_UNIT_BYTES) * BUFFER_UNIT_BYTES;
    call->panel_bytes = pieces(panel, BUFFER_UNIT_BYTES) * BUFFER_UNIT_BYTES;
    return plan->jc_threads * (call->panel_bytes + plan->ic_threads * call->block_bytes);
}

static void end_phase(const struct worker *worker, enum pm_gemm_timer phase)
{
    struct pm_gemm_times *times = worker->times;
    if (!times)
        return;
    double now_s = times->now_s();
    times->seconds[phase] += now_s - times->last_s - times->reading_s;
    times->last_s = now_s;
}

/* OpenMP has no barrier for part of a team, so all the threads meet. */
static void meet(const struct worker *worker, unsigned sharers)
{
    if (sharers == 1)
        return;
#pragma omp barrier
    end_phase(worker, PM_TIMER_WAIT);
}

/* Packs one thread's share of a buffer that `sharers` threads read, and may still be reading. */
static void pack_together(const struct worker *worker, struct pm_pack_job packing, unsigned sharers,
                          unsigned rank, enum pm_gemm_timer phase)
{
    struct range mine = share(packing.rows, packing.width, sharers, rank);
    packing.source = pm_strided_at(packing.source, mine.first, 0);
    packing.packed.first.data += mine.first / packing.width * packing.packed.step;
    packing.rows = mine.count;
    if (!worker->first_block)
        meet(worker, sharers);
    worker->call->kernels->pack(&packing);
    end_phase(worker, phase);
    meet(worker, sharers);
}

static void prepare_panel(struct worker *worker)
{
    const struct pm_multiply *call = worker->call;
    struct pm_strided source =
        pm_strided_transposed(pm_strided_at(call->b, worker->depth.first, worker->columns.first));
    if (!call->plan.pack_b) {
        worker->b = (struct pm_slivers){ source, worker->nr * source.row_step };
        return;
    }
    worker->b = panel_layout(call, worker->panel, worker->depth.count);
    struct pm_pack_job packing = { source, worker->b, worker->columns.count, worker->depth.count,
                                   worker->nr };
    pack_together(worker, packing, call->plan.ic_threads * call->plan.jr_threads,
                  worker->crew * call->plan.jr_threads + worker->member, PM_TIMER_PACK_B);
}

/* Finds the slivers of A for a block's whole tiles, and for the shorter tile below them. */
static void prepare_block(const struct worker *worker, struct pm_tile_column *whole,
                          struct pm_tile_column *edge)
{
    const struct pm_multiply *call = worker->call;
    size_t element = call->kernels->element_bytes, lanes = call->kernels->lanes;
    struct pm_strided source = pm_strided_at(call->a, worker->rows.first, worker->depth.first);
    struct pm_pack_job packing = {
        source, by_steps(worker->block, element, worker->mr, worker->depth.count),
        worker->rows.count, worker->depth.count, worker->mr
    };
    whole->a =
        call->plan.pack_a ? packing.packed : (struct pm_slivers){ source, worker->mr * element };
    edge->a = whole->a;
    edge->a.first.data += whole->count * whole->a.step;
    if (call->plan.pack_a) {
        pack_together(worker, packing, call->plan.jr_threads, worker->member, PM_TIMER_PACK_A);
    } else {
        size_t beyond_bytes = (lanes - edge->last_lanes) * element;
        edge->exact_steps = smaller(edge->depth, pieces(beyond_bytes, source.column_step));
    }
}

static void multiply_block(const struct worker *worker)
{
    const struct pm_multiply *call = worker->call;
    const struct pm_gemm_kernels *kernels = call->kernels;
    size_t edge_rows = worker->rows.count % worker->mr, lanes = kernels->lanes;
    size_t vectors = worker->mr / lanes, edge_vectors = pieces(edge_rows, lanes);
    struct range mine =
        share(worker->columns.count, worker->nr, call->plan.jr_threads, worker->member);
    struct pm_tile_column whole = {
        .count = worker->rows.count / worker->mr,
        .depth = worker->depth.count,
        .b = pm_strided_transposed(worker->b.first),
        .c = pm_strided_at(call->c, worker->rows.first, worker->columns.first + mine.first),
        .last_lanes = lanes,
        .alpha = call->alpha,
        .beta = worker->depth.first ? 1 : call->beta,
    };
    struct pm_tile_column edge = whole;
    edge.count = 1;
    edge.last_lanes = edge_rows + lanes - edge_vectors * lanes;
    prepare_block(worker, &whole, &edge);
    whole.b.data += mine.first / worker->nr * worker->b.step;
    for (size_t column = 0; column < mine.count; column += worker->nr) {
        size_t width = smaller(worker->nr, mine.count - column);
        edge.b.data = whole.b.data;
        edge.c.data = pm_strided_at(whole.c, whole.count * worker->mr, 0).data;
        if (whole.count)
            kernels->tiles[vectors - 1][width - 1](&whole);
        if (edge_rows)
            kernels->tiles[edge_vectors - 1][width - 1](&edge);
        whole.b.data += worker->b.step;
        whole.c.data += worker->nr * whole.c.column_step;
    }
    end_phase(worker, PM_TIMER_KERNEL);
}

/* All threads go round as often as the first, whose shares are longest, so all reach each meeting.
 */
static void run_loops(struct worker *worker, unsigned group)
{
    const struct pm_multiply *call = worker->call;
    const struct pm_gemm_plan *plan = &call->plan;
    struct range columns = share(call->n, worker->nr, plan->jc_threads, group);
    struct range rows = share(call->m, call->kernels->lanes, plan->ic_threads, worker->crew);
    size_t most_columns = share(call->n, worker->nr, plan->jc_threads, 0).count;
    size_t most_rows = share(call->m, call->kernels->lanes, plan->ic_threads, 0).count;
    for (size_t jc = 0; jc < most_columns; jc += (size_t)plan->nc) {
        worker->columns = block_of(columns, jc, plan->nc);
        if (!worker->columns.count)
            rows.count = 0;
        for (size_t pc = 0; pc < call->k; pc += (size_t)plan->kc) {
            worker->depth = block_of((struct range){ 0, call->k }, pc, plan->kc);
            prepare_panel(worker);
            for (size_t ic = 0; ic < most_rows; ic += (size_t)plan->mc) {
                worker->rows = block_of(rows, ic, plan->mc);
                multiply_block(worker);
                worker->first_block = false;
            }
        }
    }
}

static void work(const struct pm_multiply *call, unsigned thread)
{
    const struct pm_gemm_plan *plan = &call->plan;
    unsigned crew = thread / plan->jr_threads, group = crew / plan->ic_threads;
    struct worker worker = {
        .call = call,
        .mr = (size_t)plan->mr,
        .nr = (size_t)plan->nr,
        .crew = crew % plan->ic_threads,
        .member = thread % plan->jr_threads,
        .block = call->workspace + plan->jc_threads * call->panel_bytes + crew * call->block_bytes,
        .panel = call->workspace + group * call->panel_bytes,
        .times = call->times ? &call->times[thread] : nullptr,
        .first_block = true,
    };
    if (worker.times)
        worker.times->last_s = worker.times->now_s();
    run_loops(&worker, group);
}

void pm_multiply(const struct pm_multiply *call)
{
    unsigned threads = call->plan.jc_threads * call->plan.ic_threads * call->plan.jr_threads;
    if (threads == 1) {
        work(call, 0);
        return;
    }
#pragma omp parallel num_threads(threads)
    work(call, (unsigned)omp_get_thread_num());
}

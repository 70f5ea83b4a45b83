/* The accesses of the loops in plan.h. */
#include "blas/vector/kind.h"
#include "cache/access.h"

enum { MAX_STREAMS = 2 * PM_MAX_OPERANDS };

struct job {
    struct pm_vector_plan plan;
    struct pm_array arrays[PM_MAX_OPERANDS];
    bool backwards[PM_MAX_OPERANDS]; /* the increment is negative */
    int64_t lanes;                   /* elements in one access */
};

/* Operands that one loop walks side by side, each from its own element on. */
struct loop {
    size_t count;
    struct pm_stream streams[MAX_STREAMS];
};

/* `first` counts the elements of a vector, or those in memory of a matrix. */
static void add(const struct job *job, struct loop *loop, unsigned index, enum pm_access_type type,
                int64_t first)
{
    const struct pm_operand *operand = &job->plan.operands[index];
    int64_t bytes = job->plan.element_bytes;
    int64_t step = operand->structure == PM_VECTOR ? operand->stride * bytes : bytes;
    int64_t start = job->backwards[index] ? (operand->runs - 1) * step : 0;
    step = job->backwards[index] ? -step : step;
    loop->streams[loop->count++] =
        pm_stream_of(job->arrays[index], type, start + first * step, (uint32_t)bytes, step);
}

static void run(const struct job *job, struct pm_access_thread *thread, struct loop *loop,
                int64_t elements)
{
    int64_t vectors = elements / job->lanes, rest = elements % job->lanes;
    for (size_t i = 0; i < loop->count; i++) {
        loop->streams[i].first.bytes *= (uint32_t)job->lanes;
        loop->streams[i].stride_bytes *= job->lanes;
    }
    pm_access_loop(thread, loop->streams, loop->count, (uint64_t)vectors);
    for (size_t i = 0; i < loop->count; i++) {
        loop->streams[i].first.address += (uint64_t)(vectors * loop->streams[i].stride_bytes);
        loop->streams[i].first.bytes = (uint32_t)rest * job->plan.element_bytes;
    }
    pm_access_loop(thread, loop->streams, loop->count, rest > 0);
}

static void walk_vectors(struct pm_access_thread *thread, unsigned index, void *context)
{
    const struct job *job = context;
    const struct pm_vector_plan *plan = &job->plan;
    int64_t n = plan->operands[0].runs;
    int64_t first = pm_vector_share_start(n, PM_SHARE_UNIT, plan->team.threads, index);
    int64_t end = pm_vector_share_start(n, PM_SHARE_UNIT, plan->team.threads, index + 1);
    struct loop loop = {};
    for (unsigned i = 0; i < plan->operand_count; i++)
        if (plan->operands[i].read)
            add(job, &loop, i, PM_READ, first);
    for (unsigned i = 0; i < plan->operand_count; i++)
        if (plan->operands[i].written)
            add(job, &loop, i, plan->streaming ? PM_STREAMING_WRITE : PM_WRITE, first);
    run(job, thread, &loop, end - first);
}

static void walk_columns(const struct job *job, struct pm_access_thread *thread,
                         struct pm_range columns, struct pm_range rows)
{
    const struct pm_matrix_walk *walk = &job->plan.walk;
    const struct pm_operand *matrix = &job->plan.operands[walk->matrix];
    if (rows.end <= rows.first)
        return;
    struct loop scalars = {}, loop = {};
    add(job, &scalars, walk->across, walk->sums ? PM_WRITE : PM_READ, columns.first);
    pm_access_loop(thread, scalars.streams, 1, (uint64_t)(columns.end - columns.first));
    for (unsigned i = 0; i < walk->along_count; i++)
        add(job, &loop, walk->along[i], PM_READ, rows.first);
    for (int64_t column = columns.first; column < columns.end; column++) {
        int64_t shift = pm_walk_shift(walk, column);
        add(job, &loop, walk->matrix, PM_READ, column * matrix->stride + rows.first + shift);
        if (matrix->written)
            add(job, &loop, walk->matrix, PM_WRITE, column * matrix->stride + rows.first);
    }
    if (!walk->sums && !matrix->written)
        add(job, &loop, walk->along[0], PM_WRITE, rows.first);
    run(job, thread, &loop, rows.end - rows.first);
}

static void walk_panel(const struct job *job, struct pm_access_thread *thread,
                       struct pm_range columns, struct pm_range rows)
{
    const struct pm_matrix_walk *walk = &job->plan.walk;
    for (int64_t row = rows.first; row < rows.end; row += walk->block_rows)
        for (int64_t column = columns.first; column < columns.end; column += walk->fused)
            walk_columns(job, thread, pm_range_of(column, walk->fused, columns.end),
                         pm_range_of(row, walk->block_rows, rows.end));
}

static void walk_triangle(const struct job *job, struct pm_access_thread *thread,
                          struct pm_range columns)
{
    const struct pm_matrix_walk *walk = &job->plan.walk;
    for (int64_t first = columns.first; first < columns.end; first += PM_DIAGONAL_BLOCK) {
        struct pm_range block = pm_range_of(first, PM_DIAGONAL_BLOCK, columns.end);
        for (int64_t column = block.first; column < block.end; column++)
            walk_columns(job, thread, (struct pm_range){ column, column + 1 },
                         walk->lower ? (struct pm_range){ column, block.end }
                                     : (struct pm_range){ block.first, column + 1 });
        walk_panel(job, thread, block,
                   walk->lower ? (struct pm_range){ block.end, walk->rows }
                               : (struct pm_range){ 0, block.first });
    }
}

static void walk_matrix(struct pm_access_thread *thread, unsigned index, void *context)
{
    const struct job *job = context;
    const struct pm_matrix_walk *walk = &job->plan.walk;
    struct pm_range columns = pm_walk_column_share(&job->plan, index);
    if (walk->structure == PM_GENERAL)
        walk_panel(job, thread, columns, pm_walk_row_share(&job->plan, index));
    else if (walk->structure == PM_TRIANGULAR)
        walk_triangle(job, thread, columns);
    else
        for (int64_t column = columns.first; column < columns.end; column++)
            walk_columns(job, thread, (struct pm_range){ column, column + 1 },
                         pm_walk_rows(walk, column));
}

bool pm_vector_addresses(const struct pm_node *node, const struct pm_workload *workload,
                         struct pm_access_sink *sink, struct pm_error *error)
{
    struct job job = { .lanes = 1 };
    struct pm_vector_plan *plan = &job.plan;
    if (!pm_vector_plan_of(&node->host, workload, pm_choice(workload, PM_THREADS), plan, error))
        return false;
    if (!plan->stepped)
        job.lanes = (int64_t)pm_vector_lanes(&node->host, plan->element_bytes);
    for (unsigned i = 0; i < plan->operand_count; i++) {
        const struct pm_operand *operand = &plan->operands[i];
        job.arrays[i] = pm_access_array(sink, operand->name,
                                        (uint64_t)pm_operand_span(operand) * plan->element_bytes);
        job.backwards[i] = pm_vector_runs_backwards(workload, operand);
        sink->expected +=
            pm_vector_elements(plan, i) * (operand->read + operand->written) / (double)job.lanes;
    }
    return pm_access_team(sink, plan->team.threads,
                          plan->routine->level == 2 ? walk_matrix : walk_vectors, &job, error);
}

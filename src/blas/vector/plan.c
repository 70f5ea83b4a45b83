#include "blas/vector/plan.h"

#include "base/arithmetic.h"

#include <math.h>

static void walk_product(struct pm_matrix_walk *walk, bool transposed)
{
    walk->matrix = 0;
    walk->sums = transposed;
    walk->splits_rows = !transposed;
    walk->along[0] = transposed ? 1 : 2;
    walk->across = transposed ? 2 : 1;
}

static void walk_band(struct pm_matrix_walk *walk, const struct pm_workload *workload, bool by_rows)
{
    walk->rows = pm_integer(workload, by_rows ? PM_BLAS_N : PM_BLAS_M);
    walk->above = pm_integer(workload, by_rows ? PM_BLAS_KL : PM_BLAS_KU);
    walk->below = pm_integer(workload, by_rows ? PM_BLAS_KU : PM_BLAS_KL);
    if (walk->columns > walk->rows + walk->above)
        walk->columns = walk->rows + walk->above;
    if (walk->rows > walk->columns + walk->below)
        walk->rows = walk->columns + walk->below;
    walk->splits_rows = false;
}

/* Rows of the fused columns and of the vector beside them that fill half of the second cache. */
static int64_t rows_that_fit(const struct pm_vector_plan *plan)
{
    unsigned level = plan->team.machine->cache_count > 1;
    double rows = pm_room_usable_bytes(&plan->room, level) /
                  (2 * (PM_FUSED_COLUMNS + 1) * plan->element_bytes);
    return (int64_t)pm_max(1, rows / PM_SHARE_UNIT) * PM_SHARE_UNIT;
}

static void plan_walk(struct pm_vector_plan *plan, const struct pm_workload *workload)
{
    struct pm_matrix_walk *walk = &plan->walk;
    enum pm_routine_id id = plan->routine->id;
    bool by_rows = pm_choice(workload, PM_BLAS_LAYOUT) == PM_ROW_MAJOR;
    bool transposed = by_rows != (pm_choice(workload, PM_BLAS_TRANS) != PM_NO_TRANSPOSE);
    *walk = (struct pm_matrix_walk){
        .matrix = plan->operand_count - 1,
        .along = { id == PM_GER && by_rows, 1 },
        .along_count = id == PM_SYR2 ? 2 : 1,
        .across = id == PM_GER && !by_rows,
        .lower = by_rows != (pm_choice(workload, PM_BLAS_UPLO) == PM_LOWER),
        .fused = id == PM_GEMV || id == PM_TRMV || id == PM_TRSV ? PM_FUSED_COLUMNS : 1,
    };
    if (id == PM_GEMV || id == PM_GBMV)
        walk_product(walk, transposed);
    if (id == PM_TRMV || id == PM_TRSV) {
        walk->matrix = 0;
        walk->along[0] = walk->across = 1;
        walk->sums = transposed;
    }
    const struct pm_operand *matrix = &plan->operands[walk->matrix];
    walk->structure = matrix->structure;
    walk->updates = matrix->written;
    walk->rows = matrix->run;
    walk->columns = matrix->runs;
    walk->elements = pm_operand_elements(matrix);
    if (id == PM_GBMV) {
        walk_band(walk, workload, by_rows);
        plan->operands[walk->along[0]].runs = walk->rows; /* the band may reach no further */
        plan->operands[walk->across].runs = walk->columns;
        walk->elements = pm_blas_flops(workload) / (plan->is_complex ? 8 : 2);
    }
    if (walk->splits_rows)
        walk->splits_rows = pm_walk_rows_suffice(walk->rows, walk->columns, plan->element_bytes,
                                                 plan->team.threads);
    walk->block_rows = id == PM_GEMV ? rows_that_fit(plan) : walk->rows;
}

static double written_share(const struct pm_vector_plan *plan)
{
    double all = 0, written = 0;
    for (unsigned i = 0; i < plan->operand_count; i++) {
        all += pm_operand_elements(&plan->operands[i]);
        written += plan->operands[i].written * pm_operand_elements(&plan->operands[i]);
    }
    return plan->streaming ? 0 : written / all;
}

bool pm_vector_plan_of(const struct pm_machine *machine, const struct pm_workload *workload,
                       unsigned threads, struct pm_vector_plan *plan, struct pm_error *error)
{
    enum pm_precision precision = pm_blas_precision(workload);
    plan->routine = pm_blas_routine(workload);
    plan->operand_count = pm_blas_operands(workload, plan->operands);
    plan->real_bytes = pm_precision_real_bytes(precision);
    plan->element_bytes = pm_precision_bytes(precision);
    plan->is_complex = pm_precision_is_complex(precision);
    plan->streaming =
        pm_workload_uses(workload, PM_BLAS_STREAMING) && pm_choice(workload, PM_BLAS_STREAMING);
    plan->stepped = false;
    for (const struct pm_operand *each = plan->operands;
         each < plan->operands + plan->operand_count; each++)
        if (each->structure == PM_VECTOR)
            plan->stepped |= each->stride != 1 || pm_vector_runs_backwards(workload, each);
    plan->cold = pm_choice(workload, PM_CACHE) == PM_COLD;
    if (!pm_team_form(machine, plan->routine->id == PM_TRSV ? 1 : threads,
                      pm_choice(workload, PM_AFFINITY), pm_choice(workload, PM_NUMA), &plan->team,
                      error))
        return false;
    pm_room_init(&plan->room, machine, pm_number(workload, PM_PAGES), plan->team.sharers);
    pm_room_soil(&plan->room, written_share(plan));
    if (plan->routine->level == 2)
        plan_walk(plan, workload);
    return true;
}

static int64_t first_column(const struct pm_matrix_walk *walk, unsigned threads, unsigned thread)
{
    if (walk->structure == PM_GENERAL || walk->structure == PM_BAND)
        return pm_vector_share_start(walk->columns, 1, threads, thread);
    double share = (double)thread / threads;
    int64_t first =
        llround((double)walk->columns * (walk->lower ? 1 - sqrt(1 - share) : sqrt(share)));
    /* The panels below a share start at its rows, and so on whole lines. */
    bool aligns = walk->structure == PM_TRIANGULAR && thread < threads;
    return aligns ? first / PM_SHARE_UNIT * PM_SHARE_UNIT : first;
}

struct pm_range pm_walk_column_share(const struct pm_vector_plan *plan, unsigned thread)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    if (walk->splits_rows)
        return (struct pm_range){ 0, walk->columns };
    return (struct pm_range){ first_column(walk, plan->team.threads, thread),
                              first_column(walk, plan->team.threads, thread + 1) };
}

struct pm_range pm_walk_row_share(const struct pm_vector_plan *plan, unsigned thread)
{
    int64_t rows = plan->walk.rows;
    unsigned threads = plan->team.threads;
    if (!plan->walk.splits_rows)
        return (struct pm_range){ 0, rows };
    return (struct pm_range){ pm_vector_share_start(rows, PM_SHARE_UNIT, threads, thread),
                              pm_vector_share_start(rows, PM_SHARE_UNIT, threads, thread + 1) };
}

struct pm_part_of_matrix pm_walk_busiest(const struct pm_vector_plan *plan)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    unsigned threads = plan->team.threads;
    double columns = (double)walk->columns, length = walk->elements / columns;
    if (walk->splits_rows)
        return (struct pm_part_of_matrix){ columns, (double)pm_vector_share_start(
                                                        walk->rows, PM_SHARE_UNIT, threads, 1) };
    if (walk->structure == PM_GENERAL || walk->structure == PM_BAND)
        return (struct pm_part_of_matrix){
            (double)pm_vector_share_start(walk->columns, 1, threads, 1), length
        };
    columns = pm_ceil(columns / sqrt(threads));
    return (struct pm_part_of_matrix){ columns, pm_max(1, walk->elements / (threads * columns)) };
}

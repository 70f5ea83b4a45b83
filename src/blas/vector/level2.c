/* The instructions of Level 2, and the reuse of the vector that is walked beside each column. */
#include "base/arithmetic.h"
#include "blas/vector/demands.h"

/* Around each column or group of fused columns: arguments, addresses, the loops for what is left
 * over. An estimate from the code of the native kernels. Their branches keep them from
 * overlapping with the loop. */
static const double set_up_instructions = 40;

/* A branch predictor grows with the window, and learns the ends of about so many loops for each
 * instruction of it. An estimate. */
static const double remembered_loops = 2;

/* Columns that one thread walks in groups of `fused`. */
struct columns {
    double count, length; /* the mean, in elements */
    double fused;
    bool ragged; /* each group starts elsewhere in a line, and has another length */
};

/* The share of accesses that straddle lines, when columns start at multiples of `step_bytes`. */
static double split_share(const struct pm_vector_plan *plan, uint64_t step_bytes)
{
    const struct pm_machine *machine = plan->team.machine;
    double step = (double)(step_bytes & -step_bytes);
    return pm_max(0, machine->vector.bits / 8.0 - step) / (double)machine->caches[0].line_bytes;
}

static void add_accesses(const struct pm_vector_plan *plan, struct columns columns, double vectors,
                         struct pm_demand *demand)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    const struct pm_operand *matrix = &plan->operands[walk->matrix];
    double bytes = columns.count * columns.length * plan->element_bytes;
    double along_loads = walk->along_count / columns.fused;
    double along_stores = walk->sums || matrix->written ? 0 : 1 / columns.fused;
    demand->loads += vectors * (1 + along_loads) + columns.count;
    demand->load_bytes += bytes * (1 + along_loads);
    demand->stores += vectors * (matrix->written + along_stores) + walk->sums * columns.count;
    demand->store_bytes += bytes * (matrix->written + along_stores);
    demand->folded_loads += vectors;
    double anywhere = columns.ragged ? split_share(plan, plan->element_bytes) : 0;
    double in_matrix = split_share(plan, (uint64_t)matrix->stride * plan->element_bytes);
    demand->split_accesses += vectors * ((1 + matrix->written) * pm_max(anywhere, in_matrix) +
                                         (along_loads + along_stores) * anywhere);
}

static void add_sums(const struct pm_vector_plan *plan, struct columns columns, double vectors,
                     struct pm_demand *demand)
{
    const struct pm_machine *machine = plan->team.machine;
    const struct pm_vector *unit = &machine->vector;
    double halvings = __builtin_ctz((unsigned)pm_vector_lanes(machine, plan->real_bytes));
    double reals = plan->is_complex ? 2 : 1, groups = columns.count / columns.fused;
    demand->adds += reals * columns.count * (halvings + 1);
    demand->shuffles += reals * columns.count * halvings;
    double sums =
        vectors * (unit->fma_pipes > 0 ? unit->fma_cycles : unit->add_cycles) / PM_FUSED_COLUMNS;
    double ends = groups * reals * (halvings + 1) * 2 * unit->add_cycles;
    /* The chains of fused groups overlap, as far as the window holds more than one. */
    double window_groups = machine->core.window / (2 * vectors / groups + set_up_instructions);
    bool overlap = !machine->core.in_order && plan->walk.fused > 1 && !columns.ragged;
    demand->chain_cycles += (sums + ends) / (overlap ? pm_max(1, window_groups) : 1);
}

/* The vectors beside the columns are walked again for each group of them. */
static void add_reuse(const struct pm_vector_plan *plan, struct columns columns,
                      struct pm_demand *demand)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    double walks = pm_max(0, columns.count / columns.fused - 1), crossing[PM_MAX_LEVELS];
    double bytes = walks * walk->along_count * columns.length * plan->element_bytes;
    enum pm_structure structure = walk->structure;
    /* The columns of a triangle are taken in five parts, each with its mean length. */
    unsigned parts = structure == PM_TRIANGULAR || structure == PM_SYMMETRIC ? 5 : 1;
    for (unsigned part = 0; part < parts; part++) {
        double ratio = (2.0 * part + 1) / parts;
        double rows = pm_min(ratio * columns.length, (double)walk->block_rows);
        pm_room_crossing(&plan->room,
                         (columns.fused + walk->along_count) * rows * plan->element_bytes, 0,
                         crossing);
        bool stored = !walk->sums && !walk->updates;
        (stored ? pm_demand_update : pm_demand_read)(demand, &plan->team, bytes * ratio / parts,
                                                     crossing, PM_STREAMED);
    }
}

static struct pm_demand *add_step(const struct pm_vector_plan *plan, const char *name,
                                  struct columns columns, double share,
                                  const struct pm_demand *once, struct pm_vector_steps *steps)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    struct pm_vector_step *step = &steps->steps[steps->count++];
    *step = (struct pm_vector_step){ .name = name, .share = share };
    struct pm_demand *demand = &step->demand;
    pm_demand_add(demand, once, share);
    int64_t count = (int64_t)columns.count, fused = (int64_t)columns.fused;
    int64_t walks = count / fused + count % fused; /* those left over go one by one */
    columns.fused = columns.count / (double)walks;
    demand->stream_starts = once->stream_starts;

    double lanes = pm_vector_lanes(plan->team.machine, plan->real_bytes);
    double reals = plan->is_complex ? 2 : 1, groups = (double)walks;
    double vectors = columns.count * pm_ceil(columns.length * reals / lanes);
    demand->fmas += vectors * reals * walk->along_count;
    demand->shuffles += plan->is_complex * vectors * walk->along_count / columns.fused;
    demand->integers += vectors / 2;
    demand->serial_cycles += groups * set_up_instructions / plan->team.machine->core.issue_width;
    if (walk->structure == PM_SYMMETRIC) { /* no two loops are of one length */
        double missed = pm_min(1, groups / (remembered_loops * plan->team.machine->core.window));
        demand->branch_misses += groups * missed;
        demand->blind_starts = demand->stream_starts * missed;
    }
    double beside_bytes =
        (columns.fused + walk->along_count) * columns.length * plan->element_bytes;
    bool along_stays = beside_bytes <= pm_room_usable_bytes(&plan->room, 0);
    demand->streams = columns.fused + (along_stays ? 0 : walk->along_count);
    add_accesses(plan, columns, vectors, demand);
    if (walk->sums)
        add_sums(plan, columns, vectors, demand);
    add_reuse(plan, columns, demand);
    return demand;
}

/* A column loads what the one before has just stored, but shifted, so the load waits until all of
 * that one's stores, which straddle lines, have reached the cache. */
static void chain_columns(const struct pm_vector_plan *plan, double count, struct pm_demand *demand)
{
    const struct pm_machine *machine = plan->team.machine;
    double each = 2 * machine->core.forward_cycles +
                  pm_max(machine->vector.fma_cycles, machine->vector.add_cycles);
    demand->chain_cycles += count * each + demand->stores * 2 / machine->core.store_ports;
}

static void walk_triangle(const struct pm_vector_plan *plan, const struct pm_demand *once,
                          struct pm_vector_steps *steps)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    double block = pm_min((double)walk->rows, PM_DIAGONAL_BLOCK);
    struct pm_part_of_matrix part = pm_walk_busiest(plan);
    double count = part.columns, length = pm_min((block + 1) / 2, part.length);
    double share = length / part.length;
    struct pm_demand *demand = add_step(
        plan, "diagonal blocks", (struct columns){ count, length, 1, true }, share, once, steps);
    if (!walk->sums || plan->routine->id == PM_TRSV)
        chain_columns(plan, count, demand);
    /* Upwards, or after a sum, a part of a vector passes through memory once more. */
    if (pm_masks_stores(plan->team.machine) &&
        (walk->sums ? plan->routine->id == PM_TRSV : !walk->lower))
        demand->chain_cycles += count * plan->team.machine->core.forward_cycles;
    if (plan->routine->id == PM_TRSV) /* reciprocals, which wait for nothing */
        demand->divider_cycles += count * plan->team.machine->divider.double_cycles;
    demand->blind_starts = demand->stream_starts;
    if (share < 1)
        add_step(plan, "panels",
                 (struct columns){ count, part.length - length, walk->fused, false }, 1 - share,
                 once, steps);
}

/* A vector with an increment is copied to a buffer first, and back if it changes. */
static void add_gathers(const struct pm_vector_plan *plan, struct pm_demand *demand)
{
    for (unsigned i = 0; i < plan->walk.along_count; i++) {
        const struct pm_operand *vector = &plan->operands[plan->walk.along[i]];
        if (vector->stride == 1)
            continue;
        double copies = (double)vector->runs * (1 + vector->written);
        demand->serial_cycles += copies / pm_min(1, plan->team.machine->core.store_ports);
    }
}

/* The vector that stores the end of a column reaches into the next, whose first load waits. */
static bool ends_on_next_column(const struct pm_vector_plan *plan)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    int64_t lanes = (int64_t)pm_vector_lanes(plan->team.machine, plan->element_bytes);
    return pm_masks_stores(plan->team.machine) && walk->updates && walk->structure == PM_GENERAL &&
           (walk->rows + lanes - 1) / lanes * lanes > plan->operands[walk->matrix].stride;
}

/* After a barrier each thread adds up its part of all the threads' results. To clear its own for
 * the next call, it takes the lines back from the others. */
static void add_merge(const struct pm_vector_plan *plan, struct pm_vector_steps *steps)
{
    double bytes = (double)plan->walk.rows * plan->element_bytes;
    double vectors = pm_ceil(bytes * 8 / plan->team.machine->vector.bits);
    steps->steps[steps->count++] = (struct pm_vector_step){
        .name = "adding up results",
        .demand = { .adds = vectors,
                    .loads = vectors,
                    .folded_loads = vectors,
                    .stores = 2 * vectors,
                    .load_bytes = bytes,
                    .store_bytes = 2 * bytes,
                    .foreign_bytes = 2 * bytes * (1 - 1.0 / plan->team.threads),
                    .serial_cycles = 2 * pm_cycles(plan->team.machine->interconnect.latency,
                                                   plan->team.clock_hz),
                    .barriers = 1 },
    };
}

void pm_level2_steps(const struct pm_vector_plan *plan, const struct pm_demand *once,
                     struct pm_vector_steps *steps)
{
    const struct pm_matrix_walk *walk = &plan->walk;
    enum pm_structure structure = walk->structure;
    struct pm_part_of_matrix part = pm_walk_busiest(plan);
    struct columns columns = { part.columns, part.length, walk->fused,
                               structure == PM_BAND || (structure == PM_SYMMETRIC && walk->lower) };
    steps->count = 0;
    if (structure == PM_TRIANGULAR) {
        walk_triangle(plan, once, steps);
    } else {
        struct pm_demand *demand = add_step(plan, "columns", columns, 1, once, steps);
        if ((structure == PM_BAND && !walk->sums) || ends_on_next_column(plan))
            chain_columns(plan, columns.count, demand);
    }
    if (pm_walk_merges(plan))
        add_merge(plan, steps);
    add_gathers(plan, &steps->steps[0].demand);
}

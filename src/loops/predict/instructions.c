/* The instructions of a flow graph, scalar or in vectors. */
#include "base/arithmetic.h"
#include "loops/builder.h"
#include "loops/predict/kernel.h"
#include "loops/predict/sample.h"

#include <stdlib.h>

/* Up to this stride, whole vectors are loaded and permuted; beyond it, single elements. Stores
 * that leave gaps are always single. */
enum { MOST_PERMUTED_STRIDE = 8 };

/* A load that clashes with a store takes so many more turns at the ports. Of those in one step,
 * only the first few still find the store under way. */
static const double clash_turns = 1.5, most_clashes = 3;

static double bytes_of(enum pm_type type)
{
    static const double bytes[] = {
        [PM_CHAR] = 1, [PM_SHORT] = 2, [PM_INT] = 4, [PM_LONG] = 8, [PM_FLOAT] = 4, [PM_DOUBLE] = 8
    };
    return bytes[type];
}

/* Registers that `lanes` values of the operation's type fill. */
static double parts_of(const struct pm_coding *coding, const struct pm_op *op)
{
    return pm_max(1, coding->lanes * bytes_of(op->type) * 8 / coding->machine->vector.bits);
}

double pm_split_share(const struct pm_machine *machine, const struct pm_op *op,
                      const struct pm_piece *along, double bytes)
{
    const struct pm_affine *offset = &op->access->offset;
    int64_t element = (int64_t)bytes_of(op->type), grain = (int64_t)bytes;
    int64_t indices[PM_MAX_DEPTH] = { 0 };
    pm_sample_middle(along->parent, indices);
    indices[along->level - 1] = pm_expr_value(along->item->loop.first, indices);
    int64_t start =
        pm_affine_value(offset, indices) - offset->constant + op->constant + (op->move < 0);
    for (unsigned depth = 0; depth < op->level; depth++)
        if (depth != along->item->depth)
            grain = pm_common_divisor(grain, element * pm_piece_move(op->block, offset, depth));
    double aligned = start * element % grain == 0 ? (double)grain / bytes : 0;
    return (1 - aligned) * pm_min(1, bytes / (double)machine->caches[0].line_bytes);
}

/* Accesses of the same kind that lie within one stride, and so share their vectors. */
static double group_size(const struct pm_coding *coding, const struct pm_op *op)
{
    double count = 0;
    for (size_t i = 0; i < coding->graph->count; i++) {
        const struct pm_op *other = coding->graph->ops[i];
        count += other->act == op->act && !other->overwritten &&
                 pm_ops_move_together(other, op, coding->graph->level) &&
                 llabs(other->constant - op->constant) < llabs(op->move);
    }
    return pm_min(count, (double)llabs(op->move));
}

/* Accesses to memory for one step of the loop. */
struct accesses {
    double count, bytes; /* of each */
    double straddling;   /* the share of them that lie in two lines */
    bool folded;         /* into the instructions that use them */
};

static bool is_folded(const struct pm_op *load)
{
    const struct pm_op *user = load->user;
    return load->uses == 1 && user && user->act != PM_ACT_STORE &&
           (user->operands[0] == load || user->operands[0]->act != PM_ACT_LOAD ||
            !user->operands[0]->varies);
}

static struct accesses whole_vectors(const struct pm_coding *coding, const struct pm_op *op,
                                     const struct pm_piece *along, double vectors)
{
    double bytes = bytes_of(op->type) * coding->lanes / parts_of(coding, op);
    bool loads = op->act == PM_ACT_LOAD;
    bool permuted = !coding->outer && llabs(op->move) > 1;
    bool reloads = loads && op->uses > 1 && !permuted && op->varies && !op->source &&
                   coding->machine->vector.reloads;
    struct pm_op first = *op; /* of its group, from which the vectors start */
    first.constant -= permuted ? op->constant % op->move : 0;
    return (struct accesses){ vectors * parts_of(coding, op) * (reloads ? 2 : 1), bytes,
                              coding->aligned
                                  ? 0
                                  : pm_split_share(coding->machine, &first, along, bytes),
                              reloads || (loads && is_folded(op)) };
}

/* Adds the instructions that gather or scatter the lanes too. */
static struct accesses accesses_of(const struct pm_coding *coding, const struct pm_op *op,
                                   double times, struct pm_demand *demand)
{
    const struct pm_piece *loop = coding->graph->loop, *along = coding->outer ? loop->parent : loop;
    double stride = (double)llabs(op->move);
    if (coding->outer)
        stride = (double)pm_piece_move(op->block, &op->access->offset, along->item->depth);
    if (coding->lanes == 1 || stride == 0)
        return (struct accesses){ .count = 1, .bytes = bytes_of(op->type) };
    double group = coding->outer || stride == 1 ? 1 : group_size(coding, op);
    if (group < stride && (op->act != PM_ACT_LOAD || stride > MOST_PERMUTED_STRIDE)) {
        demand->shuffles += times * (coding->lanes - 1);
        demand->integers += times * coding->lanes / 2;
        return (struct accesses){ .count = coding->lanes, .bytes = bytes_of(op->type) };
    }
    struct accesses accesses = whole_vectors(coding, op, along, stride / group);
    demand->shuffles += op->move < 0 || stride > 1 ? times * accesses.count : 0;
    return accesses;
}

/* An access that straddles two lines takes its port twice, but no second slot to issue. Returns
 * the straddling loads that clash with a store. */
static double count_access(const struct pm_coding *coding, const struct pm_op *op, double times,
                           struct pm_demand *demand)
{
    struct accesses accesses = accesses_of(coding, op, times, demand);
    double count = times * accesses.count, again = count * accesses.straddling;
    if (op->act == PM_ACT_STORE) {
        /* Stores of one cycle must share a line. */
        double line = (double)coding->machine->caches[0].line_bytes;
        bool apart = accesses.bytes == bytes_of(op->type) &&
                     (double)llabs(op->move) * accesses.bytes >= line;
        double cycle = pm_max(1, coding->machine->core.store_ports);
        demand->stores += apart ? count * cycle : count - again + 2 * again * cycle;
        demand->store_bytes += count * accesses.bytes;
        return 0;
    }
    demand->loads += count + again;
    demand->folded_loads += again + (accesses.folded ? count : 0);
    demand->load_bytes += count * accesses.bytes;
    return again > 0 && !coding->outer ? again * pm_coding_clashes(coding, op, accesses.bytes) : 0;
}

double pm_division_cycles(const struct pm_machine *machine, const struct pm_op *op, unsigned lanes)
{
    const struct pm_divider *divider = &machine->divider;
    if (!pm_op_is_real(op))
        return lanes * divider->integer_cycles;
    bool single = op->type == PM_FLOAT;
    double one = single ? divider->float_cycles : divider->double_cycles;
    double vector = single ? divider->float_vector_cycles : divider->double_vector_cycles;
    double cycles = pm_max(one, vector * lanes * bytes_of(op->type) * 8 / machine->vector.bits);
    cycles = lanes > 1 ? cycles : one;
    return op->act == PM_ACT_ROOT ? cycles * divider->sqrt_cycles / divider->double_cycles : cycles;
}

static void count_arithmetic(const struct pm_coding *coding, const struct pm_op *op, double times,
                             struct pm_demand *demand)
{
    double count = times * parts_of(coding, op);
    if (op->act == PM_ACT_MATH) {
        demand->math_calls += times * coding->lanes;
    } else if (op->act == PM_ACT_DIVIDE || op->act == PM_ACT_ROOT) {
        demand->divider_cycles += times * pm_division_cycles(coding->machine, op, coding->lanes);
    } else if (!pm_op_is_real(op) && coding->lanes == 1) {
        demand->integers += count;
    } else if (pm_coding_keeps_order(coding, op)) {
        *(op->act == PM_ACT_MULTIPLY ? &demand->multiplies : &demand->adds) +=
            times * coding->lanes;
        demand->shuffles += times * (coding->lanes - 1);
    } else if (pm_coding_fuses(coding, op)) {
        demand->fmas += op->act == PM_ACT_ADD ? count : 0;
    } else {
        *(op->act == PM_ACT_MULTIPLY ? &demand->multiplies : &demand->adds) += count;
    }
}

/* Did a load of a few iterations ago fetch the same value, or the same whole vector? */
static bool is_loaded_before(const struct pm_coding *coding, const struct pm_op *op)
{
    unsigned lanes = coding->outer ? 1 : coding->lanes;
    if (!op->ahead || op->source || (lanes > 1 && llabs(op->move) > 1))
        return false;
    for (unsigned ago = lanes; ago <= PM_MOST_REGISTER_DISTANCE * lanes && ago <= 64; ago += lanes)
        if (op->ahead >> (ago - 1) & 1)
            return true;
    return false;
}

/* Once a loop is written out, the row that each of its starts loads again stays in registers. */
static bool is_kept_across_starts(const struct pm_coding *coding, const struct pm_op *op)
{
    const struct pm_flow_graph *graph = coding->graph;
    return coding->unrolled && op->act == PM_ACT_LOAD && op->move == 1 && graph->level > 1 &&
           !op->overlaps && pm_piece_is_only_loop(graph->loop) &&
           pm_piece_move(op->block, &op->access->offset, graph->level - 2) == 0 &&
           pm_piece_mean_trips(graph->loop) / coding->lanes + PM_WORKING_REGISTERS <=
               coding->machine->vector.registers;
}

/* Is it done in every iteration? A value that is carried a short way stays in a register. */
static bool is_in_loop(const struct pm_coding *coding, const struct pm_op *op)
{
    if (op->act == PM_ACT_LOAD)
        return op->varies && !(op->source && op->distance <= PM_MOST_REGISTER_DISTANCE) &&
               !is_loaded_before(coding, op);
    if (op->act == PM_ACT_STORE)
        return op->move != 0 || coding->graph->tangled || !coding->graph->loop;
    return op->varies;
}

static bool starts_a_pointer(const struct pm_flow_graph *graph, const struct pm_op *op)
{
    for (size_t i = 0; i < op->number; i++)
        if (graph->ops[i]->move == op->move)
            return false;
    return op->move != 0;
}

void pm_coding_count_first_loads(const struct pm_coding *coding, double times,
                                 struct pm_demand *demand)
{
    for (size_t i = 0; i < coding->graph->count && times > 0; i++)
        if (is_loaded_before(coding, coding->graph->ops[i]))
            count_access(coding, coding->graph->ops[i], times, demand);
}

void pm_coding_count(const struct pm_coding *coding, bool hoisted, double times,
                     struct pm_demand *demand)
{
    const struct pm_flow_graph *graph = coding->graph;
    double clashes = 0;
    double kept = 0; /* values that wait in registers */
    for (size_t i = 0; i < graph->count; i++) {
        const struct pm_op *op = graph->ops[i];
        bool in_loop = is_in_loop(coding, op),
             moves_data = op->act == PM_ACT_LOAD || op->act == PM_ACT_STORE;
        kept += !in_loop && op->user && op->user->varies;
        if (op->overwritten || op->act == PM_ACT_CONSTANT || (moves_data && !op->access))
            continue;
        if (hoisted && in_loop)
            demand->integers += op->access ? times / 2 : 0; /* the address of its row */
        if (hoisted == in_loop || (hoisted && (op->indices == 0 || is_loaded_before(coding, op))))
            continue;
        if (is_kept_across_starts(coding, op))
            count_access(coding, op, times / pm_piece_mean_trips(graph->loop->parent), demand);
        else if (moves_data)
            clashes += count_access(coding, op, times * op->share, demand);
        else
            count_arithmetic(coding, op, times * op->share, demand);
        demand->integers += !coding->unrolled && starts_a_pointer(graph, op) ? times : 0;
    }
    if (hoisted || !graph->loop)
        return;
    clashes = clash_turns * pm_min(clashes, times * most_clashes);
    demand->loads += clashes;
    demand->folded_loads += clashes;
    const struct pm_vector *vector = &coding->machine->vector;
    double spilled = times * pm_max(0, kept + PM_WORKING_REGISTERS - vector->registers);
    demand->loads += spilled;
    demand->load_bytes += spilled * pm_min(coding->lanes * 8.0, vector->bits / 8.0);
    demand->integers +=
        times * (graph->loop->shapes ? 3 : !coding->unrolled); /* compares and branches */
}

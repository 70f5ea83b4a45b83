/* What one load or store of a flow graph asks of the ports. */
#include "base/arithmetic.h"
#include "loops/builder.h"
#include "loops/predict/kernel.h"
#include "loops/predict/sample.h"

#include <stdlib.h>

/* Up to this stride, whole vectors are loaded and permuted; beyond it, single elements. Stores
 * that leave gaps are always single. */
constexpr int MOST_PERMUTED_STRIDE = 8;

double pm_type_bytes(enum pm_type type)
{
    static const double bytes[] = { [PM_CHAR] = 1, [PM_SHORT] = 2, [PM_INT] = 4,
                                    [PM_LONG] = 8, [PM_FLOAT] = 4, [PM_DOUBLE] = 8 };
    return bytes[type];
}

double pm_coding_parts(const struct pm_coding *coding, const struct pm_op *op)
{
    return pm_max(1, coding->lanes * pm_type_bytes(op->type) * 8 / coding->machine->vector.bits);
}

double pm_split_share(const struct pm_machine *machine, const struct pm_op *op,
                      const struct pm_piece *along, double bytes)
{
    const struct pm_affine *offset = &op->access->offset;
    int64_t element = (int64_t)pm_type_bytes(op->type), grain = (int64_t)bytes;
    int64_t indices[PM_MAX_DEPTH] = {};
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
    double bytes = pm_type_bytes(op->type) * coding->lanes / pm_coding_parts(coding, op);
    bool loads = op->act == PM_ACT_LOAD;
    bool permuted = !coding->outer && llabs(op->move) > 1;
    struct pm_op first = *op; /* of its group, from which the vectors start */
    first.constant -= permuted ? op->constant % op->move : 0;
    return (struct accesses){ vectors * pm_coding_parts(coding, op), bytes,
                              coding->aligned
                                  ? 0
                                  : pm_split_share(coding->machine, &first, along, bytes),
                              loads && is_folded(op) };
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
        return (struct accesses){ .count = 1, .bytes = pm_type_bytes(op->type) };
    double group = coding->outer || stride == 1 ? 1 : group_size(coding, op);
    if (group < stride && (op->act != PM_ACT_LOAD || stride > MOST_PERMUTED_STRIDE)) {
        demand->shuffles += times * (coding->lanes - 1);
        demand->integers += times * coding->lanes / 2;
        return (struct accesses){ .count = coding->lanes, .bytes = pm_type_bytes(op->type) };
    }
    struct accesses accesses = whole_vectors(coding, op, along, stride / group);
    demand->shuffles += op->move < 0 || stride > 1 ? times * accesses.count : 0;
    return accesses;
}

/* An access that straddles two lines takes its port twice, but no second slot to issue. */
double pm_coding_count_access(const struct pm_coding *coding, const struct pm_op *op, double times,
                              struct pm_demand *demand)
{
    struct accesses accesses = accesses_of(coding, op, times, demand);
    double count = times * accesses.count, again = count * accesses.straddling;
    if (op->act == PM_ACT_STORE) {
        /* Stores of one cycle must share a line. */
        double line = (double)coding->machine->caches[0].line_bytes;
        bool apart = accesses.bytes == pm_type_bytes(op->type) &&
                     (double)llabs(op->move) * accesses.bytes >= line;
        double cycle = pm_max(1, coding->machine->core.store_ports);
        demand->stores += count;
        demand->store_turns += apart ? count * (cycle - 1) : again * (2 * cycle - 1);
        demand->store_bytes += count * accesses.bytes;
        return 0;
    }
    demand->loads += count + again;
    demand->folded_loads += again + (accesses.folded ? count : 0);
    demand->load_bytes += count * accesses.bytes;
    return again > 0 && !coding->outer ? again * pm_coding_clashes(coding, op, accesses.bytes) : 0;
}

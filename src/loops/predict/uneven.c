#include "loops/predict/uneven.h"

#include "base/arithmetic.h"
#include "base/random.h"
#include "loops/builder.h"
#include "loops/predict/sample.h"

#include <math.h>
#include <stdlib.h>

constexpr int LONGEST_PERIOD = 64;
constexpr int LINE_BYTES = 64;
constexpr int DRAWS = 4096;

/* In iterations of `loop`, of a test of one `affine % n` or `affine & (n - 1)` that meets every
 * remainder in turn. Otherwise 0. */
static int64_t period_of(const struct pm_expr *test, const struct pm_item *loop)
{
    const struct pm_expr *left = test->operands[0], *right = test->operands[1];
    if (test->operation == PM_OP_NOT)
        return period_of(left, loop);
    if (test->count != 2 || (left->indices && right->indices))
        return 0;
    if (test->operation >= PM_OP_LESS && test->operation <= PM_OP_NOT_EQUAL)
        return period_of(left->indices ? left : right, loop);
    bool masks = test->operation == PM_OP_BIT_AND;
    if ((!masks && test->operation != PM_OP_REMAINDER) || left->operation != PM_OP_AFFINE ||
        right->indices)
        return 0;
    int64_t operand = pm_expr_value(right, (const int64_t[PM_MAX_DEPTH]){});
    if (operand < 1 || operand > LONGEST_PERIOD - masks || (masks && (operand & (operand + 1))))
        return 0;
    int64_t period = operand + masks;
    int64_t move = left->affine->index[loop->depth] % period * (loop->loop.step % period);
    return pm_common_divisor(llabs(move), period) == 1 ? period : 0;
}

/* Footprints know no periods, so they hold only if the piece still meets every line. */
static bool skips_lines(const struct pm_outline *outline, const struct pm_piece *piece,
                        int64_t period)
{
    for (size_t i = piece->first_reference; i < piece->end_reference; i++) {
        const struct pm_reference *reference = &outline->references[i];
        int64_t move =
            pm_piece_move(reference->block, &reference->access->offset, piece->parent->level - 1);
        if (llabs(move) * outline->nest->variables[reference->variable].element_bytes >
            LINE_BYTES / period)
            return true;
    }
    return false;
}

/* `arm` lies directly under the guard. */
static bool weigh_guard(const struct pm_outline *outline, struct pm_piece *piece,
                        const struct pm_item *arm)
{
    const struct pm_piece *loop = piece->parent;
    const struct pm_expr *condition = arm->parent->condition;
    int64_t period = loop->item ? period_of(condition, loop->item) : 0;
    if (period == 0 || skips_lines(outline, piece, period))
        return false;
    int64_t indices[PM_MAX_DEPTH] = {}, held = 0;
    pm_sample_middle(loop, indices);
    for (int64_t i = 0; i < period; i++, indices[loop->item->depth] += loop->item->loop.step)
        held += (pm_expr_value(condition, indices) != 0) != arm->in_otherwise;
    piece->duty = (double)held / (double)period;
    piece->period = held == 1 && loop->innermost ? period : 0;
    return true;
}

bool pm_outline_weigh_guards(struct pm_outline *outline, struct pm_error *error)
{
    for (size_t i = 1; i < outline->piece_count; i++) {
        unsigned periodic = 0;
        for (const struct pm_item *arm = outline->pieces[i]->item;
             arm->parent && arm->parent->kind == PM_ITEM_GUARD; arm = arm->parent) {
            const struct pm_expr *condition = arm->parent->condition;
            if (!condition->is_static || !pm_condition_is_periodic(condition))
                continue;
            if (++periodic > 1 || !weigh_guard(outline, outline->pieces[i], arm))
                return pm_fail(error, arm->parent->where,
                               "this periodic condition on indices cannot be predicted: only one "
                               "test such as 'i %% 4 < 3' can, on the index of the loop around it, "
                               "if it skips "
                               "no cache line; write a loop with a step instead");
        }
    }
    return true;
}

static double statements_in(const struct pm_piece *piece)
{
    double count = 0;
    for (size_t i = 0; i < piece->item_count; i++)
        count += piece->items[i]->kind == PM_ITEM_STATEMENT;
    return count;
}

double pm_outline_statements(const struct pm_outline *outline)
{
    double count = 0;
    for (size_t i = 0; i < outline->piece_count; i++)
        count += outline->pieces[i]->runs * statements_in(outline->pieces[i]);
    return count;
}

/* The statements inside `around`, if each loop's iterations were all like one drawn at random. */
static double draw(const struct pm_piece *around, int64_t *indices, uint64_t *seed)
{
    double count = 0;
    for (const struct pm_piece *piece = around->body; piece; piece = piece->next) {
        if (!pm_piece_runs(piece, indices))
            continue;
        count += piece->duty * statements_in(piece);
        double trips = piece->is_loop ? (double)pm_loop_trips(&piece->item->loop, indices) : 0;
        if (trips <= 0)
            continue;
        pm_loop_enter(piece->item, (int64_t)(pm_random_share(seed) * trips), indices);
        count += trips / piece->copies * draw(piece, indices, seed);
    }
    return count;
}

static bool is_clipped(const struct pm_expr *bound)
{
    return bound->indices && bound->operation != PM_OP_AFFINE;
}

/* A loop whose bound is a minimum or the like, and that bounds further loops or follows two. */
static const struct pm_item *find_inner_tiles(const struct pm_outline *outline)
{
    for (size_t i = 1; i < outline->piece_count; i++) {
        const struct pm_piece *piece = outline->pieces[i];
        if (!piece->is_loop)
            continue;
        const struct pm_loop *loop = &piece->item->loop;
        uint32_t indices = loop->first->indices | loop->last->indices;
        bool nested = piece->shapes || (indices & (indices - 1)) != 0;
        if (nested && (is_clipped(loop->first) || is_clipped(loop->last)))
            return piece->item;
    }
    return nullptr;
}

bool pm_outline_check_tiles(const struct pm_outline *outline, double *sure, struct pm_error *error)
{
    const struct pm_item *tiles = find_inner_tiles(outline);
    *sure = 1;
    if (!tiles)
        return true;
    int64_t indices[PM_MAX_DEPTH] = {};
    uint64_t seed = 1;
    double mean = 0, square = 0;
    for (unsigned i = 0; i < DRAWS; i++) {
        double count = draw(outline->root, indices, &seed);
        mean += count / DRAWS;
        square += count * count / DRAWS;
    }
    double standard_error = sqrt(pm_max(0, square - mean * mean) / DRAWS);
    double sampled = pm_outline_statements(outline);
    if (sampled > 0)
        *sure = pm_clamp((mean - 3 * standard_error) / sampled, 0, 1);
    return fabs(sampled - mean) <= 0.03 * mean + 3 * standard_error ||
           pm_fail(error, tiles->where,
                   "the inner loops are too uneven to predict, as where tiles of two sizes cut "
                   "across each other; make one size a multiple of the other");
}

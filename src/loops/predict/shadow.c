/* Projection by Fourier-Motzkin elimination over the rationals. */
#include "loops/predict/shadow.h"

#include "base/arithmetic.h"
#include "loops/builder.h"

#include <math.h>
#include <string.h>

static const double tiny = 1e-12;

static struct pm_inequality scaled(struct pm_inequality inequality, double factor)
{
    for (unsigned term = 0; term < PM_TERMS; term++)
        inequality.factors[term] *= factor;
    return inequality;
}

static bool are_parallel(const struct pm_inequality *a, const struct pm_inequality *b)
{
    for (unsigned term = 0; term < PM_TERM_ONE; term++)
        if (fabs(a->factors[term] - b->factors[term]) > tiny)
            return false;
    return true;
}

void pm_system_add(struct pm_system *system, struct pm_inequality inequality)
{
    double largest = 0;
    for (unsigned term = 0; term < PM_TERM_ONE; term++) {
        if (fabs(inequality.factors[term]) < tiny)
            inequality.factors[term] = 0;
        largest = pm_max(largest, fabs(inequality.factors[term]));
    }
    if (largest == 0 && inequality.factors[PM_TERM_ONE] > -1e-6)
        return;
    if (largest != 0 && largest != 1)
        inequality = scaled(inequality, 1 / largest);
    for (unsigned i = 0; i < system->count; i++) {
        double *constant = &system->inequalities[i].factors[PM_TERM_ONE];
        if (are_parallel(&system->inequalities[i], &inequality)) {
            *constant = pm_min(*constant, inequality.factors[PM_TERM_ONE]);
            return;
        }
    }
    if (system->count < PM_MAX_INEQUALITIES)
        system->inequalities[system->count++] = inequality;
}

/* Moves the inequalities that hold `term` to `bounds`, and adds what follows from them. */
static void eliminate(struct pm_system *system, unsigned term, struct pm_system *bounds)
{
    unsigned kept = 0;
    bounds->count = 0;
    for (unsigned i = 0; i < system->count; i++) {
        const struct pm_inequality *one = &system->inequalities[i];
        if (one->factors[term] != 0)
            bounds->inequalities[bounds->count++] = scaled(*one, 1 / fabs(one->factors[term]));
        else
            system->inequalities[kept++] = *one;
    }
    system->count = kept;
    for (unsigned i = 0; i < bounds->count; i++)
        for (unsigned j = 0; j < i; j++) {
            struct pm_inequality sum = bounds->inequalities[i];
            if (sum.factors[term] * bounds->inequalities[j].factors[term] > 0)
                continue;
            for (unsigned t = 0; t < PM_TERMS; t++)
                sum.factors[t] += bounds->inequalities[j].factors[t];
            sum.factors[term] = 0;
            pm_system_add(system, sum);
        }
}

static void add_subscripts(struct pm_system *system, const struct pm_reference *reference,
                           unsigned rank)
{
    for (unsigned k = 0; k < rank; k++) {
        struct pm_inequality equal = {};
        for (unsigned depth = 0; depth < reference->block->level; depth++)
            equal.factors[depth] = (double)reference->subscripts[k].index[depth];
        equal.factors[PM_TERM_SUBSCRIPTS + k] = -1;
        pm_system_add(system, equal);
        pm_system_add(system, scaled(equal, -1));
    }
}

static void add_window(struct pm_system *system, unsigned depth)
{
    struct pm_inequality least = { .factors[PM_TERM_LEAST] = -1 };
    struct pm_inequality most = { .factors[PM_TERM_MOST] = 1 };
    least.factors[depth] = 1;
    most.factors[depth] = -1;
    pm_system_add(system, least);
    pm_system_add(system, most);
}

static void find_steps(const struct pm_reference *reference, unsigned first_depth, unsigned rank,
                       int64_t *steps)
{
    for (unsigned k = 0; k < rank; k++) {
        steps[k] = 0;
        for (unsigned depth = first_depth; depth < reference->block->level; depth++)
            steps[k] = pm_common_divisor(
                steps[k], pm_piece_move(reference->block, &reference->subscripts[k], depth));
        steps[k] = steps[k] ? steps[k] : 1;
    }
}

static int64_t alignment_of(const struct pm_outline *outline, const struct pm_reference *reference,
                            unsigned level)
{
    const struct pm_dimensions *layout = &outline->layouts[reference->variable];
    int64_t bytes = PM_ARRAY_ALIGNMENT, element = layout->pitch_bytes[layout->rank - 1];
    for (unsigned k = 0; k + 1 < layout->rank; k++)
        bytes = pm_common_divisor(bytes, layout->pitch_bytes[k]);
    for (unsigned depth = 0; depth < level; depth++)
        bytes = pm_common_divisor(
            bytes, element * pm_piece_move(reference->block, &reference->access->offset, depth));
    return bytes;
}

static bool project(const struct pm_outline *outline, const struct pm_reference *reference,
                    unsigned level, struct pm_shadow *shadow)
{
    unsigned rank = outline->layouts[reference->variable].rank, moving = level ? level - 1 : 0;
    struct pm_system system, bounds;
    system.count = 0;
    add_subscripts(&system, reference, rank);
    if (level > 0)
        add_window(&system, level - 1);
    pm_system_add_domain(&system, reference->block, level);
    for (unsigned depth = reference->block->level; depth-- > moving;)
        eliminate(&system, depth, &bounds);

    struct pm_inequality found[(PM_MAX_RANK + 1) * PM_MAX_INEQUALITIES];
    unsigned first = PM_COUNT(found), after[PM_MAX_RANK + 1] = {};
    for (unsigned k = rank + 1; k-- > 0;) {
        if (k > 0)
            eliminate(&system, PM_TERM_SUBSCRIPTS + k - 1, &bounds);
        const struct pm_system *part = k > 0 ? &bounds : &system;
        after[k] = first;
        first -= part->count;
        memcpy(found + first, part->inequalities, part->count * sizeof *found);
    }
    size_t count = PM_COUNT(found) - first;
    shadow->inequalities = pm_arena_alloc(outline->arena, count + 1, sizeof *found);
    if (!shadow->inequalities)
        return false;
    memcpy(shadow->inequalities, found + first, count * sizeof *found);
    for (unsigned k = 0; k <= rank; k++)
        shadow->ends[k] = after[k] - first;
    find_steps(reference, level, rank, shadow->steps[0]);
    find_steps(reference, moving, rank, shadow->steps[1]);
    shadow->aligned_bytes = alignment_of(outline, reference, level);
    return true;
}

const struct pm_shadow *pm_shadow_of(const struct pm_outline *outline,
                                     const struct pm_reference *reference, unsigned level)
{
    struct pm_reference *leader = reference->leader;
    if (!leader->shadows[level]) {
        struct pm_shadow *shadow = pm_arena_alloc(outline->arena, 1, sizeof *shadow);
        if (shadow && project(outline, leader, level, shadow))
            leader->shadows[level] = shadow;
    }
    return leader->shadows[level];
}

#include "loops/analysis/solver.h"

#include "base/random.h"
#include "loops/analysis/domain.h"
#include "loops/item.h"

#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/val.h>

enum { MOST_OPERATIONS = 20000000, CACHED = 64, REMEMBERED = 4096 };

struct answer {
    uint64_t fingerprint;
    bool exists;
    const struct pm_distance *distances; /* along all the common loops, once they are asked for */
};

struct pm_solver {
    isl_ctx *context;
    struct {
        const struct pm_item *parent;
        bool in_otherwise, any_size;
        isl_set *set;
    } domains[CACHED];
    /* Unrolled and long bodies ask the same few questions many times. */
    uint64_t generation;
    struct answer answers[REMEMBERED];
};

static struct pm_solver *solver_of(struct pm_builder *builder)
{
    if (!builder->solver) {
        builder->solver = pm_new(builder, 1, sizeof *builder->solver);
        isl_ctx *context = builder->solver->context = isl_ctx_alloc();
        if (!context)
            pm_refuse(builder, PM_NOWHERE, "out of memory");
        isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
        isl_ctx_set_max_operations(context, MOST_OPERATIONS);
    }
    return builder->solver;
}

static struct pm_frame frame_of(struct pm_builder *builder, const struct pm_item *item,
                                bool any_size)
{
    unsigned symbols = (unsigned)builder->nest->symbol_count;
    return (struct pm_frame){ solver_of(builder)->context, builder->nest, item, symbols,
                              symbols + item->depth,       any_size };
}

void pm_solver_forget(struct pm_builder *builder)
{
    if (!builder->solver)
        return;
    builder->solver->generation++;
    for (size_t i = 0; i < CACHED; i++)
        builder->solver->domains[i].set = isl_set_free(builder->solver->domains[i].set);
}

void pm_solver_close(struct pm_builder *builder)
{
    pm_solver_forget(builder);
    if (builder->solver)
        isl_ctx_free(builder->solver->context);
    builder->solver = nullptr;
}

static isl_set *domain_of(struct pm_solver *solver, struct pm_frame frame)
{
    const struct pm_item *item = frame.item;
    unsigned slot = (2 * (item->parent ? item->parent->order : 0) + frame.any_size) % CACHED;
    if (!solver->domains[slot].set || solver->domains[slot].parent != item->parent ||
        solver->domains[slot].in_otherwise != item->in_otherwise) {
        isl_set_free(solver->domains[slot].set);
        solver->domains[slot].set = pm_frame_domain(frame);
        solver->domains[slot].parent = item->parent;
        solver->domains[slot].in_otherwise = item->in_otherwise;
    }
    return isl_set_copy(solver->domains[slot].set);
}

[[noreturn]] static void give_up(struct pm_builder *builder, const struct pm_item *item)
{
    pm_refuse(builder, item->where, "the nest is too large or too intricate to analyse");
}

/* Takes `set`. */
static bool is_empty(struct pm_builder *builder, const struct pm_item *item, isl_set *set)
{
    isl_bool empty = isl_set_is_empty(set);
    isl_set_free(set);
    if (empty == isl_bool_error)
        give_up(builder, item);
    return empty == isl_bool_true;
}

/* The frames of both ends in one space: the sizes, then the indices of each. */
struct ends {
    struct pm_frame from, to;
};

static isl_aff *distance(struct ends ends, unsigned depth)
{
    isl_aff *change = isl_aff_sub(pm_frame_index(ends.to, depth), pm_frame_index(ends.from, depth));
    return pm_item_loop_at(ends.from.item, depth)->loop.step > 0 ? change : isl_aff_neg(change);
}

static isl_basic_set *directed(isl_basic_set *set, isl_aff *change, enum pm_sign sign)
{
    if (sign == PM_SAME)
        return isl_basic_set_intersect(set, isl_aff_zero_basic_set(change));
    if (sign != PM_EARLIER)
        change = isl_aff_add_constant_si(isl_aff_neg(change), sign == PM_LATER ? 0 : -1);
    return isl_basic_set_intersect(set, isl_aff_neg_basic_set(change));
}

static isl_set *instances(struct pm_builder *builder, const struct pm_dependence *dependence,
                          struct ends *ends)
{
    const struct pm_reference *from = &dependence->from, *to = &dependence->to;
    const struct pm_direction *direction = &dependence->direction;
    *ends = (struct ends){ frame_of(builder, from->item, dependence->any_size),
                           frame_of(builder, to->item, dependence->any_size) };
    isl_set *both = isl_set_intersect(
        isl_set_add_dims(domain_of(builder->solver, ends->from), isl_dim_set, to->item->depth),
        isl_set_insert_dims(domain_of(builder->solver, ends->to), isl_dim_set, ends->to.first,
                            from->item->depth));
    ends->to.first = ends->from.total;
    ends->from.total = ends->to.total = ends->to.first + to->item->depth;
    isl_basic_set *meet = isl_basic_set_universe(isl_set_get_space(both));
    for (unsigned i = 0; from->expr && to->expr && i < from->expr->count; i++)
        meet = directed(meet,
                        isl_aff_sub(pm_frame_affine(ends->from, from->expr->operands[i]),
                                    pm_frame_affine(ends->to, to->expr->operands[i])),
                        PM_SAME);
    for (unsigned depth = 0; depth < dependence->common; depth++)
        if (direction->signs[depth] != PM_ANYWHERE)
            meet = directed(meet, distance(*ends, depth), direction->signs[depth]);
    if (direction->reach)
        meet = directed(
            meet,
            isl_aff_add_constant_val(distance(*ends, direction->reach_depth),
                                     isl_val_int_from_si(ends->to.context, -direction->reach)),
            PM_EARLIER);
    return isl_set_intersect(both, isl_set_from_basic_set(meet));
}

static void mix(uint64_t *hash, uint64_t value)
{
    *hash ^= value;
    *hash = pm_random_next(hash);
}

static void mix_reference(uint64_t *hash, const struct pm_reference *reference)
{
    mix(hash, (uintptr_t)reference->item->parent + reference->item->in_otherwise);
    for (unsigned i = 0; reference->expr && i < reference->expr->count; i++) {
        const struct pm_polynomial *subscript = reference->expr->operands[i]->polynomial;
        mix(hash, subscript->count);
        for (const struct pm_term *term = subscript->terms;
             term < subscript->terms + subscript->count; term++) {
            mix(hash, (uint64_t)term->factor);
            mix(hash, (uint64_t)term->index << 32 | term->degree);
            for (unsigned j = 0; j < term->degree; j++)
                mix(hash, term->symbols[j]);
        }
    }
}

/* 64 bits of all that `instances` reads. Of the subscripts' constants only the gaps matter. */
static uint64_t fingerprint(const struct pm_solver *solver, const struct pm_dependence *dependence)
{
    const struct pm_expr *from = dependence->from.expr, *to = dependence->to.expr;
    uint64_t hash = solver->generation << 1 | dependence->any_size;
    mix(&hash, 0);
    mix_reference(&hash, &dependence->from);
    mix_reference(&hash, &dependence->to);
    for (unsigned i = 0; from && to && i < from->count; i++)
        mix(&hash, (uint64_t)from->operands[i]->polynomial->constant -
                       (uint64_t)to->operands[i]->polynomial->constant);
    for (unsigned depth = 0; depth < dependence->common; depth++)
        mix(&hash, dependence->direction.signs[depth]);
    mix(&hash, (uint64_t)dependence->direction.reach);
    mix(&hash, dependence->direction.reach_depth);
    return hash;
}

static struct answer *answer_to(struct pm_builder *builder, const struct pm_dependence *dependence)
{
    struct pm_solver *solver = solver_of(builder);
    uint64_t key = fingerprint(solver, dependence);
    struct answer *answer = &solver->answers[key % REMEMBERED];
    struct ends ends;
    if (answer->fingerprint != key)
        *answer = (struct answer){
            key, !is_empty(builder, dependence->to.item, instances(builder, dependence, &ends)),
            nullptr
        };
    return answer;
}

bool pm_solver_exists(struct pm_builder *builder, const struct pm_dependence *dependence)
{
    return answer_to(builder, dependence)->exists;
}

/* Takes `value`. */
static int64_t limit_of(isl_val *value, int64_t none, bool *failed)
{
    *failed |= !value;
    bool fits = isl_val_is_int(value) == isl_bool_true && isl_val_cmp_si(value, INT64_MAX) < 0 &&
                isl_val_cmp_si(value, INT64_MIN) > 0;
    int64_t limit = fits ? isl_val_get_num_si(value) : none;
    isl_val_free(value);
    return limit;
}

const struct pm_distance *pm_solver_distances(struct pm_builder *builder,
                                              const struct pm_dependence *dependence)
{
    struct answer *answer = answer_to(builder, dependence);
    if (answer->distances)
        return answer->distances;
    struct pm_distance *distances = pm_new(builder, dependence->common, sizeof *distances);
    struct ends ends;
    isl_set *set = instances(builder, dependence, &ends);
    bool failed = false;
    for (unsigned depth = 0; depth < dependence->common; depth++) {
        if (dependence->direction.signs[depth] == PM_SAME)
            continue;
        isl_aff *change = distance(ends, depth);
        distances[depth].least = limit_of(isl_set_min_val(set, change), INT64_MIN, &failed);
        distances[depth].most = limit_of(isl_set_max_val(set, change), INT64_MAX, &failed);
        isl_aff_free(change);
    }
    isl_set_free(set);
    if (failed)
        give_up(builder, dependence->to.item);
    return answer->distances = distances;
}

bool pm_solver_proves(struct pm_builder *builder, const struct pm_item *item,
                      const struct pm_expr *low, const struct pm_expr *high)
{
    struct pm_frame frame = frame_of(builder, item, true);
    isl_set *exceeds = isl_pw_aff_gt_set(pm_frame_value(frame, low), pm_frame_value(frame, high));
    return is_empty(builder, item, isl_set_intersect(domain_of(builder->solver, frame), exceeds));
}

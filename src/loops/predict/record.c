/* Gathers the reuses into layers, for the explanation. */
#include "loops/predict/plan.h"

static struct pm_layer *layer_of(struct pm_plan *plan, const struct pm_reuse *reuse)
{
    for (size_t i = 0; i < plan->layer_count; i++)
        if (plan->layers[i].loop == reuse->loop &&
            plan->layers[i].variable == reuse->reference->variable)
            return &plan->layers[i];
    struct pm_layer *layers =
        pm_arena_grow(plan->arena, plan->layers, plan->layer_count, sizeof *layers);
    if (!layers)
        return nullptr;
    plan->layers = layers;
    layers[plan->layer_count] =
        (struct pm_layer){ .loop = reuse->loop, .variable = reuse->reference->variable };
    return &layers[plan->layer_count++];
}

bool pm_plan_record_layer(struct pm_plan *plan, struct pm_gap gap, const double *crossing)
{
    const struct pm_reuse *reuse = gap.reuse;

    struct pm_layer *layer = layer_of(plan, reuse);
    if (!layer)
        return false;
    layer->bytes += reuse->bytes;
    double weight = reuse->bytes / layer->bytes, bytes = pm_gap_bytes(gap);
    double kept = reuse->gap_bytes[reuse->own] / (reuse->reference->split ? gap.parts : 1);
    layer->gap_bytes += weight * (bytes - layer->gap_bytes);
    layer->kept_bytes += weight * (kept - layer->kept_bytes);
    for (unsigned level = 0; level <= plan->team.machine->cache_count; level++) {
        layer->crossing[level] += weight * (crossing[level] - layer->crossing[level]);
        layer->crowded |=
            level > 0 && crossing[level] > 0.5 && !reuse->first &&
            bytes < pm_room_usable_bytes(gap.room, level - 1) &&
            pm_gap_pressure_bytes(gap, level - 1) > gap.room->capacity_bytes[level - 1];
    }
    return true;
}

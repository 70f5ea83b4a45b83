#include "loops/predict/touched.h"

#include "base/arithmetic.h"

#include <math.h>

bool pm_touched_init(struct pm_touched *touched, const struct pm_outline *outline,
                     double unit_bytes, struct pm_error *error)
{
    size_t arrays = outline->nest->variable_count + 1, regions = 2 * outline->reference_count + 1;
    *touched = (struct pm_touched){
        .outline = outline,
        .unit_bytes = unit_bytes,
        .arrays = pm_arena_alloc(outline->arena, arrays, sizeof *touched->arrays),
        .regions = pm_arena_alloc(outline->arena, regions, sizeof *touched->regions),
    };
    size_t each = regions < PM_MAX_REGIONS ? regions : PM_MAX_REGIONS;
    const struct pm_region **lists = pm_arena_alloc(outline->arena, arrays * each, sizeof(void *));
    if (!touched->arrays || !touched->regions || !lists)
        return pm_fail_memory(error);
    for (size_t i = 0; i < arrays; i++)
        touched->arrays[i].regions = lists + i * each;
    return true;
}

void pm_touched_trim(struct pm_touched *touched, size_t region_count)
{
    touched->region_count = region_count;
    if (region_count == 0)
        touched->array_count = 0;
    for (size_t i = 0; i < touched->array_count; i++) {
        struct pm_touched_array *array = &touched->arrays[i];
        while (array->count > 0 &&
               array->regions[array->count - 1] >= touched->regions + region_count) {
            array->count--;
            array->changed = true;
        }
    }
}

static struct pm_touched_array *array_of(struct pm_touched *touched, unsigned variable)
{
    for (size_t i = 0; i < touched->array_count; i++)
        if (touched->arrays[i].variable == variable)
            return &touched->arrays[i];
    struct pm_touched_array *array = &touched->arrays[touched->array_count++];
    *array = (struct pm_touched_array){ .variable = variable,
                                        .regions = array->regions,
                                        .aligned_bytes = touched->unit_bytes };
    return array;
}

static void widen(struct pm_region *hull, const struct pm_region *region, unsigned rank)
{
    hull->slope_count = 0;
    for (unsigned k = 0; k < rank; k++) {
        if (hull->steps[k] != region->steps[k] ||
            fmod(hull->box[k].least - region->box[k].least, hull->steps[k]) != 0)
            hull->steps[k] = 1;
        hull->box[k].least = pm_min(hull->box[k].least, region->box[k].least);
        hull->box[k].most = pm_max(hull->box[k].most, region->box[k].most);
    }
}

/* Boxes that touch and differ in one dimension alone make a box. */
static bool join_exactly(const struct pm_region *a, const struct pm_region *b, unsigned rank)
{
    unsigned differing = 0;
    for (unsigned k = 0; k < rank; k++) {
        if (a->steps[k] != b->steps[k])
            return false;
        if (a->box[k].least == b->box[k].least && a->box[k].most == b->box[k].most)
            continue;
        if (a->steps[k] > 1 || a->box[k].least > b->box[k].most + 1 ||
            b->box[k].least > a->box[k].most + 1)
            return false;
        differing++;
    }
    return differing <= 1 && a->slope_count + b->slope_count == 0;
}

/* Regions from `first_own` on came with the same piece, and so may still grow. */
static bool absorb(struct pm_touched *touched, const struct pm_touched_array *array,
                   const struct pm_region *region, size_t first_own)
{
    unsigned rank = touched->outline->layouts[array->variable].rank;
    for (size_t i = array->count; i-- > 0;) {
        size_t index = (size_t)(array->regions[i] - touched->regions);
        struct pm_region *other = &touched->regions[index];
        if (other->fresh == region->fresh && other->written >= region->written &&
            pm_region_contains(other, region, rank))
            return true;
        if (index >= first_own && other->written == region->written &&
            (array->count >= PM_MAX_REGIONS / 2 || join_exactly(other, region, rank))) {
            widen(other, region, rank);
            return true;
        }
    }
    return array->count == PM_MAX_REGIONS;
}

void pm_touched_add(struct pm_touched *touched, const struct pm_piece *piece,
                    struct pm_stretch window, bool fresh)
{
    const struct pm_outline *outline = touched->outline;
    size_t first_own = touched->region_count;
    for (size_t i = piece->first_reference; i < piece->end_reference; i++) {
        const struct pm_reference *reference = &outline->references[i];
        const struct pm_shadow *shadow = pm_shadow_of(outline, reference, window.level);
        struct pm_region *region = &touched->regions[touched->region_count];
        touched->failed |= !shadow;
        if (!shadow || reference->block->runs == 0 ||
            (touched->only_certain && !reference->certain) ||
            !pm_region_of(shadow, reference, outline->layouts[reference->variable].rank, window,
                          region))
            continue;
        region->fresh = fresh;
        struct pm_touched_array *array = array_of(touched, reference->variable);
        array->aligned_bytes = pm_min(array->aligned_bytes, (double)shadow->aligned_bytes);
        array->changed = true;
        if (absorb(touched, array, region, first_own))
            continue;
        array->regions[array->count++] = region;
        touched->region_count++;
    }
}

static void measure_array(const struct pm_touched *touched, struct pm_touched_array *array)
{
    const struct pm_dimensions *layout = &touched->outline->layouts[array->variable];
    struct pm_grain grain = { touched->unit_bytes, array->aligned_bytes };
    if (grain.unit_bytes == 0)
        grain.unit_bytes = (double)layout->pitch_bytes[layout->rank - 1];
    const struct pm_region *written[PM_MAX_REGIONS];
    size_t count = 0;
    bool fresh = false;
    for (size_t i = 0; i < array->count; i++)
        if (array->regions[i]->written) {
            written[count++] = array->regions[i];
            fresh |= array->regions[i]->fresh;
        }
    array->bytes = pm_footprint_of(layout, array->regions, array->count, grain);
    array->written_bytes = (struct pm_footprint){};
    if (fresh)
        array->written_bytes =
            count == array->count ? array->bytes : pm_footprint_of(layout, written, count, grain);
    array->changed = false;
}

void pm_touched_measure(struct pm_touched *touched)
{
    for (size_t i = 0; i < touched->array_count; i++)
        if (touched->arrays[i].changed)
            measure_array(touched, &touched->arrays[i]);
}

double pm_touched_take(struct pm_touched *touched, const struct pm_piece *piece,
                       struct pm_stretch window)
{
    pm_touched_trim(touched, 0);
    pm_touched_add(touched, piece, window, true);
    pm_touched_measure(touched);
    double bytes = 0;
    for (size_t i = 0; i < touched->array_count; i++)
        bytes += touched->arrays[i].bytes.all;
    return bytes;
}

struct pm_region pm_touched_hull(const struct pm_touched *touched,
                                 const struct pm_touched_array *array)
{
    struct pm_region hull = *array->regions[0];
    for (size_t i = 1; i < array->count; i++)
        widen(&hull, array->regions[i], touched->outline->layouts[array->variable].rank);
    return hull;
}

/* The dimensions of each array, and the subscripts of each reference in them. */
#include "loops/predict/outline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Takes the multiples of `pitch` out of `rest`, so that what is left lies within one row. */
static struct pm_affine take_rows(const struct pm_piece *block, struct pm_affine *rest,
                                  int64_t pitch)
{
    struct pm_affine rows = {};
    for (unsigned depth = 0; depth < block->level; depth++) {
        if (llabs(rest->index[depth]) > 1)
            rows.index[depth] = llround((double)rest->index[depth] / (double)pitch);
        rest->index[depth] -= rows.index[depth] * pitch;
    }
    struct pm_range range = pm_piece_range(block, rest);
    rows.constant = (int64_t)floor((range.least + range.most) / 2 / (double)pitch);
    rest->constant -= rows.constant * pitch;
    return rows;
}

/* Does the reference walk rows of this many elements, and stay within each? */
static bool walks_rows(const struct pm_reference *reference, int64_t pitch)
{
    struct pm_affine rest = reference->access->offset;
    take_rows(reference->block, &rest, pitch);
    struct pm_range range = pm_piece_range(reference->block, &rest);
    return range.most > range.least && range.most - range.least < (double)pitch;
}

/* The least multiple of `pitch` by which some reference steps from row to row, or 0. */
static int64_t next_pitch(const struct pm_outline *outline, unsigned variable, int64_t pitch)
{
    int64_t least = 0;
    for (size_t i = 0; i < outline->reference_count; i++) {
        const struct pm_reference *reference = &outline->references[i];
        for (unsigned d = 0; reference->variable == variable && d < reference->block->level; d++) {
            int64_t factor = llabs(reference->access->offset.index[d]);
            if (factor > pitch && factor % pitch == 0 && (least == 0 || factor < least) &&
                walks_rows(reference, factor))
                least = factor;
        }
    }
    return least;
}

static void find_pitches(struct pm_outline *outline, unsigned index)
{
    const struct pm_variable *variable = &outline->nest->variables[index];
    struct pm_dimensions *layout = &outline->layouts[index];
    int64_t pitches[PM_MAX_RANK] = {};
    for (int64_t pitch = 1; pitch != 0 && layout->rank < PM_MAX_RANK;) {
        pitches[layout->rank++] = pitch;
        if (variable->rank == 1)
            pitch = next_pitch(outline, index, pitch);
        else if (layout->rank < variable->rank)
            pitch *= variable->extents[variable->rank - layout->rank];
        else
            pitch = 0;
    }
    for (unsigned k = 0; k < layout->rank; k++)
        layout->pitch_bytes[k] = pitches[layout->rank - 1 - k] * variable->element_bytes;
}

static void find_subscripts(const struct pm_outline *outline, struct pm_reference *reference)
{
    const struct pm_variable *variable = &outline->nest->variables[reference->variable];
    const struct pm_dimensions *layout = &outline->layouts[reference->variable];
    if (variable->rank > 1) {
        memcpy(reference->subscripts, reference->access->subscripts, sizeof reference->subscripts);
        return;
    }
    struct pm_affine rest = reference->access->offset;
    for (unsigned k = 0; k + 1 < layout->rank; k++)
        reference->subscripts[k] =
            take_rows(reference->block, &rest, layout->pitch_bytes[k] / variable->element_bytes);
    reference->subscripts[layout->rank - 1] = rest;
}

static bool move_together(const struct pm_reference *a, const struct pm_reference *b)
{
    for (unsigned k = 0; k < PM_MAX_RANK; k++)
        if (memcmp(a->subscripts[k].index, b->subscripts[k].index, sizeof a->subscripts->index) !=
            0)
            return false;
    return true;
}

void pm_outline_lay_out(struct pm_outline *outline)
{
    uint64_t address = 0;
    for (unsigned i = 0; i < outline->nest->variable_count; i++) {
        if (outline->nest->variables[i].rank == 0)
            continue;
        find_pitches(outline, i);
        outline->layouts[i].address = address;
        address += (uint64_t)outline->nest->variables[i].bytes;
        address += -address % PM_ARRAY_ALIGNMENT;
    }
    for (size_t i = 0; i < outline->reference_count; i++) {
        struct pm_reference *reference = &outline->references[i];
        find_subscripts(outline, reference);
        struct pm_reference *leader = &outline->references[reference->block->first_reference];
        while (leader->variable != reference->variable || !move_together(leader, reference))
            leader++;
        reference->leader = leader;
    }
}

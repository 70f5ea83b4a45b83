#include "cache/curve.h"

#include "cache/map.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 8, LEAST_WORDS = 1024 };

/* Each use of a line takes the next time. A time's bit is set while it is a line's last use, so
 * the lines used since are the bits set after it. */
struct pm_curve {
    unsigned line_bits;
    struct pm_map last_use; /* line to time, from 1 */
    uint64_t now, words;
    uint64_t *bits;
    uint32_t *tree; /* a Fenwick tree of the bits in each word before that of `now` */
    uint64_t uses, first_hits[PM_MAX_CURVE_POINTS]; /* by the least size that they hit in */
};

static void release(void *object)
{
    struct pm_curve *curve = object;
    pm_map_free(&curve->last_use);
    free(curve->bits);
    free(curve->tree);
}

struct pm_curve *pm_curve_create(unsigned line_bits, struct pm_arena *arena)
{
    struct pm_curve *curve = pm_arena_alloc(arena, 1, sizeof *curve);
    if (!curve || !pm_arena_adopt(arena, curve, release))
        return nullptr;
    curve->line_bits = line_bits;
    return curve;
}

/* Sizes run 1, 2, ..., 16, 18, ..., 32, 36, ... lines. */
static uint64_t lines_of(unsigned point)
{
    return point < STEPS ? point + 1 : (uint64_t)(STEPS + point % STEPS + 1) << (point / STEPS - 1);
}

/* The first size that keeps a line while `others` lines are used. */
static unsigned point_of(uint64_t others)
{
    if (others < STEPS)
        return (unsigned)others;
    unsigned shift = 60 - (unsigned)__builtin_clzll(others);
    return shift * STEPS + (unsigned)(others >> shift);
}

static void tree_add(struct pm_curve *curve, uint64_t word, int change)
{
    for (; word < curve->words; word |= word + 1)
        curve->tree[word] += (uint32_t)change;
}

static uint64_t last_uses_before(const struct pm_curve *curve, uint64_t time)
{
    uint64_t below = ((uint64_t)1 << time % 64) - 1;
    uint64_t count = (uint64_t)__builtin_popcountll(curve->bits[time / 64] & below);
    for (uint64_t end = time / 64; end > 0; end &= end - 1)
        count += curve->tree[end - 1];
    return count;
}

static uint64_t take_time(struct pm_curve *curve)
{
    uint64_t time = curve->now++;
    curve->bits[time / 64] |= (uint64_t)1 << time % 64;
    if (curve->now % 64 == 0)
        tree_add(curve, time / 64, __builtin_popcountll(curve->bits[time / 64]));
    return time;
}

/* Numbers the last uses from 1 again, and leaves room for many more. */
static bool renumber(struct pm_curve *curve)
{
    struct pm_map *map = &curve->last_use;
    for (size_t at = 0; at < map->capacity; at++)
        if (map->entries[at].value != 0)
            map->entries[at].value = 1 + last_uses_before(curve, map->entries[at].value);
    free(curve->bits);
    free(curve->tree);
    curve->words = LEAST_WORDS + map->count / 4;
    curve->bits = calloc(curve->words, sizeof *curve->bits);
    curve->tree = calloc(curve->words, sizeof *curve->tree);
    if (!curve->bits || !curve->tree)
        return false;
    for (curve->now = 1; curve->now <= map->count;)
        take_time(curve);
    return true;
}

static bool use_line(struct pm_curve *curve, uint64_t line)
{
    if ((curve->now == 64 * curve->words && !renumber(curve)) ||
        curve->last_use.count == UINT32_MAX ||
        !pm_map_reserve(&curve->last_use, curve->last_use.count + 1))
        return false;
    uint64_t before = pm_map_put(&curve->last_use, line, curve->now);
    curve->uses++;
    if (before > 0) {
        curve->bits[before / 64] &= ~((uint64_t)1 << before % 64);
        uint64_t others = 0;
        if (before / 64 == curve->now / 64) {
            others = (uint64_t)__builtin_popcountll(curve->bits[before / 64] >> before % 64);
        } else {
            others = curve->last_use.count - 1 - last_uses_before(curve, before);
            tree_add(curve, before / 64, -1);
        }
        curve->first_hits[point_of(others)]++;
    }
    take_time(curve);
    return true;
}

bool pm_curve_feed(struct pm_curve *curve, struct pm_batch batch, struct pm_error *error)
{
    for (size_t i = 0; i < batch.count; i++) {
        struct pm_access access = batch.accesses[i];
        if (access.type > PM_WRITE)
            continue;
        uint64_t last = (access.address + access.bytes - 1) >> curve->line_bits;
        for (uint64_t line = access.address >> curve->line_bits; line <= last; line++)
            if (!use_line(curve, line))
                return pm_fail_memory(error);
    }
    return true;
}

void pm_curve_add_counts(const struct pm_curve *curve, struct pm_counts *counts)
{
    unsigned end = PM_MAX_CURVE_POINTS;
    while (end > 1 && curve->first_hits[end - 1] == 0)
        end--;
    uint64_t misses = curve->uses;
    for (unsigned point = 0; curve->uses > 0 && point < end; point++) {
        misses -= curve->first_hits[point];
        counts->curve[counts->curve_count++] =
            (struct pm_curve_point){ lines_of(point) << curve->line_bits,
                                     (double)misses / (double)curve->uses };
    }
}

void pm_curve_restart(struct pm_curve *curve)
{
    curve->uses = 0;
    memset(curve->first_hits, 0, sizeof curve->first_hits);
}

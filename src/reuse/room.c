#include "reuse/room.h"

#include "base/arithmetic.h"

#include <math.h>

static void find_tlbs(struct pm_room *room, double data_page_bytes)
{
    const struct pm_machine *machine = room->machine;
    room->first_tlb = room->tlb_count = 0;
    room->tlb_page_bytes = room->page_bytes;
    for (unsigned index = 0; index < machine->tlb_count; index++) {
        double page_bytes = (double)machine->tlbs[index].page_bytes;
        if (index > 0 && page_bytes == room->tlb_page_bytes) {
            room->tlb_count++;
        } else if (index == 0 || page_bytes <= data_page_bytes) {
            room->first_tlb = index;
            room->tlb_count = 1;
            room->tlb_page_bytes = page_bytes;
        }
    }
    if (machine->memory.frame_bytes > 0)
        room->tlb_page_bytes = pm_min(room->tlb_page_bytes, (double)machine->memory.frame_bytes);
}

/* How far below and above the capacity misses begin and end, as a share of it. Contiguous data
 * overflows one set after the other. Pages that are smaller than a way fall on its parts at
 * random, so a set's load has a standard deviation of up to the root of its ways. */
static double blur(const struct pm_cache *cache, double page_bytes)
{
    if (cache->ways == 0)
        return 0;
    double ways = cache->ways, parts = (double)cache->size_bytes / (ways * page_bytes);
    return parts > 1 ? pm_min(0.75, 1.6 * sqrt((1 - 1 / parts) / ways)) : 0;
}

void pm_room_init(struct pm_room *room, const struct pm_machine *machine, double page_bytes,
                  const unsigned sharers[PM_MAX_CACHES])
{
    room->machine = machine;
    double frame_bytes = (double)machine->memory.frame_bytes;
    room->page_bytes = frame_bytes > 0 ? pm_min(page_bytes, frame_bytes) : page_bytes;
    double nearer_bytes = 0; /* for one thread */
    for (unsigned level = 0; level < machine->cache_count; level++) {
        const struct pm_cache *cache = &machine->caches[level];
        double bytes = cache->floating_point ? (double)cache->size_bytes * cache->usable : 0;
        double spread =
            pm_max(cache->spread, level > 0 ? blur(cache, room->page_bytes) : 0) * bytes;
        double one_way = bytes / (cache->ways > 0 ? cache->ways : 16);
        if (cache->inclusion == PM_VICTIM)
            bytes += nearer_bytes * sharers[level];
        room->sharers[level] = sharers[level];
        room->held_bytes[level] = bytes;
        room->usable_bytes[level] = bytes - spread;
        room->overflow_bytes[level] = bytes + pm_max(spread, one_way);
        room->capacity_bytes[level] = (room->usable_bytes[level] + room->overflow_bytes[level]) / 2;
        nearer_bytes = bytes / sharers[level];
    }
    find_tlbs(room, page_bytes);
}

void pm_room_soil(struct pm_room *room, double share)
{
    for (unsigned level = 0; level < room->machine->cache_count; level++) {
        double part = 1 / (1 + share * (room->machine->caches[level].dirty_weight - 1));
        room->usable_bytes[level] *= part;
        room->capacity_bytes[level] *= part;
        room->overflow_bytes[level] *= part;
        room->held_bytes[level] *= part;
    }
}

/* Under LRU a set that overflows misses every time. An adaptive one misses only by its excess,
 * which is the integral of the share of sets that overflow. */
double pm_room_miss_share(const struct pm_room *room, unsigned level, double bytes)
{
    double from = room->usable_bytes[level], to = room->overflow_bytes[level];
    if (bytes <= from)
        return 0;
    double x = bytes < to ? (bytes - from) / (to - from) : 1;
    double overflowing = x * x * (3 - 2 * x), kept = room->machine->caches[level].kept;
    double excess_bytes = (to - from) * x * x * x * (1 - x / 2) + pm_max(0, bytes - to);
    return pm_max(1 - room->held_bytes[level] / bytes,
                  overflowing + kept * (excess_bytes / bytes - overflowing));
}

void pm_room_crossing(const struct pm_room *room, double own_bytes, double common_bytes,
                      double crossing[PM_MAX_LEVELS])
{
    crossing[0] = 1;
    for (unsigned level = 0; level < PM_MAX_CACHES; level++) {
        crossing[level + 1] = 0;
        if (level < room->machine->cache_count && crossing[level] > 0)
            crossing[level + 1] = pm_min(
                crossing[level],
                pm_room_miss_share(room, level, own_bytes * room->sharers[level] + common_bytes));
    }
}

void pm_room_age(const struct pm_room *room, double seconds, double crossing[PM_MAX_LEVELS])
{
    const struct pm_machine *machine = room->machine;
    for (unsigned level = 0; level < machine->cache_count; level++) {
        double half_s = pm_seconds(machine->caches[level].retention, machine->clock_hz);
        if (half_s <= 0)
            continue;
        double age = seconds / half_s, lost = 1 - 1 / (1 + age * age * age);
        crossing[level + 1] = pm_max(crossing[level + 1], lost * crossing[level]);
    }
}

#include "cache/map.h"

#include <stdlib.h>

/* Four neighbouring keys stay together, as programs walk through memory. */
static size_t home_of(const struct pm_map *map, uint64_t key)
{
    uint64_t mixed = (key >> 2) * 0x9e3779b97f4a7c15U;
    return ((mixed >> __builtin_clzll(map->capacity - 1)) ^ (key & 3)) & (map->capacity - 1);
}

static struct pm_map_entry *place_of(const struct pm_map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->entries[at].value != 0 && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

bool pm_map_reserve(struct pm_map *map, size_t count)
{
    if (2 * count <= map->capacity)
        return true;
    struct pm_map larger = { .count = map->count, .capacity = 64 };
    while (larger.capacity < 2 * count)
        larger.capacity *= 2;
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (size_t at = 0; at < map->capacity; at++)
        if (map->entries[at].value != 0)
            *place_of(&larger, map->entries[at].key) = map->entries[at];
    free(map->entries);
    *map = larger;
    return true;
}

uint64_t pm_map_get(const struct pm_map *map, uint64_t key)
{
    return map->count > 0 ? place_of(map, key)->value : 0;
}

uint64_t pm_map_put(struct pm_map *map, uint64_t key, uint64_t value)
{
    struct pm_map_entry *entry = place_of(map, key);
    uint64_t before = entry->value;
    *entry = (struct pm_map_entry){ key, value };
    map->count += before == 0;
    return before;
}

/* Knuth's deletion for linear probing (The Art of Computer Programming, 6.4, algorithm R). */
void pm_map_remove(struct pm_map *map, uint64_t key)
{
    size_t mask = map->capacity - 1, hole = (size_t)(place_of(map, key) - map->entries);
    for (size_t at = (hole + 1) & mask; map->entries[at].value != 0; at = (at + 1) & mask)
        if (((at - home_of(map, map->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    map->entries[hole].value = 0;
    map->count--;
}

void pm_map_free(struct pm_map *map)
{
    free(map->entries);
    *map = (struct pm_map){};
}

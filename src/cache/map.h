/* A hash table from line numbers to numbers other than 0. `{}` is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct pm_map {
    struct pm_map_entry {
        uint64_t key, value; /* a value of 0 marks a free place */
    } *entries;
    size_t count, capacity;
};

/* Makes room for `count` keys; false when memory runs out. */
bool pm_map_reserve(struct pm_map *map, size_t count);

/* 0 if the key is absent. */
uint64_t pm_map_get(const struct pm_map *map, uint64_t key);

/* Returns the value that it replaces, or 0. Room must have been reserved. */
uint64_t pm_map_put(struct pm_map *map, uint64_t key, uint64_t value);

/* The key must be present. */
void pm_map_remove(struct pm_map *map, uint64_t key);

void pm_map_free(struct pm_map *map);

/* Memory to time on. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

/* This computer's page sizes. The huge one is 0 if programs cannot have such pages. */
uint64_t pm_small_page_bytes(void);
uint64_t pm_huge_page_bytes(void);

/* Zeroed, aligned to its pages and not yet touched, so the thread that first writes a page owns
 * it. It is unmapped with `arena`. A `page_bytes` up to the small size gives small pages, and the
 * huge size huge ones. Fails, with nullptr, for any other size and for more than the free memory.
 */
void *pm_buffer_alloc(struct pm_arena *arena, size_t bytes, uint64_t page_bytes,
                      struct pm_error *error);

/* The share, from 0 to 1, of a buffer's touched part that the system did put on huge pages. */
double pm_buffer_huge_share(const void *buffer);

/* Memory that can be had without swapping. */
uint64_t pm_free_memory_bytes(void);

/* Pushes everything out of the caches and TLBs of a pinned team. Takes milliseconds. */
bool pm_caches_chill(unsigned threads, struct pm_error *error);

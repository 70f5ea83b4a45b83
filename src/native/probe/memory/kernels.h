/* Loops that only move whole vectors. `bytes` is a multiple of PM_MOVE_BYTES. */
#pragma once

#include <stddef.h>

constexpr int PM_MOVE_BYTES = 1024;

typedef void pm_move(char *memory, size_t bytes);

typedef size_t pm_patterned_move(const char *memory, size_t bytes, size_t streams_or_run_bytes);

struct pm_moves {
    pm_move *read;
    pm_move *read_thrice; /* loads each vector three times */
    pm_move *write;
    pm_move *update;     /* stores what it has loaded */
    pm_move *mix;        /* loads both halves side by side, and stores the second */
    pm_move *bypass;     /* streaming stores; nullptr if the CPU has none */
    pm_move *bypass_mix; /* loads the first half beside streaming stores to the second */
    /* These return the bytes read. The first reads 1, 4, 8 or more parts side by side. The others
     * read the even runs of `run_bytes` and then the odd, the last with software prefetches a few
     * runs ahead. */
    pm_patterned_move *read_streams, *read_runs, *prefetch_runs;
};

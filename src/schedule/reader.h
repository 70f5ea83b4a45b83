/* Sums ranges of iterations. Costs that come one by one are read ahead into small windows. */
#pragma once

#include "schedule/simulator.h"

struct pm_window {
    uint64_t first, end;
    struct pm_effort *efforts;
};

struct pm_reader {
    struct pm_iterations iterations;
    size_t window_size;
    struct pm_window *windows;
};

/* One window for each place in the loop that is read at a time. Fails when memory runs out. */
bool pm_reader_init(struct pm_reader *reader, struct pm_iterations iterations, unsigned windows,
                    struct pm_arena *arena);

/* Moves a window to `first`, reading no further than `horizon`. */
bool pm_reader_move(const struct pm_reader *reader, struct pm_window *window, uint64_t first,
                    uint64_t horizon, struct pm_error *error);

static inline void pm_effort_add(struct pm_effort *total, struct pm_effort part)
{
    total->load += part.load;
    total->work += part.work;
}

/* The total from `first` up to `end`. This window will not soon be asked for anything past
 * `horizon`, which is at least `end`. */
static inline bool pm_reader_sum(const struct pm_reader *reader, unsigned window_index,
                                 uint64_t first, uint64_t end, uint64_t horizon,
                                 struct pm_effort *total, struct pm_error *error)
{
    if (reader->iterations.sum) {
        *total = reader->iterations.sum(reader->iterations.context, first, end);
        return true;
    }
    struct pm_window *window = &reader->windows[window_index];
    struct pm_effort sum = {};
    while (first < end) {
        bool inside = first >= window->first && first < window->end;
        if (!inside && !pm_reader_move(reader, window, first, horizon, error))
            return false;
        for (uint64_t stop = end < window->end ? end : window->end; first < stop; first++)
            pm_effort_add(&sum, window->efforts[first - window->first]);
    }
    *total = sum;
    return true;
}

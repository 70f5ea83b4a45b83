/* The probe's step for the out-of-order window, by H. Wong's method: two independent chains of
 * cache misses overlap only while the instructions between them fit in the window. */
#include "base/random.h"
#include "native/measure/buffer.h"
#include "native/measure/clock.h"
#include "native/probe/run.h"

#include <math.h>

constexpr int LINE_BYTES = 128;
constexpr int MISSES = 8;
constexpr int GROUP_INSTRUCTIONS = 16;

/* Groups of filler between the chains. */
static const unsigned fillers[] = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  10, 12, 14, 16,
                                    18, 20, 22, 24, 26, 28, 30, 32, 36, 40, 44, 48, 56 };
enum { POINTS = PM_COUNT(fillers) };

struct chase {
    void **cursors; /* the two chains' places, shared by all points */
    unsigned groups;
    bool serial; /* each chain waits for the other, so that they cannot overlap on any core */
};

#define INLINE [[gnu::always_inline]] static inline

INLINE void *miss(void *at)
{
#pragma GCC unroll 8
    for (int i = 0; i < MISSES; i++)
        at = *(void *volatile *)at;
    return at;
}

/* Integer and floating-point instructions, as in numerical code, so that neither kind runs out of
 * registers long before the other. With the loop's own, a group has GROUP_INSTRUCTIONS, and
 * so has the set-up. */
INLINE void fill(unsigned groups)
{
    uint64_t sums[7] = {}, step = 3;
    double totals[7] = {}, small = 0.5;
    PM_OPAQUE(step);
    PM_OPAQUE_REAL(small);
    for (unsigned left = groups; left > 0; left--) {
#pragma GCC unroll 7
        for (int i = 0; i < 7; i++) {
            sums[i] += step;
            PM_OPAQUE(sums[i]);
            totals[i] += small;
            PM_OPAQUE_REAL(totals[i]);
        }
    }
}

static void chase_loop(void *state, uint64_t calls)
{
    const struct chase *chase = state;
    void *first = chase->cursors[0], *second = chase->cursors[1];
    unsigned groups = chase->groups;
    uintptr_t zero = 0;
    PM_OPAQUE(zero);
    if (chase->serial)
        for (uint64_t call = 0; call < calls; call++) {
            first = miss((char *)first + ((uintptr_t)second & zero));
            second = miss((char *)second + ((uintptr_t)first & zero));
        }
    else
        for (uint64_t call = 0; call < calls; call++) {
            first = miss(first);
            fill(groups);
            second = miss(second);
            fill(groups);
        }
    chase->cursors[0] = first;
    chase->cursors[1] = second;
}

/* One random cycle through the lines (Sattolo's shuffle). */
static void link_lines(char *lines, size_t count)
{
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++)
        *(void **)(lines + i * LINE_BYTES) = lines + i * LINE_BYTES;
    for (size_t i = count - 1; i > 0; i--) {
        void **one = (void **)(lines + i * LINE_BYTES);
        void **other = (void **)(lines + pm_random_below(&seed, i) * LINE_BYTES), *kept = *one;
        *one = *other;
        *other = kept;
    }
}

/* Where the time is halfway from overlapped to one chain after the other. The latter is at most
 * twice the former, whatever a disturbance made of it. */
static unsigned find_window(const struct pm_subject *points, double serial_cycles)
{
    double halfway =
        (points[0].timing.cycles + fmin(serial_cycles, 2 * points[0].timing.cycles)) / 2;
    size_t last = POINTS - 1;
    while (last > 0 && points[last].timing.cycles > halfway)
        last--;
    double groups = fillers[last];
    if (last + 1 < POINTS) {
        double below = points[last].timing.cycles, above = points[last + 1].timing.cycles;
        groups += (fillers[last + 1] - groups) * fmax(0, halfway - below) / (above - below);
    }
    return 8 * (unsigned)lround(((groups + 1) * GROUP_INSTRUCTIONS + 1.5 * MISSES) / 8);
}

/* No core that runs in order issues more than three instructions a cycle, so on a wider one a lack
 * of overlap is a disturbance. */
static bool time_points(struct pm_probe *probe, struct pm_subject *subjects, struct pm_error *error)
{
    struct pm_core *core = &probe->machine.core;
    for (int attempt = 0; attempt < 2; attempt++) {
        if (!pm_probe_time(probe, subjects, POINTS + 1, 0.9, 100e-6, error))
            return false;
        double serial_cycles = subjects[POINTS].timing.cycles;
        if (subjects[0].timing.cycles < 0.85 * serial_cycles) {
            core->window = find_window(subjects, serial_cycles);
            pm_probe_cite(probe, "core.window",
                          "measured: instructions between misses that still overlap");
            return true;
        }
    }
    core->in_order = core->issue_width < 3.2;
    if (core->in_order) {
        pm_probe_cite(probe, "core.in_order",
                      "estimate: a narrow core on which misses did not overlap");
        pm_probe_warn(probe, "the core seems to run in order; if it does not, a neighbour "
                             "disturbed it, so probe again");
        return true;
    }
    pm_probe_warn(probe,
                  "the core's window could not be measured; the file assumes %u instructions",
                  core->window);
    return true;
}

static bool measure(struct pm_probe *probe, struct pm_arena *arena, struct pm_error *error)
{
    struct pm_machine *machine = &probe->machine;
    size_t bytes = 4 * machine->caches[machine->cache_count > 1].size_bytes + ((size_t)1 << 20);
    uint64_t page_bytes = pm_huge_page_bytes() <= bytes ? pm_huge_page_bytes() : 0;
    void *cursors[2];
    for (int chain = 0; chain < 2; chain++) {
        cursors[chain] = pm_buffer_alloc(arena, bytes, page_bytes, error);
        if (!cursors[chain])
            return false;
        link_lines(cursors[chain], bytes / LINE_BYTES);
    }
    struct chase chases[POINTS + 1];
    struct pm_subject subjects[POINTS + 1];
    for (size_t i = 0; i <= POINTS; i++) {
        chases[i] = (struct chase){ cursors, i < POINTS ? fillers[i] : 0, i == POINTS };
        subjects[i] = (struct pm_subject){ .loop = chase_loop, .state = &chases[i] };
    }
    return time_points(probe, subjects, error);
}

bool pm_probe_window(struct pm_probe *probe, struct pm_error *error)
{
    struct pm_arena arena = {};
    bool measured = measure(probe, &arena, error);
    pm_arena_free(&arena);
    return measured;
}

#include "native/measure/buffer.h"
#include "native/measure/pin.h"
#include "native/probe/memory/steps.h"

#include <math.h>
#include <string.h>

PM_ISA_TABLE(struct pm_moves, pm_moves);

void pm_probe_cite_level(struct pm_probe *probe, const char *level, const char *figure,
                         const char *source)
{
    const char *name = pm_arena_format(probe->arena, "%s.%s", level, figure);
    if (name)
        pm_probe_cite(probe, name, source);
}

static bool follows_clock(const struct pm_machine *machine, unsigned level)
{
    return level < 2 && level < machine->cache_count;
}

struct pm_quantity pm_level_duration(const struct pm_machine *machine, unsigned level,
                                     double cycles, double seconds)
{
    bool in_cycles = follows_clock(machine, level);
    return (struct pm_quantity){ in_cycles ? pm_probe_round(cycles)
                                           : pm_probe_round(seconds * 1e9) / 1e9,
                                 in_cycles };
}

struct pm_quantity pm_level_rate(const struct pm_machine *machine, unsigned level,
                                 double s_per_byte)
{
    bool in_cycles = follows_clock(machine, level);
    double per = in_cycles ? s_per_byte * pm_turbo_clock_hz(machine, 1) : s_per_byte;
    return (struct pm_quantity){ pm_probe_round(1 / per), in_cycles };
}

/* A power of two that the last caches of a socket hold little of, as far as memory allows. */
static size_t buffer_bytes(const struct pm_probe *probe)
{
    const struct pm_machine *machine = &probe->machine;
    const struct pm_cache *last = &machine->caches[machine->cache_count - 1];
    double instances = last->shared_by ? ceil((double)machine->cores / last->shared_by) : 1;
    double wanted = (double)last->size_bytes * fmax(probe->quick ? 8 : 16, 4 * instances);
    double most = fmin(probe->quick ? 0x1p29 : 0x1p30, (double)pm_free_memory_bytes() / 3);
    size_t bytes = 1 << 26;
    while ((double)bytes < fmax(wanted, 0x1p28) && 2 * (double)bytes <= most)
        bytes *= 2;
    return bytes;
}

/* Each core touches first the part that it will read when all read together. */
bool pm_memory_probe_open(struct pm_memory_probe *run, struct pm_probe *probe,
                          struct pm_error *error)
{
    *run = (struct pm_memory_probe){ .probe = probe,
                                     .machine = &probe->machine,
                                     .moves = pm_moves_table[probe->isa->index],
                                     .cores = probe->machine.cores };
    run->bytes = buffer_bytes(run->probe);
    run->page_bytes = pm_huge_page_bytes();
    if (run->page_bytes == 0 || run->page_bytes > run->bytes / 16)
        run->page_bytes = pm_small_page_bytes();
    run->memory = pm_buffer_alloc(&run->arena, run->bytes, run->page_bytes, error);
    if (!run->memory || !pm_pin_team(run->cores, PM_BALANCED, error))
        return false;
#pragma omp parallel for num_threads(run->cores) schedule(static)
    for (size_t at = 0; at < run->bytes; at += 4096)
        memset(run->memory + at, 0x3f, 4096);
    pm_pin_release();
    if (run->page_bytes > pm_small_page_bytes() && pm_buffer_huge_share(run->memory) < 0.5) {
        pm_probe_warn(run->probe,
                      "the system gave few huge pages, so their TLBs were not measured");
        run->page_bytes = pm_small_page_bytes();
    }
    const struct pm_cache *last = &run->machine->caches[run->machine->cache_count - 1];
    if (run->bytes < 3 * last->size_bytes)
        pm_probe_warn(run->probe, "%s may hold much of the %s on which memory was timed",
                      last->name, pm_show((double)run->bytes, PM_UNIT_BYTES).text);
    return true;
}

bool pm_probe_memory(struct pm_probe *probe, struct pm_error *error)
{
    struct pm_memory_probe run;
    bool done = pm_memory_probe_open(&run, probe, error) && pm_probe_latencies(&run, error) &&
                pm_probe_tlbs(&run, error) && pm_probe_bandwidths(&run, error) &&
                pm_probe_retention(&run, 0.07, error);
    pm_arena_free(&run.arena);
    return done;
}

/* A cache that is no further out than L2 is the core's own, and does not change. */
bool pm_probe_memory_again(struct pm_probe *probe, struct pm_error *error)
{
    if (probe->machine.cache_count < 3)
        return true;
    struct pm_memory_probe run;
    bool done = pm_memory_probe_open(&run, probe, error) &&
                pm_probe_bandwidths_again(&run, error) && pm_probe_retention(&run, 0.2, error);
    pm_arena_free(&run.arena);
    return done;
}

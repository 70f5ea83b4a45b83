/* What the cores of a socket get together from the levels that they share, and from each other. */
#include "native/measure/clock.h"
#include "native/measure/computer.h"
#include "native/probe/memory/rates.h"
#include "native/probe/memory/trials.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

struct exchange {
    const struct pm_moves *moves;
    char *memory;
    size_t bytes; /* of each core */
    unsigned cores;
};

/* Only the reading is timed, with one barrier. */
static bool exchange(void *state, uint64_t calls, double *seconds, struct pm_error *error)
{
    (void)error;
    const struct exchange *trial = state;
    double sum_s = 0;
#pragma omp parallel num_threads(trial->cores)
    for (uint64_t call = 0; call < calls; call++) {
#pragma omp for schedule(static, 1)
        for (unsigned core = 0; core < trial->cores; core++)
            trial->moves->write(trial->memory + core * trial->bytes, trial->bytes);
        double start_s = pm_now_s();
#pragma omp for schedule(static, 1)
        for (unsigned core = 0; core < trial->cores; core++)
            trial->moves->read(trial->memory + (core + 1) % trial->cores * trial->bytes,
                               trial->bytes);
#pragma omp masked
        sum_s += pm_now_s() - start_s;
    }
    *seconds = sum_s;
    return true;
}

static bool time_exchange(struct pm_memory_probe *run, struct pm_error *error)
{
    struct pm_machine *machine = run->machine;
    if (run->cores < 2)
        return true;
    size_t bytes = machine->caches[machine->cache_count > 1].size_bytes / 2;
    if (bytes > run->bytes / run->cores)
        bytes = run->bytes / run->cores;
    struct exchange trial = { run->moves, run->memory, bytes / PM_MOVE_BYTES * PM_MOVE_BYTES,
                              run->cores };
    struct pm_subject subject = { .run = exchange, .state = &trial, .threads = run->cores };
    if (!pm_probe_time(run->probe, &subject, 1, 0.06, 0, error))
        return false;
    machine->interconnect.bandwidth.number =
        pm_probe_round((double)trial.bytes * run->cores / subject.timing.seconds);
    pm_probe_cite(run->probe, "interconnect.bandwidth",
                  "measured: each core reading what another has written");
    return true;
}

static bool is_guest(void)
{
#if defined(__x86_64__)
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx >> 31;
#else
    return true; /* no register tells a program */
#endif
}

static bool time_rates(struct pm_memory_probe *run, struct pm_error *error)
{
    const struct pm_moves *moves = run->moves;
    double all = (double)run->bytes;
    struct pm_team_rates rates = { .bytes = all,
                                   .page_bytes = (double)run->page_bytes,
                                   .is_guest = is_guest() };
    struct pm_trials list = { .run = run };
    for (unsigned level = 1; run->cores > 1 && level < run->machine->cache_count; level++)
        if (run->machine->caches[level].shared_by != 1)
            pm_trials_add(&list, moves->read, run->cores * pm_team_rates_bytes(run->machine, level),
                          run->cores, &rates.caches[level]);
    pm_trials_add(&list, moves->read, all, 1, &rates.one_read);
    pm_trials_add(&list, moves->read, all, run->cores, &rates.reads);
    pm_trials_add(&list, moves->bypass ? moves->bypass : moves->write, all, run->cores,
                  &rates.writes);
    pm_trials_add(&list, moves->mix, all, run->cores, &rates.mix);
    pm_trials_add_pattern(&list, moves->read_streams, 4, 1, &rates.one_streams);
    pm_trials_add_pattern(&list, moves->read_streams, 4, run->cores, &rates.streams);
    if (!pm_trials_time(&list, 0.8, error))
        return false;
    pm_team_rates_record(&rates, run->machine);
    return true;
}

bool pm_probe_sharing(struct pm_probe *probe, struct pm_error *error)
{
    const struct pm_computer *computer = pm_computer_get(error);
    if (!computer)
        return false;
    unsigned level = probe->machine.cache_count - 1;
    unsigned told = computer->machine.caches[level].shared_by;
    struct pm_cache *last = &probe->machine.caches[level];
    last->shared_by = told;
    struct pm_memory_probe run;
    bool done = pm_memory_probe_open(&run, probe, error) && time_rates(&run, error) &&
                time_exchange(&run, error);
    pm_arena_free(&run.arena);
    pm_probe_cite_level(probe, last->name, "shared_by",
                        last->shared_by == told
                            ? "the operating system, through hwloc"
                            : "measured: the cores are too far apart to share it");
    return done;
}

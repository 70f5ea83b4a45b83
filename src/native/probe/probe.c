#include "native/probe/run.h"

#include "machine/file.h"
#include "native/measure/clock.h"
#include "native/measure/computer.h"

#include "native/measure/visits.h"
#include "native/probe/peak.h"

#include <limits.h>
#include <math.h>
#include <unistd.h>

/* Above this noise the figures are not worth keeping. */
static const double most_noise = 0.1;

/* All that depends on where the cores lie comes last and takes little time, so that it describes
 * one placement and can be made again. */
enum { TEAM = 6, STEPS = 9, AGAIN = STEPS };

static const struct step {
    const char *doing;
    bool (*run)(struct pm_probe *probe, struct pm_error *error);
    double seconds, quick_seconds;
} steps[] = {
    { "probing the core", pm_probe_core, 2.5, 0.5 },
    { "probing the window", pm_probe_window, 1.5, 0.35 },
    { "probing the branch predictor", pm_probe_branch_memory, 1.2, 0.3 },
    { "probing dividers", pm_probe_divider, 1.5, 0.25 },
    { "probing caches and memory", pm_probe_memory, 25, 3.7 },
    { "probing the core again", pm_probe_core, 2, 0.4 },
    [TEAM] = { "probing threads", pm_probe_threads, 1.2, 0.4 },
    { "probing schedules", pm_probe_dispatch, 0.7, 0.3 },
    { "probing what the cores share", pm_probe_sharing, 1.8, 0.5 },
    [AGAIN] = { "probing the last cache and memory", pm_probe_memory_again, 3, 1 },
};

/* Arm systems often leave these out, and then give the line size in a register. */
static void complete_geometry(struct pm_probe *probe, const struct pm_layout *layout)
{
    for (unsigned level = 0; level < probe->machine.cache_count; level++) {
        struct pm_cache *cache = &probe->machine.caches[level];
        if (!layout->line_unknown[level] && !layout->ways_unknown[level])
            continue;
        long line_bytes = sysconf(_SC_LEVEL1_DCACHE_LINESIZE);
        if (layout->line_unknown[level])
            cache->line_bytes = line_bytes > 0 ? (uint64_t)line_bytes : 64;
        pm_probe_warn(probe,
                      "the system does not give the ways or line size of %s; the file assumes %s "
                      "and lines of %s, so correct it from the CPU's manual",
                      cache->name, layout->ways_unknown[level] ? "no conflicts" : "its ways",
                      pm_show((double)cache->line_bytes, PM_UNIT_BYTES).text);
    }
}

static bool describe(struct pm_probe *probe, struct pm_error *error)
{
    const struct pm_computer *computer = pm_computer_get(error);
    if (!computer)
        return false;
    struct pm_machine *machine = &probe->machine;
    *machine = computer->machine;
    if (machine->cache_count == 0)
        return pm_fail(error, PM_NOWHERE,
                       "the system does not describe this CPU's caches; write a machine file by "
                       "hand, starting from a similar one that `perfmodel list` shows");
    machine->name = "host";
    machine->isa = probe->isa->name;
    machine->origin = PM_PROBED;
    pm_probe_cite(probe, "", "the operating system, through hwloc");
    complete_geometry(probe, &computer->layout);
    if (computer->layout.unlike_cores > 0)
        pm_probe_warn(probe,
                      "%u slower cores are left out; to describe those, choose them with taskset",
                      computer->layout.unlike_cores);
    return true;
}

static bool run_step(struct pm_probe *probe, const struct step *step, struct pm_error *error)
{
    probe->step_seconds = probe->quick ? step->quick_seconds : step->seconds;
    probe->run->doing = step->doing;
    probe->run->step_start_s = pm_now_s();
    return step->run(probe, error);
}

static bool run_steps(struct pm_probe *probe, size_t first, size_t end, struct pm_error *error)
{
    struct pm_probe_run *run = probe->run;
    double left_seconds = 0;
    for (size_t i = first; i < end; i++)
        left_seconds += steps[i].seconds;
    for (size_t i = first; i < end; i++) {
        run->first_share = run->last_share;
        run->last_share += (1 - run->last_share) * steps[i].seconds / left_seconds;
        left_seconds -= steps[i].seconds;
        if (!run_step(probe, &steps[i], error))
            return false;
    }
    return true;
}

/* Cores that have moved tend to stay, so the team's steps are then made again. */
static bool follow_cores(struct pm_probe *probe, struct pm_error *error)
{
    struct pm_probe_run *run = probe->run;
    for (int tries = probe->quick ? 1 : 2; run->moved && tries > 0; tries--) {
        run->moved = false;
        run->hop_seconds = run->patience_s = 0;
        if (!run_steps(probe, TEAM, STEPS, error))
            return false;
    }
    if (run->moved)
        pm_probe_warn(probe,
                      "the cores kept moving or shared their units, as a hypervisor can make them, "
                      "so the figures of several threads may be off; `perfmodel probe --update` "
                      "times them again");
    return true;
}

static bool check_noise(struct pm_probe *probe, struct pm_error *error)
{
    struct pm_probe_run *run = probe->run;
    probe->noise = pm_quantile(run->noises, run->timing_count, 0.5);
    if (probe->noise > most_noise)
        return pm_fail_as(error, PM_TOO_NOISY, PM_NOWHERE,
                          "this computer is too noisy to probe: timings repeat only to %.0f%%; try "
                          "again when it is idle",
                          100 * probe->noise);
    return true;
}

/* The user's peak stands in for the rates of units that the loops cannot drive. */
static void settle_peak(struct pm_probe *probe)
{
    struct pm_machine *machine = &probe->machine;
    struct pm_vector *vector = &machine->vector;
    unsigned bits = pm_undriven_vector_bits();
    if (probe->peak_flops_per_s > 0) {
        if (bits != 0 && bits != UINT_MAX)
            vector->bits = bits;
        double per_pipe = 2 * pm_turbo_clock_hz(machine, 1) * pm_vector_lanes(machine, 8);
        vector->fma_pipes = pm_probe_round(probe->peak_flops_per_s / per_pipe);
        vector->pipes = vector->add_pipes = vector->multiply_pipes = vector->fma_pipes;
        machine->core.issue_width = fmax(machine->core.issue_width, vector->pipes);
        pm_probe_cite(probe, "vector", "rates from the peak given with --peak; latencies measured");
    } else if (bits != 0) {
        pm_probe_warn(probe,
                      "this CPU %s vectors wider than the %u bits that the probe can drive, so the "
                      "ceilings hold only for such code; give one core's peak in double precision "
                      "with `perfmodel probe --peak 70GFLOP/s -o FILE.xml`",
                      bits == UINT_MAX ? "may have" : "has", vector->bits);
    }
}

/* A figure that the file format does not allow would make the whole file useless. */
static bool keep_in_range(void *context, const char *name, struct pm_figure figure)
{
    struct pm_probe *probe = context;
    const struct pm_field *field = figure.field;
    struct pm_value value = pm_figure_get(&probe->machine, figure);
    struct pm_error error;
    if ((field->zero && value.number == 0) || pm_field_check(field, value, PM_NOWHERE, &error))
        return true;
    pm_probe_warn(probe,
                  "%s was measured as %g, which cannot be; the file has the nearest value that can",
                  name, value.number);
    value.number = fmin(field->most, fmax(field->least, value.number));
    pm_figure_set(&probe->machine, figure, value);
    return true;
}

static bool finish(struct pm_probe *probe, bool done, struct pm_error *error)
{
    done = done && follow_cores(probe, error) && check_noise(probe, error);
    if (done)
        pm_figures_visit(&probe->machine, keep_in_range, probe);
    bool failed = probe->run->failed;
    probe->run = nullptr;
    return done && (!failed || pm_fail_memory(error)) &&
           pm_node_check(&(struct pm_node){ .host = probe->machine }, error);
}

bool pm_probe_run(struct pm_probe *probe, struct pm_error *error)
{
    struct pm_probe_run run = { .all_cores_share = 1, .patience_s = probe->quick ? 1 : 6 };
    probe->run = &run;
    bool done = describe(probe, error) && run_steps(probe, 0, STEPS, error);
    if (done)
        settle_peak(probe);
    return finish(probe, done, error);
}

bool pm_probe_update(struct pm_probe *probe, struct pm_error *error)
{
    struct pm_probe_run run = { .all_cores_share = 1,
                                .patience_s = 1,
                                .last_share = 0.45,
                                .adds_per_cycle = probe->machine.core.integer_pipes };
    probe->run = &run;
    bool done = run_step(probe, &steps[AGAIN], error) && run_steps(probe, TEAM, STEPS, error);
    if (done)
        pm_probe_settle_clock(probe);
    return finish(probe, done, error);
}

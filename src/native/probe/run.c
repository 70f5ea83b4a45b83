/* What the probe does for its steps: timing, citing and warning. */
#include "native/probe/run.h"

#include "native/measure/clock.h"
#include "native/measure/visits.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double pm_probe_round(double figure)
{
    char text[32];
    snprintf(text, sizeof text, "%.3g", figure);
    return strtod(text, nullptr);
}

void pm_probe_cite(struct pm_probe *probe, const char *figure, const char *source)
{
    if (!pm_machine_cite(&probe->machine, figure, source, PM_NOWHERE, probe->arena))
        probe->run->failed = true;
}

void pm_probe_warn(struct pm_probe *probe, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < probe->warning_count; i++)
        if (strcmp(probe->warnings[i], text) == 0) /* from a step that was made again */
            return;
    const char *kept = pm_arena_format(probe->arena, "%s", text);
    if (!kept)
        probe->run->failed = true;
    else if (probe->warning_count < PM_MAX_PROBE_WARNINGS)
        probe->warnings[probe->warning_count++] = kept;
}

double pm_probe_cycles(const struct pm_probe *probe, const struct pm_subject *subject)
{
    (void)probe;
    return subject->timing.cycles;
}

static void record(struct pm_probe_run *run, const struct pm_rounds *rounds,
                   const struct pm_subject *subjects, size_t count)
{
    if (run->timing_count == PM_MAX_TIMINGS)
        return;
    double noises[PM_MAX_TIMINGS];
    size_t taken = 0;
    for (; taken < count && taken < PM_COUNT(noises); taken++)
        noises[taken] = subjects[taken].timing.noise;
    run->clocks_hz[run->timing_count] = rounds->clock_hz;
    run->noises[run->timing_count++] = pm_quantile(noises, taken, 0.5);
}

static double share_done(const struct pm_probe *probe, double ahead)
{
    const struct pm_probe_run *run = probe->run;
    double of_step = (pm_now_s() - run->step_start_s) / probe->step_seconds + ahead;
    return run->first_share + fmin(1, of_step) * (run->last_share - run->first_share);
}

static bool any_moved(const struct pm_subject *subjects, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (subjects[i].timing.moved)
            return true;
    return false;
}

bool pm_probe_time(struct pm_probe *probe, struct pm_subject *subjects, size_t count, double share,
                   double sample_seconds, struct pm_error *error)
{
    struct pm_probe_run *run = probe->run;
    struct pm_rounds rounds = { .seconds = share * probe->step_seconds,
                                .sample_seconds = sample_seconds,
                                .hop_seconds = run->hop_seconds,
                                .adds_per_cycle = run->adds_per_cycle,
                                .progress = probe->progress,
                                .doing = run->doing,
                                .first_share = share_done(probe, 0),
                                .last_share = share_done(probe, share) };
    for (bool again = count > 0; again;) {
        double start_s = pm_now_s();
        if (!pm_rounds_run(&rounds, subjects, count, error))
            return false;
        double spent_s = pm_now_s() - start_s;
        again = rounds.busy && spent_s < run->patience_s;
        run->patience_s -= again ? spent_s : 0;
    }
    if (rounds.busy)
        return pm_fail_as(
            error, PM_TOO_NOISY, PM_NOWHERE,
            "this computer is too noisy to probe: other programs take %.0f%% of a CPU's "
            "time; try again when it is idle, or choose idle CPUs with taskset",
            100 * rounds.stolen);
    run->moved = run->moved || any_moved(subjects, count);
    if (count > 0)
        record(run, &rounds, subjects, count);
    return true;
}

/* As reading "4.07GHz" gives it, so that the file spells it so. */
static double round_hz(double clock_hz)
{
    return pm_probe_round(clock_hz / 1e9) * 1e9;
}

/* The clock moves with the load on the whole chip. Timings take their quiet end, so this is the
 * usual one of those. */
void pm_probe_settle_clock(struct pm_probe *probe)
{
    struct pm_probe_run *run = probe->run;
    struct pm_machine *machine = &probe->machine;
    double one_core_hz = round_hz(pm_quantile(run->clocks_hz, run->timing_count, 0.5));
    machine->clock_hz = one_core_hz;
    machine->turbo = (struct pm_turbo){};
    if (run->all_cores_share < 0.97) {
        machine->clock_hz = round_hz(one_core_hz * run->all_cores_share);
        machine->turbo = (struct pm_turbo){ one_core_hz, machine->clock_hz };
        pm_probe_cite(probe, "turbo", "measured: the chain on one core and on all");
    }
}

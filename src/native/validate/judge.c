#include "native/validate/judge.h"

#include "native/validate/document.h"
#include "report/json.h"

#include <math.h>

/* The clock of a shared chip follows its load, and has been seen to wander by 16% within an hour.
 * The flops of a cycle can only fall, when a neighbour takes the core's other thread. */
static const double most_clock_wander = 0.25, most_cycle_wander = 0.05, notable_drift = 0.05;

/* What ran over what the machine file says, less 1. */
struct drift {
    double clock, cycle, peak;
};

static struct drift drift_of(const struct pm_trial *trial, const struct pm_timing *timing,
                             const struct pm_conditions *conditions)
{
    const struct pm_subject *subject = &trial->job.subject;
    struct pm_team team;
    struct pm_error error;
    if (conditions->flops_per_cycle == 0 ||
        !pm_team_form(&trial->scenario.node.host, subject->threads, subject->affinity,
                      PM_FIRST_TOUCH, &team, &error))
        return (struct drift){ NAN, NAN, NAN };
    double clock = timing->clock_hz / team.clock_hz;
    double cycle = conditions->flops_per_cycle * team.cores * team.clock_hz /
                   pm_team_peak_flops_per_s(&team, sizeof(double));
    return (struct drift){ clock - 1, cycle - 1, clock * cycle - 1 };
}

/* A drift that no shared computer explains shows a wrong file, and excuses nothing. Nor does a
 * large one that the user made by changing the machine's figures. A neighbour that slowed the
 * peak's loop does not undo a faster clock beside the case. */
static double drift_noise(struct drift drift, bool what_if)
{
    double size = fmax(fabs(drift.peak), drift.clock);
    if (what_if)
        return size <= notable_drift ? size : 0;
    return drift.clock <= most_clock_wander && drift.cycle <= most_cycle_wander ? size : 0;
}

/* A job that runs only a part of the workload follows the whole. */
static bool reclock(struct pm_trial *trial, double clock_hz, struct pm_error *error)
{
    const char *clock = pm_arena_format(&trial->arena, "%.0fMHz", clock_hz / 1e6);
    double seconds = trial->prediction.seconds, ceiling_seconds = trial->prediction.ceiling_seconds;
    if (!clock)
        return pm_fail_memory(error);
    if (!pm_scenario_set(&trial->scenario, "machine.clock", clock, PM_NOWHERE, &trial->arena,
                         error) ||
        !pm_scenario_predict(&trial->scenario, &trial->arena, &trial->prediction, error))
        return false;
    trial->job.predicted_seconds *= trial->prediction.seconds / seconds;
    trial->job.ceiling_seconds *=
        ceiling_seconds > 0 ? trial->prediction.ceiling_seconds / ceiling_seconds : 1;
    return true;
}

static void explain(json_t *document, const struct pm_outcome *outcome, struct drift drift,
                    const struct pm_conditions *conditions)
{
    if (outcome->busy) {
        pm_document_note(
            document,
            "Other programs were using the CPUs, so these times say nothing of the model.");
        return;
    }
    if (outcome->moved)
        pm_document_note(
            document,
            "The cores are not as far apart as when they were probed, as when a hypervisor "
            "has moved them, so times on several threads may be off. `perfmodel probe --update` "
            "measures them again.");
    if (outcome->crowded)
        pm_document_note(
            document, "In some cases a neighbour ran on a core's other hardware thread in every "
                      "round, which can double a time. A longer --time waits longer for it to go.");
    if (fabs(drift.clock) > notable_drift)
        pm_document_note(
            document,
            "The clock ran at about %.1f GHz, which is not the machine file's. --reclock "
            "predicts at the clock that runs.",
            conditions->rounds.clock_hz / 1e9);
    if (fabs(drift.cycle) > notable_drift)
        pm_document_note(document, "%s",
                         drift.cycle > 0
                             ? "A core does more flops in a cycle than the machine file says; "
                               "probe this computer again."
                             : "A core does fewer flops in a cycle than the machine file says: a "
                               "neighbour shares it, or the file is of another CPU.");
}

static void describe_run(json_t *entry, const struct pm_trial *trial,
                         const struct pm_timing *timing, struct drift drift)
{
    json_object_set_new(entry, "clock_hz", pm_json_number(round(timing->clock_hz)));
    json_object_set_new(entry, "cores_moved", json_boolean(timing->moved));
    json_object_set_new(entry, "cores_crowded", json_boolean(timing->crowded));
    json_object_set_new(entry, "peak_drift", pm_json_number(drift.peak));
    json_object_set_new(entry, "halves_seconds",
                        json_pack("[ff]", timing->halves[0], timing->halves[1]));
    if (trial->profile_seconds > 0)
        pm_document_profile(entry, &trial->prediction, &trial->profile);
}

static json_t *add_case(json_t *document, const struct pm_trial *trial, struct pm_outcome *outcome,
                        const struct pm_validation *validation)
{
    outcome->predicted_seconds = trial->job.predicted_seconds;
    outcome->ceiling_seconds = trial->job.ceiling_seconds;
    json_t *entry = pm_document_add(document, &trial->scenario, &trial->prediction, outcome,
                                    trial->job.flops, validation);
    json_object_set_new(entry, "ran", pm_json_text(trial->job.ran));
    return entry;
}

bool pm_judge_trial(json_t *document, struct pm_trial *trial, const struct pm_timing *timing,
                    const struct pm_conditions *conditions, const struct pm_validation *validation,
                    struct pm_error *error)
{
    if (trial->wrong) {
        json_t *entry =
            add_case(document, trial, &(struct pm_outcome){ .wrong = true }, validation);
        return json_object_set_new(entry, "message", pm_json_text(trial->failure.message)) == 0 ||
               pm_fail_memory(error);
    }
    bool what_if = pm_node_is_changed(&trial->scenario.node);
    if (validation->reclock && !reclock(trial, timing->clock_hz, error))
        return false;
    struct drift drift = drift_of(trial, timing, conditions);
    struct pm_outcome outcome = { .measured_seconds = timing->seconds,
                                  .noise = timing->noise + drift_noise(drift, what_if),
                                  .busy = conditions->rounds.busy,
                                  .moved = timing->moved && !what_if,
                                  .crowded = timing->crowded };
    if (outcome.busy)
        outcome.noise = fmax(outcome.noise, conditions->rounds.stolen);
    json_t *entry = add_case(document, trial, &outcome, validation);
    if (!entry)
        return pm_fail_memory(error);
    describe_run(entry, trial, timing, drift);
    explain(document, &outcome, drift, conditions);
    return true;
}

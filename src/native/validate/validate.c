/* Timing cases on this computer, a batch of open jobs at a time. */
#include "native/validate/validate.h"

#include "native/library/recognise.h"
#include "native/measure/buffer.h"
#include "native/measure/computer.h"
#include "native/probe/peak.h"
#include "native/validate/document.h"
#include "native/validate/judge.h"
#include "native/validate/likeness.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH_CASES = 48 };
static const double batch_bytes = 0x1p31;

struct campaign {
    const struct pm_scenario *scenarios; /* one for each case, or the one that `grid` moves */
    const struct pm_grid *grid;
    size_t count;
    struct pm_validation validation;
    const struct pm_isa *peak_isa; /* the machine's; nullptr if the peak cannot be compared */
    json_t *document;
};

struct batch {
    size_t first, count, subject_count;
    struct pm_trial trials[BATCH_CASES];
    size_t first_subjects[BATCH_CASES];
    struct pm_subject subjects[2 * BATCH_CASES + 1];
    struct pm_conditions conditions;
};

static bool take_case(const struct campaign *campaign, size_t index, struct pm_arena *arena,
                      struct pm_scenario *scenario, struct pm_error *error)
{
    *scenario = campaign->scenarios[campaign->grid ? 0 : index];
    if (!campaign->grid)
        return true;
    if (!pm_grid_apply(campaign->grid, index, scenario, arena, error))
        return false;
    if (campaign->validation.run.library)
        pm_library_recognise(campaign->validation.run.library, scenario);
    return true;
}

/* So that a bad last case does not waste the time spent on the others. */
static bool check_cases(const struct campaign *campaign, struct pm_error *error)
{
    bool good = true;
    for (size_t i = 1; good && i < campaign->count; i++) {
        struct pm_arena arena = {};
        struct pm_scenario scenario;
        struct pm_prediction prediction;
        good = take_case(campaign, i, &arena, &scenario, error) &&
               pm_scenario_predict(&scenario, nullptr, &prediction, error);
        pm_arena_free(&arena);
    }
    return good;
}

static bool open_batch(const struct campaign *campaign, struct batch *batch, struct pm_error *error)
{
    double room_bytes = fmin(batch_bytes, (double)pm_free_memory_bytes() / 4);
    while (batch->first + batch->count < campaign->count && batch->count < BATCH_CASES &&
           room_bytes > 0) {
        size_t index = batch->first + batch->count;
        pm_progress_report(campaign->validation.progress, "checking results",
                           (double)batch->first / (double)campaign->count);
        batch->first_subjects[batch->count] = batch->subject_count;
        struct pm_trial *trial = &batch->trials[batch->count++];
        if (!take_case(campaign, index, &trial->arena, &trial->scenario, error) ||
            !pm_trial_open(trial, &campaign->validation.run, error))
            return false;
        batch->subject_count += pm_trial_subjects(trial, &batch->subjects[batch->subject_count]);
        room_bytes -= trial->job.bytes;
    }
    return true;
}

static bool time_batch(const struct campaign *campaign, struct batch *batch, struct pm_error *error)
{
    if (batch->subject_count == 0)
        return true;
    struct pm_subject *peak = &batch->subjects[batch->subject_count];
    const struct pm_machine *machine = &campaign->scenarios->node.host;
    bool probed = machine->origin == PM_PROBED;
    struct pm_peak_loop loop = {};
    if (campaign->peak_isa) {
        loop = pm_peak_loop_of(campaign->peak_isa);
        *peak = (struct pm_subject){ .loop = loop.loop, .brief = true };
    }
    batch->conditions.rounds = (struct pm_rounds){
        .seconds = campaign->validation.case_seconds * (double)batch->count,
        .least_rounds = campaign->validation.case_seconds < 0.1 ? 3 : 5,
        .hop_seconds = probed ? pm_seconds(machine->interconnect.latency, machine->clock_hz) : 0,
        .adds_per_cycle = probed && !pm_node_is_changed(&campaign->scenarios->node)
                              ? machine->core.integer_pipes
                              : 0,
        .progress = campaign->validation.progress,
        .first_share = (double)batch->first / (double)campaign->count,
        .last_share = (double)(batch->first + batch->count) / (double)campaign->count,
    };
    if (!pm_rounds_run(&batch->conditions.rounds, batch->subjects,
                       batch->subject_count + (loop.loop != nullptr), error))
        return false;
    batch->conditions.flops_per_cycle = loop.loop ? loop.flops / peak->timing.cycles : 0;
    return true;
}

static bool run_batch(const struct campaign *campaign, size_t *done, struct pm_error *error)
{
    struct batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return pm_fail_memory(error);
    batch->first = *done;
    bool good = open_batch(campaign, batch, error) && time_batch(campaign, batch, error);
    for (size_t i = 0; good && i < batch->count; i++)
        good = pm_judge_trial(campaign->document, &batch->trials[i],
                              &batch->subjects[batch->first_subjects[i]].timing, &batch->conditions,
                              &campaign->validation, error);
    for (size_t i = batch->count; i > 0; i--)
        pm_arena_free(&batch->trials[i - 1].arena);
    *done += batch->count;
    free(batch);
    return good;
}

/* Kernels use the machine's instruction set, unless $PERFMODEL_ISA names one. */
static bool prepare(struct campaign *campaign, struct pm_error *error)
{
    const struct pm_computer *computer = pm_computer_get(error);
    const struct pm_machine *machine = &campaign->scenarios->node.host;
    if (!computer || !pm_likeness_check(machine, &computer->machine, error))
        return false;
    const struct pm_isa *stated = pm_likeness_isa(machine), **isa = &campaign->validation.run.isa;
    const char *forced = getenv("PERFMODEL_ISA");
    if (!*isa &&
        !pm_isa_choose(stated && !(forced && *forced) ? stated->name : nullptr, isa, error))
        return false;
    if (stated && stated != *isa)
        pm_document_note(campaign->document,
                         "The kernels use %s, but the machine file describes %s.", (*isa)->name,
                         stated->name);
    campaign->peak_isa = stated && stated->vector_bits == machine->vector.bits ? stated : nullptr;
    if (campaign->validation.case_seconds <= 0)
        campaign->validation.case_seconds = fmax(0.1, fmin(1.5, 12 / (double)campaign->count));
    return check_cases(campaign, error);
}

static bool run_campaign(struct campaign *campaign, json_t **document, struct pm_error *error)
{
    if (campaign->count == 0 || campaign->count > PM_MAX_CASES)
        return pm_fail(error, PM_NOWHERE, "there are %zu cases; give from 1 to %d", campaign->count,
                       PM_MAX_CASES);
    campaign->document = pm_document_begin(campaign->scenarios, &campaign->validation);
    if (!campaign->document)
        return pm_fail_memory(error);
    for (unsigned axis = 0; campaign->grid && axis < campaign->grid->axis_count; axis++)
        for (unsigned i = 0; i < campaign->grid->axes[axis].knob_count; i++)
            pm_document_vary(campaign->document, campaign->grid->axes[axis].names[i]);
    bool good = prepare(campaign, error);
    for (size_t done = 0; good && done < campaign->count;)
        good = run_batch(campaign, &done, error);
    return pm_document_end(campaign->document, good, document, error);
}

bool pm_validate_list(const struct pm_scenario *scenarios, size_t count,
                      const struct pm_validation *validation, json_t **document,
                      struct pm_error *error)
{
    struct campaign campaign = { .scenarios = scenarios,
                                 .count = count,
                                 .validation = *validation };
    return run_campaign(&campaign, document, error);
}

bool pm_validate_grid(const struct pm_scenario *scenario, const struct pm_grid *grid,
                      const struct pm_validation *validation, json_t **document,
                      struct pm_error *error)
{
    struct campaign campaign = { .scenarios = scenario,
                                 .grid = grid,
                                 .count = grid ? grid->count : 1,
                                 .validation = *validation };
    return run_campaign(&campaign, document, error);
}

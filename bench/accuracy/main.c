/* The accuracy suite for one machine file of this computer: draws cases, predicts, then measures.
 * `make accuracy` runs it for each instruction set; see docs/accuracy.md. */
#include "results.h"
#include "roofline.h"

#include "base/output.h"
#include "native/measure/buffer.h"
#include "native/measure/clock.h"
#include "native/validate/validate.h"
#include "report/json.h"

#include <argp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct suite {
    struct follower machine;
    const char *only, *csv;
    uint64_t seed;
    double scale, case_seconds, most_case_seconds, deadline_s;
    bool moved;           /* the cores had, in the latest cases */
    double spare_seconds; /* for timing again the cases under which the cores moved */
    unsigned worst_count, threads;
    const char *openblas; /* the settings that describe its kernels */
    struct results results;
};

struct cases {
    struct pm_arena arena;
    unsigned count;
    struct line *lines;
    struct pm_scenario *scenarios;
};

static bool draw_case(const struct suite *suite, const struct group *group, struct cases *cases,
                      unsigned index, uint64_t *seed, struct pm_error *error)
{
    struct pm_prediction prediction = { .seconds = INFINITY };
    struct line *line = &cases->lines[index];
    for (int tries = 0; prediction.seconds > group->longest_seconds && tries < 100; tries++) {
        *line = group_draw(group, index, suite->threads, seed);
        char *huge = strstr(line->text, "pages=2MiB");
        if (huge && pm_huge_page_bytes() != 2 << 20)
            memset(huge, ' ', strlen("pages=2MiB"));
        if (group->family == OPENBLAS)
            line_add(line, "%s", suite->openblas);
        struct pm_error cause;
        if (!line_load(line, &suite->machine, &cases->arena, &cases->scenarios[index], &cause) ||
            !pm_scenario_predict(&cases->scenarios[index], nullptr, &prediction, &cause))
            return pm_fail(error, PM_NOWHERE, "%s: %s", line->text, cause.message);
    }
    return true;
}

static unsigned case_count(const struct suite *suite, const struct group *group)
{
    return (unsigned)ceil(group->cases * suite->scale);
}

/* Each group has a seed of its own, so that it has the same cases when it is run alone. */
static bool draw_cases(const struct suite *suite, const struct group *group, struct cases *cases,
                       struct pm_error *error)
{
    uint64_t seed = suite->seed * 100 + (uint64_t)(group - groups);
    cases->count = case_count(suite, group);
    cases->lines = pm_arena_alloc(&cases->arena, cases->count, sizeof *cases->lines);
    cases->scenarios = pm_arena_alloc(&cases->arena, cases->count, sizeof *cases->scenarios);
    bool drawn = (cases->lines && cases->scenarios) || pm_fail_memory(error);
    for (unsigned i = 0; drawn && i < cases->count; i++)
        drawn = draw_case(suite, group, cases, i, &seed, error);
    return drawn;
}

static bool measure(const struct suite *suite, const struct cases *cases, const char *library,
                    double case_seconds, json_t **document, struct pm_error *error)
{
    struct pm_validation validation = { .run = { .isa = suite->machine.isa, .library = library },
                                        .case_seconds = case_seconds };
    return pm_validate_list(cases->scenarios, cases->count, &validation, document, error);
}

static const json_t *case_of(const json_t *document, size_t index)
{
    return json_array_get(json_object_get(document, "cases"), index);
}

/* How near the ceiling the best of OpenBLAS, BLIS and the native GEMM comes on OpenBLAS's shapes.
 */
static bool measure_tightness(struct suite *suite, struct cases *cases, const json_t *openblas,
                              struct pm_error *error)
{
    double *best = pm_arena_alloc(&suite->results.arena, cases->count, sizeof *best);
    bool done = best || pm_fail_memory(error);
    for (unsigned i = 0; done && i < cases->count; i++) {
        best[i] = pm_json_get_number(case_of(openblas, i), "efficiency");
        *strstr(cases->lines[i].text, suite->openblas) = '\0';
        done = line_load(&cases->lines[i], &suite->machine, &cases->arena, &cases->scenarios[i],
                         error);
    }
    static const char *const others[] = { nullptr, "blis" };
    for (size_t other = 0; done && other < PM_COUNT(others); other++) {
        json_t *document = nullptr;
        done = measure(suite, cases, others[other], suite->case_seconds / 4, &document, error);
        for (unsigned i = 0; done && i < cases->count; i++)
            best[i] = fmax(best[i], pm_json_get_number(case_of(document, i), "efficiency"));
        json_decref(document);
    }
    suite->results.best_efficiencies = best;
    suite->results.shape_count = done ? cases->count : 0;
    return done;
}

static double seconds_on(struct pm_scenario scenario, struct pm_node node)
{
    struct pm_prediction prediction;
    struct pm_error error;
    scenario.node = node;
    return node.host.clock_hz > 0 && pm_scenario_predict(&scenario, nullptr, &prediction, &error)
               ? prediction.seconds
               : NAN;
}

/* Other predictions tell the model's share of an error from that of a computer that changes. */
static bool record(struct suite *suite, enum family family, const struct line *line,
                   const struct pm_scenario *scenario, const json_t *entry, struct pm_error *error)
{
    struct pm_node reclocked = scenario->node;
    reclocked.host.clock_hz = pm_json_get_number(entry, "clock_hz");
    reclocked.host.turbo = (struct pm_turbo){};
    struct rivals rivals = { .reclocked_seconds = seconds_on(*scenario, reclocked),
                             .stale_seconds = seconds_on(*scenario, suite->machine.first) };
    return roofline_seconds(&suite->machine, scenario, &rivals.roofline_seconds, error) &&
           (results_add(&suite->results, family, line, entry, rivals) || pm_fail_memory(error));
}

/* Updates the machine, then predicts and times `cases` on it. Those under which the cores moved
 * are left in `cases`, while there is time to do them again. */
static bool run_cases(struct suite *suite, const struct group *group, struct cases *cases,
                      json_t **document, struct pm_error *error)
{
    if (!follower_update(&suite->machine, suite->moved, error))
        return false;
    for (unsigned i = 0; i < cases->count; i++)
        cases->scenarios[i].node = suite->machine.node;
    if (!measure(suite, cases, group->library, suite->case_seconds, document, error))
        return false;
    unsigned left = 0;
    suite->moved = false;
    for (unsigned i = 0; i < cases->count; i++) {
        const json_t *entry = case_of(*document, i);
        bool moved = json_is_true(json_object_get(entry, "cores_moved"));
        suite->moved |= moved;
        if (moved && !suite->machine.fixed && suite->spare_seconds > left * suite->case_seconds) {
            cases->lines[left] = cases->lines[i];
            cases->scenarios[left++] = cases->scenarios[i];
        } else if (!record(suite, group->family, &cases->lines[i], &cases->scenarios[i], entry,
                           error)) {
            return false;
        }
    }
    cases->count = left;
    return true;
}

static bool run_until_done(struct suite *suite, const struct group *group, struct cases *cases,
                           json_t **first_document, struct pm_error *error)
{
    bool done = run_cases(suite, group, cases, first_document, error);
    while (done && cases->count > 0) {
        json_t *document = nullptr;
        double start_s = pm_now_s();
        done = run_cases(suite, group, cases, &document, error);
        suite->spare_seconds -= pm_now_s() - start_s;
        json_decref(document);
    }
    return done;
}

static bool run_group(struct suite *suite, const struct group *group, struct pm_error *error)
{
    struct cases cases = { .count = 0 };
    json_t *document = nullptr;
    bool done = draw_cases(suite, group, &cases, error) &&
                run_until_done(suite, group, &cases, &document, error);
    const struct pm_isa *best = pm_isas;
    while (!best->usable())
        best++;
    if (done && group->family == OPENBLAS && suite->machine.isa == best && !suite->only)
        done = draw_cases(suite, group, &cases, error) &&
               measure_tightness(suite, &cases, document, error);
    json_decref(document);
    pm_arena_free(&cases.arena);
    return done;
}

static bool describe_machine(struct suite *suite, struct pm_error *error)
{
    if (!follower_open(&suite->machine, error))
        return false;
    const struct pm_machine *host = &suite->machine.node.host;
    suite->spare_seconds = 50 * suite->scale * suite->most_case_seconds;
    suite->threads = pm_machine_threads(host);
    suite->openblas = openblas_choose(suite->machine.isa);
    printf("\n== %s, %s, seed %llu ==\n", host->title, suite->machine.isa->name,
           (unsigned long long)suite->seed);
    return true;
}

static bool write_csv(const struct suite *suite, struct pm_error *error)
{
    struct pm_output output;
    if (!pm_output_open(&output, suite->csv, error))
        return false;
    results_write_csv(&suite->results, output.stream);
    return pm_output_close(&output, true, error);
}

static bool is_wanted(const struct suite *suite, const struct group *group)
{
    return !suite->only || strstr(suite->only, group->name);
}

/* With its checks, updates and waits for quiet cores, a case takes some 2.5 times its own time. */
static void pace(struct suite *suite, const struct group *next)
{
    double cases = 0;
    for (const struct group *group = next; group < groups + group_count; group++)
        cases += is_wanted(suite, group) ? case_count(suite, group) : 0;
    double affordable = (suite->deadline_s - pm_now_s()) / (2.5 * cases);
    suite->case_seconds = fmin(suite->most_case_seconds, fmax(0.05, affordable));
    suite->machine.quick = affordable < suite->most_case_seconds;
    if (affordable < suite->most_case_seconds / 2)
        suite->spare_seconds = 0;
}

/* A group that cannot run does not keep the others from running. */
static bool run(struct suite *suite, struct pm_error *error)
{
    if (!describe_machine(suite, error))
        return false;
    size_t failed = 0;
    for (const struct group *group = groups; group < groups + group_count; group++) {
        if (!is_wanted(suite, group))
            continue;
        pace(suite, group);
        if (group->family == OPENBLAS && !suite->openblas) {
            printf("OpenBLAS's blocking for %s is not known, so that family is left out.\n",
                   suite->machine.isa->name);
        } else if (!run_group(suite, group, error)) {
            printf("The group '%s' failed: %s\n", group->name, error->message);
            failed++;
        }
    }
    results_print(&suite->results, suite->worst_count, stdout);
    if (suite->csv && !write_csv(suite, error))
        return false;
    if (failed > 0 || suite->results.count == 0)
        return pm_fail(error, PM_NOWHERE, "%s",
                       failed > 0 ? "a group failed" : "no group has that name");
    return results_count(&suite->results, "above-ceiling") +
                   results_count(&suite->results, "wrong-result") ==
               0 ||
           pm_fail_as(error, PM_CHECK_FAILED, PM_NOWHERE, "a run was above its ceiling, or wrong");
}

static const struct argp_option options[] = {
    { "seed", 's', "N", 0, "Draw the cases from this seed (1)", 0 },
    { "only", 'o', "GROUPS", 0,
      "Some of gemm,openblas,schedules,stream,blas2,stencils,nests,library2", 0 },
    { "scale", 'x', "F", 0, "Multiply the number of cases by this (1)", 0 },
    { "time", 't', "SECONDS", 0, "Time for each case (0.3)", 0 },
    { "worst", 'w', "N", 0, "List this many cases of each family (10)", 0 },
    { "csv", 'c', "FILE", 0, "Write every measurement there", 0 },
    { "fixed", 'f', nullptr, 0, "Do not update the machine between groups", 0 },
    { "within", 'W', "SECONDS", 0, "Give the cases less time if the run would take longer", 0 },
    { "isas", 'i', nullptr, 0, "List the instruction sets that this computer has", 0 },
    {},
};

static void list_isas(void)
{
    for (size_t i = 0; i < pm_isa_count; i++)
        if (pm_isas[i].usable())
            puts(pm_isas[i].name);
}

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
static error_t take_option(int key, char *text, struct argp_state *state)
{
    struct suite *suite = state->input;
    switch (key) {
    case 's':
        suite->seed = strtoull(text, nullptr, 10);
        return 0;
    case 'o':
        suite->only = *text ? text : nullptr;
        return 0;
    case 'x':
        suite->scale = fmin(50, fmax(0.01, strtod(text, nullptr)));
        return 0;
    case 't':
        suite->most_case_seconds = strtod(text, nullptr);
        return 0;
    case 'w':
        suite->worst_count = (unsigned)strtoul(text, nullptr, 10);
        return 0;
    case 'c':
        suite->csv = text;
        return 0;
    case 'f':
        suite->machine.fixed = true;
        return 0;
    case 'W':
        suite->deadline_s = pm_now_s() + strtod(text, nullptr);
        return 0;
    case 'i':
        list_isas();
        exit(0);
    case ARGP_KEY_ARG:
        suite->machine.path = text;
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_usage(state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

int main(int argc, char **argv)
{
    struct suite suite = {
        .seed = 1, .scale = 1, .most_case_seconds = 0.3, .deadline_s = INFINITY, .worst_count = 10
    };
    struct argp parser = { .options = options, .parser = take_option, .args_doc = "MACHINE.xml" };
    struct pm_error error = { PM_DONE, "" };
    argp_parse(&parser, argc, argv, 0, nullptr, &suite);
    bool done = run(&suite, &error);
    if (!done)
        fprintf(stderr, "accuracy: %s\n", error.message);
    pm_arena_free(&suite.results.arena);
    pm_arena_free(&suite.machine.arena);
    return done ? 0 : (int)error.status;
}

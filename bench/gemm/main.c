/* The native GEMM, with the model's choices, beside OpenBLAS and BLIS: gemm MACHINE [MODEL].
 * The three take turns on each shape. Fails if the native one misses a target. */
#include "model/scenario.h"
#include "native/measure/runner.h"

#include <math.h>
#include <stdio.h>

enum { CONTENDERS = 3, OTHERS = 2000 };
static const char *const libraries[CONTENDERS] = { nullptr, "openblas", "blis" };
static const double squares[] = { 32, 64, 100, 200, 500, 1000, 1500, 2000 };
static const double narrow_sides[] = { 8, 32, 100, 256 };

struct score {
    const char *ran[CONTENDERS];
    double log_sum, least_large;
    unsigned count;
};

static bool set(struct pm_scenario *scenario, const char *name, double number,
                struct pm_error *error)
{
    struct pm_knob knob;
    if (!pm_knob_find(scenario, name, PM_NOWHERE, &knob, error))
        return false;
    pm_knob_set(scenario, knob, (struct pm_value){ .number = number, .given = true });
    return true;
}

static bool race(const struct pm_scenario *scenario, struct pm_arena *arena,
                 double gflops[CONTENDERS], struct score *score, struct pm_arena *lasting,
                 struct pm_error *error)
{
    struct pm_prediction prediction;
    struct pm_run_options options[CONTENDERS] = {};
    struct pm_subject subjects[CONTENDERS];
    if (!pm_scenario_predict(scenario, arena, &prediction, error))
        return false;
    for (size_t i = 0; i < CONTENDERS; i++) {
        struct pm_job job;
        options[i].library = libraries[i];
        if (!pm_isa_choose(nullptr, &options[i].isa, error) ||
            !pm_job_open(&scenario->node, &prediction, &options[i], arena, &job, error))
            return false;
        subjects[i] = job.subject;
        score->ran[i] = pm_arena_format(lasting, "%s", job.ran);
    }
    struct pm_rounds rounds = { .seconds = 0.3, .least_rounds = 3 };
    if (!pm_rounds_run(&rounds, subjects, CONTENDERS, error))
        return false;
    for (size_t i = 0; i < CONTENDERS; i++)
        gflops[i] = prediction.flops / subjects[i].timing.seconds / 1e9;
    return true;
}

static bool run_shape(struct pm_scenario scenario, const double sizes[3], struct score *score,
                      struct pm_arena *lasting, struct pm_error *error)
{
    struct pm_arena arena = {};
    double gflops[CONTENDERS];
    bool done = set(&scenario, "m", sizes[0], error) && set(&scenario, "n", sizes[1], error) &&
                set(&scenario, "k", sizes[2], error) &&
                race(&scenario, &arena, gflops, score, lasting, error);
    pm_arena_free(&arena);
    if (!done)
        return false;
    double ratio = gflops[0] / fmax(gflops[1], gflops[2]);
    printf("%6.0f %6.0f %6.0f %9.1f %9.1f %9.1f %7.2f\n", sizes[0], sizes[1], sizes[2], gflops[0],
           gflops[1], gflops[2], ratio);
    score->log_sum += log(ratio);
    score->count++;
    if (fmin(sizes[0], fmin(sizes[1], sizes[2])) >= 1000)
        score->least_large = fmin(score->least_large, ratio);
    return true;
}

static bool run_team(struct pm_scenario scenario, unsigned threads, struct pm_arena *arena,
                     bool *met, struct pm_error *error)
{
    struct score score = { .least_large = INFINITY };
    bool done = set(&scenario, "threads", threads, error);
    printf("\n%s on %u thread%s, GFLOP/s\n%6s %6s %6s %9s %9s %9s %7s\n", scenario.workload.name,
           threads, threads == 1 ? "" : "s", "m", "n", "k", "native", "OpenBLAS", "BLIS", "ratio");
    for (size_t i = 0; done && i < PM_COUNT(squares); i++)
        done = run_shape(scenario, (double[]){ squares[i], squares[i], squares[i] }, &score, arena,
                         error);
    for (size_t i = 0; done && i < 3 * PM_COUNT(narrow_sides); i++) {
        double sizes[3] = { OTHERS, OTHERS, OTHERS };
        sizes[i / PM_COUNT(narrow_sides)] = narrow_sides[i % PM_COUNT(narrow_sides)];
        done = run_shape(scenario, sizes, &score, arena, error);
    }
    if (!done)
        return false;
    double mean = exp(score.log_sum / score.count);
    printf("Against the faster library: at least %.2f from n = 1000 (target 0.95); geometric mean "
           "%.2f (target 1)\n",
           score.least_large, mean);
    for (size_t i = 0; i < CONTENDERS; i++)
        printf("  %s\n", score.ran[i]);
    *met = *met && score.least_large >= 0.95 && mean >= 1;
    return true;
}

int main(int argc, char **argv)
{
    struct pm_arena arena = {};
    struct pm_error error = { PM_BAD_INPUT, "give a machine file, and perhaps dgemm or sgemm" };
    struct pm_scenario scenario;
    struct pm_request request = { .machine = argv[1], .model = argc > 2 ? argv[2] : "dgemm" };
    bool met = true, done = argc > 1 && pm_scenario_load(&request, &arena, &scenario, &error);
    for (unsigned threads = 1;
         done && threads <= 2 && threads <= pm_machine_cores(&scenario.node.host); threads++)
        done = run_team(scenario, threads, &arena, &met, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    pm_arena_free(&arena);
    return done ? !met : (int)error.status;
}

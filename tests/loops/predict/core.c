/* In-core time, threads and bounds, worked on paper. */
#include "nests.h"

#include <stdio.h>

/* The body runs over 1000 elements in L1, many times over. */
static struct pm_prediction *predict_body(const char *body, const char *settings)
{
    char code[512];
    snprintf(code, sizeof code,
             "double a[1008], b[1008], c[1008], s, t;\nfor (int i = 8; i < 1008; i++) { %s }",
             body);
    return predict_nest(code, settings);
}

static double cycles_of(const char *body, const char *settings)
{
    return predict_body(body, settings)->seconds * 1e9 / 1000;
}

#define LATENCIES "machine.vector.add_latency=3cycles machine.vector.fma_latency=5cycles "

TEST(a_triad_is_bound_by_its_loads_and_its_store)
{
    assert_close(cycles_of("a[i] = b[i] + s * c[i];", ""), 1.25 / 4, 0.2);
    assert_close(predict_body("a[i] = b[i] + s * t * c[i];", "")->flops, 2000, 1e-9);
}

TEST(a_sum_waits_for_each_add_unless_it_may_be_reordered)
{
    assert_close(cycles_of("s += a[i] * b[i];", LATENCIES), 3, 0.03);
    assert_close(cycles_of("s += a[i] * b[i];", LATENCIES "reassociate=yes"), 3.0 / 4, 0.06);
    assert_close(
        cycles_of("s += a[i] * b[i];", LATENCIES "reassociate=yes machine.vector.bits=512"),
        5.0 / 8, 0.1);
}

TEST(a_recurrence_takes_the_latency_of_its_cycle)
{
    assert_close(cycles_of("a[i] = s * a[i - 1] + b[i];", LATENCIES), 5, 0.03);
    assert_close(cycles_of("a[i] = (a[i - 1] + b[i]) + c[i];", LATENCIES), 6, 0.03);
    assert_close(cycles_of("a[i] = a[i - 1] + (b[i] + c[i]);", LATENCIES), 3, 0.03);
    assert_noted(predict_body("a[i] = a[i - 1] + b[i];", ""),
                 "a[i - 1] comes from an earlier iteration");
    assert_noted(predict_body("a[i] = a[i - 4] + b[i];", ""), "4 lanes");
    assert_noted(predict_body("a[i - 1] = a[i] + b[i];", ""), "4 lanes");
}

TEST(divisions_hold_the_divider_and_calls_stay_scalar)
{
    assert_close(cycles_of("a[i] = b[i] / c[i];",
                           "machine.divider.double_vector=16cycles machine.divider.double=8cycles"),
                 4, 0.03);
    assert_between(cycles_of("a[i] = b[i] / 4;", ""), 0, 0.5);
    assert_close(cycles_of("a[i] = exp(b[i]);", ""), 40, 0.05);
}

TEST(short_loops_are_unrolled_and_outer_loops_vectorised)
{
    assert_noted(test_predict("xeon-e5-2690", "blur", ""), "loop x");
    assert_noted(test_predict("xeon-e5-2690", "matmul", ""), "4 lanes along loop j");
}

TEST(a_static_schedule_gives_the_last_thread_most_of_a_triangle)
{
    const char *code =
        "double a[N][N];\n#pragma omp parallel for schedule(static)\n"
        "for (int i = 0; i < N; i++) for (int j = 0; j <= i; j++) a[i][j] = exp(a[i][j]);";
    const struct pm_prediction *one = predict_nest(code, "N=2000 threads=1"),
                               *four = predict_nest(code, "N=2000 threads=4");
    assert_close(fact_of(four, "imbalance"), 7.0 / 4, 0.01);
    assert_close(four->seconds / one->seconds, 7.0 / 16, 0.03);
}

TEST(a_schedule_can_be_set_over_the_sources)
{
    assert_close(
        fact_of(test_predict("xeon-e5-2690", "lower-matvec", "threads=4 schedule=dynamic chunk=8"),
                "imbalance"),
        1, 0.02);
}

TEST(a_load_inside_the_stored_row_keeps_the_loop_scalar)
{
    const char *code = "double d[N][N]; for (int k = 0; k < N; k++) for (int i = 0; i < N; i++)\n"
                       "for (int j = 0; j < N; j++) d[i][j] += d[i][k] * d[k][j];";
    assert_noted(predict_nest(code, "N=200"), "d[i][k] may overlap");
}

TEST(tiles_within_tiles_keep_the_iterations_and_the_ceiling)
{
    struct pm_scenario *scenario = test_scenario("xeon-e5-2690", "matmul-ikj", "N=1000");
    const struct pm_prediction *plain = predict_scenario(scenario);
    scenario->workload.transforms[scenario->workload.transform_count++] = "tile(i=256,k=256,j=256)";
    scenario->workload.transforms[scenario->workload.transform_count++] = "tile(i=32,k=32,j=32)";
    const struct pm_prediction *tiled = predict_scenario(scenario);
    assert_close(fact_of(tiled, "iterations"), 1e9, 1e-9);
    assert_close(tiled->flops, 2e9, 1e-9);
    assert_close(tiled->ceiling_seconds, plain->ceiling_seconds, 1e-9);
}

TEST(threads_share_the_outermost_parallel_loop_or_are_refused)
{
    assert_noted(test_predict("xeon-e5-2690", "jacobi", "threads=8"), "parallel(j)");
    struct pm_prediction prediction;
    const struct pm_scenario *serial =
        nest_scenario("double a[99]; for (int i = 1; i < 99; i++) a[i] += a[i - 1];", "threads=2");
    assert_fails(pm_scenario_predict(serial, nullptr, &prediction, &test_error),
                 "nothing to share");
}

TEST(memory_saturates_before_the_cores_run_out)
{
    assert_between(fact_of(test_predict("xeon-e5-2690", "jacobi", "N=10000"), "saturating_cores"),
                   2, 6);
    assert_close(fact_of(test_predict("xeon-e5-2690", "matmul-ikj", "N=24"), "saturating_cores"), 8,
                 0);
}

TEST(the_ceiling_covers_every_order_and_the_bound_only_this_one)
{
    const char *plain = test_source_path("tests/cost/plain.xml");
    const struct pm_prediction *good = test_predict(plain, "matmul-ikj", "N=3000"),
                               *bad = test_predict(plain, "matmul-jki", "N=3000");
    assert_close(good->ceiling_seconds, 27e9 / 8 / 1e9, 1e-6);
    assert_close(bad->ceiling_seconds, good->ceiling_seconds, 1e-9);
    assert_between(fact_of(good, "order_ceiling_seconds"), 2 * good->ceiling_seconds,
                   good->seconds);
    assert_between(fact_of(bad, "order_ceiling_seconds"), fact_of(good, "order_ceiling_seconds"),
                   bad->seconds);
}

TEST(the_ceiling_counts_swapped_buffers_tiles_and_conditions)
{
    const struct pm_prediction *heat = test_predict("xeon-e5-2690", "heat", "N=100 threads=1");
    assert_between(heat->flops / heat->ceiling_seconds, heat->peak_flops_per_s / 2,
                   heat->peak_flops_per_s);
    const char *tiled =
        "double a[N], s;\n"
        "for (int t = 0; t < N; t += 50) for (int i = t; i < t + 50; i++) s += a[i] * a[i];";
    assert_close(predict_nest(tiled, "N=1000000 machine.vector.bits=64 machine.vector.pipes=0.1")
                     ->ceiling_seconds,
                 1e-2, 1e-6);
    const char *test = "double a[N], b[N]; for (int i = 0; i < N; i++) if (a[i] > 0) b[i] = 0;";
    assert_close(predict_nest(test, "N=100000000 cache=cold")->ceiling_seconds,
                 predict_nest("double a[N], s; for (int i = 0; i < N; i++) s = a[i];",
                              "N=100000000 cache=cold")
                     ->ceiling_seconds,
                 1e-9);
}

TEST(faults_of_the_nest_are_noted_and_too_much_data_is_refused)
{
    assert_noted(
        predict_nest("double a[99], b[99]; for (int i = 0; i < 95; i++) a[i] = b[i + 5];", ""),
        "b[i + 5] on line 1");
    assert_noted(predict_nest("double a[99];\n#pragma omp parallel for\nfor (int i = 1; i < 99; "
                              "i++) a[i] += a[i - 1];",
                              ""),
                 "race");
    struct pm_prediction prediction;
    assert_fails(pm_scenario_predict(test_scenario("xeon-e5-2690", "jacobi", "N=1000000"), nullptr,
                                     &prediction, &test_error),
                 "the arrays take");
}

TEST(no_shipped_nest_beats_its_ceiling_at_any_size)
{
    static const char *const models[] = { "jacobi",     "jacobi3d",    "heat",   "wave3d",
                                          "blur",       "transpose",   "matmul", "matmul-ikj",
                                          "matmul-jki", "lower-matvec" };
    static const char *const sizes[] = { "N=1", "N=5", "N=64", "N=1001 cache=cold",
                                         ("N=20000 " ROOMY) };
    for (size_t m = 0; m < PM_COUNT(models); m++)
        for (size_t s = 0; s < PM_COUNT(sizes); s++) {
            const struct pm_prediction *prediction =
                test_predict((m + s) % 2 ? "phi7110" : "xeon-e5-2690", models[m], sizes[s]);
            assert_true(isfinite(prediction->seconds));
            assert_between(prediction->ceiling_seconds, 1e-12, prediction->seconds);
            assert_between(fact_of(prediction, "order_ceiling_seconds"),
                           prediction->ceiling_seconds, prediction->seconds);
        }
}

TEST(fma_is_two_flops_and_fmax_stays_scalar)
{
    const struct pm_prediction *call = predict_body("a[i] = fma(b[i], c[i], a[i]);", "");
    assert_close(call->flops, 2000, 1e-9);
    assert_close(call->seconds, predict_body("a[i] += b[i] * c[i];", "")->seconds, 1e-9);
    const char *largest = "a[i] = fmax(b[i], c[i]);";
    assert_true(cycles_of(largest, "") > 2 * cycles_of(largest, "reassociate=yes"));
    assert_noted(predict_body("a[i] = b[i] > c[i] ? b[i] : c[i];", ""), "4 lanes");
}

static void assert_refused(const char *code, const char *fragment)
{
    struct pm_prediction prediction;
    assert_fails(pm_scenario_predict(nest_scenario(code, ""), nullptr, &prediction, &test_error),
                 fragment);
}

TEST(a_periodic_guard_is_weighed_or_refused)
{
    assert_close(predict_body("if (i % 4 < 3) a[i] = b[i] / a[i];", "")->flops, 750, 1e-9);
    assert_close(predict_body("if (i & 7) a[i] += 1; else b[i] = b[i] * c[i] + 1;", "")->flops,
                 875 + 2 * 125, 1e-9);
    assert_close(predict_nest("double a[900][900]; for (int i = 0; i < 900; i++)\n"
                              "for (int j = 0; j < 900; j++) if ((i + j) % 2 == 0) a[i][j] += 1;",
                              "")
                     ->flops,
                 405000, 1e-9);
    const char *steps = "double a[N], b[N]; for (int t = 0; t < 100; t++) {\n"
                        "for (int i = 0; i < N; i++) a[i] += 1;\n"
                        "if (t % 10 == 0) for (int i = 0; i < N; i++) b[i] += 1; }";
    const struct pm_prediction *rarely = predict_nest(steps, "N=10000000");
    assert_close(rarely->flops, 110e7, 1e-9);
    assert_close(rarely->traffic[MEMORY].bytes, 110 * 16e7, 0.02);
    assert_refused("double a[4000][4000]; for (int i = 0; i < 4000; i++)\n"
                   "if (i % 10 == 5) for (int j = 0; j < 4000; j++) a[i][j] += 1;",
                   "periodic");
    assert_refused("double a[999]; for (int i = 0; i < 999; i++) if (i % 50 == 0) a[i] += 1;",
                   "periodic");
}

TEST(threads_are_busy_through_all_time_steps)
{
    const struct pm_prediction *heat = test_predict("xeon-e5-2690", "heat", "");
    assert_between(heat->detail->threads[0].busy_seconds, 0.9 * heat->seconds, heat->seconds);
}

static const char *blocked_product(int outer, int inner)
{
    return pm_arena_format(
        &test_arena,
        "double a[1000][1000], b[1000][1000], c[1000][1000];\n"
        "#define B %d\n#define S %d\n"
        "for (int I = 0; I < 1000; I += B) for (int K = 0; K < 1000; K += B)\n"
        "for (int J = 0; J < 1000; J += B) for (int x = I; x < min(I + B, 1000); x += S)\n"
        "for (int z = K; z < min(K + B, 1000); z += S)\n"
        "for (int y = J; y < min(J + B, 1000); y += S)\n"
        "for (int i = x; i < min(x + S, min(I + B, 1000)); i++)\n"
        "for (int k = z; k < min(z + S, min(K + B, 1000)); k++)\n"
        "for (int j = y; j < min(y + S, min(J + B, 1000)); j++) c[i][j] += a[i][k] * b[k][j];",
        outer, inner);
}

TEST(tiles_written_within_tiles_are_counted_or_refused)
{
    assert_close(predict_nest(blocked_product(256, 32), "")->flops, 2e9, 1e-9);
    assert_close(predict_nest(blocked_product(100, 32), "")->flops, 2e9, 1e-9);
    assert_refused("double a[100000]; for (int t = 0; t < 100000; t += 70)\n"
                   "for (int u = 0; u < 100000; u += 1000)\n"
                   "for (int i = max(t, u); i < min(t + 70, u + 1000); i++) a[i] += 1;",
                   "too uneven");
}

TEST(a_miscounted_triangle_of_tiles_does_not_raise_the_ceiling)
{
    const char *code = "double a[N], b[N];\n"
                       "for (int I = 0; I < N; I += 256) for (int J = 0; J <= I; J += 256)\n"
                       "for (int i = I; i < min(I + 256, N); i++)\n"
                       "for (int j = J; j < min(J + 256, i + 1); j++) a[i] += b[j] * a[i];";
    double exact = 20000.0 * 20001 / 2 / 8 / 1e9;
    assert_between(predict_nest(code, "N=20000")->ceiling_seconds, 0.9 * exact, exact);
}

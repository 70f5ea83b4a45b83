/* Loads, stores and the lines between cores, worked on paper. */
#include "nests.h"

#include <string.h>

/* Of one vector of 4, in a loop of 250 that runs 100 times. `b` starts `gap` doubles into a page.
 */
static double step_cycles(const char *body, int gap, const char *settings)
{
    const char *code = pm_arena_format(&test_arena,
                                       "double a[%d], b[1024], s;\nfor (int t = 0; t < 100; t++)\n"
                                       "for (int i = 8; i < 1008; i++) { %s }",
                                       1024 + gap, body);
    const char *all = pm_arena_format(
        &test_arena, "machine.core.load_ports=1 machine.core.branch_miss=0.01cycles %s", settings);
    return predict_nest(code, all)->seconds * 1e9 / 25000;
}

TEST(a_vector_that_straddles_lines_takes_its_port_twice)
{
    assert_close(step_cycles("b[i] = a[i] + a[i + 1] + a[i + 2];", 256, ""), 4, 0.02);
}

TEST(a_vector_that_the_last_iteration_loaded_is_kept)
{
    assert_close(step_cycles("b[i] = a[i] + a[i + 1] + a[i + 4];", 256, ""), 2.5, 0.02);
}

TEST(straddling_loads_clash_with_a_store_just_ahead_in_the_page)
{
    assert_close(step_cycles("b[i] = a[i] + a[i + 1] + a[i + 2];", 8, ""), 4 + 1.5, 0.02);
}

TEST(a_stride_of_a_power_of_two_keeps_the_loop_scalar)
{
    assert_noted(test_predict("xeon-e5-2690", "row-sums", "N=512"), "power of two for its stride");
}

TEST(a_red_black_sweep_has_no_recurrence)
{
    const char *latency = "machine.vector.add_latency=20cycles";
    assert_between(step_cycles("if (i % 2 == 0) a[i] = a[i - 1] + a[i + 1];", 0, latency), 4, 10);
    assert_close(step_cycles("if (i % 2 == 0) a[i] = a[i - 2] + a[i + 1];", 0, latency), 30, 0.4);
}

static double sharing_seconds(const char *loop, const char *settings)
{
    const char *code =
        pm_arena_format(&test_arena,
                        "double a[90][90];\n#pragma omp parallel for if(N > 9)\n"
                        "for (int i = 0; i < 90; i++) for (int j = 0; j < 90; j++) %s",
                        loop);
    const struct pm_prediction *prediction = predict_nest(code, settings);
    for (size_t i = 0; i < prediction->phase_count; i++)
        if (strcmp(prediction->phases[i].name, "sharing") == 0)
            return prediction->phases[i].seconds;
    return 0;
}

TEST(threads_that_share_out_columns_contend_for_two_lines_of_each_row)
{
    assert_close(sharing_seconds("a[j][i] += 1;", "N=10 threads=2"), 180 / 1.5 * 100e-9, 1e-9);
    assert_close(sharing_seconds("a[i][j] += 1;", "N=10 threads=2"), 2 / 1.5 * 100e-9, 1e-9);
    assert_true(sharing_seconds("a[j][i] += 1;", "N=10 threads=1") == 0);
}

TEST(a_false_if_clause_leaves_the_loop_to_one_thread)
{
    assert_true(sharing_seconds("a[j][i] += 1;", "N=9 threads=2") == 0);
}

TEST(a_branch_on_data_is_scalar_without_masks_and_missed_as_often_as_said)
{
    const char *body = "if (a[i] > s) b[i] = a[i] * s;";
    double foreseen = step_cycles(body, 256, "");
    assert_true(foreseen > 2 * step_cycles(body, 256, "machine.vector.bits=512"));
    const char *code = "double a[999], s; for (int i = 0; i < 999; i++) if (a[i] > s) a[i] *= s;";
    assert_close(predict_nest(code, "mispredicted=0.5")->seconds - predict_nest(code, "")->seconds,
                 999 * 5e-9, 0.01);
}

TEST(a_row_that_is_loaded_askew_waits_for_the_cache)
{
    const char *code = "double a[99][17]; for (int i = 1; i < 99; i++)\n"
                       "for (int j = 0; j < 16; j++) a[i][j] = a[i - 1][j + 1] + 1;";
    assert_close(predict_nest(code, "machine.core.forward=50cycles")->seconds, 98 * 150e-9, 0.02);
}

TEST(unrolling_keeps_the_vectors_of_the_loop_outside_and_the_ceiling)
{
    struct pm_scenario *scenario = test_scenario("xeon-e5-2690", "matmul", "N=203");
    const struct pm_prediction *plain = predict_scenario(scenario);
    scenario->workload.transforms[scenario->workload.transform_count++] = "unroll(k,4)";
    const struct pm_prediction *unrolled = predict_scenario(scenario);
    assert_noted(unrolled, "4 lanes along loop j");
    assert_close(unrolled->ceiling_seconds, plain->ceiling_seconds, 1e-9);
}

TEST(fused_loops_that_share_arithmetic_have_a_lower_ceiling)
{
    struct pm_scenario *scenario =
        nest_scenario("double a[99], b[99], c[99], d[99];\n"
                      "for (int i = 0; i < 99; i++) c[i] = a[i] / b[i];\n"
                      "for (int i = 0; i < 99; i++) d[i] = a[i] / b[i];",
                      "");
    double apart = predict_scenario(scenario)->ceiling_seconds;
    scenario->workload.transforms[scenario->workload.transform_count++] = "fuse(i,i.2)";
    assert_close(predict_scenario(scenario)->ceiling_seconds, apart / 2, 1e-9);
}

TEST(a_core_that_streams_its_stores_does_not_fetch_overwritten_rows)
{
    const char *copy = "double a[N], b[N]; for (int i = 0; i < N; i++) b[i] = a[i];";
    const char *update = "double a[N], b[N]; for (int i = 0; i < N; i++) b[i] += a[i];";
    const char *streaming = "N=10000000 machine.memory.write_streaming=yes";
    assert_close(predict_nest(copy, streaming)->spared_bytes[MEMORY], 8e7, 0.01);
    assert_between(predict_nest(update, streaming)->spared_bytes[MEMORY], -1e5, 1e5);
}

TEST(prefetchers_crowd_the_last_cache_past_the_rows_of_a_triangle)
{
    const char *code = "double a[N][N]; for (int i = 0; i < N; i++)\n"
                       "for (int j = 0; j <= i; j++) a[i][j] += 1;";
    const char *near = "N=1200 machine.L2.prefetch_distance=1",
               *far = "N=1200 machine.L2.prefetch_distance=64";
    assert_true(predict_nest(code, far)->seconds > 1.2 * predict_nest(code, near)->seconds);
}

#include "loops/nests.h"

#include <string.h>

static struct pm_nest nest;

static bool reads(const char *code, const char *settings)
{
    return test_nest_build(code, settings, "", &nest);
}

static int64_t trips(const char *header)
{
    assert_succeeds(
        reads(pm_arena_format(&test_arena, "double s; for (%s) s += 1;", header), "N=10"));
    return pm_loop_trips(&nest.body->loop, nullptr);
}

TEST(loop_headers_give_their_trip_counts)
{
    assert_int_equal(trips("int i = 0; i < N; i++"), 10);
    assert_int_equal(trips("i = 1; i <= N; i += 3"), 4);
    assert_int_equal(trips("size_t i = N; i > 0; --i"), 10);
    assert_int_equal(trips("long i = N - 1; 0 <= i; i = i - 4"), 3);
    assert_int_equal(trips("int i = 0; i != N; i++"), 10);
    assert_int_equal(trips("int i = 0; i + 3 < N; i += 4"), 2);
    assert_int_equal(trips("int i = 0; 2 * i < N - 1 && i < 7; i++"), 5);
    assert_int_equal(trips("int i = N / 3; i < (N < 8 ? N : 8); i += N / 5"), 3);
    assert_int_equal(trips("int i = N; i < 3; i++"), 0);
}

TEST(accesses_have_row_major_offsets)
{
    assert_succeeds(reads("float a[M][N], b[M * N];\n"
                          "for (int j = 1; j < M; j++) for (int i = 0; i < N; i++)\n"
                          "    b[(j - 1) * N + i] += a[j][N - 1 - i];",
                          "M=3 N=7"));
    const struct pm_item *item = nest.body->body->body;
    assert_int_equal(item->access_count, 3);
    assert_true(!item->accesses[0].write && item->accesses[2].write);
    assert_int_equal(pm_affine_value(&item->accesses[1].offset, (int64_t[]){ 2, 1 }), 19);
    assert_int_equal(pm_affine_value(&item->accesses[2].offset, (int64_t[]){ 2, 1 }), 8);
    assert_int_equal(nest.variables[1].bytes, 84);
}

TEST(a_function_gives_pointers_the_extent_that_it_reaches)
{
    assert_succeeds(reads("typedef float real;\n"
                          "static int helper(int x) { while (x) x--; return x; }\n"
                          "real dot(size_t n, const real *restrict x, real (*y)[4]) {\n"
                          "    real sum = 0;\n"
                          "    for (size_t i = 0; i < n; i += 2) { size_t k = 3 * i + 1; sum += "
                          "*(x + k) * y[i][3]; }\n"
                          "    return sum;\n}",
                          "n=10 function=dot"));
    assert_string_equal(nest.name, "dot");
    assert_int_equal(nest.variables[0].extents[0], 26);
    assert_int_equal(nest.variables[1].bytes, 9 * 4 * 4);
    assert_false(nest.variables[2].temporary);
}

static const char marked[] =
    "#include <stdio.h>\n#include <math.h>\n"
    "#if !defined(ROWS) && !defined(COLUMNS)\n#define ROWS 40\n#define COLUMNS (1 << 4)\n#endif\n"
    "#ifdef SINGLE\n#define REAL float\n#else\n#define REAL double\n#endif\n"
    "#define AT(i, j) a[i][j]\n"
    "struct unused { int x; };\n"
    "static void work(int m, int n, REAL a[ROWS][COLUMNS]) {\n"
    "    int i, j;\n    puts(\"{\");\n"
    "#pragma scop\n"
    "    for (i = 0; i < m; i++) for (j = 0; j < n; j++) AT(i, j) = sqrt(M_PI * AT(i, j));\n"
    "#pragma endscop\n}\n"
    "int main(void) { int rows = ROWS; for (;;) work(rows, COLUMNS - 1, 0); }\n";

TEST(sizes_follow_macros_and_the_one_call)
{
    assert_succeeds(reads(marked, ""));
    assert_int_equal(nest.variables[0].bytes, 40 * 16 * 8);
    assert_int_equal(pm_loop_trips(test_nest_loop(&nest, "j"), nullptr), 15);
    assert_succeeds(reads(marked, "ROWS=5 SINGLE"));
    assert_int_equal(nest.variables[0].bytes, 5 * 16 * 4);
    assert_int_equal(pm_loop_trips(test_nest_loop(&nest, "i"), nullptr), 5);
    assert_contains(test_nest_code(marked, "", ""), "j < COLUMNS - 1");
}

TEST(a_setting_overrides_a_definition_also_for_conditions)
{
    const char *code = "#define N 100\r\n#define M (N + 1)\r\n#define K 2.0\r\n"
                       "#if N > 50\r\ndouble\r\n#else\r\nfloat\r\n#endif\r\n"
                       "a[M]; for (int i = 0; i < M; i++) a[i] *= K;";
    assert_succeeds(reads(code, "N=10"));
    assert_int_equal(nest.variables[0].bytes, 44);
    assert_succeeds(reads(code, "M=1e3"));
    assert_int_equal(nest.variables[0].bytes, 8000);
    assert_contains(test_nest_code(code, "K=0.5", ""), "a[i] *= 0.5;");
}

TEST(constants_and_enumerators_are_sizes_with_defaults)
{
    assert_succeeds(
        reads("enum { N = 6, M = 2 * N, }; const int steps = 3; double a[M];\n"
              "for (int t = 0; t < steps; t++) for (int i = 0; i < N; i++) a[i + M / 2] = t;",
              "N=8"));
    assert_int_equal(nest.variables[0].extents[0], 16);
    assert_int_equal(pm_loop_trips(test_nest_loop(&nest, "t"), nullptr), 3);
    assert_int_equal(nest.body->body->body->accesses[0].offset.constant, 8);
}

TEST(the_spellings_of_c23_are_read)
{
    assert_succeeds(reads("#define N 1'000\nconstexpr int M = 0b110; enum size : long { K = 3 };\n"
                          "static_assert(N > 2); alignas(64) double a[N][M];\n"
                          "[[gnu::noinline]] void f([[maybe_unused]] float b[K]) {\n"
                          "    constexpr double half = 0.5; bool on = true;\n"
                          "    [[omp::directive(parallel for schedule(static, 2))]]\n"
                          "    for (auto i = 0; i < N; i++) a[i][1] = on ? half * b[2] : 0;\n}",
                          ""));
    assert_true(test_nest_loop(&nest, "i")->openmp.parallel);
    assert_int_equal(pm_loop_trips(test_nest_loop(&nest, "i"), nullptr), 1000);
    size_t bytes = 0;
    for (size_t i = 0; i < nest.variable_count; i++)
        bytes += nest.variables[i].rank ? (size_t)nest.variables[i].bytes : 0;
    assert_int_equal(bytes, 1000 * 6 * 8 + 3 * 4);
}

TEST(types_that_would_have_to_be_inferred_are_refused)
{
    assert_fails(reads("double a[9]; for (int i = 0; i < 9; i++) { auto x = a[i]; a[i] = x; }", ""),
                 "'x' is declared with auto");
    assert_fails(reads("double a[9]; for (int i = 0; i < 9; i++) { typeof(a[0]) x = 1; }", ""),
                 "'typeof' is not supported");
    assert_fails(reads("double a[9]; [[omp::sequence(directive(parallel), directive(for))]]\n"
                       "for (int i = 0; i < 9; i++) a[i] = 1;",
                       ""),
                 "#pragma omp");
}

TEST(an_integer_keeps_the_value_that_it_was_given)
{
    assert_succeeds(reads("void f(int m, int n, double *a) { const int half = (m + n) / 2;\n"
                          "int k = 1; int start = k; k = 5;\n"
                          "for (int i = start; i < half; i++) a[i + k] = 0; }\n"
                          "int main(void) { int n = 100; f(n, 20, 0); }",
                          ""));
    assert_int_equal(pm_loop_trips(test_nest_loop(&nest, "i"), nullptr), 59);
    assert_int_equal(nest.variables[0].extents[0], 65);
    assert_fails(reads("#define N 5\ndouble a[N];\n#undef N\n#define N 4\n"
                       "for (i = 0; i < N; i++) a[i] = 0;",
                       ""),
                 "defined again");
}

TEST(what_surrounds_the_loops_of_a_program_is_passed_over)
{
    const char *code = test_nest_code("int main(int argc, char **argv) {\n"
                                      "    if (argc < 2) return 1; else puts(argv[0]);\n"
                                      "    struct timespec start; int n = atoi(argv[1]);\n"
                                      "    double (*a)[n], sum, mean; a = malloc(n * sizeof *a);\n"
                                      "    sum = 0;\n"
                                      "    for (int i = 0; i < n; i++) sum += a[i][i];\n"
                                      "    mean = sum / n;\n"
                                      "    printf(\"%g %g\", mean, sum); mean = 0; free(a); }",
                                      "", "");
    assert_contains(code,
                    "(long n, double (*restrict a)[n], double *sum_result, double *mean_result)");
    assert_contains(code, "    sum = 0;\n    for (");
    assert_contains(code, "mean = sum / n;\n    *sum_result");
}

TEST(a_pointer_to_a_row_is_followed)
{
    const char *code = test_nest_code(
        "void f(int n, int ld, double *a, double b[n][n]) {\n"
        "    double *c = malloc(n * sizeof *c);\n"
        "    for (int i = 0; i < n; i++) {\n"
        "        const double *row = a + i * ld, *next = &row[ld] - 1; double *out = b[i];\n"
        "        for (int j = 0; j < n; j++) out[j] = row[j] + *(next + j) + c[j]; } }",
        "ld=9", "");
    assert_contains(code, "b[i][j] = a[i * ld + j] + a[i * ld + ld + j - 1] + c[j];");
    assert_fails(
        reads("double *a, *b; for (t = 0; t < 9; t++) { double *p = a; swap(a, b); p[t] = 0; }",
              ""),
        "'p' points into 'a'");
}

TEST(continue_skips_the_rest_of_the_body)
{
    const char *code =
        test_nest_code("double a[N], s; for (i = 0; i < N; i++) {"
                       "if (a[i] < 0) { s -= 1; continue; } if (i == 3) continue; a[i] = 0; }",
                       "", "");
    assert_contains(
        code, "s -= 1;\n        } else {\n            if (!(i == 3)) {\n                a[i] = 0;");
    assert_fails(
        reads("double s; for (i = 0; i < 9; i++) { if (i) { if (s) continue; } s++; }", ""),
        "'continue' must end an if");
}

TEST(a_size_hides_a_parameter_of_its_name)
{
    struct pm_workload workload = {};
    assert_succeeds(
        test_nest_load("double a[pages]; for (i = 0; i < pages; i++) a[i] = 0;", "", &workload));
    assert_string_equal(workload.fields[PM_PAGES].name, "model.pages");
    assert_fails(pm_nest_build(&workload, &test_arena, &nest, &test_error),
                 "nest.c:1:34: the size pages has no value");
}

TEST(swaps_and_openmp_clauses_are_kept)
{
    const char *code =
        "void f(double *a, double *b) { double s = 0;\n"
        "for (int t = 0; t < 4; t++) {\n#pragma omp parallel\n{\n"
        "#pragma omp for schedule(dynamic, 2 * 8) collapse(2) reduction(+:s) nowait\n"
        "for (int j = 0; j < 9; j++) for (int i = 0; i < 9; i++) s += a[j * 9 + i];\n"
        "#pragma omp for\nfor (int i = 0; i < 9; i++) b[i] = a[i];\n}\n"
        "do { double *old = a; a = b; b = old; } while (0); } }";
    assert_succeeds(reads(code, ""));
    const struct pm_sharing *first = &test_nest_loop(&nest, "j")->openmp;
    assert_true(first->parallel && first->nowait && first->chunk == 16 && first->collapse == 2);
    assert_int_equal(first->region, test_nest_loop(&nest, "i.2")->openmp.region);
    assert_int_equal(nest.body->next->body->next->next->kind, PM_ITEM_SWAP);
    assert_int_equal(nest.variables[1].extents[0], 81);
    assert_contains(test_nest_code(code, "", ""),
                    "#pragma omp for collapse(2) schedule(dynamic,16) reduction(+:s) nowait");
    assert_contains(test_nest_code(code, "schedule=guided", ""),
                    "collapse(2) schedule(guided) red");
    assert_contains(test_nest_code(code, "chunk=3", ""), "schedule(dynamic,3)");
    assert_contains(test_nest_code(code, "chunk=3", ""), "for schedule(static,3)");
    assert_fails(reads(code, "schedule=auto chunk=3"), "takes no chunk");
}

TEST(values_are_written_as_they_were_meant)
{
    static const char *const values[] = {
        "x - (y - 1.5f) / (x * y)",
        "-(x + y) * -2",
        "(float)i / N",
        "x < 0 ? -x : y + (i > 2)",
        "fmax(x, powf(y, 2)) - min(x, y)",
        "(i + 2654435761u) >> 3",
        "(i & 1) == 0 && !(x > y)",
    };
    for (size_t i = 0; i < PM_COUNT(values); i++)
        assert_contains(
            test_nest_code(pm_arena_format(&test_arena,
                                           "double a[N], x, y; for (i = 0; i < N; i++) a[i] = %s;",
                                           values[i]),
                           "", ""),
            values[i]);
}

static bool reads_body(const char *body)
{
    return reads(
        pm_arena_format(&test_arena,
                        "#include <stddef.h>\ndouble a[N], b[N][N], **rows, x; int at[N], k;\n"
                        "for (int i = 0; i < N; i++) {\n%s\n}",
                        body),
        "N=10");
}

TEST(what_is_outside_the_subset_is_refused_at_its_place)
{
    assert_fails(reads_body("x  =   a[at[i]];"), "nest.c:4:10: indirect subscript");
    assert_fails(reads_body("k = at[i]; x = a[k];"), "contents of 'at'");
    assert_fails(reads_body("a[k] = 1; k = k + 2;"), "'k' has no one value here");
    assert_fails(reads_body("x = a[i * i];"), "nest.c:4:7: this subscript of 'a' is not affine");
    assert_fails(reads_body("x = rows[i][i];"), "'rows' holds pointers");
    assert_fails(reads_body("double *p = x > 0 ? b[i] : a; p[0] = 1;"), "'p' points into 'b'");
    assert_fails(reads_body("double *p = a; p[0] = 1; p++;"), "'p' points into 'a'");
    assert_fails(reads_body("x = b[i];"), "'b' takes 2 subscripts");
    assert_fails(reads_body("x = y;"), "nest.c:4:5: 'y' is not declared");
    assert_fails(reads_body("x = rand();"), "the call of 'rand'");
    assert_fails(reads_body("  if (x > 1) break;"), "nest.c:4:14: 'break' is not supported");
    assert_fails(reads_body("do x++; while (x < 3);"), "'do' is not supported");
    assert_fails(reads_body("while (x < 3) x++;"), "'while' is not supported");
    assert_fails(reads_body("i += 2;"), "the index 'i' is changed");
    assert_fails(reads_body("x = a[i] +;"), "unexpected ';' after '+'");
    assert_fails(reads_body("for (k = 1; k < N; k *= 2) x++;"), "the step must add a constant");
    assert_fails(reads_body("for (k = 0; k < N; k--) x++;"), "never reaches its limit");
    assert_fails(reads_body("for (k = 0; k < at[i]; k++) x++;"), "indirect bound");
    assert_fails(reads_body("#pragma omp critical\nx++;"), "'critical' is not supported");
}

TEST(a_file_without_one_clear_nest_is_refused)
{
    const char *loop = "(double *a) { for (int i = 0; i < 9; i++) a[i] = 0; }";
    assert_fails(reads("", ""), "no for loop");
    assert_fails(reads(pm_arena_format(&test_arena, "void f%s void g%s", loop, loop), ""),
                 "several functions have loops (f, g)");
    assert_fails(reads("#include \"absent.h\"\n", ""), "name its folder with -I");
    assert_fails(reads("double a[9], *p = a + 1; for (i = 0; i < 8; i++) p[i] = a[i];", ""),
                 "may overlap");
    assert_fails(reads("double a[N - 1]; for (i = 0; i < 1; i++) a[i] = 0;", "N=1"), "extent of 0");
    assert_fails(reads("double a[N][N]; for (i = 0; i < 1; i++) a[i][i] = 0;", "N=1e10"),
                 "too large");
}

TEST(deep_nesting_is_refused)
{
    const char *loops = "", *blocks = "";
    for (int i = 0; i <= PM_MAX_DEPTH; i++)
        loops =
            pm_arena_format(&test_arena, "%sfor (int i%d = 0; i%d < 2; i%d++) ", loops, i, i, i);
    assert_fails(reads_body(pm_arena_format(&test_arena, "%s x++;", loops)), "at most 16 deep");
    for (int i = 0; i < 12; i++)
        blocks = pm_arena_format(&test_arena, "%s%s{", blocks, blocks);
    assert_fails(reads_body(blocks), "nested more than 1000 deep");
    const char *halves = "k = i;";
    for (int i = 0; i < 40; i++)
        halves = pm_arena_format(&test_arena, "%s k = k / 2 + k / 3;", halves);
    assert_fails(reads_body(pm_arena_format(&test_arena, "%s a[k] = 0;", halves)), "has grown");
}

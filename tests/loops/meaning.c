/* What is read and written means what the source does, or is refused. */
#include "loops/nests.h"

#include <string.h>

static const char *function(const char *body)
{
    return pm_arena_format(&test_arena,
                           "void f(int n, int m, double *a, double *b, int *c) {\n%s\n}", body);
}

static bool writes(const char *code)
{
    struct pm_nest nest;
    const char *text;
    return test_nest_build(code, "", "", &nest) &&
           pm_nest_write(&nest, nullptr, &test_arena, &text, &test_error);
}

static bool writes_under(const char *directive, const char *statement)
{
    return writes(function(pm_arena_format(
        &test_arena,
        "int x = 0; double s = 0;\n#pragma omp %s\nfor (int i = 2; i < n; i++) %s\nb[0] = s + x;",
        directive, statement)));
}

static const char *code_of(const char *body)
{
    return test_nest_code(function(body), "m=9", "");
}

TEST(a_directive_that_would_race_is_not_written)
{
    assert_succeeds(writes_under("parallel for reduction(+:s) if(n > 9)", "s += a[i];"));
    assert_fails(writes_under("parallel for reduction(|:x)", "x |= c[i];"), "'x' passes from");
    assert_fails(writes_under("simd reduction(|:x)", "x |= c[i];"), "'x' passes from");
    assert_fails(writes_under("parallel for reduction(+:s)", "s = fma(a[i], a[i], s);"),
                 "'s' passes from");
    assert_fails(writes_under("parallel for if(n < 4)", "a[i] = a[i - 1];"), "flow dependence");
}

TEST(clauses_that_would_be_lost_are_refused)
{
    assert_fails(writes_under("parallel for reduction(+:b[:1])", "b[0] += a[i];"), "array 'b'");
    assert_fails(writes_under("simd safelen(2)", "a[i] = a[i - 2];"), "'safelen' is not");
    assert_fails(writes_under("parallel for if(0)", "a[i] = 0;"), "if(0) turns");
}

TEST(an_if_clause_is_written_again)
{
    assert_non_null(strstr(
        code_of(
            "#pragma omp parallel for if(parallel: n > 99)\nfor (int i = 0; i < n; i++) a[i] = 0;"),
        "omp parallel for if(n > 99)\n"));
    assert_non_null(strstr(code_of("for (int k = 0; k < n; k++) {\n"
                                   "#pragma omp parallel if(k > 9)\n{\n"
                                   "#pragma omp for\nfor (int i = 0; i < k; i++) a[i] = 0;\n"
                                   "#pragma omp for\nfor (int i = 0; i < k; i++) b[i] = 0;\n}}"),
                           "omp parallel if(k > 9)\n"));
    assert_fails(writes_under("parallel for if(b[0] > 0)", "a[i] = 0;"),
                 "condition of a directive");
}

static bool copies_after(const char *before)
{
    return writes(function(pm_arena_format(
        &test_arena, "%s\n#pragma scop\nfor (int i = 0; i < n; i++) b[i] = a[i];\n#pragma endscop",
        before)));
}

TEST(a_pointer_follows_its_assignment_before_the_nest)
{
    assert_fails(copies_after("b = a + 1;"), "may overlap");
    assert_fails(copies_after("double *p = a; p++; if (m) b = &p[2];"), "may overlap");
    assert_succeeds(copies_after("b = malloc(n * sizeof *a); *b = a[0];"));
    assert_succeeds(copies_after("double *t; t = a; a = b; b = t;"));
    assert_succeeds(copies_after("if (m) { double *t = a; a = b; b = t; }"));
}

TEST(a_narrow_integer_is_not_followed)
{
    assert_fails(writes(function("for (int i = 0; i < n; i++) { unsigned char k = i; a[k] = i; }")),
                 "depends on the variable 'k'");
}

TEST(integers_keep_their_types)
{
    assert_contains(code_of("for (long i = 0; i < (long)m * m; i++) a[i] = 0;"),
                    "i < (long)m * m;");
    assert_contains(code_of("for (int i = 0; i < n; i++) a[(long)i * m + 1] = 0;"),
                    "a[(long)i * m + 1]");
    assert_contains(code_of("for (int i = 0; i < n; i++) { long k = i; a[k] = k * c[i]; }"),
                    "a[i] = (long)i * c[i];");
    assert_contains(code_of("for (unsigned i = 0; i < n; i++) a[i] = (i * 1664525) >> 8;"),
                    "a[i] = (unsigned)i * 1664525 >> 8;");
    assert_contains(code_of("for (size_t i = 0; i < n; i++) if (i > 2 && i - 5 < 9) a[i] = 0;"),
                    "if (i > 2 && (unsigned long)i - 5 < 9)");
}

TEST(a_global_that_another_function_sets_has_no_default)
{
    const char *code = test_nest_code("int n = 10, m = 3; double a[1000];\n"
                                      "void f(void) { for (int i = 0; i < n; i++) a[i + m] = 0; }\n"
                                      "int main(int c) { n = 500; f(); return c & m; }",
                                      "", "");
    assert_contains(code, "f_nest(long n, ");
    assert_contains(code, "#define m 3");
}

TEST(a_function_that_sets_a_global_is_not_replaced)
{
    const char *code =
        "int k; void f(int n, double *a) { for (int i = 0; i < n; i++) { k = 2 * i; a[k] = 0; } }";
    assert_contains(test_nest_code(code, "", ""), "void f_nest(");
}

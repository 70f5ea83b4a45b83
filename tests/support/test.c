#include "support/test.h"

#include "base/output.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TESTS = 512, MOST_SETTINGS = 48 };

static struct CMUnitTest tests[MOST_TESTS];
static size_t test_count;
static struct pm_scratch folder;

struct pm_arena test_arena;
struct pm_error test_error;

static int clean_up(void **state)
{
    (void)state;
    pm_arena_free(&test_arena);
    if (*folder.path)
        pm_scratch_remove(&folder);
    *folder.path = '\0';
    return 0;
}

void test_register(const char *name, void (*function)(void **state))
{
    if (test_count == MOST_TESTS)
        abort();
    tests[test_count++] =
        (struct CMUnitTest){ .name = name, .test_func = function, .teardown_func = clean_up };
}

void test_check_between(double actual, double least, double most, const char *what,
                        const char *file, int line)
{
    if (actual >= least && actual <= most)
        return;
    print_error("%s is %.10g, outside %.10g to %.10g\n", what, actual, least, most);
    _fail(file, line);
}

void test_check_close(double actual, double expected, double tolerance, const char *what,
                      const char *file, int line)
{
    double slack = fabs(expected) * tolerance;
    test_check_between(actual, expected - slack, expected + slack, what, file, line);
}

void test_check_outcome(bool succeeded, const char *fragment, const char *file, int line)
{
    if (fragment ? !succeeded && strstr(test_error.message, fragment) : succeeded)
        return;
    print_error("expected %s, and got: %s\n", fragment ? fragment : "success",
                succeeded ? "success" : test_error.message);
    _fail(file, line);
}

struct pm_scenario *test_scenario(const char *machine, const char *model, const char *settings)
{
    struct pm_scenario *scenario = pm_arena_alloc(&test_arena, 1, sizeof *scenario);
    struct pm_setting *list = pm_arena_alloc(&test_arena, MOST_SETTINGS, sizeof *list);
    struct pm_request request = { machine, model, .accept_trace = true, .settings = list };
    char *rest = pm_arena_format(&test_arena, "%s", settings ? settings : "");
    for (char *word = nullptr; (word = strsep(&rest, " "));) {
        const char *name = strsep(&word, "=");
        if (*name)
            list[request.setting_count++] = (struct pm_setting){ .name = name, .value = word };
    }
    assert_succeeds(pm_scenario_load(&request, &test_arena, scenario, &test_error));
    return scenario;
}

struct pm_prediction *test_predict(const char *machine, const char *model, const char *settings)
{
    struct pm_prediction *prediction = pm_arena_alloc(&test_arena, 1, sizeof *prediction);
    assert_succeeds(pm_scenario_predict(test_scenario(machine, model, settings), &test_arena,
                                        prediction, &test_error));
    return prediction;
}

const char *test_file(const char *name, const char *content)
{
    if (!*folder.path)
        assert_succeeds(pm_scratch_create(&folder, &test_error));
    const char *path = pm_arena_format(&test_arena, "%s/%s", folder.path, name);
    assert_succeeds(
        pm_output_write(path, (struct pm_text){ content, strlen(content) }, &test_error));
    return path;
}

const char *test_source_path(const char *relative)
{
    return pm_arena_format(&test_arena, "%s/%s", PM_TOP, relative);
}

/* An argument is a pattern, such as 'gemm_*', that picks the tests to run. */
int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests("tests", tests, test_count, nullptr, nullptr) != 0;
}

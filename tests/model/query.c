#include "support/test.h"

#include "model/perfmodel.h"

#include <string.h>

TEST(a_query_gives_what_the_command_gives)
{
    struct pm_query *query = pm_query_create();
    const struct pm_prediction *expected =
        test_predict("phi7110", "dgemm", "m=700 kc=96 machine.L2.size=1MiB");
    assert_true(pm_query_load(query, "phi7110", "dgemm", (const char *[]){ "m=700", nullptr }));
    assert_true(pm_query_set_number(query, "kc", 96) &&
                pm_query_set(query, "machine.L2.size", "1MiB") && pm_query_predict(query));
    assert_close(pm_query_number(query, "seconds"), expected->seconds, 0);
    assert_close(pm_query_number(query, "traffic.memory.bytes"), expected->traffic[2].bytes, 1e-6);
    assert_close(pm_query_number(query, "machine.L1.latency"), 3 / 1.1e9, 1e-12);
    assert_string_equal(pm_query_text(query, "machine.L2.size"), "1MiB");
    assert_true(pm_query_number(query, "mc") >= pm_query_number(query, "mr"));
    double total = 0;
    for (size_t i = 0; pm_query_phase(query, i); i++)
        total += pm_query_number(
            query, pm_arena_format(&test_arena, "phases.%s.seconds", pm_query_phase(query, i)));
    assert_close(total, expected->seconds, 1e-12);
    pm_query_free(query);
}

TEST(a_failed_call_says_why_and_changes_nothing)
{
    struct pm_query *query = pm_query_create();
    assert_false(pm_query_predict(query));
    assert_non_null(strstr(pm_query_error(query), "nothing is loaded"));
    assert_true(pm_query_load(query, "phi7110", "dgemm", nullptr) && pm_query_predict(query));
    double before = pm_query_number(query, "seconds");
    assert_false(pm_query_set(query, "kc", "-3") || pm_query_set_number(query, "m", NAN) ||
                 pm_query_set_number(query, "affinity", 9));
    assert_close(pm_query_number(query, "seconds"), before, 0);
    assert_false(pm_query_transform(query, "tile(i=4)"));
    assert_true(pm_query_set(query, "threads", "9999"));
    assert_true(isnan(pm_query_number(query, "seconds")));
    assert_false(pm_query_predict(query));
    assert_non_null(strstr(pm_query_error(query), "use at most 240"));
    pm_query_free(query);
}

static double seconds_of(const char *model, int size)
{
    struct pm_query *query = pm_query_create();
    bool done = pm_query_load(query, "xeon-e5-2690", model, nullptr) &&
                pm_query_set_number(query, *model == 'j' ? "N" : "n", size) &&
                pm_query_predict(query);
    double seconds = done ? pm_query_number(query, "seconds") : NAN;
    pm_query_free(query);
    return seconds;
}

TEST(threads_may_use_their_own_queries_at_once)
{
    enum { COUNT = 32 };
    static const char *const models[] = { "dgemm", "zgemv", "triangular", "jacobi" };
    double together[COUNT];
#pragma omp parallel for num_threads(4) schedule(dynamic)
    for (int i = 0; i < COUNT; i++)
        together[i] = seconds_of(models[i % 4], 100 + i);
    for (int i = 0; i < COUNT; i++)
        assert_close(together[i], seconds_of(models[i % 4], 100 + i), 0);
}

/* Formulas and CSV files as users write them. */
#include "schedule/facts.h"

static struct pm_prediction prediction;

static bool predict_with(const char *model, const struct pm_setting *settings, size_t count)
{
    struct pm_request request = {
        .machine = "xeon-e5-2690", .model = model, .settings = settings, .setting_count = count
    };
    struct pm_scenario *scenario = pm_arena_alloc(&test_arena, 1, sizeof *scenario);
    return pm_scenario_load(&request, &test_arena, scenario, &test_error) &&
           pm_scenario_predict(scenario, nullptr, &prediction, &test_error);
}

static bool predict(const char *name, const char *value)
{
    struct pm_setting settings[] = { { .name = "threads", .value = "2" },
                                     { .name = name, .value = value } };
    return predict_with("triangular", settings, PM_COUNT(settings));
}

static bool predict_table(const char *content)
{
    return predict("costs", test_file("costs.csv", content));
}

TEST(tables_may_be_saved_in_many_ways)
{
    static const char *const tables[] = {
        "seconds\n0.0015\n0.002\n0.006\n",
        "\357\273\277My rows\r\n\r\nIteration;Time (ms)\r\n1;1,5\r\n\r\n2;2\r\n3;6\r\n",
        "thread\ti\tcost_us\n1\t20\t6000\n0\t0\t1.5e3\n0\t10\t2000\n",
        "name,TIME\na,1.5 ms\nb,2000us\nc,0.006s\nTotal,9.5ms\n",
        "cost\n1.5ms\n2ms\n6ms",
        "ms,machine\n1.5,xeon-e5-2690\n2,\n6,xeon-e5-2690\n",
    };
    for (size_t at = 0; at < PM_COUNT(tables); at++) {
        assert_succeeds(predict_table(tables[at]));
        assert_close(fact_of(&prediction, "work"), 9.5e-3, 1e-12);
        assert_close(fact_of(&prediction, "imbalance"), 6 / 4.75, 1e-12);
    }
    assert_succeeds(predict_table("100\n300\n"));
    assert_close(fact_of(&prediction, "imbalance"), 1.5, 1e-12);
    assert_succeeds(predict_table("bytes,flops\n1,10\n2,30\n"));
    assert_close(prediction.flops, 40, 0);
    assert_close(prediction.phases[0].bytes, 3, 0);
}

TEST(bad_tables_name_the_cause)
{
    assert_fails(predict_table("i,seconds\n0,1\n1,-2\n"),
                 "costs.csv:3: seconds is -2; a cost cannot");
    assert_fails(predict_table("name,colour\na,red\n"), "no header names a column 'seconds'");
    assert_fails(predict_table("seconds\n1\nslow\n"), "costs.csv:3: seconds is 'slow'");
    assert_fails(predict_table("i,seconds\n0,1\n1,\n"), "costs.csv:3: seconds is ''");
    assert_fails(predict_table("time\n12\n"), "without a unit");
    assert_fails(predict_table("cost\n0.002\n0.001\n"), "all of these are below 1");
    assert_fails(predict_table("ms,us\n1,1000\n"), "both give seconds");
    assert_fails(predict_table("ms,flops\n1,1000\n"), "keep one or the other");
    assert_fails(predict_table("i,ms\n0,1\n0,1\n2,1\n"), "gaps or repeats");
    assert_fails(predict_table("i,ms\n0,1\n1,1\n4,1\n"), "gaps or repeats");
    assert_fails(predict_table("ms,machine\n1,no-such-machine\n"), "measured on");
    assert_fails(predict_table("cycles\n0\n0\n"), "every iteration costs 0");
}

TEST(bad_formulas_name_the_cause)
{
    assert_fails(predict("cost", "1000 - i"),
                 "is -1 cycles at i = 1001; a cost cannot be negative");
    assert_fails(predict("cost", "1 / i"), "at i = 0");
    assert_fails(predict("cost", "i * flops + 5"), "a term without a unit");
    assert_fails(predict("cost", "5ns * i + 100"), "a term without a unit");
    assert_fails(predict("cost", "i*8B+100"), "a term without a unit");
    assert_fails(predict("cost", "i > 9 ? 1e-3s : 2"), "a term without a unit");
    assert_fails(predict("cost", "i * 32B/cycle"), "holds a rate");
    assert_fails(predict("cost", "2cycles * 3cycles"), "more than one");
    assert_fails(predict("cost", "i * flops * bytes"), "more than one");
    assert_fails(predict("cost", "i * flops + 5ns"), "mixes units");
    assert_fails(predict("cost", "i * flosp"), "did you mean 'flops'");
    assert_fails(predict("offload", "0.5"), "has no coprocessor");
    assert_fails(predict("variant", "vector"), "belongs to the factorization");
}

TEST(numbers_may_carry_the_unit)
{
    static const char *const costs[] = { "(i + 1) * 5ns + 1e-6s", "max(1e+2,i)*1.5us-2e-9s",
                                         "i%2 ? 1KiB : 0", "ceil(i*8B/64B)*64B",
                                         "1cycle+i*2cycles" };
    for (size_t at = 0; at < PM_COUNT(costs); at++)
        assert_succeeds(predict("cost", costs[at]));
}

TEST(a_model_file_finds_its_table_beside_itself)
{
    test_file("rows.csv", "cycles\n5\n7\n");
    const char *model =
        test_file("rows.xml", "<model format='1' kind='parallel'><set costs='rows.csv'/></model>");
    assert_succeeds(predict_with(model, nullptr, 0));
    assert_close(fact_of(&prediction, "work"), 12, 0);
    struct pm_setting settings[] = { { .name = "cost", .value = "i" },
                                     { .name = "n", .value = "4" } };
    assert_succeeds(predict_with(model, settings, 2));
    assert_close(fact_of(&prediction, "work"), 6, 0);
    assert_fails(predict_with(model, &settings[1], 1), "has 2 rows");
    assert_fails(
        predict_with(test_file("none.xml", "<model format='1' kind='parallel'/>"), nullptr, 0),
        "has no costs");
}

TEST(a_schedule_may_bring_its_chunk)
{
    assert_succeeds(predict("schedule", "dynamic, 50"));
    assert_close(fact_of(&prediction, "chunks"), 2000 / 50.0, 0);
    assert_close(
        fact_of(test_predict("phi7110", "triangular", "schedule=static,50 chunk=4"), "chunks"), 500,
        0);
    assert_fails(predict("schedule", "dynamic,many"), "chunk is");
}

#include "support/test.h"

#include "model/grid.h"

static bool parse(const char *first, const char *second, struct pm_grid *grid)
{
    return pm_grid_parse(test_scenario("phi7110", "dgemm", ""), (const char *[]){ first, second },
                         second ? 2 : 1, 1e6, &test_arena, grid, &test_error);
}

static const char *values_of(const char *option)
{
    struct pm_grid grid;
    const char *text = "";
    assert_succeeds(parse(option, nullptr, &grid));
    for (uint64_t point = 0; point < grid.count; point++) {
        struct pm_label label;
        text = pm_arena_format(
            &test_arena, "%s%s%s", text, point ? " " : "",
            pm_field_spell(grid.axes[0].knobs[0].field, pm_grid_value(&grid, 0, point), &label));
    }
    return text;
}

TEST(lists_and_ranges_include_their_ends)
{
    assert_string_equal(values_of("m,n,k=200:1100:300"), "200 500 800 1100");
    assert_string_equal(values_of("m=8, 16,20:22"), "8 16 20 21 22");
    assert_string_equal(values_of("m=30:5:-10"), "30 20 10");
    assert_string_equal(values_of("alpha=0.1:0.4:0.1"), "0.1 0.2 0.3 0.4");
    assert_string_equal(values_of("machine.L2.size=256KiB:2MiB:x2"), "256KiB 512KiB 1MiB 2MiB");
    assert_string_equal(values_of("machine.L2.latency=10cycles:30cycles:10cycles"),
                        "10cycles 20cycles 30cycles");
    assert_string_equal(values_of("affinity=Scatter,compact"), "scatter compact");
    assert_string_equal(values_of("kc=auto,64"), "auto 64");
}

TEST(the_last_axis_moves_fastest)
{
    struct pm_grid grid;
    assert_succeeds(parse("m=1,2", "n=10,20,30", &grid));
    assert_int_equal(grid.count, 6);
    assert_close(pm_grid_value(&grid, 0, 4).number, 2, 0);
    assert_close(pm_grid_value(&grid, 1, 4).number, 20, 0);
}

TEST(a_bad_grid_is_refused)
{
    static const char *const cases[][3] = {
        { "m", nullptr, "write NAME=" },
        { "m=1:9:0", nullptr, "other than 0" },
        { "m=9:1:1", nullptr, "steps away" },
        { "m=1:9:x1", nullptr, "never moves" },
        { "m=1:9:0.5", nullptr, "whole number" },
        { "m=1,2", "k,m=3", "varied twice" },
        { "m,affinity=1", nullptr, "cannot move together" },
        { "machine.L2.latency=1ns:9cycles:1ns", nullptr, "mixes cycles and seconds" },
        { "machine.L2.size=1MiB:2MiB", nullptr, "has no step" },
        { "m=1:10000", "n=1:10000", "100000000 points" },
    };
    struct pm_grid grid;
    for (size_t i = 0; i < PM_COUNT(cases); i++)
        assert_fails(parse(cases[i][0], cases[i][1], &grid), cases[i][2]);
}

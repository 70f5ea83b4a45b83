/* Machine files, through the loader that commands use. */
#include "support/test.h"

#include "base/shipped.h"
#include "machine/file.h"

#include <stdlib.h>
#include <string.h>

static bool load_variant(const char *parent, const char *body, struct pm_node *node)
{
    const char *text = pm_arena_format(
        &test_arena, "<machine format='1' extends='%s'>\n%s\n</machine>", parent, body);
    return pm_node_load(test_file("mine.xml", text), &test_arena, node, &test_error);
}

TEST(a_machine_extends_another_and_adds_or_removes_a_level)
{
    struct pm_node node;
    assert_succeeds(load_variant(
        "phi7110",
        "<cache name='L3' size='30 MB' ways='15' line='64B' shared_by='socket' latency='90cycles' "
        "bandwidth='8B/cycle' misses_in_flight='24'/><Processor Cores='72'/>",
        &node));
    assert_string_equal(node.host.name, "mine");
    assert_int_equal(node.host.cache_count, 3);
    assert_int_equal(node.host.caches[2].size_bytes, 30 << 20);
    assert_int_equal(pm_machine_threads(&node.host), 71 * 4);
    assert_succeeds(load_variant("xeon-e5-2690", "<remove name='L2'/>", &node));
    assert_int_equal(node.host.cache_count, 2);
    assert_string_equal(node.host.caches[1].name, "L3");
}

TEST(a_new_clock_ends_turbo_wherever_it_stands)
{
    struct pm_node node;
    assert_succeeds(
        load_variant("xeon-e5-2690", "<core branch_miss='5ns'/><processor clock='1GHz'/>", &node));
    assert_close(node.host.core.branch_miss_cycles, 5, 1e-12);
    assert_close(node.host.turbo.one_core_hz, 0, 0);
}

TEST(the_order_of_settings_does_not_matter)
{
    const struct pm_machine *machine =
        &test_scenario("phi7110", nullptr,
                       "machine.memory.best_bandwidth=99GB/s machine.memory.bandwidth=90GB/s")
             ->node.host;
    assert_close(machine->memory.best_ratio, 1.1, 1e-12);
}

TEST(a_bad_machine_gets_its_line_and_a_remedy)
{
    static const char *const cases[][2] = {
        { "<cahce name='L2'/>",
          "mine.xml:2: a machine has no element <cahce>; did you mean 'cache'?" },
        { "<cache name='L2' sise='1MiB'/>",
          "mine.xml:2: <cache> has no figure 'sise'; did you mean 'size'?" },
        { "<cache name='L2' size='512'/>", "mine.xml:2: L2.size is '512', which has no unit" },
        { "<cache name='L2' size='-1KiB'/>", "mine.xml:2: L2.size is -1KiB; use at least" },
        { "<cache name='L2' size='0KiB'/>", "use at least 1B" },
        { "<cache name='L2' size='1e30KiB'/>", "use at most" },
        { "<cache name='L2' line='48B'/>", "mine.xml:2: L2.line is 48 B; use a power of two" },
        { "<cache name='L3' size='8MiB'/>", "L3.ways is missing" },
        { "<remove name='L2'/><cache name='L2' size='8MiB'/>", "L2.ways is missing" },
        { "<cache size='8MiB'/>", "<cache> has no name" },
        { "<processor cores='8'/>\n<processor cores='9'/>",
          "mine.xml:3: cores is given on line 2 too" },
        { "<processor cores='2.5'/>", "use a whole number" },
        { "<memory best_bandwidth='1GB/s'/>", "below memory.bandwidth" },
        { "<memory>", "not well-formed XML" },
        { "<memory><latency>3ns</latency></memory>", "write it as an attribute" },
        { "<coprocessor machine='phi7110'/>", "a coprocessor needs a link" },
    };
    struct pm_node node;
    for (size_t i = 0; i < PM_COUNT(cases); i++)
        assert_fails(load_variant("phi7110", cases[i][0], &node), cases[i][1]);
    assert_fails(load_variant("mine.xml", "", &node), "more than 16 deep");
    assert_fails(load_variant("phi7100", "", &node), "did you mean 'phi7110'?");
}

TEST(a_figure_set_by_name_moves_what_depends_on_it)
{
    const struct pm_machine *before = &test_scenario("xeon-e5-2690", nullptr, "")->node.host;
    const struct pm_machine *after =
        &test_scenario("xeon-e5-2690", nullptr,
                       "machine.clock=2GHz machine.memory.bandwidth=100GB/s machine.l2.SIZE=1MB")
             ->node.host;
    assert_true(before->turbo.one_core_hz > 0 && after->turbo.one_core_hz == 0);
    assert_close(after->memory.bandwidth.number, 100e9, 0);
    assert_close(after->memory.best_ratio, before->memory.best_ratio, 0);
    assert_int_equal(after->caches[1].size_bytes, 1 << 20);
}

static bool compare_figure(void *original, const char *name, struct pm_figure figure)
{
    const struct pm_machine *machines = original;
    struct pm_value first = pm_figure_get(&machines[0], figure),
                    second = pm_figure_get(&machines[1], figure);
    const struct pm_citation *source = pm_machine_citation(&machines[0], name);
    assert_close(second.number, first.number, 1e-14);
    assert_int_equal(second.in_cycles, first.in_cycles);
    if (first.text)
        assert_string_equal(second.text, first.text);
    if (source)
        assert_string_equal(pm_machine_citation(&machines[1], name)->source, source->source);
    return true;
}

TEST(a_machine_written_and_read_back_is_the_same)
{
    for (const struct pm_shipped *file = pm_shipped_files; strcmp(file->folder, "machines") == 0;
         file++) {
        struct pm_machine machines[2] = {
            test_scenario(file->name, nullptr, "machine.L1.latency=1.2345678ns")->node.host
        };
        char *text = nullptr;
        size_t size = 0;
        FILE *stream = open_memstream(&text, &size);
        machines[0].title = "<\"Ξ\" & 'x'>";
        assert_succeeds(pm_machine_write(&machines[0], stream, &test_error));
        fclose(stream);
        machines[1] = test_scenario(test_file("copy.xml", text), nullptr, "")->node.host;
        free(text);
        assert_string_equal(machines[1].title, machines[0].title);
        assert_int_equal(machines[1].cache_count, machines[0].cache_count);
        assert_int_equal(machines[1].tlb_count, machines[0].tlb_count);
        pm_figures_visit(&machines[0], compare_figure, machines);
    }
}

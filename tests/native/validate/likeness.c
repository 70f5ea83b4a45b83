#include "native/validate/likeness.h"
#include "support/test.h"

static struct pm_machine e5(const char *settings, const char *title)
{
    struct pm_machine machine = test_scenario("xeon-e5-2690", nullptr, settings)->node.host;
    machine.isa = "portable";
    machine.title = title;
    return machine;
}

TEST(a_file_with_this_cpus_caches_or_title_is_accepted)
{
    struct pm_machine computer = e5("", "Xeon");
    struct pm_machine published = e5("machine.cores=4", "My node"),
                      what_if = e5("machine.L2.size=1MiB", "Xeon");
    assert_succeeds(pm_likeness_check(&published, &computer, &test_error));
    assert_succeeds(pm_likeness_check(&what_if, &computer, &test_error));
}

TEST(another_cpu_is_refused_with_the_difference)
{
    struct pm_machine computer = e5("", "Xeon"), other = e5("machine.L2.size=1MiB", "Other");
    assert_fails(pm_likeness_check(&other, &computer, &test_error),
                 "its L2 has 1 MiB and this CPU's has 256 KiB");
    other = e5("", "Other");
    other.cache_count = 2;
    assert_fails(pm_likeness_check(&other, &computer, &test_error), "2 levels of cache");
    other.isa = "knc";
    assert_fails(pm_likeness_check(&other, &computer, &test_error), "it runs knc code");
}

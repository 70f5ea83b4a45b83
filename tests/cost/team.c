#include "cost/plain.h"

static void assert_cores(unsigned threads, enum pm_affinity affinity, const char *expected)
{
    struct pm_team team = team_on(plain_machine(""), threads, affinity, PM_FIRST_TOUCH);
    char cores[32] = "";
    for (unsigned thread = 0; thread < threads; thread++)
        cores[thread] = (char)('0' + pm_team_core_of(&team, thread));
    assert_string_equal(cores, expected);
}

TEST(threads_land_on_cores_by_affinity)
{
    assert_cores(5, PM_BALANCED, "01234");
    assert_cores(10, PM_BALANCED, "0011234567");
    assert_cores(5, PM_COMPACT, "00112");
    assert_cores(10, PM_SCATTER, "0415263704");
}

static void assert_counts_match_the_placement(const struct pm_team *team)
{
    unsigned on_core[8] = {}, on_socket[2] = {}, on_cache[4] = {};
    unsigned cores = 0, sockets = 0, caches = 0, most_threads = 0, most_cores = 0;
    for (unsigned thread = 0; thread < team->threads; thread++) {
        unsigned core = pm_team_core_of(team, thread), socket = pm_team_socket_of(team, thread);
        caches += on_cache[core / 2]++ == 0;
        if (on_core[core]++ == 0) {
            cores++;
            sockets += on_socket[socket]++ == 0;
        }
        most_threads = on_core[core] > most_threads ? on_core[core] : most_threads;
        most_cores = on_socket[socket] > most_cores ? on_socket[socket] : most_cores;
    }
    assert_int_equal(team->cores, cores);
    assert_int_equal(team->sockets, sockets);
    assert_int_equal(team->threads_per_core, most_threads);
    assert_int_equal(team->cores_per_socket, most_cores);
    assert_int_equal(team->instances[1], caches);
    assert_int_equal(team->instances[2], sockets);
}

TEST(counts_agree_with_placing_each_thread)
{
    const struct pm_machine *machine = plain_machine("machine.L2.shared_by=2");
    for (unsigned affinity = PM_BALANCED; affinity <= PM_SCATTER; affinity++)
        for (unsigned threads = 1; threads <= 16; threads++) {
            struct pm_team team = team_on(machine, threads, affinity, PM_FIRST_TOUCH);
            assert_counts_match_the_placement(&team);
        }
}

TEST(too_many_threads_are_refused)
{
    struct pm_team team;
    assert_fails(
        pm_team_form(plain_machine(""), 17, PM_BALANCED, PM_FIRST_TOUCH, &team, &test_error),
        "has 16");
}

TEST(turbo_follows_the_active_cores_of_a_socket)
{
    const struct pm_machine *machine = &test_scenario("xeon-e5-2690", nullptr, "")->node.host;
    assert_close(team_on(machine, 1, PM_BALANCED, PM_FIRST_TOUCH).clock_hz, 3.8e9, 1e-12);
    assert_close(team_on(machine, 2, PM_SCATTER, PM_FIRST_TOUCH).clock_hz, 3.8e9, 1e-12);
    struct pm_team nine = team_on(machine, 9, PM_BALANCED, PM_FIRST_TOUCH);
    assert_close(pm_team_mean_clock_hz(&nine), (8 * 3.3e9 + 3.8e9) / 9, 1e-12);
    struct pm_team all = team_on(machine, 32, PM_BALANCED, PM_FIRST_TOUCH);
    assert_close(all.clock_hz, 3.3e9, 1e-12);
    assert_close(pm_team_narrow(&all, 1, 1).clock_hz, 3.8e9, 1e-12);
}

TEST(peaks_are_the_published_ones)
{
    const struct pm_machine *phi = &test_scenario("phi7110", nullptr, "")->node.host;
    struct pm_team team = team_on(phi, pm_full_threads(phi), PM_BALANCED, PM_FIRST_TOUCH);
    assert_int_equal(team.threads, 240);
    assert_close(pm_team_peak_flops_per_s(&team, 8), 1056e9, 1e-12);
    team = team_on(&test_scenario("xeon-e5-2690", nullptr, "machine.clock=2.9GHz")->node.host, 16,
                   PM_BALANCED, PM_FIRST_TOUCH);
    assert_close(pm_team_peak_flops_per_s(&team, 4), 2 * 371.2e9, 1e-12);
}

TEST(barriers_grow_with_doublings_and_sockets)
{
    struct pm_team one = plain_team("", 1), two = plain_team("", 2), eight = plain_team("", 8);
    assert_true(pm_team_fork_seconds(&one) == 0);
    assert_close(pm_team_fork_seconds(&two), 1e-6, 1e-12);
    assert_close(pm_team_barrier_seconds(&eight), (400 + 2 * 100 + 2 * 100) * 1e-9, 1e-12);
}

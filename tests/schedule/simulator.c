/* Cases worked on paper, on an E5 with its overheads set by hand. */
#include "schedule/simulator.h"
#include "support/test.h"

static struct pm_effort sum_loads(void *context, uint64_t first, uint64_t end)
{
    const double *loads = context;
    double sum = 0;
    for (; first < end; first++)
        sum += loads ? loads[first] : 1;
    return (struct pm_effort){ sum, sum };
}

static double shared_core(void *context, struct pm_crowd crowd)
{
    (void)context;
    return crowd.siblings;
}

static double shared_memory(void *context, struct pm_crowd crowd)
{
    (void)context;
    return crowd.cores;
}

static struct pm_loop_to_play loop_of(unsigned threads, enum pm_affinity affinity,
                                      struct pm_schedule schedule, const double *loads,
                                      uint64_t count)
{
    struct pm_machine *machine = &test_scenario("xeon-e5-2690", nullptr, "")->node.host;
    machine->openmp = (struct pm_openmp){};
    struct pm_team *team = pm_arena_alloc(&test_arena, 1, sizeof *team);
    assert_succeeds(pm_team_form(machine, threads, affinity, PM_FIRST_TOUCH, team, &test_error));
    return (struct pm_loop_to_play){ .team = team,
                                     .schedule = schedule,
                                     .iterations = { count, sum_loads, .context = (void *)loads },
                                     .pace = { shared_core, nullptr } };
}

static struct pm_played play(struct pm_loop_to_play loop)
{
    struct pm_played played;
    assert_succeeds(pm_loop_play(&loop, &test_arena, &played, &test_error));
    assert_close(played.balanced_seconds + played.dispatch_seconds + played.imbalance_seconds,
                 played.seconds, 1e-12);
    return played;
}

static const struct pm_schedule blocks = { PM_STATIC, 0, PM_LIBGOMP };
static const struct pm_schedule counter = { PM_DYNAMIC, 1, PM_LIBGOMP };

TEST(a_free_thread_takes_the_next_chunk)
{
    static const double loads[] = { 5, 1, 1, 1, 4, 2 };
    struct pm_played played = play(loop_of(2, PM_BALANCED, counter, loads, 6));
    assert_close(played.threads[0].end_seconds, 5 + 2, 1e-12);
    assert_close(played.threads[1].end_seconds, 1 + 1 + 1 + 4, 1e-12);
    assert_int_equal(played.threads[1].chunks, 4);
}

TEST(a_thread_speeds_up_when_its_sibling_ends)
{
    static const double loads[] = { 1, 5, 2, 2 };
    struct pm_played played = play(loop_of(4, PM_COMPACT, blocks, loads, 4));
    assert_close(played.threads[0].end_seconds, 2 * 1, 1e-12);
    assert_close(played.threads[1].end_seconds, 2 * 1 + 4, 1e-12);
    assert_close(played.balanced_seconds, 5, 1e-12);
    assert_close(played.imbalance, 5 / 2.5, 1e-12);
    assert_close(played.core_imbalance, 6 / 5.0, 1e-12);
}

TEST(imbalance_is_free_while_memory_is_saturated)
{
    static const double loads[] = { 1, 2, 7 };
    struct pm_loop_to_play loop = loop_of(3, PM_BALANCED, blocks, loads, 3);
    loop.pace.seconds_per_load = shared_memory;
    assert_close(play(loop).seconds, 10, 1e-12);
    assert_close(play(loop).balanced_seconds, 10, 1e-12);
}

TEST(the_counter_moves_to_one_core_at_a_time)
{
    struct pm_loop_to_play loop = loop_of(8, PM_BALANCED, counter, nullptr, 10000);
    struct pm_openmp *openmp = &((struct pm_machine *)loop.team->machine)->openmp;
    openmp->contended_dispatch.number = 0.0625;
    assert_close(play(loop).seconds, 10000 * 1.0625 / 8, 0.01);
    openmp->contended_dispatch.number = 0.5;
    assert_close(play(loop).seconds, 10000 * 0.5, 0.01);
    openmp->contended_dispatch.number = 2.5; /* a core takes three chunks before the line leaves */
    assert_close(play(loop).seconds, 10000 * 2.5 / 3, 0.01);
    loop.schedule.runtime = PM_LIBOMP; /* each thread has its own queue */
    openmp->libomp_dispatch.number = 0.25;
    assert_close(play(loop).seconds, 10000 * 1.25 / 8, 0.01);
}

TEST(a_late_thread_takes_less)
{
    struct pm_loop_to_play loop = loop_of(2, PM_BALANCED, counter, nullptr, 10);
    loop.start_seconds = (const double[]){ 0, 4 };
    assert_close(play(loop).seconds, 7, 1e-12);
    assert_int_equal(play(loop).threads[1].chunks, 3);
}

TEST(uniform_loops_need_no_visit)
{
    struct pm_loop_to_play loop =
        loop_of(5, PM_BALANCED, (struct pm_schedule){ .chunk = 7 }, nullptr, 1003);
    struct pm_played visited = play(loop);
    loop.iterations.uniform = true;
    for (unsigned thread = 0; thread < 5; thread++)
        assert_close(play(loop).threads[thread].end_seconds, visited.threads[thread].end_seconds,
                     0);
    loop.iterations.count = 35000000000000;
    assert_close(play(loop).seconds, 7e12, 0);
    loop.schedule = counter;
    assert_fails(pm_loop_play(&loop, &test_arena, &visited, &test_error), "use a larger chunk");
}

/* The subjects here report made-up times, so nothing depends on this computer's speed. */
#include "native/measure/rounds.h"
#include "native/measure/buffer.h"
#include "native/measure/computer.h"
#include "native/measure/pin.h"
#include "support/test.h"

#include <omp.h>
#include <sched.h>

struct fake {
    double call_seconds;
    uint64_t most_calls;
    unsigned turns; /* times that it took over from another */
    bool fails;
};

static bool run_fake(void *state, uint64_t calls, double *seconds, struct pm_error *error)
{
    static const struct fake *previous;
    struct fake *fake = state;
    unsigned turns = fake->turns;
    fake->turns = turns + (previous != fake);
    previous = fake;
    fake->most_calls = calls > fake->most_calls ? calls : fake->most_calls;
    *seconds = (double)calls * fake->call_seconds;
    return !fake->fails || pm_fail(error, PM_NOWHERE, "the subject broke");
}

TEST(subjects_take_turns_and_short_calls_are_repeated)
{
    struct fake fakes[] = { { .call_seconds = 1e-8 }, { .call_seconds = 2e-3 } };
    struct pm_subject subjects[] = { { .run = run_fake, .state = &fakes[0] },
                                     { .run = run_fake, .state = &fakes[1] } };
    struct pm_rounds rounds = { .seconds = 1e-3, .least_rounds = 6 };
    assert_succeeds(pm_rounds_run(&rounds, subjects, 2, &test_error));
    assert_close(subjects[0].timing.seconds, 1e-8, 1e-9);
    assert_close(subjects[1].timing.seconds, 2e-3, 1e-9);
    assert_between((double)subjects[0].timing.calls, 25000, 50001);
    assert_int_equal(subjects[1].timing.calls, 1);
    assert_true(fakes[0].turns >= 3 && fakes[1].turns >= 3);
    assert_true(rounds.clock_hz > 0);
}

TEST(a_cold_subject_makes_one_call_at_a_time)
{
    struct fake fake = { .call_seconds = 1e-6 };
    struct pm_subject subject = { .run = run_fake, .state = &fake, .cold = true };
    struct pm_rounds rounds = { .seconds = 1e-3, .least_rounds = 2 };
    assert_succeeds(pm_rounds_run(&rounds, &subject, 1, &test_error));
    assert_int_equal(fake.most_calls, 1);
}

TEST(a_failing_subject_ends_the_rounds)
{
    struct fake fake = { .call_seconds = 1e-3, .fails = true };
    struct pm_subject subject = { .run = run_fake, .state = &fake };
    struct pm_rounds rounds = { .seconds = 100 };
    assert_fails(pm_rounds_run(&rounds, &subject, 1, &test_error), "the subject broke");
}

TEST(each_thread_of_a_team_gets_a_cpu_of_its_own)
{
    const struct pm_computer *computer = pm_computer_get(&test_error);
    assert_non_null(computer);
    unsigned most = pm_machine_threads(&computer->machine), threads = most < 4 ? most : 4;
    cpu_set_t before, after, used;
    sched_getaffinity(0, sizeof before, &before);
    CPU_ZERO(&used);
    assert_succeeds(pm_pin_team(threads, PM_BALANCED, &test_error));
    int cpus[4] = {};
#pragma omp parallel num_threads(threads)
    cpus[omp_get_thread_num()] = sched_getcpu();
    for (unsigned thread = 0; thread < threads; thread++) {
        assert_int_equal(cpus[thread], pm_pin_cpu(thread, threads, PM_BALANCED));
        CPU_SET((size_t)cpus[thread], &used);
    }
    assert_int_equal(CPU_COUNT(&used), threads);
    pm_pin_release();
    sched_getaffinity(0, sizeof after, &after);
    assert_true(CPU_EQUAL(&before, &after));
    assert_fails(pm_pin_team(most + 1, PM_BALANCED, &test_error), "this process may use");
}

TEST(buffers_are_aligned_zeroed_and_bounded)
{
    uint64_t sizes[] = { pm_small_page_bytes(), pm_huge_page_bytes() };
    for (size_t i = 0; i < PM_COUNT(sizes) && sizes[i] > 0; i++) {
        char *buffer = pm_buffer_alloc(&test_arena, 100000, sizes[i], &test_error);
        assert_non_null(buffer);
        assert_int_equal((uintptr_t)buffer % sizes[i], 0);
        assert_int_equal(buffer[99999]++, 0);
        assert_between(pm_buffer_huge_share(buffer), 0, (double)i);
    }
    assert_fails(pm_buffer_alloc(&test_arena, 64, 3 << 20, &test_error) != nullptr,
                 "no 3 MiB pages");
    assert_fails(pm_buffer_alloc(&test_arena, (size_t)1 << 60, 0, &test_error) != nullptr, "free");
}

#include "cache/support.h"

static void two_phases(struct pm_access_thread *thread, unsigned index, void *context)
{
    const struct pm_array *arrays = context;
    struct pm_stream streams[] = { pm_stream_of(arrays[0], PM_READ, 0, 8, 8),
                                   pm_stream_of(arrays[0], PM_WRITE, 8000, 4, -4),
                                   pm_stream_of(arrays[0], PM_READ, 16, 8, 0) };
    pm_access_loop(thread, streams, 3, 700 * index);
    pm_access_barrier(thread);
    pm_access_one(thread, arrays[1], PM_WRITE, index, 1);
}

TEST(threads_take_turns_in_order_and_wait_at_a_barrier)
{
    struct recording *seen = test_recording();
    struct pm_array arrays[] = { pm_access_array(&seen->sink, "x", 8001),
                                 pm_access_array(&seen->sink, "y", 3) };
    assert_int_equal(arrays[1].address, 0x10000000 + 8064);
    assert_succeeds(pm_access_team(&seen->sink, 3, two_phases, arrays, &test_error));
    assert_int_equal(seen->count, 6303);
    assert_int_equal(seen->threads[0], 1);
    assert_int_equal(seen->threads[32], 2);
    uint64_t done[3] = {};
    for (size_t i = 0; i < 6300; i++) {
        uint64_t at = done[seen->threads[i]]++;
        uint64_t offsets[] = { at / 3 * 8, 8000 - at / 3 * 4, 16 };
        assert_int_equal(seen->accesses[i].address, arrays[0].address + offsets[at % 3]);
        assert_int_equal(seen->accesses[i].type, at % 3 == 1 ? PM_WRITE : PM_READ);
    }
    for (size_t i = 6300; i < 6303; i++)
        assert_int_equal(seen->accesses[i].array, 1);
}

static void endless(struct pm_access_thread *thread, unsigned index, void *array)
{
    struct pm_stream stream = pm_stream_of(*(struct pm_array *)array, PM_READ, index, 8, 0);
    pm_access_loop(thread, &stream, 1, UINT64_MAX);
}

TEST(a_sink_that_fails_stops_the_team)
{
    struct recording *seen = test_recording();
    struct pm_array arrays[2] = { pm_access_array(&seen->sink, "x", 8001) };
    assert_fails(pm_access_team(&seen->sink, 9, two_phases, arrays, &test_error), "is full");
    seen->count = PM_COUNT(seen->accesses) - 1;
    assert_fails(pm_access_team(&seen->sink, 1, endless, arrays, &test_error), "is full");
}

TEST(arrays_of_one_name_are_counted_together)
{
    struct pm_access_sink sink = {};
    struct pm_array first = pm_access_array(&sink, "buffer", 10);
    struct pm_array second = pm_access_aligned_array(&sink, "buffer", 10, 4096);
    assert_int_equal(first.index, second.index);
    assert_int_equal(second.address, first.address + 4096);
    for (int i = 0; i < 100; i++)
        assert_true(pm_access_array(&sink, pm_arena_format(&test_arena, "a%d", i), 1).index <
                    PM_MAX_ARRAYS);
    assert_string_equal(sink.arrays[PM_MAX_ARRAYS - 1].text, "others");
}

#include "support/test.h"

#include "base/output.h"
#include "base/process.h"

static const char *content_of(const char *path)
{
    struct pm_text text;
    assert_succeeds(pm_file_read(path, 100, &test_arena, &text, &test_error));
    return text.data;
}

TEST(an_output_replaces_a_file_only_when_it_is_complete)
{
    const char *path = test_file("result.txt", "earlier");
    struct pm_output output;
    for (int complete = 0; complete < 2; complete++) {
        assert_succeeds(pm_output_open(&output, path, &test_error));
        fputs("later", output.stream);
        fflush(output.stream);
        assert_string_equal(content_of(path), "earlier");
        assert_int_equal(pm_output_close(&output, complete, &test_error), complete);
    }
    assert_string_equal(content_of(path), "later");
}

TEST(a_process_gets_its_input_and_its_words_unchanged)
{
    struct pm_process process = { (const char *[]){ "sh", "-c", "cat; echo \"$0\" >&2; exit 3",
                                                    "`a b`", nullptr },
                                  .input = { "in", 2 } };
    assert_succeeds(pm_process_run(&process, &test_arena, &test_error));
    assert_string_equal(process.output.data, "in");
    assert_string_equal(process.messages.data, "`a b`\n");
    assert_int_equal(process.exit_status, 3);
    process.argv = (const char *[]){ "no-such-program", nullptr };
    assert_fails(pm_process_run(&process, &test_arena, &test_error), "install it");
}

TEST(a_file_past_the_limit_is_refused)
{
    struct pm_text text;
    assert_fails(pm_file_read("/dev/zero", 1024, &test_arena, &text, &test_error),
                 "limit of 1 KiB");
}

TEST(a_growing_array_keeps_its_items)
{
    size_t *items = nullptr;
    for (size_t count = 0; count < 3000; count++) {
        items = pm_arena_grow(&test_arena, items, count, sizeof *items);
        items[count] = count;
    }
    for (size_t i = 0; i < 3000; i++)
        assert_int_equal(items[i], i);
    assert_null(pm_arena_alloc(&test_arena, SIZE_MAX / 2, 4));
}

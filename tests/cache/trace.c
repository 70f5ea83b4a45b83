#include "cache/trace.h"
#include "cache/support.h"

#include <stdlib.h>

/* The trace, written out again as extended din. */
static const char *rewritten(const char *text)
{
    char *result = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&result, &size);
    struct pm_access_sink sink = pm_trace_writer(stream);
    bool ok = pm_trace_read(test_file("trace", text), PM_TRACE_AUTO, &sink, &test_error);
    fclose(stream);
    assert_true(pm_arena_adopt(&test_arena, result, free));
    return ok ? result : nullptr;
}

TEST(din_is_four_aligned_bytes)
{
    assert_string_equal(
        rewritten("0 1003\n1 0xABCDEF012 rest\n2 40\n3 8\n4 10\n5 ffffffffffffffff"),
        "r 1000 4\nw abcdef010 4\nr 8 4\nc 10 4\nv fffffffffffffffc 4\n");
}

TEST(extended_din_has_hexadecimal_sizes)
{
    assert_string_equal(rewritten("R 1003 10\nw 0X20 0x8\ni 40 4\nm 1 1\nC 0 0\nv 0 0\n"),
                        "r 1003 10\nw 20 8\nr 1 1\nc 0 0\nv 0 0\n");
}

TEST(lackey_has_decimal_sizes_and_modifies)
{
    assert_string_equal(rewritten("==7== Lackey\nSB 0401ab70\nI  0401ab70,3\n S 1fff000d78,16\n"
                                  " L 04033e00,8\n M 0000000000000000010,10\n==7== \n"),
                        "w 1fff000d78 10\nr 4033e00 8\nr 10 a\nw 10 a\n");
}

TEST(a_rough_file_reads_like_a_clean_one)
{
    assert_string_equal(
        rewritten("\xef\xbb\xbf# title\r\n\r\n  0\t10  # first\r\n\t\r\n1   20\r0 30\r"),
        "r 10 4\nw 20 4\nr 30 4\n");
}

TEST(a_bad_line_is_named)
{
    static const char *const cases[][2] = {
        { "0 10\r\n\r\n7 10\r\n", "trace:3: '7 10' is not a record; a din record" },
        { "0 10\n0 1g\n", "trace:2:" },
        { "0 10\n0\n", "trace:2:" },
        { "0 10\n0 0x\n", "trace:2:" },
        { "0 10000000000000000\n", "trace:1:" },
        { "r 10 4\nr 10\n", "trace:2: 'r 10' is not a record; an extended din" },
        { "r 10 0\n", "a size is from 1 B" },
        { "r 10 100001\n", "a size is from 1 B" },
        { "r ffffffffffffffff 2\n", "within 64-bit addresses" },
        { " L 10,4\nhello\n", "trace:2: 'hello' is not a record; a lackey" },
        { " L 10,99999999999999999999999\n", "trace:1:" },
        { "hello\n", "trace:1: 'hello' is not a record; a trace has" },
        { "\xff\xfe\x30\n", "UTF-16" },
        { "# nothing\nI  10,4\n", "no data access" },
    };
    for (size_t i = 0; i < PM_COUNT(cases); i++)
        assert_fails(rewritten(cases[i][0]) != nullptr, cases[i][1]);
}

TEST(lines_are_counted_across_buffers)
{
    enum { LINES = 40000 };
    char *text = pm_arena_alloc(&test_arena, LINES + 1, 16), *at = text;
    for (unsigned line = 0; line < LINES; line++)
        at += sprintf(at, "0 %x\r\n", line * line);
    sprintf(at, "oops\r\n");
    assert_fails(rewritten(text) != nullptr, "trace:40001:");
}

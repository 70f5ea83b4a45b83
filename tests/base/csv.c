#include "support/test.h"

#include "base/csv.h"
#include "base/name.h"

static bool is_seconds(const char *name)
{
    return pm_name_equal(name, "seconds");
}

static bool note_row(void *context, const struct pm_csv_row *row, struct pm_error *error)
{
    (void)error;
    const char **seen = context;
    for (size_t i = 0; i < row->count; i++)
        *seen = pm_arena_format(&test_arena, "%s%s%c", *seen, row->cells[i],
                                i + 1 < row->count ? '|' : '/');
    return true;
}

static bool read_csv(const char *content, const char **seen)
{
    struct pm_csv_reader reader = { is_seconds, "'seconds'", true, note_row, seen };
    *seen = "";
    return pm_csv_read(test_file("runs.csv", content), &reader, &test_error);
}

TEST(a_csv_reads_the_same_however_it_was_saved)
{
    static const char *const forms[] = {
        "n,seconds\n1000,0.5\n2000,1.125\n",
        "Results, seconds\nn;seconds\n1000;0,5\n2000;1,125\n",
        "\ufeffN, Seconds \r\n1000, 0.5\r\n\r\n2000, 1.125",
        "n;seconds\r1000;0,5\r2000;1,125\r",
        "n;seconds\n1\u00a0000;0,5\n2 000;1,125\n",
        "n;seconds\n1.000;0,5\n2.000;1,125\n",
        "Runs of Monday, in full\n\nn\tseconds\n1000\t0.5\n\t\n2000\t1.125\n",
        "sep=;\n\"n\";\"seconds\";\n\"1000\";\"0.5\";\n# a remark\n2000;1.125;\n",
        "n,seconds\n\"1,000\",0.5\n\"2,000\",1.125\n",
    };
    for (size_t i = 0; i < PM_COUNT(forms); i++) {
        const char *seen = nullptr;
        assert_succeeds(read_csv(forms[i], &seen));
        assert_string_equal(seen, "1000|0.5/2000|1.125/");
    }
}

TEST(a_row_of_figures_is_never_the_header)
{
    const char *seen = nullptr;
    assert_succeeds(read_csv("what,seconds\nseconds,1\nother,2\n", &seen));
    assert_string_equal(seen, "seconds|1/other|2/");
}

TEST(one_column_needs_no_header)
{
    const char *seen = nullptr;
    assert_succeeds(read_csv("1\n2,5\n", &seen));
    assert_string_equal(seen, "1/2.5/");
}

TEST(a_doubtful_csv_is_refused_with_its_line)
{
    const char *seen = nullptr;
    assert_fails(read_csv("n;seconds\n\n8;1,125\n", &seen), "runs.csv:3: in '1,125' the mark may");
    assert_fails(read_csv("n;seconds\n1.000;5\n", &seen), "runs.csv:2: in '1.000'");
    assert_fails(read_csv("n,seconds\n8,1,5\n", &seen), "runs.csv:2: the row has 3 cells");
    assert_fails(read_csv("n,time\n8,1\n", &seen), "no header names a column 'seconds'");
    assert_fails(read_csv("iteration\n0\n1\n", &seen), "no header names a column");
    assert_fails(read_csv("n,seconds\n", &seen), "no row of figures");
}

#include "support/test.h"

#include "base/random.h"
#include "report/csv.h"
#include "report/digits.h"
#include "report/page.h"

#include <stdlib.h>

TEST(numbers_have_the_digits_that_printf_gives)
{
    uint64_t seed = 7;
    for (int i = 0; i < 200000; i++) {
        double number = pow(10, 20 * pm_random_share(&seed) - 6);
        if (i % 4 == 0) /* next to a power of ten, where the count of digits changes */
            number = nextafter(pow(10, floor(log10(number))), i % 8 ? 0 : INFINITY);
        struct pm_label expected, label;
        snprintf(expected.text, sizeof expected.text, "%.15g", number);
        assert_string_equal(pm_number_text(number, &label), expected.text);
    }
    assert_string_equal(pm_number_text(0x1p53, &(struct pm_label){ "" }), "9007199254740992");
    assert_string_equal(pm_number_text(0, &(struct pm_label){ "" }), "0");
}

struct capture {
    FILE *stream;
    char *text;
    size_t size;
};

static FILE *begin(struct capture *capture)
{
    return capture->stream = open_memstream(&capture->text, &capture->size);
}

static void expect(struct capture *capture, const char *expected)
{
    fclose(capture->stream);
    assert_string_equal(capture->text, expected);
    free(capture->text);
}

TEST(csv_puts_parameters_first_and_flattens_named_items)
{
    struct capture capture;
    json_t *rows =
        json_loads("[{\"t\": 0.5, \"parameters\": {\"m\": 1}, \"phases\": [{\"name\": \"pack A\", "
                   "\"s\": -2}]},"
                   " {\"parameters\": {\"m\": 2, \"cost\": \"=max(i,1)\"}, \"t\": null}]",
                   0, nullptr);
    pm_csv_write(begin(&capture), rows, true);
    json_decref(rows);
    expect(&capture, "m,cost,t,phases.pack A.s\n1,,0.5,-2\n2,\"'=max(i,1)\",,\n");
}

static void write_table(struct pm_page page)
{
    struct pm_table table = {};
    pm_table_row(&table, "name\ttime");
    pm_table_row(&table, "Ξ<b>\t1 s");
    pm_table_row(&table, "longer\t100 ms");
    pm_page_table(page, nullptr, &table);
}

TEST(a_table_is_aligned_as_text_and_escaped_as_html)
{
    struct capture capture;
    write_table((struct pm_page){ begin(&capture), false });
    expect(&capture, "  name      time\n  Ξ<b>       1 s\n  longer  100 ms\n");
    write_table((struct pm_page){ begin(&capture), true });
    expect(&capture,
           "<div class=\"wide\"><table>\n<tr><th>name</th><th class=\"figure\">time</th></tr>\n"
           "<tr><td>Ξ&#60;b&#62;</td><td class=\"figure\">1 s</td></tr>\n"
           "<tr><td>longer</td><td class=\"figure\">100 ms</td></tr>\n</table></div>\n");
}

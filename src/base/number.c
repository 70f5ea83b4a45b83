/* Numbers as people spell them. */
#include "base/quantity.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

double pm_number_read(const char *text, const char **end)
{
    const char *first = text + (*text == '+' || *text == '-');
    *end = text;
    if (!isdigit((unsigned char)first[*first == '.']))
        return 0;
    if (first[0] == '0' && tolower((unsigned char)first[1]) == 'x') {
        *end = first + 1;
        return 0;
    }
    char *stop = nullptr;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    double number = strtod_l(text, &stop, plain);
    freelocale(plain);
    if (!isfinite(number))
        return 0;
    *end = stop;
    return number;
}

static size_t count_of(const char *text, size_t length, char mark)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == mark;
    return count;
}

/* Are the `length` characters a group of up to three digits and then groups of exactly three? */
static bool is_grouped(const char *text, size_t length, char mark)
{
    size_t at = strspn(text, digits);
    if (at == 0 || at > 3 || text[0] == '0')
        return false;
    for (; at < length; at += 4)
        if (text[at] != mark || strspn(text + at + 1, digits) != 3)
            return false;
    return true;
}

static void drop(char *text, size_t length, char mark)
{
    char *to = text;
    for (const char *from = text; *from; from++)
        if (*from != mark || from >= text + length)
            *to++ = *from;
    *to = '\0';
}

bool pm_number_normalise(char *text, char decimal_mark)
{
    char *start = text + (*text == '+' || *text == '-');
    size_t length = strspn(start, "0123456789.,");
    if (length == 0)
        return true;
    size_t commas = count_of(start, length, ','), points = count_of(start, length, '.');
    char mark = decimal_mark;
    if (commas && points)
        mark = memrchr(start, ',', length) > memrchr(start, '.', length) ? ',' : '.';
    else if (commas > 1 || points > 1)
        mark = commas ? '.' : ',';
    else if (!is_grouped(start, length, commas ? ',' : '.'))
        mark = commas ? ',' : '.';
    else if (!mark && commas)
        return false;
    else if (!mark)
        mark = '.';
    char group = mark == ',' ? '.' : ',';
    char *decimal = memchr(start, mark, length);
    size_t whole = decimal ? (size_t)(decimal - start) : length;
    if (memchr(start, group, whole) && !is_grouped(start, whole, group))
        return true; /* not a number; the reader will say so */
    if (decimal)
        *decimal = '.';
    drop(start, whole, group);
    return true;
}

/* The bytes of a space, a no-break one too, or of the digit separators _ and '. */
static size_t separator_length(const char *text)
{
    if (strncmp(text, "\u00a0", 2) == 0)
        return 2;
    if (strncmp(text, "\u202f", 3) == 0)
        return 3;
    return *text && strchr(" \t\r\n_'", *text);
}

bool pm_number_squeeze(const char *text, struct pm_label *label)
{
    size_t length = 0;
    for (const char *at = text; *at;) {
        size_t skipped = separator_length(at), following = strspn(at + skipped, digits);
        bool parts_numbers = length && isdigit((unsigned char)label->text[length - 1]) &&
                             following && following != 3;
        if (skipped && !parts_numbers)
            at += skipped;
        else if (length + 1 < sizeof label->text)
            label->text[length++] = *at++;
        else
            return false;
    }
    label->text[length] = '\0';
    return true;
}

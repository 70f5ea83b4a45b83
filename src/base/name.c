#include "base/name.h"

#include <stdio.h>
#include <string.h>

static int fold(char letter)
{
    if (letter == '-' || letter == ' ')
        return '_';
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

bool pm_name_equal(const char *a, const char *b)
{
    for (a = skip_spaces(a), b = skip_spaces(b); *a && fold(*a) == fold(*b); a++)
        b++;
    return !*skip_spaces(a) && !*skip_spaces(b);
}

const char *pm_name_after(const char *name, const char *prefix)
{
    for (name = skip_spaces(name); *prefix; prefix++, name++)
        if (fold(*name) != fold(*prefix))
            return nullptr;
    return name;
}

static unsigned smaller(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours (Damerau, 1964). */
static unsigned edit_distance(const char *a, const char *b)
{
    enum { LONGEST = sizeof(struct pm_label) };
    unsigned a_length = (unsigned)strnlen(a, LONGEST), b_length = (unsigned)strnlen(b, LONGEST);
    unsigned edits[LONGEST + 1][LONGEST + 1];
    for (unsigned i = 0; i <= a_length; i++) {
        for (unsigned j = 0; j <= b_length; j++) {
            unsigned best = i + j;
            if (i > 0 && j > 0)
                best = smaller(smaller(edits[i - 1][j], edits[i][j - 1]) + 1,
                               edits[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smaller(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

void pm_nearest_offer(struct pm_nearest *nearest, const char *known)
{
    size_t length = strlen(nearest->typed);
    unsigned edits = edit_distance(nearest->typed, known);
    bool is_part = length >= 3 && strcasestr(known, nearest->typed);
    if (!is_part && edits > length / 2 + 1)
        return;
    /* A name that holds all that was typed ranks between one slip and two. */
    unsigned distance = is_part && edits > 1 ? 100 + edits : 100 * edits;
    if (!*nearest->best.text || distance < nearest->distance) {
        nearest->distance = distance;
        snprintf(nearest->best.text, sizeof nearest->best.text, "%s", known);
    }
}

struct pm_label pm_nearest_hint(const struct pm_nearest *nearest)
{
    struct pm_label hint = { "" };
    if (*nearest->best.text)
        snprintf(hint.text, sizeof hint.text, "; did you mean '%.44s'?", nearest->best.text);
    return hint;
}

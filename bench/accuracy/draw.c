#include "draw.h"

#include "base/random.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 32 };

void line_add(struct line *line, const char *format, ...)
{
    size_t used = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

long draw_size(uint64_t *seed, long least, long most)
{
    double exponent =
        log2((double)least) + pm_random_share(seed) * log2((double)most / (double)least);
    long power = lround(exp2(round(exponent)));
    return pm_random_below(seed, 5) == 0 && power >= least && power <= most
               ? power
               : lround(exp2(exponent));
}

/* `choices` starts after the brace. */
static void draw_choice(uint64_t *seed, const char *choices, struct line *line)
{
    uint64_t count = 1;
    for (const char *at = choices; *at != '}'; at++)
        count += *at == '|';
    for (uint64_t skipped = pm_random_below(seed, count); skipped > 0; skipped--)
        choices = strchr(choices, '|') + 1;
    line_add(line, "%.*s", (int)strcspn(choices, "|}"), choices);
}

void draw_pattern(uint64_t *seed, const char *pattern, struct line *line)
{
    for (const char *at = pattern; *at; at++) {
        if (*at == '[') {
            char *colon = nullptr;
            long least = strtol(at + 1, &colon, 10);
            line_add(line, "%ld", draw_size(seed, least, strtol(colon + 1, nullptr, 10)));
            at = strchr(at, ']');
        } else if (*at == '{') {
            draw_choice(seed, at + 1, line);
            at = strchr(at, '}');
        } else {
            line_add(line, "%c", *at);
        }
    }
}

bool line_load(const struct line *line, const struct follower *machine, struct pm_arena *arena,
               struct pm_scenario *scenario, struct pm_error *error)
{
    char *rest = pm_arena_copy(arena, line->text, strlen(line->text));
    struct pm_setting *settings = pm_arena_alloc(arena, MOST_WORDS, sizeof *settings);
    const char **transforms = pm_arena_alloc(arena, MOST_WORDS, sizeof *transforms);
    if (!rest || !settings || !transforms)
        return pm_fail_memory(error);
    struct pm_request request = { .machine = machine->path,
                                  .model = strsep(&rest, " "),
                                  .settings = settings,
                                  .transforms = transforms };
    for (char *word = nullptr; request.setting_count + request.transform_count < MOST_WORDS &&
                               (word = strsep(&rest, " "));) {
        if (strcspn(word, "(") < strcspn(word, "=")) {
            transforms[request.transform_count++] = word;
        } else if (*word) {
            const char *name = strsep(&word, "=");
            settings[request.setting_count++] = (struct pm_setting){ .name = name, .value = word };
        }
    }
    if (!pm_scenario_load(&request, arena, scenario, error))
        return false;
    scenario->node = machine->node;
    return true;
}

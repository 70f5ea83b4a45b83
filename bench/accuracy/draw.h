/* Cases drawn from a seed. A case is a line of words: a model, then NAME=VALUE settings and
 * transformations, so that any case can be given to `perfmodel validate` again. */
#pragma once

#include "follow.h"

struct line {
    char text[512];
};

void line_add(struct line *line, const char *format, ...) PM_PRINTF(2, 3);

/* From `least` to `most`, evenly on a log scale; one in five is a power of two. */
long draw_size(uint64_t *seed, long least, long most);

/* Adds `pattern`, in which "[8:256]" becomes such a size and "{a|b}" one of the choices. */
void draw_pattern(uint64_t *seed, const char *pattern, struct line *line);

/* On the machine as it is now. */
bool line_load(const struct line *line, const struct follower *machine, struct pm_arena *arena,
               struct pm_scenario *scenario, struct pm_error *error);

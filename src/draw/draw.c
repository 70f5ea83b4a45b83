#include "draw/draw.h"

#include "base/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool find_helper(struct pm_arena *arena, const char **path, struct pm_error *error)
{
    char *self = realpath("/proc/self/exe", nullptr);
    if (!self)
        return pm_fail(error, PM_NOWHERE, "cannot find perfmodel-draw, since /proc/self/exe: %s",
                       strerror(errno));
    *path = pm_path_beside(self, "perfmodel-draw", arena);
    free(self);
    if (!*path)
        return pm_fail_memory(error);
    return access(*path, X_OK) == 0 ||
           pm_fail(error, (struct pm_place){ .file = *path },
                   "%s; graphs need perfmodel-draw in the folder of perfmodel", strerror(errno));
}

bool pm_draw(const json_t *document, const char *format, struct pm_arena *arena,
             struct pm_text *picture, struct pm_error *error)
{
    const char *argv[] = { nullptr, format, nullptr };
    char *input = json_dumps(document, JSON_COMPACT);
    if (!input || !pm_arena_adopt(arena, input, free))
        return pm_fail_memory(error);
    struct pm_process process = { .argv = argv, .input = { input, strlen(input) } };
    if (!find_helper(arena, &argv[0], error) || !pm_process_run(&process, arena, error))
        return false;
    const char *reason = process.signal ? strsignal(process.signal) : process.messages.data;
    if (process.exit_status != 0)
        return pm_fail(error, PM_NOWHERE, "cannot draw the graph: %.*s", (int)strcspn(reason, "\n"),
                       reason);
    *picture = process.output;
    return true;
}

bool pm_draw_inline_svg(const json_t *document, struct pm_arena *arena, const char **svg,
                        struct pm_error *error)
{
    struct pm_text picture;
    if (!pm_draw(document, "svg", arena, &picture, error))
        return false;
    *svg = strstr(picture.data, "<svg");
    return *svg || pm_fail(error, PM_NOWHERE, "perfmodel-draw gave no SVG");
}

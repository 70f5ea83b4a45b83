#include "base/process.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, MOST_OUTPUT_BYTES = 256 << 20 };

/* The three streams are files in memory, so no pipe can fill up or break. */
static bool open_streams(int streams[STREAMS], struct pm_text input)
{
    bool opened = true;
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = memfd_create("perfmodel", MFD_CLOEXEC);
        opened = opened && streams[i] >= 0;
    }
    return opened &&
           (!input.size || pwrite(streams[0], input.data, input.size, 0) == (ssize_t)input.size);
}

static int start(const char *const *argv, const int streams[STREAMS], pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    int cause = posix_spawnp(child, argv[0], &actions, nullptr, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool collect(int stream, const char *program, struct pm_arena *arena, struct pm_text *text,
                    struct pm_error *error)
{
    lseek(stream, 0, SEEK_SET);
    return pm_descriptor_read(stream, program, MOST_OUTPUT_BYTES, arena, text, error);
}

static bool run(struct pm_process *process, const int streams[STREAMS], struct pm_arena *arena,
                struct pm_error *error)
{
    const char *program = process->argv[0];
    pid_t child = 0;
    int status = 0, cause = start(process->argv, streams, &child);
    if (cause)
        return pm_fail(error, PM_NOWHERE, "cannot run %s: %s%s", program, strerror(cause),
                       cause == ENOENT ? "; install it, or put it on the PATH" : "");
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return pm_fail(error, PM_NOWHERE, "cannot wait for %s: %s", program, strerror(errno));
    process->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    process->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return collect(streams[1], program, arena, &process->output, error) &&
           collect(streams[2], program, arena, &process->messages, error);
}

bool pm_process_run(struct pm_process *process, struct pm_arena *arena, struct pm_error *error)
{
    int streams[STREAMS];
    bool done =
        open_streams(streams, process->input)
            ? run(process, streams, arena, error)
            : pm_fail(error, PM_NOWHERE, "cannot run %s: %s", process->argv[0], strerror(errno));
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return done;
}

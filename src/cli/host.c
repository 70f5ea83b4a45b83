#include "cli/host.h"

#include "base/output.h"
#include "native/probe/host.h"

#include <sys/stat.h>

bool pm_cli_probe(struct pm_arguments *arguments,
                  bool (*run)(struct pm_probe *probe, struct pm_error *error),
                  struct pm_probe *probe, struct pm_error *error)
{
    probe->arena = arguments->arena;
    probe->progress = arguments->progress;
    if (!run(probe, error))
        return false;
    for (size_t i = 0; i < probe->warning_count; i++)
        pm_cli_say(arguments, "warning: %s", probe->warnings[i]);
    return true;
}

/* Another process may have probed while this one waited for the lock. */
static bool probe_once(struct pm_arguments *arguments, const struct pm_isa *isa, const char *path,
                       struct pm_error *error)
{
    if (pm_host_is_stored(path))
        return true;
    pm_cli_say(arguments, "probing this computer, once, for about 40 s; the result is kept in %s",
               path);
    struct pm_probe probe = { .isa = isa };
    return pm_cli_probe(arguments, pm_probe_run, &probe, error) &&
           pm_host_store(path, &probe.machine, error);
}

bool pm_cli_host(struct pm_arguments *arguments, const char **path, struct pm_error *error)
{
    const struct pm_isa *isa = nullptr;
    if (!pm_isa_choose(nullptr, &isa, error) || !pm_host_path(isa, arguments->arena, path, error))
        return false;
    if (pm_host_is_stored(*path))
        return true;
    struct pm_arena lock = {};
    bool stored = pm_host_lock(*path, &lock, error) && probe_once(arguments, isa, *path, error);
    pm_arena_free(&lock);
    return stored;
}

static bool check_writable(const char *path, struct pm_error *error)
{
    struct pm_output output;
    struct stat found;
    if (!path || (stat(path, &found) == 0 && S_ISFIFO(found.st_mode)))
        return true; /* closing a pipe would end its reader */
    if (!pm_output_open(&output, path, error))
        return false;
    pm_output_close(&output, false, error);
    return true;
}

bool pm_cli_check_outputs(const struct pm_arguments *arguments, struct pm_error *error)
{
    return check_writable(arguments->output, error) && check_writable(arguments->plot, error);
}

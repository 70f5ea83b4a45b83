#include "follow.h"

#include "machine/file.h"
#include "native/measure/clock.h"
#include "native/probe/probe.h"
#include "native/validate/likeness.h"

#include <math.h>
#include <sys/stat.h>
#include <time.h>

/* For so long an update is as good as a new one. */
static const double fresh_s = 15;

bool follower_open(struct follower *follower, struct pm_error *error)
{
    if (!pm_node_load(follower->path, &follower->arena, &follower->node, error))
        return false;
    follower->first = follower->node;
    struct stat file;
    follower->updated_s = stat(follower->path, &file) == 0
                              ? pm_now_s() - difftime(time(nullptr), file.st_mtime)
                              : -INFINITY;
    follower->isa = pm_likeness_isa(&follower->node.host);
    return follower->isa ||
           pm_fail(error, PM_NOWHERE, "%s was not probed on this computer", follower->path);
}

/* An update that is too noisy leaves the machine as it was. */
bool follower_update(struct follower *follower, bool moved, struct pm_error *error)
{
    struct pm_probe probe = { .isa = follower->isa,
                              .quick = follower->quick,
                              .arena = &follower->arena,
                              .machine = follower->node.host };
    if (follower->fixed || (!moved && pm_now_s() - follower->updated_s < fresh_s))
        return true;
    if (!pm_probe_update(&probe, error))
        return error->status == PM_TOO_NOISY;
    follower->node.host = probe.machine;
    follower->updated_s = pm_now_s();
    return true;
}

#include "follow.h"

#include "machine/file.h"
#include "native/probe/probe.h"
#include "native/validate/likeness.h"

bool follower_open(struct follower *follower, struct pm_error *error)
{
    if (!pm_node_load(follower->path, &follower->arena, &follower->node, error))
        return false;
    follower->first = follower->node;
    follower->isa = pm_likeness_isa(&follower->node.host);
    return follower->isa ||
           pm_fail(error, PM_NOWHERE, "%s was not probed on this computer", follower->path);
}

/* An update that is too noisy leaves the machine as it was. */
bool follower_update(struct follower *follower, struct pm_error *error)
{
    struct pm_probe probe = { .isa = follower->isa,
                              .arena = &follower->arena,
                              .machine = follower->node.host };
    if (follower->fixed)
        return true;
    if (!pm_probe_update(&probe, error))
        return error->status == PM_TOO_NOISY;
    follower->node.host = probe.machine;
    follower->moves += probe.moved;
    return true;
}

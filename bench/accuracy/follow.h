/* The probed machine, kept up to date: a guest's clock, its neighbours and the places of its cores
 * change within a run of the suite. It is only ever updated before a case is predicted. */
#pragma once

#include "model/scenario.h"
#include "native/isa/isa.h"

struct follower {
    const char *path;
    const struct pm_isa *isa;
    struct pm_node first, node; /* as the file has it, and now */
    struct pm_arena arena;
    bool fixed; /* the file stays as it is */
    bool quick; /* its updates are */
    double updated_s;
};

bool follower_open(struct follower *follower, struct pm_error *error);

/* Unless the last update is recent, and the cores have not `moved` since. */
bool follower_update(struct follower *follower, bool moved, struct pm_error *error);

/* The process in which a compiled nest runs, so that its crash is only a message. */
#pragma once

#include "cost/team.h"
#include "loops/nest.h"

#include <sys/types.h>

struct pm_nest_task {
    const char *library;
    const struct pm_nest *timed;
    const struct pm_nest *original; /* nullptr if it is the same */
    unsigned threads;
    enum pm_affinity affinity;
    uint64_t page_bytes;
    double reordered_flops; /* all the flops if sums may be reordered; otherwise 0 */
};

/* The child answers once when it has loaded and checked the nest, and then once for each count of
 * calls that it is sent. */
struct pm_nest_answer {
    bool done;
    double seconds;
    struct pm_error error;
};

/* The child's whole life. */
[[noreturn]] void pm_nest_serve(const struct pm_nest_task *task, int socket);

struct pm_nest_child {
    struct pm_nest_task task;
    pid_t process; /* 0 once it has ended */
    int socket;
};

/* Waits for the check. The child ends with `arena`, in which `child` must lie. */
bool pm_nest_child_start(struct pm_nest_child *child, struct pm_arena *arena,
                         struct pm_error *error);

bool pm_nest_child_run(struct pm_nest_child *child, uint64_t calls, double *seconds,
                       struct pm_error *error);

/* Running another program, with no shell between. */
#pragma once

#include "base/file.h"

struct pm_process {
    const char *const *argv; /* ends with nullptr; argv[0] is looked up in PATH */
    struct pm_text input;
    /* Filled in: */
    struct pm_text output, messages; /* its standard output and standard error */
    int exit_status;                 /* -1 if a signal ended it */
    int signal;                      /* 0 if it exited */
};

/* Waits for the program. Fails only if it cannot be started or its output cannot be kept. */
bool pm_process_run(struct pm_process *process, struct pm_arena *arena, struct pm_error *error);

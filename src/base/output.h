/* Output that replaces a file only once it is complete, and temporary folders. Not part of
 * libperfmodel: these keep a list of paths for the signal handler, and belong to the main thread.
 */
#pragma once

#include "base/file.h"

#include <limits.h>
#include <stdio.h>

struct pm_output {
    FILE *stream;
    char path[PATH_MAX], temporary[PATH_MAX];
};

/* A nullptr path or "-" is standard output. `output` must stay in place until it is closed. */
bool pm_output_open(struct pm_output *output, const char *path, struct pm_error *error);

/* If `complete` and every write succeeded, puts the file in place and returns true. Otherwise an
 * earlier file stays whole; `error` is left alone when `complete` is false. */
bool pm_output_close(struct pm_output *output, bool complete, struct pm_error *error);

/* Opens, writes and closes. */
bool pm_output_write(const char *path, struct pm_text text, struct pm_error *error);

/* A private folder for files, without subfolders. It must stay in place until it is removed. */
struct pm_scratch {
    char path[PATH_MAX];
};

bool pm_scratch_create(struct pm_scratch *scratch, struct pm_error *error);
void pm_scratch_remove(struct pm_scratch *scratch);

/* Removes every unfinished output and scratch folder. Safe in a signal handler. */
void pm_output_abandon_all(void);

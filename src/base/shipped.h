/* The files of machines/ and models/, which are compiled in. */
#pragma once

#include "base/file.h"
#include "base/name.h"

struct pm_shipped {
    const char *folder; /* "machines" or "models" */
    const char *name, *path;
    struct pm_text text;
};

/* Sorted by path; ends with a nullptr folder. */
extern const struct pm_shipped pm_shipped_files[];

/* nullptr if there is none. A shipped name has no '/' or '.', so `./dgemm` is always a file. */
const struct pm_shipped *pm_shipped_find(const char *folder, const char *name);

void pm_shipped_offer(const char *folder, struct pm_nearest *nearest);

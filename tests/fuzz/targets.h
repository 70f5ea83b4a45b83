/* One target for each parser. Any input may be refused; none may crash, leak or break a promise. */
#pragma once

#include "base/file.h"

struct fuzz_input {
    struct pm_text text;
    const char *path; /* a file with the same bytes */
    struct pm_arena *arena;
    struct pm_error *error;
};

struct fuzz_target {
    const char *name, *file_name;
    /* nullptr, or the promise that was broken. */
    const char *(*run)(struct fuzz_input input);
};

extern const struct fuzz_target fuzz_targets[];
extern const size_t fuzz_target_count;

/* Writes the bytes to a file in `folder`, and runs the target on them. */
const char *fuzz_run(const struct fuzz_target *target, const char *folder, const char *data,
                     size_t size);

/* A shared library under test. It stays loaded until the process ends, as its threads may. Call
 * these from the main thread. */
#pragma once

#include "base/arena.h"
#include "cost/team.h"

typedef void pm_function(void);

struct pm_library {
    void *handle;
    const char *path; /* as it was found */
    unsigned threads;
    bool own_threads; /* and not those of this program's OpenMP */
    void (*set_threads)(int64_t threads);
    int (*pin_worker)(int worker, size_t bytes, void *cpus);
};

#define PM_SYSTEM_BLAS "libblas.so.3"

/* `name` is a path, a name for the dynamic linker, "openblas" or "blis". The library will use
 * `threads` threads. Leaves the main thread unpinned. */
bool pm_library_open(const char *name, unsigned threads, struct pm_library *library,
                     struct pm_error *error);

/* What to give dlopen for such a name. `room` has PATH_MAX bytes. */
const char *pm_library_locate(const char *name, char *room);

/* nullptr if it is missing. */
pm_function *pm_library_symbol(const struct pm_library *library, const char *name);

/* Tries the spellings of 32-bit and 64-bit builds of a name such as "dgemm_" or "cblas_dgemm",
 * and leaves the one found in `name`. */
pm_function *pm_library_find(const struct pm_library *library, struct pm_label *name);

/* The file that really holds `function`, with the library's version and kernels if it tells them.
 * nullptr when memory runs out. */
const char *pm_library_describe(const struct pm_library *library, pm_function *function,
                                struct pm_arena *arena);

/* Runs `work` with the library's thread count set and its workers on the CPUs of the pinned team.
 */
void pm_library_run(const struct pm_library *library, enum pm_affinity affinity,
                    void (*work)(void *state), void *state);

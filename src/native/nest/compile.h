/* A nest as a shared library, built by the user's compiler. */
#pragma once

#include "base/output.h"
#include "loops/nest.h"
#include "native/measure/runner.h"

/* What the library exports. `variables` holds the address of each of the nest's variables. */
typedef void pm_nest_call(void *const *variables);
typedef void pm_nest_team(unsigned threads, void (*each)(unsigned thread, void *context),
                          void *context);
#define PM_NEST_TIMED "pm_call_timed"
#define PM_NEST_ORIGINAL "pm_call_original"
#define PM_NEST_TEAM "pm_team" /* runs `each` on a team, which later OpenMP loops then use */

struct pm_nest_library {
    const struct pm_nest *timed;
    const struct pm_nest *original; /* nullptr if it is the same */
    const struct pm_run_options *options;
    unsigned vector_bits; /* of the machine that was predicted */
    /* Filled in: */
    const char *path;    /* in the scratch folder */
    const char *command; /* the compiler and its flags, for the user */
};

bool pm_nest_compile(struct pm_nest_library *build, const struct pm_scratch *scratch,
                     struct pm_arena *arena, struct pm_error *error);

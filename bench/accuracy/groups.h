/* What the suite runs: groups of cases that are drawn and timed alike, and the families in which
 * their errors are counted. */
#pragma once

#include "draw.h"
#include "native/isa/isa.h"

enum family {
    GEMM,
    PACK_A,
    PACK_B,
    KERNEL,
    OPENBLAS,
    SCHEDULES,
    STREAMS,
    LIBRARY2,
    NESTS,
    FAMILIES
};

struct target {
    const char *title;
    double median, p90;
};

extern const struct target targets[FAMILIES];

struct group {
    const char *name;
    enum family family;
    unsigned cases;
    double longest_seconds; /* a case predicted to take longer is drawn again, to bound the run */
    const char *library;
    const char *const *patterns; /* taken in turn; ends with nullptr. nullptr itself: GEMM shapes */
};

extern const struct group groups[];
extern const size_t group_count;

/* Case `index` of a group, for a machine that runs `threads` threads at most. */
struct line group_draw(const struct group *group, unsigned index, unsigned threads, uint64_t *seed);

/* Makes the libraries use their kernels for `isa`, and returns the settings that describe
 * OpenBLAS's; nullptr if they are not known. Call it before they are loaded. */
const char *openblas_choose(const struct pm_isa *isa);

/* What the cost of an iteration is counted in. */
#pragma once

enum pm_part {
    /* These three overlap with each other. */
    PM_PART_FLOPS,
    PM_PART_DIVIDES,
    PM_PART_BYTES,
    /* These add. */
    PM_PART_CYCLES,
    PM_PART_SECONDS,
    /* Those of the factorization, which add too: see schedule/parallel/trial.h. */
    PM_PART_STEPS,
    PM_PART_WINDOWS,
    PM_PART_WIDE_WINDOWS,
    PM_PART_TURNS,
    PM_PARTS,
    PM_FIRST_ADDED_PART = PM_PART_CYCLES,
    PM_USER_PARTS = PM_PART_STEPS,
};

struct pm_parts {
    double of[PM_PARTS];
};

/* A set of parts has bit p for part p. */
static inline bool pm_parts_hold(unsigned set, unsigned part)
{
    return set >> part & 1;
}

/* A unit that a formula or a CSV header may name: `scale` of a part. */
struct pm_part_unit {
    const char *name;
    enum pm_part part;
    double scale;
};

/* nullptr if `name` is none. */
const struct pm_part_unit *pm_part_unit_find(const char *name);

/* "flops", "seconds" and so on. */
const char *pm_part_name(enum pm_part part);

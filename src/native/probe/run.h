/* What the probe's own steps share while it runs. */
#pragma once

#include "native/probe/probe.h"
#include "native/probe/scalar_loops.h"
#include "native/probe/vector_loops.h"

enum { PM_MAX_TIMINGS = 256 };

struct pm_probe_run {
    const char *doing;
    double step_start_s, first_share, last_share; /* of the step, and its part of the progress */
    double patience_s;                            /* left for timing again what was disturbed */
    double hop_seconds;    /* between the first two cores; 0 until it is measured */
    double adds_per_cycle; /* of a core without a neighbour; 0 likewise */
    bool moved;            /* the cores did, after the way between them was measured */
    bool failed;           /* for want of memory */
    size_t timing_count;   /* calls of pm_probe_time */
    double clocks_hz[PM_MAX_TIMINGS], noises[PM_MAX_TIMINGS];
    /* The core is timed twice, since a neighbour can slow it for seconds. These are the fewest
     * cycles yet for one operation of each loop; 0 at first. */
    double vector_cycles[PM_VECTOR_LOOPS], scalar_cycles[PM_SCALAR_LOOPS];
    double all_cores_share; /* their clock over one core's */
};

bool pm_probe_branch_memory(struct pm_probe *probe, struct pm_error *error);
bool pm_probe_window(struct pm_probe *probe, struct pm_error *error);

/* Sets the clock and the turbo clocks from all that has been timed so far. */
void pm_probe_settle_clock(struct pm_probe *probe);

/* Three significant digits, which is all that a timing is good for. */
double pm_probe_round(double figure);

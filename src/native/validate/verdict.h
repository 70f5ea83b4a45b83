/* What a measurement says of a prediction. */
#pragma once

enum pm_verdict {
    PM_OK,
    PM_MISPREDICTED,
    PM_SLOW,
    PM_ABOVE_CEILING,
    PM_WRONG_RESULT,
    PM_NOISY,
    PM_VERDICTS
};

extern const char *const pm_verdict_names[PM_VERDICTS];

#define PM_DEFAULT_TOLERANCE 0.1

struct pm_outcome {
    double predicted_seconds, ceiling_seconds, measured_seconds;
    double noise; /* a share of the measured time */
    bool busy;    /* other programs ran: the time may be too long by any amount */
    bool moved;   /* the cores were not where the probe found them: it may be off either way */
    bool crowded; /* a neighbour ran on a core's other thread: it may be up to twice too long */
    bool wrong;
};

/* Each limit is 0 if the user set none. */
enum pm_verdict pm_verdict_of(const struct pm_outcome *outcome, double tolerance,
                              double min_efficiency);

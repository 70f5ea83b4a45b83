/* What the vector loops measured, and the figures that follow from it. */
#pragma once

#include "native/probe/memory/curve.h"

enum { PM_STREAM_COUNTS = 5 }; /* 4, 8, 16, 32 and 64 streams */
constexpr int PM_SHORT_RUN_BYTES = 4096;
constexpr int PM_LONG_RUN_BYTES = 1 << 17;
constexpr int PM_SHORT_BYPASS_BYTES = 4096;

/* Every time is in seconds for each byte of the working set. */
struct pm_rates {
    double page_bytes;

    struct pm_curve curves[PM_CURVES];
    double mixes[PM_MAX_LEVELS];
    double read_thrice;                      /* in the second cache */
    double overwrite;                        /* in memory, with ordinary stores and no loads */
    double bypass, bypass_mix, short_bypass; /* 0 without streaming stores */
    double lone_stream, streams[PM_STREAM_COUNTS]; /* from memory */
    double short_runs, long_runs, prefetched_runs; /* from memory, for each byte read */
    double scattered_lines;                        /* in flight */
};

/* Sets one core's figures of the caches and of memory that concern capacity and bandwidth. The
 * machine has its clocks, geometry and latencies. */
void pm_rates_record(const struct pm_rates *rates, struct pm_machine *machine);

/* In seconds for each byte of all the cores' working sets together. */
struct pm_team_rates {
    double bytes, page_bytes;     /* of the buffer in memory */
    bool is_guest;                /* of a hypervisor */
    double caches[PM_MAX_CACHES]; /* reading what fits well into a shared one; or 0 */
    double reads, writes, mix;    /* in memory; by streaming stores, if there are any */
    double streams;               /* several for each core, from memory */
    double one_read, one_streams; /* the same by one core alone, in the same rounds */
};

/* What each core reads of a shared cache for `caches`. */
double pm_team_rates_bytes(const struct pm_machine *machine, unsigned level);

/* Sets what the cores share. The machine has one core's figures, and the interconnect's latency. */
void pm_team_rates_record(const struct pm_team_rates *rates, struct pm_machine *machine);

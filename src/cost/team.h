/* A team of threads laid on a machine. Form it once for a prediction; it is plain data. */
#pragma once

#include "machine/machine.h"

/* balanced: one thread on each core, socket after socket, before any core gets a second;
 * neighbouring threads share a core. compact: a core is filled before the next is used.
 * scatter: round robin over the sockets, then their cores, then the hardware threads. */
enum pm_affinity { PM_BALANCED, PM_COMPACT, PM_SCATTER };
enum pm_numa { PM_FIRST_TOUCH, PM_ONE_NODE, PM_INTERLEAVE };

/* What one core of the team pays for the data of one level. Only the cost engine reads this. */
struct pm_path {
    double read_s_per_byte;   /* the links from this level to L1, as far as they do not overlap */
    double write_s_per_byte;  /* this level's own link */
    double shown;             /* the share of reading or writing that the other does not hide */
    double shared_s_per_byte; /* of one core's bytes, when all the cores in use ask at once */
    double latency_s;
    double wait_s_per_byte;     /* the latency over the bytes of a line */
    double streamed_s_per_byte; /* that over the most lines that nearer caches keep in flight */
};

/* Arithmetic and stores wait for their operands in a scheduler of this share of the window. */
constexpr double PM_SCHEDULER_SHARE = 1.0 / 6;

/* The hardware prefetchers of all levels together. */
struct pm_prefetchers {
    unsigned level; /* the nearest cache that one fills; or memory */
    double streams, ramp_bytes;
};

struct pm_team {
    const struct pm_machine *machine;
    enum pm_affinity affinity;
    enum pm_numa numa;
    unsigned threads, cores, sockets;            /* in use */
    unsigned threads_per_core, cores_per_socket; /* on the fullest one */
    /* For each cache: instances in use, and the threads and cores on the fullest. */
    unsigned instances[PM_MAX_CACHES], sharers[PM_MAX_CACHES], sharing_cores[PM_MAX_CACHES];
    double clock_hz, cycle_s; /* with turbo for this many active cores */
    double remote_share;      /* of memory traffic that crosses to another socket */
    struct pm_path paths[PM_MAX_LEVELS];
    struct pm_prefetchers prefetchers;
};

/* Fails if the machine has fewer than `threads` hardware threads. `threads` is at least 1. */
bool pm_team_form(const struct pm_machine *machine, unsigned threads, enum pm_affinity affinity,
                  enum pm_numa numa, struct pm_team *team, struct pm_error *error);

/* The team while only `cores` of its cores are active, with `siblings` threads on each. */
struct pm_team pm_team_narrow(const struct pm_team *team, unsigned siblings, unsigned cores);

/* Cores are numbered from 0 to pm_machine_cores() - 1, socket after socket. */
unsigned pm_team_core_of(const struct pm_team *team, unsigned thread);
unsigned pm_team_socket_of(const struct pm_team *team, unsigned thread);

/* The fewest threads that can reach the machine's peak: one on each core, or every hardware
 * thread where cores run in order. */
unsigned pm_full_threads(const struct pm_machine *machine);

/* The clock of a socket with `active_cores` busy. */
double pm_turbo_clock_hz(const struct pm_machine *machine, unsigned active_cores);

/* Over the cores in use: those of an emptier socket run faster than `clock_hz`. */
double pm_team_mean_clock_hz(const struct pm_team *team);

static inline double pm_vector_lanes(const struct pm_machine *machine, unsigned element_bytes)
{
    unsigned lanes = machine->vector.bits / (8 * element_bytes);
    return lanes > 0 ? lanes : 1;
}

/* Whether a part of a vector is stored under a mask, which no later load can be forwarded from, and
 * not element by element. */
static inline bool pm_masks_stores(const struct pm_machine *machine)
{
    return machine->vector.bits >= 8 * machine->caches[0].line_bytes;
}

/* Of the cores in use. `element_bytes` is 4 or 8, for complex numbers too. */
double pm_team_peak_flops_per_s(const struct pm_team *team, unsigned element_bytes);

/* Opening and closing one parallel region, and one barrier. Both are 0 for one thread. */
double pm_team_fork_seconds(const struct pm_team *team);
double pm_team_barrier_seconds(const struct pm_team *team);

/* Between two lines that pass between `level` and one set of the first cache. */
double pm_team_set_seconds(const struct pm_team *team, unsigned level);

/* What all the cores in use can read over the link of `level`; cost.h has it with writes. */
double pm_team_bandwidth_bytes_per_s(const struct pm_team *team, unsigned level);

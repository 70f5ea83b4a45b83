/* The reference kernels, which tell how a pinned team's cores are doing just now. They are scalar,
 * since wide vectors would lower the clock of some CPUs for what runs next. */
#pragma once

#include <stdint.h>

struct pm_reference {
    double clock_hz;       /* of the main thread's core */
    double adds_per_cycle; /* of the slowest core; it falls when a neighbour takes the sibling */
    double hop_seconds;    /* as pm_reference_hop_s gives it; 0 for one thread */
};

/* Independent integer adds, whose rate a probed machine has as `core.integer_pipes`. Two of those
 * in a call are the loop's own count, and its compare and branch, which issue as one. */
enum { PM_REFERENCE_ADDS = 82 };
void pm_reference_adds(void *state, uint64_t calls);

/* Takes some 50 us. */
struct pm_reference pm_reference_take(unsigned threads);

/* How long a line takes from the cache of the team's first thread to that of its second, as the
 * mean of 32 times `calls` hops. A hypervisor can move virtual CPUs onto one chiplet or apart for
 * seconds at a time, which changes this fivefold, and with it the cache and the link they share. */
double pm_reference_hop_s(unsigned threads, uint64_t calls);

/* By more than lines and runs do. */
static inline bool pm_reference_hops_differ(double one_s, double other_s)
{
    return one_s > 2.2 * other_s || other_s > 2.2 * one_s;
}

/* By more than the reference varies on a core that has no neighbour. */
static inline bool pm_reference_is_crowded(double adds_per_cycle, double quiet_adds_per_cycle)
{
    return 1.08 * adds_per_cycle < quiet_adds_per_cycle;
}

/* The share of time that other programs take from the worst CPU of the team. A short sample can
 * slip between another program's turns, so this spins through several: 25 ms, or up to 100 ms if
 * the share is above PM_BUSY_SHARE. */
double pm_reference_stolen(unsigned threads);

#define PM_BUSY_SHARE 0.2

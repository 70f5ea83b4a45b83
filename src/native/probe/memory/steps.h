/* The parts of pm_probe_memory, in the order in which they run. See docs/probe-memory.md. */
#pragma once

#include "native/probe/memory/curve.h"
#include "native/probe/memory/kernels.h"
#include "native/probe/run.h"

struct pm_memory_probe {
    struct pm_probe *probe;
    struct pm_machine *machine;
    const struct pm_moves *moves;
    struct pm_arena arena;
    char *memory; /* on huge pages if there are any; far larger than the caches */
    size_t bytes, page_bytes;
    unsigned cores;            /* of one socket */
    struct pm_curve latencies; /* cycles of a load */
    double memory_s_per_byte;  /* of one core's reads */
    double scattered_lines;    /* that one core keeps in flight */
};

/* Gets and fills the buffer. Free `arena` afterwards, on failure too. */
bool pm_memory_probe_open(struct pm_memory_probe *run, struct pm_probe *probe,
                          struct pm_error *error);

bool pm_probe_latencies(struct pm_memory_probe *run, struct pm_error *error);
bool pm_probe_tlbs(struct pm_memory_probe *run, struct pm_error *error);
bool pm_probe_bandwidths(struct pm_memory_probe *run, struct pm_error *error);

bool pm_probe_bandwidths_again(struct pm_memory_probe *run, struct pm_error *error);
bool pm_probe_retention(struct pm_memory_probe *run, double share, struct pm_error *error);

/* pm_probe_cite for a figure of a level, such as "L2" and "size". */
void pm_probe_cite_level(struct pm_probe *probe, const char *level, const char *figure,
                         const char *source);

/* A private cache follows the core's clock. Others need not, so theirs are in ns and GB/s. */
struct pm_quantity pm_level_duration(const struct pm_machine *machine, unsigned level,
                                     double cycles, double seconds);
struct pm_quantity pm_level_rate(const struct pm_machine *machine, unsigned level,
                                 double s_per_byte);

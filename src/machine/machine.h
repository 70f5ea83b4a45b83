/* The description of a computer. It is plain data: copy it to change it. A figure's name in files
 * and in --set is its member's, without the unit; docs/machine-format.md defines each. */
#pragma once

#include "base/quantity.h"

enum { PM_MAX_CACHES = 4, PM_MAX_LEVELS = PM_MAX_CACHES + 1, PM_MAX_TLBS = 8 };
constexpr int PM_MAX_THREADS = 16384;

struct pm_turbo {
    double one_core_hz, all_cores_hz; /* 0: no turbo */
};

struct pm_core {
    bool in_order;
    double issue_width;      /* instructions a cycle, over all threads */
    unsigned issue_interval; /* one thread issues at most every this many cycles */
    unsigned window;         /* instructions in flight, if out of order */
    double integer_pipes, load_ports, store_ports; /* instructions a cycle */
    double branch_miss_cycles;
    double branch_memory;  /* mispredictions of a repeated job at which half are learnt; or 0 */
    double forward_cycles; /* from a store to a load of the same address */
    double call_cycles;    /* a library call that checks its arguments and does nothing */
    double math_cycles;    /* one independent exp, log or sin of the C library */
};

struct pm_vector {
    unsigned bits, registers;
    /* Full-width instructions a cycle. `fma_pipes` is 0 without FMA; `pipes` bounds their sum. */
    double pipes, fma_pipes, add_pipes, multiply_pipes, shuffle_pipes;
    double arithmetic_pipes; /* bounds the sum without the shuffles; 0: only `pipes` does */
    double issue_width;      /* of all instructions on vector registers; 0: the core's */
    double fma_cycles, add_cycles, multiply_cycles; /* latencies */
    double duplicate_cycles; /* that the FMA units lose to a load that repeats its lanes */
    bool two_operand; /* a result overwrites an operand, and a broadcast is a load and a shuffle */
    bool broadcast_operand; /* an FMA can take one element from memory for all its lanes */
    bool loads_use_pipe;    /* a vector load takes the issue slot of an arithmetic instruction */
};

/* FMAs, adds and multiplies a cycle, together. */
static inline double pm_vector_arithmetic_pipes(const struct pm_vector *vector)
{
    return vector->arithmetic_pipes > 0 && vector->arithmetic_pipes < vector->pipes
               ? vector->arithmetic_pipes
               : vector->pipes;
}

/* Cycles between independent divisions on the core's one divider, which its threads share. */
struct pm_divider {
    double integer_cycles, integer_latency_cycles; /* 32 bits */
    double float_cycles, double_cycles, double_latency_cycles, sqrt_cycles;
    double float_vector_cycles, double_vector_cycles; /* a full vector */
    double remainder_vector_cycles; /* a full vector of 32-bit remainders, tested for zero; 0: from
                                       `float_vector` */
};

enum pm_replacement { PM_LRU, PM_PSEUDO_LRU, PM_FIFO, PM_RANDOM };
enum pm_inclusion { PM_NON_INCLUSIVE, PM_INCLUSIVE, PM_VICTIM }; /* of the levels nearer the core */
enum pm_write_policy { PM_WRITE_BACK, PM_WRITE_THROUGH };
enum pm_prefetch { PM_NO_PREFETCH, PM_NEXT_LINE, PM_STREAM_PREFETCH };

struct pm_cache {
    const char *name;    /* "L1" to "L4"; static */
    uint64_t size_bytes; /* of one instance */
    unsigned ways;       /* 0: fully associative */
    uint64_t line_bytes;
    unsigned shared_by;  /* cores on one instance; 0: all of a socket */
    double usable;       /* the share of the size that a program gets, even on huge pages */
    double spread;       /* misses begin and end this share of that below and above it */
    double kept;         /* the share of it that still hits when a repeated walk overflows it */
    double dirty_weight; /* a dirty line crowds it as this many clean ones do */
    struct pm_quantity retention; /* until others have pushed out half its unused lines; 0: never */
    struct pm_quantity latency;   /* load to use */
    /* To and from the next level nearer the core (the registers, for L1), for one core: */
    struct pm_quantity bandwidth, store_bandwidth; /* sustained */
    double paging_ratio; /* L2's rates over those, for streams that miss the first TLB */
    struct pm_quantity best_bandwidth;   /* the bound; 0: the sustained rate */
    struct pm_quantity shared_bandwidth; /* of one instance; 0: scales with its cores */
    bool overlaps;                       /* those transfers overlap with the ones nearer the core */
    double duplex; /* the share of the shorter of reading and writing that the longer hides */
    double misses_in_flight;  /* for one core */
    double strided_in_flight; /* lines that a prefetcher of strides keeps coming; 0: it has none */
    double set_in_flight;     /* lines on their way into or out of one set; 0: its ways */
    struct pm_quantity set_turn; /* the least time between two of those; 0: no limit */
    enum pm_inclusion inclusion;
    enum pm_replacement replacement;
    enum pm_write_policy write;
    bool write_allocate;
    bool floating_point;       /* false: floating-point data bypasses this level */
    enum pm_prefetch prefetch; /* into this level */
    unsigned prefetch_streams, prefetch_distance; /* streams followed; lines ahead of each */
    uint64_t prefetch_boundary_bytes;             /* where a stream stops; 0: nowhere */
    uint64_t prefetch_ramp_bytes; /* of a run, before its prefetcher is at full rate; 0: at once */
    double software_in_flight;    /* lines of software prefetches; 0: as many as of a stream */
};

/* The data TLB of one core at one level for one page size, named like "TLB2-4KiB". */
struct pm_tlb {
    struct pm_label name;
    unsigned level; /* from 1 */
    uint64_t page_bytes;
    unsigned entries, ways;  /* 0 ways: fully associative */
    struct pm_quantity miss; /* added by a miss here: the next level's lookup, or the page walk */
    double misses_in_flight;
};

enum pm_topology { PM_BUS, PM_RING, PM_MESH, PM_CROSSBAR };

struct pm_interconnect {
    enum pm_topology topology;
    struct pm_quantity latency;          /* a line from another core's cache */
    struct pm_quantity bandwidth;        /* among the private caches of a socket; 0: no limit */
    struct pm_quantity socket_latency;   /* added by crossing to another socket */
    struct pm_quantity socket_bandwidth; /* each way, out of one socket; 0: no limit */
};

struct pm_memory {
    uint64_t capacity_bytes; /* of the whole machine */
    unsigned numa_nodes;     /* in one socket */
    struct pm_quantity latency;
    struct pm_quantity bandwidth; /* sustained by one socket, reads and writes together */
    double best_ratio;            /* `best_bandwidth` over `bandwidth`, so that it scales along */
    double core_best_ratio;       /* the like for one core's streaming rate; 0: `best_ratio` */
    bool overlaps;                /* as in a cache */
    double lone_stream;  /* what one stream takes longer than two side by side, as a share */
    double write_weight; /* of a written byte in `bandwidth`, where a read one counts 1 */
    double
        write_ratio; /* the most that a socket writes, over `bandwidth`; 0: no limit of its own */
    /* For one core: write-backs (0: the socket's rate) and streaming stores (0: as fast as reads),
     * each with its `duplex` as in a cache. */
    struct pm_quantity store_bandwidth, streaming_bandwidth;
    double duplex, streaming_duplex;
    struct pm_quantity fence; /* until streaming stores are seen; 0: `latency` */
    bool write_streaming;     /* the core makes streaming stores of long runs that it overwrites */
    uint64_t frame_bytes;     /* a hypervisor splits larger pages into these; 0: nothing does */
};

struct pm_openmp {
    struct pm_quantity fork;     /* opening and closing a parallel region of two threads */
    struct pm_quantity barrier;  /* of two threads */
    struct pm_quantity doubling; /* added to either each time that the team doubles */
    struct pm_quantity dispatch; /* taking a chunk from a counter that nobody else wants */
    struct pm_quantity contended_dispatch; /* how long a chunk holds a counter that others want */
    struct pm_quantity libomp_dispatch; /* added to each chunk under libomp; builds differ much */
};

/* The way to the coprocessor. */
struct pm_link {
    struct pm_quantity bandwidth, latency; /* of a transfer, each way */
    struct pm_quantity launch;             /* an empty offload */
};

enum pm_origin { PM_PUBLISHED, PM_PROBED, PM_IMPORTED };
extern const char *const pm_origin_names[]; /* ends with nullptr */

struct pm_machine {
    const char *name, *title;
    const char *isa; /* "avx512", "avx2", "avx", "neon", "knc" and so on */
    enum pm_origin origin;
    const struct pm_citation *citations; /* see machine/figure.h */
    double clock_hz;
    unsigned sockets, cores, reserved_cores; /* both counts of cores are per socket */
    unsigned threads;                        /* per core */
    struct pm_turbo turbo;
    struct pm_core core;
    struct pm_vector vector;
    struct pm_divider divider;
    unsigned cache_count, tlb_count;
    struct pm_cache caches[PM_MAX_CACHES]; /* nearest first. Level `cache_count` is memory */
    struct pm_tlb tlbs[PM_MAX_TLBS];       /* by page size, then by level */
    struct pm_interconnect interconnect;
    struct pm_memory memory;
    struct pm_openmp openmp;
    struct pm_link link;
};

/* What a machine file describes. */
struct pm_node {
    struct pm_machine host;
    bool has_coprocessor;
    struct pm_machine coprocessor;
};

/* Cores and hardware threads that a job may use, over all sockets. */
static inline unsigned pm_machine_cores(const struct pm_machine *machine)
{
    return machine->sockets * (machine->cores - machine->reserved_cores);
}

static inline unsigned pm_machine_threads(const struct pm_machine *machine)
{
    return pm_machine_cores(machine) * machine->threads;
}

static inline const char *pm_level_name(const struct pm_machine *machine, unsigned level)
{
    return level < machine->cache_count ? machine->caches[level].name : "memory";
}

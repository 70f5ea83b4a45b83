/* The five loops as the busiest thread runs them: trip counts, block sizes, and what passes
 * through each cache between two uses of a line. */
#pragma once

#include "blas/gemm/tile.h"

/* Bytes by who touches them, which decides how many copies a shared cache holds. */
struct pm_gemm_footprint {
    double own;   /* one thread: its part of C */
    double crew;  /* a packed block of A */
    double rows;  /* A itself, which the same crew of every group reads */
    double group; /* B and its packed panel */
};

/* The share of an operand's uses that come over each level's link, as in reuse/room.h. */
struct pm_gemm_crossing {
    double at[PM_MAX_LEVELS];
};

struct pm_gemm_loops {
    const struct pm_gemm_model *model;
    const struct pm_gemm_plan *plan;
    bool along_m;
    double rows, group_columns, columns, depth; /* the crew's, the group's, the thread's; and k */
    double jc_trips, pc_trips, ic_trips;
    double tiles_down;       /* the crew's rows */
    double c_visits, b_uses; /* of a tile of C; of a sliver of B for one block */
    double mb, kb, nb;       /* the block that the average element is in; `nb` is the group's */
    double mr, nr;        /* of most tiles: the plan's, unless the thread's part of C is smaller */
    double pace;          /* scales the time of its instructions, where siblings finish before it */
    double equal_threads; /* how many as busy as this one would do the whole job */
    /* What a triangle leaves of the steps, of the blocks of A and B, and of the updates of C;
     * each times the number of products. */
    double step_share, a_share, b_share, c_share;
    /* For each cache, how many crews, distinct shares of the rows, and groups use one instance. */
    double crews[PM_MAX_CACHES], row_shares[PM_MAX_CACHES], groups[PM_MAX_CACHES];
    /* What one trip of each loop touches, from the innermost outwards, and the whole call. */
    struct pm_gemm_footprint tile, sliver, block, panel, strip, call;
    double a_block_bytes, b_panel_bytes;        /* of the source, in whole lines */
    double a_used_bytes, b_used_bytes;          /* of what the kernel reads for them */
    double c_column_bytes;                      /* of mb rows of a sliver's columns */
    struct pm_gemm_crossing a_buffer, b_buffer; /* from one packing or use to the next */
    struct pm_gemm_crossing dropped; /* of the lines that a call touches, those that do not stay */
    struct pm_gemm_crossing first_use; /* of the data of the call before */
};

void pm_gemm_loops_of(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan,
                      struct pm_gemm_loops *loops);

/* Sets the footprints and crossings from the sizes. pm_gemm_loops_of has done so. */
void pm_gemm_loops_measure(struct pm_gemm_loops *loops);

/* With one thread and one block, OpenBLAS packs each tile's columns of B over the last one's. */
static inline bool pm_gemm_packs_in_passing(const struct pm_gemm_loops *loops)
{
    return loops->model->openblas && loops->ic_trips == 1 && loops->model->team.threads == 1;
}

/* The blocks of one size, and their share of the extent. A size of 0 stands for all the blocks. */
struct pm_gemm_cut {
    double size, share;
};

/* These return 2 where the last block must be priced apart from the others, and 1 otherwise. */
unsigned pm_gemm_loops_cut_rows(const struct pm_gemm_loops *loops, struct pm_gemm_cut cuts[2]);
unsigned pm_gemm_loops_cut_depth(const struct pm_gemm_loops *loops, struct pm_gemm_cut cuts[2]);

/* Makes the loops run as if all their blocks were of those sizes. */
void pm_gemm_loops_focus(struct pm_gemm_loops *loops, struct pm_gemm_cut rows,
                         struct pm_gemm_cut depth);

/* Part of a matrix, `rows` x `columns` as the loops see it, by its runs in memory. */
static inline struct pm_rows pm_gemm_runs(const struct pm_gemm_model *model,
                                          struct pm_gemm_matrix matrix, double rows, double columns)
{
    return (struct pm_rows){ matrix.transposed ? rows : columns,
                             (matrix.transposed ? columns : rows) * model->element_bytes,
                             (uint64_t)matrix.leading * (uint64_t)model->element_bytes };
}

static inline double pm_gemm_line_bytes(const struct pm_gemm_model *model, struct pm_rows runs)
{
    return pm_rows_touched_bytes(runs, (uint64_t)model->line_bytes);
}

/* The same on average over tiles that follow each other along the runs, at any offset. */
static inline double pm_gemm_tile_bytes(const struct pm_gemm_model *model, struct pm_rows runs)
{
    uint64_t offsets = runs.stride_bytes | (uint64_t)runs.row_bytes;
    double border_bytes = pm_max(0, model->line_bytes - (double)(offsets & -offsets));
    return runs.count * pm_min(runs.row_bytes + border_bytes, (double)runs.stride_bytes);
}

/* The bytes of `footprint` in one instance of cache `level`. */
static inline double pm_gemm_held_bytes(const struct pm_gemm_loops *loops, unsigned level,
                                        const struct pm_gemm_footprint *footprint)
{
    return footprint->own * loops->model->room.sharers[level] +
           footprint->crew * loops->crews[level] + footprint->rows * loops->row_shares[level] +
           footprint->group * loops->groups[level];
}

/* For lines that are used again after `between`. */
struct pm_gemm_crossing pm_gemm_crossing_of(const struct pm_gemm_loops *loops,
                                            const struct pm_gemm_footprint *between);

/* The same for a loop that makes `trips` in a call: so slow that other programs push lines out. */
struct pm_gemm_crossing pm_gemm_crossing_aged(const struct pm_gemm_loops *loops,
                                              const struct pm_gemm_footprint *between,
                                              double trips);

/* The same for `runs` of a matrix in place, which may crowd into a few sets. */
struct pm_gemm_crossing pm_gemm_crossing_in_place(const struct pm_gemm_loops *loops,
                                                  const struct pm_gemm_footprint *between,
                                                  struct pm_rows runs);

/* Over `uses` uses of a line, of which one crosses as `first` and the others as `later`. */
static inline struct pm_gemm_crossing pm_gemm_mean(const struct pm_gemm_crossing *first,
                                                   const struct pm_gemm_crossing *later,
                                                   double uses)
{
    struct pm_gemm_crossing mean;
    double share = 1 / pm_max(uses, 1);
    for (unsigned level = 0; level < PM_MAX_LEVELS; level++)
        mean.at[level] = later->at[level] + (first->at[level] - later->at[level]) * share;
    return mean;
}

/* Of the source of A, over all the times that it is read, and of the source of B. */
struct pm_gemm_crossing pm_gemm_source_crossing(const struct pm_gemm_loops *loops,
                                                enum pm_gemm_role operand);

/* Who else reads the same lines: for the kernel's A the crew, for the source of A the same crew of
 * every group, and for the kernel's B the crews of the group. */
enum pm_gemm_reader { PM_GEMM_READS_A, PM_GEMM_PACKS_A, PM_GEMM_READS_B };

void pm_gemm_read(const struct pm_gemm_loops *loops, enum pm_gemm_reader reader, double bytes,
                  const struct pm_gemm_crossing *crossing, enum pm_pattern pattern,
                  struct pm_demand *demand);

/* Adds stores to lines that cross as `mean` over their `uses`. In a cold call the first use fetches
 * a line that need not go back before the call ends. */
void pm_gemm_update(const struct pm_gemm_loops *loops, double bytes,
                    const struct pm_gemm_crossing *mean, double uses, struct pm_demand *demand);

/* The share of a packed panel of B that a thread takes from a last cache other than its own: what
 * the other crews of its group have packed there, unless it has gone on to memory. */
double pm_gemm_foreign_share(const struct pm_gemm_loops *loops);

/* The pages that a thread meets in `footprint`, if it were contiguous. */
static inline double pm_gemm_pages(const struct pm_gemm_loops *loops,
                                   const struct pm_gemm_footprint *footprint)
{
    const struct pm_room *room = &loops->model->room;
    return pm_gemm_held_bytes(loops, 0, footprint) / (room->sharers[0] * room->tlb_page_bytes);
}

/* The share of the vectors of `matrix` that straddle two lines. */
double pm_gemm_split_share(const struct pm_gemm_model *model, struct pm_gemm_matrix matrix);

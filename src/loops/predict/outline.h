/* A nest reduced to what its cost depends on: loops, blocks of statements, and array references.
 * Guards are dissolved into the pieces under them, and a loop that swaps buffers holds its body
 * once for each way in which they can lie. */
#pragma once

#include "loops/nest.h"

/* Arrays lie back to back, each on a multiple of this many bytes. */
enum { PM_ARRAY_ALIGNMENT = 64 };

struct pm_range {
    double least, most;
};

/* An array as footprints see it. One that is indexed like a[i*N+j] gets its dimensions back. */
struct pm_dimensions {
    unsigned rank;
    int64_t pitch_bytes[PM_MAX_RANK];
    uint64_t address; /* from the first array */
};

struct pm_reference {
    struct pm_piece *block;
    const struct pm_item *item;
    const struct pm_element_access *access;
    unsigned variable;                        /* after the swaps so far */
    struct pm_affine subscripts[PM_MAX_RANK]; /* in the dimensions of its layout */
    struct pm_reference *leader; /* the first of its block that differs only by constants */
    const struct pm_shadow *shadows[PM_MAX_DEPTH + 1]; /* a leader's, made when first needed */
    bool certain; /* neither data nor a guard that cuts a shape that is not convex decide on it */
    bool split;   /* the threads of its OpenMP loop touch different elements */
};

/* A loop, or a block: statements in a row that lie under the same static guards. The root stands
 * for the repeated call. */
struct pm_piece {
    const struct pm_item *item; /* the loop, or a block's first; nullptr for the root */
    bool is_loop, innermost;
    unsigned number; /* in the outline's `pieces` */
    unsigned level;  /* the loops around it, and itself if it is one */
    struct pm_piece *parent, *body, *next, *previous, *last;
    const struct pm_piece *shared; /* the OpenMP loop that it is, or lies in; or nullptr */
    size_t item_count;             /* a block's statements, and conditions on data */
    const struct pm_item **items;
    size_t first_reference, end_reference;

    struct pm_range range; /* of a loop's index, over the whole nest */
    unsigned copies;       /* of a loop's body */
    bool shapes;           /* bounds or guards inside it depend on its index */
    bool drifts;           /* references to one array move apart as it runs */

    double duty;    /* the share of its runs that a periodic guard leaves; 1 without one */
    int64_t period; /* of such a guard that holds once in each; otherwise 0 */

    /* From pm_outline_count. `runs` is how often a block runs, or a loop starts. */
    double runs, iterations;
};

struct pm_outline {
    const struct pm_nest *nest;
    struct pm_arena *arena;
    struct pm_piece *root;
    size_t piece_count, reference_count;
    struct pm_piece **pieces; /* in the order of the text; the root is first */
    struct pm_reference *references;
    struct pm_dimensions *layouts; /* by variable */
    bool parallel;                 /* it has an OpenMP loop */
};

bool pm_outline_make(const struct pm_nest *nest, struct pm_arena *arena, struct pm_outline *outline,
                     struct pm_error *error);

/* Fills in `layouts`, and each reference's `subscripts` and `leader`. */
void pm_outline_lay_out(struct pm_outline *outline);

/* Does a static condition come and go as the indices rise, as `i % 4 < 3` does? */
bool pm_condition_is_periodic(const struct pm_expr *condition);

/* Do the static guards between a piece and its loop let it run? Periodic ones always do. */
bool pm_piece_runs(const struct pm_piece *piece, const int64_t *indices);

/* How far `affine`, written inside `piece`, moves from one iteration of the loop at `depth` to the
 * next. Inner loops whose first value follows that loop move along. */
int64_t pm_piece_move(const struct pm_piece *piece, const struct pm_affine *affine, unsigned depth);

/* The values that `affine` takes inside `piece`, or more. */
struct pm_range pm_piece_range(const struct pm_piece *piece, const struct pm_affine *affine);

static inline bool pm_piece_has_fixed_bounds(const struct pm_piece *loop)
{
    return (loop->item->loop.first->indices | loop->item->loop.last->indices) == 0;
}

/* Of the body that holds it. */
bool pm_piece_is_only_loop(const struct pm_piece *loop);

/* Can a compiler count its iterations? It sees through loops that run once. Needs the counts. */
bool pm_piece_has_known_trips(const struct pm_piece *loop);

/* Sets the index of `loop` to that of its iteration `at`, counted from 0. */
static inline void pm_loop_enter(const struct pm_item *loop, int64_t at, int64_t *indices)
{
    indices[loop->depth] = pm_expr_value(loop->loop.first, indices) + at * loop->loop.step;
}

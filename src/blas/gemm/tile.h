/* The register tile: its instructions, and the choice of its shape. */
#pragma once

#include "base/arithmetic.h"
#include "blas/gemm/model.h"

/* One step loads `vectors` of one operand, and multiplies each by `broadcasts` real numbers of the
 * other. A complex element is two broadcasts, each with sums of its own. */
struct pm_gemm_tile {
    double vectors, broadcasts;
};

static inline double pm_gemm_vectors(const struct pm_gemm_model *model, double elements)
{
    return pm_ceil(elements * model->element_bytes / model->vector_bytes);
}

static inline int64_t pm_gemm_lanes(const struct pm_gemm_model *model)
{
    return (int64_t)pm_max(1, model->vector_bytes / model->element_bytes);
}

/* Do the vectors run along mr, and so hold A? They take the side that wastes fewer lanes; if
 * both fill them, mr, unless the tile is wide and flat. */
static inline bool pm_gemm_along_m(const struct pm_gemm_model *model,
                                   const struct pm_gemm_plan *plan)
{
    double mr = (double)plan->mr, nr = (double)plan->nr;
    double down = pm_gemm_vectors(model, mr) * nr, across = pm_gemm_vectors(model, nr) * mr;
    return model->openblas || down < across ||
           (down == across && (nr <= PM_GEMM_MOST_COLUMNS || nr <= mr));
}

/* Crews share out the rows in multiples of this. */
static inline int64_t pm_gemm_row_unit(const struct pm_gemm_model *model,
                                       const struct pm_gemm_plan *plan)
{
    return pm_gemm_along_m(model, plan) ? pm_gemm_lanes(model) : plan->mr;
}

static inline struct pm_gemm_tile pm_gemm_tile_of(const struct pm_gemm_model *model, bool along_m,
                                                  double rows, double columns)
{
    return (struct pm_gemm_tile){ pm_gemm_vectors(model, along_m ? rows : columns),
                                  (along_m ? columns : rows) * model->parts };
}

/* The sums, and the fewest operands that must be in registers beside them. */
double pm_gemm_tile_registers(const struct pm_gemm_model *model, struct pm_gemm_tile tile);

/* The largest nr that is derived for a tile of so many vectors. */
double pm_gemm_tile_widest(const struct pm_gemm_model *model, double vectors);

/* Adds the instructions of `steps` steps along k. */
void pm_gemm_tile_steps(const struct pm_gemm_model *model, struct pm_gemm_tile tile, double steps,
                        struct pm_demand *demand);

/* Fills in those of `mr` and `nr` that are 0, for a thread with `rows` x `columns` of C, and
 * refuses a tile that overflows the registers. */
bool pm_gemm_tile_derive(const struct pm_gemm_model *model, double rows, double columns,
                         struct pm_gemm_plan *plan, struct pm_error *error);

/* The rate of the plan's kernel on the whole team, with all its data in the nearest cache. */
double pm_gemm_tile_flops_per_s(const struct pm_gemm_model *model, const struct pm_gemm_plan *plan);

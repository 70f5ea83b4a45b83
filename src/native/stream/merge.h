/* Level 2 on threads that each fill a result of their own: see pm_walk_merges. */
#pragma once

#include "native/library/data.h"
#include "native/stream/kernels.h"

/* Borrows `data`. nullptr on failure. */
struct pm_merge *pm_merge_open(const struct pm_vector_plan *plan, const struct pm_blas_data *data,
                               const struct pm_stream_kernels *kernels, struct pm_arena *arena,
                               struct pm_error *error);

/* One call. Every thread of a parallel region runs this, with its number. */
void pm_merge_run(const struct pm_merge *merge, pm_matrix_kernel *kernel,
                  const struct pm_matrix_call calls[], unsigned thread);

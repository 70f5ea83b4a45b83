/* Reading the nest of a C source into `builder->nest`, with the defaults of its sizes. */
#pragma once

#include "loops/read/preprocess.h"

/* `function`, if not nullptr, names the one to read. Macros that are sizes override the source. */
void pm_nest_read(struct pm_builder *builder, struct pm_tokens tokens, struct pm_macros macros,
                  const char *function, struct pm_place file);

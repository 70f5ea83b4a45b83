/* The instruction sets that kernels are compiled for.
 *
 * A family of kernels is a struct of functions. Its source, listed in `isa_sources`, defines
 * `const struct pm_x PM_ISA_SYMBOL(pm_x) = ...`. Its user writes `PM_ISA_TABLE(struct pm_x, pm_x);`
 * once, and then takes `pm_x_table[isa->index]`. */
#pragma once

#include "base/error.h"

#include <stddef.h>

struct pm_isa {
    const char *name;
    size_t index;
    unsigned vector_bits, registers;
    bool fma;
    bool (*usable)(void);
};

/* Best first; the last is "portable", which is always usable. */
extern const struct pm_isa pm_isas[];
extern const size_t pm_isa_count;

/* The row called `name`, if this CPU can run it. nullptr picks the one that $PERFMODEL_ISA names,
 * or else the best. */
bool pm_isa_choose(const char *name, const struct pm_isa **isa, struct pm_error *error);

#define PM_ISA_PASTE(family, isa) family##_##isa
#define PM_ISA_JOIN(family, isa) PM_ISA_PASTE(family, isa)
#define PM_ISA_SYMBOL(family) PM_ISA_JOIN(family, PM_ISA)

#if defined(__x86_64__)
#define PM_ISA_TABLE(type, family)                                                                 \
    extern const type family##_avx512, family##_avx2, family##_avx, family##_portable;             \
    static const type *const family##_table[] = { &family##_avx512, &family##_avx2, &family##_avx, \
                                                  &family##_portable }
#elif defined(__aarch64__)
#define PM_ISA_TABLE(type, family)                                                                 \
    extern const type family##_neon, family##_portable;                                            \
    static const type *const family##_table[] = { &family##_neon, &family##_portable }
#else
#define PM_ISA_TABLE(type, family)                                                                 \
    extern const type family##_portable;                                                           \
    static const type *const family##_table[] = { &family##_portable }
#endif

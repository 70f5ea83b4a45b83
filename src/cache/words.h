/* An access read as two 64-bit words. Compilers vectorise loops over these, and not over members
 * of mixed widths. */
#pragma once

#include "cache/access.h"
#include "cache/inline.h"

typedef uint64_t pm_word __attribute__((may_alias));

PM_INLINE uint64_t pm_word_part(pm_word word, size_t offset, size_t size)
{
    size_t before = offset % sizeof word;
    size_t shift = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? before : sizeof word - before - size;
    return word >> 8 * shift & UINT64_MAX >> 8 * (sizeof word - size);
}

/* `accesses[index].member`, as a uint64_t. */
#define PM_MEMBER(accesses, index, member)                                                         \
    pm_word_part(                                                                                  \
        ((const pm_word *)(accesses))[2 * (index) + offsetof(struct pm_access, member) / 8],       \
        offsetof(struct pm_access, member), sizeof(accesses)->member)

static_assert(sizeof(struct pm_access) == 2 * sizeof(pm_word), "an access is two words");

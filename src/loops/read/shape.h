/* What a declaration says: the type of the elements, and the extents. */
#pragma once

#include "loops/read/region.h"

struct pm_shape {
    enum pm_type type;
    const char *type_name;
    unsigned element_bytes, rank;
    const struct pm_syntax *extents[PM_MAX_RANK]; /* nullptr for a pointer, or for [] */
    const char *flaw; /* why a nest cannot use it, to follow its name; or nullptr */
};

/* `words` of nullptr is int. */
struct pm_shape pm_shape_of(struct pm_declaration *scope, const struct pm_syntax *words,
                            const struct pm_syntax *declarator);

struct pm_shape pm_declaration_shape(const struct pm_declaration *declaration);

/* Does it declare one integer? */
bool pm_declaration_is_integer(const struct pm_declaration *declaration);

/* Is `word` among the type words? */
bool pm_words_say(const struct pm_syntax *words, const char *word);

/* Is it a name of the standard headers, such as size_t? */
bool pm_shape_is_standard(const char *name);

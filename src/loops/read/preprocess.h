/* The tokens of a source after the system's preprocessor, with size macros left unexpanded. */
#pragma once

#include "loops/builder.h"
#include "syntax/token.h"
#include "workload/kind.h"

/* NAME, or NAME=VALUE, for the preprocessor. A size with a nullptr value is only kept unexpanded.
 */
struct pm_macro {
    const char *name, *value;
    bool is_size;
};

struct pm_macros {
    size_t count;
    struct pm_macro *items;
};

static inline bool pm_macros_set_size(struct pm_macros macros, const char *name)
{
    for (size_t i = 0; i < macros.count; i++)
        if (macros.items[i].is_size && strcmp(macros.items[i].name, name) == 0)
            return true;
    return false;
}

struct pm_preprocessed {
    struct pm_tokens tokens;
    struct pm_text
        unexpanded; /* with the headers and their line markers; empty if there are none */
};

/* A macro that stands for a plain integer is not expanded. Its definition is among the tokens, as
 * the directive `pragma size NAME VALUE`. `macros` override the source's own definitions. */
struct pm_preprocessed pm_preprocess(struct pm_builder *builder, const struct pm_source *source,
                                     struct pm_macros macros);

/* Can the macro have made a difference? One that is a size must be tested by an #if of the source
 * or of a header of the user's; any other must merely occur there. */
bool pm_macro_matters(struct pm_builder *builder, const struct pm_source *source,
                      struct pm_text unexpanded, struct pm_macro macro);

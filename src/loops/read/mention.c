/* Tells a macro that the source uses from a misspelt name. */
#include "loops/read/preprocess.h"

enum { MOST_HEADER_BYTES = 16 << 20 };

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !pm_is_name_character(at[-1])) &&
            !pm_is_name_character(at[strlen(word)]))
            return true;
    return false;
}

static bool matters_in(struct pm_text text, struct pm_macro macro, struct pm_arena *arena)
{
    struct pm_tokens tokens;
    struct pm_error ignored;
    if (!has_word(text.data, macro.name) ||
        !pm_tokens_scan(text, PM_DIALECT_C, PM_NOWHERE, arena, &tokens, &ignored))
        return false;
    for (size_t i = 0; i < tokens.count; i++) {
        const struct pm_token *token = &tokens.items[i];
        const char *word = token->text + strspn(token->text, " \t");
        bool tests = token->kind == PM_TOKEN_DIRECTIVE &&
                     (strncmp(word, "if", 2) == 0 || strncmp(word, "elif", 4) == 0);
        if ((tests || !macro.is_size) && token->kind != PM_TOKEN_STRING &&
            strncmp(word, "pragma", 6) != 0 && has_word(token->text, macro.name))
            return true;
    }
    return false;
}

bool pm_macro_matters(struct pm_builder *builder, const struct pm_source *source,
                      struct pm_text unexpanded, struct pm_macro macro)
{
    if (macro.name[0] == '_' || strcmp(macro.name, "NDEBUG") == 0 ||
        matters_in(source->code, macro, builder->arena))
        return true;
    struct pm_marker marker = {};
    for (const char *line = unexpanded.data; (line = strstr(line, "\n# 1 \"")); line++) {
        if (!pm_marker_read(line + 1, &marker) || marker.in_system ||
            strncmp(marker.file + marker.file_length, "\" 1", 3) != 0)
            continue;
        struct pm_text header;
        struct pm_error ignored;
        const char *path = pm_format(builder, "%.*s", (int)marker.file_length, marker.file);
        if (pm_file_read(path, MOST_HEADER_BYTES, builder->arena, &header, &ignored) &&
            matters_in(header, macro, builder->arena))
            return true;
    }
    return false;
}

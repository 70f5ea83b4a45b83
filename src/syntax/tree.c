#include "syntax/tree.h"

bool pm_syntax_is_type_word(const char *word)
{
    return pm_word_among(word, "void char short int long float double signed unsigned _Bool "
                               "_Complex const volatile restrict __restrict __restrict__ static "
                               "extern register inline __inline __inline__ auto typedef "
                               "_Thread_local thread_local constexpr __extension__");
}

static const char *after_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    text += strspn(text, " \t");
    if (strncmp(text, word, length) != 0 || pm_is_name_character(text[length]))
        return nullptr;
    return text + length;
}

const char *pm_syntax_pragma(const struct pm_token *token, const char *word)
{
    const char *rest =
        token->kind == PM_TOKEN_DIRECTIVE ? after_word(token->text, "pragma") : nullptr;
    return rest ? after_word(rest, word) : nullptr;
}

struct pm_place pm_syntax_start(const struct pm_syntax *node)
{
    while (node->kind == PM_SYNTAX_BINARY || node->kind == PM_SYNTAX_SUBSCRIPT ||
           node->kind == PM_SYNTAX_CALL || node->kind == PM_SYNTAX_SELECT)
        node = node->parts[0];
    return node->where;
}

#include "syntax/token.h"

#include <stdlib.h>

static int bracket_change(const struct pm_token *token)
{
    if (token->kind != PM_TOKEN_MARK)
        return 0;
    return (strchr("([{", token->text[0]) != nullptr) - (strchr(")]}", token->text[0]) != nullptr);
}

size_t pm_tokens_skip(struct pm_tokens tokens, size_t at)
{
    long open = 0;
    while (at < tokens.count) {
        open += bracket_change(&tokens.items[at++]);
        if (open <= 0)
            break;
    }
    return at;
}

bool pm_word_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

/* The flags are in the GNU preprocessor's manual: 1 enters a file, 2 returns to one, and 3 marks
 * a system header. A 3 alone also marks a system macro that is expanded in the user's code. */
bool pm_marker_read(const char *line, struct pm_marker *marker)
{
    if (strncmp(line, "# ", 2) != 0 || line[2] < '0' || line[2] > '9')
        return false;
    char *rest;
    long number = strtol(line + 2, &rest, 10);
    if (strncmp(rest, " \"", 2) != 0)
        return false;
    const char *file = rest + 2, *end = file;
    while (*end && *end != '"' && *end != '\n')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    size_t flags = strcspn(end, "\n");
    bool system = memchr(end, '3', flags) != nullptr;
    if (!system || memchr(end, '1', flags) || memchr(end, '2', flags))
        marker->in_system = system || strncmp(file, "<built-in>", 10) == 0;
    marker->line = number;
    marker->file = file;
    marker->file_length = (size_t)(end - file);
    return true;
}

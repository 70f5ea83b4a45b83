#include "loops/read/region.h"

#include "base/name.h"
#include "loops/read/reader.h"

static bool starts_statement(struct pm_tokens tokens, size_t at)
{
    const struct pm_token *token = &tokens.items[at];
    if (token->kind == PM_TOKEN_DIRECTIVE) {
        const char *rest = pm_syntax_pragma(token, "omp");
        return rest && !strstr(rest, "declare") && !strstr(rest, "threadprivate");
    }
    return pm_word_among(token->text, "for if while do switch else {") ||
           (token->kind == PM_TOKEN_NAME && at + 1 < tokens.count &&
            pm_word_among(tokens.items[at + 1].text, "[ = += -= *= /= ++ --"));
}

size_t pm_chunk_end(struct pm_tokens tokens, size_t at, struct pm_function *function)
{
    *function = (struct pm_function){};
    if (tokens.items[at].kind == PM_TOKEN_DIRECTIVE)
        return at + 1;
    bool statement = starts_statement(tokens, at);
    for (size_t start = at, before = at; at < tokens.count;) {
        size_t end = pm_tokens_skip(tokens, at);
        if (pm_tokens_have(tokens, at, ";"))
            return end;
        if (pm_tokens_have(tokens, at, "{") && statement)
            return end;
        if (pm_tokens_have(tokens, at, "{") && before > start &&
            pm_tokens_have(tokens, before, "(")) {
            *function = (struct pm_function){ tokens.items[before - 1].text, before, at, end };
            return end;
        }
        before = at;
        at = end;
    }
    return at;
}

static size_t find_pragma(struct pm_tokens tokens, size_t at, size_t end, const char *word)
{
    while (at < end && !pm_syntax_pragma(&tokens.items[at], word))
        at++;
    return at;
}

static bool has_loop(struct pm_tokens tokens, struct pm_region region)
{
    for (size_t at = region.first; at < region.end; at++)
        if (pm_tokens_have(tokens, at, "for") || pm_tokens_have(tokens, at, "while"))
            return true;
    return false;
}

/* Does it return, use a structure, or call what a nest cannot, such as malloc or printf? */
static bool is_foreign(struct pm_builder *builder, struct pm_tokens chunk)
{
    for (size_t at = 0; at < chunk.count; at++) {
        const char *word = chunk.items[at].text;
        if (chunk.items[at].kind != PM_TOKEN_NAME)
            continue;
        if (pm_word_among(word, "return struct union enum") ||
            (pm_tokens_have(chunk, at + 1, "(") && !pm_tokens_have(chunk, at + 2, "*") &&
             !pm_word_among(word, "if swap SWAP") && !pm_call_is_known(builder, word)))
            return true;
    }
    return false;
}

/* The function's loops, and the statements around them as far as the nearest foreign one. */
static struct pm_region body_of(struct pm_builder *builder, struct pm_tokens tokens,
                                struct pm_function function)
{
    struct pm_tokens inside = pm_tokens_slice(tokens, 0, function.end - 1);
    struct pm_region region = { function.body + 1, inside.count, function };
    bool past_loop = false, foreign = false;
    for (size_t at = region.first, end; at < inside.count; at = end) {
        struct pm_function ignored;
        end = pm_chunk_end(inside, at, &ignored);
        bool loops = has_loop(tokens, (struct pm_region){ at, end, function });
        foreign = !loops && ((foreign && pm_tokens_have(tokens, at, "else")) ||
                             is_foreign(builder, pm_tokens_slice(tokens, at, end)));
        past_loop |= loops;
        if (loops)
            region.end = inside.count;
        else if (foreign && !past_loop)
            region.first = end;
        else if (foreign && at < region.end)
            region.end = at;
    }
    return region;
}

/* Narrows the region to its #pragma scop, if it has one. */
static bool narrow(struct pm_builder *builder, struct pm_tokens tokens, struct pm_region *region)
{
    size_t first = find_pragma(tokens, region->first, region->end, "scop");
    if (first == region->end)
        return false;
    size_t end = find_pragma(tokens, first, region->end, "endscop");
    if (end == region->end)
        pm_refuse(builder, tokens.items[first].where, "this #pragma scop has no #pragma endscop");
    size_t second = find_pragma(tokens, first + 1, region->end, "scop");
    if (second < region->end)
        pm_refuse(builder, tokens.items[second].where, "a second #pragma scop; mark one region");
    region->first = first + 1;
    region->end = end;
    return true;
}

/* Among the candidates, those of the highest rank count. */
enum rank { NONE, MAIN, FUNCTION, OUTSIDE, MARKED };

struct choice {
    enum rank rank;
    size_t count;
    struct pm_region region;
    const char *names;
};

static void offer(struct pm_builder *builder, struct pm_tokens tokens, struct choice *choice,
                  struct pm_region region)
{
    const char *name = region.function.name;
    enum rank rank = !name ? OUTSIDE : strcmp(name, "main") == 0 ? MAIN : FUNCTION;
    rank = narrow(builder, tokens, &region) ? MARKED : rank;
    if (rank == MAIN || rank == FUNCTION)
        region = body_of(builder, tokens, region.function);
    if (!has_loop(tokens, region) || rank < choice->rank)
        return;
    name = name ? name : "the top level";
    if (rank > choice->rank)
        *choice = (struct choice){ rank, 1, region, name };
    else if (++choice->count <= 8)
        choice->names = pm_format(builder, "%s, %s", choice->names, name);
}

struct pm_region pm_region_find(struct pm_builder *builder, struct pm_tokens tokens,
                                const char *function, struct pm_place file)
{
    struct choice choice = { .rank = NONE };
    struct pm_nearest nearest = { .typed = function };
    for (size_t at = 0, end; at < tokens.count; at = end) {
        struct pm_function found;
        end = pm_chunk_end(tokens, at, &found);
        if (found.name && function)
            pm_nearest_offer(&nearest, found.name);
        if (found.name && (!function || strcmp(function, found.name) == 0))
            offer(builder, tokens, &choice, (struct pm_region){ found.body, found.end, found });
        if (!function &&
            (starts_statement(tokens, at) || pm_syntax_pragma(&tokens.items[at], "scop"))) {
            offer(builder, tokens, &choice, (struct pm_region){ at, tokens.count, {} });
            break;
        }
    }
    if (choice.rank == NONE && function)
        pm_refuse(builder, file, "there is no function '%s' with a for loop%s", function,
                  pm_nearest_hint(&nearest).text);
    if (choice.rank == NONE)
        pm_refuse(builder, file, "there is no for loop here");
    if (choice.count > 1)
        pm_refuse(builder, file,
                  "several functions have loops (%s); choose one with -D function=NAME",
                  choice.names);
    return choice.region;
}

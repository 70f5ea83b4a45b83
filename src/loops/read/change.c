/* What assignments on the way to the nest do to the variables that it can see. */
#include "loops/read/region.h"
#include "loops/read/shape.h"

const struct pm_declaration *pm_declaration_storage(const struct pm_declaration *pointer)
{
    for (;;) {
        const struct pm_syntax *node = pointer->initial;
        while (node && node->kind != PM_SYNTAX_NAME && node->kind != PM_SYNTAX_CALL)
            node = node->parts[node->kind == PM_SYNTAX_CAST || node->kind == PM_SYNTAX_SELECT];
        const struct pm_declaration *target =
            node && node->kind == PM_SYNTAX_NAME ? pm_scope_find(pointer->initial_scope, node->text)
                                                 : nullptr;
        if (!target)
            return pointer;
        pointer = target;
    }
}

/* The pointer now lies in the storage called `name`; storages differ by that string's address. */
static void point_into(struct pm_builder *builder, struct pm_declaration *pointer, const char *name)
{
    struct pm_syntax node = { PM_SYNTAX_NAME, name, .where = pointer->where };
    struct pm_declaration storage = { .name = name };
    pointer->initial = pm_clone(builder, &node, 1, sizeof node);
    pointer->initial_scope = pm_clone(builder, &storage, 1, sizeof storage);
}

/* Follows `pointer = value`, to the first array that the value names outside a call. */
static void redirect(struct pm_builder *builder, struct pm_declaration *scope,
                     struct pm_declaration *pointer, struct pm_tokens value)
{
    for (size_t at = 0; at < value.count && !pm_word_among(value.items[at].text, "; ,"); at++) {
        if (value.items[at].kind != PM_TOKEN_NAME)
            continue;
        const struct pm_declaration *found = pm_scope_find(scope, value.items[at].text);
        if (pm_tokens_have(value, at + 1, "(")) {
            at = pm_tokens_skip(value, at + 1) - 1;
        } else if (found && !found->is_typedef && pm_declaration_shape(found).rank) {
            point_into(builder, pointer, pm_declaration_storage(found)->name);
            return;
        } else if (!found && at == 0) { /* such as the spare pointer of a swap */
            point_into(builder, pointer, pm_format(builder, "%s", pointer->name));
        }
    }
}

/* Is the name at `at` assigned, or its address taken? Not if it is declared there, or a member. */
static bool changes(struct pm_tokens tokens, size_t at)
{
    const char *before = at ? tokens.items[at - 1].text : "";
    const char *after = at + 1 < tokens.count ? tokens.items[at + 1].text : "";
    bool is_mask = at > 1 && (tokens.items[at - 2].kind == PM_TOKEN_NAME ||
                              pm_tokens_have(tokens, at - 2, "]"));
    return (pm_word_among(before, is_mask ? "++ --" : "& ++ --") ||
            pm_word_among(after, "= += -= *= /= %= <<= >>= &= |= ^= ++ --")) &&
           !pm_word_among(before, ". ->") && !pm_syntax_is_type_word(before);
}

void pm_scope_note_changes(struct pm_builder *builder, struct pm_declaration *scope,
                           struct pm_tokens tokens)
{
    for (size_t at = 0; scope && at < tokens.count; at++) {
        struct pm_declaration *changed =
            tokens.items[at].kind == PM_TOKEN_NAME && changes(tokens, at)
                ? pm_scope_find(scope, tokens.items[at].text)
                : nullptr;
        if (!changed || changed->macro_body)
            continue;
        if (pm_declaration_shape(changed).rank) {
            if (pm_tokens_have(tokens, at + 1, "=") && !(at && pm_tokens_have(tokens, at - 1, "*")))
                redirect(builder, scope, changed, pm_tokens_slice(tokens, at + 2, tokens.count));
        } else if (!pm_words_say(changed->words, "const")) {
            changed->initial = nullptr;
            changed->is_changed = true;
        }
    }
}

void pm_scope_note_functions(struct pm_builder *builder, struct pm_declaration *globals,
                             struct pm_tokens tokens, struct pm_function own)
{
    for (size_t at = 0, end; at < tokens.count; at = end) {
        struct pm_function other;
        end = pm_chunk_end(tokens, at, &other);
        if (other.name && other.body != own.body)
            pm_scope_note_changes(builder, globals, pm_tokens_slice(tokens, other.body, other.end));
    }
}

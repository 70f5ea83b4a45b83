/* Finding the nest, and the declarations that it can see, among the tokens of a whole file. What
 * lies elsewhere is passed over by its brackets, and may be any C. */
#pragma once

#include "loops/builder.h"
#include "syntax/tree.h"

/* Positions among the file's tokens. A name of nullptr means that there is no function. */
struct pm_function {
    const char *name;
    size_t parameters, body, end; /* its '(', its '{', and after its '}' */
};

struct pm_region {
    size_t first, end;
    struct pm_function function;
};

/* A name, and what it stands for. A scope is its latest declaration. */
struct pm_declaration {
    const char *name;
    struct pm_place where;
    const struct pm_syntax *words, *declarator; /* both nullptr for a plain int */
    const struct pm_syntax *initial;            /* or the argument, if the function has one call */
    const char *macro_body;                     /* of a size macro, in place of `initial` */
    struct pm_declaration *previous, *initial_scope;
    size_t position;
    bool is_typedef, is_global, in_nest, is_index;
    bool is_argument, in_caller; /* `initial` is from the call; it is a local of the caller */
    bool is_changed;             /* assigned or defined again before the nest */

    /* What the reader has made of it: */
    bool has_variable, checked, foldable;
    unsigned variable;
    const struct pm_expr
        *row;           /* of a pointer: the element that it points at, but for its `count` */
    unsigned row_depth; /* loops around that pointer */
    const struct pm_expr *value; /* of an integer that indices and sizes decide */
};

/* The #pragma scop region; else the statements outside any function; else the body of the one
 * function that has loops. `function`, if not nullptr, says in which to look. */
struct pm_region pm_region_find(struct pm_builder *builder, struct pm_tokens tokens,
                                const char *function, struct pm_place file);

/* What is declared at the start of the region. */
struct pm_declaration *pm_region_scope(struct pm_builder *builder, struct pm_tokens tokens,
                                       struct pm_region region);

/* The position after the declaration, statement, function or directive that starts at `at`; if it
 * is a function, also fills in `function`. */
size_t pm_chunk_end(struct pm_tokens tokens, size_t at, struct pm_function *function);

/* Adds the names of a declaration to `scope`. */
struct pm_declaration *pm_scope_declare(struct pm_builder *builder, struct pm_declaration *scope,
                                        const struct pm_syntax *words,
                                        const struct pm_syntax *declarator);

struct pm_declaration *pm_scope_find(struct pm_declaration *scope, const char *name);

/* The array that a pointer was set to point into, or else the declaration itself. Two lie in one
 * array if the `name`s of their storages have the same address. */
const struct pm_declaration *pm_declaration_storage(const struct pm_declaration *pointer);

/* A number that `tokens` change loses its initial value, and a pointer follows its assignment. */
void pm_scope_note_changes(struct pm_builder *builder, struct pm_declaration *scope,
                           struct pm_tokens tokens);

/* The same for all functions of the file but `own`, as any of them may run before it. */
void pm_scope_note_functions(struct pm_builder *builder, struct pm_declaration *globals,
                             struct pm_tokens tokens, struct pm_function own);

/* The parser's `is_type`; `scope` is a struct pm_declaration. */
bool pm_scope_is_type(const void *scope, const char *name);

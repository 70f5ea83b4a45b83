/* The syntax tree of a formula or of some C. */
#pragma once

#include "syntax/token.h"

enum { PM_MAX_NESTING = 1000 };

/* The comments name the parts. A list is linked by `next`; what is optional may be nullptr. */
enum pm_syntax_kind {
    PM_SYNTAX_NAME,
    PM_SYNTAX_NUMBER,
    PM_SYNTAX_STRING,
    PM_SYNTAX_UNARY,     /* operand */
    PM_SYNTAX_BINARY,    /* left, right */
    PM_SYNTAX_ASSIGN,    /* target, value; `text` is "=", "+=", ...; "++" and "--" have no value */
    PM_SYNTAX_SELECT,    /* condition, if true, if false */
    PM_SYNTAX_CALL,      /* function, list of arguments */
    PM_SYNTAX_SUBSCRIPT, /* array, subscript */
    PM_SYNTAX_CAST,      /* declaration without a name, operand */
    PM_SYNTAX_OTHER,     /* sizeof, a member or a list in braces, of which nothing is kept */

    PM_SYNTAX_BLOCK, /* list of statements */
    PM_SYNTAX_FOR,   /* start, condition, step, body */
    PM_SYNTAX_IF,    /* condition, if true, if false */
    PM_SYNTAX_CONTINUE,
    PM_SYNTAX_PRAGMA, /* statement; `text` is the directive */

    PM_SYNTAX_DECLARATION, /* list of type words, list of declarators */
    PM_SYNTAX_POINTER,     /* declarator */
    PM_SYNTAX_ARRAY,       /* declarator, extent */
    PM_SYNTAX_INITIALISED, /* declarator, value */
};

struct pm_syntax {
    enum pm_syntax_kind kind;
    const char *text; /* the name, number or operator */
    struct pm_place where;
    unsigned height;
    struct pm_syntax *parts[4], *next;
};

enum pm_goal { PM_GOAL_EXPRESSION, PM_GOAL_STATEMENTS, PM_GOAL_PARAMETER };

struct pm_parse {
    enum pm_goal goal;
    struct pm_tokens tokens; /* directives other than `pragma omp` are passed over */
    /* Does this name stand for a type? nullptr for a formula, which has no keywords either. */
    bool (*is_type)(const void *context, const char *name);
    const void *context;
};

/* Statements come as a block. */
bool pm_syntax_parse(struct pm_parse parse, struct pm_arena *arena, struct pm_syntax **tree,
                     struct pm_error *error);

/* Where an expression begins; its own place is that of its operator. */
struct pm_place pm_syntax_start(const struct pm_syntax *node);

/* Is this a keyword that a declaration may start with? */
bool pm_syntax_is_type_word(const char *word);

/* What follows `pragma` and `word` in a directive; nullptr if it is something else. */
const char *pm_syntax_pragma(const struct pm_token *token, const char *word);

static inline bool pm_syntax_is(const struct pm_syntax *node, enum pm_syntax_kind kind,
                                const char *text)
{
    return node && node->kind == kind && strcmp(node->text, text) == 0;
}

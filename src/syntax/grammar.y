/* The one grammar of formulas and of C's expressions, declarations, for and if. It accepts more
 * than a nest may hold, so that the readers of the tree can refuse the rest with a reason. */
%require "3.0"
%define api.pure full
%define api.prefix {pm_grammar_}
%define api.token.prefix {T_}
%param {struct parser *parser}
%expect 0

%code requires {
#include "syntax/tree.h"

struct parser {
    struct pm_parse parse;
    size_t at;
    bool started;
    const struct pm_token *token; /* the last one read; nullptr at the end */
    struct pm_arena *arena;
    struct pm_syntax *tree;
    struct pm_error *error;
};

struct list {
    struct pm_syntax *first, *last;
};
}

%union {
    const struct pm_token *token;
    struct pm_syntax *node;
    struct list list;
}

%code {
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"

/* The stack never moves, so the parser allocates nothing. */
#define YYINITDEPTH PM_MAX_NESTING
#define YYMAXDEPTH PM_MAX_NESTING

static int yylex(YYSTYPE *value, struct parser *parser);
static void yyerror(struct parser *parser, const char *message);
static struct pm_syntax *make(struct parser *parser, enum pm_syntax_kind kind,
                              const struct pm_token *token, struct pm_syntax *const parts[4]);
static struct list append(struct list list, struct pm_syntax *node);
static bool refuse_keyword(struct parser *parser, const struct pm_token *token);

#define MAKE(result, kind, token, ...)                                                             \
    do {                                                                                           \
        result = make(parser, PM_SYNTAX_##kind, token, (struct pm_syntax *[4]){ __VA_ARGS__ });    \
        if (!result)                                                                               \
            YYABORT;                                                                               \
    } while (0)
#define EMPTY ((struct list){})
}

%token GOAL_EXPRESSION GOAL_STATEMENTS GOAL_PARAMETER STRAY
%token <token> NAME NUMBER STRING TYPE PRAGMA FOR IF ELSE DO WHILE CONTINUE SIZEOF
%token <token> ASSIGN STEP MEMBER OR AND EQUALITY ORDER SHIFT DIVIDE POWER PREFIX
%token <token> '=' ',' '?' '|' '^' '&' '+' '-' '*' '(' '[' '{' ';'

%precedence IF
%precedence ELSE
%right '=' ASSIGN
%right '?' ':'
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left ORDER
%left SHIFT
%left '+' '-'
%left '*' DIVIDE
%precedence PREFIX
%right POWER
%precedence '(' '[' STEP MEMBER

%type <node> expression sequence optional statement simple declaration declarator direct
%type <node> initialised initialiser type_name abstract parameter word
%type <list> statements arguments words declarators

%%

goal
    : GOAL_EXPRESSION expression { parser->tree = $2; }
    | GOAL_PARAMETER parameter { parser->tree = $2; }
    | GOAL_STATEMENTS statements { MAKE(parser->tree, BLOCK, nullptr, $2.first); }
    ;

expression
    : NAME { MAKE($$, NAME, $1, nullptr); }
    | NUMBER { MAKE($$, NUMBER, $1, nullptr); }
    | STRING { MAKE($$, STRING, $1, nullptr); }
    | '(' sequence ')' { $$ = $2; }
    | expression '[' sequence ']' { MAKE($$, SUBSCRIPT, $2, $1, $3); }
    | expression '(' ')' { MAKE($$, CALL, $2, $1); }
    | expression '(' arguments ')' { MAKE($$, CALL, $2, $1, $3.first); }
    | expression MEMBER NAME { MAKE($$, OTHER, $2, nullptr); }
    | expression STEP { MAKE($$, ASSIGN, $2, $1); }
    | STEP expression %prec PREFIX { MAKE($$, ASSIGN, $1, $2); }
    | PREFIX expression { MAKE($$, UNARY, $1, $2); }
    | '+' expression %prec PREFIX { $$ = $2; }
    | '-' expression %prec PREFIX { MAKE($$, UNARY, $1, $2); }
    | '*' expression %prec PREFIX { MAKE($$, UNARY, $1, $2); }
    | '&' expression %prec PREFIX { MAKE($$, UNARY, $1, $2); }
    | SIZEOF { MAKE($$, OTHER, $1, nullptr); }
    | '(' type_name ')' expression %prec PREFIX { MAKE($$, CAST, $1, $2, $4); }
    | expression POWER expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression '*' expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression DIVIDE expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression '+' expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression '-' expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression SHIFT expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression ORDER expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression EQUALITY expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression '&' expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression '^' expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression '|' expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression AND expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression OR expression { MAKE($$, BINARY, $2, $1, $3); }
    | expression '?' sequence ':' expression { MAKE($$, SELECT, $2, $1, $3, $5); }
    | expression '=' expression { MAKE($$, ASSIGN, $2, $1, $3); }
    | expression ASSIGN expression { MAKE($$, ASSIGN, $2, $1, $3); }
    ;

sequence
    : expression
    | sequence ',' expression { MAKE($$, BINARY, $2, $1, $3); }
    ;

optional
    : %empty { $$ = nullptr; }
    | sequence
    ;

arguments
    : expression { $$ = append(EMPTY, $1); }
    | arguments ',' expression { $$ = append($1, $3); }
    ;

statements
    : %empty { $$ = EMPTY; }
    | statements statement { $$ = append($1, $2); }
    ;

statement
    : simple
    | '{' statements '}' { MAKE($$, BLOCK, $1, $2.first); }
    | FOR '(' simple optional ';' optional ')' statement { MAKE($$, FOR, $1, $3, $4, $6, $8); }
    | IF '(' sequence ')' statement %prec IF { MAKE($$, IF, $1, $3, $5); }
    | IF '(' sequence ')' statement ELSE statement { MAKE($$, IF, $1, $3, $5, $7); }
    | DO statement WHILE '(' sequence ')' ';' { /* as a macro wraps its statements */
        $$ = $2;
        if (!pm_syntax_is($5, PM_SYNTAX_NUMBER, "0") && !refuse_keyword(parser, $1))
            YYABORT;
    }
    | CONTINUE ';' { MAKE($$, CONTINUE, $1, nullptr); }
    | PRAGMA statement { MAKE($$, PRAGMA, $1, $2); }
    ;

simple
    : ';' { MAKE($$, BLOCK, $1, nullptr); }
    | sequence ';'
    | declaration ';'
    ;

declaration
    : words declarators { MAKE($$, DECLARATION, nullptr, $1.first, $2.first); }
    ;

parameter
    : words declarator { MAKE($$, DECLARATION, nullptr, $1.first, $2); }
    ;

type_name
    : words { MAKE($$, DECLARATION, nullptr, $1.first); }
    | words abstract { MAKE($$, DECLARATION, nullptr, $1.first, $2); }
    ;

abstract
    : '*' qualifiers { MAKE($$, POINTER, $1, nullptr); }
    | '*' qualifiers abstract { MAKE($$, POINTER, $1, $3); }
    | '(' abstract ')' extents { $$ = $2; }
    ;

extents
    : %empty
    | extents '[' optional ']'
    ;

words
    : word { $$ = append(EMPTY, $1); }
    | words word { $$ = append($1, $2); }
    ;

word
    : TYPE { MAKE($$, NAME, $1, nullptr); }
    ;

qualifiers
    : %empty
    | qualifiers TYPE
    ;

declarators
    : initialised { $$ = append(EMPTY, $1); }
    | declarators ',' initialised { $$ = append($1, $3); }
    ;

initialised
    : declarator
    | declarator '=' initialiser { MAKE($$, INITIALISED, $2, $1, $3); }
    ;

initialiser
    : expression
    | '{' initialisers '}' { MAKE($$, OTHER, $1, nullptr); }
    | '{' initialisers ',' '}' { MAKE($$, OTHER, $1, nullptr); }
    ;

initialisers
    : initialiser {}
    | initialisers ',' initialiser
    ;

declarator
    : direct
    | '*' qualifiers declarator { MAKE($$, POINTER, $1, $3); }
    ;

direct
    : NAME { MAKE($$, NAME, $1, nullptr); }
    | '(' declarator ')' { $$ = $2; }
    | direct '[' qualifiers optional ']' { MAKE($$, ARRAY, $2, $1, $4); }
    ;

%%

static const struct {
    const char *words;
    int token;
} marks[] = {
    { "+= -= *= /= %= &= |= ^= <<= >>=", T_ASSIGN }, { "++ --", T_STEP }, { ". ->", T_MEMBER },
    { "||", T_OR }, { "&&", T_AND }, { "== !=", T_EQUALITY }, { "< <= > >=", T_ORDER },
    { "<< >>", T_SHIFT }, { "/ %", T_DIVIDE }, { "**", T_POWER }, { "! ~", T_PREFIX },
}, keywords[] = {
    { "for", T_FOR }, { "if", T_IF }, { "else", T_ELSE }, { "do", T_DO }, { "while", T_WHILE },
    { "continue", T_CONTINUE },
};

static const char other_keywords[] =
    "while do switch case default goto break return struct union enum asm __asm__ typeof "
    "typeof_unqual __typeof__ _BitInt";

static int classify_mark(const char *text)
{
    if (!text[1] && strchr("=,?:|^&+-*()[]{};", text[0]))
        return text[0];
    for (size_t i = 0; i < PM_COUNT(marks); i++)
        if (pm_word_among(text, marks[i].words))
            return marks[i].token;
    return T_STRAY;
}

static int classify_name(struct parser *parser, const char *text)
{
    const struct pm_parse *parse = &parser->parse;
    if (!parse->is_type)
        return T_NAME;
    for (size_t i = 0; i < PM_COUNT(keywords); i++)
        if (strcmp(text, keywords[i].words) == 0)
            return keywords[i].token;
    if (strcmp(text, "sizeof") == 0) {
        while (pm_tokens_have(parse->tokens, parser->at, "*"))
            parser->at++;
        parser->at = pm_tokens_skip(parse->tokens, parser->at);
        return T_SIZEOF;
    }
    if (pm_word_among(text, other_keywords))
        return T_STRAY;
    return pm_syntax_is_type_word(text) || parse->is_type(parse->context, text) ? T_TYPE : T_NAME;
}

static const struct pm_token *next_token(struct parser *parser)
{
    struct pm_tokens tokens = parser->parse.tokens;
    while (parser->at < tokens.count) {
        const struct pm_token *token = &tokens.items[parser->at++];
        if (token->kind == PM_TOKEN_NAME && pm_word_among(token->text, "__attribute__ _Alignas alignas _Static_assert static_assert"))
            parser->at = pm_tokens_skip(tokens, parser->at);
        else if (token->kind != PM_TOKEN_DIRECTIVE || pm_syntax_pragma(token, "omp"))
            return token;
    }
    return nullptr;
}

static int yylex(YYSTYPE *value, struct parser *parser)
{
    static const int goals[] = { T_GOAL_EXPRESSION, T_GOAL_STATEMENTS, T_GOAL_PARAMETER };
    if (!parser->started) {
        parser->started = true;
        return goals[parser->parse.goal];
    }
    const struct pm_token *token = value->token = parser->token = next_token(parser);
    if (!token)
        return 0;
    switch (token->kind) {
    case PM_TOKEN_NAME:
        return classify_name(parser, token->text);
    case PM_TOKEN_NUMBER:
        return T_NUMBER;
    case PM_TOKEN_STRING:
        return T_STRING;
    case PM_TOKEN_DIRECTIVE:
        return T_PRAGMA;
    default:
        return classify_mark(token->text);
    }
}

static bool refuse_nesting(struct parser *parser, struct pm_place where)
{
    return pm_fail(parser->error, where, "this is nested more than %d deep", PM_MAX_NESTING);
}

static bool refuse_keyword(struct parser *parser, const struct pm_token *token)
{
    return pm_fail(parser->error, token->where,
                   "'%s' is not supported; a nest is made of counted for loops, if, and "
                   "assignments to numbers and arrays of numbers", token->text);
}

static void yyerror(struct parser *parser, const char *message)
{
    struct pm_tokens tokens = parser->parse.tokens;
    const struct pm_token *token = parser->token;
    const struct pm_token *last = token || !tokens.count ? token : &tokens.items[tokens.count - 1];
    struct pm_place where = last ? last->where : PM_NOWHERE;
    const struct pm_token *before = token && token > tokens.items ? token - 1 : nullptr;
    if (strcmp(message, "memory exhausted") == 0)
        refuse_nesting(parser, where);
    else if (!last)
        pm_fail(parser->error, where, "an expression is missing");
    else if (!token)
        pm_fail(parser->error, where, "something is missing after '%.40s'", last->text);
    else if (parser->parse.is_type && pm_word_among(token->text, other_keywords))
        refuse_keyword(parser, token);
    else if (before && before->kind != PM_TOKEN_DIRECTIVE)
        pm_fail(parser->error, where, "unexpected '%.40s' after '%.40s'", token->text, before->text);
    else
        pm_fail(parser->error, where, "unexpected '%.40s'", token->text);
}

static struct pm_syntax *make(struct parser *parser, enum pm_syntax_kind kind,
                              const struct pm_token *token, struct pm_syntax *const parts[4])
{
    struct pm_syntax *node = pm_arena_alloc(parser->arena, 1, sizeof *node);
    if (!node) {
        pm_fail_memory(parser->error);
        return nullptr;
    }
    node->kind = kind;
    node->text = token ? token->text : "";
    node->where = token ? token->where : parts[0] ? parts[0]->where : PM_NOWHERE;
    for (int i = 0; i < 4; i++) {
        node->parts[i] = parts[i];
        for (const struct pm_syntax *part = parts[i]; part; part = part->next)
            if (part->height >= node->height)
                node->height = part->height + 1;
    }
    return node->height <= PM_MAX_NESTING || refuse_nesting(parser, node->where) ? node : nullptr;
}

static struct list append(struct list list, struct pm_syntax *node)
{
    if (list.last)
        list.last->next = node;
    return (struct list){ list.last ? list.first : node, node };
}

bool pm_syntax_parse(struct pm_parse parse, struct pm_arena *arena, struct pm_syntax **tree,
                     struct pm_error *error)
{
    struct parser parser = { parse, .arena = arena, .error = error };
    bool parsed = yyparse(&parser) == 0;
    *tree = parser.tree;
    return parsed;
}

/* Splits formulas and C into tokens. The grammar tells keywords from names. */
%top{
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
}

%option reentrant prefix="pm_lexer_" extra-type="struct scan *"
%option 8bit batch never-interactive nodefault noinput nounput nounistd noyywrap
%option noyyalloc noyyrealloc noyyfree
%s CODE FORMULA
%x COMMENT

%{
#include "syntax/token.h"

#include <limits.h>
#include <setjmp.h>

/* flex names these as defaults. This scanner reads only memory, and a library never prints. */
#undef stdin
#undef stdout
#define stdin nullptr
#define stdout nullptr

struct scan {
    struct pm_arena *arena;
    struct pm_tokens *tokens;
    struct pm_error *error;
    struct pm_place start, next; /* of the text just matched, and of what follows it */
    struct pm_place comment;
    struct pm_marker marker;
    enum pm_dialect dialect;
    jmp_buf failed;
};

[[noreturn]] static void give_up(struct scan *scan, struct pm_place where, const char *reason)
{
    pm_error_set(scan->error, PM_BAD_INPUT, where, "%s", reason);
    longjmp(scan->failed, 1);
}

static void *need(struct scan *scan, void *memory)
{
    if (!memory)
        give_up(scan, PM_NOWHERE, "out of memory");
    return memory;
}

static void advance(struct scan *scan, const char *text, int length)
{
    scan->start = scan->next;
    for (int i = 0; i < length; i++) {
        if (text[i] == '\n' && scan->dialect == PM_DIALECT_C) {
            scan->next.line++;
            scan->next.column = 1;
        } else if ((text[i] & 0xc0) != 0x80) {
            scan->next.column++;
        }
    }
}

static void add(struct scan *scan, enum pm_token_kind kind, const char *text)
{
    struct pm_tokens *tokens = scan->tokens;
    if (scan->marker.in_system)
        return;
    if (tokens->count == PM_MAX_TOKENS)
        give_up(scan, scan->start, "the text has more than 2000000 tokens");
    tokens->items = need(scan, pm_arena_grow(scan->arena, tokens->items, tokens->count,
                                             sizeof *tokens->items));
    tokens->items[tokens->count++] = (struct pm_token){
        kind, need(scan, pm_arena_copy(scan->arena, text, strlen(text))), scan->start };
}

static void add_directive(struct scan *scan, const char *line)
{
    if (!pm_marker_read(line, &scan->marker)) {
        add(scan, PM_TOKEN_DIRECTIVE, strchr(line, '#') + 1);
        return;
    }
    scan->next.line = scan->marker.line - 1;
    if (scan->marker.in_system)
        return;
    const char *from = scan->marker.file, *end = from + scan->marker.file_length;
    char *to = need(scan, pm_arena_alloc(scan->arena, scan->marker.file_length + 1, 1));
    scan->next.file = to;
    for (; from < end; from++)
        *to++ = *from == '\\' ? *++from : *from;
}

/* Without its digit separators. */
static void add_number(struct scan *scan, char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++)
        if (*from != '\'')
            *to++ = *from;
    *to = '\0';
    add(scan, PM_TOKEN_NUMBER, text);
}

/* [[omp::directive(parallel for)]] is a pragma; no other attribute bears on a nest. */
static void add_attribute(struct scan *scan, const char *text)
{
    const char *omp = strstr(text, "omp::"), *open = strchr(text, '(');
    if (!omp || scan->marker.in_system)
        return;
    const char *close = strrchr(text, ')');
    if (omp != text + 2 + strspn(text + 2, " \t\r\n") || strncmp(omp, "omp::directive", 14) != 0 ||
        strstr(omp + 1, "omp::") || !open || close < open)
        give_up(scan, scan->start,
                "of OpenMP's attributes only one omp::directive(...) in its own brackets is "
                "supported; write the others as #pragma omp");
    add(scan, PM_TOKEN_DIRECTIVE,
        need(scan, pm_arena_format(scan->arena, "pragma omp %.*s", (int)(close - open - 1), open + 1)));
}

#define YY_FATAL_ERROR(reason) give_up(pm_lexer_get_extra(yyscanner), PM_NOWHERE, reason)
#define YY_USER_ACTION advance(yyextra, yytext, yyleng);
#define YY_USER_INIT BEGIN(yyextra->dialect == PM_DIALECT_C ? CODE : FORMULA);
%}

LETTER  [A-Za-z_$\x80-\xff]
NAME    {LETTER}({LETTER}|[0-9])*
DECIMAL ([0-9]+"."?[0-9]*|"."[0-9]+)([eE][+-]?[0-9]+)?
UNIT    ([A-Za-z\x80-\xff]*[Bb]"/"("s"|"cycle"))|([A-Za-z]*[Ff][Ll][Oo][Pp]"/s")|{NAME}

%%

<CODE>^[ \t]*"#"([^\n\\]|\\\r?\n|\\.)*  add_directive(yyextra, yytext);
<CODE>"//"[^\n]*                        ;
<CODE>"/*"                              { yyextra->comment = yyextra->start; BEGIN(COMMENT); }
<COMMENT>"*/"                           BEGIN(CODE);
<COMMENT>[^*]+|"*"                      ;
<COMMENT><<EOF>>                        give_up(yyextra, yyextra->comment, "this comment never ends");
<CODE>\"([^"\\\n]|\\.)*\"               |
<CODE>'([^'\\\n]|\\.)*'                 add(yyextra, PM_TOKEN_STRING, yytext);
<CODE>"."?[0-9]([0-9A-Za-z_.]|[eEpP][+-]|"'"[0-9A-Fa-f])* add_number(yyextra, yytext);
<CODE>"true"|"false"                    add(yyextra, PM_TOKEN_NUMBER, *yytext == 't' ? "1" : "0");
<CODE>"[["([^\[\]]|"["[^\[\]]*"]")*"]]"  add_attribute(yyextra, yytext);
<CODE>{NAME}                            add(yyextra, PM_TOKEN_NAME, yytext);
<CODE>"++"|"--"|"->"|"..."|([-+*/%&|^]|"<<"|">>")"=" add(yyextra, PM_TOKEN_MARK, yytext);

<FORMULA>{DECIMAL}{UNIT}?               add(yyextra, PM_TOKEN_NUMBER, yytext);
<FORMULA>{DECIMAL}" "+({NAME}("/s"|"/cycle")?) {
    /* "512 KiB" is one number, but "1 and x" is not. */
    if (pm_word_among(strrchr(yytext, ' ') + 1, "and or")) {
        yyextra->next = yyextra->start;
        yyless((int)strcspn(yytext, " "));
        advance(yyextra, yytext, yyleng);
    }
    add(yyextra, PM_TOKEN_NUMBER, yytext);
}
<FORMULA>"^"|"**"                       add(yyextra, PM_TOKEN_MARK, "**");
<FORMULA>"and"                          add(yyextra, PM_TOKEN_MARK, "&&");
<FORMULA>"or"                           add(yyextra, PM_TOKEN_MARK, "||");
<FORMULA>"not"                          add(yyextra, PM_TOKEN_MARK, "!");
<FORMULA>{NAME}("."({LETTER}|[0-9])+)*  add(yyextra, PM_TOKEN_NAME, yytext);

[ \t\r\f\v]+|\\?\r?\n                   ;
\0                                      give_up(yyextra, yyextra->start, "this is not text: it holds a NUL byte");
"<<"|">>"|"&&"|"||"|[<>=!]"="|.         add(yyextra, PM_TOKEN_MARK, yytext);

%%

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return pm_arena_alloc(pm_lexer_get_extra(scanner)->arena, 1, size);
}

/* Only a scanner that reads a stream, or stacks buffers, grows its memory. */
void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    return nullptr;
}

void yyfree(void *memory, yyscan_t scanner)
{
}

static bool run(struct scan *scan, struct pm_text text)
{
    yyscan_t scanner;
    if (setjmp(scan->failed))
        return false;
    if (text.size > INT_MAX / 2 || yylex_init_extra(scan, &scanner) != 0)
        return pm_fail_memory(scan->error);
    yy_scan_bytes(text.data, (int)text.size, scanner);
    yylex(scanner);
    return true;
}

bool pm_tokens_scan(struct pm_text text, enum pm_dialect dialect, struct pm_place start,
                    struct pm_arena *arena, struct pm_tokens *tokens, struct pm_error *error)
{
    struct scan scan = { arena, tokens, error, .next = start, .dialect = dialect };
    *tokens = (struct pm_tokens){};
    return run(&scan, text);
}

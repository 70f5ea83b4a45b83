/* The preprocessor runs twice. The first run obeys the directives and expands nothing; then the
 * definitions of sizes are taken out; the second run expands the macros that are left. */
#include "loops/read/preprocess.h"

#include "base/process.h"
#include "syntax/tree.h"

#include <ctype.h>
#include <stdio.h>

/* `#define NAME BODY`, without parameters. */
struct definition {
    const char *name, *body;
    int name_length, body_length;
};

static bool read_definition(const char *line, struct definition *definition)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return false;
    line += 1 + strspn(line + 1, " \t");
    if (strncmp(line, "define", 6) != 0 || !isblank((unsigned char)line[6]))
        return false;
    const char *name = line + 6 + strspn(line + 6, " \t"), *end = name;
    while (pm_is_name_character(*end))
        end++;
    const char *body = end + strspn(end, " \t");
    size_t length = strcspn(body, "\r\n");
    *definition = (struct definition){ name, body, (int)(end - name), (int)length };
    return *end != '(' && !memchr(body, '\\', length);
}

/* Is it made of integers alone, and one operand wherever it is put, as 1000 and (1 << 20) are? */
static bool is_plain_integer(struct pm_builder *builder, struct definition definition)
{
    struct pm_tokens tokens;
    struct pm_error ignored;
    struct pm_text body = { definition.body, (size_t)definition.body_length };
    if (!pm_tokens_scan(body, PM_DIALECT_C, PM_NOWHERE, builder->arena, &tokens, &ignored))
        return false;
    for (size_t i = 0; i < tokens.count; i++) {
        const char *text = tokens.items[i].text;
        bool hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
        if (tokens.items[i].kind == PM_TOKEN_NUMBER ? strpbrk(text, hex ? ".pP" : ".eE") != nullptr
                                                    : !pm_word_among(text, "( ) + - * / << >>"))
            return false;
    }
    return tokens.count > 0 && pm_tokens_skip(tokens, 0) == tokens.count;
}

static const struct pm_macro *find_macro(struct pm_macros macros, struct definition definition)
{
    for (size_t i = macros.count; i-- > 0;)
        if (strlen(macros.items[i].name) == (size_t)definition.name_length &&
            strncmp(macros.items[i].name, definition.name, (size_t)definition.name_length) == 0)
            return &macros.items[i];
    return nullptr;
}

enum edit {
    BLANK_OVERRIDDEN, /* before the first run, so that #if sees the user's values */
    KEEP_SIZES,
};

/* Edits the user's own definitions, line for line. */
static struct pm_text edit_definitions(struct pm_builder *builder, struct pm_text text,
                                       struct pm_macros macros, enum edit edit)
{
    char *edited = pm_new(builder, 2 * text.size + 1, 1), *to = edited;
    struct pm_marker marker = { .file = "" };
    for (const char *line = text.data, *end; line < text.data + text.size; line = end) {
        end = memchr(line, '\n', (size_t)(text.data + text.size - line));
        end = end ? end + 1 : text.data + text.size;
        struct definition definition;
        if (!pm_marker_read(line, &marker) && !marker.in_system &&
            read_definition(line, &definition)) {
            const struct pm_macro *macro = find_macro(macros, definition);
            const char *comment = memmem(line, (size_t)(end - line), "/*", 2);
            bool whole = !comment || memmem(comment, (size_t)(end - comment), "*/", 2);
            if (edit == KEEP_SIZES && (!macro || macro->is_size) &&
                is_plain_integer(builder, definition)) {
                to += sprintf(to, "#pragma size %.*s %.*s\n", definition.name_length,
                              definition.name, definition.body_length, definition.body);
                continue;
            }
            bool overridden =
                macro && (edit == KEEP_SIZES ? macro->is_size : macro->value != nullptr);
            overridden |= macro && edit == KEEP_SIZES && strncmp(marker.file, "<command", 8) != 0;
            if (whole && overridden) {
                *to++ = '\n';
                continue;
            }
        }
        to = mempcpy(to, line, (size_t)(end - line));
    }
    return (struct pm_text){ edited, (size_t)(to - edited) };
}

static struct pm_text run(struct pm_builder *builder, const char *const *argv, struct pm_text input)
{
    struct pm_process process = { argv, input, .exit_status = 0 };
    pm_builder_require(builder, pm_process_run(&process, builder->arena, builder->error));
    if (process.exit_status == 0)
        return process.output;
    const char *message = process.messages.data, *line = strstr(message, "error");
    while (line && line > message && line[-1] != '\n')
        line--;
    line = line ? line : message;
    const char *cause = pm_format(builder, "%.*s", (int)strcspn(line, "\n"), line);
    pm_refuse(builder, PM_NOWHERE, "%s%s", *line ? cause : "the preprocessor failed",
              strstr(cause, "No such file") ? "; name its folder with -I" : "");
}

static const char *const *first_command(struct pm_builder *builder, const struct pm_source *source,
                                        struct pm_macros macros)
{
    static const char *const fixed[] = {
        "cpp", "-xc", "-w", "-fdirectives-only", "-D_OPENMP=201511", "/dev/stdin", "-iquote"
    };
    size_t count = PM_COUNT(fixed);
    const char **argv =
        pm_new(builder, count + 2 * source->include_count + macros.count + 2, sizeof *argv);
    memcpy(argv, fixed, sizeof fixed);
    const char *slash = strrchr(source->path, '/');
    argv[count++] = pm_format(builder, "%s%.*s", source->path[0] == '/' ? "" : "./",
                              slash ? (int)(slash - source->path) + 1 : 0, source->path);
    for (size_t i = 0; i < source->include_count; i++) {
        const char *folder = source->includes[i];
        argv[count++] = pm_format(builder, "-I%s%s", folder[0] == '/' ? "" : "./", folder);
    }
    for (size_t i = 0; i < macros.count; i++)
        if (macros.items[i].value)
            argv[count++] =
                pm_format(builder, "-D%s=%s", macros.items[i].name, macros.items[i].value);
    return argv;
}

static struct pm_text obey_directives(struct pm_builder *builder, const struct pm_source *source,
                                      struct pm_macros macros, long first_line)
{
    char *path = pm_new(builder, 4 * strlen(source->path) + 1, 1), *to = path;
    for (const unsigned char *from = (const unsigned char *)source->path; *from; from++)
        to += sprintf(to, "\\%03o", *from);
    struct pm_text text = edit_definitions(builder, source->code, macros, BLANK_OVERRIDDEN);
    text.data = pm_format(builder, "#line %ld \"%s\"\n%s\n", first_line, path, text.data);
    text.size = strlen(text.data);
    return run(builder, first_command(builder, source, macros), text);
}

static struct pm_tokens scan(struct pm_builder *builder, struct pm_text text, struct pm_place start)
{
    struct pm_tokens tokens;
    pm_builder_require(builder, pm_tokens_scan(text, PM_DIALECT_C, start, builder->arena, &tokens,
                                               builder->error));
    return tokens;
}

/* The preprocessor keeps lines but not columns, so each token is looked up on its line. */
static void restore_columns(struct pm_tokens tokens, struct pm_tokens original)
{
    size_t at = 0;
    for (size_t i = 0; i < tokens.count && at < original.count; i++) {
        struct pm_token *token = &tokens.items[i];
        if (strcmp(token->where.file, original.items[0].where.file) != 0)
            continue;
        while (at < original.count && original.items[at].where.line < token->where.line)
            at++;
        size_t match = at, end = token->kind == PM_TOKEN_NAME ? at + 16 : at + 1;
        while (match < end && !pm_tokens_have(original, match, token->text))
            match++;
        bool found = match < end && original.items[match].where.line == token->where.line;
        at = found ? match : at;
        if (at < original.count && original.items[at].where.line == token->where.line)
            token->where.column = original.items[at].where.column;
        at += found;
    }
}

static bool needs_preprocessor(struct pm_tokens tokens, struct pm_macros macros)
{
    for (size_t i = 0; i < macros.count; i++)
        if (!macros.items[i].is_size)
            return true;
    for (size_t i = 0; i < tokens.count; i++) {
        const char *text = tokens.items[i].text;
        if (tokens.items[i].kind == PM_TOKEN_DIRECTIVE
                ? strncmp(text + strspn(text, " \t"), "pragma", 6) != 0 || strchr(text, '\\')
                : strcmp(text, "_Pragma") == 0)
            return true;
    }
    return false;
}

struct pm_preprocessed pm_preprocess(struct pm_builder *builder, const struct pm_source *source,
                                     struct pm_macros macros)
{
    static const char *const expand[] = {
        "cpp", "-xc", "-w", "-fdirectives-only", "-fpreprocessed", "/dev/stdin", nullptr
    };
    struct pm_place start = { source->path, source->code_line > 0 ? source->code_line : 1, 1 };
    struct pm_preprocessed result = {
        scan(builder, edit_definitions(builder, source->code, macros, KEEP_SIZES), start), { "", 0 }
    };
    if (!needs_preprocessor(result.tokens, macros))
        return result;
    struct pm_tokens original = result.tokens;
    result.unexpanded = obey_directives(builder, source, macros, start.line);
    struct pm_text edited = edit_definitions(builder, result.unexpanded, macros, KEEP_SIZES);
    result.tokens = scan(builder, run(builder, expand, edited), start);
    restore_columns(result.tokens, original);
    return result;
}

#include "loops/read/shape.h"

static const struct element {
    const char *standard_names, *name;
    enum pm_type type;
    unsigned bytes;
} elements[] = {
    { "", "char", PM_CHAR, 1 },
    { "uint8_t", "unsigned char", PM_CHAR, 1 },
    { "int16_t", "short", PM_SHORT, 2 },
    { "uint16_t", "unsigned short", PM_SHORT, 2 },
    { "int32_t", "int", PM_INT, 4 },
    { "uint32_t", "unsigned", PM_INT, 4 },
    { "int64_t ptrdiff_t ssize_t intptr_t", "long", PM_LONG, 8 },
    { "uint64_t size_t uintptr_t", "unsigned long", PM_LONG, 8 },
    { "", "float", PM_FLOAT, 4 },
    { "", "double", PM_DOUBLE, 8 },
    { "int8_t", "signed char", PM_CHAR, 1 },
    { "bool _Bool", "_Bool", PM_CHAR, 1 },
};
enum { FLOAT = 8, DOUBLE, SIGNED_CHAR };

static const struct element *find_standard(const char *name)
{
    for (size_t i = 0; i < PM_COUNT(elements); i++)
        if (pm_word_among(name, elements[i].standard_names))
            return &elements[i];
    return nullptr;
}

bool pm_shape_is_standard(const char *name)
{
    return find_standard(name) != nullptr;
}

bool pm_words_say(const struct pm_syntax *words, const char *word)
{
    while (words && strcmp(words->text, word) != 0)
        words = words->next;
    return words != nullptr;
}

static const struct element *element_of(const struct pm_syntax *words)
{
    for (const struct pm_syntax *word = words; word; word = word->next)
        if (find_standard(word->text))
            return find_standard(word->text);
    if (pm_words_say(words, "float") || pm_words_say(words, "double"))
        return &elements[pm_words_say(words, "float") ? FLOAT : DOUBLE];
    if (pm_words_say(words, "char") && pm_words_say(words, "signed"))
        return &elements[SIGNED_CHAR];
    enum pm_type type = pm_words_say(words, "char")    ? PM_CHAR
                        : pm_words_say(words, "short") ? PM_SHORT
                        : pm_words_say(words, "long")  ? PM_LONG
                                                       : PM_INT;
    return &elements[2 * type + pm_words_say(words, "unsigned")];
}

/* A declarator is read from its name outwards. */
static void add_extents(struct pm_shape *shape, const struct pm_syntax *declarator)
{
    if (!declarator || declarator->kind == PM_SYNTAX_NAME)
        return;
    add_extents(shape, declarator->parts[0]);
    if (shape->rank > 0 && !declarator->parts[1])
        shape->flaw = "holds pointers, so the place of its rows is unknown; declare it as a[N][M] "
                      "or (*a)[M], or index it as a[i*M + j]";
    if (shape->rank == PM_MAX_RANK)
        shape->flaw = "has more than 6 dimensions";
    else
        shape->extents[shape->rank++] = declarator->parts[1];
}

static const struct pm_declaration *find_typedef(struct pm_declaration *scope,
                                                 const struct pm_syntax *words)
{
    for (; words; words = words->next) {
        const struct pm_declaration *found =
            pm_syntax_is_type_word(words->text) ? nullptr : pm_scope_find(scope, words->text);
        if (found)
            return found;
    }
    return nullptr;
}

struct pm_shape pm_shape_of(struct pm_declaration *scope, const struct pm_syntax *words,
                            const struct pm_syntax *declarator)
{
    struct pm_shape shape = {};
    add_extents(&shape, declarator);
    for (const struct pm_declaration *type; (type = find_typedef(scope, words));) {
        add_extents(&shape, type->declarator);
        words = type->words;
        scope = type->previous;
    }
    const struct element *element = element_of(words);
    shape.type = element->type;
    shape.type_name = element->name;
    shape.element_bytes = element->bytes;
    if (pm_words_say(words, "void") || pm_words_say(words, "_Complex") ||
        (pm_words_say(words, "long") && pm_words_say(words, "double")))
        shape.flaw = "has a type that is not supported; use float, double or an integer type";
    return shape;
}

/* `auto x = a[i]` takes the type of its value; with digits alone that is int. */
static bool infers_type(const struct pm_declaration *declaration)
{
    const struct pm_syntax *initial = declaration->initial;
    for (const struct pm_syntax *word = declaration->words; word; word = word->next)
        if (!pm_word_among(word->text, "auto const constexpr volatile static register"))
            return false;
    return pm_words_say(declaration->words, "auto") && initial &&
           (initial->kind != PM_SYNTAX_NUMBER ||
            initial->text[strspn(initial->text, "0123456789")]);
}

struct pm_shape pm_declaration_shape(const struct pm_declaration *declaration)
{
    struct pm_shape shape =
        pm_shape_of(declaration->previous, declaration->words, declaration->declarator);
    if (infers_type(declaration))
        shape.flaw = "is declared with auto, and types are not inferred; write its type";
    return shape;
}

bool pm_declaration_is_integer(const struct pm_declaration *declaration)
{
    struct pm_shape shape = pm_declaration_shape(declaration);
    return !declaration->is_typedef && !shape.flaw && shape.rank == 0 && shape.type <= PM_LONG;
}

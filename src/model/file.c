#include "model/file.h"

#include "base/xml.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_C_BYTES = 4 << 20 };

struct reading {
    struct pm_model_file *file;
    const char *alias; /* the one asked for, or nullptr */
    struct pm_arena *arena;
    struct pm_error *error;
};

bool pm_source_add_setting(struct pm_source *source, struct pm_setting setting,
                           struct pm_arena *arena, struct pm_error *error)
{
    source->settings =
        pm_arena_grow(arena, source->settings, source->setting_count, sizeof setting);
    if (!source->settings)
        return pm_fail_memory(error);
    source->settings[source->setting_count++] = setting;
    return true;
}

/* Every attribute is a setting, but for an alias's name and title. */
static bool read_settings(struct reading *reading, const struct pm_element *element, bool is_alias)
{
    if (element->text[strspn(element->text, " \t\r\n")])
        return pm_fail(reading->error, element->where,
                       "<%s> holds text; write settings as attributes, as in m=\"2000\"",
                       element->name);
    for (size_t i = 0; i < element->attribute_count; i++) {
        struct pm_attribute attribute = element->attributes[i];
        struct pm_setting setting = { attribute.name, attribute.value, .where = element->where };
        if (is_alias && pm_name_equal(attribute.name, "name"))
            reading->file->name = attribute.value;
        else if (is_alias && pm_name_equal(attribute.name, "title"))
            reading->file->title = attribute.value;
        else if (!pm_source_add_setting(&reading->file->source, setting, reading->arena,
                                        reading->error))
            return false;
    }
    return true;
}

static bool list_alias(struct reading *reading, const struct pm_element *element)
{
    struct pm_model_file *file = reading->file;
    const char *name = pm_xml_attribute(element, "name");
    if (!name)
        return pm_fail(reading->error, element->where, "<alias> has no name; add one");
    file->aliases = pm_arena_grow(reading->arena, file->aliases, file->alias_count, sizeof name);
    if (!file->aliases)
        return pm_fail_memory(reading->error);
    file->aliases[file->alias_count++] = name;
    return true;
}

static bool read_element(struct reading *reading, const struct pm_element *element)
{
    static const char *const names[] = { "description", "set", "alias", "code" }, *const none[] = {
        nullptr
    };
    struct pm_model_file *file = reading->file;
    if (pm_name_equal(element->name, "set"))
        return read_settings(reading, element, false);
    if (pm_name_equal(element->name, "alias"))
        return list_alias(reading, element);
    if (pm_name_equal(element->name, "description")) {
        file->description = pm_xml_words(element, reading->arena);
        return file->description ? pm_xml_check_attributes(element, none, reading->error)
                                 : pm_fail_memory(reading->error);
    }
    if (pm_name_equal(element->name, "code")) {
        if (file->source.code.data)
            return pm_fail(reading->error, element->where,
                           "there is a second <code>; join the two");
        file->source.code = (struct pm_text){ element->text, strlen(element->text) };
        file->source.code_line = element->where.line;
        return pm_xml_check_attributes(element, none, reading->error);
    }
    struct pm_nearest nearest = { .typed = element->name };
    for (size_t i = 0; i < PM_COUNT(names); i++)
        pm_nearest_offer(&nearest, names[i]);
    return pm_fail(reading->error, element->where, "a model has no element <%s>%s", element->name,
                   pm_nearest_hint(&nearest).text);
}

static bool read_xml(struct reading *reading, struct pm_text text)
{
    static const char *const known[] = { "format", "kind", "routine", "name", "title", nullptr };
    struct pm_model_file *file = reading->file;
    struct pm_element root;
    if (!pm_xml_parse(text, file->source.path, reading->arena, &root, reading->error) ||
        !pm_xml_check_root(&root, "model", reading->error) ||
        !pm_xml_check_attributes(&root, known, reading->error))
        return false;
    const char *name = pm_xml_attribute(&root, "name"), *title = pm_xml_attribute(&root, "title");
    file->name = name ? name : file->name;
    file->title = title ? title : "";
    file->where = root.where;
    file->kind = pm_xml_attribute(&root, "kind");
    file->source.routine = pm_xml_attribute(&root, "routine");
    if (!file->kind)
        return pm_fail(reading->error, root.where,
                       "<model> has no kind; add one, as in kind=\"nest\"");
    for (size_t i = 0; i < root.child_count; i++)
        if (!read_element(reading, &root.children[i]))
            return false;
    for (size_t i = 0; reading->alias && i < root.child_count; i++) {
        const struct pm_element *child = &root.children[i];
        if (pm_name_equal(child->name, "alias") &&
            pm_name_equal(pm_xml_attribute(child, "name"), reading->alias))
            return read_settings(reading, child, true);
    }
    return true;
}

/* The title of a shipped C file is the first line of its opening comment. */
static bool read_c(struct reading *reading, struct pm_text text)
{
    struct pm_model_file *file = reading->file;
    if (!pm_text_decode(&text, file->source.path, reading->arena, reading->error))
        return false;
    file->kind = "nest";
    file->source.code = text;
    file->source.code_line = 1;
    if (!file->source.shipped || *text.data != '/')
        return true;
    const char *start = text.data + strspn(text.data, "/* ");
    size_t length = strcspn(start, "\n");
    while (length && strchr("*/ .", start[length - 1]))
        length--;
    file->title = pm_arena_copy(reading->arena, start, length);
    return file->title || pm_fail_memory(reading->error);
}

static bool read_text(struct reading *reading, const char *path, const struct pm_text *shipped)
{
    *reading->file = (struct pm_model_file){
        .name = pm_path_stem(path, reading->arena),
        .title = "",
        .description = "",
        .where = { .file = path },
        .source = { .path = path, .shipped = shipped != nullptr },
    };
    bool is_c = pm_path_ends(path, ".c");
    struct pm_text text = shipped ? *shipped : (struct pm_text){};
    if (!reading->file->name)
        return pm_fail_memory(reading->error);
    if (!shipped && !pm_file_read(path, is_c ? MOST_C_BYTES : PM_XML_MOST_BYTES, reading->arena,
                                  &text, reading->error))
        return false;
    return is_c ? read_c(reading, text) : read_xml(reading, text);
}

/* Looks through the aliases of the shipped models. With `nearest` it offers them all instead. */
static bool find_alias(struct reading reading, const char *name, struct pm_nearest *nearest)
{
    reading.alias = name;
    for (const struct pm_shipped *shipped = pm_shipped_files; shipped->folder; shipped++) {
        if (strcmp(shipped->folder, "models") != 0 ||
            (!nearest && !strcasestr(shipped->text.data, name)) ||
            !read_text(&reading, shipped->path, &shipped->text))
            continue;
        for (size_t i = 0; i < reading.file->alias_count; i++) {
            if (nearest)
                pm_nearest_offer(nearest, reading.file->aliases[i]);
            else if (pm_name_equal(reading.file->aliases[i], name))
                return true;
        }
    }
    return false;
}

/* A pipe cannot be looked into without losing what was read, so it counts as a trace. */
static bool is_trace(const char *path, const struct stat *found)
{
    if (pm_path_ends(path, ".xml") || pm_path_ends(path, ".c") || S_ISDIR(found->st_mode))
        return false;
    FILE *stream = S_ISREG(found->st_mode) ? fopen(path, "re") : nullptr;
    char start[16] = "";
    size_t length = stream ? fread(start, 1, sizeof start - 1, stream) : 0;
    if (stream)
        fclose(stream);
    size_t skipped = strspn(start, " \t\r\n\xef\xbb\xbf\xff\xfe");
    return skipped >= length || start[skipped] != '<';
}

bool pm_model_file_open(const char *name, bool accept_trace, struct pm_arena *arena,
                        struct pm_model_file *file, struct pm_error *error)
{
    struct reading reading = { file, nullptr, arena, error };
    const struct pm_shipped *shipped = pm_shipped_find("models", name);
    bool is_input = strcmp(name, "-") == 0;
    struct stat found = {};
    if (shipped)
        return read_text(&reading, shipped->path, &shipped->text);
    if (!is_input && !strpbrk(name, "./") && find_alias(reading, name, nullptr))
        return true;
    if (!is_input && stat(name, &found) != 0) {
        struct pm_nearest nearest = { .typed = name };
        pm_shipped_offer("models", &nearest);
        find_alias(reading, name, &nearest);
        return pm_fail(error, PM_NOWHERE, "no file or shipped model is called '%s'%s", name,
                       *nearest.best.text ? pm_nearest_hint(&nearest).text
                                          : "; see 'perfmodel list'");
    }
    if (!accept_trace || !is_trace(name, &found))
        return read_text(&reading, is_input ? "/dev/stdin" : name, nullptr);
    *file = (struct pm_model_file){ "trace", is_input ? "standard input" : name, "", "",
                                    .source = { .path = name } };
    return true;
}

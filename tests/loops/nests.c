#include "loops/nests.h"

#include <string.h>

static char *copy(const char *text)
{
    return pm_arena_copy(&test_arena, text, strlen(text));
}

static bool set_value(struct pm_workload *workload, unsigned field, const struct pm_source *source)
{
    const char *text = workload->fields[field].initial;
    struct pm_value *value = &workload->values[field];
    for (size_t i = 0; i < source->setting_count; i++)
        if (strcmp(source->settings[i].name, workload->fields[field].name) == 0)
            text = source->settings[i].value;
    return !text || pm_field_parse(&workload->fields[field], text, PM_NOWHERE, value, &test_error);
}

bool test_nest_load(const char *code, const char *settings, struct pm_workload *workload)
{
    static const struct pm_field fields[] = { PM_COMMON_PARAMETERS };
    struct pm_setting list[8];
    struct pm_source source = { "nest.c", .code = { code, strlen(code) }, .code_line = 1,
                                .settings = list };
    for (char *rest = copy(settings), *word; (word = strsep(&rest, " ")) && *word;) {
        const char *name = strsep(&word, "=");
        list[source.setting_count++] = (struct pm_setting){ .name = name, .value = word };
    }
    if (!pm_program_load(workload, &source, fields, PM_COUNT(fields), &test_arena, &test_error))
        return false;
    for (unsigned i = 0; i < workload->field_count; i++)
        assert_succeeds(set_value(workload, i, &source));
    return true;
}

bool test_nest_build(const char *code, const char *settings, const char *transforms,
                     struct pm_nest *nest)
{
    struct pm_workload workload = {};
    for (char *rest = copy(transforms), *word; (word = strsep(&rest, " ")) && *word;)
        workload.transforms[workload.transform_count++] = word;
    return test_nest_load(code, settings, &workload) &&
           pm_nest_build_symbolic(&workload, &test_arena, nest, &test_error);
}

const char *test_nest_code(const char *code, const char *settings, const char *transforms)
{
    struct pm_nest nest;
    const char *text = "";
    assert_succeeds(test_nest_build(code, settings, transforms, &nest) &&
                    pm_nest_write(&nest, nullptr, &test_arena, &text, &test_error));
    return text;
}

const struct pm_loop *test_nest_loop(const struct pm_nest *nest, const char *label)
{
    static const struct pm_loop none;
    for (const struct pm_item *item = nest->body; item; item = pm_item_walk(item, nullptr))
        if (item->kind == PM_ITEM_LOOP && strcmp(item->loop.label, label) == 0)
            return &item->loop;
    fail_msg("there is no loop %s", label);
    return &none;
}

void test_check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("expected \"%s\" in:\n%s\n", part, text);
    _fail(file, line);
}

#include "base/name.h"
#include "loops/program.h"
#include "loops/read/read.h"
#include "loops/source.h"
#include "loops/transform/transform.h"

#include <inttypes.h>

struct loading {
    struct pm_workload *workload;
    struct pm_source *source;
    struct pm_field *fields;
    unsigned field_count;
    struct pm_program *program;
    struct pm_macros macros;
    struct pm_setting **settings; /* of each macro */
    const char *function;
};

static const char *const schedules[] = { "source", "static", "dynamic", "guided", "auto", nullptr };

static const struct pm_field options[PM_PROGRAM_OPTIONS] = {
    [PM_OPTION_REASSOCIATE] = { "reassociate", PM_FIELD_CHOICE, .choices = pm_no_yes,
                                .initial = "no",
                                .help = "let transformations reorder reductions, which changes "
                                        "their rounding" },
    [PM_OPTION_SCHEDULE] = { "schedule", PM_FIELD_CHOICE, .choices = schedules,
                             .help = "of every parallel loop, in place of its schedule clause" },
    [PM_OPTION_CHUNK] = { "chunk", PM_FIELD_INTEGER, .least = 1, .most = 1e9, .zero = "none",
                          .help = "of every parallel loop, in place of that of its clause" },
};

static bool is_identifier(const char *name)
{
    const char *end = name;
    while (pm_is_name_character(*end))
        end++;
    return end > name && !*end && !isdigit((unsigned char)*name);
}

static struct pm_field *find_field(const struct loading *loading, unsigned first, const char *name)
{
    for (unsigned i = first; i < loading->field_count; i++)
        if (strcmp(loading->fields[i].name, name) == 0)
            return &loading->fields[i];
    return nullptr;
}

static struct pm_macro macro_of(struct pm_builder *builder, const struct pm_setting *setting)
{
    if (!setting->value)
        return (struct pm_macro){ setting->name, setting->varied ? nullptr : "1", setting->varied };
    struct pm_field field = { setting->name, PM_FIELD_INTEGER, .least = -0x1p53, .most = 0x1p53 };
    struct pm_value value;
    struct pm_error ignored;
    bool is_fraction = strchr(setting->value, '.') && !strpbrk(setting->value, "eE");
    if (!is_fraction && pm_field_parse(&field, setting->value, PM_NOWHERE, &value, &ignored))
        return (struct pm_macro){ setting->name, pm_format(builder, "%.0f", value.number), true };
    if (strpbrk(setting->value, "\r\n"))
        pm_refuse(builder, setting->where, "the value of %s must be one line", setting->name);
    return (struct pm_macro){ setting->name, setting->value, false };
}

static void sort_settings(struct pm_builder *builder, struct loading *loading)
{
    struct pm_source *source = loading->source;
    loading->macros.items = pm_new(builder, source->setting_count, sizeof(struct pm_macro));
    loading->settings = pm_new(builder, source->setting_count, sizeof(struct pm_setting *));
    loading->function = source->routine;
    for (size_t i = 0; i < source->setting_count; i++) {
        struct pm_setting *setting = &source->settings[i];
        if (setting->value && pm_name_equal(setting->name, "function")) {
            loading->function = setting->value;
            setting->consumed = true;
        } else if (is_identifier(setting->name) && !find_field(loading, 0, setting->name)) {
            loading->settings[loading->macros.count] = setting;
            loading->macros.items[loading->macros.count++] = macro_of(builder, setting);
        }
    }
}

static struct pm_text read_nest(struct pm_builder *builder, const struct loading *loading)
{
    struct pm_preprocessed text = pm_preprocess(builder, loading->source, loading->macros);
    pm_nest_read(builder, text.tokens, loading->macros, loading->function,
                 (struct pm_place){ .file = loading->source->path });
    return text.unexpanded;
}

/* A header may define its sizes only if none is given, as PolyBench's do. So if a size is left
 * without a value, those that were given are hidden from the preprocessor. */
static bool hide_sizes(const struct pm_nest *nest, struct pm_macros macros)
{
    bool lacks = false, hidden = false;
    for (size_t i = 0; i < nest->symbol_count; i++)
        lacks |= !nest->symbols[i].known && !nest->symbols[i].definition &&
                 !pm_macros_set_size(macros, nest->symbols[i].name);
    for (size_t i = 0; lacks && i < nest->symbol_count; i++)
        for (size_t j = 0; j < macros.count; j++)
            if (macros.items[j].value && strcmp(macros.items[j].name, nest->symbols[i].name) == 0) {
                macros.items[j].value = nullptr;
                hidden = true;
            }
    return hidden;
}

static unsigned add_symbol(struct pm_builder *builder, struct loading *loading,
                           const struct pm_symbol *symbol)
{
    const struct pm_field *same =
        find_field(loading, loading->program->first_option + PM_PROGRAM_OPTIONS, symbol->name);
    if (same)
        return (unsigned)(same - loading->fields);
    if (loading->field_count == PM_MAX_PARAMETERS)
        pm_refuse(builder, symbol->where, "'%s' is one size too many", symbol->name);
    const char *initial = symbol->known ? pm_format(builder, "%" PRId64, symbol->value) : nullptr;
    for (size_t i = 0; i < loading->source->setting_count && !initial; i++)
        if (strcmp(loading->source->settings[i].name, symbol->name) == 0)
            initial = loading->source->settings[i].value; /* a shipped file's is not `given` */
    struct pm_field *hidden = find_field(loading, 0, symbol->name);
    if (hidden)
        hidden->name = pm_format(builder, "model.%s", hidden->name);
    loading->fields[loading->field_count] =
        (struct pm_field){ symbol->name,
                           PM_FIELD_INTEGER,
                           .least = -0x1p53,
                           .most = 0x1p53,
                           .initial = initial,
                           .help = symbol->where.file ? "a size of the nest"
                                                      : "an argument of a transformation" };
    return loading->field_count++;
}

static void add_symbols(struct pm_builder *builder, struct loading *loading)
{
    const struct pm_nest *nest = builder->nest;
    for (size_t i = 0; i < nest->symbol_count; i++)
        if (!nest->symbols[i].definition)
            loading->program->symbol_fields[i] = add_symbol(builder, loading, &nest->symbols[i]);
    for (unsigned i = 0; i < loading->workload->transform_count; i++) {
        struct pm_transform request = pm_transform_parse(builder, loading->workload->transforms[i]);
        for (size_t j = 0; j < request.number_count; j++)
            if (request.symbols[j])
                add_symbol(builder, loading, &(struct pm_symbol){ .name = request.symbols[j] });
    }
}

static void load(struct pm_builder *builder, void *context)
{
    struct loading *loading = context;
    struct pm_program *program = loading->program = pm_new(builder, 1, sizeof *program);
    const struct pm_field *own = loading->fields;
    loading->fields = memcpy(pm_new(builder, PM_MAX_PARAMETERS, sizeof *own), own,
                             loading->field_count * sizeof *own);
    program->path = loading->source->path;
    program->first_option = loading->field_count;
    for (unsigned i = 0; i < PM_PROGRAM_OPTIONS; i++)
        loading->fields[loading->field_count++] = options[i];
    builder->nest = &program->nest;
    if (!loading->source->code.data)
        pm_refuse(builder, (struct pm_place){ .file = program->path },
                  "a model of this kind needs its C in <code>");
    sort_settings(builder, loading);
    struct pm_text unexpanded = read_nest(builder, loading);
    if (unexpanded.size && hide_sizes(builder->nest, loading->macros))
        unexpanded = read_nest(builder, loading);
    add_symbols(builder, loading);
    for (size_t i = 0; i < loading->macros.count; i++)
        loading->settings[i]->consumed =
            !loading->settings[i]->varied && !find_field(loading, 0, loading->settings[i]->name) &&
            pm_macro_matters(builder, loading->source, unexpanded, loading->macros.items[i]);
}

bool pm_program_load(struct pm_workload *workload, struct pm_source *source,
                     const struct pm_field *fields, unsigned field_count, struct pm_arena *arena,
                     struct pm_error *error)
{
    struct pm_builder builder = { .arena = arena, .error = error };
    struct loading loading = { workload, source, (struct pm_field *)fields,
                               .field_count = field_count };
    if (!pm_builder_run(&builder, load, &loading))
        return false;
    workload->program = loading.program;
    workload->fields = loading.fields;
    workload->field_count = loading.field_count;
    return true;
}

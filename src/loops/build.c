#include "loops/bind.h"
#include "loops/program.h"
#include "loops/source.h"
#include "loops/transform/transform.h"

#include <inttypes.h>
#include <string.h>

struct building {
    const struct pm_workload *workload;
    bool symbolic;
};

static bool has_value(const struct pm_workload *workload, unsigned field)
{
    return workload->values[field].given || workload->fields[field].initial;
}

/* Refuses if any of the `needed` sizes has no value, and names them all. */
static void require_values(struct pm_builder *builder, uint32_t needed)
{
    const struct pm_symbol *first = nullptr;
    const char *names = nullptr, *advice = "";
    for (size_t i = 0; i < builder->nest->symbol_count; i++) {
        const struct pm_symbol *symbol = &builder->nest->symbols[i];
        if (symbol->known || !(needed >> i & 1))
            continue;
        first = first ? first : symbol;
        names = names ? pm_format(builder, "%s, %s", names, symbol->name) : symbol->name;
        advice = pm_format(builder, "%s -D %s=1000", advice, symbol->name);
    }
    if (first)
        pm_refuse(builder, first->where,
                  names == first->name ? "the size %s has no value; give one, as in%s"
                                       : "the sizes %s have no value; give them, as in%s",
                  names, advice);
}

static void set_sizes(struct pm_builder *builder, const struct building *building)
{
    const struct pm_program *program = building->workload->program;
    struct pm_nest *nest = builder->nest;
    uint32_t needed = building->symbolic ? 0 : UINT32_MAX;
    for (size_t i = 0; i < nest->symbol_count; i++) {
        struct pm_symbol *symbol = &nest->symbols[i];
        unsigned field = program->symbol_fields[i];
        symbol->known = symbol->definition || has_value(building->workload, field);
        symbol->value = symbol->definition ? pm_expr_size(builder, symbol->definition)
                        : symbol->known    ? pm_integer(building->workload, field)
                                           : 0;
        needed |= symbol->multiplies ? 1U << i : 0;
    }
    require_values(builder, needed);
}

static int64_t fix(struct pm_builder *builder, const struct pm_expr *size)
{
    uint32_t symbols = pm_expr_symbols(size);
    require_values(builder, symbols);
    for (size_t i = 0; i < builder->nest->symbol_count; i++)
        builder->nest->symbols[i].fixed |= symbols >> i & 1;
    return pm_expr_size(builder, size);
}

static void set_steps(struct pm_builder *builder)
{
    for (struct pm_item *item = builder->nest->body; item; item = pm_item_walk(item, nullptr)) {
        struct pm_loop *loop = &item->loop;
        if (item->kind != PM_ITEM_LOOP)
            continue;
        int64_t step = fix(builder, loop->step_expr);
        if (step == 0 || (step > 0) != (loop->step > 0))
            pm_refuse(builder, item->where,
                      "with a step of %" PRId64 ", '%s' never reaches its limit", step,
                      loop->index);
        loop->step = step;
        loop->openmp.chunk = loop->openmp.chunk_expr ? fix(builder, loop->openmp.chunk_expr) : 0;
        if (loop->openmp.chunk_expr && loop->openmp.chunk < 1)
            pm_refuse(builder, item->where, "the chunk size is %" PRId64 "; it must be at least 1",
                      loop->openmp.chunk);
    }
}

/* A transformation proves its loops free of races, and changes the indices that a condition names.
 */
static void set_conditions(struct pm_builder *builder)
{
    const struct pm_nest *nest = builder->nest;
    uint32_t unknown = 0;
    for (size_t i = 0; i < nest->symbol_count; i++)
        unknown |= nest->symbols[i].known ? 0 : 1U << i;
    for (struct pm_item *item = nest->body; item; item = pm_item_walk(item, nullptr)) {
        struct pm_sharing *openmp = &item->loop.openmp;
        if (!openmp->condition)
            continue;
        if (pm_expr_has_indices(openmp->condition))
            openmp->condition = nest->transform_count ? nullptr : openmp->condition;
        else if (!(pm_expr_symbols(openmp->condition) & unknown))
            openmp->off = pm_expr_size(builder, openmp->condition) == 0;
    }
}

static int64_t argument_value(struct pm_builder *builder, const struct pm_workload *workload,
                              const char *name)
{
    const struct pm_program *program = workload->program;
    for (unsigned i = program->first_option + PM_PROGRAM_OPTIONS; i < workload->field_count; i++)
        if (strcmp(workload->fields[i].name, name) == 0 && has_value(workload, i))
            return pm_integer(workload, i);
    pm_refuse(builder, PM_NOWHERE, "%s has no value; give one, as in -D %s=32", name, name);
}

static void transform(struct pm_builder *builder, const struct pm_workload *workload)
{
    struct pm_nest *nest = builder->nest;
    for (size_t i = 0; i < nest->transform_count; i++) {
        struct pm_transform request = pm_transform_parse(builder, nest->transforms[i]);
        builder->doing = nest->transforms[i];
        for (size_t j = 0; j < request.number_count; j++)
            if (request.symbols[j])
                request.numbers[j] = argument_value(builder, workload, request.symbols[j]);
        pm_transform_apply(builder, &request);
        builder->doing = nullptr;
    }
    for (size_t i = 0; i < nest->symbol_count && nest->transform_count; i++)
        nest->symbols[i].fixed |=
            nest->symbols[i].known && (nest->symbols[i].multiplies || nest->sizes_fixed);
}

/* A schedule that the user sets replaces the whole clause; a chunk alone, only its chunk. */
static void set_schedules(struct pm_builder *builder, const struct pm_workload *workload,
                          unsigned first_option)
{
    unsigned field = first_option + PM_OPTION_SCHEDULE, choice = pm_choice(workload, field);
    int64_t chunk = pm_integer(workload, first_option + PM_OPTION_CHUNK);
    for (struct pm_item *item = builder->nest->body; item; item = pm_item_walk(item, nullptr)) {
        struct pm_sharing *openmp = &item->loop.openmp;
        if (!openmp->parallel || (!choice && !chunk))
            continue;
        if (choice || !openmp->schedule)
            openmp->schedule = choice ? workload->fields[field].choices[choice] : "static";
        if (chunk &&
            (strcmp(openmp->schedule, "auto") == 0 || strcmp(openmp->schedule, "runtime") == 0))
            pm_refuse(builder, item->where,
                      "the schedule '%s' takes no chunk; set schedule to static, dynamic or guided",
                      openmp->schedule);
        openmp->chunk = chunk;
        openmp->monotonic &= !choice;
        openmp->nowait = false; /* it may rest on two loops being dealt alike */
    }
}

static void build(struct pm_builder *builder, void *context)
{
    const struct building *building = context;
    const struct pm_workload *workload = building->workload;
    const struct pm_program *program = workload->program;
    struct pm_nest *nest = builder->nest;
    *nest = program->nest;
    nest->symbols = pm_clone(builder, nest->symbols, nest->symbol_count, sizeof *nest->symbols);
    nest->variables =
        pm_clone(builder, nest->variables, nest->variable_count, sizeof *nest->variables);
    nest->body = pm_items_copy(builder, nest->body, nullptr, (struct pm_substitution){}, true);
    nest->reassociate = pm_choice(workload, program->first_option + PM_OPTION_REASSOCIATE);
    nest->transform_count = workload->transform_count;
    nest->transforms =
        pm_clone(builder, workload->transforms, nest->transform_count, sizeof *nest->transforms);
    pm_nest_link(builder);
    set_sizes(builder, building);
    set_steps(builder);
    set_conditions(builder);
    bool all_known = true;
    for (size_t i = 0; i < nest->symbol_count; i++)
        all_known &= nest->symbols[i].known;
    if (all_known)
        pm_nest_measure(builder);
    transform(builder, workload);
    set_schedules(builder, workload, program->first_option);
    pm_nest_bind(builder);
}

bool pm_nest_build(const struct pm_workload *workload, struct pm_arena *arena, struct pm_nest *nest,
                   struct pm_error *error)
{
    struct pm_builder builder = { arena, error, .nest = nest };
    return pm_builder_run(&builder, build, &(struct building){ workload, false });
}

bool pm_nest_build_symbolic(const struct pm_workload *workload, struct pm_arena *arena,
                            struct pm_nest *nest, struct pm_error *error)
{
    struct pm_builder builder = { arena, error, .nest = nest };
    return pm_builder_run(&builder, build, &(struct building){ workload, true });
}

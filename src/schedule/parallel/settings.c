#include "schedule/parallel/program.h"

#include "base/name.h"

#include <string.h>

static bool sets(const struct pm_setting *setting, unsigned parameter)
{
    const char *name = setting->name;
    if (strncmp(name, "model.", strlen("model.")) == 0)
        name += strlen("model.");
    return pm_name_equal(name, pm_parallel_fields[parameter].name);
}

static bool is_in_file(const struct pm_source *source, const struct pm_setting *setting)
{
    return setting->where.file && strcmp(setting->where.file, source->path) == 0;
}

/* The user's costs replace the model file's, and a table brings its own length. */
static bool replace_costs(struct pm_workload *workload, struct pm_source *source,
                          struct pm_error *error)
{
    const struct pm_setting *newest = nullptr;
    for (size_t index = source->setting_count; index-- > 0;) {
        struct pm_setting *setting = &source->settings[index];
        bool table = sets(setting, PM_PARALLEL_COSTS);
        bool costs = table || sets(setting, PM_PARALLEL_COST);
        if (!newest) {
            newest = costs ? setting : nullptr;
            continue;
        }
        bool newest_table = sets(newest, PM_PARALLEL_COSTS);
        if (is_in_file(source, setting) && !is_in_file(source, newest))
            setting->consumed = costs || sets(setting, PM_PARALLEL_MEASURED_ON) ||
                                (newest_table && sets(setting, PM_PARALLEL_N));
        else if (costs && table != newest_table)
            return pm_fail(error, newest->where, "both cost and costs are set; keep one");
    }
    if (newest && !is_in_file(source, newest) && source->shipped)
        workload->title = "A parallel loop with the costs given";
    return true;
}

/* A model file names its table, and its machine file, from where it lies itself. */
static bool anchor_paths(struct pm_source *source, struct pm_arena *arena, struct pm_error *error)
{
    for (size_t index = 0; index < source->setting_count; index++) {
        struct pm_setting *setting = &source->settings[index];
        if (!setting->value || source->shipped || !is_in_file(source, setting))
            continue;
        if (sets(setting, PM_PARALLEL_COSTS) ||
            (sets(setting, PM_PARALLEL_MEASURED_ON) && strstr(setting->value, ".xml")))
            setting->value = pm_path_beside(source->path, setting->value, arena);
        if (!setting->value)
            return pm_fail_memory(error);
    }
    return true;
}

/* OpenMP's own spelling, "dynamic,30", sets the chunk too. */
static bool split_schedule(struct pm_source *source, struct pm_arena *arena, struct pm_error *error)
{
    struct pm_setting *schedule = nullptr;
    for (size_t index = 0; index < source->setting_count; index++)
        if (sets(&source->settings[index], PM_PARALLEL_SCHEDULE))
            schedule = &source->settings[index];
    const char *comma = schedule && schedule->value ? strchr(schedule->value, ',') : nullptr;
    if (!comma)
        return true;
    struct pm_setting *settings =
        pm_arena_alloc(arena, source->setting_count + 1, sizeof *settings);
    struct pm_setting chunk = { "chunk", comma + 1, .where = schedule->where };
    schedule->value = pm_arena_copy(arena, schedule->value, (size_t)(comma - schedule->value));
    if (!settings || !schedule->value)
        return pm_fail_memory(error);
    for (struct pm_setting *later = schedule; later < source->settings + source->setting_count;
         later++)
        chunk.consumed |= sets(later, PM_PARALLEL_CHUNK);
    source->settings = memcpy(settings, source->settings, source->setting_count * sizeof *settings);
    settings[source->setting_count++] = chunk;
    return true;
}

static bool is_new_symbol(const struct pm_workload *workload, const struct pm_source *source,
                          const char *name)
{
    for (unsigned index = 0; index < workload->field_count; index++)
        if (pm_name_equal(name, workload->fields[index].name))
            return false;
    for (size_t index = 0; index < source->setting_count; index++)
        if (pm_name_equal(name, source->settings[index].name))
            return !pm_cost_formula_knows(name);
    return false;
}

/* A name that a formula uses, and that has a setting, becomes a parameter. */
static bool add_symbols(struct pm_workload *workload, struct pm_field *all,
                        const struct pm_source *source, const struct pm_setting *cost,
                        struct pm_arena *arena, struct pm_error *error)
{
    struct pm_formula formula;
    if (!pm_formula_compile(cost->value, "cost", cost->where, arena, &formula, error))
        return false;
    for (size_t slot = 0; slot < formula.name_count; slot++) {
        if (!is_new_symbol(workload, source, formula.names[slot]))
            continue;
        if (workload->field_count == PM_MAX_PARAMETERS)
            return pm_fail(error, cost->where, "cost has more than %d names of its own",
                           PM_MAX_PARAMETERS - PM_PARALLEL_FIRST_SYMBOL);
        all[workload->field_count++] =
            (struct pm_field){ formula.names[slot], PM_FIELD_NUMBER, .least = -PM_MAX_COST,
                               .most = PM_MAX_COST, .help = "used by the cost formula" };
    }
    return true;
}

bool pm_parallel_read_settings(struct pm_workload *workload, struct pm_field *all,
                               struct pm_source *source, struct pm_arena *arena,
                               struct pm_error *error)
{
    for (size_t index = 0; index < source->setting_count; index++) {
        const struct pm_setting *setting = &source->settings[index];
        if (sets(setting, PM_PARALLEL_COST) && setting->value &&
            !add_symbols(workload, all, source, setting, arena, error))
            return false;
    }
    return replace_costs(workload, source, error) && anchor_paths(source, arena, error) &&
           split_schedule(source, arena, error);
}

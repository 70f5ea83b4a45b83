#include "schedule/parallel/costs.h"

#include "base/name.h"
#include "machine/file.h"

#include <string.h>

static const char *const variants[] = { "scalar", "vector", nullptr };
static const char *const modes[] = { "async|asynchronous", "sync|synchronous", nullptr };

const struct pm_field pm_parallel_fields[PM_PARALLEL_FIRST_SYMBOL] = {
    PM_COMMON_PARAMETERS,
    [PM_PARALLEL_N] = { "n", PM_FIELD_INTEGER, .least = 1, .most = PM_MAX_ITERATIONS,
                        .help = "iterations; the factorization takes the numbers below n" },
    [PM_PARALLEL_SCHEDULE] = { "schedule", PM_FIELD_CHOICE, .choices = pm_schedule_names,
                               .help = "the OpenMP schedule" },
    [PM_PARALLEL_CHUNK] = { "chunk", PM_FIELD_INTEGER, .least = 1, .most = INT32_MAX,
                            .zero = "none", .help = "the schedule's chunk size" },
    [PM_PARALLEL_RUNTIME] = { "runtime", PM_FIELD_CHOICE, .choices = pm_runtime_names,
                              .help = "the OpenMP library that deals the chunks" },
    [PM_PARALLEL_VARIANT] = { "variant", PM_FIELD_CHOICE, .choices = variants,
                              .help = "vector tries 16 divisors at once" },
    [PM_PARALLEL_COST] = { "cost", PM_FIELD_TEXT,
                           .help = "a formula for iteration i, such as 2*i*flops + 8*i*bytes" },
    [PM_PARALLEL_COSTS] = { "costs", PM_FIELD_TEXT,
                            .help = "a CSV file with the cost of each iteration" },
    [PM_PARALLEL_MEASURED_ON] = { "measured_on", PM_FIELD_TEXT,
                                  .help = "the machine on which costs in seconds were taken" },
    [PM_PARALLEL_OFFLOAD] = { "offload", PM_FIELD_NUMBER, .most = 1,
                              .help = "the leading share of iterations sent to the coprocessor" },
    [PM_PARALLEL_OFFLOAD_MODE] = { "offload_mode", PM_FIELD_CHOICE, .choices = modes,
                                   .help = "sync: the host waits before it does its own share" },
    [PM_PARALLEL_COPROCESSOR_THREADS] = { "coprocessor_threads", PM_FIELD_INTEGER, .least = 1,
                                          .most = PM_MAX_THREADS, .zero = "auto",
                                          .help = "threads on the coprocessor" },
    [PM_PARALLEL_BYTES_IN] = { "bytes_in", PM_FIELD_NUMBER, PM_UNIT_BYTES, .most = 1e12,
                               .help = "sent to the coprocessor for each of its iterations" },
    [PM_PARALLEL_BYTES_OUT] = { "bytes_out", PM_FIELD_NUMBER, PM_UNIT_BYTES, .most = 1e12,
                                .help = "fetched from it for each of its iterations" },
};

static bool load(struct pm_workload *workload, struct pm_source *source, struct pm_arena *arena,
                 struct pm_error *error)
{
    if (source->routine && !pm_name_equal(source->routine, "factorization"))
        return pm_fail(error, (struct pm_place){ .file = source->path },
                       "routine is '%s'; a parallel loop has 'factorization', or none and a cost",
                       source->routine);
    struct pm_parallel_program *program = pm_arena_alloc(arena, 1, sizeof *program);
    struct pm_field *all = pm_arena_alloc(arena, PM_MAX_PARAMETERS, sizeof *all);
    if (!program || !all)
        return pm_fail_memory(error);
    program->factorization = source->routine != nullptr;
    workload->program = program;
    workload->fields = memcpy(all, pm_parallel_fields, sizeof pm_parallel_fields);
    workload->field_count = PM_PARALLEL_FIRST_SYMBOL;
    return pm_parallel_read_settings(workload, all, source, arena, error);
}

static bool load_measured_on(const struct pm_workload *workload, struct pm_arena *arena,
                             struct pm_parallel_program *program, struct pm_error *error)
{
    const char *name = workload->values[PM_PARALLEL_MEASURED_ON].text;
    if (name && !pm_parts_hold(program->parts, PM_PART_SECONDS))
        return pm_fail(error, PM_NOWHERE,
                       "measured_on is '%s', but no cost is a time; leave it out", name);
    name = name ? name : program->table.machine;
    if (!name || !pm_parts_hold(program->parts, PM_PART_SECONDS))
        return true;
    if (pm_name_equal(name, "host"))
        return pm_fail(
            error, PM_NOWHERE,
            "the costs were measured on 'host', which differs from computer to computer; "
            "run 'perfmodel probe -o FILE.xml' there, and set measured_on=FILE.xml");
    struct pm_node *node = pm_arena_alloc(arena, 1, sizeof *node);
    if (!node)
        return pm_fail_memory(error);
    program->measured_on = &node->host;
    struct pm_error cause;
    return pm_node_load(name, arena, node, &cause) ||
           pm_fail(error, PM_NOWHERE, "cannot load the machine that the costs were measured on: %s",
                   cause.message);
}

static bool prepare(struct pm_workload *workload, struct pm_arena *arena, struct pm_error *error)
{
    const struct pm_parallel_program *earlier = workload->program;
    struct pm_parallel_program *program = pm_arena_alloc(arena, 1, sizeof *program);
    if (!program)
        return pm_fail_memory(error);
    program->factorization = earlier->factorization;
    const char *path = workload->values[PM_PARALLEL_COSTS].text;
    if (path) {
        program->source = PM_FROM_TABLE;
        if (!pm_cost_table_read(path, arena, program, error))
            return false;
    } else if (workload->values[PM_PARALLEL_COST].text) {
        program->source = PM_FROM_FORMULA;
        if (!pm_cost_formula_compile(workload, arena, program, error))
            return false;
    }
    if ((program->parts || program->factorization) &&
        !load_measured_on(workload, arena, program, error))
        return false;
    workload->program = program;
    return true;
}

const struct pm_kind pm_kind_parallel = {
    .name = "parallel",
    .load = load,
    .prepare = prepare,
    .predict = pm_parallel_predict,
    .addresses = pm_parallel_addresses,
    .search = pm_parallel_search,
};

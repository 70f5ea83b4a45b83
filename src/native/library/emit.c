/* The driver is driver.c.in, with a table of the cases in place of its marker. */
#include "native/library/emit.h"

#include "native/library/data.h"
#include "native/library/library.h"
#include "native/library/signature.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>

static const char template[] = {
#embed "driver.c.in" suffix(, '\0')
};
static const char marker[] = "@TESTS@\n";

struct emitter {
    const struct pm_scenario *scenario;
    const struct pm_grid *grid;
    FILE *stream;
    uint64_t columns; /* bit i: parameter i is one */
};

static bool choose_columns(struct emitter *emitter, struct pm_error *error)
{
    const struct pm_workload *workload = &emitter->scenario->workload;
    emitter->columns = UINT64_C(1) << PM_THREADS;
    for (unsigned i = 0; i < workload->field_count; i++)
        emitter->columns |= (uint64_t)workload->values[i].given << i;
    for (unsigned axis = 0; axis < emitter->grid->axis_count; axis++) {
        const struct pm_axis *varied = &emitter->grid->axes[axis];
        for (unsigned i = 0; i < varied->knob_count; i++) {
            if (varied->knobs[i].target != PM_KNOB_PARAMETER)
                return pm_fail(error, PM_NOWHERE,
                               "a benchmark cannot vary %s; vary the model's parameters only",
                               varied->names[i]);
            emitter->columns |= UINT64_C(1) << varied->knobs[i].parameter;
        }
    }
    return true;
}

/* Every parameter of these models is a number or a choice, so no cell needs quoting. */
static void write_row(const struct emitter *emitter, const struct pm_workload *workload,
                      bool header)
{
    for (unsigned i = 0; i < workload->field_count; i++) {
        struct pm_label label;
        if (emitter->columns >> i & 1)
            fprintf(emitter->stream, "%s%s", i == PM_THREADS ? "\"" : ",",
                    header ? workload->fields[i].name
                           : pm_field_spell(&workload->fields[i], workload->values[i], &label));
    }
    fputc('"', emitter->stream);
}

static bool write_call(FILE *stream, const struct pm_workload *workload, struct pm_error *error)
{
    static const char *const kinds[] = { "INTEGER", "INTEGER", "ALPHA", "BETA", "ARRAY" };
    static const char *const loops[] = { "LOAD", "COPY", "SCALE", "ADD", "TRIAD", "TRIAD4" };
    const struct pm_routine *routine = pm_blas_routine(workload);
    if (routine->level == 0) {
        fprintf(stream, ".loop = %s },\n", loops[routine->id]);
        return !pm_workload_uses(workload, PM_BLAS_STREAMING) ||
               !pm_choice(workload, PM_BLAS_STREAMING) ||
               pm_fail(error, PM_NOWHERE,
                       "portable C cannot ask for streaming stores; leave streaming unset");
    }
    struct pm_signature signature;
    if (!pm_signature_has_fortran(workload))
        return pm_fail(
            error, PM_NOWHERE,
            "the benchmark calls the Fortran BLAS, which has no layout=row; use layout=column");
    if (!pm_signature_of(workload, false, &signature, error))
        return false;
    fprintf(stream, "BLAS, ROUTINE(%s_), %u,\n      {", signature.name.text, signature.count);
    for (const struct pm_argument *argument = signature.arguments;
         argument < signature.arguments + signature.count; argument++) {
        if (argument->kind == PM_ARGUMENT_OPTION)
            fprintf(stream, " { INTEGER, '%c' },", (int)argument->value);
        else
            fprintf(stream, " { %s, %" PRId64 " },", kinds[argument->kind], argument->value);
    }
    fputs(" } },\n", stream);
    return true;
}

static bool write_test(const struct emitter *emitter, const struct pm_workload *workload,
                       struct pm_error *error)
{
    FILE *stream = emitter->stream;
    enum pm_precision precision = pm_blas_precision(workload);
    struct pm_blas_data data = pm_blas_data_describe(workload);
    const struct pm_operand *first = &data.arrays[0].operand;
    fputs("    { ", stream);
    write_row(emitter, workload, false);
    fprintf(stream, ", %u, %d, %d, %u, %d, { %.17g, %.17g }, { %.17g, %.17g },\n      {",
            pm_choice(workload, PM_THREADS), pm_choice(workload, PM_CACHE) == PM_COLD,
            pm_integer(workload, PM_PAGES) >= 1 << 20, pm_precision_real_bytes(precision),
            1 + pm_precision_is_complex(precision), data.alphas[0], data.alphas[1], data.betas[0],
            data.betas[1]);
    for (unsigned i = 0; i < data.count; i++)
        fprintf(stream, " %.0f,", pm_operand_span(&data.arrays[i].operand));
    fprintf(stream, " }, %" PRId64 ", ", first->structure == PM_TRIANGULAR ? first->stride + 1 : 0);
    return write_call(stream, workload, error);
}

static bool write_tests(const struct emitter *emitter, struct pm_error *error)
{
    bool written = true;
    fputs("static const struct test tests[] = {\n", emitter->stream);
    for (uint64_t point = 0; written && point < emitter->grid->count; point++) {
        struct pm_arena arena = {};
        struct pm_scenario scenario = *emitter->scenario;
        struct pm_prediction prediction;
        written = pm_grid_apply(emitter->grid, point, &scenario, &arena, error) &&
                  pm_scenario_predict(&scenario, nullptr, &prediction, error) &&
                  write_test(emitter, &prediction.workload, error);
        pm_arena_free(&arena);
    }
    fputs("    { 0 },\n};\n", emitter->stream);
    return written;
}

/* Four times all the caches. */
static uint64_t chill_bytes(const struct pm_machine *machine)
{
    uint64_t bytes = 0;
    for (const struct pm_cache *cache = machine->caches;
         cache < machine->caches + machine->cache_count; cache++) {
        unsigned sharers = cache->shared_by ? cache->shared_by : machine->cores;
        bytes += cache->size_bytes * machine->sockets * ((machine->cores + sharers - 1) / sharers);
    }
    return 4 * bytes;
}

static void write_constants(const struct emitter *emitter, const char *library)
{
    FILE *stream = emitter->stream;
    struct pm_workload workload = emitter->scenario->workload;
    for (unsigned precision = 0;
         pm_blas_routine(&workload)->level > 0 && precision <= PM_DOUBLE_COMPLEX; precision++) {
        workload.values[PM_BLAS_PRECISION].number = precision;
        fprintf(stream, "function %s_;\n", pm_signature_name(&workload).text);
    }
    fputs("static const char usual_library[] = \"", stream);
    char room[PATH_MAX];
    for (const char *at = pm_library_locate(library, room); *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (isalnum(byte) || strchr("/._-", byte))
            fputc(byte, stream);
        else
            fprintf(stream, "\\%03o", byte);
    }
    fprintf(stream,
            "\";\nstatic const size_t chill_bytes = %" PRIu64 ";\nstatic const char header[] = ",
            chill_bytes(&emitter->scenario->node.host));
    write_row(emitter, &workload, true);
    fputs(";\n", stream);
}

bool pm_emit_driver(const struct pm_scenario *scenario, const struct pm_grid *grid,
                    const char *library, FILE *stream, struct pm_error *error)
{
    if (!pm_is_blas(&scenario->workload))
        return pm_fail(error, PM_NOWHERE,
                       "--emit writes benchmarks of BLAS and STREAM routines, and %s is not one",
                       scenario->workload.name);
    struct emitter emitter = { scenario, grid, stream, 0 };
    if (!choose_columns(&emitter, error))
        return false;
    const char *tests = strstr(template, marker);
    fwrite(template, 1, (size_t)(tests - template), stream);
    write_constants(&emitter, library ? library : PM_SYSTEM_BLAS);
    if (!write_tests(&emitter, error))
        return false;
    fputs(tests + strlen(marker), stream);
    return true;
}

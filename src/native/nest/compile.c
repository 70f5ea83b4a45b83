#include "native/nest/compile.h"

#include "base/process.h"
#include "loops/program.h"
#include "native/measure/pin.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 256 };

/* The order of the loops is what is being measured, so with the default flags GCC leaves it. */
static const char keep_order[] =
    "#if defined __GNUC__ && !defined __clang__\n"
    "#pragma GCC optimize(\"no-loop-interchange\", \"no-loop-unroll-and-jam\")\n"
    "#endif\n";

static const char team_source[] =
    "#ifdef _OPENMP\n"
    "#include <omp.h>\n"
    "#endif\n"
    "void " PM_NEST_TEAM "(unsigned threads, void (*each)(unsigned, void *), void *context)\n"
    "{\n"
    "#ifdef _OPENMP\n"
    "    omp_set_dynamic(0);\n"
    "    omp_set_num_threads((int)threads);\n"
    "#pragma omp parallel\n"
    "    each((unsigned)omp_get_thread_num(), context);\n"
    "#else\n"
    "    (void)threads;\n"
    "    each(0, context);\n"
    "#endif\n"
    "}\n";

static const char *arguments_of(const struct pm_nest *nest, struct pm_arena *arena)
{
    const char *text = "";
    for (size_t i = 0; i < nest->variable_count && text; i++) {
        const struct pm_variable *variable = &nest->variables[i];
        const char *comma = *text ? ", " : "";
        if (variable->rank == 0 && variable->temporary)
            continue;
        if (variable->rank == 0 && !variable->written)
            text = pm_arena_format(arena, "%s%s*(%s *)pm_at[%zu]", text, comma, variable->type_name,
                                   i);
        else
            text = pm_arena_format(arena, "%s%spm_at[%zu]", text, comma, i);
    }
    return text;
}

static bool write_source(const struct pm_scratch *scratch, const char *name, const char *text,
                         struct pm_arena *arena, const char **path, struct pm_error *error)
{
    *path = pm_arena_format(arena, "%s/%s.c", scratch->path, name);
    if (!*path || !text)
        return pm_fail_memory(error);
    return pm_output_write(*path, (struct pm_text){ text, strlen(text) }, error);
}

/* The call goes through a volatile pointer, so that the nest is compiled as a function by itself.
 */
static bool write_nest(const struct pm_nest_library *build, const struct pm_nest *nest,
                       const char *entry, const struct pm_scratch *scratch, struct pm_arena *arena,
                       const char **path, struct pm_error *error)
{
    const char *name = pm_arena_format(arena, "%s_nest", entry), *code = nullptr;
    const char *arguments = arguments_of(nest, arena);
    if (!name || !arguments)
        return pm_fail_memory(error);
    return pm_nest_write(nest, name, arena, &code, error) &&
           write_source(scratch, entry,
                        pm_arena_format(arena,
                                        "%s%s\nvoid %s(void *const *pm_at)\n{\n"
                                        "    __typeof__(%s) *volatile pm_nest = %s;\n"
                                        "    (void)pm_at;\n    pm_nest(%s);\n}\n",
                                        build->options->flags ? "" : keep_order, code, entry, name,
                                        name, arguments),
                        arena, path, error);
}

static const char *default_flags(const struct pm_nest_library *build, struct pm_arena *arena)
{
#if defined(__x86_64__)
    const struct pm_isa *isa = build->options->isa;
    unsigned bits = build->vector_bits < isa->vector_bits ? build->vector_bits : isa->vector_bits;
    const char *without = isa->vector_bits > 256   ? ""
                          : isa->fma               ? " -mno-avx512f"
                          : isa->vector_bits > 128 ? " -mno-avx2 -mno-fma"
                                                   : " -mno-avx";
    return pm_arena_format(arena, "-O3 -march=native%s -mprefer-vector-width=%u", without,
                           bits < 128 ? 128 : bits);
#else
    (void)build;
    return pm_arena_format(arena, "-O3 -march=native");
#endif
}

static bool has_openmp(const struct pm_nest *nest)
{
    for (const struct pm_item *item = nest->body; item; item = pm_item_walk(item, nullptr))
        if (item->kind == PM_ITEM_LOOP && (item->loop.openmp.parallel || item->loop.openmp.simd))
            return true;
    return false;
}

static const char *command_of(const struct pm_nest_library *build, struct pm_arena *arena)
{
    const struct pm_run_options *options = build->options;
    const char *compiler = options->compiler ? options->compiler : getenv("CC");
    const char *flags = options->flags ? options->flags : default_flags(build, arena);
    if (!flags)
        return nullptr;
    return pm_arena_format(arena, "%s %s%s%s", compiler && *compiler ? compiler : "cc", flags,
                           build->timed->reassociate && !options->flags ? " -ffast-math" : "",
                           has_openmp(build->timed) ? " -fopenmp" : "");
}

static bool run_compiler(const struct pm_nest_library *build, const char *const *sources,
                         struct pm_arena *arena, struct pm_error *error)
{
    const char *tail[] = { "-fPIC",    "-shared",  "-o",       build->path,
                           sources[0], sources[1], sources[2], "-lm" };
    const char *argv[MOST_WORDS + PM_COUNT(tail) + 1] = {};
    char *words = pm_arena_format(arena, "%s", build->command), *rest = nullptr;
    if (!words)
        return pm_fail_memory(error);
    size_t count = 0;
    for (char *word = strtok_r(words, " \t\n", &rest); word;
         word = strtok_r(nullptr, " \t\n", &rest)) {
        if (count == MOST_WORDS)
            return pm_fail(error, PM_NOWHERE, "the compiler has more than %d flags", MOST_WORDS);
        argv[count++] = word;
    }
    for (size_t i = 0; i < PM_COUNT(tail); i++)
        if (tail[i])
            argv[count++] = tail[i];
    struct pm_process process = { .argv = argv };
    pm_pin_release();
    if (!pm_process_run(&process, arena, error))
        return false;
    return process.exit_status == 0 ||
           pm_fail(error, PM_NOWHERE, "'%s' could not compile the nest:\n%.700s", build->command,
                   process.messages.data);
}

bool pm_nest_compile(struct pm_nest_library *build, const struct pm_scratch *scratch,
                     struct pm_arena *arena, struct pm_error *error)
{
    const char *sources[3] = {};
    build->path = pm_arena_format(arena, "%s/nest.so", scratch->path);
    build->command = command_of(build, arena);
    if (!build->path || !build->command)
        return pm_fail_memory(error);
    return write_source(scratch, "team", team_source, arena, &sources[0], error) &&
           write_nest(build, build->timed, PM_NEST_TIMED, scratch, arena, &sources[1], error) &&
           (!build->original || write_nest(build, build->original, PM_NEST_ORIGINAL, scratch, arena,
                                           &sources[2], error)) &&
           run_compiler(build, sources, arena, error);
}

#include "native/library/library.h"

#include "native/measure/pin.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* GSL brings a slow CBLAS into this process. Deep binding keeps a library's calls to itself from
 * going there, but AddressSanitizer forbids it. */
#if defined(__has_feature)
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || HAS_FEATURE(address_sanitizer) || !defined(RTLD_DEEPBIND)
#define LOAD_FLAGS (RTLD_NOW | RTLD_LOCAL)
#else
#define LOAD_FLAGS (RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND)
#endif

/* A library that has no call to set its thread count reads it from the environment, once. Each
 * further count therefore gets a copy of the library. */
static struct instance {
    struct instance *next;
    void *original, *handle;
    unsigned threads;
} *instances;

pm_function *pm_library_symbol(const struct pm_library *library, const char *name)
{
    return (pm_function *)dlsym(library->handle, name);
}

pm_function *pm_library_find(const struct pm_library *library, struct pm_label *name)
{
    static const char *const prefixes[] = { "", "scipy_" }, *const suffixes[] = { "", "64_", "_64",
                                                                                  "64" };
    for (size_t i = 0; i < PM_COUNT(prefixes) * PM_COUNT(suffixes); i++) {
        struct pm_label spelling;
        (void)snprintf(spelling.text, sizeof spelling.text, "%s%.48s%s",
                       prefixes[i / PM_COUNT(suffixes)], name->text,
                       suffixes[i % PM_COUNT(suffixes)]);
        pm_function *function = pm_library_symbol(library, spelling.text);
        if (function) {
            *name = spelling;
            return function;
        }
    }
    return nullptr;
}

static pm_function *find(const struct pm_library *library, struct pm_label name)
{
    return pm_library_find(library, &name);
}

static void set_environment(unsigned threads)
{
    static const char *const names[] = { "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS",
                                         "BLIS_NUM_THREADS", "MKL_NUM_THREADS" };
    struct pm_label count;
    (void)snprintf(count.text, sizeof count.text, "%u", threads);
    for (size_t i = 0; i < PM_COUNT(names); i++)
        setenv(names[i], count.text, true);
    /* Idle workers spin for 2^20 cycles and not 2^26, which would disturb the next case. */
    setenv("OPENBLAS_THREAD_TIMEOUT", "20", false);
}

const char *pm_library_locate(const char *name, char *room)
{
    if (strcasecmp(name, "openblas") == 0)
        return "libopenblas.so.0";
    if (strcasecmp(name, "blis") == 0)
        return "libblis.so.4";
    /* The default must not load whatever the current folder holds under its name. */
    bool may_be_here = !strchr(name, '/') && strcmp(name, PM_SYSTEM_BLAS) != 0;
    return may_be_here && realpath(name, room) ? room : name;
}

/* The copy's descriptor stays open, since the linker knows a library by its path. */
static void *load_copy(const char *path)
{
    int original = open(path, O_RDONLY | O_CLOEXEC), copy = memfd_create("library", MFD_CLOEXEC);
    while (sendfile(copy, original, nullptr, INT_MAX) > 0)
        continue;
    close(original);
    struct pm_label name;
    (void)snprintf(name.text, sizeof name.text, "/proc/self/fd/%d", copy);
    return dlopen(name.text, LOAD_FLAGS);
}

static bool choose_instance(struct pm_library *library, struct pm_error *error)
{
    bool loaded = false;
    for (const struct instance *instance = instances; instance; instance = instance->next) {
        loaded = loaded || instance->original == library->handle;
        if (instance->original == library->handle && instance->threads == library->threads) {
            library->handle = instance->handle;
            return true;
        }
    }
    void *handle = loaded ? load_copy(library->path) : library->handle;
    if (!handle)
        return pm_fail(error, PM_NOWHERE,
                       "cannot load %s again for %u threads: %s; time each thread count in a "
                       "command of its own",
                       library->path, library->threads, dlerror());
    struct instance *instance = malloc(sizeof *instance);
    if (!instance)
        return pm_fail_memory(error);
    *instance = (struct instance){ instances, library->handle, handle, library->threads };
    instances = instance;
    library->handle = handle;
    return true;
}

bool pm_library_open(const char *name, unsigned threads, struct pm_library *library,
                     struct pm_error *error)
{
    static const struct pm_label setters[] = { { "openblas_set_num_threads" },
                                               { "bli_thread_set_num_threads" },
                                               { "MKL_Set_Num_Threads" },
                                               { "flexiblas_set_num_threads" } };
    if (!*name)
        return pm_fail(error, PM_NOWHERE,
                       "the library's name is empty; give the path of a shared object");
    char room[PATH_MAX];
    pm_pin_release();
    set_environment(threads);
    *library = (struct pm_library){ .handle = dlopen(pm_library_locate(name, room), LOAD_FLAGS),
                                    .threads = threads };
    struct link_map *map = nullptr;
    if (!library->handle || dlinfo(library->handle, RTLD_DI_LINKMAP, &map) != 0)
        return pm_fail(error, PM_NOWHERE,
                       "cannot load the library: %s; give the path of a shared object", dlerror());
    library->path = map->l_name;
    for (size_t i = 0; i < PM_COUNT(setters) && !library->set_threads; i++)
        library->set_threads = (void (*)(int64_t))find(library, setters[i]);
    library->pin_worker =
        (int (*)(int, size_t, void *))find(library, (struct pm_label){ "openblas_setaffinity" });
    library->own_threads =
        dlsym(library->handle, "omp_get_thread_num") != dlsym(RTLD_DEFAULT, "omp_get_thread_num");
    return library->set_threads || choose_instance(library, error);
}

static const char *ask(const struct pm_library *library, struct pm_label name)
{
    const char *(*function)(void) = (const char *(*)(void))find(library, name);
    return function ? function() : nullptr;
}

const char *pm_library_describe(const struct pm_library *library, pm_function *function,
                                struct pm_arena *arena)
{
    Dl_info info;
    char real[PATH_MAX];
    bool copied = !dladdr((void *)function, &info) || strncmp(info.dli_fname, "/proc/", 6) == 0;
    const char *path = copied ? library->path : info.dli_fname;
    path = realpath(path, real) ? real : path;
    const char *core = ask(library, (struct pm_label){ "openblas_get_corename" });
    if (core)
        return pm_arena_format(arena, "%s (OpenBLAS, %s kernels%s)", path, core,
                               getenv("OPENBLAS_CORETYPE") ? " as OPENBLAS_CORETYPE asks" : "");
    const char *version = ask(library, (struct pm_label){ "bli_info_get_version_str" });
    int (*query)(void) = (int (*)(void))pm_library_symbol(library, "bli_arch_query_id");
    const char *(*spell)(int) = (const char *(*)(int))pm_library_symbol(library, "bli_arch_string");
    pm_function *start = pm_library_symbol(library, "bli_init");
    if (!version || !query || !spell || !start)
        return pm_arena_format(arena, "%s", path);
    start();
    return pm_arena_format(arena, "%s (BLIS %s, %s kernels)", path, version, spell(query()));
}

#include "native/probe/host.h"

#include "base/output.h"
#include "base/random.h"
#include "machine/file.h"
#include "native/measure/buffer.h"
#include "native/measure/computer.h"
#include "native/probe/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static void mix(uint64_t *hash, uint64_t value)
{
    uint64_t state = *hash ^ value;
    *hash = pm_random_next(&state);
}

/* The memory that the system reports differs a little from boot to boot. */
static uint64_t hardware_key(const struct pm_machine *machine)
{
    uint64_t hash = PM_PROBE_VERSION;
    for (const char *letter = machine->title; letter && *letter; letter++)
        mix(&hash, (unsigned char)*letter);
    mix(&hash, machine->sockets);
    mix(&hash, machine->cores);
    mix(&hash, machine->threads);
    mix(&hash, machine->memory.numa_nodes);
    mix(&hash, machine->memory.capacity_bytes >> 30);
    mix(&hash, pm_huge_page_bytes());
    for (unsigned level = 0; level < machine->cache_count; level++) {
        mix(&hash, machine->caches[level].size_bytes);
        mix(&hash, machine->caches[level].ways);
        mix(&hash, machine->caches[level].shared_by);
    }
    return hash;
}

bool pm_host_path(const struct pm_isa *isa, struct pm_arena *arena, const char **path,
                  struct pm_error *error)
{
    const struct pm_computer *computer = pm_computer_get(error);
    if (!computer)
        return false;
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool stated = cache && *cache;
    if (!stated && !(home && *home))
        return pm_fail(error, PM_NOWHERE,
                       "there is no folder to keep 'host' in; set XDG_CACHE_HOME or HOME");
    *path = pm_arena_format(arena, "%s%s/perfmodel/host-%s-%08" PRIx32 ".xml",
                            stated ? cache : home, stated ? "" : "/.cache", isa->name,
                            (uint32_t)hardware_key(&computer->machine));
    return *path || pm_fail_memory(error);
}

bool pm_host_is_stored(const char *path)
{
    struct pm_arena arena = {};
    struct pm_node node;
    struct pm_error error;
    bool loads = pm_node_load(path, &arena, &node, &error) && pm_node_check(&node, &error);
    pm_arena_free(&arena);
    return loads;
}

static void unlock(void *folder)
{
    close(*(int *)folder);
}

/* Makes every folder on the way to a file, and cuts the path after the last. */
static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    *strrchr(path, '/') = '\0';
}

bool pm_host_lock(const char *path, struct pm_arena *arena, struct pm_error *error)
{
    char *name = pm_arena_copy(arena, path, strlen(path));
    int *folder = pm_arena_alloc(arena, 1, sizeof *folder);
    if (!name || !folder)
        return pm_fail_memory(error);
    make_folders(name);
    *folder = access(name, W_OK) == 0 ? open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (*folder < 0)
        return pm_fail(error, ((struct pm_place){ .file = name }),
                       "cannot keep 'host' here: %s; set XDG_CACHE_HOME, or write a machine file "
                       "with `perfmodel probe -o FILE.xml`",
                       strerror(errno));
    flock(*folder,
          LOCK_EX); /* without locks, as on some network folders, the store is still whole */
    return pm_arena_adopt(arena, folder, unlock) || pm_fail_memory(error);
}

bool pm_host_store(const char *path, const struct pm_machine *machine, struct pm_error *error)
{
    struct pm_output output;
    return pm_output_open(&output, path, error) &&
           pm_output_close(&output, pm_machine_write(machine, output.stream, error), error);
}

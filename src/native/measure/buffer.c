#include "native/measure/buffer.h"

#include "native/measure/clock.h"
#include "native/measure/computer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_FOLDER "/sys/kernel/mm/transparent_hugepage/"

/* The first line of a system file that starts with `prefix`, without it; "" if there is none. */
static struct pm_label read_line(const char *path, const char *prefix)
{
    struct pm_label found = { "" };
    char line[sizeof found.text];
    FILE *stream = fopen(path, "r");
    while (stream && !found.text[0] && fgets(line, sizeof line, stream))
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            snprintf(found.text, sizeof found.text, "%s", line + strlen(prefix));
    if (stream)
        fclose(stream);
    return found;
}

uint64_t pm_small_page_bytes(void)
{
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t pm_huge_page_bytes(void)
{
    if (strstr(read_line(HUGE_PAGE_FOLDER "enabled", "").text, "[never]"))
        return 0;
    return strtoull(read_line(HUGE_PAGE_FOLDER "hpage_pmd_size", "").text, nullptr, 10);
}

uint64_t pm_free_memory_bytes(void)
{
    uint64_t free_bytes =
        1024 * strtoull(read_line("/proc/meminfo", "MemAvailable:").text, nullptr, 10);
    uint64_t limit_bytes = strtoull(read_line("/sys/fs/cgroup/memory.max", "").text, nullptr, 10);
    return limit_bytes > 0 && limit_bytes < free_bytes ? limit_bytes : free_bytes;
}

struct mapping {
    void *start;
    size_t bytes;
};

static void unmap(void *object)
{
    struct mapping *mapping = object;
    munmap(mapping->start, mapping->bytes);
}

static bool check_request(size_t bytes, uint64_t page_bytes, struct pm_error *error)
{
    uint64_t huge_bytes = pm_huge_page_bytes(), free_bytes = pm_free_memory_bytes();
    if (page_bytes > pm_small_page_bytes() && page_bytes != huge_bytes)
        return pm_fail(
            error, PM_NOWHERE, "this computer gives programs no %s pages; set pages=%s",
            pm_show((double)page_bytes, PM_UNIT_BYTES).text,
            pm_quantity_spell((struct pm_quantity){ .number = (double)pm_small_page_bytes() },
                              PM_UNIT_BYTES)
                .text);
    if (bytes > free_bytes)
        return pm_fail(
            error, PM_NOWHERE,
            "the run needs %s more memory and this computer has %s free; use a smaller size",
            pm_show((double)bytes, PM_UNIT_BYTES).text,
            pm_show((double)free_bytes, PM_UNIT_BYTES).text);
    return true;
}

/* A spare page at the end lets kernels prefetch and read a whole vector past their data. */
static bool map(struct mapping *mapping, size_t bytes, struct pm_arena *arena,
                struct pm_error *error)
{
    mapping->bytes = bytes + pm_small_page_bytes();
    mapping->start =
        mmap(nullptr, mapping->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping->start == MAP_FAILED)
        return pm_fail(error, PM_NOWHERE, "cannot get %s of memory: %s",
                       pm_show((double)bytes, PM_UNIT_BYTES).text, strerror(errno));
    return pm_arena_adopt(arena, mapping, unmap) || pm_fail_memory(error);
}

void *pm_buffer_alloc(struct pm_arena *arena, size_t bytes, uint64_t page_bytes,
                      struct pm_error *error)
{
    if (!check_request(bytes, page_bytes, error))
        return nullptr;
    bool huge = page_bytes > pm_small_page_bytes();
    size_t unit = huge ? page_bytes : pm_small_page_bytes();
    size_t whole = (bytes + unit - 1) / unit * unit;
    struct mapping *mapping = pm_arena_alloc(arena, 1, sizeof *mapping);
    if (!mapping) {
        (void)pm_fail_memory(error);
        return nullptr;
    }
    if (!map(mapping, huge ? whole + unit : whole, arena, error))
        return nullptr;
    char *start = (char *)mapping->start + (unit - (uintptr_t)mapping->start % unit) % unit;
    madvise(start, whole, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return start;
}

double pm_buffer_huge_share(const void *buffer)
{
    FILE *stream = fopen("/proc/self/smaps", "r");
    if (!stream)
        return 0;
    double resident = 0, huge = 0;
    bool inside = false;
    for (char line[512]; fgets(line, sizeof line, stream);) {
        char *end = nullptr;
        uintptr_t first = strtoull(line, &end, 16);
        if (*end == '-')
            inside =
                first <= (uintptr_t)buffer && (uintptr_t)buffer < strtoull(end + 1, nullptr, 16);
        else if (inside && strncmp(line, "Rss:", 4) == 0)
            resident = strtod(line + 4, nullptr);
        else if (inside && strncmp(line, "AnonHugePages:", 14) == 0)
            huge = strtod(line + 14, nullptr);
    }
    fclose(stream);
    return resident > 0 ? huge / resident : 0;
}

/* Caches that resist streams keep some old lines, so the sweep is three times their size. */
static size_t chill_bytes(const struct pm_machine *machine)
{
    size_t bytes = (size_t)16 << 20;
    for (unsigned level = 0; level < machine->cache_count; level++)
        bytes += 3 * machine->caches[level].size_bytes;
    return bytes;
}

bool pm_caches_chill(unsigned threads, struct pm_error *error)
{
    static struct pm_arena arena;
    static char *sweep;
    const struct pm_computer *computer = pm_computer_get(error);
    if (!computer)
        return false;
    size_t bytes = chill_bytes(&computer->machine);
    if (!sweep) {
        sweep = pm_buffer_alloc(&arena, bytes, 0, error);
        if (!sweep)
            return false;
        memset(sweep, 1, bytes); /* untouched pages would all be the one page of zeros */
    }
#pragma omp parallel num_threads(threads)
    for (size_t at = 0; at < bytes; at += 64) {
        unsigned char byte = (unsigned char)sweep[at];
        PM_OPAQUE(byte);
    }
    return true;
}

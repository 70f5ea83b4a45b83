#include "native/validate/likeness.h"

#include <stdio.h>
#include <string.h>

const struct pm_isa *pm_likeness_isa(const struct pm_machine *machine)
{
    const struct pm_isa *isa = nullptr;
    struct pm_error error;
    return machine->isa && pm_isa_choose(machine->isa, &isa, &error) ? isa : nullptr;
}

static bool names_isa_of_ours(const struct pm_machine *machine)
{
    static const char *const names[] = { "avx512", "avx2", "avx", "neon", "knc" };
    for (size_t i = 0; machine->isa && i < PM_COUNT(names); i++)
        if (strcmp(machine->isa, names[i]) == 0)
            return true;
    return false;
}

static bool find_difference(const struct pm_machine *machine, const struct pm_machine *computer,
                            char *text, size_t size)
{
    if (names_isa_of_ours(machine) && !pm_likeness_isa(machine))
        return snprintf(text, size, "it runs %s code and this CPU does not", machine->isa) > 0;
    if (machine->title && computer->title && strcmp(machine->title, computer->title) == 0)
        return false;
    for (unsigned level = 0; level < machine->cache_count && level < computer->cache_count;
         level++) {
        double stated = (double)machine->caches[level].size_bytes;
        double found = (double)computer->caches[level].size_bytes;
        if (stated != found)
            return snprintf(text, size, "its %s has %s and this CPU's has %s",
                            machine->caches[level].name, pm_show(stated, PM_UNIT_BYTES).text,
                            pm_show(found, PM_UNIT_BYTES).text) > 0;
    }
    if (computer->cache_count > 0 && machine->cache_count != computer->cache_count)
        return snprintf(text, size, "it has %u levels of cache and this CPU has %u",
                        machine->cache_count, computer->cache_count) > 0;
    return false;
}

bool pm_likeness_check(const struct pm_machine *machine, const struct pm_machine *computer,
                       struct pm_error *error)
{
    char difference[128];
    if (!find_difference(machine, computer, difference, sizeof difference))
        return true;
    return pm_fail(error, PM_NOWHERE,
                   "the machine '%s' is not this computer: %s. Use the machine 'host' to time this "
                   "computer, or time the other one (--emit FILE.c writes a driver) and give its "
                   "times with --measured FILE.csv",
                   machine->name ? machine->name : "", difference);
}

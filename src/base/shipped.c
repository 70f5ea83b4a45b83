#include "base/shipped.h"

#include <string.h>

const struct pm_shipped *pm_shipped_find(const char *folder, const char *name)
{
    for (const struct pm_shipped *file = pm_shipped_files; file->folder; file++)
        if (strcmp(file->folder, folder) == 0 && pm_name_equal(file->name, name))
            return file;
    return nullptr;
}

void pm_shipped_offer(const char *folder, struct pm_nearest *nearest)
{
    for (const struct pm_shipped *file = pm_shipped_files; file->folder; file++)
        if (strcmp(file->folder, folder) == 0)
            pm_nearest_offer(nearest, file->name);
}

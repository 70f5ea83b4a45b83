#include "topology/similar.h"

#include "base/shipped.h"
#include "machine/file.h"

#include <math.h>
#include <string.h>

/* How far apart two machines' caches are, roughly in doublings; another maker counts too. */
static double distance(const struct pm_machine *a, const struct pm_machine *b)
{
    double sum = (a->cache_count != b->cache_count) * 10 + (a->threads != b->threads) +
                 3 * ((strstr(a->title, "AMD") != nullptr) != (strstr(b->title, "AMD") != nullptr));
    for (unsigned level = 0; level < a->cache_count && level < b->cache_count; level++) {
        const struct pm_cache *x = &a->caches[level], *y = &b->caches[level];
        if (x->size_bytes > 0)
            sum += fabs(log2((double)x->size_bytes / (double)y->size_bytes)) / (level + 1) +
                   (x->ways != y->ways);
    }
    return sum;
}

const char *pm_similar_machine(const struct pm_machine *machine, struct pm_arena *arena)
{
    const char *best = "";
    double least = INFINITY;
    for (const struct pm_shipped *file = pm_shipped_files; file->folder; file++) {
        struct pm_node node;
        struct pm_error ignored;
        if (strcmp(file->folder, "machines") == 0 &&
            pm_node_load(file->name, arena, &node, &ignored) && !node.has_coprocessor &&
            distance(machine, &node.host) < least) {
            least = distance(machine, &node.host);
            best = file->name;
        }
    }
    return best;
}

#include "cache/layout.h"

#include "cache/trace.h"
#include "cost/team.h"
#include "reuse/room.h"

#define MOST_LINES 0x1p27 /* over all instances in use; each takes up to 32 B to simulate */

bool pm_cache_team(const struct pm_machine *machine, const struct pm_workload *workload,
                   struct pm_team *team, struct pm_error *error)
{
    unsigned threads = pm_choice(workload, PM_THREADS);
    return pm_team_form(machine, threads > 0 ? threads : 1, pm_choice(workload, PM_AFFINITY),
                        pm_choice(workload, PM_NUMA), team, error);
}

static struct pm_cache as_simulated(struct pm_cache cache, struct pm_simulator_options options)
{
    if (cache.ways == 0)
        cache.ways = (unsigned)(cache.size_bytes / cache.line_bytes);
    if (options.textbook || options.no_prefetch)
        cache.prefetch = PM_NO_PREFETCH;
    if (options.textbook) {
        cache.inclusion = PM_NON_INCLUSIVE;
        cache.replacement = PM_LRU;
        cache.write = PM_WRITE_BACK;
        cache.write_allocate = true;
    }
    return cache;
}

static bool too_large(struct pm_error *error)
{
    return pm_fail(error, PM_NOWHERE,
                   "the caches in use hold more than %.0f lines, which is too many to simulate; "
                   "use smaller caches or fewer threads",
                   MOST_LINES);
}

static bool add_level(struct pm_cache_layout *layout, const struct pm_machine *machine,
                      unsigned number, struct pm_error *error)
{
    const struct pm_cache *given = &machine->caches[number];
    if ((double)given->size_bytes / (double)given->line_bytes > MOST_LINES)
        return too_large(error);
    struct pm_cache cache = as_simulated(*given, layout->options);
    const struct pm_cache *nearer =
        layout->level_count > 0 ? &layout->levels[layout->level_count - 1].cache : nullptr;
    if (!nearer)
        cache.inclusion = PM_NON_INCLUSIVE;
    else if (cache.inclusion == PM_VICTIM && cache.line_bytes != nearer->line_bytes)
        return pm_fail(error, PM_NOWHERE,
                       "%s takes the victims of %s, so their lines must be of one size", cache.name,
                       nearer->name);
    layout->levels[layout->level_count++] =
        (struct pm_cache_level){ cache, number, (unsigned)__builtin_ctzll(cache.line_bytes),
                                 cache.size_bytes / (cache.line_bytes * cache.ways) };
    return true;
}

/* The lowest-numbered core on the instance of `cache` that `core` uses. */
static unsigned first_sharer(const struct pm_machine *machine, const struct pm_cache *cache,
                             unsigned core)
{
    unsigned in_socket = core % (machine->cores - machine->reserved_cores);
    return core - (cache->shared_by > 0 ? in_socket % cache->shared_by : in_socket);
}

/* `known` holds 1 + the instance for each level and first sharer, and then 1 + each core's number
 * in the layout. */
static bool seat_thread(struct pm_cache_layout *layout, const struct pm_machine *machine,
                        unsigned core, unsigned *known, struct pm_error *error)
{
    size_t cores = pm_machine_cores(machine);
    int outer = PM_NO_INSTANCE;
    for (unsigned level = layout->level_count; level-- > 0;) {
        const struct pm_cache *cache = &layout->levels[level].cache;
        unsigned *entry = &known[level * cores + first_sharer(machine, cache, core)];
        if (*entry == 0) {
            layout->instances[layout->instance_count] = (struct pm_instance){ level, outer };
            *entry = ++layout->instance_count;
        }
        if (layout->instances[*entry - 1].outer != outer)
            return pm_fail(error, PM_NOWHERE,
                           "the cores that share one %s do not share the next cache; make its "
                           "`shared_by` a multiple of %s's",
                           cache->name, cache->name);
        outer = (int)*entry - 1;
    }
    unsigned *entry = &known[layout->level_count * cores + core];
    if (*entry == 0)
        *entry = ++layout->core_count;
    layout->seats[layout->thread_count++] = (struct pm_seat){ *entry - 1, (unsigned)outer };
    return true;
}

static bool seat_team(struct pm_cache_layout *layout, const struct pm_team *team,
                      struct pm_arena *arena, struct pm_error *error)
{
    size_t levels = layout->level_count;
    unsigned *known =
        pm_arena_alloc(arena, (levels + 1) * pm_machine_cores(team->machine), sizeof *known);
    layout->instances = pm_arena_alloc(arena, levels * team->threads, sizeof *layout->instances);
    layout->seats = pm_arena_alloc(arena, team->threads, sizeof *layout->seats);
    if (!known || !layout->instances || !layout->seats)
        return pm_fail_memory(error);
    for (unsigned thread = 0; thread < team->threads; thread++)
        if (!seat_thread(layout, team->machine, pm_team_core_of(team, thread), known, error))
            return false;
    double lines = 0;
    for (unsigned index = 0; index < layout->instance_count; index++) {
        const struct pm_cache_level *level = &layout->levels[layout->instances[index].level];
        lines += (double)level->set_count * level->cache.ways;
    }
    return lines <= MOST_LINES || too_large(error);
}

bool pm_cache_layout_init(struct pm_cache_layout *layout, const struct pm_machine *machine,
                          const struct pm_workload *workload, struct pm_simulator_options options,
                          struct pm_arena *arena, struct pm_error *error)
{
    uint64_t page_bytes = (uint64_t)pm_integer(workload, PM_PAGES);
    if (!pm_is_power_of_two(page_bytes))
        return pm_fail(error, PM_NOWHERE, "pages is %s; use a power of two",
                       pm_show((double)page_bytes, PM_UNIT_BYTES).text);
    struct pm_room room;
    pm_room_init(&room, machine, (double)page_bytes, (unsigned[PM_MAX_CACHES]){ 1, 1, 1, 1 });
    *layout =
        (struct pm_cache_layout){ .options = options,
                                  .page_bits = (unsigned)__builtin_ctzll((uint64_t)room.page_bytes),
                                  .mapped_bits =
                                      (unsigned)__builtin_ctzll((uint64_t)room.tlb_page_bytes),
                                  .first_tlb = room.first_tlb,
                                  .tlb_count = room.tlb_count,
                                  .memory_number = machine->cache_count };
    /* A model's data is floating-point; a trace does not say. */
    bool every_level = options.textbook || workload->kind == &pm_kind_trace;
    for (unsigned number = 0; number < machine->cache_count; number++)
        if ((every_level || machine->caches[number].floating_point) &&
            !add_level(layout, machine, number, error))
            return false;
    if (layout->level_count == 0)
        return pm_fail(error, PM_NOWHERE, "the machine has no cache to simulate");
    struct pm_team team;
    return pm_cache_team(machine, workload, &team, error) && seat_team(layout, &team, arena, error);
}

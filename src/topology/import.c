#include "topology/import.h"

#include "base/name.h"
#include "machine/file.h"
#include "native/measure/layout.h"
#include "topology/read.h"
#include "topology/similar.h"

#include <math.h>
#include <string.h>

#define BORROWED "as in "

struct importing {
    struct pm_import *import;
    struct pm_arena *arena;
    struct pm_error *error;
    struct pm_machine found; /* what the topology and the settings give, each with its citation */
    struct pm_machine *like;
    const char *source;
    char missing[760];
};

static bool cite(struct importing *job, struct pm_machine *machine, const char *name,
                 const char *source)
{
    const char *kept = pm_arena_format(job->arena, "%s", name);
    return (kept && source && pm_machine_cite(machine, kept, source, PM_NOWHERE, job->arena)) ||
           pm_fail_memory(job->error);
}

static bool cite_if(struct importing *job, bool known, const char *part, const char *figure)
{
    struct pm_label name;
    snprintf(name.text, sizeof name.text, "%s%s%s", part, *part ? "." : "", figure);
    return !known || cite(job, &job->found, name.text, job->source);
}

/* Intel's model names end in the nominal clock: "... CPU E5-2650 0 @ 2.00GHz". */
static double clock_in(const char *title)
{
    const char *at = strstr(title, "@ "), *end = nullptr;
    double gigahertz = at ? pm_number_read(at + 2, &end) : 0;
    return gigahertz > 0 && end && strncmp(end, "GHz", 3) == 0 ? round(1e9 * gigahertz) : 0;
}

/* A topology tells only inclusive caches from others, so the similar machine may know more. */
static bool may_be_victim(const struct importing *job, unsigned level)
{
    const struct pm_cache *cache = &job->found.caches[level];
    for (unsigned i = 0; job->like && i < job->like->cache_count; i++)
        if (strcmp(job->like->caches[i].name, cache->name) == 0)
            return job->like->caches[i].inclusion == PM_VICTIM &&
                   cache->inclusion == PM_NON_INCLUSIVE;
    return false;
}

static bool read_topology(struct importing *job)
{
    const char *path = job->import->path, *slash = strrchr(path, '/');
    struct pm_machine *found = &job->found;
    struct pm_layout layout;
    hwloc_topology_t topology = nullptr;
    pm_machine_init(found);
    if (!pm_topology_read(path, job->arena, &topology, job->error) ||
        !pm_layout_read(topology, job->arena, found, &layout, job->error))
        return false;
    if (found->cache_count == 0)
        return pm_fail(job->error, (struct pm_place){ .file = path },
                       "the topology shows no data cache; run `perfmodel probe` on that computer, "
                       "or extend a shipped machine");
    job->import->unlike_cores = layout.unlike_cores;
    job->source = pm_arena_format(job->arena, "the topology %s", slash ? slash + 1 : path);
    found->clock_hz = clock_in(found->title);
    bool ok = cite_if(job, found->clock_hz > 0, "", "clock") && cite_if(job, true, "", "sockets") &&
              cite_if(job, true, "", "cores") && cite_if(job, true, "", "threads") &&
              cite_if(job, true, "memory", "numa_nodes") &&
              cite_if(job, found->memory.capacity_bytes > 0, "memory", "capacity");
    for (unsigned level = 0; ok && level < found->cache_count; level++) {
        const char *name = found->caches[level].name;
        ok = cite_if(job, true, name, "size") && cite_if(job, true, name, "shared_by") &&
             cite_if(job, !layout.ways_unknown[level], name, "ways") &&
             cite_if(job, !layout.line_unknown[level], name, "line") &&
             cite_if(job, layout.inclusion_known[level] && !may_be_victim(job, level), name,
                     "inclusion");
    }
    /* Some topologies show only an outer cache; those inside it are then borrowed or asked for. */
    for (unsigned number = (unsigned)(found->caches[found->cache_count - 1].name[1] - '0');
         number > 0; number--)
        pm_machine_add_cache(found, number);
    return ok;
}

static bool load_like(struct importing *job)
{
    struct pm_node *node = pm_arena_alloc(job->arena, 1, sizeof *node);
    if (!node)
        return pm_fail_memory(job->error);
    if (!pm_node_load(job->import->like, job->arena, node, job->error))
        return false;
    job->like = &node->host;
    job->like->link = (struct pm_link){};
    return true;
}

/* The TLBs are the similar machine's. Its turbo belongs to one model of the chip. */
static void align_with_like(struct importing *job)
{
    for (unsigned i = 0; i < job->like->tlb_count; i++)
        pm_machine_add_tlb(&job->found, job->like->tlbs[i].level, job->like->tlbs[i].page_bytes);
    if (job->found.clock_hz > 0 && job->found.clock_hz != job->like->clock_hz)
        job->like->turbo = (struct pm_turbo){};
}

struct naming {
    const char *name;
    struct pm_figure figure;
    struct pm_nearest nearest;
};

static bool is_another(void *context, const char *name, struct pm_figure figure)
{
    struct naming *naming = context;
    naming->figure = figure;
    pm_nearest_offer(&naming->nearest, name);
    return !pm_name_equal(name, naming->name);
}

static const char *figure_name(const char *setting)
{
    return strncasecmp(setting, "machine.", strlen("machine.")) == 0 ? strchr(setting, '.') + 1
                                                                     : setting;
}

/* The setting that names a figure; the last one counts. */
static const struct pm_setting *setting_for(const struct pm_import *import, const char *name)
{
    for (size_t i = import->setting_count; i-- > 0;)
        if (pm_name_equal(figure_name(import->settings[i].name), name))
            return &import->settings[i];
    return nullptr;
}

static bool parse_setting(const struct pm_setting *setting, struct pm_figure figure,
                          struct pm_value *value, struct pm_error *error)
{
    return pm_field_parse(figure.field, setting->value ? setting->value : "", setting->where, value,
                          error);
}

/* The similar machine takes the settings too, so that its bounds follow its sustained rates. */
static bool check_settings(struct importing *job)
{
    for (size_t i = 0; i < job->import->setting_count; i++) {
        const struct pm_setting *setting = &job->import->settings[i];
        struct naming naming = { .name = figure_name(setting->name) };
        naming.nearest.typed = naming.name;
        struct pm_value value;
        if (pm_figures_visit(&job->found, is_another, &naming))
            return pm_fail(job->error, setting->where, "the machine has no figure '%s'%s",
                           naming.name, pm_nearest_hint(&naming.nearest).text);
        if (!parse_setting(setting, naming.figure, &value, job->error))
            return false;
        if (job->like && pm_figure_find(job->like, naming.name, &naming.figure))
            pm_figure_set(job->like, naming.figure, value);
    }
    return true;
}

static const char *borrowed_source(struct importing *job, const char *name, struct pm_value value)
{
    const struct pm_citation *citation = pm_machine_citation(job->like, name);
    bool known = *citation->source && (value.number != 0 || value.text);
    return pm_arena_format(job->arena, known ? BORROWED "%s: %s" : BORROWED "%s", job->like->name,
                           known ? citation->source : "");
}

static bool fill_figure(void *context, const char *name, struct pm_figure figure)
{
    struct importing *job = context;
    struct pm_import *import = job->import;
    const struct pm_setting *setting = setting_for(import, name);
    struct pm_figure theirs;
    struct pm_value value = {};
    const char *source = nullptr;
    if (setting) {
        parse_setting(setting, figure, &value, job->error);
        source = "set on import";
        import->set_count++;
    } else if (pm_machine_citation(&job->found, name)) {
        value = pm_figure_get(&job->found, figure);
        source = job->source;
        import->read_count++;
    } else if (job->like && pm_machine_citation(job->like, name) &&
               pm_figure_find(job->like, name, &theirs)) {
        value = pm_figure_get(job->like, theirs);
        source = borrowed_source(job, name, value);
        if (!source)
            return pm_fail_memory(job->error);
        import->borrowed_count++;
    } else if (figure.field->initial) {
        pm_field_parse(figure.field, figure.field->initial, PM_NOWHERE, &value, job->error);
        source = job->like ? nullptr : "estimate: the default of the format";
        import->default_count++;
    } else {
        size_t length = strlen(job->missing);
        snprintf(job->missing + length, sizeof job->missing - length, "%s%s", length ? ", " : "",
                 name);
        return true;
    }
    pm_figure_set(&import->machine, figure, value);
    return !source || cite(job, &import->machine, name, source);
}

static bool ask_for_missing(struct importing *job)
{
    struct pm_place where = { .file = job->import->path };
    if (job->like)
        return pm_fail(job->error, where,
                       "neither the topology nor %s gives %s; name another machine with --like, "
                       "or give each as -D machine.NAME=VALUE",
                       job->like->name, job->missing);
    return pm_fail(
        job->error, where,
        "a topology holds no rates or latencies; take them from a similar machine, as in "
        "--like %s (the shipped one with the nearest caches), or give each of these as "
        "-D machine.NAME=VALUE: %s",
        pm_similar_machine(&job->found, job->arena), job->missing);
}

bool pm_topology_import(struct pm_import *import, struct pm_arena *arena, struct pm_error *error)
{
    struct importing job = { .import = import, .arena = arena, .error = error };
    if ((import->like && !load_like(&job)) || !read_topology(&job))
        return false;
    if (job.like)
        align_with_like(&job);
    if (!check_settings(&job))
        return false;
    import->machine = job.found;
    import->machine.citations = nullptr;
    import->machine.origin = PM_IMPORTED;
    if (!pm_figures_visit(&job.found, fill_figure, &job))
        return false;
    if (*job.missing)
        return ask_for_missing(&job);
    return pm_node_check(&(struct pm_node){ .host = import->machine }, error);
}

bool pm_import_borrowed(const struct pm_import *import, const char *figure)
{
    const struct pm_citation *citation = pm_machine_citation(&import->machine, figure);
    return citation && strncmp(citation->source, BORROWED, strlen(BORROWED)) == 0;
}

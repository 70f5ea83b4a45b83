/* Candidates for `tune`: fusions, then for each nest its orders and tiles. The search is greedy:
 * what wins in one step is kept in the next. Illegal candidates are refused where they are built.
 */
#include "loops/predict/plan.h"
#include "loops/predict/sample.h"
#include "loops/program.h"

#include <math.h>
#include <string.h>

enum { MOST_BAND = 4, MOST_BANDS = 8, ORDERS_TILED = 3, LEAST_TILE = 8, MOST_TILE = 4096 };

/* One more transformation must gain this much; the model is no surer than that. */
static const double worthwhile = 0.98;

struct candidate {
    struct pm_workload workload;
    double seconds;
};

/* The innermost loops around a kernel, outermost first. */
struct band {
    unsigned count;
    const char *labels[MOST_BAND];
    double trips[MOST_BAND];
};

struct hunt {
    struct pm_search *search;
    struct pm_arena arena;
    struct candidate best;
};

static bool append(struct pm_workload *workload, const char *transform)
{
    if (!transform || workload->transform_count == PM_MAX_TRANSFORMS)
        return false;
    workload->transforms[workload->transform_count++] = transform;
    return true;
}

static double propose(struct hunt *hunt, const struct pm_workload *workload)
{
    double seconds = hunt->search->try_seconds(hunt->search, workload);
    bool longer = workload->transform_count > hunt->best.workload.transform_count;
    if (seconds < hunt->best.seconds * (longer ? worthwhile : 1))
        hunt->best = (struct candidate){ *workload, seconds };
    return seconds;
}

static const char *listed(struct hunt *hunt, const char *list, const char *item)
{
    return pm_arena_format(&hunt->arena, "%s%s%s", list ? list : "", list ? "," : "",
                           item ? item : "");
}

static const char *band_text(struct hunt *hunt, const char *first, const struct band *band)
{
    for (unsigned i = 0; i < band->count; i++)
        first = listed(hunt, first, band->labels[i]);
    return first ? pm_arena_format(&hunt->arena, "permute(%s)", first) : nullptr;
}

static const struct pm_item *loop_labelled(const struct pm_nest *nest, const char *label)
{
    const struct pm_item *item = nest->body;
    while (item && (item->kind != PM_ITEM_LOOP || strcmp(item->loop.label, label) != 0))
        item = pm_item_walk(item, nullptr);
    return item;
}

/* Tiling leaves the loops over tiles inside the untiled loops before them; moves them out. */
static bool hoist_tiles(struct hunt *hunt, const struct band *band, struct pm_workload *workload)
{
    struct pm_nest nest;
    struct pm_error ignored;
    if (!pm_nest_build(workload, &hunt->arena, &nest, &ignored))
        return false;
    const char *tiles = nullptr, *outer[PM_MAX_DEPTH];
    unsigned count = 0;
    const struct pm_item *item = loop_labelled(&nest, band->labels[band->count - 1]);
    for (unsigned next = band->count; item && next > 0; item = item->parent)
        if (item->kind == PM_ITEM_LOOP && strcmp(item->loop.label, band->labels[next - 1]) == 0)
            next--;
        else if (item->kind == PM_ITEM_LOOP)
            outer[count++] = item->loop.label;
    while (count > 0)
        tiles = listed(hunt, tiles, outer[--count]);
    return !tiles || append(workload, band_text(hunt, tiles, band));
}

static double try_tiles(struct hunt *hunt, struct pm_workload workload, const struct band *band,
                        const unsigned *sizes)
{
    const char *list = nullptr;
    bool reorders = false; /* cutting the outermost loop alone does not */
    for (unsigned i = 0; i < band->count; i++)
        if (sizes[i] > 0 && sizes[i] < band->trips[i]) {
            list = listed(hunt, list,
                          pm_arena_format(&hunt->arena, "%s=%u", band->labels[i], sizes[i]));
            reorders |= i > 0;
        }
    bool outermost = sizes[0] > 0 && sizes[0] < band->trips[0];
    if (!reorders || !list || !append(&workload, pm_arena_format(&hunt->arena, "tile(%s)", list)) ||
        (!outermost && !hoist_tiles(hunt, band, &workload)))
        return INFINITY;
    return propose(hunt, &workload);
}

/* From the best square tile, one side after the other, twice over. A size of 0 leaves a loop whole.
 */
static void search_tiles(struct hunt *hunt, const struct pm_workload *workload,
                         const struct band *band)
{
    unsigned sizes[MOST_BAND] = {};
    double best = INFINITY;
    for (unsigned turn = 0; turn <= 2 * band->count; turn++) {
        unsigned trial[MOST_BAND], side = (2 * band->count - turn) % band->count;
        memcpy(trial, sizes, sizeof trial);
        unsigned tried = trial[side];
        for (unsigned size = 0; size <= MOST_TILE; size = size ? 2 * size : LEAST_TILE) {
            if (turn > 0 && (size == tried || size >= band->trips[side]))
                continue;
            for (unsigned i = 0; i < band->count; i++)
                trial[i] = turn == 0 || i == side ? size : trial[i];
            double seconds = try_tiles(hunt, *workload, band, trial);
            if (seconds < best) {
                best = seconds;
                memcpy(sizes, trial, sizeof sizes);
            }
        }
    }
}

/* The order numbered `number`, in the factorial number system; 0 is the present one. */
static struct band reordered(struct band band, unsigned number)
{
    for (unsigned i = 0; i < band.count; i++) {
        unsigned other = i + number % (band.count - i);
        number /= band.count - i;
        struct band before = band;
        band.labels[i] = before.labels[other], band.labels[other] = before.labels[i];
        band.trips[i] = before.trips[other], band.trips[other] = before.trips[i];
    }
    return band;
}

static struct pm_workload in_order(struct hunt *hunt, struct pm_workload workload,
                                   const struct band *band, unsigned number)
{
    struct band order = reordered(*band, number);
    if (number > 0)
        append(&workload, band_text(hunt, nullptr, &order));
    return workload;
}

static void search_band(struct hunt *hunt, const struct band *band)
{
    const struct candidate start = hunt->best;
    double seconds[24] = { start.seconds };
    unsigned orders = 1;
    for (unsigned i = 2; i <= band->count; i++)
        orders *= i;
    for (unsigned number = 1; number < orders; number++) {
        struct pm_workload workload = in_order(hunt, start.workload, band, number);
        seconds[number] = propose(hunt, &workload);
    }
    for (unsigned rank = 0; rank < ORDERS_TILED; rank++) {
        unsigned number = 0;
        for (unsigned other = 1; other < orders; other++)
            number = seconds[other] < seconds[number] ? other : number;
        if (isinf(seconds[number]))
            return;
        seconds[number] = INFINITY;
        struct band order = reordered(*band, number);
        struct pm_workload workload = in_order(hunt, start.workload, band, number);
        search_tiles(hunt, &workload, &order);
    }
}

static bool outline_best(struct hunt *hunt, struct pm_outline *outline, struct pm_error *error)
{
    struct pm_nest *nest = pm_arena_alloc(&hunt->arena, 1, sizeof *nest);
    if (!nest)
        return pm_fail_memory(error);
    if (!pm_nest_build(&hunt->best.workload, &hunt->arena, nest, error) ||
        !pm_outline_make(nest, &hunt->arena, outline, error))
        return false;
    pm_outline_count(outline);
    return true;
}

/* Loops that hold a swap, or several nests, are left out: those are time loops. */
static struct band band_around(const struct pm_piece *loop)
{
    const struct pm_piece *loops[MOST_BAND];
    unsigned count = 0;
    for (; loop->item && count < MOST_BAND && loop->copies == 1; loop = loop->parent) {
        bool alone = true;
        for (const struct pm_piece *other = loop->body; other && count > 0; other = other->next)
            alone &= other == loops[count - 1] || !other->is_loop || other->innermost;
        if (!alone)
            break;
        loops[count++] = loop;
    }
    struct band band = { .count = count };
    for (unsigned i = 0; i < count; i++) {
        band.labels[i] = loops[count - 1 - i]->item->loop.label;
        band.trips[i] = pm_piece_mean_trips(loops[count - 1 - i]);
    }
    return band;
}

static bool search_bands(struct hunt *hunt, struct pm_error *error)
{
    struct pm_outline outline;
    if (!outline_best(hunt, &outline, error))
        return false;
    double most = 0;
    for (size_t i = 0; i < outline.piece_count; i++)
        most = outline.pieces[i]->iterations > most ? outline.pieces[i]->iterations : most;
    for (size_t i = 0, searched = 0; i < outline.piece_count && searched < MOST_BANDS; i++) {
        const struct pm_piece *loop = outline.pieces[i];
        bool copy = false;
        for (size_t k = 0; k < i; k++)
            copy |= outline.pieces[k]->item == loop->item;
        struct band band = band_around(loop);
        if (loop->innermost && !copy && loop->iterations > most / 50 && band.count > 1) {
            search_band(hunt, &band);
            searched++;
        }
    }
    return true;
}

/* Fuses two neighbours, and on down while each holds one loop alone. */
static void try_fusion(struct hunt *hunt, const struct pm_item *first, const struct pm_item *second)
{
    struct pm_workload workload = hunt->best.workload;
    while (first && second && first->kind == PM_ITEM_LOOP && second->kind == PM_ITEM_LOOP &&
           append(&workload, pm_arena_format(&hunt->arena, "fuse(%s,%s)", first->loop.label,
                                             second->loop.label)) &&
           !isinf(propose(hunt, &workload))) {
        for (first = first->body; first && first->next;)
            first = first->next;
        second = second->body;
    }
}

static bool search_fusions(struct hunt *hunt, struct pm_error *error)
{
    for (unsigned count = UINT32_MAX; count != hunt->best.workload.transform_count;) {
        count = hunt->best.workload.transform_count;
        struct pm_nest nest;
        if (!pm_nest_build(&hunt->best.workload, &hunt->arena, &nest, error))
            return false;
        for (const struct pm_item *item = nest.body;
             item && count == hunt->best.workload.transform_count;
             item = pm_item_walk(item, nullptr))
            try_fusion(hunt, item, item->next);
    }
    return true;
}

bool pm_nest_search(const struct pm_node *node, const struct pm_workload *workload,
                    struct pm_search *search, struct pm_error *error)
{
    (void)node;
    struct hunt hunt = { .search = search,
                         .best = { *workload, search->try_seconds(search, workload) } };
    bool done =
        search_fusions(&hunt, error) && search_bands(&hunt, error) && search_fusions(&hunt, error);
    pm_arena_free(&hunt.arena);
    return done;
}

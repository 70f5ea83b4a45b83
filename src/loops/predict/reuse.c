#include "loops/predict/reuse.h"

#include "base/arithmetic.h"
#include "loops/predict/sample.h"

enum { STRATA = 16, NEAR_PIECES = 8 };

/* Shares of a piece's lines that are too small to follow, or are only rounding. */
static const double negligible = 0.004, rounding = 1e-9;

/* The bytes of one array in the piece whose last touch is still to be found. */
struct pending {
    double bytes, written_bytes, at_first;
    const struct pm_reference *reference;
};

struct walk {
    const struct pm_reuse_search *search;
    struct pm_touched touched;
    const struct pm_sample *sample;
    double duty;          /* the share of iterations in which the piece meets its lines */
    size_t pending_count; /* the piece's arrays are the first of `touched` */
    struct pending pending[PM_MAX_VARIABLES];
    struct pending least[PM_MAX_VARIABLES]; /* what the whole loop leaves pending */
    double before_bytes[PM_MAX_VARIABLES];  /* each array's footprint one step ago */
};

/* The sample's loop from `farthest` to `nearest` iterations ago. */
static struct pm_stretch window_of(const struct pm_sample *sample, int64_t farthest,
                                   int64_t nearest)
{
    const struct pm_item *item = sample->loop->item;
    if (!item)
        return (struct pm_stretch){};
    int64_t from = sample->indices[item->depth] - farthest * item->loop.step;
    int64_t to = sample->indices[item->depth] - nearest * item->loop.step;
    return (struct pm_stretch){ sample->loop->level, sample->indices, from < to ? from : to,
                                from < to ? to : from };
}

/* The first reference that touches about as many lines as any. */
static const struct pm_reference *main_reference(const struct pm_touched *touched,
                                                 const struct pm_touched_array *array)
{
    const struct pm_reference *reference = nullptr;
    double largest = 0;
    for (size_t i = 0; i < array->count; i++) {
        const struct pm_region *region = array->regions[i];
        const struct pm_dimensions *layout = &touched->outline->layouts[array->variable];
        double size = 1;
        for (unsigned k = 0; k < layout->rank; k++)
            size *= 1 + (region->box[k].most - region->box[k].least) *
                            pm_min(1, (double)layout->pitch_bytes[k] / touched->unit_bytes);
        if (size > 2 * largest) {
            largest = size;
            reference = region->reference;
        }
    }
    return reference;
}

static void begin(struct walk *walk, const struct pm_piece *piece)
{
    pm_touched_take(&walk->touched, piece, window_of(walk->sample, 0, 0));
    walk->pending_count = walk->touched.array_count;
    for (size_t i = 0; i < walk->touched.outline->nest->variable_count; i++)
        walk->before_bytes[i] = 0;
    for (size_t i = 0; i < walk->pending_count; i++) {
        const struct pm_touched_array *array = &walk->touched.arrays[i];
        walk->pending[i] =
            (struct pending){ array->bytes.all, array->written_bytes.all, array->bytes.all,
                              main_reference(&walk->touched, array) };
        walk->before_bytes[i] = array->bytes.all;
    }
}

static bool is_done(const struct walk *walk)
{
    for (size_t i = 0; i < walk->pending_count; i++)
        if (walk->pending[i].bytes + walk->pending[i].written_bytes >
            rounding * walk->pending[i].at_first)
            return false;
    return true;
}

static double newly_found(double pending, struct pm_footprint footprint)
{
    return pm_max(0, pending - pm_max(0, footprint.all - footprint.old));
}

/* Reports what the regions added since the last step have touched. Those touches lie somewhere in
 * the added part, and the new ones somewhere in the piece, so the gap is the mean of the stretch
 * without the one and the stretch without the other. */
static void step(struct walk *walk, double iterations)
{
    const struct pm_sample *sample = walk->sample;
    double copies = sample->loop->copies, gap_bytes[PM_MAX_VARIABLES];
    double able = (double)sample->end - pm_max((double)sample->first, iterations * copies);
    double times = walk->duty * sample->weight * pm_max(0, able) / copies;
    pm_touched_measure(&walk->touched);
    for (size_t i = 0; i < walk->touched.array_count; i++) {
        gap_bytes[i] = (walk->touched.arrays[i].bytes.old + walk->before_bytes[i]) / 2;
        walk->before_bytes[i] = walk->touched.arrays[i].bytes.all;
    }
    for (size_t i = 0; i < walk->pending_count; i++) {
        struct pending *pending = &walk->pending[i];
        double bytes = newly_found(pending->bytes, walk->touched.arrays[i].bytes);
        double written = newly_found(pending->written_bytes, walk->touched.arrays[i].written_bytes);
        pending->bytes -= bytes;
        pending->written_bytes -= written;
        if (times > 0 && bytes + written > rounding * pending->at_first)
            walk->search->found(walk->search->context,
                                &(struct pm_reuse){ sample->loop, pending->reference, iterations,
                                                    false, times * bytes, times * written,
                                                    &walk->touched, gap_bytes, i });
    }
}

/* Goes back from `piece` until `end`, in the iteration `ago` iterations ago. */
static void step_through(struct walk *walk, const struct pm_piece *piece,
                         const struct pm_piece *end, int64_t ago)
{
    for (unsigned count = 1; piece != end && !is_done(walk); piece = piece->previous, count++) {
        pm_touched_add(&walk->touched, piece, window_of(walk->sample, ago, ago), false);
        if (count <= NEAR_PIECES || (count & (count - 1)) == 0 || piece->previous == end)
            step(walk, (double)ago);
    }
}

static void widen_window(struct walk *walk, size_t kept, int64_t ago)
{
    pm_touched_trim(&walk->touched, kept);
    pm_touched_add(&walk->touched, walk->sample->loop, window_of(walk->sample, ago, 1), false);
}

static bool is_near(const struct walk *walk, const struct pending *least)
{
    for (size_t i = 0; i < walk->pending_count; i++)
        if (walk->pending[i].bytes - least[i].bytes > negligible * walk->pending[i].at_first ||
            walk->pending[i].written_bytes - least[i].written_bytes >
                negligible * walk->pending[i].at_first)
            return false;
    return true;
}

/* Looks as far back as the loop goes; if that finds more, then in windows that grow. */
static void step_far(struct walk *walk, size_t kept)
{
    const struct pm_sample *sample = walk->sample;
    /* A window of nearly a whole row would run into the next row's first line. */
    int64_t reach = sample->loop->shapes || sample->loop->drifts
                        ? sample->at
                        : sample->end - 1 - sample->end / 8;
    if (reach < 1 || is_done(walk))
        return;
    struct pending *least = walk->least;
    widen_window(walk, kept, reach);
    pm_touched_measure(&walk->touched);
    for (size_t i = 0; i < walk->pending_count; i++) {
        const struct pm_touched_array *array = &walk->touched.arrays[i];
        least[i].bytes = array->bytes.all - array->bytes.old;
        least[i].written_bytes = array->written_bytes.all - array->written_bytes.old;
    }
    for (int64_t done = 1; done < reach && !is_near(walk, least);) {
        int64_t ago = done < 4 ? done + 1 : 2 * done;
        ago = ago < reach ? ago : reach;
        widen_window(walk, kept, ago);
        step(walk, (double)(done + 1 + ago) / 2);
        done = ago;
    }
}

static void visit(void *context, const struct pm_sample *sample)
{
    struct walk *walk = context;
    const struct pm_piece *loop = sample->loop;
    if (loop->innermost && !walk->search->innermost)
        return;
    walk->sample = sample;
    for (const struct pm_piece *piece = loop->body; piece; piece = piece->next) {
        if (!pm_piece_runs(piece, sample->indices))
            continue;
        begin(walk, piece);
        walk->duty = loop->innermost ? 1 : piece->duty;
        step_through(walk, piece->previous, nullptr, 0);
        size_t kept = walk->touched.region_count;
        if (sample->end < 2 || (!loop->item && walk->search->cold))
            continue;
        step_through(walk, loop->last, piece->previous, 1);
        if (loop->item)
            step_far(walk, kept);
    }
}

static void find_first_touches(struct walk *walk, const struct pm_piece *root)
{
    double gap_bytes[PM_MAX_VARIABLES];
    begin(walk, root);
    for (size_t i = 0; i < walk->pending_count; i++)
        gap_bytes[i] = walk->pending[i].bytes;
    for (size_t i = 0; i < walk->pending_count; i++) {
        const struct pending *pending = &walk->pending[i];
        walk->search->found(walk->search->context,
                            &(struct pm_reuse){ root, pending->reference, 1, true, pending->bytes,
                                                pending->written_bytes, &walk->touched, gap_bytes,
                                                i });
    }
}

bool pm_reuse_find(const struct pm_outline *outline, const struct pm_reuse_search *search,
                   struct pm_error *error)
{
    struct walk walk = { .search = search };
    if (!pm_touched_init(&walk.touched, outline, search->unit_bytes, error))
        return false;
    int64_t indices[PM_MAX_DEPTH] = {};
    const struct pm_sample second_call = { outline->root, indices, 1, 1, 2, 1 };
    visit(&walk, &second_call);
    if (search->cold)
        find_first_touches(&walk, outline->root);
    pm_sample_loops(&(struct pm_sampler){ STRATA, true, visit, &walk }, outline->root, indices);
    return !walk.touched.failed || pm_fail_memory(error);
}

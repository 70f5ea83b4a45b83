/* Layer conditions: which slice of which array each loop keeps where, and up to what size. */
#include "base/arithmetic.h"
#include "loops/predict/plan.h"
#include "loops/predict/sample.h"
#include "loops/predict/touched.h"
#include "loops/program.h"

#include <math.h>
#include <string.h>

enum { MOST_LOOPS = 10 };

/* Reuse below this share of the largest is left out. */
static const double minor = 0.03;

/* A loop whose reuse matters. What one iteration touches grows as `symbol` to the `power`. */
struct carrier {
    const struct pm_piece *loop;
    double slice_bytes;
    const struct pm_symbol *symbol;
    double power;
};

struct telling {
    const struct pm_plan *plan;
    struct pm_prediction *prediction;
    struct pm_touched touched;
    double least_bytes;
    size_t count;
    struct carrier carriers[MOST_LOOPS];
};

static bool matters(const struct telling *telling, const struct pm_layer *layer)
{
    if (!layer->loop->item)
        return true;
    return layer->bytes >= telling->least_bytes &&
           (!layer->loop->innermost || layer->crossing[1] > 0.5);
}

static unsigned level_of(const struct pm_machine *machine, const struct pm_layer *layer)
{
    unsigned level = 0;
    while (level < machine->cache_count && layer->crossing[level + 1] > 0.5)
        level++;
    return level;
}

static double take_iteration(struct pm_touched *touched, const struct pm_piece *loop)
{
    int64_t indices[PM_MAX_DEPTH] = {};
    pm_sample_middle(loop, indices);
    int64_t index = loop->item ? indices[loop->item->depth] : 0;
    return pm_touched_take(touched, loop,
                           (struct pm_stretch){ loop->level, indices, index, index });
}

static void find_carriers(struct telling *telling)
{
    const struct pm_plan *plan = telling->plan;
    for (size_t i = 0; i < plan->layer_count; i++)
        if (!plan->layers[i].loop->innermost)
            telling->least_bytes = pm_max(telling->least_bytes, minor * plan->layers[i].bytes);
    for (size_t i = 0; i < plan->layer_count && telling->count < MOST_LOOPS; i++) {
        const struct pm_piece *loop = plan->layers[i].loop;
        bool skip = !matters(telling, &plan->layers[i]);
        for (size_t k = 0; k < telling->count; k++)
            skip |= telling->carriers[k].loop->item == loop->item;
        if (!skip)
            telling->carriers[telling->count++] =
                (struct carrier){ .loop = loop,
                                  .slice_bytes = take_iteration(&telling->touched, loop) };
    }
}

/* Builds the nest again with one size doubled. A size at which it is no longer valid is passed. */
static void try_doubling(struct telling *telling, const struct pm_symbol *symbol)
{
    const struct pm_plan *plan = telling->plan;
    struct pm_workload workload = *plan->workload;
    for (unsigned i = PM_NEST_PARAMETERS; i < workload.field_count; i++)
        if (strcmp(workload.fields[i].name, symbol->name) == 0)
            workload.values[i].number *= 2;
    struct pm_nest nest;
    struct pm_outline outline;
    struct pm_touched touched;
    struct pm_error ignored;
    if (!pm_nest_build(&workload, plan->arena, &nest, &ignored) ||
        !pm_outline_make(&nest, plan->arena, &outline, &ignored) ||
        outline.piece_count != plan->outline.piece_count ||
        !pm_touched_init(&touched, &outline, telling->touched.unit_bytes, &ignored))
        return;
    for (size_t i = 0; i < outline.piece_count; i++)
        outline.pieces[i]->runs = plan->outline.pieces[i]->runs;
    for (size_t i = 0; i < telling->count; i++) {
        struct carrier *carrier = &telling->carriers[i];
        double bytes = take_iteration(&touched, outline.pieces[carrier->loop->number]);
        double power = log2(bytes / carrier->slice_bytes);
        if (power > pm_max(0.25, carrier->power + 0.01)) {
            carrier->symbol = symbol;
            carrier->power = fabs(power - round(power)) < 0.1 ? round(power) : power;
        }
    }
}

static const char *shape_of(struct telling *telling, unsigned variable)
{
    const struct pm_touched *touched = &telling->touched;
    const char *text = nullptr;
    for (size_t i = 0; i < touched->array_count; i++) {
        if (touched->arrays[i].variable != variable)
            continue;
        struct pm_region hull = pm_touched_hull(touched, &touched->arrays[i]);
        for (unsigned k = 0; k < touched->outline->layouts[variable].rank; k++)
            text = pm_prediction_text(telling->prediction, "%s%s%.0f", text ? text : "",
                                      text ? " x " : "",
                                      (hull.box[k].most - hull.box[k].least) / hull.steps[k] + 1);
    }
    return text;
}

static void place(struct telling *telling, const struct pm_layer *layer, const struct pm_room *room)
{
    const struct pm_plan *plan = telling->plan;
    const struct pm_variable *variable = &plan->nest.variables[layer->variable];
    unsigned level = level_of(room->machine, layer);
    struct pm_placement placement = { variable->name, pm_level_name(room->machine, level),
                                      layer->kept_bytes, shape_of(telling, layer->variable) };
    if (layer->loop->item)
        placement.data = pm_prediction_text(telling->prediction, "%s across loop %s",
                                            variable->name, layer->loop->item->loop.label);
    if (level < room->machine->cache_count)
        placement.bytes = pm_min(placement.bytes * room->sharers[level], (double)variable->bytes);
    else if (!layer->loop->item)
        placement.bytes = (double)variable->bytes;
    else
        return; /* the whole array is there anyway */
    pm_prediction_place(telling->prediction, placement);
}

static const char *limits_text(struct telling *telling, const struct carrier *carrier,
                               const struct pm_room *room, double gap_bytes)
{
    if (!carrier->symbol)
        return "";
    const char *text = pm_prediction_text(telling->prediction, " It is lost from");
    for (unsigned level = 0; level < room->machine->cache_count; level++) {
        double growth = room->capacity_bytes[level] / room->sharers[level] / gap_bytes;
        text = pm_prediction_text(
            telling->prediction, "%s %s at %s = %.0f%s", text, room->machine->caches[level].name,
            carrier->symbol->name,
            ceil((double)carrier->symbol->value * pow(growth, 1 / carrier->power)),
            level + 1 < room->machine->cache_count ? "," : ".");
    }
    return text;
}

static void tell_carrier(struct telling *telling, const struct carrier *carrier)
{
    const struct pm_plan *plan = telling->plan;
    const struct pm_piece *loop = carrier->loop;
    const struct pm_room *room = plan->outline.parallel ? &plan->team_room : &plan->alone_room;
    const struct pm_layer *largest = nullptr;
    const char *names = "";
    take_iteration(&telling->touched, loop);
    for (size_t i = 0; i < plan->layer_count; i++) {
        const struct pm_layer *layer = &plan->layers[i];
        if (layer->loop != loop || !matters(telling, layer))
            continue;
        place(telling, layer, room);
        names = pm_prediction_text(telling->prediction, "%s%s%s", names, largest ? ", " : "",
                                   plan->nest.variables[layer->variable].name);
        largest = !largest || layer->bytes > largest->bytes ? layer : largest;
    }
    if (!largest || (!loop->item && plan->work.cold))
        return;
    pm_prediction_note(
        telling->prediction, "Layer conditions", "%s%s reuses %s after %s, from %s%s.%s",
        loop->item ? "Loop " : "The next call", loop->item ? loop->item->loop.label : "", names,
        pm_show(largest->gap_bytes, PM_UNIT_BYTES).text,
        pm_level_name(room->machine, level_of(room->machine, largest)),
        largest->crowded ? ", as its rows fall into few sets; pad the leading dimension" : "",
        limits_text(telling, carrier, room, largest->gap_bytes));
}

bool pm_plan_explain_layers(const struct pm_plan *plan, struct pm_prediction *prediction,
                            struct pm_error *error)
{
    struct telling telling = { .plan = plan, .prediction = prediction };
    if (!pm_touched_init(&telling.touched, &plan->outline,
                         (double)plan->team.machine->caches[0].line_bytes, error))
        return false;
    find_carriers(&telling);
    for (size_t i = 0; i < plan->nest.symbol_count; i++)
        if (!plan->nest.symbols[i].definition)
            try_doubling(&telling, &plan->nest.symbols[i]);
    for (size_t i = telling.count; i-- > 0;)
        tell_carrier(&telling, &telling.carriers[i]);
    return true;
}

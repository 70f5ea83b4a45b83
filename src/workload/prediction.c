#include "workload/prediction.h"

#include <assert.h>

static double seconds_limited_by(const struct pm_prediction *prediction,
                                 struct pm_bottleneck bottleneck)
{
    double seconds = 0;
    for (unsigned i = 0; i < prediction->phase_count; i++)
        if (pm_bottleneck_same(prediction->phases[i].bottleneck, bottleneck))
            seconds += prediction->phases[i].seconds;
    return seconds;
}

void pm_prediction_add_phase(struct pm_prediction *prediction, struct pm_phase phase)
{
    assert(prediction->phase_count < PM_MAX_PHASES);
    if (phase.busy_seconds == 0)
        phase.busy_seconds = phase.seconds;
    prediction->phases[prediction->phase_count++] = phase;
    prediction->seconds += phase.seconds;
    if (prediction->phase_count == 1 ||
        (phase.seconds > 0 && seconds_limited_by(prediction, phase.bottleneck) >
                                  seconds_limited_by(prediction, prediction->bottleneck)))
        prediction->bottleneck = phase.bottleneck;
}

void pm_prediction_add_fact(struct pm_prediction *prediction, const char *key, const char *label,
                            double number)
{
    assert(prediction->fact_count < PM_MAX_FACTS);
    prediction->facts[prediction->fact_count++] = (struct pm_fact){ key, label, number };
}

/* The array with room for one more; nullptr once memory has run out. */
static void *grow(struct pm_detail *detail, void *items, size_t count, size_t size)
{
    void *larger = detail->failed ? nullptr : pm_arena_grow(detail->arena, items, count, size);
    detail->failed = !larger;
    return larger;
}

void pm_prediction_place(struct pm_prediction *prediction, struct pm_placement placement)
{
    struct pm_detail *detail = prediction->detail;
    if (!detail)
        return;
    detail->placements =
        grow(detail, detail->placements, detail->placement_count, sizeof placement);
    if (detail->placements)
        detail->placements[detail->placement_count++] = placement;
}

void pm_prediction_add_thread(struct pm_prediction *prediction, struct pm_thread_load load)
{
    struct pm_detail *detail = prediction->detail;
    if (!detail)
        return;
    detail->threads = grow(detail, detail->threads, detail->thread_count, sizeof load);
    if (detail->threads)
        detail->threads[detail->thread_count++] = load;
}

PM_PRINTF(2, 0)
static const char *format_text(struct pm_detail *detail, const char *format, va_list arguments)
{
    const char *text = detail ? pm_arena_vformat(detail->arena, format, arguments) : "";
    if (!text)
        detail->failed = true;
    return text ? text : "";
}

void pm_prediction_note(struct pm_prediction *prediction, const char *topic, const char *format,
                        ...)
{
    struct pm_detail *detail = prediction->detail;
    if (!detail)
        return;
    va_list arguments;
    va_start(arguments, format);
    struct pm_note note = { topic, format_text(detail, format, arguments) };
    va_end(arguments);
    detail->notes = grow(detail, detail->notes, detail->note_count, sizeof note);
    if (detail->notes)
        detail->notes[detail->note_count++] = note;
}

const char *pm_prediction_text(struct pm_prediction *prediction, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(prediction->detail, format, arguments);
    va_end(arguments);
    return text;
}

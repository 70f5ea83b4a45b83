#include "loops/predict/sample.h"

#include <stdlib.h>
#include <string.h>

/* Deep nests of loops that all differ would multiply their samples; past this many, each further
 * loop gets one. */
enum { MOST_SAMPLES_PER_STRATUM = 16 };

struct budget {
    unsigned strata;
    double samples;
};

/* Near the middle, but elsewhere at each depth, so that no two indices are equal by accident. */
static int64_t middle_of(int64_t first, int64_t end, unsigned depth)
{
    return first + (end - first) / 2 + (end - first > 64 ? (int64_t)(depth * 5 % 11) : 0);
}

/* Statements, with every inner loop taken at its middle. */
static double rough_size(const struct pm_piece *loop, int64_t at, int64_t *indices)
{
    pm_loop_enter(loop->item, at, indices);
    double size = 0;
    for (const struct pm_piece *piece = loop->body; piece; piece = piece->next) {
        if (!pm_piece_runs(piece, indices))
            continue;
        int64_t trips = piece->is_loop ? pm_loop_trips(&piece->item->loop, indices) : 0;
        size += trips > 0 ? (double)trips * rough_size(piece, trips / 2, indices)
                          : (double)piece->item_count;
    }
    return size;
}

/* As a loop over tiles is, whose last may be partial. */
static bool is_even_but_for_last(const struct pm_piece *loop, int64_t trips, int64_t *indices)
{
    double size = rough_size(loop, 0, indices);
    return trips > 2 && size == rough_size(loop, 1, indices) &&
           size == rough_size(loop, trips / 2, indices) &&
           size == rough_size(loop, trips - 2, indices);
}

static void sample_inside(const struct pm_sampler *sampler, const struct pm_piece *around,
                          int64_t *indices, double weight, struct budget budget);

static void take(const struct pm_sampler *sampler, struct pm_sample sample, int64_t *indices,
                 struct budget budget)
{
    pm_loop_enter(sample.loop->item, sample.at, indices);
    sampler->visit(sampler->context, &sample);
    double iterations = (double)(sample.end - sample.first) / sample.loop->copies;
    sample_inside(sampler, sample.loop, indices, sample.weight * iterations, budget);
}

static void sample_loop(const struct pm_sampler *sampler, const struct pm_piece *loop,
                        int64_t *indices, double weight, struct budget budget)
{
    int64_t trips = pm_loop_trips(&loop->item->loop, indices), even = trips, strata = 1;
    if (trips <= 0)
        return;
    bool affordable = budget.samples * 2 <= sampler->strata * MOST_SAMPLES_PER_STRATUM;
    bool drifts = sampler->drift && loop->drifts && (!loop->innermost || budget.samples == 1);
    if (affordable && (loop->shapes || drifts)) {
        bool flat = loop->shapes && is_even_but_for_last(loop, trips, indices);
        if (flat && (llabs(loop->item->loop.step) > 1 ||
                     rough_size(loop, 0, indices) != rough_size(loop, trips - 1, indices)))
            even--;
        if (!flat || drifts) {
            strata = even < budget.strata ? even : budget.strata;
            budget.strata = budget.strata > 7 ? budget.strata / 4 : 2;
        }
    }
    budget.samples *= (double)(strata + trips - even);
    struct pm_sample sample = { .loop = loop, .indices = indices, .weight = weight };
    for (int64_t i = 0; i < strata; i++) {
        sample.first = sample.end;
        sample.end = even / strata * (i + 1) + even % strata * (i + 1) / strata;
        sample.at = middle_of(sample.first, sample.end, loop->item->depth);
        if (strata > 1 && sample.at > sample.first && (sample.at + i) % 2)
            sample.at--; /* odd and even in turn */
        take(sampler, sample, indices, budget);
    }
    if (even < trips)
        take(sampler, (struct pm_sample){ loop, indices, even, even, trips, weight }, indices,
             budget);
}

static void sample_inside(const struct pm_sampler *sampler, const struct pm_piece *around,
                          int64_t *indices, double weight, struct budget budget)
{
    for (const struct pm_piece *piece = around->body; piece; piece = piece->next)
        if (piece->is_loop && pm_piece_runs(piece, indices))
            sample_loop(sampler, piece, indices, weight * piece->duty, budget);
}

void pm_sample_loops(const struct pm_sampler *sampler, const struct pm_piece *around,
                     int64_t *indices)
{
    sample_inside(sampler, around, indices, 1, (struct budget){ sampler->strata, 1 });
}

static double statements_in(const struct pm_piece *loop, const int64_t *indices)
{
    double count = 0;
    for (const struct pm_piece *piece = loop->body; piece; piece = piece->next)
        count += pm_piece_runs(piece, indices) ? piece->duty * (double)piece->item_count : 0;
    return count;
}

static void add_statements(void *context, const struct pm_sample *sample)
{
    *(double *)context += sample->weight * (double)(sample->end - sample->first) /
                          sample->loop->copies * statements_in(sample->loop, sample->indices);
}

double pm_sample_statements(const struct pm_piece *loop, const int64_t *indices, unsigned strata)
{
    int64_t inner[PM_MAX_DEPTH];
    memcpy(inner, indices, sizeof inner);
    double count = statements_in(loop, indices);
    pm_sample_loops(&(struct pm_sampler){ strata, false, add_statements, &count }, loop, inner);
    return count;
}

void pm_sample_middle(const struct pm_piece *piece, int64_t *indices)
{
    if (!piece->item)
        return;
    pm_sample_middle(piece->parent, indices);
    int64_t trips = piece->is_loop ? pm_loop_trips(&piece->item->loop, indices) : 0;
    if (piece->is_loop)
        pm_loop_enter(piece->item, trips > 0 ? middle_of(0, trips - 1, piece->item->depth) : 0,
                      indices);
}

static void count_runs(struct pm_piece *loop, const int64_t *indices, double iterations)
{
    loop->iterations += iterations;
    for (struct pm_piece *piece = loop->body; piece; piece = piece->next)
        piece->runs += pm_piece_runs(piece, indices) ? piece->duty * iterations / loop->copies : 0;
}

static void count_sample(void *context, const struct pm_sample *sample)
{
    const struct pm_outline *outline = context;
    count_runs(outline->pieces[sample->loop->number], sample->indices,
               sample->weight * (double)(sample->end - sample->first));
}

void pm_outline_count(struct pm_outline *outline)
{
    int64_t indices[PM_MAX_DEPTH] = {};
    outline->root->runs = 1;
    count_runs(outline->root, indices, 1);
    pm_sample_loops(&(struct pm_sampler){ 64, false, count_sample, outline }, outline->root,
                    indices);
}

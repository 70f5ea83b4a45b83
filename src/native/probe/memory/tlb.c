/* TLBs: what a chain through one line of each page takes longer than one through as many lines
 * packed together. That also finds what a hypervisor makes of huge pages, which CPUID does not. */
#include "reuse/tlb.h"
#include "native/measure/buffer.h"
#include "native/probe/memory/chain.h"
#include "native/probe/memory/steps.h"

#include <math.h>

constexpr int FEWEST_PAGES = 8;
constexpr int MOST_PAGES = 16384;

/* Chains over more and more pages of one buffer. */
struct series {
    char *memory;
    size_t bytes, spacing_bytes;
    struct pm_curve extra; /* cycles */
    struct pm_tlb_steps steps;
    double in_flight[2];
};

/* Independent loads from a line of each page show how many misses of each level overlap. The same
 * number of lines in few pages give the time of the data, which combines with that of the misses as
 * in the cost model. */
static bool time_overlap(struct pm_memory_probe *run, struct series *series, struct pm_error *error)
{
    struct pm_stride_walk walks[2][2];
    struct pm_subject subjects[2][2];
    unsigned count = series->steps.count;
    size_t line = run->machine->caches[0].line_bytes, pages[2];
    size_t steps[] = { series->spacing_bytes + line, line };
    for (unsigned level = 0; level < count; level++) {
        pages[level] = (size_t)fmin(6 * series->steps.entries[level],
                                    floor((double)series->bytes / (double)steps[0]));
        for (unsigned i = 0; i < 2; i++) {
            walks[level][i] =
                (struct pm_stride_walk){ series->memory, pages[level] * steps[i], steps[i], 0 };
            subjects[level][i] =
                (struct pm_subject){ .loop = pm_stride_walk_follow, .state = &walks[level][i] };
        }
    }
    if (!pm_probe_time(run->probe, subjects[0], 2 * (size_t)count, 0.01, 2e-4, error))
        return false;
    double nearer = 0;
    for (unsigned level = 0; level < count; level++) {
        double both = subjects[level][0].timing.cycles, data = subjects[level][1].timing.cycles;
        double extra = fmax(0.25, sqrt(fmax(0, both * both - data * data)) / PM_HOPS - nearer);
        struct pm_tlb tlb = { .level = level + 1,
                              .entries = (unsigned)series->steps.entries[level] };
        double missed = pm_tlb_miss_share(&tlb, (double)pages[level]);
        series->in_flight[level] = fmax(1, missed * series->steps.miss_times[level] / extra);
        nearer = extra;
    }
    return true;
}

static bool time_series(struct pm_memory_probe *run, struct series *series, struct pm_error *error)
{
    struct pm_chain chains[PM_MAX_POINTS];
    struct pm_subject subjects[PM_MAX_POINTS];
    struct pm_curve *extra = &series->extra;
    extra->count = 0;
    for (size_t pages = FEWEST_PAGES;
         pages <= MOST_PAGES && pages * series->spacing_bytes <= series->bytes;
         pages = pm_curve_next_size(pages), extra->count++) {
        size_t i = extra->count;
        chains[i] = pm_chain_of_pages(series->memory, pages, series->spacing_bytes, i);
        subjects[i] = (struct pm_subject){ .run = pm_chain_run, .state = &chains[i] };
        extra->sizes[i] = (double)pages;
    }
    if (!pm_probe_time(run->probe, subjects, extra->count, 0.04, 4e-4, error))
        return false;
    double line_bytes = (double)run->machine->caches[0].line_bytes;
    for (size_t i = 0; i < extra->count; i++)
        extra->times[i] = subjects[i].timing.cycles / PM_HOPS -
                          pm_curve_at(&run->latencies, extra->sizes[i] * line_bytes);
    series->steps = pm_curve_tlb_steps(extra);
    return time_overlap(run, series, error);
}

static void add_tlb(struct pm_memory_probe *run, const struct series *series, unsigned step,
                    size_t page_bytes, const char *source)
{
    struct pm_tlb *tlb = pm_machine_add_tlb(run->machine, step + 1, page_bytes);
    if (!tlb)
        return;
    tlb->entries = (unsigned)series->steps.entries[step];
    tlb->miss =
        (struct pm_quantity){ pm_probe_round(fmax(series->steps.miss_times[step], 1)), true };
    tlb->misses_in_flight = pm_probe_round(series->in_flight[step]);
    pm_probe_cite(run->probe, tlb->name.text, source);
}

static const char measured[] = "measured: a chain of loads, one to a page";

static bool probe_huge(struct pm_memory_probe *run, const struct series *small,
                       struct pm_error *error)
{
    /* Five small pages apart, so as to sample several huge ones, yet fewer than a TLB holds. */
    struct series huge = { run->memory, run->bytes, 5 * small->spacing_bytes, .steps = {} };
    if (!time_series(run, &huge, error))
        return false;
    if (huge.steps.count > 0 && huge.steps.entries[0] < 4 * small->steps.entries[0]) {
        run->machine->memory.frame_bytes = small->spacing_bytes;
        pm_probe_cite(run->probe, "memory.frame",
                      "measured: huge pages miss the TLB as small ones do");
    } else {
        huge.spacing_bytes = run->page_bytes;
        if (!time_series(run, &huge, error))
            return false;
    }
    /* The buffer has too few huge pages to overflow a second level. */
    for (unsigned step = 0; step < small->steps.count; step++)
        if (step < huge.steps.count)
            add_tlb(run, &huge, step, run->page_bytes, measured);
        else
            add_tlb(run, small, step, run->page_bytes, "estimate: as for small pages");
    return true;
}

bool pm_probe_tlbs(struct pm_memory_probe *run, struct pm_error *error)
{
    size_t page_bytes = pm_small_page_bytes();
    struct series small = { .bytes =
                                (size_t)fmin(MOST_PAGES * (double)page_bytes, (double)run->bytes),
                            .spacing_bytes = page_bytes };
    small.memory = pm_buffer_alloc(&run->arena, small.bytes, page_bytes, error);
    if (!small.memory || !time_series(run, &small, error))
        return false;
    if (small.steps.count == 0) {
        pm_probe_warn(run->probe, "no TLB showed in the timings, so the file describes none");
        return true;
    }
    for (unsigned step = 0; step < small.steps.count; step++)
        add_tlb(run, &small, step, page_bytes, measured);
    return run->page_bytes == page_bytes || probe_huge(run, &small, error);
}

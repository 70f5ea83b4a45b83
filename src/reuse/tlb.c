#include "reuse/tlb.h"

#include "base/arithmetic.h"

#include <math.h>
#include <stddef.h>

double pm_tlb_reach_bytes(const struct pm_room *room)
{
    if (room->tlb_count == 0)
        return INFINITY;
    double entries = 0;
    for (unsigned level = 0; level < room->tlb_count; level++)
        entries = pm_max(entries, room->machine->tlbs[room->first_tlb + level].entries);
    return entries * room->tlb_page_bytes / room->sharers[0];
}

/* Pages walked in a cycle overflow the sets one after the other, each at one page too many. An
 * outer TLB without sets keeps no order of use, and so keeps a part of them. */
double pm_tlb_miss_share(const struct pm_tlb *tlb, double pages)
{
    if (pages <= tlb->entries)
        return 0;
    if (tlb->level > 1 && tlb->ways == 0)
        return 1 - tlb->entries / pages;
    double ways = tlb->ways > 0 ? pm_min(tlb->ways, 4) : 4;
    return pm_min(1, (pages / tlb->entries - 1) * ways);
}

static double set_share(const struct pm_tlb *tlb, const struct pm_rows *rows)
{
    if (!rows || tlb->ways == 0 || tlb->ways >= tlb->entries ||
        (rows->stride_bytes & (2 * tlb->page_bytes - 1)) != 0)
        return 1;
    uint64_t sets = tlb->entries / tlb->ways;
    return pm_rows_share_of_sets(*rows, (double)tlb->page_bytes,
                                 (double)((sets & -sets) * tlb->page_bytes));
}

static void count(const struct pm_room *room, double visits, double pages, double other_pages,
                  const struct pm_rows *rows, double misses[PM_MAX_TLBS])
{
    double share = 1;
    if (visits <= 0)
        return;
    for (unsigned index = room->first_tlb; index < room->first_tlb + room->tlb_count; index++) {
        const struct pm_tlb *tlb = &room->machine->tlbs[index];
        double crowd = (pages / set_share(tlb, rows) + other_pages) * room->sharers[0];
        share = pm_min(share, pm_tlb_miss_share(tlb, crowd));
        if (share <= 0)
            return;
        misses[index] += visits * share;
    }
}

void pm_tlb_count(const struct pm_room *room, double visits, double pages,
                  double misses[PM_MAX_TLBS])
{
    count(room, visits, pages, 0, nullptr, misses);
}

void pm_tlb_count_rows(const struct pm_room *room, struct pm_rows rows, double walks,
                       double other_pages, double misses[PM_MAX_TLBS])
{
    double pages =
        pm_rows_touched_bytes(rows, (uint64_t)room->tlb_page_bytes) / room->tlb_page_bytes;
    count(room, walks * pages, pages, other_pages, &rows, misses);
}

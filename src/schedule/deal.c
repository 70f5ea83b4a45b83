#include "schedule/deal.h"

#include <math.h>

const char *const pm_schedule_names[] = {
    "static", "dynamic|nonmonotonic:dynamic", "guided", "auto", "monotonic:dynamic", nullptr
};
const char *const pm_runtime_names[] = { "libgomp|gomp|gcc", "libomp|llvm|clang", nullptr };

const char *pm_deal_rule_text(enum pm_deal_rule rule)
{
    static const char *const texts[] = {
        [PM_DEAL_BLOCKS] = "each thread takes one contiguous block",
        [PM_DEAL_ROUND_ROBIN] = "chunks go round the threads in a fixed order",
        [PM_DEAL_COUNTER] = "a free thread takes the next chunk from one shared counter",
        [PM_DEAL_GUIDED] = "a free thread takes its share of what is left",
        [PM_DEAL_HALF_GUIDED] = "a free thread takes half its share of what is left",
        [PM_DEAL_GEOMETRIC] = "a free thread takes the next of a geometric series of chunks",
        [PM_DEAL_STEALING] = "each thread starts on its own block, then steals from the others",
    };
    return texts[rule];
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t chunk_of(struct pm_schedule schedule)
{
    return schedule.chunk > 0 && schedule.kind != PM_AUTO ? schedule.chunk : 1;
}

static enum pm_deal_rule libomp_rule(struct pm_schedule schedule, double count, unsigned threads)
{
    double chunk = (double)chunk_of(schedule);
    if (threads == 1)
        return PM_DEAL_BLOCKS;
    if (schedule.kind == PM_DYNAMIC && ceil(count / chunk) >= threads)
        return PM_DEAL_STEALING;
    bool shrinks = (2 * chunk + 1) * threads < count;
    if (schedule.kind == PM_GUIDED && shrinks)
        return PM_DEAL_HALF_GUIDED;
    return schedule.kind == PM_AUTO && shrinks ? PM_DEAL_GEOMETRIC : PM_DEAL_COUNTER;
}

enum pm_deal_rule pm_deal_rule_of(struct pm_schedule schedule, uint64_t count, unsigned threads)
{
    if (schedule.kind == PM_STATIC)
        return schedule.chunk > 0 && threads > 1 ? PM_DEAL_ROUND_ROBIN : PM_DEAL_BLOCKS;
    if (schedule.runtime == PM_LIBOMP)
        return libomp_rule(schedule, (double)count, threads);
    if (schedule.kind == PM_AUTO)
        return PM_DEAL_BLOCKS;
    return schedule.kind == PM_GUIDED ? PM_DEAL_GUIDED : PM_DEAL_COUNTER;
}

/* Where a thread's block starts, when the first `count % threads` get one more. */
static uint64_t block_start(uint64_t count, unsigned threads, unsigned thread)
{
    return thread * (count / threads) + least(thread, count % threads);
}

bool pm_dealer_init(struct pm_dealer *dealer, struct pm_schedule schedule, uint64_t count,
                    unsigned threads, struct pm_arena *arena)
{
    uint64_t chunk = chunk_of(schedule);
    *dealer = (struct pm_dealer){
        .rule = pm_deal_rule_of(schedule, count, threads),
        .count = count,
        .chunk = chunk,
        .chunk_count = count / chunk + (count % chunk > 0),
        .threads = threads,
        .hands = pm_arena_alloc(arena, threads, sizeof(struct pm_hand)),
    };
    if (!dealer->hands)
        return false;
    for (unsigned thread = 0; thread < threads; thread++) {
        struct pm_hand block = { block_start(dealer->chunk_count, threads, thread),
                                 block_start(dealer->chunk_count, threads, thread + 1),
                                 (thread + 1) % threads };
        struct pm_hand comb = { .next = thread, .end = dealer->chunk_count };
        dealer->hands[thread] = dealer->rule == PM_DEAL_ROUND_ROBIN ? comb : block;
    }
    return true;
}

static struct pm_chunk chunk_numbered(const struct pm_dealer *dealer, uint64_t number)
{
    uint64_t first = number * dealer->chunk;
    return (struct pm_chunk){ first, least(first + dealer->chunk, dealer->count), false };
}

static struct pm_chunk take_block(struct pm_dealer *dealer, unsigned thread)
{
    struct pm_hand *hand = &dealer->hands[thread];
    struct pm_chunk chunk = { least(hand->next * dealer->chunk, dealer->count),
                              least(hand->end * dealer->chunk, dealer->count), false };
    hand->next = hand->end;
    return chunk;
}

static struct pm_chunk take_in_turn(struct pm_dealer *dealer, unsigned thread)
{
    struct pm_hand *hand = &dealer->hands[thread];
    if (hand->next >= hand->end)
        return (struct pm_chunk){};
    hand->next += dealer->threads;
    return chunk_numbered(dealer, hand->next - dealer->threads);
}

/* A thief starts with its neighbour, and stays with a victim until that has nothing left. */
static void steal(struct pm_dealer *dealer, struct pm_hand *thief)
{
    struct pm_hand *victim = &dealer->hands[thief->victim];
    while (victim->next == victim->end) {
        thief->victim = thief->victim + 1 < dealer->threads ? thief->victim + 1 : 0;
        victim = &dealer->hands[thief->victim];
    }
    uint64_t left = victim->end - victim->next;
    thief->end = victim->end;
    victim->end -= left > 7 ? left / 4 : 1;
    thief->next = victim->end;
}

static struct pm_chunk take_or_steal(struct pm_dealer *dealer, unsigned thread)
{
    if (dealer->dealt == dealer->chunk_count)
        return (struct pm_chunk){};
    struct pm_hand *hand = &dealer->hands[thread];
    bool empty = hand->next == hand->end;
    if (empty)
        steal(dealer, hand);
    struct pm_chunk chunk = chunk_numbered(dealer, hand->next++);
    chunk.stolen = empty;
    return chunk;
}

/* Chunk i leaves ceil(N x^i) iterations, with x = 1 - 1/2T, until that is no more than 3T. */
static uint64_t geometric_size(const struct pm_dealer *dealer, uint64_t left)
{
    long double ratio = 1.0 - 0.5 / dealer->threads;
    long double exact = (long double)dealer->count * powl(ratio, (long double)dealer->dealt);
    if (exact <= 3.0L * dealer->threads)
        return 1;
    uint64_t after = (uint64_t)ceill(exact * ratio);
    return after < left ? left - after : 1;
}

static uint64_t shared_size(const struct pm_dealer *dealer, uint64_t left)
{
    uint64_t threads = dealer->threads;
    switch (dealer->rule) {
    case PM_DEAL_GUIDED: {
        uint64_t share = (left + threads - 1) / threads;
        return share > dealer->chunk ? share : dealer->chunk;
    }
    case PM_DEAL_HALF_GUIDED:
        if (left < 2 * threads * (dealer->chunk + 1))
            return dealer->chunk;
        /* libomp multiplies by a rounded reciprocal, which is sometimes one short of dividing. */
        return (uint64_t)((double)left * (0.5 / (double)threads));
    case PM_DEAL_GEOMETRIC:
        return geometric_size(dealer, left);
    default:
        return dealer->chunk;
    }
}

static struct pm_chunk take_shared(struct pm_dealer *dealer)
{
    uint64_t first = dealer->next, left = dealer->count - first;
    dealer->next += least(shared_size(dealer, left), left);
    return (struct pm_chunk){ first, dealer->next, false };
}

bool pm_dealer_next(struct pm_dealer *dealer, unsigned thread, struct pm_chunk *chunk)
{
    if (dealer->rule == PM_DEAL_BLOCKS)
        *chunk = take_block(dealer, thread);
    else if (dealer->rule == PM_DEAL_ROUND_ROBIN)
        *chunk = take_in_turn(dealer, thread);
    else if (dealer->rule == PM_DEAL_STEALING)
        *chunk = take_or_steal(dealer, thread);
    else
        *chunk = take_shared(dealer);
    dealer->dealt += chunk->first < chunk->end;
    return chunk->first < chunk->end;
}

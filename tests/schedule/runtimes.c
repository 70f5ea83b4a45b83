/* The dealer against the real libgomp and libomp. Their threads ask for chunks in a seeded order,
 * one at a time, so that both must give the same thread the same chunk at each turn. */
#include "base/random.h"
#include "native/schedule/runtime.h"
#include "schedule/deal.h"
#include "support/test.h"

#include <semaphore.h>

enum { MOST_THREADS = 12, MOST_TURNS = 2100 };

struct table {
    struct pm_omp omp;
    struct pm_schedule schedule;
    long count;
    unsigned threads, turn;
    uint64_t seed;
    bool done[MOST_THREADS];
    sem_t calls[MOST_THREADS];
    struct {
        unsigned thread;
        long first, end;
    } turns[MOST_TURNS];
};

/* All start in order. Then low threads ask more often, so that they come to steal. */
static void call_next(struct table *table)
{
    unsigned next = table->turn;
    if (next >= table->threads)
        next = (unsigned)pm_random_below(&table->seed,
                                         1 + pm_random_below(&table->seed, table->threads));
    for (unsigned tried = 0; tried < table->threads; tried++, next = (next + 1) % table->threads)
        if (!table->done[next]) {
            sem_post(&table->calls[next]);
            return;
        }
}

static void take_turns(void *data)
{
    struct table *table = data;
    unsigned thread = (unsigned)table->omp.thread_number();
    if (table->omp.thread_count() != (int)table->threads)
        return;
    struct pm_omp_chunk chunk;
    for (bool started = false, more = true; more; started = true) {
        while (sem_wait(&table->calls[thread]) != 0)
            continue;
        more = started ? pm_omp_next(&table->omp, &chunk)
                       : pm_omp_first(&table->omp, table->schedule, (uint64_t)table->count, &chunk);
        table->turns[table->turn].thread = thread;
        table->turns[table->turn].first = more ? chunk.first : 0;
        table->turns[table->turn++].end = more ? chunk.end : 0;
        table->done[thread] = !more;
        call_next(table);
    }
}

static void compare(const struct pm_omp *omp, struct pm_schedule schedule, long count,
                    unsigned threads)
{
    static struct table table;
    table = (struct table){
        .omp = *omp, .schedule = schedule, .count = count, .threads = threads, .seed = table.seed
    };
    for (unsigned thread = 0; thread < threads; thread++)
        sem_init(&table.calls[thread], 0, thread == 0);
    pm_omp_prepare(omp, schedule);
    omp->parallel(take_turns, &table, threads, 0);
    assert_true(table.turn > threads);
    struct pm_dealer dealer;
    assert_true(pm_dealer_init(&dealer, schedule, (uint64_t)count, threads, &test_arena));
    for (unsigned turn = 0; turn < table.turn; turn++) {
        struct pm_chunk chunk;
        if (!pm_dealer_next(&dealer, table.turns[turn].thread, &chunk))
            chunk = (struct pm_chunk){};
        if ((long)chunk.first != table.turns[turn].first ||
            (long)chunk.end != table.turns[turn].end)
            fail_msg("%s,%d of %ld on %u threads, turn %u: %ld to %ld, but really %ld to %ld",
                     pm_schedule_names[schedule.kind], (int)schedule.chunk, count, threads, turn,
                     (long)chunk.first, (long)chunk.end, table.turns[turn].first,
                     table.turns[turn].end);
    }
}

static void compare_all(enum pm_runtime runtime)
{
    static const unsigned teams[] = { 1, 2, 3, 7, MOST_THREADS };
    static const long counts[] = { 1, 10, 100, 301 };
    static const uint64_t chunks[] = { 0, 2, 7, 30 };
    struct pm_omp omp;
    assert_succeeds(pm_omp_load(runtime, &omp, &test_error));
    for (size_t team = 0; team < PM_COUNT(teams); team++) {
        for (unsigned kind = PM_STATIC; kind <= PM_MONOTONIC_DYNAMIC; kind++)
            for (size_t count = 0; count < PM_COUNT(counts); count++)
                for (size_t chunk = 0; chunk < PM_COUNT(chunks); chunk++)
                    compare(&omp, (struct pm_schedule){ kind, chunks[chunk], runtime },
                            counts[count], teams[team]);
        compare(&omp, (struct pm_schedule){ PM_GUIDED, 0, runtime }, 10000019, teams[team]);
        compare(&omp, (struct pm_schedule){ PM_AUTO, 0, runtime }, 10000019, teams[team]);
    }
    omp.pause(1); /* omp_pause_soft */
}

TEST(chunks_are_those_of_libgomp)
{
    compare_all(PM_LIBGOMP);
}

TEST(chunks_are_those_of_libomp)
{
    compare_all(PM_LIBOMP);
}

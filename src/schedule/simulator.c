#include "schedule/simulator.h"

#include "schedule/agenda.h"
#include "schedule/counter.h"
#include "schedule/crowding.h"
#include "schedule/deal.h"
#include "schedule/reader.h"
#include "schedule/summary.h"

#include <math.h>

/* A thread works on its chunk from `begun_s` until its `end_seconds`, at `seconds_per_load`. */
struct player {
    struct pm_seat seat;
    double begun_s, seconds_per_load;
    bool done;
};

struct game {
    const struct pm_loop_to_play *loop;
    struct pm_dealer dealer;
    struct pm_reader reader;
    struct pm_crowding crowding;
    struct pm_agenda agenda;
    struct player *players;
    struct pm_played_thread *threads;
    struct pm_counter counter;
    double runtime_s; /* what this runtime adds to each chunk */
};

static bool set_up(struct game *game, struct pm_arena *arena)
{
    const struct pm_loop_to_play *loop = game->loop;
    const struct pm_team *team = loop->team;
    game->players = pm_arena_alloc(arena, team->threads, sizeof *game->players);
    if (!game->players || !pm_agenda_init(&game->agenda, team->threads, arena) ||
        !pm_crowding_init(&game->crowding, team, loop->pace, arena) ||
        !pm_dealer_init(&game->dealer, loop->schedule, loop->iterations.count, team->threads,
                        arena))
        return false;
    for (unsigned thread = 0; thread < team->threads; thread++) {
        struct player *player = &game->players[thread];
        player->seat = pm_seat_of(team, thread);
        player->seconds_per_load = pm_crowding_seconds_per_load(&game->crowding, player->seat);
        player->begun_s = game->threads[thread].end_seconds = pm_loop_start_seconds(loop, thread);
        game->threads[thread].core = player->seat.core;
        pm_agenda_set(&game->agenda, thread, player->begun_s);
    }
    const struct pm_openmp *openmp = &team->machine->openmp;
    game->counter.take_s = pm_seconds(openmp->dispatch, team->clock_hz);
    game->counter.move_s = pm_seconds(openmp->contended_dispatch, team->clock_hz);
    if (loop->schedule.runtime == PM_LIBOMP)
        game->runtime_s = pm_seconds(openmp->libomp_dispatch, team->clock_hz);
    unsigned windows = game->dealer.rule == PM_DEAL_STEALING ? team->threads : 1;
    return pm_reader_init(&game->reader, loop->iterations, windows, arena) &&
           pm_counter_init(&game->counter, pm_machine_cores(team->machine), game->threads[0].core,
                           arena);
}

static inline void begin(struct game *game, unsigned thread, struct pm_effort effort,
                         uint64_t chunks)
{
    struct pm_played_thread *played = &game->threads[thread];
    played->chunks += chunks;
    pm_effort_add(&played->effort, effort);
    played->end_seconds += effort.load * game->players[thread].seconds_per_load;
}

static void deal_uniform_turns(struct game *game, struct pm_effort one)
{
    const struct pm_dealer *dealer = &game->dealer;
    uint64_t threads = dealer->threads, last = dealer->chunk_count - 1;
    for (unsigned thread = 0; thread < threads && thread <= last; thread++) {
        uint64_t chunks = (last - thread) / threads + 1, count = chunks * dealer->chunk;
        if (last % threads == thread)
            count -= dealer->chunk_count * dealer->chunk - dealer->count;
        begin(game, thread,
              (struct pm_effort){ one.load * (double)count, one.work * (double)count }, chunks);
    }
}

/* Gives every thread all its chunks at once, reading the iterations in order. */
static bool deal_static(struct game *game, struct pm_error *error)
{
    struct pm_dealer *dealer = &game->dealer;
    struct pm_effort effort;
    if (game->loop->iterations.uniform && dealer->rule == PM_DEAL_ROUND_ROBIN && dealer->count) {
        if (!pm_reader_sum(&game->reader, 0, 0, 1, 1, &effort, error))
            return false;
        deal_uniform_turns(game, effort);
        return true;
    }
    struct pm_chunk chunk;
    for (unsigned thread = 0; pm_dealer_next(dealer, thread, &chunk);) {
        if (!pm_reader_sum(&game->reader, 0, chunk.first, chunk.end, dealer->count, &effort, error))
            return false;
        begin(game, thread, effort, 1);
        thread = thread + 1 < dealer->threads ? thread + 1 : 0;
    }
    return true;
}

/* The others speed up for what is left of their chunks. */
static void retire(struct game *game, unsigned leaver)
{
    double now_s = game->threads[leaver].end_seconds;
    struct pm_seat seat = game->players[leaver].seat;
    game->players[leaver].done = true;
    pm_agenda_remove(&game->agenda, leaver);
    pm_crowding_leave(&game->crowding, seat);
    for (unsigned thread = 0; thread < game->dealer.threads; thread++) {
        struct player *player = &game->players[thread];
        if (player->done || player->seat.socket != seat.socket)
            continue;
        double pace = pm_crowding_seconds_per_load(&game->crowding, player->seat);
        double *end_s = &game->threads[thread].end_seconds;
        double from_s = fmax(now_s, player->begun_s);
        if (pace != player->seconds_per_load && *end_s > from_s) {
            *end_s = from_s + (*end_s - from_s) * pace / player->seconds_per_load;
            pm_agenda_set(&game->agenda, thread, *end_s);
        }
        player->seconds_per_load = pace;
    }
}

static inline void dispatch(struct game *game, unsigned thread, bool stolen)
{
    struct pm_played_thread *played = &game->threads[thread];
    double asked_s = played->end_seconds, served_s = game->runtime_s;
    if (game->dealer.rule == PM_DEAL_STEALING)
        served_s += asked_s + (stolen ? game->counter.move_s : game->counter.take_s);
    else
        served_s += pm_counter_serve(&game->counter, played->core, asked_s);
    played->dispatch_seconds += served_s - asked_s;
    played->end_seconds = game->players[thread].begun_s = served_s;
}

static inline bool read_chunk(const struct game *game, unsigned thread, struct pm_chunk chunk,
                              struct pm_effort *effort, struct pm_error *error)
{
    const struct pm_dealer *dealer = &game->dealer;
    uint64_t horizon = dealer->count;
    bool own_window = dealer->rule == PM_DEAL_STEALING;
    if (own_window && dealer->hands[thread].end < dealer->chunk_count)
        horizon = dealer->hands[thread].end * dealer->chunk;
    return pm_reader_sum(&game->reader, own_window ? thread : 0, chunk.first, chunk.end, horizon,
                         effort, error);
}

static bool play_dynamic(struct game *game, struct pm_error *error)
{
    for (unsigned working = game->dealer.threads; working > 0;) {
        unsigned thread = pm_agenda_first(&game->agenda);
        struct pm_chunk chunk;
        struct pm_effort effort;
        bool dealt = pm_dealer_next(&game->dealer, thread, &chunk);
        dispatch(game, thread, chunk.stolen);
        if (!dealt) {
            retire(game, thread);
            working--;
            continue;
        }
        if (!read_chunk(game, thread, chunk, &effort, error))
            return false;
        begin(game, thread, effort, 1);
        pm_agenda_set(&game->agenda, thread, game->threads[thread].end_seconds);
    }
    return true;
}

static bool play_static(struct game *game, struct pm_error *error)
{
    if (!deal_static(game, error))
        return false;
    for (unsigned thread = 0; thread < game->dealer.threads; thread++)
        pm_agenda_set(&game->agenda, thread, game->threads[thread].end_seconds);
    for (unsigned thread = 0; thread < game->dealer.threads; thread++)
        retire(game, pm_agenda_first(&game->agenda));
    return true;
}

static bool check_length(const struct game *game, struct pm_error *error)
{
    const struct pm_dealer *dealer = &game->dealer;
    bool visited = dealer->rule == PM_DEAL_COUNTER || dealer->rule == PM_DEAL_STEALING ||
                   (dealer->rule == PM_DEAL_ROUND_ROBIN && !game->loop->iterations.uniform);
    if (!visited || (double)dealer->chunk_count <= PM_MAX_CHUNKS)
        return true;
    return pm_fail(error, PM_NOWHERE,
                   "the loop has %.3g chunks, and at most %.3g are simulated; use a larger chunk",
                   (double)dealer->chunk_count, PM_MAX_CHUNKS);
}

static bool play(struct game *game, struct pm_arena *scratch, struct pm_played *played,
                 struct pm_error *error)
{
    if (!set_up(game, scratch))
        return pm_fail_memory(error);
    double load_per_s = 0;
    for (unsigned thread = 0; thread < game->dealer.threads; thread++)
        load_per_s += 1 / game->players[thread].seconds_per_load;
    if (!check_length(game, error) ||
        !(pm_dealer_is_static(&game->dealer) ? play_static : play_dynamic)(game, error))
        return false;
    return pm_played_sum_up(game->loop, load_per_s, scratch, played) || pm_fail_memory(error);
}

bool pm_loop_play(const struct pm_loop_to_play *loop, struct pm_arena *arena,
                  struct pm_played *played, struct pm_error *error)
{
    *played = (struct pm_played){
        .threads = pm_arena_alloc(arena, loop->team->threads, sizeof *played->threads),
    };
    if (!played->threads)
        return pm_fail_memory(error);
    struct game game = { .loop = loop, .threads = played->threads };
    struct pm_arena scratch = {};
    bool done = play(&game, &scratch, played, error);
    pm_arena_free(&scratch);
    return done;
}

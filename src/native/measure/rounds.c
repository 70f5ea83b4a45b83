#include "native/measure/rounds.h"

#include "base/arena.h"
#include "base/random.h"
#include "native/measure/buffer.h"
#include "native/measure/clock.h"
#include "native/measure/computer.h"
#include "native/measure/pin.h"
#include "native/measure/visits.h"

#include <math.h>

constexpr int ROUNDS = 24;
constexpr int MAX_WATCHES = 256;

/* A last-level cache that other data has been through takes up to a dozen passes to settle. Calls
 * that are too long for so many have data that it cannot hold, or that they pass over often. */
constexpr int SETTLING_CALLS = 12;
static const double settling_s = 0.025;

/* Replacement policies and prefetchers adapt to the traffic, and take up to 10 ms over it. */
static const double adapting_s = 0.016;

static const double watch_interval_s = 0.5;

struct entry {
    struct pm_subject *subject;
    struct pm_visits visits;
    double spent_s;
    struct pm_reference quiet;
};

struct series {
    struct pm_rounds *rounds;
    struct entry *entries;
    size_t count;
    double *scratch;               /* room for a reference for each visit */
    double sample_seconds, slot_s; /* the latter is what one visit should take */
    unsigned least_rounds, most_threads, watch_count;
    double watches[MAX_WATCHES];
};

static unsigned threads_of(const struct pm_subject *subject)
{
    return subject->threads > 0 ? subject->threads : 1;
}

static double weight_of(const struct pm_subject *subject)
{
    return subject->brief ? 0.25 : 1;
}

static double usual_visit_s(const struct entry *entry)
{
    return entry->spent_s / fmax(entry->visits.count, 1);
}

/* A call of seconds averages the disturbances out by itself. */
static unsigned least_visits(const struct series *series, const struct entry *entry)
{
    bool fewer = entry->subject->brief || usual_visit_s(entry) > 1;
    return fewer ? (series->least_rounds + 1) / 2 : series->least_rounds;
}

static bool sample(struct pm_subject *subject, uint64_t calls, double *seconds,
                   struct pm_error *error)
{
    if (subject->cold && !pm_caches_chill(threads_of(subject), error))
        return false;
    double start = pm_now_s();
    if (subject->loop) {
        subject->loop(subject->state, calls);
        *seconds = pm_now_s() - start;
    } else if (!subject->run(subject->state, calls, seconds, error)) {
        return false;
    }
    *seconds = fmax(*seconds, 1e-9);
    return true;
}

/* Samples until the visit's time is used and the caches have settled. A sample that proves too
 * short is repeated with more calls; the first one only warms, unless it is long or cold. */
static bool take_samples(struct pm_subject *subject, double sample_seconds, double until_s,
                         double *best, struct pm_error *error)
{
    struct pm_timing *timing = &subject->timing;
    double settled_s = pm_now_s() + settling_s, made = 0;
    for (*best = INFINITY;;) {
        double seconds = 0, calls = (double)timing->calls;
        if (!sample(subject, timing->calls, &seconds, error))
            return false;
        if (!subject->cold && seconds < sample_seconds / 2 && calls < 1e12) {
            timing->calls = (uint64_t)ceil(calls * fmin(100, sample_seconds / seconds));
        } else if (made > 0 || subject->cold || seconds > settling_s) {
            *best = fmin(*best, seconds / calls);
            timing->samples++;
        }
        made += calls;
        bool settled = subject->cold || made >= SETTLING_CALLS || pm_now_s() > settled_s;
        if (*best < INFINITY && settled && pm_now_s() + seconds > until_s)
            return true;
    }
}

static bool has_own_cores(const struct pm_subject *subject)
{
    struct pm_error error;
    const struct pm_computer *computer = pm_computer_get(&error);
    return threads_of(subject) == 1 || (computer && subject->affinity != PM_COMPACT &&
                                        subject->threads <= pm_machine_cores(&computer->machine));
}

/* One that is not `owed` is left for later while a neighbour is on a core's other thread. */
static bool visit(const struct series *series, struct entry *entry, double seconds, bool owed,
                  struct pm_error *error)
{
    struct pm_subject *subject = entry->subject;
    double start = pm_now_s(), best = 0;
    if (!pm_pin_team(threads_of(subject), subject->affinity, error))
        return false;
    if (subject->far && !subject->cold)
        seconds = fmax(seconds, fmin(adapting_s, 6 * series->slot_s));
    struct pm_reference before = pm_reference_take(threads_of(subject));
    if (!owed && pm_reference_is_crowded(before.adds_per_cycle, entry->quiet.adds_per_cycle))
        return true;
    if (!take_samples(subject, series->sample_seconds, start + seconds, &best, error))
        return false;
    struct pm_reference after = pm_reference_take(threads_of(subject));
    entry->visits.visits[entry->visits.count++] =
        (struct pm_visit){ best,
                           { fmax(before.clock_hz, after.clock_hz),
                             fmin(before.adds_per_cycle, after.adds_per_cycle),
                             fmin(before.hop_seconds, after.hop_seconds) } };
    entry->spent_s += pm_now_s() - start;
    return true;
}

/* The last look is shared among series, so that many short ones do not each pay for one. */
static bool watch(struct series *series, struct pm_error *error)
{
    static double last_s = -INFINITY, last_stolen;
    static unsigned last_threads;
    bool due = pm_now_s() - last_s > watch_interval_s || last_threads < series->most_threads ||
               (series->watch_count == 0 && last_stolen > PM_BUSY_SHARE);
    if (series->watch_count == MAX_WATCHES || (!due && series->watch_count > 0))
        return true;
    if (due) {
        if (!pm_pin_team(series->most_threads, PM_BALANCED, error))
            return false;
        last_stolen = pm_reference_stolen(series->most_threads);
        last_threads = series->most_threads;
        last_s = pm_now_s();
    }
    series->watches[series->watch_count++] = last_stolen;
    return true;
}

/* Caches keep a policy that suited the subject before, so each round has an order of its own. */
static void shuffle(struct series *series, uint64_t seed)
{
    for (size_t i = series->count; i > 1; i--) {
        struct entry *other = &series->entries[pm_random_below(&seed, i)], kept = *other;
        *other = series->entries[i - 1];
        series->entries[i - 1] = kept;
    }
}

/* Each subject has an equal share of the time. One whose calls are too long for that sits out
 * rounds, so that its few visits are spread over the whole series.  */
static bool play_round(struct series *series, unsigned round, struct pm_error *error)
{
    const struct pm_rounds *rounds = series->rounds;
    shuffle(series, round);
    for (size_t i = 0; i < series->count; i++) {
        struct entry *entry = &series->entries[i];
        double slot_s = series->slot_s * weight_of(entry->subject);
        double credit_s = slot_s * (round + 1) - entry->spent_s;
        bool owed = entry->visits.count * ROUNDS < least_visits(series, entry) * (round + 1);
        if ((owed || credit_s > usual_visit_s(entry) / 2) &&
            !(watch(series, error) && visit(series, entry, fmin(credit_s, slot_s), owed, error)))
            return false;
        double done = (round + (double)i / (double)series->count) / ROUNDS;
        pm_progress_report(rounds->progress, rounds->doing ? rounds->doing : "timing",
                           rounds->first_share + done * (rounds->last_share - rounds->first_share));
    }
    return true;
}

/* Over the visits of the subjects that have the same team as `like`, or of all if it is nullptr. */
static struct pm_reference quiet_reference(const struct series *series,
                                           const struct pm_subject *like)
{
    double *clocks = series->scratch, *rates = clocks + series->count * PM_MAX_VISITS;
    double *hops = rates + series->count * PM_MAX_VISITS;
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++) {
        const struct entry *entry = &series->entries[i];
        if (like && (threads_of(like) != threads_of(entry->subject) ||
                     like->affinity != entry->subject->affinity))
            continue;
        for (unsigned v = 0; v < entry->visits.count; v++, count++) {
            clocks[count] = entry->visits.visits[v].reference.clock_hz;
            hops[count] = entry->visits.visits[v].reference.hop_seconds;
            rates[count] = entry->visits.visits[v].reference.adds_per_cycle;
        }
    }
    return (struct pm_reference){ pm_quantile(clocks, count, 0.85), pm_quantile(rates, count, 0.9),
                                  pm_quantile(hops, count, 0.2) };
}

/* The caller's hop holds where the first two threads are on the first two cores. */
static struct pm_reference expected_reference(const struct series *series,
                                              const struct pm_subject *subject)
{
    struct pm_reference quiet = quiet_reference(series, subject);
    if (!has_own_cores(subject))
        return quiet;
    quiet.adds_per_cycle = fmax(quiet.adds_per_cycle, series->rounds->adds_per_cycle);
    if (series->rounds->hop_seconds > 0 && subject->affinity == PM_BALANCED && subject->threads > 1)
        quiet.hop_seconds = series->rounds->hop_seconds;
    return quiet;
}

/* Subjects with too few quiet visits wait for more. The quiet moments may be few, so each pass
 * begins with the subjects that have had none. */
static bool make_up(struct series *series, double until_s, struct pm_error *error)
{
    for (bool wanted = true; wanted && pm_now_s() < until_s;) {
        wanted = false;
        for (size_t i = 0; i < series->least_rounds * series->count && pm_now_s() < until_s; i++) {
            struct entry *entry = &series->entries[i % series->count];
            unsigned quiet = pm_visits_count_quiet(&entry->visits, entry->quiet);
            if (quiet > i / series->count || quiet >= least_visits(series, entry) ||
                entry->visits.count == PM_MAX_VISITS)
                continue;
            wanted = true;
            if (!visit(series, entry, series->slot_s, false, error))
                return false;
        }
    }
    return true;
}

static bool play(struct series *series, struct pm_error *error)
{
    struct pm_rounds *rounds = series->rounds;
    double start = pm_now_s();
    for (unsigned round = 0; round < ROUNDS; round++)
        if (!play_round(series, round, error))
            return false;
    for (size_t i = 0; i < series->count; i++)
        series->entries[i].quiet = expected_reference(series, series->entries[i].subject);
    rounds->stolen = pm_quantile(series->watches, series->watch_count, 0.5);
    rounds->busy = rounds->stolen > PM_BUSY_SHARE;
    double until_s = start + 1.5 * fmax(rounds->seconds, pm_now_s() - start);
    if (!rounds->busy && !make_up(series, until_s, error))
        return false;
    rounds->clock_hz = quiet_reference(series, nullptr).clock_hz;
    for (size_t i = 0; i < series->count; i++) {
        const struct entry *entry = &series->entries[i];
        pm_visits_summarise(&entry->visits, entry->quiet, &entry->subject->timing);
    }
    return true;
}

bool pm_rounds_run(struct pm_rounds *rounds, struct pm_subject *subjects, size_t count,
                   struct pm_error *error)
{
    if (count == 0)
        return true;
    struct pm_arena arena = {};
    struct series series = {
        .rounds = rounds,
        .entries = pm_arena_alloc(&arena, count, sizeof *series.entries),
        .count = count,
        .scratch = pm_arena_alloc(&arena, count, sizeof(double[3][PM_MAX_VISITS])),
        .sample_seconds = rounds->sample_seconds > 0 ? rounds->sample_seconds : 0.5e-3,
        .least_rounds = rounds->least_rounds > 0 ? rounds->least_rounds : 4,
    };
    bool done = (series.entries && series.scratch) || pm_fail_memory(error);
    double weights = 0;
    for (size_t i = 0; done && i < count; i++) {
        series.entries[i].subject = &subjects[i];
        series.entries[i].quiet.adds_per_cycle =
            has_own_cores(&subjects[i]) ? rounds->adds_per_cycle : 0;
        weights += weight_of(&subjects[i]);
        subjects[i].timing = (struct pm_timing){ .calls = 1 };
        if (threads_of(&subjects[i]) > series.most_threads)
            series.most_threads = threads_of(&subjects[i]);
    }
    series.slot_s = 0.95 * rounds->seconds / fmax(weights, 0.25) / ROUNDS;
    done = done && play(&series, error);
    pm_pin_release();
    pm_arena_free(&arena);
    return done;
}

/* The threads of a workload, as coroutines that each fill a buffer and give way. */
#include "cache/thread.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { TURN_ACCESSES = 32, STACK_BYTES = 256 << 10, GUARD_BYTES = 64 << 10 };

void pm_access_give_way(struct pm_access_thread *thread)
{
    struct pm_access_team *team = thread->team;
    if (team->size == 1 && thread->state == RUNNING) {
        struct pm_batch batch = { thread->buffer, thread->count, 0 };
        team->failed = !team->sink->consume(team->sink->context, batch, team->error);
        thread->count = 0;
        if (!team->failed)
            return;
    }
    swapcontext(&thread->context, &thread->team->scheduler);
}

void pm_access_barrier(struct pm_access_thread *thread)
{
    thread->state = WAITING;
    pm_access_give_way(thread);
}

/* makecontext passes only ints, so the pointer comes in halves. */
static void enter(unsigned low, unsigned high)
{
    uintptr_t address = (uintptr_t)((uint64_t)high << 32 | low);
    struct pm_access_thread *thread = (void *)address; // NOLINT(performance-no-int-to-ptr)
    thread->team->body(thread, thread->index, thread->team->context);
    thread->state = RETURNED;
}

static bool start(struct pm_access_team *team, unsigned index)
{
    struct pm_access_thread *thread = &team->threads[index];
    char *stack = mmap(nullptr, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (stack == MAP_FAILED)
        return false;
    thread->team = team;
    thread->index = index;
    thread->stack = stack;
    if (mprotect(stack, GUARD_BYTES, PROT_NONE) != 0 || getcontext(&thread->context) != 0)
        return false;
    thread->context.uc_stack = (stack_t){ .ss_sp = stack + GUARD_BYTES, .ss_size = STACK_BYTES };
    thread->context.uc_link = &team->scheduler;
    uint64_t address = (uintptr_t)thread;
    makecontext(&thread->context, (void (*)(void))enter, 2, (unsigned)address,
                (unsigned)(address >> 32));
    /* Otherwise AddressSanitizer wipes its record of the whole stack at each switch. */
    thread->context.uc_stack = (stack_t){};
    return true;
}

/* Gives each thread one turn. `*busy` says whether any had something to hand over. */
static bool play_round(struct pm_access_team *team, bool *busy)
{
    size_t turn = team->size > 1 ? TURN_ACCESSES : PM_THREAD_BUFFER;
    *busy = false;
    for (unsigned index = 0; index < team->size; index++) {
        struct pm_access_thread *thread = &team->threads[index];
        if (thread->taken == thread->count && thread->state == RUNNING) {
            thread->taken = thread->count = 0;
            swapcontext(&team->scheduler, &thread->context);
        }
        size_t left = thread->count - thread->taken;
        struct pm_batch batch = { thread->buffer + thread->taken, left < turn ? left : turn,
                                  index };
        if (left > 0 && !team->sink->consume(team->sink->context, batch, team->error))
            return false;
        thread->taken += batch.count;
        *busy |= left > 0;
    }
    return true;
}

static bool release_barrier(struct pm_access_team *team)
{
    bool any = false;
    for (unsigned index = 0; index < team->size; index++)
        if (team->threads[index].state == WAITING) {
            team->threads[index].state = RUNNING;
            any = true;
        }
    return any;
}

bool pm_access_team(struct pm_access_sink *sink, unsigned threads,
                    void (*body)(struct pm_access_thread *thread, unsigned index, void *context),
                    void *context, struct pm_error *error)
{
    struct pm_access_team team = { sink, body, context, error, .size = threads };
    team.threads = calloc(threads, sizeof *team.threads);
    if (!team.threads)
        return pm_fail_memory(error);
    bool ok = true;
    for (unsigned index = 0; ok && index < threads; index++)
        ok = start(&team, index) || pm_fail_memory(error);
    for (bool busy = true; ok && (busy || release_barrier(&team));)
        ok = play_round(&team, &busy) && !team.failed;
    for (unsigned index = 0; index < threads && team.threads[index].stack; index++)
        munmap(team.threads[index].stack, GUARD_BYTES + STACK_BYTES);
    free(team.threads);
    return ok;
}

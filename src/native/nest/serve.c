/* The child's side. */
#include "native/measure/clock.h"
#include "native/measure/pin.h"
#include "native/nest/child.h"
#include "native/nest/compile.h"
#include "native/nest/data.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <pmmintrin.h>
#endif

/* The handler of faults needs it, and this process serves one nest. */
static struct server {
    const struct pm_nest_task *task;
    int socket;
    pm_nest_call *timed, *original;
    pm_nest_team *team;
    struct pm_nest_data expected, actual, packed;
    struct pm_nest_answer fault; /* its message lacks only the array's name */
} server;

static void on_fault(int number, siginfo_t *signal_info, void *unused)
{
    static atomic_flag answered = ATOMIC_FLAG_INIT;
    (void)unused;
    const struct pm_variable *array = pm_nest_data_beside(&server.expected, signal_info->si_addr);
    array = array ? array : pm_nest_data_beside(&server.actual, signal_info->si_addr);
    if (!array) {
        signal(number, SIG_DFL);
        return;
    }
    while (atomic_flag_test_and_set(&answered))
        pause();
    strncat(server.fault.error.message, array->name, sizeof server.fault.error.message / 2);
    send(server.socket, &server.fault, sizeof server.fault, MSG_NOSIGNAL);
    _exit(0);
}

/* The parent's handlers would remove the parent's files. */
static void take_over_signals(void)
{
    for (int number = 1; number < SIGSYS; number++)
        signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    pm_error_set(&server.fault.error, PM_CHECK_FAILED, PM_NOWHERE,
                 "the nest goes out of the bounds of ");
    sigaction(SIGSEGV, &(struct sigaction){ .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO },
              nullptr);
}

static bool load(struct pm_error *error)
{
    void *library = dlopen(server.task->library, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return pm_fail(error, PM_NOWHERE, "cannot load the compiled nest: %s", dlerror());
    server.timed = (pm_nest_call *)dlsym(library, PM_NEST_TIMED);
    server.original =
        server.task->original ? (pm_nest_call *)dlsym(library, PM_NEST_ORIGINAL) : server.timed;
    server.team = (pm_nest_team *)dlsym(library, PM_NEST_TEAM);
    return (server.timed && server.original && server.team) ||
           pm_fail(error, PM_NOWHERE, "the compiled nest exports nothing; leave out -fvisibility");
}

/* Values that shrink from call to call must not slow the calls down as denormals. */
static void settle(unsigned thread, void *unused)
{
    (void)unused;
    pm_pin_self(thread, server.task->threads, server.task->affinity);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
}

static void fill(unsigned thread, void *data)
{
    pm_nest_data_fill(data, thread, server.task->threads);
}

/* One run has a fence before each array and the other after it. */
static bool check(struct pm_error *error)
{
    const struct pm_nest_task *task = server.task;
    struct pm_arena arena = {};
    if (!pm_nest_data_fence(&server.expected, task->original ? task->original : task->timed, true,
                            &arena, error) ||
        !pm_nest_data_fence(&server.actual, task->timed, false, &arena, error))
        return false;
    server.team(1, settle, nullptr);
    pm_nest_data_fill(&server.expected, 0, 1);
    server.original(server.expected.at);
    server.team(task->threads, settle, nullptr);
    server.team(task->threads, fill, &server.actual);
    server.timed(server.actual.at);
    bool same =
        pm_nest_data_compare(&server.expected, &server.actual, task->reordered_flops, error);
    server.expected.nest = server.actual.nest = nullptr;
    pm_arena_free(&arena);
    return same;
}

static double time_calls(uint64_t calls)
{
    if (server.task->threads > 1)
        server.team(server.task->threads, settle, nullptr); /* wakes the team */
    double start = pm_now_s();
    for (uint64_t call = 0; call < calls; call++)
        server.timed(server.packed.at);
    double seconds = pm_now_s() - start;
    if (pm_nest_data_overflowed(&server.packed))
        server.team(server.task->threads, fill, &server.packed);
    return seconds;
}

static void *serve(void *unused)
{
    const struct pm_nest_task *task = server.task;
    struct pm_arena arena = {};
    struct pm_nest_answer answer = {};
    answer.done =
        load(&answer.error) && check(&answer.error) &&
        pm_nest_data_pack(&server.packed, task->timed, task->page_bytes, &arena, &answer.error);
    if (answer.done)
        server.team(task->threads, fill, &server.packed);
    uint64_t calls = 0;
    while (send(server.socket, &answer, sizeof answer, MSG_NOSIGNAL) == sizeof answer &&
           answer.done && recv(server.socket, &calls, sizeof calls, MSG_WAITALL) == sizeof calls)
        answer.seconds = time_calls(calls);
    return unused;
}

/* libgomp keeps a pool for each thread that opens regions. The main thread's pool did not survive
 * the fork, so a new thread does the work. */
void pm_nest_serve(const struct pm_nest_task *task, int socket)
{
    server.task = task;
    server.socket = socket;
    take_over_signals();
    pthread_t thread;
    if (pthread_create(&thread, nullptr, serve, nullptr) == 0)
        pthread_join(thread, nullptr);
    _exit(0);
}

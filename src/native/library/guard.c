#include "native/library/guard.h"

#include "base/error.h"

#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

static const int faults[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE };
static thread_local sigjmp_buf *landing;
static volatile sig_atomic_t caught;

/* On another thread the fault is left to happen again, and ends the process. */
static void land(int fault)
{
    caught = fault;
    if (landing)
        siglongjmp(*landing, 1);
    (void)signal(fault, SIG_DFL);
}

int pm_guard_call(void (*work)(void *state), void *state)
{
    struct sigaction action = { .sa_handler = land }, earlier[PM_COUNT(faults)];
    sigjmp_buf here;
    for (size_t i = 0; i < PM_COUNT(faults); i++)
        sigaction(faults[i], &action, &earlier[i]);
    caught = 0;
    landing = &here;
    if (sigsetjmp(here, true) == 0)
        work(state);
    landing = nullptr;
    for (size_t i = 0; i < PM_COUNT(faults); i++)
        sigaction(faults[i], &earlier[i], nullptr);
    return caught;
}

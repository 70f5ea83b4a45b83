/* stopwatch COMMAND...: prints the time of the command's fastest run and its peak memory. A quick
 * command is run for a quarter of a second. Its output is thrown away. */
#include "base/quantity.h"
#include "native/measure/clock.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    double best = INFINITY, first = pm_now_s();
    struct rusage usage = { .ru_maxrss = 0 };
    int status = 0;
    do {
        pid_t child = 0;
        double start = pm_now_s();
        if (argc < 2 || posix_spawnp(&child, argv[1], &actions, nullptr, argv + 1, environ) != 0 ||
            wait4(child, &status, 0, &usage) < 0)
            return 2;
        best = fmin(best, pm_now_s() - start);
    } while (status == 0 && pm_now_s() - first < 0.25);
    posix_spawn_file_actions_destroy(&actions);
    printf("%s %4.0f MiB%s", pm_show(best, PM_UNIT_DURATION).text, (double)usage.ru_maxrss / 1024,
           status ? " FAILED" : "");
    return status != 0;
}

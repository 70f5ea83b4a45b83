#include "cli/messages.h"

#include <omp.h>
#include <unistd.h>

static double next_report_s;
static bool line_shown;

static void report(const char *doing, double share)
{
    double now_s = omp_get_wtime();
    if (now_s < next_report_s)
        return;
    next_report_s = now_s + 0.1;
    line_shown = true;
    if (share < 0)
        fprintf(stderr, "\r%.70s\033[K\r", doing);
    else
        fprintf(stderr, "\r%3.0f%%  %.70s\033[K\r", 100 * share, doing);
}

struct pm_progress pm_messages_progress(bool quiet)
{
    next_report_s = omp_get_wtime() + 0.25;
    return (struct pm_progress){ !quiet && isatty(STDERR_FILENO) ? report : nullptr };
}

void pm_messages_clear(void)
{
    if (line_shown)
        fputs("\r\033[K", stderr);
    line_shown = false;
}

void pm_cli_say(const struct pm_arguments *arguments, const char *format, ...)
{
    if (arguments->quiet)
        return;
    pm_messages_clear();
    va_list list;
    va_start(list, format);
    fputs("perfmodel: ", stderr);
    vfprintf(stderr, format, list);
    fputc('\n', stderr);
    va_end(list);
}

/* library MACHINE MODEL NAME VALUE: the time to set a parameter, predict and read the result
 * through libperfmodel, and the peak memory. */
#include "base/quantity.h"
#include "model/perfmodel.h"
#include "native/measure/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* The value moves, so that no call can reuse the one before. */
static bool time_calls(struct pm_query *query, const char *name, double value, double *best)
{
    double first = pm_now_s();
    for (unsigned call = 0; pm_now_s() - first < 0.25; call++) {
        double start = pm_now_s();
        if (!pm_query_set_number(query, name, value + call % 2) || !pm_query_predict(query) ||
            isnan(pm_query_number(query, "seconds")))
            return false;
        *best = fmin(*best, pm_now_s() - start);
    }
    return true;
}

int main(int argc, char **argv)
{
    struct pm_query *query = argc == 5 ? pm_query_create() : nullptr;
    if (!query)
        return 2;
    double best = INFINITY;
    struct rusage usage;
    bool done = pm_query_load(query, argv[1], argv[2], nullptr) &&
                time_calls(query, argv[3], strtod(argv[4], nullptr), &best);
    getrusage(RUSAGE_SELF, &usage);
    if (done)
        printf("%s %4.0f MiB", pm_show(best, PM_UNIT_DURATION).text,
               (double)usage.ru_maxrss / 1024);
    else
        fprintf(stderr, "%s\n", pm_query_error(query));
    pm_query_free(query);
    return !done;
}

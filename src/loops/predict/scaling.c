/* How the kernels would scale over the cores of one socket, each keeping its present traffic. */
#include "base/arithmetic.h"
#include "cost/cost.h"
#include "loops/predict/plan.h"

/* A count of cores saturates the socket if it comes this near to the best time of any. */
static const double near = 1.05;

struct scaled {
    double seconds;
    struct pm_bottleneck bottleneck; /* of the longest kernel */
};

static bool scale_to(const struct pm_plan *plan, unsigned cores, struct scaled *scaled,
                     struct pm_error *error)
{
    struct pm_team team;
    if (!pm_team_form(plan->team.machine, cores, PM_BALANCED, plan->team.numa, &team, error))
        return false;
    team = pm_team_narrow(&team, plan->team.threads_per_core, cores);
    *scaled = (struct scaled){};
    double longest = 0;
    for (size_t i = 0; i < plan->kernel_count; i++) {
        const struct pm_kernel *kernel = &plan->kernels[i];
        struct pm_cost cost = pm_cost_of(&team, &kernel->demand);
        double seconds =
            cost.seconds * kernel->team->threads / (cores * plan->team.threads_per_core);
        scaled->seconds += seconds;
        if (seconds > longest) {
            longest = seconds;
            scaled->bottleneck = cost.bottleneck;
        }
    }
    return true;
}

bool pm_plan_scale(const struct pm_plan *plan, struct pm_prediction *prediction,
                   struct pm_error *error)
{
    const struct pm_machine *machine = plan->team.machine;
    unsigned most = machine->cores - machine->reserved_cores, least = 1;
    struct scaled one, all, some;
    if (!scale_to(plan, 1, &one, error) || !scale_to(plan, most, &all, error))
        return false;
    bool shared_limit =
        all.bottleneck.limit == PM_LIMIT_BANDWIDTH && all.seconds * most > near * one.seconds;
    unsigned enough = most;
    while (least < enough && shared_limit) {
        unsigned cores = (least + enough) / 2;
        if (!scale_to(plan, cores, &some, error))
            return false;
        if (some.seconds <= near * all.seconds)
            enough = cores;
        else
            least = cores + 1;
    }
    pm_prediction_add_fact(prediction, "saturating_cores", "cores of a socket worth using", enough);
    if (!prediction->detail || most == 1 || all.seconds <= 0)
        return true;
    const char *premise = plan->outline.parallel ? "" : "If its iterations were shared, ";
    pm_prediction_note(prediction, "Scaling", "%s%u cores %s %.1f times as fast as one; %s.",
                       premise, most, *premise ? "would run" : "run", one.seconds / all.seconds,
                       enough < most
                           ? pm_prediction_text(prediction, "%u saturate the %s", enough,
                                                pm_bottleneck_name(machine, all.bottleneck).text)
                           : "fewer do not saturate the socket");
    return true;
}

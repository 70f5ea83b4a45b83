#include "native/library/recognise.h"

#include "blas/gemm/openblas.h"
#include "native/library/data.h"
#include "native/library/library.h"

#include <string.h>

static bool runs(const char *name, unsigned threads, const struct pm_openblas *kernels)
{
    struct pm_library library;
    struct pm_error unused;
    struct pm_label symbol = { "openblas_get_corename" };
    if (!pm_library_open(name, threads, &library, &unused))
        return false;
    const char *(*core_name)(void) = (const char *(*)(void))pm_library_find(&library, &symbol);
    for (size_t i = 0; core_name && i < PM_COUNT(kernels->cores) && kernels->cores[i]; i++)
        if (strcasecmp(core_name(), kernels->cores[i]) == 0)
            return true;
    return false;
}

void pm_library_recognise(const char *library, struct pm_scenario *scenario)
{
    if (!pm_is_blas(&scenario->workload) || !pm_workload_uses(&scenario->workload, PM_BLAS_CODE) ||
        pm_choice(&scenario->workload, PM_BLAS_CODE) != PM_CODE_AUTO)
        return;
    struct pm_scenario changed = *scenario;
    for (unsigned code = PM_CODE_OPENBLAS; code <= PM_CODE_NEHALEM; code++) {
        struct pm_prediction prediction;
        struct pm_error unused;
        changed.workload.values[PM_BLAS_CODE].number = code;
        if (pm_scenario_predict(&changed, nullptr, &prediction, &unused) &&
            runs(library, pm_choice(&prediction.workload, PM_THREADS),
                 pm_openblas_for(&changed.node.host, &changed.workload))) {
            *scenario = changed;
            return;
        }
    }
}

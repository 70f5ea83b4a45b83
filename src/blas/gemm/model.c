#include "blas/gemm/model.h"

#include "base/arithmetic.h"
#include "blas/routine.h"
#include "cost/path.h"

static bool form_team(struct pm_team *team, const struct pm_machine *machine,
                      struct pm_workload *workload, struct pm_error *error)
{
    if (pm_choice(workload, PM_THREADS) == 0)
        workload->values[PM_THREADS].number = pm_full_threads(machine);
    return pm_team_form(machine, pm_choice(workload, PM_THREADS),
                        (enum pm_affinity)pm_choice(workload, PM_AFFINITY),
                        (enum pm_numa)pm_choice(workload, PM_NUMA), team, error);
}

static void find_room(struct pm_gemm_model *model)
{
    const struct pm_gemm_job *job = &model->job;
    pm_room_init(&model->room, model->machine, model->page_bytes, model->team.sharers);
    pm_room_soil(&model->room, job->c_bytes / (job->a_bytes + job->b_bytes + job->c_bytes));
}

static bool find_code(struct pm_gemm_model *model, const struct pm_workload *workload,
                      struct pm_error *error)
{
    const struct pm_machine *machine = model->machine;
    model->openblas = nullptr;
    if (!pm_blas_is_openblas(workload))
        return true;
    if (model->job.problem.precision != PM_DOUBLE)
        return pm_fail(error, PM_NOWHERE,
                       "code=openblas describes only dgemm; use code=native, and set the library's "
                       "mr, nr, kc, mc and nc");
    const struct pm_openblas *kernels = pm_openblas_for(machine, workload);
    if (!kernels)
        return pm_fail(error, PM_NOWHERE,
                       "those kernels of OpenBLAS are not known to run on %s; use "
                       "code=native, and set the library's mr, nr, kc, mc and nc",
                       machine->name);
    model->vector_bytes = kernels->bits / 8.0;
    if (!pm_openblas_is_small(kernels, &model->job.problem))
        model->openblas = kernels;
    for (unsigned i = 0; i < machine->tlb_count; i++) /* its buffers are on small pages */
        model->page_bytes = pm_min(model->page_bytes, (double)machine->tlbs[i].page_bytes);
    return pm_openblas_agrees(kernels, workload, model->team.threads, error);
}

bool pm_gemm_model_init(struct pm_gemm_model *model, const struct pm_machine *machine,
                        struct pm_workload *workload, struct pm_error *error)
{
    if (pm_number(workload, PM_BLAS_ALPHA) == 0)
        return pm_fail(error, PM_NOWHERE,
                       "with alpha=0 no product is formed; use the model dscal for the scaling");
    if (!pm_blas_resolve(workload, machine, error) ||
        !form_team(&model->team, machine, workload, error))
        return false;

    enum pm_precision precision = pm_blas_precision(workload);
    model->machine = machine;
    model->first_level = pm_first_level(machine);
    model->block_level =
        machine->cache_count > 1 && model->first_level == 0 ? 1 : model->first_level;
    uint64_t line_bytes = machine->caches[model->first_level].line_bytes;
    model->job = pm_gemm_job_of(workload, line_bytes);
    for (unsigned level = 0; level < machine->cache_count; level++) {
        const struct pm_cache *cache = &machine->caches[level];
        model->uneven_bytes[level] =
            cache->ways > 0 ? 0.8 * (double)cache->size_bytes / cache->ways : 0;
    }
    model->cold = pm_choice(workload, PM_CACHE) == PM_COLD;
    model->line_bytes = (double)line_bytes;
    model->element_bytes = pm_precision_bytes(precision);
    model->parts = pm_precision_is_complex(precision) ? 2 : 1;
    model->real_bytes = pm_precision_real_bytes(precision);
    model->vector_bytes = pm_vector_lanes(machine, model->real_bytes) * model->real_bytes;
    model->least_seconds =
        pm_blas_flops(workload) / pm_team_peak_flops_per_s(&model->team, model->real_bytes);
    model->page_bytes = pm_number(workload, PM_PAGES);
    if (!find_code(model, workload, error))
        return false;
    find_room(model);
    return true;
}

void pm_gemm_model_narrow(struct pm_gemm_model *model, unsigned threads)
{
    struct pm_team *team = &model->team;
    struct pm_error unused; /* the machine has these threads, since it had more */
    model->least_seconds *= team->cores;
    if (team->affinity == PM_BALANCED && team->threads_per_core > 1) { /* neighbours share cores */
        unsigned siblings = threads < team->threads_per_core ? threads : team->threads_per_core;
        *team = pm_team_narrow(team, siblings, (threads + siblings - 1) / siblings);
        team->threads = threads;
    } else {
        pm_team_form(model->machine, threads, team->affinity, team->numa, team, &unused);
    }
    model->least_seconds /= team->cores;
    find_room(model);
}

/* The first and the last tile each fetch their lines from the neighbour, and then ask to own them,
 * which mostly overlaps for one of the two. Even a border between two lines is crossed by the
 * prefetchers of a core that runs ahead. */
double pm_gemm_border_cycles(const struct pm_gemm_model *model)
{
    const struct pm_machine *machine = model->machine;
    uint64_t column_bytes = (uint64_t)model->job.problem.c.leading * (uint64_t)model->element_bytes;
    if (model->team.cores == 1 ||
        (machine->core.in_order && column_bytes % (uint64_t)model->line_bytes == 0))
        return 0;
    return 3 * pm_cycles(machine->interconnect.latency, model->team.clock_hz);
}

#include "loops/predict/plan.h"

#include "loops/predict/sample.h"
#include "loops/predict/uneven.h"
#include "loops/program.h"

static bool form_teams(const struct pm_machine *machine, struct pm_workload *workload,
                       struct pm_plan *plan, struct pm_error *error)
{
    if (pm_integer(workload, PM_THREADS) == 0)
        workload->values[PM_THREADS].number = plan->outline.parallel ? pm_full_threads(machine) : 1;
    enum pm_affinity affinity = (enum pm_affinity)pm_choice(workload, PM_AFFINITY);
    enum pm_numa numa = (enum pm_numa)pm_choice(workload, PM_NUMA);
    if (!pm_team_form(machine, pm_choice(workload, PM_THREADS), affinity, numa, &plan->team,
                      error) ||
        !pm_team_form(machine, 1, affinity, numa, &plan->alone, error))
        return false;
    pm_room_init(&plan->team_room, machine, pm_number(workload, PM_PAGES), plan->team.sharers);
    pm_room_init(&plan->alone_room, machine, pm_number(workload, PM_PAGES), plan->alone.sharers);
    return true;
}

static bool check_memory(const struct pm_machine *machine, const struct pm_nest *nest,
                         struct pm_error *error)
{
    double bytes = 0, capacity_bytes = (double)machine->memory.capacity_bytes;
    for (size_t i = 0; i < nest->variable_count; i++)
        bytes += (double)nest->variables[i].bytes;
    return capacity_bytes == 0 || bytes <= capacity_bytes ||
           pm_fail(error, PM_NOWHERE,
                   "the arrays take %s, but the memory of %s holds %s; use smaller sizes, or set "
                   "machine.memory.capacity",
                   pm_show(bytes, PM_UNIT_BYTES).text, machine->name,
                   pm_show(capacity_bytes, PM_UNIT_BYTES).text);
}

static struct pm_kernel *add_kernel(struct pm_plan *plan, const struct pm_piece *piece)
{
    struct pm_kernel *kernel = &plan->kernels[plan->kernel_count++];
    kernel->piece = piece;
    kernel->team = piece->shared ? &plan->team : &plan->alone;
    kernel->lanes = 1;
    return kernel;
}

static void assign(struct pm_plan *plan, const struct pm_piece *piece, struct pm_kernel *kernel)
{
    plan->kernel_of[piece->number] = kernel;
    for (const struct pm_piece *inner = piece->body; inner; inner = inner->next)
        assign(plan, inner, kernel);
}

/* The kernel of the loop that follows a block, or else of the one before it. */
static struct pm_kernel *kernel_beside(const struct pm_plan *plan, const struct pm_piece *block)
{
    const struct pm_piece *loop = block;
    while (loop && !loop->is_loop)
        loop = loop->next;
    for (const struct pm_piece *before = block; !loop && before; before = before->previous)
        loop = before->is_loop ? before : nullptr;
    struct pm_kernel *kernel = loop ? plan->kernel_of[loop->number] : nullptr;
    return kernel && kernel->piece->shared == block->shared ? kernel : nullptr;
}

/* A loop that is no kernel goes by the first kernel in it. */
static bool compile_inside(struct pm_plan *plan, const struct pm_piece *around,
                           struct pm_error *error)
{
    for (const struct pm_piece *piece = around->body; piece; piece = piece->next) {
        size_t first = plan->kernel_count;
        if (pm_piece_is_kernel(&plan->outline, piece)) {
            assign(plan, piece, add_kernel(plan, piece));
            if (!pm_kernel_compile(&plan->outline, piece, &plan->kernels[first], &plan->work,
                                   error))
                return false;
        } else if (piece->is_loop) {
            if (!compile_inside(plan, piece, error))
                return false;
            plan->kernel_of[piece->number] = &plan->kernels[first];
        }
    }
    for (const struct pm_piece *piece = around->body; piece; piece = piece->next) {
        if (piece->is_loop)
            continue;
        struct pm_kernel *kernel = kernel_beside(plan, piece);
        plan->kernel_of[piece->number] = kernel = kernel ? kernel : add_kernel(plan, piece);
        if (!pm_kernel_compile(&plan->outline, piece, kernel, &plan->work, error))
            return false;
    }
    return true;
}

static bool compile(struct pm_plan *plan, struct pm_error *error)
{
    if (!pm_outline_weigh_guards(&plan->outline, error))
        return false;
    pm_outline_count(&plan->outline);
    plan->kernels = pm_arena_alloc(plan->arena, plan->outline.piece_count, sizeof *plan->kernels);
    plan->kernel_of = pm_arena_alloc(plan->arena, plan->outline.piece_count, sizeof(void *));
    if (!plan->kernels || !plan->kernel_of)
        return pm_fail_memory(error);
    if (!compile_inside(plan, plan->outline.root, error))
        return false;
    for (size_t i = 0; i < plan->kernel_count; i++)
        plan->kernels[i].demand.branch_misses +=
            plan->kernels[i].branches * pm_number(plan->workload, PM_NEST_MISPREDICTED);
    return true;
}

bool pm_plan_make_original(const struct pm_plan *plan, struct pm_plan *original,
                           struct pm_error *error)
{
    struct pm_workload workload = *plan->workload;
    workload.transform_count = 0;
    *original = (struct pm_plan){
        .workload = plan->workload, .arena = plan->arena, .team = plan->team, .alone = plan->alone
    };
    return pm_nest_build(&workload, plan->arena, &original->nest, error) &&
           pm_outline_make(&original->nest, plan->arena, &original->outline, error) &&
           compile(original, error);
}

bool pm_plan_make(const struct pm_machine *machine, struct pm_workload *workload,
                  struct pm_arena *arena, struct pm_plan *plan, struct pm_error *error)
{
    *plan = (struct pm_plan){ .workload = workload, .arena = arena };
    if (!pm_nest_as_run(workload, arena, &plan->nest, error) ||
        !check_memory(machine, &plan->nest, error) ||
        !pm_outline_make(&plan->nest, arena, &plan->outline, error) ||
        !form_teams(machine, workload, plan, error))
        return false;
    return compile(plan, error);
}

/* The probe's steps for the rates and latencies of one core. */
#include "native/probe/memory/curve.h"
#include "native/probe/peak.h"
#include "native/probe/run.h"

#include <math.h>
#include <string.h>

/* Pipes and latencies are whole numbers, unless the clock drops for wide vectors or the core's
 * scheduler cannot keep its pipes full. Then the fraction is what a program gets. */
static double snap(double figure)
{
    double whole = round(figure);
    return fabs(figure - whole) < 0.025 * whole ? whole : pm_probe_round(figure);
}

static void keep_fewest(double *fewest, double cycles)
{
    if (*fewest == 0 || cycles < *fewest)
        *fewest = cycles;
}

static bool time_loops(struct pm_probe *probe, struct pm_error *error)
{
    const struct pm_vector_loops *vector_loops = pm_vector_loops_of(probe->isa);
    struct pm_subject subjects[(int)PM_VECTOR_LOOPS + PM_SCALAR_LOOPS] = {};
    struct pm_subject *scalars = subjects + PM_VECTOR_LOOPS;
    for (int i = 0; i < PM_VECTOR_LOOPS; i++)
        subjects[i].loop = vector_loops->loops[i];
    for (int i = 0; i < PM_SCALAR_LOOPS; i++)
        scalars[i].loop = pm_scalar_loops[i].loop;
    if (!pm_probe_time(probe, subjects, PM_COUNT(subjects), 1, 100e-6, error))
        return false;
    for (int i = 0; i < PM_VECTOR_LOOPS; i++)
        keep_fewest(&probe->run->vector_cycles[i],
                    pm_probe_cycles(probe, &subjects[i]) / vector_loops->instructions);
    for (int i = 0; i < PM_SCALAR_LOOPS; i++)
        keep_fewest(&probe->run->scalar_cycles[i],
                    pm_probe_cycles(probe, &scalars[i]) / pm_scalar_loops[i].operations);
    return true;
}

static void fill_vector(struct pm_vector *vector, const struct pm_isa *isa, const double *cycles)
{
    vector->bits = isa->vector_bits;
    vector->registers = isa->registers;
    vector->broadcast_operand = strcmp(isa->name, "avx512") == 0;
    vector->fma_pipes = isa->fma ? snap(1 / cycles[PM_LOOP_FMAS]) : 0;
    vector->add_pipes = snap(1 / cycles[PM_LOOP_ADDS]);
    vector->multiply_pipes = snap(1 / cycles[PM_LOOP_MULTIPLIES]);
    vector->shuffle_pipes = snap(1 / cycles[PM_LOOP_SHUFFLES]);
    double mixed = snap(1 / fmin(cycles[PM_LOOP_ADDS_AND_MULTIPLIES], cycles[PM_LOOP_ALL_THREE]));
    double products = snap((isa->fma ? 1 : 2) / cycles[PM_LOOP_FMAS]);
    vector->pipes = fmax(fmax(mixed, products), fmax(vector->add_pipes, vector->multiply_pipes));
    double arithmetic = fmax(fmax(snap(1 / cycles[PM_LOOP_ADDS_AND_MULTIPLIES]), products),
                             fmax(vector->add_pipes, vector->multiply_pipes));
    if (arithmetic < 0.8 * vector->pipes) /* a whole pipe takes only shuffles */
        vector->arithmetic_pipes = arithmetic;
    vector->two_operand = !isa->fma && strcmp(isa->name, "portable") == 0;
    if (isa->fma) {
        double lost = cycles[PM_LOOP_DUPLICATED_FMAS] - cycles[PM_LOOP_FED_FMAS];
        vector->duplicate_cycles =
            lost > 0.05 * cycles[PM_LOOP_FED_FMAS] ? pm_probe_round(lost) : 0;
        vector->fma_cycles = snap(cycles[PM_LOOP_FMA_CHAIN]);
    } else if (cycles[PM_LOOP_MOVED_PRODUCTS] > 1.1 * cycles[PM_LOOP_FMAS]) {
        vector->issue_width = snap(10 / (3 * cycles[PM_LOOP_MOVED_PRODUCTS]));
    }
    vector->add_cycles = snap(cycles[PM_LOOP_ADD_CHAIN]);
    vector->multiply_cycles = snap(cycles[PM_LOOP_MULTIPLY_CHAIN]);
}

static void fill_core(struct pm_core *core, const struct pm_vector *vector, const double *cycles)
{
    core->integer_pipes = snap(1 / cycles[PM_LOOP_INTEGERS]);
    core->load_ports = snap(1 / cycles[PM_LOOP_LOADS]);
    core->store_ports = snap(1 / cycles[PM_LOOP_STORES]);
    double mixed = snap(1 / fmin(cycles[PM_LOOP_INTEGER_MIX], cycles[PM_LOOP_VECTOR_MIX]));
    core->issue_width = fmax(mixed, fmax(core->integer_pipes, vector->pipes));
    core->forward_cycles = snap(cycles[PM_LOOP_FORWARDS]);
    double half_missed = cycles[PM_LOOP_RANDOM_BRANCHES] - cycles[PM_LOOP_STEADY_BRANCHES];
    core->branch_miss_cycles = pm_probe_round(fmax(1, 2 * half_missed));
    core->call_cycles = pm_probe_round(cycles[PM_LOOP_CALLS]);
    core->math_cycles = pm_probe_round(cycles[PM_LOOP_MATH]);
}

bool pm_probe_core(struct pm_probe *probe, struct pm_error *error)
{
    if (!time_loops(probe, error))
        return false;
    struct pm_machine *machine = &probe->machine;
    fill_vector(&machine->vector, probe->isa, probe->run->vector_cycles);
    fill_core(&machine->core, &machine->vector, probe->run->scalar_cycles);
    probe->run->adds_per_cycle = machine->core.integer_pipes;
    pm_probe_settle_clock(probe);
    pm_probe_cite(probe, "clock", "measured: a chain of integer adds");
    pm_probe_cite(probe, "vector", "measured: independent and chained instructions, in registers");
    pm_probe_cite(probe, "core", "measured: loops of one kind of instruction, and of mixed kinds");
    return true;
}

/* Of a random pattern, half the branches are mispredicted until it is learnt. */
bool pm_probe_branch_memory(struct pm_probe *probe, struct pm_error *error)
{
    enum { LENGTHS = 19 };
    uint64_t counts[LENGTHS];
    struct pm_subject subjects[LENGTHS];
    struct pm_curve missed = { .count = LENGTHS };
    for (size_t i = 0; i < LENGTHS; i++) {
        counts[i] = i > 0 ? pm_curve_next_size(counts[i - 1]) : 256;
        subjects[i] = (struct pm_subject){ .loop = pm_repeat_branches, .state = &counts[i] };
    }
    if (!pm_probe_time(probe, subjects, LENGTHS, 1, 0, error))
        return false;
    double learnt = subjects[0].timing.cycles / (double)counts[0];
    double unlearnt = probe->run->scalar_cycles[PM_LOOP_RANDOM_BRANCHES];
    for (size_t i = 0; i < LENGTHS; i++) {
        missed.sizes[i] = (double)counts[i] / 2;
        missed.times[i] =
            (subjects[i].timing.cycles / (double)counts[i] - learnt) / fmax(unlearnt - learnt, 1);
    }
    probe->machine.core.branch_memory = pm_probe_round(pm_curve_half_way(&missed));
    pm_probe_cite(probe, "core.branch_memory", "measured: random patterns of branches, repeated");
    return true;
}

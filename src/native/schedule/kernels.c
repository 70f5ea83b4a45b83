#include "native/schedule/kernels.h"

#include "native/measure/clock.h"
#include "native/probe/vector_loops.h"
#include "schedule/parallel/trial.h"

#include <math.h>

#define REAL_BYTES 8
#include "native/isa/vector.h"

enum { AHEAD = 8 }; /* stretches */

typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES), may_alias));

static uint64_t factorize_scalar(const void *unused, uint64_t first, uint64_t end, uint64_t carried)
{
    (void)unused;
    for (uint32_t number = (uint32_t)first + 1; number <= end; number++)
        for (uint32_t rest = number, divisor = 2; divisor < number; divisor++)
            while (__builtin_expect(rest % divisor == 0, 0)) {
                carried += pm_factor_tag(number, divisor);
                rest /= divisor;
                if (rest == 1) {
                    divisor = number;
                    break;
                }
            }
    return carried;
}

static uint64_t factorize_vector(const void *unused, uint64_t first, uint64_t end, uint64_t carried)
{
    (void)unused;
    const uint64_t limit = PM_TRIAL_FLOAT_LIMIT - 1;
    if (first < limit)
        carried = PM_ISA_SYMBOL(pm_factorize_in_floats)(first, end < limit ? end : limit, carried);
    if (end > limit)
        carried =
            PM_ISA_SYMBOL(pm_factorize_in_doubles)(first > limit ? first : limit, end, carried);
    return carried;
}

/* The addend is in a register, as some cores add constants while they rename. */
INLINE uint64_t spin(uint64_t chain, uint64_t rounds, uint64_t one, bool wide)
{
    for (; rounds > 0; rounds--) {
        foreach (step, PM_ROUND_CYCLES) {
            chain += one;
            PM_OPAQUE(chain);
            if (wide)
                __asm__ volatile("nop\n\tnop");
        }
    }
    return chain;
}

/* Spreads the rounds evenly among the stretches, so that the two overlap. */
INLINE uint64_t spin_and_read(const struct pm_calibrated *job, struct pm_mark from,
                              struct pm_mark to, uint64_t chain, uint64_t one, bool wide)
{
    uint64_t rounds = to.rounds - from.rounds;
    uint64_t stretches = to.stretches - from.stretches;
    if (stretches == 0 || job->data_stretches == 0)
        return spin(chain, rounds, one, wide);
    uint64_t each = rounds / stretches, more = rounds % stretches;
    uint64_t at = from.stretches % job->data_stretches;
    words sum = {};
    for (uint64_t done = 0; done < stretches; done++) {
        const words *vectors = (const words *)(job->data + at * PM_STRETCH_BYTES);
        words any = {};
        foreach (index, PM_STRETCH_BYTES / VECTOR_BYTES)
            any |= vectors[index];
        sum += any;
        PM_OPAQUE_REAL(sum);
        /* The chain fills the core's window, so it would not see the next stretch in time. */
        if (each > 0 && at + AHEAD < job->data_stretches)
            foreach (line, PM_STRETCH_BYTES / 64)
                __builtin_prefetch(job->data + (at + AHEAD) * PM_STRETCH_BYTES + 64 * line);
        at = at + 1 < job->data_stretches ? at + 1 : 0;
        chain = spin(chain, each + (done < more), one, wide);
    }
    return chain + sum[0];
}

static uint64_t work(const void *calibrated, uint64_t first, uint64_t end, uint64_t carried)
{
    const struct pm_calibrated *job = calibrated;
    uint64_t one = 1;
    PM_OPAQUE(one);
    if (job->data_stretches == 0 && !job->wide)
        return spin(carried, job->marks[end].rounds - job->marks[first].rounds, one, false);
    const struct pm_mark *marks = job->marks;
    if (marks[first].rounds == marks[end].rounds)
        return spin_and_read(job, marks[first], marks[end], carried, one, false);
    for (; first < end; first++)
        carried = job->wide
                      ? spin_and_read(job, marks[first], marks[first + 1], carried, one, true)
                      : spin_and_read(job, marks[first], marks[first + 1], carried, one, false);
    return carried;
}

/* Some dividers end early on short quotients, so the operands are of ordinary sizes. */
#define DEFINE_DIVISION(name, type, hide, step)                                                    \
    static void name(void *unused, uint64_t calls)                                                 \
    {                                                                                              \
        (void)unused;                                                                              \
        type dividend = (type){} + 100493, divisor = (type){} + 317;                               \
        for (; calls > 0; calls--) {                                                               \
            foreach (at, PM_DIVISIONS_A_CALL) {                                                    \
                hide(dividend);                                                                    \
                hide(divisor);                                                                     \
                type result = (step);                                                              \
                hide(result);                                                                      \
            }                                                                                      \
        }                                                                                          \
    }

DEFINE_DIVISION(integer_rate, uint32_t, PM_OPAQUE, dividend % divisor)
DEFINE_DIVISION(integer_chain, uint32_t, PM_OPAQUE, divisor = dividend / divisor)
DEFINE_DIVISION(float_rate, float, PM_OPAQUE_REAL, dividend / divisor)
DEFINE_DIVISION(double_rate, double, PM_OPAQUE_REAL, dividend / divisor)
DEFINE_DIVISION(double_chain, double, PM_OPAQUE_REAL, divisor = dividend / divisor)
DEFINE_DIVISION(root_rate, double, PM_OPAQUE_REAL, sqrt(dividend))
DEFINE_DIVISION(float_vector_rate, floats, PM_OPAQUE_REAL, dividend / divisor)
DEFINE_DIVISION(double_vector_rate, vector, PM_OPAQUE_REAL, dividend / divisor)

const struct pm_loop_kernels PM_ISA_SYMBOL(pm_loop_kernels) = {
    .factorize_scalar = factorize_scalar,
    .factorize_vector = factorize_vector,
    .work = work,
    .divide = { integer_rate, integer_chain, float_rate, double_rate, double_chain, root_rate,
                float_vector_rate, double_vector_rate, PM_ISA_SYMBOL(pm_remainder_rate) },
};

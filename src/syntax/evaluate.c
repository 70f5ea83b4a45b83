#include "syntax/step.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { BLOCK = 64 };

/* fmod, which takes as long as a hundred additions, is seldom needed for an index. */
static inline double pm_formula_remainder(double a, double b)
{
    if (a >= 0 && a <= UINT32_MAX && b >= 1 && b <= UINT32_MAX && a == (uint32_t)a &&
        b == (uint32_t)b)
        return (uint32_t)a % (uint32_t)b;
    return fmod(a, b);
}

#define APPLY(code, spellings, count, result)                                                      \
    case PM_STEP_##code:                                                                           \
        for (int lane = 0; lane < width; lane++) {                                                 \
            double a = top[lane], b = top[((count) > 1 ? width : 0) + lane];                       \
            double c = top[((count) > 2 ? 2 * width : 0) + lane];                                  \
            (void)b, (void)c;                                                                      \
            top[lane] = (result);                                                                  \
        }                                                                                          \
        break;

/* Works on `width` values at once. It is inlined so that `width` is a constant in each caller. */
[[gnu::always_inline]] static inline void run(const struct pm_formula *formula, const double *slots,
                                              size_t varied, double first, int width, double *stack)
{
    for (size_t i = 0; i < formula->step_count; i++) {
        const struct pm_formula_step *step = &formula->steps[i];
        double *top = stack + step->at * (size_t)width;
        switch (step->code) {
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): operands were pushed
            PM_FORMULA_OPERATIONS(APPLY)
        case PM_STEP_NUMBER:
        case PM_STEP_SLOT:
            if (step->code == PM_STEP_SLOT && step->slot == varied) {
                for (int lane = 0; lane < width; lane++)
                    top[lane] = first + lane;
                break;
            }
            double value = step->code == PM_STEP_SLOT ? slots[step->slot] : step->number;
            for (int lane = 0; lane < width; lane++)
                top[lane] = value;
        }
    }
}

double pm_formula_value(const struct pm_formula *formula, const double *slots)
{
    double stack[PM_FORMULA_STACK];
    __asm__("" : "=m"(stack)); /* every operand is pushed first, which compilers cannot see */
    run(formula, slots, SIZE_MAX, 0, 1, stack);
    return stack[0];
}

void pm_formula_values(const struct pm_formula *formula, const double *slots, size_t varied,
                       double first, size_t count, double *values)
{
    double stack[PM_FORMULA_STACK * BLOCK];
    __asm__("" : "=m"(stack));
    for (size_t done = 0; done < count; done += BLOCK) {
        run(formula, slots, varied, first + (double)done, BLOCK, stack);
        memcpy(values + done, stack, (count - done < BLOCK ? count - done : BLOCK) * sizeof *stack);
    }
}

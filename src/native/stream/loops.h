/* The STREAM and Level 1 kernels, for the precision that the includer chose. */
#pragma once

#include "native/stream/search.h"

struct state {
    char *at[PM_MAX_OPERANDS];
    ptrdiff_t step[PM_MAX_OPERANDS];
    vector alpha, alpha_across;
    vector sums[PM_VECTOR_UNROLL]; /* of a complex dot: products, then crosswise products */
};

UNCHECKED INLINE vector scaled_sum(struct form form, const struct state *state, vector x, vector y)
{
    y += state->alpha * x;
    return form.is_complex ? y + state->alpha_across * swapped(x) : y;
}

UNCHECKED INLINE void add_products(struct form form, struct state *state, size_t turn, vector x,
                                   vector y)
{
    enum { HALF = PM_VECTOR_UNROLL / 2 };
    state->sums[form.is_complex ? turn % HALF : turn] += x * y;
    if (form.is_complex)
        state->sums[HALF + turn % HALF] += x * swapped(y);
}

UNCHECKED INLINE void add_square(struct state *state, size_t turn, vector x)
{
    state->sums[turn] += x * x;
}

UNCHECKED INLINE void step(struct form form, struct state *state, size_t turn)
{
    char *a = state->at[0], *b = state->at[1], *c = state->at[2], *d = state->at[3];
    // clang-format off
    switch (form.id) {
    case PM_STREAM_LOAD: state->sums[turn] += get(form, a); break;
    case PM_STREAM_COPY: put(form, a, get(form, b)); break;
    case PM_STREAM_SCALE: put(form, a, state->alpha * get(form, b)); break;
    case PM_STREAM_ADD: put(form, a, get(form, b) + get(form, c)); break;
    case PM_STREAM_TRIAD: put(form, a, get(form, b) + state->alpha * get(form, c)); break;
    case PM_STREAM_TRIAD4: put(form, a, get(form, b) + get(form, c) * get(form, d)); break;
    case PM_DOT: add_products(form, state, turn, get(form, a), get(form, b)); break;
    case PM_AXPY: put(form, b, scaled_sum(form, state, get(form, a), get(form, b))); break;
    case PM_NRM2: add_square(state, turn, get(form, a)); break;
    case PM_COPY: put(form, b, get(form, a)); break;
    case PM_SCAL: put(form, a, scaled_sum(form, state, get(form, a), -(vector){})); break;
    default: {
        vector x = get(form, a), y = get(form, b);
        put(form, a, y);
        put(form, b, x);
    }
    }
    // clang-format on
    foreach (i, PM_MAX_OPERANDS)
        state->at[i] += form.mode == PM_STEPPED ? state->step[i] : VECTOR_BYTES;
}

UNCHECKED INLINE void report_sum(struct form form, const vector sums[], struct pm_stream_call *call)
{
    vector first = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    vector second = (sums[4] + sums[5]) + (sums[6] + sums[7]);
    if (form.id == PM_DOT && form.is_complex) {
        first = sum_of_pairs(first), second = sum_of_pairs(second);
        call->result[0] = first[0] - first[1];
        call->result[1] = second[0] + second[1];
    } else {
        first = sum_of_pairs(first + second);
        call->result[0] = first[0] + first[1];
    }
}

UNCHECKED INLINE void run(struct form form, struct pm_stream_call *call)
{
    struct state state = { .alpha = (real)call->alpha[0] - (vector){},
                           .alpha_across = alternating((real)call->alpha[1]) };
    foreach (i, PM_MAX_OPERANDS) {
        state.at[i] = call->first[i];
        state.step[i] = call->step_bytes[i];
    }
    size_t reals = form.is_complex ? 2 * call->n : call->n;
    size_t steps = form.mode == PM_STEPPED ? call->n : reals / LANES;
    for (size_t pass = steps / PM_VECTOR_UNROLL; pass > 0; pass--) {
        foreach (turn, PM_VECTOR_UNROLL)
            step(form, &state, turn);
        __asm__ volatile("" : : : "memory"); /* or a copy would become a call of memmove */
    }
    foreach (turn, PM_VECTOR_UNROLL - 1) {
        if (turn >= steps % PM_VECTOR_UNROLL)
            break;
        step(form, &state, turn);
    }
    form.lanes = reals % LANES;
    if (form.mode != PM_STEPPED && form.lanes > 0)
        step(form, &state, PM_VECTOR_UNROLL - 1);
    if (form.mode == PM_STREAMING_STORES)
        finish_bypassing();
    if (form.id == PM_STREAM_LOAD || form.id == PM_DOT || form.id == PM_NRM2)
        report_sum(form, state.sums, call);
}

#define KERNEL(id, is_complex, mode)                                                               \
    UNCHECKED static void kernel_##id##_##is_complex##_##mode(struct pm_stream_call *call)         \
    {                                                                                              \
        struct form form = { id, is_complex, mode, LANES };                                        \
        if ((id) == PM_IAMAX)                                                                      \
            search(form, call);                                                                    \
        else                                                                                       \
            run(form, call);                                                                       \
    }
#define ENTRY(id, is_complex, mode) [id][is_complex][mode] = kernel_##id##_##is_complex##_##mode,

#if CAN_BYPASS
#define STREAM(X, id) X(id, 0, PM_CONTIGUOUS) X(id, 0, PM_STREAMING_STORES)
#else
#define STREAM(X, id) X(id, 0, PM_CONTIGUOUS)
#endif
#define LEVEL1(X, id)                                                                              \
    X(id, 0, PM_CONTIGUOUS) X(id, 0, PM_STEPPED) X(id, 1, PM_CONTIGUOUS) X(id, 1, PM_STEPPED)
// clang-format off
#define ALL_KERNELS(X)                                                                             \
    X(PM_STREAM_LOAD, 0, PM_CONTIGUOUS) STREAM(X, PM_STREAM_COPY) STREAM(X, PM_STREAM_SCALE)       \
    STREAM(X, PM_STREAM_ADD) STREAM(X, PM_STREAM_TRIAD) STREAM(X, PM_STREAM_TRIAD4)                \
    LEVEL1(X, PM_DOT) LEVEL1(X, PM_AXPY) LEVEL1(X, PM_NRM2) LEVEL1(X, PM_COPY)                     \
    LEVEL1(X, PM_SWAP) LEVEL1(X, PM_IAMAX) LEVEL1(X, PM_SCAL)
// clang-format on

ALL_KERNELS(KERNEL)

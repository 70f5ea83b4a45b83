/* The index of the largest magnitude. */
#pragma once

#include "native/stream/element.h"

UNCHECKED INLINE vector magnitudes(struct form form, const char *from)
{
    vector parts = absolute(get(form, from));
    return form.is_complex ? parts + swapped(parts) : parts;
}

UNCHECKED INLINE real magnitude_at(struct form form, const struct pm_stream_call *call,
                                   size_t index)
{
    form.mode = PM_STEPPED;
    return magnitudes(form, call->first[0] + (ptrdiff_t)index * call->step_bytes[0])[0];
}

/* The largest magnitude of each lane in one pass, or in the `left` reals of a last one. */
UNCHECKED INLINE vector largest_in_pass(struct form form, const char *at, ptrdiff_t step_bytes,
                                        size_t left)
{
    size_t each = form.mode != PM_STEPPED ? LANES : 1 + (size_t)form.is_complex;
    vector tops[2] = { {}, {} };
    foreach (turn, PM_VECTOR_UNROLL) {
        if (left <= turn * each)
            break;
        form.lanes = left - turn * each < LANES ? left - turn * each : LANES;
        vector next = magnitudes(form, at + (ptrdiff_t)turn * step_bytes);
        tops[turn % 2] = turn < 2 ? next : larger(tops[turn % 2], next);
    }
    return larger(tops[0], tops[1]);
}

/* Each lane remembers the first pass in which it met its largest magnitude. The passes of the
 * lanes that hold the largest of all are then searched element by element. */
UNCHECKED INLINE void search(struct form form, struct pm_stream_call *call)
{
    size_t parts = 1 + (size_t)form.is_complex, each = form.mode == PM_STEPPED ? 1 : LANES / parts;
    size_t in_pass = each * PM_VECTOR_UNROLL;
    ptrdiff_t step_bytes = form.mode == PM_STEPPED ? call->step_bytes[0] : VECTOR_BYTES;
    vector best = {};
    mask where = {}, now = {};
    const char *at = call->first[0];
    for (size_t pass = call->n / in_pass; pass > 0; pass--, now += 1) {
        vector most = largest_in_pass(form, at, step_bytes, in_pass * parts);
        where = choose(most > best, now, where);
        best = larger(best, most);
        at += PM_VECTOR_UNROLL * step_bytes;
    }
    vector most = largest_in_pass(form, at, step_bytes, call->n % in_pass * parts);
    where = choose(most > best, now, where);
    best = larger(best, most);

    real top = largest(best)[0];
    size_t index = call->n;
    for (size_t lane = 0; lane < each; lane++)
        if (best[lane * parts] == top)
            for (size_t i = (size_t)where[lane * parts] * in_pass + lane; i < index; i += each)
                if (magnitude_at(form, call, i) == top)
                    index = i;
    call->result[0] = call->n > 0 ? top : -1;
    call->index = index;
}

#include "native/library/call.h"

#include <complex.h>
#include <stdio.h>

typedef intptr_t word;
#define SIX word, word, word, word, word, word
#define SHORT_CALL(type, call, turn)                                                               \
    ((type (*)(SIX, double))(call)->function)(SIX_OF((turn)->words), (turn)->scalars[0].doubles[0])
#define SIX_OF(words) (words)[0], (words)[1], (words)[2], (words)[3], (words)[4], (words)[5]

static bool is_complex_dot(const struct pm_workload *workload)
{
    return pm_blas_routine(workload)->id == PM_DOT &&
           pm_precision_is_complex(pm_blas_precision(workload));
}

static bool find_form(struct pm_call *call, const struct pm_library *library,
                      const struct pm_workload *workload, bool cblas)
{
#if !defined(__x86_64__) && !defined(__aarch64__)
    if (cblas)
        return false;
#endif
    const char *after = is_complex_dot(workload) ? "_sub" : "";
    (void)snprintf(call->symbol.text, sizeof call->symbol.text, "%s%.16s%s", cblas ? "cblas_" : "",
                   pm_signature_name(workload).text, cblas ? after : "_");
    call->cblas = cblas;
    call->function = cblas || pm_signature_has_fortran(workload)
                         ? pm_library_find(library, &call->symbol)
                         : nullptr;
    return call->function != nullptr;
}

bool pm_call_find(struct pm_call *call, const struct pm_library *library,
                  const struct pm_workload *workload, struct pm_error *error)
{
    /* Fortran compilers disagree on how a function returns a complex number. */
    bool cblas_first = is_complex_dot(workload);
    if (find_form(call, library, workload, cblas_first) ||
        find_form(call, library, workload, !cblas_first))
        return pm_signature_of(workload, call->cblas, &call->signature, error);
    struct pm_label name = pm_signature_name(workload);
    if (!pm_signature_has_fortran(workload))
        return pm_fail(error, PM_NOWHERE,
                       "%s has no cblas_%s, which layout=row needs; use layout=column",
                       library->path, name.text);
    return pm_fail(error, PM_NOWHERE,
                   "%s has neither %s_ nor cblas_%s; give a library that exports one",
                   library->path, name.text, name.text);
}

static union pm_scalar scalar_of(double number, enum pm_precision precision)
{
    union pm_scalar scalar = { .doubles = {} };
    if (pm_precision_real_bytes(precision) == sizeof(float))
        scalar.floats[0] = (float)number; /* where a register holds a float */
    else
        scalar.doubles[0] = number;
    return scalar;
}

static void bind_turn(struct pm_call *call, unsigned index)
{
    const struct pm_blas_data *data = call->data;
    enum pm_precision precision = pm_blas_precision(data->workload);
    struct pm_call_turn *turn = &call->turns[index];
    *turn = (struct pm_call_turn){ .scalars = { scalar_of(data->alphas[index], precision),
                                                scalar_of(data->betas[index], precision) } };
    unsigned count = 0, options = 0;
    for (unsigned i = 0; i < call->signature.count; i++) {
        const struct pm_argument *argument = &call->signature.arguments[i];
        options += argument->kind == PM_ARGUMENT_OPTION;
        if (argument->kind == PM_ARGUMENT_ARRAY)
            turn->words[count++] = (word)data->arrays[argument->value].data;
        else if (argument->kind == PM_ARGUMENT_OPTION || argument->kind == PM_ARGUMENT_INTEGER)
            turn->words[count++] = call->cblas ? (word)argument->value : (word)&argument->value;
        else if (!call->cblas || pm_precision_is_complex(precision))
            turn->words[count++] = (word)&turn->scalars[argument->kind == PM_ARGUMENT_BETA];
    }
    if (call->cblas && is_complex_dot(data->workload))
        turn->words[count++] = (word)&call->result;
    for (; !call->cblas && options > 0; options--)
        turn->words[count++] = 1; /* Fortran's hidden length of a text */
    call->word_count = count;
}

void pm_call_bind(struct pm_call *call, const struct pm_blas_data *data)
{
    call->data = data;
    call->turn = 0;
    call->result = scalar_of(0, PM_DOUBLE);
    bind_turn(call, 0);
    bind_turn(call, 1);
}

void pm_call_repeat(struct pm_call *call, uint64_t calls)
{
    typedef void long_form(SIX, SIX, word, word, word, word, double, double);
    for (uint64_t i = call->turn; i < call->turn + calls; i++) {
        const struct pm_call_turn *turn = &call->turns[i % 2];
        const word *words = turn->words;
        if (call->word_count <= 6)
            SHORT_CALL(void, call, turn);
        else
            ((long_form *)call->function)(SIX_OF(words), SIX_OF(words + 6), words[12], words[13],
                                          words[14], words[15], turn->scalars[0].doubles[0],
                                          turn->scalars[1].doubles[0]);
    }
    call->turn = (unsigned)((call->turn + calls) % 2);
}

static struct pm_element from_complex(double complex number)
{
    return (struct pm_element){ creal(number), cimag(number) };
}

struct pm_element pm_call_once(struct pm_call *call)
{
    const struct pm_workload *workload = call->data->workload;
    const struct pm_call_turn *turn = &call->turns[0];
    enum pm_routine_id id = pm_blas_routine(workload)->id;
    bool single = pm_precision_real_bytes(pm_blas_precision(workload)) == sizeof(float);
    if (id == PM_IAMAX)
        return (struct pm_element){ (double)SHORT_CALL(int32_t, call, turn) + call->cblas, 0 };
    if (is_complex_dot(workload) && !call->cblas)
        return from_complex(single ? SHORT_CALL(float complex, call, turn)
                                   : SHORT_CALL(double complex, call, turn));
    if (id == PM_NRM2 || (id == PM_DOT && !is_complex_dot(workload)))
        return from_complex(single ? SHORT_CALL(float, call, turn)
                                   : SHORT_CALL(double, call, turn));
    pm_call_repeat(call, 1);
    struct pm_array result = { .data = (char *)&call->result,
                               .precision = pm_blas_precision(workload) };
    return pm_array_current(&result, 0);
}

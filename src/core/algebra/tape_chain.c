#include "core/algebra/tape_chain.h"

#include <stdlib.h>

/* The same operation with a and b exchanged, and with c moved to the front. A code that has no such
 * form is left out. */
typedef struct {
    bool exists;
    Code code;
} Form;

static const Form B_FIRST[CODE_APPLY + 1] = {
    [CODE_MUL] = {true, CODE_MUL},         [CODE_MUL_ADD] = {true, CODE_MUL_ADD},
    [CODE_MUL_SUB] = {true, CODE_MUL_SUB}, [CODE_MUL_SUB_FROM] = {true, CODE_MUL_SUB_FROM},
    [CODE_MUL_MUL] = {true, CODE_MUL_MUL}, [CODE_ADD] = {true, CODE_ADD},
    [CODE_SUB] = {true, CODE_SUB_FROM}};

static const Form C_FIRST[CODE_APPLY + 1] = {[CODE_MUL_ADD] = {true, CODE_ADD_PRODUCT},
                                             [CODE_MUL_SUB] = {true, CODE_FROM_PRODUCT},
                                             [CODE_MUL_SUB_FROM] = {true, CODE_SUB_PRODUCT},
                                             [CODE_MUL_MUL] = {true, CODE_MUL_PRODUCT}};

static bool reads_b(Code code)
{
    return code != CODE_SINCOS && (code < CODE_NEG || code > CODE_SQRT);
}

static bool reads_c(Code code)
{
    return code >= CODE_MUL_ADD && code <= CODE_MUL_PRODUCT;
}

static void take_as_a(Instruction *step, uint32_t slot)
{
    Instruction old = *step;
    if (old.a != slot && old.b == slot && B_FIRST[old.code].exists) {
        step->code = (uint8_t)B_FIRST[old.code].code;
        step->a = old.b;
        step->b = old.a;
    } else if (old.a != slot && old.c == slot && C_FIRST[old.code].exists) {
        step->code = (uint8_t)C_FIRST[old.code].code;
        step->a = old.c;
        step->b = old.a;
        step->c = old.b;
    }
    step->loads = step->a != slot;
}

/* Going backwards: an instruction meets the need for its results, and needs its operands. */
static void pass_back(const Instruction *step, bool *is_needed)
{
    is_needed[step->out] = false;
    if (step->code == CODE_SINCOS)
        is_needed[step->c] = false;
    is_needed[step->a] |= step->loads;
    is_needed[step->b] |= reads_b(step->code);
    is_needed[step->c] |= reads_c(step->code);
}

bool tape_chain(Tape *tape)
{
    bool *is_needed = calloc(tape->slot_count + 1, sizeof *is_needed);
    if (!is_needed)
        return false;
    for (size_t i = 0; i < tape->output_count; i++)
        is_needed[tape->first_output + i] = true;
    for (size_t i = tape->code.count; i-- > 0;) {
        Instruction *step = &tape->code.items[i];
        if (i > 0 && !code_is_call(step->code) && !code_is_call(step[-1].code))
            take_as_a(step, step[-1].out);
        step->stores = is_needed[step->out];
        pass_back(step, is_needed);
    }
    free(is_needed);
    return true;
}

Tape tape_slice(const Tape *tape, bool *is_needed, Instruction *room)
{
    size_t first = tape->code.count;
    for (size_t i = tape->code.count; i-- > 0;) {
        Instruction step = tape->code.items[i];
        if (!is_needed[step.out] && !(step.code == CODE_SINCOS && is_needed[step.c]))
            continue;
        step.loads = step.stores = true;
        pass_back(&step, is_needed);
        room[--first] = step;
    }
    Tape slice = *tape;
    slice.code.items = room + first;
    slice.code.count = tape->code.count - first;
    return slice;
}

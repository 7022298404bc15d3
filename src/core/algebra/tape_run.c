/* Running a tape on one state. */
#include "core/algebra/tape.h"

#include <float.h>

#include "core/base/trig_kernel.h"
#include "core/linalg/cholesky.h"

bool tape_output_is_zero(const Tape *tape, size_t output)
{
    for (size_t i = 0; i < tape->constants.count; i++) {
        Node node = tape->prologue.items[tape->constants.items[i].node];
        if (tape->constants.items[i].slot == tape->first_output + output)
            return node.op == OP_NUMBER && node.number == 0;
    }
    return false;
}

double *tape_new_slots(const Tape *tape)
{
    return array_new(tape->slot_count + tape->prologue.count, sizeof(double));
}

void tape_prepare(const Tape *tape, const double *settings, double *slots)
{
    Variables variables = {.of[VARIABLE_SETTING] = settings};
    double *values = slots + tape->slot_count;
    for (size_t i = 0; i < tape->prologue.count; i++)
        values[i] = node_evaluate(tape->prologue.items[i], &variables, values);
    for (size_t i = 0; i < tape->constants.count; i++)
        slots[tape->constants.items[i].slot] = values[tape->constants.items[i].node];
}

void tape_prepare_lane(const Tape *tape, const double *prepared, double *slots, size_t lanes,
                       size_t lane)
{
    for (size_t i = 0; i < tape->constants.count; i++) {
        size_t slot = tape->constants.items[i].slot;
        slots[slot * lanes + lane] = prepared[slot];
    }
}

const double *tape_run(const Tape *tape, double *slots)
{
    double a = 0;
    const Instruction *code = tape->code.items;
    for (size_t i = 0, count = tape->code.count; i < count; i++) {
        const Instruction *step = &code[i];
        double b = slots[step->b];
        if (step->loads)
            a = slots[step->a];
        switch ((Code)step->code) {
        case CODE_MUL: a = a * b; break;
        case CODE_MUL_ADD: a = a * b + slots[step->c]; break;
        case CODE_MUL_SUB: a = a * b - slots[step->c]; break;
        case CODE_MUL_SUB_FROM: a = slots[step->c] - a * b; break;
        case CODE_MUL_MUL: a = a * b * slots[step->c]; break;
        case CODE_ADD_PRODUCT: a = a + b * slots[step->c]; break;
        case CODE_SUB_PRODUCT: a = a - b * slots[step->c]; break;
        case CODE_FROM_PRODUCT: a = b * slots[step->c] - a; break;
        case CODE_MUL_PRODUCT: a = a * (b * slots[step->c]); break;
        case CODE_ADD: a = a + b; break;
        case CODE_SUB: a = a - b; break;
        case CODE_SUB_FROM: a = b - a; break;
        case CODE_PIVOT: a = cholesky_pivot_is_sound(a, b) ? 1 / a : NAN; break;
        case CODE_DIV: a = a / b; break;
        case CODE_NEG: a = -a; break;
        case CODE_COPY: break;
        case CODE_ABS: a = fabs(a); break;
        case CODE_SQRT: a = sqrt(a); break;
        case CODE_WHERE: a = a > 0 ? b : a <= 0 ? 0 : a; break;
        case CODE_HELD: a = isunordered(a, b) ? op_apply(OP_SIGN, b, 0) : a; break;
        case CODE_SINCOS: {
            WideSineCosine both = wide_sincos(wide_all(a));
            a = both.sine[0];
            slots[step->c] = both.cosine[0];
            break;
        }
        case CODE_APPLY: a = op_apply(step->op, a, b); break;
        }
        slots[step->out] = a;
    }
    return slots + tape->first_output;
}

const double *tape_run_perturbed(const Tape *tape, double *slots, uint64_t seed)
{
    for (size_t i = 0; i < tape->code.count; i++) {
        Instruction step = tape->code.items[i];
        step.loads = step.stores = true;
        tape_run(&(Tape){.code = {&step, 1, 1}}, slots);
        seed = (seed + 1) * 0x9e3779b97f4a7c15U;
        slots[step.out] *= seed >> 63 ? 1 + DBL_EPSILON : 1 - DBL_EPSILON;
        if (step.code == CODE_SINCOS)
            slots[step.c] *= seed >> 62 & 1 ? 1 + DBL_EPSILON : 1 - DBL_EPSILON;
    }
    return slots + tape->first_output;
}

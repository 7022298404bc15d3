/* Expressions compiled to a flat list of instructions on numbered slots:
 *
 *     inputs | outputs | constants | temporaries
 *
 * Whatever depends only on settings is a constant, which tape_prepare works out once. A tape is
 * immutable; each user has slots of its own. */
#pragma once

#include "core/algebra/graph.h"
#include "core/base/isa.h"

/* Each form of a sum comes with every operand as `a`, so that any of them can be the last result.
 */
typedef enum {
    CODE_MUL,          /* a b */
    CODE_MUL_ADD,      /* a b + c */
    CODE_MUL_SUB,      /* a b - c */
    CODE_MUL_SUB_FROM, /* c - a b */
    CODE_MUL_MUL,      /* (a b) c */
    CODE_ADD_PRODUCT,  /* a + b c */
    CODE_SUB_PRODUCT,  /* a - b c */
    CODE_FROM_PRODUCT, /* b c - a */
    CODE_MUL_PRODUCT,  /* a (b c) */
    CODE_ADD,          /* a + b */
    CODE_SUB,          /* a - b */
    CODE_SUB_FROM,     /* b - a */
    CODE_PIVOT,
    CODE_DIV,
    CODE_NEG,
    CODE_COPY,
    CODE_ABS,
    CODE_SQRT,
    CODE_WHERE,
    CODE_HELD,
    CODE_SINCOS, /* the sine of a; its cosine goes to slot c */
    CODE_APPLY   /* any other Op, on a and b */
} Code;

/* These need the registers for themselves, so they work from slot to slot. */
static inline bool code_is_call(Code code)
{
    return code >= CODE_SINCOS;
}

/* An evaluator may keep the last result in registers, and so skip a load and a store. */
typedef struct {
    uint8_t code; /* a Code */
    uint8_t op;   /* an Op, for CODE_APPLY */
    bool loads;   /* `a` is not the last result */
    bool stores;  /* the result is needed as more than the next `a` */
    uint32_t out, a, b, c;
} Instruction;

/* Variable (kind, i) comes in slot first[kind] + i. Settings are not inputs. */
typedef struct {
    size_t first[VARIABLE_KIND_COUNT];
    size_t count;
} TapeInputs;

typedef struct {
    uint32_t slot, node;
} TapeConstant;

typedef struct {
    LIST(Instruction) code;
    size_t first_output, output_count, slot_count;
    LIST(Node) prologue; /* operands are indices into itself */
    LIST(TapeConstant) constants;
    size_t cost; /* of one run, roughly, in nanoseconds */
} Tape;

/* False if memory ran out. Destroy the tape either way. */
bool tape_compile(Tape *tape, const Graph *graph, TapeInputs inputs, const Expr *outputs,
                  size_t output_count);
void tape_destroy(Tape *tape);

/* Whether an output is 0 whatever the inputs and the settings. */
bool tape_output_is_zero(const Tape *tape, size_t output);

/* The part of a tape that some of its outputs depend on. `is_needed` marks them by slot, and is
 * used up. The slice runs on the tape's slots and owns nothing: its code is in `room`, which is as
 * long as the tape's. */
Tape tape_slice(const Tape *tape, bool *is_needed, Instruction *room);

/* Slots for one state, with room for tape_prepare to work in. Release with free. */
double *tape_new_slots(const Tape *tape);

void tape_prepare(const Tape *tape, const double *settings, double *slots);

/* Returns the outputs. */
const double *tape_run(const Tape *tape, double *slots);

/* The same, but each result is off by a rounding error, up or down as the seed has it. */
const double *tape_run_perturbed(const Tape *tape, double *slots, uint64_t seed);

/* Runs it, and returns the exact derivatives of the outputs along a direction. `slopes` is laid out
 * as the slots are, with the direction in the inputs and 0 in the constants. */
const double *tape_run_tangent(const Tape *tape, double *slots, double *slopes);

/* Many states at once, to the same bits. Slot s of lane k is at [s * lanes + k], in an array from
 * array_new. */
enum { TAPE_FEW_LANES = 8, TAPE_MANY_LANES = 32 };
WIDE_DECLARE(void, tape_run_few, (const Tape *tape, double *slots));
WIDE_DECLARE(void, tape_run_many, (const Tape *tape, double *slots));

/* Gives one lane the constants of prepared slots. */
void tape_prepare_lane(const Tape *tape, const double *prepared, double *slots, size_t lanes,
                       size_t lane);

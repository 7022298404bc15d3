/* Compiling: choose the instructions, then give their values slots. */
#include "core/algebra/tape.h"

#include <stdlib.h>

#include "core/algebra/tape_chain.h"

#define NO_SLOT UINT32_MAX

typedef struct {
    uint32_t slot;
    uint32_t readers;  /* operands and outputs that have yet to take its value */
    uint32_t position; /* in the prologue, if it is constant */
    Expr sine, cosine; /* of this node, where the tape needs them; else EXPR_ZERO */
    bool fused;        /* a product that its only reader works out */
    bool temporary;    /* its slot is free after the last reader */
    bool done;
} Value;

typedef struct {
    Tape *tape;
    const Node *nodes;
    Value *values; /* by node */
    ExprList order;
    LIST(uint32_t) free_slots;
    bool failed;
} Compiler;

static bool moves(const Compiler *compiler, Expr expr)
{
    return (compiler->nodes[expr].uses & USES_MOTION) != 0;
}

static uint32_t new_slot(Compiler *compiler)
{
    return (uint32_t)compiler->tape->slot_count++;
}

static void add_constant(Compiler *compiler, uint32_t slot, Expr expr)
{
    TapeConstant constant = {slot, compiler->values[expr].position};
    compiler->failed |= !LIST_ADD(compiler->tape->constants, constant);
}

static void add_to_prologue(Compiler *compiler, Expr expr)
{
    Node node = compiler->nodes[expr];
    if (op_arity(node.op) > 0)
        node.a = compiler->values[node.a].position;
    if (op_arity(node.op) > 1)
        node.b = compiler->values[node.b].position;
    compiler->values[expr].position = (uint32_t)compiler->tape->prologue.count;
    compiler->failed |= !LIST_ADD(compiler->tape->prologue, node);
}

static void count_reader(Compiler *compiler, Expr operand)
{
    Value *value = &compiler->values[operand];
    value->readers++;
    if (!moves(compiler, operand) && value->slot == NO_SLOT) {
        value->slot = new_slot(compiler);
        add_constant(compiler, value->slot, operand);
    }
}

/* Places the inputs and constants, counts readers, and pairs sines with cosines. */
static void place_inputs(Compiler *compiler, TapeInputs inputs)
{
    for (size_t i = 0; i < compiler->order.count; i++) {
        Expr expr = compiler->order.items[i];
        Node node = compiler->nodes[expr];
        compiler->values[expr] = (Value){.slot = NO_SLOT};
        if (!moves(compiler, expr)) {
            add_to_prologue(compiler, expr);
        } else if (node.op == OP_VARIABLE) {
            compiler->values[expr].slot = (uint32_t)(inputs.first[node.kind] + node.index);
        } else if (node.op == OP_SIN || node.op == OP_COS) {
            Value *angle = &compiler->values[node.a];
            if (!angle->sine && !angle->cosine)
                count_reader(compiler, node.a);
            *(node.op == OP_SIN ? &angle->sine : &angle->cosine) = expr;
        } else {
            count_reader(compiler, node.a);
            if (op_arity(node.op) > 1)
                count_reader(compiler, node.b);
        }
    }
}

static bool can_fuse(const Compiler *compiler, Expr expr)
{
    Node node = compiler->nodes[expr];
    return node.op == OP_MUL && moves(compiler, expr) && compiler->values[expr].readers == 1 &&
           compiler->values[expr].slot == NO_SLOT;
}

/* From the outputs back, so that a sum has first pick of a product. */
static void fuse_products(Compiler *compiler)
{
    for (size_t i = compiler->order.count; i-- > 0;) {
        Expr expr = compiler->order.items[i];
        Node node = compiler->nodes[expr];
        bool takes_product = node.op == OP_ADD || node.op == OP_SUB || node.op == OP_MUL;
        if (!takes_product || !moves(compiler, expr) || compiler->values[expr].fused)
            continue;
        if (can_fuse(compiler, node.b))
            compiler->values[node.b].fused = true;
        else if (can_fuse(compiler, node.a))
            compiler->values[node.a].fused = true;
    }
}

static void release(Compiler *compiler, uint32_t slot)
{
    compiler->failed |= !LIST_ADD(compiler->free_slots, slot);
}

static uint32_t take_operand(Compiler *compiler, Expr expr)
{
    Value *value = &compiler->values[expr];
    if (--value->readers == 0 && value->temporary)
        release(compiler, value->slot);
    return value->slot;
}

static uint32_t take_free_slot(Compiler *compiler)
{
    return compiler->free_slots.count > 0 ? compiler->free_slots.items[--compiler->free_slots.count]
                                          : new_slot(compiler);
}

static uint32_t place_result(Compiler *compiler, Expr expr)
{
    Value *value = &compiler->values[expr];
    value->done = true;
    if (value->slot == NO_SLOT) {
        value->slot = take_free_slot(compiler);
        value->temporary = true;
    }
    return value->slot;
}

static void emit(Compiler *compiler, Instruction instruction)
{
    instruction.loads = instruction.stores = true;
    compiler->tape->cost += code_is_call(instruction.code)   ? 15
                            : instruction.code >= CODE_PIVOT ? 4
                                                             : 2;
    compiler->failed |= !LIST_ADD(compiler->tape->code, instruction);
}

static void emit_sincos(Compiler *compiler, Expr angle)
{
    Value pair = compiler->values[angle];
    Instruction instruction = {.code = CODE_SINCOS, .a = take_operand(compiler, angle)};
    instruction.out = pair.sine ? place_result(compiler, pair.sine) : take_free_slot(compiler);
    instruction.c = pair.cosine ? place_result(compiler, pair.cosine) : take_free_slot(compiler);
    if (!pair.sine || !pair.cosine)
        release(compiler, pair.sine ? instruction.c : instruction.out);
    emit(compiler, instruction);
}

static Code plain_code(Op op)
{
    switch (op) {
    case OP_MUL: return CODE_MUL;
    case OP_ADD: return CODE_ADD;
    case OP_SUB: return CODE_SUB;
    case OP_PIVOT: return CODE_PIVOT;
    case OP_DIV: return CODE_DIV;
    case OP_NEG: return CODE_NEG;
    case OP_ABS: return CODE_ABS;
    case OP_SQRT: return CODE_SQRT;
    case OP_WHERE: return CODE_WHERE;
    case OP_HELD: return CODE_HELD;
    default: return CODE_APPLY;
    }
}

static void emit_operation(Compiler *compiler, Expr expr)
{
    Node node = compiler->nodes[expr];
    bool binary = op_arity(node.op) > 1;
    bool product_first = compiler->values[node.a].fused;
    Instruction instruction = {.code = (uint8_t)plain_code(node.op), .op = node.op};
    if (product_first || (binary && compiler->values[node.b].fused)) {
        instruction.code = node.op == OP_MUL   ? CODE_MUL_MUL
                           : node.op == OP_ADD ? CODE_MUL_ADD
                           : product_first     ? CODE_MUL_SUB
                                               : CODE_MUL_SUB_FROM;
        instruction.c = take_operand(compiler, product_first ? node.b : node.a);
        node = compiler->nodes[product_first ? node.a : node.b];
    }
    instruction.a = take_operand(compiler, node.a);
    instruction.b = binary ? take_operand(compiler, node.b) : instruction.a;
    instruction.out = place_result(compiler, expr);
    emit(compiler, instruction);
}

static void emit_all(Compiler *compiler, const Expr *outputs)
{
    Tape *tape = compiler->tape;
    for (size_t i = 0; i < tape->output_count; i++) {
        uint32_t slot = (uint32_t)(tape->first_output + i);
        if (!moves(compiler, outputs[i]))
            add_constant(compiler, slot, outputs[i]);
        else if (compiler->values[outputs[i]].slot == NO_SLOT)
            compiler->values[outputs[i]].slot = slot;
    }
    fuse_products(compiler);

    for (size_t i = 0; i < compiler->order.count; i++) {
        Expr expr = compiler->order.items[i];
        Node node = compiler->nodes[expr];
        Value value = compiler->values[expr];
        if (!moves(compiler, expr) || node.op == OP_VARIABLE || value.fused || value.done)
            continue;
        if (node.op == OP_SIN || node.op == OP_COS)
            emit_sincos(compiler, node.a);
        else
            emit_operation(compiler, expr);
    }

    /* An output that is an input, or the same as another. */
    for (size_t i = 0; i < tape->output_count; i++) {
        uint32_t from = compiler->values[outputs[i]].slot;
        uint32_t to = (uint32_t)(tape->first_output + i);
        if (moves(compiler, outputs[i]) && from != to)
            emit(compiler, (Instruction){.code = CODE_COPY, .out = to, .a = from, .b = from});
    }
}

bool tape_compile(Tape *tape, const Graph *graph, TapeInputs inputs, const Expr *outputs,
                  size_t output_count)
{
    *tape = (Tape){.first_output = inputs.count,
                   .output_count = output_count,
                   .slot_count = inputs.count + output_count};
    Compiler compiler = {.tape = tape, .nodes = graph->nodes};
    compiler.values = malloc(graph->count * sizeof(Value)); /* only those reached are set */
    compiler.failed =
        !compiler.values || !graph_reach(graph, outputs, output_count, &compiler.order);
    if (!compiler.failed) {
        place_inputs(&compiler, inputs);
        emit_all(&compiler, outputs);
        compiler.failed |= !tape_chain(tape);
    }
    free(compiler.values);
    free(compiler.order.items);
    free(compiler.free_slots.items);
    return !compiler.failed;
}

void tape_destroy(Tape *tape)
{
    free(tape->code.items);
    free(tape->prologue.items);
    free(tape->constants.items);
    *tape = (Tape){0};
}

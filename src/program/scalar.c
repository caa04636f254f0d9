/* The evaluator for one value at a time. */
#include "program/program.h"

void program_run(Program program, double *frame) {
    for (int index = 0; index < program.count; index++) {
        const Instruction *instruction = &program.instructions[index];
        const Value *operands = instruction->operands;
        frame[instruction->result] = operation_apply(instruction->operation, frame[operands[0]],
                                                     frame[operands[1]], frame[operands[2]]);
    }
}

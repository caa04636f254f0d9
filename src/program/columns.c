/* Compiles a program for the column evaluator. A truth is one word for the whole block, a number
 * that every lane shares is held once, and any other number borrows a column until its last use,
 * which keeps the working set in the first-level cache. */
#include "program/columns.h"

#include "program/columns_step.h"
#include "program/program.h"

#include <limits.h>

enum { VECTOR_BYTES = 64, KEPT = INT_MAX };

typedef struct {
    Value value;
    uint32_t position;
    bool as_truth;
} Shared;

typedef struct {
    GraphNode slot;
    bool read;
} ColumnInput;

/* The inputs' columns come first in `numbers`. */
struct Columns {
    Kernel kernel;
    Step *steps;
    int step_count;
    Program prelude; /* what no input affects */
    Shared *shared;
    int shared_count;
    ColumnInput *inputs;
    uint32_t *results;
    double *numbers;
    LaneSet *truths;
};

/* Where a value is held. It may be in both forms, or in neither yet. */
typedef struct {
    uint32_t number, truth;
    bool has_number, has_truth;
    bool varies;
    int last_use; /* an instruction, or KEPT */
} Home;

typedef struct {
    Arena *scratch;
    const Graph *graph;
    Columns *columns;
    Home *homes;
    uint32_t *spare_columns;
    int spare_count;
    uint32_t number_count, truth_count;
    uint32_t next_shared; /* a column at a time is given over to shared numbers */
} Compiler;

Vectors vectors_available(void) {
#ifdef COLUMNS_ON_X86
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
        return VECTORS_AVX512;
    }
    if (__builtin_cpu_supports("avx2")) {
        return VECTORS_AVX2;
    }
#endif
    return VECTORS_PORTABLE;
}

static Vectors vectors_resolve(Vectors wanted) {
    const Vectors available = vectors_available();
    return wanted == VECTORS_BEST || wanted > available ? available : wanted;
}

const char *vectors_name(Vectors vectors) {
    static const char *const names[] = {
        [VECTORS_PORTABLE] = "portable", [VECTORS_AVX2] = "AVX2", [VECTORS_AVX512] = "AVX-512"};
    return names[vectors_resolve(vectors)];
}

static Kernel choose_kernel(Vectors wanted) {
    switch (vectors_resolve(wanted)) {
#ifdef COLUMNS_ON_X86
    case VECTORS_AVX512:
        return kernel_avx512();
    case VECTORS_AVX2:
        return kernel_avx2();
#endif
    default:
        return kernel_portable();
    }
}

static uint32_t new_column(Compiler *compiler) {
    compiler->number_count += COLUMN_LANES;
    return compiler->number_count - COLUMN_LANES;
}

static uint32_t borrow_column(Compiler *compiler) {
    return compiler->spare_count > 0 ? compiler->spare_columns[--compiler->spare_count]
                                     : new_column(compiler);
}

static void emit(Compiler *compiler, Step step) {
    Step *added =
        ARENA_PUSH(compiler->scratch, compiler->columns->steps, compiler->columns->step_count);
    if (added) {
        *added = step;
    }
}

static void share(Compiler *compiler, Shared shared) {
    Shared *added =
        ARENA_PUSH(compiler->scratch, compiler->columns->shared, compiler->columns->shared_count);
    if (added) {
        *added = shared;
    }
}

static uint32_t shared_number(Compiler *compiler, Value value) {
    Home *home = &compiler->homes[value];
    if (!home->has_number) {
        if (compiler->next_shared % COLUMN_LANES == 0) {
            compiler->next_shared = new_column(compiler);
        }
        home->number = compiler->next_shared++;
        home->has_number = true;
        share(compiler, (Shared){value, home->number, false});
    }
    return home->number;
}

static uint32_t as_truth(Compiler *compiler, Value value) {
    Home *home = &compiler->homes[value];
    if (home->has_truth) {
        return home->truth;
    }
    home->truth = compiler->truth_count++;
    home->has_truth = true;
    if (home->varies) {
        emit(compiler, (Step){OPERATION_LESS, SHARED_LEFT, home->truth, 0,
                              shared_number(compiler, VALUE_ZERO), home->number});
    } else {
        share(compiler, (Shared){value, home->truth, true});
    }
    return home->truth;
}

/* A column that holds one shared number where the truth holds, and another elsewhere. */
static uint32_t spread(Compiler *compiler, uint32_t truth, Value when_true, Value when_false) {
    Step step = {OPERATION_SELECT, SHARED_LEFT | SHARED_RIGHT, .condition = truth};
    step.left = shared_number(compiler, when_true);
    step.right = shared_number(compiler, when_false);
    step.result = borrow_column(compiler);
    emit(compiler, step);
    return step.result;
}

static uint32_t as_number(Compiler *compiler, Value value) {
    Home *home = &compiler->homes[value];
    if (!home->varies) {
        return shared_number(compiler, value);
    }
    if (!home->has_number) {
        home->number = spread(compiler, home->truth, VALUE_ONE, VALUE_ZERO);
        home->has_number = true;
    }
    return home->number;
}

/* The condition and the two sides of a step. False if they are numbers, not truths. */
static bool arrange(const Graph *graph, const Instruction *instruction, Value parts[3]) {
    const Value *operands = instruction->operands;
    const Operation operation = instruction->operation;
    const bool selects = operation == OPERATION_SELECT;
    const bool logic =
        operation == OPERATION_NOT || operation == OPERATION_AND || operation == OPERATION_OR;
    if (logic) {
        parts[0] = operands[0];
        parts[1] = operation == OPERATION_OR ? VALUE_TRUE : operands[1];
        parts[2] = operation == OPERATION_OR ? operands[1] : operation == OPERATION_NOT;
    } else {
        parts[0] = selects ? operands[0] : VALUE_FALSE;
        parts[1] = operands[selects];
        parts[2] = operands[selects + 1];
    }
    return logic || (selects && graph->nodes[instruction->result].truth);
}

static void return_columns(Compiler *compiler, const Instruction *instruction, int index) {
    for (int operand = 0; operand < 3; operand++) {
        Home *home = &compiler->homes[instruction->operands[operand]];
        if (home->varies && home->has_number && home->last_use == index) {
            compiler->spare_columns[compiler->spare_count++] = home->number;
            home->has_number = false;
        }
    }
}

static void compile_instruction(Compiler *compiler, const Instruction *instruction, int index) {
    Value parts[3];
    const bool logic = arrange(compiler->graph, instruction, parts);
    Step step = {.kind = logic ? STEP_LOGIC : (uint8_t)instruction->operation};
    step.condition = as_truth(compiler, parts[0]);
    step.left = logic ? as_truth(compiler, parts[1]) : as_number(compiler, parts[1]);
    step.right = logic ? as_truth(compiler, parts[2]) : as_number(compiler, parts[2]);
    step.shared = (uint8_t)((compiler->homes[parts[1]].varies ? 0 : SHARED_LEFT) |
                            (compiler->homes[parts[2]].varies ? 0 : SHARED_RIGHT));
    return_columns(compiler, instruction, index);
    Home *home = &compiler->homes[instruction->result];
    home->has_truth = logic || operation_gives_truth(instruction->operation);
    home->has_number = !home->has_truth;
    step.result = home->has_truth ? compiler->truth_count++ : borrow_column(compiler);
    home->number = home->truth = step.result;
    emit(compiler, step);
}

static void trace_uses(Compiler *compiler, Program program) {
    for (int index = 0; index < program.count; index++) {
        const Instruction *instruction = &program.instructions[index];
        for (int operand = 0; operand < 3; operand++) {
            Home *home = &compiler->homes[instruction->operands[operand]];
            home->last_use = index;
            compiler->homes[instruction->result].varies |= home->varies;
        }
    }
}

static void place_ends(Compiler *compiler, const ColumnsRequest *request, Program program) {
    for (int index = 0; index < request->input_count; index++) {
        compiler->homes[request->inputs[index]] = (Home){
            .number = new_column(compiler), .has_number = true, .varies = true, .last_use = -1};
    }
    trace_uses(compiler, program);
    for (int index = 0; index < request->result_count; index++) {
        compiler->homes[request->results[index]].last_use = KEPT;
    }
    for (int index = 0; index < request->input_count; index++) {
        const Value slot = request->inputs[index];
        compiler->columns->inputs[index] =
            (ColumnInput){compiler->graph->nodes[slot], compiler->homes[slot].last_use >= 0};
        compiler->homes[slot].last_use = KEPT;
    }
}

static void compile(Compiler *compiler, const ColumnsRequest *request, Program program,
                    Instruction *prelude) {
    Columns *columns = compiler->columns;
    place_ends(compiler, request, program);
    const uint32_t never = as_truth(compiler, VALUE_FALSE);
    for (int index = 0; index < program.count; index++) {
        const Instruction *instruction = &program.instructions[index];
        if (compiler->homes[instruction->result].varies) {
            compile_instruction(compiler, instruction, index);
        } else {
            prelude[columns->prelude.count++] = *instruction;
        }
    }
    columns->prelude.instructions = prelude;
    for (int index = 0; index < request->result_count; index++) {
        const Value value = request->results[index];
        columns->results[index] = compiler->homes[value].varies
                                      ? as_number(compiler, value)
                                      : spread(compiler, never, value, value);
    }
}

/* Moves what was compiled out of the scratch arena, and gives it working memory. */
static void settle(const Compiler *compiler, Arena *arena) {
    Columns *columns = compiler->columns;
    columns->steps = ARENA_COPY(arena, Step, columns->steps, columns->step_count);
    columns->shared = ARENA_COPY(arena, Shared, columns->shared, columns->shared_count);
    columns->prelude.instructions =
        ARENA_COPY(arena, Instruction, columns->prelude.instructions, columns->prelude.count);
    columns->truths = ARENA_NEW(arena, LaneSet, compiler->truth_count);
    double *numbers = ARENA_NEW(arena, double, compiler->number_count + VECTOR_BYTES);
    columns->numbers =
        numbers ? numbers + -(uintptr_t)numbers % VECTOR_BYTES / sizeof *numbers : NULL;
}

Columns *columns_create(const Graph *graph, const ColumnsRequest *request, Arena *arena) {
    Columns *columns = ARENA_NEW(arena, Columns, 1);
    if (!columns) {
        return NULL;
    }
    columns->kernel = choose_kernel(request->vectors);
    columns->inputs = ARENA_NEW(arena, ColumnInput, request->input_count);
    columns->results = ARENA_NEW(arena, uint32_t, request->result_count);
    Arena scratch = arena_make(arena->allocator);
    const Program program =
        program_extract(graph, request->results, request->result_count, &scratch);
    Compiler compiler = {&scratch, graph, columns,
                         .homes = ARENA_NEW(&scratch, Home, graph->count)};
    compiler.spare_columns = ARENA_NEW(&scratch, uint32_t, program.count);
    Instruction *prelude = ARENA_NEW(&scratch, Instruction, program.count);
    if (!arena->failed && !scratch.failed) {
        compile(&compiler, request, program, prelude);
        settle(&compiler, arena);
    }
    arena->failed |= scratch.failed;
    arena_release(&scratch);
    return arena->failed ? NULL : columns;
}

void columns_share(Columns *columns, double *frame) {
    program_run(columns->prelude, frame);
    for (int index = 0; index < columns->shared_count; index++) {
        const Shared *shared = &columns->shared[index];
        if (shared->as_truth) {
            columns->truths[shared->position] = frame[shared->value] != 0 ? UINT64_MAX : 0;
        } else {
            columns->numbers[shared->position] = frame[shared->value];
        }
    }
}

double *columns_input(Columns *columns, int input) {
    return columns->numbers + (size_t)input * COLUMN_LANES;
}

bool columns_reads(const Columns *columns, int input) {
    return columns->inputs[input].read;
}

LaneSet columns_fill(Columns *columns, int input, const void *items, npcwhy_type type) {
    return columns->kernel.widen(columns_input(columns, input), items, type,
                                 &columns->inputs[input].slot);
}

void columns_run(Columns *columns) {
    columns->kernel.run(columns->steps, columns->step_count, columns->numbers, columns->truths);
}

const double *columns_result(const Columns *columns, int result) {
    return columns->numbers + columns->results[result];
}

void columns_take(const Columns *columns, int result, void *items, npcwhy_type type) {
    columns->kernel.narrow(items, type, columns_result(columns, result));
}

/* Compiles a program for the column evaluator. A truth is one word for the whole block, a number
 * that every lane shares is held once, and any other number borrows a column until its last use,
 * which keeps the working set in the first-level cache. */
#include "program/columns_step.h"

#include <limits.h>

enum { VECTOR_BYTES = 64, KEPT = INT_MAX, BOTH_SHARED = 3 };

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
    Program program;
    const Fused *fused; /* for each instruction */
    Home *homes;
    uint32_t *spare_columns;
    int spare_count;
    uint32_t number_count, truth_count;
    uint32_t next_shared; /* a column at a time is given over to shared numbers */
} Compiler;

static uint32_t new_column(Compiler *compiler) {
    compiler->number_count += COLUMN_LANES;
    return compiler->number_count - COLUMN_LANES;
}

static uint32_t borrow_column(Compiler *compiler) {
    return compiler->spare_count > 0 ? compiler->spare_columns[--compiler->spare_count]
                                     : new_column(compiler);
}

static void emit(Compiler *compiler, ColumnStep step) {
    ColumnStep *added =
        ARENA_PUSH(compiler->scratch, compiler->columns->steps, compiler->columns->step_count);
    if (added) {
        *added = step;
    }
}

static void share(Compiler *compiler, SharedValue shared) {
    SharedValue *added =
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
        share(compiler, (SharedValue){value, home->number, false});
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
        emit(compiler,
             (ColumnStep){FUSED_LESS, .shared = 1, .result = home->truth,
                          .operands = {shared_number(compiler, VALUE_ZERO), home->number}});
    } else {
        share(compiler, (SharedValue){value, home->truth, true});
    }
    return home->truth;
}

/* A column that holds one shared number where the truth holds, and another elsewhere. */
static uint32_t spread(Compiler *compiler, uint32_t truth, Value when_true, Value when_false) {
    ColumnStep step = {FUSED_SELECT, .shared = BOTH_SHARED, .condition = truth};
    step.operands[0] = shared_number(compiler, when_true);
    step.operands[1] = shared_number(compiler, when_false);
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

static void return_columns(Compiler *compiler, const Fused *fused, int index) {
    for (int operand = 0; operand < MOST_FUSED_OPERANDS; operand++) {
        Home *home = &compiler->homes[fused->operands[operand]];
        if (home->varies && home->has_number && home->last_use == index) {
            compiler->spare_columns[compiler->spare_count++] = home->number;
            home->has_number = false;
        }
    }
}

static void compile_step(Compiler *compiler, int index) {
    const Instruction *instruction = &compiler->program.instructions[index];
    const Fused *fused = &compiler->fused[index];
    const bool selects = fused->kind == FUSED_SELECT;
    const bool logic = selects && compiler->graph->nodes[instruction->result].truth;
    ColumnStep step = {logic ? STEP_LOGIC : (uint8_t)fused->kind, (uint8_t)instruction->operation,
                       .condition = as_truth(compiler, selects ? fused->operands[0] : VALUE_FALSE)};
    for (int operand = 0; operand < fused_arity(fused->kind) - selects; operand++) {
        const Value value = fused->operands[operand + selects];
        step.operands[operand] = logic ? as_truth(compiler, value) : as_number(compiler, value);
        step.shared |= (uint8_t)(!compiler->homes[value].varies << operand);
    }
    return_columns(compiler, fused, index);
    Home *home = &compiler->homes[instruction->result];
    home->has_truth = logic || operation_gives_truth(instruction->operation);
    home->has_number = !home->has_truth;
    step.result = home->has_truth ? compiler->truth_count++ : borrow_column(compiler);
    home->number = home->truth = step.result;
    emit(compiler, step);
}

static void trace_uses(Compiler *compiler) {
    for (int index = 0; index < compiler->program.count; index++) {
        for (int operand = 0; operand < MOST_FUSED_OPERANDS; operand++) {
            Home *home = &compiler->homes[compiler->fused[index].operands[operand]];
            home->last_use = index;
            compiler->homes[compiler->program.instructions[index].result].varies |= home->varies;
        }
    }
}

static void place_ends(Compiler *compiler, const ColumnsRequest *request) {
    for (int index = 0; index < request->input_count; index++) {
        compiler->homes[request->inputs[index]] = (Home){
            .number = new_column(compiler), .has_number = true, .varies = true, .last_use = -1};
    }
    trace_uses(compiler);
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

static void compile(Compiler *compiler, const ColumnsRequest *request, Instruction *prelude) {
    Columns *columns = compiler->columns;
    place_ends(compiler, request);
    const uint32_t never = as_truth(compiler, VALUE_FALSE);
    for (int index = 0; index < compiler->program.count; index++) {
        const Instruction *instruction = &compiler->program.instructions[index];
        if (!compiler->homes[instruction->result].varies) {
            prelude[columns->prelude.count++] = *instruction;
        } else if (compiler->fused[index].kind != FUSED_NOTHING) {
            compile_step(compiler, index);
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
    columns->steps = ARENA_COPY(arena, ColumnStep, columns->steps, columns->step_count);
    columns->shared = ARENA_COPY(arena, SharedValue, columns->shared, columns->shared_count);
    columns->prelude.instructions =
        ARENA_COPY(arena, Instruction, columns->prelude.instructions, columns->prelude.count);
    columns->truths = ARENA_NEW(arena, LaneSet, compiler->truth_count);
    double *numbers = ARENA_NEW(arena, double, compiler->number_count + VECTOR_BYTES);
    columns->numbers =
        numbers ? numbers + -(uintptr_t)numbers % VECTOR_BYTES / sizeof *numbers : NULL;
}

static const Fused *fuse(const Compiler *compiler, const ColumnsRequest *request) {
    int *readers = ARENA_NEW(compiler->scratch, int, compiler->graph->count);
    if (!readers) {
        return NULL;
    }
    program_count_readers(compiler->program, readers);
    for (int index = 0; index < request->result_count; index++) {
        readers[request->results[index]]++;
    }
    return program_fuse(compiler->graph, compiler->program, readers, compiler->scratch);
}

void columns_compile(Columns *columns, const Graph *graph, const ColumnsRequest *request,
                     Arena *arena) {
    Arena scratch = arena_make(arena->allocator);
    Compiler compiler = {&scratch, graph, columns,
                         .homes = ARENA_NEW(&scratch, Home, graph->count)};
    compiler.program = program_extract(graph, request->results, request->result_count, &scratch);
    compiler.fused = fuse(&compiler, request);
    compiler.spare_columns = ARENA_NEW(&scratch, uint32_t, compiler.program.count);
    Instruction *prelude = ARENA_NEW(&scratch, Instruction, compiler.program.count);
    columns->inputs = ARENA_NEW(arena, ColumnInput, request->input_count);
    columns->results = ARENA_NEW(arena, uint32_t, request->result_count);
    if (!arena->failed && !scratch.failed) {
        compile(&compiler, request, prelude);
        settle(&compiler, arena);
    }
    arena->failed |= scratch.failed;
    arena_release(&scratch);
}

/* The evaluator for 64 worlds at once. It fuses a program, and gives each value a place:
 *
 *     a value that no varying input affects   is worked out once, by a scalar prelude
 *     a truth                                 is one 64-bit word, a bit for each lane
 *     any other number                        borrows a column of 64 doubles until its last use
 *
 * The last is linear-scan register allocation, and keeps the working set in the first-level cache.
 * A value is converted between truth and number when a step first needs the other form. The steps
 * run in columns_kernel.h, which is built for each instruction set; the best is picked at run time.
 * The same compiler makes the passes of columns_pass.h, which have no prelude.
 */
#include "program/columns_pass.h"

#include <assert.h>
#include <limits.h>

typedef struct {
    GraphNode slot;
    bool read;
    uint32_t truth; /* where it is held as a truth, or else TRUTH_NEVER */
} ColumnInput;

struct Columns {
    Kernel kernel;
    ColumnCode code;
    Program prelude; /* what no input affects */
    SharedValue *shared_numbers;
    int shared_number_count;
    ColumnInput *inputs;
    uint32_t *results;
    ColumnMemory memory; /* the inputs' columns come first */
};

/* ---- Compiling ---- */

enum { VECTOR_BYTES = 64, KEPT = INT_MAX, BOTH_SHARED = 3 };

/* Where a value is held. It may be in both forms, or in neither yet. */
typedef struct {
    uint32_t number, truth;
    bool has_number, has_truth;
    bool varies;
    int last_use; /* an instruction, or KEPT */
} Location;

typedef struct {
    Arena *scratch;
    const Graph *graph;
    Columns *columns; /* NULL for a pass, whose shared numbers stay in the frame */
    ColumnCode code;
    Program program;
    const Fused *fused; /* for each instruction */
    Location *locations;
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
        ARENA_PUSH(compiler->scratch, compiler->code.steps, compiler->code.step_count);
    if (added) {
        *added = step;
    }
}

static void share(Compiler *compiler, SharedValue **list, int *count, SharedValue shared) {
    SharedValue *added = ARENA_PUSH(compiler->scratch, *list, *count);
    if (added) {
        *added = shared;
    }
}

static uint32_t shared_number(Compiler *compiler, Value value) {
    Columns *columns = compiler->columns;
    if (!columns) {
        return (uint32_t)value;
    }
    Location *location = &compiler->locations[value];
    if (!location->has_number) {
        if (compiler->next_shared % COLUMN_LANES == 0) {
            compiler->next_shared = new_column(compiler);
        }
        location->number = compiler->next_shared++;
        location->has_number = true;
        share(compiler, &columns->shared_numbers, &columns->shared_number_count,
              (SharedValue){value, location->number});
    }
    return location->number;
}

static uint32_t as_truth(Compiler *compiler, Value value) {
    if (value == VALUE_FALSE || value == VALUE_TRUE) {
        return value == VALUE_TRUE ? TRUTH_ALWAYS : TRUTH_NEVER;
    }
    Location *location = &compiler->locations[value];
    if (location->has_truth) {
        return location->truth;
    }
    location->truth = compiler->truth_count++;
    location->has_truth = true;
    if (location->varies) {
        emit(compiler,
             (ColumnStep){FUSED_LESS, .shared = 1, .result = location->truth,
                          .operands = {shared_number(compiler, VALUE_ZERO), location->number}});
    } else {
        share(compiler, &compiler->code.shared_truths, &compiler->code.shared_truth_count,
              (SharedValue){value, location->truth});
    }
    return location->truth;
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
    Location *location = &compiler->locations[value];
    if (!location->varies) {
        return shared_number(compiler, value);
    }
    if (!location->has_number) {
        assert(location->has_truth);
        location->number = spread(compiler, location->truth, VALUE_ONE, VALUE_ZERO);
        location->has_number = true;
    }
    return location->number;
}

/* As as_number, but a column even if all its lanes are alike. */
static uint32_t as_column(Compiler *compiler, Value value) {
    return compiler->locations[value].varies ? as_number(compiler, value)
                                             : spread(compiler, TRUTH_NEVER, value, value);
}

static void return_columns(Compiler *compiler, const Fused *fused, int index) {
    for (int operand = 0; operand < MOST_FUSED_OPERANDS; operand++) {
        Location *location = &compiler->locations[fused->operands[operand]];
        if (location->varies && location->has_number && location->last_use == index) {
            assert(compiler->spare_count < compiler->program.count);
            compiler->spare_columns[compiler->spare_count++] = location->number;
            location->has_number = false;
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
        step.shared |= (uint8_t)(!compiler->locations[value].varies << operand);
    }
    return_columns(compiler, fused, index);
    Location *location = &compiler->locations[instruction->result];
    location->has_truth = logic || operation_gives_truth(instruction->operation);
    location->has_number = !location->has_truth;
    step.result = location->has_truth ? compiler->truth_count++ : borrow_column(compiler);
    location->number = location->truth = step.result;
    emit(compiler, step);
}

static void trace_uses(Compiler *compiler) {
    for (int index = 0; index < compiler->program.count; index++) {
        for (int operand = 0; operand < MOST_FUSED_OPERANDS; operand++) {
            Location *location = &compiler->locations[compiler->fused[index].operands[operand]];
            location->last_use = index;
            compiler->locations[compiler->program.instructions[index].result].varies |=
                location->varies;
        }
    }
}

static void place_inputs_and_results(Compiler *compiler, const ColumnsRequest *request) {
    for (int index = 0; index < request->input_count; index++) {
        const GraphNode *slot = &compiler->graph->nodes[request->inputs[index]];
        const bool is_bool =
            index < request->filled_count && slot->whole && slot->low == 0 && slot->high == 1;
        compiler->locations[request->inputs[index]] =
            (Location){new_column(compiler),   is_bool ? compiler->truth_count++ : TRUTH_NEVER,
                       .has_number = !is_bool, .has_truth = is_bool,
                       .varies = true,         .last_use = -1};
    }
    trace_uses(compiler);
    for (int index = 0; index < request->result_count; index++) {
        compiler->locations[request->results[index]].last_use = KEPT;
    }
    for (int index = 0; index < request->input_count; index++) {
        const Value slot = request->inputs[index];
        compiler->columns->inputs[index] =
            (ColumnInput){compiler->graph->nodes[slot], compiler->locations[slot].last_use >= 0,
                          compiler->locations[slot].truth};
        compiler->locations[slot].last_use = KEPT;
    }
}

static void compile(Compiler *compiler, const ColumnsRequest *request, Instruction *prelude) {
    Columns *columns = compiler->columns;
    place_inputs_and_results(compiler, request);
    for (int index = 0; index < compiler->program.count; index++) {
        const Instruction *instruction = &compiler->program.instructions[index];
        if (!compiler->locations[instruction->result].varies) {
            prelude[columns->prelude.count++] = *instruction;
        } else if (compiler->fused[index].kind != FUSED_NOTHING) {
            compile_step(compiler, index);
        }
    }
    columns->prelude.instructions = prelude;
    for (int index = 0; index < request->result_count; index++) {
        const Value result = request->results[index];
        const bool is_truth = request->keeps_truths && compiler->graph->nodes[result].truth;
        columns->results[index] = (is_truth ? as_truth : as_column)(compiler, result);
    }
}

static ColumnCode copy_code(ColumnCode code, Arena *arena) {
    code.steps = ARENA_COPY(arena, ColumnStep, code.steps, code.step_count);
    code.shared_truths =
        ARENA_COPY(arena, SharedValue, code.shared_truths, code.shared_truth_count);
    return code;
}

ColumnMemory column_memory_create(uint32_t column_count, uint32_t truth_count, Arena *arena) {
    assert(truth_count >= CONSTANT_TRUTHS);
    LaneSet *truths = ARENA_NEW(arena, LaneSet, truth_count);
    double *numbers = ARENA_NEW(arena, double, (size_t)column_count *COLUMN_LANES + VECTOR_BYTES);
    if (!truths || !numbers) {
        return (ColumnMemory){0};
    }
    truths[TRUTH_ALWAYS] = UINT64_MAX;
    return (ColumnMemory){numbers + -(uintptr_t)numbers % VECTOR_BYTES / sizeof *numbers, truths};
}

/* Moves what was compiled out of the scratch arena, and gives it working memory. */
static void move_to_arena(const Compiler *compiler, Arena *arena) {
    Columns *columns = compiler->columns;
    columns->code = copy_code(compiler->code, arena);
    columns->shared_numbers =
        ARENA_COPY(arena, SharedValue, columns->shared_numbers, columns->shared_number_count);
    columns->prelude.instructions =
        ARENA_COPY(arena, Instruction, columns->prelude.instructions, columns->prelude.count);
    columns->memory =
        column_memory_create(compiler->number_count / COLUMN_LANES, compiler->truth_count, arena);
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

/* Fills in all but the kernel. Check the arena afterwards. */
static void columns_compile(Columns *columns, const Graph *graph, const ColumnsRequest *request,
                            Arena *arena) {
    Arena scratch = arena_make(arena->allocator);
    Compiler compiler = {&scratch, graph, columns, .truth_count = CONSTANT_TRUTHS,
                         .locations = ARENA_NEW(&scratch, Location, graph->count)};
    compiler.program = program_extract(graph, request->results, request->result_count, &scratch);
    compiler.fused = fuse(&compiler, request);
    compiler.spare_columns = ARENA_NEW(&scratch, uint32_t, compiler.program.count);
    Instruction *prelude = ARENA_NEW(&scratch, Instruction, compiler.program.count);
    columns->inputs = ARENA_NEW(arena, ColumnInput, request->input_count);
    columns->results = ARENA_NEW(arena, uint32_t, request->result_count);
    if (!arena->failed && !scratch.failed) {
        compile(&compiler, request, prelude);
        move_to_arena(&compiler, arena);
    }
    arena->failed |= scratch.failed;
    arena_release(&scratch);
}

/* ---- Passes ---- */

/* Between passes, both arrays are all zero. */
struct PassCompiler {
    const Graph *graph;
    Arena *scratch;
    Location *locations;
    int *readers;
};

PassCompiler *pass_compiler_create(const Graph *graph, Arena *scratch) {
    const PassCompiler passes = {graph, scratch, ARENA_NEW(scratch, Location, graph->count),
                                 ARENA_NEW(scratch, int, graph->count)};
    return scratch->failed ? NULL : ARENA_COPY(scratch, PassCompiler, &passes, 1);
}

static void place_row(Compiler *compiler, const PassRequest *request) {
    for (int index = 0; index <= request->table->width; index++) {
        const uint32_t place = request->table->first + (uint32_t)index;
        const Value slot = request->row + index;
        const GraphNode *node = &compiler->graph->nodes[slot];
        compiler->locations[slot] =
            (Location){place * COLUMN_LANES, place, .has_number = true,
                       .has_truth = index > 0 && node->truth && node->whole, .varies = true};
    }
    trace_uses(compiler);
    for (int index = 0; index <= request->table->width; index++) {
        compiler->locations[request->row + index].last_use = KEPT;
    }
}

static ColumnPass compile_pass(Compiler *compiler, const PassRequest *request) {
    const PassResults *results = &request->results;
    place_row(compiler, request);
    compiler->locations[results->number].last_use = KEPT;
    for (int index = 0; index < MOST_PASS_TRUTHS; index++) {
        compiler->locations[results->truths[index]].last_use = KEPT;
    }
    for (int index = 0; index < compiler->program.count; index++) {
        assert(compiler->locations[compiler->program.instructions[index].result].varies);
        if (compiler->fused[index].kind != FUSED_NOTHING) {
            compile_step(compiler, index);
        }
    }
    /* Column 0 is never written, so a pass that wants no number needs no step for it. */
    ColumnPass pass = {
        .number = results->number == VALUE_ZERO ? 0 : as_column(compiler, results->number)};
    for (int index = 0; index < MOST_PASS_TRUTHS; index++) {
        pass.truths[index] = as_truth(compiler, results->truths[index]);
    }
    pass.column_count = compiler->number_count / COLUMN_LANES;
    pass.truth_count = compiler->truth_count;
    return pass;
}

static void forget(PassCompiler *passes, Value value) {
    passes->locations[value] = (Location){0};
    passes->readers[value] = 0;
}

static void forget_pass(PassCompiler *passes, const PassRequest *request) {
    for (int index = 0; index < request->program.count; index++) {
        const Instruction *instruction = &request->program.instructions[index];
        forget(passes, instruction->result);
        for (int operand = 0; operand < COUNT_OF(instruction->operands); operand++) {
            forget(passes, instruction->operands[operand]);
        }
    }
    for (int index = 0; index <= request->table->width; index++) {
        forget(passes, request->row + index);
    }
    for (int index = 0; index < MOST_PASS_TRUTHS; index++) {
        forget(passes, request->results.truths[index]);
    }
    forget(passes, request->results.number);
    forget(passes, VALUE_ZERO);
    forget(passes, VALUE_ONE);
}

const ColumnPass *pass_compile(PassCompiler *passes, const PassRequest *request, Arena *arena) {
    const Program program = request->program;
    program_count_readers(program, passes->readers);
    passes->readers[request->results.number]++;
    for (int index = 0; index < MOST_PASS_TRUTHS; index++) {
        passes->readers[request->results.truths[index]]++;
    }
    Compiler compiler = {passes->scratch,
                         passes->graph,
                         .program = program,
                         .fused =
                             program_fuse(passes->graph, program, passes->readers, passes->scratch),
                         .locations = passes->locations,
                         .spare_columns = ARENA_NEW(passes->scratch, uint32_t, program.count),
                         .number_count = request->first_free * COLUMN_LANES,
                         .truth_count = request->first_free};
    ColumnPass *pass = passes->scratch->failed ? NULL : ARENA_NEW(arena, ColumnPass, 1);
    if (pass) {
        *pass = compile_pass(&compiler, request);
        pass->code = copy_code(compiler.code, arena);
    }
    forget_pass(passes, request);
    return passes->scratch->failed || arena->failed ? NULL : pass;
}

/* ---- Choosing a kernel, and running it ---- */

Kernel kernel_choose(Vectors wanted) {
    switch (vectors_resolve(wanted)) {
#ifdef VECTORS_ON_X86
    case VECTORS_AVX512:
        return kernel_avx512();
    case VECTORS_AVX2:
        return kernel_avx2();
#endif
    default:
        return kernel_portable();
    }
}

Columns *columns_create(const Graph *graph, const ColumnsRequest *request, Arena *arena) {
    Columns *columns = ARENA_NEW(arena, Columns, 1);
    if (columns) {
        columns->kernel = kernel_choose(request->vectors);
        columns_compile(columns, graph, request, arena);
    }
    return arena->failed ? NULL : columns;
}

void columns_share(Columns *columns, double *frame) {
    program_run(columns->prelude, frame);
    share_truths(&columns->code, columns->memory.truths, frame);
    for (int index = 0; index < columns->shared_number_count; index++) {
        const SharedValue shared = columns->shared_numbers[index];
        columns->memory.numbers[shared.position] = frame[shared.value];
    }
}

double *columns_input(Columns *columns, int input) {
    return columns->memory.numbers + (size_t)input * COLUMN_LANES;
}

bool columns_reads(const Columns *columns, int input) {
    return columns->inputs[input].read;
}

/* False unless each byte is 0 or 1. The product moves the lowest bit of eight bytes to its top. */
static bool pack_bools(const uint8_t *bytes, LaneSet *truth) {
    uint64_t seen = 0;
    LaneSet packed = 0;
#pragma GCC unroll 8
    for (int lane = 0; lane < COLUMN_LANES; lane += 8) {
        uint64_t eight = 0;
        memcpy(&eight, bytes + lane, sizeof eight);
        eight = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(eight) : eight;
        seen |= eight;
        packed |= eight * UINT64_C(0x0102040810204080) >> 56 << lane;
    }
    *truth = packed;
    return (seen & ~UINT64_C(0x0101010101010101)) == 0;
}

LaneSet columns_fill(Columns *columns, int input, const void *items, npcwhy_type type) {
    const ColumnInput *held = &columns->inputs[input];
    LaneSet *truth = held->truth == TRUTH_NEVER ? NULL : &columns->memory.truths[held->truth];
    if (truth && type == NPCWHY_UINT8 && pack_bools(items, truth)) {
        return 0;
    }
    double *column = columns_input(columns, input);
    const LaneSet doubtful = columns->kernel.widen(column, items, type, &held->slot);
    if (truth) {
        *truth = columns->kernel.find_beyond(column, 0.5, true);
    }
    return doubtful;
}

void columns_copy(Columns *columns, int input, const double *numbers) {
    columns->kernel.narrow(columns_input(columns, input), NPCWHY_DOUBLE, numbers);
}

void columns_run(Columns *columns) {
    columns->kernel.run(&columns->code, &columns->memory, columns->memory.numbers);
}

const double *columns_result(const Columns *columns, int result) {
    return columns->memory.numbers + columns->results[result];
}

LaneSet columns_truth(const Columns *columns, int result) {
    return columns->memory.truths[columns->results[result]];
}

int columns_step_count(const Columns *columns) {
    return columns->code.step_count;
}

void columns_take(const Columns *columns, int result, void *items, npcwhy_type type) {
    columns->kernel.narrow(items, type, columns_result(columns, result));
}

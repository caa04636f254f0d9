/* Backward slicing: a breadth-first walk from the wanted values through their operands. Sorting
 * what it finds gives a program, since a value's operands have lower numbers than it has. */
#include "program/program.h"

#include <assert.h>
#include <stdlib.h>

/* A slice with more than one in so many of the graph's values is quicker to read off than to sort.
 */
enum { DENSE_SLICE = 50 };

bool slicer_start(Slicer *slicer, const Graph *graph, Arena *arena) {
    *slicer = (Slicer){.graph = graph};
    slicer->needed = ARENA_NEW(arena, bool, graph->count);
    slicer->found = ARENA_NEW(arena, Value, graph->count);
    return slicer->needed && slicer->found;
}

static void find(Slicer *slicer, Value value, unsigned probe) {
    if (!slicer->needed[value] && (!probe || (slicer->graph->nodes[value].probed & probe))) {
        slicer->needed[value] = true;
        slicer->found[slicer->found_count++] = value;
    }
}

/* `found` doubles as the queue, since a chain of operations can be too long to recurse down. */
void slicer_need_probed(Slicer *slicer, Value value, unsigned probe) {
    assert(value >= 0 && value < slicer->graph->count);
    int next = slicer->found_count;
    find(slicer, value, probe);
    for (; next < slicer->found_count; next++) {
        const GraphNode *node = &slicer->graph->nodes[slicer->found[next]];
        for (int index = 0; index < operation_arity(node->operation); index++) {
            find(slicer, node->operands[index], probe);
        }
    }
}

void slicer_need(Slicer *slicer, Value value) {
    slicer_need_probed(slicer, value, 0);
}

static int compare_values(const void *left, const void *right) {
    return *(const Value *)left - *(const Value *)right;
}

void values_sort(Value *values, int count) {
    if (count > 1) {
        qsort(values, (size_t)count, sizeof *values, compare_values);
    }
}

Program slicer_emit(Slicer *slicer, Arena *arena) {
    Value *fresh = slicer->found + slicer->emitted_count;
    const int fresh_count = slicer->found_count - slicer->emitted_count;
    slicer->emitted_count = slicer->found_count;
    if (fresh == slicer->found && fresh_count > slicer->graph->count / DENSE_SLICE) {
        for (Value value = 0, next = 0; next < fresh_count; value++) {
            fresh[next] = value;
            next += slicer->needed[value];
        }
    } else {
        values_sort(fresh, fresh_count);
    }
    Instruction *instructions = ARENA_NEW(arena, Instruction, fresh_count);
    int count = 0;
    for (int index = 0; index < fresh_count && instructions; index++) {
        const GraphNode *node = &slicer->graph->nodes[fresh[index]];
        if (operation_arity(node->operation) > 0) {
            instructions[count++] =
                (Instruction){node->operation,
                              fresh[index],
                              {node->operands[0], node->operands[1], node->operands[2]}};
        }
    }
    return (Program){instructions, count};
}

void slicer_clear(Slicer *slicer) {
    while (slicer->found_count > 0) {
        slicer->needed[slicer->found[--slicer->found_count]] = false;
    }
    slicer->emitted_count = 0;
}

Program program_extract(const Graph *graph, const Value *roots, int root_count, Arena *arena) {
    Arena scratch = arena_make(arena->allocator);
    Slicer slicer;
    Program program = {0};
    if (slicer_start(&slicer, graph, &scratch)) {
        for (int index = 0; index < root_count; index++) {
            slicer_need(&slicer, roots[index]);
        }
        program = slicer_emit(&slicer, arena);
    }
    arena->failed |= scratch.failed;
    arena_release(&scratch);
    return program;
}

/* Gallops back from the end, where an operand usually is, and then bisects. */
int program_find(Program program, Value value) {
    int reach = 4;
    while (reach < program.count && program.instructions[program.count - reach].result > value) {
        reach *= 8;
    }
    reach = reach < program.count ? reach : program.count;
    int low = program.count - reach;
    for (int count = reach; count > 1; count -= count / 2) {
        low += program.instructions[low + count / 2].result <= value ? count / 2 : 0;
    }
    return program.count > 0 && program.instructions[low].result == value ? low : -1;
}

void program_count_readers(Program program, int *readers) {
    for (int index = 0; index < program.count; index++) {
        for (int operand = 0; operand < 3; operand++) {
            readers[program.instructions[index].operands[operand]]++;
        }
    }
}

double *frame_create(const Graph *graph, Arena *arena) {
    double *frame = arena_allocate_aligned(arena, (size_t)graph->count, sizeof *frame);
    for (Value value = 0; frame && value < graph->count; value++) {
        if (graph_is_constant(graph, value) ||
            graph->nodes[value].low == graph->nodes[value].high) {
            frame[value] = graph->nodes[value].low;
        }
    }
    return frame;
}

void program_run(Program program, double *frame) {
    for (int index = 0; index < program.count; index++) {
        const Instruction *instruction = &program.instructions[index];
        const Value *operands = instruction->operands;
        frame[instruction->result] = operation_apply(instruction->operation, frame[operands[0]],
                                                     frame[operands[1]], frame[operands[2]]);
    }
}

#include "program/columns_step.h"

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

Columns *columns_create(const Graph *graph, const ColumnsRequest *request, Arena *arena) {
    Columns *columns = ARENA_NEW(arena, Columns, 1);
    if (columns) {
        columns->kernel = choose_kernel(request->vectors);
        columns_compile(columns, graph, request, arena);
    }
    return arena->failed ? NULL : columns;
}

void columns_share(Columns *columns, double *frame) {
    program_run(columns->prelude, frame);
    for (int index = 0; index < columns->shared_count; index++) {
        const SharedValue *shared = &columns->shared[index];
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

void columns_copy(Columns *columns, int input, const double *numbers) {
    columns->kernel.narrow(columns_input(columns, input), NPCWHY_DOUBLE, numbers);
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

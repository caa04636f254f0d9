#include "search/substitution.h"

#include <assert.h>
#include <string.h>

enum { FIRST_CAPACITY = 256, NOT_YET = -1 };

Substitution substitution_make_sparse(Graph *graph, Value dense, Arena *arena) {
    const Substitution substitution = {graph,
                                       arena,
                                       ARENA_NEW(arena, Value, dense),
                                       .dense = dense,
                                       .late = ARENA_NEW(arena, LateCopy, FIRST_CAPACITY),
                                       .late_capacity = FIRST_CAPACITY,
                                       .source = graph};
    for (Value value = 0; value < dense; value++) {
        substitution.copies[value] = value;
    }
    return substitution;
}

/* The value's entry, or else the empty one where it belongs. */
static LateCopy *find_late(const Substitution *substitution, Value old) {
    const uint32_t mask = (uint32_t)substitution->late_capacity - 1;
    uint32_t index = (uint32_t)old * 2654435761U & mask;
    while (substitution->late[index].old != 0 && substitution->late[index].old != old) {
        index = (index + 1) & mask;
    }
    return &substitution->late[index];
}

static void keep_late(Substitution *substitution, LateCopy copy) {
    if (2 * ++substitution->late_count > substitution->late_capacity) {
        const LateCopy *entries = substitution->late;
        const int count = substitution->late_capacity;
        substitution->late_capacity *= 2;
        substitution->late = ARENA_NEW(substitution->arena, LateCopy, substitution->late_capacity);
        for (int index = 0; index < count; index++) {
            if (entries[index].old != 0) {
                *find_late(substitution, entries[index].old) = entries[index];
            }
        }
    }
    *find_late(substitution, copy.old) = copy;
}

void substitution_replace(Substitution *substitution, Value old, Value fresh) {
    assert(substitution->done == 0);
    if (graph_is_constant(substitution->graph, old)) {
        return;
    }
    if (old < substitution->dense) {
        substitution->copies[old] = fresh;
    } else {
        keep_late(substitution, (LateCopy){old, fresh});
    }
}

static Value apply_to_copies(Substitution *substitution, Value value) {
    const GraphNode node = substitution->source->nodes[value];
    Value operands[3] = {0};
    if (node.operation == OPERATION_SELECT) {
        const Value condition = substitution_copy(substitution, node.operands[0]);
        if (condition == VALUE_TRUE || condition == VALUE_FALSE) {
            return substitution_copy(substitution, node.operands[condition == VALUE_TRUE ? 1 : 2]);
        }
    }
    for (int index = 0; index < operation_arity(node.operation); index++) {
        operands[index] = substitution_copy(substitution, node.operands[index]);
    }
    const bool is_same = substitution->source == substitution->graph &&
                         memcmp(operands, node.operands, sizeof operands) == 0;
    return is_same ? value
                   : graph_apply(substitution->graph, node.operation, operands[0], operands[1],
                                 operands[2]);
}

static Value copy_late(Substitution *substitution, Value value) {
    const Value known =
        substitution->known ? substitution->known(substitution->context, value) : NOT_YET;
    if (known >= 0) {
        return known;
    }
    const LateCopy kept = *find_late(substitution, value);
    if (kept.old != 0) {
        return kept.fresh;
    }
    const Value fresh = apply_to_copies(substitution, value);
    keep_late(substitution, (LateCopy){value, fresh});
    return fresh;
}

/* Operands have lower numbers than their results, so one pass upwards finds all that they affect.
 */
Value substitution_copy(Substitution *substitution, Value value) {
    Value *copies = substitution->copies;
    if (value >= substitution->dense) {
        return copy_late(substitution, value);
    }
    for (; substitution->done <= value; substitution->done++) {
        const Value next = substitution->done;
        const Value *old = substitution->graph->nodes[next].operands;
        const bool is_affected =
            (copies[old[0]] != old[0]) | (copies[old[1]] != old[1]) | (copies[old[2]] != old[2]);
        copies[next] = is_affected && copies[next] == next ? NOT_YET : copies[next];
    }
    if (copies[value] == NOT_YET) {
        copies[value] = apply_to_copies(substitution, value);
    }
    return copies[value];
}

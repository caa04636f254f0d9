/* The graph builder, which is hash-consing with constant folding. For each new operation,
 * graph_apply:
 *
 *     1. sorts the operands if the operation commutes, so that a + b and b + a are one node;
 *     2. works out the result at once if every operand is a constant;
 *     3. tries a few identities, such as x * 1 = x, that hold for NaN and the infinities too;
 *     4. gives the equal node if the hash table has one, and otherwise appends a new one.
 *
 * Nodes are only ever appended, after their operands, so rising order is an order of evaluation.
 * Slots are never shared. Folding is what lets `select` state every rule for every model: the parts
 * that a model does not use come to constants and cost nothing. */
#include "program/graph.h"

#include "base/random.h"

#include <assert.h>

enum { FIRST_BUCKET_COUNT = 512, NOT_SIMPLIFIED = -1 };

static size_t hash_of(const GraphNode *node) {
    uint64_t hash =
        node->operation == OPERATION_CONSTANT ? number_bits(node->low) : node->operation;
    for (int index = 0; index < 3; index++) {
        hash = (hash ^ (hash >> 29) ^ (uint64_t)node->operands[index]) * 0x9E3779B97F4A7C15U;
    }
    return (size_t)(hash >> 32);
}

static bool is_same(const GraphNode *left, const GraphNode *right) {
    return left->operation == right->operation &&
           memcmp(left->operands, right->operands, sizeof left->operands) == 0 &&
           (left->operation != OPERATION_CONSTANT ||
            number_bits(left->low) == number_bits(right->low));
}

/* A bucket holds a value plus one, so that zeroed memory is empty. */
static Value *find_bucket(const Graph *graph, const GraphNode *node) {
    const size_t mask = graph->bucket_count - 1;
    size_t index = hash_of(node) & mask;
    while (graph->buckets[index] && !is_same(&graph->nodes[graph->buckets[index] - 1], node)) {
        index = (index + 1) & mask;
    }
    return &graph->buckets[index];
}

bool graph_make_room(Graph *graph, int values) {
    size_t count = FIRST_BUCKET_COUNT;
    while (count <= 2 * (size_t)values) {
        count *= 2;
    }
    Value *buckets = ARENA_NEW(graph->arena, Value, count);
    if (!buckets) {
        return false;
    }
    graph->buckets = buckets;
    graph->bucket_count = count;
    for (Value value = 0; value < graph->count; value++) {
        if (graph->nodes[value].operation != OPERATION_SLOT) {
            *find_bucket(graph, &graph->nodes[value]) = value + 1;
        }
    }
    return true;
}

static uint32_t shape_of(Graph *graph, const GraphNode *node) {
    enum { HASH_BITS = 24, DEEPEST = 255 };
    uint64_t hash = node->operation == OPERATION_SLOT ? (uint64_t)graph->slot_count++ : 0;
    hash = node->operation == OPERATION_CONSTANT ? number_bits(node->low) : hash;
    uint32_t depth = 0;
    for (int index = 0; index < operation_arity(node->operation); index++) {
        const uint32_t shape = graph->nodes[node->operands[index]].shape;
        const uint32_t position = operation_commutes(node->operation) ? 0 : (uint32_t)index;
        hash += random_next(&(Random){(uint64_t)shape << 2 | position});
        depth = shape >> HASH_BITS >= depth ? (shape >> HASH_BITS) + 1 : depth;
    }
    hash = random_next(&(Random){hash + ((uint64_t)node->operation << 32)});
    return (depth < DEEPEST ? depth : DEEPEST) << HASH_BITS | (uint32_t)(hash >> (64 - HASH_BITS));
}

static Value append(Graph *graph, const GraphNode *node) {
    GraphNode *added = ARENA_PUSH(graph->arena, graph->nodes, graph->count);
    if (!added) {
        return VALUE_FALSE;
    }
    *added = *node;
    added->shape = shape_of(graph, node);
    return graph->count - 1;
}

static Value intern(Graph *graph, const GraphNode *node) {
    if (graph->arena->failed || ((size_t)graph->count * 2 >= graph->bucket_count &&
                                 !graph_make_room(graph, graph->count))) {
        return VALUE_FALSE;
    }
    Value *bucket = find_bucket(graph, node);
    if (*bucket == 0) {
        *bucket = append(graph, node) + 1;
    }
    return *bucket - 1;
}

bool graph_start(Graph *graph, Arena *arena) {
    *graph = (Graph){.arena = arena};
    graph_constant(graph, 0);
    graph_constant(graph, 1);
    graph_constant(graph, -1);
    return !arena->failed;
}

Graph *graph_copy(const Graph *original, Arena *arena) {
    Graph *graph = ARENA_COPY(arena, Graph, original, 1);
    GraphNode *nodes =
        arena_copy_growing(arena, original->nodes, (size_t)original->count, sizeof *nodes);
    if (!graph || !nodes) {
        return NULL;
    }
    graph->arena = arena;
    graph->nodes = nodes;
    return graph_make_room(graph, 2 * graph->count) ? graph : NULL;
}

Value graph_constant(Graph *graph, double number) {
    number += 0.0; /* no operation tells -0 from 0 */
    const bool truth = number == 0 || number == 1;
    if (truth && graph->count > VALUE_TRUE) {
        return number == 1;
    }
    return intern(graph,
                  &(GraphNode){OPERATION_CONSTANT, .truth = truth, .low = number, .high = number});
}

Value graph_slot(Graph *graph, double low, double high, bool whole) {
    const bool truth = whole && low >= 0 && high <= 1;
    return append(graph, &(GraphNode){OPERATION_SLOT, .truth = truth, .whole = whole, .low = low,
                                      .high = high});
}

Value graph_probe(Graph *graph, unsigned probed, double low, double high, bool whole) {
    const Value slot = graph_slot(graph, low, high, whole);
    graph->nodes[slot].probed = graph->arena->failed ? 0 : (uint8_t)probed;
    return slot;
}

Value graph_copy_slot(Graph *graph, GraphNode slot) {
    return append(graph, &slot);
}

static double magnitude(const GraphNode *node) {
    return isfinite(node->low) && isfinite(node->high) ? fmax(-node->low, node->high) : INFINITY;
}

/* A crude bound on the size of a result, infinite if it may be NaN. It is enough to show that most
 * scores are finite, which folds their test for that away. */
static double bound_magnitude(const Graph *graph, const GraphNode *node) {
    const double first = magnitude(&graph->nodes[node->operands[0]]);
    const GraphNode *right = &graph->nodes[node->operands[1]];
    const double second = magnitude(right);
    switch (node->operation) {
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
        return first + second;
    case OPERATION_MULTIPLY:
        return first * second;
    case OPERATION_DIVIDE:
        return right->low >= TOLERANCE && isfinite(second) ? first / right->low : INFINITY;
    case OPERATION_ABSOLUTE:
    case OPERATION_MINIMUM:
    case OPERATION_MAXIMUM:
        return fmax(first, second);
    case OPERATION_SELECT:
        return fmax(second, magnitude(&graph->nodes[node->operands[2]]));
    default:
        return INFINITY;
    }
}

static Value simplify_logic(Operation operation, Value first, Value second) {
    const Value neutral = operation == OPERATION_AND ? VALUE_TRUE : VALUE_FALSE;
    if (first == neutral || first == second) {
        return second;
    }
    /* Operands are sorted, so a constant comes first. */
    return first <= VALUE_TRUE || second == neutral ? first : NOT_SIMPLIFIED;
}

static Value simplify_select(Graph *graph, Value condition, Value when_true, Value when_false) {
    const GraphNode test = graph->nodes[condition];
    if (test.operation == OPERATION_CONSTANT || when_true == when_false) {
        return condition == VALUE_FALSE ? when_false : when_true;
    }
    if (test.operation == OPERATION_NOT) {
        return graph_select(graph, test.operands[0], when_false, when_true);
    }
    if (when_false == VALUE_FALSE && graph->nodes[when_true].truth) {
        return graph_and(graph, condition, when_true);
    }
    if (when_true == VALUE_TRUE && graph->nodes[when_false].truth) {
        return graph_or(graph, condition, when_false);
    }
    if (when_true == VALUE_FALSE && (when_false == VALUE_TRUE || when_false == condition)) {
        return when_false == condition ? VALUE_FALSE : graph_not(graph, condition);
    }
    return NOT_SIMPLIFIED;
}

static bool is_constant(const Graph *graph, Value value, double number) {
    return graph_is_constant(graph, value) && graph->nodes[value].low == number;
}

/* Only identities that hold for NaN and the infinities too. */
static Value simplify(Graph *graph, Operation operation, Value first, Value second, Value third) {
    const GraphNode *operand = &graph->nodes[first];
    switch (operation) {
    case OPERATION_AND:
    case OPERATION_OR:
        return simplify_logic(operation, first, second);
    case OPERATION_SELECT:
        return simplify_select(graph, first, second, third);
    case OPERATION_NOT:
        return operand->operation == OPERATION_NOT ? operand->operands[0] : NOT_SIMPLIFIED;
    case OPERATION_FINITE:
        return isfinite(magnitude(operand)) ? VALUE_TRUE : NOT_SIMPLIFIED;
    case OPERATION_EQUAL:
        return first == second && isfinite(magnitude(operand)) ? VALUE_TRUE : NOT_SIMPLIFIED;
    case OPERATION_ADD:
        return first == VALUE_ZERO ? second : NOT_SIMPLIFIED;
    case OPERATION_SUBTRACT:
        return second == VALUE_ZERO ? first : NOT_SIMPLIFIED;
    case OPERATION_MULTIPLY:
        if (first == VALUE_ONE) {
            return second;
        }
        return second == VALUE_ONE ? first : NOT_SIMPLIFIED;
    case OPERATION_DIVIDE:
        return second == VALUE_ONE ? first : NOT_SIMPLIFIED;
    case OPERATION_MINIMUM:
    case OPERATION_MAXIMUM: {
        const double neutral = operation == OPERATION_MINIMUM ? INFINITY : -INFINITY;
        if (first == second || is_constant(graph, first, neutral)) {
            return second;
        }
        return is_constant(graph, second, neutral) ? first : NOT_SIMPLIFIED;
    }
    default:
        return NOT_SIMPLIFIED;
    }
}

Value graph_apply(Graph *graph, Operation operation, Value first, Value second, Value third) {
    assert(first >= 0 && second >= 0 && third >= 0);
    assert(first < graph->count && second < graph->count && third < graph->count);
    if (operation_commutes(operation) && first > second) {
        return graph_apply(graph, operation, second, first, third);
    }
    const GraphNode *nodes = graph->nodes;
    if (graph_is_constant(graph, first) && graph_is_constant(graph, second) &&
        graph_is_constant(graph, third)) {
        return graph_constant(graph, operation_apply(operation, nodes[first].low, nodes[second].low,
                                                     nodes[third].low));
    }
    const Value simpler = simplify(graph, operation, first, second, third);
    if (simpler != NOT_SIMPLIFIED) {
        return simpler;
    }
    GraphNode node = {operation, {first, second, third}, .truth = operation_gives_truth(operation)};
    node.truth |= operation == OPERATION_SELECT && nodes[second].truth && nodes[third].truth;
    node.probed = nodes[first].probed | nodes[second].probed | nodes[third].probed;
    node.high = node.truth ? 1 : bound_magnitude(graph, &node);
    node.high = isnan(node.high) ? INFINITY : node.high;
    node.low = node.truth ? 0 : -node.high;
    return intern(graph, &node);
}

Value graph_fold(Graph *graph, Operation operation, const Value *items, int count) {
    assert(count > 0);
    if (count == 1) {
        return *items;
    }
    const Value first = graph_fold(graph, operation, items, count / 2);
    const Value second = graph_fold(graph, operation, items + count / 2, count - count / 2);
    return graph_apply(graph, operation, first, second, 0);
}

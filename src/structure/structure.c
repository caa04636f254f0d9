/* Builds a structure: makes the variants in a draft, copies what they need to the model's graph,
 * and writes the statements that work it out. */
#include "program/vectors.h"
#include "structure/terms.h"

typedef struct {
    Draft *draft;
    Structure *structure;
    Graph *graph;
    Value *copies; /* for each value of the draft */
    Values *needs; /* for each stage that is copied */
    int need_count;
} Copier;

static Values copies_of(const Copier *copier, Values values, Arena *arena) {
    Values copies = {ARENA_NEW(arena, Value, values.count), 0};
    for (; copies.items && copies.count < values.count; copies.count++) {
        copies.items[copies.count] = copier->copies[values.items[copies.count]];
    }
    return copies;
}

static void add_need(const Copier *copier, Values *needs, Value value) {
    values_add(needs, copier->copies[value], &copier->draft->arena);
}

/* What must be in the frame before the stage runs. A loop works out for itself what is probed. */
static Values needs_of(const Copier *copier, const Stage *stage) {
    Draft *draft = copier->draft;
    Values needs = {0};
    if (!stage_probe(stage)) {
        add_need(copier, &needs, stage->row);
        for (int read = 0; read < stage->read_count; read++) {
            add_need(copier, &needs, stage->reads[read]);
        }
        return needs;
    }
    Arena scratch = arena_make(draft->arena.allocator);
    const Values found = draft_walk_loop(draft, stage, &scratch);
    for (int index = 0; index < found.count; index++) {
        if (!draft->graph.nodes[found.items[index]].probed) {
            add_need(copier, &needs, found.items[index]);
        }
    }
    draft->arena.failed |= scratch.failed;
    arena_release(&scratch);
    return needs;
}

static void copy_stage(Copier *copier, const Stage *stage) {
    Structure *structure = copier->structure;
    Arena *arena = copier->graph->arena;
    Values *needs = ARENA_PUSH(&copier->draft->arena, copier->needs, copier->need_count);
    Stage *copy = ARENA_PUSH(arena, structure->stages, structure->stage_count);
    if (!needs || !copy) {
        return;
    }
    *needs = needs_of(copier, stage);
    const bool is_loop = stage_probe(stage) != 0;
    *copy = (Stage){stage->kind,
                    stage->node,
                    stage->list,
                    copier->copies[stage->probe_row],
                    NULL,
                    copier->copies[stage->row],
                    is_loop ? stage->read_count : 0,
                    stage->slot_count,
                    copier->graph->count,
                    ARENA_COPY(arena, int, stage->facts, stage->fact_count),
                    .fact_count = stage->fact_count,
                    .nodes = stage->nodes};
    copy->reads = copies_of(copier, (Values){stage->reads, copy->read_count}, arena).items;
    for (Value slot = stage->first_slot; slot < stage->first_slot + stage->slot_count; slot++) {
        copier->copies[slot] = graph_copy_slot(copier->graph, copier->draft->graph.nodes[slot]);
    }
}

/* Every slot that no stage fills is kept, so that those which were consecutive still are. */
static void copy_value(Copier *copier, Value value, bool is_needed) {
    const GraphNode *node = &copier->draft->graph.nodes[value];
    const Stage *stage = draft_stage_of(copier->draft, value);
    Value *copies = copier->copies;
    if (stage && is_needed) {
        copy_stage(copier, stage);
    } else if (!stage && node->operation == OPERATION_SLOT) {
        copies[value] = graph_copy_slot(copier->graph, *node);
    } else if (is_needed && node->operation == OPERATION_CONSTANT) {
        copies[value] = graph_constant(copier->graph, node->low);
    } else if (is_needed) {
        copies[value] = graph_apply(copier->graph, node->operation, copies[node->operands[0]],
                                    copies[node->operands[1]], copies[node->operands[2]]);
    }
}

static void mark_needed(Draft *draft, const Structure *structure) {
    Arena scratch = arena_make(draft->arena.allocator);
    Values roots = {0};
    for (int index = 0; index < structure->variant_count; index++) {
        const Variant *variant = &structure->variants[index];
        for (int result = 0; result < variant->result_count; result++) {
            values_add(&roots, variant->results[result], &scratch);
        }
    }
    const Values found = draft_walk(draft, roots, (Through){0}, &scratch);
    draft->pass++;
    for (int index = 0; index < found.count; index++) {
        draft->notes[found.items[index]].pass = draft->pass;
    }
    draft->arena.failed |= scratch.failed;
    arena_release(&scratch);
}

static void copy_needed(Copier *copier) {
    Draft *draft = copier->draft;
    const Structure *structure = copier->structure;
    copier->copies = ARENA_NEW(&draft->arena, Value, draft->graph.count);
    mark_needed(draft, structure);
    for (Value value = 0; value < draft->graph.count; value++) {
        if (draft->arena.failed || copier->graph->arena->failed) {
            return;
        }
        if (value < draft->shared_count) {
            copier->copies[value] = value;
        } else {
            copy_value(copier, value, draft->notes[value].pass == draft->pass);
        }
    }
    for (int index = 0; index < structure->variant_count; index++) {
        const Variant *variant = &structure->variants[index];
        for (int result = 0; result < variant->result_count; result++) {
            variant->results[result] = copier->copies[variant->results[result]];
        }
    }
}

static PackKernel choose_kernel(void) {
    switch (vectors_available()) {
#ifdef VECTORS_ON_X86
    case VECTORS_AVX512:
        return pack_kernel_avx512();
    case VECTORS_AVX2:
        return pack_kernel_avx2();
#endif
    default:
        return pack_kernel_portable();
    }
}

static bool goes_on(const Draft *draft, Graph *graph) {
    graph->arena->failed |= draft->arena.failed;
    return !graph->arena->failed;
}

enum { LEAST_RANKED = 2 }; /* any group with rivals has a ranking */

bool structure_build(Structure *structure, Graph *graph, const Record *flat, int effort) {
    *structure = (Structure){.kernel = choose_kernel()};
    Draft draft;
    Copier copier = {&draft, structure, .graph = graph};
    Terms terms;
    if (draft_start(&draft, flat, LEAST_RANKED, graph->arena->allocator)) {
        variants_make(&draft, structure, effort, graph->arena);
    }
    if (goes_on(&draft, graph)) {
        copy_needed(&copier);
    }
    if (goes_on(&draft, graph) &&
        terms_find(&terms, structure, graph, copier.needs, &draft.arena)) {
        arrays_pack(&terms);
        if (goes_on(&draft, graph)) {
            statements_write(&terms);
        }
    }
    const bool built = goes_on(&draft, graph);
    arena_release(&draft.arena);
    return built;
}

/* Cuts a model's graph into the programs that deciding and explaining run. */
#include "runtime/runtime.h"

/* Nothing in a stage's loop depends on a later stage, so order of value is order of running. */
static Program *split_at_stages(Program whole, const Record *record, Arena *arena) {
    Program *parts = ARENA_NEW(arena, Program, record->stage_count + 1);
    int next = 0;
    for (int index = 0; parts && whole.instructions && index <= record->stage_count; index++) {
        const Value end =
            index < record->stage_count ? record->stages[index].first_slot : INT32_MAX;
        parts[index].instructions = whole.instructions + next;
        for (; next < whole.count && whole.instructions[next].result < end; next++) {
            parts[index].count++;
        }
    }
    return parts;
}

static Program *build_loops(npcwhy_model *model, Slicer *slicer) {
    const Record *record = &model->record;
    Program *loops = ARENA_NEW(&model->arena, Program, record->stage_count);
    for (int index = 0; loops && index < record->stage_count; index++) {
        const Stage *stage = &record->stages[index];
        for (int read = 0; read < stage->read_count; read++) {
            slicer_need_probed(slicer, stage->reads[read]);
        }
        loops[index] = slicer_emit(slicer, &model->arena);
        slicer_clear(slicer);
    }
    return loops;
}

static void need_unless_probed(Slicer *slicer, Value value) {
    if (!slicer->graph->nodes[value].probed) {
        slicer_need(slicer, value);
    }
}

/* What a loop reads that is the same on every pass is worked out once, before it. */
static void need_for_stage(Slicer *slicer, const Stage *stage, Program loop) {
    slicer_need(slicer, stage->running_row);
    for (int read = 0; read < stage->read_count; read++) {
        need_unless_probed(slicer, stage->reads[read]);
    }
    for (int index = 0; index < loop.count; index++) {
        for (int operand = 0; operand < 3; operand++) {
            need_unless_probed(slicer, loop.instructions[index].operands[operand]);
        }
    }
}

static void build_decide(npcwhy_model *model, Slicer *slicer) {
    const Record *record = &model->record;
    for (int index = 0; index < record->stage_count; index++) {
        need_for_stage(slicer, &record->stages[index], model->decide.loops[index]);
    }
    for (int index = 0; index < model->model.machine_count; index++) {
        const MachineRecord *machine = &record->machines[index];
        slicer_need(slicer, machine->action);
        slicer_need(slicer, machine->target);
        slicer_need(slicer, machine->reason);
        slicer_need(slicer, machine->change);
    }
    model->decide.before =
        split_at_stages(slicer_emit(slicer, &model->arena), record, &model->arena);
}

static void build_follow(npcwhy_model *model, Slicer *slicer) {
    for (int index = 0; index < model->layout.count; index++) {
        slicer_need(slicer, model->record.next[index]);
    }
    for (int index = 0; index < model->model.machine_count; index++) {
        slicer_need(slicer, model->record.machines[index].kept_depth);
    }
    slicer_need(slicer, model->record.intent_accepted);
    model->follow = slicer_emit(slicer, &model->arena);
}

static void build_explain(npcwhy_model *model, Slicer *slicer) {
    for (Value value = 0; value < model->graph.count; value++) {
        need_unless_probed(slicer, value);
    }
    model->explain.before =
        split_at_stages(slicer_emit(slicer, &model->arena), &model->record, &model->arena);
    model->explain.loops = model->decide.loops;
}

typedef struct {
    Slicer *slicer;
    const Record *record;
    const Scope *scope;
    int *visitor; /* for each expression, the last node that walked it */
    int node;
} Walk;

/* Folding can leave a part of an expression out of its result, and the table still shows it. */
static void need_expression(Walk *walk, const Expression *expression) {
    if (!expression || !expression->reads_target || walk->visitor[expression->id] == walk->node) {
        return;
    }
    walk->visitor[expression->id] = walk->node;
    slicer_need_probed(walk->slicer, record_value(walk->record, walk->scope, expression));
    if (expression->kind == EXPRESSION_VALUE) {
        need_expression(walk, walk->record->model->values[expression->reference].expression);
    }
    for (int index = 0; index < expression->operand_count; index++) {
        need_expression(walk, expression->operands[index]);
    }
}

static void need_expressions(Walk *walk, Expression *const *expressions, int count) {
    for (int index = 0; index < count; index++) {
        need_expression(walk, expressions[index]);
    }
}

static void need_probe(Walk *walk, const Node *node, const Option *probe) {
    const Value values[] = {
        probe->running, probe->failed,       probe->meets, probe->allowed,     probe->modified,
        probe->finite,  probe->above_cutoff, probe->bonus, probe->switch_cost, probe->score,
        probe->sound,   probe->candidate,    probe->held,  probe->picked,      probe->excluded};
    for (int index = 0; index < COUNT_OF(values); index++) {
        slicer_need_probed(walk->slicer, values[index]);
    }
    Expression *const own[] = {node->score, node->weight, node->bonus, node->switch_cost,
                               node->hold};
    need_expressions(walk, own, COUNT_OF(own));
    need_expressions(walk, node->requirements.items, node->requirements.count);
    need_expressions(walk, node->while_requirements.items, node->while_requirements.count);
    for (int index = 0; index < node->modifier_count; index++) {
        const Modifier *modifier = &walk->record->model->modifiers[node->modifiers[index]];
        Expression *const parts[] = {modifier->when, modifier->multiply, modifier->floor,
                                     modifier->ceiling};
        need_expressions(walk, parts, COUNT_OF(parts));
    }
}

static void build_probes(npcwhy_model *model, Slicer *slicer, Arena *scratch) {
    Walk walk = {slicer, &model->record,
                 .visitor = ARENA_NEW(scratch, int, model->model.expression_count)};
    model->probes = ARENA_NEW(&model->arena, Program, model->model.node_count);
    for (; walk.visitor && model->probes && walk.node < model->model.node_count; walk.node++) {
        const Option *probe = &model->record.nodes[walk.node].probe;
        if (probe->scope) {
            walk.scope = probe->scope;
            need_probe(&walk, &model->model.nodes[walk.node], probe);
            model->probes[walk.node] = slicer_emit(slicer, &model->arena);
            slicer_clear(slicer);
        }
    }
}

bool schedules_build(npcwhy_model *model) {
    Arena scratch = arena_make(model->arena.allocator);
    Slicer slicer;
    if (slicer_start(&slicer, &model->graph, &scratch)) {
        build_probes(model, &slicer, &scratch);
        model->decide.loops = build_loops(model, &slicer);
    }
    if (model->decide.loops) {
        build_decide(model, &slicer);
        build_follow(model, &slicer);
        slicer_clear(&slicer);
        build_explain(model, &slicer);
    }
    model->arena.failed |= scratch.failed;
    arena_release(&scratch);
    return !model->arena.failed;
}

/* The scheduler: slices a model's one graph into the routines that run, so that each caller
 * evaluates only what it reads.
 *
 *     decide    what each machine's action, target, reason and change need
 *     follow    what the next state, exits and enters need besides; run only on demand
 *     plans     what the plans need; run on demand, since the structured program may skip them
 *     explain   every value that does not depend on a probe slot, with none fused away
 *     loops     for each stage, what depends on its probe slots; run once for each row or plan,
 *               or with loops_build, for a block of rows at once
 *     probes    for each node that picks a target, all that an explanation shows of one row
 *
 * A value that is needed needs the stage that fills it, and all which that reads. Each value is
 * worked out in the innermost loop whose probe slots it depends on, and so is hoisted out of the
 * others. A schedule is split at the first slot of each stage in it. Fusion may drop a value that
 * has one reader, so every value that C code takes from the frame is counted as having one more. */
#include "runtime/lists.h"

#include <assert.h>
#include <stdlib.h>

/* What one schedule is made from. */
typedef struct {
    Program program;
    int *stages, *fields;
    int stage_count, field_count;
} Slice;

typedef struct {
    npcwhy_model *model;
    const Stage *stages;
    int stage_count;
    Arena scratch;
    Slicer slicer;
    int followed_count; /* of the slicer's `found`: their stages' reads are needed too */
    int *stage_of;      /* for each value: the stage that fills it, plus one, or 0 */
    bool *is_listed;    /* for each stage: a slice since the slicer was cleared has it */
    int *readers;       /* for each value, when deciding */
    Slice *passes;      /* for each stage */
    const Schedule *explain_loops;
} Builder;

/* ---- Slices ---- */

static unsigned innermost(unsigned probed) {
    while (probed & (probed - 1)) {
        probed &= probed - 1;
    }
    return probed;
}

static void need_reads(Builder *builder, const Stage *stage, unsigned probe) {
    slicer_need_probed(&builder->slicer, stage->row, probe);
    for (int read = 0; read < stage->read_count; read++) {
        slicer_need_probed(&builder->slicer, stage->reads[read], probe);
    }
}

static int compare_numbers(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

/* Follows all that has become needed through its stages, and gives those of them that belong in
 * this kind of loop. */
static void find_stages(Builder *builder, unsigned probe, Slice *slice) {
    const npcwhy_model *model = builder->model;
    for (; builder->followed_count < builder->slicer.found_count; builder->followed_count++) {
        const Value value = builder->slicer.found[builder->followed_count];
        const int index = builder->stage_of[value] - 1;
        if (index < 0 || builder->is_listed[index]) {
            continue;
        }
        builder->is_listed[index] = true;
        need_reads(builder, &builder->stages[index], probe);
        int *entry = innermost(model->graph.nodes[value].probed) == probe
                         ? ARENA_PUSH(&builder->model->arena, slice->stages, slice->stage_count)
                         : NULL;
        if (entry) {
            *entry = index;
        }
    }
    if (slice->stage_count > 1) {
        qsort(slice->stages, (size_t)slice->stage_count, sizeof *slice->stages, compare_numbers);
    }
}

/* What has become needed since the last slice, for a loop of this kind, or with 0 for none. */
static Slice cut(Builder *builder, unsigned probe) {
    Slice slice = {0};
    find_stages(builder, probe, &slice);
    const Program all = slicer_emit(&builder->slicer, &builder->scratch);
    Instruction *own = ARENA_NEW(&builder->scratch, Instruction, all.count);
    slice.program.instructions = own;
    for (int index = 0; own && index < all.count; index++) {
        if (innermost(builder->model->graph.nodes[all.instructions[index].result].probed) ==
            probe) {
            own[slice.program.count++] = all.instructions[index];
        }
    }
    return slice;
}

static void clear(Builder *builder) {
    for (int index = 0; index < builder->slicer.found_count; index++) {
        const int stage = builder->stage_of[builder->slicer.found[index]] - 1;
        if (stage >= 0) {
            builder->is_listed[stage] = false;
        }
    }
    slicer_clear(&builder->slicer);
    builder->followed_count = 0;
}

/* One pass over a row of a list, or with -1 over a plan's world. It clears the slicer. */
static Slice cut_pass(Builder *builder, unsigned probe, int list, Value probe_row) {
    Slice slice = cut(builder, probe);
    for (int field = 0; list >= 0 && field < builder->model->model.inputs[list].field_names.count;
         field++) {
        int *entry = builder->slicer.needed[probe_row + 1 + field]
                         ? ARENA_PUSH(&builder->model->arena, slice.fields, slice.field_count)
                         : NULL;
        if (entry) {
            *entry = field;
        }
    }
    clear(builder);
    return slice;
}

/* All that a stage reads is numbered below its first slot, so splitting there keeps the order
 * right. */
static Schedule compile(const Builder *builder, Slice slice, const Schedule *loops,
                        const int *readers) {
    npcwhy_model *model = builder->model;
    const Schedule schedule = {ARENA_NEW(&model->arena, Routine, slice.stage_count + 1),
                               slice.stages,
                               slice.stage_count,
                               loops,
                               .fields = slice.fields,
                               .field_count = slice.field_count};
    const Program whole = slice.program;
    int next = 0;
    for (int index = 0; schedule.before && whole.instructions && index <= slice.stage_count;
         index++) {
        const Value end =
            index < slice.stage_count ? builder->stages[slice.stages[index]].first_slot : INT32_MAX;
        Program part = {whole.instructions + next, 0};
        for (; next < whole.count && whole.instructions[next].result < end; next++) {
            part.count++;
        }
        schedule.before[index] = routine_compile(&model->graph, part, readers, &model->arena);
    }
    return schedule;
}

/* ---- Deciding ---- */

static Slice counted(Builder *builder, Slice slice) {
    program_count_readers(slice.program, builder->readers);
    return slice;
}

/* For a value that plain C reads from the frame. */
static void need_result(Builder *builder, Value value) {
    slicer_need(&builder->slicer, value);
    builder->readers[value]++;
}

static Slice cut_loop(Builder *builder, const Stage *stage) {
    assert(stage->row < stage->first_slot);
    builder->readers[stage->row]++;
    for (int read = 0; read < stage->read_count; read++) {
        builder->readers[stage->reads[read]]++;
    }
    need_reads(builder, stage, stage_probe(stage));
    return counted(builder, cut_pass(builder, stage_probe(stage),
                                     stage->read_count > 0 ? stage->list : -1, stage->probe_row));
}

/* A game may ask for any group's plan, so each is searched for, whatever reads it. */
static void need_plans(Builder *builder) {
    const Record *record = &builder->model->record;
    for (int index = 0; index < record->model->node_count; index++) {
        if (record->model->nodes[index].choose == CHOOSE_PLAN) {
            need_result(builder, record->stages[record->nodes[index].plan_stage].first_slot);
        }
    }
}

static void need_outcomes(Builder *builder) {
    const Record *record = &builder->model->record;
    need_plans(builder);
    for (int index = 0; index < record->model->machine_count; index++) {
        const MachineRecord *machine = &record->machines[index];
        need_result(builder, machine->action);
        need_result(builder, machine->target);
        need_result(builder, machine->reason);
        need_result(builder, machine->change);
    }
}

static void need_next(Builder *builder) {
    const Record *record = &builder->model->record;
    for (int index = 0; index < record->layout->count; index++) {
        need_result(builder, record->next[index]);
    }
    for (int index = 0; index < record->layout->target_count; index++) {
        need_result(builder, record->remembers[index]);
    }
    for (int index = 0; index < record->model->machine_count; index++) {
        need_result(builder, record->machines[index].kept_depth);
    }
    need_result(builder, record->intent_accepted);
}

/* ---- Explaining ---- */

static Slice cut_explain(Builder *builder) {
    const Graph *graph = &builder->model->graph;
    for (Value value = 0; value < graph->count; value++) {
        if (!graph->nodes[value].probed) {
            slicer_need(&builder->slicer, value);
        }
    }
    return cut(builder, 0);
}

typedef struct {
    Slicer *slicer;
    const Record *record;
    const Scope *scope;
    int *visitor; /* for each expression, the last node that walked it */
    int node;
} Walk;

static void need_for_target(const Walk *walk, Value value) {
    slicer_need_probed(walk->slicer, value, PROBE_TARGET);
}

/* Folding can leave a part of an expression out of its result, and the table still shows it. */
static void need_expression(Walk *walk, const Expression *expression) {
    if (!expression || !expression->reads_target || walk->visitor[expression->id] == walk->node) {
        return;
    }
    walk->visitor[expression->id] = walk->node;
    const bool is_aggregate = expression_is_aggregate(expression);
    for (int part = 0; part < (is_aggregate ? AGGREGATE_IDS : 1); part++) {
        need_for_target(walk, record_aggregate_part(walk->record, walk->scope, expression,
                                                    (AggregatePart)part));
    }
    if (expression->kind == EXPRESSION_VALUE) {
        need_expression(walk, walk->record->model->values[expression->reference].expression);
    }
    for (int index = is_aggregate; index < expression->operand_count; index++) {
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
        probe->running, probe->failed,       probe->meets,  probe->allowed,     probe->modified,
        probe->finite,  probe->above_cutoff, probe->bonus,  probe->switch_cost, probe->score,
        probe->sound,   probe->candidate,    probe->held,   probe->picked,      probe->excluded,
        probe->goes_on, probe->needless,     probe->passes, probe->stuck_on,    probe->rest_left,
        probe->resting};
    for (int index = 0; index < COUNT_OF(values); index++) {
        need_for_target(walk, values[index]);
    }
    Expression *const own[] = {node->score,       node->weight, node->bonus,
                               node->switch_cost, node->hold,   node->done_when};
    need_expressions(walk, own, COUNT_OF(own));
    /* A group's row names the condition of the step that it is stuck on. */
    for (const Node *below = node; below < &walk->record->model->nodes[node->end]; below++) {
        need_expressions(walk, below->requirements.items, below->requirements.count);
        need_expressions(walk, below->while_requirements.items, below->while_requirements.count);
    }
    for (int index = 0; index < node->modifier_count; index++) {
        const Modifier *modifier = &walk->record->model->modifiers[node->modifiers[index]];
        Expression *const parts[] = {modifier->when, modifier->multiply, modifier->floor,
                                     modifier->ceiling};
        need_expressions(walk, parts, COUNT_OF(parts));
    }
}

static void build_probes(Builder *builder) {
    npcwhy_model *model = builder->model;
    Walk walk = {&builder->slicer, &model->record,
                 .visitor = ARENA_NEW(&builder->scratch, int, model->model.expression_count)};
    model->probes = ARENA_NEW(&model->arena, Schedule, model->model.node_count);
    for (; walk.visitor && model->probes && walk.node < model->model.node_count; walk.node++) {
        const Node *node = &model->model.nodes[walk.node];
        const Option *probe = &model->record.nodes[walk.node].probe;
        if (probe->scope) {
            walk.scope = probe->scope;
            need_probe(&walk, node, probe);
            for (int index = 0; index < model->hazards[walk.node].count; index++) {
                need_for_target(&walk, model->hazards[walk.node].items[index].happens);
            }
            const Slice slice = cut_pass(builder, PROBE_TARGET, node->targets, probe->target);
            model->probes[walk.node] = compile(builder, slice, builder->explain_loops, NULL);
        }
    }
}

/* ---- All the schedules ---- */

static bool start(Builder *builder, npcwhy_model *model, const Stage *stages, int stage_count) {
    *builder = (Builder){model, stages, stage_count, .scratch = arena_make(model->arena.allocator)};
    builder->stage_of = ARENA_NEW(&builder->scratch, int, model->graph.count);
    builder->is_listed = ARENA_NEW(&builder->scratch, bool, stage_count);
    builder->readers = ARENA_NEW(&builder->scratch, int, model->graph.count);
    builder->passes = ARENA_NEW(&builder->scratch, Slice, stage_count);
    if (!slicer_start(&builder->slicer, &model->graph, &builder->scratch) ||
        builder->scratch.failed) {
        return false;
    }
    for (int index = 0; index < stage_count; index++) {
        for (int slot = 0; slot < stages[index].slot_count; slot++) {
            builder->stage_of[stages[index].first_slot + slot] = index + 1;
        }
    }
    return true;
}

static bool finish(Builder *builder) {
    builder->model->arena.failed |= builder->scratch.failed;
    arena_release(&builder->scratch);
    return !builder->model->arena.failed;
}

static void cut_loops(Builder *builder) {
    for (int index = 0; index < builder->stage_count; index++) {
        if (stage_probe(&builder->stages[index])) {
            builder->passes[index] = cut_loop(builder, &builder->stages[index]);
        }
    }
}

/* Only the record's own plan stages have planners. Any other borrows that of its group. */
static void compile_loops(const Builder *builder, Schedule *loops, const int *readers) {
    const Record *record = &builder->model->record;
    for (int index = 0; index < builder->stage_count; index++) {
        const Stage *stage = &builder->stages[index];
        if (stage_probe(stage)) {
            loops[index] = compile(builder, builder->passes[index], loops, readers);
            loops[index].stage = stage;
        }
        if (stage->kind == STAGE_PLAN) {
            loops[index].planner =
                builder->stages == record->stages ? index : record->nodes[stage->node].plan_stage;
            loops[index].rules =
                plan_rules_create(builder->model, stage, builder->passes[index].program,
                                  builder->stages == record->stages);
        }
    }
}

/* Every reader is counted before anything is compiled. */
static void build(Builder *builder, Schedule *loops, Schedule *explain_loops) {
    npcwhy_model *model = builder->model;
    builder->explain_loops = explain_loops;
    build_probes(builder);
    cut_loops(builder);
    need_outcomes(builder);
    const Slice decide = counted(builder, cut(builder, 0));
    need_next(builder);
    const Slice follow = counted(builder, cut(builder, 0));
    compile_loops(builder, loops, builder->readers);
    compile_loops(builder, explain_loops, NULL);
    model->decide = compile(builder, decide, loops, builder->readers);
    model->follow = compile(builder, follow, loops, builder->readers);
    clear(builder);
    need_plans(builder);
    model->plans = compile(builder, cut(builder, 0), loops, builder->readers);
    clear(builder);
    model->explain = compile(builder, cut_explain(builder), explain_loops, NULL);
}

/* A pass that holds stages of its own stays with its routines, as does one that reads one row. */
static bool suits_columns(const Stage *stage, const Slice *pass) {
    return stage->read_count > 0 && stage->kind != STAGE_PLAN &&
           stage->kind != STAGE_RUNNING_TARGET && pass->stage_count == 0;
}

static void compile_columns(Builder *builder, Schedule *loops) {
    npcwhy_model *model = builder->model;
    ListLayout *layout = &model->list_layout;
    PassCompiler *compiler =
        layout->tables ? pass_compiler_create(&model->graph, &builder->scratch) : NULL;
    for (int index = 0; compiler && index < builder->stage_count; index++) {
        const Stage *stage = &builder->stages[index];
        if (!suits_columns(stage, &builder->passes[index])) {
            continue;
        }
        const PassRequest request = {builder->passes[index].program, stage->probe_row,
                                     &layout->tables[stage->list], stage_results(stage),
                                     layout->first_free};
        const ColumnPass *pass = pass_compile(compiler, &request, &model->arena);
        loops[index].columns = pass;
        if (pass && pass->column_count > layout->column_count) {
            layout->column_count = pass->column_count;
        }
        if (pass && pass->truth_count > layout->truth_count) {
            layout->truth_count = pass->truth_count;
        }
    }
}

bool schedules_build(npcwhy_model *model) {
    model->list_layout = list_layout_create(&model->model, &model->arena);
    const int stage_count = model->record.stage_count;
    Schedule *loops = ARENA_NEW(&model->arena, Schedule, 2 * stage_count);
    Builder builder;
    if (start(&builder, model, model->record.stages, stage_count) && loops) {
        build(&builder, loops, loops + stage_count);
    }
    return finish(&builder);
}

Schedule schedule_trim(const npcwhy_model *model, const Value *values, int count, Arena *arena) {
    if (model->record.stage_count > 0) {
        return model->explain;
    }
    npcwhy_model lender = *model;
    lender.arena = arena_make(arena->allocator);
    Builder builder;
    Schedule schedule = {0};
    if (start(&builder, &lender, NULL, 0)) {
        need_outcomes(&builder);
        need_next(&builder);
        for (int index = 0; index < count; index++) {
            need_result(&builder, values[index]);
        }
        const Slice slice = counted(&builder, cut(&builder, 0));
        schedule = compile(&builder, slice, NULL, builder.readers);
    }
    arena->failed |= !finish(&builder);
    arena_adopt(arena, &lender.arena);
    return schedule;
}

const Schedule *loops_build(npcwhy_model *model, const Stage *stages, int stage_count) {
    Schedule *loops = ARENA_NEW(&model->arena, Schedule, stage_count);
    Builder builder;
    if (start(&builder, model, stages, stage_count) && loops) {
        cut_loops(&builder);
        compile_loops(&builder, loops, builder.readers);
        compile_columns(&builder, loops);
    }
    return finish(&builder) ? loops : NULL;
}

/* One decision. The world's frame already holds the inputs. This copies the state into it, runs
 * each machine's variant of the structured program (structure/structure.h) or else one of the flat
 * schedules (schedule.c), and reads the answer from the frame. */
#include "runtime/runtime.h"

#include "base/limits.h"
#include "structure/structure.h"

#include <assert.h>

/* A machine's action, status, target and first timer. */
enum { LEAST_VARIABLES = 4 };

static inline npcwhy_result begin(npcwhy_world *world, const npcwhy_state *state) {
    const npcwhy_model *model = world->model;
    world->decided = state->model == model && world->missing_count == 0;
    if (!world->decided) {
        return state->model == model ? NPCWHY_MISSING_INPUT : NPCWHY_BAD_STATE;
    }
    /* The state's slots are consecutive. Many models have only the first few. */
    assert(model->record.bindings.state[model->layout.count - 1] ==
           model->record.bindings.state[0] + model->layout.count - 1);
    double *slots = &world->frame[model->record.bindings.state[0]];
    for (int index = 0; index < LEAST_VARIABLES; index++) {
        slots[index] = state->values[index];
    }
    if (model->layout.count > LEAST_VARIABLES) {
        memcpy(slots + LEAST_VARIABLES, state->values + LEAST_VARIABLES,
               (size_t)(model->layout.count - LEAST_VARIABLES) * sizeof *slots);
    }
    if (model->record.stage_count > 0) {
        world_find_targets(world, state);
    }
    return NPCWHY_OK;
}

void stage_run(npcwhy_world *world, const Schedule *loop) {
    const Stage *stage = loop->stage;
    if (stage->kind == STAGE_PLAN) {
        planner_run(world->planners[loop->planner], stage, world->model->record.bindings.inputs,
                    world, loop);
    } else if (stage->kind == STAGE_FIELDS) {
        world_fetch_fields(world, stage);
    } else if (stage_probe(stage) == PROBE_TARGET) {
        shortlist_run(world, stage, loop);
    } else {
        aggregate_run(world, stage, loop);
    }
}

npcwhy_result world_run(npcwhy_world *world, const npcwhy_state *state, const Schedule *schedule) {
    const npcwhy_result result = begin(world, state);
    if (result != NPCWHY_OK) {
        return result;
    }
    world->decision_count++;
    schedule_run(world, schedule);
    for (int machine = 0; machine < world->model->model.machine_count; machine++) {
        world->results[machine] = world->model->results[machine];
    }
    world->followed = false;
    world->planned = true;
    return NPCWHY_OK;
}

static ALWAYS_INLINE void run_variants(npcwhy_world *world, const npcwhy_state *state,
                                       int machines) {
    const npcwhy_model *model = world->model;
    const Structure *structure = world->structure;
    world->decision_count++;
    world->followed = true;
    world->planned = false;
    for (int index = 0; index < machines; index++) {
        const MachineLayout *machine = &model->layout.machines[index];
        const int key = variant_key(machine, (int)state->values[machine->action],
                                    is_true(state->values[machine->status]));
        const Variant *variant = &structure->variants[structure->variant_numbers[index][key]];
        world->results[index] = variant->results;
        variant_run(world, variant);
    }
}

static ALWAYS_INLINE npcwhy_result decide_for(npcwhy_world *world, const npcwhy_state *state,
                                              int machines) {
    if (!world->structure) {
        return world_run(world, state, &world->model->decide);
    }
    const npcwhy_result result = begin(world, state);
    if (result == NPCWHY_OK) {
        run_variants(world, state, machines);
    }
    return result;
}

npcwhy_result world_decide(npcwhy_world *world, const npcwhy_state *state) {
    return decide_for(world, state, world->model->model.machine_count);
}

static inline int32_t result_of(const npcwhy_world *world, int machine, Result result) {
    return (int32_t)world->frame[world->results[machine][result]];
}

static inline npcwhy_decision decision_of(const npcwhy_world *world, int machine) {
    return (npcwhy_decision){result_of(world, machine, RESULT_ACTION),
                             result_of(world, machine, RESULT_TARGET),
                             (npcwhy_reason)result_of(world, machine, RESULT_REASON),
                             (npcwhy_change)result_of(world, machine, RESULT_CHANGE)};
}

npcwhy_decision world_decision(const npcwhy_world *world, int machine) {
    return decision_of(world, machine);
}

bool world_follow(npcwhy_world *world) {
    if (world->decided && !world->followed) {
        schedule_run(world, &world->model->follow);
        world->followed = true;
    }
    return world->decided;
}

const char *world_target_id(const npcwhy_world *world, npcwhy_decision decision) {
    return decision.target < 0 ? NULL
                               : world->lists[world->model->model.nodes[decision.action].targets]
                                     .ids[decision.target];
}

/* The graph knows targets by their rows, so it cannot see that a lost one has an entry already. */
static void drop_other_entries(npcwhy_state *next, const StateVariable *kept, const TargetId *ids,
                               const char *id) {
    const NodeLayout *positions = &next->model->layout.nodes[kept->owner];
    for (int entry = 0; entry < LIMIT_RESTING; entry++) {
        if (entry != kept->depth && strcmp(ids[kept->target - kept->depth + entry].text, id) == 0) {
            next->values[positions->cooldown + entry] = 0;
        }
    }
}

/* In the place of each resting target, `next` says for now whether it becomes the current one. */
static void write_resting_targets(const npcwhy_world *world, npcwhy_state *next) {
    const npcwhy_model *model = world->model;
    for (int target = model->model.machine_count; target < model->layout.target_count; target++) {
        const StateVariable *variable = &model->layout.variables[model->layout.targets[target]];
        const char *id = world->ids[target].text;
        if (next->values[model->layout.targets[target]] != 0) {
            id = world->ids[model->model.nodes[variable->owner].machine].text;
            drop_other_entries(next, variable, world->ids, id);
            /* A saved game may have left an action without its target, and then nobody rests. */
            if (!*id) {
                next->values[model->layout.nodes[variable->owner].cooldown + variable->depth] = 0;
            }
        }
        state_set_target(next, target, state_target_list(next, target) < 0 ? "" : id);
        next->values[model->layout.targets[target]] = NPCWHY_NONE;
    }
}

static void write_targets(const npcwhy_world *world, npcwhy_state *next) {
    const npcwhy_model *model = world->model;
    for (int machine = 0; machine < model->model.machine_count; machine++) {
        const char *id = world_target_id(world, world_decision(world, machine));
        state_set_target(next, machine, id ? id : "");
        next->values[model->layout.machines[machine].target] = NPCWHY_NONE;
    }
    if (world->ids) {
        write_resting_targets(world, next);
    }
}

/* Only a cooldown that has just started can need rounding. */
static void round_cooldowns(const npcwhy_world *world, npcwhy_state *next) {
    const StateLayout *layout = &world->model->layout;
    const double *before = &world->frame[world->model->record.bindings.state[0]];
    for (int position = layout->first_node_variable; position < layout->count; position++) {
        if (next->values[position] != before[position]) {
            next->values[position] =
                state_variable_keep(layout->variables[position].kind, next->values[position]);
        }
    }
}

static ALWAYS_INLINE void write_next(npcwhy_world *world, npcwhy_state *next, int machines) {
    const npcwhy_model *model = world->model;
    const double *frame = world->frame;
    if (!world->followed) {
        world_follow(world);
    }
    for (int index = 0; index < machines; index++) {
        const MachineLayout *machine = &model->layout.machines[index];
        const Value *results = world->results[index] + RESULT_NEXT;
#pragma GCC unroll 4
        for (int variable = 0, count = machine->variable_count; variable < count; variable++) {
            next->values[machines == 1 ? variable : machine->variables[variable]] =
                frame[results[variable]];
        }
    }
    if (model->layout.first_node_variable < model->layout.count) {
        round_cooldowns(world, next);
    }
    if (model->record.stage_count > 0) {
        write_targets(world, next);
    }
}

void world_write_next(npcwhy_world *world, npcwhy_state *next) {
    write_next(world, next, world->model->model.machine_count);
}

static ALWAYS_INLINE npcwhy_result decide_and_keep(npcwhy_world *world, const npcwhy_state *state,
                                                   npcwhy_decision *decisions, npcwhy_state *next,
                                                   int machines) {
    const npcwhy_result result =
        next && next->model != world->model ? NPCWHY_BAD_STATE : decide_for(world, state, machines);
    if (result != NPCWHY_OK) {
        return result;
    }
    for (int machine = 0; machine < machines; machine++) {
        decisions[machine] = decision_of(world, machine);
    }
    if (next) {
        write_next(world, next, machines);
    }
    return NPCWHY_OK;
}

/* Most models have one machine, and get a copy of the code without the loops. */
static FLOATS_INSIDE npcwhy_result decide(npcwhy_world *world, const npcwhy_state *state,
                                          npcwhy_decision *decisions, npcwhy_state *next) {
    const int machines = world->model->model.machine_count;
    return machines == 1 ? decide_and_keep(world, state, decisions, next, 1)
                         : decide_and_keep(world, state, decisions, next, machines);
}

npcwhy_result npcwhy_decide(npcwhy_world *world, const npcwhy_state *state,
                            npcwhy_decision *decisions, npcwhy_state *next) {
    RETURN_WITH_DEFAULT_FLOATS(decide(world, state, decisions, next));
}

/* ---- More about the last decision ---- */

/* The nodes from an action up to, but not including, the deepest level that continues. */
static FLOATS_INSIDE int32_t list_levels(npcwhy_world *world, bool entering, int32_t *nodes,
                                         int32_t capacity) {
    const npcwhy_model *model = world->model;
    int32_t count = 0;
    for (int index = 0; world_follow(world) && index < model->model.machine_count; index++) {
        const Value before = model->record.bindings.state[model->layout.machines[index].action];
        int node = entering ? result_of(world, index, RESULT_ACTION) : (int)world->frame[before];
        const int levels =
            node < 0 ? 0
                     : model->model.nodes[node].depth - result_of(world, index, RESULT_KEPT_DEPTH);
        for (int level = 0; level < levels; level++, node = model->model.nodes[node].parent) {
            const int position = count + (entering ? levels - 1 - level : level);
            if (position < capacity) {
                nodes[position] = node;
            }
        }
        count += levels;
    }
    return count;
}

int32_t npcwhy_last_exits(npcwhy_world *world, int32_t *nodes, int32_t capacity) {
    RETURN_WITH_DEFAULT_FLOATS(list_levels(world, false, nodes, capacity));
}

int32_t npcwhy_last_enters(npcwhy_world *world, int32_t *nodes, int32_t capacity) {
    RETURN_WITH_DEFAULT_FLOATS(list_levels(world, true, nodes, capacity));
}

static FLOATS_INSIDE int32_t list_plan(npcwhy_world *world, int32_t group, int32_t *nodes,
                                       int32_t capacity) {
    const npcwhy_model *model = world->model;
    if (!world->decided || !is_handle(group, model->model.node_count) ||
        model->model.nodes[group].choose != CHOOSE_PLAN) {
        return 0;
    }
    if (!world->planned) {
        schedule_run(world, &model->plans);
        world->planned = true;
    }
    const Planner *planner = world->planners[model->record.nodes[group].plan_stage];
    const int length = planner_length(planner);
    for (int index = 0; index < length && index < capacity; index++) {
        nodes[index] = planner_step(planner, index).node;
    }
    return length;
}

int32_t npcwhy_last_plan(npcwhy_world *world, int32_t group, int32_t *nodes, int32_t capacity) {
    RETURN_WITH_DEFAULT_FLOATS(list_plan(world, group, nodes, capacity));
}

static FLOATS_INSIDE npcwhy_intent_verdict judge_intent(npcwhy_world *world) {
    if (!world_follow(world)) {
        return NPCWHY_INTENT_NONE;
    }
    const bool legal = result_of(world, 0, RESULT_INTENT_ACCEPTED) != 0;
    return world->proposal_verdict == NPCWHY_INTENT_ACCEPTED && !legal ? NPCWHY_INTENT_NOT_ALLOWED
                                                                       : world->proposal_verdict;
}

npcwhy_intent_verdict npcwhy_last_intent(npcwhy_world *world) {
    RETURN_WITH_DEFAULT_FLOATS(judge_intent(world));
}

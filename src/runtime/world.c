/* A world: its frame, where the programs read its inputs, params and event. */
#include "runtime/runtime.h"

#include "structure/structure.h"

#include <assert.h>

void world_store_input(npcwhy_world *world, int input, double value) {
    double *slot = &world->inputs[input];
    world->missing_count += (isnan(value) != 0) - (isnan(*slot) != 0);
    assert(world->missing_count >= 0);
    world->decided = false;
    *slot = value;
}

void world_reset_input(npcwhy_world *world, int input, bool allows_default) {
    const Input *declared = &world->model->model.inputs[input];
    world->lists[input] = (TargetList){0};
    world_store_input(world, input, allows_default ? input_default(declared) : NAN);
}

static bool fill(npcwhy_world *world) {
    const Model *model = &world->model->model;
    const Record *record = &world->model->record;
    world->frame = frame_create(&world->model->graph, &world->arena);
    world->lists = ARENA_NEW(&world->arena, TargetList, model->input_names.count);
    world_create_columns(world);
    world->planners = ARENA_NEW(&world->arena, Planner *, record->stage_count);
    world->structure = world->model->structure;
    world->calls =
        ARENA_NEW(&world->arena, RegionCall, world->structure ? world->structure->region_count : 0);
    world->results = ARENA_NEW(&world->arena, const Value *, model->machine_count);
    if (record->layout->target_count > model->machine_count) {
        world->ids = ARENA_NEW(&world->arena, TargetId, record->layout->target_count);
    }
    for (int index = 0; !world->arena.failed && index < record->stage_count; index++) {
        if (record->stages[index].kind == STAGE_PLAN) {
            world->planners[index] = planner_create(model, &record->stages[index], &world->arena);
        }
    }
    if (world->arena.failed) {
        return false;
    }
    world->inputs = world->frame + (model->input_names.count ? record->bindings.inputs[0] : 0);
    for (int index = 0; index < model->input_names.count; index++) {
        assert(record->bindings.inputs[index] == record->bindings.inputs[0] + index);
        world_reset_input(world, index, true);
    }
    world->frame[record->bindings.event] = NPCWHY_NONE;

    npcwhy_set_profile(world, NPCWHY_NONE);
    return npcwhy_set_intent(world, NULL, 0) == NPCWHY_OK;
}

static FLOATS_INSIDE npcwhy_world *create(const npcwhy_model *model) {
    npcwhy_world *world = arena_create_owner(model->arena.allocator, sizeof *world);
    if (!world) {
        return NULL;
    }
    world->model = model;
    world->proposal_text = world->proposal_fault = buffer_make(model->arena.allocator);
    if (!fill(world)) {
        npcwhy_world_free(world);
        return NULL;
    }
    return world;
}

npcwhy_world *npcwhy_world_create(const npcwhy_model *model) {
    RETURN_WITH_WHOLE_DEFAULT_FLOATS(create(model));
}

void npcwhy_world_free(npcwhy_world *world) {
    if (world) {
        buffer_release(&world->proposal_text);
        buffer_release(&world->proposal_fault);
        arena_release(&world->arena);
    }
}

static FLOATS_INSIDE npcwhy_result set_param(npcwhy_world *world, int32_t param, double value) {
    if (!is_handle(param, world->model->model.param_names.count)) {
        return NPCWHY_BAD_HANDLE;
    }
    const double admitted = param_admit(&world->model->model.params[param], value);
    if (isnan(admitted)) {
        return NPCWHY_BAD_VALUE;
    }
    world->frame[world->model->record.bindings.params[param]] = admitted;
    world->decided = false;
    return NPCWHY_OK;
}

npcwhy_result npcwhy_set_param(npcwhy_world *world, int32_t param, double value) {
    RETURN_WITH_DEFAULT_FLOATS(set_param(world, param, value));
}

npcwhy_result npcwhy_set_profile(npcwhy_world *world, int32_t profile) {
    const Model *model = &world->model->model;
    if (profile != NPCWHY_NONE && !is_handle(profile, model->profile_names.count)) {
        return NPCWHY_BAD_HANDLE;
    }
    const Value *slots = world->model->record.bindings.params;
    world->decided = false;
    world->profile = profile;
    for (int param = 0; param < model->param_names.count; param++) {
        world->frame[slots[param]] = model->params[param].value;
    }
    for (int index = 0; profile != NPCWHY_NONE && index < model->profiles[profile].setting_count;
         index++) {
        const Setting *setting = &model->profiles[profile].settings[index];
        world->frame[slots[setting->param]] = setting->value;
    }
    return NPCWHY_OK;
}

npcwhy_result npcwhy_set_event(npcwhy_world *world, int32_t event) {
    if (event != NPCWHY_NONE && !is_handle(event, world->model->model.event_names.count)) {
        return NPCWHY_BAD_HANDLE;
    }
    world->frame[world->model->record.bindings.event] = event;
    world->decided = false;
    return NPCWHY_OK;
}

static FLOATS_INSIDE int32_t find_missing_input(const npcwhy_world *world) {
    for (int input = 0; input < world->model->model.input_names.count; input++) {
        if (isnan(world_input(world, input))) {
            return input;
        }
    }
    return NPCWHY_NONE;
}

int32_t npcwhy_missing_input(const npcwhy_world *world) {
    RETURN_WITH_DEFAULT_FLOATS(find_missing_input(world));
}

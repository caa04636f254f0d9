/* Explains one decision. It runs the `explain` schedule, which leaves every step of the record in
 * the world's frame, and then only reads: the outcome, the table (rows.c), the transitions
 * (checks.c), the starting facts (facts.c) and the closing sentence (summary.c). So it cannot
 * disagree with a decision. */
#include "explain/narrator.h"

static void add_level(Narrator *narrator, Outcome *outcome, int group, int choice) {
    Level *level = ARENA_PUSH(narrator->arena, outcome->path, outcome->path_length);
    if (level) {
        *level = (Level){group, choice,
                         (npcwhy_reason)number_at(narrator, narrator->record->nodes[group].reason)};
    }
}

static void trace_path(Narrator *narrator, Outcome *outcome, int node) {
    if (node != ROOT) {
        const int group = narrator->model->nodes[node].parent;
        trace_path(narrator, outcome, group);
        add_level(narrator, outcome, group, node);
    }
}

static void read_outcome(Narrator *narrator, int machine, Outcome *outcome) {
    outcome->decision = world_decision(narrator->world, machine);
    outcome->release =
        (npcwhy_release)number_at(narrator, narrator->record->machines[machine].release);
    const int action = outcome->decision.action;
    const char *id = world_target_id(narrator->world, outcome->decision);
    outcome->target_id = id ? arena_copy_text(narrator->arena, id, strlen(id)) : NULL;
    SAY(narrator, action < 0 ? "nothing" : node_name(narrator, action), id ? ":" : "",
        id ? id : "");
    outcome->name = take(narrator);
    if (action < 0) {
        add_level(narrator, outcome, ROOT, NPCWHY_NONE);
    } else {
        trace_path(narrator, outcome, action);
    }
}

static int32_t *read_levels(Narrator *narrator, int32_t (*list)(npcwhy_world *, int32_t *, int32_t),
                            int *count) {
    *count = list(narrator->world, NULL, 0);
    int32_t *nodes = ARENA_NEW(narrator->arena, int32_t, *count);
    if (nodes) {
        list(narrator->world, nodes, *count);
    }
    return nodes;
}

static void read_intent(Narrator *narrator) {
    Explanation *explanation = narrator->explanation;
    npcwhy_world *world = narrator->world;
    explanation->intent = npcwhy_last_intent(world);
    if (explanation->intent == NPCWHY_INTENT_NONE) {
        return;
    }
    const int proposal = (int)number_at(narrator, narrator->record->bindings.proposal);
    explanation->intent_name = proposal < 0 ? NULL : narrator->model->intents[proposal].name;
    SAY(narrator, buffer_string(&world->proposal_text));
    explanation->intent_raw = take(narrator);
    if (explanation->intent == NPCWHY_INTENT_NOT_ALLOWED) {
        SAY(narrator, "nothing that is running accepts ", explanation->intent_name);
    } else {
        SAY(narrator, buffer_string(&world->proposal_fault));
    }
    const char *fault = take(narrator);
    explanation->intent_fault = explanation->intent == NPCWHY_INTENT_ACCEPTED ? NULL : fault;
}

/* Only the rows can tell of a plan, or say whether a hazard is one that counts. */
static bool needs_rows(const Narrator *narrator) {
    bool needs = !narrator->narration.is_outline;
    for (int node = ROOT; !needs && node < narrator->model->node_count; node++) {
        needs = narrator->model->nodes[node].choose == CHOOSE_PLAN ||
                world_find_hazard(narrator->world, node);
    }
    return needs;
}

static void narrate(Narrator *narrator) {
    Explanation *explanation = narrator->explanation;
    for (int machine = 0; machine < narrator->model->machine_count; machine++) {
        read_outcome(narrator, machine, &explanation->outcomes[machine]);
    }
    world_write_next(narrator->world, explanation->next);
    read_intent(narrator);
    if (!needs_rows(narrator)) {
        return;
    }
    explanation->exits = read_levels(narrator, npcwhy_last_exits, &explanation->exit_count);
    explanation->enters = read_levels(narrator, npcwhy_last_enters, &explanation->enter_count);
    list_rows(narrator, ROOT);
    if (!narrator->arena->failed) {
        list_transitions(narrator);
        list_facts(narrator);
        write_summary(narrator);
    }
}

npcwhy_result explanation_build(Explanation *explanation, npcwhy_world *world,
                                const npcwhy_state *state, Arena *arena) {
    return explanation_build_to((Narration){0}, explanation, world, state, arena);
}

npcwhy_result explanation_build_to(Narration narration, Explanation *explanation,
                                   npcwhy_world *world, const npcwhy_state *state, Arena *arena) {
    const npcwhy_model *model = world->model;
    *explanation = (Explanation){.arena = arena, .model = model};
    const npcwhy_result result = world_run(world, state, &model->explain);
    if (result != NPCWHY_OK) {
        return result;
    }
    world->followed = true; /* the whole record includes what follows */
    Narrator narrator = {explanation,
                         arena,
                         world,
                         state,
                         &model->model,
                         &model->record,
                         narration,
                         .standings = ARENA_NEW(arena, Standing *, model->model.node_count),
                         .text = buffer_make(arena->allocator)};
    explanation->outcomes = ARENA_NEW(arena, Outcome, model->model.machine_count);
    explanation->next = state_create_in(model, arena);
    if (!arena->failed) {
        narrate(&narrator);
    }
    buffer_release(&narrator.text);
    return arena->failed ? NPCWHY_NO_MEMORY : NPCWHY_OK;
}

static FLOATS_INSIDE npcwhy_result explain(npcwhy_world *world, const npcwhy_state *state,
                                           npcwhy_explanation **explanation) {
    Arena *arena = arena_create_owner(world->arena.allocator, sizeof *arena);
    Explanation *built = arena ? ARENA_NEW(arena, Explanation, 1) : NULL;
    const npcwhy_result result =
        built ? explanation_build(built, world, state, arena) : NPCWHY_NO_MEMORY;
    *explanation = result == NPCWHY_OK ? built : NULL;
    if (arena && result != NPCWHY_OK) {
        arena_release(arena);
    }
    return result;
}

npcwhy_result npcwhy_explain(npcwhy_world *world, const npcwhy_state *state,
                             npcwhy_explanation **explanation) {
    RETURN_WITH_WHOLE_DEFAULT_FLOATS(explain(world, state, explanation));
}

void npcwhy_explanation_free(npcwhy_explanation *explanation) {
    if (explanation) {
        arena_release(explanation->arena);
    }
}

const npcwhy_decision *npcwhy_explanation_decision(const npcwhy_explanation *explanation,
                                                   int32_t machine) {
    return is_handle(machine, npcwhy_machine_count(explanation->model))
               ? &explanation->outcomes[machine].decision
               : NULL;
}

npcwhy_release npcwhy_explanation_release(const npcwhy_explanation *explanation, int32_t machine) {
    return is_handle(machine, npcwhy_machine_count(explanation->model))
               ? explanation->outcomes[machine].release
               : NPCWHY_RELEASE_NONE;
}

const char *npcwhy_explanation_summary(const npcwhy_explanation *explanation) {
    return explanation->summary;
}

int32_t npcwhy_explanation_row_count(const npcwhy_explanation *explanation) {
    return explanation->row_count;
}

const npcwhy_row *npcwhy_explanation_row(const npcwhy_explanation *explanation, int32_t index) {
    return is_handle(index, explanation->row_count) ? &explanation->rows[index].row : NULL;
}

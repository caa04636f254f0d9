/* Compiles a mutant, and compares it with the original model by real decisions. */
#include "analyze/mutant.h"

#include <assert.h>

Baseline baseline_make(const npcwhy_model *model, Arena *arena) {
    return (Baseline){model, npcwhy_world_create(model), .arena = arena};
}

void baseline_release(Baseline *baseline) {
    npcwhy_world_free(baseline->world);
}

static Observation observation_make(Case snapshot, Arena *arena) {
    return (Observation){snapshot,
                         ARENA_NEW(arena, npcwhy_decision, snapshot.model->model.machine_count),
                         .next = state_create_in(snapshot.model, arena)};
}

void observation_decide(const Observation *seen, npcwhy_world *world) {
    case_apply(&seen->snapshot, world);
    npcwhy_decide(world, seen->snapshot.state, seen->decisions, seen->next);
}

Observation observe(npcwhy_world *world, const Case *snapshot, Arena *arena) {
    const Observation seen = observation_make(case_keep(snapshot, arena), arena);
    observation_decide(&seen, world);
    return seen;
}

void baseline_add(Baseline *baseline, const Case *snapshot) {
    *TOOL_PUSH(baseline->arena, baseline->observations, baseline->count) =
        observe(baseline->world, snapshot, baseline->arena);
}

/* Swaps the edit's bytes with the model's, so a second call undoes the first. */
static void edit_toggle(const Edit *edit) {
    unsigned char *here = edit->address, *there = edit->bytes;
    for (size_t index = 0; index < edit->size; index++) {
        const unsigned char byte = here[index];
        here[index] = there[index];
        there[index] = byte;
    }
}

Mutant mutant_create(const Edits *edits, const Edit *edit) {
    edit_toggle(edit);
    npcwhy_model *model = arena_create_owner(tool_allocator, sizeof *model);
    model->model = edits->model;
    compiled_model_finish(model);
    return (Mutant){edit, model, npcwhy_world_create(model),
                    observation_make(case_blank(model, &model->arena), &model->arena)};
}

Mutant mutant_for_worker(const npcwhy_model *model, Edits *copies, Worker *worker, int edit) {
    Edits *own = &copies[worker->number];
    if (!own->items) {
        *own = edits_list(&model->model, &worker->results);
    }
    return mutant_create(own, &own->items[edit]);
}

void mutant_release(Mutant *mutant) {
    npcwhy_world_free(mutant->world);
    npcwhy_model_free(mutant->model);
    edit_toggle(mutant->edit);
}

bool edit_reaches_params(const Edit *edit, const Case *snapshot) {
    int source = -1;
    if (snapshot->profile >= 0) {
        const Profile *profile = &snapshot->model->model.profiles[snapshot->profile];
        for (int index = 0; index < profile->setting_count; index++) {
            source = profile->settings[index].param == edit->param ? snapshot->profile : source;
        }
    }
    return source == edit->profile && snapshot->params[edit->param] == edit->before;
}

Case mutant_restate(const Mutant *mutant, const Case *snapshot) {
    const npcwhy_model *model = mutant->model;
    assert(model->layout.count == snapshot->model->layout.count);
    Case same = *snapshot;
    same.model = model;
    same.params = mutant->own.snapshot.params;
    same.state = mutant->own.snapshot.state;
    memcpy(same.params, snapshot->params, (size_t)model->model.param_names.count * sizeof(double));
    memcpy(same.state->values, snapshot->state->values,
           (size_t)model->layout.count * sizeof(double));
    for (int target = 0; target < model->layout.target_count; target++) {
        state_set_target(same.state, target, snapshot->state->targets[target].text);
    }
    if (mutant->edit->param >= 0 && edit_reaches_params(mutant->edit, snapshot)) {
        same.params[mutant->edit->param] = mutant->edit->after;
    }
    return same;
}

/* The mutant decides `snapshot`, which is its own form of the one that was seen. */
static bool decides_otherwise(const Observation *seen, const Mutant *mutant, Case snapshot) {
    const Observation *own = &mutant->own;
    observation_decide(&(Observation){snapshot, own->decisions, .next = own->next}, mutant->world);
    bool differs = false;
    for (int machine = 0; machine < mutant->model->model.machine_count; machine++) {
        const npcwhy_decision before = seen->decisions[machine], after = own->decisions[machine];
        differs |= before.action != after.action || before.target != after.target ||
                   before.change != after.change;
    }
    return differs;
}

/* Of the mutant's last decision. */
static bool leaves_other_state(const Observation *seen, const Mutant *mutant) {
    bool differs = false;
    for (int position = 0; position < mutant->model->layout.count; position++) {
        const double before = seen->next->values[position];
        const double after = mutant->own.next->values[position];
        differs |= !number_equal(before, after) && !(isnan(before) && isnan(after));
    }
    return differs;
}

bool mutant_differs(const Observation *seen, const Mutant *mutant) {
    return decides_otherwise(seen, mutant, mutant_restate(mutant, &seen->snapshot)) ||
           leaves_other_state(seen, mutant);
}

/* The parts of an explanation that can tell of the state, as a golden holds them. */
static const char *explained_text(npcwhy_world *world, const npcwhy_state *state, Arena *arena) {
    Explanation explanation;
    if (explanation_build(&explanation, world, state, arena) != NPCWHY_OK) {
        return "";
    }
    Buffer text = tool_buffer();
    for (int index = 0; index < explanation.fact_count; index++) {
        BUFFER_JOIN(&text, explanation.facts[index].value, "\n");
    }
    for (int index = 0; index < explanation.row_count; index++) {
        const ExplainedRow *row = &explanation.rows[index];
        BUFFER_JOIN(&text, row->minor ? "" : row->row.verdict, "\n");
    }
    buffer_format(&text, "%d %d %s", explanation.exit_count, explanation.enter_count,
                  explanation.summary);
    return buffer_finish(&text, arena);
}

/* Of the mutant's last decision. */
static bool explains_otherwise(const Observation *seen, npcwhy_world *world, const Mutant *mutant) {
    Arena scratch = tool_arena();
    case_apply(&seen->snapshot, world);
    const char *before = explained_text(world, seen->snapshot.state, &scratch);
    const char *after = explained_text(mutant->world, mutant->own.snapshot.state, &scratch);
    const bool differs = strcmp(before, after) != 0;
    arena_release(&scratch);
    return differs;
}

/* Of the mutant's last decision, which has left another state or started from one. A snapshot's
 * line in a golden of decisions has all that the decision does to the state. */
static bool golden_differs(const Observation *seen, npcwhy_world *world, const Mutant *mutant) {
    if (seen->snapshot.golden == FORM_DECISIONS) {
        return seen->succession.kind == CASE_SNAPSHOT;
    }
    return explains_otherwise(seen, world, mutant);
}

bool observation_catches(const Observation *seen, npcwhy_world *world, const Mutant *mutant) {
    return decides_otherwise(seen, mutant, mutant_restate(mutant, &seen->snapshot)) ||
           (leaves_other_state(seen, mutant) && golden_differs(seen, world, mutant));
}

/* A timeline's golden explains the steps at which the action changes, and a simulation's none. */
static bool is_explained(const Observation *seen) {
    bool starts = false;
    for (int machine = 0; machine < seen->snapshot.model->model.machine_count; machine++) {
        const npcwhy_change change = seen->decisions[machine].change;
        starts |= change != NPCWHY_CHANGE_CONTINUE && change != NPCWHY_CHANGE_IDLE;
    }
    const CaseKind kind = seen->succession.kind;
    return kind == CASE_SNAPSHOT || (kind == CASE_TIMELINE && starts);
}

/* Gives the mutant's next decision the state that its own last one left. The two models have
 * decided alike so far, so the game has told both the same. */
static void carry_state(const Observation *seen, const Mutant *mutant) {
    npcwhy_state *state = mutant->own.snapshot.state;
    npcwhy_state_copy(state, mutant->own.next);
    npcwhy_state_advance(state, seen->succession.seconds);
    for (int machine = 0; machine < mutant->model->model.machine_count; machine++) {
        const int status = mutant->model->layout.machines[machine].status;
        state->values[status] = seen->snapshot.state->values[status];
    }
}

int baseline_first_catch(const Baseline *baseline, const Mutant *mutant) {
    bool has_strayed = false; /* the mutant's last decision left another state */
    for (int index = 0; index < baseline->count; index++) {
        const Observation *seen = &baseline->observations[index];
        const Case same = mutant_restate(mutant, &seen->snapshot);
        const bool is_carried = has_strayed && seen->succession.follows;
        if (is_carried) {
            carry_state(seen, mutant);
        }
        const bool differs = decides_otherwise(seen, mutant, same);
        has_strayed = leaves_other_state(seen, mutant);
        if (differs || ((is_carried || has_strayed) && is_explained(seen) &&
                        golden_differs(seen, baseline->world, mutant))) {
            return index;
        }
    }
    return NOT_CAUGHT;
}

int *edits_none_caught(const Edits *edits, Arena *arena) {
    int *catchers = ARENA_NEW(arena, int, edits->count);
    for (int index = 0; index < edits->count; index++) {
        catchers[index] = NOT_CAUGHT;
    }
    return catchers;
}

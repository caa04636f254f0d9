#include "analyze/edges/mutate.h"

#include "analyze/edges/case_point.h"
#include "scenario/expect.h"

enum { SCAN_DECISIONS = 100000, SCAN_FINENESS = 10, SPLIT_TRIES = 3, SPLIT_VALUES = 32 };

struct Observation {
    Case snapshot;
    npcwhy_decision *decisions;
    npcwhy_state *next;
};

/* The edited model, with room for one decision of it. */
typedef struct {
    const Edit *edit;
    npcwhy_model *model;
    npcwhy_world *world;
    Observation own;
} Mutant;

typedef struct {
    const Mutant *mutant;
    const Jury *jury;
    const Scout *scout;
    Arena *arena;
    EditResult result;
} Trial;

Jury jury_make(const npcwhy_model *model, Arena *arena) {
    return (Jury){model, npcwhy_world_create(model), .arena = arena};
}

void jury_release(Jury *jury) {
    npcwhy_world_free(jury->world);
}

static Observation observation_make(Case snapshot, Arena *arena) {
    return (Observation){snapshot,
                         ARENA_NEW(arena, npcwhy_decision, snapshot.model->model.machine_count),
                         state_create_in(snapshot.model, arena)};
}

static void decide(const Observation *seen, npcwhy_world *world) {
    case_apply(&seen->snapshot, world);
    npcwhy_decide(world, seen->snapshot.state, seen->decisions, seen->next);
}

static Observation observe(const Jury *jury, const Case *snapshot, Arena *arena) {
    const Observation seen = observation_make(case_copy(snapshot, arena), arena);
    decide(&seen, jury->world);
    return seen;
}

/* A copy of a case borrows its text, which a step of a timeline does not keep. */
static void own_text(Case *snapshot, Arena *arena) {
    snapshot->intent = snapshot->intent ? arena_text(arena, snapshot->intent) : NULL;
    for (int input = 0; input < snapshot->model->model.input_names.count; input++) {
        const CaseList *list = &snapshot->lists[input];
        for (int row = 0; row < list->count; row++) {
            list->ids[row] = arena_text(arena, list->ids[row]);
        }
    }
}

void jury_add(Jury *jury, const Case *snapshot) {
    Observation seen = observe(jury, snapshot, jury->arena);
    own_text(&seen.snapshot, jury->arena);
    *TOOL_PUSH(jury->arena, jury->observations, jury->count) = seen;
}

static Mutant mutant_create(const Edits *edits, const Edit *edit) {
    edit_toggle(edit);
    npcwhy_model *model = arena_create_owner(tool_allocator, sizeof *model);
    model->model = edits->model;
    compiled_model_finish(model);
    return (Mutant){edit, model, npcwhy_world_create(model),
                    observation_make(case_blank(model, &model->arena), &model->arena)};
}

static void mutant_release(Mutant *mutant) {
    npcwhy_world_free(mutant->world);
    npcwhy_model_free(mutant->model);
    edit_toggle(mutant->edit);
}

/* Whether the case takes the edited param from the place that is edited. */
static bool takes_param(const Edit *edit, const Case *snapshot) {
    int source = -1;
    if (snapshot->profile >= 0) {
        const Profile *profile = &snapshot->model->model.profiles[snapshot->profile];
        for (int index = 0; index < profile->setting_count; index++) {
            source = profile->settings[index].param == edit->param ? snapshot->profile : source;
        }
    }
    return source == edit->profile && snapshot->params[edit->param] == edit->before;
}

/* The same case for the edited model. It lasts until the next call. */
static Case restate(const Mutant *mutant, const Case *snapshot) {
    const npcwhy_model *model = mutant->model;
    Case same = *snapshot;
    same.model = model;
    same.params = mutant->own.snapshot.params;
    same.state = mutant->own.snapshot.state;
    memcpy(same.params, snapshot->params, (size_t)model->model.param_names.count * sizeof(double));
    memcpy(same.state->values, snapshot->state->values,
           (size_t)model->layout.count * sizeof(double));
    for (int machine = 0; machine < model->model.machine_count; machine++) {
        state_set_target(same.state, machine, snapshot->state->targets[machine].text);
    }
    if (mutant->edit->param >= 0 && takes_param(mutant->edit, snapshot)) {
        same.params[mutant->edit->param] = mutant->edit->after;
    }
    return same;
}

static bool catches(const Observation *seen, const Mutant *mutant) {
    const Observation *own = &mutant->own;
    decide(&(Observation){restate(mutant, &seen->snapshot), own->decisions, own->next},
           mutant->world);
    bool differs = false;
    for (int machine = 0; machine < mutant->model->model.machine_count; machine++) {
        const npcwhy_decision before = seen->decisions[machine], after = own->decisions[machine];
        differs |= before.action != after.action || before.target != after.target ||
                   before.change != after.change;
    }
    for (int position = 0; position < mutant->model->layout.count; position++) {
        const double before = seen->next->values[position], after = own->next->values[position];
        differs |= !number_equal(before, after) && !(isnan(before) && isnan(after));
    }
    return differs;
}

static bool any_catches(Jury *jury, const Mutant *mutant) {
    for (int turn = 0; turn < jury->count; turn++) {
        const int index = (jury->last_catch + turn) % jury->count;
        if (catches(&jury->observations[index], mutant)) {
            jury->last_catch = index;
            return true;
        }
    }
    return false;
}

/* Leaves the input where the edit shows, or else as it was. */
static bool scan_input(const Observation *probe, int index, const Jury *jury, const Mutant *mutant,
                       int *budget) {
    const Input *input = &jury->model->model.inputs[index];
    const double step = input->whole ? input->step : input->step / SCAN_FINENESS;
    double *value = &probe->snapshot.inputs[index];
    const double before = *value;
    for (int count = 0; *budget > 0 && input->minimum + count * step <= input->maximum; count++) {
        *value = number_round(input->minimum + count * step, PLACES_EXACT);
        --*budget;
        decide(probe, jury->world);
        if (catches(probe, mutant)) {
            return true;
        }
    }
    *value = before;
    return false;
}

/* A search cannot reason about a planner, so this moves each number of each snapshot across its
 * range, the newest snapshot first, until the edit shows. NULL if it never does. */
static const Case *scan(const Jury *jury, const Mutant *mutant, Arena *arena) {
    const Model *model = &jury->model->model;
    int budget = SCAN_DECISIONS;
    for (int index = jury->count - 1; index >= 0 && budget > 0; index--) {
        const Observation probe = observe(jury, &jury->observations[index].snapshot, arena);
        for (int input = 0; input < model->input_names.count; input++) {
            if (model->inputs[input].type == TYPE_NUMBER &&
                scan_input(&probe, input, jury, mutant, &budget)) {
                return ARENA_COPY(arena, Case, &probe.snapshot, 1);
            }
        }
    }
    return NULL;
}

/* One of the nodes whose scores the edit moves is chosen in only one of the two decisions. This
 * shows a search which way to go, as the numbers of two actions do not. */
static Value rescored_node_flips(Space *space, const Record *edited) {
    Graph *graph = space->graph;
    Value any = VALUE_FALSE;
    for (int index = ROOT + 1; index < edited->model->node_count; index++) {
        const NodeRecord *before = &space->record->nodes[index], *after = &edited->nodes[index];
        if (before->options->modified != after->options->modified) {
            any = graph_or(graph, any,
                           graph_select(graph, before->chosen, graph_not(graph, after->chosen),
                                        after->chosen));
        }
    }
    return any == VALUE_FALSE ? VALUE_TRUE : any;
}

/* A restart, or a timer, cell or stack that is left behind. */
static Value aftermath_differs(Space *space, const Record *edited) {
    Graph *graph = space->graph;
    const Record *original = space->record;
    Value any = VALUE_FALSE;
    for (int position = 0; position < edited->layout->count; position++) {
        any = graph_or(graph, any, space_next_differs(space, original, edited, position));
    }
    for (int machine = 0; machine < edited->model->machine_count; machine++) {
        const Value same = graph_equal(graph, original->machines[machine].change,
                                       edited->machines[machine].change);
        any = graph_or(graph, any, graph_not(graph, same));
    }
    return any;
}

/* Otherwise what follows a decision depends on the choice alone, and needs no proof of its own. */
static bool may_outlast(const Space *space, const Record *edited) {
    const Record *original = space->record;
    const Model *model = original->model;
    bool outlasts = false;
    for (int position = edited->layout->first_cell;
         position < layout_cell(edited->layout, model->cell_names.count); position++) {
        outlasts |= original->next[position] != edited->next[position];
    }
    for (int index = 0; index < model->transition_count; index++) {
        outlasts |= original->transitions[index].fires != edited->transitions[index].fires;
    }
    for (int index = 0; index < model->node_count; index++) {
        const NodeRecord *before = &original->nodes[index], *after = &edited->nodes[index];
        outlasts |=
            before->running != after->running || before->cooldown_left != after->cooldown_left;
    }
    return outlasts;
}

/* With a small whole input fixed, most of what the two decisions share folds away. */
static bool never_holds_by_cases(Space *space, Value truth, Arena *arena) {
    const SearchOptions options = {SEARCH_QUICK, .unpolished = true};
    bool proved = false;
    for (int index = 0, tries = 0; index < space->dimension_count && !proved && tries < SPLIT_TRIES;
         index++) {
        const Input *input = space->dimensions[index].type;
        if (input && input->whole && input->type != TYPE_BOOL &&
            input->maximum - input->minimum < SPLIT_VALUES) {
            tries++;
            proved = true;
            for (int step = 0; proved && input->minimum + step <= space->dimensions[index].maximum;
                 step++) {
                space_fix(space, index, input->minimum + step);
                proved = search_find(space, truth, &options, arena).verdict == SEARCH_NONE;
            }
            space_free(space, index);
        }
    }
    return proved;
}

/* The search, or else the scan if a planner stands in its way. */
static SearchResult find_other_choice(const Trial *trial, Space *space, const Record *edited,
                                      Arena *arena) {
    const Value differs = space_differs(space, space->record, edited);
    SearchResult result =
        scout_find(trial->scout, space, NULL, differs, rescored_node_flips(space, edited), arena);
    const bool planned = result.verdict == SEARCH_UNDECIDED && result.obstacle == SEARCH_NEEDS_PLAN;
    if (result.verdict == SEARCH_UNDECIDED && !planned &&
        never_holds_by_cases(space, differs, arena)) {
        result.verdict = SEARCH_NONE;
    }
    const Case *lead = planned ? scan(trial->jury, trial->mutant, arena) : NULL;
    if (lead && case_longest_list(lead) <= space->list_bound) {
        result.point = point_of_case(space, lead, arena);
        if (space_evaluate(space, result.point, arena)[space->valid] != 0) {
            result.verdict = SEARCH_FOUND;
        }
    }
    return result;
}

static void confirm(Trial *trial, Case witness) {
    const Observation seen = observe(trial->jury, &witness, trial->arena);
    const bool confirmed = trial->jury->world->decided && catches(&seen, trial->mutant);
    witness.name = trial->mutant->edit->claim;
    witness.expect = expect_decision(&witness, trial->jury->world, trial->arena);
    trial->result.fate = confirmed ? EDIT_MISSED : EDIT_UNDECIDED;
    trial->result.why = confirmed ? NULL : "not found: a real decision did not bear the search out";
    trial->result.witness = witness;
}

static void search_under(Trial *trial, const Case *base) {
    const Scout *scout = trial->scout;
    Arena scratch = tool_arena();
    Space *space = scout_create_space(scout, base, &scratch);
    const Case same = restate(trial->mutant, base);
    const Record *edited = space_add_model(space, &same);
    SearchResult search = find_other_choice(trial, space, edited, &scratch);
    if (search.verdict != SEARCH_FOUND && may_outlast(space, edited)) {
        const SearchResult after =
            scout_find(scout, space, NULL, aftermath_differs(space, edited), VALUE_TRUE, &scratch);
        search = after.verdict == SEARCH_NONE ? search : after;
    }
    const bool any_length = space_differs(space, space->record, edited) == VALUE_FALSE ||
                            (scout_covers_counts(scout, base) && scout_covers_counts(scout, &same));
    if (search.verdict == SEARCH_FOUND) {
        confirm(trial, space_case(space, space->record, search.point, trial->arena));
    } else if (search.verdict == SEARCH_UNDECIDED || !any_length) {
        trial->result.fate = EDIT_UNDECIDED;
        trial->result.why = scout_excuse(search, short_lists_excuse);
    }
    space_release(space);
    arena_release(&scratch);
}

static void look_for_witness(Trial *trial) {
    const Edit *edit = trial->mutant->edit;
    Case base = case_copy(trial->scout->base, trial->arena);
    const int profile_count = base.profile < 0 ? base.model->model.profile_names.count : 0;
    trial->result.fate = EDIT_EQUIVALENT;
    for (int profile = -1; profile < profile_count && trial->result.fate != EDIT_MISSED;
         profile++) {
        if (profile >= 0) {
            case_set_profile(&base, profile);
        }
        if (edit->param < 0 || takes_param(edit, &base)) {
            search_under(trial, &base);
        }
    }
}

EditResult edit_judge(const Edits *edits, const Edit *edit, Jury *jury, const Scout *scout,
                      Arena *arena) {
    Mutant mutant = mutant_create(edits, edit);
    Trial trial = {&mutant, jury, scout, arena, {edit, .fate = EDIT_CAUGHT}};
    if (!any_catches(jury, &mutant)) {
        look_for_witness(&trial);
    }
    mutant_release(&mutant);
    return trial.result;
}

Mutation mutate(Jury *jury, const Progress *progress, Arena *arena) {
    const Edits edits = edits_list(&jury->model->model, arena);
    const Case base = case_blank(jury->model, arena);
    Scout scout = scout_make(&base, arena);
    scout.use_z3 = true;
    Mutation mutation = {jury->model, ARENA_NEW(arena, EditResult, edits.count),
                         .count = edits.count};
    for (int index = 0; index < edits.count; index++) {
        progress_show(progress, "edits", index, edits.count);
        mutation.results[index] = edit_judge(&edits, &edits.items[index], jury, &scout, arena);
        mutation.totals[mutation.results[index].fate]++;
    }
    scout_release(&scout);
    return mutation;
}

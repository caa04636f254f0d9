#include "analyze/mutate/mutate.h"

#include "analyze/edges/case_point.h"
#include "analyze/mutate/scan.h"
#include "analyze/search/traces.h"
#include "scenario/expect.h"

enum { SPLIT_TRIES = 3, SPLIT_VALUES = 32 };

/* Edits and the cost of a search both grow with the model, so without a cap on their product a
 * large model with few cases would take hours. */
enum { MOST_SEARCHED_VALUES = 3000000 };

typedef struct {
    const Mutant *mutant;
    const Baseline *baseline;
    const Finder *finder;
    Arena *arena;
    EditResult result;
} EditSearch;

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

/* The search, or else a scan. Halving suits scores, but not a planner. */
static SearchResult find_other_choice(const EditSearch *edit_search, Space *space,
                                      const Record *edited, Arena *arena) {
    const Value differs = space_differs(space, space->record, edited);
    SearchResult result = finder_find(edit_search->finder, space, NULL, differs,
                                      rescored_node_flips(space, edited), arena);
    const bool planned = result.verdict == SEARCH_UNDECIDED && result.obstacle == SEARCH_NEEDS_PLAN;
    if (result.verdict == SEARCH_UNDECIDED && !planned &&
        never_holds_by_cases(space, differs, arena)) {
        result = traces_doubt(space, differs, (SearchResult){.verdict = SEARCH_NONE});
    }
    const Case *lead = result.verdict != SEARCH_UNDECIDED
                           ? NULL
                           : (planned ? mutant_scan : mutant_scan_switches)(
                                 edit_search->baseline, edit_search->mutant, arena);
    if (lead && case_longest_list(lead) <= space->list_bound) {
        result.point = point_of_case(space, lead, arena);
        if (space_evaluate(space, result.point, arena)[space->valid] != 0) {
            result.verdict = SEARCH_FOUND;
        }
    }
    return result;
}

static void confirm(EditSearch *edit_search, Case witness) {
    const Observation seen = baseline_observe(edit_search->baseline, &witness, edit_search->arena);
    const bool confirmed =
        edit_search->baseline->world->decided && mutant_differs(&seen, edit_search->mutant);
    witness.name = edit_search->mutant->edit->claim;
    witness.expect = expect_decision(&witness, edit_search->baseline->world, edit_search->arena);
    edit_search->result.verdict = confirmed ? EDIT_MISSED : EDIT_UNDECIDED;
    edit_search->result.why =
        confirmed ? NULL : "not found: a real decision did not bear the search out";
    edit_search->result.witness = witness;
}

static void search_under(EditSearch *edit_search, const Case *base) {
    const Finder *finder = edit_search->finder;
    Arena scratch = tool_arena();
    Space *space = finder_create_space(finder, base, &scratch);
    const Case same = mutant_restate(edit_search->mutant, base);
    const Record *edited = space_add_model(space, &same);
    traces_mark_escapes(space);
    SearchResult search = find_other_choice(edit_search, space, edited, &scratch);
    if (search.verdict != SEARCH_FOUND && may_outlast(space, edited)) {
        const SearchResult after = finder_find(
            finder, space, NULL, aftermath_differs(space, edited), VALUE_TRUE, &scratch);
        search = after.verdict == SEARCH_NONE ? search : after;
    }
    const bool any_length =
        space_differs(space, space->record, edited) == VALUE_FALSE ||
        (finder_covers_counts(finder, base) && finder_covers_counts(finder, &same));
    if (search.verdict == SEARCH_FOUND) {
        confirm(edit_search, space_case(space, space->record, search.point, edit_search->arena));
    } else if (search.verdict == SEARCH_UNDECIDED || !any_length) {
        edit_search->result.verdict = EDIT_UNDECIDED;
        edit_search->result.why = why_not_found(search, why_lists_are_short);
    }
    space_release(space);
    arena_release(&scratch);
}

static void look_for_witness(EditSearch *edit_search) {
    const Edit *edit = edit_search->mutant->edit;
    Case base = case_copy(edit_search->finder->base, edit_search->arena);
    const int profile_count = base.profile < 0 ? base.model->model.profile_names.count : 0;
    edit_search->result.verdict = EDIT_EQUIVALENT;
    for (int profile = -1; profile < profile_count && edit_search->result.verdict != EDIT_MISSED;
         profile++) {
        if (profile >= 0) {
            case_set_profile(&base, profile);
        }
        if (edit->param < 0 || edit_reaches_params(edit, &base)) {
            search_under(edit_search, &base);
        }
    }
}

EditResult edit_judge(const Edits *edits, const Edit *edit, Baseline *baseline,
                      const Finder *finder, Arena *arena) {
    Mutant mutant = mutant_create(edits, edit);
    EditSearch edit_search = {&mutant, baseline, finder, arena, {edit, .verdict = EDIT_CAUGHT}};
    const bool caught = baseline_catches(baseline, &mutant);
    if (!caught && finder) {
        look_for_witness(&edit_search);
    } else if (!caught) {
        edit_search.result.verdict = EDIT_UNDECIDED;
        edit_search.result.why =
            "no case catches it, and the searches are used up: add cases and run again";
    }
    mutant_release(&mutant);
    return edit_search.result;
}

Mutation mutate(Baseline *baseline, const Progress *progress, Arena *arena) {
    const Edits edits = edits_list(&baseline->model->model, arena);
    const Case base = case_blank(baseline->model, arena);
    Finder finder = finder_make(&base, arena);
    finder.use_z3 = true;
    Mutation mutation = {baseline->model, ARENA_NEW(arena, EditResult, edits.count),
                         .count = edits.count};
    for (int index = 0; index < edits.count; index++) {
        progress_show(progress, "edits", index, edits.count);
        const int64_t searched = index - mutation.totals[EDIT_CAUGHT];
        const bool affordable = searched * baseline->model->graph.count <= MOST_SEARCHED_VALUES;
        mutation.results[index] =
            edit_judge(&edits, &edits.items[index], baseline, affordable ? &finder : NULL, arena);
        mutation.totals[mutation.results[index].verdict]++;
    }
    finder_release(&finder);
    return mutation;
}

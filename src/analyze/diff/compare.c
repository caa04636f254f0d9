/* Equivalence checking of two models over all worlds. Both are lowered into one graph over
 * shared inputs and state (a miter). Then, under each profile that both have:
 *   1. Sample worlds, to find the common changes and measure their shares (shares.c).
 *   2. Search for further changes, until it is proved that none is left (splits.c).
 *   3. If no decision differs, search for a difference in the state that a decision leaves.
 *   4. Round an example of each of the commonest changes.
 *
 * Sampling never proves anything: "same" needs every search to end in a proof. Values that only
 * one model accepts are left to domains.c. */
#include "analyze/diff/comparison.h"

#include "base/limits.h"
#include "search/jobs.h"
#include "search/long_lists.h"

enum {
    FEWEST_ROUNDED = 60,
    ROUNDING_WORK =
        5000000, /* values of the graph over all examples, which lets a small model have more */
};

ChangeWitness comparison_region_at(const Comparison *comparison, const double *point,
                                   const double *frame, Arena *arena) {
    ChangeWitness region = {.point = point};
    for (int side = OLD; side <= NEW; side++) {
        const Record *record = comparison->records[side];
        region.actions[side] = ARENA_NEW(arena, int, record->model->machine_count);
        for (int machine = 0; machine < record->model->machine_count; machine++) {
            region.actions[side][machine] = (int)frame[record->machines[machine].action];
        }
    }
    return region;
}

DiffChange *comparison_enter(Comparison *comparison, ChangeWitness region, const char *state) {
    Diff *diff = comparison->diff;
    Space *space = comparison->space;
    const char *from = diff_outcome_name(diff->models[OLD], region.actions[OLD], space->arena);
    DiffChange *change = diff_change(
        diff, from, diff_outcome_name(diff->models[NEW], region.actions[NEW], space->arena), state);
    if (comparison->region_count < diff->change_count) {
        region.point = ARENA_COPY(space->arena, double, region.point, space->dimension_count);
        *TOOL_PUSH(space->arena, comparison->regions, comparison->region_count) = region;
    }
    return change;
}

SearchResult comparison_find(const Comparison *comparison, const Space *space, Budget *budget,
                             Value truth, bool is_first, SearchOptions options) {
    const Extent extent = {
        .rows = (is_first ? list_bound_for_difference : list_bound_for_two_decisions)(
            comparison->needs[OLD], comparison->needs[NEW])};
    options.use_z3 = true;
    const SearchResult result = budget_search(budget, space, truth, extent, options, space->arena);
    const bool is_real =
        !result.point || (space_confirm(space, comparison->records[OLD], result.point) &&
                          space_confirm(space, comparison->records[NEW], result.point));
    return is_real ? result : (SearchResult){.verdict = SEARCH_UNDECIDED};
}

void comparison_note_obstacle(Comparison *comparison, const SearchResult *result) {
    if (result->verdict == SEARCH_UNDECIDED) {
        comparison->needs_list |= result->obstacle == SEARCH_NEEDS_LIST;
        comparison->ran_out |= search_needs_effort(result);
        comparison->diff->obstacle = search_obstacle_text(result, comparison->diff->arena);
    }
}

/* ---- Changes of state ---- */

static const char *state_name(const Model *model, const StateVariable *variable, Arena *arena) {
    switch (variable->kind) {
    case STATE_COOLDOWN:
        return arena_format(arena, "the cooldown of %s", model->nodes[variable->owner].name);
    case STATE_RETRIES:
        return arena_format(arena, "the count of retries of %s",
                            model->nodes[variable->owner].name);
    case STATE_REPEATS:
        return arena_format(arena, "the count of repeats of %s",
                            model->nodes[variable->owner].name);
    case STATE_CELL:
        return model->cells[variable->owner].name;
    case STATE_CELL_TIMER:
        return arena_format(arena, "the timer of %s", model->cells[variable->owner].name);
    case STATE_ELAPSED:
        return arena_format(arena, "the time run at level %d", variable->depth);
    default:
        return arena_format(arena, "the %s of %s on the stack",
                            variable->kind == STATE_STACK_RANK ? "place" : "timer",
                            model->nodes[variable->owner].name);
    }
}

static const char *describe_numbers(const char *name, const double values[2], Arena *arena) {
    return arena_format(arena, "%s becomes %s, not %s", name,
                        number_text(values[NEW], PLACES_EXACT).text,
                        number_text(values[OLD], PLACES_EXACT).text);
}

/* The seconds for which the target in a row rests after the decision. Row -1 stands for the current
 * target, which may have left the list. */
static double seconds_of_rest(const Record *record, int node, const double *frame, int row) {
    const NodeLayout *positions = &record->layout->nodes[node];
    double seconds = 0;
    for (int entry = 0; entry < LIMIT_RESTING; entry++) {
        const int resting = positions->resting + entry;
        const Value is_current = record->remembers[record->layout->variables[resting].target];
        if (row < 0 ? frame[is_current] != 0 : frame[record->next[resting]] == row) {
            seconds += frame[record->next[positions->cooldown + entry]];
        }
    }
    return seconds;
}

static const char *describe_resting(const Comparison *comparison, int node, const double *frame) {
    const Record *const *records = comparison->records;
    const Model *model = records[NEW]->model;
    const int match = model_match_node(model, node, records[OLD]->model);
    Arena *arena = comparison->diff->arena;
    for (int row = comparison->space->list_bound - 1; row >= -1; row--) {
        const double seconds[] = {seconds_of_rest(records[OLD], match, frame, row),
                                  seconds_of_rest(records[NEW], node, frame, row)};
        if (seconds[OLD] != seconds[NEW]) {
            const char *option =
                space_choice_name(comparison->space, records[NEW], node, row, arena);
            return describe_numbers(arena_format(arena, "the cooldown of %s%s", option,
                                                 row < 0 ? " for its last target" : ""),
                                    seconds, arena);
        }
    }
    return arena_format(arena, "the cooldown of %s changes for a target that is not in its list",
                        model->nodes[node].name);
}

static bool is_per_target(const StateLayout *layout, const StateVariable *variable) {
    return variable->kind == STATE_RESTING ||
           (variable->kind == STATE_COOLDOWN && layout->nodes[variable->owner].resting >= 0);
}

static const char *describe_state(const Comparison *comparison, int position, const double *frame) {
    const Record *const *records = comparison->records;
    const StateVariable *variable = &records[NEW]->layout->variables[position];
    if (is_per_target(records[NEW]->layout, variable)) {
        return describe_resting(comparison, variable->owner, frame);
    }
    const double values[] = {
        frame[records[OLD]->next[space_match_state(records[NEW], position, records[OLD])]],
        frame[records[NEW]->next[position]]};
    Arena *arena = comparison->diff->arena;
    return describe_numbers(state_name(records[NEW]->model, variable, arena), values, arena);
}

/* A longer cooldown changes no one decision, but it does change those after it. The entries of a
 * cooldown per target make one change, so they are searched only until one is found to differ. */
static void find_state_changes(Comparison *comparison) {
    Space *space = comparison->space;
    const Record *const *records = comparison->records;
    const StateLayout *layout = records[NEW]->layout;
    const Value *differs_at =
        space_next_state_differs(space, records[OLD], records[NEW], space->arena);
    int settled_node = -1;
    for (int position = 0; position < layout->count; position++) {
        const StateVariable *variable = &layout->variables[position];
        const bool is_entry = is_per_target(layout, variable);
        if (is_entry && variable->owner == settled_node) {
            continue;
        }
        const Value truth = graph_unless(space->graph, differs_at[position], comparison->differs);
        const SearchResult result =
            comparison_find(comparison, space, &comparison->budget, truth,
                            comparison->region_count == 0, (SearchOptions){0});
        comparison_note_obstacle(comparison, &result);
        if (result.point) {
            const double *frame = space_evaluate(space, result.point, space->arena);
            comparison_enter(comparison,
                             comparison_region_at(comparison, result.point, frame, space->arena),
                             describe_state(comparison, position, frame));
            settled_node = is_entry ? variable->owner : -1;
        }
    }
}

/* ---- Examples, and the whole ---- */

static bool is_among_commonest(const Comparison *comparison, const DiffChange *change) {
    const Diff *diff = comparison->diff;
    const int64_t most =
        search_scaled(ROUNDING_WORK / comparison->space->graph->count) + FEWEST_ROUNDED;
    int commoner = 0;
    for (int index = 0; index < diff->change_count && commoner < most; index++) {
        commoner += diff->changes[index].count > change->count ||
                    (diff->changes[index].count == change->count && &diff->changes[index] < change);
    }
    return commoner < most;
}

/* Rounding drops one target at a time, and a world with fewer may lie elsewhere. */
static const double *with_fewest_targets(Space *space, Value truth, const double *point) {
    for (Dimension *list = space->dimensions; list < space->dimensions + space->dimension_count;
         list++) {
        const ptrdiff_t index = list - space->dimensions;
        if (!dimension_is_length(list) || point[index] > list->high) {
            continue;
        }
        for (const double *shorter = point; shorter && shorter[index] > 1;) {
            list->high = shorter[index] - 1;
            shorter = search_find(
                          space, truth,
                          &(SearchOptions){SEARCH_QUICK / 4, .hint = point, .needs_no_proof = true},
                          space->arena)
                          .point;
            point = shorter ? shorter : point;
        }
        list->high = point[index];
    }
    return point;
}

static bool make_example(void *context, Worker *worker, int index) {
    const Comparison *comparison = context;
    DiffChange *change = &comparison->diff->changes[index];
    const ChangeWitness *region = &comparison->regions[index];
    Space *space = worker_space(worker, comparison->space);
    const double *point = NULL;
    if (!change->state && is_among_commonest(comparison, change)) {
        const Value truth = graph_and(space->graph, comparison->differs,
                                      comparison_in_region(comparison, space->graph, region));
        point = comparison_find(comparison, space, &worker->budget, truth, false,
                                (SearchOptions){.hint = region->point})
                    .point;
        point = point ? with_fewest_targets(space, truth, point) : NULL;
    }
    const double *frame = space_evaluate(space, point ? point : region->point, space->arena);
    for (int side = OLD; side <= NEW; side++) {
        change->examples[side] =
            space_case_of_frame(space, comparison->records[side], frame, &worker->results);
    }
    return true;
}

static Diff compare_with_rows(const DiffOptions *options, const Case bases[2], int extra_rows,
                              bool *needs_list, Arena *arena) {
    Diff diff = {
        {&bases[OLD].model->model, &bases[NEW].model->model}, .arena = arena, .keys.exact = true};
    Arena scratch = tool_arena();
    const TargetNeeds needs[] = {target_needs(diff.models[OLD]), target_needs(diff.models[NEW])};
    Space *space = space_create_general(
        bases, 2, list_bound_for_two_decisions(needs[OLD], needs[NEW]) + extra_rows, &scratch);
    Comparison comparison = {options,
                             &diff,
                             space,
                             {space->record, space->sides[1].record},
                             {needs[OLD], needs[NEW]},
                             .budget = budget_make(options->use_z3)};
    comparison.differs = space_differs(space, comparison.records[OLD], comparison.records[NEW]);
    space_fix_inputs(space, options->fixed, options->fixed_count);
    space_describe_bounds(space, &diff.bounds, arena);
    const SearchResult any = comparison_find(&comparison, space, &comparison.budget, VALUE_TRUE,
                                             true, (SearchOptions){.any_witness = true});
    comparison_note_obstacle(&comparison, &any);
    if (any.verdict == SEARCH_NONE) {
        diff.obstacle = "No world meets the assumptions.";
    }
    if (comparison.differs != VALUE_FALSE) {
        comparison_measure_shares(&comparison);
        comparison_find_rare_changes(&comparison);
    }
    if (diff.change_count == 0) {
        find_state_changes(&comparison);
    }
    jobs_run(
        (Jobs){diff.change_count, make_example, &comparison, options->progress, .task = "examples"},
        arena);
    if (comparison.ran_out) {
        diff_note(&diff, "%s", budget_advice(comparison.budget.wanted_z3));
    }
    *needs_list = comparison.needs_list;
    diff_finish(&diff);
    space_release(space);
    arena_release(&scratch);
    return diff;
}

/* A space has rows for the witnesses of one model's aggregates, since most edits leave those alone.
 * Where that proves too few, it is given rows for both. */
static Diff compare_under(const DiffOptions *options, const Case bases[2], Arena *arena) {
    bool needs_list = false;
    const Diff diff = compare_with_rows(options, bases, 0, &needs_list, arena);
    const int extra_rows = (int)fmin(long_lists_witness_rows(bases[OLD].model),
                                     long_lists_witness_rows(bases[NEW].model));
    return needs_list && extra_rows > 0
               ? compare_with_rows(options, bases, extra_rows, &needs_list, arena)
               : diff;
}

static bool heeds_endings(const Model *model) {
    bool found = false;
    for (const Node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        found |= node->retry || node->repeat || node->optional || node->choose == CHOOSE_TRY ||
                 node_has_conditional_cooldown(node);
    }
    return found;
}

/* Sampled worlds have no endings and no counts, so an edit to a task may show in none of them. */
static void note_uncounted(Diff *diff) {
    bool has_uncounted = false;
    for (int index = 0; index < diff->change_count; index++) {
        const DiffChange *change = &diff->changes[index];
        has_uncounted |= change->count == 0 && !change->state && !change->value;
    }
    if (has_uncounted && (heeds_endings(diff->models[OLD]) || heeds_endings(diff->models[NEW]))) {
        diff_note(diff,
                  "Shares count only worlds in which no action has just ended or is on a later "
                  "attempt, so a change that needs one has no share, however common it is.");
    }
}

Diff diff_models(const DiffOptions *options, Arena *arena) {
    const Case *const *bases = options->bases;
    const ParamSets variants =
        param_sets_find(bases, 2, options->fixed, options->fixed_count, arena);
    Diff diff =
        diff_begin(&bases[OLD]->model->model, &bases[NEW]->model->model, DIFF_SAMPLED, arena);
    diff_note_parsing(&diff);
    for (int index = 0; index < variants.count; index++) {
        const Diff part = compare_under(options, variants.items[index].bases, arena);
        diff_absorb(&diff, &part, variants.items[index].profile);
    }
    diff_add_domain_changes(&diff, options, &variants);
    note_uncounted(&diff);
    if (variants.description) {
        diff_note(&diff, "%s", variants.description);
    }
    return diff;
}
